"""A JVM that follows a schedule, and puts the accesses that race in it into its trace."""

from __future__ import annotations

import io
from collections.abc import Sequence

from jvmlab.exploration import runs
from jvmlab.exploration.findings import Findings
from jvmlab.exploration.machine import WatchedMachine
from jvmlab.exploration.policies import Replay
from jvmlab.exploration.scheduler import Rules
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk

_MOST_STEPS, _MOST_ACCESSES = 10_000_000, 30_000


def machine_for(
    jdk: Jdk, launch: Launch, main_class: str, args: Sequence[str], schedule: str
) -> tuple[WatchedMachine, Replay]:
    """The first access of a race looks like any other, so a silent run finds them first."""
    stdin = launch.stdin.getvalue() if isinstance(launch.stdin, io.BytesIO) else b""
    program = runs.Program(jdk, launch, main_class, args, stdin)
    rehearsal, findings = Rules(is_rehearsal=True, most_accesses=_MOST_ACCESSES), Findings()
    findings.add(runs.Runs(program).attempt(Replay(schedule), rehearsal, _MOST_STEPS))
    policy = Replay(schedule)
    vm = WatchedMachine(jdk, launch, policy, Rules())
    for witness in findings.ranked():
        if race := witness.fault.race:
            vm.watch.shown.update(dict.fromkeys(witness.places, race))
    return vm, policy
