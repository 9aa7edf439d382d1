"""The command that starts the helper, and the class-data archive that makes it start fast."""

from __future__ import annotations

import os
import subprocess
import threading
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from jvmlab.jdk import glue
from jvmlab.jdk.locate import Jdk, tool_environment

_FLAGS = (
    "-XX:+IgnoreUnrecognizedVMOptions",  # a later JDK may have dropped one of these
    # Small and quick to start: a compile is too short for the optimising compiler to pay.
    "-XX:TieredStopAtLevel=1",
    "-XX:Tier3InvocationThreshold=60",
    "-XX:Tier3MinInvocationThreshold=30",
    "-XX:Tier3CompileThreshold=600",
    "-XX:Tier0InvokeNotifyFreqLog=4",  # or else the thresholds are looked at every 128 calls only
    "-XX:+UseSerialGC",
    "-Xms32m",
    "-Xmn16m",  # room for all that a head start and an ordinary compile allocate
    "-XX:MaxHeapFreeRatio=50",
    "-XX:-ShrinkHeapInSteps",
    # Leave no files behind, and keep standard output for the answers.
    "-XX:-UsePerfData",
    "-XX:+SuppressFatalErrorMessage",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Xshare:auto",
    "-Duser.language=en",
    "-Duser.country=",
    "--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED",
    "--add-opens=jdk.compiler/com.sun.tools.javac.jvm=ALL-UNNAMED",
    *(  # for Internals.java
        f"--add-exports=jdk.compiler/com.sun.tools.javac.{package}=ALL-UNNAMED"
        for package in ("api", "code", "main", "util")
    ),
)
_RETRY_SECONDS = 600  # after an attempt to make the archive that came to nothing


def command(jdk: Jdk) -> list[str]:
    classes = _classes(jdk)
    if archive := _archive(classes, jdk):
        return _java(jdk, classes / "server.jar", f"-XX:SharedArchiveFile={archive}")
    return _java(jdk, classes)


def _java(jdk: Jdk, class_path: Path, *flags: str) -> list[str]:
    return [str(jdk.tool("java")), *_FLAGS, *flags, "-cp", str(class_path), "Server"]


def _classes(jdk: Jdk) -> Path:
    sources = sorted(Path(__file__).parent.glob("*.java"))
    return glue.compiled(jdk, sources, ["-XDstringConcat=inline"])


def _archive(classes: Path, jdk: Jdk) -> Path | None:
    """The archive, if it is sound. HotSpot would crash on a damaged one, or quietly ignore it."""
    for archive in classes.glob("*.jsa"):
        with suppress(OSError):
            if archive.name == _name_for(archive, jdk):
                return archive
            archive.unlink()
    return None


def _name_for(archive: Path, jdk: Jdk) -> str:
    """A checksum of the archive and of all that it is valid for."""
    jar = archive.with_name("server.jar")
    times = [file.stat().st_mtime_ns for file in (jar, jdk.home / "lib" / "modules")]
    checksum = zlib.crc32(repr(times).encode() + os.fsencode(jar) + jar.read_bytes())
    with archive.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}.jsa"


@cache
def prepare_next(jdk: Jdk) -> None:
    """Make the archive in the background, for later kernels. Even a short-lived one finishes it."""
    threading.Thread(target=make_archive, args=[jdk], name="javac archive", daemon=False).start()


def make_archive(jdk: Jdk) -> None:
    with suppress(Exception):  # without it, the helper only starts more slowly
        classes = _classes(jdk)
        claim, jar, draft = classes / "claim", classes / "server.jar", classes / "draft"
        if any(classes.glob("*.jsa")):
            return
        if claim.exists() and time.time() - claim.stat().st_mtime > _RETRY_SECONDS:
            claim.unlink()
        claim.touch(exist_ok=False)  # of twenty kernels, one does the work
        _pack(classes, jar)
        subprocess.run(
            _java(jdk, jar, f"-XX:ArchiveClassesAtExit={draft}"),
            env=tool_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            start_new_session=True,  # out of reach of the kernel's interrupts
            timeout=60,
            check=True,
        )
        draft.chmod(0o600)  # HotSpot makes it read-only, and Windows would refuse to delete it
        draft.rename(classes / _name_for(draft, jdk))
        claim.unlink()


def _pack(classes: Path, jar: Path) -> None:
    """HotSpot archives only classes that come from a jar."""
    import zipfile

    with zipfile.ZipFile(jar, "w") as archive:
        for file in classes.glob("*.class"):
            archive.write(file, file.name)
