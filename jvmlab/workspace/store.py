"""Write files into a folder or a jar."""

from __future__ import annotations

import io
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from jvmlab.common import open_files
from jvmlab.common.errors import JvmlabError
from jvmlab.common.saving import write_whole
from jvmlab.jdk.manifest import MANIFEST
from jvmlab.workspace import file_names


def is_jar(place: Path) -> bool:
    return place.suffix.lower() == ".jar"


def check(place: Path, write: Collection[str], remove: Collection[str] = ()) -> None:
    """Raise an error if the place cannot hold files of these names. `update` does not ask."""
    if is_jar(place):
        file_names.check(place.parent, [place.name] if write else (), ())
    else:
        file_names.check(place, write, remove)


def update(place: Path, write: Mapping[str, bytes], remove: Collection[str] = ()) -> None:
    """Files are named by their paths within the place, with forward slashes."""
    try:
        (_update_jar if is_jar(place) else _update_folder)(place, write, remove)
    except (OSError, UnicodeError) as error:
        raise JvmlabError(f"jvmlab cannot write to {place}: {error}") from None


def _update_folder(folder: Path, write: Mapping[str, bytes], remove: Collection[str]) -> None:
    for name in remove:
        if name not in write:
            with suppress(FileNotFoundError, NotADirectoryError):
                open_files.release(folder / name)
                os.unlink(os.path.join(folder, name))
    file_names.respell_folders(folder, write)
    for parent in {"", *map(os.path.dirname, write)}:
        os.makedirs(os.path.join(folder, parent), exist_ok=True)
    for name, data in write.items():
        with open(os.path.join(folder, name), "wb", opener=_without_emptying) as file:
            file.write(data)
            file.truncate()


def _without_emptying(path: str, flags: int) -> int:
    """Emptying a file and filling it again takes some file systems three times as long."""
    return os.open(path, flags & ~os.O_TRUNC, 0o666)


def _update_jar(jar: Path, write: Mapping[str, bytes], remove: Collection[str]) -> None:
    """Laid out as the `jar` tool does it, with the manifest first and an entry for each folder."""
    import zipfile

    from jvmlab.jdk.jars import open_jar

    files = {MANIFEST: b"Manifest-Version: 1.0\r\n\r\n"}
    if jar.exists():
        with open_jar(jar) as old:
            files |= {name: old.read(name) for name in old.namelist() if not name.endswith("/")}
    elif not write:
        return
    files = {name: data for name, data in files.items() if name not in remove} | dict(write)
    folders = {f"{parent}/" for name in files for parent in PurePosixPath(name).parents[:-1]}
    names = sorted([*files, *folders], key=lambda name: (not MANIFEST.startswith(name), name))
    jar.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as new:
        for name in names:
            new.writestr(name, files.get(name, b""))
    open_files.release(jar)
    write_whole(jar, data.getvalue())
