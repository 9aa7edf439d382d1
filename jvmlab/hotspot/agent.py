"""Lay out the Java agent in a folder, to which any number of JVMs then write their notes."""

from __future__ import annotations

import io
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jvmlab.jdk import glue
from jvmlab.jdk.locate import Jdk

JAR = "jvmlab-agent.jar"  # Loaders.java knows it by this name
_NO_LIMIT = 2**62
_INTERNALS = ("misc", "access", "loader", "vm.annotation")
_JAVAC_OPTIONS = (
    *("-source", "17", "-target", "17"),  # whichever JDK compiles it, all can run it
    *(f"--add-exports=java.base/jdk.internal.{p}=ALL-UNNAMED" for p in _INTERNALS),
    "-XDstringConcat=inline",  # no invokedynamic, which would load hundreds of classes
)
_MANIFEST = f"""\
Premain-Class: jvmlab.hotspot.Agent
Boot-Class-Path: {JAR}
Can-Retransform-Classes: true
"""
_JAVA_8 = 52


@dataclass(frozen=True)
class Settings:
    rewrite: bool = True  # without it, none of the program's classes is changed
    threads: int | None = None  # the JVM halts when more are running
    events: int | None = 200_000  # after about this many, requests and errors are only counted
    dump_limit: int | None = None  # dump the heap at the end, unless more bytes than this are live


def install(jdk: Jdk, folder: Path, settings: Settings | None = None) -> list[str]:
    """Returns the options that make a JVM record itself in `folder`."""
    settings = settings or Settings()
    (folder / JAR).write_bytes(_jar(jdk))
    words = (  # in the order of Setup.java
        settings.rewrite,
        min(settings.threads or _NO_LIMIT, _NO_LIMIT),
        min(settings.events or _NO_LIMIT, _NO_LIMIT),
        -1 if settings.dump_limit is None else min(settings.dump_limit, _NO_LIMIT),
        folder,
    )
    topics = "class+load=debug,class+init=trace,class+unload=info,redefine+class+load=info"
    return [
        f"-javaagent:{folder / JAR}={','.join(map(str, words))}",
        f'-Xlog:{topics}:file="{folder / "%p.log"}":timenanos,uptimenanos,tid:filecount=0',
        "-XX:-OmitStackTraceInFastThrow",  # or compiled code would make exceptions unseen
    ]


def ask_to_halt(folder: Path) -> None:
    """From now on, SIGTERM makes a JVM note its threads and halt, without its shutdown hooks."""
    (folder / "halt").touch()


@cache
def _jar(jdk: Jdk) -> bytes:
    sources = sorted(Path(__file__).with_name("java").glob("*.java"))
    built = glue.compiled(jdk, sources, _JAVAC_OPTIONS)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", _MANIFEST)
        for file in built.rglob("*.class"):
            content = file.read_bytes()
            if file.name == "Agent.class":
                content = content[:6] + _JAVA_8.to_bytes(2) + content[8:]
            jar.writestr(file.relative_to(built).as_posix(), content)
    return data.getvalue()
