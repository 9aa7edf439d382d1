"""The layers and modules of a run on HotSpot, from the notes that Layers.java writes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from jvmlab.hotspot.census import place_of
from jvmlab.hotspot.journal import Journal
from jvmlab.hotspot.records import ITEM
from jvmlab.jdk.launch import AddedReads, Grant, Launch
from jvmlab.jdk.module_graph import graph_of
from jvmlab.trace.events import Kind
from jvmlab.trace.modules import (
    Declaration,
    DefinedModule,
    Directive,
    Edge,
    LayerInfo,
    ModuleGraph,
    ModuleId,
    ModuleKind,
    Relation,
    Requirement,
)

T = TypeVar("T")
_GRANTING = ("Module.add", "ModuleLayer$Controller.add", "InstrumentationImpl.redefineModule")


class Modules:
    """Each kind of record is handled by the method of its name, with `on_` before it."""

    def __init__(self, journal: Journal, directory: Path, *options: str) -> None:
        path, main, added, reads, exports, opens = options
        self._journal = journal
        self._layers: list[LayerInfo] = []
        self._modules: list[DefinedModule] = []  # of the layer that is being noted
        self._launch = Launch(
            directory=directory,
            module_path=tuple(map(Path, path.split(os.pathsep))) if path else (),
            main_module=main or None,
            add_modules=tuple(name for value in _items(added) for name in value.split(",")),
            add_reads=tuple(_well_formed(AddedReads.read, _items(reads))),
            add_exports=tuple(_well_formed(Grant.read, _items(exports))),
            add_opens=tuple(_well_formed(Grant.read, _items(opens))),
        )

    def graph(self) -> ModuleGraph:
        return graph_of(self._launch, self._layers)

    def on_module(self, id: str, kind: str, version: str, location: str, *lists: str) -> None:
        packages, requires, exports, opens, uses, provides, reads = lists
        module = _module(id)
        declaration = Declaration(
            name=module.name or "",
            kind=ModuleKind(kind),
            version=version or None,
            location=place_of(location) or None,
            packages=tuple(sorted(_items(packages))),
            requires=tuple(
                Requirement(name, "TRANSITIVE" in modifiers, "STATIC" in modifiers)
                for name, *modifiers in _rows(requires)
            ),
            exports=tuple(Directive(name, tuple(sorted(to))) for name, *to in _rows(exports)),
            opens=tuple(Directive(name, tuple(sorted(to))) for name, *to in _rows(opens)),
            uses=tuple(sorted(_items(uses))),
            provides=tuple(Directive(name, tuple(classes)) for name, *classes in _rows(provides)),
        )
        read = sorted(map(_module, _items(reads)), key=lambda each: (each.name, each.loader))
        self._modules.append(DefinedModule(declaration, module.loader or 0, tuple(read)))

    def on_layer(self, parents: str, jdk: str) -> None:
        modules = tuple(sorted(self._modules, key=lambda module: module.declaration.name))
        numbers = tuple(map(int, _items(parents)))
        self._layers.append(LayerInfo(numbers, modules, tuple(sorted(_items(jdk)))))
        self._modules = []

    def on_layer_made(self, text: str, number: str) -> None:
        self._journal.add(Kind.LAYER, None, self._journal.stack(text), True, subject=number)

    def on_grant(self, text: str, relation: str, source: str, target: str, subject: str) -> None:
        """The JDK's own grants, as for a proxy, are left out."""
        stack = self._journal.stack(text)
        if stack.at and (stack.via or "").startswith(_GRANTING):
            to = _module(target) if target else None
            edge = Edge(Relation(relation), _module(source), to, subject or None)
            self._journal.add(Kind.GRANT, None, stack, edge=edge)


def _items(field: str) -> list[str]:
    return field.split(ITEM)[:-1]


def _rows(field: str) -> list[list[str]]:
    return sorted(item.split(";") for item in _items(field))


def _module(field: str) -> ModuleId:
    loader, _, name = field.partition(";")
    return ModuleId(name or None, int(loader))


def _well_formed(read: Callable[[str], T], values: Iterable[str]) -> Iterator[T]:
    """`java` lets some others pass, with a warning."""
    for value in values:
        with suppress(ValueError):
            yield read(value)
