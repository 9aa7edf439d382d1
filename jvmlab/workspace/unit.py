"""A compilation unit made of pieces of a cell, which knows where each piece came from."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from jvmlab.classfile.parser import code_of, parse


class Lines:
    """Converts between offsets in a text and its lines, which count from 1."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = list(accumulate([len(line) + 1 for line in text.split("\n")[:-1]], initial=0))

    def number_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset)

    def line(self, number: int) -> str:
        start = self.starts[number - 1]
        end = self.text.find("\n", start)
        return self.text[start : end if end >= 0 else None]


class Unit:
    def __init__(self, cell: Lines, package: str, file_name: str, module: str = "") -> None:
        self.cell = cell
        self.module = module
        self.package = package
        self.file_name = file_name
        self._pieces: list[str] = []
        self._starts = [0]  # of each piece in the unit, and then the unit's length
        self._origins: list[tuple[int, int]] = []  # each piece's start and length in the cell
        self._position = 0  # in the cell, after the last piece copied
        self._cell_lines = [1]  # for each line of the unit

    def copy(self, start: int, end: int) -> None:
        """Add this stretch of the cell."""
        line = self.cell.number_at(start)
        if line != self._cell_lines[-1]:
            self.insert("\n")
            self._cell_lines.append(line)
        self._add(self.cell.text[start:end], start, end - start)
        self._cell_lines += range(line + 1, self.cell.number_at(end) + 1)
        self._position = end

    def insert(self, text: str) -> None:
        """Add code of our own, all on the current line."""
        self._add(text, self._position, 0)

    def _add(self, text: str, origin: int, length: int) -> None:
        self._pieces.append(text)
        self._starts.append(self._starts[-1] + len(text))
        self._origins.append((origin, length))

    @cached_property
    def lines(self) -> Lines:
        return Lines("".join(self._pieces))

    def cell_offset(self, line: int, column: int) -> int:
        """Where in the cell javac points. Its columns count from 0, in UTF-16 code units."""
        line = min(line, len(self.lines.starts))
        before = self.lines.line(line).encode("utf-16-le", "replace")[: 2 * column]
        offset = self.lines.starts[line - 1] + len(before.decode("utf-16-le", "replace"))
        piece = min(bisect_right(self._starts, offset), len(self._pieces)) - 1
        origin, length = self._origins[piece]
        return origin + min(offset - self._starts[piece], length)

    @cached_property
    def _keeps_lines(self) -> bool:
        return self._cell_lines == list(range(1, len(self._cell_lines) + 1))

    def renumber(self, data: bytes) -> bytes:
        """A class of this unit, with the cell's lines in its LineNumberTables (JVMS 4.7.12)."""
        if self._keeps_lines:
            return data
        file, patched = parse(data), bytearray(data)
        for code in filter(None, (code_of(file, method) for method in file.methods.values())):
            for table in (a for a in code.attributes if a.name == "LineNumberTable"):
                for at in range(table.start + 10, table.end, 4):
                    line = self._cell_lines[int.from_bytes(data[at : at + 2]) - 1]
                    patched[at : at + 2] = min(line, 0xFFFF).to_bytes(2)
        return bytes(patched)
