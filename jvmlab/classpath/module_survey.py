"""Finds the modules that a run did not resolve: on its module path, its class path, or nearby."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from jvmlab.classfile.descriptors import binary_name, internal_name, package_of
from jvmlab.classfile.module_info import module_info
from jvmlab.classfile.parser import parse
from jvmlab.classpath.listings import MOST_JARS, Listing, Listings
from jvmlab.jdk import boot_layer
from jvmlab.jdk.image import Image
from jvmlab.jdk.manifest import parse_manifest
from jvmlab.jdk.module_graph import declaration_of
from jvmlab.trace.findings import BadPath, Copy, Flaw, FoundModule, Where
from jvmlab.trace.modules import Declaration, Directive, ModuleGraph, ModuleKind
from jvmlab.trace.record import APP, Trace

_DESCRIPTOR = "module-info.class"
_SERVICES = "META-INF/services/"
_MOST_HIDDEN = 24
_MALFORMED = (ValueError, LookupError, struct.error, StopIteration, TypeError, AttributeError)


class ModuleSurvey:
    """`look_nearby` says whether something went wrong, so that files off the paths may matter."""

    def __init__(self, trace: Trace, listings: Listings, image: Image, look_nearby: bool) -> None:
        self._graph = trace.modules or ModuleGraph()
        self._listings, self._image, self._look_nearby = listings, image, look_nearby
        self.has_layers = any(layer.modules for layer in self._graph.layers)
        self._resolved = {
            os.path.realpath(local): module.declaration.name
            for layer in self._graph.layers
            for module in layer.modules
            if (local := listings.local(module.declaration.location or "\0"))
        }

    def found(
        self, names: Collection[str], services: Collection[str], copies: Collection[Copy]
    ) -> Iterator[FoundModule]:
        """All on the module path. Of the others, those with these names, services or classes."""
        holders = {copy.entry for copy in copies}
        for module in self._others.values():
            declared = module.declaration
            is_explicit = declared.kind is not ModuleKind.AUTOMATIC
            provides = any(each.subject in services for each in declared.provides)
            is_wanted = is_explicit and (provides or declared.location in holders)
            if module.where is Where.MODULE_PATH or declared.name in names or is_wanted:
                yield module
        for name in sorted(set(names).intersection(self._image.modules)):
            declared = declaration_of(boot_layer.info_of(self._image, name), None)
            yield FoundModule(replace(declared, packages=()), Where.JDK)

    def bad_entries(self) -> Iterator[BadPath]:
        for entry in self._graph.path:
            if not _modules_in(self._listings.local(entry)):
                yield BadPath(entry, Flaw.NO_MODULE)

    def with_module(self, copy: Copy) -> Copy:
        """Names the resolved module that a copy is in."""
        name = None if copy.in_jdk else self._resolved.get(os.path.realpath(copy.entry))
        return replace(copy, module=name) if name else copy

    def unresolved_copies(self, name: str) -> Iterator[Copy]:
        for listing in self.on_module_path():
            if listing.read(f"{internal_name(name)}.class"):
                yield Copy(name, listing.place.name, in_folder=listing.is_folder)

    def on_module_path(self) -> list[Listing]:
        """The modules that were not resolved."""
        return [each for each, found in self._others.items() if found.where is Where.MODULE_PATH]

    def hidden(self) -> Iterator[Copy]:
        """The classes on the class path whose packages belong to the boot layer's modules."""
        modules = self._graph.layers[0].modules if self._graph.layers else ()
        owners = {p: m.declaration.name for m in modules for p in m.declaration.packages}
        copies = (
            Copy(binary_name(file[:-6]), listing.place.name, APP, module=owners[package])
            for listing in (self._class_path if owners else ())
            for file in listing.files
            if file.endswith(".class") and (package := binary_name(package_of(file))) in owners
        )
        return islice(copies, _MOST_HIDDEN)

    @cached_property
    def _class_path(self) -> list[Listing]:
        on_app = (listing for loader, listing in self._listings.on_paths if loader == APP)
        return [each for each in on_app if os.path.realpath(each.place.name) not in self._resolved]

    @cached_property
    def _others(self) -> dict[Listing, FoundModule]:
        seen = set(self._resolved)
        found = {}
        for where, listing in self._candidates():
            if (real := os.path.realpath(listing.place.name)) not in seen:
                seen.add(real)
                if declared := _declaration(listing, where):
                    found[listing] = FoundModule(declared, where)
        return found

    def _candidates(self) -> Iterator[tuple[Where, Listing]]:
        listings = self._listings
        files = (file for entry in self._graph.path for file in _modules_in(listings.local(entry)))
        for file in islice(
            (f for f in files if os.path.realpath(f) not in self._resolved), MOST_JARS
        ):
            if listing := listings.open(file):
                yield Where.MODULE_PATH, listing
        if not self._look_nearby:
            return
        yield from ((Where.CLASS_PATH, listing) for listing in self._class_path)
        for folder in listings.folders_nearby:
            for name in folder.named(_DESCRIPTOR)[:MOST_JARS]:
                home = Path(folder.place.name, name).parent
                if listings.is_off_paths(home) and (listing := listings.open(home)):
                    yield Where.NEARBY, listing
        yield from ((Where.NEARBY, jar) for jar in listings.jars_nearby)


def _modules_in(entry: Path | None) -> list[Path]:
    """An entry of a module path is a module, or a folder of modules."""
    if entry is None or entry.is_file() or (entry / _DESCRIPTOR).is_file():
        return [entry] if entry else []
    with suppress(OSError):
        inside = sorted(entry.iterdir())
        return [p for p in inside if p.suffix == ".jar" or os.path.isfile(p / _DESCRIPTOR)]
    return []


def _declaration(listing: Listing, where: Where) -> Declaration | None:
    """A plain jar is described as the automatic module that it is, or would be."""
    declared = None
    if data := listing.read(_DESCRIPTOR):
        with suppress(*_MALFORMED):
            declared = declaration_of(module_info(parse(data)), listing.place.name)
    elif not listing.is_folder:
        declared = Declaration(
            _automatic_name(listing), ModuleKind.AUTOMATIC, None, listing.place.name
        )
    if declared is None or where is not Where.MODULE_PATH:
        return declared
    if declared.kind is ModuleKind.AUTOMATIC:
        declared = replace(declared, provides=tuple(_listed_providers(listing)))
    packages = (binary_name(p) for p in listing.packages if p and not p.startswith("META-INF"))
    return replace(declared, packages=tuple(sorted(packages)))


def _automatic_name(jar: Listing) -> str:
    """As the documentation of `ModuleFinder.of` has it."""
    headers = {} if jar.place.manifest_fault else parse_manifest(jar.place.manifest_data, "")
    stem = re.split(r"-\d+(?:\.|$)", Path(jar.place.name).name.removesuffix(".jar"))[0]
    return headers.get("automatic-module-name") or re.sub(r"[^A-Za-z0-9]+", ".", stem).strip(".")


def _listed_providers(jar: Listing) -> Iterator[Directive]:
    for file in jar.files:
        if file.startswith(_SERVICES) and (data := jar.read(file)):
            lines = data.decode("utf-8", "replace").splitlines()[:100]
            names = (line.partition("#")[0].strip() for line in lines)
            yield Directive(file.removeprefix(_SERVICES), tuple(filter(None, names)))
