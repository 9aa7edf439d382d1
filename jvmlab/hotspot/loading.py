"""Requests, definitions and unloading, from the records of a run on HotSpot."""

from __future__ import annotations

import os
import zipfile
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from jvmlab.classfile.attributes import pool_index
from jvmlab.classfile.descriptors import binary_name, internal_name
from jvmlab.hotspot import agent
from jvmlab.hotspot.census import parsed, place_of
from jvmlab.hotspot.journal import Attempt, Journal, Open, Transformation
from jvmlab.hotspot.records import failure_in
from jvmlab.hotspot.stacks import NO_STACK, Frame, Stack
from jvmlab.trace.events import Kind, Stage, Trigger
from jvmlab.trace.record import APP, BOOTSTRAP, ClassInfo

_ASKED_FOR_BY_THE_AGENT = ("sun.instrument.InstrumentationImpl", "java.lang.InternalError")
_ASKED_BY_PROGRAM = ("Class.forName", "ClassLoader.loadClass", None)
_NOT_BY_THE_JVM = (Trigger.LOAD_CLASS, Trigger.DELEGATION, Trigger.AGENT)
_MODULE_LAUNCHER = "LauncherHelper.loadModuleMainClass"
# Why the JVM asks for a class inside one of the JDK's native methods. In any other, to reflect.
_NATIVES = {
    "Class.forName0": Trigger.FOR_NAME,
    "Class.getNestHost0": Trigger.NEST_HOST,
    "Class.getNestMembers0": Trigger.RESOLUTION,
    "Class.getPermittedSubclasses0": Trigger.RESOLUTION,
    "Reflection.areNestMates": Trigger.NEST_HOST,
    "MethodHandleNatives.resolve": Trigger.RESOLUTION,
    "MethodHandleNatives.copyOutBootstrapArguments": Trigger.RESOLUTION,
    "NativeMethodAccessorImpl.invoke0": Trigger.LOAD_CLASS,
}


