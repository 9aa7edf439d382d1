"""One sentence for any event, and the rule behind it."""

from __future__ import annotations

from jvmlab.trace.events import Event, Kind, Stage, Trigger
from jvmlab.trace.queries import asker, is_refusal
from jvmlab.trace.reasons import Constant, Detail, Fault, Reason, Skip, Wait
from jvmlab.trace.record import Trace
from jvmlab.views import redefinitions, search_steps, words
from jvmlab.views.words import class_label, loader_name, place, subject

INITIALIZATION_RULES = {
    Trigger.MAIN: "JVMS 5.2: the main class is initialised before main is called",
    Trigger.NEW: "JVMS 5.5: new initialises the class that it instantiates",
    Trigger.GETSTATIC: "JVMS 5.5: getstatic initialises the class that declares the field",
    Trigger.PUTSTATIC: "JVMS 5.5: putstatic initialises the class that declares the field",
    Trigger.INVOKESTATIC: "JVMS 5.5: invokestatic initialises the class that declares the method",
    Trigger.SUPERCLASS: "JVMS 5.5, step 7: a superclass is initialised before its subclass",
    Trigger.SUPERINTERFACE: "JVMS 5.5, step 7: a class's interfaces that declare default methods "
    "are initialised before it",
    Trigger.FOR_NAME: "JLS 12.4.1: Class.forName initialises, unless it is told not to",
    Trigger.REFLECTION: "JLS 12.4.1: an active use through reflection initialises too",
    Trigger.METHOD_HANDLE: "JVMS 5.5: a method handle initialises as its instruction would",
    Trigger.PYTHON: "JVMS 5.5: an active use from Python initialises, as one from Java does",
    Trigger.AGENT: "java.lang.instrument: the JVM calls an agent's premain before main",
}
STAGE_RULES = {
    Stage.LOADING: "JVMS 5.3",
    Stage.FORMAT: "JVMS 4.8",
    Stage.METADATA: "JVMS 5.3.5",
    Stage.BYTECODE: "JVMS 4.10",
    Stage.REFERENCES: "JVMS 5.4.3",
    Stage.INITIALIZATION: "JVMS 5.5",
    Stage.REDEFINITION: "JVM TI, RedefineClasses",
}
_KIND_RULES = {
    Kind.REQUEST: "JVMS 5.3",
    Kind.LOAD: "JVMS 5.3.5",
    Kind.INITIATE: "JVMS 5.3.4",
    Kind.UNLOAD: "JLS 12.7",
    Kind.LAYER: "JVMS 5.3.6",
    Kind.GRANT: "JVMS 5.3.6",
    Kind.PREPARE: "JVMS 5.4.2",
    Kind.RESOLVE: "JVMS 5.4.3",
    Kind.INITIALIZE: "JVMS 5.5, step 9",
    Kind.INITIALIZED: "JVMS 5.5, step 10",
    Kind.REENTER: "JVMS 5.5, step 3",
    Kind.READ: "JLS 12.4.2",
    Kind.TRANSFORM: "java.lang.instrument",
    Kind.REDEFINE: "JVM TI, RedefineClasses",
}
_CHECKS: dict[Stage | Reason | None, str] = {
    Stage.FORMAT: "The JVM checks the format of {name}'s class file",
    Stage.METADATA: "The JVM checks {name} against its supertypes",
    Stage.BYTECODE: "The JVM checks {name}'s bytecode",
    Stage.REFERENCES: "The JVM checks {name}'s symbolic references, each when it is first resolved",
    Skip.BOOTSTRAP: "{name}'s bytecode is not verified: HotSpot trusts the bootstrap loader's "
    "classes",
    Skip.OLD_CLASS_FILE: "{name}'s bytecode is not verified: its class file, of version {version}, "
    "has no valid stack maps",
}
_CONSTANTS: dict[Reason | None, str] = {
    Constant.CALL_SITE: "a call site",
    Constant.METHOD_TYPE: "a method type",
    Constant.METHOD_HANDLE: "a method handle",
    Constant.DYNAMIC: "a dynamic constant",
}
_WAITS: dict[Reason | None, str] = {
    Wait.INITIALIZATION: 'for {name}, which "{thread}" is initialising',
    Wait.LINKING: 'for {name}, which "{thread}" is linking',
    Wait.MONITOR: 'for the monitor of a {name}, which "{thread}" holds',
    Wait.CLASS_MONITOR: 'for the monitor of {name}.class, which "{thread}" holds',
    Wait.NOTIFICATION: "to be notified on a {name}",
    Wait.CLASS_NOTIFICATION: "to be notified on {name}.class",
    Wait.JOIN: 'for "{thread}" to end',
    Wait.SPIN: "in a loop, for a change that never comes",
    Wait.SLEEP: "for {millis:g} ms to pass",
    Wait.PARK: "to be unparked",
}


