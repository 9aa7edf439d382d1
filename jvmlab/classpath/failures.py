"""All the ways in which one class would fail, in one order of the class path."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from jvmlab.classfile.pool import MemberRef
from jvmlab.classfile.rejection import Rejection
from jvmlab.classfile.structure import Access
from jvmlab.classpath.implementations import Implementations, Key, lambda_class, lambdas
from jvmlab.classpath.linker import Error, Linker
from jvmlab.classpath.references import classes_of, link, member_of, references
from jvmlab.classpath.screen import Screen
from jvmlab.model import selection
from jvmlab.model.classes import JavaClass
from jvmlab.model.errors import linking_error
from jvmlab.model.modules import Module
from jvmlab.model.runtime import Thrown
from jvmlab.trace.events import Stage
from jvmlab.trace.reasons import Fault

_NO_LAMBDA = (Fault.IS_CLASS, Fault.SEALED)  # what no lambda can implement


class Step(Enum):
    """What the JVM would be doing."""

    LOADING = auto()
    VERIFYING = auto()
    LINKING = auto()  # an instruction
    SELECTING = auto()  # a method, for an instance of the class
    SELECTING_IN_LAMBDA = auto()
    CALLING_INTERFACE = auto()  # on an object that the class has passed as that interface


class Failure(NamedTuple):
    step: Step
    place: object  # tells it from the class's other failures, in any order of the class path
    error: Error
    involved: tuple[str, ...]  # the classes, apart from supertypes, on which the outcome rests
    method: Key | None = None  # in which it happens
    member: MemberRef | None = None  # that it is about
    receiver: JavaClass | None = None  # for which a method is selected


class Failures:
    """It may leave out the references to a class that `is_simply_missing`."""

    def __init__(
        self,
        linker: Linker,
        is_simply_missing: Callable[[str, Error], bool] = lambda name, error: False,
    ) -> None:
        self.linker = linker
        # A class that one module may use, another may not.
        self._screens: dict[Module, Screen] = defaultdict(lambda: Screen(is_simply_missing))
        self._implementations = Implementations()
        self._sound_lambdas: set[object] = set()

    def of(self, name: str, verify: bool) -> Iterator[Failure]:
        try:
            cls = self.linker.load(name)
        except Thrown as thrown:
            yield Failure(Step.LOADING, None, thrown.throwable, (name,))
            return
        if verify:
            yield from self._in_verification(cls)
        if not self._screens[cls.module].passes(cls):
            yield from self._in_instructions(cls)
        if not cls.access & (Access.ABSTRACT | Access.INTERFACE):
            yield from self._in_selection(cls, Step.SELECTING, name)
        yield from self._in_lambdas(cls)

    def _in_verification(self, cls: JavaClass) -> Iterator[Failure]:
        from jvmlab.model import verifier  # slow to import, and a large class path may not need it

        linker, asked = self.linker, []

        def load(name: str) -> JavaClass:
            asked.append(name)
            return linker.load(name)

        try:
            verifier.verify(cls, load, linker.feature)
        except Rejection as rejection:
            error = linker.rejected(rejection, Stage.BYTECODE, cls.name).throwable
            yield Failure(Step.VERIFYING, None, error, (cls.name, *asked))
        except Thrown as thrown:
            yield Failure(Step.VERIFYING, None, thrown.throwable, (cls.name, *asked))
        else:
            for names in verifier.assignments(cls.file):
                with suppress(Thrown):
                    yield from self._in_assignment(*map(linker.load, names))

    def _in_assignment(self, source: JavaClass, target: JavaClass) -> Iterator[Failure]:
        """The verifier takes any object for any interface. A call of its methods then fails."""
        is_class = source.superclass and not source.is_interface and not source.component
        if is_class and target.is_interface and target not in source.supers:
            message = self.linker.wording.not_implemented(source, target.name)
            error = linking_error(source, Fault.NOT_IMPLEMENTED, message, source).throwable
            names = source.name, target.name
            yield Failure(Step.CALLING_INTERFACE, names, error, names, receiver=source)

    def _in_instructions(self, cls: JavaClass) -> Iterator[Failure]:
        file = cls.file
        for reference in references(file):
            if error := link(self.linker, cls, reference):
                member = member_of(file, reference)
                involved = (cls.name, *classes_of(file, reference))
                yield Failure(Step.LINKING, reference, error, involved, reference.method, member)

    def _in_selection(self, cls: JavaClass, step: Step, named: str) -> Iterator[Failure]:
        for key in sorted(self._implementations.doubtful(cls)):
            declared = (each.method(*key) for each in cls.supertypes.values())
            for method in filter(None, declared):
                if method.access & (Access.PRIVATE | Access.STATIC):
                    continue
                try:
                    selection.select(cls, method)
                except Thrown as thrown:
                    member = MemberRef(method.owner.name, *key, method.owner.is_interface)
                    yield Failure(step, (named, key), thrown.throwable, (named,), None, member, cls)
                    break

    def _in_lambdas(self, cls: JavaClass) -> Iterator[Failure]:
        for site in dict.fromkeys(lambdas(cls.file)):
            if site in self._sound_lambdas:
                continue
            try:
                made = lambda_class(cls, *site)
            except Thrown as thrown:
                cause: Error = thrown.throwable
                if cause.subject.endswith("$$Lambda") and cause.fault in _NO_LAMBDA:
                    error = self.linker.error("java/lang/BootstrapMethodError").throwable
                    error.stage, error.fault = Stage.REFERENCES, cause.fault
                    error.subject, error.related = cls.name, cause.related
                    yield Failure(Step.LINKING, site, error, site[:1])
                continue
            found = list(self._in_selection(made, Step.SELECTING_IN_LAMBDA, site[0]))
            if not found:
                self._sound_lambdas.add(site)
            yield from found
