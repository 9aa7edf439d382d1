"""`jvmlab run`: what the `java` command does. Its imports are few, to start fast."""

from __future__ import annotations

import os
import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from jvmlab.classfile.descriptors import binary_name
from jvmlab.cli.environment import with_java_options
from jvmlab.cli.progress import Progress, RunProgress, write
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk import wildcards
from jvmlab.jdk.launch import Launch, Limits
from jvmlab.jdk.locate import Jdk, about_java_home, find_jdk
from jvmlab.running import execution
from jvmlab.running.findings import Untraced, shows_trouble, surveyed
from jvmlab.running.options import Options
from jvmlab.trace.record import Ending, Trace

if TYPE_CHECKING:
    from jvmlab.workspace.notebook import Workspace

# With one of these, `java` compiles File.java itself, since they concern the compiler too.
_FOR_THE_COMPILER = frozenset(
    {"--enable-preview", "--source", "--upgrade-module-path", "--limit-modules", "--patch-module"}
)
_PIECE = 2**16  # bytes of input
_BRIEF_EVENTS = 50_000  # when no trace is wanted, and events serve only to explain an error


def defaults() -> Options:
    """As for `java`: no assertions, no limits, and the options in the environment."""
    unlimited = Options(max_steps=0, max_output=0, max_heap=0, max_threads=0, time_limit=0)
    return with_java_options(unlimited._replace(assertions=False, engine="model"))


def run(options: Options) -> int:
    """Run the program, and return its exit code."""
    (options, chosen), jdk = execution.with_engine(_completed(options)), find_jdk()
    if passed_over := about_java_home():
        _say(f"jvmlab: {passed_over}")
    source_path = _source_path(options)
    if options.engine != "model":
        import signal

        signal.signal(signal.SIGTERM, signal.default_int_handler)  # it is how servers are stopped
    typed = _typed_class_path(options)
    class_path = _entries((typed,)) if typed or not options.module else []
    with ExitStack() as cleanup:
        untraced = None
        workspace, program, modules = None, _for_java(options), _module_path(options)
        if program is not None:
            main_class = "".join(options.words)
            class_path = [Path(options.jar).absolute()] if options.jar else class_path
        elif options.jar:
            class_path = [Path(options.jar).absolute()]
            main_class, options = execution.as_jar_asks(Path(options.jar), options)
        elif options.module:
            main_class = options.main_in_module
        elif _is_source(options.words[0]):
            from jvmlab.workspace.notebook import Workspace

            workspace = Workspace()
            cleanup.callback(workspace.close)
            main_class, options, modules = _compile(workspace, class_path, source_path, options)
            class_path.insert(0, workspace.classes)
        else:
            main_class = binary_name(options.words[0])
        boot = _entries(options.boot_class_path)
        sources = workspace.catalogue.texts(class_path) if workspace else {}
        launch = execution.launch_for(
            options, class_path, boot, Path.cwd(), write, sources, modules
        )
        if program is not None:
            launch = replace(launch, program=program)
        elif not (workspace or options.check or options.engine == "auto"):
            given = {"java.class.path": _as_given(options)}
            launch = replace(launch, properties={**given, **launch.properties})
        if launch.stdin is None and sys.stdin:
            launch = replace(launch, stdin=sys.stdin.buffer)
        if not (options.trace or options.show or options.check or options.explore):
            is_traced = options.engine == "auto" or (options.explain and options.engine == "model")
            events = _BRIEF_EVENTS if is_traced else 0
            launch = replace(launch, limits=replace(launch.limits, events=events), brief=True)
            if options.explain and options.engine == "hotspot":
                untraced = Untraced(launch)
                launch = untraced.launch
        found = None
        if options.explore:
            from jvmlab.running.exploring import explore

            with Progress("Searching") as line:
                show = partial(setattr, line, "activity")
                found, options = explore(jdk, launch, main_class, options, show)
        if options.check:
            from jvmlab.cli.second_run import SecondRun

            second = SecondRun(launch, cleanup)
            launch = second.launch
        trace, handed_over = _execute(jdk, launch, main_class, options)
        for note in (*chosen, *handed_over):
            _say(f"jvmlab: {note}")
        if workspace:
            trace = workspace.catalogue.with_sources(trace)
        elif program and options.words and _is_source(options.words[0]):
            source_path.append(Path(options.words[0]).absolute())
        if source_path:
            from jvmlab.workspace.source_path import with_sources

            trace = with_sources(trace, source_path, options.encoding)
        trace = untraced.completed(trace) if untraced else trace
        with Progress("Looking for the causes of errors"):
            trace = surveyed(trace, jdk, launch.directory, by_jar=bool(options.jar))
        exit_code = _report(options, trace)
        if found:
            from jvmlab.views.exploration import report

            _say(report(found))
            exit_code = exit_code or int(bool(found.faults))
        if options.check:
            with Progress("Checking on HotSpot"):
                comparison = second.check(jdk, main_class, options, trace)
            _say(str(comparison))
            return exit_code if comparison.agree else 1
        return exit_code


