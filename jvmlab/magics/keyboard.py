"""Asks in the notebook for what a program reads from `System.in`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from IPython.core.interactiveshell import InteractiveShell

from jvmlab.common.errors import grading
from jvmlab.magics.output import Console

_END = "^D"  # JupyterLab's input box has no key for the end of the input
_HINT = f"Input ({_END} ends it): "


def asking(shell: InteractiveShell, console: Console) -> Callable[[], bytes] | None:
    """What gives a program its next line. None where the front end allows no input."""
    return _Prompter(console).ask if _can_ask(shell) else None


def _can_ask(shell: InteractiveShell) -> bool:
    if grading():
        return False
    if kernel := getattr(shell, "kernel", None):
        return bool(kernel.get_parent().get("content", {}).get("allow_stdin"))
    return bool(sys.stdin and sys.stdin.isatty())


class _Prompter:
    """The first box says how to end the input, and so does one that follows an empty line."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._last_line = ""

    def ask(self) -> bytes:
        try:
            self._last_line = line = self._console.ask("" if self._last_line else _HINT)
        except EOFError:
            return b""
        if line.strip().upper() == _END:
            return b""
        return (line + os.linesep).encode("utf-8", "replace")
