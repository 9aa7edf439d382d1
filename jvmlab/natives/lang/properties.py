"""The system properties. They stay a Python dict until a program needs more than a look-up."""

from __future__ import annotations

import os
import sys
import tempfile
from functools import cache

from jvmlab.classfile.instructions import decode
from jvmlab.classfile.parser import code_of
from jvmlab.classfile.pool import Tag
from jvmlab.classfile.structure import ClassFile
from jvmlab.engine.bodies import BYTECODE, around, lazy_field, lazy_static, native, shortcut
from jvmlab.engine.console import Console
from jvmlab.engine.dispatch import Function
from jvmlab.engine.host import is_foreign, to_java
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import text_of
from jvmlab.jdk import layout8
from jvmlab.jdk.locate import library_path
from jvmlab.model.runtime import Value

_PROPERTIES, _STRING = "java/util/Properties", "Ljava/lang/String;"
_READ_AT_START = (
    "java/io/File",
    "java/util/Locale",
    "jdk/internal/util/StaticProperty",
    "sun/nio/fs/DefaultFileSystemProvider",
)


def initial(vm: Machine) -> dict[str, str]:
    """The properties that the JVM starts with. Call it through `vm.service`, so only once."""
    launch, home = vm.launch, vm.jdk.home
    language, country = _locale()
    found = {
        **_versions(vm),
        **_system(),
        "java.home": str(home),
        "java.class.path": os.pathsep.join(map(str, launch.class_path)),
        "java.library.path": library_path(vm.jdk),
        "java.io.tmpdir": tempfile.gettempdir(),
        "sun.boot.library.path": str(home / ("bin" if os.name == "nt" else "lib")),
        "sun.java.launcher": "SUN_STANDARD",
        "sun.java.command": " ".join(vm.command),
        "user.dir": to_java(vm, os.path.abspath(launch.directory)),
        "user.home": os.path.expanduser("~"),
        "user.name": _user_name(),
        "user.language": language,
        **({"user.country": country} if country else {}),
        "file.separator": "\\" if is_foreign(vm) else os.sep,
        "path.separator": os.pathsep,
        "line.separator": os.linesep,
        **dict.fromkeys(("file.encoding", "native.encoding", "sun.jnu.encoding"), "UTF-8"),
    }
    if vm.feature >= 19:
        found |= dict.fromkeys(("stdout.encoding", "stderr.encoding"), "UTF-8")
    if vm.feature >= 25:
        found["stdin.encoding"] = "UTF-8"
    if launch.module_path:
        found["jdk.module.path"] = os.pathsep.join(map(str, launch.module_path))
    if launch.main_module:
        found["jdk.module.main"] = launch.main_module
        found["jdk.module.main.class"] = vm.main_class or ""
    if launch.layout == "jdk8":
        found |= layout8.properties(vm.jdk, launch)
    return found | dict(launch.properties)


@cache
def _built_in(file: ClassFile) -> dict[str, str]:
    """What `VersionProps.init` puts in a map. Reading its code is quicker than running it."""
    pool, found, statics, texts = file.pool, {}, dict[str, str](), []
    for key in (("<clinit>", "()V"), ("init", "(Ljava/util/Map;)V")):
        code = code_of(file, file.methods[key]) if key in file.methods else None
        for _, opcode, operands, *_ in decode(code.bytecode if code else b""):
            if opcode.family == "ldc" and pool.tag(operands[0]) == Tag.STRING:
                texts.append(pool.text(operands[0]))
            elif opcode.name == "putstatic":
                statics[pool.member(operands[0]).name] = texts[-1]
            elif opcode.name == "getstatic":
                texts.append(statics.get(pool.member(operands[0]).name, ""))
            elif opcode.name == "invokeinterface" and pool.member(operands[0]).name == "put":
                found[texts[-2]] = texts[-1]
    return {key: value for key, value in found.items() if value}


def _versions(vm: Machine) -> dict[str, str]:
    built_in = _built_in(vm.cls("java/lang/VersionProps").file)
    return {
        **built_in,
        "java.vm.version": built_in.get("java.runtime.version", vm.jdk.version),
        "java.vm.vendor": built_in.get("java.vendor", "").replace("N/A", "Oracle Corporation"),
        "java.vm.specification.version": str(vm.feature),
        "java.vm.specification.name": "Java Virtual Machine Specification",
        "java.vm.specification.vendor": "Oracle Corporation",
        "java.vm.name": "OpenJDK 64-Bit Server VM",
        "java.vm.info": "interpreted mode",
        "jdk.debug": "release",
    }