class Loading:
    """Each kind of record is handled by the method of its name, with `on_` before it."""

    def __init__(self, journal: Journal, data: bytes) -> None:
        self.at_address: dict[str, int] = {}
        self.unlinked: dict[str, list[int]] = defaultdict(list)
        self.main_class: str | None = None
        self.directory = Path()
        self._journal, self._census, self._data = journal, journal.census, data
        self._boot_path: dict[str, Path] = {}
        self._initiated: set[tuple[int, int]] = set()
        self._last_request: dict[tuple[int, str], int] = {}
        self._libraries: dict[tuple[int, str], ClassInfo] = {}
        # By thread, loader and name, until the class is defined.
        self._transformations: dict[tuple[int, int, str], list[Transformation]] = defaultdict(list)

    def saved(self, start: str, size: str) -> bytes:
        return self._data[int(start) : int(start) + int(size)]

    # Loaders.

    def on_loader(self, *fields: str) -> None:
        self._census.add_loader(*fields)

    def on_path(self, loader: str, *urls: str) -> None:
        self._census.set_path(int(loader), [place_of(url) for url in urls])

    def on_boot_path(self, path: str, directory: str) -> None:
        self.directory = Path(directory)
        entries = [e for e in path.split(os.pathsep) if e and not e.endswith(agent.JAR)]
        self._census.set_path(BOOTSTRAP, entries)
        for entry in entries:
            full = Path(directory, entry)
            self._boot_path[entry] = self._boot_path[str(full.resolve())] = full

    def on_main(self, name: str) -> None:
        self.main_class = name

    # Requests.

    def on_request(self, text: str, depth: str, number: str, name: str) -> None:
        journal, loader = self._journal, int(number)
        stack, passed_on = journal.stack(text), journal.thread.request(name)
        trigger = Trigger.DELEGATION if text == "^" else self._trigger(stack, name)
        if passed_on and trigger is Trigger.LOAD_CLASS:
            trigger = Trigger.DELEGATION
        if trigger is Trigger.VERIFICATION and (verification := journal.thread.innermost):
            verification.stack = stack
            if verification.class_id != (
                meant := self._census.ids.get((loader, verification.name))
            ):
                journal.identify(verification, meant)  # the verifier asks the defining loader
        if trigger is Trigger.MAIN:
            self.main_class = name
        position = None
        if passed_on.position is not None if passed_on else _is_traced(loader, trigger, stack):
            position = journal.add(Kind.REQUEST, name, stack, loader=loader, trigger=trigger)
        if position is not None and not passed_on:
            self._last_request[loader, name] = position
        opened = Open(Kind.REQUEST, name, position, stack, int(depth), None, loader, trigger)
        opened.in_module = bool(passed_on and passed_on.in_module and loader == BOOTSTRAP)
        journal.thread.open.append(opened)

    def _trigger(self, stack: Stack, name: str) -> Trigger:
        thread, top = self._journal.thread, stack.top
        if (last := thread.innermost) and last.kind is Kind.VERIFY:
            return Trigger.RESOLUTION if last.position is None else Trigger.VERIFICATION
        if name == thread.agent and not stack.at and not thread.open:
            return Trigger.AGENT
        if top is None:  # the launcher's C code, or other native code
            return Trigger.RESOLUTION
        if not thread.open and any(frame.name == _MODULE_LAUNCHER for frame in stack.frames):
            return Trigger.MAIN
        if not top.native:
            return _trigger_in_code(top, name)
        if top.method.startswith("defineClass"):
            last_attempt = thread.attempts[-1] if thread.attempts else None
            if last_attempt and last_attempt.level == len(thread.open) and last_attempt.file:
                extends = internal_name(name) not in last_attempt.file.interfaces
            else:  # a lambda's class extends Object, and reflection's classes implement nothing
                extends = name == "java.lang.Object" or top.method != "defineClass0"
            return Trigger.SUPERCLASS if extends else Trigger.SUPERINTERFACE
        trigger = _NATIVES.get(top.name, Trigger.REFLECTION)
        by_launcher = any(frame.name == "LauncherHelper.loadMainClass" for frame in stack.frames)
        return Trigger.MAIN if by_launcher and not stack.at and not thread.open else trigger

    def on_search(self, number: str, name: str) -> None:
        journal, loader = self._journal, int(number)
        request, last = journal.thread.request(name), journal.thread.last_event
        # An override of `findClass` that calls its superclass's has made one search, not two.
        again = last and (last.kind, last.class_name, last.loader) == (Kind.SEARCH, name, loader)
        if not again and not (request and request.position is None):
            stack, places = (
                request.stack if request else NO_STACK,
                self._census.loaders[loader].path,
            )
            journal.add(Kind.SEARCH, name, stack, loader=loader, places=places)

    def on_shortcut(self, module: str) -> None:
        request = self._journal.thread.innermost
        if request and request.position is not None and not request.in_module:
            request.in_module = True
            about = request.name, request.stack
            self._journal.add(Kind.SHORTCUT, *about, loader=request.loader, text=module)

    def on_answer(self, depth: str, definer: str, found: str, thrown: str) -> None:
        journal, thread = self._journal, self._journal.thread
        request = thread.innermost
        if not request or request.depth != int(depth) or request.loader is None:
            return
        name, loader, stack = request.name, request.loader, request.stack
        request.error = failure_in(thrown) if thrown else None
        class_id = None
        if request.position is not None:
            if found:
                class_id = self.find(int(definer), found)
            elif loader < APP and not request.in_module:  # no method is called to search
                self.on_search(str(loader), name)
            about = name if class_id is None else class_id
            journal.add(Kind.ANSWER, about, stack, True, loader=loader, error=request.error)
        thread.ended = thread.open.pop()
        while thread.attempts and thread.attempts[-1].level > len(thread.open):
            thread.attempts.pop()
        if class_id is not None and found == name:
            request.class_id = self._census.answers[loader, name] = class_id
            if request.trigger not in _NOT_BY_THE_JVM and loader >= APP:
                thread.expected = partial(self._initiate, loader, class_id, stack)
            if request.trigger is Trigger.RESOLUTION and not self._census.classes[class_id].library:
                journal.note_inherited(stack)

    def on_repeats(self, loader: str, name: str, count: str) -> None:
        if (position := self._last_request.get((int(loader), name))) is not None:
            events = self._journal.events
            events[position] = replace(events[position], folded=int(count))

    def on_library(
        self, loader: str, name: str, module: str, interface: str, parent: str, interfaces: str
    ) -> None:
        supertypes = parent or None, tuple(interfaces.split(";")[:-1])
        info = ClassInfo(name, int(loader), True, module or None, interface == "true", *supertypes)
        self._libraries[info.loader, name] = info

    def find(self, loader: int, name: str) -> int | None:
        """The JDK's classes are listed only once an event is about them."""
        info = self._libraries.get((loader, name))
        return self._census.library(info) if info else self._census.ids.get((loader, name))

    def on_initiated(self, loader: str, *pairs: str) -> None:
        for name, definer in sorted(zip(pairs[1::2], pairs[::2], strict=True)):
            ours = name in _ASKED_FOR_BY_THE_AGENT or name.startswith("jvmlab.hotspot.")
            if not ours and (class_id := self.find(int(definer), name)) is not None:
                self._initiate(int(loader), class_id, NO_STACK)

    def _initiate(self, loader: int, class_id: int, stack: Stack) -> None:
        key = loader, class_id
        if self._census.classes[class_id].loader != loader and key not in self._initiated:
            self._initiated.add(key)
            self._journal.add(Kind.INITIATE, class_id, stack, loader=loader)

    # Definitions. The log tells of one too early: a duplicate or a constraint may yet undo it.

    def on_define(self, loader: str, name: str, origin: str, generated: str, *span: str) -> None:
        thread = self._journal.thread
        file, place = parsed(self.saved(*span)), place_of(origin) or None
        attempt = Attempt(int(loader), name, file, place, generated == "true", len(thread.open))
        thread.attempts.append(attempt)
        self._checked(attempt, Stage.FORMAT)

    def _checked(self, attempt: Attempt, stage: Stage) -> None:
        if self._journal.with_causes and not attempt.generated:
            request = self._journal.thread.request(attempt.name)
            stack = request.stack if request else NO_STACK
            about = attempt.name.rstrip("/") or None
            self._journal.add(Kind.VERIFY, about, stack, loader=attempt.loader, stage=stage)

    def transformed(self, loader: int, name: str, change: Transformation) -> None:
        """It comes before or after the note of the attempt, by the order of the agents."""
        self._transformations[self._journal.thread.id, loader, name].append(change)

    def on_hidden(self, text: str, module: str) -> None:
        attempt = self._journal.thread.attempts[-1]
        attempt.hidden_at, attempt.module = self._journal.stack(text), module or None

    def on_parsed(self, name: str, source: str, address: str) -> None:
        attempts = self._journal.thread.attempts
        if attempts and (last := attempts[-1]).hidden_at and name.startswith(last.name):
            attempts.pop()  # only the log tells a hidden class's full name
            last.name, last.address, last.origin = name, address, None
            self._load(last, last.hidden_at)
            return
        attempt = next((each for each in reversed(attempts) if each.name == name), None)
        if attempt:
            attempt.address = address
            if source == "__JVM_LookupDefineClass__":  # its code source is only that of its host
                attempt.origin = None
        if source in self._boot_path and (attempt is None or attempt.loader == BOOTSTRAP):
            # That loader is not written in Java, so nothing else tells of its definitions.
            if attempt:
                attempts.remove(attempt)
            file = attempt.file if attempt else parsed(self._from_boot_path(name, source))
            request = self._journal.thread.request(name)
            attempt = Attempt(BOOTSTRAP, name, file, source, False, 0, address)
            self._load(attempt, request.stack if request else NO_STACK)

    def _from_boot_path(self, name: str, source: str) -> bytes:
        entry, member = self._boot_path[source], f"{internal_name(name)}.class"
        with suppress(OSError, KeyError, zipfile.BadZipFile):
            if entry.is_dir():
                return (entry / member).read_bytes()
            with zipfile.ZipFile(entry) as jar:
                return jar.read(member)
        return b""

    def on_defined(self, text: str, loader: str, name: str, module: str) -> None:
        attempts = self._journal.thread.attempts
        while attempts:
            attempt = attempts.pop()
            if (attempt.loader, attempt.name) == (int(loader), name):
                attempt.module = module or None
                self._load(attempt, self._journal.stack(text))
                return

    def _load(self, attempt: Attempt, stack: Stack) -> None:
        journal = self._journal
        changes = self._transformations.pop((journal.thread.id, attempt.loader, attempt.name), [])
        versions = [change.version for change in changes if change.version]
        attempt.file = next((c.file for c in reversed(changes) if c.version), attempt.file)
        if attempt.file is None:
            return
        self._checked(attempt, Stage.METADATA)
        facts = attempt.name, attempt.loader, attempt.origin, attempt.module, attempt.generated
        class_id = self._census.define(attempt.file, *facts)
        if versions:
            self._census.revise(class_id, attempt.file, versions)
        for position in (change.position for change in changes if change.position is not None):
            journal.events[position] = replace(journal.events[position], class_id=class_id)
        self.at_address.pop(attempt.address, None)
        if not attempt.generated:
            self.at_address[attempt.address] = class_id
            self.unlinked[attempt.name].append(class_id)
            self._journal.add(Kind.LOAD, class_id, stack, loader=attempt.loader)

    def on_lambda(self, name: str, *span: str) -> None:
        self._journal.stacks.lambdas[name] = self.saved(*span)

    def on_unloading(self, address: str) -> None:
        if (class_id := self.at_address.pop(address, None)) is not None:
            info = self._census.classes[class_id]
            for known in (self._census.named[info.name], self.unlinked[info.name]):
                with suppress(ValueError):
                    known.remove(class_id)
            self._journal.add(Kind.UNLOAD, class_id, loader=info.loader)


