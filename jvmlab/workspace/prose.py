"""Finds the text that was copied with a listing and is not Java: output, headings, a notice."""

from __future__ import annotations

import re
from typing import NamedTuple

from jvmlab.common.notation import listed
from jvmlab.workspace.parts import outline
from jvmlab.workspace.tokens import tokenize
from jvmlab.workspace.unit import Lines

_MOST = 8  # stretches in one cell
_LONGEST_LINE = 2000  # characters that are looked at
_MODIFIER = r"(?:public|protected|private|static|final|abstract|sealed|strictfp)"
_MAIN = re.compile(r"\bvoid\s+main\s*\(")
_FILE_NAME = re.compile(r"(?:\$ cat )?[\w./\\-]+\.java")
_HEADING = re.compile(r"[:：]$")
# What no line of output or of an article begins with. `class Dog` could be output.
_SURELY_JAVA = re.compile(
    rf"""\s*(?: [a-z]\w*:\s*(?:for|while|do)\b
              | (?:{_MODIFIER}\s+)*(?:class|@?interface|enum|record)\s+\w[^\n;{{]*+\s*{{
              | (?:open\s+)?module\s+[\w.]+\s*{{
              | @[A-Z]\w*\s*(?:\(|$|{_MODIFIER}\s|class\s) | /\* | // | [{{}}]\s*$
              | static\s*{{ | [^\n]*\)\s*(?:throws[\w\s.,]+)?{{
              | (?!\[)[^\n]*[;{{][ \t]*(?://[^\n]*)?$ )""",
    re.VERBOSE | re.MULTILINE,
)
_LIKE_JAVA = re.compile(
    rf"""[;{{}}=] | \w\( | ^[@.)\]+"'] | ^/\* | ^(?:{_MODIFIER}|class|interface|enum|record|package
        |import|new|return|throw|else|do|try|catch|finally|if|for|while|switch|assert|void|var
        |boolean|byte|char|short|int|long|float|double)\b""",
    re.VERBOSE,
)


class Stretch(NamedTuple):
    first: int  # lines
    last: int
    resumes: int  # the line on which code goes on, or the last one
    opening: str


def stretches(cell: Lines) -> list[Stretch]:
    """Outside all classes and methods. Ask only about a cell that is known not to compile."""
    found: list[Stretch] = []
    position, has_main = 0, bool(_MAIN.search(cell.text))
    while len(found) < _MOST and (start := _next_start(cell, position, has_main)) is not None:
        first = last = number = cell.number_at(start)
        while (number := number + 1) <= len(cell.starts) and not _is_java(cell, number):
            last = number if cell.line(number).strip() else last
        resumes = min(number, len(cell.starts))
        if number == resumes and cell.line(number).lstrip().startswith("}"):
            break  # it is code, in a class that a brace too many has ended early
        found.append(Stretch(first, last, resumes, _rest_of_line(cell, start)))
        if number > len(cell.starts):
            break
        position = cell.starts[number - 1]
    return found


def sentence(found: list[Stretch]) -> str:
    spans = listed(
        [f"{s.first} to {s.last}" if s.last > s.first else str(s.first) for s in found], 9
    )
    opening = found[0].opening[:30] + "…" * (len(found[0].opening) > 30)
    if len(found) == 1 and found[0].first == found[0].last:
        return f'Line {spans} has text that is not Java, "{opening}": delete it.'
    return f'Lines {spans} have text that is not Java, beginning with "{opening}": delete it.'


def _next_start(cell: Lines, position: int, has_main: bool) -> int | None:
    """The first place where a class, a method or a statement should begin, and text does."""
    after = ""
    for part in outline(tokenize(cell.text[position:])):
        start = position + part.tokens[0].start
        line = _rest_of_line(cell, start)
        if line[0] == "}":  # a brace too many has ended a class early
            return None
        if not _SURELY_JAVA.match(cell.text, start, start + _LONGEST_LINE) and _is_text(
            line, has_main and after != ";"
        ):
            return start
        after = part.tokens[-1].text
    return None


def _is_text(line: str, beside_program: bool) -> bool:
    """Beside a whole program, a line such as `count = 1` is output. Elsewhere it lacks a `;`."""
    if _FILE_NAME.fullmatch(line):
        return True
    if _HEADING.search(line):
        return not re.search(r"[;{?]", line)
    if _LIKE_JAVA.search(line):
        unfinished = re.search(
            rf"[;{{(,]|^[@/]|^(?:{_MODIFIER}\s+)*(?:class|interface)\b(?!.*\.)", line
        )
        is_declaration = re.match(r"(?:public|protected|private|import|package)\b", line)
        return beside_program and not unfinished and not is_declaration
    return beside_program or not line.isascii() or len(line.split()) > 3 or not line[0].isalpha()


def _is_java(cell: Lines, number: int) -> bool:
    start = cell.starts[number - 1]
    return bool(
        cell.line(number).strip() and _SURELY_JAVA.match(cell.text, start, start + _LONGEST_LINE)
    )


def _rest_of_line(cell: Lines, start: int) -> str:
    """Without a comment at its end; the `//` of a URL is none."""
    line = cell.text[start : start + _LONGEST_LINE].partition("\n")[0]
    return re.split(r"(?<!:)//", line)[0].strip()
