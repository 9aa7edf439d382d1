"""Traces as JSON files. docs/trace-format.md describes the format."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass, replace
from enum import Enum, EnumType
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from jvmlab.common.errors import JvmlabError
from jvmlab.common.saving import write_whole
from jvmlab.trace import format1
from jvmlab.trace.differences import Difference, Version
from jvmlab.trace.findings import Findings
from jvmlab.trace.lines import Lines
from jvmlab.trace.modules import Edge, ModuleGraph
from jvmlab.trace.record import Trace
from jvmlab.trace.validity import Damage, check

FORMAT = 2
_FEW = 3  # places, which are written out each time
MAX_BYTES = 512 * 2**20
_KEYS = {"class_name": "class"}  # where the file's key is not the field's name
_IMPORTED_LATE = {
    kind.__name__: kind for kind in (Difference, Edge, Findings, Lines, ModuleGraph, Version)
}
_MAX_INTEGER = 2**63
_TYPE_NAMES = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}
_TYPE_NAMES[list] = "a list"

_Reader = Callable[[Any], Any]
_Format1Paths = tuple[tuple[tuple[str, str], ...], ...]


def save(trace: Trace, path: str | os.PathLike[str]) -> None:
    if not isinstance(trace, Trace):
        raise JvmlabError(f"save takes a trace, such as run.trace, not a {type(trace).__name__}.")
    try:
        write_whole(path, dumps(trace).encode("ascii"))
    except OSError as error:
        raise JvmlabError(
            f"The trace could not be written to {path}: {error.strerror}. Choose another place."
        ) from None


def load(path: str | os.PathLike[str]) -> Trace:
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise JvmlabError(
                    f"{path} is larger than {MAX_BYTES >> 20} MB, the most that a trace may be. "
                    "Trace a shorter run."
                )
            data = file.read()
    except OSError as error:
        raise JvmlabError(
            f"The trace {path} could not be read: {error.strerror}. "
            "`jvmlab run --trace FILE` makes one."
        ) from None
    return loads(data, os.fspath(path))


def dumps(trace: Trace) -> str:
    """One event a line, so that a trace can be searched and compared with ordinary tools."""
    encode = json.JSONEncoder(separators=(",", ":"), default=_plain, check_circular=False).encode
    head = {"format": FORMAT, **_plain(trace)}
    head.pop("events", None)
    events = ",\n".join(map(encode, _plain_events(trace)))
    return f'{encode(head)[:-1]},"events":[\n{events}\n]}}\n'


def _plain_events(trace: Trace) -> Iterator[dict[str, Any]]:
    """A class path may have hundreds of jars, so `places` that repeat are an earlier event's id."""
    firsts: dict[tuple[str, ...], int] = {}
    for index, event in enumerate(trace.events):
        plain = _plain(event)
        if len(event.places) > _FEW and firsts.setdefault(event.places, index) != index:
            plain["places"] = firsts[event.places]
        yield plain


def _repeated_places(events: Any) -> dict[int, int]:
    """Takes them out of the document. Any that names no earlier event is left, as damage."""
    found = {}
    for index, event in enumerate(events if isinstance(events, list) else ()):
        first = event.get("places") if isinstance(event, dict) else None
        if type(first) is int and 0 <= first < index:
            found[index] = event.pop("places")
    return found


def loads(data: str | bytes, name: str = "The text") -> Trace:
    try:
        document = _parse(data)
        version = document.get("format") if isinstance(document, dict) else None
        if type(version) is not int or version < 1 or "events" not in document:
            raise JvmlabError(
                f'{name} is JSON, but not a trace: it lacks a "format" number or "events". '
                "`jvmlab run --trace FILE` makes one."
            )
        if version > FORMAT:
            raise JvmlabError(
                f"{name} is a trace of format {version}, and this jvmlab reads up to format "
                f"{FORMAT}. Upgrade jvmlab to open it."
            )
        repeats = _repeated_places(document["events"])
        trace: Trace = _reader(Trace)(document)
        events = list(trace.events)
        for index, first in repeats.items():
            events[index] = replace(events[index], places=events[first].places)
        trace = replace(trace, events=tuple(events))
        if version == 1:
            paths = [retention.get("path") for retention in document.get("retentions", ())]
            trace = format1.migrate(trace, _reader(_Format1Paths)(paths))
        check(trace)
    except (Damage, RecursionError) as error:
        cause = error if isinstance(error, Damage) else "it is nested too deeply"
        raise JvmlabError(
            f"{name} is not a usable trace: {cause}. Make it again with `jvmlab run --trace FILE`."
        ) from None
    return trace


