"""Questions about one entry of a class path, between runs. A JVM searches by `jdk.classpath`."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path

from jvmlab.classfile.descriptors import binary_name, internal_name
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk import wildcards
from jvmlab.jdk.manifest import check_manifest, manifest_among, parse_manifest


def expand(entry: Path) -> list[Path]:
    """`lib/*` is sorted by name, so that a notebook gives the same result on every machine."""
    return sorted(wildcards.expand(entry))


def class_file(name: str) -> str:
    """Where a class lies within an entry."""
    return internal_name(name) + ".class"


def class_name(spelling: str) -> str:
    """The binary name of a class that the user may have spelled as a file."""
    return binary_name(spelling.removesuffix(".class"))


def jar_names(jar: Path) -> frozenset[str]:
    """The files in a jar. Raises if it is not one."""
    return _jar_names(jar, stamp(jar))


@lru_cache(maxsize=256)
def _jar_names(jar: Path, version: object) -> frozenset[str]:
    from jvmlab.jdk.jars import open_jar

    with open_jar(jar) as archive:
        return frozenset(archive.namelist())


def stamp(file: str | Path) -> tuple[int, int, int] | None:
    """Changes when the file does."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino


def stamps(folder: Path, suffix: str = "", skip: Path | None = None) -> dict[str, object]:
    """The stamp of every file under a folder, by its relative path."""
    found: dict[str, object] = {}
    for parent, folders, files in os.walk(folder):
        if skip is not None and parent == str(skip.parent) and skip.name in folders:
            folders.remove(skip.name)
        prefix = (parent + os.sep)[len(str(folder)) + 1 :].replace(os.sep, "/")
        found |= {prefix + n: stamp(parent + os.sep + n) for n in files if n.endswith(suffix)}
    return found


def version(entry: Path) -> int:
    """Changes when a class in the folder or jar does."""
    return hash(tuple(stamps(entry, ".class").items()) if entry.is_dir() else stamp(entry))


def holds(entry: Path, file: str) -> bool:
    if os.path.isfile(entry):
        return file in jar_names(entry)
    return os.path.isfile(os.path.join(entry, file))


def read(entry: Path, file: str) -> bytes | None:
    if not holds(entry, file):
        return None
    if entry.is_dir():
        return (entry / file).read_bytes()
    from jvmlab.jdk.jars import open_jar, read_member

    with open_jar(entry) as archive:
        return read_member(archive, archive.getinfo(file), str(entry))


def manifest_of(jar: Path) -> dict[str, str]:
    """The main section's headers, by their names in lower case."""
    from jvmlab.jdk.jars import open_jar, read_member

    with open_jar(jar) as archive:
        name = manifest_among(archive.namelist())
        data = read_member(archive, archive.getinfo(name), str(jar)) if name else b""
    headers = check_manifest(data, str(jar))
    if "main-class" not in headers and "main-class" in parse_manifest(data + b"\n", str(jar)):
        raise JvmlabError(
            f"no main manifest attribute, in {jar}\n"
            "Java does not read a manifest's last line unless it has a line end. Add one."
        )
    return headers
