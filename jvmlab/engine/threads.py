"""Java threads, on greenlets. One runs at a time and time is virtual, so a run is repeatable."""

from __future__ import annotations

import heapq
import itertools
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from greenlet import getcurrent, greenlet

from jvmlab.engine.stops import Stop
from jvmlab.model.classes import JavaClass
from jvmlab.model.runtime import Thread, Value
from jvmlab.trace.events import Details, Event, Kind, Location
from jvmlab.trace.reasons import Wait
from jvmlab.trace.record import Ending, Outcome

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine

SLICE = 50_000  # steps
# A step takes a nanosecond. But a thread that spins until another has slept would then use up the
# step limit, so time runs faster once a sleep has lasted this many steps.
_STEPS_BEFORE_SPEED_UP, _SPEED_UP = 4_000_000, 200
_LONGEST_WITHOUT_PROGRESS = 24 * 3600 * 10**9


class Status:
    """The values of `Thread.threadStatus`, which are JVMTI's."""

    TERMINATED = 0x002
    RUNNABLE = 0x005
    SLEEPING = 0x0E1
    WAITING = 0x191
    PARKED = 0x291
    BLOCKED = 0x401
    INITIALIZING = 0x10005  # waiting for an initialiser, which Java code sees as runnable

    @staticmethod
    def timed(status: int) -> int:
        return status & ~0x10 | 0x20


class JavaThread(Thread):
    def __init__(self, id: int, name: str) -> None:
        super().__init__(id, name)
        self.object: Value = None  # the java.lang.Thread
        self.greenlet: Any = None
        self.daemon = False
        self.status = Status.RUNNABLE
        self.waits_for: Details = {}  # of its last wait
        self.interruptible = False
        self.waits_on: Value = None  # the object whose `wait` it is in
        self.permit = False  # of `LockSupport.park`
        self.timer: int | None = None
        self.stack_size = 0  # in bytes, when it was last measured
        self.attached: dict[str, Value] = {}  # what natives keep for it


