"""A JVM that is started before it is needed, and waits to be told its main class.

It runs one program, and only if a JVM that started now would have had the same start.
"""

from __future__ import annotations

import atexit
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from jvmlab.common.errors import JvmlabError
from jvmlab.hotspot.process import Jvm, interrupts_held
from jvmlab.jdk.keyboard import Keyboard
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk, tool_environment

MAIN_CLASS = "Standby"  # on its command line
_IDLE_SECONDS = 30 * 60


class _Waiting(NamedTuple):
    jvm: Jvm
    start: object  # as `start_of` gives it
    timer: threading.Timer


_waiting: dict[int, _Waiting] = {}  # by our process id, since a fork must leave it alone


def start_of(jdk: Jdk, launch: Launch, args: Sequence[str], rewrite: bool) -> object | None:
    """All that a JVM has fixed by the time that it waits. None if it must not start early, since it
    would read files or run code by then, as for another agent or a module path."""
    plain = Launch(
        class_path=launch.class_path,
        directory=launch.directory,
        properties=launch.properties,
        add_opens=launch.add_opens,
        add_exports=launch.add_exports,
        assertions=launch.assertions,
        leaks=launch.leaks,
        limits=launch.limits,
    )
    is_plain = replace(launch, sources={}, stdin=None, write=plain.write) == plain
    if not is_plain or any(key.startswith(("java.", "jdk.", "sun.")) for key in launch.properties):
        return None
    places = [(os.path.realpath(entry), entry.is_dir()) for entry in launch.class_path]
    surroundings = tool_environment(), places, launch.directory.stat().st_ino
    return jdk, plain, tuple(args), rewrite, isinstance(launch.stdin, Keyboard), surroundings


def take(start: object) -> Jvm | None:
    """The JVM on standby, if it had this start. Any other is ended."""
    if (waiting := _waiting.pop(os.getpid(), None)) is None:
        return None
    waiting.timer.cancel()
    if waiting.start == start and waiting.jvm.process.poll() is None:
        return waiting.jvm
    waiting.jvm.close()
    return None


def keep(start: object, begin: Callable[[], Jvm]) -> None:
    """Start the next one. If Python is killed, the keeper of its folder ends it."""
    with interrupts_held(), suppress(JvmlabError):  # the next run will tell the user
        timer = threading.Timer(_IDLE_SECONDS, end)
        timer.daemon = True
        mine = _Waiting(begin(), start, timer)
        if _waiting.setdefault(os.getpid(), mine) is mine:
            timer.start()
        else:  # another thread was first
            mine.jvm.close()


@atexit.register
def end() -> None:
    take(None)
