"""Where the output goes of a JVM that is driven from Python, and the progress of a long call."""

from __future__ import annotations

import codecs
import sys
from contextlib import ExitStack
from typing import Any

from jvmlab.common import progress
from jvmlab.jdk.launch import Observer
from jvmlab.views.long_output import LongOutput


class Printer(Observer):
    """Progress begins after a time slice, so a call that is over by then pays nothing."""

    def __init__(self) -> None:
        self._decoders = {
            name: codecs.getincrementaldecoder("utf-8")("replace") for name in ("out", "err")
        }
        self._output = LongOutput()
        self._progress: ExitStack | None = None

    def stepped(self, vm: Any, steps: int) -> None:
        if self._progress is None and vm.entered:
            self._progress = ExitStack()
            self._progress.enter_context(progress.shown("Running"))

    def write(self, stream: str, data: bytes) -> None:
        text = self._decoders[stream].decode(data).replace("\r\n", "\n")
        if type(sys.stdout).__module__.startswith("ipykernel."):  # it goes to a page
            text = self._output.add(stream, text)
        # Anything on a kernel's stderr costs a graded cell its marks.
        to_stderr = stream == "err" and "ipykernel" not in sys.modules
        (sys.stderr if to_stderr else sys.stdout).write(text)

    def end_call(self) -> None:
        if shown := self._progress:
            self._progress = None
            shown.close()
        if rest := self._output.rest():
            sys.stdout.write(rest)
        self._output = LongOutput()
