"""Compile the few Java sources that jvmlab ships, once for each JDK."""

from __future__ import annotations

import hashlib
import os
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.cache import cache_dir
from jvmlab.jdk.code_page import for_java, refuse_unspelt
from jvmlab.jdk.locate import Jdk, tool_environment

_SEAL = "seal"  # a checksum of the classes beside it


def compiled(jdk: Jdk, sources: Sequence[Path], options: Sequence[str] = ()) -> Path:
    """A folder that holds the classes of these sources. A damaged one is built again."""
    key = hashlib.sha256(repr((str(jdk.home), jdk.version, tuple(options))).encode())
    for source in sources:
        key.update(source.name.encode() + source.read_bytes())
    folder = (cache_dir() or _temporary_dir()) / "glue" / key.hexdigest()[:24]
    if not _is_intact(folder):
        try:
            _build(jdk, sources, options, folder)
        except OSError as error:
            raise JvmlabError(
                f"jvmlab cannot build its Java helpers in {folder.parent}: {error}\n"
                "Make room there, or set JVMLAB_CACHE_DIR to another folder."
            ) from None
    return for_java(folder)


def _checksum(folder: Path) -> str:
    total = 0
    for file in sorted(folder.rglob("*.class")):
        total = zlib.crc32(os.fsencode(file.name) + file.read_bytes(), total)
    return str(total)


def _is_intact(folder: Path) -> bool:
    try:
        return (folder / _SEAL).read_bytes() == _checksum(folder).encode()
    except OSError:
        return False


def _build(jdk: Jdk, sources: Sequence[Path], options: Sequence[str], folder: Path) -> None:
    """Other kernels may be doing the same, so build aside and then move into place."""
    import shutil
    import subprocess
    import tempfile

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        built = Path(scratch, "classes")
        built.mkdir()
        command = [str(jdk.tool("javac")), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
        command += ["-J-XX:-UsePerfData", "-g", "-nowarn", "-proc:none", "-encoding", "UTF-8"]
        command += [*options, "-d", *(str(for_java(each.absolute())) for each in (built, *sources))]
        refuse_unspelt(command)
        done = subprocess.run(
            command,
            cwd=built,  # javac's default class path, which should hold nothing
            env=tool_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            check=False,
        )
        if done.returncode:
            raise JvmlabError(
                f"The javac of {jdk.home} cannot compile jvmlab's {sources[0].name}:\n"
                f"{done.stdout}{done.stderr}"
            )
        (built / _SEAL).write_text(_checksum(built), "ascii")
        if folder.exists() and not _is_intact(folder):
            shutil.rmtree(folder, ignore_errors=True)
        try:
            built.rename(folder)
        except OSError:
            if not _is_intact(folder):
                raise


@cache
def _temporary_dir() -> Path:
    import atexit
    import shutil
    import tempfile

    try:
        folder = tempfile.mkdtemp(prefix="jvmlab-glue-")
    except OSError as error:
        raise JvmlabError(
            f"jvmlab has no folder that it can write to: {error}\n"
            "Set JVMLAB_CACHE_DIR to a folder of your own."
        ) from None
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
