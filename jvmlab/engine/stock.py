"""Blank objects, made in batches, so that `new` is counted towards the heap's limit at no cost."""

from __future__ import annotations

import sys
from collections.abc import Callable
from itertools import repeat, starmap
from typing import Any

from jvmlab.model.runtime import Value

_BATCH_BYTES = 1 << 16


class Stock:
    """Of one class. `new` pops `blanks`, and asks for a refill when there are none."""

    __slots__ = ("_batch", "_made", "_seen", "_type", "blanks")

    def __init__(self, instance_type: Any) -> None:
        self._type = instance_type
        self.reset()

    def reset(self) -> None:
        self.blanks: list[Value] = []
        self._batch = 1
        self._made = self._seen = 0

    def refill(self, reserve: Callable[[int], None], allowance: int) -> list[Value]:
        """Batches grow, so a class with few instances wastes few. None exceeds the allowance."""
        size = self._type._size
        count = min(self._batch, _BATCH_BYTES // size, allowance // size) or 1
        reserve(count * size)
        self._batch = 4 * count
        self._made += count
        self.blanks += starmap(self._type, repeat((), count))
        return self.blanks

    def in_use(self) -> int:
        """The instances that Python has not freed, plus a constant. Each refers to its type."""
        return sys.getrefcount(self._type) - len(self.blanks)

    def freed(self) -> int:
        """The bytes that refills have reserved since the last call, less those still in use."""
        before, self._seen = self._seen, sys.getrefcount(self._type)
        made, self._made = self._made, 0
        return max(made - max(self._seen - before, 0), 0) * int(self._type._size)
