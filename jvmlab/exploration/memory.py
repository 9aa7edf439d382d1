"""What reads, writes, monitors and initialisation locks do to the history and to the clocks.

A plain access needs no point before it, unless it races: where happens-before orders all
conflicting accesses, the order of the synchronising operations decides everything (JLS 17.4.5).
"""

from __future__ import annotations

import sys
from collections import Counter
from typing import TYPE_CHECKING

from jvmlab.engine import monitors
from jvmlab.engine.threads import Status
from jvmlab.exploration import variables
from jvmlab.exploration.history import Clause, Location, Mode, Part
from jvmlab.exploration.races import Detector
from jvmlab.exploration.scheduler import YIELDING, Operation
from jvmlab.exploration.spinning import Mark
from jvmlab.exploration.variables import Variable
from jvmlab.model.classes import Field, JavaClass
from jvmlab.model.runtime import Value
from jvmlab.trace.events import Kind, State
from jvmlab.trace.exploration import Assumption, Race, Shared
from jvmlab.trace.reasons import Wait

if TYPE_CHECKING:
    from jvmlab.exploration.machine import WatchedMachine

# The JDK locks these for its own bookkeeping, which should give the program no happens-before.
_LOCKED_BY_JDK = {
    *(f"java/lang/{name}" for name in ("Thread", "ThreadGroup", "Class", "Throwable")),
    "java/io/PrintStream",
}
_MOST_SHOWN = 6


def _name(race: Race, location: Location, variable: Variable) -> str:
    """Such as Counter.n, int[3] or ArrayList.size."""
    if not variable.is_element:
        return f"{race.name}.{location.part}" if race.shared is Shared.OBJECT else race.name
    owner = race.name if race.shared is Shared.OBJECT else race.name.removesuffix("[]")
    return f"{owner}[{location.part}]"


