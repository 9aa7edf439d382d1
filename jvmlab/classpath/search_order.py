"""From what a user gives to the entries that a JVM would search, in its order."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import count, islice
from pathlib import Path

from jvmlab.classpath import layouts, signatures
from jvmlab.classpath.contents import Contents
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk import wildcards
from jvmlab.jdk.classpath import ClassPath
from jvmlab.jdk.jars import Jar
from jvmlab.jdk.places import Entry, Place
from jvmlab.trace.classpath_report import Progress, Unreadable, Via, Work

# Of one entry's classes and nested jars, unpacked.
LARGEST = 2**30
MOST_FILES = 500_000


class SearchOrder:
    """Reads a class path. `given` is what could be put in another order; `searched` adds what
    manifests name."""

    def __init__(
        self,
        paths: Sequence[Path],
        feature: int,
        progress: Progress,
        spelled: Callable[[Path], str],
    ) -> None:
        self._spelled = spelled
        self._feature = feature
        self._progress = progress
        self._by_file: dict[Path, Contents] = {}
        self._links: dict[Path, list[Contents | None]] = {}
        self._may_be_fat = len(paths) == 1 and paths[0].name != "*"
        self._bytes = self._files = 0
        self._entries_read = count()
        self.unreadable: list[Unreadable] = []
        self.given: list[Contents] = []
        self.searched: list[Contents] = []
        given: list[tuple[Path, Via, str | None]] = []
        for path in paths:
            if path.name == "*":
                given += [(jar, Via.WILDCARD, str(path)) for jar in self._jars_in(path)]
            else:
                given.append((path, Via.GIVEN, None))
        # A jar keeps the name that it was given, even if a manifest leads to it first.
        self._given_as = {os.path.realpath(each[0]): each for each in reversed(given)}
        with closing(ClassPath([], feature, strict=False)) as class_path:
            self._class_path = class_path
            self._places_read = 0
            for each in given:
                self._add(*each)

    def read_module(self, name: str, location: Path) -> Contents:
        """A module's manifest brings in no other jar."""
        self._bytes = self._files = 0
        with closing(ClassPath([location], self._feature, follow_manifests=False)) as class_path:
            place = next(iter(class_path.places()))
            contents = self._read(place, self._spelled(location), place.sizes())
        contents.via, contents.module, contents.is_movable = Via.MODULE_PATH, name, False
        return contents

    def following_manifests(self, given: Sequence[Contents]) -> list[Contents]:
        """What would be searched, were the entries given in this order."""
        found: list[Contents | None] = []
        for entry in given:
            found.append(entry)
            if entry.path:
                found += self._linked_from(entry.path)
        return list(dict.fromkeys(filter(None, found)))

    def _linked_from(self, path: Path) -> list[Contents | None]:
        if path not in self._links:
            with closing(ClassPath([path], self._feature, strict=False)) as class_path:
                files = [Path(place.name).resolve() for place in class_path.places()]
            self._links[path] = [self._by_file.get(file) for file in files]
        return self._links[path]

    def _jars_in(self, wildcard: Path) -> list[Path]:
        if not (jars := wildcards.expand(wildcard)):
            self._name_fault(str(wildcard), f"There is no jar in {wildcard.parent}.")
        return jars

    def _add(self, path: Path, via: Via, parent: str | None) -> None:
        given = self._spelled(path)
        if not os.path.isdir(path) and not os.path.isfile(path):
            return self._name_fault(given, f"There is no jar or folder {given}.")
        class_path, file = self._class_path, path.resolve()  # as `java` does with its arguments
        class_path.append(Entry(file, file.is_file()))
        for place in islice(class_path.places(), self._places_read, None):
            self._places_read += 1
            with closing(place):
                link = class_path.reached_by.get(place.name)
                if link and (also := self._given_as.get(os.path.realpath(place.name))):
                    self._take(place, self._spelled(also[0]), *also[1:], is_linked=True)
                elif link:
                    holder = self._by_file.get(Path(link.jar).resolve())
                    name = self._spelled(_as_near_as(path, Path(place.name)))
                    self._take(
                        place, name, Via.MANIFEST, holder.name if holder else None, is_linked=True
                    )
                else:
                    self._take(place, given, via, parent)
        if (known := self._by_file.get(file)) and known not in self.given:
            self.given.append(known)  # a manifest has brought it in already
        for entry, fault in class_path.passed_over.items():
            if os.path.exists(entry.where):  # manifests often name optional jars
                name = given if entry.where == file else self._spelled(Path(entry.where))
                self._name_fault(name, fault.replace(str(entry.where), name))
        class_path.passed_over.clear()

    def _take(
        self, place: Place, name: str, via: Via, parent: str | None, is_linked: bool = False
    ) -> None:
        file = Path(place.name).resolve()
        if file in self._by_file or not file.exists():
            return
        self._bytes = self._files = 0
        try:
            parts = list(self._parts(place, name, not is_linked))
        except JvmlabError as error:
            return self._name_fault(name, str(error))
        if parts and not parts[0].parent:
            self._by_file[file] = parts[0]
            parts[0].path, parts[0].via, parts[0].parent = file, via, parent
        self.searched += parts
        self.given += [] if is_linked else parts

    def _parts(self, place: Place, name: str, may_nest: bool) -> Iterator[Contents]:
        """The place itself, or the entries of a fat jar or a war."""
        sizes = place.sizes()
        layout = may_nest and layouts.layout_of(place, list(sizes), self._may_be_fat)
        if not layout:
            yield self._read(place, name, sizes)
            return
        inside = name + ("!/" if isinstance(place, Jar) else "/")
        parts = []
        if layout.root:
            parts.append(self._read(place, name, {file: sizes[file] for file in layout.root}))
        if layout.classes:
            parts.append(self._read(place, inside + layout.classes[:-1], sizes, layout.classes))
        for part in parts:
            part.is_movable = False
        for file in layout.jars:
            self._count(name, [sizes[file]])
            try:
                with closing(self._nested(place, file, inside + file)) as jar:
                    parts.append(self._read(jar, jar.name, jar.sizes(), counted_for=name))
            except _TooLarge:
                raise
            except JvmlabError as error:
                self._name_fault(inside + file, str(error))
        for part in parts:
            part.via, part.parent = layout.via, name
        yield from parts

    def _nested(self, place: Place, file: str, name: str) -> Jar:
        """Its own `Class-Path` is not followed, nor is a jar inside it opened."""
        if isinstance(place, Jar):
            return Jar(
                io.BytesIO(place.read_exactly(file, LARGEST) or b""), name, "", self._feature
            )
        return Jar(Path(place.name, file), name, "", self._feature)

    def _read(
        self,
        place: Place,
        name: str,
        sizes: dict[str, int],
        folder: str = "",
        counted_for: str = "",
    ) -> Contents:
        self._progress(Work.READING, next(self._entries_read), None)
        names = [file.removeprefix(folder) for file in sizes if file.startswith(folder)]
        wanted = (file for file in names if file.endswith(".class") or file[:9] == "META-INF/")
        self._count(counted_for or name, [sizes[folder + file] for file in wanted])
        contents = Contents(name, names, lambda file: place.read(folder + file))
        contents.manifest = place.manifest_data
        if place.manifest_fault:
            contents.faults.append(place.manifest_fault)
        elif isinstance(place, Jar) and place.is_signed and not folder:
            try:
                contents.signers, contents.broken_signatures = signatures.examine(place, name)
            except JvmlabError as error:
                contents.faults.append(str(error))
        for fault in contents.faults:
            self._name_fault(name, fault.replace(place.name, name))
        return contents

    def _count(self, name: str, sizes: list[int]) -> None:
        """Before anything is unpacked. zipfile never gives more bytes than a file declares."""
        self._files += len(sizes)
        self._bytes += sum(sizes)
        if self._bytes > LARGEST or self._files > MOST_FILES:
            raise _TooLarge(
                f"{name} is too large to check: its classes and nested jars may unpack to at most "
                f"{LARGEST >> 20:,} MiB, in {MOST_FILES:,} files."
            )

    def _name_fault(self, name: str, message: str) -> None:
        self.unreadable.append(Unreadable(name, message))


class _TooLarge(JvmlabError):
    pass


def _as_near_as(given: Path, linked: Path) -> Path:
    """A jar that a manifest names, spelled from the folder that the user spelled."""
    folder = given.resolve().parent
    if linked.is_relative_to(folder) and not given.is_symlink():
        return given.parent / linked.relative_to(folder)
    return linked
