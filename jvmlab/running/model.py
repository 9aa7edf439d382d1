"""Runs a program on the model."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from jvmlab import natives  # noqa: F401 (it fills the table of Python bodies)
from jvmlab.common.errors import JvmlabError
from jvmlab.engine import heap, session
from jvmlab.engine.machine import Machine
from jvmlab.engine.stops import Stop
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.loaders import launcher, start
from jvmlab.trace.record import Ending, Outcome, Trace


def run_main(
    jdk: Jdk, launch: Launch, main_class: str, args: Sequence[str], schedule: str | None = None
) -> Trace:
    """Run a program in a fresh JVM. However it ends, the trace's outcome says how."""
    with session.one_thread_at_a_time, session.seldom_collecting():
        if schedule is None:
            trace = _run(start(jdk, launch), main_class, args, launch.leaks)
        else:
            trace = _replay(jdk, launch, main_class, args, schedule)
        heap.free_dead_heaps()
    if trace.outcome.ending in (Ending.FINISHED, Ending.EXIT):
        return trace
    from jvmlab.views.endings import with_message  # `jvmlab run` starts sooner without the views

    return with_message(trace)


def _replay(jdk: Jdk, launch: Launch, main_class: str, args: Sequence[str], schedule: str) -> Trace:
    from jvmlab.exploration.replaying import machine_for

    vm, policy = machine_for(jdk, launch, main_class, args, schedule)
    trace = _run(vm, main_class, args, launch.leaks)
    if not policy.fitted and trace.outcome.ending not in (Ending.INTERRUPTED, Ending.LIMIT):
        raise JvmlabError(
            "The run could not follow its --schedule. A schedule fits only the program, the input "
            "and the JDK that it was found with. Use --explore to search this program."
        )
    return trace


def _run(vm: Machine, main_class: str, args: Sequence[str], leaks: bool) -> Trace:
    try:
        with session.running(vm):
            try:
                outcome = Outcome(Ending.FINISHED, launcher.launch(vm, main_class, args))
            except (Stop, KeyboardInterrupt) as stop:
                outcome = session.outcome_of(vm, stop)
            if leaks:
                with suppress(Stop):  # the run's own ending is the one to report
                    vm.heap.collect()
            outcome = replace(outcome, exception=vm.uncaught)
            return session.trace_of(vm, outcome, main_class or vm.main_class)
    finally:
        session.close(vm)
