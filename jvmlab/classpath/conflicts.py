"""Sorts the failures of one order into conflicts, risks, and what only follows from others."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from contextlib import suppress

from jvmlab.classfile.attributes import pool_index
from jvmlab.classfile.descriptors import binary_name, classes_in, descriptor_of, method_name
from jvmlab.classfile.pool import MemberRef, Tag
from jvmlab.classfile.structure import Access
from jvmlab.classpath.contents import Contents
from jvmlab.classpath.failures import Failure, Failures, Step
from jvmlab.classpath.implementations import Key
from jvmlab.classpath.linker import MALFORMED, Error, Linker
from jvmlab.classpath.references import link, member_of, references
from jvmlab.classpath.screen import indices, selecting
from jvmlab.model import resolution, selection
from jvmlab.model.classes import JavaClass
from jvmlab.model.runtime import Thrown
from jvmlab.trace.classpath_report import JDK, Problem
from jvmlab.trace.events import Stage
from jvmlab.trace.reasons import Fault

_METHODS = selecting(Tag.METHODREF, Tag.INTERFACE_METHODREF)
_SELECTING = (Step.SELECTING, Step.SELECTING_IN_LAMBDA)


class Verdict:
    """On one order. `verified` has the classes whose bytecode is verified too."""

    def __init__(self, linker: Linker, verified: Set[str]) -> None:
        self.linker = linker
        self._verified = verified
        self._failures = Failures(linker, self._is_simply_missing)
        self._calls: dict[Key, list[tuple[str, str]]] | None = None
        self._others: dict[tuple[Contents, str | None], Failures] = {}
        self.conflicts: dict[str, list[Problem]] = {}  # by the class that was judged
        self.risks: list[Problem] = []
        self.rejected: dict[str, Error] = {}  # the class files that cannot be read
        # Pairs of a hidden entry and the one that hides it, where a conflict rests on their class.
        self.contested: dict[tuple[Contents, Contents], None] = {}

    def judge(self, name: str) -> bool:
        """Whether the class could fail at all."""
        try:
            failures = list(self._failures.of(name, name in self._verified))
        except MALFORMED:
            failures = None
        # What seems a conflict may come from a damaged file.
        must_check = failures is None or (failures and not self.linker.files.thorough)
        if must_check and (damage := self.linker.damage_in(name, failures is None)):
            self.rejected[name] = damage
            return True
        tried: dict[tuple[Contents, bool], set[object] | None] = {}
        for failure in failures or ():
            self._judge(name, failure, tried)
        return bool(failures)

    def _judge(
        self, name: str, failure: Failure, tried: dict[tuple[Contents, bool], set[object] | None]
    ) -> None:
        error, step = failure.error, failure.step
        is_own = step is Step.LOADING and error.subject == name
        if error.stage is Stage.FORMAT and is_own:
            self.rejected[name] = error
            return
        if error.stage is Stage.METADATA and not is_own:
            return  # it is reported for the class whose supertype does not fit
        contested = self._contested(failure.involved)
        # An instance's own class may be the old one. Any other failure is of this very copy.
        keep = step is not Step.SELECTING
        cures = []
        for entry in dict.fromkeys(hidden for hidden, _ in contested):
            if (entry, keep) not in tried:
                tried[entry, keep] = self._failures_with(entry, name, keep)
            left = tried[entry, keep]
            if left is not None and (step, failure.place) not in left:
                cures.append(entry)
        problem = self._problem(name, failure, cures)
        if error.stage in (Stage.LOADING, Stage.FORMAT):
            # A class is missing or unreadable. That is a conflict if a usable copy is hidden.
            if not cures and (
                error.stage is Stage.FORMAT or error.subject not in self.linker.copies
            ):
                return
            is_conflict = True
        elif step in _SELECTING:
            called = self._with_caller(problem, failure)
            in_library = failure.member and not self.linker.entry_of(failure.member.owner)
            is_conflict = bool(called and (cures or not in_library))
            problem = called or problem
        elif failure.receiver:  # an abstract class may have subclasses with the interface
            is_conflict = bool(cures) and not failure.receiver.access & Access.ABSTRACT
        else:
            is_closed_jdk = error.fault is Fault.NOT_EXPORTED and problem.target_entry == JDK
            is_conflict = bool(cures) or not is_closed_jdk
        found = self.conflicts.setdefault(name, []) if is_conflict else self.risks
        found.append(problem)
        if is_conflict:
            self.contested |= dict.fromkeys(contested)

    def _is_simply_missing(self, name: str, error: Error) -> bool:
        """It is in no entry, or a class above it is not, and no hidden copy could change that."""
        is_nowhere = error.fault is Fault.NOT_FOUND and error.subject not in self.linker.copies
        return is_nowhere and not self._contested(classes_in(descriptor_of(name)))

    def _contested(self, names: Iterable[str]) -> list[tuple[Contents, Contents]]:
        """The hidden entries that have another copy of one of these classes, or of a class above
        them, each with the entry whose copy is used."""
        return [
            (other, used)
            for name in self._with_those_above(names)
            if (used := self.linker.entry_of(name))
            for other in self.linker.copies[name][1:]
            if other.classes[name] != used.classes[name]
        ]

    def _with_those_above(self, names: Iterable[str]) -> list[str]:
        """By their files, since they may not load. A nest host counts as above its members."""
        found, linker = list(dict.fromkeys(names)), self.linker
        for name in found:
            if file := linker.file_of(name, linker.entry_of(name)):
                above = [file.superclass or name, *file.interfaces]
                if host := pool_index(file.attributes, "NestHost"):
                    with suppress(*MALFORMED):
                        above.append(file.pool.text(host))
                found += [each for each in above if each not in found]
        return found

    def _failures_with(self, entry: Contents, name: str, keep: bool) -> set[object] | None:
        """What would fail if the entry's copies were used; None if the class would not load."""
        key = entry, name if keep and name in entry.classes else None
        if key not in self._others:
            if len(self._others) > 16:
                self._others.clear()
            self._others[key] = Failures(self.linker.preferring(*key))
        try:
            left = {(f.step, f.place) for f in self._others[key].of(name, name in self._verified)}
        except MALFORMED:
            return None
        return None if (Step.LOADING, None) in left else {*left}

    def _problem(self, name: str, failure: Failure, cures: list[Contents]) -> Problem:
        error, member = failure.error, failure.member
        if failure.step is Step.SELECTING or error.stage is Stage.BYTECODE:
            target = name
        elif error.related and failure.step is not Step.SELECTING_IN_LAMBDA:
            target = error.related.element.name
        else:
            target = failure.involved[0] if failure.step in _SELECTING else error.subject
        if error.stage is not Stage.REFERENCES or error.fault is Fault.NOT_INSTANTIABLE:
            member = None
        # The class that a cure replaces may lie above the one that the error names.
        if cures and target not in cures[0].classes and failure.step is not Step.SELECTING:
            replaced = self._with_those_above([target, *reversed(failure.involved)])
            target = next((each for each in replaced if self._differs(each, cures[0])), target)
        return Problem(
            error.failure.type,
            error.failure.message,
            error.fault,
            binary_name(name),
            self._entry_name(name) or JDK,
            method_name("", *failure.method) if failure.method else None,
            binary_name(target),
            self._entry_name(target),
            member and member.name,
            member and member.descriptor,
            tuple(entry.name for entry in cures),
        )

    def _differs(self, name: str, entry: Contents) -> bool:
        used = self.linker.entry_of(name)
        return bool(used and entry.classes.get(name) not in (None, used.classes[name]))

    def _entry_name(self, name: str) -> str | None:
        if entry := self.linker.entry_of(name):
            return entry.name
        if self.linker.is_missing(name):
            return None
        return JDK if self.linker.image.class_file(name) else self.linker.copies[name][0].name

    def _with_caller(self, problem: Problem, failure: Failure) -> Problem | None:
        """A method with no body does no harm until it is called. This finds a call."""
        receiver, member = failure.receiver, failure.member
        assert receiver and member
        for caller, within, error in self._failing_calls(receiver, member):
            is_lambda = failure.step is Step.SELECTING_IN_LAMBDA
            return problem._replace(
                error=error.failure.type,
                message=error.failure.message,
                fault=error.fault,
                referrer=problem.referrer if is_lambda else binary_name(caller),
                referrer_entry=problem.referrer_entry
                if is_lambda
                else self._entry_name(caller) or JDK,
                method=None if is_lambda else method_name("", *within),
            )
        return None

    def _failing_calls(
        self, receiver: JavaClass, member: MemberRef
    ) -> Iterator[tuple[str, Key, Error]]:
        for caller, owner in self._calls_by_method().get((member.name, member.descriptor), ()):
            if owner not in receiver.supertypes:
                continue
            with suppress(Thrown, *MALFORMED):
                cls = self.linker.load(caller)
                for call in references(cls.file):
                    ref = member_of(cls.file, call)
                    if (
                        call.instruction in ("invokevirtual", "invokeinterface")
                        and ref
                        and ref[:3] == (owner, member.name, member.descriptor)
                        and not link(self.linker, cls, call)
                    ):
                        resolved = resolution.resolve_method(cls, call.constant)
                        try:
                            selection.select(receiver, resolved, receiver.supertypes[owner])
                        except Thrown as thrown:
                            yield caller, call.method, thrown.throwable

    def _calls_by_method(self) -> dict[Key, list[tuple[str, str]]]:
        """Each class that refers to such a method, with the class through which it does."""
        if self._calls is None:
            self._calls = {}
            for name in self.linker.copies:
                if file := self.linker.file_of(name, self.linker.entry_of(name)):
                    with suppress(*MALFORMED):
                        for ref in map(file.pool.member, indices(file.pool.tags, _METHODS)):
                            self._calls.setdefault(ref[1:3], []).append((name, ref.owner))
        return self._calls
