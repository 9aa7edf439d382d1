"""`--engine auto`: start a program on the model, and hand it over to HotSpot if it needs that.

To hand over is to run the program again from its start. The model waits meanwhile, and goes on if
HotSpot cannot take its place. docs/engines.md has the rules.
"""

from __future__ import annotations

import os
import stat
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from jvmlab.common.errors import JvmlabError
from jvmlab.engine.stops import Stop
from jvmlab.jdk.launch import Launch, Observer
from jvmlab.jdk.locate import Jdk
from jvmlab.running import execution
from jvmlab.running.budget import Budget, may_change_files, reads_stopwatch
from jvmlab.running.options import Options
from jvmlab.running.transcript import Diverged, Replay, Transcript
from jvmlab.trace.reasons import Detail, Limit, Unrepeatable
from jvmlab.trace.record import Ending, Outcome, Trace

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine

TIME_LIMIT, _LEAST_TIME = 10, 5  # seconds for both engines together, and for HotSpot at least

_COMPUTES = "HotSpot ran this program, because it computes more than the model can do quickly."
_TIMES = "HotSpot ran this program, because it times itself, and the model's clock counts steps."
_LEFT_OUT = "HotSpot ran this program, because the model leaves out {feature}."
_WITHOUT_CYCLES = (
    "The pictures and `why` may leave out cycles of initialisers, and fields that were read "
    "before they were set: --engine model shows those."
)
_CHANGED_FILE = "The program stayed on the model, because it had changed {name} already."
_READ_PIPE = "The program stayed on the model, because it had opened the pipe {name} already."
_USED_NETWORK = "The program stayed on the model, because it had used the network already."
_SLEEPS = "The program stayed on the model, because HotSpot would have to sleep for {seconds:,} s."
_DIVERGED = "The program stayed on the model, because HotSpot did not repeat what you had seen."
_RANDOM = "The program stayed on the model, because it has used random numbers, and uses files."
_FAILED = "The program stayed on the model, because HotSpot could not run it. {error}"
_COUNTED_TIME = (
    "The times that this program measured are the model's, where a step takes a nanosecond. "
    "For real times, add --engine hotspot."
)


def execute(
    jdk: Jdk, launch: Launch, main_class: str, options: Options, with_standby: bool = False
) -> tuple[Trace, list[str]]:
    """The trace of the run that counts, and what to say of its engine."""
    if options.engine == "auto":
        return _Handover(jdk, launch, main_class, options, with_standby).run()
    return execution.execute(jdk, launch, main_class, options, with_standby), []


