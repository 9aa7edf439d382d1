"""Run the JVM within its limits, pass on its output, and leave nothing behind."""

from __future__ import annotations

import codecs
import io
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

from jvmlab.common.errors import JvmlabError
from jvmlab.hotspot import agent, keeper, notebook
from jvmlab.jdk.code_page import temporary_folder
from jvmlab.jdk.keyboard import Keyboard
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import tool_environment
from jvmlab.trace.reasons import Limit
from jvmlab.trace.record import Ending, Outcome

_POLL = 0.05  # seconds; Windows cannot interrupt a longer wait
_GRACE = 2.0  # seconds for shutdown hooks after an interrupt
_DUMP_GRACE = 60.0  # seconds more, if the heap is to be dumped first
_CHUNK = 2**16
_LEAST_PIPE = 4096  # bytes that an empty pipe takes at once, on any system
_INTERRUPTED = Outcome(Ending.INTERRUPTED, 130)

# A group of its own keeps a process from the signals that are sent to ours.
if sys.platform == "win32":
    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OWN_GROUP: dict[str, Any] = {"start_new_session": True}


@dataclass
class Result:
    output: dict[str, bytearray] = field(
        default_factory=lambda: {"out": bytearray(), "err": bytearray()}
    )
    exit_code: int = 0
    stopped: Outcome | None = None  # if we ended it


class Site:
    """A folder for one run, with a keeper that removes it if we are killed. Use it in `with`.

    The keeper first runs the command `afterwards`, with the folder as its last argument.
    """

    def __init__(self, afterwards: Sequence[str] = ()) -> None:
        self.left_to_keeper = False  # the folder then outlives the `with`
        with ExitStack() as cleanup:
            try:
                # The keeper comes before the folder, so that the folder is never without one.
                folder = temporary_folder() / f"jvmlab-hotspot-{uuid4().hex}"
                command = [sys.executable, "-I", "-S", keeper.__file__, str(folder), *afterwards]
                pipes = subprocess.PIPE, subprocess.DEVNULL, subprocess.DEVNULL
                with interrupts_held():
                    watcher = cleanup.enter_context(_start(command, *pipes))
                    cleanup.callback(watcher.wait)
                    cleanup.callback(watcher.kill)
                    cleanup.callback(keeper.remove, str(folder))
                folder.mkdir(mode=0o700)
            except OSError as error:
                raise JvmlabError(
                    f"A run on HotSpot needs a temporary folder: {error}\nSet TMPDIR to one."
                ) from None
            assert watcher.stdin
            self.folder, self.lifeline = folder, watcher.stdin
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Site:
        return self

    def __exit__(self, *exception: object) -> None:
        if not self.left_to_keeper:
            self._cleanup.close()


class Jvm:
    """A JVM's process, from its start, and its folder. `close` leaves nothing of either."""

    def __init__(self, command: Callable[[Path], list[str]], directory: Path, stdin: int) -> None:
        """`command` is given the folder."""
        with ExitStack() as cleanup:
            site = cleanup.enter_context(Site())
            words, pipe = command(site.folder), subprocess.PIPE
            with interrupts_held():
                java = _start(words, stdin, pipe, pipe, cwd=directory, env=tool_environment())
                self._pipes = [each for each in (java.stdin, java.stdout, java.stderr) if each]
                self.process, self.folder = java, site.folder
                cleanup.callback(self._end)
                site.lifeline.write(b"%d\n" % java.pid)
            self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        with interrupts_held():
            self._cleanup.close()

    def run(self, launch: Launch, time_limit: float | None) -> Result:
        """Give the program its input, and pass on its output until it ends."""
        java = self.process
        with ExitStack() as cleanup:
            with interrupts_held():
                cleanup.callback(keeper.kill_family, java.pid)
                self._pipes = []  # those who use them close them
                if java.stdin and isinstance(launch.stdin, Keyboard):
                    cleanup.callback(java.stdin.close)
                elif java.stdin:
                    _in_background(_feed, launch.stdin or io.BytesIO(), java.stdin)
                relay = _Relay(java, launch, self.folder)
                cleanup.callback(relay.abandon)
            relay.supervise(time_limit)
        java.wait()
        relay.result.exit_code = exit_code_of(java)
        return relay.result

    def _end(self) -> None:
        if self.process.returncode is None:  # or its id may be another process's by now
            keeper.kill_family(self.process.pid)
            self.process.wait()
        for pipe in self._pipes:
            pipe.close()


def exit_code_of(process: subprocess.Popen[bytes]) -> int:
    code = process.returncode
    return code if code >= 0 else 128 - code  # a signal, as shells report it


