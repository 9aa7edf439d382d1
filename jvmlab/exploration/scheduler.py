"""Threads that stop before each operation, say when it can go ahead, and wait to be chosen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from jvmlab.engine.stops import Stop
from jvmlab.engine.threads import JavaThread, Scheduler, Status
from jvmlab.exploration.history import Clause, Location, Mode, Step
from jvmlab.exploration.namespaces import loading_behind
from jvmlab.exploration.policies import Offer, Policy
from jvmlab.exploration.races import Clock
from jvmlab.exploration.spinning import Observations
from jvmlab.model.classes import JavaClass
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Value
from jvmlab.trace.exploration import Assumption, Gap, Obstacle
from jvmlab.trace.schedules import Position, Switch

if TYPE_CHECKING:
    from jvmlab.exploration.machine import WatchedMachine

_LONG = 30_000  # accesses
_LARGEST = 150 << 20  # bytes of history
_FUTURE = "java.util.concurrent.CompletableFuture."


class CanTell(Enum):
    """What a search passes over, until a run shows that the program can tell."""

    WHO_WAITS = auto()  # it asks who waits, so threads must really queue
    HOW_FAR = auto()  # it asks how far a pool's threads have come
    RELEASES = auto()  # it looks at a lock, a semaphore or a latch without waiting
    STAGES = auto()  # a stage has had to wait for a CompletableFuture


@dataclass
class Rules:
    """What a run takes for possible. A search learns some of it, and then starts again."""

    racy: set[str] = field(default_factory=set)  # variables with a point before each access
    early_nanos: float = 0  # a timeout of at most this length may expire at any moment
    spurious_wakeups: bool = False
    can_tell: frozenset[CanTell] = frozenset()
    orders_output: bool = False  # whether two prints conflict
    is_rehearsal: bool = False  # it must leave no mark on the world
    most_steps: float = float("inf")
    most_accesses: float = float("inf")

    def splits_calls_at(self, variable: str) -> bool:
        """Whether another thread may take over within a simple call, at this volatile variable.

        Any thread that finds a future complete may run its stages, even halfway through `join`.
        """
        return CanTell.HOW_FAR in self.can_tell or (
            CanTell.STAGES in self.can_tell and variable.startswith(_FUTURE)
        )


class Abandoned(BaseException):
    """The run is given up. With no gap, that is because others cover all that it could lead to."""

    def __init__(self, gap: Gap | None = None) -> None:
        self.gap = gap


class Operation(NamedTuple):
    """What a thread is about to do."""

    guard: tuple[Clause, ...] | None = None  # it waits until one of these holds
    nanos: int | None = None  # or until so much time has passed
    yields: bool = False  # it would rather that another thread ran
    # The guard stands before code that waits by itself, and only saves the search that detour.
    is_advance_notice: bool = False
    spins: bool = False
    may_be_spurious: bool = False

    def is_ready(self) -> bool:
        return self.guard is None or any(clause.holds() for clause in self.guard)


class Pause(NamedTuple):
    """A sleep, or a wait with a timeout."""

    clock: Clock  # at its start
    nanos: int


class Runner:
    """What the search knows of one thread."""

    def __init__(self, thread: JavaThread, clock: Clock) -> None:
        self.thread, self.id = thread, thread.id
        self.clock = clock
        self.mode = Mode.OPEN
        self.pending: Operation | None = None
        self.has_started = self.has_ended = self.woke_spuriously = False
        self.initialized: set[JavaClass] = set()  # those that it has seen to be so
        self.observations = Observations()
        self.unshared: set[Value] = set()  # made since it last wrote where others could look
        self.loaders: set[Loader] = set()  # the program's own, of the classes that it has used
        self.is_between_tasks = False  # of a pool
        self.hashes = 0  # how many identity hashes it has handed out


PLAIN = Operation()
YIELDING = Operation(yields=True)


class SteppingScheduler(Scheduler):
    """Each thread has a time of its own, which travels along happens-before."""

    def __init__(self, vm: WatchedMachine, policy: Policy, rules: Rules) -> None:
        self.me = Runner(vm.thread, Clock(0))
        super().__init__(vm, 0)
        self.main = vm.thread
        self.alive = [self.main]
        self.vm, self.policy, self.rules, self.history = vm, policy, rules, vm.history
        self.runners = [self.me]
        self.operations = self.accesses = 0  # see `Position`
        self.split_at = 0  # the count of accesses at which the step must end
        self.switches: list[Switch] = []
        self.picks: list[tuple[int, int]] = []  # each thread that notified, and the one it woke
        self.timeouts: list[Pause] = []
        self.delays: list[Pause] = []  # the sleeps, and the timeouts that expired
        self.cut_off: list[int] = []  # the threads that could have run when the JVM halted
        self._chosen: Runner | None = None

    @property
    def now(self) -> int:
        return self.me.clock.nanos

    @now.setter
    def now(self, nanos: int) -> None:
        """Reading the clock moves it, so a loop that watches it is as good as a sleep."""
        if nanos > self.now:
            self.delays.append(Pause(self.me.clock.copy(), nanos - self.now))
        self.me.clock.nanos = nanos
        self.me.observations.note_effect()

    def own(self, thread: JavaThread, attribute: str) -> Location:
        """A part of a thread's state that no Java field holds."""
        return self.history.locate(thread, attribute, f"thread {thread.id}")

    def _life(self, runner: Runner, attribute: str) -> Location:
        return self.history.locate(runner, attribute, f"thread {runner.id}")

    # Points, at which another thread may take over.

    def point(self, operation: Operation = PLAIN) -> None:
        if self.vm.watch.on and not self.me.thread.uninterruptible:
            self._count_operation()
            self.split(operation)

    def split(self, operation: Operation = PLAIN) -> None:
        """Ends the step. It returns when this thread has been chosen for its next."""
        me = self.me
        me.pending = operation
        if operation.nanos is not None:
            self.timeouts.append(Pause(me.clock.copy(), operation.nanos))
        if (chosen := self._decide()) is not me:
            self._chosen = chosen
            self._switch()

    def pick(self, threads: list[JavaThread]) -> JavaThread:
        """A choice within a step: the thread that `notify` wakes."""
        self._count_operation()
        position = Position(self.operations)
        chosen = self.policy.pick([thread.id for thread in threads], position)
        self.picks.append((self.me.id, chosen))
        if chosen != threads[0].id:
            self.switches.append(Switch(position, chosen))
        self.split_at = self.policy.next_split(position)
        return self.runners[chosen].thread

    def _count_operation(self) -> None:
        self.operations, self.accesses = self.operations + 1, 0

    def _next(self) -> JavaThread:
        if self._chosen is None:  # a thread has ended
            self._count_operation()
        chosen, self._chosen = self._chosen or self._decide(), None
        return chosen.thread

    def _decide(self) -> Runner:
        self.vm.watch.settle()
        self._depend_on_loading()
        self.check_length()
        me, position = self.me, Position(self.operations, self.accesses)
        waiting = {each.id: each.pending for each in self.runners if each.pending}
        enabled = [id for id, operation in waiting.items() if self._may_go(id, operation)]
        is_stuck = not enabled
        if is_stuck:
            enabled = [self._last_resort(waiting)]
        try:
            chosen = self.runners[self.policy.choose(Offer(me.id, enabled, waiting, position))]
        except Abandoned as stop:
            raise self.abandon(stop.gap) from None
        operation, chosen.pending = waiting[chosen.id], None
        if chosen is not me or not operation.is_ready():
            self.switches.append(Switch(position, chosen.id))
        step = Step(chosen.id, operation.guard, is_stuck)
        if self._may_go_unready(chosen.id, operation):
            step.clauses = None
        self.history.begin(step)
        self.me = self.vm.watch.me = chosen
        self.split_at = self.policy.next_split(position)
        return chosen

    def _depend_on_loading(self) -> None:
        """At the end of a step, since the thread may have come to more loaders in it."""
        if self.me.loaders:
            self.history.step.reads |= loading_behind(self.me.loaders)

    def check_length(self) -> None:
        """A search gives up a long run. A replay goes on, and past its schedule watches less."""
        rules, watch, history = self.rules, self.vm.watch, self.history
        is_long = watch.work > _LONG or history.size > _LARGEST
        if not rules.is_rehearsal:
            if is_long and self.policy.is_spent():
                watch.sees_accesses = False
                del history.steps[:-1]
        elif (
            (is_long and watch.detector.sightings)  # the rest would add little
            or history.size > _LARGEST
            or len(history.steps) > rules.most_steps
            or watch.work > rules.most_accesses
        ):
            raise self.abandon(Gap(Obstacle.LONG_RUN))

    def _may_go(self, id: int, operation: Operation) -> bool:
        return operation.is_ready() or self._may_go_unready(id, operation)

    def _may_go_unready(self, id: int, operation: Operation) -> bool:
        if operation.nanos is not None and operation.nanos <= self.rules.early_nanos:
            return True
        may_wake = self.rules.spurious_wakeups and not self.runners[id].woke_spuriously
        return may_wake and operation.may_be_spurious

    def _last_resort(self, waiting: dict[int, Operation]) -> int:
        """The first timeout expires. With none, each thread goes on into its real wait."""
        deadlines = [
            (self.runners[id].clock.nanos + operation.nanos, id)
            for id, operation in waiting.items()
            if operation.nanos is not None
        ]
        if deadlines:
            return min(deadlines)[1]
        for id, operation in waiting.items():
            if operation.is_advance_notice or operation.spins:
                return id
        self._finish()
        raise Stop(self._deadlock())

    # The ways in which a run ends.

    def abandon(self, gap: Gap | None) -> Abandoned:
        self._finish()
        return Abandoned(gap)

    def halt(self) -> None:
        """The JVM stops, and with it any thread that could still run or print."""
        if self.vm.watch.on:
            self.point()
            self.vm.watch.printed()
            self.cut_off = [
                each.id
                for each in self.runners
                if each.pending and self._may_go(each.id, each.pending)
            ]
            self._finish()

    def _finish(self) -> None:
        self._depend_on_loading()
        self.vm.watch.on = self.vm.watch.sees_accesses = False
        self.history.unfinished = [
            Step(each.id, each.pending.guard)
            for each in self.runners
            if each.pending and not self._may_go(each.id, each.pending)
        ]

    # What the engine asks of any scheduler.

    def pass_time(self, steps: int) -> None:
        """Computing takes no time."""

    def give_way(self) -> None:
        """Threads change only at points."""

    def start(self, name: str, body: Callable[[], object]) -> JavaThread:
        self._begin_watching()
        self.me.unshared.clear()
        thread = super().start(name, body)
        runner = Runner(thread, self.me.clock.fork(thread.id))
        self.runners.append(runner)
        started = self._life(runner, "has_started")
        self.history.write(started)
        self.history.write(self.history.thread_numbers)
        self.me.observations.note_effect()
        runner.has_started, runner.pending = True, Operation((Clause(started, bool),))
        return thread

    def _begin_watching(self) -> None:
        if not self.vm.watch.on:
            self.vm.watch.on = True
            self.split_at = self.policy.next_split(Position(self.operations, self.accesses))

    def thread_ended(self) -> None:
        me = self.me
        if this := me.thread.object:
            alive = self.history.locate(this, "eetop")
            self.history.step.writes.setdefault(alive, 1)
            me.clock.copy().release(alive)
        ended = self._life(me, "has_ended")
        self.history.write(ended)
        me.has_ended = True
        me.clock.copy().release(ended)
        self.vm.watch.settle()

    def await_others(self) -> None:
        self.main.waits_for, self.me.mode = {}, Mode.OPEN
        for runner in self.runners:  # the list may grow meanwhile
            if not runner.thread.daemon and runner is not self.me:
                ended = self._life(runner, "has_ended")
                self.point(Operation((Clause(ended, bool),)))
                self.me.clock.acquire(ended)

    def is_alone(self) -> bool:
        """Whether every other thread has ended, and this one has waited for that."""
        me = self.me
        return all(
            each is me or (each.has_ended and me.clock.has_seen(each.clock))
            for each in self.runners
        )

    def kill_others(self) -> None:
        """They unwind through their `finally` blocks, which must not be watched."""
        self.vm.watch.on = self.vm.watch.sees_accesses = False
        super().kill_others()

    def wake(self, thread: JavaThread) -> None:
        status = self.own(thread, "status")
        self.history.read(status)
        if thread.status != Status.RUNNABLE:
            self.history.write(status)
            thread.status = Status.RUNNABLE

    def _suspend(self, nanos: int | None) -> None:
        me, thread, watch = self.me, self.me.thread, self.vm.watch
        if not watch.on and nanos is not None:
            me.clock.nanos += nanos
            return
        self._begin_watching()
        self._count_operation()
        start, status = me.clock.copy(), self.own(thread, "status")
        if thread.status == Status.timed(Status.SLEEPING):
            thread.status = Status.RUNNABLE  # any thread may be slow, so a sleep orders nothing
            self.split(YIELDING)
            is_over = not (thread.object and thread.object.interrupted)
        else:
            self.history.step.writes.setdefault(status, Status.RUNNABLE)
            asked_by_program = me.mode is Mode.OPEN and thread.interruptible
            if asked_by_program:
                self.vm.assumptions.add(Assumption.NO_SPURIOUS_WAKEUPS)
            woken = Clause(status, lambda value: value == Status.RUNNABLE)
            self.split(Operation((woken,), nanos, may_be_spurious=asked_by_program))
            if is_over := thread.status != Status.RUNNABLE:
                self.history.write(status)
                me.woke_spuriously |= nanos is None
        if is_over and nanos is not None:
            me.clock.nanos += nanos
            self.delays.append(Pause(start, nanos))
        watch.resumed()

    def longest_timeout_slept_through(self) -> int:
        """The longest timeout that sleeps in other threads could outlast, or 0."""
        total = sum(each.nanos for each in self.delays)
        for clock, nanos in sorted(self.timeouts, key=lambda each: -each.nanos):
            beside = (each.nanos for each in self.delays if each.clock.is_beside(clock))
            if self.rules.early_nanos < nanos <= total and nanos <= sum(beside):
                return nanos
        return 0
