"""The classes and resources in a module from the module path."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from jvmlab.common.lazy import lazy
from jvmlab.engine.host import to_java
from jvmlab.engine.machine import Machine
from jvmlab.jdk.classpath import ClassPath
from jvmlab.model.runtime import Value

FINDER = "java/lang/module/ModuleFinder"
_DESCRIPTOR = "java/lang/module/ModuleDescriptor"
_REFERENCES = "jdk/internal/module/ModuleReferences"


def path_object(vm: Machine, path: Path | str) -> Value:
    file = vm.new("java/io/File", "(Ljava/lang/String;)V", vm.string(to_java(vm, str(path))))
    return vm.call(file, "toPath")


def finder_of(vm: Machine, entries: Iterable[Path | str]) -> Value:
    paths = [path_object(vm, entry) for entry in entries]
    return vm.call_static(FINDER, "of", vm.array("java/nio/file/Path", paths))


class ModuleContents:
    """Classes are read in Python. The JDK's `ModuleReader` is made when a resource is there."""

    def __init__(self, vm: Machine, location: str) -> None:
        self._vm = vm
        self.location = location
        self._files = ClassPath([Path(location)], vm.feature, follow_manifests=False, strict=False)
        vm.on_close.append(self._files.close)

    def peek(self, name: str) -> bytes | None:
        found = self._files.find(name)
        return found.data if found else None

    def read(self, name: str) -> bytes | None:
        """The JDK's code checks a file of a signed jar, and throws if it has been changed."""
        found = self._files.find(name)
        if found and found.place.is_signed:
            self._vm.call(self.open(name), "readAllBytes")
        return found.data if found else None

    def open(self, name: str) -> Value:
        return self._ask("open", name)

    def url(self, name: str) -> Value:
        uri = self._ask("find", name)
        return uri and self._vm.call(uri, "toURL")

    def _ask(self, method: str, name: str) -> Value:
        vm = self._vm
        if not self._files.urls(name):
            return None
        return vm.call(self._reader, method, vm.string(name)).value

    @lazy
    def _reader(self) -> Value:
        vm = self._vm
        unread = vm.allocate(vm.initialized(_DESCRIPTOR))  # a reader has no use for it
        attributes = vm.allocate(vm.initialized("jdk/internal/module/ModuleInfo$Attributes"))
        attributes.descriptor = unread
        make = "newExplodedModule" if Path(self.location).is_dir() else "newJarModule"
        path = path_object(vm, self.location)
        return vm.call(vm.call_static(_REFERENCES, make, attributes, None, path), "open")
