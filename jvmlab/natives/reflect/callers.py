"""The natives that ask who is calling."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from jvmlab.engine import frames
from jvmlab.engine.bodies import native, returns
from jvmlab.engine.machine import Machine
from jvmlab.model.classes import JavaClass, Method
from jvmlab.model.runtime import Value

_CONTROLLER = "java/security/AccessController"

returns(None, f"{_CONTROLLER}.getInheritedAccessControlContext")
returns(None, f"{_CONTROLLER}.ensureMaterializedForStackWalk")


def is_reflection(method: Method) -> bool:
    """Whether it only passes a call on."""
    owner = method.owner
    return (
        (owner.name == "java/lang/reflect/Method" and method.name == "invoke")
        or "jdk/internal/reflect/MethodAccessorImpl" in owner.supertypes
        or (owner.package == "java/lang/invoke" and frames.is_hidden(method))
    )


def _callers(vm: Machine, skip: int) -> Iterator[JavaClass]:
    stack = islice(frames.walk(vm), skip, None)
    return (frame.method.owner for frame in stack if not is_reflection(frame.method))


@native("jdk/internal/reflect/Reflection.getCallerClass")
def caller_class(vm: Machine) -> Value:
    depth = 2
    while (
        (method := frames.method_at(vm, depth)) and method.owner.library and is_reflection(method)
    ):
        depth += 1
    return method and vm.mirror(method.owner)


@native(f"{_CONTROLLER}.getStackAccessControlContext", until=23)
def stack_context(vm: Machine) -> Value:
    """A new thread keeps this, and so the loaders of the code that made it: a well-known leak.

    Nothing checks permissions, so the domains of the built-in loaders are left out.
    """
    domains, privileged = dict[Value, None](), False
    for frame in () if vm.thread.uninterruptible else frames.walk(vm):
        owner = frame.method.owner
        if not owner.loader.built_in and (domain := getattr(owner.mirror, "_domain", None)):
            domains[domain] = None
        if privileged and owner.name != _CONTROLLER:  # the caller of doPrivileged is the last
            break
        privileged = privileged or frame.method.name == "executePrivileged"
    if not domains:
        return None
    context = vm.allocate(vm.initialized("java/security/AccessControlContext"))
    context.context = vm.array("java/security/ProtectionDomain", list(domains))
    context.isPrivileged, context.isAuthorized = int(privileged), 1
    return context


@native("java/lang/SecurityManager.getClassContext", until=23)
def class_context(vm: Machine, this: Value) -> Value:
    return vm.mirrors(_callers(vm, 1))


@native("jdk/internal/misc/VM.latestUserDefinedLoader0")
def latest_user_loader(vm: Machine) -> Value:
    loaders = (cls.loader for cls in _callers(vm, 0) if not cls.trusted)
    return next((loader.object for loader in loaders if not loader.belongs_to_jdk), None)
