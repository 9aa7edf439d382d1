"""Why a class was not initialised. Each reason rests on an event or a mention in the trace."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from jvmlab.trace.events import SUPERTYPES, Event, Failure, Kind, Location, Stage, Trigger
from jvmlab.trace.queries import causes, is_refusal
from jvmlab.trace.reasons import Detail
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import sentences, words
from jvmlab.views.words import class_label, place

_ACTIVE = ("getstatic", "putstatic", "invokestatic")
_ARRAY = "only an array was made", "An array of it was made{where}."
_LITERAL = "only its class literal was used", "Its class literal was used{where}."
_PASSIVE = {
    "anewarray": _ARRAY,
    "multianewarray": _ARRAY,
    "instanceof": ("only tested by instanceof", "instanceof tested for it{where}."),
    "checkcast": ("only named in a cast", "A cast named it{where}."),
    "ldc": _LITERAL,
    "ldc_w": _LITERAL,
}
_DECLARER_ONLY = "JLS 12.4.1: a static member initialises only the class that declares it"
_NO_ACTIVE_USE = "JLS 12.4.1: only an active use initialises a class"

_NOT_OF_LINKING = (Stage.REFERENCES, Stage.REDEFINITION)


class WhyNot(NamedTuple):
    short: str  # for the diagram
    long: str
    rule: str | None
    by: int | None = None  # the class from which the use came
    at: Location | None = None
    error: Failure | None = None


def why_not(trace: Trace, name: str, class_id: int | None) -> list[WhyNot]:
    """The most telling first. `class_id` is None for a class that no loader defined."""
    found = [*_failures(trace, name, class_id)]
    if Detail.REQUESTS in trace.lacks:
        unknown = WhyNot(
            "only loaded", "It was loaded. This trace does not say why.", _NO_ACTIVE_USE
        )
        return found or [unknown]
    if class_id is not None:
        found += _uses(trace, class_id)
        found += _as_interface(trace, class_id)
    mentions = [m for m in trace.mentions if m.name == name and _means(trace, m.by, class_id)]
    found += (_copied(trace, name, m.by, m.constant) for m in mentions if m.constant is not None)
    if class_id is not None and not any(reason.at or reason.error for reason in found):
        found += _loaded(trace, class_id, explained=bool(found))
    elif class_id is not None and not any(reason.error for reason in found):
        found += _inspected(trace, class_id)
    if not found and mentions:
        by = mentions[0].by
        long = f"{class_label(trace, by)} names it, but no instruction that ran needed it."
        rule = "JVMS 5.4: HotSpot resolves a reference only when it is first used"
        found.append(WhyNot("named, but never needed", long, rule, by))
    distinct: dict[str, WhyNot] = {}
    for reason in found:
        distinct.setdefault(reason.short, reason)
    return list(distinct.values())


def _means(trace: Trace, user: int, class_id: int | None) -> bool:
    """Whether this definition is the one that the name would denote in `user`'s code."""
    if class_id is None:
        return True
    line, name = timeline(trace), trace.classes[class_id].name
    if len(line.definitions(name)) == 1:
        return True
    return line.meaning(name, trace.classes[user].loader) == class_id


def _by(event: Event) -> int | None:
    return event.at.class_id if event.at else None


def _failures(trace: Trace, name: str, class_id: int | None) -> Iterator[WhyNot]:
    line = timeline(trace)
    if class_id is not None and (demand := line.first(class_id, Kind.DEMAND)) is not None:
        yield _supertype_stopped_it(trace, class_id, demand)
        return
    for index in line.of_name(name):
        event = trace.events[index]
        refused = event.kind is Kind.ANSWER and is_refusal(event)
        if event.class_id != class_id or not event.error or event.stage in _NOT_OF_LINKING:
            continue
        if refused or (event.kind is Kind.FAIL and event.stage):
            where, error = place(trace, event.at), words.error_name(event.error)
            if class_id is None:
                short, long = "could not be loaded", f"It could not be loaded{where}: {error}"
            else:
                short, long = "could not be linked", f"It could not be linked{where}: {error}"
            rule = sentences.STAGE_RULES[event.stage or Stage.LOADING]
            by, at = _by(event), event.at
            cause = trace.events[event.cause] if event.cause is not None else None
            if cause and cause.kind is Kind.VERIFY and cause.class_id != class_id:
                by, at = cause.class_id, None
                long = f"The verifier needed it to check {words.subject(trace, cause)}. {long}"
            yield WhyNot(short, long, rule, by, at, event.error)
    for index in line.of_kind(Kind.FAIL) if class_id is not None else ():
        event = trace.events[index]
        if event.related == class_id and event.stage is Stage.REFERENCES and event.error:
            error = words.error_name(event.error)
            long = f"A use of it failed to link{place(trace, event.at)}: {error}"
            short = f"its use failed: {words.simple(event.error.type)}"
            yield WhyNot(short, long, "JVMS 5.4.3: resolution comes first", _by(event), event.at)


