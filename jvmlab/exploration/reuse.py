"""What one run of a search leaves to the next: its classes, loaded, linked and resolved.

In a new JVM that work is most of a short run, and it has the same outcome each time. All else is
made anew. No Java object stays, and each initialiser runs again when it is first needed. So a
program cannot tell, unless it takes part in loading, or asks what has been loaded.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import TYPE_CHECKING

from jvmlab.jdk.launch import Launch
from jvmlab.loaders.builtin import BuiltinLoader
from jvmlab.model.classes import ClassMember, JavaClass
from jvmlab.trace.events import State
from jvmlab.trace.reasons import Unrepeatable

if TYPE_CHECKING:
    from jvmlab.exploration.machine import WatchedMachine


class Reuse(IntEnum):
    """Whose classes a JVM may have from earlier runs."""

    NONE = 0
    JDK = 1
    ALL = 2  # also those from the class path


# A program that calls one of these could tell if more were reused.
_TELLING = {
    Reuse.JDK: re.compile(
        r"java/lang/ClassLoader\.(defineClass\d|findLoadedClass0|getDefinedPackages?|packages)"
        r"|jdk/internal/misc/Unsafe\.defineClass0|java/lang/Module\.defineModule0"
    ),
    Reuse.NONE: re.compile(
        r"sun/management/ClassLoadingImpl\..*|jdk/internal/loader/BootLoader\.getSystemPackage.*"
    ),
}

# The attributes of a JavaClass that stay. Any other goes back to its default.
_OF_A_CLASS = frozenset(
    (
        *("name", "file", "loader", "runtime", "superclass", "interfaces", "supers", "supertypes"),
        *("access", "is_interface", "library", "trusted", "origin", "component", "array_class"),
        *("binary_name", "package", "descriptor"),
        *("state", "resolved", "fields", "methods", "instance_type", "stubs"),
    )
)


def allowed_by_launch(launch: Launch) -> Reuse:
    """With these options, two built-in loaders define a program's classes, or modules hold them."""
    is_plain = not (launch.boot_class_path or launch.module_path or launch.layout == "jdk8")
    return Reuse.ALL if is_plain else Reuse.JDK


def allowed_by_call(method: str) -> Reuse:
    """`method` is one of the JDK's, as `Class.method`."""
    return next((most for most, names in _TELLING.items() if names.fullmatch(method)), Reuse.ALL)


def allowed_after(vm: WatchedMachine) -> Reuse:
    """Finalizers change how constructors are linked. A full stack or heap may cut linking short."""
    was_full = vm.unrepeatable & {Unrepeatable.STACK_SIZE, Unrepeatable.HEAP_SIZE}
    return Reuse.NONE if was_full or vm.has_finalizers or vm.may_overflow else vm.may_reuse


class Remains:
    """What is taken from a JVM whose run has ended, and given back once it has been made anew."""

    def __init__(self, vm: WatchedMachine, reuse: Reuse) -> None:
        self._reuse = reuse
        self._namespaces = [
            {
                name: cls
                for name, cls in loader.namespace.items()
                if self._stays(cls) and cls.loader is loader
            }
            for loader in _built_in(vm)
        ]
        self._sites = [site for site in vm.sites if self._stays(site.referrer)]
        self._types, self._plain_constructors = vm.types, vm.plain_constructors
        self._stacks, self._symbols = vm.stacks, vm.symbols
        self._garbage = vm.heap.size_at_rest()

    def _stays(self, cls: JavaClass) -> bool:
        if cls.library:  # and not generated
            return cls.is_primitive or (cls.trusted and cls.origin is None and not cls.hidden)
        return self._reuse is Reuse.ALL

    def give_back(self, vm: WatchedMachine) -> None:
        vm.types, vm.plain_constructors = self._types, self._plain_constructors
        vm.stacks.take_over(self._stacks)
        vm.heap.left_over = self._garbage
        if self._reuse is Reuse.ALL:
            vm.symbols = self._symbols
        for loader, namespace in zip(_built_in(vm), self._namespaces, strict=True):
            for element in namespace.values():
                for cls in _with_arrays(element):
                    cls.loader = loader
                    _reset(cls)
            loader.take_over(namespace)
        vm.sites = self._sites
        for site in vm.sites:
            site.forget()


def _built_in(vm: WatchedMachine) -> list[BuiltinLoader]:
    return [loader for loader in vm.loaders if isinstance(loader, BuiltinLoader)]


def _with_arrays(cls: JavaClass | None) -> Iterator[JavaClass]:
    while cls:
        yield cls
        cls = cls.array_class


def _reset(cls: JavaClass) -> None:
    """To the state in which linking left it."""
    for name in vars(cls).keys() - _OF_A_CLASS:
        delattr(cls, name)
    if cls.state is not State.LOADED and not (cls.component or cls.is_primitive):
        cls.state = State.LINKED
    for field in cls.fields.values():
        vars(field).pop("value", None)
        field.writes = 0
    cls.resolved = {
        index: found
        for index, found in cls.resolved.items()
        if isinstance(found, JavaClass | ClassMember)
    }
    if cls.instance_type:
        cls.instance_type._stock.reset()
