"""The helper's process. Server.java describes the messages."""

from __future__ import annotations

import locale
import os
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.code_page import refuse_unspelt
from jvmlab.jdk.javac import startup
from jvmlab.jdk.locate import Jdk, tool_environment

Message = list[bytes]


class HelperLost(Exception):
    """The javac process died or hung, and a new one should be tried."""


class Helper:
    """One thread does all that can block, so that the caller can always be interrupted."""

    def __init__(self, jdk: Jdk, scratch: Path, idle_seconds: int) -> None:
        self._jdk = jdk
        self._owner = os.getpid()
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._starting = threading.Lock()
        self.spawned = threading.Event()
        self._requests: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[Message | Exception] = queue.SimpleQueue()
        arguments = [str(idle_seconds), str(scratch)]
        threading.Thread(target=self._serve, args=[arguments], name="javac", daemon=True).start()

    def serves(self, jdk: Jdk) -> bool:
        alive = self._process is None or self._process.poll() is None
        return alive and jdk == self._jdk and self._owner == os.getpid()

    def ask(self, request: Message, patience: float, time_limit: float) -> Message:
        self._requests.put(request)
        started = heard = time.monotonic()
        while True:
            try:
                answer = self._answers.get(timeout=0.2)  # on Windows no wait can be interrupted
            except queue.Empty:
                if self._process is None:
                    heard = time.monotonic()  # the helper itself is still being compiled
                if time.monotonic() - heard > patience:
                    raise HelperLost(f"it gave no sign of life for {patience:.0f} s.") from None
                continue
            if isinstance(answer, Exception):
                raise answer
            if answer:
                return answer
            heard = time.monotonic()
            if heard - started > time_limit:
                raise JvmlabError(
                    f"javac has not finished after {time_limit:.0f} s, so it was stopped. "
                    "Split the cell, or simplify its deeply nested generic calls."
                )

    def stop(self) -> None:
        if self._owner != os.getpid():  # a forked copy of the kernel
            return
        with self._starting:
            self._stopped = True
        self._requests.put(None)
        if self._process:
            self._process.kill()
            self._process.wait()

    def _serve(self, arguments: list[str]) -> None:
        try:
            command = [*startup.command(self._jdk), *arguments]
            refuse_unspelt(command)
            with self._starting:
                if self._stopped:
                    return
                self._process = process = _spawn(command, self._jdk.home)
        except Exception as failure:
            lost = isinstance(failure, OSError)
            self._answers.put(HelperLost(f"it cannot be started: {failure}") if lost else failure)
            return
        self.spawned.set()
        assert process.stdin and process.stdout and process.stderr
        # A JVM that warns again and again would fill the pipe, and then wait for ever.
        last_lines: deque[bytes] = deque(maxlen=20)
        reader = threading.Thread(target=_keep, args=[process.stderr, last_lines], daemon=True)
        reader.start()
        with suppress(OSError), process:
            try:
                while (request := self._requests.get()) is not None:
                    _send(process.stdin, request)
                    while not (answer := _receive(process.stdout)):
                        self._answers.put(answer)  # a heartbeat
                    self._answers.put(answer)
                    startup.prepare_next(self._jdk)
            except (OSError, EOFError):
                process.kill()
                reader.join()
                last_words = b"".join(last_lines).decode(locale.getencoding(), "replace").strip()
                self._answers.put(HelperLost(last_words or "it ended without a word."))
            finally:
                process.kill()  # or it would take its closed input for the kernel's death


def _keep(pipe: IO[bytes], lines: deque[bytes]) -> None:
    with suppress(OSError, ValueError):  # it has been closed
        while line := pipe.readline(500):
            lines.append(line)


def _spawn(command: list[str], directory: Path) -> subprocess.Popen[bytes]:
    """In a process group of its own, which the kernel's interrupts do not reach."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=directory,
        env=tool_environment(),
        start_new_session=True,
        creationflags=flags,
    )


def _send(pipe: IO[bytes], message: Message) -> None:
    fields = (len(field).to_bytes(4) + field for field in message)
    pipe.write(len(message).to_bytes(4) + b"".join(fields))
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Message:
    def read(size: int) -> bytes:
        if len(data := pipe.read(size)) < size:
            raise EOFError
        return data

    return [read(int.from_bytes(read(4))) for _ in range(int.from_bytes(read(4)))]