@dataclass
class _Handover(Observer):
    """One run, and the `Observer` of its part on the model."""

    jdk: Jdk
    launch: Launch
    main_class: str
    options: Options
    with_standby: bool

    def __post_init__(self) -> None:
        self._transcript = Transcript(self.launch)
        self._budget = Budget()
        self._began = time.monotonic()
        self._files_read: set[str] = set()
        self._slept = 0  # seconds
        self._answers_at_first_reading: int | None = None  # of a stopwatch
        self._has_timed_itself = False
        self._is_decided = False
        self._result: Trace | BaseException | None = None  # of HotSpot, once it has taken over
        self._note = ""

    def run(self) -> tuple[Trace, list[str]]:
        first = replace(self._transcript.first(), watch_file=self._used_file, observer=self)
        try:
            trace = execution.execute(self.jdk, first, self.main_class, self.options)
            is_stuck = trace.outcome.left_out or trace.outcome.limit in (Limit.STEPS, Limit.STACKS)
            if is_stuck and not self._is_decided:
                self._when_stuck(trace)
        finally:
            if self._result is None:
                self._transcript.release()
        if isinstance(self._result, BaseException):
            raise self._result
        if self._result:
            return self._completed(self._result, trace)
        if is_stuck and self._note:
            return trace, [self._note]
        return trace, [_COUNTED_TIME] if self._has_timed_itself else []

    # What the model tells.

    def stepped(self, vm: Machine, steps: int) -> None:
        self._slept = vm.scheduler.slept // 10**9
        if not self._is_decided and self._budget.is_spent(vm, steps, self._transcript.writes):
            self._in_mid_run(vm, _COMPUTES)

    def read_clock(self, vm: Machine) -> None:
        """The model's clock is right about a sleep, and about the time that a person takes."""
        if self._has_timed_itself or not reads_stopwatch(vm):
            return
        answers = len(self._transcript.exchanges)
        if self._answers_at_first_reading is None:
            self._answers_at_first_reading = answers
            return
        if answers == self._answers_at_first_reading and not vm.scheduler.slept:
            self._has_timed_itself = True
            if not self._is_decided and not self._budget.must_last(vm):
                self._in_mid_run(vm, _TIMES)

    def read_input(self, vm: Machine) -> None:
        """With other random numbers, the same input could lead HotSpot to change a file before it
        is seen to differ, as when a wrong guess is right there."""
        is_random = Unrepeatable.RANDOMNESS in vm.unrepeatable
        if is_random and not self._is_decided and may_change_files(vm):
            self._stay(_RANDOM)

    def _used_file(self, name: str, is_changing: bool) -> None:
        if self._is_decided:
            return
        if is_changing:
            self._stay(_CHANGED_FILE.format(name=name))
        else:
            self._files_read.add(name)

    # The hand-over.

    def _in_mid_run(self, vm: Machine, note: str) -> None:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + vm.HEADROOM)  # Java's stack may be all but full
        try:
            self._hand_over(note, vm.unrepeatable)
        finally:
            sys.setrecursionlimit(limit)
        if self._result:
            raise Stop(Outcome(Ending.EXIT))

    def _when_stuck(self, trace: Trace) -> None:
        if feature := trace.outcome.left_out:
            self._hand_over(_LEFT_OUT.format(feature=feature), trace.unrepeatable)
        elif self._slept >= (self.options.time_limit or TIME_LIMIT):
            self._stay(_SLEEPS.format(seconds=self._slept))
        else:
            self._hand_over(_COMPUTES, trace.unrepeatable)

    def _hand_over(self, note: str, read: Collection[Unrepeatable]) -> None:
        if Unrepeatable.NETWORK in read:
            return self._stay(_USED_NETWORK)
        if name := next(filter(self._is_pipe, sorted(self._files_read)), None):
            return self._stay(_READ_PIPE.format(name=name))
        self._is_decided = True
        try:
            self._result, self._note = self._on_hotspot(), note
        except Diverged:
            self._stay(_DIVERGED)
        except JvmlabError as error:  # HotSpot did not start
            self._stay(_FAILED.format(error=error))
        except BaseException as error:  # it is raised later, where Java cannot catch it
            self._result = error

    def _on_hotspot(self) -> Trace:
        options = self.options._replace(engine="hotspot")
        if options.time_limit is None:
            left = TIME_LIMIT - int(time.monotonic() - self._began - self._transcript.waited)
            options = options._replace(time_limit=max(left, _LEAST_TIME))
        stdin = execution.stdin_of(options) or self.launch.stdin
        replay = Replay(replace(self.launch, stdin=stdin), self._transcript)
        launch = replay.launch()
        trace = execution.execute(self.jdk, launch, self.main_class, options, self.with_standby)
        if not replay.has_caught_up and trace.outcome.ending is not Ending.INTERRUPTED:
            raise Diverged
        return trace

    def _completed(self, real: Trace, model: Trace) -> tuple[Trace, list[str]]:
        from jvmlab.running.cycles import with_cycles

        real = with_cycles(real, model)
        may_lack = Detail.CYCLES in real.lacks and any(c.has_initializer for c in real.classes)
        return real, [f"{self._note} {_WITHOUT_CYCLES}" if may_lack else self._note]

    def _is_pipe(self, name: str) -> bool:
        with suppress(OSError, ValueError):
            return stat.S_ISFIFO(os.stat(self.launch.directory / name).st_mode)
        return False

    def _stay(self, note: str) -> None:
        self._is_decided, self._note = True, note
        self._transcript.release()
