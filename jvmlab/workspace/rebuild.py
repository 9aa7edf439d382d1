"""Compile again the stale cells that a program needs, so that it runs the code on the screen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from jvmlab.common.notation import listed
from jvmlab.workspace import notices
from jvmlab.workspace.catalogue import Entry, Origin, Removal
from jvmlab.workspace.compilation import Refused, compile_cells
from jvmlab.workspace.dependencies import Dependencies, TopLevel
from jvmlab.workspace.diagnostics import CompileError
from jvmlab.workspace.notebook import Workspace

# A program that has one of these words may reach a class that it does not name.
_REFLECTION = frozenset(
    {
        *("forName", "loadClass", "findClass", "findSystemClass", "defineClass"),
        *("defineHiddenClass", "ServiceLoader", "DriverManager", "ResourceBundle", "readObject"),
        *("getResource", "getResourceAsStream", "getSystemResource", "getSystemResourceAsStream"),
        "fromMethodDescriptorString",
    }
)
_MOST_NAMED = 30  # cells in the note, and classes for each


class Rebuild:
    """The work on other cells, for one run of a cell that compiles into `place`."""

    def __init__(self, workspace: Workspace, place: Path) -> None:
        self._workspace, self._place = workspace, place
        self._on_class_path = place == workspace.classes
        self._compiled: dict[Origin, list[str]] = {}
        self._errors: dict[Origin, dict[Origin, str]] = {}  # those of the group that it failed in
        self._stale_notes: list[str] = []

    @cached_property
    def dependencies(self) -> Dependencies:
        """Each compile replaces them."""
        return Dependencies(self._workspace)

    def prepare(self, running: Origin) -> list[Origin]:
        """Refresh what the cell needs. Gives the cells that it needs and that need it in turn."""
        *before, own = Dependencies(self._workspace, running).groups([running])
        self._refresh(before)
        return [origin for origin in own if origin is not running and self._may_compile(origin)]

    def compile(self, running: Origin, partners: Sequence[Origin]) -> str:
        """Compile the cell, with its partners if they allow it. Gives its warnings."""
        try:
            return self._compile(running, partners)
        except Refused as refused:
            errors = refused.errors
        self._errors |= dict.fromkeys(partners, errors)
        if running not in errors:
            return self.compile(running, ())
        others = {o: log for logs in self._errors.values() for o, log in logs.items()}
        others.pop(running, None)
        raise CompileError("\n".join([errors[running], *self._failures(others), *self.notes()]))

    def finish(self, origin: Origin, runs: bool, main: str | None) -> None:
        """Refresh what the compile has made stale. Raise if a needed class stays stale."""
        workspace = self._workspace
        roots = self.dependencies.classes_of(origin)
        if not self._on_class_path:
            own = (entry for entry in workspace.catalogue if entry.origin is origin)
            self._stale_notes = notices.StaleClasses(workspace, self.dependencies).among(own)
            return
        if runs and (entry := workspace.catalogue.at(self._place).get(main or "")):
            roots.append(TopLevel(entry.origin, entry.top_level))
        needed = self.require(roots)
        # What a jar's code reaches is not known either.
        foreign = any(not workspace.catalogue.at(entry) for entry in origin.job.class_path)
        foreign |= bool(origin.outside)
        if runs and (foreign or any(top.mentions.words & _REFLECTION for top in needed)):
            self.refresh_all()

    def require(self, roots: Sequence[TopLevel]) -> list[TopLevel]:
        """Leave none of these classes stale, nor any that they need, or raise. Gives them all."""
        while stale := self._stale_cells(needed := self.dependencies.needed_by(roots)):
            if self._errors.keys() >= set(stale):
                errors = {o: log for cell in stale for o, log in self._errors[cell].items()}
                raise CompileError("\n".join([*self._failures(errors), *self.notes()]))
            self._refresh(self.dependencies.groups(top.origin for top in roots))
        return needed

    def refresh_all(self) -> None:
        """Every stale cell. One that fails may not be needed, and is tried once for each change."""
        catalogue = self._workspace.catalogue

        def surroundings(origin: Origin) -> object:
            needed = self.dependencies.needed_by(self.dependencies.classes_of(origin))
            owners = {top.origin for top in needed}
            return {o.text for o in owners}, {e.data for e in catalogue if e.origin in owners}

        cells = dict.fromkeys(entry.origin for entry in catalogue.at(self._place).values())
        stale = [
            o for o in cells if self.dependencies.stale(o) and o.failed_against != surroundings(o)
        ]
        if stale:
            self._refresh(self.dependencies.groups(cells))
            for origin in self._errors:
                origin.failed_against = surroundings(origin)

    def notes(self) -> tuple[str, ...]:
        by_label: dict[str, list[str]] = {}  # all calls of `jvmlab.run` have the same one
        for origin, names in self._compiled.items():
            by_label.setdefault(origin.label, []).extend(names)
        cells = [f"{label} ({listed(names, _MOST_NAMED)})" for label, names in by_label.items()]
        line = f"Compiled again, to match the other cells: {listed(cells, _MOST_NAMED)}."
        return *([line] if cells else []), *self._stale_notes

    def _stale_cells(self, needed: Iterable[TopLevel]) -> list[Origin]:
        stale = (origin for origin, name in needed if name in self.dependencies.stale(origin))
        return [origin for origin in stale if origin.place == self._place]

    def _is_waiting(self, origin: Origin) -> bool:
        return origin in self._workspace.catalogue.waiting.values()

    def _may_compile(self, origin: Origin) -> bool:
        """What `-d` wrote is never compiled again, and a cell with `-d` compiles no stale cell."""
        return origin.place == self._place and (self._on_class_path or self._is_waiting(origin))

    def _refresh(self, groups: Iterable[Sequence[Origin]]) -> None:
        for group in groups:
            due = [o for o in group if self._is_waiting(o) or self.dependencies.stale(o)]
            if any(self._may_compile(o) and o not in self._errors for o in due):
                cells = [origin for origin in group if self._may_compile(origin)]
                try:
                    self._compile(None, cells)
                except Refused as refused:
                    self._errors |= dict.fromkeys(cells, refused.errors)

    def _compile(self, running: Origin | None, cells: Sequence[Origin]) -> str:
        workspace = self._workspace
        if not cells:
            warnings, self.dependencies = compile_cells(workspace, running, {})
            return warnings
        dependencies = self.dependencies
        names = {o: [top.name for top in dependencies.classes_of(o)] for o in cells}
        due = {o for o in cells if self._is_waiting(o) or dependencies.stale(o)}
        before = {(entry.origin, entry.data) for entry in workspace.catalogue}
        warnings, self.dependencies = compile_cells(workspace, running, names)
        together = [running, *cells] if running else cells
        if len({origin.job.options for origin in together}) > 1:
            self._compile_apart(together)
        due |= {e.origin for e in workspace.catalogue if (e.origin, e.data) not in before}
        self._compiled |= {origin: names[origin] for origin in cells if origin in due}
        return warnings

    def _compile_apart(self, cells: Sequence[Origin]) -> None:
        """Now that each cell finds the others' classes, compile it with its own options."""
        workspace, catalogue = self._workspace, self._workspace.catalogue
        for origin in cells:
            names = [top.name for top in self.dependencies.classes_of(origin)]
            try:
                _, self.dependencies = compile_cells(workspace, None, {origin: names})
            except Refused:
                made = [entry for entry in catalogue if entry.origin is origin]
                catalogue.replace(made, [], Removal(origin.label))
                catalogue.waiting |= {(origin.place, name): origin for name in names}
                self.dependencies = Dependencies(workspace)
                raise
        for origin in cells:
            self.dependencies.record(origin)

    def _failures(self, errors: dict[Origin, str]) -> Iterable[str]:
        for origin, log in errors.items():
            names = listed([top.name for top in self.dependencies.classes_of(origin)])
            if self._is_waiting(origin):
                yield f"This cell needs {origin.label} ({names}), which does not compile:\n{log}"
            else:
                yield f"This cell needs {origin.label} ({names}), which no longer compiles:\n{log}"


def refuse_stale_run(workspace: Workspace, used: Iterable[Entry | None]) -> None:
    """Raise if a run has reached a stale class of the class path in a way that was not foreseen."""
    rebuild = Rebuild(workspace, workspace.classes)
    roots = [TopLevel(entry.origin, entry.top_level) for entry in used if entry]
    rebuild.require(roots)
    if notes := rebuild.notes():
        raise CompileError(
            "The program reached a stale class that it does not name, so its result does not "
            f"count. Run this cell again.\n{notes[0]}"
        )
