"""A program's standard input, when a person is to be asked for each line."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any, BinaryIO


class Keyboard(io.RawIOBase, BinaryIO):
    """`ask` gives the next line, or no bytes for the end of the input. It is called only when the
    program has read all the earlier lines, and wants more."""

    def __init__(self, ask: Callable[[], bytes]) -> None:
        self.ask = ask
        self._unread = io.BytesIO()
        self._has_ended = False

    def isatty(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if (count := self._unread.readinto(buffer)) or self._has_ended or not len(buffer):
            return count
        line = self.ask()
        self._unread, self._has_ended = io.BytesIO(line), not line
        return self._unread.readinto(buffer)