def _system() -> dict[str, str]:
    import platform

    system, machine = platform.system(), platform.machine().lower()
    names = {"Darwin": "Mac OS X", "Windows": f"Windows {platform.release()}"}
    version = platform.mac_ver()[0] or platform.release()
    if system == "Windows":
        version = ".".join(platform.version().split(".")[:2])
    machines = {"x86_64": "x86_64" if system == "Darwin" else "amd64", "arm64": "aarch64"}
    return {
        "os.name": names.get(system, system),
        "os.arch": machines.get(machine, machine),
        "os.version": version,
        "sun.arch.data.model": "64",
        "sun.cpu.endian": sys.byteorder,
        "sun.io.unicode.encoding": "UnicodeLittle",
    }


def _user_name() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "?"


def _locale() -> tuple[str, str]:
    import locale

    if sys.platform == "win32":  # `java` takes the language of the menus
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    else:
        name = locale.setlocale(locale.LC_CTYPE)
    language, _, country = locale.normalize(name).partition(".")[0].partition("_")
    if len(language) not in (2, 3) or name.startswith("C."):
        return "en", ""
    return language, country


def _live(vm: Machine) -> bool:
    made = vars(vm.static("java/lang/System", "props"))
    return "value" in made and not _is_unfilled(made["value"])


def _is_unfilled(properties: Value) -> bool:
    return hasattr(properties, "_unfilled")


@shortcut("java/lang/System.getProperty")
def get_property(vm: Machine, key: Value, default: Value = None) -> Value:
    if key is None or not text_of(key) or _live(vm):
        return BYTECODE
    return saved_property(vm, key) or default


@native("jdk/internal/misc/VM.getSavedProperty")
def saved_property(vm: Machine, key: Value) -> Value:
    if text_of(key) == "jdk.boot.class.path.append":
        return vm.string(os.pathsep.join(map(str, vm.launch.boot_class_path)))
    return _initial_value(vm, key)


def _initial_value(vm: Machine, key: Value) -> Value:
    value = vm.service(initial).get(text_of(key))
    return None if value is None else vm.intern(value)


@lazy_static("java/lang/System.props")
def as_properties(vm: Machine) -> Value:
    """The JDK often asks for them all, only to look up one."""
    properties = vm.allocate(vm.initialized(_PROPERTIES))
    properties._unfilled = True
    return properties


@shortcut(f"{_PROPERTIES}.getProperty({_STRING}){_STRING}")
def look_up(vm: Machine, this: Value, key: Value) -> Value:
    return _initial_value(vm, key) if key is not None and _is_unfilled(this) else BYTECODE


@lazy_field(f"{_PROPERTIES}.map")
def table_of(vm: Machine, this: Value) -> Value:
    if not _is_unfilled(this):
        return None
    vm.thread.uninterruptible += 1
    try:
        table = _fill(vm, vm.new("java/util/concurrent/ConcurrentHashMap", "(I)V", 8))
    finally:
        vm.thread.uninterruptible -= 1
    del this._unfilled
    return table


@lazy_static("jdk/internal/misc/VM.savedProps")
@native("jdk/internal/util/SystemProps.initProperties")
def as_map(vm: Machine) -> Value:
    return _fill(vm, vm.new("java/util/HashMap"))


def _fill(vm: Machine, table: Value) -> Value:
    put = vm.method(table._class, "put")
    for key, value in vm.service(initial).items():
        vm.invoke(put, (table, vm.intern(key), vm.intern(value)))
    return table


@lazy_static("java/lang/System.lineSeparator")
def line_separator(vm: Machine) -> Value:
    return vm.intern(vm.service(Console).newline)


@around(*(f"{name}.<clinit>" for name in _READ_AT_START))
@around("java/nio/charset/Charset.defaultCharset", until=17)
def as_at_start(vm: Machine, code: Function) -> Value:
    """HotSpot runs these before `main`, so they see none of the program's changes."""
    if not _live(vm):
        return code()
    field = vm.static("java/lang/System", "props")
    changed, field.value = field.value, as_properties(vm)
    vm.thread.uninterruptible += 1
    try:
        return code()
    finally:
        vm.thread.uninterruptible -= 1
        field.value = changed
