"""The steps of a request for a class, as arrows and notes on the loaders' lanes, and as text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jvmlab.trace.events import SUPERTYPES, Event, Kind
from jvmlab.trace.queries import asker, is_refusal
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import search_steps, sentences, words
from jvmlab.views.applications import fitted, with_initials
from jvmlab.views.drawing.colors import BLUE, GREEN, GREY, INK, MUTED, PLAIN, RED, Tone
from jvmlab.views.drawing.lanes import Lanes, ShortLanes
from jvmlab.views.drawing.scene import Card, Row, Text

MOST_STEPS, MOST_LANES = 64, 8
_STEPS = (Kind.REQUEST, Kind.SEARCH, Kind.SHORTCUT, Kind.STEP, Kind.LOAD, Kind.ANSWER)


def route_of(trace: Trace, request: int) -> Iterator[int]:
    """A request and what it led to for the same name, in no particular order."""
    pending, name = [request], trace.events[request].class_name
    while pending:
        index = pending.pop()
        yield index
        if trace.events[index].kind is Kind.REQUEST:
            for later in timeline(trace).caused_by(index):
                event = trace.events[later]
                passed_on = event.kind is not Kind.REQUEST or asker(trace, event) is not None
                if event.kind in _STEPS and event.class_name == name and passed_on:
                    pending.append(later)


def within_limits(trace: Trace, steps: list[int], notes: list[str]) -> list[int]:
    """The first of these events that can be drawn. One request alone may be too long."""
    loaders = set()
    for done, index in enumerate(steps):
        loaders.add(trace.events[index].loader)
        if done == MOST_STEPS or len(loaders) > MOST_LANES:
            notes.append(f"{words.count(len(steps) - done, 'later step')} folded.")
            return steps[:done]
    return steps


def _shows_error(trace: Trace, answer: Event) -> bool:
    """A parent's ClassNotFoundException is only its way to say "not found"."""
    from_parent = answer.cause is not None and asker(trace, trace.events[answer.cause]) is not None
    return answer.error is not None and (is_refusal(answer) or not from_parent)


def _vain_search(trace: Trace, index: int, lanes: Lanes) -> str | None:
    """For a search that needs no note of its own, the label of the answer that follows it."""
    search, *after = trace.events[index : index + 2]
    missed = any(event.kind is Kind.ANSWER and event.class_id is None for event in after)
    if search.kind is not Kind.SEARCH or not missed:
        return None
    if not search.places:
        return "✕ searched, not found"
    places = words.short_paths(trace, search.places)
    fits = isinstance(lanes, ShortLanes) and len(places) <= 18
    return f"✕ not in {places}" if fits and not _shows_error(trace, after[0]) else None


def _note(tone: Tone, *lines: str) -> Card:
    first, *rest = lines
    rows = [Row(Text(words.clip(first, 48), 11, INK))]
    rows += (
        Row(Text(part, 10, MUTED)) for line in rest if line for part in words.wrap(line, 44, 3)
    )
    return Card(rows, tone)


def why_asked(trace: Trace, request: Event) -> str:
    line = "" if request.trigger in SUPERTYPES else words.line_of(request.at)
    return words.joined(sentences.purpose(trace, request), line)


def request_in_words(trace: Trace, request: Event) -> str:
    name, loader = words.spelt(request.class_name or ""), words.loader_name(trace, request.loader)
    return f"{name}: {loader} is asked ({why_asked(trace, request)})"


def head(name: str) -> Card:
    return Card([Row(Text(name, 13, BLUE.ink, bold=True))], PLAIN)


def draw(
    trace: Trace,
    steps: Sequence[int],
    lanes: Lanes,
    lane: dict[int | None, int],
    many: bool = False,
) -> list[str]:
    """Draw these events, and return them as text. If they stand for `many`, no class is named."""
    lines, depths = [], dict[int | None, int]()
    for index in steps:
        event = trace.events[index]
        depths[index] = depth = depths.get(event.cause, -1) + 1
        lines.append("  " * depth + _step(trace, index, lanes, lane, many))
    return lines


def _step(trace: Trace, index: int, lanes: Lanes, lane: dict[int | None, int], many: bool) -> str:
    event = trace.events[index]
    here, loader = lane[event.loader], words.loader_name(trace, event.loader)
    name = words.spelt(event.class_name or "")
    brief = words.clip(words.simple(name), 24)
    match event.kind:
        case Kind.REQUEST if (child := asker(trace, event)) is not None:
            question = Text("asks", 11) if many else Text(f"{brief}?", 11, code=True)
            lanes.message(lane.get(child, 0), here, question)
            return f"{words.loader_name(trace, child)} asks {loader}"
        case Kind.REQUEST:
            nested, why = event.trigger in SUPERTYPES, why_asked(trace, event)
            label = [Text(fitted(name, 40), 12, code=True, bold=True)]
            label += (Text(part, 10, MUTED) for part in words.wrap(with_initials(why, 48), 32, 4))
            lanes.message(0, here, *label, space=0 if nested else 10)
            return request_in_words(trace, event)
        case Kind.SEARCH:
            places = words.short_paths(trace, event.places)
            if not _vain_search(trace, index, lanes):
                lanes.note(here, _note(GREY, "searches", places))
            return f"{loader} searches {places}".rstrip()
        case Kind.SHORTCUT:
            lanes.note(here, _note(BLUE, "knows the package", f"module {event.text}"))
            return f"{loader} knows that the package is in module {event.text}"
        case Kind.STEP:
            step = search_steps.described(event)
            lanes.note(here, _note(BLUE, *step))
            return f"{loader} takes step {words.joined(*step)}"
        case Kind.LOAD:
            lanes.note(here, _note(GREEN, f"defines {'the class' if many else brief}"))
            return f"{loader} defines {name}"
    request = None if event.cause is None else trace.events[event.cause]
    back = lane.get(asker(trace, request) if request else None, 0)
    mark, ink, searched = "✕", RED.ink, None
    if event.class_id is not None:
        mark, ink = "✓", GREEN.ink
        answer = f"{words.clip_loader(words.definer(trace, event.class_id), 26)}'s {brief}"
    elif event.error and _shows_error(trace, event):
        answer = words.simple(event.error.type)
    else:
        answer, ink = "not found", RED.ink if back == 0 else MUTED
        searched = _vain_search(trace, max(index - 1, 0), lanes)
    said = searched or f"{mark} {answer}"
    if many and event.class_id is not None:
        is_own = trace.classes[event.class_id].loader == event.loader
        definer = words.clip_loader(words.definer(trace, event.class_id), 26)
        said = "✓ its own class" if is_own else f"✓ {definer}'s class"
    lanes.message(here, back, Text(said, 11, ink), ink=ink, style="dashed")
    return f"{loader} answers: {answer}"
