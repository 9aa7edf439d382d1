"""What the entries of a class path have in common, and the simplest of them: a folder."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.manifest import BadManifest, check_manifest

LARGEST_FILE = 64 * 2**20  # bytes, of one class file or resource


class BadJar(JvmlabError):
    """It is missing, or damaged, or no jar at all."""


class Entry(NamedTuple):
    """What a URL on a class path stands for. Java takes any for a jar, unless it ends with `/`."""

    where: Path | str  # a string is an `http:` URL
    is_jar: bool


class Place(ABC):
    """A folder or a jar that is ready to be searched."""

    name: str
    manifest_data = b""
    is_signed = False

    @cached_property
    def manifest_fault(self) -> str | None:
        """Why Java cannot read its manifest, if it has one."""
        try:
            check_manifest(self.manifest_data, self.name)
        except BadManifest as fault:
            return str(fault)
        return None

    @abstractmethod
    def read(self, name: str) -> bytes | None: ...

    @abstractmethod
    def locate(self, name: str) -> str | None:
        """The URL of a file or a folder in it."""

    def sizes(self) -> dict[str, int]:
        """The files that `read` finds, with their sizes. A server's cannot be listed."""
        return {}

    def close(self) -> None:  # noqa: B027
        """A folder holds nothing open."""


def too_large(name: str, place: str) -> JvmlabError:
    return JvmlabError(f"{name} in {place} is larger than the limit of {LARGEST_FILE >> 20} MiB.")


class Folder(Place):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path)

    def read(self, name: str) -> bytes | None:
        if not _stays_inside(name) or is_device(path := os.path.join(self.name, name)):
            return None
        try:
            with open(path, "rb", buffering=0) as file:
                if file.seek(0, 2) > LARGEST_FILE:
                    raise too_large(name, self.name)
                file.seek(0)
                return file.read()
        except (OSError, ValueError):
            return None

    def sizes(self) -> dict[str, int]:
        found: dict[str, int] = {}
        seen = set()
        for folder, folders, files in os.walk(self.path, followlinks=True):
            if (real := os.path.realpath(folder)) in seen:  # a link may lead in a circle
                folders.clear()
                continue
            seen.add(real)
            folders.sort()
            for file in (Path(folder, name) for name in sorted(files)):
                if os.path.isfile(file):
                    found[file.relative_to(self.path).as_posix()] = file.stat().st_size
        return found

    def locate(self, name: str) -> str | None:
        if not (_stays_inside(name) and os.path.exists(self.path / name)):
            return None
        return file_url(self.path / name) + "/" * (name.rpartition("/")[2] in ("", "."))


def is_device(path: Path | str) -> bool:
    """Windows takes `Con.class` for the console, and so on. Which names depends on its version."""
    return os.name == "nt" and os.path.abspath(path).startswith("\\\\.\\")


def _stays_inside(name: str) -> bool:
    return not (name.startswith("/") or ".." in name.split("/") or "\\" in name or ":" in name)


def file_url(path: Path) -> str:
    return path.absolute().as_uri().replace("file:///", "file:/", 1)
