"""A few lines and a picture for an error of loading, linking or initialisation."""

from __future__ import annotations

from collections.abc import Iterator

from jvmlab.trace.error_text import first_line
from jvmlab.trace.events import Event, Failure, Kind, Stage
from jvmlab.trace.queries import is_refusal
from jvmlab.trace.reasons import Fault
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import sentences, words
from jvmlab.views.drawing.colors import AMBER, RED
from jvmlab.views.drawing.display import Figure
from jvmlab.views.explanations import (
    agents,
    chain,
    complaints,
    identity,
    mismatch,
    missing,
    module_access,
    refusals,
)
from jvmlab.views.explanations.chain import Step
from jvmlab.views.words import error_name, place

# By whether the failure came before the use that is explained, and on another thread.
_FAILED = {
    (False, False): "The initialisation of {name} failed, with {error}",
    (False, True): "The initialisation of {name} failed on thread {thread}, with {error}",
    (True, False): "The initialisation of {name} failed earlier, with {error}",
    (True, True): "The initialisation of {name} failed earlier on thread {thread}, with {error}",
}


def failures(trace: Trace, error: Failure, position: int | None = None) -> Iterator[int]:
    """The events before `position` at which an exception may have arisen, the likeliest first."""
    indices = timeline(trace).of_kinds(Kind.FAIL, Kind.ANSWER)
    earlier = (index for index in reversed(indices) if position is None or index < position)
    return (index for index in earlier if _same(trace.events[index].error, error))


def _same(one: Failure | None, other: Failure) -> bool:
    """One that was read from the output has only its message's first line."""
    if one is None or (one.type, first_line(one)) != (other.type, first_line(other)):
        return False
    # An ExceptionInInitializerError has no message: its cause tells two of them apart.
    return bool(one.message) or not other.cause or _same(one.cause, other.cause)


def origin(trace: Trace, index: int) -> int:
    """The event at which an error arose, given one that it passed through on its way out."""
    error, line = trace.events[index].error, timeline(trace)
    while error is not None:
        event = trace.events[index]
        passes = event.stage in (Stage.INITIALIZATION, Stage.BYTECODE) and not event.trigger
        if event.cause is None or not (passes or event.kind is Kind.ANSWER):
            break
        inner = _last_failure_within(trace, event.cause, index)
        if inner is None or not _same(trace.events[inner].error, error):
            break
        if trace.events[inner].kind is Kind.ANSWER and not is_refusal(event):
            break  # a parent's miss is part of this one
        index = inner
    if error is not None and trace.events[index].reason is Fault.FAILED_BEFORE:
        same = (i for i in line.of_kind(Kind.FAIL) if _same(trace.events[i].error, error))
        return next(same, index)
    return index


def _last_failure_within(trace: Trace, opened: int, before: int) -> int | None:
    thread = trace.events[before].thread
    for index in range(before - 1, opened, -1):
        event = trace.events[index]
        if event.thread == thread and event.error and event.kind in (Kind.FAIL, Kind.ANSWER):
            return index
    return None


def of_event(trace: Trace, index: int) -> Figure | None:
    """Explain a `fail` or a `deny` event, or an `answer` with an error."""
    index = origin(trace, index)
    event = trace.events[index]
    if event.error is None:
        return None
    if event.stage is Stage.INITIALIZATION:
        return _initialization(trace, index)
    if event.stage is Stage.REDEFINITION:
        return agents.refusal(trace, event)
    if denial := module_access.explain(trace, event.error, index + 1):
        return denial
    if event.kind is Kind.DENY:
        return None
    if event.kind is Kind.ANSWER or event.reason is Fault.NOT_FOUND:
        return missing.explain(trace, index)
    if event.reason in (Fault.CAST, Fault.ARRAY_CAST):
        return identity.cast(trace, event)
    if event.reason in (Fault.NO_NATIVE_METHOD, Fault.NO_NATIVE_LIBRARY):
        return complaints.explain(trace, event.error) or _native(trace, event, event.error)
    found = None
    if event.reason in (Fault.DUPLICATE, Fault.CONSTRAINT):
        found = identity.clash(trace, event)
    else:
        found = mismatch.explain(trace, event, event.error)
    return found or _refused(trace, event, event.error)


