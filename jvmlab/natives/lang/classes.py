"""java.lang.Class, except its fields, methods and constructors, which are in `reflect`."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from jvmlab.classfile import attributes
from jvmlab.classfile.attributes import InnerClass, class_indices, pool_index, shorts
from jvmlab.classfile.descriptors import PRIMITIVES, internal_name
from jvmlab.classfile.dialects import dialect_of
from jvmlab.classfile.format_check.flags import class_flags
from jvmlab.classfile.structure import Access, find
from jvmlab.engine import clues
from jvmlab.engine.bodies import lazy_field, native
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import Instance, mirrored, text_of
from jvmlab.loaders.code_source import protection_domain_of
from jvmlab.loaders.java_loader import loader_of
from jvmlab.loaders.modules import object_of
from jvmlab.model import access, loading, resolution
from jvmlab.model.classes import NO_FILE, PRIMITIVE_DESCRIPTORS, JavaClass
from jvmlab.model.errors import linking_error
from jvmlab.model.runtime import Thrown, Value
from jvmlab.trace.events import Stage, Trigger
from jvmlab.trace.reasons import Fault

_CLASS = "java/lang/Class"


@native(f"{_CLASS}.setSigners", until=23)
def set_signers(vm: Machine, this: Instance, signers: Value) -> None:
    if this._mirrored.file is not NO_FILE:
        this.signers = signers


@native(f"{_CLASS}.getSigners", until=23)
def get_signers(vm: Machine, this: Value) -> Value:
    signers = getattr(this, "signers", None)
    return signers and vm.array(signers._class.component, signers.data[:])


@native(f"{_CLASS}.forName0")
def for_name(vm: Machine, name: Value, initialize: int, loader: Value, caller: Value) -> Value:
    text = text_of(vm.not_null(name))
    if len(text) > 0xFFFF:
        raise vm.error("java/lang/ClassNotFoundException", vm.wording.name_too_long(text))
    asked, internal = loader_of(vm, loader), internal_name(text)
    cls = loading.load(asked, internal, Trigger.FOR_NAME) if _is_class_name(text) else None
    if cls is None:
        error = vm.error("java/lang/ClassNotFoundException", text if "/" in text else internal)
        raise vm.journal.failed(error, Stage.LOADING, text, asked, reason=Fault.NOT_FOUND)
    if initialize:
        vm.initialize(cls, Trigger.FOR_NAME)
    return vm.mirror(cls)


@lru_cache(maxsize=256)
def _is_class_name(name: str) -> bool:
    element = name.lstrip("[")
    if element != name:
        if len(name) - len(element) > 255 or element in PRIMITIVES:
            return len(name) - len(element) <= 255 and element != "V"
        element = element[1:-1] if element[:1] == "L" and element[-1:] == ";" else ""
    return element[:1] not in ("", ".") and not any(
        part in element for part in ("/", ";", "[", "..")
    )


@native(f"{_CLASS}.getPrimitiveClass")
def primitive_class(vm: Machine, name: Value) -> Value:
    return vm.mirror(loading.primitive(vm, PRIMITIVE_DESCRIPTORS[text_of(name)]))


@lazy_field(f"{_CLASS}.classLoader")
def class_loader(vm: Machine, this: Instance) -> Value:
    return this._mirrored.loader.object


@lazy_field(f"{_CLASS}.module")
def module(vm: Machine, this: Instance) -> Value:
    return object_of(vm, this._mirrored.module)


@lazy_field(f"{_CLASS}.componentType")
def component_type(vm: Machine, this: Instance) -> Value:
    return vm.mirror(this._mirrored.component)


@lazy_field(f"{_CLASS}.name")
@native(f"{_CLASS}.initClassName")
def name_of(vm: Machine, this: Instance) -> Value:
    return vm.intern(this._mirrored.binary_name)


@lazy_field(f"{_CLASS}.protectionDomain")
@native(f"{_CLASS}.getProtectionDomain0", "java/security/AccessController.getProtectionDomain")
def protection_domain(vm: Machine, this: Instance) -> Value:
    return protection_domain_of(vm, this._mirrored)


@lazy_field(f"{_CLASS}.primitive")
@native(f"{_CLASS}.isPrimitive", until=24)
def is_primitive(vm: Machine, this: Instance) -> Value:
    return this._mirrored.is_primitive


@native(f"{_CLASS}.isInterface", until=24)
def is_interface(vm: Machine, this: Instance) -> Value:
    return this._mirrored.is_interface


@native(f"{_CLASS}.isArray")
def is_array(vm: Machine, this: Instance) -> bool:
    return this._mirrored.component is not None


@native(f"{_CLASS}.isHidden")
def is_hidden(vm: Machine, this: Instance) -> Value:
    return this._mirrored.hidden


@native(f"{_CLASS}.isRecord0")
def is_record(vm: Machine, this: Instance) -> bool:
    return find(this._mirrored.file.attributes, "Record") is not None


@native(f"{_CLASS}.isInstance")
def is_instance(vm: Machine, this: Instance, value: Value) -> Value:
    return value is not None and clues.is_subtype(vm, value._class, this._mirrored)


@native(f"{_CLASS}.isAssignableFrom")
def is_assignable_from(vm: Machine, this: Instance, other: Value) -> Value:
    return clues.is_subtype(vm, mirrored(vm.not_null(other)), this._mirrored)


@native(f"{_CLASS}.getSuperclass")
def superclass(vm: Machine, this: Instance) -> Value:
    cls = this._mirrored
    return None if cls.is_interface else vm.mirror(cls.superclass)


@native(f"{_CLASS}.getInterfaces0")
def interfaces(vm: Machine, this: Instance) -> Value:
    return vm.mirrors(this._mirrored.interfaces)


@lazy_field(f"{_CLASS}.modifiers")
@native(f"{_CLASS}.getModifiers", until=24)
def modifiers(vm: Machine, this: Instance) -> int:
    cls: JavaClass = this._mirrored
    element = cls.element
    entry = _inner_entry(element)
    written = entry.access if entry else element.access
    flags = class_flags(written, element.file.major, inner=bool(entry)) & ~Access.SUPER
    if cls.component:
        visibility = flags & (Access.PUBLIC | Access.PRIVATE | Access.PROTECTED)
        return visibility | Access.FINAL | Access.ABSTRACT
    return flags


@native(f"{_CLASS}.getClassAccessFlagsRaw0", "jdk/internal/reflect/Reflection.getClassAccessFlags")
def access_flags(vm: Machine, this: Instance) -> Value:
    return class_flags(this._mirrored.access, this._mirrored.file.major)


@native(f"{_CLASS}.getClassFileVersion0")
def file_version(vm: Machine, this: Instance) -> Value:
    file = this._mirrored.element.file
    return file.minor << 16 | (file.major or dialect_of(vm.feature).newest_major)


@native(f"{_CLASS}.desiredAssertionStatus0")
def assertion_status(vm: Machine, this: Instance) -> bool:
    return vm.launch.assertions and this._mirrored.loader is not vm.bootstrap


@native(f"{_CLASS}.desiredAssertionStatus")
def desired_assertion_status(vm: Machine, this: Instance) -> Value:
    """A built-in loader is asked only if it has an object, which a program may have changed."""
    loader = this._mirrored.loader
    if loader.has_object and loader.object.classAssertionStatus is not None:
        return vm.call(loader.object, "desiredAssertionStatus", name_of(vm, this))
    return assertion_status(vm, this)


def _inner_entry(cls: JavaClass) -> InnerClass | None:
    """What the InnerClasses attribute says of the class itself."""
    file = cls.file
    entries = attributes.inner_classes(file)
    return next((entry for entry in entries if file.pool.text(entry.inner) == file.name), None)


@native(f"{_CLASS}.getSimpleBinaryName0")
def simple_name(vm: Machine, this: Instance) -> Value:
    entry, pool = _inner_entry(this._mirrored), this._mirrored.file.pool
    return vm.intern(pool.utf8(entry.simple_name)) if entry and entry.simple_name else None


@native(f"{_CLASS}.getDeclaringClass0")
def declaring_class(vm: Machine, this: Instance) -> Value:
    cls = this._mirrored
    entry = _inner_entry(cls)
    if entry is None:
        return None
    index = entry.outer or pool_index(cls.file.attributes, "EnclosingMethod")
    outer = resolution.resolve_class(cls, index) if index else None
    if outer:
        listed = (outer.file.pool.text(each.inner) for each in attributes.inner_classes(outer.file))
        found = cls.name in listed and loading.require(outer.loader, cls.name, Trigger.REFLECTION)
        if found is not cls:
            names = f"{outer.binary_name} and {cls.binary_name}"
            message = f"{names} disagree on InnerClasses attribute"
            raise linking_error(cls, Fault.INNER_CLASSES, message, outer)
    return vm.mirror(outer) if entry.outer else None


@native(f"{_CLASS}.getDeclaredClasses0")
def declared_classes(vm: Machine, this: Instance) -> Value:
    cls = this._mirrored
    entries = attributes.inner_classes(cls.file)
    mine = [e.inner for e in entries if e.outer and cls.file.pool.text(e.outer) == cls.file.name]
    return vm.mirrors(resolution.resolve_class(cls, index) for index in mine)


@native(f"{_CLASS}.getEnclosingMethod0")
def enclosing_method(vm: Machine, this: Instance) -> Value:
    cls = this._mirrored
    indices = shorts(find(cls.file.attributes, "EnclosingMethod"))
    if not indices:
        return None
    name, descriptor = cls.file.pool.name_and_type(indices[1]) if indices[1] else (None, None)
    outer = vm.mirror(resolution.resolve_class(cls, indices[0]))
    return vm.array("java/lang/Object", [outer, vm.string(name), vm.string(descriptor)])


@native(f"{_CLASS}.getNestHost0")
def nest_host(vm: Machine, this: Instance) -> Value:
    return vm.mirror(access.nest_host(this._mirrored))


@native("jdk/internal/reflect/Reflection.areNestMates")
def are_nestmates(vm: Machine, one: Instance, other: Instance) -> bool:
    return access.nest_host(one._mirrored) is access.nest_host(other._mirrored)


@native(f"{_CLASS}.getNestMembers0")
def nest_members(vm: Machine, this: Instance) -> Value:
    host = access.nest_host(this._mirrored)
    members = _loadable(host, "NestMembers")
    return vm.mirrors([host, *(cls for cls in members if access.nest_host(cls) is host)])


@native(f"{_CLASS}.getPermittedSubclasses0")
def permitted_subclasses(vm: Machine, this: Instance) -> Value:
    cls = this._mirrored
    sealed = find(cls.file.attributes, "PermittedSubclasses")
    return vm.mirrors(_loadable(cls, "PermittedSubclasses")) if sealed else None


def _loadable(cls: JavaClass, attribute: str) -> list[JavaClass]:
    found = []
    for index in class_indices(cls.file.attributes, attribute):
        with suppress(Thrown):
            found.append(resolution.resolve_class(cls, index))
    return found
