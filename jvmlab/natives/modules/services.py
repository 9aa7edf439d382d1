"""The providers that the boot layer's modules declare. ServiceLoader itself runs as it is."""

from __future__ import annotations

from jvmlab.classfile.descriptors import binary_name, internal_name
from jvmlab.engine.bodies import around
from jvmlab.engine.dispatch import Function
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import mirrored, text_of
from jvmlab.loaders.builtin import owner_of
from jvmlab.loaders.java_loader import loader_of
from jvmlab.loaders.modules import bucket_of, named
from jvmlab.model.runtime import Value
from jvmlab.trace.events import Kind
from jvmlab.trace.reasons import Miss, Unrepeatable

_ASKED_ALL_THE_TIME = ("java.base", "java.logging")  # for locales, charsets and the like
_PROVIDER = "jdk/internal/module/ServicesCatalog$ServiceProvider"
_ADD = "add(Ljava/lang/Object;)Z"


@around("java/util/ServiceLoader$ModuleServicesLookupIterator.iteratorFor")
def providers_in(vm: Machine, code: Function, this: Value, loader: Value) -> Value:
    """Those in the modules that one loader defines. The JDK's code knows only the later layers."""
    layer, service = vm.boot_layer, internal_name(text_of(this.thisx24_0.serviceName))
    owner, found = loader_of(vm, loader), vm.new("java/util/ArrayList")
    providers = layer.providers.get(service, {})
    modules = [module for module in providers if owner_of(vm, module) is owner]
    for module in _in_javas_order(vm, modules) if owner is vm.app else modules:
        for name in providers[module]:
            arguments = named(vm, module), vm.string(binary_name(name))
            provider = vm.new(_PROVIDER, "(Ljava/lang/Module;Ljava/lang/String;)V", *arguments)
            vm.call(found, _ADD, provider)
    if vm.journal.modules and len(vm.journal.modules.layers) > 1:
        rest = code(this, loader)
        while vm.call(rest, "hasNext"):
            vm.call(found, _ADD, vm.call(rest, "next"))
    if found.size:
        this.thisx24_0._has_providers = True
    return vm.call(found, "iterator")


def _in_javas_order(vm: Machine, modules: list[str]) -> list[str]:
    buckets = {module: bucket_of(len(vm.boot_layer.names), module) for module in modules}
    if len(set(buckets.values())) < len(modules):  # the JDK fills its map from a `Set.of`
        vm.unrepeatable.add(Unrepeatable.SET_ORDER)
    return sorted(modules, key=buckets.__getitem__)


@around("java/util/ServiceLoader$LazyClassPathLookupIterator.hasNextService")
def has_next_provider(vm: Machine, code: Function, this: Value) -> Value:
    """Records a search of the modules and the loaders' paths that found no name at all."""
    found, services = code(this), this.thisx24_0
    service = mirrored(services.service)
    is_routine = service.module.name in _ASKED_ALL_THE_TIME
    is_unmet = not (found or is_routine or hasattr(services, "_has_providers"))
    if is_unmet and vm.call(this.providerNames, "isEmpty"):
        loader = loader_of(vm, services.loader) if services.loader else vm.app
        vm.journal.record(Kind.MISS, service, loader, reason=Miss.NO_PROVIDER)
    return found
