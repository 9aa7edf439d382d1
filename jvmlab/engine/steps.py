"""Counting steps: they make the time slices, move the clock, and count towards the limit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jvmlab.engine.stops import Stop
from jvmlab.engine.threads import SLICE, JavaThread, Scheduler
from jvmlab.jdk.launch import Launch
from jvmlab.model.runtime import Runtime
from jvmlab.trace.reasons import Limit
from jvmlab.trace.record import Ending, Outcome

if TYPE_CHECKING:
    from jvmlab.engine.stacks import Stacks


class Steps(Runtime):
    """The part of a `Machine` that counts. Translated code takes from `fuel`, and calls `tick`."""

    launch: Launch
    thread: JavaThread
    scheduler: Scheduler
    stacks: Stacks

    def __init__(self) -> None:
        self.fuel = self._slice = SLICE
        self.steps = 0
        super().__init__()

    def spend(self, steps: int) -> None:
        """Count work in Python, before it starts. If it is long and passes the limit, it never
        does. Otherwise the next loop or call sees whether the slice is over."""
        self.fuel -= steps
        if steps > SLICE:
            self._check_limit(self.steps + self._slice - self.fuel)

    def announce(self, steps: int) -> None:
        """Tell the observer of long work, where an error could come before it is counted."""
        if steps > SLICE and (observer := self.launch.observer):
            observer.stepped(self, self.steps + steps)

    def spend_much(self, steps: int) -> None:
        """The same for short work that a program could repeat for long with no loop of its own."""
        self.fuel -= steps
        if self.fuel < 0:
            self._account()

    def begin_slice(self, length: int) -> None:
        """The steps used so far are accounted for later, but soon enough to keep the limit."""
        used = self._slice - self.fuel
        self.fuel = length if used < 4 * SLICE else 0
        self._slice = used + self.fuel

    def tick(self) -> None:
        self._account()
        self.stacks.watch()
        self.scheduler.give_way()

    def _account(self) -> None:
        used, self._slice = self._slice - self.fuel, self.fuel
        self.steps += used
        if not self.thread.uninterruptible:
            self.scheduler.pass_time(used)
        self._check_limit(self.steps)
        # Last, so that if the stack overflows on the way here, the next step tries again.
        self.fuel = self._slice = self.scheduler.next_slice()

    def _check_limit(self, steps: int) -> None:
        if observer := self.launch.observer:
            observer.stepped(self, steps)
        limit = self.launch.limits.steps
        if limit is not None and steps > limit:
            raise Stop(
                Outcome(Ending.LIMIT, 1, limit=Limit.STEPS, amount=limit, thread=self.thread.id)
            )
