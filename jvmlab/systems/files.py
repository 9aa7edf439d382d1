"""The folders and archives that a system is given, and its private copies of them."""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import cast

from jvmlab import workspace
from jvmlab.api import PathEntry
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.classpath import ClassPath
from jvmlab.jdk.jars import check_compression, open_jar
from jvmlab.jdk.manifest import parse_manifest
from jvmlab.workspace import classpath

LARGEST = 512 * 2**20  # bytes that one application or bundle may unpack to
MOST_FILES = 100_000

Paths = PathEntry | Iterable[PathEntry]


def as_list(path: Paths) -> list[PathEntry]:
    several = isinstance(path, Iterable) and not isinstance(path, (str, Mapping))
    return list(cast("Iterable[PathEntry]", path if several else [path]))


def entries_of(path: Paths, what: str) -> list[Path]:
    """Each must exist, and be a folder or a sound archive. `what` begins an error's message."""
    found = []
    for entry in as_list(path):
        if not isinstance(entry, (str, os.PathLike)):
            raise JvmlabError(f"{what} takes a list of folders and archives, not {entry!r:.60}.")
        found += workspace.current().require(os.fspath(entry), f"{what},")
    return found


def folder_of(path: PathEntry, what: str) -> Path:
    found = entries_of([path], what)
    if len(found) != 1 or not found[0].is_dir():
        raise JvmlabError(f"{what} takes one folder, and {path} is not one.")
    return found[0]


def files_in(entry: Path) -> Iterable[str]:
    """The names of the files in a folder or a jar."""
    return classpath.jar_names(entry) if entry.is_file() else classpath.stamps(entry)


def check_jars(entries: Iterable[Path], feature: int) -> None:
    """Open each now, so that a broken one is reported before any class is asked for."""
    class_path = ClassPath(entries, feature, follow_manifests=False)
    try:
        for place in class_path.places():
            parse_manifest(place.manifest_data, place.name)
    finally:
        class_path.close()


class Store:
    """A folder outside the working folder. It is deleted with this object."""

    def __init__(self) -> None:
        try:
            self._root = Path(tempfile.mkdtemp(prefix="store-", dir=workspace.current().scratch))
        except OSError as error:
            raise JvmlabError(f"jvmlab cannot make a private folder: {error}") from None
        self._bytes = self._files = 0
        weakref.finalize(self, shutil.rmtree, self._root, ignore_errors=True)

    def copy(self, source: Path, place: str) -> Path:
        """Copy a jar or a folder as it is now."""
        target = self._root / place / (source.name or "root")
        files = [source] if source.is_file() else []
        try:
            self._count(source, len(files), sum(file.stat().st_size for file in files))
            for folder, _, names in os.walk(source, followlinks=True):
                found = list(filter(Path.is_file, (Path(folder, name) for name in names)))
                self._count(source, 1 + len(found), sum(file.stat().st_size for file in found))
                files += found
            for file in files:
                copy = target / file.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        except OSError as error:
            raise JvmlabError(f"{source} cannot be copied: {error}") from None
        return target

    def unpack(self, archive: Path, place: str) -> Path:
        """Nothing is written until every entry's name and size have been checked."""
        target = self._root / place / archive.name
        with open_jar(archive) as jar:
            entries = jar.infolist()
            # zipfile never gives more bytes than an entry declares.
            self._count(archive, len(entries), sum(entry.file_size for entry in entries))
            for entry in entries:
                _check_name(archive, entry.orig_filename)
                check_compression(entry, str(archive))
            jar.extractall(target, entries)
        return target

    def _count(self, source: Path, files: int, size: int) -> None:
        self._files += files
        self._bytes += size
        if self._bytes > LARGEST or self._files > MOST_FILES:
            raise JvmlabError(
                f"{source} is too large: one application or bundle may unpack to at most "
                f"{LARGEST >> 20} MiB, in {MOST_FILES:,} files."
            )


def leaves_its_folder(name: str) -> bool:
    parts = name.replace("\\", "/").split("/")
    return ".." in parts or not parts[0] or name[1:2] == ":"


def _check_name(archive: Path, name: str) -> None:
    if name != "/" and leaves_its_folder(name):
        raise JvmlabError(
            f"{archive} has an entry that would land outside its folder: {name!r:.80}. "
            "Nothing was unpacked. Build it again with the `jar` tool."
        )
    if "\\" in name:
        raise JvmlabError(
            f"{archive} has backslashes in an entry's name, which Java does not take for folders: "
            f"{name:.80}. Some zip tools on Windows do that. Build it again with the `jar` tool."
        )
