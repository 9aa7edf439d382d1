"""System.loadLibrary. The JDK's own libraries need no loading, and no other can be run."""

from __future__ import annotations

import os

from jvmlab.engine.bodies import around, native, refuse, returns
from jvmlab.engine.dispatch import Function
from jvmlab.engine.host import library_file, to_host
from jvmlab.engine.machine import Machine
from jvmlab.engine.stops import unsupported
from jvmlab.engine.values import mirrored, text_of
from jvmlab.model.runtime import Thrown, Value
from jvmlab.natives.lang import properties
from jvmlab.trace.events import Stage
from jvmlab.trace.reasons import Fault

_INTERNAL = "jdk/internal/loader/"

returns(None, _INTERNAL + "BootLoader.loadLibrary", _INTERNAL + "NativeLibraries.findBuiltinLib")
refuse("JNI", _INTERNAL + "NativeLibrar", _INTERNAL + "RawNativeLibraries.")


@around("java/lang/Runtime.loadLibrary0", "java/lang/Runtime.load0")
def load_library(vm: Machine, code: Function, this: Value, caller: Value, name: Value) -> None:
    if caller is not None and mirrored(caller).trusted:
        return
    try:
        code(this, caller, name)
    except Thrown as thrown:
        places = tuple(vm.service(properties.initial)["java.library.path"].split(os.pathsep))
        cls = caller and mirrored(caller)
        fault, library = Fault.NO_NATIVE_LIBRARY, name and text_of(name)
        vm.journal.failed(
            thrown, Stage.REFERENCES, cls, reason=fault, subject=library, places=places
        )
        raise


@native(_INTERNAL + "NativeLibraries.load")
def open_library(vm: Machine, library: Value, name: Value, *flags: Value) -> bool:
    """macOS's class library comes here without having looked for the file."""
    if os.path.exists(to_host(vm, text_of(name))):
        raise unsupported("JNI")
    return False


@native("java/lang/System.mapLibraryName")
def map_library_name(vm: Machine, name: Value) -> Value:
    return vm.string(library_file(text_of(vm.not_null(name))))
