"""The one table of options, shared by the magics, the command line and `jvmlab.run`."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

from jvmlab.common.errors import grading
from jvmlab.jdk.launch import AddedReads, Grant, Limits

_LIMITS = Limits()
_OF_MODEL = ("layout", "check", "lines", "schedule", "max_steps", "max_depth")


class Options(NamedTuple):
    """What the user asked for. A limit of 0 is no limit."""

    destination: str | None = None
    class_path: tuple[str, ...] = ()
    variable: str | None = None
    show: tuple[str, ...] = ()
    only: str | None = None
    part: str | None = None
    main: str | None = None
    run: bool = True
    raise_error: bool = True
    check: bool = False
    explain: bool = True
    loader: str | None = None
    engine: str = "auto"
    layout: str = "modules"
    release: int | None = None
    properties: tuple[tuple[str, str], ...] = ()
    assertions: bool = True
    boot_class_path: tuple[str, ...] = ()
    module_path: tuple[str, ...] = ()  # each may hold several entries, as for `java`
    add_modules: tuple[str, ...] = ()  # each may hold several names, with commas between
    module_version: str | None = None
    add_reads: tuple[AddedReads, ...] = ()
    add_opens: tuple[Grant, ...] = ()
    add_exports: tuple[Grant, ...] = ()
    agents: tuple[str, ...] = ()  # each is JAR or JAR=OPTIONS
    jar_with_agent: str | None = None  # that of -jar, if its manifest has the JVM start an agent
    java_options: tuple[str, ...] = ()  # those that only `java` knows, for HotSpot
    leaks: bool = False
    lines: bool = False
    rewrite: bool = True
    stdin: str | bytes | None = None
    schedule: int | str = 0  # a seed, or a schedule that a search has spelt out
    explore: bool | None = None  # None is a short search, after the run
    max_schedules: int = 2_000
    early_timeouts: bool = False
    spurious_wakeups: bool = False
    max_steps: int = _LIMITS.steps or 0
    max_output: int = _LIMITS.output or 0
    max_heap: int = _LIMITS.heap or 0
    max_threads: int = _LIMITS.threads or 0
    max_events: int = _LIMITS.events or 0
    max_depth: int = _LIMITS.depth or 0
    time_limit: int | None = None  # by default, as the engine was chosen: see execution.py
    encoding: str = "utf-8"
    source_path: tuple[str, ...] = ()
    trace: str | None = None
    jar: str | None = None
    module: str | None = None  # MODULE or MODULE/CLASS
    output: str | None = None
    json: bool = False
    verify: bool = False
    puzzles: int = 8
    level: int | None = None
    seed: str = ""
    instructor: bool = False
    help: bool = False
    words: tuple[str, ...] = ()  # what is not an option: a class, a file
    args: tuple[str, ...] = ()  # for `main`
    given: frozenset[str] = frozenset()  # the fields that an option or a keyword has set

    @property
    def main_module(self) -> str | None:
        return self.module and self.module.partition("/")[0]

    @property
    def main_in_module(self) -> str:
        """The class that `-m` names. It is empty if the module is to say."""
        return (self.module or "").partition("/")[2]

    @property
    def names_modules(self) -> bool:
        edges = self.add_reads or self.add_exports or self.add_opens
        return bool(self.module_path or self.module or self.add_modules or edges)

    @property
    def added_modules(self) -> tuple[str, ...]:
        return tuple(name for names in self.add_modules for name in names.split(",") if name)

    @property
    def needs_model(self) -> bool:
        """Whether `--engine auto` must keep to the model, for a mark or for what was asked."""
        return (
            grading()
            or any(getattr(self, field) != Options._field_defaults[field] for field in _OF_MODEL)
            or not self.given.isdisjoint({"schedule", "max_steps", "max_depth"})
            or not {"statics", "steps"}.isdisjoint(self.show)
            or bool(self.explore)
        )

    @property
    def limits(self) -> Limits:
        return Limits(
            steps=self.max_steps or None,
            output=self.max_output or None,
            heap=self.max_heap or None,
            threads=self.max_threads or None,
            events=self.max_events or None,
            depth=self.max_depth or None,
        )


class Command(Enum):
    JAVACLASS = "%%javaclass"
    JAVARUN = "%javarun"
    JAVAP = "%javap"
    JAVARESOURCE = "%%javaresource"
    JVMLAB = "%jvmlab"
    RUN = "jvmlab run"
    RECORD = "jvmlab record"
    DRAW = "jvmlab draw"
    CLASSPATH = "jvmlab classpath"
    WHY = "jvmlab why"
    DOCTOR = "jvmlab doctor"
    INIT = "jvmlab init"
    PUZZLES = "jvmlab puzzles"


class Form(Enum):
    FLAG = auto()  # --check
    SEPARATE = auto()  # --show init, or --show=init
    JOINED = auto()  # -Dkey=value


class Option(NamedTuple):
    names: tuple[str, ...]
    field: str
    commands: tuple[Command, ...]
    help: str
    metavar: str = ""
    read: Callable[[str], Any] = str  # raises ValueError, saying what it expects
    form: Form = Form.SEPARATE
    repeats: bool = False
    choices: Callable[[], tuple[str, ...]] = tuple

    @property
    def usage(self) -> str:
        return self.names[0] + (" " if self.form is Form.SEPARATE else "") + self.metavar


def view_names() -> tuple[str, ...]:
    from jvmlab.views import VIEWS

    return tuple(dict.fromkeys([*VIEWS, "steps", "none"]))


def read_views(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(re.findall(r"[^,，\s]+", text)))
    if names == ("none",):
        return ()
    if not names or "none" in names or not set(names) <= set(view_names()):
        raise ValueError(f"any of {','.join(view_names()[:-1])}, or none")
    return names


def _number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}|[0-9]{1,3}([_,][0-9]{3}){1,5}", text):
        raise ValueError("a whole number, 0 or more")
    return int(text.replace(",", ""))


def _schedule(text: str) -> int | str:
    from jvmlab.trace import schedules

    try:
        return schedules.spell(schedules.read(text)) if ":" in text else _number(text)
    except ValueError:
        raise ValueError("a whole number, or a schedule from --explore, such as 3:1,5:2") from None


def _size(text: str) -> int:
    if not (found := re.fullmatch(r"([0-9]{1,18})([kmg]?)", text.lower())):
        raise ValueError("a size in bytes, such as 512m")
    return int(found[1]) << 10 * ["", "k", "m", "g"].index(found[2])


def _release(text: str) -> int:
    return _number(text.removeprefix("1."))


def _property(text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not key:
        raise ValueError("key=value, with no space after -D")
    return key, value


def _variable(text: str) -> str:
    import keyword

    if not text.isidentifier() or keyword.iskeyword(text):
        raise ValueError("the name of a Python variable")
    return text


def _path(text: str) -> str:
    if not text or "\0" in text:
        raise ValueError("a path")
    return text


def _matching(pattern: str, expected: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(expected)
        return text

    return read


_main_module = _matching(
    r"[^-/\0][^/\0]*(/[^\0]+)?", "MODULE or MODULE/CLASS, such as app/com.example.Main"
)
_module_version = _matching(r"\d[\w.+-]*", "a version that begins with a digit, such as 1.0")
_module_names = _matching(r",*[\w$][\w.$,-]*", "the names of modules, with commas between")


def _trace_file(text: str) -> str:
    """If `--trace` is mistaken for a flag, the program's own file must not be overwritten."""
    if text.lower().endswith((".java", ".class", ".jar")):
        raise ValueError("the file to write, such as trace.json")
    return _path(text)


