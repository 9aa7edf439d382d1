"""Names that a folder cannot hold on Windows or macOS. A jar can hold any."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.places import is_device


def check(folder: Path, write: Collection[str], remove: Collection[str]) -> None:
    """Raise an error if one of the files would be lost, or be taken for another."""
    if not write or not ignores_case():
        return
    spellings = {part.lower(): part for name in _kept(folder, remove) for part in _parts(name)}
    for part in (part for name in write for part in _parts(name)):
        if is_device(folder / part):
            raise JvmlabError(
                f"Windows keeps the name {Path(part).stem} for a device, so no folder can hold "
                f"{part}. Choose another name."
            )
        if (other := spellings.setdefault(part.lower(), part)) != part:
            raise JvmlabError(
                f"{part} and {other} differ only in case, and this computer's disk takes them for "
                "the same name. Rename one. If you no longer need the earlier one, `%jvmlab reset` "
                "removes it, with all other classes."
            )


def respell_folders(folder: Path, write: Collection[str]) -> None:
    """The empty folder of an earlier package `Zoo` would pass for that of `zoo`."""
    if ignores_case():
        for part in sorted({part for name in write for part in _parts(name)[:-1]}):
            path = folder / part
            if path.is_dir() and path.name not in os.listdir(path.parent):
                path.rename(path.with_name(f"{path.name}~")).rename(path)


@cache
def ignores_case() -> bool:
    """Whether the disk of the working folder does, as those of Windows and macOS do by default."""
    with tempfile.NamedTemporaryFile(suffix="a") as probe:
        return os.path.exists(probe.name[:-1] + "A")


def _kept(folder: Path, remove: Collection[str]) -> Iterator[str]:
    for parent, _, files in os.walk(folder):
        prefix = Path(parent).relative_to(folder).as_posix()
        names = files if prefix == "." else [f"{prefix}/{file}" for file in files]
        yield from (name for name in names if name not in remove)


def _parts(name: str) -> list[str]:
    """`a`, `a/b` and `a/b/C.class`, for the last of these."""
    words = name.split("/")
    return ["/".join(words[:count]) for count in range(1, len(words) + 1)]
