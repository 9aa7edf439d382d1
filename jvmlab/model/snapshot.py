"""Makes a Trace of what a JVM has done so far."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain
from typing import Any

from jvmlab.classfile.descriptors import binary_name, internal_name
from jvmlab.classfile.mentions import MOST_CLASSES_READ, mentions
from jvmlab.classfile.structure import ClassFile
from jvmlab.model.classes import JavaClass
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Runtime
from jvmlab.trace.prefix import Prefix
from jvmlab.trace.record import Mention, Trace


class Mentions:
    """Each of the program's classes is read once, and again when one that it lacked is defined."""

    def __init__(self) -> None:
        self._by_class: dict[int, list[Mention]] = {}
        self._lacking: dict[str, set[int]] = defaultdict(set)  # by the name that was not found
        self._seen = 0  # of the journal's classes
        self._all: tuple[Mention, ...] = ()

    def up_to_date(self, runtime: Runtime, sources: Mapping[str, str]) -> tuple[Mention, ...]:
        new = list(enumerate(runtime.journal.classes[self._seen :], self._seen))
        self._seen += len(new)
        own = [class_id for class_id, info in new if not info.library]
        wanted = set(own[: MOST_CLASSES_READ - len(self._by_class)])
        wanted.update(*(self._lacking.pop(internal_name(info.name), ()) for _, info in new))
        if wanted:
            for cls in [c for loader in runtime.loaders for c in loader.defined if c.id in wanted]:
                self._read(cls, cls.id or 0, sources.get(binary_name(cls.file.name)))
            self._all = tuple(chain.from_iterable(self._by_class.values()))
        return self._all

    def _read(self, cls: JavaClass, class_id: int, source: str | None) -> None:
        def peek(name: str) -> ClassFile | None:
            loader: Loader | None = cls.loader
            while loader and not name.startswith("java/"):
                if known := loader.namespace.get(name):
                    return None if known.library else known.file
                if file := loader.peek(name):
                    return file
                loader = loader.parent
            if loader is None:
                self._lacking[name].add(class_id)
            return None

        found = mentions(cls.file, peek, source)
        self._by_class[class_id] = [Mention(binary_name(name), class_id, c) for name, c in found]


def snapshot(
    runtime: Runtime, sources: Mapping[str, str], earlier: Mentions | None, **details: Any
) -> Trace:
    """`earlier` is for a JVM that goes on running, whose events are then not copied."""
    journal = runtime.journal
    journal.update()
    found = () if journal.brief else (earlier or Mentions()).up_to_date(runtime, sources)
    return Trace(
        events=Prefix(journal.events) if earlier else tuple(journal.events),
        loaders=tuple(journal.loaders),
        classes=tuple(journal.classes),
        mentions=found,
        modules=journal.modules,
        dropped=journal.dropped,
        **details,
    )