def rule(trace: Trace, index: int) -> str | None:
    """The section that governs an event; for a demand, with what it says."""
    event = trace.events[index]
    if event.kind is Kind.DEMAND and event.trigger:
        return INITIALIZATION_RULES.get(event.trigger, "JVMS 5.5")
    if event.kind is Kind.WAIT and event.class_id is not None:
        return "JVMS 5.5, step 2"
    if event.kind is Kind.FAIL and event.stage is Stage.INITIALIZATION:
        return f"JVMS 5.5, step {5 if event.trigger else 12}"
    if event.kind in (Kind.VERIFY, Kind.FAIL) and event.stage:
        return STAGE_RULES[event.stage]
    return _KIND_RULES.get(event.kind)


def sentence(trace: Trace, index: int) -> str:
    event = trace.events[index]
    said = _loading(trace, event) or _linking(trace, event) or _running(trace, event)
    return f"{said}, after {event.folded:,} more like it." if event.folded else f"{said}."


def purpose(trace: Trace, request: Event) -> str:
    """Why a loader was asked, in a few words."""
    cause = None if request.cause is None else trace.events[request.cause]
    other = subject(trace, cause) if cause else "another class"
    match request.trigger:
        case Trigger.MAIN:
            return "the main class"
        case Trigger.AGENT:
            return "an agent's class"
        case Trigger.SUPERCLASS | Trigger.SUPERINTERFACE:
            # A class defined from bytes alone has no request of its own to be the cause.
            known = cause is not None and cause.kind is Kind.REQUEST
            return f"a {request.trigger} of {other}" if known else f"a {request.trigger}"
        case Trigger.VERIFICATION:
            return f"to verify {other}"
        case Trigger.NEST_HOST:
            return "a nest host, to check private access"
        case Trigger.RESOLUTION if request.at and not request.via:
            return f"to resolve {request.at.instruction}"
        case Trigger.PYTHON:
            return "from Python"
        case Trigger.FOR_NAME | Trigger.LOAD_CLASS if request.via:
            direct = request.via.endswith(("forName", "loadClass"))
            return (
                f"by {request.trigger}" if direct else f"by {request.trigger} inside {request.via}"
            )
    return f"by {request.via or request.trigger or 'a request'}"


