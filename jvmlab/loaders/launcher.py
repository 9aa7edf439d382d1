"""What the `java` command does with a main class, and with the JVM afterwards."""

from __future__ import annotations

import re
from collections.abc import Sequence

from jvmlab.classfile.descriptors import binary_name, internal_name, package_of
from jvmlab.classfile.structure import Access
from jvmlab.engine.console import Console
from jvmlab.engine.machine import Machine
from jvmlab.engine.reflection import declared_methods, signature_types
from jvmlab.engine.stops import Stop, unsupported
from jvmlab.engine.thread_end import run_to_end
from jvmlab.engine.values import text_of
from jvmlab.jdk.locate import INSTANCE_MAINS
from jvmlab.loaders.boot import make_boot_layer
from jvmlab.loaders.builtin import SYSTEM_LOADER, owner_of
from jvmlab.loaders.java_loader import loader_of
from jvmlab.loaders.stack_traces import add_launcher_frames
from jvmlab.model import loading, lookup
from jvmlab.model.classes import JavaClass, Method
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Thrown
from jvmlab.trace.events import Trigger
from jvmlab.trace.record import Ending, Outcome

_ARGUMENTS = "([Ljava/lang/String;)"
# In the order in which the launcher numbers its messages.
_FAULTS = ("not found", "not static", "not void", "no main", "JavaFX", "linkage", "unlinkable")
_FAULTS_FROM_25 = (_FAULTS[0], *_FAULTS[3:], "no constructor", "inner", "abstract")
_MODULE_FAULTS = ("no main class", "not in module", "bad in module", "", "unlinkable in module")
_MISSES = ("java/lang/ClassNotFoundException", "java/lang/NoClassDefFoundError")
_SHUTDOWN_CLASSES = ("java/lang/ApplicationShutdownHooks", "java/lang/Shutdown")
_MAKING_SYSTEM_LOADER = 3  # a level of the JDK's start-up


def launch(vm: Machine, name: str, arguments: Sequence[str]) -> int:
    """Run the program to its end, and return the exit code."""
    module, vm.main_class = vm.launch.main_module, name
    vm.command = f"{module}/{name}".removesuffix("/") if module else name, *arguments
    if vm.launch.properties.get("java.security.manager") not in (None, "allow", "disallow"):
        raise unsupported("security managers")
    if vm.launch.agents or vm.launch.launcher_agent:
        raise unsupported("agents")
    make_boot_layer(vm)
    loader = _system_loader(vm)
    cls = _load_from_module(vm, module) if module else _load(vm, loader, binary_name(name))
    main = _find_main(vm, cls)

    def run() -> None:
        vm.initialize(cls, Trigger.MAIN)
        values = [vm.strings(arguments)] if main.descriptor.startswith(_ARGUMENTS) else []
        if not main.is_static:
            values.insert(0, vm.allocate(cls))
            vm.invoke(vm.method(cls, "<init>()V"), values[:1])
        vm.invoke(main, values)

    failed = run_to_end(vm, run)
    vm.scheduler.await_others()
    if any(map(vm.has_started, _SHUTDOWN_CLASSES)):
        vm.call_static("java/lang/Shutdown", "shutdown()V")
    vm.scheduler.halt()
    return int(failed)


def _system_loader(vm: Machine) -> Loader:
    if SYSTEM_LOADER not in vm.launch.properties:
        return vm.app
    level = vm.static("jdk/internal/misc/VM", "initLevel")
    booted, level.value = level.value, _MAKING_SYSTEM_LOADER
    try:
        return loader_of(vm, vm.call_static("java/lang/ClassLoader", "initSystemClassLoader"))
    except Thrown as thrown:
        vm.note_uncaught(thrown.throwable)
        vm.service(Console).print("out", "Error occurred during initialization of VM\n")
        out = vm.static("java/lang/System", "out").value
        vm.call(thrown.throwable, "printStackTrace(Ljava/io/PrintStream;)V", out)
        raise Stop(Outcome(Ending.LAUNCH_FAILED, 1)) from None
    finally:
        level.value = booted


def _load(vm: Machine, loader: Loader, name: str) -> JavaClass:
    try:
        cls = loading.load(loader, internal_name(name), Trigger.MAIN)
        if cls is None:
            raise vm.error("java/lang/ClassNotFoundException", internal_name(name))
    except Thrown as thrown:
        failure = vm.failure(thrown.throwable)
        vm.note_uncaught(thrown.throwable)
        if any(map(thrown.is_a, _MISSES)):
            raise _abort(vm, "not found", name, failure.type, failure.message) from None
        if thrown.is_a("java/lang/LinkageError"):
            raise _abort(vm, "linkage", name, failure) from None
        add_launcher_frames(vm, thrown)
        text = "Error: A JNI error has occurred, please check your installation and try again"
        vm.service(Console).print("err", text + "\n")
        run_to_end(vm, lambda: _rethrow(thrown))  # noqa: F821
        raise Stop(Outcome(Ending.LAUNCH_FAILED, 1)) from None
    return cls