def _flag(names: str, field: str, value: bool, commands: tuple[Command, ...], help: str) -> Option:
    return Option(tuple(names.split()), field, commands, help, "", lambda _: value, Form.FLAG)


def _choice(name: str, choices: tuple[str, ...], help: str) -> Option:
    def read(text: str) -> str:
        if text not in choices:
            raise ValueError(" or ".join(choices))
        return text

    return Option((f"--{name}",), name, _RUNS, help, name.upper(), read, choices=lambda: choices)


def _limit(name: str, help: str, read: Callable[[str], int] = _number) -> Option:
    return Option((f"--{name}",), name.replace("-", "_"), _RUNS, f"{help}; 0 for none", "N", read)


def _encoding(text: str) -> str:
    try:
        "a".encode(text)
    except (LookupError, ValueError):
        raise ValueError("the name of an encoding, such as gbk") from None
    return text


_CELL = (Command.JAVACLASS,)
_MAGICS = (*_CELL, Command.JAVARUN)
_RUNS = (*_MAGICS, Command.RUN)
_COMPILES = (*_CELL, Command.RUN)
_DRAWS = (*_RUNS, Command.DRAW)
_TRACES = (*_RUNS, Command.RECORD)
_QUOTES = (Command.RUN, Command.RECORD, Command.DRAW, Command.WHY)
_CHECKS = (Command.CLASSPATH, Command.JVMLAB)

