"""The java.lang.Module objects of the loaders' modules."""

from __future__ import annotations

from jvmlab.engine.machine import Machine
from jvmlab.engine.values import Instance, chars_of
from jvmlab.loaders.builtin import owner_of
from jvmlab.loaders.java_loader import loader_of
from jvmlab.model.modules import Module
from jvmlab.model.runtime import Value


def object_of(vm: Machine, module: Module) -> Value:
    if module.object is None:
        if module.name is not None:
            this = vm.allocate(vm.initialized("java/lang/Module"))
            this.name = vm.intern(module.name)
            this.enableNativeAccess = module.loader.belongs_to_jdk
        elif module.loader is vm.bootstrap:
            this = vm.static("jdk/internal/loader/BootLoader", "UNNAMED_MODULE").value
        else:
            this = module.loader.object.unnamedModule
        this._module = module
        module.object = module.object or this
    return module.object


def module_of(vm: Machine, this: Instance) -> Module:
    return this._module or loader_of(vm, this.loader).unnamed_module


def named(vm: Machine, name: str) -> Value:
    """The object for a module of the boot layer."""
    return object_of(vm, owner_of(vm, name).boot_module(name))


def bucket_of(entries: int, name: str) -> int:
    """The place of a module's name in a Java hash map with so many entries.

    The JDK keeps modules in such maps, so this is the order of providers and of resources.
    """
    buckets, code = 16, 0
    while entries > buckets * 3 // 4:
        buckets *= 2
    for unit in chars_of(name):
        code = (31 * code + unit) & 0xFFFFFFFF
    return (code ^ code >> 16) % buckets
