#include "tests/fuzz/fixtures.h"

#include <unistd.h>

#include <cstdlib>

#include "absl/base/no_destructor.h"
#include "absl/log/absl_check.h"
#include "backends/schema.h"
#include "engine/folder/files.h"
#include "kernels/vulkan/runtime/compiler.h"

namespace opsieve {
namespace {

constexpr std::string_view kShader = R"(#version 450
layout(constant_id = 0) const uint kSize = 8;
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
layout(binding = 2) uniform U { ivec2 pair; float scale; };
layout(push_constant) uniform P { uint count; float factor; };
void main() { y[count] = x[kSize + pair.y] * factor * scale; }
)";

Path MakeFixtures() {
  const Path folder = std::filesystem::temp_directory_path() /
                      absl::StrCat("opsieve-fixtures-", getpid());
  const auto code =
      kernels::vulkan::CompileGlsl({"s.comp", std::string(kShader)}, {}, {});
  ABSL_CHECK_OK(code.status());
  ABSL_CHECK_OK(WriteFile(folder / "s.comp", kShader));
  ABSL_CHECK_OK(
      WriteFile(folder / "s.spv", {reinterpret_cast<const char*>(code->data()),
                                   code->size() * sizeof(uint32_t)}));
  // A whole page, so that a read past its end is more likely to fault.
  std::string bytes;
  for (int i = 0; i < getpagesize(); ++i) bytes += static_cast<char>(i * 37);
  ABSL_CHECK_OK(WriteFile(folder / "x.bin", bytes));
  std::atexit([] { Remove(FixtureFolder()); });
  return folder;
}

}  // namespace

const Path& FixtureFolder() {
  static const absl::NoDestructor<Path> folder(MakeFixtures());
  return *folder;
}

// In place of LibTorch's dispatcher, which is slow to load under ASan.
const Schema* FindSchema(std::string_view op) {
  static const absl::NoDestructor<Schema> mul(
      Schema{.name = "aten::mul.Scalar",
             .parameters = {{"self", Type::kTensor}, {"other", Type::kScalar}},
             .result_count = 1});
  return op == mul->name ? mul.get() : nullptr;
}

}  // namespace opsieve
