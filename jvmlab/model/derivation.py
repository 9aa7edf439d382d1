"""Deriving a class from a class file (JVMS 5.3.5): what `defineClass` does."""

from __future__ import annotations

from functools import lru_cache

from jvmlab.classfile.attributes import class_indices
from jvmlab.classfile.descriptors import binary_name, package_of
from jvmlab.classfile.dialects import Since
from jvmlab.classfile.format_check import check_format
from jvmlab.classfile.rejection import LeftOut, Rejection
from jvmlab.classfile.structure import Access, ClassFile, find
from jvmlab.model import access, loading
from jvmlab.model.classes import JavaClass
from jvmlab.model.errors import loading_error
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Thrown
from jvmlab.trace.events import Kind, Stage, Trigger
from jvmlab.trace.reasons import Fault

# Fresh JVMs define the same bytes again and again, and what is known of a ClassFile is kept.
_checked = lru_cache(maxsize=512)(check_format)


def define(
    loader: Loader,
    name: str | None,
    data: bytes,
    origin: str | None = None,
    *,
    generated: bool = False,
    hidden_suffix: str = "",
) -> JavaClass:
    """Make `loader` the defining loader of the class in `data`, which is expected to be `name`.

    A `generated` class is one that the JDK or the JVM wrote, such as a proxy's or a lambda's.
    """
    runtime = loader.runtime
    journal = runtime.journal
    if name and name.startswith("java/") and not loader.belongs_to_jdk:
        raise _prohibited(loader, name, "Prohibited")

    # Step 2: parse it, and check its format, its version and its name.
    if not generated:
        journal.record(Kind.VERIFY, name, loader, stage=Stage.FORMAT)
    file = _parse(loader, name, data, any_name=bool(hidden_suffix))
    if not generated:
        runtime.symbols.note(file)

    # Steps 3 and 4: load its supertypes, and check that it may extend them.
    cls = _derive(loader, file, (name or file.name) + hidden_suffix)
    if file.name.startswith("java/") and not loader.belongs_to_jdk:  # it was given no name
        who = f"Class loader (instance of): {loader.name_and_id}"
        raise _prohibited(loader, file.name, f"{who} tried to load prohibited")
    cls.origin, cls.library, cls.hidden = origin, generated, bool(hidden_suffix)
    # Reflection's generated accessors are exempt from all checks, on HotSpot too.
    cls.trusted = generated and "jdk/internal/reflect/MagicAccessorImpl" in cls.supertypes
    if not generated:
        journal.record(Kind.VERIFY, cls.name, loader, stage=Stage.METADATA)
    if not cls.trusted:
        _check_supertypes(cls)
        _check_final_methods(cls)

    # Record it. Only now does HotSpot take step 1, and refuse a name that is taken.
    if not cls.hidden:  # no loader can find a hidden class by its name
        loading.record(loader, cls)
    loader.defined.append(cls)
    journal.record(Kind.LOAD, cls, loader)
    return cls


def define_library(loader: Loader, file: ClassFile) -> JavaClass:
    """The same for one of the JDK's own classes, which is taken on trust."""
    cls = _derive(loader, file, file.name)
    cls.library = cls.trusted = True
    loader.namespace[cls.name] = cls
    loader.defined.append(cls)
    return cls


def _parse(loader: Loader, name: str | None, data: bytes, any_name: bool) -> ClassFile:
    runtime = loader.runtime
    try:
        file = _checked(data, None if any_name else name, runtime.feature)
    except LeftOut as left_out:
        raise runtime.unsupported(left_out.message) from None
    except Rejection as rejection:
        # HotSpot loads each superinterface as it reads its name, so before it finds a later fault.
        _load_supertypes(loader, rejection.class_name, rejection.interfaces, None)
        message, fault = rejection.message, None
        if name is not None and rejection.wrong_name:
            message = runtime.wording.wrong_name(name, rejection.wrong_name)
            fault = Fault.WRONG_NAME
        error = runtime.error(rejection.error, message)
        raise runtime.journal.failed(error, Stage.FORMAT, name, loader, reason=fault) from None
    return file


def _prohibited(loader: Loader, name: str, opening: str) -> Thrown:
    message = f"{opening} package name: {binary_name(package_of(name))}"
    return loading_error(loader, name, Fault.PROHIBITED_PACKAGE, message)