class Watch:
    """`watch` in a translated method. Each hook is called just before the instruction acts."""

    def __init__(self, vm: WatchedMachine) -> None:
        self.vm, self.history, self.scheduler = vm, vm.history, vm.scheduler
        self.rules = vm.scheduler.rules
        self.on = False  # whether there is, or may be, a second thread
        self.sees_accesses = True
        self.me = vm.scheduler.me
        self.detector = Detector()
        self.work = 0  # how many accesses have been looked at
        self.last_print = self.me.clock.copy()
        self.has_unordered_prints = False
        self.shown: dict[tuple[str, Part], Race] = {}  # in a replay, by variable and part
        self._times_shown: Counter[tuple[Race, int]] = Counter()
        self._changed: dict[Location, Value] = {}  # by the JDK's current call, with the old values
        self._constants: set[Value] = set()  # the arrays inside Strings
        self._initialized_alone: set[JavaClass] = set()

    # Hooks in translated code.

    def made(self, instance: Value) -> Value:
        if not self.sees_accesses:
            return instance
        self.scheduler.check_length()
        me = self.me
        mode = Mode.QUIET if me.thread.uninterruptible else me.mode
        self.history.made(instance, mode)
        if self.on and mode is Mode.OPEN:
            me.unshared.add(instance)
        return instance

    def field(self, instance: Value, attribute: str, writes: bool) -> None:
        if instance is None or not self.sees_accesses:
            return
        if variable := self.vm.variables[instance._class].get(attribute):
            self.access(instance, attribute, variable, writes)
        elif writes and self.me.mode is Mode.OPEN:
            self.me.observations.note_effect()

    def element(self, array: Value, index: int, writes: bool) -> None:
        if not self.sees_accesses:
            return
        if array is not None and 0 <= index < len(array.data) and array not in self._constants:
            self.access(array, index, variables.of_elements(array._class.name), writes)

    def constant(self, array: Value) -> None:
        if self.sees_accesses and array not in self._constants:
            self._constants.add(array)
            self.history.keep(array)

    def is_constant(self, array: Value) -> bool:
        return array in self._constants

    def lap(self, name: str) -> Mark | None:
        """At the top of a loop in the program. The frame keeps the result in the named variable."""
        if not self.sees_accesses:
            self.count_access()
            return None
        frame, observations = sys._getframe(1), self.me.observations
        mark = observations.mark(frame)
        guard = observations.guard_after(frame.f_locals.get(name), mark)
        if guard is None:
            self.count_access()
            return mark
        self.vm.assumptions.add(Assumption.FAIRNESS)
        self.detector.note_polled(each.location for each in guard)
        operation = Operation(guard, yields=True, spins=True)
        self.scheduler.point(operation)
        if not operation.is_ready():
            self.scheduler.block(Status.BLOCKED, Wait.SPIN)
        return mark

    # Accesses.

    def elements(self, array: Value, writes: bool, start: int = 0, count: int = 1 << 31) -> None:
        if self.on and self.sees_accesses and array is not None and array._class.component:
            if self.me.mode is Mode.QUIET and self.history.made_in(array) is not Mode.OPEN:
                return
            if array in self.me.unshared:
                count = min(count, 1)
            for index in range(max(start, 0), min(start + count, len(array.data))):
                self.element(array, index, writes)

    def is_inside(self, owner: object, variable: Variable) -> bool:
        """Whether the JDK's thread-safe code is at work on its own data."""
        if variable.is_confined:
            return self.me.mode is Mode.QUIET
        return self.me.mode is not Mode.OPEN and (
            variable.is_internal or self.history.made_in(owner) is not Mode.OPEN
        )

    def access(self, owner: object, part: Part, variable: Variable, writes: bool) -> None:
        me = self.me
        if not self.sees_accesses:
            return
        if owner in me.unshared:  # no other thread can have a reference to it yet
            if writes:
                me.observations.note_effect()
            return
        if writes and variable.descriptor[0] in "L[":
            me.unshared.clear()
        is_inside = self.is_inside(owner, variable)
        if me.thread.uninterruptible or (is_inside and me.mode is Mode.QUIET):
            return
        if variable.is_volatile and not (is_inside and me.mode is Mode.ATOMIC):
            self.scheduler.point()
        elif is_inside:
            self.count_access(variable.is_volatile and self.rules.splits_calls_at(variable.name))
        else:
            self.count_access(variable.name in self.rules.racy)
        location = self.locate(owner, part, variable)
        if is_inside:
            self.touch(location, writes)
            return
        self.depend(location, writes)
        if self.shown and (race := self.shown.get((variable.name, part))):
            self._show(race, location, variable, writes)
        if not variable.is_volatile:
            self.detector.check(
                location, variable, me.thread, me.clock, me.observations.laps, writes
            )
        elif writes:
            me.clock.release(location)
        else:
            me.clock.acquire(location)

    def _show(self, race: Race, location: Location, variable: Variable, writes: bool) -> None:
        """Puts an access into the trace, unless its thread has had its share."""
        self._times_shown[key := (race, self.me.id)] += 1
        if self._times_shown[key] <= _MOST_SHOWN:
            is_told = race.shared is not Shared.OBJECT and not writes
            self.vm.journal.record(
                Kind.RACY_WRITE if writes else Kind.RACY_READ,
                subject=_name(race, location, variable),
                text=self.vm.describe(location.value, variable.descriptor, 0) if is_told else None,
            )

    def locate(self, owner: object, part: Part, variable: Variable) -> Location:
        return self.history.locate(owner, part, variable.name if isinstance(owner, Field) else "")

    def count_access(self, needs_point: bool = False) -> None:
        """A step also ends when it grows long, so that a loop cannot keep the others waiting."""
        scheduler = self.scheduler
        self.work += 1
        scheduler.accesses += 1
        if scheduler.accesses == scheduler.split_at:
            scheduler.split(YIELDING)
        elif needs_point:
            scheduler.split()

    def depend(self, location: Location, writes: bool) -> None:
        """Records an access that gives no happens-before."""
        if writes:
            self.history.write(location)
            self.me.observations.note_effect()
        else:
            self.history.read(location)
            self.me.observations.note_reading(location)

    def touch(self, location: Location, may_write: bool) -> None:
        """An access by thread-safe code. What one thread writes so, it hands on to its readers."""
        if location not in self._changed:
            self.depend(location, writes=False)
            if may_write:
                self._changed[location] = location.value
        self.me.clock.acquire(location)

    def settle(self) -> None:
        """At the end of such code. What it has put back, as with a lock, it has only read."""
        for location, old in self._changed.items():
            if location.value != old:
                self.history.step.writes.setdefault(location, old)
                self.me.observations.note_effect()
                self.me.clock.release(location)
        self._changed.clear()

    def printed(self) -> None:
        clock = self.me.clock
        self.has_unordered_prints |= self.on and not clock.has_seen(self.last_print)
        self.last_print = clock.copy()
        self.me.observations.note_effect()
        if self.rules.orders_output:
            self.history.write(self.history.output)

    def interrupt_flag(self) -> Location:
        return self.history.locate(self.vm.current_thread_object(), "interrupted")

    def resumed(self) -> None:
        """After a wait, which ends by taking an interrupt and by leaving the wait set.

        If only a notification can have woken the thread, it is out of that set whatever others do.
        """
        thread = self.me.thread
        if thread.interruptible:
            self.touch(self.interrupt_flag(), may_write=True)
        if lock := thread.waits_on:
            leaves = thread in lock._monitor.waiting
            if leaves or self.interrupt_flag().value:
                self.depend(self.wait_set(lock), writes=leaves)

    # Monitors.

    def monitor(self, lock: Value) -> Location:
        lock._monitor = lock._monitor or monitors.Monitor()
        return self.history.locate(lock, "<monitor>", inside=(lock._monitor, "owner"))

    def wait_set(self, lock: Value) -> Location:
        return self.history.locate(lock, "<wait set>")

    def _is_jdk_lock(self, lock: Value) -> bool:
        return self.me.mode is not Mode.OPEN and (
            self.history.made_in(lock) is not Mode.OPEN
            or not _LOCKED_BY_JDK.isdisjoint(lock._class.supertypes)
        )

    def entering(self, lock: Value) -> None:
        me = self.me
        if me.thread.uninterruptible or monitors.holds(self.vm, lock):
            return
        location, is_jdk_lock = self.monitor(lock), self._is_jdk_lock(lock)
        if location.value or not is_jdk_lock:
            free = Clause(location, lambda owner: owner is None)
            self.scheduler.point(Operation((free,), is_advance_notice=True))
        if is_jdk_lock:
            self.touch(location, may_write=True)
        elif location.value is None:
            self.history.write(location)
            me.clock.acquire(location)
            me.observations.note_locked(lock)

    def leaving(self, lock: Value) -> None:
        """It needs no point: no thread can tell that a monitor is held, except by waiting."""
        me = self.me
        if me.thread.uninterruptible:
            return
        location = self.monitor(lock)
        if self._is_jdk_lock(lock):
            self.touch(location, may_write=True)
        else:
            self.history.write(location)
            me.clock.release(location)
            me.observations.note_unlocked(lock)

    def linked(self, cls: JavaClass) -> None:
        """From now on, the thread's steps depend on the loading that `loading_behind` gives."""
        if not (cls.loader.built_in or cls.loader.belongs_to_jdk):
            self.me.loaders.add(cls.loader)

    # Initialisation, which orders an initialiser before every use of its class (JLS 12.4.2).

    def is_beyond_doubt(self, cls: JavaClass) -> bool:
        """Whether it cannot matter which thread initialises the class, or when."""
        return cls in self._initialized_alone or all(
            each.trusted or ("<clinit>", "()V") not in each.file.methods for each in cls.supers
        )

    def _initialization_lock(self, cls: JavaClass) -> Location:
        return self.history.locate(cls, "initializing_thread", cls.name)

    def initializing(self, cls: JavaClass) -> None:
        """Step 1 of JVMS 5.5."""
        me = self.me
        self.linked(cls)
        if cls in me.initialized or cls.initializing_thread is me.thread:
            return
        if self.is_beyond_doubt(cls):
            return
        lock = self._initialization_lock(cls)
        free = Clause(lock, lambda thread: thread is None)
        self.scheduler.point(Operation((free,), is_advance_notice=True))
        if cls.state is State.LINKED:
            self.depend(lock, writes=True)
        self.using(cls)

    def using(self, cls: JavaClass) -> None:
        """For code that skips step 1 if it finds the class initialised."""
        self.linked(cls)
        if self.on and not self.is_beyond_doubt(cls):
            lock = self._initialization_lock(cls)
            self.history.read(lock)
            if cls.state in (State.INITIALIZED, State.ERRONEOUS):
                self.me.clock.acquire(lock)
                self.me.initialized.add(cls)

    def initialized(self, cls: JavaClass) -> None:
        self.me.unshared.clear()
        if not self.on:
            self._initialized_alone.add(cls)
        elif not self.is_beyond_doubt(cls):
            lock = self._initialization_lock(cls)
            self.history.step.writes.setdefault(lock, self.me.thread)
            self.me.clock.release(lock)
            self.me.initialized.add(cls)
