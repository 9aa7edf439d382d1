"""Run a built case, on HotSpot or on the model, and note what can be compared."""

from __future__ import annotations

import io
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from jvmlab.jdk.launch import Launch, Limits
from jvmlab.jdk.locate import Jdk
from jvmlab.running.arguments import parse
from jvmlab.running.options import Command, Options
from jvmlab.trace.events import Kind
from jvmlab.trace.record import Ending, Trace
from tests.conformance.building import UTF8_ENVIRONMENT, BrokenCase
from tests.conformance.scripts import COMMAND

ADDRESS = re.compile(r"(?<=@)(0x)?[0-9a-f]{1,8}\b|0x[0-9a-f]{8,16}")
UNCAUGHT = ("Exception in thread", "Caused by:")
# HotSpot names the two modules of a split package in an order that changes from run to run.
EITHER_ORDER = re.compile(r"(?:(?<=in both module )|(?<=Modules ))(\S+) and (?:module )?(\S+)")
VERSION = re.compile(r"(?<=\w)@(\d[\w.-]*)(?=/\w| of loader)")
# On Windows no locale makes `java` print UTF-8.
IN_UTF_8 = [f"-D{s}.encoding=UTF-8" for s in ("file", "stdout", "stderr") if os.name == "nt"]
SECONDS = 60
LIMITS = Limits(events=None)


@dataclass
class Observation:
    output: list[str]
    init: list[str]
    load: list[str]
    stderr: str

    @classmethod
    def of(cls, stdout, stderr, ending, init, load, own, work, directory) -> Observation:
        stdout, stderr = (data.decode("utf-8", "replace") for data in (stdout, stderr))
        uncaught = [line for line in stderr.splitlines() if line.startswith(UNCAUGHT)]
        if (work / COMMAND).exists():
            stdout, stderr = (_repeatable(text, directory) for text in (stdout, stderr))
            uncaught = stderr.splitlines()
        return cls(
            [ADDRESS.sub("#", line) for line in (*stdout.splitlines(), *uncaught, ending)],
            [name for name in init if name in own],
            # First loads only: HotSpot also logs a definition that it then rejects as a duplicate.
            [name for name in dict.fromkeys(load) if name in own],
            stderr,
        )


def _repeatable(text: str, directory: Path) -> str:
    text = text if directory.as_posix().isascii() else unquote(text)  # as it is in a URL
    for spelling in (directory.as_posix(), str(directory)):
        text = text.replace(spelling, "/WORK")
    text = VERSION.sub(r" version \1", text)  # or it would be masked as an address
    return EITHER_ORDER.sub(lambda found: " and ".join(sorted(found.groups())), text)


def command_of(work: Path) -> list[str]:
    """What follows `java`."""
    file = work / COMMAND
    words = file.read_text("utf-8").split() if file.exists() else ["-cp", "app", "Main"]
    return [word.replace(":", os.pathsep) for word in words]


@contextmanager
def _copy_of(work: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        yield shutil.copytree(work, Path(scratch).resolve() / "work")


def on_hotspot(jdk: Jdk, work: Path, own: set[str]) -> Observation:
    """Plain `java` and its log: the judge must not depend on jvmlab's own HotSpot engine."""
    logging = "-Xlog:class+init=info,class+load=info:file=../log:none"
    with _copy_of(work) as directory:
        try:
            done = subprocess.run(
                [jdk.tool("java"), "-Xint", *IN_UTF_8, logging, *command_of(work)],
                cwd=directory,
                env=UTF8_ENVIRONMENT,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise BrokenCase(f"no end on HotSpot in {SECONDS} s") from None
        log = (directory.parent / "log").read_text("utf-8", "replace")
        init = re.findall(r"^\d+ Initializing '([^']+)'", log, re.MULTILINE)
        load = re.findall(r"^(\S+) source: ", log, re.MULTILINE)
        init, ending = [name.replace("/", ".") for name in init], f"exit {done.returncode}"
        return Observation.of(done.stdout, done.stderr, ending, init, load, own, work, directory)


def _entries(paths: tuple[str, ...]) -> list[str]:
    return [entry for path in paths for entry in path.split(os.pathsep)]


def on_model(jdk: Jdk, work: Path, own: set[str]) -> Observation:
    from jvmlab.running.model import run_main

    return on_engine(run_main, jdk, work, own)


@contextmanager
def launching(work: Path) -> Iterator[tuple[Launch, str, Sequence[str]]]:
    """How to launch a copy of the case, with its main class and its arguments."""
    with _copy_of(work) as directory:
        options = parse(Command.RUN, command_of(work), Options())
        launch = Launch(
            class_path=tuple(directory / entry for entry in _entries(options.class_path)),
            module_path=tuple(map(Path, _entries(options.module_path))),
            main_module=options.main_module,
            add_modules=options.added_modules,
            add_reads=options.add_reads,
            add_exports=options.add_exports,
            add_opens=options.add_opens,
            properties=dict(options.properties),
            directory=directory,
            limits=LIMITS,
            stdin=io.BytesIO(),
        )
        yield launch, "".join(options.words) or options.main_in_module, options.args


def on_engine(run_main: Callable[..., Trace], jdk: Jdk, work: Path, own: set[str]) -> Observation:
    streams = {"out": bytearray(), "err": bytearray()}
    with launching(work) as (launch, main_class, args):
        directory = launch.directory
        launch = replace(launch, write=lambda stream, data: streams[stream].extend(data))
        trace = run_main(jdk, launch, main_class, args)
    outcome = trace.outcome
    if outcome.ending is Ending.INTERRUPTED:
        raise KeyboardInterrupt
    ending = f"exit {outcome.exit_code}"
    if outcome.ending in (Ending.LIMIT, Ending.DEADLOCK, Ending.UNSUPPORTED):
        ending = f"{outcome.ending}: {outcome.message}"
    init, load = (
        [event.class_name for event in trace.events if event.kind is kind]
        for kind in (Kind.INITIALIZE, Kind.LOAD)
    )
    return Observation.of(streams["out"], streams["err"], ending, init, load, own, work, directory)
