"""`jvmlab classpath`: check a class path without running it."""

from __future__ import annotations

import gc
import os
import sys
import time
from pathlib import Path

from jvmlab.classpath.check import check
from jvmlab.jdk.locate import find_jdk
from jvmlab.running.arguments import OptionError
from jvmlab.running.options import Options
from jvmlab.trace.classpath_report import Work, as_json
from jvmlab.views.classpath import text
from jvmlab.views.classpath.names import activity


def run(options: Options) -> int:
    words = (*options.class_path, *options.words, *options.args)
    if not (words or options.module_path):
        raise OptionError("jvmlab classpath: give the jars or folders to check, such as 'lib/*'.")
    paths, modules = _paths(words), None
    if options.names_modules:
        from jvmlab.running.checked_modules import resolved

        modules = resolved(find_jdk(), options, _paths(options.module_path), paths, Path.cwd())
    gc.disable()  # nearly all that a check makes lives to its end
    progress = _Progress()
    try:
        report = check(
            paths,
            find_jdk(),
            options.verify,
            progress,
            _spelled if modules else str,
            _processes(),
            modules,
        )
    finally:
        progress.clear()
        gc.freeze()
        gc.enable()
    if options.json:
        print(as_json(report))
    else:
        print("\n".join(text.lines(report)))
    return 1 if report.conflicts else 0


def _spelled(path: Path) -> str:
    """Modules are found by their whole paths."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _processes() -> int:
    """Only on Linux is a fork both possible and safe. Each repeats some of the others' work."""
    return min(len(os.sched_getaffinity(0)), 4) if sys.platform == "linux" else 1


def _paths(words: tuple[str, ...]) -> list[Path]:
    """As for `java`, a word may hold several entries, and an empty one is the current folder."""
    parted = ([word] if os.path.exists(word) else word.split(os.pathsep) for word in words)
    return [Path(entry) for entries in parted for entry in entries]


class _Progress:
    """On stderr, once the work has taken a while. A terminal gets one line that is rewritten."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (1 if self._is_terminal else 10)
        self._width = 0

    def __call__(self, work: Work, done: int, total: int | None) -> None:
        if (now := time.monotonic()) >= self._due:
            line = activity(work, done, total)
            if self._is_terminal:
                self._due, self._width = now + 0.2, max(self._width, len(line))
                print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
            else:
                self._due = now + 10
                print(line, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
