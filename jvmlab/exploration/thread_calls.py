"""Treatments for the life of a thread, and for the ways in which it waits and is woken."""

from __future__ import annotations

from operator import not_
from typing import TYPE_CHECKING

from jvmlab.engine import frames, monitors
from jvmlab.exploration.calls import Call, point, quietly, run_in
from jvmlab.exploration.history import Clause, Mode
from jvmlab.exploration.scheduler import YIELDING, Operation
from jvmlab.model.runtime import Value
from jvmlab.trace.exploration import Assumption

if TYPE_CHECKING:
    from jvmlab.exploration.memory import Watch

PROCESSORS = 2  # the same on every machine, as a verdict must be
# With more than one processor, these read a variable hundreds of times before they wait for it.
_SPINNERS = ("java/util/concurrent/Exchanger", "java/util/concurrent/Phaser")


def _take_number(watch: Watch) -> None:
    """Making a thread and starting it each take the next of some number."""
    point(watch)
    watch.history.write(watch.history.thread_numbers)


def construct(watch: Watch, call: Call) -> Value:
    """To inherit the application loader would make its object, which is half of a short run."""
    if watch.me.mode is Mode.QUIET:
        return call.proceed()
    _take_number(watch)
    this, parent = call.arguments[0], watch.vm.current_thread_object()
    if not parent._class.library or "contextClassLoader" in vars(parent):
        return quietly(watch, call)
    parent.contextClassLoader = None
    try:
        return quietly(watch, call)
    finally:
        for thread in (this, parent):
            if vars(thread).get("contextClassLoader") is None:
                thread.__dict__.pop("contextClassLoader", None)
                thread._inherits_system_loader = True


def numbered(watch: Watch, call: Call) -> Value:
    _take_number(watch)
    return quietly(watch, call)


def spawn(watch: Watch, call: Call) -> Value:
    for part in ("eetop", "<started>"):
        watch.history.write(watch.history.locate(call.arguments[0], part))
    return call.proceed()


def end(watch: Watch, call: Call) -> Value:
    watch.scheduler.point()
    watch.me.mode = Mode.QUIET  # up to its end
    return call.proceed()


def current(watch: Watch, call: Call) -> Value:
    return watch.me.thread.object or run_in(Mode.QUIET, watch, call)


def join(watch: Watch, call: Call) -> Value:
    if not watch.on:
        return run_in(Mode.QUIET, watch, call)
    this, *timeout = call.arguments
    alive = watch.history.locate(this, "eetop")
    if call.method.descriptor in ("()V", "(J)V") and min(timeout, default=0) >= 0:
        guard = Clause(alive, not_), Clause(watch.interrupt_flag(), bool)
        nanos = sum(timeout) * 1_000_000 or None
        point(watch, Operation(guard, nanos, is_advance_notice=True))
    else:
        point(watch)
    watch.depend(alive, writes=False)
    result = run_in(Mode.QUIET, watch, call)
    watch.depend(alive, writes=False)
    watch.me.clock.acquire(alive)
    if watch.me.mode is Mode.OPEN and watch.me.id == 0 and watch.scheduler.is_alone():
        watch.on = False
    return result


def is_alive(watch: Watch, call: Call) -> Value:
    if watch.on:
        point(watch)
        alive = watch.history.locate(call.arguments[0], "eetop")
        watch.depend(alive, writes=False)
        watch.me.clock.acquire(alive)
    return run_in(Mode.QUIET, watch, call)


def state(watch: Watch, call: Call) -> Value:
    """A pool asks whether its new thread is new. A program would see where threads are stopped."""
    if watch.me.mode is Mode.OPEN:
        watch.vm.note_unseen(call.name)
    return run_in(Mode.QUIET, watch, call)


def interrupt(watch: Watch, call: Call) -> Value:
    this = call.arguments[0]
    if watch.on:
        point(watch)
        flag = watch.history.locate(this, "interrupted")
        watch.depend(flag, writes=True)
        watch.me.clock.release(flag)  # JLS 17.4.4
        _give_permit(watch, this)
    return run_in(Mode.QUIET, watch, call)


def sleep(watch: Watch, call: Call) -> Value:
    if watch.on:
        point(watch)
        watch.touch(watch.interrupt_flag(), may_write=True)
    return run_in(Mode.QUIET, watch, call)


def give_way(watch: Watch, call: Call) -> None:
    point(watch, YIELDING)


def wait(watch: Watch, call: Call) -> Value:
    lock = call.arguments[0]
    if watch.on and monitors.holds(watch.vm, lock):
        point(watch)
        watch.touch(watch.interrupt_flag(), may_write=True)
        watch.depend(watch.wait_set(lock), writes=True)
        if not watch.interrupt_flag().value:
            watch.leaving(lock)
    return run_in(watch.me.mode, watch, call)


def notify(watch: Watch, call: Call) -> Value:
    lock = call.arguments[0]
    if watch.on and monitors.holds(watch.vm, lock):
        point(watch)
        waiting = lock._monitor.waiting
        watch.depend(watch.wait_set(lock), writes=bool(waiting))
        if call.method.name == "notify" and len(waiting) > 1:  # it may wake any (JLS 17.2.2)
            chosen = watch.scheduler.pick(sorted(waiting, key=lambda thread: thread.id))
            waiting.sort(key=lambda thread: thread is not chosen)
    return call.proceed()


def park(watch: Watch, call: Call) -> Value:
    if not watch.on:
        return call.proceed()
    me, time = watch.me, call.arguments[2]
    permit, interrupted = watch.scheduler.own(me.thread, "permit"), watch.interrupt_flag()
    is_by_program = me.mode is Mode.OPEN
    if is_by_program:
        watch.vm.assumptions.add(Assumption.NO_SPURIOUS_WAKEUPS)
    guard = Clause(permit, bool), Clause(interrupted, bool)
    if time or call.arguments[1]:
        point(watch)
    else:
        watch.scheduler.point(
            Operation(guard, is_advance_notice=True, may_be_spurious=is_by_program)
        )
    watch.depend(permit, writes=True)
    watch.depend(interrupted, writes=False)
    try:
        return call.proceed()
    finally:
        watch.history.step.writes.setdefault(permit, True)  # it was used up after a wait


def unpark(watch: Watch, call: Call) -> Value:
    if watch.on and call.arguments[1] is not None:
        point(watch)
        _give_permit(watch, call.arguments[1])
    return call.proceed()


def _give_permit(watch: Watch, this: Value) -> None:
    """It gives no happens-before: the documentation asks for a volatile variable beside it."""
    if thread := this._thread:
        watch.history.read(watch.scheduler.own(thread, "status"))
        watch.depend(watch.scheduler.own(thread, "permit"), writes=True)
    # A permit for a thread that has not started is lost.
    watch.history.read(watch.history.locate(this, "<started>"))


def halt(watch: Watch, call: Call) -> Value:
    watch.scheduler.halt()
    return call.proceed()


def processors(watch: Watch, call: Call) -> int:
    caller = frames.method_at(watch.vm, 0)
    if caller and caller.owner.name in _SPINNERS:
        return 1
    is_tuning = watch.me.thread.uninterruptible  # of a lock's spinning, or of a table's size
    if not is_tuning or watch.vm.has_started("java/util/concurrent/ForkJoinPool"):
        watch.vm.assumptions.add(Assumption.PROCESSORS)
    return PROCESSORS