def _execute(
    jdk: Jdk, launch: Launch, main_class: str, options: Options
) -> tuple[Trace, list[str]]:
    """On HotSpot the terminal is the program's, as with `java`, so only the model has progress."""
    if options.engine == "auto":
        from jvmlab.jdk.keyboard import Keyboard
        from jvmlab.running import handover

        if options.stdin is None and sys.stdin:  # so that what the model has read can be repeated
            launch = replace(launch, stdin=Keyboard(partial(os.read, 0, _PIECE)))
        return handover.execute(jdk, launch, main_class, options)
    line = RunProgress()
    if options.engine == "hotspot" or not line.is_wanted:
        return execution.execute(jdk, launch, main_class, options), []
    with line:
        launch = replace(launch, write=line.write, observer=line)
        return execution.execute(jdk, launch, main_class, options), []


def _completed(options: Options) -> Options:
    """Refuse what cannot be done, and fill in what follows from the options."""
    if options.engine == "auto" and "max_steps" not in options.given:
        options = options._replace(max_steps=Limits().steps or 0)  # where threads are handed over
    if options.engine != "hotspot" and options.java_options:  # from the environment
        _say(f"jvmlab: these are not used: {' '.join(options.java_options)}")
        options = options._replace(java_options=())
    if not (options.words or options.jar or options.module or options.java_options):
        raise JvmlabError(
            "jvmlab run: name a class, a File.java, -jar FILE or -m MODULE. See --help."
        )
    if "steps" in options.show:
        raise JvmlabError(
            "jvmlab run: --show steps needs a notebook. For a web page, add --trace FILE, "
            "and then run: jvmlab draw FILE --show steps -o steps.html"
        )
    if options.trace and not Path(options.trace).absolute().parent.is_dir():
        raise JvmlabError(f"jvmlab run: --trace {options.trace}: its folder does not exist.")
    if options.lines and not options.trace:
        raise JvmlabError(
            "jvmlab run: --lines needs --trace FILE. "
            "`jvmlab draw FILE --show steps -o steps.html` then shows the lines."
        )
    if options.leaks and not (options.trace or options.show):
        options = options._replace(show=("loaders",))
    if (
        (options.check or options.explore)
        and options.stdin is None
        and sys.stdin
        and not sys.stdin.isatty()
    ):
        options = options._replace(stdin=sys.stdin.buffer.read())  # every run needs it
    return options


def _source_path(options: Options) -> list[Path]:
    if not options.source_path:
        return []
    from jvmlab.workspace.source_path import entries_of

    return entries_of(options.source_path)


def _for_java(options: Options) -> tuple[str, ...] | None:
    """The words that name the program, as they were typed, if `java` is to find it by itself."""
    if options.engine != "hotspot":
        return None
    if options.jar:
        return "-jar", options.jar
    is_ours = _FOR_THE_COMPILER.isdisjoint(word.partition("=")[0] for word in options.java_options)
    if options.words and _is_source(options.words[0]) and is_ours:
        return None
    typed = _typed_class_path(options)
    class_path = ("--class-path", typed) if typed else ()
    return *class_path, *(("--module", options.module) if options.module else options.words)


def _is_source(word: str) -> bool:
    return word.endswith(".java") or (word.lower().endswith(".java") and os.path.isfile(word))


def _entries(paths: tuple[str, ...]) -> list[Path]:
    """As for `java`, an empty entry is the current directory and a missing one is passed over."""
    entries = (Path(entry).absolute() for path in paths for entry in path.split(os.pathsep))
    return [expanded for entry in entries for expanded in wildcards.expand(entry)]


