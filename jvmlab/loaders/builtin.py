"""The bootstrap, platform and application loaders.

They search in Python. The JDK's own objects for them are made only when a program asks for one.
Their steps are recorded by the subclass in `traced`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from jvmlab.classfile.descriptors import binary_name, package_of
from jvmlab.classfile.structure import ClassFile
from jvmlab.engine.host import to_host
from jvmlab.engine.machine import Machine
from jvmlab.engine.stops import unsupported
from jvmlab.jdk.classpath import ClassPath
from jvmlab.jdk.places import Entry
from jvmlab.loaders.java_loader import class_of, urls_of
from jvmlab.loaders.module_contents import ModuleContents
from jvmlab.loaders.packages import ClassPathPackages
from jvmlab.loaders.stack_traces import add_loader_frames
from jvmlab.model import derivation
from jvmlab.model.classes import NO_FILE, JavaClass
from jvmlab.model.loaders import Loader
from jvmlab.model.modules import BootModule, Module
from jvmlab.model.runtime import Thrown, Value

SYSTEM_LOADER = "java.system.class.loader"
LOADERS = "jdk/internal/loader/ClassLoaders"


class BuiltinLoader(Loader):
    """Names have slashes here, and a loader that finds no class answers None."""

    TYPES: Mapping[str, str] = {  # the class of each one's object
        "platform": f"{LOADERS}$PlatformClassLoader",
        "app": f"{LOADERS}$AppClassLoader",
    }
    parent: BuiltinLoader | None
    built_in = True

    def __init__(self, vm: Machine, name: str, parent: Loader | None, path: Sequence[Path]) -> None:
        super().__init__(vm, name, binary_name(self.TYPES.get(name, "")), parent)
        self._vm = vm
        self.belongs_to_jdk = name in ("bootstrap", "platform")
        entries = [vm.launch.directory / entry for entry in path]
        if parent:
            self._class_path = ClassPath(entries, vm.feature, strict=False)
        else:  # HotSpot's own search reads no manifest, so it knows no releases of Java
            self._class_path = ClassPath(entries, 0, follow_manifests=False, strict=False)
        self._urls_known = len(path)
        self._contents: dict[str, ModuleContents] = {}
        self.known_object: Value = None
        self.class_path_packages = ClassPathPackages(vm, self)
        vm.on_close.append(self._class_path.close)
        vm.journal.loader_id(self)

    def load_class(self, name: str) -> JavaClass | None:
        """Parent delegation: what this loader has, then its parent's answer, then its own search.

        Since JDK 9, a class in a module of the boot layer is not looked for in that way.
        """
        if found := self.namespace.get(name):
            return found
        if module := self._vm.boot_layer.module_holding(package_of(name)):
            return self.load_from_module(module, name)
        if self.parent and (found := self.parent.load_class(name)):
            return found
        return self.find_class(name)

    def load_from_module(self, module: str, name: str) -> JavaClass | None:
        """Go straight to the module's loader. The bootstrap loader never asks another."""
        owner = owner_of(self._vm, module)
        if owner is self:
            return self.find_in_modules(name)
        return owner.load_class(name) if self.parent else None

    def find_in_modules(self, name: str) -> JavaClass | None:
        """This loader's own search, of the module path or the JDK's module image."""
        if found := self.namespace.get(name):
            return found
        if contents := self._contents_holding(name):
            if (data := contents.read(name + ".class")) is None:
                return None
            with self._defining(name):
                return derivation.define(self, name, data, contents.location)
        file = self._vm.image.class_file(name)
        return derivation.define_library(self, file) if file else None

    def find_class(self, name: str) -> JavaClass | None:
        """This loader's own search, of its class path."""
        found = self.class_path.find(name + ".class")
        if found is None:
            return None
        with self._defining(name):
            if self.class_path_packages.admit(name, found.place):
                return derivation.define(self, name, found.data, found.place.name)
            return self._define_in_java(name)

    def take_over(self, classes: dict[str, JavaClass]) -> None:
        """Classes that the loader of this name defined in an earlier run of the JVM."""
        self.namespace.update(classes)
        self.defined += [cls for cls in classes.values() if cls.file is not NO_FILE]
        places = {(cls.package, cls.origin): cls.name for cls in self.defined if cls.origin}
        for (package, _), name in places.items():
            if package and (found := self.class_path.find(name + ".class")):
                self.class_path_packages.admit(name, found.place)

    @contextmanager
    def _defining(self, name: str) -> Iterator[None]:
        thread = self._vm.thread
        thread.uninterruptible += 1  # in place of the lock that the JDK takes for the name
        try:
            yield
        except Thrown as thrown:
            add_loader_frames(self._vm, thrown, self, name)
            raise
        finally:
            thread.uninterruptible -= 1

    def _define_in_java(self, name: str) -> JavaClass | None:
        """The JDK's own code finds the class again, and checks signatures and seals."""
        vm = self._vm
        binary = vm.string(binary_name(name))
        return class_of(vm.call(self.object, "findClassOnClassPathOrNull", binary))

    @property
    def object(self) -> Value:
        if self.known_object is None and self.parent:
            self._vm.initialized(LOADERS)
        return self.known_object

    @property
    def has_object(self) -> bool:
        return self.known_object is not None

    @property
    def class_path(self) -> ClassPath:
        """With what the program has added to the object's `URLClassPath`, by reflection."""
        if self.known_object and (theirs := vars(self.known_object).get("ucp")):
            for url in urls_of(theirs, self._urls_known):
                self._urls_known += 1
                self._class_path.append(_entry_at(self._vm, url))
        return self._class_path

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(map(str, self.class_path.entries))

    def module_of(self, package: str) -> Module:
        name = self._vm.boot_layer.module_holding(package)
        if name and owner_of(self._vm, name) is self:
            return self.boot_module(name)
        return super().module_of(package)

    def named_module(self, name: str) -> Module | None:
        if self._vm.boot_layer.holds(name) and owner_of(self._vm, name) is self:
            return self.boot_module(name)
        return super().named_module(name)

    def boot_module(self, name: str) -> Module:
        if name not in self.modules:
            self.modules[name] = BootModule(name, self, self._vm.boot_layer)
        return self.modules[name]

    def defines(self, module: str) -> bool:
        return self._vm.image.loader_names.get(module, "app") == self.name

    def contents_of(self, module: str) -> ModuleContents:
        """Of a module from the module path."""
        if module not in self._contents:
            location = self._vm.boot_layer.own[module].location
            self._contents[module] = ModuleContents(self._vm, location)
        return self._contents[module]

    def _contents_holding(self, name: str) -> ModuleContents | None:
        packages = self._vm.boot_layer.own_packages
        module = packages.get(package_of(name)) if packages and self is self._vm.app else None
        return self.contents_of(module) if module else None

    def peek(self, name: str) -> ClassFile | None:
        if contents := self._contents_holding(name):
            data = contents.peek(name + ".class")
        else:
            found = self.class_path.find(name + ".class")
            data = found.data if found else None
        return derivation.preview(data, name, self._vm.feature) if data else None


def _entry_at(vm: Machine, url: str) -> Entry:
    from urllib.request import url2pathname

    scheme, _, rest = url.partition(":")
    is_jar = not url.endswith("/")
    if scheme == "http":
        return Entry(url, is_jar)
    if scheme != "file":
        raise unsupported(f"{scheme}: URLs on the application loader's path")
    return Entry(Path(to_host(vm, url2pathname(rest))), is_jar)


def owner_of(vm: Machine, module: str) -> BuiltinLoader:
    """The loader that defines a module of the boot layer."""
    loaders = cast("tuple[BuiltinLoader, ...]", (vm.bootstrap, vm.platform, vm.app))
    return next(each for each in loaders if module == "java.base" or each.defines(module))
