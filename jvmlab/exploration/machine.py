"""A JVM whose threads are scheduled by a policy, and whose accesses are all seen."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from jvmlab import loaders
from jvmlab.engine import monitors
from jvmlab.engine.dispatch import Function
from jvmlab.engine.machine import Machine
from jvmlab.engine.sites import Site
from jvmlab.engine.translations import Translation, Watched
from jvmlab.exploration import calls, library, variables
from jvmlab.exploration.history import History, Mode
from jvmlab.exploration.memory import Watch
from jvmlab.exploration.policies import Policy
from jvmlab.exploration.reuse import Remains, Reuse
from jvmlab.exploration.scheduler import CanTell, Rules, SteppingScheduler
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.model.classes import Field, JavaClass, Method
from jvmlab.model.runtime import Value
from jvmlab.trace.events import State, Trigger
from jvmlab.trace.exploration import Assumption, Gap, Obstacle

_EPOCH = 1_767_225_600 * 10**9  # 1 January 2026, since every run of a schedule must be the same
_FROM_LINKING = ("type", "special", "virtual", "plain")  # of the answers that a `Site` keeps
# Each `Condition.await` calls the first, and much of the JDK the second. Their initialisers are
# slow, and no static method needs them until it uses a static field or makes an instance.
_STARTED_LATE = {"java/util/concurrent/ForkJoinPool", "jdk/internal/reflect/Reflection"}


class WatchedSite(Site):
    """It keeps no answer that would let an instruction act unseen the next time."""

    __slots__ = ("_at_first",)
    vm: WatchedMachine

    def __init__(
        self, vm: WatchedMachine, method: Method, translation: Translation, names: dict[str, Any]
    ) -> None:
        super().__init__(vm, method, translation, names)
        names.update(watch=vm.watch, enter=_enter, leave=_leave)
        self._at_first: dict[str, Any] | None = None
        vm.sites.append(self)

    def forget(self) -> None:
        """For the next run. An answer stays only if linking alone gave it."""
        if self._at_first is None:
            names = self.translation.names
            self._at_first = {n: names[n] for n in names if not n.startswith(_FROM_LINKING)}
            self._at_first |= {name + "_class": None for name in names if name.startswith("new")}
        self.names.update(self._at_first, watch=self.vm.watch)

    def _initialize(self, cls: JavaClass, trigger: Trigger, index: int) -> bool:
        watch = self.vm.watch
        if trigger is Trigger.INVOKESTATIC and cls.name in _STARTED_LATE and self.vm.postpone(cls):
            return True
        if cls.trusted or watch.is_beyond_doubt(cls):
            return super()._initialize(cls, trigger, index)
        if cls.state is State.INITIALIZED:
            self.vm.lock_initialization(cls)
            return not watch.sees_accesses
        super()._initialize(cls, trigger, index)
        return False

    def _field(
        self, index: int, trigger: Trigger | None, writing: bool = False
    ) -> tuple[Field, bool]:
        field, ready = super()._field(index, trigger, writing)
        if trigger is None or not (variable := variables.of_field(field)):
            return field, ready
        if self.vm.watch.on:
            self.vm.watch.access(field, "value", variable, writing)
        return field, ready and not self.vm.watch.sees_accesses

    def _attribute(self, index: int, instance: Value, access: str) -> str:
        attribute, watch = super()._attribute(index, instance, access), self.vm.watch
        if watch.sees_accesses and attribute in self.vm.variables[instance._class]:
            self.names[f"{access}{index}"] = False
            if watch.on:
                watch.field(instance, attribute, access == "put")
        return attribute

    def polymorphic(self, index: int) -> Function:
        function = super().polymorphic(index)
        if self.referrer.file.pool.member(index).owner.endswith("MethodHandle"):
            function = calls.unseen_handle(self.vm.watch, function)
        self.names[f"polymorphic{index}"] = function
        return function

    def dynamic(self, index: int, offset: int) -> Function:
        function = super().dynamic(index, offset)
        if not self.referrer.library:
            function = calls.call_site(self.vm.watch, function)
        self.names[f"dynamic{offset}"] = function
        return function


def _enter(lock: Value, vm: WatchedMachine) -> None:
    vm.enter_monitor(lock)


def _leave(lock: Value, vm: WatchedMachine) -> None:
    vm.leave_monitor(lock)


class WatchedMachine(Machine):
    watched = Watched.ACCESSES
    site_type = WatchedSite
    epoch = _EPOCH
    scheduler: SteppingScheduler

    def __init__(self, jdk: Jdk, launch: Launch, policy: Policy, rules: Rules) -> None:
        def write(stream: str, data: bytes) -> None:
            launch.write(stream, data)
            self.watch.printed()

        super().__init__(jdk, replace(launch, write=write))
        self.history = History()
        self.scheduler = SteppingScheduler(self, policy, rules)
        self.watch = Watch(self)
        self.gaps: set[Gap] = set()
        self.assumptions = {Assumption.LIBRARY}
        self.can_tell: set[CanTell] = set()
        self.variables = variables.OfInstances()
        self._postponed: set[JavaClass] | None = set()
        self.sites: list[WatchedSite] = []
        self.reused, self.may_reuse = Reuse.NONE, Reuse.ALL
        policy.begin(self.history)
        loaders.install(self)

    def start_again(self, launch: Launch, policy: Policy, rules: Rules, reuse: Reuse) -> None:
        """Becomes a new JVM. It stays this object, to which its classes and functions refer."""
        jdk, remains = self.jdk, Remains(self, reuse)
        vars(self).clear()
        WatchedMachine.__init__(self, jdk, launch, policy, rules)
        remains.give_back(self)
        self.reused = reuse

    def reuse_at_most(self, reuse: Reuse) -> None:
        """The program could tell if more were reused. If more has been, this run is of no use."""
        self.may_reuse = min(self.may_reuse, reuse)
        if self.reused > reuse:
            raise self.scheduler.abandon(None)

    def postpone(self, cls: JavaClass) -> bool:
        """Whether the initialiser of one of the JDK's classes may wait."""
        if self._postponed is not None:
            self._postponed.add(cls)
        return self._postponed is not None

    def stop_postponing(self) -> None:
        """Before the program can change the system properties, which an initialiser may read."""
        postponed, self._postponed = self._postponed, None
        for cls in sorted(postponed or (), key=lambda cls: cls.name):
            self.initialize(cls, Trigger.INVOKESTATIC)

    def note_unseen(self, what: str, obstacle: Obstacle = Obstacle.UNSEEN) -> None:
        """The thread does something that the search cannot follow. That matters only in company."""
        me = self.watch.me
        if self.watch.on and me.mode is not Mode.QUIET and not me.thread.uninterruptible:
            me.observations.note_effect()
            if not self.scheduler.is_alone():
                self.gaps.add(Gap(obstacle, what))

    def current_thread_object(self) -> Value:
        return self.thread.object or self.call_static("java/lang/Thread", "currentThread")

    def function(self, method: Method) -> Function:
        if method.function is None:
            method.function = library.bind(self, method)
        return method.function

    def enter_monitor(self, lock: Value) -> None:
        if self.watch.on:
            self.watch.entering(lock)
        monitors.enter(lock, self)

    def leave_monitor(self, lock: Value) -> None:
        if self.watch.on and monitors.holds(self, lock) and lock._monitor.count == 1:
            self.watch.leaving(lock)
        monitors.leave(lock, self)

    def lock_initialization(self, cls: JavaClass) -> None:
        if self.watch.on and not cls.trusted:
            self.watch.initializing(cls)

    def await_initialization(self, cls: JavaClass) -> None:
        self.watch.linked(cls)
        super().await_initialization(cls)

    def notify_initialized(self, cls: JavaClass) -> None:
        if not cls.trusted and cls.state in (State.INITIALIZED, State.ERRONEOUS):
            self.watch.initialized(cls)
        super().notify_initialized(cls)

    def run_initializer(self, method: Method) -> None:
        thread, is_housekeeping = self.thread, method.owner.trusted
        thread.uninterruptible += is_housekeeping
        try:
            super().run_initializer(method)
        finally:
            thread.uninterruptible -= is_housekeeping

    def allocate(self, cls: JavaClass) -> Value:
        return self.watch.made(super().allocate(cls))

    def copy_of_array(self, original: Value) -> Value:
        return self.watch.made(super().copy_of_array(original))

    def _references(self, component: JavaClass, items: list[Value]) -> Value:
        return self.watch.made(super()._references(component, items))

    def _primitives(self, letter: str, data: Any) -> Value:
        return self.watch.made(super()._primitives(letter, data))
