"""Where a version of a class is that would have fitted, and why another one was used."""

from __future__ import annotations

from collections.abc import Iterator

from jvmlab.trace.findings import Copy, MemberInfo, Obstacle, findings_of
from jvmlab.trace.misfits import Misfit
from jvmlab.trace.queries import ancestors
from jvmlab.trace.questions import supertypes
from jvmlab.trace.reasons import Fault
from jvmlab.trace.record import APP, Trace
from jvmlab.views import words
from jvmlab.views.explanations import elsewhere, paths

_INHERITED = (Fault.NO_FIELD, Fault.NO_METHOD, Fault.NO_BODY, Fault.NOT_IMPLEMENTED)
_ABSENT = (Fault.NO_FIELD, Fault.NO_METHOD, Fault.NO_CONSTRUCTOR, Fault.NO_BODY)
_VERSIONED = (None, Obstacle.NOT_MULTI_RELEASE, Obstacle.VERSIONED_FOLDER)


def used(trace: Trace, name: str, class_id: int | None) -> Copy | None:
    """The copy that a class was defined from. With no class, the one that app would take."""
    copies = [copy for copy in findings_of(trace).copies_of(name) if not copy.obstacle]
    if class_id is None:
        on_path = (c for c in copies if c.loader is not None and c.loader <= APP)
        return next(on_path, None) if len(trace.loaders) <= APP + 1 else None
    info = trace.classes[class_id]
    if info.library:
        return next((copy for copy in copies if copy.in_jdk), None)
    own = [copy for copy in copies if copy.loader == info.loader and not copy.in_jdk]
    return next((c for c in own if paths.is_same(info.origin, c.entry)), own[0] if own else None)


def better_one(trace: Trace, misfit: Misfit) -> list[str]:
    """What has a version that fits, and the cure. Nothing if no place has one."""
    suspects = {misfit.name: misfit.class_id}
    if misfit.fault in _INHERITED:
        suspects |= supertypes(trace, misfit.class_id)
    for name, class_id in suspects.items():
        taken = used(trace, name, class_id)
        fitting = [
            copy
            for copy in findings_of(trace).copies_of(name)
            if copy != taken and copy.obstacle in _VERSIONED and misfit.is_cured_by(copy)
        ]
        if fitting and not (taken and misfit.is_cured_by(taken)):
            loader = taken.loader if taken else None
            best = min(fitting, key=lambda copy: (copy.loader is None, copy.loader != loader))
            return [_has_it(trace, misfit, best), why_unused(trace, best, taken, class_id)]
    return []


def better_referrer(trace: Trace, misfit: Misfit, class_id: int | None) -> list[str]:
    """The same, for a version of the referring class that does not use the member."""
    taken = used(trace, misfit.referrer or "", class_id) if class_id is not None else None
    wanted = MemberInfo(misfit.member or "", misfit.descriptor or "")
    if taken is None or wanted not in taken.uses:
        return []
    for copy in findings_of(trace).copies_of(taken.name):
        if copy.loader is not None and not copy.obstacle and wanted not in copy.uses:
            entry = paths.spelled(trace, copy.entry)
            said = (
                f"{entry} has another version of {copy.name}, which does not use {wanted.name} so."
            )
            return [said, why_unused(trace, copy, taken, class_id)]
    return []


def _has_it(trace: Trace, misfit: Misfit, copy: Copy) -> str:
    entry = f"The JDK's module {copy.entry}" if copy.in_jdk else paths.spelled(trace, copy.entry)
    if misfit.supertype:
        return f"{entry} has a version of {copy.name} that is a subtype of {misfit.supertype}."
    if misfit.member and misfit.fault in _ABSENT:
        member = words.declaration(copy.name, misfit.member, misfit.descriptor or "")
        return f"{entry} has a version of {copy.name} with {member}."
    return f"{entry} has a version of {copy.name} that allows this use."


def why_unused(trace: Trace, better: Copy, taken: Copy | None, class_id: int | None) -> str:
    if better.obstacle:
        return elsewhere.obstacle(trace, better)
    new, other = paths.spelled(trace, better.entry), words.loader_name(trace, better.loader)
    definer = (
        taken.loader if taken else None if class_id is None else trace.classes[class_id].loader
    )
    loader = words.loader_name(trace, definer)
    if taken is None or definer is None:
        return f"The one in use was defined by {loader}, from other bytes. Have it take that one."
    old = paths.spelled(trace, taken.entry)
    if taken.in_jdk:
        return (
            f"But the JDK's module {taken.entry} has a class of that name too, which always comes "
            f"first. Compile against the JDK's, or use a {new} whose packages are its own."
        )
    if taken.module and better.loader == APP and not better.module:
        return (
            f"But that is on the class path, and the package belongs to module {taken.module}, in "
            f"{old}, which hides it. Put that version into the module, or use it in place of {old}."
        )
    if better.loader is None:
        return f"But {new} is on no loader's path. Use it in place of {old}."
    if better.loader == definer:
        return (
            f"But {old} comes before {new} on the path of loader {loader}, and so hides it. "
            f"Put {new} before it, or take {old} off the path if nothing else in it is needed."
        )
    if definer in ancestors(trace, better.loader):
        return (
            f"But {new} is on the path of loader {other}, and its ancestor {loader} has the class "
            f"in {old}. A loader asks its parent first, and a parent cannot see down. Put {new} in "
            f"place of {old} on the path of {loader}."
        )
    if better.loader in ancestors(trace, definer):
        return (
            f"But loader {loader} took the one in {old}, without asking its ancestor {other}, "
            f"which has {new}. Take {old} off the path of {loader}, or leave this class out of it."
        )
    return (
        f"But {new} is on the path of loader {other}, which is no ancestor of {loader}. Use it in "
        f"place of {old} on the path of {loader}."
    )


def lookalikes(trace: Trace, misfit: Misfit) -> Iterator[str]:
    """The members that have the missing one's name, and another type."""
    taken = used(trace, misfit.name, misfit.class_id)
    if taken and misfit.fault in _ABSENT and misfit.descriptor:
        is_method = misfit.descriptor.startswith("(")
        others = [
            words.declaration(misfit.name, member.name, member.descriptor)
            for member in taken.members
            if member.name == misfit.member and member.descriptor != misfit.descriptor
            if member.descriptor.startswith("(") == is_method
        ]
        if others:
            wanted = words.declaration(misfit.name, misfit.member or "", misfit.descriptor)
            yield f"It has {words.listed(others, 3)}, but the JVM wants exactly {wanted}."
