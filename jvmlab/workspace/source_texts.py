"""Gives a trace the text of the cells that its classes came from."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from jvmlab.trace.record import ClassInfo, Trace
from jvmlab.workspace.module_source import without_module

if TYPE_CHECKING:
    from jvmlab.workspace.catalogue import Entry


class SourceTexts:
    """For the traces of one JVM. Two texts under one file name are told apart."""

    def __init__(self) -> None:
        self.classes: list[ClassInfo] = []
        self._texts: dict[str, str] = {}

    def add(self, info: ClassInfo, entry: Entry | None, catalogue: Iterable[Entry]) -> None:
        """The JVM's next class, with its entry. An agent may have put in other entries' bytes."""
        file = info.source_file
        if file and entry and (name := self._name_of(file, entry)) != file:
            info = replace(info, source_file=name)
        if file and info.versions:
            made = {zlib.crc32(e.data): e for e in catalogue if without_module(e.name) == info.name}
            versions = (
                replace(v, source_file=self._name_of(file, made[v.checksum]))
                if v.checksum in made
                else v
                for v in info.versions
            )
            info = replace(info, versions=tuple(versions))
        self.classes.append(info)

    def _name_of(self, file: str, entry: Entry) -> str:
        name, copies = file, 1
        while self._texts.setdefault(name, entry.origin.text) != entry.origin.text:
            copies += 1
            name = f"{file} ({copies})"
        return name

    def put_in(self, trace: Trace) -> Trace:
        return replace(trace, classes=tuple(self.classes), sources=dict(self._texts))
