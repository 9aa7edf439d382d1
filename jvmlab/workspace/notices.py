"""What to tell a user after a run about cells and the working folder, which no trace holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from jvmlab.common.notation import listed
from jvmlab.trace.queries import chain_of
from jvmlab.trace.record import Trace
from jvmlab.workspace import classpath, module_path
from jvmlab.workspace.catalogue import Entry, Origin, Removal
from jvmlab.workspace.dependencies import Dependencies, TopLevel
from jvmlab.workspace.notebook import Workspace
from jvmlab.workspace.search import twins

_AT_END_OF_INPUT = {
    "java.util.NoSuchElementException",
    "java.lang.NumberFormatException",
    "java.lang.NullPointerException",
    "java.io.EOFException",
}
_MOST_STALE = 8  # classes that are told of in full


def files_in(workspace: Workspace) -> dict[str, object]:
    """The working folder's files, but for the class path."""
    classes = workspace.classes
    return classpath.stamps(classes.parent, skip=classes)


def files_written(workspace: Workspace, before: Mapping[str, object]) -> Iterator[str]:
    if written := sorted(n for n, stamp in files_in(workspace).items() if before.get(n) != stamp):
        yield (
            f"The program wrote {listed(written)} in the working folder, which is deleted with "
            "the kernel. `%jvmlab export DIR` copies it out."
        )


def cells_missed(workspace: Workspace, trace: Trace) -> Iterator[str]:
    """A class or a module that was not found because of the cell that declares it."""
    if trace.modules and not trace.modules.layers:
        from jvmlab.trace.module_errors import Refusal, refused
        from jvmlab.workspace import whereabouts

        if (fault := refused(trace.outcome.exception)) and fault.refusal is Refusal.NOT_FOUND:
            yield from islice(whereabouts.of_modules_cell(workspace, fault.module), 1)
    errors = chain_of(trace.outcome.exception)
    lost = [e.message or "" for e in errors if e.type == "java.lang.ClassNotFoundException"]
    for name in lost[-1:]:
        from jvmlab.workspace import whereabouts

        yield from islice(whereabouts.of_its_cell(workspace, name), 1)


def outside_module(workspace: Workspace, origin: Origin) -> Iterator[str]:
    """A listing is often pasted one file a cell, and then only its declaration is a module."""
    if origin.homes or origin.place != workspace.classes or not workspace.catalogue.modules:
        return
    packages = {section.package for section in origin.job.cell.sections}
    for entry in module_path.visible(workspace, ()).values():
        for package in sorted(packages & {entry.module, *entry.module_source.packages})[:1]:
            yield (
                f"This cell's package {package} is on the class path, and not in module "
                f"{entry.module}. A module's classes go in the cell that declares it."
            )


def input_missed(trace: Trace, has_stdin: bool) -> Iterator[str]:
    """An uncaught exception that input may prevent."""
    errors = list(chain_of(trace.outcome.exception))
    starved = errors and errors[-1].type in _AT_END_OF_INPUT and not has_stdin
    if starved and any("System.in" in source for source in trace.sources.values()):
        yield r"System.in is empty here. Give it text with --stdin 'one\ntwo'."


def copies_used(
    workspace: Workspace, trace: Trace, entries: Sequence[Path], own: Sequence[Entry]
) -> Iterator[str]:
    """A class that the notebook and a `-cp` entry both have."""
    doubled, ours = twins(workspace, entries), {entry.name for entry in own}
    loaded = list(dict.fromkeys(info.name for info in trace.classes if info.name in doubled))
    for entry in dict.fromkeys(doubled[name] for name in loaded):
        names = [name for name in loaded if doubled[name] == entry]
        if mine := [name for name in names if name in ours]:
            yield f"{listed(mine)}: this cell's version was used, not the one in -cp {entry.name}."
        if others := [name for name in names if name not in ours]:
            yield f"{listed(others)}: the version in -cp {entry.name} was used, not the notebook's."


class StaleClasses:
    """Names the stale ones among the classes that a JVM loads, each once."""

    def __init__(self, workspace: Workspace, dependencies: Dependencies | None = None) -> None:
        self._workspace, self._dependencies = workspace, dependencies
        self._clock = workspace.catalogue.clock
        self._checked: set[TopLevel] = set()

    def among(self, used: Iterable[Entry | None]) -> list[str]:
        """It looks at all that these classes name too, through any chain."""
        if not (users := [TopLevel(e.origin, e.top_level) for e in used if e]):
            return []
        workspace = self._workspace
        if self._dependencies is None or self._clock != workspace.catalogue.clock:
            self._dependencies, self._clock = Dependencies(workspace), workspace.catalogue.clock
        dependencies = self._dependencies
        needed = dependencies.needed_by(users, skip=self._checked)
        self._checked.update(needed)
        stale = [top for top in needed if top.name in dependencies.stale(top.origin)]
        lines = [_why_stale(workspace, dependencies, top) for top in stale[:_MOST_STALE]]
        if others := [top.name for top in stale[_MOST_STALE:]]:
            lines.append(f"Also stale: {listed(others, 100)}.")
        return lines


def _why_stale(workspace: Workspace, dependencies: Dependencies, stale: TopLevel) -> str:
    origin, name = stale
    cause = dependencies.stale(origin)[name]
    if isinstance(cause, Path):
        return (
            f"{name}, from {origin.label}, was compiled before -cp {cause.name} changed. "
            f"{name} may be stale: run its cell again."
        )
    if (now := dependencies.current(origin, cause)) is None:
        places = origin.place, *origin.job.class_path, workspace.classes
        removals = (workspace.catalogue.removal(place, cause) for place in places)
        removal = next(filter(None, removals), Removal("another cell"))
        if removal.deleted:
            return (
                f"{name}, from {origin.label}, was compiled against {cause}, which has been gone "
                f"since {removal.label} was deleted. "
                f"Compile {cause} again, then the cell of {name}."
            )
        return (
            f"{name}, from {origin.label}, was compiled against {cause}, which has been gone "
            f"since {removal.label} was run. Compile {cause} again, then the cell of {name}."
        )
    if cause not in origin.seen:
        return (
            f"{name}, from {origin.label}, was compiled before {now.origin.label} declared "
            f"{cause}, and uses another class of that name. {name} is stale: run its cell again."
        )
    return (
        f"{name}, from {origin.label}, was compiled against an older version of {cause}, which "
        f"{now.origin.label} has replaced. {name} is stale: run its cell again."
    )
