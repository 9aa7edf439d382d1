"""Run a program on the real JVM, and return what happened as a Trace. See docs/hotspot.md."""

from __future__ import annotations

import locale
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from jvmlab.common.errors import JvmlabError
from jvmlab.hotspot import agent, assembly, command, notebook, process, records, retention, standby
from jvmlab.hotspot.boot_failure import with_boot_failure
from jvmlab.hotspot.census import Census
from jvmlab.hotspot.mentions import mentions_in
from jvmlab.jdk.code_page import can_spell
from jvmlab.jdk.keyboard import Keyboard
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
    with_standby: bool = False,
) -> Trace:
    """Neither a failing program nor an interrupt raises: see the trace's outcome.

    HotSpot cannot count steps, so `time_limit`, in seconds, stands in for that limit. Without
    `rewrite`, the agent changes none of the program's classes. `with_standby` uses the JVM that is
    on standby, and leaves another.
    """
    command.refuse_the_impossible(launch, main_class, args)
    traced, limits = command.is_traced(launch), launch.limits
    dump_limit = retention.LARGEST_HEAP if launch.leaks else None
    settings = agent.Settings(rewrite, limits.threads, limits.events, dump_limit)
    start = standby.start_of(jdk, launch, args, rewrite) if with_standby and traced else None
    if not traced and isinstance(launch.stdin, Keyboard):  # only the agent could ask
        launch = replace(launch, stdin=None)

    # The agent sets what the command line cannot hold, unless the JVM needs it at its start.
    late = {
        key: value
        for key, value in launch.properties.items()
        if traced and not can_spell(key + value) and not key.startswith(("java.", "jdk.", "sun."))
    }
    early = replace(
        launch, properties={k: v for k, v in launch.properties.items() if k not in late}
    )

    def command_in(folder: Path) -> list[str]:
        options = agent.install(jdk, folder, settings) if traced else []
        notebook.install(folder, waits=bool(start), asks=isinstance(launch.stdin, Keyboard))
        notebook.give_properties(folder, late)
        name = standby.MAIN_CLASS if start else main_class
        java, *words = command.command_for(jdk, early, name, args, folder)
        return [java, *options, *words]

    stdin = subprocess.PIPE if start else process.stdin_for(launch.stdin)
    begin = partial(process.Jvm, command_in, launch.directory, stdin)
    with ExitStack() as cleanup:
        with process.interrupts_held():
            if jvm := standby.take(start) if start else None:
                cleanup.callback(jvm.close)
        jvm = jvm or cleanup.enter_context(closing(begin()))
        if start:
            notebook.name_main_class(jvm.process, main_class)
        result = jvm.run(launch, time_limit)
        if start:
            standby.keep(start, begin)
        for files in records.recorded(jvm.folder):
            trace = assembly.trace_of(
                files,
                events=limits.events,
                output=result.output,
                exit_code=result.exit_code,
                stopped=result.stopped,
                mentions=partial(mentions_in, launch=launch, feature=jdk.feature),
            )
            named = trace.main_class if launch.program is not None or not main_class else None
            return retention.with_retentions(
                replace(trace, main_class=named or main_class), files.dump
            )
    trace = Trace(
        events=assembly.output_events(result.output),
        loaders=tuple(Census().loaders),
        outcome=result.stopped or Outcome(Ending.FINISHED, result.exit_code),
        main_class=main_class,
        engine="hotspot",
        lacks=tuple(Detail),
        java_version=jdk.version,
    )
    trace = with_boot_failure(trace, launch)
    if traced and not result.stopped and not trace.modules:
        if launch.program is not None:  # a command line, where the JVM's own words are in view
            raise JvmlabError(f"The JVM of {jdk.home} did not start, so there is no trace.")
        said = b"".join(result.output.values()).decode(locale.getencoding(), "replace")
        raise JvmlabError(
            f"The JVM of {jdk.home} did not start. It said:\n{said[:2000].rstrip()}\n"
            "Check the options and the limit on the heap."
        )
    return trace
