"""One run of javac on one cell, or on several whose classes name each other."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from jvmlab.classfile.descriptors import internal_name
from jvmlab.common.errors import grading
from jvmlab.jdk.javac import Output
from jvmlab.jdk.locate import INSTANCE_MAINS, find_jdk
from jvmlab.workspace import classpath, diagnostics, store
from jvmlab.workspace.catalogue import Entry, Origin, Removal
from jvmlab.workspace.cell import Surroundings, read_cell, translate
from jvmlab.workspace.dependencies import Dependencies
from jvmlab.workspace.imports import usual_class
from jvmlab.workspace.javac_call import JavacCall
from jvmlab.workspace.module_source import in_module, module_of
from jvmlab.workspace.notebook import Workspace
from jvmlab.workspace.source_path import read_source
from jvmlab.workspace.unit import Unit


class Refused(Exception):
    """javac found errors. No class has changed."""

    def __init__(self, errors: dict[Origin, str]) -> None:
        self.errors = errors  # of the cells that have some


def compile_files(workspace: Workspace, files: Sequence[Origin]) -> str:
    """Compile source files together, into an empty workspace. Gives the warnings."""
    compilation = _Compilation(workspace)
    for origin in files:
        compilation.add_running(origin)
    try:
        return "\n".join(filter(None, compilation.run().values()))
    except Refused as refused:
        raise diagnostics.CompileError("\n".join(dict.fromkeys(refused.errors.values()))) from None


def compile_cells(
    workspace: Workspace, running: Origin | None, earlier: Mapping[Origin, Collection[str]]
) -> tuple[str, Dependencies]:
    """Compile the running cell and these top-level classes of earlier cells.

    Gives the running cell's warnings, and the dependencies as they are afterwards.
    """
    compilation = _Compilation(workspace)
    if running:
        compilation.add_running(running)
    for origin, names in earlier.items():
        compilation.add_earlier(origin, names)
    logs = compilation.run()
    dependencies = Dependencies(workspace)
    for origin in compilation.top_level:
        dependencies.record(origin)
    return logs.get(running, "") if running else "", dependencies


class _Compilation:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.catalogue, self.jdk = workspace, workspace.catalogue, find_jdk()
        self.units: list[tuple[Origin, Unit]] = []
        self.top_level: dict[Origin, set[str]] = {}
        self.wrappers: dict[Origin, dict[str, bool]] = {}
        self.old: dict[Entry, None] = {}
        self.files: dict[Path, Origin] = {}

    def add_running(self, origin: Origin) -> None:
        catalogue, place, cell = self.catalogue, origin.place, origin.job.cell
        if origin.cell_id is not None:
            catalogue.failed.pop(origin.cell_id, None)
        replaced = list(filter(module_of, cell.mentions)) if origin.homes else []
        self.old = dict.fromkeys(catalogue.superseded(place, replaced, origin.cell_id))
        units, wrappers = translate(cell, self._surroundings(origin))
        self._add(origin, units, {*cell.declared, *wrappers}, wrappers)
        self.old |= dict.fromkeys(catalogue.superseded(place, self.top_level[origin], None))

    def add_earlier(self, origin: Origin, names: Collection[str]) -> None:
        """Its wrappers keep their names, and what a later cell has replaced stays replaced."""
        kept = set(names).difference(*self.top_level.values())
        around = self._surroundings(origin)
        if origin.wrappers:
            around = replace(around, is_taken=lambda name, runs: name not in origin.wrappers)
        units, wrappers = translate(origin.job.cell, around, kept)
        self._add(origin, units, kept, wrappers)
        self.old |= dict.fromkeys(entry for entry in self.catalogue if entry.origin is origin)

    def _add(
        self, origin: Origin, units: list[Unit], names: set[str], wrappers: dict[str, bool]
    ) -> None:
        self.units += [(origin, unit) for unit in units]
        self.top_level[origin], self.wrappers[origin] = names, wrappers

    def run(self) -> dict[Origin, str]:
        """Put the classes in place, and give each cell's warnings."""
        catalogue, origins = self.catalogue, list(self.top_level)
        by = Removal(origins[0].label)
        # javac is told to overlook the old classes, so that those which come out the same count as
        # unchanged. It cannot be told so of a jar's.
        if in_jars := [entry for entry in self.old if store.is_jar(entry.place)]:
            catalogue.replace(in_jars, [], by)
        old = [entry for entry in self.old if not store.is_jar(entry.place)]
        outputs, logs = self._javac(origins, old) if self.units else ([], {})
        new = [self._entry(output) for output in outputs]
        new.sort(key=lambda entry: entry.origin.job.cell.declared.get(entry.top_level, -1))
        catalogue.replace(old, new, by)
        for origin, names in self.top_level.items():
            catalogue.stop_waiting(origin.place, names, origin.cell_id)
            catalogue.failed.get(origin.cell_id, set()).difference_update(names)
            origin.wrappers = self.wrappers[origin].keys()
        return logs

    def _javac(
        self, origins: Sequence[Origin], old: Sequence[Entry]
    ) -> tuple[list[Output], dict[Origin, str]]:
        result = JavacCall(self.workspace, origins, [unit for _, unit in self.units], old).run()
        logs = {origin: self._messages(result.log, origin, not result.ok) for origin in origins}
        if not result.ok:
            blamed = {origin: log for origin, log in logs.items() if "error: " in log}
            raise Refused(blamed or logs)
        return result.classes, logs

    def _messages(self, log: str, origin: Origin, failed: bool) -> str:
        if len(self.top_level) > 1:
            own = {number for number, (owner, _) in enumerate(self.units) if owner is origin}
            log = diagnostics.about(log, own)
        if not log:
            return ""
        cell = origin.job.cell
        log = diagnostics.rewrite(log, [unit for _, unit in self.units], cell.lines, failed)
        if grading():
            log = diagnostics.without_source(log)
        if not failed:
            return log
        from jvmlab.workspace import whereabouts

        hints = whereabouts.of_symbols(self.workspace, self.jdk, log, cell, origin.cell_id)
        return "\n".join([log, *hints])

    def _entry(self, output: Output) -> Entry:
        if isinstance(output.source, Path):
            return self._entry_from_file(output, output.source)
        origin, unit = self.units[output.source]
        name = in_module(unit.module, output.name)
        top = _top_level(name, self.top_level[origin])
        data, wrapper = unit.renumber(output.data), self.wrappers[origin].get(name)
        return Entry(origin.place, name, top, data, unit.file_name, origin, wrapper)

    def _entry_from_file(self, output: Output, file: Path) -> Entry:
        """A file that javac took from the source path counts as a cell."""
        if file not in self.files:
            first = next(iter(self.top_level))
            text = read_source(file.parent, file.name, first.job.encoding)
            job = replace(first.job, cell=read_cell(text, file.name))
            origin = self.files[file] = Origin(job, first.place, file.name)
            self._add(origin, [], set(job.cell.declared), {})
        origin = self.files[file]
        top = _top_level(output.name, self.top_level[origin])
        return Entry(origin.place, output.name, top, output.data, file.name, origin)

    def _surroundings(self, origin: Origin) -> Surroundings:
        catalogue, job = self.catalogue, origin.job
        path = origin.place, self.workspace.classes, *job.class_path
        going = {(entry.place, entry.name) for entry in self.old}

        def exists(name: str) -> bool:
            if module_of(name):
                return name in catalogue.at(origin.place) and (origin.place, name) not in going
            file = classpath.class_file(name)
            return any(classpath.holds(e, file) for e in path if (e, name) not in going)

        def is_own(name: str) -> bool:
            promised = *catalogue.failed.values(), *self.top_level.values()
            source = f"{internal_name(name)}.java"
            return (
                exists(name)
                or any(name in names for names in promised)
                or any(classpath.holds(entry, source) for entry in job.source_path)
            )

        def is_taken(name: str, runs: bool) -> bool:
            """Other cells may call a wrapper that has no main, so only another such replaces it."""
            entry = catalogue.at(origin.place).get(name)
            if entry is None or entry.wrapper is None:
                return exists(name)
            return runs and not entry.wrapper and (entry.place, name) not in going

        instance_main = (job.release or self.jdk.feature) >= INSTANCE_MAINS
        return Surroundings(partial(usual_class, self.jdk), is_own, is_taken, instance_main)


def _top_level(name: str, declared: Collection[str]) -> str:
    while name not in declared and "$" in name[1:]:
        name = name.rpartition("$")[0]
    return name
