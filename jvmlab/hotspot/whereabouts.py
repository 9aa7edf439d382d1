"""Finds in HotSpot's thread dump the line at which a program was stopped."""

from __future__ import annotations

import re

from jvmlab.classfile.attributes import line_numbers
from jvmlab.classfile.parser import code_of
from jvmlab.hotspot.journal import Journal
from jvmlab.trace.events import Location

_FRAME = re.compile(r"^\tat (?P<class>\S+)\.(?P<method>[^.(]+)\(.*:(?P<line>\d+)\)", re.MULTILINE)


def stopped_at(dump: str, journal: Journal) -> Location | None:
    """The innermost frame of the program's own code, on a thread that was running if any was."""
    threads = sorted(dump.split('\n"'), key=lambda text: "State: RUNNABLE" not in text)
    frames = (frame for text in threads for frame in _FRAME.finditer(text))
    return next(filter(None, (_located(frame, journal) for frame in frames)), None)


def _located(frame: re.Match[str], journal: Journal) -> Location | None:
    """The dump has only lines, so this is the first instruction of the frame's line."""
    census = journal.census
    for class_id in reversed(census.named.get(frame["class"], ())):
        file, loader = census.files.get(class_id), census.classes[class_id].loader
        for (name, descriptor), method in file.methods.items() if file else ():
            code = code_of(file, method) if file and name == frame["method"] else None
            for offset, line in line_numbers(code) if code else ():
                if line == int(frame["line"]):
                    noted = f"{loader};{frame['class']};{name};{offset};;{descriptor}"
                    return journal.stack(noted).at
    return None
