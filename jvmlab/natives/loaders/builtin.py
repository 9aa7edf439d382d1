"""The JDK's classes for the built-in loaders. They pass their work on to `jvmlab.loaders`."""

from __future__ import annotations

import os

from jvmlab.classfile.descriptors import internal_name, package_of
from jvmlab.engine.bodies import BYTECODE, lazy_field, native, shortcut
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import Instance, optional_text, text_of
from jvmlab.loaders.builtin import LOADERS, SYSTEM_LOADER, BuiltinLoader
from jvmlab.loaders.jdk8 import EXTENSION
from jvmlab.loaders.traced import as_builtin
from jvmlab.model.runtime import Value
from jvmlab.trace.events import Trigger

_BUILTIN, _URL_PATH = "jdk/internal/loader/BuiltinClassLoader", "jdk/internal/loader/URLClassPath"
_CLASS_LOADER, _BOOT = "java/lang/ClassLoader", "jdk/internal/loader/BootLoader"
# HotSpot has classes of these before `main`, whatever the program uses.
_ALWAYS_LOADED = (
    *("java/io", "java/lang", "java/net", "java/nio", "java/security", "java/util"),
    *(f"java/lang/{name}" for name in ("annotation", "invoke", "module", "ref", "reflect")),
    *(f"java/util/{name}" for name in ("concurrent", "function", "jar", "zip")),
)


def adopt(vm: Machine, this: Instance) -> bool:
    """If a new ClassLoader object is the JDK's for a built-in loader, tie the two together."""
    for loader in (vm.platform, vm.app):
        assert isinstance(loader, BuiltinLoader)
        if not loader.has_object and this._class.binary_name == loader.type:
            loader.known_object, this._loader = this, loader
            return True
    if this._class.name == f"{LOADERS}$BootClassLoader":  # it only finds resources
        this._loader = vm.bootstrap
    return this._loader is not None


@native(f"{LOADERS}.<clinit>")
def make_objects(vm: Machine) -> None:
    """As the JDK does, but a `URLClassPath`, which only resources need, waits for first use."""
    builtin, path = f"L{_BUILTIN};", f"L{_URL_PATH};"
    boot = vm.new(f"{LOADERS}$BootClassLoader", f"({path})V", None)
    del boot.ucp
    vm.static(LOADERS, "BOOT_LOADER").value = boot  # the platform loader looks for it
    if vm.launch.layout == "jdk8":
        app = vm.call_static("sun/misc/Launcher", "getLauncher").loader
        platform = app.parent
    else:
        platform = vm.new(BuiltinLoader.TYPES["platform"], f"(L{boot._class.name};)V", boot)
        app = vm.new(BuiltinLoader.TYPES["app"], f"({builtin}{path})V", platform, None)
        del app.ucp
    access = vm.call_static("jdk/internal/access/SharedSecrets", "getJavaLangAccess")
    statics = {"JLA": access, "PLATFORM_LOADER": platform, "APP_LOADER": app}
    for name, value in statics.items():
        vm.static(LOADERS, name).value = value


@lazy_field(f"{_BUILTIN}.ucp")
def url_class_path(vm: Machine, this: Value) -> Value:
    path = os.pathsep.join(as_builtin(this).path)
    return vm.new(_URL_PATH, "(Ljava/lang/String;Z)V", vm.string(path), 1) if path else None


@native(f"{_BUILTIN}.loadClassOrNull(Ljava/lang/String;Z)Ljava/lang/Class;")
def load_class_or_null(vm: Machine, this: Value, name: Value, resolve: int) -> Value:
    text = text_of(vm.not_null(name))
    return None if "/" in text else vm.mirror(as_builtin(this).load_or_none(internal_name(text)))


@native(f"{_BUILTIN}.findClass(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Class;")
def find_class_in_module(vm: Machine, this: Value, module: Value, name: Value) -> Value:
    """Called by `Class.forName(module, name)` and by the search for `package-info`."""
    loader = as_builtin(this)
    wanted = internal_name(text_of(name))
    if vm.boot_layer.module_holding(package_of(wanted)) != optional_text(module):
        return None
    return vm.mirror(loader.find_in_modules(wanted) if module else loader.find_class(wanted))


@native("java/lang/ClassLoader.findBootstrapClass")
def find_bootstrap_class(vm: Machine, name: Value) -> Value:
    if name is None or text_of(name).startswith("["):
        return None
    return vm.mirror(vm.bootstrap.ask(internal_name(text_of(name)), Trigger.LOAD_CLASS))


@native("java/lang/ClassLoader.getSystemClassLoader")
def system_class_loader(vm: Machine) -> Value:
    """The application loader, unless the launcher has put the program's own in its place."""
    if SYSTEM_LOADER not in vm.launch.properties:
        return vm.app.object
    return vm.static("java/lang/ClassLoader", "scl").value or vm.app.object


@shortcut(
    f"{_CLASS_LOADER}.getDefinedPackage",
    f"{_CLASS_LOADER}.packages",
    f"{_CLASS_LOADER}.definePackage(Ljava/lang/Class;)Ljava/lang/Package;",
)
def make_packages_first(vm: Machine, this: Instance, *_: Value) -> Value:
    loader = this._loader
    if isinstance(loader, BuiltinLoader) and loader.parent:
        loader.class_path_packages.make()
    return BYTECODE


def _system_packages(vm: Machine) -> dict[str, str]:
    """Where each package of the bootstrap loader is from."""
    found = dict.fromkeys(_ALWAYS_LOADED, "jrt:/java.base")
    for cls in vm.bootstrap.defined:
        if place := f"jrt:/{cls.module.name}" if cls.module.of_jdk else cls.origin:
            found.setdefault(cls.package, place)
    return found


@native(f"{_BOOT}.getSystemPackageNames")
def system_package_names(vm: Machine) -> Value:
    return vm.strings(_system_packages(vm))


@native(f"{_BOOT}.getSystemPackageLocation")
def system_package_location(vm: Machine, name: Value) -> Value:
    return vm.string(_system_packages(vm).get(text_of(name)))


@native(f"{EXTENSION}.findInstalled")
def find_installed(vm: Machine, this: Instance, name: Value) -> Value:
    wanted = internal_name(text_of(name))
    installed = this._loader is vm.platform and vm.platform.module_of(package_of(wanted)).of_jdk
    return vm.mirror(as_builtin(this).find_in_modules(wanted)) if installed else None


@shortcut("java/util/ServiceLoader$LazyClassPathLookupIterator.nextProviderClass")
def find_installed_providers(vm: Machine, this: Value) -> Value:
    """ServiceLoader takes it that the platform loader has no jars to look in."""
    services = this.thisx24_0
    if this.configs is None and services.loader and services.loader._class.name == EXTENSION:
        name = vm.string("META-INF/services/" + text_of(services.serviceName))
        this.configs = vm.call(services.loader, "getResources", name)
    return BYTECODE
