"""What to run and how: the one description that the model and HotSpot are both given."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from jvmlab.common.errors import JvmlabError

ALL_UNNAMED = "ALL-UNNAMED"
_NAME = r"[\w.$]+"
_TARGETS = rf"(?:{_NAME}|{ALL_UNNAMED})(?:,(?:{_NAME}|{ALL_UNNAMED}))*"


class Grant(NamedTuple):
    """A package that `--add-opens` or `--add-exports` gives to modules, or to the class path."""

    module: str
    package: str
    targets: tuple[str, ...] = (ALL_UNNAMED,)

    @classmethod
    def read(cls, text: str) -> Grant:
        """Raises ValueError, saying what it expects."""
        if not (found := re.fullmatch(rf"({_NAME})/({_NAME})=({_TARGETS})", text)):
            raise ValueError("MODULE/PACKAGE=TARGET, such as java.base/java.lang=ALL-UNNAMED")
        return cls(found[1], found[2], tuple(found[3].split(",")))

    def __str__(self) -> str:
        return f"{self.module}/{self.package}={','.join(self.targets)}"


class AddedReads(NamedTuple):
    """A module, and those that `--add-reads` lets it read."""

    module: str
    targets: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> AddedReads:
        """Raises ValueError, saying what it expects."""
        if not (found := re.fullmatch(rf"({_NAME})=({_TARGETS})", text)):
            raise ValueError("MODULE=TARGET, such as app=java.sql or app=ALL-UNNAMED")
        return cls(found[1], tuple(found[2].split(",")))

    def __str__(self) -> str:
        return f"{self.module}={','.join(self.targets)}"


@dataclass(frozen=True)
class Limits:
    """Counted, not timed, so that a result does not depend on the machine. None is no limit."""

    steps: int | None = 150_000_000  # bytecode instructions, roughly
    output: int | None = 1_000_000  # characters
    heap: int | None = 256 * 2**20  # bytes of live data, roughly
    threads: int | None = 2_000
    events: int | None = 200_000  # in the trace; with 0, nothing at all is recorded
    depth: int | None = 20_000  # frames on a thread's stack


class Observer:
    """Follows a run on the model, and may end it. `vm` is the model's `Machine`."""

    def stepped(self, vm: Any, steps: int) -> None:
        """Called after each time slice, and before long work in Python, with the steps so far."""

    def read_clock(self, vm: Any) -> None:
        """Called when the program reads the clock."""

    def read_input(self, vm: Any) -> None:
        """Called when the program has read what a person typed."""


@dataclass(frozen=True)
class Launch:
    """The equivalent of a `java` command line, up to the main class."""

    class_path: tuple[Path, ...] = ()  # folders and jars, with `lib/*` already expanded
    boot_class_path: tuple[Path, ...] = ()  # -Xbootclasspath/a
    directory: Path = field(default_factory=Path.cwd)  # what relative paths are relative to
    properties: Mapping[str, str] = field(default_factory=dict)
    module_path: tuple[Path, ...] = ()  # modules, and folders of modules
    main_module: str | None = None  # with it, an empty main class is the one that the module names
    add_modules: tuple[str, ...] = ()  # names, or ALL-MODULE-PATH and the like
    add_reads: tuple[AddedReads, ...] = ()
    add_opens: tuple[Grant, ...] = ()
    add_exports: tuple[Grant, ...] = ()
    assertions: bool = False
    agents: tuple[str, ...] = ()  # of -javaagent, each JAR or JAR=OPTIONS; the model refuses them
    launcher_agent: bool = False  # `program` is a jar with a Launcher-Agent-Class; refused too
    # For HotSpot alone: options that `java` is given as they are; and the words that tell it where
    # the program is, such as `-jar app.jar`, in place of `class_path` and the main class.
    java_options: tuple[str, ...] = ()
    program: tuple[str, ...] | None = None
    leaks: bool = False  # whether to find, at the end, what keeps each loader alive
    layout: str = "modules"  # or "jdk8"
    schedule: int = 0
    lines: bool = False  # whether the model records each line, with its frames and objects
    brief: bool = False  # the model records only what the explanation of an error needs
    limits: Limits = Limits()
    sources: Mapping[str, str] = field(default_factory=dict)  # Java text, by class name
    stdin: BinaryIO | None = None
    # Called with "out" or "err" and the bytes, as the program writes them. Text is UTF-8.
    write: Callable[[str, bytes], None] = lambda stream, data: None
    # Called with the name of each file that the model uses, and whether it is about to change it.
    watch_file: Callable[[str, bool], None] | None = None
    observer: Observer | None = None

    def __post_init__(self) -> None:
        """`java` does not start with these properties, and to ignore them would mislead."""
        if self.properties.get("java.endorsed.dirs"):
            raise JvmlabError(
                "-Djava.endorsed.dirs is not supported. JDK 9 removed it, and the JDK 8 layout "
                "does not imitate it."
            )
        if self.properties.get("java.ext.dirs") and self.layout != "jdk8":
            raise JvmlabError(
                "-Djava.ext.dirs is not supported, since JDK 9 removed the extension loader. "
                "Use -cp, or add --layout jdk8."
            )
