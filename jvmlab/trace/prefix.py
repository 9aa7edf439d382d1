"""The events of a JVM that is still running, as they were at one moment, without a copy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import overload

from jvmlab.trace.events import Event


class Prefix(Sequence[Event]):
    """It reads like a tuple. The list may grow afterwards, and its last event may be replaced."""

    def __init__(self, events: list[Event]) -> None:
        self._events, self._last = events, events[-1:]
        self._positions = range(len(events))

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Event, ...]: ...
    def __getitem__(self, index: int | slice) -> Event | tuple[Event, ...]:
        if isinstance(index, slice):
            return tuple(map(self.__getitem__, self._positions[index]))
        position = self._positions[index]
        return self._last[0] if position == self._positions.stop - 1 else self._events[position]

    def __iter__(self) -> Iterator[Event]:
        return chain(islice(self._events, len(self) - len(self._last)), self._last)

    def __eq__(self, other: object) -> bool:
        return tuple(self) == tuple(other) if isinstance(other, tuple | Prefix) else NotImplemented

    def __repr__(self) -> str:
        return repr(tuple(self))
