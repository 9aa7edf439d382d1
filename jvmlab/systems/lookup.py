"""One request to a loader that has a search order, and the step that answered it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from jvmlab.api import ClassLoader, ClassNotFound
from jvmlab.common.errors import JvmlabError
from jvmlab.systems.drawn import Drawn
from jvmlab.trace.events import Event, Kind
from jvmlab.trace.queries import name_in
from jvmlab.trace.reasons import Step
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import search_steps, words
from jvmlab.views.drawing.colors import BLUE, FAINT, GREEN, MUTED, RED
from jvmlab.views.drawing.folding import abridged
from jvmlab.views.drawing.scene import Card, Picture, Row, Scene, Text


class _Asked(NamedTuple):
    loader: str
    steps: list[Event]  # none, if it is an ordinary loader


class Lookup(Drawn):
    """Asks the loader, and reads from the trace what it did. It holds no loader and no class.

    `step` is the number of the step that ended the search. `defined_by` names the class's
    defining loader, and is None after a miss.
    """

    def __init__(
        self, loader: ClassLoader, name: str, order: Mapping[Step, search_steps.Numbered]
    ) -> None:
        start = len(loader.jvm.trace.events)
        self.name, self._order = name, order
        self.defined_by: str | None = None
        with suppress(ClassNotFound):
            self.defined_by = loader.load_class(name).loader.name
        self._trace = trace = loader.jvm.trace
        if trace.dropped:
            raise JvmlabError(
                "This JVM's trace is full, so it cannot tell the steps. Make a new JVM."
            )
        if not (requests := _requests(trace, name, range(start, len(trace.events)))):
            raise JvmlabError(f"Give a binary name, such as zoo.Dog, not {name}.")
        self._request = requests[0]
        self._route = _route(trace, self._request)
        self.step = _number(self._route[0].steps[-1])

    @cached_property
    def _definer(self) -> str | None:
        return _definer(self._trace, self._request)

    def _picture(self, only: str | None = None) -> Picture:
        asked, *further = self._route
        title = f"{words.clip(asked.loader, 30)} is asked for {words.clip(self.name)}"
        scene = Scene(title, "TB", _history(self._trace, self.name, self._request))
        rows, lines = self._step_rows(asked.steps)
        node = scene.add(Card([Row(_heading(asked.loader), gap=2), *rows]))
        for each in abridged(further, 2, 1, lambda more: _Asked(f"… {more:,} more", [])):
            ending = [_named(*search_steps.described(step)) for step in each.steps[-1:]]
            told = (Row(Text(words.clip(step, 70), 11)) for step in ending)
            card = scene.add(Card([Row(_heading(each.loader)), *told]))
            scene.connect(node, card, Text("asks", 10, MUTED))
            lines.append("asks " + ": ".join([each.loader, *ending]))
            node = card
        outcome = f"defined by {self._definer}" if self._definer else "not found"
        mark, tone = ("✓", GREEN) if self._definer else ("✕", RED)
        verdict = Text(f"{mark} {words.clip(outcome)}", 13, tone.ink, bold=True)
        scene.connect(node, scene.add(Card([Row(verdict)], tone)), ink=tone.ink)
        return Picture(scene, [*lines, outcome])

    def _step_rows(self, taken: Sequence[Event]) -> tuple[list[Row], list[str]]:
        """Every step of the order: faint if it did not apply, and coloured if it was the last."""
        rows, lines = [], []
        for number, step in {each.number: each.heading for each in self._order.values()}.items():
            details = [search_steps.described(each)[1] for each in taken if _number(each) == number]
            if not details:
                rows.append(Row(Text(step, 12, FAINT), Text(" "), gap=2))
                continue
            is_last = number == _number(taken[-1])
            found = is_last and self._definer is not None
            said = "found" if found else "missed"
            ink, fill = (GREEN if found else RED) if is_last else (MUTED, None)
            mark = Text("✓" if found else "✕", 12, ink, bold=True)
            rows.append(Row(Text(step, bold=is_last), mark, Text(said, 11, ink), fill, gap=2))
            detail = words.listed(list(filter(None, details)))
            for part in words.wrap(detail, 56, 3) if detail else ():
                rows.append(Row(Text(f"    {part}", 11, MUTED), Text(" "), fill=fill))
            lines.append(f"{_named(step, detail)}: {said}")
        return rows, lines


def _number(step: Event) -> int:
    assert isinstance(step.reason, Step)
    return search_steps.STEPS[step.reason].number


def _named(heading: str, detail: str) -> str:
    return f"step {heading} ({detail})" if detail else f"step {heading}"


def _heading(loader: str) -> Text:
    return Text(words.clip(loader), 14, BLUE.ink, bold=True)


def _requests(trace: Trace, name: str, among: range) -> list[int]:
    events = ((index, trace.events[index]) for index in among)
    return [
        i for i, event in events if event.kind is Kind.REQUEST and name_in(trace, event) == name
    ]


def _steps_of(trace: Trace, request: int) -> Iterator[int]:
    """The events that it caused. An index of the whole trace would cost more than the lookup."""
    for index in range(request + 1, len(trace.events)):
        if (event := trace.events[index]).cause == request:
            if event.kind is Kind.ANSWER:
                return
            yield index


def _route(trace: Trace, first: int) -> list[_Asked]:
    """The loader that was asked, the one that its last step asked, and so on."""
    route, request = [], [first]
    while request:
        asked = _Asked(words.loader_name(trace, trace.events[request[0]].loader), [])
        name = trace.events[request[0]].class_name
        for index in _steps_of(trace, request.pop()):
            event = trace.events[index]
            if event.kind is Kind.STEP:
                asked.steps.append(event)
                request = []
            elif event.kind is Kind.REQUEST and event.class_name == name and asked.steps:
                request = [index]
        route.append(asked)
    return route


def _definer(trace: Trace, request: int) -> str | None:
    """As the pictures name it, which tells two loaders of one name apart."""
    found = timeline(trace).found(request)
    return None if found is None else words.definer(trace, found)


def _history(trace: Trace, name: str, request: int) -> list[str]:
    """A class that the loader has already was once found by another step."""
    loader, requests = trace.events[request].loader, _requests(trace, name, range(request))
    first = next(
        (i for i in requests if trace.events[i].loader == loader and _definer(trace, i)), request
    )
    then, now = (_route(trace, index)[0].steps[-1] for index in (first, request))
    step = _named(*search_steps.described(then))
    return [f"It was first found by {step}."] if _number(then) != _number(now) else []
