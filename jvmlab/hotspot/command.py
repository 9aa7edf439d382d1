"""A Launch as a `java` command line."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.code_page import for_java, refuse_unspelt
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk

_SMALLEST_HEAP = 8 * 2**20
_LONGEST = 24_000  # characters of options; Windows takes 32,767 in a command line
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})
_ENCODINGS = ("file", "stdout", "stderr", "sun.stdout", "sun.stderr")


def is_traced(launch: Launch) -> bool:
    return launch.limits.events != 0


def refuse_the_impossible(launch: Launch, main_class: str, args: Sequence[str]) -> None:
    if launch.layout != "modules":
        raise JvmlabError(
            f"--layout {launch.layout} exists only in the model: HotSpot has the loaders of its "
            "own version. Leave it out to run on HotSpot."
        )
    if launch.schedule:
        raise JvmlabError(
            "--schedule exists only in the model: on HotSpot the operating system interleaves "
            "the threads. Leave it out to run on HotSpot."
        )
    if "java.system.class.loader" in launch.properties and is_traced(launch):
        raise JvmlabError(
            "A run on HotSpot cannot be traced with -Djava.system.class.loader: the JVM starts no "
            "agent through such a loader. Make the loader in main instead."
        )
    if launch.program is None and not launch.main_module and main_class[:1] in "-@":
        raise JvmlabError(f"{main_class!r} is not the name of a class.")
    for entry in (*launch.class_path, *launch.boot_class_path, *launch.module_path):
        if os.pathsep in str(entry):
            raise JvmlabError(
                f"HotSpot cannot have {entry} on a class path, because it takes "
                f"{os.pathsep!r} for the end of an entry. Rename it."
            )
    for text in (
        main_class,
        *args,
        *launch.java_options,
        *launch.properties,
        *launch.properties.values(),
    ):
        if "\0" in text:
            raise JvmlabError(f"A command line cannot hold a NUL character, as {text!r} does.")
    if not launch.directory.is_dir():
        raise JvmlabError(f"The program's directory, {launch.directory}, does not exist.")


def command_for(
    jdk: Jdk, launch: Launch, main_class: str, args: Sequence[str], folder: Path
) -> list[str]:
    """`folder` takes whatever the JVM writes on our behalf."""
    limits = launch.limits
    command = [
        str(jdk.tool("java")),
        "-XX:-UsePerfData",  # a killed JVM would leave that file behind
        "-XX:-OmitStackTraceInFastThrow",  # or compiled code would lose exceptions' messages
        *(f"-D{stream}.encoding=UTF-8" for stream in _ENCODINGS),
        *(f"-D{key}={value}" for key, value in launch.properties.items()),
        *(f"--add-modules={name}" for name in launch.add_modules),
        *(f"--add-reads={reads}" for reads in launch.add_reads),
        *(f"--add-opens={grant}" for grant in launch.add_opens),
        *(f"--add-exports={grant}" for grant in launch.add_exports),
    ]
    command += (f"-javaagent:{agent}" for agent in launch.agents)
    if launch.assertions:
        command.append("-ea")
    if limits.heap is not None:
        command.append(f"-Xmx{max(limits.heap, _SMALLEST_HEAP) // 1024}k")
    if launch.boot_class_path:
        refuse_unspelt(map(str, launch.boot_class_path))  # HotSpot undoes short names here
        command.append(f"-Xbootclasspath/a:{_joined(launch.boot_class_path)}")
    if launch.module_path:
        command.append(f"--module-path={_joined(launch.module_path)}")
    # To `java`, an empty class path is the current directory, unless it runs a module.
    class_path = launch.class_path or (() if launch.main_module else (folder / "nothing",))
    main = f"--module={launch.main_module}/{main_class}" if launch.main_module else main_class
    program = (f"--class-path={_joined(class_path)}", main.removesuffix("/"))
    java, *words = (
        *command,
        *launch.java_options,
        *(program if launch.program is None else launch.program),
    )
    refuse_unspelt([java, *words, *args])
    if sum(map(len, words)) > _LONGEST:
        words = [f"@{_argument_file(words, folder)}"]
    return [java, *words, *args]


def _argument_file(words: Sequence[str], folder: Path) -> Path:
    text = "".join(f'"{word.translate(_ESCAPES)}"\n' for word in words)
    file = folder / "arguments"
    file.write_bytes(text.encode("mbcs") if os.name == "nt" else os.fsencode(text))
    return file


def _joined(paths: Sequence[Path]) -> str:
    return os.pathsep.join(str(for_java(path)) for path in paths)