def _is_traced(loader: int, trigger: Trigger, stack: Stack) -> bool:
    """What the JDK asks of its own loaders for its own needs is not."""
    if loader >= APP:
        return True
    asks = trigger in (Trigger.FOR_NAME, Trigger.LOAD_CLASS)
    return asks and stack.at is not None and stack.via in _ASKED_BY_PROGRAM


def _trigger_in_code(frame: Frame, name: str) -> Trigger:
    """Either the code calls the loader, or the JVM does, for the instruction that it is at."""
    if frame.file is None:  # the JDK's code, unless it was generated beside the program's
        is_beside = "/" in frame.class_name and frame.loader >= APP
        return Trigger.RESOLUTION if is_beside else Trigger.LOAD_CLASS
    references = list(frame.references())
    if any(named == name for _, named, _ in references):
        return Trigger.RESOLUTION
    if any(ref and ref.name == "loadClass" for _, _, ref in references):
        return Trigger.LOAD_CLASS
    host = pool_index(frame.file.attributes, "NestHost")
    hosts = {host and binary_name(frame.file.pool.text(host))}
    hosts |= {named.partition("$")[0] for _, named, ref in references if ref}
    uses_member = any(ref for _, _, ref in references)
    return Trigger.NEST_HOST if uses_member and name in hosts else Trigger.RESOLUTION
