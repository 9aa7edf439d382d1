"""Where in the notebook a name is, when javac or a loader has not found it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from jvmlab.classfile.descriptors import is_short_for
from jvmlab.common.notation import listed
from jvmlab.jdk.locate import Jdk
from jvmlab.workspace import outside_names
from jvmlab.workspace.catalogue import Entry
from jvmlab.workspace.cell import Cell, read_cell
from jvmlab.workspace.module_source import DECLARATION, in_module, module_of, without_module
from jvmlab.workspace.notebook import Workspace
from jvmlab.workspace.parts import Kind

_SYMBOL = re.compile(
    r"symbol: +(?P<kind>variable|class|method) (?P<name>[\w$]+).*(?:\n +location: (?P<within>.*))?"
    r"|error: package (?P<package>[\w$.]+) does not exist"
)
_MOST = 12  # names in one log


def of_symbols(
    workspace: Workspace, jdk: Jdk, log: str, cell: Cell, cell_id: str | None
) -> list[str]:
    """A line for each name that javac cannot find, and of which something is known."""
    on_path = workspace.catalogue.at(workspace.classes).values()
    others = [entry for entry in on_path if not entry.origin.is_of(cell_id)]
    imported = {t.text for s in cell.sections for p in s.of(Kind.IMPORT) for t in p.tokens}
    symbols = list({found[0]: found for found in _SYMBOL.finditer(log)}.values())
    unqualified = (s for s in symbols if not (s["within"] or "").startswith("variable "))
    methods = [found["name"] for found in unqualified if found["kind"] == "method"]
    told: dict[str, None] = {}
    unknown = []
    if methods or "@Override" in log or "invalid method declaration" in log:
        told |= dict.fromkeys(outside_names.of_loader_methods(jdk, cell, methods))
    for found in symbols[:_MOST]:
        name, within = found["name"] or found["package"], found["within"] or ""
        if within.startswith("package "):
            name = f"{within.removeprefix('package ')}.{name}"
        elif (hint := outside_names.of_annotation(jdk, cell, name)) and not _is_known(
            workspace, name
        ):
            told[hint] = None
            continue
        elif within.startswith("variable ") or found["name"] in (*imported, *cell.declared):
            continue  # an object's member, or a name whose meaning this cell has fixed
        if found["kind"] == "method":
            lines = _of_loose_member(others, name, within)
        else:
            lines = _of_symbol(workspace, jdk, cell, others, name, within)
        if line := next(lines, None):
            told[line] = None
        elif found["kind"] != "method":
            unknown.append(name)
    told |= dict.fromkeys(outside_names.of_imports(jdk, cell, unknown))
    for name in re.findall(r"error: module not found: (\S+)", log)[:_MOST]:
        told |= dict.fromkeys(islice(_of_module(workspace, name), 1))
    if _SYMBOL.search(log):
        told |= dict.fromkeys(islice(_files_begun_by_imports(cell), _MOST))
    return list(told)


def _files_begun_by_imports(cell: Cell) -> Iterator[str]:
    for first in (section.parts[0] for section in cell.sections[1:]):
        if first.kind is Kind.IMPORT:
            line = cell.lines.number_at(first.tokens[0].start)
            yield (
                f"The import on line {line} follows a class, so it begins a new file, "
                "in no package and with its own imports."
            )


def _of_symbol(
    workspace: Workspace, jdk: Jdk, cell: Cell, others: list[Entry], name: str, within: str
) -> Iterator[str]:
    if name in workspace.catalogue.at(workspace.classes) and "." not in name:
        yield f"{name} is in no package, so code in a package cannot name it (JLS 7.5)."
    yield from _across_modules(workspace, cell, name)
    yield from of_class(workspace, name)
    if removal := workspace.catalogue.removal(workspace.classes, name):
        yield (
            f"{name} has been gone since {removal.label} was deleted. Run a cell that declares it."
            if removal.deleted
            else f"{name} has been gone since {removal.label} was run. Run a cell that declares it."
        )
    yield from _of_loose_member(others, name, within)
    yield from outside_names.of_class(jdk, cell, name)
    yield from outside_names.of_package(jdk, cell, name)


def _across_modules(workspace: Workspace, cell: Cell, name: str) -> Iterator[str]:
    """A class or a package that is in a module which the cell does not see, or the reverse."""
    found = [entry for entry in workspace.catalogue if _fits(name, entry.name)]
    in_modules = bool(cell.sections) and all(section.module for section in cell.sections)
    for entry in (
        found if "." in name or not any(e.name.endswith(f".{name}") for e in found) else ()
    ):
        is_notebooks = entry.place == workspace.classes
        if entry.module in cell.modules or (entry.module and in_modules and is_notebooks):
            continue
        if entry.module and not is_notebooks:
            yield from _of_module(workspace, entry.module)
        elif entry.module:
            yield (
                f"{name} is in module {entry.module}, and this code is on the class path. Add "
                f"--add-modules {entry.module}, or put the code in a module that requires it."
            )
        elif in_modules and is_notebooks:
            yield (
                f"{name} is on the class path, from {entry.origin.label}, and a module cannot read "
                "the class path. Put it in a module, below a `module` declaration."
            )


def _of_module(workspace: Workspace, name: str) -> Iterator[str]:
    for entry in workspace.catalogue.declarations():
        if entry.module == name and entry.place != workspace.classes:
            home = entry.home.relative_to(workspace.root).as_posix()
            yield f"Module {name} was compiled into {home}, off the module path. Add -p {home}."
    yield from of_modules_cell(workspace, name)
    yield f"The notebook has no module {name}. Run a cell that declares it, or add its jar with -p."


def of_modules_cell(workspace: Workspace, name: str) -> Iterator[str]:
    """A module whose cell failed, was edited or was deleted."""
    catalogue, declaration = workspace.catalogue, in_module(name, DECLARATION)
    if any(declaration in names for names in catalogue.failed.values()):
        yield f"Module {name} is missing because the cell that declares it failed. Mend that first."
    if removal := catalogue.removal(workspace.classes, declaration):
        yield (
            f"Module {name} has been gone since {removal.label} was deleted. Declare it again."
            if removal.deleted
            else f"Module {name} has been gone since {removal.label} was run. Declare it again."
        )


def _is_known(workspace: Workspace, name: str) -> bool:
    return any(of_class(workspace, name))


def of_its_cell(workspace: Workspace, name: str, package_too: bool = False) -> Iterator[str]:
    """A class that its cell failed to compile, or that is nested in the cell's own class."""
    catalogue = workspace.catalogue
    failed = {lost for names in catalogue.failed.values() for lost in names}
    for lost in sorted(failed - {entry.name for entry in catalogue}):
        if _fits(name, lost) if package_too else is_short_for(name, without_module(lost)):
            yield (
                f"{lost} is missing because the cell that declares it failed. Mend that cell first."
            )
    on_path = catalogue.at(workspace.classes)
    for entry in (entry for entry in on_path.values() if is_short_for(name, entry.name)):
        outer = on_path.get(entry.top_level)
        if name not in on_path and outer and outer is not entry and outer.wrapper is not None:
            yield (
                f"{name} is nested in {outer.name}, the class that was put round "
                f"{entry.origin.label}. To use it elsewhere, do not mark it static or private."
            )


