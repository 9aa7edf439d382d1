"""The namespace of a loader that the program wrote, with a location for each name."""

from __future__ import annotations

from typing import Any

from jvmlab.exploration.history import History, Location
from jvmlab.model.classes import JavaClass
from jvmlab.model.loaders import Loader


class Namespace(dict[str, JavaClass]):
    """The JVM looks with `get`. There a miss counts as a write: the thread goes on to load the
    class, in place of any other. `findLoadedClass` looks with `in`, and only reads."""

    def __init__(self, history: History, loader: Loader) -> None:
        super().__init__(loader.namespace)
        self._history, self._loader = history, loader

    def __contains__(self, name: object) -> bool:
        self._history.read(self._locate(name))
        return super().__contains__(name)

    def get(self, name: str, default: Any = None) -> Any:
        if name not in self:
            self._write(name)
        return super().get(name, default)

    def __setitem__(self, name: str, cls: JavaClass) -> None:
        self._write(name)
        super().__setitem__(name, cls)

    def _locate(self, name: object) -> Location:
        return self._history.locate(self._loader, f"class {name}", self._loader.type)

    def _write(self, name: str) -> None:
        self._history.write(location := self._locate(name))
        self._history.loaded.add(location)
