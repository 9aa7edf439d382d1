"""What the loaders' paths held after a run in which something failed. `classpath/` gathers it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from jvmlab.trace.events import Location
from jvmlab.trace.modules import Declaration
from jvmlab.trace.record import Trace


class Obstacle(StrEnum):
    """Why a loader that searches a copy's entry does not find it there."""

    NOT_MULTI_RELEASE = "not multi-release"  # it is under META-INF/versions/ in a plain jar
    LATER_RELEASE = "later release"  # it is there for a later JDK
    VERSIONED_FOLDER = "versioned folder"  # it is under META-INF/versions/, and not in a jar
    SUBFOLDER = "subfolder"  # its packages begin in a folder of the jar
    INNER_JAR = "inner jar"  # file is a jar within the jar
    INSIDE_PACKAGE = "inside package"  # the entry is one of its package's own folders
    MISPLACED = "misplaced"  # its folders do not spell its package
    SOURCE = "source"  # file is its source, not its class file
    OTHER_NAME = "other name"  # file is the name of a class that has the same simple name
    PACKAGE_ONLY = "package only"  # the entry has other classes of its package


@dataclass(frozen=True, slots=True)
class MemberInfo:
    name: str
    descriptor: str
    access: int = 0


@dataclass(frozen=True, slots=True)
class Copy:
    """A place that has a class which an error is about, or nearly has it."""

    name: str
    entry: str  # a folder or a jar; for one of the JDK's classes, its module
    loader: int | None = None  # whose path has the entry; None if no loader's has
    obstacle: Obstacle | None = None
    file: str = ""  # within the entry, if there is an obstacle
    in_jdk: bool = False
    in_folder: bool = False
    access: int = 0
    supertypes: tuple[str, ...] = ()  # all of them, as far as they were found
    members: tuple[MemberInfo, ...] = ()  # its own and inherited ones, of the names in errors
    uses: tuple[MemberInfo, ...] = ()  # its references to members of those names
    module: str | None = None  # the resolved module of the program's that has its package


class Flaw(StrEnum):
    MISSING = "missing"
    FOREIGN = "foreign"  # missing, and spelt as on another machine
    DAMAGED = "damaged"  # a file that Java cannot open as a jar
    BESIDE_NOTEBOOK = "beside notebook"  # missing from the current directory, but not from there
    NO_MODULE = "no module"  # an entry of the module path that is no module, and holds none
    RESOURCE = "resource"  # missing from the current directory, but on the class path


@dataclass(frozen=True, slots=True)
class BadPath:
    """An entry of a loader's path, or else a file that the program failed to open."""

    path: str
    flaw: Flaw
    loader: int | None = None
    named_by: str | None = None  # the jar whose manifest names the entry
    found_at: str | None = None  # for a class file: its real path from the current directory


@dataclass(frozen=True, slots=True)
class Need:
    """A member that makes the verifier, or reflection, load a class that was not found."""

    name: str  # of the missing class
    by: int  # the class that declares the member
    member: MemberInfo
    line: int | None = None
    # For the verifier: it checks that a `source` may be used as a `target`.
    source: str | None = None
    target: str | None = None
    in_catch: bool = False


@dataclass(frozen=True, slots=True)
class Provider:
    """A line of a file in META-INF/services, or of one that was meant to be.

    With no `file`, it is a class on a loader's path that implements the service.
    """

    service: str
    name: str  # empty if the file names no class
    entry: str
    file: str
    line: int
    loader: int | None = None  # as in `Copy`


class Where(StrEnum):
    MODULE_PATH = "module path"
    CLASS_PATH = "class path"
    NEARBY = "nearby"  # on no path
    JDK = "jdk"


@dataclass(frozen=True, slots=True)
class FoundModule:
    """A module that is in none of the program's layers, or one of the JDK's that an error names."""

    declaration: Declaration
    where: Where


class Start(StrEnum):
    """How the program was started, which decides how its class path can be changed."""

    CLASS = "class"
    JAR = "jar"
    NOTEBOOK = "notebook"


@dataclass(frozen=True, slots=True)
class Findings:
    directory: str = ""  # the program's current directory
    start: Start = Start.CLASS
    cells: str = ""  # the folder of a notebook's classes
    names: tuple[str, ...] = ()  # the classes and services that were looked for
    copies: tuple[Copy, ...] = ()  # those of one loader are in the order of its search
    bad_paths: tuple[BadPath, ...] = ()
    needs: tuple[Need, ...] = ()
    providers: tuple[Provider, ...] = ()
    lambdas: tuple[Location, ...] = ()  # the bodies in the classes that stuck threads wait for
    modules: tuple[FoundModule, ...] = ()
    hidden: tuple[Copy, ...] = ()  # classes of the class path in the packages of a `module`

    def copies_of(self, name: str) -> list[Copy]:
        return [copy for copy in self.copies if copy.name == name]


def findings_of(trace: Trace) -> Findings:
    return trace.findings or Findings()


def services_file(service: str) -> str:
    return f"META-INF/services/{service}"
