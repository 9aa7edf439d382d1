"""The layers and modules of a run. Packages and classes have dots."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class ModuleId:
    """A loader has at most one module of each name. With no name, this is its unnamed module."""

    name: str | None = None
    loader: int | None = None  # None if it is not known; with no name either, every unnamed module


class Relation(StrEnum):
    """What one module may have to do before code can reach across modules."""

    READS = "reads"
    EXPORTS = "exports"
    OPENS = "opens"
    USES = "uses"


@dataclass(frozen=True, slots=True)
class Edge:
    """`source` reads `target`, exports or opens a package to `target`, or uses a service."""

    relation: Relation
    source: ModuleId
    target: ModuleId | None = None  # None is every module
    subject: str | None = None  # the package or the service


class ModuleKind(StrEnum):
    NORMAL = "normal"
    OPEN = "open"
    AUTOMATIC = "automatic"


@dataclass(frozen=True, slots=True)
class Requirement:
    name: str
    transitive: bool = False
    static: bool = False


@dataclass(frozen=True, slots=True)
class Directive:
    """An `exports` or an `opens` with the modules after `to`, or a `provides` with its classes."""

    subject: str
    names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Declaration:
    """What a module's descriptor says."""

    name: str
    kind: ModuleKind = ModuleKind.NORMAL
    version: str | None = None
    location: str | None = None  # the folder or jar, as a path or a URL
    packages: tuple[str, ...] = ()
    requires: tuple[Requirement, ...] = ()
    exports: tuple[Directive, ...] = ()
    opens: tuple[Directive, ...] = ()
    uses: tuple[str, ...] = ()
    provides: tuple[Directive, ...] = ()


@dataclass(frozen=True, slots=True)
class DefinedModule:
    """One of the program's modules, as its layer defined it. `grant` events add to it."""

    declaration: Declaration
    loader: int
    reads: tuple[ModuleId, ...] = ()  # as resolved, with the JDK's and those that are implied


@dataclass(frozen=True, slots=True)
class LayerInfo:
    parents: tuple[int, ...] = ()  # earlier layers; the empty layer is left out
    modules: tuple[DefinedModule, ...] = ()
    jdk: tuple[str, ...] = ()  # the names of the JDK's modules in it


@dataclass(frozen=True, slots=True)
class ModuleGraph:
    layers: tuple[LayerInfo, ...] = ()  # the boot layer first; none if that could not be made
    path: tuple[str, ...] = ()  # the module path
    main: str | None = None  # the module that -m names
    added: tuple[str, ...] = ()  # by --add-modules
    options: tuple[Edge, ...] = ()  # from --add-reads, --add-exports and --add-opens
