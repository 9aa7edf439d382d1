"""The errors that a run showed its user: those that nothing caught, and those that it printed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from jvmlab.trace import error_text
from jvmlab.trace.events import Event, Failure, Kind
from jvmlab.trace.module_errors import denied
from jvmlab.trace.queries import asker
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline

_MOST_PRINTED = 50


class Report(NamedTuple):
    error: Failure
    position: int  # how many events had happened
    fatal: bool = False  # it is the outcome's exception
    in_part: bool = False  # only its message or its type was printed


def reports(trace: Trace) -> list[Report]:
    """The one that ended the run comes first."""
    printed = [*islice(_in_full(trace), _MOST_PRINTED), *islice(_in_part(trace), _MOST_PRINTED)]
    printed.sort(key=lambda report: report.position)
    if (error := trace.outcome.exception) is None:
        return printed
    shown = error.type, error_text.first_line(error)
    same = [r for r in printed if (r.error.type, error_text.first_line(r.error)) == shown]
    position = max((report.position for report in same), default=len(trace.events))
    return [Report(error, position, fatal=True), *printed]


def error_events(trace: Trace) -> Iterator[int]:
    """The events with an error, except a parent's miss, which its child may yet make good."""
    for index in timeline(trace).of_kinds(Kind.FAIL, Kind.ANSWER, Kind.DENY):
        event = trace.events[index]
        is_of_modules = event.kind is not Kind.DENY or denied(event.error)
        if event.error and is_of_modules and not _is_passed_back(trace, event):
            yield index


def _is_passed_back(trace: Trace, event: Event) -> bool:
    return event.kind is Kind.ANSWER and asker(trace, trace.events[event.cause or 0]) is not None


def _in_full(trace: Trace) -> Iterator[Report]:
    """As `toString` and `printStackTrace` write an exception. Each is reported once."""
    seen = set()
    prints = enumerate(timeline(trace).of_kind(Kind.PRINT))
    for _, group in groupby(prints, key=lambda pair: pair[1] - pair[0]):  # with no event between
        indices = [index for _, index in group]
        for error in error_text.errors_in("".join(trace.events[i].text or "" for i in indices)):
            if error not in seen:
                seen.add(error)
                yield Report(error, indices[0])


def _in_part(trace: Trace) -> Iterator[Report]:
    """Where the next thing that a thread printed after an error is its message or its type."""
    latest: dict[int, Failure] = {}
    for index in sorted([*error_events(trace), *timeline(trace).of_kind(Kind.PRINT)]):
        event = trace.events[index]
        if event.error:
            latest[event.thread] = event.error
        elif (error := latest.pop(event.thread, None)) and error_text.shows(
            event.text or "", error
        ):
            yield Report(error, index, in_part=True)
