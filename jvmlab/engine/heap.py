"""The collector, and the limit on the heap. Python frees memory; this decides what Java sees.

That is how full the heap is, which references are cleared, and which loaders are unloaded.
Every allocation takes from `vm.allowance`. When that is used up, `check` measures the live data.
"""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Iterator
from operator import ge
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakSet

from jvmlab.engine.reachability import How, Node, Reachable, Roots
from jvmlab.engine.variables import Variables, variables_of
from jvmlab.model import unloading
from jvmlab.model.runtime import Thrown, Value
from jvmlab.trace.reasons import Hold, Unrepeatable
from jvmlab.trace.record import Retention

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine

_PHANTOM, _OUT_OF_MEMORY = "java/lang/ref/PhantomReference", "java/lang/OutOfMemoryError"
_TRACED_ERRORS = 4  # as on HotSpot; all later ones are one object with no stack trace
_LEAST_OUTSIDE = 320 << 20
_START_UP = 32 << 20  # bytes that starting parts of the JDK may take when the heap is full
# With less room than this for each live object, a run would do little but collect.
_LEAST_ROOM = 4
_MUCH = 32 << 20  # bytes of garbage that are worth a run of Python's collector


class _Full(NamedTuple):
    """A search that found too little room. Until something is freed, it need not be repeated."""

    room: int
    allowance: int
    variables: list[int]  # the ids of the objects in all frames
    nodes: list[Node]
    counts: list[int]  # how many references Python had to each node


_heaps: WeakSet[Heap] = WeakSet()


def free_dead_heaps() -> None:
    """A JVM's data are in cycles, which Python may leave for long, however large they are."""
    for generation in (1, 2):  # the young are quick to search, and a short run's data are young
        if sum(heap.size_at_rest() for heap in _heaps) > _MUCH:
            gc.collect(generation)
            if generation == 2:
                for heap in _heaps:
                    heap.left_over = 0


