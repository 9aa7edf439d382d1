"""The boot layer and its descriptors. Each starts empty, and its fields are filled when read."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from jvmlab.classfile.descriptors import binary_name
from jvmlab.engine.bodies import BYTECODE, around, lazy_field, lazy_static, shortcut
from jvmlab.engine.dispatch import Function
from jvmlab.engine.machine import Machine
from jvmlab.engine.stops import unsupported
from jvmlab.engine.values import text_of
from jvmlab.loaders.descriptors import items_of
from jvmlab.loaders.module_contents import FINDER, finder_of
from jvmlab.loaders.modules import named
from jvmlab.loaders.resolver import ResolvingMachine, is_from_image
from jvmlab.model.runtime import Value

_LAYER, _DESCRIPTOR = "java/lang/ModuleLayer", "java/lang/module/ModuleDescriptor"
_OBJECT = "Ljava/lang/Object;"


@lazy_static("java/lang/System.bootLayer")
def make_layer(vm: Machine) -> Value:
    return vm.allocate(vm.cls(_LAYER))


@lazy_field("java/lang/Module.layer")
def the_layer(vm: Machine, module: Value = None) -> Value:
    return vm.static("java/lang/System", "bootLayer").value


@lazy_field(f"{_LAYER}.parents")
def parents(vm: Machine, this: Value) -> Value:
    empty = vm.call_static(_LAYER, "empty")
    return vm.call_static("java/util/List", f"of({_OBJECT})Ljava/util/List;", empty)


@lazy_field(f"{_LAYER}.cf")
def configuration(vm: Machine, this: Value) -> Value:
    """As the JDK's start-up makes one that needs no resolving: from what each module reads."""
    layer, reads = vm.boot_layer, vm.new("java/util/HashMap")
    for name in layer.names:
        vm.call(reads, "put", vm.intern(name), _set_of(vm, sorted(layer.reads(name))))
    signature = f"(L{FINDER};Ljava/util/Map;)V"
    return vm.new("java/lang/module/Configuration", signature, vm.service(_finder), reads)


def _finder(vm: Machine) -> Value:
    """It reads a module from the module path only when that, or a later one, is asked for."""
    system = vm.call_static(FINDER, "ofSystem")
    if not (own := vm.boot_layer.own):
        return system
    found = finder_of(vm, (each.location for each in own.values()))
    return vm.call_static(FINDER, "compose", vm.array(FINDER, [system, found]))


@lazy_field(f"{_LAYER}.nameToModule")
def modules_by_name(vm: Machine, this: Value) -> Value:
    table = vm.new("java/util/HashMap")
    for name in vm.boot_layer.names:
        vm.call(table, "put", vm.intern(name), named(vm, name))
    return table


@shortcut(f"{_LAYER}.findModule")
def find_module(vm: Machine, this: Value, name: Value) -> Value:
    if name is None or this is not the_layer(vm):
        return BYTECODE
    found = named(vm, text_of(name)) if vm.boot_layer.holds(text_of(name)) else None
    return vm.call_static("java/util/Optional", "ofNullable", found)


@lazy_field("java/lang/Module.descriptor")
def descriptor(vm: Machine, this: Value) -> Value:
    shell = vm.allocate(vm.initialized(_DESCRIPTOR))
    info = vm.boot_layer.info(text_of(this.name))
    shell.name, shell.open, shell.automatic = this.name, info.is_open, info.is_automatic
    return shell


@lazy_field(f"{_DESCRIPTOR}.packages")
def packages(vm: Machine, this: Value) -> Value:
    return _set_of(vm, vm.boot_layer.info(text_of(this.name)).packages)


@lazy_field(f"{_DESCRIPTOR}.uses")
def uses(vm: Machine, this: Value) -> Value:
    return _set_of(vm, vm.boot_layer.info(text_of(this.name)).uses)


def _set_of(vm: Machine, names: Iterable[str]) -> Value:
    items = vm.strings(map(binary_name, names))
    return vm.call_static("java/util/Set", f"of([{_OBJECT})Ljava/util/Set;", items)


def _from_finder(field: str, vm: Machine, this: Value) -> Value:
    reference = vm.call(vm.service(_finder), "find", this.name).value
    if reference is None:
        raise unsupported("a module that is removed from the module path while the program runs")
    return getattr(reference.descriptor, field)


for _field in (
    *("version", "rawVersionString", "modifiers", "mainClass"),
    *("requires", "exports", "opens", "provides"),
):
    lazy_field(f"{_DESCRIPTOR}.{_field}")(partial(_from_finder, _field))


@around("java/lang/module/Resolver.checkExportSuppliers")
def check_export_suppliers(vm: Machine, code: Function, this: Value, graph: Value) -> None:
    """The JDK's modules read only one another, and to check them would take most of the time."""
    if isinstance(vm, ResolvingMachine):
        graph = vm.call(graph, "clone")
        for resolved in filter(is_from_image, items_of(vm, vm.call(graph, "keySet"))):
            vm.call(graph, "remove(Ljava/lang/Object;)Ljava/lang/Object;", resolved)
    code(this, graph)
