"""Run a main class on the engine that the options choose."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.launch import Grant, Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.running.options import Options
from jvmlab.trace.reasons import Detail
from jvmlab.trace.record import Trace
from jvmlab.workspace import classpath

if TYPE_CHECKING:
    from jvmlab.views.comparison import Comparison

_TIME_LIMIT = 30  # seconds. A program that is handed over has less: see handover.py


def with_engine(options: Options) -> tuple[Options, list[str]]:
    """Settle `--engine auto` where the options alone do. If they choose HotSpot, say so."""
    if options.engine != "auto":
        return options, []
    if options.needs_model:
        return options._replace(engine="model"), []
    if options.java_options or "startup" in options.show:
        asked = options.java_options[0] if options.java_options else "--show startup"
        note = f"HotSpot ran this program, because the model does not have {asked}."
        return options._replace(engine="hotspot"), [note]
    return options, []


def launch_for(
    options: Options,
    class_path: Sequence[Path],
    boot_class_path: Sequence[Path],
    directory: Path,
    write: Callable[[str, bytes], None],
    sources: Mapping[str, str],
    module_path: Sequence[Path] = (),
) -> Launch:
    if options.engine == "hotspot" and options.check:
        raise JvmlabError("--check compares the model with HotSpot: leave out --engine hotspot.")
    if options.layout == "jdk8" and (options.check or options.engine == "hotspot"):
        raise JvmlabError(
            "--layout jdk8 exists only in the model, so it cannot be combined with --check "
            "or --engine hotspot: the installed HotSpot has the loaders of its own version."
        )
    if options.engine == "hotspot" and (options.explore or isinstance(options.schedule, str)):
        raise JvmlabError(
            "--explore and its schedules exist only in the model: on HotSpot the operating system "
            "interleaves the threads. Leave out --engine hotspot."
        )
    if options.engine == "hotspot" and options.lines:
        raise JvmlabError("Only the model can record --lines. Leave out --engine hotspot.")
    if options.java_options and options.engine != "hotspot":
        raise JvmlabError("java_options are for `java`, and need engine='hotspot'.")
    if options.layout == "jdk8" and (module_path or options.module or options.add_modules):
        raise JvmlabError(
            "JDK 8 had no modules, so --layout jdk8 cannot go with -p, -m or --add-modules."
        )
    return Launch(
        class_path=tuple(class_path),
        boot_class_path=tuple(boot_class_path),
        directory=directory,
        properties=dict(options.properties),
        module_path=tuple(module_path),
        main_module=options.main_module,
        add_modules=options.added_modules,
        add_reads=options.add_reads,
        add_opens=options.add_opens,
        add_exports=options.add_exports,
        assertions=options.assertions,
        agents=options.agents,
        launcher_agent=bool(options.jar_with_agent),
        program=("-jar", options.jar_with_agent) if options.jar_with_agent else None,
        java_options=options.java_options,
        leaks=options.leaks,
        lines=options.lines,
        layout=options.layout,
        schedule=options.schedule if isinstance(options.schedule, int) else 0,
        limits=options.limits,
        stdin=stdin_of(options),
        write=write,
        sources=sources,
    )


def as_jar_asks(jar: Path, options: Options) -> tuple[str, Options]:
    """The main class of `-jar`, and the options with those that its manifest adds."""
    headers = classpath.manifest_of(jar)
    if not (main_class := headers.get("main-class", "").strip()):
        raise JvmlabError(f"no main manifest attribute, in {jar}")
    if "launcher-agent-class" in headers:
        return main_class, options._replace(jar_with_agent=str(jar))

    def grants(header: str) -> tuple[Grant, ...]:
        pairs = (word.split("/") for word in headers.get(header, "").split())
        return tuple(Grant(pair[0], pair[1]) for pair in pairs if len(pair) == 2)

    return main_class, options._replace(
        add_opens=options.add_opens + grants("add-opens"),
        add_exports=options.add_exports + grants("add-exports"),
    )


def about_leaks(trace: Trace, options: Options) -> list[str]:
    """A sentence for the user, if `--leaks` could not be done."""
    if not options.leaks or Detail.RETENTIONS not in trace.lacks:
        return []
    from jvmlab.hotspot.retention import LARGEST_HEAP

    return [
        "--leaks could not look for leaks, because the JVM left no heap dump. It leaves none if it "
        f"is killed, if the disk is full, or if its live data is over {LARGEST_HEAP >> 20:,} MiB."
    ]


def stdin_of(options: Options) -> io.BytesIO | None:
    if (data := options.stdin) is None:
        return None
    return io.BytesIO(data.encode("utf-8", "replace") if isinstance(data, str) else data)


def execute(
    jdk: Jdk, launch: Launch, main_class: str, options: Options, with_standby: bool = False
) -> Trace:
    """On the one engine that the options name. For `auto`, see handover.py."""
    if options.engine == "hotspot":
        from jvmlab import hotspot
        from jvmlab.views.endings import with_message

        seconds = _TIME_LIMIT if options.time_limit is None else options.time_limit
        trace = hotspot.run_main(
            *(jdk, launch, main_class, options.args),
            time_limit=seconds or None,
            rewrite=options.rewrite,
            with_standby=with_standby,
        )
        return with_message(trace)
    from jvmlab.running.model import run_main

    schedule = options.schedule if isinstance(options.schedule, str) else None
    return run_main(jdk, launch, main_class, options.args, schedule)


def check(jdk: Jdk, launch: Launch, main_class: str, options: Options, model: Trace) -> Comparison:
    """Run the same program, silently, on HotSpot, and compare."""
    from jvmlab.trace.record import Ending
    from jvmlab.views.comparison import compare

    silent = replace(
        launch, schedule=0, leaks=False, stdin=stdin_of(options), write=lambda *data: None
    )
    real = execute(jdk, silent, main_class, options._replace(engine="hotspot", rewrite=False))
    if real.outcome.ending is Ending.INTERRUPTED:
        raise KeyboardInterrupt
    return compare(model, real)
