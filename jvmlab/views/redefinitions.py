"""What agents and debuggers did to a class, in words."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jvmlab.trace.differences import Aspect, Difference
from jvmlab.trace.events import Event, Kind, Stage, Trigger
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import words

_MOST_REMARKS = 5
TRANSFORMATION_RULE = (
    "java.lang.instrument: a transformer may replace a class file before the JVM reads it"
)
REDEFINITION_RULE = (
    "JVM TI, RedefineClasses: the methods get new code, static fields and objects keep their "
    "values, and no initialiser runs"
)
_OF_THE_CLASS = {
    Aspect.NAME: "The new class file is that of {new}, not of {old}.",
    Aspect.SUPERCLASS: "The superclass changes from {old} to {new}.",
    Aspect.INTERFACES: "The interfaces change from {old} to {new}.",
    Aspect.MODIFIERS: "The modifiers of the class change from {old} to {new}.",
    Aspect.NEST_HOST: "The class in which it is nested changes from {old} to {new}.",
    Aspect.NEST_MEMBERS: "Its nested and anonymous classes change from {old} to {new}.",
    Aspect.RECORD: "The components of the record change from {old} to {new}.",
    Aspect.PERMITTED: "The permitted subclasses change from {old} to {new}.",
    Aspect.FIELD_ORDER: "The order of the fields changes from {old} to {new}.",
}
_OF_A_MEMBER = {
    Aspect.ADDED: "The {member} is added.",
    Aspect.REMOVED: "The {member} is removed.",
    Aspect.TYPE: "The {member} becomes {new}.",
    Aspect.MODIFIERS: "The modifiers of the {member} change from {old} to {new}.",
    Aspect.CODE: "The {member} has new code.",
    Aspect.CONSTANT: "The constant value of the {member} changes from {old} to {new}.",
}
# Members that the source does not show, by how their names begin.
_BY_JAVAC = {
    "lambda$": "javac makes such a method of each lambda.",
    "$assertionsDisabled": "javac makes that field for a class with an assert.",
    "<clinit>": "javac makes it of the static blocks and the initial values of static fields.",
}
_REDEFINED = {
    Trigger.REDEFINE: "{name} is redefined{place}",
    Trigger.RETRANSFORM: "{name} is retransformed{place}",
    Trigger.DEBUGGER: "{name} is redefined by a debugger or a native agent",
}
_STILL_THE_SAME = "{redefined}, and is still the same class of loader {loader}"


def is_refusal(event: Event) -> bool:
    return event.kind is Kind.FAIL and event.stage is Stage.REDEFINITION


def history(trace: Trace, class_id: int) -> list[int]:
    """The class's transformations, redefinitions and refused redefinitions."""
    line = timeline(trace)
    failures = (i for i in line.of_class(class_id, Kind.FAIL) if is_refusal(trace.events[i]))
    changes = (i for k in (Kind.TRANSFORM, Kind.REDEFINE) for i in line.of_class(class_id, k))
    return sorted([*changes, *failures])


def sentence(trace: Trace, event: Event) -> str:
    """For a `transform` or a `redefine` event, without its full stop."""
    name, transformer = words.subject(trace, event), event.subject or "of an agent"
    if event.kind is Kind.REDEFINE:
        template = _REDEFINED[event.trigger if event.trigger in _REDEFINED else Trigger.REDEFINE]
        redefined = template.format(name=name, place=words.place(trace, event.at))
        loader = words.loader_name(trace, event.loader)
        return _STILL_THE_SAME.format(redefined=redefined, loader=loader)
    if event.error:
        return (
            f"The transformer {transformer} throws {words.error_name(event.error)} for {name}. "
            "The JVM ignores that, and goes on with the class file as it was"
        )
    return f"The transformer {transformer} changes the class file of {name}"


class Remark(NamedTuple):
    """A few words for the events of one sort in a class's history."""

    template: str
    events: list[int]
    failed: bool

    def at(self, position: int | None) -> str:
        number = len(self.events) if position is None else bisect_left(self.events, position)
        times = {1: "once", 2: "twice"}.get(number, f"{number:,} times")
        return self.template.replace("{times}", times)


def remarks(trace: Trace, class_id: int) -> list[Remark]:
    found: dict[str, Remark] = {}
    for index in history(trace, class_id):
        event = trace.events[index]
        by = words.clip(words.simple(event.subject or "an agent"), 32)
        if event.kind is Kind.TRANSFORM:
            said = f"not transformed: {by} threw" if event.error else f"transformed by {by}"
        elif event.kind is Kind.REDEFINE:
            said = "redefined {times}: same class, statics kept"
        else:
            said = "redefinition refused {times}"
        failed = bool(event.error) or event.kind is Kind.FAIL
        found.setdefault(said, Remark(said, [], failed)).events.append(index)
    return list(found.values())[:_MOST_REMARKS]


def described(differences: Sequence[Difference], most: int = 6) -> list[str]:
    """A sentence for each."""
    said = [" ".join(_described(difference)) for difference in differences[:most]]
    if more := len(differences) - len(said):
        said.append(f"… and {words.count(more, 'more difference')}.")
    return said


def _described(difference: Difference) -> Iterator[str]:
    aspect, name, descriptor = difference.aspect, difference.member, difference.descriptor or ""
    old, new = (_values(difference, values) for values in (difference.old, difference.new))
    if name is None:
        yield _OF_THE_CLASS.get(aspect, "The class changes.").format(old=old, new=new)
        return
    member = _member(name, descriptor)
    yield _OF_A_MEMBER.get(aspect, "The {member} changes.").format(member=member, old=old, new=new)
    if aspect in (Aspect.ADDED, Aspect.REMOVED):
        yield from (said for start, said in _BY_JAVAC.items() if name.startswith(start))


def _member(name: str, descriptor: str) -> str:
    if name == "<clinit>":
        return "static initialiser"
    kind = "constructor" if name == "<init>" else "method" if descriptor[:1] == "(" else "field"
    return f"{kind} {_declaration(name, descriptor)}"


def _declaration(name: str, descriptor: str) -> str:
    try:
        if name == "<init>":
            return words.member("", "", descriptor)
        return words.declaration("", name, descriptor)
    except (LookupError, ValueError):  # the class file was malformed
        return f"{name}:{descriptor}"


def _values(difference: Difference, values: Sequence[str]) -> str:
    if difference.aspect is Aspect.TYPE:
        values = [_declaration(difference.member or "", each) for each in values]
    elif difference.aspect is Aspect.RECORD:
        values = [_declaration(*each.split(":", 1)) if ":" in each else each for each in values]
    elif difference.aspect is Aspect.MODIFIERS:
        return " ".join(each for each in values if each != "super") or "none"
    shown = words.clip(", ".join(values), 160)
    return f"({shown})" if len(values) > 1 else shown or "none"
