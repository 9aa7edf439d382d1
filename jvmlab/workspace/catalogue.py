"""Which cell made each class on disk, from what text, and when."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from jvmlab.trace.record import ClassInfo, Trace
from jvmlab.workspace import store
from jvmlab.workspace.classpath import class_file
from jvmlab.workspace.declarations import Declarations
from jvmlab.workspace.folders import CLASSES, THIS_CELL
from jvmlab.workspace.module_source import (
    ModuleSource,
    in_module,
    is_declaration,
    module_of,
    without_module,
)
from jvmlab.workspace.source_texts import SourceTexts

if TYPE_CHECKING:
    from jvmlab.workspace.job import Job


@dataclass(eq=False)
class Origin:
    """One text of one cell, and what it was last compiled against."""

    job: Job
    place: Path  # the folder or jar
    label: str  # for the user: "cell [3]"
    homes: Mapping[str, Path] = field(default_factory=dict)  # the folder or jar of each module
    # The catalogue's `declarations_clock` when it was last known not to be stale.
    fresh_at: int = -1
    wrappers: Collection[str] = ()
    seen: Mapping[str, Declarations] = field(default_factory=dict)  # the classes that there were
    uses: Mapping[str, set[str]] = field(default_factory=dict)  # by each of its top-level classes
    outside: dict[Path, int] = field(
        default_factory=dict
    )  # entries of `-cp` and `-p` that no cell made
    failed_against: object = None  # the classes with which it last did not compile again

    @property
    def text(self) -> str:
        return self.job.cell.text

    @property
    def cell_id(self) -> str | None:
        return self.job.cell_id

    def is_of(self, cell_id: str | None) -> bool:
        return cell_id is not None and self.cell_id == cell_id


@dataclass(frozen=True, eq=False)
class Entry:
    place: Path  # its origin's
    name: str  # binary, after its module if it has one
    top_level: str  # the class that it is nested in, or itself
    data: bytes
    file_name: str
    origin: Origin
    wrapper: bool | None = None  # for a class that wraps a fragment, whether it has a main

    @property
    def module(self) -> str:
        return module_of(self.name)

    @property
    def home(self) -> Path:
        """The folder or jar that holds its file."""
        return self.origin.homes.get(self.module, self.place)

    @property
    def file(self) -> str:
        return class_file(without_module(self.name))

    @property
    def module_source(self) -> ModuleSource:
        """Of a module's declaration."""
        return self.origin.job.cell.modules[self.module]

    @cached_property
    def declarations(self) -> Declarations:
        return Declarations(self.data)


class Removal(NamedTuple):
    """The cell that took a class away."""

    label: str
    deleted: bool = False  # or else it was run


