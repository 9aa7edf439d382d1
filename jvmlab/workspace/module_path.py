"""Where a cell's modules are written, and which modules a compile or a run can see.

As with classes, the cell's own come first, then those of `-p`, then earlier cells'.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from jvmlab.common.errors import JvmlabError
from jvmlab.common.notation import listed
from jvmlab.workspace import store
from jvmlab.workspace.catalogue import Entry
from jvmlab.workspace.folders import MODULES
from jvmlab.workspace.job import Job
from jvmlab.workspace.module_source import DECLARATION, in_module, module_of
from jvmlab.workspace.notebook import Workspace


def homes_for(workspace: Workspace, job: Job, place: Path) -> dict[str, Path]:
    """The folder or jar of each of the cell's modules. `-d` works as it does for javac."""
    modules = list(dict.fromkeys(filter(None, (section.module for section in job.cell.sections))))
    if not modules:
        return {}
    if job.layout == "jdk8" or (job.release or 9) < 9:
        raise JvmlabError("Java 8 had no modules. Leave out --layout jdk8 and --release 8.")
    workspace.catalogue.modules.update(modules)
    if place == workspace.classes:
        return {module: workspace.modules / module for module in modules}
    option = f"-d {job.destination}"
    if loose := [name for name in job.cell.mentions if not module_of(name)]:
        raise JvmlabError(
            f"{option}: {loose[0] or 'the first statement'} is above the first module, and so on "
            "the class path. Move it below a declaration, or to a cell of its own."
        )
    if store.is_jar(place) and len(modules) > 1:
        raise JvmlabError(
            f"{option}: a jar holds one module, and this cell has {listed(modules)}. "
            "Give -d a folder, or give each module a cell."
        )
    others = [e for e in workspace.catalogue.declarations() if not e.origin.is_of(job.cell_id)]
    is_shared = len(modules) > 1 or any(entry.home.parent == place for entry in others)
    homes = {module: place / module if is_shared else place for module in modules}
    for other in others:
        if other.home == place and (is_shared or other.module not in modules):
            raise JvmlabError(
                f"{option}: that is module {other.module}, from {other.origin.label}. Give each "
                f"module its own place, such as -d mods/{other.module} and -d mods/{modules[0]}."
            )
    return homes


def is_on(entry: Entry, path: Collection[Path]) -> bool:
    """Whether a module path finds the module of this class."""
    return entry.home in path or entry.home.parent in path


def visible(workspace: Workspace, path: Sequence[Path]) -> dict[str, Entry]:
    """The declarations that cells have compiled, and that this module path or the notebook has."""
    declarations = workspace.catalogue.declarations()
    return {
        entry.module: entry
        for place in (workspace.modules, *reversed(path))
        for entry in declarations
        if is_on(entry, [place])
    }


def for_run(
    workspace: Workspace, entries: Sequence[Path], own: Iterable[Entry], roots: Iterable[str]
) -> list[Path]:
    """The module path. `java` reads every module on it, and one that is broken stops any program.

    So an earlier cell's module that has lost a package is left off, unless the `roots` need it.
    """
    known = {
        e.module: e for e in workspace.catalogue.declarations() if is_on(e, [workspace.modules])
    }
    ours = [entry.module for entry in own if entry.module in known]
    needed = [*dict.fromkeys([*ours, *roots])]
    for name in needed:
        if name in known:
            needed += known[name].module_source.requires.difference(needed)
    wanted = [e.home for name, e in known.items() if name in needed or _is_whole(e)]
    if known and len(wanted) == len(known):
        wanted = [workspace.modules]
    first = [known[name].home for name in ours] if entries else []
    return list(dict.fromkeys([*first, *entries, *wanted]))


def _is_whole(declaration: Entry) -> bool:
    folders = (declaration.home / p.replace(".", "/") for p in declaration.module_source.packages)
    return all(any(file.is_file() for file in folder.glob("*")) for folder in folders)


def folder_of(workspace: Workspace, module: str) -> str:
    """The folder of one of the notebook's modules, as `-d` would spell it."""
    if in_module(module, DECLARATION) in workspace.catalogue.at(workspace.classes):
        return f"{MODULES}/{module}"
    raise JvmlabError(f"The notebook has no module {module}. Run the cell that declares it first.")
