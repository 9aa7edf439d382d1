"""The resources in the boot layer's modules, as the built-in loaders find them."""

from __future__ import annotations

import os
import re
from functools import lru_cache, partial

from jvmlab.classfile.descriptors import internal_name, package_of
from jvmlab.classfile.module_info import ModuleInfo
from jvmlab.engine.bodies import BYTECODE, native, shortcut
from jvmlab.engine.host import to_host, to_java
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import Instance, text_of
from jvmlab.jdk.image import Image
from jvmlab.jdk.places import Folder
from jvmlab.loaders.builtin import owner_of
from jvmlab.loaders.code_source import new_url
from jvmlab.loaders.modules import bucket_of
from jvmlab.loaders.traced import as_builtin
from jvmlab.model.runtime import Value
from jvmlab.natives.misc.memory import add_block

_BUILTIN, _STRING = "jdk/internal/loader/BuiltinClassLoader", "Ljava/lang/String;"
_CLASS_FILE = re.compile(r"([\w$]+/)*[\w$]+\.class", re.ASCII)
_TABLE_ENTRIES = 32  # for which a built-in loader's table of modules is made


def _url(vm: Machine, loader: Instance, module: str, name: str) -> Value:
    if not _defines(vm, loader, module):
        return None
    if module in vm.boot_layer.own:
        return owner_of(vm, module).contents_of(module).url(name)
    return None if vm.image.read(module, name) is None else new_url(vm, f"jrt:/{module}/{name}")


def _defines(vm: Machine, loader: Instance, module: str) -> bool:
    return vm.boot_layer.holds(module) and owner_of(vm, module) is loader._loader


@shortcut(
    f"{_BUILTIN}.findResource({_STRING}{_STRING})Ljava/net/URL;",
    f"sun/misc/Launcher$ExtClassLoader.findResource({_STRING}{_STRING})Ljava/net/URL;",
)
def find_in_module(vm: Machine, this: Value, module: Value, name: Value) -> Value:
    if module is None:
        return BYTECODE
    return _url(vm, this, text_of(module), text_of(vm.not_null(name)))


@shortcut(f"{_BUILTIN}.findResourceAsStream")
def open_in_module(vm: Machine, this: Value, module: Value, name: Value) -> Value:
    if module is None:
        return BYTECODE
    holder, text = text_of(module), text_of(vm.not_null(name))
    if not _defines(vm, this, holder):
        return None
    if holder in vm.boot_layer.own:
        return owner_of(vm, holder).contents_of(holder).open(text)
    if (data := vm.image.read(holder, text)) is None:
        return None
    return vm.new("java/io/ByteArrayInputStream", "([B)V", vm.primitives("B", data))


@native(f"{_BUILTIN}.findMiscResource")
def find_in_any_module(vm: Machine, this: Value, name: Value) -> Value:
    """The JDK's table of packages is empty, so it comes here for the names in packages too."""
    layer, text = vm.boot_layer, text_of(name)
    package = "" if text.endswith("/") else internal_name(package_of(text))
    if holder := layer.module_holding(package):
        url = _url(vm, this, holder, text)
        found = [url] if url and _is_public(layer.info(holder), package, url) else []
    else:
        modules = [*_modules_with(vm.image, layer.jdk, text), *layer.own]
        modules.sort(key=partial(bucket_of, _TABLE_ENTRIES))
        found = [_url(vm, this, each, text) for each in modules]
    urls = vm.new("java/util/ArrayList")
    for url in filter(None, found):
        vm.call(urls, "add(Ljava/lang/Object;)Z", url)
    return urls


def _is_public(info: ModuleInfo, package: str, url: Value) -> bool:
    """A module hides the files in its packages, but for classes, unless it opens them to all."""
    is_open = info.is_open or info.is_automatic or info.opens.get(package) == []
    return is_open or text_of(url.file).endswith((".class", "/"))


@lru_cache(maxsize=256)
def _modules_with(image: Image, modules: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(each for each in modules if image.read(each, name) is not None)


@shortcut("java/lang/ClassLoader.getResourceAsStream")
def open_class_file(vm: Machine, this: Instance, name: Value) -> Value:
    """A program's own loader reads its classes so. One in a folder needs no URL on the way."""
    loader = as_builtin(this) if this._loader is vm.app else None
    if loader is None or name is None or not _sees_only_its_class_path(vm):
        return BYTECODE
    text = text_of(name)
    if not _CLASS_FILE.fullmatch(text) or vm.boot_layer.module_holding(package_of(text)):
        return BYTECODE
    place = next(loader.class_path.places(), None)
    if not isinstance(place, Folder):
        return BYTECODE
    vm.spend(4000)
    path = place.path / text
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return BYTECODE
    file = vm.new("java/io/FileInputStream", f"({_STRING})V", vm.string(to_java(vm, str(path))))
    return vm.new("java/io/BufferedInputStream", "(Ljava/io/InputStream;)V", file)


def _sees_only_its_class_path(vm: Machine) -> bool:
    url = "java/net/URL"
    has_own_handlers = vm.has_started(url) and vm.static(url, "factory").value is not None
    has_others = vm.launch.boot_class_path or vm.boot_layer.own or vm.launch.layout == "jdk8"
    return not (has_own_handlers or has_others)


@native("jdk/internal/jimage/NativeImageBuffer.getNativeMap")
def map_image(vm: Machine, path: Value) -> Value:
    """What `jrt:` URLs and the `jrt:` file system read."""
    if not os.path.samefile(to_host(vm, text_of(path)), vm.image.path):
        return None
    data = vm.image.memory
    descriptor = "(JJ)V" if vm.feature >= 21 else "(JI)V"
    return vm.new("java/nio/DirectByteBuffer", descriptor, add_block(vm, data), len(data))
