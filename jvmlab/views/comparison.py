"""Do the model and HotSpot agree on a run? Only a difference that cannot be chance counts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from jvmlab.common.notation import encodable, listed
from jvmlab.trace.events import Kind
from jvmlab.trace.queries import init_order, load_order, printed
from jvmlab.trace.record import Ending, Trace
from jvmlab.trace.recording import lines_of

_SHOWN = 160  # characters of a line that differs
_MOST_EXCEPTION_LINES = 8
_ENDLESS = (Ending.LIMIT, Ending.DEADLOCK)
_NO_VERDICT = (Ending.UNSUPPORTED, Ending.INTERRUPTED, Ending.RUNNING)
_EXHAUSTED = {"java.lang.StackOverflowError": "stack", "java.lang.OutOfMemoryError": "heap"}
# The JDK starts these threads for itself, as a program opens a file or a log.
_CLEANERS = ("Cleaner-", "Common-Cleaner", "Keep-Alive-", "process reaper")
# What changes from one run of `java` to the next, or with its flags.
_ARBITRARY = re.compile(
    r"""
      (?<=[\w;$']@)[0-9a-f]{1,8}\b(?![.@]\w)     # Object.toString, but no mail address
    | (?<=\ @)(?:0x)?[0-9a-f]{1,8}\b             # a loader or a module, in an error's message
    | (?<=\$\$Lambda)(?:\$\d+)?(?:/(?:0x[0-9a-f]+|\d+))?
    | (?<=[/+])0x[0-9a-f]{8,16}\b                # any other hidden class
    | (?<=Thread\[\#)\d+
    | (?<=ForkJoinPool-\d-worker-)\d+ | (?<=commonPool-worker-)\d+
    | (?<=\$Proxy)\d+ | (?<=jdk\.proxy)\d+
    """,
    re.VERBOSE,
)
# So does the order in which `java` names the two modules that have one package.
_SPLIT_PACKAGE = re.compile(
    r"(?:(?<=in both module )|(?<=Exception: Modules ))([\w.]+) and (?:module )?([\w.]+)"
)
# The JDK's frames show how it got there, which the model may do in its own way.
_LIBRARY_FRAME = re.compile(
    r"\t+(?:at (?:java|jdk)\.[\w.@]+/|at platform/|at jvmlab\.|\.\.\. \d+ more)"
)


@dataclass(frozen=True)
class Comparison:
    agree: bool  # also if all that differs is down to chance
    message: str

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class _Aspect:
    name: str
    item: str
    of: Callable[[Trace], list[str]]


def _lines(trace: Trace, stream: str) -> list[str]:
    lines = lines_of(printed(trace, stream).replace("\r\n", "\n"))
    lines = [line for line in lines if not _LIBRARY_FRAME.match(line)]
    # The trace of a stack overflow is cut off, after more or fewer repeats of its frame.
    return [line for line, after in pairwise([*lines, ""]) if line != after or line[:4] != "\tat "]


def _visible(names: list[str]) -> list[str]:
    """HotSpot shows no agent a hidden class, whose name has a slash."""
    return [name for name in names if "/" not in name]


_LOADS = _Aspect("the load order", "class", lambda trace: _visible(load_order(trace)))
_ASPECTS = (
    _Aspect("the output", "line", lambda trace: _lines(trace, "out")),
    _Aspect("the error output", "line", lambda trace: _lines(trace, "err")),
    _Aspect("the initialisation order", "class", lambda trace: _visible(init_order(trace))),
    _LOADS,
)


def compare(model: Trace, hotspot: Trace) -> Comparison:
    judge = f"HotSpot {hotspot.java_version}".strip()
    for side, trace in (("The model", model), (judge, hotspot)):
        if trace.outcome.ending in _NO_VERDICT:
            reason = trace.outcome.message or ""
            return Comparison(False, f"{side} did not finish, so nothing is compared. {reason}")
    threaded = _is_threaded(model) or _is_threaded(hotspot)
    cut_short = any(trace.outcome.ending in _ENDLESS for trace in (model, hotspot))

    proviso, difference = "", None
    for aspect in _ASPECTS:
        ours, theirs = aspect.of(model), aspect.of(hotspot)
        if cut_short:
            ours, theirs = _common_part(ours, theirs, aspect)
        if _masked(ours) == _masked(theirs):
            continue
        reordered = Counter(_masked(ours)) == Counter(_masked(theirs))
        if reordered and threaded:
            proviso = ", but for the order between threads"
        elif reordered and aspect is _LOADS and _differ_only_in_verifying(model, ours, theirs):
            proviso = ", but for the order in which the verifier takes a class's methods"
        else:
            difference = difference or _first_difference(aspect, ours, theirs)
    difference = difference or _different_ending(model, hotspot)

    if difference is None:
        scope = "on the output, the exit code, and the order of loading and initialisation"
        if cut_short:
            scope = "as far as both ran: neither ended by itself"
        return Comparison(True, f"The model and {judge} agree {scope}{proviso}.")
    difference = "\n".join([difference, *_different_exceptions(model, hotspot)])
    excuses = [f"read {listed(model.unrepeatable)}"] if model.unrepeatable else []
    if threaded:
        excuses.append("ran several threads, whose interleaving is free")
    thrown = {
        trace.outcome.exception and trace.outcome.exception.type for trace in (model, hotspot)
    }
    if len(thrown) == 1 and (resource := _EXHAUSTED.get(thrown.pop() or "")):
        excuses.append(f"ran out of {resource}, which the two have in different amounts")
    if excuses:
        opening = f"The outputs of the model and {judge} cannot be compared"
        return Comparison(True, f"{opening}: the program {listed(excuses)}. {difference}")
    return Comparison(False, f"The model and {judge} disagree. {difference}")


def _differ_only_in_verifying(model: Trace, ours: list[str], theirs: list[str]) -> bool:
    """HotSpot verifies methods in the order of their names' addresses, which differs by system."""
    verifying: set[int | None] = set()
    loaded = set()
    for position, event in enumerate(model.events):
        if event.kind is Kind.VERIFY or event.cause in verifying:
            verifying.add(position)
            if event.kind is Kind.LOAD and event.class_id is not None:
                loaded.add(model.classes[event.class_id].name)
    return all(a == b or {a, b} <= loaded for a, b in zip(ours, theirs, strict=True))


def _is_threaded(trace: Trace) -> bool:
    """Whether the program started a thread, or had one of the JDK's work for it."""
    starts = (event for event in trace.events if event.kind is Kind.START and event.at)
    if any(not trace.threads[each.other_thread or 0].startswith(_CLEANERS) for each in starts):
        return True
    visible = (Kind.PRINT, Kind.LOAD, Kind.INITIALIZE)
    return any(event.kind in visible and event.thread != 0 for event in trace.events)


def _masked(items: Sequence[str]) -> list[str]:
    def in_order(found: re.Match[str]) -> str:
        return " and ".join(sorted(found.groups()))

    return [_SPLIT_PACKAGE.sub(in_order, _ARBITRARY.sub("#", item)) for item in items]


def _common_part(
    ours: list[str], theirs: list[str], aspect: _Aspect
) -> tuple[list[str], list[str]]:
    """The part that both runs reached. A stopped run may end in the middle of a line."""
    if aspect.item == "line":
        ours, theirs = ([x for x in side if x.endswith("\n")] for side in (ours, theirs))
    return ours[: len(theirs)], theirs[: len(ours)]


def _first_difference(aspect: _Aspect, ours: list[str], theirs: list[str]) -> str:
    pairs = zip_longest(_masked(ours), _masked(theirs))
    index = next(index for index, (a, b) in enumerate(pairs) if a != b)
    items = [side[index] if index < len(side) else None for side in (ours, theirs)]
    if not all(item is None or item.endswith("\n") for item in items) and aspect.item == "line":
        items = [item and item.replace("\n", " (and a line end)") for item in items]
    columns = zip_longest(items[0] or "", items[1] or "")
    start = max(next(i for i, (a, b) in enumerate(columns) if a != b) - _SHOWN // 2, 0)
    model, hotspot = (_excerpt(item, start) for item in items)
    heading = f"The first difference is in {aspect.name}, at {aspect.item} {index + 1}:"
    return f"{heading}\n  model:   {model}\n  HotSpot: {hotspot}"


def _excerpt(item: str | None, start: int) -> str:
    if item is None:
        return "(nothing more)"
    item = item.removesuffix("\n")
    before, after = "…" * (start > 0), "…" * (len(item) > start + _SHOWN)
    return f'"{before}{item[start : start + _SHOWN]}{after}"'


def _different_exceptions(model: Trace, hotspot: Trace) -> list[str]:
    """An exception on one side is often why its output stops short."""
    ours, theirs = _exception_lines(model), _exception_lines(hotspot)
    if _masked(ours) == _masked(theirs):
        return []
    lines = ["The exception that nothing caught:"]
    for side, exception in (("model:", ours), ("HotSpot:", theirs)):
        first, *rest = exception or ["(none)"]
        lines += [f"  {side:<8} {first}", *(" " * 11 + line for line in rest)]
    return lines


def _exception_lines(trace: Trace) -> list[str]:
    """The exception and each of its causes."""
    lines: list[str] = []
    failure = trace.outcome.exception
    while failure and len(lines) < _MOST_EXCEPTION_LINES:
        lines += (f"Caused by: {failure}" if lines else str(failure)).splitlines()
        failure = failure.cause
    width = 3 * _SHOWN
    lines = [encodable(line[:width]) + "…" * (len(line) > width) for line in lines]
    return lines[:_MOST_EXCEPTION_LINES] + ["…"] * (len(lines) > _MOST_EXCEPTION_LINES)


def _different_ending(model: Trace, hotspot: Trace) -> str | None:
    ours, theirs = (
        "did not end" if outcome.ending in _ENDLESS else f"exit code {outcome.exit_code}"
        for outcome in (model.outcome, hotspot.outcome)
    )
    if ours == theirs:
        return None
    ours, theirs = (
        f"{text}. {trace.outcome.message}" if trace.outcome.ending in _ENDLESS else text
        for text, trace in ((ours, model), (theirs, hotspot))
    )
    return f"They end differently:\n  model:   {ours}\n  HotSpot: {theirs}"
