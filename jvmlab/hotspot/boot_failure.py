"""A boot layer that cannot be made ends the JVM before any agent starts. Only its output tells."""

from __future__ import annotations

from dataclasses import replace

from jvmlab.jdk.launch import Launch
from jvmlab.trace.events import Failure
from jvmlab.trace.queries import printed
from jvmlab.trace.record import Ending, Outcome, Trace

_HEADING = "Error occurred during initialization of boot layer"


def with_boot_failure(trace: Trace, launch: Launch) -> Trace:
    """`trace` has only the output. It is returned as it is, unless that tells of such a failure."""
    lines = (printed(trace, "out") + printed(trace, "err")).splitlines()
    if trace.outcome.exit_code != 1 or _HEADING not in lines[:-1]:
        return trace
    from jvmlab.jdk.module_graph import graph_of

    failure = None
    for text in reversed("\n".join(lines[lines.index(_HEADING) + 1 :]).split("\nCaused by: ")):
        type, _, message = text.partition("\n")[0].partition(": ")
        failure = Failure(type, message or None, failure)
    outcome = Outcome(Ending.LAUNCH_FAILED, 1, exception=failure)
    *above, app = trace.loaders
    loaders = *above, replace(app, path=tuple(map(str, launch.class_path)))
    return replace(trace, outcome=outcome, loaders=loaders, modules=graph_of(launch))
