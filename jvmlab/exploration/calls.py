"""Treatments for calls between the program and the JDK: housekeeping, output and classes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from jvmlab.engine.dispatch import Function, spreader
from jvmlab.engine.values import ArrayInstance, Instance
from jvmlab.exploration.history import Mode
from jvmlab.exploration.namespaces import Namespace, WatchedConstraints
from jvmlab.exploration.races import simple_name
from jvmlab.exploration.reuse import Reuse
from jvmlab.exploration.scheduler import PLAIN, Operation
from jvmlab.model.classes import Method
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Value
from jvmlab.trace.exploration import Gap, Obstacle

if TYPE_CHECKING:
    from jvmlab.exploration.memory import Watch

# A map or a queue asks these of its elements in the middle of one atomic operation.
_QUESTIONS = {"hashCode", "equals", "compareTo", "compare", "toString", "getDelay", "newThread"}
# Any other call that is given a Class is taken to link it, as reflection does.
_WITHOUT_LINKING = {
    *("Class.getName", "Class.getPackageName", "Class.toString"),
    *("Class.getSuperclass", "Class.getClassLoader", "Class.getModule"),
    *("Class.isInstance", "Class.isAssignableFrom", "Class.cast"),
}


class Call(NamedTuple):
    method: Method
    function: Function
    arguments: tuple[Value, ...]  # the receiver first

    @property
    def name(self) -> str:
        return f"{simple_name(self.method.owner.name)}.{self.method.name}"

    def proceed(self) -> Value:
        return spreader(len(self.arguments))(self.function, self.arguments)


Treatment = Callable[["Watch", Call], Value]


def is_interruptible(watch: Watch) -> bool:
    """Whether another thread may take over before the call."""
    return watch.me.mode in (Mode.OPEN, Mode.STEPWISE)


def point(watch: Watch, operation: Operation = PLAIN) -> None:
    if is_interruptible(watch):
        watch.scheduler.point(operation)


def run_in(mode: Mode, watch: Watch, call: Call) -> Value:
    me = watch.me
    outer, me.mode = me.mode, mode
    try:
        return call.proceed()
    finally:
        me.mode = outer
        if outer is Mode.OPEN and watch.on:
            watch.settle()


def quietly(watch: Watch, call: Call) -> Value:
    """Its own data are out of sight, so it may have changed anything that a loop depends on."""
    if watch.on and watch.me.mode is Mode.OPEN:
        watch.me.observations.note_effect()
        for argument in call.arguments:
            if isinstance(argument, ArrayInstance):  # a body in Python may read it
                watch.elements(argument, writes=False)
            elif _is_mirror(argument) and call.name not in _WITHOUT_LINKING:
                watch.linked(argument._mirrored)
        watch.me.unshared.clear()
    return run_in(Mode.QUIET, watch, call)


def unseen(watch: Watch, call: Call) -> Value:
    watch.vm.note_unseen(call.name)
    return call.proceed()


def change_properties(watch: Watch, call: Call) -> Value:
    if not watch.me.thread.uninterruptible:
        watch.vm.stop_postponing()
    return unseen(watch, call)


def call_back(watch: Watch, call: Call) -> Value:
    """The JDK calls the program. What it does afterwards is a new step."""
    outer, steps = watch.me.mode, len(watch.history.steps)
    operations = watch.scheduler.operations
    watch.settle()

    def end_step() -> None:
        watch.me.unshared.clear()  # the JDK may keep the result
        is_brief = outer is Mode.QUIET or call.method.name in _QUESTIONS
        if not is_brief or watch.scheduler.operations > operations:
            watch.scheduler.point()
        elif watch.on and not watch.me.thread.uninterruptible:
            watch.count_access(needs_point=len(watch.history.steps) > steps)

    try:
        result = run_in(Mode.OPEN, watch, call)
    except Exception:
        end_step()
        raise
    end_step()
    return result


# Output. A print gives no happens-before: as a lock, it would hide races.


def print_stream(watch: Watch, call: Call) -> Value:
    if call.method.is_static or not call.arguments[0]._console:
        return call.proceed()
    point(watch)
    if watch.on:
        watch.history.read(watch.monitor(call.arguments[0]))
    return quietly(watch, call)


def print_quietly(watch: Watch, call: Call) -> Value:
    point(watch)
    return quietly(watch, call)


def connect(watch: Watch, call: Call) -> Value:
    if watch.rules.is_rehearsal:
        raise watch.scheduler.abandon(Gap(Obstacle.NETWORK))
    return call.proceed()


# Classes.


def make_loader(watch: Watch, call: Call) -> None:
    quietly(watch, call)
    loader = call.arguments[0]._loader
    if _is_programs(loader) and not isinstance(loader.namespace, Namespace):
        watch.vm.reuse_at_most(Reuse.JDK)
        loader.namespace = Namespace(watch.history, loader)
        watch.vm.constraints = WatchedConstraints(watch.vm)


def _is_programs(loader: Loader | None) -> bool:
    return loader is not None and not (loader.built_in or loader.belongs_to_jdk)


def load_class(watch: Watch, call: Call) -> Value:
    if _is_programs(call.arguments[0]._loader):
        return run_in(Mode.OPEN, watch, call)
    return quietly(watch, call)


def find_loaded_class(watch: Watch, call: Call) -> Value:
    point(watch)
    return quietly(watch, call)


def define_class(watch: Watch, call: Call) -> Value:
    if not call.method.is_static and _is_programs(call.arguments[0]._loader):
        watch.scheduler.point()
    return quietly(watch, call)


def use_class(watch: Watch, call: Call) -> Value:
    mirror = next(each for each in call.arguments if _is_mirror(each) or each is call.arguments[-1])
    if _is_mirror(mirror):
        watch.using(mirror._mirrored)
    return quietly(watch, call)


def _is_mirror(value: Value) -> bool:
    return isinstance(value, Instance) and value._class.name == "java/lang/Class"


def reflected_call(watch: Watch, call: Call) -> Value:
    owner = call.arguments[0].clazz._mirrored
    if owner.library and call.method.name == "invoke":  # it would run quietly
        watch.vm.note_unseen(call.name)
    watch.using(owner)
    return quietly(watch, call)


def call_site(watch: Watch, function: Function) -> Function:
    """Only the first thread to make a lambda initialises its interfaces. Any could have been."""

    def call(*arguments: Value) -> Value:
        result = function(*arguments)
        if watch.on and isinstance(result, Instance) and result._class.hidden:
            for cls in result._class.supertypes.values():
                if not cls.trusted and cls.declares_default_method():
                    watch.using(cls)
        return result

    return call


def unseen_handle(watch: Watch, function: Function) -> Function:
    def call(*arguments: Value) -> Value:
        if watch.me.mode is Mode.OPEN:
            watch.vm.note_unseen("MethodHandle.invoke")
        return function(*arguments)

    return call
