"""The namespaces and constraints of loaders that the program wrote: a location for each name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from jvmlab.exploration.history import History, Location
from jvmlab.exploration.reuse import Reuse
from jvmlab.model.classes import JavaClass
from jvmlab.model.constraints import Constraints
from jvmlab.model.loaders import Loader

if TYPE_CHECKING:
    from jvmlab.exploration.machine import WatchedMachine


class Namespace(dict[str, JavaClass]):
    """The JVM looks with `get`. There a miss counts as a write: the thread goes on to load the
    class, in place of any other. `findLoadedClass` looks with `in`, and only reads."""

    def __init__(self, history: History, loader: Loader) -> None:
        super().__init__(loader.namespace)
        self._history, self._loader = history, loader
        self.written: set[Location] = set()
        self.reaches = {loader}  # the loaders that defined its classes, and their supertypes

    def __contains__(self, name: object) -> bool:
        self._history.read(self._locate(name))
        return super().__contains__(name)

    def get(self, name: str, default: Any = None) -> Any:
        if name not in self:
            self._write(name)
        return super().get(name, default)

    def __setitem__(self, name: str, cls: JavaClass) -> None:
        self._write(name)
        self.reaches.update(each.loader for each in cls.supers)
        super().__setitem__(name, cls)

    def _locate(self, name: object) -> Location:
        return self._history.locate(self._loader, f"class {name}", self._loader.type)

    def _write(self, name: str) -> None:
        self._history.write(location := self._locate(name))
        self.written.add(location)


class WatchedConstraints(Constraints):
    """Of two steps that together break a constraint, only the later one gets the LinkageError."""

    def __init__(self, vm: WatchedMachine) -> None:
        self._vm, self._history, self._agreements = vm, vm.history, vm.constraints._agreements

    def check_record(self, loader: Loader, cls: JavaClass) -> None:
        if not cls.trusted:
            if self._vm.image.class_file(cls.name):  # it matters whether the JDK's own is loaded
                self._vm.reuse_at_most(Reuse.NONE)
            is_constrained = (cls.name, loader) in self._agreements
            (self._history.write if is_constrained else self._history.read)(self._locate(cls.name))
        super().check_record(loader, cls)

    def _join(self, name: str, one: Loader, other: Loader) -> bool:
        self._history.write(self._locate(name))
        return super()._join(name, one, other)

    def _locate(self, name: str) -> Location:
        return self._history.locate(self._history, f"constraint on {name}")


def loading_behind(loaders: set[Loader]) -> set[Location]:
    """All the loading so far on which a use of these loaders' classes may depend.

    A class is linked and resolved once for all threads. The thread that does so asks the class's
    loader, and later threads only find the outcome.
    """
    found: set[Location] = set()
    seen: set[Loader] = set()
    while loaders:
        seen |= loaders
        spaces = [each.namespace for each in loaders if isinstance(each.namespace, Namespace)]
        found.update(*(each.written for each in spaces))
        loaders = {loader for each in spaces for loader in each.reaches} - seen
    return found
