"""The built-in loaders as the JVM uses them: `builtin`, with each of its steps recorded."""

from __future__ import annotations

from itertools import islice

from jvmlab.classfile.descriptors import binary_name, package_of
from jvmlab.common.lazy import lazy
from jvmlab.engine import frames
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import Instance
from jvmlab.jdk.boot_layer import default_layer
from jvmlab.loaders.builtin import BuiltinLoader, owner_of
from jvmlab.loaders.java_loader import call_load_class
from jvmlab.loaders.requests import is_asked_by_program, is_traced, note, request
from jvmlab.model import loading
from jvmlab.model.classes import JavaClass
from jvmlab.trace.events import Kind, Trigger


class TracedLoader(BuiltinLoader):
    def ask(self, name: str, trigger: Trigger) -> JavaClass | None:
        module = _jdk_module_holding(self._vm, name)
        in_base = self.parent is None and module == "java.base"
        if in_base and not is_traced(self, binary_name(name), trigger):  # most requests of all
            return self.find_in_modules(name)
        if module and not self.belongs_to_jdk and self._is_asked_by_jdk(trigger):
            found = owner_of(self._vm, module).find_in_modules(name) or self.throw_not_found(name)
            if found and name not in self.namespace:  # done here, it is left out of the trace
                loading.record(self, found)
            return found
        return request(self, binary_name(name), trigger, lambda: self.answer(name))

    def answer(self, name: str) -> JavaClass | None:
        """As Java's `loadClass`, which throws if there is no such class."""
        return self.load_or_none(name) or self.throw_not_found(name)

    def load_or_none(self, name: str) -> JavaClass | None:
        """As Java's `loadClassOrNull`. The caller has recorded the request."""
        if (self._vm.thread.id, name) in self.missing or name.startswith("["):
            return self.namespace.get(name)
        return super().load_class(name)

    def load_class(self, name: str) -> JavaClass | None:
        """A request that another built-in loader passes on."""
        return request(self, binary_name(name), Trigger.DELEGATION, lambda: self.load_or_none(name))

    def load_from_module(self, module: str, name: str) -> JavaClass | None:
        if self.parent:
            note(Kind.SHORTCUT, self, binary_name(name), module)
        return super().load_from_module(module, name)

    def find_class(self, name: str) -> JavaClass | None:
        note(Kind.SEARCH, self, binary_name(name))
        return super().find_class(name)

    def throw_not_found(self, name: str) -> JavaClass | None:
        """Have the JDK's own `loadClass` throw, so that the stack trace is the familiar one."""
        if self.parent is None:
            return None
        self.missing.add(key := (self._vm.thread.id, name))
        try:
            return call_load_class(self._vm, self.object, binary_name(name))
        finally:
            self.missing.discard(key)

    @lazy
    def missing(self) -> set[tuple[int, str]]:
        """The threads and names for which `throw_not_found` is running: no search is repeated."""
        return set()

    def _is_asked_by_jdk(self, trigger: Trigger) -> bool:
        """Whether the request comes from one of the JDK's classes, for its own needs."""
        vm = self._vm
        if trigger in (Trigger.SUPERCLASS, Trigger.SUPERINTERFACE):
            waiting = (each for owner, each in vm.thread.deriving if owner is self)
            return any(_jdk_module_holding(vm, each) for each in waiting)
        if trigger is Trigger.RESOLUTION:
            return any(frame.method.owner.trusted for frame in islice(frames.walk(vm), 1))
        if trigger is Trigger.REFLECTION:
            return not (vm.location()[1] or "Class.").startswith("Class.")
        return trigger is Trigger.FOR_NAME and not is_asked_by_program(vm)


def _jdk_module_holding(vm: Machine, name: str) -> str | None:
    module = vm.boot_layer.module_holding(package_of(name))
    return None if module in vm.boot_layer.own else module


def as_builtin(this: Instance) -> TracedLoader:
    """The built-in loader for which one of the JDK's ClassLoader objects stands."""
    assert isinstance(this._loader, TracedLoader)
    return this._loader


def install(vm: Machine) -> None:
    vm.boot_layer = default_layer(vm.image)
    vm.bootstrap = TracedLoader(vm, "bootstrap", None, vm.launch.boot_class_path)
    vm.platform = TracedLoader(vm, "platform", vm.bootstrap, ())
    vm.app = TracedLoader(vm, "app", vm.platform, vm.launch.class_path)