def _load_from_module(vm: Machine, module: str) -> JavaClass:
    layer, name = vm.boot_layer, vm.main_class
    if not name:
        raise _abort(vm, "no main class", module)
    cls = None
    try:
        if "/" not in name and layer.module_holding(package_of(internal_name(name))) == module:
            cls = loading.load(owner_of(vm, module), internal_name(name), Trigger.MAIN)
    except Thrown as thrown:
        vm.note_uncaught(thrown.throwable)
        if not thrown.is_a(_MISSES[0]):
            raise _abort(vm, "bad in module", name, module, vm.failure(thrown.throwable)) from None
    if cls is None:
        raise _abort(vm, "not in module", name, module)
    return cls


def _rethrow(thrown: Thrown) -> None:
    raise thrown


def _find_main(vm: Machine, cls: JavaClass) -> Method:
    name, relaxed = cls.binary_name, vm.feature >= INSTANCE_MAINS
    try:
        main = _reflect(cls, _ARGUMENTS, public_only=True)
        if relaxed:
            main = _valid(main or _reflect(cls, _ARGUMENTS, public_only=False))
            main = main or _valid(_reflect(cls, "()", public_only=False))
    except Thrown as thrown:
        failure = vm.failure(thrown.throwable)
        vm.note_uncaught(thrown.throwable)
        if module := cls.module.name:
            fault = "bad in module" if relaxed else "unlinkable in module"
            raise _abort(vm, fault, name, module, failure.type, failure.message) from None
        raise _abort(vm, "unlinkable", name, failure.type, failure.message) from None
    if main is None:
        raise _abort(vm, "no main", name, "javafx.application.Application")
    if not main.is_static and not relaxed:
        raise _abort(vm, "not static", "static", main.owner.binary_name)
    if not main.descriptor.endswith("V"):
        raise _abort(vm, "not void", main.owner.binary_name)
    if not main.is_static:
        _check_instantiable(vm, cls, main.owner.binary_name)
    return main


def _valid(main: Method | None) -> Method | None:
    return (
        main if main and main.descriptor[-1] == "V" and not main.access & Access.PRIVATE else None
    )


def _check_instantiable(vm: Machine, cls: JavaClass, name: str) -> None:
    if cls.access & Access.ABSTRACT:
        raise _abort(vm, "abstract", name)
    mirror = vm.mirror(cls)
    if vm.call(mirror, "isMemberClass") and not vm.call(mirror, "getModifiers") & Access.STATIC:
        raise _abort(vm, "inner", name)
    try:
        constructor = vm.call(mirror, "getDeclaredConstructor", vm.mirrors(()))
    except Thrown:
        constructor = None
    if constructor is None or constructor.modifiers & Access.PRIVATE:
        raise _abort(vm, "no constructor", name)


def _reflect(cls: JavaClass, parameters: str, public_only: bool) -> Method | None:
    """The launcher looks by reflection, which links each class and loads its signatures' types."""
    for owner in (*cls.lineage(), *lookup.superinterfaces(cls)):
        methods = declared_methods(owner, public_only)
        for method in methods if not owner.library else ():
            signature_types(method)
        for method in methods:
            inherited = owner is cls or not (owner.is_interface and method.is_static)
            if method.name == "main" and method.descriptor.startswith(parameters) and inherited:
                return method
    return None


def _message(vm: Machine, fault: str) -> str:
    faults: Sequence[str] = _FAULTS_FROM_25 if vm.feature >= INSTANCE_MAINS else _FAULTS
    topic, faults = ("module", _MODULE_FAULTS) if fault in _MODULE_FAULTS else ("cls", faults)
    key = f"java.launcher.{topic}.error{faults.index(fault) + 1}"
    bundle = vm.new("sun/launcher/resources/launcher")
    rows = (row.data for row in vm.call(bundle, "getContents").data)
    return next(text_of(text) for name, text in rows if text_of(name) == key)


def _abort(vm: Machine, fault: str, *arguments: object) -> Stop:
    """The JDK's own words, from the launcher's resource bundle."""
    words = ["null" if argument is None else str(argument) for argument in arguments]
    text = re.sub(r"\{(\d)\}", lambda found: words[int(found[1])], _message(vm, fault))
    vm.service(Console).print("err", text + "\n")
    return Stop(Outcome(Ending.LAUNCH_FAILED, 1))
