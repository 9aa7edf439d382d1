"""Where a step-through stops, and where it asks a question."""

from __future__ import annotations

from typing import NamedTuple

from jvmlab.trace.events import SUPERTYPES, Event, Kind
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import words
from jvmlab.views.drawing.colors import GREEN, RED, VIOLET
from jvmlab.views.panels.markup import Caption
from jvmlab.views.panels.principles import principle
from jvmlab.views.sentences import sentence

DETAILS = {
    "initialisation": "initialisation only",
    "phases": "all phases",
    "delegation": "every delegation",
    "lines": "lines",
}
_RUNNING = {
    *(Kind.DEMAND, Kind.INITIALIZE, Kind.INITIALIZED, Kind.REENTER, Kind.WRITE, Kind.CHANGE),
    *(Kind.FAIL, Kind.PRINT, Kind.START, Kind.WAIT, Kind.RESUME, Kind.END),
    *(Kind.READ, Kind.RACY_READ, Kind.RACY_WRITE, Kind.TRANSFORM, Kind.REDEFINE),
}
_PHASES = _RUNNING | {Kind.LOAD, Kind.VERIFY, Kind.PREPARE, Kind.UNLOAD}
_MOST_CHOICES, _MOST_QUESTIONS = 12, 200


def stops(trace: Trace, detail: str) -> list[int]:
    """The indices of events. The last is always one, so that every detail has the same end."""

    def shown(event: Event) -> bool:
        if detail == "phases" and event.kind is Kind.RESOLVE and event.class_id is not None:
            return not trace.classes[event.class_id].library
        return event.kind in (_PHASES if detail == "phases" else _RUNNING)

    last = len(trace.events) - 1
    every = detail == "delegation"
    return [i for i, event in enumerate(trace.events) if every or i == last or shown(event)]


def first_stops(trace: Trace, among: list[int]) -> dict[str, int]:
    """For each of the program's classes, the first of these stops that is about it."""
    found: dict[int | str, int] = {}
    for index in among:
        event = trace.events[index]
        if event.class_id is not None and not trace.classes[event.class_id].library:
            found.setdefault(event.class_id, index)
        elif event.kind is Kind.FAIL and event.class_id is None and event.class_name:
            found.setdefault(event.class_name, index)
    firsts: dict[str, int] = {}
    for key, index in found.items():
        firsts.setdefault(key if isinstance(key, str) else words.class_label(trace, key), index)
    return firsts


def keeps_the_secret(trace: Trace, index: int) -> bool:
    """Whether the event tells nothing of a class whose initialiser has yet to begin.

    Loading, linking and a demand all come before that, and name the class or its subtype.
    """
    event = trace.events[index]
    if event.kind not in _RUNNING or event.kind is Kind.DEMAND:
        return False
    if event.class_id is None or trace.classes[event.class_id].library:
        return True
    begun = timeline(trace).first(event.class_id, Kind.INITIALIZE)
    return event.kind is Kind.FAIL if begun is None else begun <= index


class Question(NamedTuple):
    """Which class is initialised next?"""

    event: int  # at which the answer's initialiser begins
    choices: tuple[str, ...]
    right: int  # its place among the choices
    reason: str
    rule: str

    def caption(self, guess: int | None = None) -> Caption:
        if guess is None:
            return Caption("question", VIOLET, "Which class is initialised next?")
        answer, chosen = self.choices[self.right], self.choices[guess]
        if guess == self.right:
            return Caption("right", GREEN, f"Yes, {answer}. {self.reason}".strip(), self.rule)
        said = f"Not {chosen}, but {answer}. {self.reason}"
        return Caption("wrong", RED, said.strip(), self.rule)


def questions(trace: Trace) -> list[Question]:
    """One for each initialiser, as long as there is a choice."""
    line = timeline(trace)
    order, known = list(line.numbers), {info.name for info in trace.classes}
    own = (i for i, info in enumerate(trace.classes) if not info.library)
    never = {words.class_label(trace, i) for i in own if i not in line.numbers}
    never |= {mention.name for mention in trace.mentions if mention.name not in known}
    others = sorted(never)[: _MOST_CHOICES // 2]
    found = []
    for place, class_id in enumerate((order if others else order[:-1])[:_MOST_QUESTIONS]):
        # Classes that are initialised from now on, or never, in an order that tells nothing.
        later = order[place : place + _MOST_CHOICES - len(others)]
        choices = tuple(sorted({*others, *(words.class_label(trace, i) for i in later)}))
        begun = line.of_class(class_id, Kind.INITIALIZE)[0]
        why = min([begun, *line.of_class(class_id, Kind.DEMAND)])
        # The reason for a supertype names its subtype, which is the answer to a later question.
        reason = "" if trace.events[why].trigger in SUPERTYPES else sentence(trace, why)
        right = choices.index(words.class_label(trace, class_id))
        found.append(Question(begun, choices, right, reason, principle(trace, why)))
    return found