def _parse(data: str | bytes) -> Any:
    if not data.strip():
        raise Damage("it is empty")
    try:
        return json.loads(data)
    except UnicodeDecodeError as error:
        raise Damage(f"byte {error.start} is not Unicode text") from None
    except json.JSONDecodeError as error:
        if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
            raise Damage(f"it is cut short at line {error.lineno}") from None
        raise Damage(f"it is not JSON at line {error.lineno}, column {error.colno}") from None
    except ValueError:
        raise Damage("it holds a number with too many digits") from None


@cache
def _columns(record: type) -> list[tuple[str, str, Any]]:
    """Each field's name, its key in the file, and its default."""
    return [
        (
            field.name,
            _KEYS.get(field.name, field.name),
            field.default if field.default_factory is MISSING else field.default_factory(),
        )
        for field in fields(record)
    ]


def _plain(record: Any) -> dict[str, Any]:
    if isinstance(record, Mapping):
        return dict(record)
    kind: type = type(record)
    return {
        key: value
        for name, key, default in _columns(kind)
        if (value := getattr(record, name)) is not default and value != default
    }


@cache
def _reader(kind: Any) -> _Reader:
    """A function that makes a value of this type from JSON, or raises `Damage`."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        enums = [each for each in arguments if isinstance(each, EnumType)]
        present = _enum_reader(*enums) if enums else _reader(arguments[0])
        return lambda value: None if value is None else present(value)
    if origin is tuple:
        length = None if arguments[-1] is ... else len(arguments)
        return _list_reader(_reader(arguments[0]), length)
    if origin is Sequence:
        return _list_reader(_reader(arguments[0]), None)
    if origin is Mapping:
        entry = _reader(arguments[1])
        return lambda value: {key: entry(item) for key, item in _expect(value, dict).items()}
    if isinstance(kind, type) and is_dataclass(kind):
        return _record_reader(kind)
    if issubclass(kind, Enum):
        return _enum_reader(kind)
    return lambda value: _expect(value, int if kind is float and type(value) is int else kind)


def _expect(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise Damage(f"should be {_TYPE_NAMES.get(kind, 'an object')}")
    if isinstance(value, int) and not -_MAX_INTEGER <= value < _MAX_INTEGER:
        raise Damage("is too large a number")
    return value


def _enum_reader(*kinds: Any) -> _Reader:
    members: dict[str, Enum] = {member.value: member for kind in kinds for member in kind}

    def read(value: Any) -> Enum:
        if _expect(value, str) not in members:
            raise Damage(f"has the unknown value {value[:40]!r}")
        return members[value]

    return read


def _list_reader(read_item: _Reader, length: int | None) -> _Reader:
    def read(value: Any) -> tuple[Any, ...]:
        if length not in (None, len(_expect(value, list))):
            raise Damage(f"should have {length} items")
        items = []
        try:
            for item in value:
                items.append(read_item(item))
        except Damage as damage:
            raise damage.within(f"[{len(items)}]") from None
        return tuple(items)

    return read


def _record_reader(record: type) -> _Reader:
    """Keys that we do not know are passed over, so a release may add some within a format."""
    required = {key for _, key, default in _columns(record) if default is MISSING}

    @cache  # on first use, because a Failure holds a Failure
    def readers() -> dict[str, tuple[str, _Reader]]:
        types = get_type_hints(record, localns=_IMPORTED_LATE)
        return {key: (name, _reader(types[name])) for name, key, _ in _columns(record)}

    def read(value: Any) -> Any:
        if not required <= _expect(value, dict).keys():
            raise Damage(f'lacks "{min(required - value.keys())}"')
        known, values = readers(), {}
        for key in value.keys() & known.keys():
            name, read_field = known[key]
            try:
                values[name] = read_field(value[key])
            except Damage as damage:
                raise damage.within(f".{key}") from None
        return record(**values)

    return read
