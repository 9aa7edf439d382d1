"""Read the two records of one JVM's run, HotSpot's log and the agent's notes, as one sequence."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from jvmlab.classfile.pool import decode_utf8
from jvmlab.trace.events import Failure

_END, _FIELD, ITEM = "\x1e", "\x1f", "\x1d"  # as in Notes.java
_HEAD = 2**20  # the agent is ready within this many bytes of notes


@dataclass(frozen=True)
class Files:
    """What one JVM wrote."""

    pid: int
    notes: Path
    data: Path  # the class files and the output that the notes point to
    log: Path
    dump: Path  # of the heap; there may be none


class Record(NamedTuple):
    """A note, or a line of the log."""

    time: int  # microseconds since the JVM started
    kind: str
    thread: int  # Java's id, or the negated native id of a thread that the agent never met
    fields: list[str]


class _Line(NamedTuple):
    nanos: int
    native_thread: int
    kind: str
    fields: list[str]


_STAMP = rb"^\[ *(-?\d+)ns *\]\[ *(\d+)ns *\]\[ *(\d+) *\] "
_LINES = {
    "beacon": rb"jvmlab\.hotspot\.Beacon/0x\w+ source: .*",
    # The JDK's own classes are passed over here, which is far quicker than later.
    "parsed": rb"(?!java\.)(\S.*?) source: (?!jrt:/jdk\.|jrt:/java\.|shared objects file$)(.*?)",
    "address": rb" klass: (0x\w+) (?!.*bytes: 0 ).*",
    "announced": rb"\d+ Initializing '(?!java/|jdk/internal/).* \((0x\w+)\)"
    rb'(?: by thread "(.*)")?',
    "erroneous": rb"Initialization error added for class (.*?)",
    "verifying": rb"Start class verification for: (.*?)",
    "rejected": rb"Verification for (.*?) (?:failed|has exception pending '?([^ ']+) ?(.*?)'?)",
    "verified": rb"End class verification for: (.*?)",
    "replaced": rb"redefined name=(.*), count=\d+.*",
    "unloading": rb"unloading class .* (0x\w+)",
}
_LINE = re.compile(
    _STAMP
    + b"(?:%s)\r?$" % b"|".join(b"(?P<%s>%s)" % (k.encode(), line) for k, line in _LINES.items()),
    re.MULTILINE,
)
_FIELDS = {
    kind: slice(first, first + re.compile(_LINES[kind]).groups)
    for kind, first in _LINE.groupindex.items()
}


def recorded(folder: Path) -> list[Files]:
    """The JVMs whose agent got ready, in the order in which they did."""
    found = []
    for notes in folder.glob("*.notes"):
        with notes.open("rb") as file:
            ready = re.search(rb"\x1eready\x1f[^\x1e]*\x1f(-?\d+)\x1e", file.read(_HEAD))
        if ready:
            others = (notes.with_suffix(suffix) for suffix in (".data", ".log", ".hprof"))
            found.append((int(ready[1]), Files(int(notes.stem), notes, *others)))
    return [files for _, files in sorted(found, key=itemgetter(0))]


def dump_refused(files: Files) -> int | None:
    """How many bytes were live, if that was too many for a heap dump."""
    found = re.search(rb"\x1edump_refused\x1f\d+\x1f\d+\x1f(\d+)\x1f", files.notes.read_bytes())
    return int(found[1]) if found else None


def start_of(files: Files) -> tuple[Path, bool]:
    """The JVM's working directory, and whether it was started with -jar."""
    notes = {note[0]: note[3:] for note in _notes(files.notes, _HEAD)}
    return Path(notes["boot_path"][1]), notes.get("launching", [""])[0] == "true"


def _notes(path: Path, size: int = -1) -> list[list[str]]:
    """Each has its kind, its thread, the carrier of a virtual one, its fields, and its time."""
    with path.open("rb") as file:
        text = file.read(size).decode("utf-8", "replace")
    return [note.split(_FIELD) for note in text.split(_END)[:-1]]


def read(files: Files) -> list[Record]:
    """In order of time. A killed JVM's last note may be cut short, and is left out."""
    notes = _notes(files.notes)
    log = files.log.read_bytes() if files.log.exists() else b""
    first = re.match(_STAMP, log)
    start = int(first[1]) - int(first[2]) if first else int(notes[0][-1])
    lines = _lines_of(log[: log.rfind(b"\n") + 1])
    threads = _Threads(lines, notes)
    timed = [(int(note[-1]), note[0], int(note[1]), note[3:-1]) for note in notes]
    timed += [(e.nanos, e.kind, threads.of(e), e.fields) for e in lines if e.kind != "beacon"]
    timed.sort(key=itemgetter(0))
    return [Record((nanos - start) // 1000, kind, on, fields) for nanos, kind, on, fields in timed]


def _lines_of(log: bytes) -> list[_Line]:
    """A class's address has a line of its own, and is added to the line with its name."""
    lines: list[_Line] = []
    unaddressed: dict[bytes, list[str]] = {}
    for found in _LINE.finditer(log):
        kind, groups = found.lastgroup or "", found.groups(b"")
        if kind == "address":
            if parsed := unaddressed.pop(groups[2], None):
                parsed[2] = groups[_FIELDS[kind]][0].decode()
            continue
        fields = [_text(raw) for raw in groups[_FIELDS[kind]]]
        if kind == "parsed":
            fields.append("")
            unaddressed[groups[2]] = fields
        lines.append(_Line(int(groups[0]), int(groups[2]), kind, fields))
    return lines


def _text(raw: bytes) -> str:
    try:
        return decode_utf8(raw)
    except UnicodeError:  # a path in the system's own encoding
        return raw.decode("utf-8", "replace")


class _Threads:
    """Tells which Java thread wrote a line of the log, which has only the native id."""

    def __init__(self, lines: list[_Line], notes: list[list[str]]) -> None:
        beacons = (line.native_thread for line in lines if line.kind == "beacon")
        introduced = (int(note[1]) for note in notes if note[0] == "thread")
        self._tenants: dict[int, list[int]] = defaultdict(list)
        for native, thread in zip(beacons, introduced, strict=False):
            self._tenants[native].append(thread)
        self._ends = {int(note[1]): int(note[-1]) for note in notes if note[0] == "end"}
        self._carried: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for note in notes:
            if note[2] != "0":
                self._carried[int(note[2])].append((int(note[-1]), int(note[1])))

    def of(self, line: _Line) -> int:
        """The system gives a native id out again once its thread has ended."""
        tenants = self._tenants.get(line.native_thread)
        if not tenants:
            return -line.native_thread
        alive = (each for each in tenants if self._ends.get(each, math.inf) >= line.nanos)
        thread = next(alive, tenants[-1])
        if carried := self._carried.get(thread):  # the virtual thread that wrote the next note
            return carried[min(bisect_left(carried, (line.nanos, 0)), len(carried) - 1)][1]
        return thread


def failure_in(field: str) -> Failure | None:
    """An exception, as Errors.java describes it."""
    items, failure = field.split(ITEM)[:-1], None
    for type, message in reversed(list(zip(items[::2], items[1::2], strict=True))):
        failure = Failure(type, message[1:] if message else None, failure)
    return failure