class Heap:
    def __init__(self, vm: Machine) -> None:
        self._vm = vm
        self.limit = vm.launch.limits.heap or _default_limit()
        self.retentions: tuple[Retention, ...] = ()
        self.held_from_outside: Callable[[], list[Node]] = list  # by Python variables
        self.pinned: list[Node] = []  # held by natives
        self.finalizable: list[Value] = []
        self.to_finalize: list[Value] = []
        self.unloaded = 0  # classes
        self.left_over = 0  # bytes of garbage from earlier runs of this JVM, at most
        # This is kept back, so that a handler of OutOfMemoryError has some room.
        reserve = max(self.limit // 64, min(self.limit // 8, 1 << 20))
        self._usable = vm.allowance = self.limit - reserve
        # Threads' stacks and blocks of raw memory share a limit of their own.
        self.outside = 0
        self.outside_limit = max(self.limit * 5 // 4, _LEAST_OUTSIDE)
        self._full: _Full | None = None
        self._failed = False  # whether the last search found too little room
        self._errors = 0
        self._last_error: Value = None
        self._start_up = _START_UP
        self._unreached = 0  # objects that Python held beyond those that the last search reached
        self._garbage = 0  # at most so many bytes wait for Python's collector
        free_dead_heaps()
        _heaps.add(self)

    def reachable(self, keep_soft: bool = True) -> Reachable:
        return Reachable(self._roots(), keep_soft)

    def size_at_rest(self) -> int:
        """At most so many bytes, garbage included; 0 while its JVM is running."""
        vm = self._vm
        return 0 if vm.entered else self._usable - vm.allowance + self.outside + self.left_over

    def check(self, wanted: int) -> None:
        """Take `wanted` bytes, for which the allowance is too small, or throw OutOfMemoryError."""
        vm = self._vm
        if vm.thread.uninterruptible and wanted <= self._start_up:
            self._start_up -= wanted  # HotSpot has started that part of the JDK before `main`
            return
        if wanted > self._usable or self._is_still_full(wanted):
            raise self._out_of_memory()
        self._full = None
        vm.allowance += sum(kind._stock.freed() for kind in vm.types)
        if vm.allowance - wanted < self.limit // 256:
            self._measure(wanted)
        vm.allowance -= wanted

    def _measure(self, wanted: int) -> None:
        """Collect, and set the allowance to the room that there is."""
        vm = self._vm
        found = self._sweep(keep_soft=True)
        if found.has_soft and self._room(found) < wanted:  # they go only if they must
            del found
            found = self._sweep(keep_soft=False)
        nodes = list(found.came_from)
        room, live = self._room(found), found.size
        # What Python cannot be made to free may take as much memory again, and no more.
        for variables in self._variables():
            vm.spend(200)
            variables.release()
            found.extend([(How(Hold.LOCAL), variables.dead.values())])
        if found.size + wanted > 2 * self.limit:
            room, live = 0, self.limit
        steps, reached = 10 * len(nodes) + found.slots // 8, len(found.came_from)
        del found
        self._free_cycles(reached)
        vm.spend(steps)
        if wanted <= room:
            vm.allowance, self._failed = self._usable - live, False
            return
        left = self.limit - live
        is_worth_using = left >= _LEAST_ROOM * len(nodes) or not self._failed
        vm.allowance, self._failed = max(left, 0) if is_worth_using else 0, True
        error = self._out_of_memory()
        counts = list(map(sys.getrefcount, nodes))
        self._full = _Full(room, vm.allowance, self._ids_in_frames(), nodes, counts)
        raise error

    def _room(self, found: Reachable) -> int:
        return self._usable - found.size - _LEAST_ROOM * len(found.came_from)

    def _is_still_full(self, wanted: int) -> bool:
        full = self._full
        if not full or wanted <= full.room or full.allowance != self._vm.allowance:
            return False
        self._vm.spend(2_000 + len(full.nodes) // 2 + 100 * len(full.variables))
        return full.variables == self._ids_in_frames() and all(
            map(ge, map(sys.getrefcount, full.nodes), full.counts)
        )

    def _free_cycles(self, reached: int) -> None:
        """Python's own collector counts objects and not bytes, so it may come far too late.

        It is slow, as it searches all of the kernel's memory, so a small heap does not always ask.
        """
        stocks = [kind._stock for kind in self._vm.types]

        def unreached() -> int:
            return sum(stock.in_use() for stock in stocks) - reached

        if unreached() > self._unreached:
            self._garbage += self.limit
            if self._garbage >= _MUCH:
                gc.collect()
                self._garbage = 0
        self._unreached = unreached()
        for stock in stocks:
            stock.freed()  # the search has accounted for these

    def _out_of_memory(self) -> Thrown:
        vm = self._vm
        vm.unrepeatable.add(Unrepeatable.HEAP_SIZE)
        if self._errors <= _TRACED_ERRORS:
            allowance, vm.allowance = vm.allowance, sys.maxsize
            try:
                self._last_error = vm.error(_OUT_OF_MEMORY, "Java heap space").throwable
                if self._errors == _TRACED_ERRORS:
                    vm.set_backtrace(self._last_error, [])
            finally:
                vm.allowance = allowance
            self._errors += 1
        return Thrown(self._last_error)

    def collect(self) -> Reachable:
        """What `System.gc()` does. It also notes what keeps each loader that stays."""
        return self._sweep(keep_soft=True, explain=True)

    def _sweep(self, keep_soft: bool, explain: bool = False) -> Reachable:
        vm, self._full = self._vm, None
        found = self.reachable(keep_soft)
        # A finalizer may bring its object back. Weak references go before that, phantoms after.
        cleared = [r for r in found.dangling() if _PHANTOM not in r._class.supertypes]
        self.to_finalize += [each for each in self.finalizable if each not in found.came_from]
        self.finalizable = [each for each in self.finalizable if each in found.came_from]
        found.extend([(How(Hold.FINALIZER), self.to_finalize)])
        cleared += [r for r in found.dangling() if _PHANTOM in r._class.supertypes]
        vm.interned_by_program = {
            text: each for text, each in vm.interned_by_program.items() if each in found.came_from
        }
        kept = {
            loader.id: loader
            for loader in vm.loaders
            if not loader.built_in and loader.id is not None and loader in found.came_from
        }
        if explain:
            self.retentions = tuple(self._retention(found, *each) for each in kept.items())
        else:
            self.retentions = tuple(each for each in self.retentions if each.loader in kept)
        for reference in cleared:
            reference.referent = None
        self.unloaded += unloading.unload_unreachable(vm, found.came_from)
        for reference in cleared:
            _enqueue(vm, reference)
        return found

    def _retention(self, found: Reachable, number: int, loader: Node) -> Retention:
        path = found.path_to(loader)
        self._vm.spend_much(50 * len(path))
        return Retention(number, path)

    def _variables(self) -> Iterator[Variables]:
        for thread in self._vm.scheduler.alive:
            yield from variables_of(self._vm, thread)

    def _ids_in_frames(self) -> list[int]:
        held = (
            value for each in self._variables() for value in (*each.live, None, *each.dead.values())
        )
        return [id(value) for value in held if not value or value._class.name != _OUT_OF_MEMORY]

    def _roots(self) -> Roots:
        vm = self._vm
        for thread in vm.scheduler.alive:
            yield How(Hold.LIVE_THREAD), [thread.object]
            yield How(Hold.THREAD, None, thread.name), thread.attached.values()
            for _, (method, _), live, _ in variables_of(vm, thread):
                where = f"{method.owner.binary_name}.{method.name}"
                yield How(Hold.RUNNING, where, thread.name), [method.owner]
                yield How(Hold.LOCAL, where), live
        for loader in vm.loaders:
            if loader.built_in:
                yield How(Hold.BUILT_IN_LOADER, loader.name), loader.defined
        yield How(Hold.PYTHON), self.held_from_outside()
        yield How(Hold.JVM), (*self.pinned, *self.to_finalize)
        yield How(Hold.STRING), vm.interned.values()


def _enqueue(vm: Machine, reference: Value) -> None:
    if "jdk/internal/ref/Cleaner" in reference._class.supertypes:
        vm.call(reference, "clean()V")
    else:
        vm.call(reference.queue, "enqueue", reference)


def _default_limit() -> int:
    """A quarter of the machine's memory, as on HotSpot."""
    if hasattr(os, "sysconf"):
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4
    return 2 << 30
