"""Questions about a whole run. `timeline` answers those about one moment of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from jvmlab.trace.events import SUPERTYPES, Event, Failure, Kind, Location
from jvmlab.trace.record import Outcome, Trace

JDK_PREFIXES = ("java.", "jdk.", "sun.")  # not `javax.`, which other libraries use too


def init_order(trace: Trace) -> list[str]:
    """The program's own classes as their initialisers began, once for each definition."""
    return _order(trace, Kind.INITIALIZE)


def load_order(trace: Trace) -> list[str]:
    """The program's own classes as they were defined, once for each definition."""
    return _order(trace, Kind.LOAD)


def _order(trace: Trace, kind: Kind) -> list[str]:
    events = (event for event in trace.events if event.kind is kind)
    return [trace.classes[class_id].name for class_id in own_classes(trace, events)]


def own_classes(trace: Trace, events: Iterable[Event]) -> list[int]:
    """The program's own classes that these events are about, each once."""
    ids = dict.fromkeys(event.class_id for event in events)
    return [i for i in ids if i is not None and not trace.classes[i].library]


def until(trace: Trace, position: int | None) -> Trace:
    """The run as it stood after `position` events."""
    if position is None or position >= len(trace.events):
        return trace
    events = trace.events[:position]
    return replace(
        trace, events=events, mentions=(), retentions=(), outcome=Outcome(), dropped=0, lines=None
    )


def printed(trace: Trace, stream: str = "out", position: int | None = None) -> str:
    """What the first `position` events wrote to "out" or "err"."""
    return "".join(
        event.text or ""
        for event in trace.events[:position]
        if event.kind is Kind.PRINT and event.member == stream
    )


def name_in(trace: Trace, event: Event) -> str:
    """The name of the class that an event is about."""
    if event.class_name is not None:
        return event.class_name
    return "" if event.class_id is None else trace.classes[event.class_id].name


def source_file_at(trace: Trace, at: Location) -> str | None:
    """The key in `Trace.sources` of the text that has this line, if the code's source is known."""
    info = trace.classes[at.class_id]
    for version in reversed(info.versions[: at.version]):
        if version.source_file or not version.transformed:
            return version.source_file
    return info.source_file


def causes(trace: Trace, index: int) -> Iterator[int]:
    """The events that were open when this one happened, innermost first."""
    cause = trace.events[index].cause
    while cause is not None:
        yield cause
        cause = trace.events[cause].cause


def asker(trace: Trace, request: Event) -> int | None:
    """The loader that passed this request on, if one did."""
    if request.cause is None or request.trigger in SUPERTYPES:
        return None
    cause = trace.events[request.cause]
    same = cause.kind is Kind.REQUEST and cause.class_name == request.class_name
    return cause.loader if same else None


def is_refusal(answer: Event) -> bool:
    """Whether a request ended in an error other than ClassNotFoundException."""
    return answer.error is not None and not answer.error.type.endswith("ClassNotFoundException")


def ancestors(trace: Trace, loader: int) -> Iterator[int]:
    """The loader itself, then its parents up to the bootstrap loader."""
    current: int | None = loader
    while current is not None:
        yield current
        current = trace.loaders[current].parent


def chain_of(failure: Failure | None) -> Iterator[Failure]:
    """The exception itself, then its causes."""
    while failure is not None:
        yield failure
        failure = failure.cause
