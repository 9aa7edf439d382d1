"""What a `JVM` shares with the Python objects that stand for its loaders, classes and objects."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from jvmlab import workspace
from jvmlab.api.printing import Printer
from jvmlab.common.errors import grading
from jvmlab.engine import session
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import Instance
from jvmlab.loaders.java_loader import loader_of
from jvmlab.model.snapshot import Mentions
from jvmlab.trace.record import Outcome, Trace
from jvmlab.workspace.catalogue import Entry
from jvmlab.workspace.notices import StaleClasses
from jvmlab.workspace.source_texts import SourceTexts


class Handle:
    """What Python holds in place of a loader, a class or an object."""

    _bridge: Bridge
    _jvm: Any  # the `JVM`, which closes when nothing holds it
    _node: Any  # the model's loader, class or object


class Opaque:
    """Something that a loader may refer to without keeping all that it refers to in turn."""


@dataclass(eq=False, repr=False)
class Bridge(Opaque):
    vm: Machine
    jvm: Callable[[], object]  # a weak reference to the `JVM`
    handle_type: Callable[[object], type[Handle]]
    printer: Printer
    sources: dict[str, str]  # the Java text of each class, which `vm.launch` shares
    stale: StaleClasses
    outcome: Outcome = field(default_factory=Outcome)
    entered_by: int = 0  # the Python thread that called into the JVM last
    handles: WeakValueDictionary[int, Handle] = field(default_factory=WeakValueDictionary)
    mentions: Mentions = field(default_factory=Mentions)
    texts: SourceTexts = field(default_factory=SourceTexts)
    unchecked: list[Entry | None] = field(default_factory=list)  # new classes, perhaps stale

    def handle(self, node: Any) -> Any:
        """The one Python object that stands for a loader, a class or an object."""
        if isinstance(node, Instance):
            if node._class.name == "java/lang/Class":
                node = node._mirrored
            elif "java/lang/ClassLoader" in node._class.supertypes:
                node = loader_of(self.vm, node)
        handle = self.handles.get(id(node))
        if handle is None:
            self.adopt(handle := object.__new__(self.handle_type(node)), node)
        return handle

    def adopt(self, handle: Handle, node: object) -> None:
        handle._bridge, handle._jvm, handle._node = self, self.jvm(), node
        self.handles[id(node)] = handle

    def trace(self, outcome: Outcome | None = None) -> Trace:
        self.vm.journal.update()
        self._find_sources()
        trace = session.trace_of(self.vm, outcome or self.outcome, mentions=self.mentions)
        return self.texts.put_in(trace)

    def note_sources(self) -> None:
        """Note which cell each new class came from, since the cell may be edited later."""
        self._find_sources()
        print_notes(self.stale.among(self.unchecked))
        self.unchecked.clear()

    def _find_sources(self) -> None:
        catalogue = workspace.current().catalogue
        for info in self.vm.journal.classes[len(self.texts.classes) :]:
            self.unchecked.append(entry := catalogue.find(info))
            self.texts.add(info, entry, catalogue)
            if entry:
                self.sources[info.name] = entry.origin.text


def print_notes(notes: Iterable[str]) -> None:
    for note in () if grading() else notes:
        print(note)
