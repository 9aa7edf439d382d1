"""Makes a Trace of what a JVM has done so far."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.mentions import mentions
from jvmlab.classfile.structure import ClassFile
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Runtime
from jvmlab.trace.record import Mention, Trace

_MOST_CLASSES_READ = 300  # for mentions; the picture of a larger program is folded anyway


def snapshot(runtime: Runtime, sources: Mapping[str, str], **details: Any) -> Trace:
    journal = runtime.journal
    journal.update()
    own = [
        cls
        for loader in runtime.loaders
        for cls in loader.defined
        if not cls.library and cls.id is not None and not journal.brief
    ]
    found = [
        Mention(binary_name(name), cls.id or 0, constant)
        for cls in own[:_MOST_CLASSES_READ]
        for name, constant in mentions(
            cls.file, _peeker(cls.loader), sources.get(binary_name(cls.file.name))
        )
    ]
    return Trace(
        events=tuple(journal.events),
        loaders=tuple(journal.loaders),
        classes=tuple(journal.classes),
        mentions=tuple(found),
        modules=journal.modules,
        dropped=journal.dropped,
        **details,
    )


def _peeker(start: Loader) -> Callable[[str], ClassFile | None]:
    def peek(name: str) -> ClassFile | None:
        loader: Loader | None = start
        while loader and not name.startswith("java/"):
            if cls := loader.namespace.get(name):
                return None if cls.library else cls.file
            if file := loader.peek(name):
                return file
            loader = loader.parent
        return None

    return peek