def _loading(trace: Trace, event: Event) -> str | None:
    name, loader = words.spelt(event.class_name or "a class"), loader_name(trace, event.loader)
    match event.kind:
        case Kind.REQUEST if (child := asker(trace, event)) is not None:
            if trace.loaders[child].parent == event.loader:
                return (
                    f"Loader {loader_name(trace, child)} passes {name} on to its parent, {loader}"
                )
            return f"Loader {loader_name(trace, child)} passes {name} on to {loader}"
        case Kind.REQUEST:
            return f"Loader {loader} is asked for {name}: {purpose(trace, event)}"
        case Kind.SEARCH if places := words.short_paths(trace, event.places):
            return f"Loader {loader} looks for {name} itself, in {places}"
        case Kind.SEARCH:
            return f"Loader {loader} looks for {name} itself"
        case Kind.STEP:
            step = words.joined(*search_steps.described(event))
            return f"Loader {loader} takes step {step} for {name}"
        case Kind.SHORTCUT:
            return (
                f"Loader {loader} knows that {name}'s package is in module {event.text}, "
                "and goes straight to that module's loader"
            )
        case Kind.ANSWER if event.class_id is not None:
            definer = words.definer(trace, event.class_id)
            return f"Loader {loader} answers with the {name} that {definer} defined"
        case Kind.ANSWER if is_refusal(event) and event.error:
            return f"Loader {loader} fails to load {name}: {words.error_name(event.error)}"
        case Kind.ANSWER:
            return f"Loader {loader} does not find {name}"
        case Kind.LOAD if event.class_id is not None:
            definer = words.definer(trace, event.class_id)
            if origin := trace.classes[event.class_id].origin:
                return f"Loader {definer} defines {name}, from {words.short_path(trace, origin)}"
            return f"Loader {definer} defines {name}"
        case Kind.INITIATE if event.class_id is not None:
            return (
                f"The JVM records {loader} as an initiating loader of {name}, "
                f"which {words.definer(trace, event.class_id)} defined"
            )
        case Kind.UNLOAD if event.class_id is None:
            return f"Loader {loader} is collected, because nothing can reach it"
        case Kind.UNLOAD:
            return f"{subject(trace, event)} is unloaded, because nothing can reach its loader"
        case Kind.LAYER | Kind.GRANT | Kind.DENY:
            from jvmlab.views.modules.names import event_sentence

            return event_sentence(trace, event)
        case Kind.CONTEXT_LOADER:
            return (
                f"{words.context_user(event)} reaches down to {loader}, its thread's context loader"
            )
    return None


def _linking(trace: Trace, event: Event) -> str | None:
    name = subject(trace, event)
    match event.kind:
        case Kind.VERIFY:
            sentence = _CHECKS.get(event.reason or event.stage, "The JVM checks {name}")
            return sentence.format(name=name, version=event.subject)
        case Kind.PREPARE:
            return f"{name} is prepared, and so linked: its static fields hold their defaults"
        case Kind.RESOLVE if event.reason in _CONSTANTS:
            return (
                f"The reference to {_CONSTANTS[event.reason]} is resolved{place(trace, event.at)}"
            )
        case Kind.RESOLVE:
            named = words.spelt(event.class_name or name)
            if event.member is None:
                return f"The reference to {named} is resolved{place(trace, event.at)}"
            return f"The reference to {named}.{event.member} is resolved to the one in {name}"
        case Kind.TRANSFORM | Kind.REDEFINE:
            changes = redefinitions.described(event.differences, 2)
            return " ".join([f"{redefinitions.sentence(trace, event)}.", *changes]).removesuffix(
                "."
            )
        case Kind.FAIL if event.stage is Stage.REDEFINITION:
            obstacles = [each for each in event.differences if each.prevents_redefinition]
            changes = redefinitions.described(obstacles, 2)
            return " ".join([f"{failure(trace, event)}.", *changes]).removesuffix(".")
        case Kind.FAIL:
            error = words.error_name(event.error) if event.error else "an error"
            return f"{failure(trace, event)}: {error}"
    return None


def failure(trace: Trace, event: Event) -> str:
    """What failed, without the exception."""
    name = subject(trace, event)
    other = "another class" if event.related is None else class_label(trace, event.related)
    match event.stage:
        case None if event.related is not None:
            return f"An object of {name} cannot be cast to {other}"
        case Stage.INITIALIZATION if event.trigger:
            return f"{name} is used again after its initialisation failed"
        case Stage.INITIALIZATION:
            return f"The initialisation of {name} fails, and it is marked erroneous"
        case Stage.REFERENCES if event.related is not None:
            target = f"{other}.{event.member}" if event.member else other
            return f"{name} cannot be linked to {target}"
        case Stage.REFERENCES if event.reason in (Fault.FAILED_BEFORE, Fault.NO_NATIVE_LIBRARY):
            return f"A reference in {name} cannot be resolved"
        case Stage.REFERENCES:
            return f"A use of {name} cannot be linked"
        case Stage.REDEFINITION:
            return f"The JVM refuses to redefine {name}"
        case Stage.FORMAT | Stage.METADATA | Stage.BYTECODE:
            return f"{name} fails the {event.stage} stage of verification"
    return f"{name} cannot be loaded"


