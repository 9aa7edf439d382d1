"""java.lang.Thread: a thread's object, from its start to its end."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from jvmlab.engine import frames, monitors
from jvmlab.engine.bodies import BYTECODE, lazy_field, native, refuse, returns, shortcut
from jvmlab.engine.machine import Machine
from jvmlab.engine.thread_end import run_to_end, status_holder
from jvmlab.engine.threads import Status
from jvmlab.engine.values import Instance, text_of
from jvmlab.model.runtime import Value
from jvmlab.natives.lang.throwable import elements_of

_THREAD, _GROUP = "java/lang/Thread", "java/lang/ThreadGroup"
_FRAME_SIZE = 50  # bytes, of one of HotSpot's smaller frames

returns(
    None,
    *(
        f"{_THREAD}.{name}"
        for name in (
            "setPriority0",
            "clearInterruptEvent",
            "ensureMaterializedForStackWalk",
        )
    ),
)
# Without continuations, the JDK gives each virtual thread a thread of its own, which is cheap here.
returns(0, "jdk/internal/vm/ContinuationSupport.isSupported0")
refuse(
    "the JDK's internal continuations",
    "jdk/internal/vm/Continuation.",
    "java/lang/VirtualThread.",
    f"{_THREAD}.setCurrentThread",
    f"{_THREAD}.getNextThreadIdOffset",
)
refuse(
    "Thread.stop, suspend and resume", *(f"{_THREAD}.{n}0" for n in ("stop", "suspend", "resume"))
)


@native(f"{_THREAD}.currentThread", f"{_THREAD}.currentCarrierThread")
def current_thread(vm: Machine) -> Value:
    return vm.thread.object or _make_main_thread(vm)


def _make_main_thread(vm: Machine) -> Value:
    thread, cls = vm.thread, vm.initialized(_THREAD)
    this = thread.object = vm.allocate(cls)
    this._thread, this.priority, this.eetop, this.contextClassLoader = thread, 5, 1, None
    system, name = vm.new(_GROUP), vm.intern("main")
    if vm.feature < 19:
        group = vm.new(
            _GROUP, f"(Ljava/lang/Void;L{_GROUP};Ljava/lang/String;)V", None, system, name
        )
    else:
        group = vm.new(_GROUP, f"(L{_GROUP};Ljava/lang/String;IZ)V", system, name, 10, False)
    constructor = vm.method(cls, f"<init>(L{_GROUP};Ljava/lang/String;)V")
    vm.invoke(constructor, (this, group, vm.intern("main")))
    # HotSpot makes this object first of all, with none of the program's code on the stack.
    this.inheritedAccessControlContext, this.tid = None, 3 if vm.feature >= 24 else 1
    status_holder(this).threadStatus = Status.RUNNABLE
    if group._class.method("add", f"(L{_THREAD};)V"):
        vm.call(group, f"add(L{_THREAD};)V", this)
    del this.contextClassLoader
    return this


@lazy_field(f"{_THREAD}.contextClassLoader")
def context_class_loader(vm: Machine, this: Instance) -> Value:
    has_one = this._thread is vm.scheduler.main or hasattr(this, "_inherits_system_loader")
    return vm.call_static("java/lang/ClassLoader", "getSystemClassLoader") if has_one else None


returns(None, "java/lang/Thread$ThreadNumbering.<clinit>")


@native("java/lang/Thread$ThreadNumbering.next")
def next_thread_number(vm: Machine) -> int:
    """For a name such as Thread-0. The JDK finds its counter by reflection, which is slow."""
    return next(vm.service(_thread_numbers))


def _thread_numbers(vm: Machine) -> Iterator[int]:
    return itertools.count()


returns(None, "java/lang/Thread$ThreadIdentifiers.<clinit>")


@native("java/lang/Thread$ThreadIdentifiers.next")
def next_thread_id(vm: Machine) -> int:
    return next(vm.service(_thread_ids))


def _thread_ids(vm: Machine) -> Iterator[int]:
    """HotSpot's own threads take about so many before the program's first."""
    return itertools.count(20 if vm.feature >= 24 else 17)


@native(f"{_THREAD}.start0")
def start(vm: Machine, this: Value) -> None:
    spawn(vm, this, lambda: vm.call(this, "run()V"))
    # A parallel stream in an initialiser hangs HotSpot, unless its starter does all the work.
    if "java/util/concurrent/ForkJoinWorkerThread" in this._class.supertypes and any(
        method.name == "<clinit>" and not method.owner.library for method, _ in frames.walk(vm)
    ):
        vm.begin_slice(0)


def spawn(vm: Machine, this: Value, body: Callable[[], object]) -> None:
    limit = vm.launch.limits.threads
    if limit is not None and len(vm.scheduler.alive) >= limit * (50 if _is_virtual(this) else 1):
        raise vm.error(
            "java/lang/OutOfMemoryError",
            "unable to create native thread: possibly out of memory or process/resource limits "
            "reached",
        )
    vm.deepen(status_holder(this).stackSize // _FRAME_SIZE)
    name = text_of(this.name) or f"virtual-{this.tid}"
    thread = vm.scheduler.start(name, lambda: run_to_end(vm, body))
    thread.object, thread.daemon = this, bool(status_holder(this).daemon)
    this._thread, this.eetop, status_holder(this).threadStatus = thread, 1, Status.RUNNABLE


@shortcut(f"{_GROUP}.uncaughtException")
def note_uncaught(vm: Machine, group: Value, thread: Value, throwable: Value) -> Value:
    """An exception that reaches the topmost group was not handled by the program."""
    if group.parent is None and not vm.call_static(_THREAD, "getDefaultUncaughtExceptionHandler"):
        vm.note_uncaught(throwable)
    return BYTECODE


@shortcut("java/lang/Thread$Constants.<clinit>")
def before_virtual_threads(vm: Machine) -> Value:
    current_thread(vm)
    return BYTECODE


@native(f"{_THREAD}.isAlive", until=18)
def is_alive(vm: Machine, this: Value) -> bool:
    return bool(this.eetop)


@shortcut(f"{_THREAD}.getState", f"{_THREAD}.threadState")
def update_status(vm: Machine, this: Instance) -> Value:
    if this.eetop and this._thread:
        status_holder(this).threadStatus = monitors.status_of(this._thread)
    return BYTECODE


@native(f"{_THREAD}.setNativeName")
def set_name(vm: Machine, this: Instance, name: Value) -> None:
    if thread := this._thread:
        thread.name = vm.scheduler.names[thread.id] = text_of(name)


@native(f"{_THREAD}.holdsLock")
def holds_lock(vm: Machine, lock: Value) -> bool:
    return monitors.holds(vm, vm.not_null(lock))


@native(f"{_THREAD}.getThreads", f"{_THREAD}.getAllThreads")
def all_threads(vm: Machine) -> Value:
    current_thread(vm)
    threads = (thread.object for thread in vm.scheduler.alive if thread.object)
    return vm.array(_THREAD, [t for t in threads if t.eetop and not _is_virtual(t)])


def _is_virtual(this: Value) -> bool:
    return "java/lang/BaseVirtualThread" in this._class.supertypes


def _stack_of(vm: Machine, this: Instance) -> Iterator[frames.Frame]:
    thread = this._thread
    running = thread is vm.thread
    top = thread.greenlet.gr_frame if thread and this.eetop and not running else None
    return frames.walk(vm, top) if top or running else iter(())


@native(f"{_THREAD}.getStackTrace0")
def stack_trace(vm: Machine, this: Value) -> Value:
    return elements_of(vm, frames.visible(_stack_of(vm, this)))


@native(f"{_THREAD}.dumpThreads")
def dump_threads(vm: Machine, threads: Value) -> Value:
    """A dump is raw: it hides no frame, and abbreviates no loader or version."""
    traces = [elements_of(vm, list(_stack_of(vm, thread))) for thread in threads.data]
    for trace in traces:
        for element in trace.data:
            element.format = 0
    return vm.array("[Ljava/lang/StackTraceElement;", traces)


@native(f"{_THREAD}.scopedValueCache")
def scoped_value_cache(vm: Machine) -> Value:
    return vm.thread.attached.get("scoped values")


@native(f"{_THREAD}.setScopedValueCache")
def set_scoped_value_cache(vm: Machine, cache: Value) -> None:
    vm.thread.attached["scoped values"] = cache


# It is asked only once a StackOverflowError has made HotSpot forget a thread's bindings.
returns(None, f"{_THREAD}.findScopedValueBindings")
