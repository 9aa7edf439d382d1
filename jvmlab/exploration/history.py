"""One run as a list of steps, each with the locations that it read and wrote.

A step is what one thread does between two points at which another could take over. Two steps
conflict if one writes a location that the other uses. Only then can their order matter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from jvmlab.engine.values import ArrayInstance
from jvmlab.model.runtime import Value

if TYPE_CHECKING:
    from jvmlab.exploration.races import Clock, Uses

Part = str | int  # an attribute, or an array's index
_ENTRY_BYTES = 400


class Mode(Enum):
    """How closely the code that a thread is running is watched."""

    OPEN = auto()  # the program, and most of the JDK: every access counts
    ATOMIC = auto()  # a simple call of java.util.concurrent, which is one step
    STEPWISE = auto()  # any other call of it, which is many
    QUIET = auto()  # the JDK's housekeeping: only its uses of the program's objects count


class Holder:
    """What has locations: an object, a static field, a class or a thread.

    Holders are numbered as they are met. Two runs that begin alike agree on the numbers so far.
    """

    __slots__ = ("label", "locations", "made_in", "number", "was_seen_made")

    def __init__(self, number: int, label: str, made_in: Mode, was_seen_made: bool) -> None:
        self.number = number
        self.label = label  # the same in every run, but not unique: the name of its class
        self.made_in = made_in
        self.was_seen_made = was_seen_made
        self.locations: dict[Part, Location] = {}


class Location:
    __slots__ = ("_attribute", "_store", "holder", "part", "readers", "released", "uses")

    def __init__(self, holder: Holder, part: Part, store: Any, attribute: Part) -> None:
        self.holder, self.part = holder, part
        self._store, self._attribute = store, attribute
        self.released: Clock | None = None
        self.uses: Uses | None = None
        self.readers: dict[int, bool] = {}  # whether what each thread last read is still there

    @property
    def value(self) -> Value:
        attribute = self._attribute
        if isinstance(attribute, int):
            return self._store.data[attribute]
        return getattr(self._store, attribute, None)


class Clause(NamedTuple):
    """One of the conditions under which an operation can go ahead."""

    location: Location
    test: Callable[[Value], object]

    def holds(self) -> bool:
        return bool(self.test(self.location.value))


class Step:
    __slots__ = ("clauses", "is_last_resort", "reads", "thread", "writes")

    def __init__(
        self, thread: int, guard: tuple[Clause, ...] | None = None, is_last_resort: bool = False
    ) -> None:
        self.thread = thread
        # The step could begin only if one of these held. Each comes with whether it did.
        self.clauses = None if guard is None else [(each, each.holds()) for each in guard]
        self.is_last_resort = is_last_resort  # it was taken because no thread could run
        self.reads = {clause.location for clause in guard or ()}
        self.writes: dict[Location, Value] = {}  # with what each held before

    def accesses(self) -> Iterator[tuple[Location, bool]]:
        """Each location, and whether it was written."""
        for location in self.writes:
            yield location, True
        for location in self.reads:
            if location not in self.writes:
                yield location, False


class History:
    def __init__(self) -> None:
        self.holders: dict[object, Holder] = {}
        self.size = 0  # about how many bytes it keeps alive
        self.made_quietly: set[object] = set()
        self.step = Step(0)  # all that comes before the first choice
        self.steps = [self.step]
        self.unfinished: list[Step] = []  # the guarded ones that threads were left waiting to take
        self.output = self.locate(self, "output", "JVM")
        self.thread_numbers = self.locate(self, "thread numbers", "JVM")

    def begin(self, step: Step) -> None:
        self.step = step
        self.steps.append(step)

    def read(self, location: Location) -> None:
        self.step.reads.add(location)

    def write(self, location: Location) -> None:
        """Before the location changes."""
        if location not in self.step.writes:
            self.step.writes[location] = location.value

    def made(self, instance: Value, mode: Mode) -> None:
        self.keep(instance)
        if mode is Mode.QUIET:
            self.made_quietly.add(instance)
        else:
            self.holders[instance] = Holder(len(self.holders), instance._class.name, mode, True)

    def keep(self, instance: Value) -> None:
        self.size += _ENTRY_BYTES
        if isinstance(instance, ArrayInstance):
            self.size += len(instance.data) * getattr(instance.data, "itemsize", 8)

    def made_in(self, instance: Value) -> Mode:
        """An object of unknown origin is taken for the program's, which is the careful choice."""
        if holder := self.holders.get(instance):
            return holder.made_in
        return Mode.QUIET if instance in self.made_quietly else Mode.OPEN

    def locate(
        self, owner: Any, part: Part, label: str = "", inside: tuple[object, str] | None = None
    ) -> Location:
        """`label` is for an owner that is no Java object, `inside` for a value kept elsewhere."""
        holder = self.holders.get(owner)
        if holder is None:
            holder = self.holders[owner] = Holder(
                len(self.holders), label or owner._class.name, self.made_in(owner), False
            )
        location = holder.locations.get(part)
        if location is None:
            self.size += 2 * _ENTRY_BYTES
            store, attribute = inside or (owner, part)
            location = holder.locations[part] = Location(holder, part, store, attribute)
        return location
