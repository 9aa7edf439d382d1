"""When a run fails its cell. A Java test must not pass by accident."""

from __future__ import annotations

from collections.abc import Collection

from jvmlab.trace.record import Ending, Trace


def failure_of(trace: Trace, own: Collection[str]) -> str | None:
    """Why the run counts as failed, or None. `own` names the classes of the main class's cell."""
    outcome = trace.outcome
    if outcome.ending is Ending.LAUNCH_FAILED:
        if not (trace.main_class or outcome.exception):
            return "The module names no main class. Name one, as in -m MODULE/CLASS."
        reason = outcome.exception or "it has no `public static void main(String[] args)`."
        return f"{trace.main_class or 'The program'} could not be launched: {reason}"
    if outcome.ending not in (Ending.FINISHED, Ending.EXIT):
        return outcome.message or f"The run was stopped: {outcome.ending}."
    if outcome.exception:
        return f"The program threw an exception that nothing caught: {outcome.exception}"
    if outcome.exit_code:
        return f"The program exited with code {outcome.exit_code}."
    if outcome.ending is Ending.EXIT and (caller := _outside_caller(trace, own)):
        return (
            f"System.exit(0) was called by {caller}, outside this cell, "
            "so the cell's own code may not have run to its end."
        )
    return None


def _outside_caller(trace: Trace, own: Collection[str]) -> str | None:
    at = trace.outcome.at
    if at is None:
        return "the JDK, on behalf of code"
    caller = trace.classes[at.class_id]
    if own:
        inside = caller.name in own
    else:  # the main class came from a jar or a folder, which then stands for the cell
        inside = any(
            c.name == trace.main_class and c.origin == caller.origin for c in trace.classes
        )
    return None if inside else f"{caller.name}.{at.method}"
