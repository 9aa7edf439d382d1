"""The order in which HotSpot keeps a class's methods, and so verifies and reflects them.

It sorts them by the memory address of their names. The names in the JDK's shared archive come
first. The others are allocated as class files mention them, mostly at rising addresses. No
specification promises any of this, but it decides which class the verifier loads first.
"""

from __future__ import annotations

from pathlib import Path

from jvmlab.classfile.pool import Tag
from jvmlab.classfile.structure import ClassFile, Member
from jvmlab.jdk.class_sharing import archived_names

_FIRST = {"<init>": 0, "<clinit>": 1}
_UTF8 = int(Tag.UTF8)


class Symbols:
    """One JVM's table of names."""

    def __init__(self, jdk_home: Path) -> None:
        self._jdk_home = jdk_home
        self._mentioned: dict[str, int] = {}

    def note(self, file: ClassFile) -> None:
        """The JVM has parsed this file."""
        pool, mentioned = file.pool, self._mentioned
        for index, tag in enumerate(pool.tags):
            if tag == _UTF8:
                mentioned.setdefault(pool.utf8(index), len(mentioned))

    def methods_in_order(self, file: ClassFile) -> list[Member]:
        names = {name for name, _ in file.methods} - _FIRST.keys()
        has_order = len(names) > 1 or sum(name == "<init>" for name, _ in file.methods) > 1
        archived = (archived_names(self._jdk_home) if has_order else None) or _FIRST
        if not all(name in self._mentioned for name in names):
            self.note(file)
        ranks = {
            name: archived[name] if name in archived else len(archived) + self._mentioned[name]
            for name, _ in file.methods
        }
        ranked = [(ranks[method.name], method) for method in file.methods.values()]
        _quicksort(ranked)
        return [method for _, method in ranked]


def _quicksort(items: list[tuple[int, Member]]) -> None:
    """Overloads have one rank, so their order is whatever this very algorithm leaves."""
    pending = [(0, len(items) - 1)]
    while pending:
        low, high = pending.pop()
        if low >= high:
            continue
        middle = (low + high + 1) // 2
        for one, other in ((low, middle), (low, high), (middle, high)):
            if items[one][0] > items[other][0]:
                items[one], items[other] = items[other], items[one]
        if high - low >= 3:
            split = _partition(items, low, high, items[middle][0])
            pending += [(low, split), (split + 1, high)]


def _partition(items: list[tuple[int, Member]], left: int, right: int, pivot: int) -> int:
    while True:
        while items[left][0] < pivot:
            left += 1
        while items[right][0] > pivot:
            right -= 1
        if left >= right:
            return right
        items[left], items[right] = items[right], items[left]
        left, right = left + 1, right - 1