def demanded(trace: Trace, demand: Event) -> str:
    """What made a class due for initialisation, as a clause."""
    cause = None if demand.cause is None else trace.events[demand.cause]
    other = subject(trace, cause) if cause else "a class"
    match demand.trigger:
        case Trigger.MAIN:
            return "it is the main class"
        case Trigger.AGENT:
            return "it is an agent's class"
        case Trigger.SUPERCLASS:
            return f"it is the superclass of {other}"
        case Trigger.SUPERINTERFACE if demand.reason in words.GENERATED:
            subtype, where = words.GENERATED[demand.reason], place(trace, demand.at)
            return f"it declares a default method, and {subtype}, made{where}, implements it"
        case Trigger.SUPERINTERFACE:
            return f"it declares a default method, and {other} implements it"
        case Trigger.PYTHON if demand.member:
            return f"Python code asked for it ({demand.member})"
        case Trigger.PYTHON:
            return "Python code asked for it"
    return f"of {words.use(trace, demand)}{place(trace, demand.at)}"


def waits_for(trace: Trace, wait: Event) -> str:
    """Such as "waits for worker to finish initialising Config"."""
    other = None if wait.other_thread is None else trace.threads[wait.other_thread]
    if wait.class_id is not None:
        return (
            f"waits for {other or 'another thread'} to finish initialising {subject(trace, wait)}"
        )
    return f"waits {awaited(trace, wait)}".rstrip()


def racy_access(event: Event) -> str:
    """Such as "reads 0 from Counter.n"."""
    if event.kind is Kind.RACY_WRITE:
        return f"writes {event.subject}"
    if event.text is None:
        return f"reads {event.subject}"
    return f"reads {words.clip(event.text, 40)} from {event.subject}"


def awaited(trace: Trace, wait: Event) -> str:
    """What follows "waits", such as "for 15 ms to pass"."""
    other = None if wait.other_thread is None else trace.threads[wait.other_thread]
    if wait.reason is Wait.PARK and wait.subject:
        return f'on a {wait.subject}, which "{other}" holds' if other else f"on a {wait.subject}"
    millis = (wait.nanos or 0) / 1e6
    return _WAITS.get(wait.reason, "").format(name=wait.subject, thread=other, millis=millis)


def _running(trace: Trace, event: Event) -> str:
    name, thread = subject(trace, event), trace.threads[event.thread]
    value = words.clip(event.text or "", 80)
    match event.kind:
        case Kind.DEMAND:
            return f"{name} must be initialised, because {demanded(trace, event)}"
        case Kind.INITIALIZE if event.class_id is not None:
            if trace.classes[event.class_id].has_initializer or Detail.CAUSES in trace.lacks:
                return f"{name}'s static initialiser runs"
            return f"{name} has no static initialiser, so there is nothing to run"
        case Kind.INITIALIZED:
            return f"{name} is initialised"
        case Kind.REENTER:
            return f"This thread is still initialising {name}, and goes on with it as it is so far"
        case Kind.READ:
            return f"{name}.{event.member} is read before its initialiser sets it, and is {value}"
        case Kind.MISS if event.related is not None:
            return f"{name} is found to be no subtype of {class_label(trace, event.related)}"
        case Kind.MISS:
            return f"Loader {loader_name(trace, event.loader)} has no provider of {name}"
        case Kind.WRITE:
            return f"{name}.{event.member} is set to {value}"
        case Kind.CHANGE:
            return f"{name}.{event.member} now holds {value}"
        case Kind.PRINT:
            text = value.rstrip("\r\n")
            if event.member == "err":
                return f'The program prints "{text}" on System.err'
            return f'The program prints "{text}"'
        case Kind.START if event.other_thread is not None:
            return f"Thread {thread} starts {trace.threads[event.other_thread]}"
        case Kind.WAIT:
            return f"Thread {thread} {waits_for(trace, event)}"
        case Kind.RACY_READ | Kind.RACY_WRITE:
            return f"Thread {thread} {racy_access(event)}, in a data race"
        case Kind.RESUME:
            return f"Thread {thread} goes on"
        case Kind.END if event.error:
            return f"Thread {thread} dies of {words.error_name(event.error)}"
        case Kind.END:
            return f"Thread {thread} ends"
    return f"Thread {thread}: {event.kind}"
