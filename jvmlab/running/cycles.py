"""Keeps the cycles of initialisers and the early reads that the model saw before a hand-over.

HotSpot records neither. Up to the hand-over, though, a repeatable program does the same on both
engines, so the model's `reenter` and `read` events are also true of the run on HotSpot.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from jvmlab.trace.events import Event, Kind, Location, Stage
from jvmlab.trace.reasons import Detail
from jvmlab.trace.record import Trace

_KEPT = (Kind.REENTER, Kind.READ)
_STEPS = (Kind.DEMAND, Kind.INITIALIZE, Kind.INITIALIZED)
_ENDS = (Kind.INITIALIZED, Kind.FAIL)


def with_cycles(real: Trace, model: Trace) -> Trace:
    """HotSpot's trace with those events. It lacks `CYCLES` only if there may have been others."""
    ours, theirs = _steps(model), _steps(real)
    twins = dict(zip(ours, theirs, strict=False))  # the position of each step in HotSpot's trace
    is_alike = len(twins) == len(ours) and all(ours[i] == theirs[twins[i]] for i in ours)
    if not is_alike or model.unrepeatable or any(e.kind is Kind.START for e in model.events):
        twins = {}
    added = _placed(real, model, twins) if twins else {}
    has_all = sum(map(len, added.values())) == sum(e.kind in _KEPT for e in model.events)
    # Both kinds of event happen only while a static initialiser runs.
    ends = (e for i in twins.values() if (e := real.events[i]).kind in _ENDS)
    unwatched = {e.class_id for e in real.events if e.kind is Kind.INITIALIZE}
    unwatched -= {e.class_id for e in ends} if has_all and not model.dropped else set()
    is_whole = not any(real.classes[i].has_initializer for i in unwatched if i is not None)
    if is_whole and Detail.CAUSES not in real.lacks:
        real = replace(real, lacks=tuple(d for d in real.lacks if d is not Detail.CYCLES))
    return _inserted(real, added) if added else real


def _identity(trace: Trace, class_id: int) -> tuple[str, str]:
    info = trace.classes[class_id]
    return info.name, trace.loaders[info.loader].name


def _steps(trace: Trace) -> dict[int, object]:
    """The steps of initialisation, by position, each with what both engines know of it."""
    return {
        index: (
            (event.kind, event.thread, _identity(trace, event.class_id)),
            event.kind is Kind.DEMAND and (event.trigger, event.at and event.at.line),
        )
        for index, event in enumerate(trace.events)
        if event.kind in _STEPS or (event.stage is Stage.INITIALIZATION and not event.trigger)
        if event.class_id is not None
    }


def _placed(real: Trace, model: Trace, twins: Mapping[int, int]) -> dict[int, list[Event]]:
    """The model's events, with HotSpot's ids, by the position of the event that they follow."""
    ids = {_identity(real, class_id): class_id for class_id in range(len(real.classes))}

    def moved(at: Location | None) -> Location | None:
        return at and replace(at, class_id=ids[_identity(model, at.class_id)])

    added: dict[int, list[Event]] = defaultdict(list)
    steps, place = set(twins.values()), 0
    passed: Counter[object] = Counter()  # what the model has done since the event at `place`
    for index, event in enumerate(model.events):
        if index in twins:
            place, passed = twins[index], Counter()
        elif event.kind not in _KEPT:
            passed[_likeness(event)] += 1
        elif event.cause in twins and event.cause is not None:  # so it is not within a request
            classes = event.class_id, *(at.class_id for at in (event.at, event.ahead) if at)
            found = [None if i is None else ids.get(_identity(model, i)) for i in classes]
            place, passed = _last_of(passed, real.events, place, steps), Counter()
            if None not in found:
                at, ahead, cause = moved(event.at), moved(event.ahead), twins[event.cause]
                added[place].append(
                    replace(event, class_id=found[0], at=at, ahead=ahead, cause=cause)
                )
    return added


def _likeness(event: Event) -> object:
    return event.kind, event.stage, event.text if event.kind is Kind.PRINT else event.class_name


def _last_of(passed: Counter[object], events: Sequence[Event], start: int, steps: set[int]) -> int:
    """The last of the loads, prints and such after `start` that the model had passed too."""
    last = start
    for index in range(start + 1, len(events)):
        event = events[index]
        if index in steps or event.kind in _STEPS:
            break
        if passed[key := _likeness(event)]:
            passed[key] -= 1
            last = index
        elif event.kind is Kind.PRINT:
            break
    return last


def _inserted(trace: Trace, added: Mapping[int, list[Event]]) -> Trace:
    """Causes are the only positions of events that a trace from HotSpot holds."""
    events: list[Event] = []
    positions: list[int] = []
    for index, old in enumerate(trace.events):
        positions.append(len(events))
        for event in (old, *added.get(index, ())):
            cause = None if event.cause is None else positions[event.cause]
            events.append(event if cause == event.cause else replace(event, cause=cause))
    return replace(trace, events=tuple(events))
