"""The events of a run on HotSpot so far, and what each of its threads has open."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from jvmlab.classfile.structure import ClassFile
from jvmlab.hotspot.census import Census
from jvmlab.hotspot.stacks import NO_STACK, Stack, Stacks
from jvmlab.trace.differences import Version
from jvmlab.trace.events import Event, Failure, Kind, Trigger
from jvmlab.trace.recording import ESSENTIAL, has_room

_TIMED = frozenset(
    {Kind.REQUEST, Kind.ANSWER, Kind.LOAD, Kind.FAIL}
    | {Kind.DEMAND, Kind.INITIALIZE, Kind.INITIALIZED}
)
_WITH_CALLERS = frozenset({Kind.REQUEST, Kind.DEMAND, Kind.FAIL, Kind.REDEFINE})


@dataclass(slots=True)
class Open:
    """A request, a verification or a demand that has not ended."""

    kind: Kind
    name: str
    position: int | None  # of its event, if the trace has one
    stack: Stack = NO_STACK
    depth: int | None = None  # as the agent counts, if it knows of this one
    class_id: int | None = None
    loader: int | None = None
    trigger: Trigger | None = None
    error: Failure | None = None  # that ended it
    in_module: bool = False  # the name's package is a named module's


@dataclass(slots=True)
class Attempt:
    """Bytes on their way to being defined."""

    loader: int
    name: str
    file: ClassFile | None  # None if they are malformed
    origin: str | None
    generated: bool
    level: int  # how much was open on the thread
    address: str = ""  # of HotSpot's data for the class
    hidden_at: Stack | None = None  # where a hidden class is defined; its name ends in a slash
    module: str | None = None  # its name, once that is known


@dataclass(slots=True)
class Transformation:
    """What an agent made of bytes on their way to being defined."""

    position: int | None  # of its event
    file: ClassFile | None
    version: Version | None  # None if the transformer threw


@dataclass(slots=True)
class Thread:
    id: int
    open: list[Open] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    ended: Open | None = None  # what ended last, which an error that follows may be about
    uncaught: Failure | None = None
    last_error: Failure | None = None
    last_event: Event | None = None
    agent: str | None = None  # the class of the last agent that the JVM started on it
    # What the log announced, and is recorded unless the thread's next record says otherwise.
    expected: Callable[[], None] | None = None

    @property
    def innermost(self) -> Open | None:
        return self.open[-1] if self.open else None

    def request(self, name: str) -> Open | None:
        """The request for this name, to any loader, that the thread is working on."""
        last = self.innermost
        return last if last and last.kind is Kind.REQUEST and last.name == name else None


class Journal:
    def __init__(self, capacity: int | None) -> None:
        self.census = Census()
        self.stacks = Stacks(self.census)
        self.events: list[Event] = []
        self.dropped = 0
        self.thread_names = ["main"]
        self.threads: dict[int, Thread] = {}  # by Java's id
        self.thread = Thread(0)  # of the record that is being read
        self.time = 0
        self.with_causes = False
        self._capacity = capacity
        self._resolved: set[tuple[int | None, int]] = set()  # by class and index in its pool

    def thread_for(self, java_id: int, name: str = "") -> Thread:
        if java_id not in self.threads:
            self.threads[java_id] = Thread(len(self.thread_names))
            self.thread_names.append(name or f"thread {len(self.thread_names)}")
        return self.threads[java_id]

    def stack(self, text: str) -> Stack:
        """A caret stands for the stack of the request that is being answered."""
        if text == "^":
            return last.stack if (last := self.thread.innermost) else NO_STACK
        return self.stacks.read(text)

    def identify(self, verification: Open, class_id: int | None) -> None:
        """Say which of several classes with one name is being verified, once that shows."""
        if class_id is not None and (position := verification.position) is not None:
            verification.class_id = class_id
            self.events[position] = replace(self.events[position], class_id=class_id)

    def note_inherited(self, stack: Stack) -> None:
        """The one kind of resolution that shows: a static member that the instruction names
        through one class, and that another declares. It is why the first is not initialised."""
        top, census = stack.top, self.census
        for instruction, name, ref in top.references() if top and top.location else ():
            assert top
            named, index = census.meaning(name, top.loader), instruction.operands[0]
            if not ref or named is None or not instruction.opcode.name.endswith("static"):
                continue
            owner = census.declarer(named, ref)
            if owner not in (None, named) and (top.class_id, index) not in self._resolved:
                self._resolved.add((top.class_id, index))
                at = self.add(Kind.RESOLVE, owner, stack, member=ref.name, pool_index=index)
                if at is not None:
                    self.events[at] = replace(self.events[at], class_name=name)

    def add(
        self,
        kind: Kind,
        about: int | str | None = None,
        stack: Stack = NO_STACK,
        essential: bool = False,
        **details: Any,
    ) -> int | None:
        """Returns the event's position. It is `about` a class, by its id or only by its name."""
        events = self.events
        if not has_room(len(events), self._capacity, essential or kind in ESSENTIAL):
            self.dropped += 1
            return None
        cause = None
        for opened in reversed(self.thread.open):
            if (cause := opened.position) is not None:
                break
        class_id = about if isinstance(about, int) else None
        name = self.census.classes[about].name if isinstance(about, int) else about
        if kind in _TIMED:
            details["time"] = self.time
        # The steps of a request or a demand have the callers of its first event.
        if kind in _WITH_CALLERS and (cause is None or events[cause].at is not stack.at):
            details["callers"] = stack.callers
        where = self.thread.id, cause, stack.at, name, class_id
        self.thread.last_event = event = Event(kind, *where, via=stack.via, **details)
        events.append(event)
        return len(events) - 1
