"""The frames that the built-in loaders and the launcher have in a stack trace on HotSpot.

Ours work in Python and leave no frames. So when one of them fails to define a class, the frames of
the JDK's code for the same work are put into the error's stack trace.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from jvmlab.classfile.descriptors import binary_name, package_of
from jvmlab.classfile.instructions import decode
from jvmlab.classfile.structure import Access
from jvmlab.engine import frames
from jvmlab.engine.frames import NATIVE, Frame
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import frames_of
from jvmlab.loaders.requests import loaders_asked
from jvmlab.model.classes import Method
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Thrown, Value


class Caller(NamedTuple):
    """One of the JDK's methods. Not every JDK has each of those below."""

    owner: str
    name: str
    parameters: str = ""  # how its descriptor begins
    call: int = -1  # which of its calls of the method above it in the trace


_LOADER, _BUILTIN = "java/lang/ClassLoader", "jdk/internal/loader/BuiltinClassLoader"
_LOADERS, _HELPER = "jdk/internal/loader/ClassLoaders", "sun/launcher/LauncherHelper"
_NAME = "(Ljava/lang/String;"

# Each list goes outwards, as a stack trace does.
_DEFINING = (
    Caller(_LOADER, "defineClass1"),
    Caller(_LOADER, "defineClass", f"{_NAME}[BIILjava/security/ProtectionDomain;"),
    Caller("java/security/SecureClassLoader", "defineClass", f"{_NAME}[B"),
    Caller(_BUILTIN, "defineClass", f"{_NAME}Ljdk/internal/loader/Resource;"),
    Caller(_BUILTIN, "findClassOnClassPathOrNull"),
)
_DEFINING_IN_MODULE = (
    *_DEFINING[:2],
    Caller(_LOADER, "defineClass", f"{_NAME}Ljava/nio/ByteBuffer;", call=0),
    Caller("java/security/SecureClassLoader", "defineClass", f"{_NAME}Ljava/nio/ByteBuffer;"),
    Caller(_BUILTIN, "defineClass", f"{_NAME}L{_BUILTIN}$LoadedModule;"),
    Caller(_BUILTIN, "findClassInModuleOrNull"),
)
_PROHIBITING = (Caller(_LOADER, "preDefineClass"), *_DEFINING[1:])
_SEARCHING = Caller(_BUILTIN, "loadClassOrNull", f"{_NAME}Z")
_DELEGATING = (Caller(_BUILTIN, "loadClassOrNull", f"{_NAME})"), _SEARCHING)
_FINDING = Caller(_BUILTIN, "findClass", f"{_NAME}Ljava/lang/String;")
_LAUNCHING = (
    Caller("java/lang/Class", "forName0"),
    Caller("java/lang/Class", "forName", f"{_NAME}ZLjava/lang/ClassLoader;Ljava/lang/Class;"),
    Caller("java/lang/Class", "forName", f"{_NAME}ZLjava/lang/ClassLoader;)"),
    Caller(_HELPER, "loadMainClass", call=0),
    Caller(_HELPER, "checkAndLoadMain"),
)


def add_loader_frames(vm: Machine, thrown: Thrown, loader: Loader, name: str) -> None:
    """For an error that arose while a built-in loader defined the class `name`."""
    below = frames.visible(frames.walk(vm))
    asked = loaders_asked(loader, binary_name(name))
    defining: Sequence[Caller] = _PROHIBITING if name.startswith("java/") else _DEFINING
    if package_of(name) in vm.boot_layer.own_packages:
        defining = _DEFINING_IN_MODULE
    if loader is vm.app:
        first, callers = loader, [*defining, _SEARCHING]
        if vm.platform.id in asked:  # it has passed on a request for a class in a module
            first, callers = vm.platform, [*callers, _DELEGATING[0], _SEARCHING._replace(call=0)]
    elif vm.platform.id in asked and vm.launch.layout != "jdk8":
        first, callers = vm.platform, [*_asking_bootstrap(vm), *_DELEGATING]
        if vm.app.id in asked:
            first, callers = vm.app, callers + list(_DELEGATING)
    else:
        return  # HotSpot's bootstrap loader is not written in Java either

    # A supertype is asked for by the JVM. Any other request may come through one of our natives.
    is_supertype = any(owner is vm.app for owner, _ in vm.thread.deriving)
    top = below[0].method if below and not is_supertype else None
    if top is _method(vm, _SEARCHING):
        _insert(vm, thrown, callers, below[1:], replacing=1)
    elif top is _method(vm, _FINDING):
        _insert(vm, thrown, [*defining, _FINDING], below[1:], replacing=1)
    else:
        callers.append(Caller(_BUILTIN, "loadClass", f"{_NAME}Z"))
        callers.append(Caller(first.object._class.name, "loadClass", f"{_NAME}Z"))
        _insert(vm, thrown, [*callers, Caller(_LOADER, "loadClass", f"{_NAME})")], below)


def add_launcher_frames(vm: Machine, thrown: Thrown) -> None:
    """For an error that arose while the main class was loaded."""
    _insert(vm, thrown, _LAUNCHING, [])


def _asking_bootstrap(vm: Machine) -> list[Caller]:
    access = vm.static(vm.initialized(_LOADERS).name, "JLA").value
    return [
        Caller(_LOADER, "findBootstrapClass"),
        Caller(_LOADER, "findBootstrapClassOrNull"),
        Caller(access._class.name, "findBootstrapClassOrNull"),
        Caller(f"{_LOADERS}$BootClassLoader", "loadClassOrNull"),
    ]


def _insert(
    vm: Machine, thrown: Thrown, callers: Sequence[Caller], below: list[Frame], replacing: int = 0
) -> None:
    """Put the callers' frames over those `below`, in the error and in each of its causes."""
    methods = [(method, each.call) for each in callers if (method := _method(vm, each))]
    added, callee = [], "<init>"  # the first makes the error
    for method, call in methods:
        is_native = method.access & Access.NATIVE
        added.append(Frame(method, NATIVE if is_native else _calls(method, callee)[call]))
        callee = method.name
    for throwable in _with_causes(thrown.throwable):
        stack = frames_of(throwable.backtrace)
        # A very deep trace lacks its outermost frames, so we cannot count from there.
        start = max(len(stack) - len(below), 0)
        end = next(at for at in count(start) if stack[at:] == below[: len(stack) - at])
        above = stack[: end - replacing]
        # The JDK's own code may have done the first part of the work.
        by_jdk = above and above[-1].method.name == _DEFINING[-1].name
        done = len(_DEFINING) if by_jdk else 0
        vm.set_backtrace(throwable, frames.visible(above + added[done:] + stack[end:]))


def _with_causes(throwable: Value) -> Iterator[Value]:
    while throwable is not None and throwable.backtrace is not None:
        yield throwable
        throwable = None if throwable.cause is throwable else throwable.cause


def _method(vm: Machine, caller: Caller) -> Method | None:
    owner = vm.cls(caller.owner)
    for name, descriptor in owner.file.methods:
        if name == caller.name and descriptor.startswith(caller.parameters):
            return owner.method(name, descriptor)
    return None


def _calls(method: Method, callee: str) -> list[int]:
    """The offsets of its calls of methods with this name."""
    file = method.owner.file
    return [
        step.offset
        for step in decode(frames.code_and_lines(file, method.member)[0].bytecode)
        if step.opcode.name in ("invokevirtual", "invokespecial", "invokestatic", "invokeinterface")
        and file.pool.member(step.operands[0]).name == callee
    ] or [0]
