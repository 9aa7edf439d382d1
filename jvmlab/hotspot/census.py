"""The loaders and classes of a run on HotSpot, as a Trace lists them."""

from __future__ import annotations

import os
import re
import struct
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

from jvmlab.classfile.attributes import source_file
from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.parser import parse
from jvmlab.classfile.pool import MemberRef
from jvmlab.classfile.structure import Access, ClassFile
from jvmlab.trace.differences import Version
from jvmlab.trace.record import BOOTSTRAP, PLATFORM, ClassInfo, LoaderInfo
from jvmlab.trace.recording import unique_name

_BUILT_IN = "jdk.internal.loader.ClassLoaders$"
_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")


class Census:
    def __init__(self) -> None:
        self.loaders = [
            LoaderInfo("bootstrap", "", None),
            LoaderInfo("platform", f"{_BUILT_IN}PlatformClassLoader", BOOTSTRAP),
            LoaderInfo("app", f"{_BUILT_IN}AppClassLoader", PLATFORM),
        ]
        self.classes: list[ClassInfo] = []
        self.files: dict[int, ClassFile] = {}  # of the classes that the agent saw defined
        self.earlier: dict[int, list[tuple[int, ClassFile]]] = defaultdict(list)  # with versions
        self.named: dict[str, list[int]] = defaultdict(list)  # less those unloaded
        self.ids: dict[tuple[int, str], int] = {}  # by defining loader and name
        self.answers: dict[tuple[int, str], int] = {}  # the same, by the loader that was asked
        # As HotSpot's messages tell loaders apart: by name, or by identity hash.
        self.labels = {loader.name: number for number, loader in enumerate(self.loaders)}
        self._names = Counter(loader.name for loader in self.loaders)

    def add_loader(self, number: str, parent: str, type: str, name: str, hash: str) -> None:
        self.labels[hash] = int(number)
        name = unique_name(name or type.rpartition(".")[2], self._names)
        while len(self.loaders) <= int(number):  # a note may be lost to a full stack
            self.loaders.append(LoaderInfo(name, type, int(parent)))

    def set_path(self, loader: int, places: list[str]) -> None:
        self.loaders[loader] = replace(self.loaders[loader], path=tuple(places))

    def listed_loaders(self) -> tuple[LoaderInfo, ...]:
        """A loader that keeps its path to itself gets the places where it did find classes."""
        origins: dict[int, dict[str, None]] = defaultdict(dict)
        for info in self.classes:
            if info.origin:
                origins[info.loader][info.origin] = None
        listed = []
        for number, loader in enumerate(self.loaders):
            parents = {} if loader.parent is None else origins[loader.parent]
            found = tuple(origin for origin in origins[number] if origin not in parents)
            listed.append(replace(loader, path=loader.path or found))
        return tuple(listed)

    def define(
        self,
        file: ClassFile,
        name: str,
        loader: int,
        origin: str | None,
        module: str | None,
        generated: bool,
    ) -> int:
        info = ClassInfo(
            name=name,
            loader=loader,
            library=generated,
            module=module,
            interface=bool(file.access & Access.INTERFACE),
            superclass=file.superclass and binary_name(file.superclass),
            interfaces=tuple(map(binary_name, file.interfaces)),
            source_file=source_file(file),
            origin=origin,
            has_initializer=("<clinit>", "()V") in file.methods,
        )
        class_id = self._add(info)
        self.files[class_id] = file
        return class_id

    def revise(self, class_id: int, file: ClassFile, versions: Sequence[Version]) -> None:
        """The class goes on with another class file. Methods that are running keep the old one."""
        info = self.classes[class_id]
        if (old := self.files.get(class_id)) and old is not file:
            self.earlier[class_id].append((len(info.versions), old))
        self.files[class_id] = file
        self.classes[class_id] = replace(info, versions=(*info.versions, *versions))

    def library(self, info: ClassInfo) -> int:
        """A class that the agent did not see defined, which is listed when it is first met."""
        known = self.ids.get((info.loader, info.name))
        return self._add(info) if known is None else known

    def _add(self, info: ClassInfo) -> int:
        class_id = self.ids[info.loader, info.name] = len(self.classes)
        self.named[info.name].append(class_id)
        self.classes.append(info)
        return class_id

    def meaning(self, name: str | None, loader: int | None) -> int | None:
        """The class that the loader has under this name, or else its nearest ancestor has."""
        while name and loader is not None:
            key = loader, name
            if (found := self.ids.get(key, self.answers.get(key))) is not None:
                return found
            loader = self.loaders[loader].parent
        return None

    def superclass(self, class_id: int) -> int | None:
        info = self.classes[class_id]
        return None if info.interface else self.meaning(info.superclass, info.loader)

    def interfaces(self, class_id: int) -> Iterator[int]:
        """Those that it names itself and theirs, but not its superclass's."""
        seen, waiting = set(), [class_id]
        while waiting:
            if (each := waiting.pop()) not in seen:
                seen.add(each)
                if each != class_id:
                    yield each
                info = self.classes[each]
                found = (self.meaning(name, info.loader) for name in info.interfaces[::-1])
                waiting += (one for one in found if one is not None)

    def lineage(self, class_id: int | None) -> list[int]:
        """The class, and then its superclasses."""
        found: list[int] = []
        while class_id is not None and class_id not in found:
            found.append(class_id)
            class_id = self.superclass(class_id)
        return found

    def declarer(self, named: int, ref: MemberRef) -> int | None:
        """The class whose member a reference finds (JVMS 5.4.3.2 and 5.4.3.3), if we saw it."""
        key, lineage = (ref.name, ref.descriptor), self.lineage(named)
        is_field = not ref.descriptor.startswith("(")
        order = (each for one in lineage for each in (one, *self.interfaces(one)))
        for class_id in order if is_field else (*lineage, *order):
            file = self.files.get(class_id)
            if file and key in (file.fields if is_field else file.methods):
                return class_id
        return None


def parsed(data: bytes) -> ClassFile | None:
    """For bytes that the JVM may have refused, or that a full disk cut short."""
    try:
        return parse(data)
    except (struct.error, LookupError, ValueError, TypeError):
        return None


def place_of(url: str) -> str:
    """A local file's URL as its path."""
    if not url.startswith("file:") or url.startswith("file://"):
        return url
    path = unquote(url.removeprefix("file:"), errors="replace")
    return os.path.normpath(_DRIVE.sub("", path) if os.name == "nt" else path)
