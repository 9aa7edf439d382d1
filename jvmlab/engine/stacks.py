"""How full the threads' stacks are. Java's frames are Python's, and so is the limit on them.

StackOverflowError may come only from a call, but other instructions call our own Python code too.
So a method that could be cut short by that begins with `probe`, which fails the call to it.
Most methods do so only while some stack is nearly full, since it takes time.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from jvmlab.engine.stops import Stop
from jvmlab.trace.reasons import Limit
from jvmlab.trace.record import Ending, Outcome

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine

_ROOM = 150  # Python frames, for any instruction but a call
_GROWTH = 12_500  # frames that a stack can gain in a time slice, at two for each counted call


def probe() -> None:
    """Overflows the stack now unless it has room. Python refuses a limit below the depth."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit - _ROOM)
    sys.setrecursionlimit(limit)


class Stacks:
    def __init__(self, vm: Machine) -> None:
        self._vm = vm
        self._deep: set[int] = set()  # the ids of the threads that may soon overflow
        self._due = 0
        self._functions: WeakSet[Any] = WeakSet()
        vm.may_overflow = vm.stack_limit <= _GROWTH

    def add(self, function: Any) -> None:
        """A translated method that has a second form, which begins with `probe`."""
        self._functions.add(function)
        if self._vm.may_overflow:
            _choose_form(function, probing=True)

    def take_over(self, earlier: Stacks) -> None:
        """For a JVM that goes on with the translated methods of an earlier run."""
        self._functions = earlier._functions

    def watch(self) -> None:
        """At the end of a time slice. A very deep stack is slow to measure, and to double."""
        if self._vm.steps >= self._due:
            self.measure()

    def measure(self) -> None:
        """Measure the running thread's stack."""
        vm, thread, heap = self._vm, self._vm.thread, self._vm.heap
        depth, size = _estimate()
        self._due = vm.steps + 4 * depth
        heap.outside += size - thread.stack_size
        thread.stack_size = size
        if depth + max(depth, _GROWTH) >= vm.stack_limit:
            self._deep.add(thread.id)
        else:
            self._deep.discard(thread.id)
        if vm.may_overflow != bool(self._deep):
            for function in self._functions:
                _choose_form(function, probing=bool(self._deep))
            vm.may_overflow = bool(self._deep)
        if heap.outside > heap.outside_limit:
            raise Stop(Outcome(Ending.LIMIT, 1, limit=Limit.STACKS, amount=heap.outside_limit))

    def thread_ended(self) -> None:
        self._vm.heap.outside -= self._vm.thread.stack_size
        self._deep.discard(self._vm.thread.id)


def _choose_form(function: Any, probing: bool) -> None:
    names = function.__globals__
    method, translation = names["here"].method, names["here"].translation
    if probing and "probing" not in names:
        from jvmlab.engine.translator import translate

        file, watched = method.owner.file, names["vm"].watched_in(method)
        names["probing"] = translate(file, method.member, None, watched, probing=True)[0]
    function.__code__ = names["probing"] if probing else translation.code


def _estimate() -> tuple[int, int]:
    """An upper bound on the depth, and about how many bytes the frames take, from a few of them."""
    depth, size = 24, 0
    while True:
        try:
            code = sys._getframe(depth).f_code
        except ValueError:
            return depth, size
        below, depth = depth, depth * 3 // 2
        size += (depth - below) * (72 + 8 * code.co_stacksize + 24 * code.co_nlocals)
