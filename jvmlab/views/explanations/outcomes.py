"""Chooses what to explain under a run: how it ended, and the errors that it printed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from jvmlab.trace import error_text
from jvmlab.trace.events import Failure, Kind, Stage, Trigger
from jvmlab.trace.module_queries import Modules
from jvmlab.trace.queries import chain_of
from jvmlab.trace.reasons import Detail, Fault, Miss
from jvmlab.trace.record import Trace
from jvmlab.trace.reports import Report, reports
from jvmlab.trace.timeline import timeline
from jvmlab.views import early_reads, words
from jvmlab.views.drawing.display import Figure, together
from jvmlab.views.explanations import (
    agents,
    complaints,
    deadlocks,
    drivers,
    elsewhere,
    errors,
    identity,
    layers,
    mismatch,
    missing,
    module_access,
    paths,
    services,
)
from jvmlab.views.subjects import Traced, trace_of

MOST = 4  # explanations under one run
_UNTRACED = (
    "This run was not traced, so that holds only if the program has no loaders of its own. With "
    "--trace FILE, every loader is seen."
)
# What the JDK throws when an object or a class is not of the type that it wants.
_OF_TYPES = ("ClassCastException", "IllegalArgumentException", "ServiceConfigurationError")


def explain(subject: Traced, printed: bool = True) -> Figure | None:
    """None if the run showed no error in which loading, linking or initialisation had a part.

    Only the error that ended the run has pictures. `why` has them for the others, which are
    left out unless `printed`.
    """
    trace = trace_of(subject)
    parts = list(filter(None, [deadlocks.explain(trace)]))
    said = {str(part) for part in parts}
    for report in (each for each in reports(trace) if printed or each.fatal):
        for error, figure in _of_report(trace, report):
            cure = str(figure).rpartition("\n")[2]
            is_told = any((cure if report.in_part else str(figure)) in each for each in said)
            if not is_told and len(said) < MOST:
                said.add(str(figure))
                heading = f"The program printed {words.clip(words.error_name(error), 160)}"
                caught = Figure([], [heading, *str(figure).split("\n")])
                parts.append(figure if report.fatal else caught)
        if len(said) >= MOST:
            break
    if printed and not parts:
        parts += services.empty_searches(trace)
    if printed:
        parts += agents.ignored_errors(trace)
    is_untraced = trace.findings and not trace.classes and Detail.REQUESTS in trace.lacks
    if parts and is_untraced and not Modules(trace).has_no_boot_layer:
        parts.append(Figure([], [_UNTRACED]))
    return together(parts) if parts else None


def about(trace: Trace, name: str, classes: Sequence[int]) -> Iterator[Figure]:
    """For `why`: the errors with this type or this name in them that are in no event."""
    said: set[str] = set()
    for report in reports(trace):
        for error in chain_of(report.error):
            names = *error_text.names_in(error), error_text.missing_class(error)
            if name in (error.type, words.simple(error.type), *names):
                for _, figure in _of_report(trace, report._replace(error=error)):
                    if str(figure) not in said and len(said) < MOST:
                        said.add(str(figure))
                        yield together([Figure([], [words.error_name(error)]), figure], gap=False)
    for index in timeline(trace).of_kind(Kind.MISS):
        event = trace.events[index]
        is_about = event.class_id in classes or event.related in classes
        if not said and is_about and (namesake := identity.cast(trace, event)):
            said.add(str(namesake))
            yield namesake


def notes(trace: Trace) -> list[str]:
    """The sentences of an explanation that are about files and options, for `Run.notes`."""
    found: list[str | None] = []
    for report in reports(trace)[:MOST]:
        for error in chain_of(report.error):
            index = next(errors.failures(trace, error, report.position), None)
            if file := error_text.missing_file(error):
                found.append(paths.lost_file(trace, file))
            elif error_text.missing_class(error) and index is not None:
                opened = missing.request_for(trace, index)
                found += (
                    ()
                    if opened is None
                    else elsewhere.of_files(trace, missing.search_of(trace, opened))
                )
            found += module_access.notes(trace, error, report.position)
    return list(dict.fromkeys(filter(None, found)))


def _of_report(trace: Trace, report: Report) -> Iterator[tuple[Failure, Figure]]:
    """An exception may wrap others, and a class may be unusable because of an earlier one."""
    pending, told, has_chain = list(chain_of(report.error)), False, False
    seen = set(pending)
    for error in pending:
        index = next(errors.failures(trace, error, report.position), None)
        if index is None and error.cause and error.cause.type in (error.message or ""):
            continue  # its message only repeats its cause
        if index is None:
            figure = _of_message(trace, error, report.position, told)
        else:
            figure, event = errors.of_event(trace, index), trace.events[index]
            if event.stage is Stage.INITIALIZATION and event.class_id is not None:
                first = timeline(trace).failure(event.class_id)
                earlier = chain_of(None if first is None else trace.events[first].error)
                pending += (each for each in earlier if each not in seen)
                seen.update(pending)
            told = told or event.reason is not Fault.NOT_FOUND or figure is not None
            # One chain of initialisers tells of all the failures in it.
            if trace.events[errors.origin(trace, index)].stage is Stage.INITIALIZATION:
                figure, has_chain = None if has_chain else figure, True
        if figure:
            yield error, figure
    if lines := early_reads.behind(trace, list(seen), report.position):
        yield report.error, Figure([], lines)


def _of_message(trace: Trace, error: Failure, position: int, told: bool) -> Figure | None:
    """`told` is whether an exception that wraps this one has been explained from its event."""
    if name := error_text.missing_class(error):
        if (answer := _answer_to_python(trace, name)) is not None:
            return missing.explain(trace, answer)
        if error.type.endswith("Exception") and Detail.REQUESTS not in trace.lacks:
            # No loader was asked: the name has slashes, or the program made the error itself.
            name, told = (
                error.message or name,
                told or not ("/" in (error.message or "") or trace.dropped),
            )
        return None if told else missing.of_name(trace, name)
    for explainer in (module_access.explain, layers.explain, services.explain, drivers.explain):
        if figure := explainer(trace, error, position):
            return figure
    if figure := mismatch.of_message(trace, error) or complaints.explain(trace, error):
        return figure
    is_about_types = words.simple(error.type) in _OF_TYPES
    names = error_text.names_in(error)
    if (miss := _last_namesake(trace, position)) is not None:
        event = trace.events[miss]
        wanted = trace.classes[event.related or 0].name
        is_next = not any(miss < i < position for i in timeline(trace).of_kind(Kind.PRINT))
        if wanted in names or event.class_name in names or (is_about_types and is_next):
            return identity.cast(trace, event)
    if is_about_types:
        twice = next((name for name in names if names.count(name) > 1), "")
        if lines := list(identity.namesakes(trace, twice)):
            return Figure([], lines)
        if Detail.MISSES in trace.lacks and error_text.is_wrong_type(error):
            own = Counter(info.name for info in trace.classes if not info.library)
            if twins := [name for name, count in own.items() if count > 1]:
                first = "The trace does not say which class was wanted. One cause may be this."
                named = next((name for name in twins if name in names), twins[-1])
                return Figure([], [first, *identity.namesakes(trace, named)])
    return None


def _answer_to_python(trace: Trace, name: str) -> int | None:
    """A built-in loader that Python asks in vain throws nothing: its last answer is just empty."""
    for index in timeline(trace).of_name(name)[-1:]:
        event = trace.events[index]
        is_empty = event.kind is Kind.ANSWER and event.class_id is None
        if is_empty and trace.events[event.cause or 0].trigger is Trigger.PYTHON:
            return index
    return None


def _last_namesake(trace: Trace, position: int) -> int | None:
    misses = reversed(timeline(trace).of_kind(Kind.MISS))
    return next(
        (i for i in misses if i < position and trace.events[i].reason is Miss.NAMESAKE), None
    )
