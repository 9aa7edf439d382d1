"""The overview of delegation: each route once, beside the classes that took it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from jvmlab.trace.events import SUPERTYPES, Event, Kind
from jvmlab.trace.record import APP, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import request_steps, words
from jvmlab.views.applications import fitted, with_initials
from jvmlab.views.drawing.colors import BLUE, GREEN, GREY, MUTED, VIOLET
from jvmlab.views.drawing.lanes import ShortLanes
from jvmlab.views.drawing.scene import Card, Row, Scene, Text

MOST_ROUTES, MOST_CLASSES = 8, 14  # classes on one route
_MOST_CONTEXT_USES, _DEEPEST, _SPACE = 4, 4, 14


@dataclass
class _Route:
    steps: list[int]  # of the first request that took it
    requests: list[int] = field(default_factory=list)
    context_uses: list[int] = field(default_factory=list)


def draw(trace: Trace, requests: Sequence[int], scene: Scene) -> list[str]:
    """Adds the routes to the scene, and returns them as text."""
    routes = _routes_of(trace, requests)
    if folded := sum(len(route.requests) for route in routes[MOST_ROUTES:]):
        rest = words.count(folded, "request")
        scene.notes.append(f"{rest} on other routes folded. A filter by name shows any of them.")
    routes = routes[:MOST_ROUTES]
    for index in timeline(trace).of_kind(Kind.CONTEXT_LOADER)[:_MOST_CONTEXT_USES]:
        # It is listed before the next request to that loader.
        later = (
            (request, route)
            for route in routes
            for request in route.requests[:MOST_CLASSES]
            if request > index and trace.events[request].loader == trace.events[index].loader
        )
        if first := min(later, key=lambda pair: pair[0], default=None):
            first[1].context_uses.append(index)
    numbers = _definition_order(trace, requests)
    if len(numbers) > 1:
        scene.notes.append("The numbers give the order in which the classes were defined.")
    cards = [_class_list(trace, route, numbers) for route in routes]
    room = max(card.size[0] for card in cards)
    lines, top = [], 0.0
    for route, card in zip(routes, cards, strict=True):
        card.room = room
        lanes, said = _diagram(trace, route, card, scene.notes)
        top = lanes.draw_at(scene, top) + _SPACE
        lines += _in_words(trace, route, said, numbers)
    return lines


def _routes_of(trace: Trace, requests: Sequence[int]) -> list[_Route]:
    """Two loaders of one type that do exactly the same, such as a loop makes, share a route."""
    routes: dict[object, _Route] = {}
    for request in requests:
        steps, asked = sorted(request_steps.route_of(trace, request)), trace.events[request].loader
        alike = {asked: trace.loaders[asked].type} if asked is not None and asked > APP else {}
        key = tuple(_what_happens(trace, trace.events[index], alike) for index in steps)
        routes.setdefault(key, _Route(steps)).requests.append(request)
    return list(routes.values())


def _what_happens(trace: Trace, event: Event, alike: dict[int, str]) -> object:
    """The event, without the class that it is about."""
    definer = None if event.class_id is None else trace.classes[event.class_id].loader
    loaders = (each if each is None else alike.get(each, each) for each in (event.loader, definer))
    step = (event.reason, event.member, event.subject) if event.kind is Kind.STEP else None
    return event.kind, *loaders, event.places, event.text, step, event.error and event.error.type


def _definition_order(trace: Trace, requests: Sequence[int]) -> dict[int, int]:
    """For each request that had one of the program's classes defined, its place in that order."""
    loads = {
        index: request
        for request in requests
        for index in request_steps.route_of(trace, request)
        if trace.events[index].kind is Kind.LOAD
        if not trace.classes[trace.events[index].class_id or 0].library
    }
    return {loads[index]: number for number, index in enumerate(sorted(loads), 1)}


