"""A class loader, as the JVM sees it: a namespace, and someone to ask for what is not in it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from jvmlab.model.modules import Module

if TYPE_CHECKING:
    from jvmlab.classfile.structure import ClassFile
    from jvmlab.model.classes import JavaClass
    from jvmlab.model.runtime import Runtime, Value
    from jvmlab.trace.events import Trigger


class Loader(ABC):
    """The JVM knows nothing of delegation. It keeps `parent` only to word its messages."""

    built_in = False  # bootstrap, platform or app, which are never unloaded
    belongs_to_jdk = False  # bootstrap, platform or reflection's: its own requests are not traced
    id: int | None = None  # in the trace

    def __init__(self, runtime: Runtime, name: str, type: str, parent: Loader | None) -> None:
        self.runtime = runtime
        self.name = name
        self.type = type
        self.parent = parent
        self.namespace: dict[str, JavaClass] = {}  # the classes of which it is an initiating loader
        self.defined: list[JavaClass] = []
        self.loose: list[JavaClass] = []  # the hidden classes that it defined but does not keep
        self.unnamed_module = Module(None, self)
        self.modules: dict[str, Module] = {}  # the named ones
        self.packages: dict[str, Module] = {}  # of its named modules
        runtime.loaders.append(self)

    @abstractmethod
    def ask(self, name: str, trigger: Trigger) -> JavaClass | None:
        """Invoke `loadClass` (JVMS 5.3.2), and let through whatever that throws."""

    @property
    @abstractmethod
    def object(self) -> Value:
        """Its java.lang.ClassLoader; None for bootstrap."""

    @property
    def has_object(self) -> bool:
        """Whether `object` has been made yet."""
        return True

    @property
    def name_and_id(self) -> str:
        """How HotSpot's messages name it."""
        return f"'{self.name}'"

    @property
    def path(self) -> tuple[str, ...]:
        """Where it looks for classes, as far as that is known."""
        return ()

    def holds(self) -> list[Any]:
        """What stays alive as long as it does."""
        mine = [self.object] if self.has_object else []
        mine += [module.object for module in self.modules.values()]
        return [*mine, self.parent, *self.defined, *self.namespace.values()]

    def peek(self, name: str) -> ClassFile | None:
        """The class file that it would find by itself, if that can be seen without loading it."""
        return None

    def named_module(self, name: str) -> Module | None:
        return self.modules.get(name)

    def module_of(self, package: str) -> Module:
        return self.packages.get(package, self.unnamed_module)
