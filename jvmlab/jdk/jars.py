"""Reading jars, for loaders and for the workspace alike."""

from __future__ import annotations

import io
import re
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

from jvmlab.common import open_files
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.manifest import (
    MANIFEST,
    BadManifest,
    check_manifest,
    manifest_among,
    parse_manifest,
)
from jvmlab.jdk.places import LARGEST_FILE, BadJar, Entry, Place, file_url, too_large

_SCHEMES = ("file", "ftp", "http", "https", "jar", "jmod", "jrt", "mailto")  # of the JDK's URLs
_LAST_WITH_INDEX = 17  # the last JDK in which a jar's index takes the place of its Class-Path
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Jar(Place):
    """As in the JDK, a fault in the manifest counts only when something needs the manifest."""

    def __init__(
        self, source: Path | io.BytesIO, name: str, url: str, feature: int, base: str = ""
    ) -> None:
        self.name = name
        self._source = source
        self._url = url
        self._feature = feature
        self._base = base or url
        with _naming_faults(name):
            self._zip = _open(source)
        if isinstance(source, Path) and self._zip.fp:
            open_files.register(self._zip.fp, source)
        self._to_close = ExitStack()
        self._to_close.enter_context(self._zip)
        self._prefixes = [""]
        special = [each for each in self._zip.NameToInfo if each[:9].upper() == "META-INF/"]
        self.is_signed = any(each.upper().endswith(".SF") for each in special)
        self.manifest_data = self.read(manifest_among(special) or MANIFEST) or b""
        if b"multi-release: true" in self.manifest_data.lower():
            headers = parse_manifest(self.manifest_data, name)
            if headers.get("multi-release", "").lower() == "true":
                self._prefixes[:0] = [f"META-INF/versions/{n}/" for n in range(feature, 7, -1)]

    @cached_property
    def file(self) -> Path:
        """The jar on disk, where the JDK's code can open it. One that was fetched is copied."""
        if isinstance(self._source, Path):
            return self._source
        folder = tempfile.mkdtemp(prefix="jvmlab-jar-")
        self._to_close.callback(weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True))
        copy = Path(folder, "fetched.jar")
        copy.write_bytes(self._source.getvalue())
        return copy

    def class_path(self) -> dict[Entry, str]:
        """The further entries that its `Class-Path` or its index names, each with its spelling."""
        if self._feature <= _LAST_WITH_INDEX and (index := self.read("META-INF/INDEX.LIST")):
            lines = index.decode("utf-8", "replace").splitlines()
            value = " ".join(line for line in lines if line.endswith(".jar"))
        elif b"class-path: " in self.manifest_data.lower():
            value = check_manifest(self.manifest_data, self.name).get("class-path", "")
        else:
            return {}
        try:
            entries = [(self._resolve(word), word) for word in re.findall(r"[^ \t\f]+", value)]
        except ValueError as error:
            raise BadManifest(f"The Class-Path of {self.name} has a bad URL: {error}") from None
        return {entry: word for entry, word in entries if entry}

    def _resolve(self, word: str) -> Entry | None:
        """A local jar may name any file. A fetched one may name only what lies in its folder."""
        scheme = urlsplit(word).scheme
        url = urldefrag(urljoin(self._base, word)).url
        is_jar = not url.endswith("/")
        if not isinstance(self._source, Path):
            inside = not scheme and url.startswith(urljoin(self._base, "."))
            return Entry(url, is_jar) if inside else None
        if scheme and scheme not in _SCHEMES:
            raise ValueError(f"{word} begins with no protocol that Java knows.")
        parts = urlsplit(url)
        if parts.scheme != "file" or (scheme and parts.netloc not in ("", "localhost")):
            return None
        # Windows has a drive or a server. urllib.request knows that too, but is slow to import.
        server = f"//{parts.netloc}" if parts.netloc and not scheme else ""
        return Entry(Path(server + re.sub(r"^/(?=[A-Za-z]:)", "", unquote(parts.path))), is_jar)

    def read(self, name: str) -> bytes | None:
        entry = self._entry(name)
        return read_member(self._zip, entry, self.name) if entry else None

    def read_exactly(self, name: str, largest: int = LARGEST_FILE) -> bytes | None:
        """The file of this very name, whatever the release of Java."""
        entry = self._zip.NameToInfo.get(name)
        return read_member(self._zip, entry, self.name, largest) if entry else None

    def sizes(self) -> dict[str, int]:
        """In the jar's order. A file for this release of Java is also listed without its folder."""
        found = {n: each.file_size for n, each in self._zip.NameToInfo.items() if n[-1:] != "/"}
        for prefix in reversed(self._prefixes[:-1]):
            inside = {n[len(prefix) :]: size for n, size in found.items() if n.startswith(prefix)}
            found |= {n: size for n, size in inside.items() if not n.startswith("META-INF/")}
        return found

    def locate(self, name: str) -> str | None:
        if entry := self._entry(name):
            return f"jar:{self._url}!/{quote(entry.filename)}"
        return f"jar:{self._url}!/{quote(name)}" if name + "/" in self._zip.NameToInfo else None

    def _entry(self, name: str) -> zipfile.ZipInfo | None:
        """The one for this release of Java. Folders and META-INF have no releases."""
        fixed = name.startswith("META-INF/") or not name.rpartition("/")[2]
        for prefix in [""] if fixed else self._prefixes:
            if entry := self._zip.NameToInfo.get(prefix + name):
                return entry
        return None

    def close(self) -> None:
        self._to_close.close()


@contextmanager
def open_jar(jar: Path) -> Iterator[zipfile.ZipFile]:
    """Open a jar for a `with` block. Damage that is found inside the block is reported too."""
    with _naming_faults(str(jar)), _open(jar) as archive:
        yield archive


def read_member(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, jar_name: str, largest: int = LARGEST_FILE
) -> bytes:
    if entry.file_size > largest:
        raise too_large(entry.filename, jar_name)
    check_compression(entry, jar_name)
    try:
        return archive.read(entry)
    except _DAMAGE as error:
        raise JvmlabError(f"Cannot read {entry.filename} from {jar_name}: {error}") from None


def check_compression(entry: zipfile.ZipInfo, archive: str) -> None:
    """Java reads only these two methods, and zipfile unpacks the others with no bound."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise JvmlabError(
            f"{entry.filename} in {archive} is compressed by a method that Java cannot read. "
            "Build it again with the `jar` tool."
        )


def local_jar(path: Path, feature: int, follow_links: bool) -> Jar:
    """With `follow_links`, its `Class-Path` starts from where a symbolic link leads."""
    return Jar(
        path, str(path), file_url(path), feature, file_url(path.resolve() if follow_links else path)
    )


def _open(source: Path | BinaryIO) -> zipfile.ZipFile:
    """Java takes every name for UTF-8, whatever the entry's flags say."""
    return zipfile.ZipFile(source, metadata_encoding="utf-8")


@contextmanager
def _naming_faults(jar_name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadJar(f"The jar {jar_name} cannot be read: {error.strerror or error}.") from None
    except _DAMAGE as error:
        raise BadJar(
            f"{jar_name} is not a jar, or is damaged or cut short ({error}). "
            "Fetch or build it again."
        ) from None
