"""Reads the manual's pages: their fenced blocks, links and headings.

A shell block is run, one command at a time, and must succeed. A Python block is
run as a script, and a JSON block is replayed as a case. A comment on a line of
its own before a block asks for something else:

    <!-- exits with 1 -->      its commands end with that status
    <!-- not run: REASON -->   it cannot run here, and is counted as skipped
    <!-- file: NAME -->        it is saved, and a later command must use it
    <!-- from: PATH -->        it is a part of that file, which other tests run
    <!-- output -->            the command before it prints these lines

The first two may start with "command N", and are then for the Nth alone.
"""

import dataclasses
import pathlib
import re
import textwrap

ROOT = pathlib.Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

_FENCED = re.compile(
    r"^(?P<comments>(?: *<!--.*-->\n)*)"
    r" *(?P<fence>```+|~~~+)(?P<language>.*)\n(?P<text>(?:.*\n)*?) *(?P=fence)$",
    re.MULTILINE,
)
_MARK = re.compile(
    r" *<!-- (?:command (?P<command>\d+) )?"
    r"(?P<kind>exits with|not run:|file:|from:|output(?= -->)) ?(?P<value>.*?) -->"
)


@dataclasses.dataclass(frozen=True)
class Example:
    """A fenced block, or one command of a shell block."""

    line: int
    language: str
    text: str
    marks: dict[str, str]


def _marks(comments: str, command: int, commands: int) -> dict[str, str]:
    marks = {}
    for comment in comments.splitlines():
        mark = _MARK.fullmatch(comment)
        assert mark, f"{comment} is no known mark"
        assert mark["value"] or mark["kind"] == "output", f"{comment} says too little"
        target = int(mark["command"] or command)
        assert 1 <= target <= commands, f"{comment} is for no command"
        if target == command:
            marks[mark["kind"].rstrip(":")] = mark["value"]
    return marks


def examples(page: str) -> list[Example]:
    found = []
    for block in _FENCED.finditer(page):
        line = page.count("\n", 0, block.start("text")) + 1
        parts = [textwrap.dedent(block["text"])]
        if block["language"] == "sh":
            parts = re.findall(r"(?:.*\\\n)*.+\n", parts[0])
        for number, text in enumerate(parts, 1):
            marks = _marks(block["comments"], number, len(parts))
            found.append(Example(line, block["language"], text, marks))
            line += text.count("\n")
    return found


def links(page: str) -> list[str]:
    """The targets of links within the repository."""
    prose = re.sub(r"`[^`\n]*`", "", _FENCED.sub("", page))
    return re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose)


def anchors(page: str) -> set[str]:
    """Those that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.*)", _FENCED.sub("", page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
