"""Entering and leaving a JVM from Python, and ending it."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from jvmlab.engine import frames
from jvmlab.engine.machine import Machine
from jvmlab.engine.stops import Stop
from jvmlab.engine.translations import store_for
from jvmlab.model.snapshot import Mentions, snapshot
from jvmlab.trace.record import Ending, Outcome, Trace

_YOUNG_OBJECTS = 300_000
# Java's stack is as deep as Python's recursion limit, which all of Python's threads share.
one_thread_at_a_time = threading.RLock()


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """A JVM's objects die together. If Python's collector finds them all still young when they do,
    it frees them cheaply, and never has to search the whole of the kernel's memory for them."""
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0] and max(thresholds[0], _YOUNG_OBJECTS), *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextmanager
def running(vm: Machine) -> Iterator[None]:
    """Gives Java its stack, and puts the interpreter's settings back afterwards."""
    if vm.entered:  # from a loader written in Python
        yield
        return
    limit = sys.getrecursionlimit()
    vm.entered = sys._getframe(2)  # the one with the `with` statement
    vm.stack_limit = max(limit, vm.stack_limit)
    sys.setrecursionlimit(vm.stack_limit)
    try:
        with seldom_collecting():
            yield
    finally:
        vm.entered = None
        sys.setrecursionlimit(limit)
        store_for(vm.image).flush()


def outcome_of(vm: Machine, stop: Stop | KeyboardInterrupt) -> Outcome:
    """How a run ended early, and at which line of the program."""
    stack = frames.unwound(vm, stop.__traceback__) if stop.__traceback__ else iter(())
    at = frames.location(vm, stack)[0]
    outcome = stop.outcome if isinstance(stop, Stop) else Outcome(Ending.INTERRUPTED, 130)
    return replace(outcome, at=at)


def trace_of(
    vm: Machine, outcome: Outcome, main_class: str | None = None, mentions: Mentions | None = None
) -> Trace:
    """`mentions` are those of earlier traces, for a JVM that goes on running."""
    return snapshot(
        vm,
        vm.launch.sources,
        mentions,
        threads=tuple(vm.scheduler.names),
        retentions=vm.heap.retentions,
        outcome=outcome,
        main_class=main_class,
        java_version=vm.jdk.version,
        layout=vm.launch.layout,
        lines=vm.recorder and vm.recorder.finish(),
        unrepeatable=tuple(sorted(vm.unrepeatable)),
    )


def close(vm: Machine) -> None:
    vm.closed = True
    vm.scheduler.kill_others()
    while vm.on_close:
        vm.on_close.pop()()
