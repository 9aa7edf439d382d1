"""What System, Runtime and Shutdown ask of the machine: its clock, its processors, and to halt."""

from __future__ import annotations

import os
import time
from itertools import islice

from jvmlab.engine import frames
from jvmlab.engine.bodies import lazy_static, native, returns
from jvmlab.engine.machine import Machine
from jvmlab.engine.stops import Stop
from jvmlab.model.runtime import Value
from jvmlab.trace.reasons import Unrepeatable
from jvmlab.trace.record import Ending, Outcome

_READING_NANOS = 5_000  # so that a loop which watches the clock gets to see it move
_CLOCK_READERS = (
    "java/time/",
    "java/util/Date",
    "java/util/GregorianCalendar",
    "java/util/Calendar",
)

returns(None, "java/lang/System.<clinit>", "java/lang/Shutdown.beforeHalt")
returns(None, "java/lang/Shutdown.logRuntimeExit")


@native("java/lang/Runtime.availableProcessors")
def processors(vm: Machine, runtime: Value) -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@native("java/lang/Shutdown.halt0")
def halt(vm: Machine, status: int) -> None:
    raise Stop(Outcome(Ending.EXIT, status))


def _start_time(vm: Machine) -> int:
    return vm.epoch or time.time_ns() - vm.scheduler.now


def wall_clock(vm: Machine) -> int:
    """Nanoseconds since 1970."""
    return vm.service(_start_time) + vm.scheduler.now


def _read_clock(vm: Machine) -> int:
    vm.scheduler.now += _READING_NANOS
    for method, _ in islice(frames.walk(vm), 1, 2):
        if "Random" in method.owner.name and method.owner.library:
            vm.unrepeatable.add(Unrepeatable.RANDOMNESS)
        elif not method.owner.trusted or method.owner.name.startswith(_CLOCK_READERS):
            vm.unrepeatable.add(Unrepeatable.CLOCK)
            if observer := vm.launch.observer:
                observer.read_clock(vm)
    return wall_clock(vm)


@native("java/lang/System.currentTimeMillis")
def current_time_millis(vm: Machine) -> int:
    return _read_clock(vm) // 1_000_000


@lazy_static("sun/util/calendar/ZoneInfoFile.CURRT")
def current_time_seconds(vm: Machine) -> int:
    """The one field of that class which cannot come from the archive."""
    return wall_clock(vm) // 10**9


@native("java/lang/System.nanoTime")
def nano_time(vm: Machine) -> int:
    return _read_clock(vm) - vm.service(_start_time) // 10**15 * 10**15


@native("jdk/internal/misc/VM.getNanoTimeAdjustment")
def nano_time_adjustment(vm: Machine, seconds: int) -> int:
    difference = _read_clock(vm) - seconds * 10**9
    return difference if abs(difference) < 2**32 * 10**9 else -1
