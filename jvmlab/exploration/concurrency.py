"""Treatments for java.util.concurrent, whose real code runs.

A simple call is one step, until it waits or calls the program. In any other, such as `putAll`,
another thread may take over at each volatile access and each simple call.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from jvmlab.exploration import guards
from jvmlab.exploration.calls import Call, run_in
from jvmlab.exploration.history import Mode
from jvmlab.exploration.scheduler import CanTell
from jvmlab.model.runtime import Value
from jvmlab.trace.exploration import Assumption

if TYPE_CHECKING:
    from jvmlab.exploration.memory import Watch

_SIMPLE = re.compile(
    r"""
      StampedLock\.((read|write)Lock|unlock(Read|Write)) | .*\.(
      get | set | compareAnd(Set|Exchange) | getAnd(Set|Add|Increment|Decrement)
    | (add|increment|decrement)AndGet | increment | decrement
    | lock | lockInterruptibly | tryLock | unlock | await(Nanos|Uninterruptibly)? | signal(All)?
    | countDown | acquire(Uninterruptibly)? | tryAcquire | release
    | exchange | arrive\w* | awaitAdvance\w* | register
    | putIfAbsent | getOrDefault | containsKey | replace | merge | compute(IfAbsent|IfPresent)?
    | (add|offer|put|peek|poll|take|remove)(First|Last)? | push | pop | transfer
    | execute | submit | run | shutdown | awaitTermination | join | complete
    | (then(Apply|Accept|AcceptBoth|Run|Combine|Compose) | whenComplete | handle | exceptionally)
      (Async)?
    )""",
    re.VERBOSE,
)
# These can tell whether a thread really waits in a queue, and how far a pool's thread has come.
_ASKS_WHO_WAITS = re.compile(r"(get|has|is)\w*(Queued|QueueLength|Wait|Contended)\w*")
_ASKS_HOW_FAR = re.compile(r"get\w*(Count|PoolSize)|isTerminating")
_RELEASES = ("ReentrantLock.unlock", "Semaphore.release", "CountDownLatch.countDown")
_SYNCHRONIZERS = ("ReentrantLock.", "Semaphore.", "CountDownLatch.")
_WAITS = ("lock", "lockInterruptibly", "acquire", "acquireUninterruptibly", "await")


def call(watch: Watch, call: Call) -> Value:
    me, method = watch.me, call.method
    if me.thread.uninterruptible or (me.mode is Mode.QUIET and not _is_programs(watch, call)):
        return call.proceed()
    if method.name == "tryPushStack" and not call.arguments[1]._class.name.endswith("$Signaller"):
        watch.vm.can_tell.add(CanTell.STAGES)
    if me.mode is Mode.ATOMIC:
        if method.name in ("take", "poll") and me.is_between_tasks:
            me.is_between_tasks = False
            watch.scheduler.point(guards.operation(watch, call))
        return call.proceed()
    if _ASKS_WHO_WAITS.fullmatch(method.name):
        watch.vm.can_tell.add(CanTell.WHO_WAITS)
    if method.owner.name.endswith("PoolExecutor") and _ASKS_HOW_FAR.fullmatch(method.name):
        watch.vm.can_tell.add(CanTell.HOW_FAR)
    name = call.name
    if name.startswith(_SYNCHRONIZERS) and _can_peek(call):
        watch.vm.can_tell.add(CanTell.RELEASES)
    if method.is_static or not _is_simple(name):
        return run_in(Mode.STEPWISE, watch, call)
    watch.vm.assumptions.add(Assumption.ATOMIC_CALLS)
    if watch.on and me.mode is Mode.OPEN and name in _RELEASES:
        watch.count_access(needs_point=_shows_before_release(watch))
    elif watch.on:
        watch.scheduler.point(guards.operation(watch, call))
    if name in ("ReentrantLock.lock", "ReentrantLock.unlock"):
        return _lock_or_unlock(watch, call)
    return run_in(Mode.ATOMIC, watch, call)


@lru_cache(maxsize=1024)
def _is_simple(name: str) -> bool:
    return bool(_SIMPLE.fullmatch(name))


def _shows_before_release(watch: Watch) -> bool:
    """Whether it can matter that another thread runs between this step and its release.

    One that only waits gets the same values either way. But the release would give it
    happens-before, and so hide a race, unless all that it can see of the step gives that anyway.
    """
    if watch.rules.can_tell & {CanTell.RELEASES, CanTell.WHO_WAITS}:
        return True
    return any(
        location.uses is not None  # a plain variable
        or (writes and location.released is None and location is not watch.history.output)
        for location, writes in watch.history.step.accesses()
    )


def _can_peek(call: Call) -> bool:
    """Whether it can tell that a release has not come yet, as `tryLock` or a timeout can."""
    name = call.method.name
    only_waits = name in _WAITS and "TimeUnit" not in call.method.descriptor
    return not (only_waits or call.name in _RELEASES or name in ("<init>", "newCondition"))


def _is_programs(watch: Watch, call: Call) -> bool:
    """Whether quiet code has come to one of the program's objects, as `println(map)` does."""
    return not call.method.is_static and watch.history.made_in(call.arguments[0]) is Mode.OPEN


def _lock_or_unlock(watch: Watch, call: Call) -> None:
    observations = watch.me.observations
    observations.is_locking = True
    try:
        run_in(Mode.ATOMIC, watch, call)
    finally:
        observations.is_locking = False
    note = observations.note_locked if call.method.name == "lock" else observations.note_unlocked
    note(call.arguments[0])


def between_tasks(watch: Watch, call: Call) -> Value:
    """A pool's thread looks for its next task. Taking it is a step of its own."""
    me = watch.me
    me.is_between_tasks = True
    try:
        return call.proceed()
    finally:
        me.is_between_tasks = False