class Scheduler:
    """The main thread's greenlet also schedules: every other returns to it when it stops."""

    def __init__(self, vm: Machine, schedule: int) -> None:
        self._vm = vm
        self.main = JavaThread(0, "main")
        self.alive = [self.main]
        self.names = ["main"]
        self.now = 0  # nanoseconds since the JVM started
        self.slept = 0  # how many of them the clock has jumped, while every thread waited
        self._ready: deque[JavaThread] = deque()
        self._timers: list[tuple[int, int, JavaThread]] = []
        self._timer_ids = itertools.count()
        self._steps_asleep = 0
        self._steps_before_speed_up = min(
            _STEPS_BEFORE_SPEED_UP, (vm.launch.limits.steps or _STEPS_BEFORE_SPEED_UP << 3) >> 3
        )
        self._last_progress = 0  # when a thread that is no daemon last ran
        self._random = None
        if schedule:
            import random

            self._random = random.Random(schedule)

    def next_slice(self) -> int:
        if self._random and len(self.alive) > 1:
            return int(2 ** self._random.uniform(3, self._random.choice((6, 8, 12))))
        return SLICE

    def start(self, name: str, body: Callable[[], object]) -> JavaThread:
        thread = JavaThread(len(self.names), name)

        def run() -> None:
            try:
                body()
            finally:
                self.alive.remove(thread)
                self._vm.stacks.thread_ended()

        thread.greenlet = greenlet(run)
        self.names.append(name)
        self.alive.append(thread)
        self._ready.append(thread)
        self._vm.spend(5_000 + len(name))
        self._vm.journal.record(Kind.START, other_thread=thread.id)
        if self._random:  # the new thread may get ahead of the next, or start level with it
            self._vm.begin_slice(self._random.choice((0, SLICE, SLICE)))
        return thread

    def perhaps_give_way(self) -> None:
        """With a random schedule, let another thread run here half of the time."""
        if self._random and self._random.random() < 0.5:
            self._vm.begin_slice(0)

    def pass_time(self, steps: int) -> None:
        if self._timers and any(t.status == Status.SLEEPING for t in self.alive):
            self._steps_asleep += steps
            steps *= _SPEED_UP if self._steps_asleep > self._steps_before_speed_up else 1
        self.now += steps

    def give_way(self) -> None:
        self._wake_timed_out()
        if self._ready and not self._vm.thread.uninterruptible:
            self._ready.append(self._vm.thread)
            self._switch()

    def block(
        self,
        status: int,
        reason: Wait | None,
        subject: str | None = None,
        *,
        nanos: int | None = None,
        cls: JavaClass | None = None,
        holder: JavaThread | None = None,
        interruptible: bool = False,
        ahead: Location | None = None,
    ) -> None:
        """Stop this thread until `wake` is called for it, or the time is up."""
        vm = self._vm
        thread = vm.thread
        if nanos is not None:
            status = Status.timed(status)
        thread.status, thread.interruptible = status, interruptible
        thread.waits_for = {}
        if reason:
            sleep = nanos if reason is Wait.SLEEP else None
            other = holder.id if holder else None
            thread.waits_for = Details(
                reason=reason, subject=subject, other_thread=other, nanos=sleep, ahead=ahead
            )
            vm.journal.record(Kind.WAIT, cls, **thread.waits_for)
        try:
            self._suspend(nanos)
        finally:
            thread.status, thread.timer = Status.RUNNABLE, None
        if reason:
            vm.journal.record(Kind.RESUME)

    def wake(self, thread: JavaThread) -> None:
        if thread.status not in (Status.RUNNABLE, Status.TERMINATED):
            thread.status, thread.timer = Status.RUNNABLE, None
            self._ready.append(thread)

    def await_others(self) -> None:
        """Block until every other thread that is not a daemon has ended."""
        while any(not thread.daemon for thread in self.alive if thread is not self.main):
            self.block(Status.WAITING, None)

    def halt(self) -> None:
        """Just before the JVM stops. A search of schedules may let a daemon run first."""

    def thread_ended(self) -> None:
        if not self.main.waits_for:
            self.wake(self.main)

    def kill_others(self) -> None:
        """End every thread but main. A suspended greenlet would keep the JVM in memory."""
        for thread in self.alive[1:]:
            if thread.greenlet:
                self._vm.thread = thread
                thread.greenlet.parent = getcurrent()
                thread.greenlet.throw()
        self._vm.thread = self.main
        self.alive, self._timers = [self.main], []
        self._ready.clear()

    def _suspend(self, nanos: int | None) -> None:
        if nanos is not None:
            thread = self._vm.thread
            thread.timer = next(self._timer_ids)
            heapq.heappush(self._timers, (self.now + nanos, thread.timer, thread))
            self._steps_asleep = 0
        self._switch()

    def _switch(self) -> None:
        vm = self._vm
        vm.stacks.measure()
        vm.begin_slice(self.next_slice())
        if vm.thread is not self.main:
            vm.thread.greenlet.parent.switch()
            return
        self.main.greenlet = scheduling = getcurrent()
        try:
            while (thread := self._next()) is not self.main:
                vm.thread = thread
                thread.greenlet.parent = scheduling
                thread.greenlet.switch()
        finally:
            vm.thread = self.main

    def _next(self) -> JavaThread:
        self._wake_timed_out()
        while not self._ready:
            if not self._timers or self._only_daemons_wake():
                raise Stop(self._deadlock())
            jump = max(self._timers[0][0] - self.now, 0)
            self.now, self.slept = self.now + jump, self.slept + jump
            self._wake_timed_out()
        if self._random:
            self._ready.rotate(self._random.randrange(len(self._ready)))
        if not self._ready[0].daemon:
            self._last_progress = self.now
        return self._ready.popleft()

    def _only_daemons_wake(self) -> bool:
        """Whether only daemons have run for a day, and only they will. That is a deadlock."""
        quiet = self.now - self._last_progress > _LONGEST_WITHOUT_PROGRESS
        return quiet and all(thread.daemon or thread.timer is None for thread in self.alive)

    def _wake_timed_out(self) -> None:
        while self._timers and (
            self._timers[0][0] <= self.now or self._timers[0][1] != self._timers[0][2].timer
        ):
            _, timer, thread = heapq.heappop(self._timers)
            if thread.timer == timer:
                self.wake(thread)

    def _deadlock(self) -> Outcome:
        """The outcome of a deadlock. It leaves out daemons that wait for no other thread."""
        waits = (
            Event(Kind.WAIT, thread.id, **thread.waits_for)
            for thread in self.alive
            if thread.waits_for and not (thread.daemon and thread.waits_for["other_thread"] is None)
        )
        return Outcome(Ending.DEADLOCK, 1, waits=tuple(waits))