def _fits(name: str, other: str) -> bool:
    other = without_module(other)
    return is_short_for(name, other) or other.rpartition(".")[0] == name


def of_class(workspace: Workspace, name: str) -> Iterator[str]:
    """For a class or a package that javac did not find. The likeliest first."""
    yield from of_its_cell(workspace, name, package_too=True)
    catalogue = workspace.catalogue
    on_path = catalogue.at(workspace.classes)
    if name in on_path:
        return
    for other in map(without_module, on_path):
        if other != name and is_short_for(name, other):
            yield f"The notebook has no {name}, but it has {other.replace('$', '.')}."
    places = [
        spelling
        for spelling, place in workspace.destinations().items()
        if any(_fits(name, other) and not module_of(other) for other in catalogue.at(place))
    ]
    if places:
        yield f"{name} was compiled into {listed(places)}, off the class path. Add -cp {places[0]}."


def _of_loose_member(others: list[Entry], name: str, within: str) -> Iterator[str]:
    """A method or a variable that an earlier cell declared outside any class."""
    for entry in (entry for entry in others if entry.wrapper is not None):
        label = entry.origin.label
        parts = [part for s in read_cell(entry.origin.text).sections for part in s.loose]
        if not any(part.declares(name) for part in parts):
            if not entry.wrapper and within == f"class {entry.name}":
                yield (
                    f"{entry.name} holds the loose methods of one cell only, now {label}. "
                    "To keep those of several cells, put them in classes."
                )
        elif entry.wrapper:
            yield (
                f"{name} belongs to {label}. Each cell runs in a fresh JVM, and only classes "
                "pass from one to the next."
            )
        elif within != f"class {entry.name}":
            yield f"{name} is in {entry.name}, from {label}. Write {entry.name}.{name}."