def _derive(loader: Loader, file: ClassFile, name: str) -> JavaClass:
    superclass, interfaces = _load_supertypes(loader, name, file.interfaces, file.superclass)
    return JavaClass(name, file, loader, superclass, interfaces)


def _load_supertypes(
    loader: Loader, name: str, interface_names: tuple[str, ...], superclass_name: str | None
) -> tuple[JavaClass | None, tuple[JavaClass, ...]]:
    """HotSpot takes the superinterfaces (step 4) before the superclass, and we follow it."""
    runtime, key = loader.runtime, (loader, name)
    deriving = runtime.thread.deriving
    _check_not_deriving(loader, name)
    deriving.add(key)
    try:
        interfaces = []
        for interface_name in interface_names:
            _check_not_deriving(loader, interface_name)
            interface = loading.require(loader, interface_name, Trigger.SUPERINTERFACE)
            if not interface.is_interface:
                message = runtime.wording.not_an_interface(binary_name(name), interface)
                raise loading_error(
                    loader, name, Fault.IS_CLASS, message, interface, Stage.METADATA
                )
            interfaces.append(interface)
        superclass = None
        if superclass_name:
            _check_not_deriving(loader, superclass_name)
            superclass = loading.require(loader, superclass_name, Trigger.SUPERCLASS)
    finally:
        deriving.discard(key)
    return superclass, tuple(interfaces)


def _check_not_deriving(loader: Loader, name: str) -> None:
    """A class that waits for its supertypes cannot be one of them. No loader need be asked."""
    if (loader, name) in loader.runtime.thread.deriving:
        raise loading_error(loader, name, Fault.CIRCULARITY, name, stage=Stage.METADATA)


def _check_supertypes(cls: JavaClass) -> None:
    wording, superclass = cls.runtime.wording, cls.superclass
    assert superclass is not None
    if superclass.is_interface:
        message = wording.extends_interface(cls, superclass)
        raise _supertype_error(cls, Fault.IS_INTERFACE, message, superclass)
    if superclass.access & Access.FINAL:
        message = wording.extends_final(cls, superclass)
        raise _supertype_error(cls, Fault.FINAL_CLASS, message, superclass)
    for parent in (superclass, *reversed(cls.interfaces)):
        if objection := _broken_seal_rule(parent, cls):
            message = wording.sealed(cls, parent, objection)
            raise _supertype_error(cls, Fault.SEALED, message, parent)
        if fault := access.to_class(parent, cls):
            raise _supertype_error(cls, fault, wording.inaccessible_supertype(cls, parent), parent)


def _broken_seal_rule(parent: JavaClass, cls: JavaClass) -> str | None:
    """Which rule of a sealed supertype the class breaks, if any."""
    attributes = parent.file.attributes
    if parent.file.major < Since.SEALING or not find(attributes, "PermittedSubclasses"):
        return None
    if parent.module is not cls.module:
        return "module"
    if not cls.access & Access.PUBLIC and not cls.same_package(parent):
        return "package"
    permitted = map(parent.file.pool.text, class_indices(attributes, "PermittedSubclasses"))
    return None if cls.name in permitted else "listed"


def _check_final_methods(cls: JavaClass) -> None:
    for key in cls.virtual_methods():
        parent = cls.superclass
        while parent:
            inherited = parent.file.methods.get(key)
            flags = inherited.access if inherited else 0
            is_final = flags & (Access.FINAL | Access.PRIVATE | Access.STATIC) == Access.FINAL
            if is_final and (
                flags & (Access.PUBLIC | Access.PROTECTED) or parent.same_package(cls)
            ):
                message = cls.runtime.wording.overrides_final(cls, parent, *key)
                raise _supertype_error(cls, Fault.FINAL_METHOD, message, parent)
            parent = parent.superclass


def _supertype_error(cls: JavaClass, fault: Fault, message: str, supertype: JavaClass) -> Thrown:
    return loading_error(cls.loader, cls.name, fault, message, supertype, Stage.METADATA)


# For looking at a class without loading it.


def preview(data: bytes, name: str, feature: int) -> ClassFile | None:
    """The class file that `define` would accept, if it would."""
    try:
        return _checked(data, name, feature)
    except Rejection:
        return None


def derive_unrecorded(loader: Loader, file: ClassFile) -> JavaClass:
    """A class that has passed the checks of `define`, but that no loader knows."""
    cls = _derive(loader, file, file.name)
    if cls.superclass:
        _check_supertypes(cls)
    _check_final_methods(cls)
    return cls