def _module_path(options: Options) -> list[Path]:
    """Relative entries stay so, since `java` shows them as they were typed."""
    return [Path(entry) for path in options.module_path for entry in path.split(os.pathsep)]


def _typed_class_path(options: Options) -> str:
    return os.pathsep.join(options.class_path) or os.environ.get("CLASSPATH", "")


def _as_given(options: Options) -> str:
    """The class path as `java` shows it to the program: as it was typed, with `lib/*` expanded."""
    unset = "" if options.module else os.environ.get("CLASSPATH", ".")
    typed = options.jar or _typed_class_path(options) or unset
    shown: list[str] = []
    for entry in typed.split(os.pathsep):
        jars = wildcards.expand(Path(entry)) if entry.endswith("*") else []
        shown += [str(jar) for jar in jars] or [entry]
    return os.pathsep.join(shown)


def _compile(
    workspace: Workspace, class_path: list[Path], source_path: list[Path], options: Options
) -> tuple[str, Options, list[Path]]:
    """Gives the main class, the options that start it, and the module path."""
    from jvmlab.running.compiling import job_for, with_modules
    from jvmlab.workspace.build import build
    from jvmlab.workspace.cell import read_cell
    from jvmlab.workspace.source_modules import build_modules, module_root
    from jvmlab.workspace.source_path import root_of

    file = Path(options.words[0])
    text = _read_source(file, options.encoding)
    agents = (Path(agent.partition("=")[0]).absolute() for agent in options.agents)
    entries = tuple(entry for entry in (*class_path, *agents) if entry.exists())
    cell = read_cell(text, file_name=file.name)
    modules = _module_path(options)
    job = job_for(cell, options, entries, [path.absolute() for path in modules])
    job = replace(job, source_path=(*filter(Path.is_dir, source_path),), encoding=options.encoding)
    with Progress("Compiling"):
        if root := module_root(file, cell):
            built = build_modules(workspace, job, file, root)
        else:
            folders = *root_of(file, cell), *job.source_path
            built = build(workspace, replace(job, source_path=folders))
    workspace.compiler.stop()
    _say(built.warnings)
    main_class = built.choose_main(options.main, first=True)
    if main_class is None:
        raise JvmlabError(f"{file} declares no main method, so there is nothing to run.")
    return with_modules(workspace, main_class, options, modules, built.entries)


def _read_source(file: Path, encoding: str) -> str:
    wrong_encoding = JvmlabError(
        f"{file} is not {encoding} text. Name its encoding with --encoding, "
        "as in --encoding gbk or --encoding utf-16."
    )
    try:
        text = file.read_text(encoding)
    except OSError as error:
        raise JvmlabError(f"{file} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise wrong_encoding from None
    if "\0" in text[:4]:  # UTF-16 with no byte-order mark is also valid UTF-8
        raise wrong_encoding
    return text


def _report(options: Options, trace: Trace) -> int:
    """Print and save what was asked for, and return the program's exit code."""
    outcome = trace.outcome
    if outcome.message:
        _say(f"jvmlab: {outcome.message}")
    if options.explain and shows_trouble(trace):
        _explain(trace)
    for sentence in execution.about_leaks(trace, options):
        _say(f"jvmlab: {sentence}")
    if options.trace:
        from jvmlab.trace import storage

        with Progress("Saving the trace"):
            storage.save(trace, Path(options.trace))
    if options.show:
        from jvmlab import views

        for view in options.show:
            with Progress("Drawing"):
                text = views.text(trace, view, only=options.only)
            _say(text)
    if outcome.ending is Ending.INTERRUPTED:
        raise KeyboardInterrupt
    if outcome.ending in (Ending.FINISHED, Ending.EXIT):
        return outcome.exit_code
    return outcome.exit_code or 1


def _explain(trace: Trace) -> None:
    """After `java`'s own words. A run that shows no error gets none of ours."""
    from jvmlab.trace.reports import reports

    if trace.outcome.message or reports(trace):
        from jvmlab.views.explanations import explain

        figure = explain(trace)
        is_deadlock = trace.outcome.ending is Ending.DEADLOCK  # whose waits have been listed
        for line in figure.prose if figure and is_deadlock else str(figure or "").splitlines():
            _say(f"jvmlab: {line}" if line else "jvmlab:")


def _say(text: str) -> None:
    """Print jvmlab's own text on stderr, so that stdout has only the program's output."""
    if text:
        print(text.rstrip("\n"), file=sys.stderr)