@contextmanager
def interrupts_held() -> Iterator[None]:
    """An interrupt between a process's start and the promise to end it would leave it behind."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    held = []
    signal.signal(signal.SIGINT, lambda *details: held.append(details))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(*held[0])


def _start(
    command: list[str], stdin: int, stdout: int, stderr: int, **more: Any
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(command, 0, None, stdin, stdout, stderr, **more, **_OWN_GROUP)
    except (OSError, ValueError) as error:
        raise JvmlabError(f"{command[0]} cannot be started: {error}") from None


def stdin_for(source: IO[bytes] | None) -> int:
    """A terminal or a pipe is handed over, so that we take nothing that the program leaves."""
    if source is None:
        return subprocess.DEVNULL
    with suppress(OSError, ValueError):  # it has no file descriptor
        if source.isatty() or not source.seekable():
            return source.fileno()
    return subprocess.PIPE


def _feed(source: IO[bytes], pipe: IO[bytes]) -> None:
    with suppress(OSError, ValueError), pipe:  # the program need not read it all
        shutil.copyfileobj(source, pipe)


def _in_background(function: Any, *args: object) -> None:
    threading.Thread(target=function, args=args, daemon=True).start()


class _Relay:
    """Threads read the two pipes, and the caller's own thread hands on what they read."""

    def __init__(self, java: subprocess.Popen[bytes], launch: Launch, folder: Path) -> None:
        self.result = Result()
        self._java, self._launch, self._folder = java, launch, folder
        self._deadline = 0.0
        self._asking: set[str] = set()  # the pipes on which a request for input has come
        self._chunks: queue.Queue[tuple[str, bytes | None]] = queue.Queue(maxsize=8)
        self._abandoned = False
        self._open = {"out", "err"}
        self._characters = 0
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {stream: decoder("surrogateescape") for stream in self._open}
        _in_background(self._read, "out", java.stdout)
        _in_background(self._read, "err", java.stderr)

    def supervise(self, time_limit: float | None) -> None:
        grace = _GRACE + _DUMP_GRACE * self._launch.leaks
        try:
            if not self._relay_for(time_limit, may_ask=True):
                agent.ask_to_halt(self._folder)
                self._java.terminate()
                self._relay_for(grace)
                self._stop(Limit.TIME, time_limit)
        except KeyboardInterrupt:
            self.result.stopped = _INTERRUPTED
            with suppress(KeyboardInterrupt):
                self._java.terminate()
                self._relay_for(grace)
        keeper.kill_family(self._java.pid)
        self._drain()

    def abandon(self) -> None:
        self._abandoned = True

    def _read(self, stream: str, pipe: IO[bytes]) -> None:
        chunks = iter(lambda: pipe.read(_CHUNK), b"")
        asks = isinstance(self._launch.stdin, Keyboard)
        with pipe:
            for data in chain(
                notebook.with_requests(chunks, self._folder) if asks else chunks, [b""]
            ):
                while not self._abandoned:
                    with suppress(queue.Full):
                        self._chunks.put((stream, data), timeout=_POLL)
                        break
                if self._abandoned:
                    return

    def _relay_for(self, seconds: float | None, may_ask: bool = False) -> bool:
        """Whether the JVM ended in that time."""
        self._deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        while self._java.poll() is None:
            if time.monotonic() > self._deadline:
                return False
            if may_ask and self._asking >= self._open:
                self._answer()
            if self._open:
                self._relay_one(_POLL)
            else:
                with suppress(subprocess.TimeoutExpired):
                    self._java.wait(_POLL)
        return True

    def _answer(self) -> None:
        """The time limit does not run while someone types."""
        keyboard, pipe = self._launch.stdin, self._java.stdin
        self._asking.clear()
        if not isinstance(keyboard, Keyboard) or not pipe or pipe.closed:
            return
        asked = time.monotonic()
        # With both pipes closed, no request could come.
        data = keyboard.read(_LEAST_PIPE) if self._open else b""
        self._deadline += time.monotonic() - asked
        with suppress(OSError):  # the program has ended
            if data:
                pipe.write(data)
            else:
                pipe.close()

    def _drain(self) -> None:
        """The pipes may outlive the JVM, held by a process that has left its group."""
        patience = _GRACE
        while self._open and patience > 0:
            self._relay_one(_POLL)
            patience -= _POLL

    def _relay_one(self, timeout: float) -> None:
        try:
            stream, data = self._chunks.get(timeout=timeout)
        except queue.Empty:
            return
        if data is None:
            self._asking.add(stream)
            return
        if not data:
            self._open.discard(stream)
        text = self._decoders[stream].decode(data, final=not data)
        limit = self._launch.limits.output
        if limit is not None and self._characters + len(text) > limit:
            text = text[: limit - self._characters]
            self._stop(Limit.OUTPUT, limit)
        self._characters += len(text)
        if data := text.encode("utf-8", "surrogateescape"):
            if self._launch.limits.events != 0:  # only a trace needs it
                self.result.output[stream] += data
            self._launch.write(stream, data)

    def _stop(self, limit: Limit, amount: float | None) -> None:
        if self.result.stopped is None:
            self.result.stopped = Outcome(Ending.LIMIT, 1, limit=limit, amount=amount)
        keeper.kill_family(self._java.pid)
