"""Notes the moment when a class of the JDK takes a thread's context loader for the program."""

from __future__ import annotations

from itertools import takewhile

from jvmlab.classfile.structure import Access
from jvmlab.engine import frames
from jvmlab.engine.bodies import around
from jvmlab.engine.dispatch import Function
from jvmlab.engine.machine import Machine
from jvmlab.loaders.java_loader import loader_of
from jvmlab.model.classes import Method
from jvmlab.model.runtime import Value
from jvmlab.trace.events import Kind

# These take it as they start themselves or a thread. A program asks them for something else.
_CORE_MODULES = ("java.base", "java.logging")
_SERVICE_LOADER = "java/util/ServiceLoader"


@around("java/lang/Thread.getContextClassLoader")
def get_context_loader(vm: Machine, code: Function, this: Value) -> Value:
    taken = code(this)
    if taken is not None and (taker := _taker(vm)):
        loader, at = loader_of(vm, taken), vm.location()[0]
        member = f"{taker.owner.name.rpartition('/')[2]}.{taker.name}"
        noted, key = vm.service(_noted), (at, member, vm.journal.loader_id(loader))
        if at and key not in noted:
            noted.add(key)
            vm.journal.record(Kind.CONTEXT_LOADER, taker.owner, loader, member=member)
    return taken


def _noted(vm: Machine) -> set[object]:
    return set()


def _taker(vm: Machine) -> Method | None:
    """The innermost method that a program could have called, unless the JDK acts for itself."""
    stack = (frame.method for frame in frames.walk(vm))
    inside = list(takewhile(lambda method: method.owner.library, stack))
    methods = [method for method in inside if _is_public(method)]
    # A module that works for the program, such as java.sql, may go through ServiceLoader.
    on_behalf = any(method.owner.module.name not in _CORE_MODULES for method in methods)
    for index, method in enumerate(methods):
        if method.owner.name == _SERVICE_LOADER:
            return method if on_behalf or index == len(methods) - 1 else None
        if method.owner.name == "java/lang/Thread":
            return None
        if method.owner.module.name not in _CORE_MODULES:
            return method
    return None


def _is_public(method: Method) -> bool:
    owner = method.owner
    exported = owner.module.of_jdk and owner.package.startswith(("java/", "javax/", "org/"))
    return exported and bool(owner.access & method.access & Access.PUBLIC)
