"""Compile a cell into the workspace, so that old code never runs unnoticed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from jvmlab.classfile.descriptors import is_short_for
from jvmlab.classfile.parser import parse
from jvmlab.classfile.structure import Access
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.locate import find_jdk
from jvmlab.workspace import classpath, module_path, notices, store
from jvmlab.workspace.catalogue import Entry, Origin, Removal
from jvmlab.workspace.dependencies import Dependencies
from jvmlab.workspace.diagnostics import CompileError
from jvmlab.workspace.job import Job
from jvmlab.workspace.module_source import is_declaration, without_module
from jvmlab.workspace.notebook import Workspace
from jvmlab.workspace.rebuild import Rebuild

_REMEMBERED = 64  # compiles
_MAIN = b"\x00\x04main"  # as the constant pool holds the name


@dataclass(frozen=True)
class Built:
    entries: Sequence[Entry]
    warnings: str = ""
    notes: tuple[str, ...] = ()  # which other cells were compiled again, or are stale
    dependencies: Dependencies | None = None  # as they are after the compile

    @property
    def top_level(self) -> list[str]:
        return [entry.name for entry in self.entries if entry.name == entry.top_level]

    @property
    def modules(self) -> list[str]:
        return list(dict.fromkeys(entry.module for entry in self.entries if entry.module))

    def choose_main(self, wanted: str | None, first: bool = False) -> str | None:
        """The class to run, after its module if it has one.

        Any method named `main` counts, so that a mistyped one is reported.
        """
        if wanted is not None:
            names = [entry.name for entry in self.entries]
            name = wanted if wanted in names else classpath.class_name(wanted)
            short = [n for n in names if is_short_for(name, without_module(n))]
            return short[0] if name not in names and len(short) == 1 else name
        ranks = {entry.name: rank for entry in self.entries if (rank := _rank_as_main(entry))}
        best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
        if len(best) > 1 and not first:
            raise JvmlabError(
                f"Several classes have a main: {', '.join(best[:10])}. They are compiled; "
                f"choose one with --main {best[0]}, or none with --no-run."
            )
        return best[0] if best else None


def _rank_as_main(entry: Entry) -> tuple[bool, ...] | None:
    if _MAIN not in entry.data:
        return None
    file = parse(entry.data)
    mains = [method for method in file.methods.values() if method.name == "main"]
    if not mains:
        return None
    usual = Access.PUBLIC | Access.STATIC
    proper = any(
        m.descriptor == "([Ljava/lang/String;)V" and m.access & usual == usual for m in mains
    )
    public = bool(file.access & Access.PUBLIC) and entry.name == entry.top_level
    return bool(entry.wrapper), proper, public, entry.name.rpartition(".")[2] == "Main"


def build(workspace: Workspace, job: Job, runs: bool = False, main: str | None = None) -> Built:
    """Compile the cell, and the stale cells that it needs, and put the classes in place.

    If the cell itself does not compile, raise, and leave no class that it names. `runs` says that
    its main, or the class `main`, will be run.
    """
    key = job.cell.text, job.destination, job.cell_id, job.options, find_jdk(), main
    place = workspace.place(job.destination)
    origin, rebuild = Origin(job, place, job.label), Rebuild(workspace, place)
    state, built = workspace.recent.pop(key, (None, None))
    try:
        origin.homes = module_path.homes_for(workspace, job, place)
        partners = rebuild.prepare(origin)
        if built and state == _state(workspace, place, job) and _in_place(workspace, built):
            origin, warnings = built.entries[0].origin, built.warnings
            origin.label = job.label
        else:
            state, warnings = None, rebuild.compile(origin, partners)
    except BaseException as failure:
        remove_cell(workspace, job)
        if isinstance(failure, CompileError):
            names = job.cell.declared.keys() & job.cell.mentions
            workspace.catalogue.waiting |= {(place, name): origin for name in sorted(names)}
        raise
    if state is None and origin.homes and store.is_jar(place):
        _name_main_class(workspace, origin, main)
    runs = runs and (bool(main) or any(_MAIN in e.data for e in _entries(workspace, origin)))
    rebuild.finish(origin, runs, main)
    built = Built(
        _entries(workspace, origin),
        warnings,
        (*rebuild.notes(), *notices.outside_module(workspace, origin)),
    )
    if built.entries:
        fresh = state is None or built.notes
        workspace.recent[key] = _state(workspace, place, job) if fresh else state, built
    if len(workspace.recent) > _REMEMBERED:
        del workspace.recent[next(iter(workspace.recent))]
    return replace(built, dependencies=rebuild.dependencies)


def _name_main_class(workspace: Workspace, origin: Origin, wanted: str | None) -> None:
    """A modular jar names its main class, so that `-m MODULE` is enough."""
    from jvmlab.classfile.main_class import with_main_class

    entries = _entries(workspace, origin)
    if main := Built(entries).choose_main(wanted, first=True):
        old = next(entry for entry in entries if is_declaration(entry.name))
        new = replace(old, data=with_main_class(old.data, without_module(main)))
        workspace.catalogue.replace([old], [new], Removal(origin.label))


def _entries(workspace: Workspace, origin: Origin) -> list[Entry]:
    return [e for e in workspace.catalogue.at(origin.place).values() if e.origin is origin]


def remove_cell(workspace: Workspace, job: Job) -> None:
    """Remove the classes that a cell made before, and those that it names."""
    catalogue = workspace.catalogue
    with suppress(JvmlabError):  # the failure that brought us here is the one to report
        try:
            place, names = workspace.place(job.destination), job.cell.named()
        except JvmlabError:
            place, names = Path(), set()
        catalogue.failed.setdefault(job.cell_id, set()).update(names)
        fragments = {(s.module, s.runs) for s in job.cell.sections if s.loose}
        names |= {
            e.name for e in catalogue.at(place).values() if (e.module, e.wrapper) in fragments
        }
        old = catalogue.superseded(place, names, job.cell_id)
        catalogue.stop_waiting(place, names, job.cell_id)
        catalogue.replace(old, [], Removal(job.label))


def _state(workspace: Workspace, place: Path, job: Job) -> object:
    """All that a compile can see. Python and Java code may have changed the files, too."""
    entries = dict.fromkeys([place, workspace.classes, *job.class_path])
    if job.sees_modules:
        entries |= dict.fromkeys([workspace.modules, *job.module_path])
    files = [classpath.version(entry) for entry in entries]
    return workspace.catalogue.clock, hash(repr([files, workspace.catalogue.failed]))


def _in_place(workspace: Workspace, built: Built) -> bool:
    return all(workspace.catalogue.at(e.place).get(e.name) is e for e in built.entries)
