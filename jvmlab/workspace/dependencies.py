"""Which classes a class needs, and which are stale: compiled against another's older version."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from jvmlab.workspace import classpath, module_path
from jvmlab.workspace.catalogue import Entry, Origin
from jvmlab.workspace.mentions import Mentions
from jvmlab.workspace.module_source import (
    DECLARATION,
    in_module,
    is_declaration,
    module_of,
    without_module,
)
from jvmlab.workspace.notebook import Workspace
from jvmlab.workspace.search import twins

T = TypeVar("T", bound=Hashable)


class TopLevel(NamedTuple):
    """A top-level class of a cell, together with the classes that are nested in it."""

    origin: Origin
    name: str

    @property
    def mentions(self) -> Mentions:
        return self.origin.job.cell.mentions_of(self.name)


class _View(NamedTuple):
    """The notebook's classes that one class path finds."""

    entries: dict[str, Entry]
    owners: dict[str, Origin]  # of the top-level classes, also those that wait to be compiled
    by_simple_name: Mapping[str, list[str]]


class Dependencies:
    """Holds until the catalogue changes. `running` is a cell that is about to be compiled."""

    def __init__(self, workspace: Workspace, running: Origin | None = None) -> None:
        self._workspace, self._classes = workspace, workspace.classes
        self._catalogue = catalogue = workspace.catalogue
        self._running = running
        self._versions: dict[Path, int] = {}
        self._views: dict[object, _View] = {}
        self._stale: dict[Origin, dict[str, str]] = {}
        self._named: dict[TopLevel, list[TopLevel]] = {}
        self._owners: dict[Path, dict[str, Origin]] = defaultdict(dict)
        for place, entries in catalogue.places.items():
            self._owners[place] = {entry.top_level: entry.origin for entry in entries.values()}
        for (place, name), origin in catalogue.waiting.items():
            self._owners[place][name] = origin
        if running:
            for place, owners in self._owners.items() if (cell_id := running.cell_id) else ():
                self._owners[place] = {n: o for n, o in owners.items() if o.job.cell_id != cell_id}
            names = running.job.cell.mentions
            for entry in catalogue.superseded(running.place, names, None) if running.homes else ():
                self._owners[entry.place].pop(entry.top_level, None)
            self._owners[running.place] |= dict.fromkeys(names, running)
        self._names: dict[Origin, list[str]] = defaultdict(list)
        for owners in self._owners.values():
            for name, origin in owners.items():
                self._names[origin].append(name)

    def classes_of(self, origin: Origin) -> list[TopLevel]:
        """Those that no later cell has replaced."""
        return [TopLevel(origin, name) for name in self._names[origin]]

    def named_by(self, user: TopLevel) -> list[TopLevel]:
        if user not in self._named:
            view, mentions = self._view(user.origin), user.mentions
            words = view.by_simple_name.keys() & mentions.words
            names = sorted(name for word in words for name in view.by_simple_name[word])
            names = [name for name in names if mentions.may_name(name)]
            names += sorted(view.owners.keys() & map(_declaration, mentions.modules))
            self._named[user] = [TopLevel(view.owners[name], name) for name in names]
        return self._named[user]

    def needed_by(
        self, users: Iterable[TopLevel], skip: Container[TopLevel] = ()
    ) -> list[TopLevel]:
        """These classes and all that they name, through any chain."""
        roots = (user for user in users if user not in skip)
        return _reachable(roots, lambda user: (c for c in self.named_by(user) if c not in skip))

    def groups(self, origins: Iterable[Origin]) -> list[list[Origin]]:
        """These cells and all that they need, each after those that it needs.

        Cells that need each other make one group. This is Kosaraju's algorithm.
        """
        needed_by: dict[Origin, list[Origin]] = defaultdict(list)
        finished: list[Origin] = []
        visited: set[Origin] = set()
        stack = [(origin, False) for origin in origins]
        while stack:
            origin, done = stack.pop()
            if done:
                finished.append(origin)
            elif origin not in visited:
                visited.add(origin)
                stack.append((origin, True))
                named = (c.origin for user in self.classes_of(origin) for c in self.named_by(user))
                for other in dict.fromkeys(named):
                    needed_by[other].append(origin)
                    stack.append((other, False))
        groups = []
        for origin in reversed(finished):
            if origin in visited:
                groups.append(
                    _reachable([origin], lambda o: (u for u in needed_by[o] if u in visited))
                )
                visited.difference_update(groups[-1])
        return groups[::-1]

    def record(self, origin: Origin) -> None:
        """Note what a cell has just been compiled against."""
        origin.fresh_at = self._catalogue.declarations_clock
        origin.seen = {name: e.declarations for name, e in self._view(origin).entries.items()}
        origin.outside = {
            entry: self._version(entry)
            for entry in origin.job.class_path
            if not self._catalogue.at(entry) and not self._classes.is_relative_to(entry)
        }
        if path := origin.job.module_path:
            made = self._catalogue.declarations()
            foreign = (p for p in path if not any(module_path.is_on(entry, [p]) for entry in made))
            origin.outside |= {entry: self._version(entry) for entry in foreign}
        origin.uses = {
            user.name: {used.name for used in self.named_by(user)} - {user.name}
            for user in self.classes_of(origin)
        }

    def current(self, origin: Origin, name: str) -> Entry | None:
        """The class that the cell would now be compiled against."""
        return self._view(origin).entries.get(name)

    def stale(self, origin: Origin) -> Mapping[str, str | Path]:
        """The cell's stale classes, each with what has changed: a class, or a `-cp` entry."""
        for entry, version in origin.outside.items():
            if version != self._version(entry) and entry.exists():
                return dict.fromkeys(self._names[origin], entry)
        if origin.fresh_at == self._catalogue.declarations_clock or not origin.uses:
            return {}
        if origin not in self._stale:
            changes: dict[object, dict[str, str]] = {}
            self._stale[origin] = {}
            for user in self.classes_of(origin):
                kind = module_of(user.name), is_declaration(user.name)
                if (changed := changes.get(kind)) is None:
                    changed = changes[kind] = self._changed(user)
                used = sorted(changed.keys() & origin.uses[user.name])
                if cause := (changed[used[0]] if used else self._new_meaning(user)):
                    self._stale[origin][user.name] = cause
            # A class that the running cell is about to replace is not looked at.
            if not self._stale[origin] and not self._running:
                origin.fresh_at = self._catalogue.declarations_clock
        return self._stale[origin]

    def _version(self, entry: Path) -> int:
        if entry not in self._versions:
            self._versions[entry] = classpath.version(entry)
        return self._versions[entry]

    def _changed(self, user: TopLevel) -> dict[str, str]:
        """Each class that javac may have read and that leads to a change, with the changed class.

        A class leads to its supertypes and to the types of its members, whose constants and methods
        can be used without naming them. It also leads to the declaration of its module, and that to
        the declarations of those that it requires.
        """
        origin = user.origin
        seen, now = origin.seen, self._view(origin).entries
        named = seen.keys() & {name for names in origin.uses.values() for name in names}
        modules = {"", *map(module_of, seen)}

        def leads_to(name: str) -> set[str]:
            found = {in_module(module, n) for module in modules for n in seen[name].classes}
            found.update(map(_declaration, (module_of(name), *seen[name].requires)))
            return seen.keys() & found

        read = _reachable(sorted(named), leads_to)

        def is_same(name: str) -> bool:
            """Of its own module, a class sees only what that requires."""
            if is_declaration(name) and is_declaration(user.name):
                return True
            if name == _declaration(module_of(user.name)):
                return seen[name].requires == now[name].declarations.requires
            return seen[name].same_as(now[name].declarations)

        changed = {name: name for name in read if name not in now or not is_same(name)}
        leading_to: dict[str, list[str]] = defaultdict(list)
        for name in read if changed else ():
            for other in leads_to(name):
                leading_to[other].append(name)
        queue = sorted(changed)
        for name in queue:
            for other in leading_to[name]:
                if other not in changed:
                    changed[other] = changed[name]
                    queue.append(other)
        return changed

    def _new_meaning(self, user: TopLevel) -> str | None:
        """A new class that takes a name from another, as a cell's `Stack` does from the JDK's."""
        origin = user.origin
        for _, name in self.named_by(user):
            if name not in origin.seen and self.current(origin, name):
                simple = name.rpartition(".")[2]
                entries = self._catalogue.at(origin.place).values()
                own = (entry.data for entry in entries if entry.top_level == user.name)
                if any(used.endswith(f".{simple}") for used in origin.uses[user.name]) or any(
                    f"/{simple}".encode() in data for data in own
                ):
                    return name
        return None

    def _view(self, origin: Origin) -> _View:
        """As `search.py` has it: the cell's own classes, its `-cp` entries, then other cells'."""
        class_path, catalogue = origin.job.class_path, self._catalogue
        key = origin if class_path or origin.job.sees_modules else origin.place
        if view := self._views.get(key):
            return view
        entries, owners = dict(catalogue.at(self._classes)), dict(self._owners[self._classes])
        for name in twins(self._workspace, class_path):
            entries.pop(name)
            owners.pop(name, None)
        for place in reversed(
            class_path if origin.place == self._classes else (origin.place, *class_path)
        ):
            entries |= catalogue.at(place)
            owners |= self._owners[place]
        if class_path:
            entries |= {n: e for n, e in catalogue.at(origin.place).items() if e.origin is origin}
            owners |= dict.fromkeys(self._names[origin], origin)
        if catalogue.modules:
            entries, owners = self._with_modules(origin, entries, owners)
        by_simple_name = defaultdict(list)
        for name in owners:
            by_simple_name[without_module(name).rpartition(".")[2]].append(name)
        view = self._views[key] = _View(entries, owners, by_simple_name)
        return view

    def _with_modules(
        self, origin: Origin, entries: dict[str, Entry], owners: dict[str, Origin]
    ) -> tuple[dict[str, Entry], dict[str, Origin]]:
        """Of the modules, a cell sees those that it resolves. They see no class path, as a rule."""
        job, sections = origin.job, origin.job.cell.sections
        on_class_path = job.modules_read_class_path or not all(s.module for s in sections)

        def is_kept(name: str) -> bool:
            """A module that `-cp` names is a folder or jar like any other."""
            entry = entries.get(name)
            return on_class_path and (
                not module_of(name) or bool(entry and entry.home in job.class_path)
            )

        owners = {name: owner for name, owner in owners.items() if is_kept(name)}
        entries = {name: entry for name, entry in entries.items() if is_kept(name)}
        if not job.sees_modules:
            return entries, owners
        found = module_path.visible(self._workspace, job.module_path)
        homes = {**{module: entry.home for module, entry in found.items()}, **origin.homes}

        def is_found(name: str, owner: Origin) -> bool:
            module = module_of(name)
            return owner.homes.get(module) == homes.get(module, self._workspace.modules / module)

        of_modules = {
            n: o for held in self._owners.values() for n, o in held.items() if is_found(n, o)
        }

        def requires(module: str) -> Iterable[str]:
            owner = of_modules.get(_declaration(module))
            return owner.job.cell.modules[module].requires if owner else ()

        added = homes if "ALL-MODULE-PATH" in job.add_modules else job.add_modules
        read = (target for reads in job.add_reads for target in reads.targets)
        resolved = set(_reachable([*origin.homes, *added, *read], requires))
        owners |= {name: owner for name, owner in of_modules.items() if module_of(name) in resolved}
        entries |= {
            e.name: e
            for e in self._catalogue
            if e.module in resolved and is_found(e.name, e.origin)
        }
        return entries, owners


def _declaration(module: str) -> str:
    return in_module(module, DECLARATION)


def _reachable(roots: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> list[T]:
    found = list(dict.fromkeys(roots))
    known = set(found)
    for node in found:
        for other in neighbours(node):
            if other not in known:
                known.add(other)
                found.append(other)
    return found
