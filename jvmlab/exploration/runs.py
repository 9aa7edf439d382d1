"""One silent run of a program, under a policy."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from jvmlab import natives  # noqa: F401 (it fills the table of Python bodies)
from jvmlab.engine import session
from jvmlab.engine.stops import Stop
from jvmlab.exploration.machine import WatchedMachine
from jvmlab.exploration.policies import Policy
from jvmlab.exploration.reuse import Reuse, allowed_after, allowed_by_launch
from jvmlab.exploration.scheduler import Abandoned, Rules
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.loaders import launcher
from jvmlab.trace import schedules
from jvmlab.trace.exploration import Gap, Obstacle
from jvmlab.trace.record import Ending, Outcome

# Work is counted in units of about a microsecond on a laptop.
STEPS_A_UNIT = 25
_A_RUN, _A_CLASS, _A_NEW_CLASS, _A_STEP, AN_ACCESS = 500, 35, 120, 40, 5


@dataclass(frozen=True)
class Program:
    jdk: Jdk
    launch: Launch
    main_class: str
    args: Sequence[str] = ()
    stdin: bytes = b""


class Attempt(NamedTuple):
    """A run that has ended."""

    vm: WatchedMachine
    outcome: Outcome | None  # None if it was given up
    stdout: str
    stderr: str

    @property
    def schedule(self) -> str:
        return schedules.spell(self.vm.scheduler.switches)

    @property
    def is_void(self) -> bool:
        """Whether it turned out that a new JVM might have given another run."""
        return self.vm.reused > self.vm.may_reuse

    @property
    def work(self) -> int:
        vm = self.vm
        return (
            _A_RUN
            + vm.steps // STEPS_A_UNIT
            + (_A_CLASS if vm.reused else _A_NEW_CLASS) * len(vm.bootstrap.namespace)
            + _A_STEP * len(vm.history.steps)
            + AN_ACCESS * vm.watch.work
        )


class Runs:
    """The runs of one program. They share a JVM as far as `reuse` allows."""

    def __init__(self, program: Program, reuse: Reuse = Reuse.ALL) -> None:
        self._program = program
        self._reuse = min(reuse, allowed_by_launch(program.launch))
        self._vm: WatchedMachine | None = None

    def attempt(self, policy: Policy, rules: Rules, most_steps: int | None) -> Attempt:
        """It leaves no trace, prints nothing, and is given up before it can change a file.

        The next run takes over the result's `vm`.
        """
        program, printed = self._program, {"out": bytearray(), "err": bytearray()}

        def write(stream: str, data: bytes) -> None:
            printed[stream] += data

        def watch_file(name: str, is_changing: bool) -> None:
            if is_changing:
                raise vm.scheduler.abandon(Gap(Obstacle.FILES, name))

        limits = replace(program.launch.limits, events=0, steps=most_steps)
        stdin = io.BytesIO(program.stdin)
        launch = replace(
            program.launch, limits=limits, stdin=stdin, write=write, watch_file=watch_file
        )
        vm = self._machine(launch, policy, rules)
        outcome = None
        try:
            with session.running(vm):
                exit_code = launcher.launch(vm, program.main_class, program.args)
                outcome = Outcome(Ending.FINISHED, exit_code)
        except Stop as stop:
            outcome = stop.outcome
        except Abandoned as stop:
            vm.gaps.update(filter(None, [stop.gap]))
        finally:
            session.close(vm)
        vm.may_reuse = allowed_after(vm)
        self._reuse = min(self._reuse, vm.may_reuse)
        out, err = (
            data.decode("utf-8", "replace").replace("\r\n", "\n") for data in printed.values()
        )
        return Attempt(vm, outcome, out, err)

    def _machine(self, launch: Launch, policy: Policy, rules: Rules) -> WatchedMachine:
        if self._vm and self._reuse:
            self._vm.start_again(launch, policy, rules, self._reuse)
        else:
            self._vm = WatchedMachine(self._program.jdk, launch, policy, rules)
        return self._vm
