"""Compile and run a program in the kernel's workspace, giving a `Run`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from jvmlab import views
from jvmlab.common import progress
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.keyboard import Keyboard
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import about_java_home, find_jdk
from jvmlab.running import execution, exploring, handover
from jvmlab.running.arguments import OptionError
from jvmlab.running.compiling import job_for, with_modules
from jvmlab.running.findings import shows_trouble
from jvmlab.running.options import Command, Form, Options, options_of
from jvmlab.running.result import CheckFailed, Run, RunFailed
from jvmlab.trace.record import Ending, Trace
from jvmlab.views.failure import failure_of
from jvmlab.workspace import classpath, current, notices
from jvmlab.workspace.build import Built, build, remove_cell
from jvmlab.workspace.catalogue import Entry
from jvmlab.workspace.cell import read_cell
from jvmlab.workspace.job import Job
from jvmlab.workspace.module_source import without_module
from jvmlab.workspace.rebuild import refuse_stale_run
from jvmlab.workspace.search import search_order

defaults = Options()  # `%config Jvmlab` replaces them
_said: set[str] = set()


def run(source: str, **options: Any) -> Run | None:
    """Compile Java source onto the notebook's class path and run its `main`, as `%%javaclass` does.

    Stale cells that the program needs are compiled again, and the run's `notes` say which.
    Nothing is printed. A program that fails gives a `Run` that says so, unless `raise_error=True`;
    source that does not compile raises. If there is nothing to run, the result is None.

    The options are those of the magic: `class_path=[...]`, `args=[...]`, `stdin="..."`,
    `properties={...}`, `destination` (for -d), `main`, `run`, `check`, `engine`, `layout`,
    `release`, `assertions`, `boot_class_path`, `module_path`, `module` (for -m), `add_modules`,
    `module_version`, `add_reads`, `add_opens`, `add_exports`, `schedule`,
    `explore`, `early_timeouts`, `spurious_wakeups`, `leaks`, `lines`, `time_limit`, `max_steps`
    and the other limits. On HotSpot, `agents=["agent.jar"]` stands for -javaagent, and
    `java_options=[...]` go to `java` as they are.
    """
    if not isinstance(source, str):
        raise JvmlabError(f"jvmlab.run takes Java source as a str, not a {type(source).__name__}.")
    chosen = _from_keywords("jvmlab.run", Command.JAVACLASS, options)
    with progress.shown("Compiling"):
        built = compile_source(source, chosen)
    main_class = main_to_run(built, chosen)
    return None if main_class is None else _run_silently(main_class, chosen, built)


def run_class(name: str = "", **options: Any) -> Run:
    """Run a class that was compiled earlier, as `%javarun` does. See `jvmlab.run`.

    For a module, give `module="app/com.example.Main"` in place of the name.
    """
    chosen = _from_keywords("jvmlab.run_class", Command.JAVARUN, options)
    if bool(name) == bool(chosen.module):
        raise OptionError("jvmlab.run_class takes the name of a class or module=..., and not both.")
    return _run_silently(chosen.main_in_module or classpath.class_name(name), chosen)


def _run_silently(main_class: str, options: Options, built: Built | None = None) -> Run:
    with progress.shown("Running") as line:
        return raise_if_failed(launch(main_class, options, built, line=line), options)


def _from_keywords(function: str, command: Command, keywords: Mapping[str, Any]) -> Options:
    table = {option.field: option for option in reversed(options_of(command))}
    for field in ("variable", "show", "only", "help", "jar"):  # Python has its own ways
        table.pop(field, None)
    chosen: dict[str, Any] = {"raise_error": False}
    for field, value in keywords.items():
        if field in ("args", "java_options"):
            chosen[field] = tuple(_items(value))
        elif field not in table:
            known = ", ".join(sorted([*table, "args", "java_options"]))
            raise OptionError(f"{function} has no option {field}. It has: {known}.")
        elif value is None:
            chosen |= {field: 0} if field.startswith("max_") or field == "time_limit" else {}
        elif table[field].form is Form.FLAG:
            chosen[field] = bool(value)
        elif field == "stdin":
            chosen[field] = value if isinstance(value, bytes) else str(value)
        else:
            read = table[field].read
            try:
                many = table[field].repeats
                chosen[field] = tuple(map(read, _items(value))) if many else read(str(value))
            except ValueError as expected:
                raise OptionError(f"{function}: {field} takes {expected}, not {value!r}.") from None
    return defaults._replace(**chosen, given=frozenset(chosen))


def _items(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, str | os.PathLike) or not isinstance(value, Iterable):
        return [str(value)]
    return [str(item) for item in value]


def compile_source(
    text: str, options: Options, cell_id: str | None = None, label: str = "a call of jvmlab.run"
) -> Built:
    try:
        entries = tuple(class_path_of(options, for_compiler=True))
        modules = module_path_of(options)
    except JvmlabError:
        withdraw(text, options, cell_id, label)
        raise
    job = job_for(read_cell(text), options, entries, modules)
    job = replace(job, destination=options.destination, cell_id=cell_id, label=label)
    main = options.main and classpath.class_name(options.main)
    return build(current(), job, options.run and not options.destination, main)


def withdraw(text: str, options: Options, cell_id: str | None, label: str) -> None:
    """A cell that cannot be compiled leaves none of its classes behind."""
    remove_cell(current(), Job(read_cell(text), options.destination, cell_id=cell_id, label=label))


def main_to_run(built: Built, options: Options) -> str | None:
    if not options.run or options.destination:
        return None
    if not options.module:
        return built.choose_main(options.main)
    own = [entry for entry in built.entries if entry.module == options.main_module]
    return options.main_in_module or Built(own).choose_main(options.main) or ""


def class_path_of(options: Options, for_compiler: bool = False) -> list[Path]:
    entries = [path for entry in options.class_path for path in current().require(entry)]
    if for_compiler:  # `java` adds the agents' jars to the class path
        entries += (*_boot_class_path(options), *map(_jar_of_agent, options.agents))
    return entries


def _jar_of_agent(agent: str) -> Path:
    name = agent.partition("=")[0]
    jar = current().require(name, "-javaagent:")[0]
    if not jar.is_file() or "premain-class" not in classpath.manifest_of(jar):
        raise JvmlabError(
            f"-javaagent: takes a jar whose manifest names the agent's class, and {name} is none.\n"
            "Build one with `%%javaclass -d agent.jar`, and give it the line `Premain-Class: NAME` "
            "with `%%javaresource -d agent.jar META-INF/MANIFEST.MF`."
        )
    return jar


def _with_full_path(agent: str) -> str:
    return "".join((str(_jar_of_agent(agent)), *agent.partition("=")[1:]))


def module_path_of(options: Options) -> list[Path]:
    entries = (entry for path in options.module_path for entry in path.split(os.pathsep) if entry)
    return [path for entry in entries for path in current().require(entry, "-p")]


def _boot_class_path(options: Options) -> list[Path]:
    entries = options.boot_class_path
    return [path for entry in entries for path in current().require(entry, "-Xbootclasspath/a:")]


def launch(
    main_class: str,
    options: Options,
    built: Built | None = None,
    echo: Callable[[str, bytes], None] = lambda stream, data: None,
    line: progress.Line | None = None,
    ask: Callable[[], bytes] | None = None,
) -> Run:
    """Run in a fresh JVM. `built` is the cell just compiled, and `echo` gets the output.

    Without `--stdin`, `ask` is called for each line that the program reads.
    """
    options, chosen = execution.with_engine(options)
    own = built.entries if built else ()
    workspace, jdk = current(), find_jdk()
    printed = {"out": bytearray(), "err": bytearray()}

    def write(stream: str, data: bytes) -> None:
        printed[stream] += data
        echo(stream, data)

    typed = bytearray()

    def next_line() -> bytes:
        typed.extend(answer := ask() if ask else b"")
        return answer

    entries = class_path_of(options)
    main_class, options, how = _launch_of(main_class, options, entries, own, write)
    files = notices.files_in(workspace)
    comparison = found = None
    if options.explore:
        show = partial(setattr, line, "activity") if line else str
        found, options = exploring.explore(jdk, how, main_class, options, show)
    with ExitStack() as cleanup:
        if options.check:
            from jvmlab.workspace.rewind import Snapshot

            start = Snapshot(workspace.root)
            cleanup.callback(start.discard)
        # A schedule fits only the input that it was searched with.
        asks = bool(ask and not (how.stdin or found or isinstance(options.schedule, str)))
        asking = replace(how, stdin=Keyboard(next_line)) if asks else how
        trace, handed_over = handover.execute(jdk, asking, main_class, options, with_standby=True)
        if asks:  # for --check and the short search
            options = options._replace(stdin=bytes(typed))
        loaded = [workspace.catalogue.find(info) for info in trace.classes]
        trace = workspace.catalogue.with_sources(trace, loaded)
        if has_trouble := shows_trouble(trace):
            from jvmlab.workspace.findings import surveyed

            trace = surveyed(workspace, trace, jdk)
        if options.check and trace.outcome.ending is not Ending.INTERRUPTED:
            with start.rewound():
                comparison = execution.check(jdk, how, main_class, options, trace)
    stdout, stderr = (data.decode("utf-8", "replace") for data in printed.values())
    used = [*loaded, _entry_of(main_class, how.class_path)]
    stale = notices.StaleClasses(workspace, built.dependencies if built else None).among(used)
    if stale and built and trace.outcome.ending is not Ending.INTERRUPTED:
        refuse_stale_run(workspace, used)
    notes = (
        *chosen,
        *handed_over,
        *(built.notes if built else ()),
        *stale,
        *notices.copies_used(workspace, trace, entries, own),
        *(views.notes(trace) if has_trouble else ()),
        *notices.cells_missed(workspace, trace),
        *notices.input_missed(trace, has_stdin=options.stdin is not None),
        *notices.files_written(workspace, files),
        *execution.about_leaks(trace, options),
        *_once(about_java_home()),
        *exploring.short_search(jdk, how, main_class, options, trace),
    )
    failure = failure_of(trace, _cell_of(trace, own))
    if found:
        from jvmlab.views.exploration import headline, report

        notes = (*notes, report(found))
        failure = failure or next(map(headline, found.faults), None)
    return Run(trace, stdout, stderr, failure, notes, comparison, found)


def _launch_of(
    main_class: str,
    options: Options,
    entries: Sequence[Path],
    own: Sequence[Entry],
    write: Callable[[str, bytes], None],
) -> tuple[str, Options, Launch]:
    """With the notebook's paths, modules and sources, which may change the first two."""
    workspace = current()
    properties = (("notebook.dir", str(workspace.notebook_dir)), *options.properties)
    options = options._replace(
        properties=properties, agents=tuple(map(_with_full_path, options.agents))
    )
    class_path = search_order(workspace, entries, own)
    boot = _boot_class_path(options)
    sources = workspace.catalogue.texts(class_path)
    sources |= {without_module(entry.name): entry.origin.text for entry in own}
    given = module_path_of(options)
    main_class, options, modules = with_modules(workspace, main_class, options, given, own)
    how = execution.launch_for(options, class_path, boot, workspace.root, write, sources, modules)
    return main_class, options, how


