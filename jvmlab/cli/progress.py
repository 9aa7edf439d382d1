"""A line on the terminal that says what a command is doing, once that has taken a while."""

from __future__ import annotations

import os
import sys
import threading
import time
from contextlib import suppress
from typing import Self

from jvmlab.common.progress import QUIET_SECONDS
from jvmlab.jdk.launch import Observer

_TICK_SECONDS = 0.2


def write(stream: str, data: bytes) -> None:
    with suppress(OSError):  # a PrintStream ignores a closed pipe too
        while data:
            data = data[os.write(1 if stream == "out" else 2, data) :]


class Progress:
    """Use it in `with`, round work that prints nothing. Only a terminal gets the line, on stderr,
    and it is erased afterwards."""

    def __init__(self, activity: str) -> None:
        self.activity = activity
        self.is_wanted = bool(sys.stderr and sys.stderr.isatty())
        self._began = time.monotonic()
        self._width = 0  # of the line that is shown
        self._lock, self._done = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        if self.is_wanted:
            threading.Thread(target=self._tick, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._done.set()
            self._show("")

    def _is_due(self, now: float) -> bool:
        return now - self._began >= QUIET_SECONDS

    def _tick(self) -> None:
        while not self._done.wait(_TICK_SECONDS):
            with self._lock:
                now = time.monotonic()
                is_due = self._is_due(now) and not self._done.is_set()
                self._show(f"{self.activity}: {now - self._began:.0f} s" if is_due else "")

    def _show(self, text: str) -> None:
        if text or self._width:
            write("err", f"\r{text:<{self._width}}\r".encode())
            self._width = len(text)


class RunProgress(Progress, Observer):
    """For a run on the model. It keeps out of the program's way: it shows
    only while the program computes in silence, and never on a line that the program has begun."""

    def __init__(self) -> None:
        super().__init__("Running")
        self._stepped, self._printed = 0.0, self._began
        self._line_is_begun = False
        self._terminals = {"err", "out"} if os.isatty(1) else {"err"}

    def stepped(self, vm: object, steps: int) -> None:
        self._stepped = time.monotonic()

    def write(self, stream: str, data: bytes) -> None:
        with self._lock:
            if data and stream in self._terminals:
                self._show("")
                self._printed, self._line_is_begun = time.monotonic(), not data.endswith(b"\n")
            write(stream, data)

    def _is_due(self, now: float) -> bool:
        is_computing = now - self._stepped < 2 * _TICK_SECONDS
        return is_computing and now - self._printed >= QUIET_SECONDS and not self._line_is_begun
