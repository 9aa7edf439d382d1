"""javac's messages, moved from the units that it saw to the cell that the user wrote."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence

from jvmlab.common.errors import JvmlabError
from jvmlab.workspace.cell import WRAPPER
from jvmlab.workspace.unit import Lines, Unit

_MESSAGE = re.compile(
    r"^cell:(?P<unit>\d+)/[^\n]*?:(?P<line>\d+): (?P<text>[^\n]*)\n"
    r"(?:[^\n]*\n(?P<indent>[ \t]*)\^\n)?",
    re.MULTILINE,
)
_PYTHON = re.compile(
    r"\s*(def \w+\(|from [\w.]+ import |import [\w.]+( as \w+)?\s*$|print\(.*\)\s*$|elif |#\s"
    r"|(for .+ in |class |if |while |with ).+:\s*$|\w+ = [^;]*$|assert [^;]*$)"
)


class CompileError(JvmlabError):
    """javac refused the source."""


def without_source(log: str) -> str:
    """The messages with no quotation from the cell, which may hold hidden tests."""
    return re.sub(r"(?m)^.*\n[ \t]*\^\n", "", log + "\n").rstrip()


def about(log: str, units: Collection[int]) -> str:
    """The messages about these units, from a compile of several cells."""
    log = re.sub(r"(?m)^(\d+ (error|warning)s?|Note: .*)\n", "", log)
    messages = re.split(r"(?m)^(?=cell:\d+/)", log)
    numbered = ((re.match(r"cell:(\d+)/", message), message) for message in messages)
    return "".join(message for found, message in numbered if not found or int(found[1]) in units)


def renumbered(log: str, numbers: Sequence[int]) -> str:
    """The messages of a run that was given only the units of these numbers."""
    return re.sub(r"(?m)^cell:(\d+)/", lambda found: f"cell:{numbers[int(found[1])]}/", log)


def rewrite(log: str, units: Sequence[Unit], cell: Lines, failed: bool) -> str:
    blamed: list[int] = []

    def move(found: re.Match[str]) -> str:
        unit = units[int(found["unit"])]
        offset = unit.cell_offset(int(found["line"]), len(found["indent"] or ""))
        number = unit.cell.number_at(offset)
        blamed.append(number)
        before = unit.cell.text[unit.cell.starts[number - 1] : offset]
        quotation = f"{unit.cell.line(number)}\n{_blank(before)}^\n"
        return f"{unit.file_name}:{number}: {found['text']}\n{quotation}"

    log = re.sub(r"cell:\d+/", "", _MESSAGE.sub(move, log))
    log = re.sub(r"(?m)^Note: (Recompile with|Some messages have been simplified).*\n", "", log)
    if failed and blamed and (text := _about_prose(log, cell, blamed)):
        return text
    hints = _hints(log, cell, blamed) if failed else ()
    return "\n".join([log.rstrip(), *dict.fromkeys(hints)])


def _about_prose(log: str, cell: Lines, blamed: list[int]) -> str | None:
    """In place of all that javac says of text that is not Java, which helps nobody."""
    from jvmlab.workspace import prose

    found = [] if "cannot find symbol" in log else prose.stretches(cell)
    if not any(each.first <= min(blamed) <= each.resumes for each in found):
        return None
    # A line of code that is copied badly, or is in another language, has a hint of its own.
    line = cell.line(found[0].first)
    is_whole_program = "void main" in cell.text and found[0].first > 1
    if _hint_for_line(cell, found[0].first) and not (is_whole_program and "..." not in line):
        return None
    return f"error: {prose.sentence(found)}"


def _blank(text: str) -> str:
    """Spaces as wide as this text, to put a caret under what follows it."""
    wide = sum(unicodedata.east_asian_width(sign) in ("W", "F") for sign in text)
    return re.sub(r"[^\t]", " ", text) + " " * wide


def _hints(log: str, cell: Lines, blamed: list[int]) -> Iterator[str]:
    for code in re.findall(r"illegal character: '\\u([0-9a-f]{4})'", log)[:5]:
        sign = chr(int(code, 16))
        plain = {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "−": "-", "。": "."}.get(sign)
        if (plain := plain or unicodedata.normalize("NFKC", sign)).isascii() and plain != sign:
            yield f"\\u{code} is {sign} ({unicodedata.name(sign).lower()}). Type {plain} instead."
    for name in re.findall(rf"symbol: +variable (\w+)\n +location: class {WRAPPER}", log)[:5]:
        if re.search(rf"(?m)^(?!static)\w[\w<>,.\[\] ]* {name} *[=;]", cell.text):
            yield f"Loose methods see only the loose variables marked static: `static ... {name}`."
    if "static methods cannot be annotated with @Override" in log and f"{WRAPPER}.java" in log:
        yield f"A loose method becomes a static one of {WRAPPER}. Put this one in its class."
    if "unnamed package is not allowed in named modules" in log:
        yield (
            "Code in a module needs a `package` line. "
            "Code for the class path goes above the cell's first `module`."
        )
    for package in re.findall(r"package is empty or does not exist: (\S+)", log)[:1]:
        yield (
            f"The classes of {package} go in the same cell, below the declaration of their module, "
            f"after the line: package {package};"
        )
    if blamed and re.match(r"\s*(open\s+)?module\s+[\w.]+-", cell.line(blamed[0])):
        yield "A module's name is Java identifiers with dots between. It cannot have a hyphen."
    if blamed and (hint := _hint_for_line(cell, blamed[0])):
        yield hint


def _hint_for_line(cell: Lines, number: int) -> str | None:
    line = cell.line(number)
    if line.lstrip().startswith("```"):
        return f"Line {number} is a Markdown fence. Delete it, and its twin."
    if len(re.findall(r"(?m)^ *\d+[.:]?\s", cell.text)) > len(cell.starts) / 2:
        return "The listing was copied with its line numbers. Delete them."
    if line.strip() in ("...", "…", "……"):
        return f"Line {number} stands for code that was left out. Delete it, or fill it in."
    if re.match(r"\s*(jshell>|[$>] *javac? )", line):
        return f"Line {number} is from a terminal. Keep only the Java, with its semicolons."
    if re.search(r"&(lt|gt|amp|quot);", line):
        return f"Line {number} has HTML's spelling of a sign, such as &lt; for <."
    if line.lstrip().startswith("%"):
        return f"Line {number} is a magic. A cell can hold only one, at its top."
    if _PYTHON.match(line) and not _is_java(cell.text, line):
        return f"Line {number} looks like Python, but this is a Java cell."
    return None


def _is_java(text: str, line: str) -> bool:
    """`x = 1` is Java that lacks a semicolon, if other lines have theirs."""
    unclear = re.match(r"\s*(\w+ = |assert |import [\w.]+\s*$)", line)
    return bool(unclear and re.search(r"(?m)[;{]\s*$|\bjava\.", text))
