"""What a person has seen of a run and typed to it, so that a second run can take its place."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import replace
from typing import NamedTuple

from jvmlab.jdk.keyboard import Keyboard
from jvmlab.jdk.launch import Launch


class Diverged(Exception):
    """The second run does not print what the person has seen, or asks at another point."""


class _Exchange(NamedTuple):
    shown: dict[str, bytes]  # by stream, since the answer before
    answer: bytes


class Transcript:
    """Holds the first run's output back. It is shown only when the program asks for input, or when
    no second run can follow."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._held: list[tuple[str, bytes]] = []
        self._is_holding = True
        self.exchanges: list[_Exchange] = []
        self.writes = 0
        self.waited = 0.0  # seconds, for the answers

    def first(self) -> Launch:
        """The launch for the first run."""
        stdin = self._launch.stdin
        asking = Keyboard(lambda: self._ask(stdin)) if isinstance(stdin, Keyboard) else stdin
        return replace(self._launch, write=self._write, stdin=asking)

    def release(self) -> None:
        """The first run is the one that counts."""
        self._is_holding = False
        self._show_held()

    def _write(self, stream: str, data: bytes) -> None:
        self.writes += 1
        if self._is_holding:
            self._held.append((stream, data))
        else:
            self._launch.write(stream, data)

    def _show_held(self) -> None:
        held, self._held = self._held, []
        for stream, data in held:
            self._launch.write(stream, data)

    def _ask(self, keyboard: Keyboard) -> bytes:
        shown = {s: b"".join(data for to, data in self._held if to == s) for s in ("out", "err")}
        self._show_held()
        asked = time.monotonic()
        self.exchanges.append(_Exchange(shown, keyboard.ask()))
        self.waited += time.monotonic() - asked
        return self.exchanges[-1].answer


class Replay:
    """Leads a second run through a transcript in silence. It gets each answer only once it has
    printed just what the person saw before giving it. After the last, it is the run that counts."""

    def __init__(self, launch: Launch, transcript: Transcript) -> None:
        self._launch = launch
        self._left = deque(transcript.exchanges)
        self._matched = {"out": 0, "err": 0}  # bytes of the first exchange that is left

    @property
    def has_caught_up(self) -> bool:
        return not self._left

    def launch(self) -> Launch:
        """Its `write` and its `stdin` may raise `Diverged`."""
        stdin = self._launch.stdin
        asking = Keyboard(lambda: self._ask(stdin)) if isinstance(stdin, Keyboard) else stdin
        return replace(self._launch, write=self._write, stdin=asking)

    def _write(self, stream: str, data: bytes) -> None:
        if not self._left:
            self._launch.write(stream, data)
        elif self._left[0].shown[stream].startswith(data, self._matched[stream]):
            self._matched[stream] += len(data)
        else:
            raise Diverged

    def _ask(self, keyboard: Keyboard) -> bytes:
        if not self._left:
            return keyboard.ask()
        if self._matched != {stream: len(data) for stream, data in self._left[0].shown.items()}:
            raise Diverged
        self._matched = dict.fromkeys(self._matched, 0)
        return self._left.popleft().answer
