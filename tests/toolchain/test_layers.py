"""The layering check of ./run lint, on small trees of its own."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "toolchain/layers.py"
HEADERS = ["core/case.h", "generators/gen.h", "opsieve/plugin.h", "opsieve/version.h"]


def check(name: str, line: str) -> tuple[int, str]:
    """The status and the complaints, for a file with `line` as its second."""
    with tempfile.TemporaryDirectory() as root:
        for path in [*HEADERS, name]:
            Path(root, path).parent.mkdir(parents=True, exist_ok=True)
            Path(root, path).touch()
        Path(root, name).write_text(f"#include <vector>\n{line}\n")
        run = subprocess.run(
            [sys.executable, SCRIPT, name],
            cwd=root,
            capture_output=True,
            text=True,
            check=False,
        )
    return run.returncode, run.stderr


class Layers(unittest.TestCase):
    def test_allowed_includes_pass(self) -> None:
        for name, header in [
            ("core/a.cc", '"core/case.h"'),
            ("core/a.cc", '"absl/status/status.h"'),
            ("generators/ops/a.cc", '"opsieve/version.h"'),
            ("backends/a.cc", "<ATen/ATen.h>"),
            ("opsieve/plugin.h", '"generators/gen.h"'),
        ]:
            with self.subTest(name=name, header=header):
                self.assertEqual(check(name, f"#include {header}"), (0, ""))

    def test_an_include_against_the_layers_fails(self) -> None:
        for name, header, source in [
            ("properties/jagged/a.cc", '"generators/gen.h"', "generators/gen.h"),
            ("properties/a.cc", "<generators/gen.h>", "generators/gen.h"),
            ("properties/a.cc", '"../generators/gen.h"', "generators/gen.h"),
            ("kernels/a.cu", '"core/case.h"', "core/case.h"),
            ("generators/a.cc", '"opsieve/plugin.h"', "opsieve/plugin.h"),
            ("opsieve/opsieve.h", '"core/case.h"', "core/case.h"),
            ("core/a.h", "<c10/util/Half.h>", "LibTorch"),
            ("generators/a.cc", '"torch/torch.h"', "LibTorch"),
            ("properties/a.cc", "<vulkan/vulkan.hpp>", "Vulkan"),
        ]:
            folder = name.partition("/")[0]
            with self.subTest(name=name, header=header):
                self.assertEqual(
                    check(name, f"#  include {header}"),
                    (1, f"{name}:2: {folder}/ may not include {source}\n"),
                )

    def test_a_folder_with_no_row_fails(self) -> None:
        self.assertEqual(
            check("utils/a.cc", ""),
            (1, "utils/a.cc: its folder has no row in toolchain/layers.py\n"),
        )


if __name__ == "__main__":
    unittest.main()
