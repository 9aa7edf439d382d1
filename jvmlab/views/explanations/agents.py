"""Explains what agents did to a class, and why HotSpot refused to redefine one."""

from __future__ import annotations

from collections.abc import Iterator

from jvmlab.trace.differences import Aspect
from jvmlab.trace.events import Event, Kind
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import redefinitions, words
from jvmlab.views.drawing.colors import AMBER, GREY, RED, VIOLET
from jvmlab.views.drawing.display import Figure
from jvmlab.views.drawing.folding import abridged
from jvmlab.views.explanations import chain
from jvmlab.views.explanations.chain import Step

_RULE = (
    "JVM TI, RedefineClasses: only the code of methods may change, and not the fields, the "
    "methods' signatures, the modifiers or the supertypes"
)
_CURE = (
    "Change only the bodies of methods. For any other change, define the new version in a new "
    "loader, which makes it another class with static fields of its own."
)
_WRONG_FILE = "Give each class the class file of its own name."
_NOT_ALLOWED = "The agent's manifest does not allow this. Add the line `{header}: true` to it."
_HEADERS = {
    "redefineClasses is not supported": "Can-Redefine-Classes",
    "retransformClasses is not supported": "Can-Retransform-Classes",
}
_NOT_RUN = "The new static initialiser does not run, since {name} has been initialised already."
_CONSTANT_STAYS = (
    "The field keeps its old value. But javac copies a constant into the code that uses it, so "
    "the new code has the new value."
)


def of_class(trace: Trace, class_id: int) -> Figure | None:
    """For `why`: each change to the class, in order."""
    if not (history := redefinitions.history(trace, class_id)):
        return None
    shown = abridged(history, 5, 3, "… {:,} more changes …".format)
    steps = [Step(i, tone=GREY) if isinstance(i, str) else _step(trace, i) for i in shown]
    title = f"How {words.class_label(trace, class_id)} was changed"
    picture = chain.picture(trace, title, steps)
    return Figure([picture], words=picture.lines)


def _step(trace: Trace, index: int) -> Step:
    event = trace.events[index]
    if redefinitions.is_refusal(event):
        said = f"A redefinition{words.place(trace, event.at)} is refused."
        return Step(" ".join([said, *_obstacles(event)]), None, event.at, RED)
    said = f"{redefinitions.sentence(trace, event)}."
    if event.kind is Kind.TRANSFORM:
        says = " ".join([said, *redefinitions.described(event.differences, 4)])
        return Step(says, redefinitions.TRANSFORMATION_RULE, None, AMBER if event.error else VIOLET)
    changes = redefinitions.described(event.differences, 4) or ["No method has new code."]
    says = " ".join([said, *changes, *_without_effect(trace, index)])
    return Step(says, redefinitions.REDEFINITION_RULE, event.at, VIOLET)


def _without_effect(trace: Trace, index: int) -> Iterator[str]:
    event = trace.events[index]
    begun = event.class_id is not None and timeline(trace).first(
        event.class_id, Kind.INITIALIZE, index
    )
    if begun and any(each.member == "<clinit>" for each in event.differences):
        yield _NOT_RUN.format(name=words.subject(trace, event))
    if any(each.aspect is Aspect.CONSTANT for each in event.differences):
        yield _CONSTANT_STAYS


def _missing_header(event: Event) -> str | None:
    message = (event.error and event.error.message) or ""
    return next((header for start, header in _HEADERS.items() if message.startswith(start)), None)


def _obstacles(event: Event) -> list[str]:
    if header := _missing_header(event):
        return [_NOT_ALLOWED.format(header=header)]
    found = [each for each in event.differences if each.prevents_redefinition]
    if found:  # in the file of another class, all the rest differs too
        return redefinitions.described(found[:1] if found[0].aspect is Aspect.NAME else found)
    if event.error is None or event.error.type.endswith("UnsupportedOperationException"):
        return ["The trace does not show which difference is in the way."]
    if event.error.type.endswith("UnmodifiableClassException"):
        return ["The JVM lets no agent change an array class, a primitive type or a hidden class."]
    return [f"The JVM checks a new class file as it does any, and throws {_error(event)}."]


def _error(event: Event) -> str:
    return words.clip(words.error_name(event.error), 200) if event.error else "an error"


def refusal(trace: Trace, event: Event) -> Figure:
    name, obstacles = words.spelt(words.subject(trace, event)), _obstacles(event)
    first = f"{name} is to be redefined{words.place(trace, event.at)}."
    last = f"The JVM refuses, and {name} stays as it was."
    aspects = [each.aspect for each in event.differences if each.prevents_redefinition]
    is_schema = bool(aspects) and not _missing_header(event)
    cure = [_WRONG_FILE if Aspect.NAME in aspects else _CURE] if is_schema else []
    steps = [
        Step(first, at=event.at),
        *(Step(" ".join(obstacles[at : at + 3]), tone=AMBER) for at in range(0, len(obstacles), 3)),
        Step(f"{last} {_error(event)}", _RULE if is_schema else None, tone=RED),
    ]
    picture = chain.picture(trace, f"Why {name} was not redefined", steps)
    return Figure([picture], [*obstacles, *cure], words=[first, *obstacles, last, *cure])


def ignored_errors(trace: Trace) -> Iterator[Figure]:
    """A transformer's first exception, which no program ever sees."""
    failed: dict[str | None, Event] = {}
    for index in timeline(trace).of_kind(Kind.TRANSFORM):
        if (event := trace.events[index]).error:
            failed.setdefault(event.subject, event)
    for event in list(failed.values())[:2]:
        yield Figure([], [f"{redefinitions.sentence(trace, event)}."])
