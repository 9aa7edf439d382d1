"""The built-in loaders as JDK 8 had them, over the class library of a later JDK.

The extension and application loaders are real URLClassLoaders here, of the classes in
`jvmlab.jdk.layout8`, and they delegate in Java like any other.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.module_info import ModuleInfo
from jvmlab.engine.machine import Machine
from jvmlab.jdk import boot_layer, layout8
from jvmlab.loaders.java_loader import call_load_class, url_places
from jvmlab.loaders.traced import TracedLoader
from jvmlab.model import derivation
from jvmlab.model.classes import JavaClass
from jvmlab.model.hotspot.wording8 import Wording8
from jvmlab.model.runtime import Thrown

EXTENSION = "sun/misc/Launcher$ExtClassLoader"


class _Loader(TracedLoader):
    TYPES: Mapping[str, str] = {"extension": EXTENSION, "app": "sun/misc/Launcher$AppClassLoader"}

    def defines(self, module: str) -> bool:
        return self.name == ("extension" if module in layout8.EXTENSIONS else "bootstrap")


class _Bootstrap(_Loader):
    def find_in_modules(self, name: str) -> JavaClass | None:
        if name.startswith("sun/misc/") and name not in self.namespace:
            file = layout8.class_files(self._vm.jdk).get(name)
            if file:
                return derivation.define_library(self, file)
        return super().find_in_modules(name)


class _UrlLoader(_Loader):
    @property
    def path(self) -> tuple[str, ...]:
        return url_places(self.known_object) if self.has_object else super().path

    def load_or_none(self, name: str) -> JavaClass | None:
        try:
            return self.namespace.get(name) or self.answer(name)
        except Thrown as thrown:
            if thrown.is_a("java/lang/ClassNotFoundException"):
                return None
            raise

    def answer(self, name: str) -> JavaClass | None:
        return call_load_class(self._vm, self.object, binary_name(name))

    def throw_not_found(self, name: str) -> JavaClass | None:
        return self.answer(name)


class _OpenLayer(boot_layer.BootLayer):
    """JDK 8 had no modules to keep a program out."""

    def info(self, module: str) -> ModuleInfo:
        return replace(super().info(module), is_open=True)


def install(vm: Machine) -> None:
    vm.wording = Wording8(vm.feature)
    vm.boot_layer = _OpenLayer(vm.image)
    vm.bootstrap = _Bootstrap(vm, "bootstrap", None, vm.launch.boot_class_path)
    vm.platform = _UrlLoader(vm, "extension", vm.bootstrap, ())
    vm.app = _UrlLoader(vm, "app", vm.platform, vm.launch.class_path)
