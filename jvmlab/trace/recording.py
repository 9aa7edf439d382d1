"""What the two makers of a trace, the model's journal and the HotSpot reader, must do alike."""

from __future__ import annotations

import re
from collections import Counter

from jvmlab.trace.events import Kind

# A full trace goes on taking these, so that its output and its two orders stay whole.
ESSENTIAL = frozenset(
    {Kind.LOAD, Kind.PREPARE, Kind.DEMAND, Kind.INITIALIZE, Kind.INITIALIZED}
    | {Kind.REDEFINE, Kind.UNLOAD, Kind.PRINT, Kind.END}
)
_LINE = re.compile(r".*\n|.+")


def has_room(count: int, capacity: int | None, essential: bool) -> bool:
    """Whether a trace of `count` events takes one more. With a capacity of 0, it takes none."""
    return capacity is None or count < capacity or (essential and capacity > 0)


def unique_name(name: str, taken: Counter[str]) -> str:
    """A name for a new loader: the second one that is named `v` is `v #2`."""
    taken[name] += 1
    return name if taken[name] == 1 else f"{name} #{taken[name]}"


def lines_of(text: str) -> list[str]:
    """The lines, with their line ends. Unlike `str.splitlines`, it breaks at a line feed alone."""
    return _LINE.findall(text)


def may_show_error(output: str) -> bool:
    """Whether a piece of output may hold an exception. `error_text` tells for certain."""
    return (
        "Exception" in output
        or "Error" in output
        or "No such file" in output
        or "cannot find the" in output
        or "Unable to make" in output
    )
