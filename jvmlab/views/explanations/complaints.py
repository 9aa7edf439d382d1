"""Explains the exceptions that the JDK's own code throws about classes, modules and files."""

from __future__ import annotations

from collections.abc import Iterator

from jvmlab.classfile.descriptors import split_method, type_name
from jvmlab.trace import error_text
from jvmlab.trace.error_text import Complaint
from jvmlab.trace.events import Failure
from jvmlab.trace.findings import findings_of
from jvmlab.trace.misfits import PUBLIC
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import words
from jvmlab.views.drawing.display import Figure
from jvmlab.views.explanations import identity, paths, refusals, versions


def explain(trace: Trace, error: Failure) -> Figure | None:
    lines = list(_lines(trace, error))
    return Figure([], lines) if lines else None


def _lines(trace: Trace, error: Failure) -> Iterator[str]:
    found = error_text.complaint_of(error)
    if file := error_text.missing_file(error):
        yield from filter(None, [paths.lost_file(trace, file)])
    elif method := error_text.unreflected_method(error):
        yield from _unreflected(trace, *method)
    elif found and found.complaint is Complaint.NOT_VISIBLE:
        yield from _not_visible(trace, found.name)
    elif found and found.complaint is Complaint.SERIAL_VERSION:
        yield (
            f"The stream was written with a version of {found.name} that has another "
            "serialVersionUID. Where a class declares none, the number is computed from its name, "
            "supertypes and members; private methods do not count."
        )
        yield (
            "Read it with that version. Or, if the fields still mean the same, declare the "
            f"stream's number as the serialVersionUID of {found.name}."
        )
    elif found and found.complaint is Complaint.LIBRARY_TAKEN:
        yield (
            "A native library belongs to the one loader whose class loaded it, until that loader "
            "is collected. Have a common parent define the class that loads it, and no child."
        )
    else:
        yield from refusals.causes(trace, None, error)


def _not_visible(trace: Trace, name: str) -> Iterator[str]:
    definers = [words.definer(trace, each) for each in timeline(trace).definitions(name)]
    yield (
        "A proxy's class is defined by the loader that is given to Proxy, and that loader does not "
        f"find this {name} under its name."
    )
    if len(definers) == 1:
        yield f"{name} is defined by {definers[0]}. Give Proxy that loader, or a child of it."
    else:
        yield from identity.namesakes(trace, name)
        yield "Give Proxy the loader that defined the interface."


def _unreflected(trace: Trace, owner: str, name: str, parameters: list[str]) -> Iterator[str]:
    """For a NoSuchMethodException."""
    definitions = timeline(trace).definitions(owner)
    taken = versions.used(trace, owner, definitions[-1]) if definitions else None
    if taken is None:
        return
    wanted = [words.spelt(each) for each in parameters]

    def fits(descriptor: str) -> bool:
        return descriptor[0] == "(" and wanted == [*map(type_name, split_method(descriptor)[0])]

    members = [member for member in taken.members if member.name == name]
    exact = next((member for member in members if fits(member.descriptor)), None)
    twins = [each for each in wanted if len(timeline(trace).definitions(each)) > 1]
    others = [
        copy
        for copy in findings_of(trace).copies_of(owner)
        if copy.loader is not None and not copy.obstacle and copy != taken
        if any(member.name == name and fits(member.descriptor) for member in copy.members)
    ]
    if exact and twins:
        yield f"{owner} has such a member, but reflection compares classes, and not their names."
        yield from identity.namesakes(trace, twins[0])
    elif exact and not exact.access & PUBLIC:
        yield (
            f"{words.member(owner, name, exact.descriptor)} exists, but is not public. Only "
            "getDeclaredMethod and getDeclaredConstructor find such a member, and only in the "
            "class that declares it."
        )
    elif others and not exact:
        entry = paths.spelled(trace, others[0].entry)
        yield f"{entry} has a version of {owner} with that member."
        yield versions.why_unused(trace, others[0], taken, definitions[-1])
    elif members and not exact:
        spelt = [words.member(owner, name, member.descriptor) for member in members]
        yield f"There is only {words.listed(spelt, 4)}. Reflection needs the exact parameter types."