def _supertype_stopped_it(trace: Trace, class_id: int, demand: int) -> WhyNot:
    line, event = timeline(trace), trace.events[demand]
    inner = (trace.events[index] for index in reversed(line.caused_by(demand)))
    blocker = next((e for e in inner if e.class_id != class_id and e.class_id is not None), None)
    role = blocker.trigger if blocker and blocker.trigger in SUPERTYPES else "supertype"
    other = f"its {role} {words.subject(trace, blocker)}" if blocker else "a supertype"
    rule = "JVMS 5.5, step 7: a class's initialiser runs only once its supertypes' have succeeded"
    failed = line.failure(class_id)
    if failed is None:
        long = f"Its initialisation began, but that of {other} had not finished."
        return WhyNot(f"held up by {other}", long, rule, _by(event), event.at)
    long = f"Its own initialiser never ran, because {other} failed."
    return WhyNot(f"{other} failed", long, rule, _by(event), event.at, trace.events[failed].error)


def _uses(trace: Trace, class_id: int) -> Iterator[WhyNot]:
    line, name = timeline(trace), trace.classes[class_id].name
    for index in line.of_name(name):
        event = trace.events[index]
        if event.kind is not Kind.RESOLVE or not event.at or not event.member:
            continue
        inherited = event.class_id not in (None, class_id) and event.at.instruction in _ACTIVE
        if inherited and _means(trace, event.at.class_id, class_id):
            owner = words.subject(trace, event)
            long = (
                f"{event.at.instruction} {name}.{event.member}{place(trace, event.at)} goes "
                f"through it, but {event.member} is declared in {owner}."
            )
            short = f"{event.member} is declared in {owner}"
            yield WhyNot(short, long, _DECLARER_ONLY, _by(event), event.at)
    uses = [trace.events[index] for index in line.of_class(class_id, Kind.RESOLVE)]
    if Detail.RESOLUTIONS in trace.lacks:  # the use that had it loaded shows all the same
        request = _first_request(trace, class_id)
        if request and request.trigger is Trigger.RESOLUTION and not request.via:
            uses.append(request)
    for event in uses:
        if event.at and not event.member and event.at.instruction in _PASSIVE:
            yield _passive(trace, event.at)


def _passive(trace: Trace, at: Location) -> WhyNot:
    short, use = _PASSIVE[at.instruction]
    long = f"{use.format(where=place(trace, at))} That loads it, and no more."
    return WhyNot(short, long, _NO_ACTIVE_USE, at.class_id, at)


def _inspected(trace: Trace, class_id: int) -> Iterator[WhyNot]:
    index = timeline(trace).first(class_id, Kind.PREPARE)
    if index is not None and (event := trace.events[index]).via and event.cause is None:
        long = f"{event.via}{place(trace, event.at)} linked it, which runs none of its code."
        yield WhyNot(f"{event.via} only linked it", long, _NO_ACTIVE_USE, _by(event), event.at)


def _as_interface(trace: Trace, class_id: int) -> Iterator[WhyNot]:
    info, line = trace.classes[class_id], timeline(trace)
    if not info.interface:
        return
    subtypes = defaultdict(list)
    for other, candidate in enumerate(trace.classes):
        for name in candidate.interfaces:
            subtypes[name].append(other)
    below = [other for other in subtypes.pop(info.name, ()) if _means(trace, other, class_id)]
    for other in below:
        below += subtypes.pop(trace.classes[other].name, ())
    started = [other for other in below if other in line.numbers]
    if by_class := [other for other in started if not trace.classes[other].interface]:
        long = f"{class_label(trace, by_class[0])} implements it, but it has no default method."
        rule = "JVMS 5.5, step 7: a class initialises only its interfaces with default methods"
        yield WhyNot("an interface with no default method", long, rule, by_class[0])
    elif started:
        long = f"The interface {class_label(trace, started[0])} extends it, and was initialised."
        rule = "JLS 12.4.1: an interface never initialises its superinterfaces"
        yield WhyNot("only a subinterface was used", long, rule, started[0])


