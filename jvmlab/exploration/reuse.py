"""What one run of a search leaves to the next: its classes, loaded, linked and resolved.

In a new JVM that work is most of a short run, and it has the same outcome each time. All else is
made anew. No Java object stays, and each initialiser runs again when it is first needed. So a
program cannot tell, unless it takes part in loading, or asks what has been loaded.
"""

from __future__ import annotations

import re
from enum import IntEnum
from typing import TYPE_CHECKING

from jvmlab.classfile.structure import Access
from jvmlab.jdk.launch import Launch
from jvmlab.loaders.builtin import BuiltinLoader
from jvmlab.model.classes import NO_FILE, Field, JavaClass, Method
from jvmlab.model.loaders import Loader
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
        r"|java/lang/Class\.getDeclared(Methods|Constructors)0"  # their order follows the loading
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
# The entries of a constant pool that stay. The others are errors, call sites and Java objects.
_LINKED = frozenset((JavaClass, Field, Method))


def allowed_by_launch(launch: Launch) -> Reuse:
    """All only if the program's classes are from one class path, which it cannot add to."""
    has_others = launch.boot_class_path or launch.module_path or launch.layout == "jdk8"
    return Reuse.JDK if has_others or launch.add_opens or launch.add_exports else Reuse.ALL


def allowed_by_call(method: str) -> Reuse:
    """`method` is one of the JDK's, as `Class.method`."""
    return next((most for most, names in _TELLING.items() if names.fullmatch(method)), Reuse.ALL)


def allowed_after(vm: WatchedMachine) -> Reuse:
    """Finalizers change how constructors are linked. A full stack may cut linking short, and what
    is reused changes how full the stack and the heap are."""
    was_full = vm.unrepeatable & {Unrepeatable.STACK_SIZE, Unrepeatable.HEAP_SIZE}
    return Reuse.NONE if was_full or vm.has_finalizers or vm.may_overflow else vm.may_reuse


class Remains:
    """What is taken from a JVM whose run has ended, and given back once it has been made anew."""

    def __init__(self, vm: WatchedMachine, reuse: Reuse) -> None:
        self._reuse = reuse
        self._classes = [
            {name: cls for name, cls in loader.namespace.items() if self._stays(cls, loader)}
            for loader in _built_in(vm)
        ]
        staying = {cls for classes in self._classes for cls in classes.values()}
        self._sites = [site for site in vm.sites if site.referrer in staying]
        self._variables = {cls: each for cls, each in vm.variables.items() if cls in staying}
        self._types, self._plain_constructors = vm.types, vm.plain_constructors
        self._stacks, self._symbols = vm.stacks, vm.symbols
        self._garbage = vm.heap.size_at_rest()

    def _stays(self, cls: JavaClass, loader: Loader) -> bool:
        """A class that was generated has no place in the JDK's image or on the class path."""
        if cls.loader is not loader:
            return False
        if cls.library:
            return cls.file is NO_FILE or (cls.trusted and cls.origin is None)
        return self._reuse is Reuse.ALL

    def give_back(self, vm: WatchedMachine) -> None:
        for loader, classes in zip(_built_in(vm), self._classes, strict=True):
            for cls in classes.values():
                _reset(cls, loader)
            loader.take_over(classes)
        for site in self._sites:
            site.forget()
        vm.sites = self._sites
        vm.variables.update(self._variables)
        vm.types, vm.plain_constructors = self._types, self._plain_constructors
        vm.stacks.take_over(self._stacks)
        vm.heap.left_over = self._garbage
        if self._reuse is Reuse.ALL:
            vm.symbols = self._symbols


def _built_in(vm: WatchedMachine) -> list[BuiltinLoader]:
    return [loader for loader in vm.loaders if isinstance(loader, BuiltinLoader)]


def _reset(cls: JavaClass, loader: Loader) -> None:
    """Puts a class, and its array classes, back as they were before they were initialised."""
    for name in vars(cls).keys() - _OF_A_CLASS:
        delattr(cls, name)
    cls.loader = loader
    if cls.state is not State.LOADED and cls.file is not NO_FILE:
        cls.state = State.LINKED
    for field in cls.fields.values():
        if field.access & Access.STATIC:
            vars(field).pop("value", None)
            field.writes = 0
    if not _LINKED.issuperset(map(type, cls.resolved.values())):
        cls.resolved = {key: each for key, each in cls.resolved.items() if type(each) in _LINKED}
    if cls.instance_type:
        cls.instance_type._stock.reset()
    if cls.array_class:
        _reset(cls.array_class, loader)
