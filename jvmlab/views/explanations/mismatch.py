"""Explains the errors of separate compilation: a class that does not fit another's use of it."""

from __future__ import annotations

from collections.abc import Iterator

from jvmlab.trace import misfits
from jvmlab.trace.events import Event, Failure, Stage
from jvmlab.trace.misfits import Misfit
from jvmlab.trace.questions import supertypes
from jvmlab.trace.reasons import Fault, Reason
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import sentences, words
from jvmlab.views.drawing.colors import AMBER, RED
from jvmlab.views.drawing.display import Figure
from jvmlab.views.explanations import chain, identity, paths, versions
from jvmlab.views.explanations.chain import Step

_NO_ACCESS = "{target} does not allow that access."
# What the other class is like now.
_FAULTS: dict[Reason | None, str] = {
    Fault.NO_CONSTRUCTOR: "{target} has no such constructor.",
    Fault.NO_METHOD: "{target} has no method of that name and signature.",
    Fault.NO_FIELD: "{target} has no field of that name and type.",
    Fault.NOT_INSTANTIABLE: "{target} is abstract, or an interface.",
    Fault.FINAL_FIELD: "{target} has that field as final.",
    Fault.PACKAGE_ACCESS: _NO_ACCESS,
    Fault.PRIVATE_ACCESS: "{target} has that member as private.",
    Fault.BROKEN_NEST: _NO_ACCESS,
    Fault.NOT_READ: _NO_ACCESS,
    Fault.NOT_EXPORTED: _NO_ACCESS,
    Fault.NOT_STATIC: "{target} has that member, but not as a static one.",
    Fault.IS_STATIC: "{target} has that member, but as a static one.",
    Fault.IS_INTERFACE: "{target} is an interface.",
    Fault.IS_CLASS: "{target} is a class.",
    Fault.FINAL_CLASS: "{target} is final.",
    Fault.FINAL_METHOD: "{target} has a final method that it overrides.",
    Fault.SEALED: "{target} is sealed, and does not permit it.",
    Fault.INNER_CLASSES: "{target} does not fit that use.",
}
# Where a call was resolved, but the object's own class has no method that can be selected.
_SELECTION: dict[Reason | None, str] = {
    Fault.NO_BODY: "{receiver} has no body for {method}.",
    Fault.CONFLICTING_DEFAULTS: "{receiver} inherits more than one default body for {method}.",
    Fault.NOT_PUBLIC: "{receiver} has no public method for {method}.",
}

# Where no version that fits was found. A class file does not say what it was compiled against.
_CAUSES = (
    "Either {name} was compiled against {version}, or a class file was changed after it was "
    "compiled. The run does not show which."
)
_AGAINST_THE_JDK = (
    "The run does not show why {name} does not fit the JDK. Its class file may have been edited "
    "or damaged, or made for a release other than this one, which is Java {release}.",
    "In each case, compile it again from its source, with --release {release}. If it was made for "
    "another release, you can also run it on that one.",
)


def explain(trace: Trace, event: Event, error: Failure) -> Figure | None:
    misfit = misfits.of_event(trace, event)
    if misfit is None:
        return None
    name, related = words.subject(trace, event), event.related
    referrer = name if event.class_id is None else words.version(trace, event.class_id)
    other = misfit.supertype or (name if related is None else words.class_label(trace, related))
    member = f"{other}.{event.member}" if event.member else other
    if misfit.supertype:
        target = misfit.name if misfit.class_id is None else words.version(trace, misfit.class_id)
        if misfit.referrer:
            name, place = misfit.name, event.subject or misfit.referrer
            first = f"{referrer} uses a {name} as a {other}, at {words.clip(place, 120)}."
        else:
            first = f"A method of {other} is called{words.place(trace, event.at)}, on a {name}."
        second = f"{target} is not a subtype of {other}."
    elif event.reason in _SELECTION:
        first = f"{member} is called{words.place(trace, event.at)}, on an object of {name}."
        second = _SELECTION[event.reason].format(receiver=referrer, method=member)
    elif event.reason in _FAULTS and related is not None:
        uses = event.stage is Stage.REFERENCES
        first = f"{referrer} uses {member}." if uses else f"{referrer} has the supertype {member}."
        second = _FAULTS[event.reason].format(target=words.version(trace, related))
    else:
        return None
    advice = list(_not_a_version(trace, event, misfit)) or _of_versions(trace, event, misfit)
    rule = sentences.STAGE_RULES[event.stage or Stage.REFERENCES]
    steps = [
        Step(first, at=event.at),
        Step(second, tone=AMBER),
        Step(words.error_name(error), f"{rule}: the JVM checks again what javac checked", tone=RED),
    ]
    picture = chain.picture(trace, f"{name} and {other} do not agree", steps)
    return Figure([picture], advice, words=[first, second, *advice])


