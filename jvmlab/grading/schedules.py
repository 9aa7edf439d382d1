"""The check that a program is right in every order of its threads."""

from __future__ import annotations

from jvmlab.common.errors import JvmlabError
from jvmlab.grading.subjects import trace_of
from jvmlab.grading.verdicts import WrongAnswer, judging, lesson_of, misuse
from jvmlab.running.result import Run
from jvmlab.trace.exploration import FaultKind, Verdict
from jvmlab.views import exploration as wording

_LESSONS = {
    FaultKind.DEADLOCK: "One order of the threads is enough to hang it. Which thread holds which "
    "lock or class, and what does each need next?",
    FaultKind.EXCEPTION: "What can another thread do between two of your statements?",
    FaultKind.RACE: "What makes the second thread wait for the first, and see what it wrote?",
}


def check_every_schedule(run: Run, *, hint: str | None = None) -> None:
    """The run was made with `explore=True`, and the verdict is `safe`."""
    __tracebackhide__ = True
    if not isinstance(run, Run):
        raise misuse("a Run", run, takes_run=True)
    if (found := run.exploration) is None:
        raise JvmlabError(
            "check_every_schedule takes a run whose schedules were searched. Make it with "
            "explore=True, or with --explore."
        )
    with judging(hint):
        if found.verdict is Verdict.FAILS:
            fault = found.faults[0]
            lesson = lesson_of(fault.exception) or _LESSONS[fault.kind]
            raise WrongAnswer(wording.headline(fault), lesson, thrown=fault.exception)
        trace_of(run)
        if found.verdict is not Verdict.SAFE:
            raise WrongAnswer(
                "The search could not try every schedule, so the program is not known to be safe.",
                wording.obstacle(found.gaps[0]),
            )
