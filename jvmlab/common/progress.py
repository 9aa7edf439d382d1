"""How work that is called from Python shows that it is going on. A notebook sets `shown`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

QUIET_SECONDS = 2  # before work that prints nothing says that it is going on


class Line(Protocol):
    """What is shown while the work goes on."""

    activity: str


shown: Callable[[str], AbstractContextManager[Line | None]] = lambda _: nullcontext()  # noqa: E731
