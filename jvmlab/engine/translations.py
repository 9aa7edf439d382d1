"""Keeps translated methods: all in memory, for every JVM, and the JDK's on disk as well."""

from __future__ import annotations

import marshal
import sqlite3
import sys
import zlib
from contextlib import suppress
from dataclasses import dataclass
from enum import IntFlag
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any
from weakref import WeakKeyDictionary

from jvmlab.classfile.structure import ClassFile, Member
from jvmlab.common.lazy import lazy
from jvmlab.engine import dispatch
from jvmlab.jdk.cache import cache_dir
from jvmlab.jdk.image import Image


class Watched(IntFlag):
    """What a translation reports as it runs. The plain one reports nothing, and pays nothing."""

    NOTHING = 0
    ACCESSES = 1  # to a search of schedules
    LINES = 2  # to `vm.lines`


@dataclass
class Translation:
    code: CodeType
    names: dict[str, Any]  # the globals with which each JVM's copy of the function starts
    offsets: tuple[int, ...]  # the bytecode offset, by Python line
    operands: dict[int, tuple[str, ...]]  # see `Line`

    @lazy
    def offsets_by_position(self) -> list[int]:
        """The same by position in `code`. Python finds a line by reading from the first one."""
        found: list[int] = []
        for start, end, line in self.code.co_lines():
            found += [self.offsets[line or 0]] * (end - start)
        return found


_known: WeakKeyDictionary[ClassFile, dict[int, Translation]] = WeakKeyDictionary()


def translation_of(file: ClassFile, method: Member, image: Image, watched: Watched) -> Translation:
    known = _known.get(file)
    if known is None:
        known = _known[file] = {}
    number = watched << 16 | method.index
    found = known.get(number)
    if found is None:
        if image.is_source_of(file):
            key, store = f"{file.name}#{number}", store_for(image)
            fields = store.get(key) or store.put(key, _translate(file, method, image, watched))
        else:
            fields = _translate(file, method, None, watched)
        found = known[number] = Translation(*fields)
        for name, reference in found.names.pop("selectors", {}).items():
            dispatch.declare(name, *reference)
    return found


def _translate(
    file: ClassFile, method: Member, image: Image | None, watched: Watched
) -> tuple[Any, ...]:
    from jvmlab.engine.translator import translate

    return translate(file, method, image, watched)


class Store:
    """A cache that fails, for any reason, is only a slower run."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._fresh: dict[str, bytes] = {}
        self._database: sqlite3.Connection | None = None

    def get(self, key: str) -> tuple[Any, ...] | None:
        try:
            row = (
                self._open().execute("SELECT sum, data FROM code WHERE key = ?", (key,)).fetchone()
            )
        except sqlite3.Error as error:
            self._give_up(error)
            return None
        if row and isinstance(row[1], bytes) and row[0] == zlib.crc32(row[1]):
            return tuple(marshal.loads(row[1]))
        return None

    def put(self, key: str, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        self._fresh[key] = marshal.dumps(fields)
        return fields

    def flush(self) -> None:
        fresh, self._fresh = self._fresh, {}
        if fresh:
            rows = [(key, zlib.crc32(data), data) for key, data in fresh.items()]
            try:
                with self._open() as database:
                    database.executemany("INSERT OR REPLACE INTO code VALUES (?, ?, ?)", rows)
            except sqlite3.Error as error:
                self._give_up(error)

    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            path = self._path or ":memory:"
            self._database = sqlite3.connect(path, timeout=1, check_same_thread=False)
            self._database.execute("PRAGMA synchronous = OFF")
            self._database.execute("CREATE TABLE IF NOT EXISTS code (key PRIMARY KEY, sum, data)")
        return self._database

    def _give_up(self, error: sqlite3.Error) -> None:
        """Go on without the file. A damaged one is removed, for the next process to make anew."""
        if self._database:
            self._database.close()
        if self._path and not isinstance(error, sqlite3.OperationalError):
            with suppress(OSError):
                self._path.unlink()
        self._database = self._path = None


@cache
def store_for(image: Image) -> Store:
    """The file's name changes with the JDK, with Python, and with the translator."""
    folder = cache_dir()
    if folder is None:
        return Store(None)
    engine = Path(__file__).parent
    sources = [
        *sorted(engine.glob("translator/*.py")),
        *sorted(engine.parent.glob("classfile/*.py")),
        Path(__file__),
        engine / "generation.py",
        engine / "layout.py",
        engine / "dispatch.py",
    ]
    status = image.path.stat()
    identity = f"{image.path} {status.st_size} {status.st_mtime_ns} {sys.version}".encode()
    translator = zlib.crc32(b"".join(path.read_bytes() for path in sources))
    return Store(folder / f"code-{zlib.crc32(identity):08x}-{translator:08x}.sqlite")
