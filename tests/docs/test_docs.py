import pathlib

import pytest
from pages import PAGES, ROOT, anchors, examples, links
from reader import Reader


def each(pages: list[pathlib.Path]) -> pytest.MarkDecorator:
    names = [str(page.relative_to(ROOT)) for page in pages]
    return pytest.mark.parametrize("page", pages, ids=names)


def broken_links(page: pathlib.Path) -> list[str]:
    def works(link: str) -> bool:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target.read_text()))

    return [link for link in links(page.read_text()) if not works(link)]


@each([page for page in PAGES if examples(page.read_text())])
def test_examples_work(
    page: pathlib.Path, tmp_path: pathlib.Path, subtests: pytest.Subtests
) -> None:
    reader = Reader(tmp_path)
    for example in examples(page.read_text()):
        with subtests.test(f"line {example.line}"):
            reader.follow(example)
    assert reader.unused == []


@each([*PAGES, ROOT / "CHANGELOG.md", ROOT / "corpus/README.md"])
def test_links_lead_somewhere(page: pathlib.Path) -> None:
    assert broken_links(page) == []


def test_the_readme_links_to_every_page() -> None:
    readme, *others = PAGES
    linked = {ROOT / link for link in links(readme.read_text())}
    assert [page for page in others if page not in linked] == []


def test_a_broken_link_is_seen(tmp_path: pathlib.Path) -> None:
    page = tmp_path / "page.md"
    page.write_text("# It's `up`\n[a](#its-up) [b](page.md#down) [`c`](gone.md)\n")
    assert broken_links(page) == ["page.md#down", "gone.md"]


@pytest.mark.parametrize(
    "page",
    [
        "```sh\ntrue\n./run check --no-such-flag\n```",
        "- In a list:\n  ```sh\n  false\n  ```",
        "<!-- command 2 exits with 1 -->\n```sh\nfalse\nfalse\n```",
        "<!-- command 2 not run: why -->\n```sh\ntrue\n```",
        "<!-- not run: -->\n```sh\ntrue\n```",
        "<!-- skip -->\n```sh\ntrue\n```",
        "```python\nraise ValueError\n```",
        '```json\n{"version": 1, "op": "aten::neg", "args": {}}\n```',
        "<!-- from: examples/buggy_ops.cc -->\n```cpp\nint not_there;\n```",
        "```sh\necho a b\n```\n<!-- output -->\n```text\nb\na\n```",
        "```cpp\nint unmarked;\n```",
    ],
)
def test_a_wrong_example_fails(page: str, tmp_path: pathlib.Path) -> None:
    reader = Reader(tmp_path)
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        for example in examples(page):
            reader.follow(example)
