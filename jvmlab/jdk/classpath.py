"""A class path: the folders, jars and `http:` URLs in which a loader looks for files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from jvmlab.jdk.manifest import BadManifest
from jvmlab.jdk.places import BadJar, Entry, Folder, Place

_ARCHIVES = (".jar", ".zip", ".war")


class Found(NamedTuple):
    data: bytes
    place: Place


class Link(NamedTuple):
    """A word of a manifest's `Class-Path`."""

    jar: str
    word: str


class ClassPath:
    """Jars are opened when a search first reaches them, and stay open until `close`.

    Like Java, it passes over a jar that cannot be used. If it is `strict`, it does so only for
    those that a manifest names, and any other is an error.
    """

    def __init__(
        self,
        entries: Iterable[Path | str],
        feature: int,
        follow_manifests: bool = True,
        strict: bool = True,
    ) -> None:
        self._follow_manifests = follow_manifests
        self._strict = strict
        self.entries = list(entries)  # a string is a URL
        self._feature = feature
        self._unopened: list[Entry | Path | str] = [*reversed(self.entries)]
        self._places: list[Place] = []
        self._seen: set[Entry] = set()
        self._links: dict[Entry, Link] = {}
        self.reached_by: dict[str, Link] = {}  # for each open place that a manifest led to
        self.passed_over: dict[Entry, str] = {}  # the jars that cannot be used, and why

    def append(self, entry: Entry) -> None:
        self.entries.append(entry.where)
        self._unopened.insert(0, entry)

    def find(self, name: str) -> Found | None:
        for place in self.places() if self.entries else ():
            if (data := place.read(name)) is not None:
                return Found(data, place)
        return None

    def urls(self, name: str) -> list[str]:
        return [url for place in self.places() if (url := place.locate(name))]

    def places(self) -> Iterator[Place]:
        position = 0
        while position < len(self._places) or self._open_next():
            yield self._places[position]
            position += 1

    def close(self) -> None:
        for place in self._places:
            place.close()
        self._places, self._unopened = [], []

    def _open_next(self) -> bool:
        while self._unopened:
            waiting = self._unopened[-1]
            entry = waiting if isinstance(waiting, Entry) else _entry_for(waiting)
            if entry in self._seen:
                self._unopened.pop()
                continue
            is_given = entry is not waiting
            link = None if is_given else self._links.get(entry)
            try:
                place = self._open(entry, is_given)
            except (BadJar, BadManifest) as fault:
                if self._strict and is_given:
                    raise
                self.passed_over[entry] = str(fault)
                self._seen.add(entry)
                continue
            self._seen.add(entry)
            self._places.append(place)
            if link:
                self.reached_by[place.name] = link
            return True
        return False

    def _open(self, entry: Entry, is_given: bool) -> Place:
        if isinstance(entry.where, Path) and not entry.is_jar:
            return Folder(entry.where)
        # zipfile and urllib are slow to import, and most class paths need neither.
        if isinstance(entry.where, Path):
            from jvmlab.jdk.jars import local_jar

            jar = local_jar(entry.where, self._feature, follow_links=is_given)
        else:
            from jvmlab.jdk.remote import RemoteFolder, remote_jar

            if not entry.is_jar:
                return RemoteFolder(entry.where)
            jar = remote_jar(entry.where, self._feature)
        if self._follow_manifests:
            further = jar.class_path()
            self._unopened += reversed(further)
            self._links |= {each: Link(jar.name, word) for each, word in further.items()}
        return jar


def _entry_for(given: Path | str) -> Entry:
    if isinstance(given, Path):
        return Entry(given, given.is_file())
    return Entry(given, given.partition("?")[0].lower().endswith(_ARCHIVES))