def _copied(trace: Trace, name: str, by: int, constant: str) -> WhyNot:
    what = f"the constant {words.simple(name)}.{constant}" if constant else "one of its constants"
    long = f"javac copied {what} into {class_label(trace, by)}, so nothing reads the field."
    rule = "JLS 12.4.1 and 13.1: a constant variable is read at compile time"
    return WhyNot(f"javac copied the constant {constant}".strip(), long, rule, by)


def _first_request(trace: Trace, class_id: int) -> Event | None:
    """The outermost of the requests that led to its definition."""
    load, request = timeline(trace).first(class_id, Kind.LOAD), None
    for index in () if load is None else causes(trace, load):
        event = trace.events[index]
        if event.kind is not Kind.REQUEST or event.class_name != trace.classes[class_id].name:
            break
        request = event
    return request


def _loaded(trace: Trace, class_id: int, explained: bool) -> Iterator[WhyNot]:
    """What had it loaded, where no instruction accounts for that."""
    line = timeline(trace)
    load = line.first(class_id, Kind.LOAD)
    if load is None:
        return
    request = _first_request(trace, class_id)
    if request is None:
        at = trace.events[load].at
        long = f"It was defined from its bytes{place(trace, at)}, and not used."
        yield WhyNot("only defined", long, _NO_ACTIVE_USE, _by(trace.events[load]), at)
    elif not (explained and request.trigger in SUPERTYPES):
        linked = line.first(class_id, Kind.PREPARE)
        yield _requested(trace, request, None if linked is None else trace.events[linked])


def _requested(trace: Trace, request: Event, linked: Event | None) -> WhyNot:
    cause = None if request.cause is None else trace.events[request.cause]
    by, at, where = _by(request), request.at, place(trace, request.at)
    purpose = sentences.purpose(trace, request)
    later = ""
    if linked and linked.via:
        later = (
            f" It was linked by {linked.via}{place(trace, linked.at)}, which runs none of its code."
        )
    elif linked:
        later = f" It was linked{place(trace, linked.at)}, which runs none of its code."
    match request.trigger:
        case Trigger.FOR_NAME if f"[L{request.class_name};" in words.source_line(trace, at):
            long = f"Class.forName{where} was asked for an array of it. That loads it, and no more."
            return WhyNot("only its array class was asked for", long, _NO_ACTIVE_USE, by, at)
        case Trigger.FOR_NAME:
            long = f"It was loaded {purpose}{where}, which was told not to initialise it.{later}"
            rule = sentences.INITIALIZATION_RULES[Trigger.FOR_NAME]
            return WhyNot("forName was told not to initialise", long, rule, by, at)
        case Trigger.VERIFICATION if cause:
            long = f"The verifier loaded it to check the types in {words.subject(trace, cause)}."
            rule = "JVMS 5.4.1: verification may load a class, and never initialises it"
            return WhyNot("only loaded by the verifier", long, rule, cause.class_id)
        case Trigger.NEST_HOST:
            long = f"It was loaded as a nest host, to check a private access{where}."
            rule = "JVMS 5.4.4: a nest host is loaded, and not initialised"
            return WhyNot("only loaded as a nest host", long, rule, by, at)
        case Trigger.SUPERCLASS | Trigger.SUPERINTERFACE:
            below = None if request.cause is None else timeline(trace).found(request.cause)
            rule = "JVMS 5.3.5: loading a class loads its supertypes"
            long = f"It was loaded as {purpose}, and not used itself."
            return WhyNot(f"only loaded as a {request.trigger}", long, rule, below)
        case Trigger.RESOLUTION if at and at.instruction == "invokedynamic" and not request.via:
            long = (
                f"An invokedynamic{where} names it, as javac's code for a lambda or a method "
                "reference does. Making one is no active use of the classes that it names."
            )
            return WhyNot("only named by an invokedynamic", long, _NO_ACTIVE_USE, by, at)
        case Trigger.RESOLUTION if at and at.instruction in _ACTIVE and not request.via:
            if Detail.RESOLUTIONS in trace.lacks:
                long = (
                    f"{at.instruction}{where} names it. That initialises only the class that "
                    "declares the member, which may be a supertype."
                )
                return WhyNot(f"only named by {at.instruction}", long, _DECLARER_ONLY, by, at)
        case Trigger.MAIN:
            long = "The launcher loaded it as the main class, and did not get as far as main."
            return WhyNot("the launcher only loaded it", long, "JVMS 5.2")
    long = f"It was loaded {purpose}{where}, and not used.{later}"
    short = f"only loaded {purpose}, then linked" if linked else f"only loaded {purpose}"
    return WhyNot(short, long, _NO_ACTIVE_USE, by, at)