def _listed(trace: Trace, route: _Route) -> list[tuple[int, int]]:
    """The events that the route lists, each with how deep it lies in its subtypes' requests."""
    depths: dict[int | None, int] = {}
    listed = sorted([*route.requests[:MOST_CLASSES], *route.context_uses])
    for index in listed:
        event = trace.events[index]
        depths[index] = depths.get(event.cause, -1) + 1 if event.trigger in SUPERTYPES else 0
    return [(index, min(depths[index], _DEEPEST)) for index in listed]


def _asked(trace: Trace, route: _Route) -> list[str]:
    loaders = dict.fromkeys(trace.events[request].loader for request in route.requests)
    return [words.clip_loader(words.loader_name(trace, loader), 28) for loader in loaders]


def _class_list(trace: Trace, route: _Route, numbers: dict[int, int]) -> Card:
    rows, is_shared = [], len(_asked(trace, route)) > 1
    for loader, listed in groupby(_listed(trace, route), lambda each: trace.events[each[0]].loader):
        if is_shared:
            name = words.clip_loader(words.loader_name(trace, loader), 36)
            rows.append(Row(Text(f"{name} is asked for:", 11, BLUE.ink, bold=True)))
        for index, depth in listed:
            event = trace.events[index]
            if event.kind is Kind.CONTEXT_LOADER:
                parts = words.wrap(f"{words.context_user(event)} takes the context loader", 48, 3)
                rows += (Row(Text(part, 11, VIOLET.ink), fill=VIOLET.fill) for part in parts)
                continue
            name = "\u00a0" * depth + fitted(words.spelt(event.class_name or ""), 40)
            mark = Text(str(numbers.get(index, "")), 11, GREEN.ink, bold=True)
            why = with_initials(request_steps.why_asked(trace, event), 48)
            text = Text(name, 12, code=True, bold=True)
            if len(name) <= 18 and len(why) <= 36:
                rows.append(Row(text, mark, Text(why, 10, MUTED)))
            else:
                rows.append(Row(text, mark))
                rows += (Row(Text(part, 10, MUTED), Text("")) for part in words.wrap(why, 52, 3))
    rows += (Row(Text(said, 11, MUTED)) for said in _unlisted(route))
    return Card(rows, GREY)


def _unlisted(route: _Route) -> list[str]:
    more = len(route.requests) - MOST_CLASSES
    return [f"… and {words.count(more, 'more request')}"] if more > 0 else []


def _diagram(
    trace: Trace, route: _Route, classes: Card, notes: list[str]
) -> tuple[ShortLanes, list[str]]:
    steps = request_steps.within_limits(trace, route.steps, notes)
    order = list(dict.fromkeys(trace.events[index].loader for index in steps))
    names = [words.clip_loader(words.loader_name(trace, loader), 28) for loader in order]
    if len(_asked(trace, route)) > 1:
        names[0] = "each of these loaders"
    lanes = ShortLanes([classes, *map(request_steps.head, names)])
    lane: dict[int | None, int] = {None: 0, **{loader: i for i, loader in enumerate(order, 1)}}
    return lanes, request_steps.draw(trace, steps, lanes, lane, many=len(route.requests) > 1)


def _in_words(trace: Trace, route: _Route, first: list[str], numbers: dict[int, int]) -> list[str]:
    """The first request in full, and the others in a line each."""
    lines = []
    for index, depth in _listed(trace, route):
        event = trace.events[index]
        place = f" [{numbers[index]}]" if index in numbers and len(numbers) > 1 else ""
        if event.kind is Kind.CONTEXT_LOADER:
            loader = words.loader_name(trace, event.loader)
            lines.append(f"{words.context_user(event)} takes the context loader, {loader}")
        elif index == route.requests[0]:
            lines += [first[0] + place, *first[1:]]
            lines += ["By the same route:"] * (len(route.requests) > 1)
        else:
            lines.append("  " * (depth + 1) + request_steps.request_in_words(trace, event) + place)
    return lines + [f"  {said}" for said in _unlisted(route)]
