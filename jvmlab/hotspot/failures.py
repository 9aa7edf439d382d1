"""Linkage errors and failed casts, from the message that the JVM gave and the instruction."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from jvmlab.classfile.attributes import bootstrap_methods
from jvmlab.classfile.descriptors import PRIMITIVES, binary_name, internal_name
from jvmlab.classfile.pool import MemberRef, Tag
from jvmlab.hotspot.initialization import Initialization
from jvmlab.hotspot.journal import Attempt, Journal, Open
from jvmlab.hotspot.records import failure_in
from jvmlab.hotspot.stacks import Frame, Stack, element_of, stack_of
from jvmlab.trace import messages
from jvmlab.trace.events import Failure, Kind, Stage, Trigger
from jvmlab.trace.reasons import Fault
from jvmlab.trace.record import APP, BOOTSTRAP, ClassInfo

# Faults of the class of an object, which has no method to run.
_SELECTION = {Fault.NO_BODY, Fault.NOT_PUBLIC, Fault.CONFLICTING_DEFAULTS}
# These are about the class that declares a member, and not the one through which it is named.
_OF_THE_DECLARER = _SELECTION | {
    Fault.PACKAGE_ACCESS,
    Fault.PRIVATE_ACCESS,
    Fault.BROKEN_NEST,
    Fault.CONSTRAINT,
}
_OF_A_CLASS = {None, Fault.NOT_FOUND, Fault.NOT_READ, Fault.NOT_EXPORTED, Fault.NOT_INSTANTIABLE}
# An instruction finds these anew each time. Any other failure is kept (JVMS 5.4.3).
_FOUND_ANEW = {Fault.IS_STATIC, Fault.NOT_STATIC, Fault.FINAL_FIELD, Fault.NOT_INSTANTIABLE}
_ASK_FOR_A_HANDLE = ("MethodHandleNatives.linkMethodHandleConstant", "MethodHandles$Lookup.")


class _Error(NamedTuple):
    """An error, where it was made, and what its message says."""

    failure: Failure
    stack: Stack
    fault: Fault | None
    one: str | None  # the class that failed
    other: str | None  # a second class

    @property
    def message(self) -> str:
        return self.failure.message or ""


class Failures:
    def __init__(self, journal: Journal, initialization: Initialization) -> None:
        self._journal, self._census, self._initialization = journal, journal.census, initialization
        self._unresolved: set[object] = set()

    def on_error(self, text: str, depth: str, wanted: str, thrown: str) -> None:
        thread, stack, failure = self._journal.thread, self._journal.stack(text), failure_in(thrown)
        assert failure
        top, ended, fault = stack.top, thread.ended, messages.fault_of(failure)
        if top and _constructs(top, failure):
            return
        one, other = messages.parties_of(failure)
        error = _Error(failure, stack, fault, one, other)
        thread.ended, thread.last_error = None, failure
        missed = ended if ended and ended.kind is Kind.REQUEST and ended.class_id is None else None
        if fault in (Fault.CAST, Fault.ARRAY_CAST):
            self._cast(error)
        elif failure.type.endswith("ClassNotFoundException"):
            self._no_such_name(error, missed)
        elif ended and ended.kind is Kind.VERIFY and ended.error and ended.position is not None:
            if ended.class_id is None:
                named = self._initialization.named_by(wanted, stack, ended.name)
                self._journal.identify(ended, named)
            thread.open.append(ended)
            self._initialization.reject(ended, failure, stack)
            thread.open.pop()
        elif one and failure.type.endswith("NoClassDefFoundError"):
            self._used_again(error, one, wanted)
        elif missed and fault is Fault.NOT_FOUND and missed.name == element_of(error.message):
            self._not_found(error, missed)
        elif fault is Fault.CONSTRAINT and one and other:
            thread.expected = None  # the class is not linked after all
            self._fail(self._class(one, error), error, Stage.METADATA, self._class(other, error))
        elif top and top.native and top.method.startswith("defineClass") and thread.attempts:
            self._definition(error, thread.attempts.pop())
        elif fault is Fault.CONSTRAINT and one and ended and ended.name == one and thread.expected:
            thread.expected = None  # the loader does not become an initiating loader
            self._remember(error, ended)
            self._fail(one, error, Stage.LOADING, self._class(one, error), loader=ended.loader)
        elif fault is Fault.CIRCULARITY and thread.innermost:
            loader = thread.innermost.loader
            self._fail(binary_name(error.message), error, Stage.LOADING, loader=loader)
        elif top:
            self._reference(error, top)

    def on_denied(self, text: str, thrown: str) -> None:
        stack = self._journal.stack(text)
        if stack.at and stack.via:  # the JDK made it, for the program
            self._journal.add(Kind.DENY, None, stack, error=failure_in(thrown))

    def _fail(
        self,
        about: int | str | None,
        error: _Error,
        stage: Stage | None,
        related: int | None = None,
        **more: Any,
    ) -> None:
        facts = {"reason": error.fault, "subject": messages.subject_of(error.failure), **more}
        facts |= {"stage": stage, "error": error.failure, "related": related}
        self._journal.add(Kind.FAIL, about, error.stack, **facts)

    def _class(self, name: str, error: _Error, last: bool = False) -> int | None:
        """The class that a message names: in the loader that it says, or as the code knows it."""
        census, element, at = (
            self._census,
            name if "/" in name else element_of(name),
            error.stack.at,
        )
        if element.startswith("["):  # of a primitive type
            return None
        homes = [home for home in messages.homes_in(error.failure) if home.name == name]
        if homes and (loader := census.labels.get((home := homes[-last]).loader)) is not None:
            return census.library(ClassInfo(element, loader, True, home.module))
        known = census.meaning(element, census.classes[at.class_id].loader if at else APP)
        if known is None and element.startswith("java."):
            return census.library(ClassInfo(element, BOOTSTRAP, True))
        return next(reversed(census.named.get(element, ())), None) if known is None else known

    def _cast(self, error: _Error) -> None:
        if error.one and error.other:  # the JDK's own code words it otherwise
            actual, wanted = self._class(error.one, error), self._class(error.other, error, True)
            self._fail(element_of(error.one) if actual is None else actual, error, None, wanted)

    def _used_again(self, error: _Error, name: str, wanted: str) -> None:
        initialization = self._initialization
        failed = [i for i in self._census.named.get(name, ()) if i in initialization.failed]
        if not failed:  # it is one of the JDK's
            return
        known = self._class(name, error)
        class_id = known if known is not None and known in failed else failed[-1]
        use = initialization.reach(class_id, error.stack, wanted)
        failure = replace(error.failure, cause=initialization.causes.get(class_id))
        error = error._replace(failure=failure, stack=use.stack)
        self._fail(class_id, error, Stage.INITIALIZATION, **use.facts)
        if initialization.waiting():
            initialization.end(failure)

    # Loading.

    def _no_such_name(self, error: _Error, missed: Open | None) -> None:
        """`Class.forName` was given no class's name, or its loader answered with null."""
        at, name = error.stack.at, binary_name(error.message)
        if at and error.stack.frames[0].name == "Class.forName0" and "exceeds maximum" not in name:
            asked = missed and missed.name == name and not missed.error
            loader = missed.loader if missed and asked else self._census.classes[at.class_id].loader
            if asked or error.stack.via == "Class.forName":  # or the JDK asked its own loader
                self._fail(name, error, Stage.LOADING, loader=loader)

    def _not_found(self, error: _Error, missed: Open) -> None:
        error = error._replace(failure=replace(error.failure, cause=missed.error))
        self._journal.thread.last_error = error.failure
        if missed.position is not None:
            self._fail(missed.name, error, Stage.LOADING, loader=missed.loader)
        self._remember(error, missed)

    def _definition(self, error: _Error, attempt: Attempt) -> None:
        name, related, fault = attempt.name.rstrip("/") or None, None, error.fault
        if fault is None or fault is Fault.WRONG_NAME:
            stage = Stage.FORMAT
        elif fault is Fault.DUPLICATE:
            stage, related = Stage.LOADING, self._census.meaning(name, attempt.loader)
        elif fault is Fault.CONSTRAINT:
            stage, related = Stage.LOADING, self._class(attempt.name, error)
        elif fault is Fault.CIRCULARITY:
            stage, name = Stage.METADATA, binary_name(error.message)
        else:
            stage, related = Stage.METADATA, self._census.meaning(error.other, attempt.loader)
        self._fail(name, error, stage, related, loader=attempt.loader)
        self._remember(error)

    def _remember(self, error: _Error, *ended: Open) -> None:
        """The references that were waiting for this class will fail again, with no request."""
        for request in (*self._journal.thread.open, *ended):
            if request.trigger is Trigger.RESOLUTION and (top := request.stack.top):
                self._unresolved.add(_reference_in(top, error))

    # Linking. The JDK makes and catches such errors for itself too, and those are left out.

    def _reference(self, error: _Error, top: Frame) -> None:
        stack, fault, stage = error.stack, error.fault, Stage.REFERENCES
        if top.file and not top.native and not top.instructions:
            # HotSpot made this method, in the object's class, only to throw the error.
            error = error._replace(
                stack=stack_of(stack.frames[1:]), one=error.one or top.class_name
            )
            stack, top = error.stack, error.stack.top or top
        if fault is Fault.NO_NATIVE_METHOD:
            if top.class_id is not None:
                self._fail(top.class_id, error, stage, **_member(_spelt_in(error)))
        elif fault is Fault.NO_NATIVE_LIBRARY:
            if stack.at and (stack.via or "").startswith(("System.load", "Runtime.load")):
                self._fail(stack.at.class_id, error, stage)
        elif fault is Fault.NOT_IMPLEMENTED and error.one:
            self._fail(self._class(error.one, error), error, stage)
        elif fault is Fault.INNER_CLASSES and error.one and error.other:
            self._fail(self._class(error.other, error), error, stage, self._class(error.one, error))
        elif top.instructions:
            self._instruction(error, top)
        elif fault in _SELECTION or (
            (stack.via or "").startswith(_ASK_FOR_A_HANDLE)
            and any(frame.method == "resolveOrFail" for frame in stack.frames[:3])
        ):
            code = next((frame for frame in stack.frames if frame.location), None)
            if code and next(_handles(code), None):
                self._instruction(error, code)
            elif (ref := _spelt_in(error)) or fault is not Fault.NO_FIELD:
                self._link(error, code and code.class_id, ref and binary_name(ref.owner), ref)

    def _instruction(self, error: _Error, frame: Frame) -> None:
        at = error.stack.at
        about = at.class_id if frame.class_id is None and at else frame.class_id
        named = [(name, ref) for _, name, ref in frame.references()]
        if error.fault not in _SELECTION and not (named and error.fault in _FOUND_ANEW):
            key = _reference_in(frame, error)
            # The JDK's code makes the first BootstrapMethodError, and the JVM the later ones.
            if key in self._unresolved or error.failure.type.endswith("BootstrapMethodError"):
                again = error._replace(fault=Fault.FAILED_BEFORE)
                self._fail(about, again, Stage.REFERENCES, subject=None)
                return
            self._unresolved.add(key)
        if refused := messages.inaccessible_class(error.failure):  # a call site names many
            self._link(error, about, refused, None)
            return
        named = named or list(_handles(frame))
        mentioned = (each for each in named if each[1] and each[1].name in error.message)
        self._link(error, about, *next(mentioned, named[0] if named else (None, None)))

    def _link(
        self, error: _Error, about: int | None, name: str | None, ref: MemberRef | None
    ) -> None:
        related = self._class(name, error) if name else None
        if error.fault in _OF_A_CLASS or messages.inaccessible_class(error.failure):
            ref = None
        if error.fault in _SELECTION:
            receiver = self._class(error.one, error) if error.one else related
            about = receiver  # by reflection, HotSpot may not say which class it is
        if ref and related is not None and error.fault in _OF_THE_DECLARER:
            declarer = self._census.declarer(related, ref)
            related = related if declarer is None else declarer
        if about is None or not self._census.classes[about].library:
            self._fail(about, error, Stage.REFERENCES, related, **_member(ref))


