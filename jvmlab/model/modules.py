"""Run-time modules (JVMS 5.3.6): which modules each reads, and which packages it exports.

The JVM resolves no modules. The JDK's code for layers does, and then tells the JVM of each module,
and of each read and export. For the boot layer, the model looks those up when they are needed.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakSet

from jvmlab.classfile.module_info import ModuleInfo
from jvmlab.common.lazy import lazy
from jvmlab.jdk.boot_layer import BootLayer

if TYPE_CHECKING:
    from jvmlab.model.loaders import Loader
    from jvmlab.model.runtime import Value


class Every(Enum):
    MODULE = auto()
    UNNAMED_MODULE = auto()


class Module:
    """A named module, or with no name, the unnamed module of a loader."""

    object: Value = None  # the java.lang.Module, once Java code has asked for it
    version: str | None = None
    is_open = False  # an automatic module is too
    of_jdk = False  # whether it is from the JDK's image

    def __init__(self, name: str | None, loader: Loader) -> None:
        self.name = name
        self.loader = loader

    # Neither table keeps the other module from being unloaded.

    @lazy
    def added_reads(self) -> WeakSet[Module | Every]:
        return WeakSet()

    @lazy
    def added_exports(self) -> WeakKeyDictionary[Module | Every, set[str]]:
        """To the JVM, a package that is opened is exported."""
        return WeakKeyDictionary()

    def reads(self, other: Module) -> bool:
        if self.name is None or other is self or other.name == "java.base":
            return True
        return self.declares_read(other) or any(each in self.added_reads for each in other.groups)

    def exports(self, package: str, reader: Module) -> bool:
        if self.name is None or reader is self or self.is_open:
            return True
        return self.declares_export(package, reader) or any(
            package in self.added_exports.get(each, ()) for each in reader.groups
        )

    @property
    def groups(self) -> tuple[Module | Every, ...]:
        """The targets of a read or an export that take in this module."""
        return (self, Every.MODULE) if self.name else (self, Every.MODULE, Every.UNNAMED_MODULE)

    def declares_read(self, other: Module) -> bool:
        return False

    def declares_export(self, package: str, reader: Module) -> bool:
        return False


class BootModule(Module):
    """A module of the boot layer: one of the JDK's, or one from the module path."""

    name: str

    def __init__(self, name: str, loader: Loader, layer: BootLayer) -> None:
        super().__init__(name, loader)
        self._layer = layer
        self.of_jdk = name not in layer.own

    @lazy
    def info(self) -> ModuleInfo:
        return self._layer.info(self.name)

    @lazy
    def version(self) -> str | None:
        return self.info.version

    @lazy
    def is_open(self) -> bool:
        return self.info.is_open or self.info.is_automatic

    def declares_read(self, other: Module) -> bool:
        if other.name is None:
            return self.info.is_automatic
        return isinstance(other, BootModule) and other.name in self._layer.reads(self.name)

    def declares_export(self, package: str, reader: Module) -> bool:
        return _grants(self.info.exports, package, reader) or self.declares_open(package, reader)

    def declares_open(self, package: str, reader: Module) -> bool:
        return _grants(self.info.opens, package, reader)


def _grants(directives: Mapping[str, list[str]], package: str, reader: Module) -> bool:
    """The names after `to` are of the same layer: no module of a later layer is meant."""
    names = directives.get(package)
    return names == [] or (isinstance(reader, BootModule) and reader.name in (names or ()))


def define(module: Module, packages: Collection[str]) -> None:
    """Give a loader a named module. Each of a loader's packages is in just one of its modules."""
    loader, name = module.loader, module.name or ""
    runtime = loader.runtime
    check_package_names(loader, packages)
    if loader.named_module(name):
        raise runtime.error("java/lang/IllegalStateException", runtime.wording.module_exists(name))
    in_use = {cls.package for cls in loader.defined}
    for package in packages:
        holder = loader.module_of(package)
        if holder.name or package in in_use:
            message = runtime.wording.package_taken(package, name, holder.name)
            raise runtime.error("java/lang/IllegalStateException", message)
    loader.modules[name] = module
    loader.packages.update(dict.fromkeys(packages, module))


def check_package_names(loader: Loader, packages: Collection[str]) -> None:
    runtime = loader.runtime
    for package in packages:
        if package.partition("/")[0] == "java" and not loader.belongs_to_jdk:
            message = runtime.wording.prohibited_module_package(loader, package)
            raise runtime.error("java/lang/IllegalArgumentException", message)
