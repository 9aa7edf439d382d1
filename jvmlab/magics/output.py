"""Show a program's output as it is printed, in few messages, and never on the kernel's stderr."""

from __future__ import annotations

import codecs
import contextvars
import html
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

from IPython.display import publish_display_data

from jvmlab.common.errors import grading
from jvmlab.common.notation import encodable
from jvmlab.common.progress import QUIET_SECONDS
from jvmlab.views.drawing.display import NO_MATH
from jvmlab.views.long_output import LongOutput

_TICK_SECONDS = 0.2  # as often as ipykernel sends what is printed
_MOST_BLOCKS = 40  # of System.err. After that it joins System.out, as in a terminal
_BLOCK = (
    "white-space:pre-wrap;word-break:normal;margin:2px 0;padding:2px 8px;line-height:1.3;"
    "font-family:var(--jp-code-font-family,monospace);font-size:var(--jp-code-font-size,13px);"
)
_ERROR = _BLOCK + "background-color:rgba(255,80,80,0.16)"
_NOTE = _BLOCK + "border-left:3px solid #8a94a6"
# Reused, since starting a thread takes a thirtieth of a small cell's time.
_tickers = ThreadPoolExecutor(thread_name_prefix="jvmlab-console")


def _bundle(text: str, style: str) -> dict[str, str]:
    text = encodable(text.removesuffix("\n"))
    markup = f'<pre class="{NO_MATH}" style="{style}">{html.escape(text)}</pre>'
    return {"text/plain": text, "text/html": markup}


def note(text: str) -> None:
    """Show a short note from jvmlab or javac below the cell."""
    publish_display_data(_bundle(text, _NOTE))


class Console:
    """System.out goes to the kernel's stdout, which batches it. System.err is batched here.

    Of a long output, the beginning is shown as it comes, and the ending when the program is over.
    """

    def __init__(self, activity: str = "Compiling") -> None:
        self.activity = activity
        self._progress = not grading()
        self._progress_id: str | None = None
        self._started = time.monotonic()
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {"out": decoder("replace"), "err": decoder("replace")}
        self._pending: list[str] = []  # of System.err
        self._blocks = 0
        self._output = LongOutput()
        self._lock = threading.RLock()
        self._done = threading.Event()

    def __enter__(self) -> Console:
        context = contextvars.copy_context()  # which cell a message belongs to
        try:
            _tickers.submit(context.run, self._tick)
        except KeyboardInterrupt:
            self._done.set()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        with self._lock:
            for stream in self._decoders:
                self.write(stream, b"", final=True)
            self._show_ending()

    def _show_ending(self) -> None:
        if gap := self._output.gap():
            self._flush()
            note(f"{gap} With `-o run`, `run.stdout` and `run.stderr` hold all of it.")
            self._blocks = 0
        for stream, text in self._output.ending():
            self._show(stream, text)
        self._flush()
        if self._progress_id:
            self._show_progress("")

    def write(self, stream: str, data: bytes, final: bool = False) -> None:
        with self._lock:
            if text := self._output.add(stream, self._decoders[stream].decode(data, final)):
                self._show(stream, text)

    def ask(self, prompt: str) -> str:
        """Python's `input`, below all that has been printed. Typing counts as no work."""
        with self._lock:
            self._show_ending()
            self._output, self._progress_id, self._started = LongOutput(), None, float("inf")
        try:
            return input(prompt)
        finally:
            self._started = time.monotonic()

    def _show(self, stream: str, text: str) -> None:
        if stream == "err" and self._blocks < _MOST_BLOCKS:
            self._pending.append(text)
        else:
            self._flush()
            sys.stdout.write(text)

    def _flush(self) -> None:
        if self._pending:
            text, self._pending = "".join(self._pending), []
            self._blocks += 1
            publish_display_data(_bundle(text, _ERROR))

    def _tick(self) -> None:
        shown = 0
        while not self._done.wait(_TICK_SECONDS):
            with self._lock:
                if self._done.is_set():
                    return
                self._flush()
                seconds = int(max(time.monotonic() - self._started, 0))
                if self._progress and seconds >= QUIET_SECONDS and seconds != shown:
                    shown = seconds
                    progress = f"{self.activity}: {seconds} s. Interrupt the kernel to stop."
                    self._show_progress("\n".join([*self._output.latest(), progress]))

    def _show_progress(self, text: str) -> None:
        update = self._progress_id is not None
        self._progress_id = self._progress_id or uuid.uuid4().hex
        bundle = _bundle(text, _NOTE) if text else {"text/plain": "", "text/html": ""}
        publish_display_data(bundle, transient={"display_id": self._progress_id}, update=update)
