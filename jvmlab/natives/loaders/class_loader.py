"""java.lang.ClassLoader. Its Java code runs; here are its natives, and the tracing around it."""

from __future__ import annotations

from jvmlab.classfile.descriptors import internal_name
from jvmlab.engine import frames, sizes
from jvmlab.engine.bodies import around, around_overrides, native, returns
from jvmlab.engine.dispatch import Function
from jvmlab.engine.dynamic.lambdas import hidden_suffix
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import Instance, optional_text, text_of
from jvmlab.loaders.java_loader import class_of, loader_of, place_of
from jvmlab.loaders.requests import note, request
from jvmlab.model import access, derivation
from jvmlab.model.classes import JavaClass
from jvmlab.model.linking import link
from jvmlab.model.runtime import Value
from jvmlab.natives.loaders import builtin
from jvmlab.natives.misc.memory import view_of
from jvmlab.trace.events import Kind, Trigger

_LOADER, _STRING, _CLASS = "java/lang/ClassLoader", "Ljava/lang/String;", "Ljava/lang/Class;"
_NESTMATE, _HIDDEN, _STRONG = 1, 2, 4
_LONG_NAME = 256


@around(f"{_LOADER}.<init>(Ljava/lang/Void;{_STRING}L{_LOADER};)V")
def construct(
    vm: Machine, code: Function, this: Value, _: Value, name: Value, parent: Value
) -> None:
    code(this, None, name, parent)
    if not builtin.adopt(vm, this) and not this._class.name.startswith("jdk/internal/"):
        vm.journal.loader_id(loader_of(vm, this))


@around_overrides(_LOADER, "loadClass", f"({_STRING}){_CLASS}")
@around_overrides(_LOADER, "loadClass", f"({_STRING}Z){_CLASS}")
def load_class(vm: Machine, code: Function, this: Value, name: Value, *resolve: int) -> Value:
    def answer() -> JavaClass | None:
        return class_of(code(this, name, resolve[0]) if resolve else code(this, name))

    if name and (size := len(name.value.data)) > _LONG_NAME:  # the trace keeps copies of it
        vm.spend(8 * size)
    text = optional_text(name) or ""
    return vm.mirror(request(loader_of(vm, this), text, Trigger.LOAD_CLASS, answer))


@around_overrides(_LOADER, "findClass", f"({_STRING}){_CLASS}")
def find_class(vm: Machine, code: Function, this: Value, name: Value) -> Value:
    note(Kind.SEARCH, loader_of(vm, this), optional_text(name) or "")
    return code(this, name)


# The JDK keeps the parallel capable classes in a WeakHashMap. A mark on each starts far less.
returns(None, f"{_LOADER}$ParallelLoaders.<clinit>")


@native(f"{_LOADER}$ParallelLoaders.register")
def register_as_parallel(vm: Machine, mirror: Instance) -> int:
    if is_parallel(vm, vm.mirror(mirror._mirrored.superclass)):
        mirror._parallel = True
        return 1
    return 0


@native(f"{_LOADER}$ParallelLoaders.isRegistered")
def is_parallel(vm: Machine, mirror: Instance) -> int:
    return int(mirror._mirrored is vm.cls(_LOADER) or hasattr(mirror, "_parallel"))


@native(f"{_LOADER}.findLoadedClass0")
def find_loaded_class(vm: Machine, this: Value, name: Value) -> Value:
    if name is None:
        return None
    namespace, wanted = loader_of(vm, this).namespace, internal_name(text_of(name))
    return vm.mirror(namespace[wanted]) if wanted in namespace else None


def _define(
    vm: Machine,
    loader: Value,
    name: Value,
    data: bytes,
    domain: Value,
    source: Value,
    suffix: str = "",
) -> JavaClass:
    vm.spend(max(20_000, 4 * len(data)))
    vm.reserve(sizes.of_class(data))
    origin, expected = optional_text(source), optional_text(name)
    # The JDK names its own generators, such as `__dynamic_proxy__`, where a source would stand.
    generated = loader is None or (origin or "").startswith("_")
    cls = derivation.define(
        loader_of(vm, loader),
        expected and internal_name(expected),
        data,
        origin and place_of(origin),
        generated=generated,
        hidden_suffix=suffix,
    )
    vm.mirror(cls)._domain = domain
    return cls


def _slice(vm: Machine, array: Value, start: int, length: int) -> bytes:
    if start < 0 or length < 0 or start + length > len(vm.not_null(array).data):
        message = (
            f"Array region {start}..{start + length} out of bounds for length {len(array.data)}"
        )
        raise vm.error("java/lang/ArrayIndexOutOfBoundsException", None if length < 0 else message)
    return bytes(array.data[start : start + length])


@native(f"{_LOADER}.defineClass1")
def define_from_array(
    vm: Machine, loader: Value, name: Value, array: Value, start: int, length: int, *rest: Value
) -> Value:
    return vm.mirror(_define(vm, loader, name, _slice(vm, array, start, length), rest[0], rest[1]))


@native(f"{_LOADER}.defineClass2")
def define_from_buffer(
    vm: Machine, loader: Value, name: Value, buffer: Value, start: int, length: int, *rest: Value
) -> Value:
    data = bytes(view_of(vm, None, buffer.address + start, length))
    return vm.mirror(_define(vm, loader, name, data, rest[0], rest[1]))


@native("jdk/internal/misc/Unsafe.defineClass0")
def define_unsafely(vm: Machine, unsafe: Value, *arguments: Value) -> Value:
    name, array, start, length, loader, domain = arguments
    source = vm.intern("__unsafe__")
    return define_from_array(vm, loader, name, array, start, length, domain, source)


def _is_generating(vm: Machine) -> bool:
    """Whether it is the JDK that asks a Lookup to define a class, and not the program."""
    between = (_LOADER, "java/lang/System$", "java/lang/invoke/MethodHandles$Lookup")
    owners = (frame.method.owner for frame in frames.visible(frames.walk(vm)))
    package = next((owner.package for owner in owners if not owner.name.startswith(between)), "")
    return package in ("java/lang/invoke", "java/lang/runtime")


@native(f"{_LOADER}.defineClass0")
def define_by_lookup(
    vm: Machine, loader: Value, lookup: Instance, name: Value, *rest: Value
) -> Value:
    array, start, length, domain, initialize, flags, class_data = rest
    host = lookup._mirrored
    suffix = hidden_suffix(vm) if flags & _HIDDEN else ""
    source = vm.intern("__generated__") if _is_generating(vm) else None
    cls = _define(vm, loader, name, _slice(vm, array, start, length), domain, source, suffix)
    cls.mirror.classData = class_data
    if flags & _HIDDEN and not flags & _STRONG:
        cls.loader.loose.append(cls.loader.defined.pop())
    if flags & _NESTMATE:
        cls.nest_host = access.nest_host(host)
    if initialize:
        vm.initialize(cls, Trigger.REFLECTION)
    else:
        link(cls)
    return cls.mirror


@native(f"{_LOADER}.retrieveDirectives")
def assertion_directives(vm: Machine) -> Value:
    directives = vm.new("java/lang/AssertionStatusDirectives")
    directives.classes = directives.packages = vm.strings(())
    directives.classEnabled = directives.packageEnabled = vm.new_primitives("Z", 0)
    directives.deflt = vm.launch.assertions
    return directives
