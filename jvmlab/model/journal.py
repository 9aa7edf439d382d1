"""Records what the model does, as the events of a Trace."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Unpack

from jvmlab.classfile.attributes import constant_value, source_file
from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.rejection import Rejection
from jvmlab.model.classes import Field, JavaClass
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Runtime, Thrown
from jvmlab.trace.events import Details, Event, Kind, Stage, Trigger
from jvmlab.trace.reasons import Constant, Generated
from jvmlab.trace.record import ClassInfo, LoaderInfo, StaticInfo
from jvmlab.trace.recording import ESSENTIAL, has_room, lines_of, may_show_error, unique_name

if TYPE_CHECKING:
    from jvmlab.trace.modules import ModuleGraph

# After this many writes to one field, only the last is kept, with a count.
WRITES_KEPT = 100
_CHANGES_SHOW_BEFORE = frozenset({Kind.DEMAND, Kind.INITIALIZED, Kind.PRINT, Kind.WRITE, Kind.END})
_NOT_IN_BRIEF = frozenset({Kind.RESOLVE, Kind.WRITE, Kind.CHANGE, Kind.START})
_STEPS_AN_EVENT = 500
# These are not recorded for the JDK's classes.
_LIFE_CYCLE = ESSENTIAL | {Kind.VERIFY, Kind.REENTER, Kind.WRITE, Kind.CHANGE}
_LINES_KEPT = 20_000  # then all that is printed between two other events becomes one
_JOINED_LENGTH = 500
# Within these, a change inside a field's value is recorded soon. Any other is recorded at the end.
_WATCHED_FIELDS, _WATCHED_EVENTS = 32, 2_000

# What needs a class initialised: the member that an instruction names, or a subtype.
Use = str | JavaClass | None


def use(trigger: Trigger, by: Use) -> Details:
    if not isinstance(by, JavaClass):
        return {"trigger": trigger, "member": by}
    generated = Generated.LAMBDA if by.hidden else Generated.PROXY
    return {"trigger": trigger, "reason": generated if by.library else None}


class _Cause(NamedTuple):
    open_events: list[int | None]
    position: int | None

    def __enter__(self) -> None:
        self.open_events.append(self.position)

    def __exit__(self, *error: object) -> None:
        self.open_events.pop()


class Journal:
    """It keeps no class or loader, so that those which are unloaded really go."""

    def __init__(self, runtime: Runtime, capacity: int | None, brief: bool = False) -> None:
        self.brief = brief  # it records only what the explanation of an error needs
        self._error_unprinted = False
        self._runtime = runtime
        self._capacity = capacity
        self.events: list[Event] = []
        self.classes: list[ClassInfo] = []
        self.loaders: list[LoaderInfo] = []
        self.modules: ModuleGraph | None = None
        self.dropped = 0
        self.characters = 0  # that have been printed
        self.on_write: Callable[[Field], None] | None = None
        self._lines = 0
        self._pending_output: list[str] = []  # a stream, then what it got since the last event
        self._loader_names: Counter[str] = Counter()
        self._once: set[object] = set()
        self._folded: dict[Field, int] = {}  # how many of its writes the trace accounts for
        self._watched: dict[Field, str] = {}  # fields that hold something with contents

    def record(
        self,
        kind: Kind,
        cls: JavaClass | str | None = None,
        loader: Loader | None = None,
        *,
        stage: Stage | None = None,
        related: JavaClass | None = None,
        named: str | None = None,
        **details: Unpack[Details],
    ) -> int | None:
        """Add an event, and return its position. `named` is a name to show for `cls`."""
        if kind in _LIFE_CYCLE and isinstance(cls, JavaClass) and cls.library:
            return None
        self._runtime.spend(_STEPS_AN_EVENT)
        if self.brief and kind in _NOT_IN_BRIEF:
            return None
        self._error_unprinted |= "error" in details
        essential = kind is Kind.PRINT if self.brief else kind in ESSENTIAL
        if not has_room(len(self.events), self._capacity, essential):
            self.dropped += 1
            return None
        if self._pending_output:
            self._flush_output()
        if self._watched and kind in _CHANGES_SHOW_BEFORE and len(self.events) <= _WATCHED_EVENTS:
            self._note_changes(islice(self._watched, _WATCHED_FIELDS))
        related_id = self._id_of(related.element) if related else None
        if isinstance(cls, JavaClass):
            named, class_id = named or cls.binary_name, self._id_of(cls)
        else:
            named, class_id = named or (cls and binary_name(cls)), None
        loader_id = self.loader_id(loader) if loader else None
        at, via = self._runtime.location()
        where = self._runtime.thread.id, self.cause, at, named, class_id, loader_id
        self.events.append(Event(kind, *where, via=via, stage=stage, related=related_id, **details))
        return len(self.events) - 1

    @property
    def cause(self) -> int | None:
        opened = self._runtime.thread.open_events
        return opened[-1] if opened else None

    def causing(self, position: int | None) -> _Cause:
        """Makes this event the cause of all that the thread does in a `with` block."""
        return _Cause(
            self._runtime.thread.open_events, self.cause if position is None else position
        )

    @contextmanager
    def verifying(self, cls: JavaClass, **details: Unpack[Details]) -> Iterator[None]:
        """Also turns the verifier's `Rejection` into the Java error."""
        with self.causing(self.record(Kind.VERIFY, cls, stage=Stage.BYTECODE, **details)):
            try:
                yield
            except Thrown as thrown:
                self.failed(thrown, Stage.BYTECODE, cls)
                raise
            except Rejection as rejection:
                error = self._runtime.error(rejection.error, rejection.message)
                raise self.failed(error, Stage.BYTECODE, cls, subject=rejection.location) from None

    def initializing(
        self, cls: JavaClass, trigger: Trigger, by: Use
    ) -> AbstractContextManager[None]:
        return nullcontext() if cls.library else self._initializing(cls, trigger, by)

    @contextmanager
    def _initializing(self, cls: JavaClass, trigger: Trigger, by: Use) -> Iterator[None]:
        with self.causing(self.record(Kind.DEMAND, cls, **use(trigger, by))):
            try:
                yield
            except Thrown as thrown:
                self.failed(thrown, Stage.INITIALIZATION, cls)
                raise
            self.record(Kind.INITIALIZED, cls)

    def failed(
        self,
        thrown: Thrown,
        stage: Stage | None,
        cls: JavaClass | str | None,
        loader: Loader | None = None,
        related: JavaClass | None = None,
        **details: Unpack[Details],
    ) -> Thrown:
        """Record a failure, unless it is the JDK's own, and return it to be raised."""
        in_class = isinstance(cls, JavaClass) and stage and cls.library
        if not (in_class or (loader and loader.belongs_to_jdk and not loader.path)):
            details["error"] = self._runtime.failure(thrown.throwable)
            self.record(Kind.FAIL, cls, loader, stage=stage, related=related, **details)
        return thrown

    def begin_references(self, cls: JavaClass) -> None:
        """The fourth stage of verification comes late, with a class's first resolution."""
        if not cls.library and self._first_time(cls.id):
            self.record(Kind.VERIFY, cls, stage=Stage.REFERENCES)

    def resolved(
        self,
        referrer: JavaClass,
        index: int,
        name: str,
        found: JavaClass,
        member: str | None = None,
    ) -> None:
        if not referrer.library:
            named = binary_name(name)
            self.record(Kind.RESOLVE, found, named=named, member=member, pool_index=index)

    def resolved_constant(self, referrer: JavaClass, index: int, kind: Constant) -> None:
        if not referrer.library:
            self.record(Kind.RESOLVE, reason=kind, pool_index=index)

    def reentered(self, cls: JavaClass, trigger: Trigger, by: Use) -> None:
        """Records a cycle of initialisers, but not an initialiser that uses its own class."""
        if not cls.library and self.cause is not None:
            at, _ = self._runtime.location()
            inner = self.events[self.cause].class_id
            if inner != cls.id and self._first_time((cls.id, at, inner)):
                self.record(Kind.REENTER, cls, **use(trigger, by))

    def wrote(self, field: Field) -> None:
        field.writes += 1
        if self.on_write:
            self.on_write(field)
        self._watched.pop(field, None)
        if field.writes > WRITES_KEPT:
            self._folded.setdefault(field, WRITES_KEPT)
        elif not (field.owner.library or self.brief):
            self._write(Kind.WRITE, field)

    def printed(self, stream: str, text: str) -> None:
        """One event a line, up to a limit. The pieces that one instruction prints are joined."""
        self.characters += len(text)
        if self.brief:
            wanted, self._error_unprinted = self._error_unprinted or may_show_error(text), False
            if not wanted or self._lines > _LINES_KEPT:
                self._runtime.spend(_STEPS_AN_EVENT)
                return
        if self._lines > _LINES_KEPT:
            if self._pending_output and self._pending_output[0] != stream:
                self._flush_output()
            self._pending_output = self._pending_output or [stream]
            self._pending_output.append(text)
            return
        for line in lines_of(text):
            self._lines += self._capacity != 0
            last = self.events[-1] if self.events else None
            position = self.record(Kind.PRINT, member=stream, text=line)
            if last and position and last is self.events[position - 1] and last.kind is Kind.PRINT:
                start, event = last.text or "", self.events[position]
                alike = (last.member, last.thread, last.at) == (stream, event.thread, event.at)
                if alike and not start.endswith("\n") and len(start) < _JOINED_LENGTH:
                    self.events[-2:] = [replace(last, text=start + line)]

    def update(self) -> None:
        """Record the output and the changes of fields that have no event yet."""
        if self._pending_output:
            self._flush_output()
        self._unfold(list(self._folded))
        self._note_changes(self._watched)
        for loader in self._runtime.loaders:
            self._update_path(loader)

    def loader_gone(self, loader: Loader) -> None:
        self._update_path(loader)
        self._unfold([field for field in self._folded if field.owner.loader is loader])
        self._note_changes(field for field in self._watched if field.owner.loader is loader)
        self._folded = {f: n for f, n in self._folded.items() if f.owner.loader is not loader}
        self._watched = {f: t for f, t in self._watched.items() if f.owner.loader is not loader}

    def class_id(self, cls: JavaClass) -> int:
        if cls.id is None:
            info = self._describe(cls)
            cls.id = len(self.classes)
            self.classes.append(info)
        return cls.id

    def loader_id(self, loader: Loader) -> int:
        if loader.id is None:
            parent = self.loader_id(loader.parent) if loader.parent else None
            name = unique_name(loader.name, self._loader_names)
            loader.id = len(self.loaders)
            self.loaders.append(LoaderInfo(name, loader.type, parent))
        return loader.id

    def loader_name(self, loader: Loader) -> str:
        position = self.loader_id(loader)
        return self.loaders[position].name

    def _id_of(self, cls: JavaClass) -> int | None:
        return None if cls.is_primitive else self.class_id(cls)

    def _update_path(self, loader: Loader) -> None:
        if loader.id is not None and (path := loader.path) != self.loaders[loader.id].path:
            self.loaders[loader.id] = replace(self.loaders[loader.id], path=path)

    def _first_time(self, key: object) -> bool:
        new = key not in self._once
        self._once.add(key)
        return new

    def _write(self, kind: Kind, field: Field, folded: int = 0) -> None:
        text = self._runtime.describe(field.value, field.descriptor)
        self.record(kind, field.owner, member=field.name, text=text, folded=folded)
        if text != self._runtime.describe(field.value, field.descriptor, depth=0):
            self._watched[field] = text

    def _flush_output(self) -> None:
        (stream, *pieces), self._pending_output = self._pending_output, []
        text = "".join(pieces)
        folded = text.count("\n", 0, -1)
        thread = self._runtime.thread.id
        self.events.append(Event(Kind.PRINT, thread, member=stream, text=text, folded=folded))

    def _unfold(self, fields: list[Field]) -> None:
        for field in fields:
            if unrecorded := field.writes - self._folded[field]:
                self._watched.pop(field, None)
                self._folded[field] = field.writes
                self._write(Kind.WRITE, field, unrecorded - 1)

    def _note_changes(self, fields: Iterable[Field]) -> None:
        for field in list(fields):
            if self._runtime.describe(field.value, field.descriptor) != self._watched[field]:
                self._write(Kind.CHANGE, field)

    def _describe(self, cls: JavaClass) -> ClassInfo:
        fields = [] if cls.library else cls.declared_fields()
        return ClassInfo(
            name=cls.binary_name,
            loader=self.loader_id(cls.loader),
            library=cls.library,
            module=cls.element.module.name,
            interface=cls.is_interface,
            superclass=cls.superclass.binary_name if cls.superclass else None,
            interfaces=tuple(interface.binary_name for interface in cls.interfaces),
            source_file=source_file(cls.file),
            origin=cls.origin,
            has_initializer=("<clinit>", "()V") in cls.file.methods,
            statics=tuple(self._describe_static(field) for field in fields if field.is_static),
        )

    def _describe_static(self, field: Field) -> StaticInfo:
        describe, descriptor = self._runtime.describe, field.descriptor
        default = describe(None if descriptor[0] in "L[" else 0, descriptor)
        constant = None
        if constant_value(field.owner.file, field.member):
            constant = describe(self._runtime.initial_value(field), descriptor)
        return StaticInfo(field.name, descriptor, default, constant)
