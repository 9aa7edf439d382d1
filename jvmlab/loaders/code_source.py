"""A class's protection domain, which tells a program where the class came from."""

from __future__ import annotations

from pathlib import Path

from jvmlab.engine.machine import Machine
from jvmlab.model.classes import JavaClass
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Value

_SECURITY, _FROM_TEXT = "java/security/", "(Ljava/lang/String;)V"


def protection_domain_of(vm: Machine, cls: JavaClass) -> Value:
    """`defineClass` stores one on the Class object. For the built-in loaders we make it here."""
    mirror = vm.mirror(cls)
    if not hasattr(mirror, "_domain"):
        if cls.hidden and cls.nest_host:  # a lambda's class
            return protection_domain_of(vm, cls.nest_host)
        mirror._domain = None
        place = cls.origin or (cls.module.of_jdk and f"jrt:/{cls.module.name}")
        if cls.loader is not vm.bootstrap and place:
            source = code_source(vm, cls.loader, place)
            mirror._domain = protection_domain(vm, cls.loader.object, source)
    return mirror._domain


def code_source(vm: Machine, loader: Loader, place: str, signers: Value = None) -> Value:
    signature = f"(Ljava/net/URL;[L{_SECURITY}CodeSigner;)V"
    return vm.new(_SECURITY + "CodeSource", signature, url_of(vm, loader, place), signers)


def new_url(vm: Machine, text: str) -> Value:
    return vm.new("java/net/URL", _FROM_TEXT, vm.string(text))


def url_of(vm: Machine, loader: Loader, place: str) -> Value:
    """A folder or jar, spelt as the JDK spells an entry of the class path; or a URL as it is."""
    class_path = getattr(loader, "class_path", None)  # a loader written in Java has its own
    if class_path and (link := class_path.reached_by.get(place)):
        signature = "(Ljava/net/URL;Ljava/lang/String;)V"
        return vm.new("java/net/URL", signature, url_of(vm, loader, link.jar), vm.string(link.word))
    if "://" in place or place.startswith("jrt:"):
        return new_url(vm, place)
    file = vm.new("java/io/File", _FROM_TEXT, vm.string(str(Path(place).resolve())))
    return vm.call_static("sun/net/www/ParseUtil", "fileToEncodedURL", file)


def protection_domain(vm: Machine, loader: Value, source: Value) -> Value:
    if _SECURITY + "SecureClassLoader" in loader._class.supertypes:  # one for each source
        method = vm.method(vm.cls(_SECURITY + "SecureClassLoader"), "getProtectionDomain")
        return vm.invoke(method, (loader, source))
    signature = (
        f"(L{_SECURITY}CodeSource;L{_SECURITY}PermissionCollection;"
        f"Ljava/lang/ClassLoader;[L{_SECURITY}Principal;)V"
    )
    return vm.new(_SECURITY + "ProtectionDomain", signature, source, None, loader, None)
