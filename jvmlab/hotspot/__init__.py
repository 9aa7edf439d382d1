"""Run a program on the real JVM, and return what happened as a Trace. See docs/hotspot.md."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from jvmlab.common.errors import JvmlabError
from jvmlab.hotspot import agent, assembly, command, process, records, retention
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.trace.reasons import Detail
from jvmlab.trace.record import Ending, Outcome, Trace


def run_main(
    jdk: Jdk,
    launch: Launch,
    main_class: str,
    args: Sequence[str],
    *,
    time_limit: float | None,
    rewrite: bool = True,
) -> Trace:
    """Neither a failing program nor an interrupt raises: see the trace's outcome.

    HotSpot cannot count steps, so `time_limit`, in seconds, stands in for that limit. Without
    `rewrite`, the agent changes none of the program's classes.
    """
    command.refuse_the_impossible(launch, main_class, args)
    traced, limits = command.is_traced(launch), launch.limits
    with process.Site() as site:
        dump_limit = retention.LARGEST_HEAP if launch.leaks else None
        settings = agent.Settings(rewrite, limits.threads, limits.events, dump_limit)
        options = agent.install(jdk, site.folder, settings) if traced else []
        java, *words = command.command_for(jdk, launch, main_class, args, site.folder)
        result = process.run([java, *options, *words], launch, site, time_limit)
        for files in records.recorded(site.folder):
            trace = assembly.trace_of(
                files,
                events=limits.events,
                output=result.output,
                exit_code=result.exit_code,
                stopped=result.stopped,
            )
            named = trace.main_class if launch.program is not None or not main_class else None
            return retention.with_retentions(
                replace(trace, main_class=named or main_class), files.dump
            )
    if traced and not result.stopped:
        if launch.program is not None:  # a command line, where the JVM's own words are in view
            raise JvmlabError(f"The JVM of {jdk.home} did not start, so there is no trace.")
        said = b"".join(result.output.values()).decode("utf-8", "replace")
        raise JvmlabError(
            f"The JVM of {jdk.home} did not start. It said:\n{said[:2000].rstrip()}\n"
            "Check the options and the limit on the heap."
        )
    return Trace(
        outcome=result.stopped or Outcome(Ending.FINISHED, result.exit_code),
        main_class=main_class,
        engine="hotspot",
        lacks=tuple(Detail),
        java_version=jdk.version,
    )