def of_message(trace: Trace, error: Failure) -> Figure | None:
    """Where the trace does not hold the failure."""
    misfit = misfits.of_message(trace, error)
    taken = misfit and versions.used(trace, misfit.name, misfit.class_id)
    if not misfit or not taken or misfit.is_cured_by(taken):
        return None
    entry = "the JDK" if taken.in_jdk else paths.spelled(trace, taken.entry)
    member = words.member("", misfit.member or "", misfit.descriptor or "")
    first = f"The {misfit.name} in {entry} has no {member}."
    rest = versions.better_one(trace, misfit) or [
        *versions.lookalikes(trace, misfit),
        _CAUSES.format(name="its caller", version=f"another version of {misfit.name}"),
    ]
    return Figure([], [first, *rest])


def _not_a_version(trace: Trace, event: Event, misfit: Misfit) -> Iterator[str]:
    """The causes that lie in the loaders or the modules, which no compiling would cure."""
    if misfit.class_id is None:
        return
    target, name = trace.classes[misfit.class_id], event.class_name or ""
    loader = event.loader if event.class_id is None else trace.classes[event.class_id].loader
    loaders = f"{words.loader_name(trace, loader)} and {words.definer(trace, misfit.class_id)}"
    is_split = loader != target.loader and _package(name) == _package(target.name)
    is_one_nest = name.partition("$")[0] == target.name.partition("$")[0]
    match event.reason:
        case _ if misfit.supertype in supertypes(trace, misfit.class_id) and misfit.supertype:
            yield from identity.namesakes(trace, misfit.supertype)
        case Fault.NOT_READ | Fault.NOT_EXPORTED:
            yield f"The module of {target.name} does not make its package available to {name}."
        case Fault.BROKEN_NEST | Fault.PRIVATE_ACCESS if is_split and is_one_nest:
            yield (
                "Nested classes share private members only if one loader defines them all (JVMS "
                f"5.4.4), and these have {loaders}. Have one loader define the whole nest."
            )
        case Fault.BROKEN_NEST:
            yield "They may share private members only as one nest, whose host was not confirmed."
            yield "Use class files of the outer class and its nested classes from one compilation."
        case Fault.PACKAGE_ACCESS if is_split:
            yield (
                f"Their packages have one name but two loaders, {loaders}, and so are two run-time "
                "packages (JVMS 5.3). Package access does not reach from one to the other. Have "
                "one loader define both classes, or make what is used public."
            )
        case Fault.SEALED if loader != target.loader:
            yield (
                "A sealed type and its direct subtypes must be in one module (JVMS 5.3.5), and so "
                f"they must have one loader. These have {loaders}."
            )


def _package(name: str) -> str:
    return name.rpartition(".")[0]


def _of_versions(trace: Trace, event: Event, misfit: Misfit) -> list[str]:
    if better := versions.better_one(trace, misfit) or versions.better_referrer(
        trace, misfit, event.class_id
    ):
        return better
    name = event.class_name or ""
    source = None if event.class_id is None else trace.classes[event.class_id].source_file
    again = f"Compile {source or name.partition('$')[0]} again, and javac will say what to change."
    said = list(versions.lookalikes(trace, misfit))
    target = None if misfit.class_id is None else trace.classes[misfit.class_id]
    if misfit.referrer is None and misfit.supertype:
        version = f"a version of {name}, or of a supertype, that implements {misfit.supertype}"
        return [
            _CAUSES.format(name="the caller", version=version),
            "Run with such a version, or compile the caller again.",
        ]
    if misfit.referrer is None:
        other = "its supertypes" if event.related is None else words.version(trace, event.related)
        return [
            *said,
            _CAUSES.format(name=name, version=f"another version of {other}"),
            again,
            f"If {name} is a library's, use a version of it that is made for this one.",
        ]
    if target and target.library:
        release = trace.java_version.partition(".")[0]
        return [*said, *(each.format(name=name, release=release) for each in _AGAINST_THE_JDK)]
    if misfit.supertype:
        version = f"a version of {misfit.name} that is one"
    elif event.member and target and (target.interfaces or target.superclass != "java.lang.Object"):
        version = f"another version of {misfit.name} or of a supertype"
    else:
        version = f"another version of {misfit.name}"
    cause = _CAUSES.format(name=name, version=version)
    twins = (
        other for other in timeline(trace).definitions(misfit.name) if other != misfit.class_id
    )
    if definers := [words.definer(trace, twin) for twin in twins]:
        said.append(f"There is another {misfit.name}, defined by {words.listed(definers)}.")
    version = f"the version of {misfit.name} that {name} was compiled against"
    origin = None if event.class_id is None else trace.classes[event.class_id].origin
    if (origin or "").endswith(".jar"):  # most likely a library, whose source is not at hand
        again = f"Or compile {name} against this one, if you can."
        return [*said, cause, f"In the first case, run with {version}.", again]
    return [*said, cause, again, f"Or, in the first case, run with {version}."]
