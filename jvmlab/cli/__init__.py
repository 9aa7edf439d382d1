"""The `jvmlab` command."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple, NoReturn

from jvmlab import __version__
from jvmlab.common.errors import JvmlabError
from jvmlab.running.arguments import OptionError, parse
from jvmlab.running.options import Command, Options, describe


class _Usage(NamedTuple):
    arguments: str
    purpose: str
    operands: range = range(sys.maxsize)  # how many words it takes besides its options


# Each has a file of its name here, with a function `run`.
_COMMANDS = {
    "run": _Usage(
        "[options] (CLASS | File.java | -jar FILE) [args]",
        "Run a program as `java` does. With --engine hotspot, it takes all of `java`'s options.",
    ),
    "record": _Usage(
        "-o DIR [options] -- COMMAND...",
        "Run any command, and save a trace for each JVM that it starts.",
        range(1, sys.maxsize),
    ),
    "draw": _Usage(
        "TRACE [--show VIEW] [--only PATTERN] [-o FILE]", "Draw a saved trace.", range(1, 2)
    ),
    "classpath": _Usage(
        "ENTRY... [--json] [--verify]",
        "Check jars, folders, lib/*, a fat jar or a war for conflicts, and run nothing.",
    ),
    "why": _Usage(
        "TRACE NAME [--loader LOADER]",
        "Ask a saved trace why a class was initialised or not, or what led to an error.",
        range(2, 3),
    ),
    "doctor": _Usage("", "Check the installation."),
    "init": _Usage(
        "[--instructor] DIR",
        "Write a student's copy of the course into a folder. Nothing is overwritten.",
        range(1, 2),
    ),
    "puzzles": _Usage(
        "STUDENT... [--count N] [--level N] [--seed TEXT] [-o DIR]",
        "Write a notebook of practice puzzles for each student.",
        range(1, sys.maxsize),
    ),
}


def main() -> NoReturn:
    # The model makes millions of objects that live to the end, so collect seldom.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    exit_code = dispatch(sys.argv[1:])
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    gc.freeze()  # nor at the end, when it would take longer than a small program does
    sys.exit(exit_code if os.name == "nt" else exit_code & 0xFF)


def dispatch(words: Sequence[str]) -> int:
    """Carry out a command line, and return the exit code."""
    try:
        return _dispatch(words)
    except JvmlabError as error:
        print(error, file=sys.stderr)
        return 1
    except BrokenPipeError:
        return 1
    except KeyboardInterrupt:
        return 130


def _dispatch(words: Sequence[str]) -> int:
    name = words[0] if words else "--help"
    if name in ("--help", "-h", "help"):
        print("\n\n".join(map(_usage, _COMMANDS)))
        return 0
    if name == "--version":
        print("jvmlab", __version__)
        return 0
    if name not in _COMMANDS:
        names = ", ".join(_COMMANDS)
        raise OptionError(f"jvmlab: there is no command {name}. Use one of: {names}.")
    command, module = Command(f"jvmlab {name}"), import_module(f"jvmlab.cli.{name}")
    options = parse(command, words[1:], module.defaults() if name == "run" else Options())
    if options.help:
        print(f"{_usage(name)}\n\n{describe(command)}")
        return 0
    if len(options.words + options.args) not in _COMMANDS[name].operands:
        raise OptionError(f"Usage: {_usage(name)}")
    exit_code: int = module.run(options)
    return exit_code


def _usage(name: str) -> str:
    command = _COMMANDS[name]
    return f"jvmlab {name} {command.arguments}".rstrip() + f"\n    {command.purpose}"