def _initialization(trace: Trace, index: int) -> Figure | None:
    event = trace.events[index]
    first = None if event.class_id is None else timeline(trace).failure(event.class_id)
    name = words.subject(trace, event)
    steps, prose = [], []
    if first is not None and not trace.events[first].trigger:
        thrown_at = origin(trace, first)
        earlier = trace.events[thrown_at]
        thrown = words.thrown(earlier.error)
        steps = chain.demands(trace, thrown_at)[::-1]
        if earlier.stage is Stage.INITIALIZATION and not earlier.trigger:
            says = f"{words.subject(trace, earlier)}'s static initialiser throws {thrown}"
        else:
            says = f"{sentences.failure(trace, earlier)}{place(trace, earlier.at)}: {thrown}"
        rule = "JVMS 5.5, steps 11 and 12: the class is marked erroneous, and is never tried again"
        steps.append(Step(says, rule, tone=RED))
        began = trace.events[first]
        sentence = _FAILED[bool(event.trigger), began.thread != event.thread]
        prose.append(sentence.format(name=name, thread=trace.threads[began.thread], error=thrown))
        if began.at:
            prose.append(f"It was first needed{place(trace, began.at)}.")
        if earlier.error and earlier.error.type.endswith("ExceptionInInitializerError"):
            if event.trigger:
                prose.append("That failure is the one to mend: this error only follows from it.")
            else:
                prose.append("ExceptionInInitializerError only wraps that: mend its cause.")
    if event.trigger:
        says = f"{words.use(trace, event)}{place(trace, event.at)} finds {name} erroneous."
        rule = "JVMS 5.5, step 5: each later use gets a NoClassDefFoundError"
        steps.append(Step(says, rule, event.at, RED))
        prose = prose or [f"The initialisation of {name} had failed before."]
    if not steps:
        return None
    return Figure([chain.picture(trace, f"How {name} failed", steps)], prose)


def _native(trace: Trace, event: Event, error: Failure) -> Figure:
    if event.member and event.class_id is not None:
        first = f"{words.version(trace, event.class_id)} declares {event.member} as native."
        second = "No library that its loader has loaded provides the method's code."
        rule = "JVMS 5.6: a native method is bound when it is first called"
        cure = (
            "Call System.loadLibrary from a class of the same loader, and check that the library's "
            "function has the name that `javac -h` gives it."
        )
    else:
        first = f"A native library was asked for{place(trace, event.at)}."
        places = words.short_paths(trace, event.places, 6)
        second = f"It was not found in {places}." if places else "It was not found."
        rule = "System.loadLibrary searches java.library.path, not the class path"
        cure = "Name the library's folder with -Djava.library.path, or give System.load its file."
    steps = [
        Step(first, at=event.at),
        Step(second, tone=AMBER),
        Step(error_name(error), rule, tone=RED),
    ]
    picture = chain.picture(trace, "Native code is missing", steps)
    return Figure([picture], [second, cure], words=[first, second, f"{rule}.", cure])


def _refused(trace: Trace, event: Event, error: Failure) -> Figure:
    """A check of the class file itself failed."""
    name = words.subject(trace, event)
    steps = chain.demands(trace, event.cause)[::-1] if event.cause is not None else []
    where = place(trace, event.at)
    if event.class_id is None:
        first = f"Loader {words.loader_name(trace, event.loader)} is defining {name}{where}."
    elif event.stage is Stage.REFERENCES:
        first = f"{words.version(trace, event.class_id)} is used{where}."
    else:
        first = f"{words.version(trace, event.class_id)} is being linked{where}."
    # A VerifyError goes on for a page; its first line and its location say the most.
    location = f"at {event.subject}" if event.subject and event.stage is Stage.BYTECODE else ""
    said = words.joined((error.message or "").partition("\n")[0], location)
    second = (
        f"{sentences.failure(trace, event)}: {words.clip(said, 400) or words.simple(error.type)}"
    )
    rule = sentences.STAGE_RULES[event.stage or Stage.LOADING]
    steps += [
        Step(first, at=event.at),
        Step(second, f"{rule}: {words.simple(error.type)}", tone=RED),
    ]
    prose = [first, second, *refusals.causes(trace, event, error)]
    return Figure([chain.picture(trace, f"{name} is refused", steps)], prose[1:], words=prose)
