"""java.lang.Module. For the boot layer's modules, its tables are empty, and the model answers."""

from __future__ import annotations

from jvmlab.classfile.descriptors import internal_name
from jvmlab.engine.bodies import BYTECODE, lazy_field, native, returns, shortcut
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import mirrored, optional_text, text_of
from jvmlab.loaders.java_loader import loader_of
from jvmlab.loaders.modules import module_of
from jvmlab.model import modules
from jvmlab.model.modules import BootModule, Every, Module
from jvmlab.model.runtime import Value

_MODULE = "java/lang/Module"

returns(None, "jdk/internal/loader/BootLoader.setBootLoaderUnnamedModule0")


@lazy_field(f"{_MODULE}.loader")
def loader(vm: Machine, this: Value) -> Value:
    return module_of(vm, this).loader.object


@shortcut(f"{_MODULE}.implIsExportedOrOpen")
def is_exported(vm: Machine, this: Value, name: Value, other: Value, open_: int) -> Value:
    module, reader = module_of(vm, this), module_of(vm, other)
    if not isinstance(module, BootModule):
        return BYTECODE
    if "/" in text_of(name):
        return False
    package = internal_name(text_of(name))
    if reader is module or module.is_open:
        return package in module.info.packages
    if (module.declares_open if open_ else module.declares_export)(package, reader):
        return True
    if not module.added_exports:  # only the JDK's table tells an added `opens` from an `exports`
        return False
    ending = "Opened" if vm.feature >= 25 else "Open"
    return vm.call(this, "isReflectivelyExportedOr" + ending, name, other, open_)


@shortcut(f"{_MODULE}.canRead")
def can_read(vm: Machine, this: Value, other: Value) -> Value:
    module = module_of(vm, this)
    is_known = (
        isinstance(module, BootModule) and other and module.declares_read(module_of(vm, other))
    )
    return True if is_known else BYTECODE


@shortcut(f"{_MODULE}.canUse")
def can_use(vm: Machine, this: Value, service: Value) -> Value:
    module = module_of(vm, this)
    uses = module.info.uses if isinstance(module, BootModule) else ()
    return True if service and mirrored(service).name in uses else BYTECODE


@native(f"{_MODULE}.defineModule0")
def define_module(
    vm: Machine, this: Value, is_open: int, version: Value, location: Value, packages: Value
) -> None:
    """For a module of a layer that the program makes, or one that the JDK makes for proxies."""
    module = Module(text_of(this.name), loader_of(vm, this.loader))
    module.object, module.is_open, module.version = this, bool(is_open), optional_text(version)
    modules.define(module, [internal_name(text_of(name)) for name in packages.data])
    this._module = module


@native(f"{_MODULE}.addReads0")
def add_reads(vm: Machine, this: Value, other: Value) -> None:
    module_of(vm, this).added_reads.add(module_of(vm, other) if other else Every.UNNAMED_MODULE)


def _export(vm: Machine, this: Value, package: Value, to: Module | Every) -> None:
    module_of(vm, this).added_exports.setdefault(to, set()).add(internal_name(text_of(package)))


@native(f"{_MODULE}.addExports0")
def add_exports(vm: Machine, this: Value, package: Value, reader: Value) -> None:
    _export(vm, this, package, module_of(vm, reader))


@native(f"{_MODULE}.addExportsToAll0")
def add_exports_to_all(vm: Machine, this: Value, package: Value) -> None:
    _export(vm, this, package, Every.MODULE)


@native(f"{_MODULE}.addExportsToAllUnnamed0")
def add_exports_to_unnamed(vm: Machine, this: Value, package: Value) -> None:
    _export(vm, this, package, Every.UNNAMED_MODULE)
