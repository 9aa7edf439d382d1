"""One running JVM: the model's `Runtime`, and what natives use to call back into Java."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import TYPE_CHECKING, Any, TypeVar, cast
from weakref import WeakSet

from jvmlab.classfile.attributes import constant_value
from jvmlab.classfile.parser import code_of
from jvmlab.classfile.pool import Tag
from jvmlab.classfile.structure import Access
from jvmlab.engine import (
    arithmetic,
    bodies,
    clues,
    describing,
    faults,
    frames,
    heap,
    monitors,
    sizes,
    stops,
)
from jvmlab.engine.binding import bind
from jvmlab.engine.dispatch import Function, spreader
from jvmlab.engine.objects import Objects
from jvmlab.engine.sites import Site
from jvmlab.engine.stacks import Stacks
from jvmlab.engine.steps import Steps
from jvmlab.engine.threads import JavaThread, Scheduler, Status
from jvmlab.engine.translations import Watched
from jvmlab.engine.values import WRAPPERS, default_value
from jvmlab.jdk.boot_layer import BootLayer
from jvmlab.jdk.image import image_of
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.model import initialization, loading, lookup, resolution, selection
from jvmlab.model.classes import Field, JavaClass, Method
from jvmlab.model.constraints import Constraints
from jvmlab.model.hotspot.symbols import Symbols
from jvmlab.model.hotspot.wording import Wording
from jvmlab.model.journal import Journal
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Thrown, Value
from jvmlab.trace.events import Failure, Location, State, Trigger
from jvmlab.trace.reasons import Constant, Fault, Unrepeatable, Wait

if TYPE_CHECKING:
    from jvmlab.engine.lines.recorder import Recorder

T = TypeVar("T")

_MADE_BY_JAVA: dict[int, Constant] = {
    Tag.METHOD_TYPE: Constant.METHOD_TYPE,
    Tag.METHOD_HANDLE: Constant.METHOD_HANDLE,
    Tag.DYNAMIC: Constant.DYNAMIC,
}

# A cycle of initialisers that works only from the end at which HotSpot's start-up enters it.
_ENTERED_THROUGH = {
    "jdk/internal/constant/PrimitiveClassDescImpl": "java/lang/constant/ConstantDescs"
}


def _is_empty(method: Method) -> bool:
    """HotSpot does not keep an object back for a finalizer that only returns."""
    code = code_of(method.owner.file, method.member)
    return code is not None and len(code.bytecode) == 1


class Machine(Steps, Objects):
    """Methods are named as `length()I`, or by name alone where the class has no overloads."""

    DEEPEST = 1_000_000  # Python frames; a Java call takes one
    HEADROOM = 1_000  # more frames, for our own work when the Java stack is all but full

    # A search of schedules has a subclass, which changes these.
    watched = Watched.NOTHING
    site_type: Callable[..., Site] = Site
    epoch: int | None = None  # when the JVM started, in nanoseconds since 1970, if that is fixed

    app: Loader
    boot_layer: BootLayer
    command: Sequence[str] = ()  # the main class, or its module, and its arguments
    main_class: str | None = None

    def __init__(self, jdk: Jdk, launch: Launch) -> None:
        super().__init__()
        self.jdk = jdk
        self.launch = launch
        self.feature = jdk.feature
        self.image = image_of(jdk.home)
        self.loaders = []
        self.journal = Journal(self, launch.limits.events, launch.brief)
        self.constraints = Constraints()
        self.symbols = Symbols(jdk.home)
        self.wording = Wording(jdk.feature, jdk.update)
        self.scheduler = Scheduler(self, launch.schedule)
        self.thread = self.scheduler.main
        self.entered: FrameType | None = None  # while it runs: the Python frame that entered it
        self.heap = heap.Heap(self)
        self.stack_limit = min(launch.limits.depth or self.DEEPEST, self.DEEPEST)
        self.may_overflow = False  # whether some thread's stack may soon be full
        self.stacks = Stacks(self)
        self.has_finalizers = False
        self.plain_constructors: WeakSet[Site] = WeakSet()  # they assume that there are none
        self.closed = False
        self.has_unconstructed = False  # objects of the JDK's, on which no constructor has run
        self.uncaught: Failure | None = None  # the first exception that nothing handled
        self.unrepeatable: set[Unrepeatable] = set()
        self.on_close: list[Callable[[], object]] = []
        self._services: dict[Any, Any] = {}
        self._value_of: dict[str, Method] = {}  # of each wrapper class
        self._awaiting: dict[JavaClass, list[JavaThread]] = {}
        self.recorder: Recorder | None = None
        if launch.lines:
            from jvmlab.engine.lines import recorder

            self.recorder = recorder.Recorder(self)
        self.lines = self.recorder  # for as long as it records

    def service(self, make: Callable[[Machine], T]) -> T:
        """State that some natives keep for this JVM, made on first use."""
        if make not in self._services:
            self._services[make] = make(self)
        return cast(T, self._services[make])

    # Classes.

    def cls(self, name: str) -> JavaClass:
        """One of the JDK's classes, or an array class."""
        found = self.bootstrap.namespace.get(name) or loading.load(
            self.bootstrap, name, Trigger.RESOLUTION
        )
        return found or loading.require(self.platform, name, Trigger.RESOLUTION)

    def initialized(self, name: str) -> JavaClass:
        cls = self.cls(name)
        if cls.state is not State.INITIALIZED:
            self.initialize(cls, Trigger.NEW)
        return cls

    def has_started(self, name: str) -> bool:
        """Whether the initialisation of this class of the bootstrap loader has begun."""
        cls = self.bootstrap.namespace.get(name)
        return cls is not None and cls.state not in (State.LOADED, State.LINKED)

    def initialize(self, cls: JavaClass, trigger: Trigger, member: str | None = None) -> None:
        if not cls.trusted:
            initialization.initialize(cls, trigger, member)
            return
        if cls.state is State.INITIALIZED or cls.initializing_thread is self.thread:
            return
        # HotSpot has most of these ready before `main`. So that nothing shows that we do not, the
        # stack does not overflow in them, and no other thread runs meanwhile.
        thread, limit = self.thread, sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, self.stack_limit + self.HEADROOM))
        thread.uninterruptible += 1
        try:
            if first := _ENTERED_THROUGH.get(cls.name):
                self.initialized(first)
            initialization.initialize(cls, trigger, member)
        finally:
            thread.uninterruptible -= 1
            sys.setrecursionlimit(limit)

    def static(self, class_name: str, name: str) -> Field:
        field = self.initialized(class_name).field_named(name)
        assert field is not None, f"{class_name} has no field {name}"
        return field

    def check_concrete(self, cls: JavaClass) -> None:
        """Before reflection or Python makes an instance. For `new`, see `Site`."""
        if cls.access & (Access.ABSTRACT | Access.INTERFACE):
            raise self.error("java/lang/InstantiationException", cls.binary_name)

    def has_finalizer(self, cls: JavaClass) -> bool:
        """Whether the class has a `finalize`. Once any has, constructors call `constructed`."""
        finalizer = None if cls.library else lookup.method(cls, "finalize", "()V")
        if finalizer is None or finalizer.owner.library or _is_empty(finalizer):
            return False
        self.has_finalizers = True
        while self.plain_constructors:
            self.plain_constructors.pop().expect_finalizers()
        return True

    def constructed(self, instance: Value) -> None:
        """What `Object`'s constructor does: only now can the object be finalised (JLS 12.6.1)."""
        if instance._finalizes:
            self.heap.finalizable.append(instance)

    def constant(self, referrer: JavaClass, index: int) -> Value:
        """A loadable constant (JVMS 5.1)."""
        pool = referrer.file.pool
        tag = pool.tag(index)
        if tag == Tag.STRING:
            return self.intern(pool.text(index))
        if tag == Tag.CLASS:
            return self.mirror(resolution.resolve_class(referrer, index))
        if tag < Tag.CLASS:
            return pool.number(index)
        from jvmlab.engine import handles

        return resolution.resolve_by_running(
            referrer, index, _MADE_BY_JAVA[tag], lambda: handles.constant(self, referrer, index)
        )

    # Calls.

    def watched_in(self, method: Method) -> Watched:
        """Which translation of the method this JVM runs."""
        is_recorded = self.recorder and not method.owner.library
        return self.watched | Watched.LINES if is_recorded else self.watched

    def function(self, method: Method) -> Function:
        if method.function is None:
            method.function = bind(self, method)
        return method.function

    def method(self, cls: JavaClass, signature: str) -> Method:
        name, parenthesis, rest = signature.partition("(")
        if parenthesis:
            found = lookup.method(cls, name, parenthesis + rest)
        else:
            keys = ((c, key) for c in cls.lineage() for key in c.file.methods if key[0] == name)
            found = next((c.method(*key) for c, key in keys), None)
        assert found is not None, f"{cls.name} has no method {signature}"
        return found

    def invoke(self, method: Method, arguments: Sequence[Value]) -> Value:
        """Run exactly this method. Of Java's exceptions, only `Thrown` comes out."""
        try:
            return spreader(len(arguments))(method.function or self.function(method), arguments)
        except Thrown:
            raise
        except Exception as error:
            raise self.thrown(error) from None

    def invoke_virtual(self, method: Method, arguments: Sequence[Value]) -> Value:
        return self.invoke(selection.select(self.not_null(arguments[0])._class, method), arguments)

    def call(self, receiver: Value, signature: str, *arguments: Value) -> Value:
        method = self.method(self.not_null(receiver)._class, signature)
        return self.invoke(method, (receiver, *arguments))

    def call_static(self, class_name: str, signature: str, *arguments: Value) -> Value:
        return self.invoke(self.method(self.initialized(class_name), signature), arguments)

    def new(self, class_name: str, descriptor: str = "()V", *arguments: Value) -> Value:
        cls = self.initialized(class_name)
        instance = self.allocate(cls)
        self.invoke(self.method(cls, "<init>" + descriptor), (instance, *arguments))
        return instance

    def box(self, value: Value, descriptor: str) -> Value:
        if descriptor == "V" or descriptor not in WRAPPERS:
            return value
        if descriptor not in self._value_of:
            name = WRAPPERS[descriptor]
            signature = f"valueOf({descriptor})L{name};"
            self._value_of[descriptor] = self.method(self.initialized(name), signature)
        return self.invoke(self._value_of[descriptor], (value,))

    def new_box(self, value: Value, descriptor: str) -> Value:
        """As HotSpot's own code boxes: never with an object from `valueOf`'s cache."""
        if descriptor == "V" or descriptor not in WRAPPERS:
            return value
        return self.new(WRAPPERS[descriptor], f"({descriptor})V", value)

    def enter_monitor(self, lock: Value) -> None:
        monitors.enter(lock, self)

    def leave_monitor(self, lock: Value) -> None:
        monitors.leave(lock, self)

    # Exceptions.

    def error(self, class_name: str, message: str | None = None, cause: Value = None) -> Thrown:
        if message is None:
            throwable = self.new(class_name)
        else:
            throwable = self.new(class_name, "(Ljava/lang/String;)V", self.string(message))
        if cause is not None:
            throwable.cause = cause
        return Thrown(throwable)

    def unsupported(self, what: str) -> BaseException:
        return stops.unsupported(what)

    def thrown(self, error: Exception) -> Thrown:
        """`error` as a Java exception. If it stands for none, it is raised again."""
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, self.stack_limit + self.HEADROOM))
        try:
            thrown = faults.as_thrown(self, error)
        except Thrown as instead:  # there was no room in the heap for it
            thrown = instead
        finally:
            sys.setrecursionlimit(limit)
        if thrown is None:
            raise error
        return thrown

    def null_pointer(self, at_instruction: bool = False) -> Thrown:
        thrown = self.error("java/lang/NullPointerException")
        if at_instruction:
            thrown.throwable._failed_at = next(frames.walk(self))
        return thrown

    def not_null(self, value: Value) -> Value:
        if value is None:
            raise self.null_pointer()
        return value

    def bad_cast(self, cls: JavaClass, target: JavaClass) -> Thrown:
        error = self.error("java/lang/ClassCastException", self.wording.bad_cast(cls, target))
        fault = Fault.ARRAY_CAST if cls.component or target.component else Fault.CAST
        return self.journal.failed(error, None, cls.element, related=target, reason=fault)

    def note_uncaught(self, throwable: Value) -> None:
        self.uncaught = self.uncaught or self.failure(throwable)

    def set_backtrace(self, throwable: Value, stack: list[frames.Frame]) -> None:
        self.reserve(sizes.TRACE_FRAME * len(stack))
        throwable.backtrace = backtrace = self.allocate(self.cls("java/lang/Object"))
        backtrace._frames, throwable.depth = stack, len(stack)

    # Limits.

    def deepen(self, frames: int) -> None:
        """For a thread that asks for a large stack. Python has one limit, so all get it."""
        self.stack_limit = max(self.stack_limit, min(frames, self.DEEPEST))
        sys.setrecursionlimit(max(sys.getrecursionlimit(), self.stack_limit))

    def check_heap(self, wanted: int) -> None:
        self.heap.check(wanted)

    # What the model asks for.

    def initialization_error(self, throwable: Value) -> Value:
        # HotSpot reads the field, so a message that getMessage would work out is left off.
        failure = describing.failure(throwable)
        summary = failure.type if throwable.detailMessage is None else failure
        message = f'Exception {summary} [in thread "{self.thread.name}"]'
        error = self.error("java/lang/ExceptionInInitializerError", message).throwable
        error.backtrace, error.depth = throwable.backtrace, throwable.depth
        return error

    def run_initializer(self, method: Method) -> None:
        self.invoke(method, ())

    def lock_initialization(self, cls: JavaClass) -> None:
        """Nothing need be done: no other thread runs until this one waits or runs Java code."""

    def await_initialization(self, cls: JavaClass) -> None:
        holder = cast(JavaThread, cls.initializing_thread or cls.linking_thread)
        self._awaiting.setdefault(cls, []).append(self.thread)
        wait, about = (
            (Wait.INITIALIZATION, cls) if cls.initializing_thread else (Wait.LINKING, None)
        )
        ahead = clues.body_ahead(self, cls)
        self.scheduler.block(
            Status.INITIALIZING, wait, cls.binary_name, cls=about, holder=holder, ahead=ahead
        )

    def notify_initialized(self, cls: JavaClass) -> None:
        for thread in self._awaiting.pop(cls, ()):
            self.scheduler.wake(thread)

    def initial_value(self, field: Field) -> Value:
        owner = field.owner
        if owner.trusted and (supply := bodies.lazy_static_for(owner.name, field.name)):
            self.thread.uninterruptible += 1
            try:
                return supply(self)
            finally:
                self.thread.uninterruptible -= 1
        index = constant_value(owner.file, field.member)
        if not index:
            return default_value(field.descriptor)
        return arithmetic.narrow(self.constant(owner, index), field.descriptor)

    def describe(self, value: Value, descriptor: str, depth: int = 2) -> str:
        return describing.describe(value, descriptor, depth)

    def failure(self, throwable: Value) -> Failure:
        """Long messages count as steps, which bounds the memory that a trace of them takes."""
        failure = describing.failure(throwable)
        each: Failure | None = failure
        while each:
            self.fuel -= 4 * len(each.message or "")
            each = each.cause
        return failure

    def location(self) -> tuple[Location | None, str | None]:
        return frames.location(self, frames.walk(self))
