"""Reads what the JDK's objects say of a module: a `ModuleDescriptor`, a `ResolvedModule`."""

from __future__ import annotations

from jvmlab.classfile.descriptors import internal_name
from jvmlab.classfile.module_info import STATIC, TRANSITIVE, ModuleInfo
from jvmlab.engine.host import to_host
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import optional_text, text_of
from jvmlab.model.runtime import Value

_FLAGS = {"TRANSITIVE": TRANSITIVE, "STATIC": STATIC}


def items_of(vm: Machine, collection: Value) -> list[Value]:
    return list(vm.call(collection, "toArray()[Ljava/lang/Object;").data)


def name_of(resolved: Value) -> str:
    return text_of(resolved.mref.descriptor.name)


def location_of(vm: Machine, resolved: Value) -> str | None:
    """A folder or a jar as a path, and any other place as a URL."""
    if (uri := resolved.mref.location) is None:
        return None
    if optional_text(uri.scheme) != "file" or uri.path is None or uri.authority is not None:
        return text_of(vm.call(uri, "toString()Ljava/lang/String;"))
    file = vm.new("java/io/File", "(Ljava/lang/String;)V", vm.call(uri, "getPath"))
    return to_host(vm, text_of(file.path), relative=True)


def info_of(vm: Machine, descriptor: Value) -> ModuleInfo:
    def internal(name: Value) -> str:
        return internal_name(text_of(name))

    def sorted_names(names: Value) -> tuple[str, ...]:
        return tuple(sorted(map(internal, items_of(vm, names))))

    def directives(rows: Value) -> dict[str, list[str]]:
        return {
            internal(row.source): sorted(map(text_of, items_of(vm, row.targets)))
            for row in items_of(vm, rows)
        }

    def flags(modifiers: Value) -> int:
        return sum(_FLAGS.get(text_of(each.name), 0) for each in items_of(vm, modifiers))

    version = descriptor.version  # one that cannot be parsed is not told to the JVM
    return ModuleInfo(
        name=text_of(descriptor.name),
        version=version and text_of(version.version),
        requires={text_of(row.name): flags(row.mods) for row in items_of(vm, descriptor.requires)},
        exports=directives(descriptor.exports),
        opens=directives(descriptor.opens),
        uses=sorted_names(descriptor.uses),
        provides={
            internal(row.service): list(map(internal, items_of(vm, row.providers)))
            for row in items_of(vm, descriptor.provides)
        },
        packages=sorted_names(descriptor.packages),
        main_class=descriptor.mainClass and internal(descriptor.mainClass),
        is_open=bool(descriptor.open),
        is_automatic=bool(descriptor.automatic),
    )
