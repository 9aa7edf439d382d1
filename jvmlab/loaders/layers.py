"""Records layers and their modules in the trace."""

from __future__ import annotations

from dataclasses import replace

from jvmlab.engine.machine import Machine
from jvmlab.jdk.module_graph import declaration_of, graph_of
from jvmlab.loaders import descriptors
from jvmlab.loaders.builtin import owner_of
from jvmlab.loaders.descriptors import items_of
from jvmlab.loaders.modules import module_of
from jvmlab.model.modules import Module
from jvmlab.model.runtime import Value
from jvmlab.trace.events import Kind
from jvmlab.trace.modules import DefinedModule, LayerInfo, ModuleGraph, ModuleId


def id_of(vm: Machine, module: Module) -> ModuleId:
    return ModuleId(module.name, vm.journal.loader_id(module.loader))


def record_no_layer(vm: Machine) -> None:
    """When the boot layer cannot be made, the options that asked for it are all that is known."""
    vm.journal.modules = graph_of(vm.launch)


def record_boot_layer(vm: Machine) -> ModuleGraph:
    journal, layer = vm.journal, vm.boot_layer
    if journal.modules is None:
        own = tuple(
            DefinedModule(
                declaration_of(info, location),
                journal.loader_id(vm.app),
                tuple(ModuleId(name, owner_of(vm, name).id) for name in sorted(reads)),
            )
            for info, location, reads in layer.own.values()
        )
        journal.modules = graph_of(vm.launch, [LayerInfo((), own, layer.jdk)])
    return journal.modules


def record_layer(vm: Machine, layer: Value) -> None:
    """A `ModuleLayer` that the program has made."""
    vm.static("java/lang/System", "bootLayer").value._position = 0
    parents = (each._position for each in items_of(vm, layer.parents) if _is_recorded(each))
    resolved = sorted(items_of(vm, layer.cf.modules), key=descriptors.name_of)
    info = LayerInfo(tuple(parents), tuple(_defined(vm, layer, each) for each in resolved))
    graph = record_boot_layer(vm)
    layer._position = len(graph.layers)
    vm.journal.modules = replace(graph, layers=(*graph.layers, info))
    vm.journal.record(Kind.LAYER, subject=str(layer._position))


def _is_recorded(layer: Value) -> bool:
    """All layers but the empty one are."""
    return hasattr(layer, "_position")


def _defined(vm: Machine, layer: Value, resolved: Value) -> DefinedModule:
    descriptor = resolved.mref.descriptor
    this = vm.call(layer.nameToModule, "get", descriptor.name)
    reads = (id_of(vm, module_of(vm, each)) for each in items_of(vm, this.reads))
    return DefinedModule(
        declaration_of(descriptors.info_of(vm, descriptor), descriptors.location_of(vm, resolved)),
        vm.journal.loader_id(module_of(vm, this).loader),
        tuple(sorted(reads, key=lambda each: each.name or "")),
    )