def _entry_of(main_class: str, class_path: Sequence[Path]) -> Entry | None:
    """It is looked up, since a class that could not be defined is not in the trace."""
    found = (current().catalogue.at(place).get(main_class) for place in class_path)
    return next(filter(None, found), None)


def _once(note: str | None) -> list[str]:
    """A note about the kernel's surroundings would be the same under every cell."""
    if note is None or note in _said:
        return []
    _said.add(note)
    return [note]


def _cell_of(trace: Trace, own: Sequence[Entry]) -> set[str]:
    """The classes that count as the cell's: for a class compiled earlier, those of its cell."""
    if not own and trace.outcome.ending is Ending.EXIT:
        catalogue = current().catalogue
        mains = (catalogue.find(info) for info in trace.classes if info.name == trace.main_class)
        if main := next(mains, None):
            own = [entry for entry in catalogue if entry.origin is main.origin]
    return {without_module(entry.name) for entry in own}


def raise_if_failed(run: Run, options: Options) -> Run:
    """Raise an error if the run should fail its cell."""
    if run.trace.outcome.ending is Ending.INTERRUPTED:
        raise KeyboardInterrupt
    if run.comparison is not None and not run.comparison.agree:
        raise CheckFailed(str(run.comparison))
    if run.failure and options.raise_error:
        raise RunFailed(run.failure)
    return run