def _member(ref: MemberRef | None) -> dict[str, Any]:
    return {"member": ref.name, "descriptor": ref.descriptor} if ref else {}


def _spelt_in(error: _Error) -> MemberRef | None:
    """The method that the message spells out, for an error that no instruction explains."""
    if (found := messages.method_in(error.failure)) is None:
        return None
    owner, name, (result, *parameters) = found
    descriptor = f"({''.join(map(_descriptor, parameters))}){_descriptor(result)}"
    return MemberRef(owner, name, descriptor, False)


def _descriptor(type: str) -> str:
    element = type.rstrip("[]")
    letter = next((key for key, name in PRIMITIVES.items() if name == element), None)
    return "[" * type.count("[") + (letter or f"L{internal_name(element)};")


def _reference_in(frame: Frame, error: _Error) -> object:
    """What tells a failure of this constant from any other. Members may share their class's."""
    constant: object = None
    for instruction in frame.instructions[:1] if frame.file else ():
        assert frame.file
        constant = instruction.operands[:1]
        for _, _, ref in frame.references():
            constant = ref.owner if ref else frame.file.pool.text(instruction.operands[0])
            return frame.class_id, constant, error.failure.type, error.message
        refused = messages.inaccessible_class(error.failure)
        for name, ref in _handles(frame):
            if ref and name == refused:
                return frame.class_id, ref.owner, error.failure.type, error.message
    return frame.class_id, constant, error.failure.type


def _constructs(frame: Frame, failure: Failure) -> bool:
    """Whether the program made the error itself."""
    refs = (ref for _, name, ref in frame.references() if name == failure.type)
    return any(ref and ref.name == "<init>" for ref in refs)


def _handles(frame: Frame) -> Iterator[tuple[str, MemberRef | None]]:
    """The members of the method handles that an `ldc` or an `invokedynamic` needs."""
    for instruction in frame.instructions:
        if frame.file and instruction.opcode.name.startswith(("ldc", "invokedynamic")):
            pool, index = frame.file.pool, instruction.operands[0]
            indices: tuple[int, ...] = (index,)
            if pool.tag(index) in (Tag.DYNAMIC, Tag.INVOKE_DYNAMIC):
                indices = bootstrap_methods(frame.file)[pool.dynamic(index).bootstrap]
            for each in indices:
                if pool.tag(each) == Tag.METHOD_HANDLE:
                    ref = pool.member(pool.operands(each)[1])
                    yield element_of(ref.owner), ref