class Catalogue:
    def __init__(self) -> None:
        self.places: dict[Path, dict[str, Entry]] = {}
        self.failed: dict[str | None, set[str]] = {}  # what cells that failed name, by cell id
        self.modules: set[str] = set()  # all that cells have ever declared
        self.clock = 0  # moves on whenever a class changes
        self.declarations_clock = 0  # likewise, but not for a change to code alone
        # The classes of cells that javac refused, perhaps only for want of another cell's.
        self.waiting: dict[tuple[Path, str], Origin] = {}
        self._removals: dict[tuple[Path, str], Removal] = {}

    def __iter__(self) -> Iterator[Entry]:
        return (entry for entries in self.places.values() for entry in entries.values())

    def at(self, place: Path) -> Mapping[str, Entry]:
        return self.places.get(place, {})

    def declarations(self) -> list[Entry]:
        """Each module's `module-info`."""
        return [entry for entry in self if is_declaration(entry.name)] if self.modules else []

    def superseded(self, place: Path, names: Collection[str], cell_id: str | None) -> list[Entry]:
        """What must go when a cell that declares these top-level classes is run."""
        whole = _whole_modules(names)

        def is_replaced(entry: Entry) -> bool:
            if not (entry.top_level in names or (whole and entry.module in whole)):
                return False
            return entry.place == place or entry.home in (place, place / entry.module)

        return [entry for entry in self if entry.origin.is_of(cell_id) or is_replaced(entry)]

    def stop_waiting(self, place: Path, names: Collection[str], cell_id: str | None) -> None:
        """A cell that declares these classes is run, so it takes the place of any that failed."""
        whole = _whole_modules(names)
        self.waiting = {
            (where, name): origin
            for (where, name), origin in self.waiting.items()
            if not origin.is_of(cell_id)
            if not (where == place and (name in names or module_of(name) in whole))
        }

    def replace(self, old: Collection[Entry], new: Collection[Entry], by: Removal) -> None:
        """Change the disk and the catalogue alike."""
        changes: dict[Path, tuple[dict[str, bytes], set[str]]] = defaultdict(lambda: ({}, set()))
        for entry in old:
            changes[entry.home][1].add(entry.file)
        for entry in new:
            changes[entry.home][0][entry.file] = entry.data
        for home, (write, remove) in changes.items():
            store.check(home, write, remove)
        before = {(entry.place, entry.name): entry.declarations for entry in old}
        after = {(entry.place, entry.name): entry.declarations for entry in new}
        same = before.keys() == after.keys()
        # Comparing declarations pays only if there are other classes, which then need no check.
        others = sum(map(len, self.places.values())) > len(old)
        if not (same and all(before[k].data == after[k].data for k in after)):
            self.clock += 1
            if not (same and others and all(before[k].same_as(after[k]) for k in after)):
                self.declarations_clock += 1
        self._removals |= dict.fromkeys(before.keys() - after.keys(), by)
        for entry in old:
            self.places[entry.place].pop(entry.name, None)
        for entry in new:
            self.places.setdefault(entry.place, {})[entry.name] = entry
        for home, (write, remove) in changes.items():
            store.update(home, write, remove)

    def forget(self, cell_id: str, deleted: bool) -> None:
        """Remove the classes of a cell that was deleted, or that is no longer a Java cell."""
        self.failed.pop(cell_id, None)
        self.stop_waiting(Path(), (), cell_id)
        if old := self.superseded(Path(), (), cell_id):
            label = old[0].origin.label if deleted else "its cell"
            self.replace(old, [], Removal(label, deleted))

    def removal(self, place: Path, name: str) -> Removal | None:
        """How a class went, if it is gone."""
        return None if name in self.at(place) else self._removals.get((place, name))

    def find(self, info: ClassInfo) -> Entry | None:
        """The entry that a class of a run came from, if that can be told."""
        modules = [info.module] if info.module in self.modules else self.modules
        names = [info.name, *(in_module(module, info.name) for module in modules)]
        entries = [held[name] for held in self.places.values() for name in names if name in held]
        if info.library or not entries:
            return None
        if info.origin is not None:
            where = unquote(info.origin).replace("\\", "/").rstrip("!/")
            where = "/" + where.removeprefix("./")
            where = "/" + CLASSES if where.endswith("/" + THIS_CELL) else where
            entries = [e for e in entries if _same_place(e.home.as_posix(), where)]
        return entries[0] if len({entry.origin.text for entry in entries}) == 1 else None

    def texts(self, class_path: Sequence[Path]) -> dict[str, str]:
        """The source of each class. Of several versions, the one that this class path finds."""
        places = [*self.places, *reversed(class_path)]
        entries = (entry for place in places for entry in self.at(place).values())
        return {without_module(entry.name): entry.origin.text for entry in entries}

    def with_sources(self, trace: Trace, entries: Sequence[Entry | None] = ()) -> Trace:
        """The trace with the text of its classes. `entries` are theirs, if they are known."""
        texts = SourceTexts()
        for info, entry in zip(
            trace.classes, entries or map(self.find, trace.classes), strict=True
        ):
            texts.add(info, entry, self)
        return texts.put_in(trace)

    def trace_about(self, data: bytes, latest: Trace | None) -> Trace | None:
        """The latest run, if it defined a class from these bytes. Else the class's source alone."""
        entry = next((entry for entry in self if entry.data == data), None)
        if entry is None:
            return latest
        if latest and any(
            self.find(info) is entry
            and latest.sources.get(info.source_file or "") == entry.origin.text
            for info in latest.classes
        ):
            return latest
        return Trace(sources={entry.file_name: entry.origin.text})


def _whole_modules(names: Collection[str]) -> set[str]:
    """A module that comes with classes is replaced whole. A declaration alone keeps the classes."""
    declared = {module_of(name) for name in names if is_declaration(name)}
    return {m for name in names if not is_declaration(name) and (m := module_of(name)) in declared}


def _same_place(place: str, origin: str) -> bool:
    """An origin may be a URL, which ends with the place, or a relative path, which it ends with."""
    return origin.endswith(place) or place.endswith(origin)
