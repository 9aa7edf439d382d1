"""Linking and initialisation, from the records of a run on HotSpot.

The agent hears of a class only when its initialiser starts, which is after its supertypes'. So
the demands that led there are worked out from the instruction, or from the JDK's argument.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from jvmlab.hotspot.journal import Journal, Open
from jvmlab.hotspot.loading import Loading
from jvmlab.hotspot.records import failure_in
from jvmlab.hotspot.stacks import NO_STACK, Frame, Stack, stack_of
from jvmlab.trace import messages
from jvmlab.trace.events import Failure, Kind, Stage, Trigger
from jvmlab.trace.reasons import Generated
from jvmlab.trace.record import APP

_SUMMARY = re.compile(r'Exception (.*?)(?:: (.*))? \[in thread ".*"\]', re.DOTALL)
_IN_INITIALIZER = "java.lang.ExceptionInInitializerError"
_INSTRUCTIONS = {
    trigger.value: trigger
    for trigger in (Trigger.NEW, Trigger.GETSTATIC, Trigger.PUTSTATIC, Trigger.INVOKESTATIC)
}


class Use(NamedTuple):
    """An active use of a class (JVMS 5.5)."""

    class_id: int
    trigger: Trigger | None
    stack: Stack
    member: str | None = None
    reason: Generated | None = None

    @property
    def facts(self) -> dict[str, Any]:
        return {"trigger": self.trigger, "member": self.member, "reason": self.reason}


class Initialization:
    """Each kind of record is handled by the method of its name, with `on_` before it."""

    def __init__(self, journal: Journal, loading: Loading) -> None:
        self.failed: set[int] = set()
        self.causes: dict[int, Failure] = {}  # what HotSpot keeps of each failure
        self._journal, self._census, self._loading = journal, journal.census, loading
        self._demanded: set[int] = set()
        self._only_logged: dict[int, int] = {}  # the order of those of which the agent did not hear
        self._summaries: dict[int, str] = {}

    # Linking. The log gives only a name here, which may mean the classes of several loaders.

    def on_verifying(self, name: str) -> None:
        thread, class_id, position = self._journal.thread, None, None
        if unlinked := self._unlinked(name):
            # Of several, it is the one that the thread has just been given, or its supertype.
            given = self._census.lineage(thread.ended.class_id if thread.ended else None)
            likely = unlinked if len(unlinked) == 1 else [i for i in given[::-1] if i in unlinked]
            class_id = likely[0] if likely else None
            about = name if class_id is None else class_id
            position = self._journal.add(Kind.VERIFY, about, stage=Stage.BYTECODE)
        thread.open.append(Open(Kind.VERIFY, name, position, class_id=class_id))

    def _unlinked(self, name: str) -> list[int]:
        return self._loading.unlinked.get(name, [])

    def on_rejected(self, name: str, type: str, message: str) -> None:
        journal, thread = self._journal, self._journal.thread
        opened = thread.innermost
        if not opened or opened.kind is not Kind.VERIFY:
            return
        opened.error = Failure(type or "java.lang.VerifyError", message or None)
        if type and thread.last_error and thread.last_error.type == type:
            opened.error = thread.last_error
        if type or not journal.with_causes:  # or else the JVM is about to make the error
            self.reject(opened, opened.error, opened.stack)

    def reject(self, verification: Open, error: Failure, stack: Stack) -> None:
        if verification.position is not None:
            about = verification.name if verification.class_id is None else verification.class_id
            facts = {"error": error, "subject": messages.subject_of(error)}
            self._journal.add(Kind.FAIL, about, stack, True, stage=Stage.BYTECODE, **facts)
            verification.position = None

    def on_verified(self, name: str) -> None:
        thread = self._journal.thread
        if (opened := thread.innermost) and opened.kind is Kind.VERIFY:
            thread.ended = thread.open.pop()
            if opened.class_id is not None and not opened.error and len(self._unlinked(name)) == 1:
                thread.expected = partial(self._link, opened.class_id)

    def _link(self, class_id: int) -> None:
        """With those of its supertypes whose verification could not be told from a namesake's."""
        census, found, waiting = self._census, [], [class_id]
        while waiting:
            info = census.classes[each := waiting.pop()]
            if each in (unlinked := self._unlinked(info.name)):
                unlinked.remove(each)
                found.append(each)
                meant = (
                    census.meaning(n, info.loader) for n in (info.superclass, *info.interfaces)
                )
                waiting += (supertype for supertype in meant if supertype is not None)
        for each in sorted(found):  # a supertype is defined first
            self._journal.add(Kind.PREPARE, each)

    # What the agent tells.

    def on_initializer(self, text: str, depth: str, wanted: str) -> None:
        journal, thread = self._journal, self._journal.thread
        own, *others = journal.stacks.read(text).frames
        class_id, stack = own.class_id, stack_of(tuple(others))
        if class_id is None:
            thread.open.append(Open(Kind.DEMAND, own.class_name, None, depth=int(depth)))
            return
        self.reach(class_id, stack, wanted)
        opened = thread.open[-1]
        opened.depth = int(depth)
        journal.add(Kind.INITIALIZE, class_id, opened.stack)

    def on_initialized(self, depth: str, is_error: str, thrown: str) -> None:
        opened, error = self._journal.thread.innermost, failure_in(thrown)
        if not opened or opened.depth != int(depth):
            return
        if error and is_error != "true":
            error = Failure(_IN_INITIALIZER, None, error)
        self.end(error)

    def on_no_initializer(self, text: str, depth: str, wanted: str) -> None:
        self.on_initializer(text, depth, wanted)
        self.end(None)

    def end(self, error: Failure | None) -> None:
        """The innermost demand ends. A failure also ends those that were waiting for it."""
        self._end_one(error)
        while error and self.waiting():
            self._end_one(error)

    def _end_one(self, error: Failure | None) -> None:
        journal, thread = self._journal, self._journal.thread
        class_id, stack = thread.open[-1].class_id, thread.open[-1].stack
        if class_id is not None and error:
            self.failed.add(class_id)
            journal.add(Kind.FAIL, class_id, stack, True, stage=Stage.INITIALIZATION, error=error)
        elif class_id is not None:
            journal.add(Kind.INITIALIZED, class_id, stack)
        thread.open.pop()

    def waiting(self) -> Open | None:
        """The thread's innermost demand, if its class is waiting for its supertypes."""
        last = self._journal.thread.innermost
        return last if last and last.kind is Kind.DEMAND and last.depth is None else None

    def reach(self, class_id: int, stack: Stack, wanted: str) -> Use:
        """Open the demands that led to this class, and its own unless it has had one."""
        waiting = self.waiting()
        if waiting and waiting.class_id == class_id:
            return Use(class_id, waiting.trigger, waiting.stack)
        if waiting and waiting.class_id is not None:
            route = self._route(Use(waiting.class_id, None, waiting.stack), class_id)[1:]
        else:
            routes = (self._route(use, class_id) for use in self._uses(stack, wanted))
            route = next(filter(None, routes), [])
        route = route or [self._unexplained(class_id, stack, wanted)]
        if route[0].member:
            self._journal.note_inherited(route[0].stack)
        self._link(route[0].class_id)
        for use in route:
            if use.class_id not in self._demanded:
                self._demand(use)
        return route[-1]

    def _demand(self, use: Use) -> None:
        self._demanded.add(use.class_id)
        self._link(use.class_id)
        position = self._journal.add(Kind.DEMAND, use.class_id, use.stack, **use.facts)
        name = self._census.classes[use.class_id].name
        opened = Open(Kind.DEMAND, name, position, use.stack, None, use.class_id, None, use.trigger)
        self._journal.thread.open.append(opened)

    def _uses(self, stack: Stack, wanted: str) -> Iterator[Use]:
        """What the thread may have been doing, when it came to a class."""
        if (top := stack.top) and top.file and not top.native:
            yield from self._uses_in(top, stack)
            return
        loader, _, name = wanted.partition(";")
        if loader == "-1":
            loader = str(stack.frames[2].loader if len(stack.frames) > 2 else APP)
        if name.endswith("/"):  # the hidden class that is being defined
            name = next(
                (c.name for c in reversed(self._census.classes) if c.name.startswith(name)), ""
            )
        for class_id in self._meanings(name, int(loader)):
            if not self._census.classes[class_id].library:
                is_agent = name == self._journal.thread.agent and not stack.at
                yield Use(class_id, Trigger.AGENT if is_agent else _native_trigger(stack), stack)

    def named_by(self, wanted: str, stack: Stack, name: str) -> int | None:
        """The class that the thread was about to use, or its superclass, if it has this name."""
        use = next(self._uses(stack, wanted), None)
        lineage = self._census.lineage(use.class_id if use else None)
        return next((i for i in lineage if self._census.classes[i].name == name), None)

    def _meanings(self, name: str, loader: int) -> Iterator[int]:
        """If the loader's answer is not in the trace, any class of the name may be meant."""
        if (known := self._census.meaning(name, loader)) is not None:
            yield known
        yield from (i for i in reversed(self._census.named.get(name, ())) if i != known)

    def _uses_in(self, frame: Frame, stack: Stack) -> Iterator[Use]:
        for instruction, name, ref in frame.references():
            if not (trigger := _INSTRUCTIONS.get(instruction.opcode.name)):
                continue
            member = ref and f"{name.rpartition('.')[2]}.{ref.name}"
            itself = frame.class_name.startswith(f"{name}/")  # a hidden class, by its file's name
            for named in self._meanings(frame.class_name if itself else name, frame.loader):
                if (used := self._census.declarer(named, ref) if ref else named) is not None:
                    yield Use(used, trigger, stack, member)

    def _route(self, use: Use, class_id: int) -> list[Use]:
        """From the class that was used to this one, by JVMS 5.5, step 7. Empty if there is none."""
        census, route = self._census, [use]
        last = self.waiting()
        begun = use.class_id in self._demanded and not (last and last.class_id == use.class_id)
        if begun and use.class_id not in self.failed:
            return []
        if use.class_id == class_id or census.classes[use.class_id].interface:
            return route if use.class_id == class_id else []
        for superclass in census.lineage(use.class_id)[1:]:
            if superclass in self._demanded and superclass != class_id:
                break
            route.append(Use(superclass, Trigger.SUPERCLASS, use.stack))
            if superclass == class_id:
                return route
        # The highest class that is waiting comes to its interfaces first.
        while route and class_id not in census.interfaces(route[-1].class_id):
            route.pop()
        return [*route, Use(class_id, Trigger.SUPERINTERFACE, use.stack)] if route else []

    def _unexplained(self, class_id: int, stack: Stack, wanted: str) -> Use:
        """The class that was used is one that the trace leaves out."""
        top = stack.top
        if top is None or (top.file and not top.native):
            return Use(class_id, None, stack)
        if self._census.classes[class_id].interface:
            if "$$Lambda" in wanted or (top and top.method == "defineClass0"):
                return Use(class_id, Trigger.SUPERINTERFACE, stack, None, Generated.LAMBDA)
            if "$Proxy" in wanted:
                return Use(class_id, Trigger.SUPERINTERFACE, stack, None, Generated.PROXY)
        return Use(class_id, _native_trigger(stack), stack)

    # What the log tells, which is all there is of a class that was not rewritten.

    def on_announced(self, address: str, thread_name: str) -> None:
        if (class_id := self._loading.at_address.get(address)) is not None:
            thread = self._journal.thread
            if thread_name and self._journal.thread_names[thread.id] == f"thread {thread.id}":
                self._journal.thread_names[thread.id] = thread_name
            thread.expected = partial(self._unheard, class_id)

    def _unheard(self, class_id: int) -> None:
        journal = self._journal
        self._link(class_id)
        self._only_logged[class_id] = len(self._only_logged)
        if journal.with_causes and class_id not in self._demanded:
            self._demand(Use(class_id, None, NO_STACK))
        journal.add(Kind.INITIALIZE, class_id)
        if (waiting := self.waiting()) and waiting.class_id == class_id:
            self.end(None)

    def on_summary(self, summary: str) -> None:
        self._summaries[self._journal.thread.id] = summary

    def on_erroneous(self, name: str) -> None:
        """Of several with the name, it is one with a failed supertype, or the last begun."""
        summary = self._summaries.pop(self._journal.thread.id, "")
        found = _SUMMARY.fullmatch(summary)
        for class_id in self.failed.intersection(self._census.named.get(name, ()) if found else ()):
            self.causes.setdefault(class_id, Failure(_IN_INITIALIZER, summary))
        error = Failure(found[1], found[2]) if found else Failure("java.lang.Throwable")
        last = self._journal.thread.innermost
        if last and last.kind is Kind.DEMAND and last.name == name:
            self.end(error)  # the agent's note of it was lost
            return
        alive = [i for i in self._census.named.get(name, ()) if i not in self.failed]
        begun = sorted(
            (i for i in alive if i in self._only_logged), key=self._only_logged.__getitem__
        )
        doomed = [i for i in alive if i not in begun and self._has_failed_supertype(i)]
        if candidates := begun if self._journal.with_causes else doomed or begun or alive:
            self.failed.add(candidates[-1])
            facts = {"stage": Stage.INITIALIZATION, "error": error}
            self._journal.add(Kind.FAIL, candidates[-1], NO_STACK, True, **facts)

    def _has_failed_supertype(self, class_id: int) -> bool:
        info = self._census.classes[class_id]
        names = (info.superclass or "", *info.interfaces)
        return any(i in self.failed for name in names for i in self._census.named.get(name, ()))


def _native_trigger(stack: Stack) -> Trigger:
    """For an initialisation that no instruction of the program's asked for."""
    if stack.top is None:
        return Trigger.MAIN
    if stack.top.name == "Class.forName0":
        return Trigger.FOR_NAME
    classes = (frame.class_name for frame in stack.frames)
    asker = next((name for name in classes if not name.startswith("jdk.internal.misc.")), "")
    by_handle = asker.startswith("java.lang.invoke.") and not stack.top.method.startswith("define")
    return Trigger.METHOD_HANDLE if by_handle else Trigger.REFLECTION