# fmt: off
TABLE = (
    Option(("-d",), "destination", (*_CELL, Command.JAVARESOURCE),
           "write to this folder or .jar in the working folder, off the class path", "DIR", _path),
    Option(("-cp", "-classpath", "--class-path"), "class_path", (*_RUNS, Command.JAVAP, *_CHECKS),
           "one more folder, jar or lib/*; may be repeated", "PATH", _path, repeats=True),
    Option(("-jar",), "jar", (Command.JAVARUN, Command.RUN),
           "run the Main-Class of this jar", "FILE", _path),
    Option(("-p", "--module-path"), "module_path", (*_RUNS, *_CHECKS),
           "one more module, or folder of modules; may be repeated", "PATH", _path, repeats=True),
    Option(("-m", "--module"), "module", (*_RUNS, *_CHECKS),
           "run this module's main class, or MODULE/CLASS", "MODULE", _main_module),
    Option(("-m", "--module"), "module", (Command.JAVARESOURCE,),
           "write into this module of the notebook", "MODULE", _main_module),
    Option(("--module-version",), "module_version", _COMPILES,
           "give the modules that are compiled this version", "VERSION", _module_version),
    Option(("--add-modules",), "add_modules", (*_RUNS, *_CHECKS),
           "resolve these modules too, or ALL-MODULE-PATH", "NAMES", _module_names, repeats=True),
    Option(("-o",), "variable", _MAGICS, "bind the Run to a Python variable", "NAME", _variable),
    Option(("-o", "--output"), "output", (Command.DRAW,),
           "write to this file, in the format of its suffix; else print as text", "FILE", _path),
    Option(("--show",), "show", _DRAWS, "the views to draw, with commas between; or none", "VIEWS",
           read_views, choices=view_names),
    Option(("--only",), "only", _DRAWS,
           "draw only the classes whose names match", "PATTERN"),
    Option(("--part",), "part", (Command.JAVAP,),
           "open at this part: pool, fields, attributes or a method's name", "PART"),
    Option(("--main",), "main", _COMPILES, "choose among several mains", "CLASS"),
    _flag("--no-run", "run", False, _CELL, "only compile"),
    _flag("--no-raise-error", "raise_error", False, _MAGICS,
          "a program that fails does not fail the cell"),
    _flag("--no-explain", "explain", False, (Command.RUN,), "add no explanation to an error"),
    Option(("--loader",), "loader", (Command.WHY,), "ask about this loader's class", "LOADER"),
    _flag("--check", "check", True, _RUNS, "also run on HotSpot, and fail if the two differ"),
    _choice("engine", ("auto", "model", "hotspot"),
            "model, hotspot for the real JVM, or auto to let the program decide"),
    _flag("--lines", "lines", True, _RUNS,
          "record each line, with its frames and objects, for the step-through"),
    _flag("--leaks", "leaks", True, _TRACES, "at the end, find what keeps each loader alive"),
    _flag("--no-rewrite", "rewrite", False, _TRACES,
          "on HotSpot, change none of the program's classes, and so record no causes"),
    _choice("layout", ("modules", "jdk8"), "modules, or jdk8 for the built-in loaders of JDK 8"),
    Option(("--release",), "release", _COMPILES, "compile for this version of Java", "N", _release),
    Option(("-D",), "properties", _RUNS, "set a system property", "key=value", _property,
           Form.JOINED, repeats=True),
    _flag("-ea -enableassertions", "assertions", True, _RUNS, "turn assertions on"),
    _flag("-da -disableassertions", "assertions", False, _RUNS, "turn assertions off"),
    Option(("-Xbootclasspath/a:",), "boot_class_path", _RUNS,
           "give the bootstrap loader a folder or jar", "PATH", _path, Form.JOINED, repeats=True),
    Option(("--add-reads",), "add_reads", (*_RUNS, *_CHECKS),
           "let a module read others: MODULE=TARGET, where TARGET may be ALL-UNNAMED", "SPEC",
           AddedReads.read, repeats=True),
    Option(("-javaagent:",), "agents", _RUNS, "on HotSpot, start the agent in this jar before main",
           "JAR[=OPTIONS]", _path, Form.JOINED, repeats=True),
    Option(("--add-opens",), "add_opens", (*_RUNS, *_CHECKS),
           "let reflection into a package: MODULE/PACKAGE=TARGET", "SPEC", Grant.read,
           repeats=True),
    Option(("--add-exports",), "add_exports", (*_RUNS, *_CHECKS),
           "let javac and the program use an internal package; as for --add-opens", "SPEC",
           Grant.read, repeats=True),
    Option(("--stdin",), "stdin", _RUNS, r"what System.in holds; \n ends a line", "TEXT",
           lambda text: text.replace(r"\n", "\n")),
    Option(("--schedule",), "schedule", _RUNS,
           "pick another interleaving of threads, or replay one that --explore gave", "N",
           _schedule),
    _flag("--explore", "explore", True, _RUNS,
          "try every schedule, for deadlocks, exceptions and data races"),
    _flag("--no-explore", "explore", False, _MAGICS, "do not search at all, not even briefly"),
    _flag("--early-timeouts", "early_timeouts", True, _RUNS,
          "in a search, a timeout may expire at any moment"),
    _flag("--spurious-wakeups", "spurious_wakeups", True, _RUNS,
          "in a search, each thread may wake once without a reason"),
    _limit("max-schedules", "the budget of --explore, in schedules of an ordinary length"),
    _limit("max-steps", "the limit on steps, which are roughly bytecode instructions"),
    _limit("max-output", "the limit on characters printed"),
    _limit("max-heap", "the limit on live data, in bytes or as 512m", _size),
    Option(("-Xmx",), "max_heap", _RUNS, "the same as --max-heap", "SIZE", _size, Form.JOINED),
    _limit("max-threads", "the limit on threads"),
    _limit("max-depth", "the limit on frames on a stack"),
    _limit("max-events", "the limit on events in the trace")._replace(commands=_TRACES),
    _limit("time-limit", "the limit on a run on HotSpot, in seconds"),
    Option(("--source-path", "-sourcepath"), "source_path", _QUOTES,
           "a folder or jar with the program's sources; may be repeated", "PATH", _path,
           repeats=True),
    Option(("--encoding", "-encoding"), "encoding", _QUOTES,
           "the encoding of the sources, if it is not UTF-8", "NAME", _encoding),
    Option(("-o", "--output"), "output", (Command.RECORD,),
           "save the traces in this folder", "DIR", _path),
    Option(("--trace",), "trace", (Command.RUN,), "save the trace as JSON", "FILE", _trace_file),
    _flag("--json", "json", True, _CHECKS, "print all that the check found, as JSON"),
    _flag("--verify", "verify", True, _CHECKS, "verify all bytecode, even of a large class path"),
    Option(("-o", "--output"), "output", (Command.PUZZLES,),
           "write to this folder; else to the current one", "DIR", _path),
    Option(("--count",), "puzzles", (Command.PUZZLES,), "how many puzzles; 8 by default", "N",
           _number),
    Option(("--level",), "level", (Command.PUZZLES,),
           "from 1 to 5; by default they rise from 1 to 4", "N", _number),
    Option(("--seed",), "seed", (Command.PUZZLES,),
           "any text; another gives the same students new puzzles", "TEXT"),
    _flag("--instructor", "instructor", True, (Command.INIT,),
          "write the nbgrader course, with its solutions"),
    _flag("--help -h", "help", True, tuple(Command), "show this help"),
)
# fmt: on


def options_of(command: Command) -> list[Option]:
    return [option for option in TABLE if command in option.commands]


def describe(command: Command) -> str:
    """The command's options, one a line."""
    return "\n".join(f"  {option.usage:<24}{option.help}" for option in options_of(command))
