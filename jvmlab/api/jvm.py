"""A JVM that is driven from Python, and stays alive between cells."""

from __future__ import annotations

import gc
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jvmlab import (
    natives,  # noqa: F401 (it fills the table of Python bodies)
    views,
    workspace,
)
from jvmlab.api.boundary import enter, surveyed_trace
from jvmlab.api.bridge import Bridge, Handle, Opaque, print_notes
from jvmlab.api.classes import JavaClass
from jvmlab.api.interrupts import repeat_dropped_interrupts
from jvmlab.api.loaders import ClassLoader, JavaClassLoader, PathEntry, entry_names
from jvmlab.api.objects import JavaObject
from jvmlab.api.printing import Printer
from jvmlab.api.python_loaders import PythonLoader
from jvmlab.api.references import held_by_python
from jvmlab.common.errors import JvmlabError
from jvmlab.engine import session
from jvmlab.jdk.launch import Grant, Launch
from jvmlab.jdk.locate import Jdk, find_jdk
from jvmlab.loaders import start
from jvmlab.loaders.boot import make_boot_layer
from jvmlab.model import classes
from jvmlab.model.loaders import Loader
from jvmlab.natives.lang.references import collect
from jvmlab.trace import queries
from jvmlab.trace.record import Trace
from jvmlab.workspace.notices import StaleClasses
from jvmlab.workspace.rebuild import Rebuild

if TYPE_CHECKING:
    import graphviz


class JVM(Opaque):
    """A fresh JVM on the notebook's class path, with `class_path` after it.

    It displays as its loaders' namespaces. `layout="jdk8"` gives it the loaders of JDK 8.
    Stale cells are first compiled again, unless `rebuild=False`.
    """

    def __init__(
        self,
        class_path: PathEntry | Iterable[PathEntry] = (),
        *,
        layout: str = "modules",
        properties: Mapping[str, str] | None = None,
        boot_class_path: PathEntry | Iterable[PathEntry] = (),
        assertions: bool = True,
        add_opens: str | Iterable[str] = (),
        add_exports: str | Iterable[str] = (),
        rebuild: bool = True,
    ) -> None:
        if layout not in ("modules", "jdk8"):
            raise JvmlabError(f"The layout is 'modules' or 'jdk8', not {layout!r}.")
        if not isinstance(properties, Mapping | None):
            raise JvmlabError(f"properties is a dict, not {properties!r:.60}.")
        repeat_dropped_interrupts()
        space = workspace.current()
        texts = {str(key): str(value) for key, value in (properties or {}).items()}

        def existing(path: PathEntry | Iterable[PathEntry], option: str) -> list[Path]:
            return [found for entry in entry_names(path) for found in space.require(entry, option)]

        if rebuild:
            stale_cells = Rebuild(space, space.classes)
            stale_cells.refresh_all()
            print_notes(stale_cells.notes())
        sources, printer = space.catalogue.texts([space.classes]), Printer()
        launch = Launch(
            class_path=(space.classes, *existing(class_path, "class_path")),
            boot_class_path=tuple(existing(boot_class_path, "boot_class_path")),
            directory=space.root,
            properties={"notebook.dir": str(space.notebook_dir), **texts},
            add_opens=_grants(add_opens, "add_opens"),
            add_exports=_grants(add_exports, "add_exports"),
            assertions=assertions,
            layout=layout,
            limits=space.limits,
            sources=sources,
            write=printer.write,
            observer=printer,
        )
        self._vm = vm = start(find_jdk(), launch)
        me = weakref.ref(self)
        self._bridge = Bridge(vm, me, _handle_type, printer, sources, StaleClasses(space))
        vm.heap.held_from_outside = lambda: jvm._held() if (jvm := me()) else []
        if add_opens or add_exports:
            enter(self._bridge, lambda: make_boot_layer(vm))

    @property
    def bootstrap_loader(self) -> ClassLoader:
        return self._loader(self._vm.bootstrap)

    @property
    def platform_loader(self) -> ClassLoader:
        """In the JDK 8 layout, the extension loader."""
        return self._loader(self._vm.platform)

    @property
    def app_loader(self) -> ClassLoader:
        return self._loader(self._vm.app)

    @property
    def jdk(self) -> Jdk:
        """The JDK whose class library it runs."""
        return self._vm.jdk

    @property
    def trace(self) -> Trace:
        """All that has happened in it so far."""
        return self._bridge.trace()

    @property
    def init_order(self) -> list[str]:
        return queries.init_order(self.trace)

    @property
    def load_order(self) -> list[str]:
        return queries.load_order(self.trace)

    def why(self, name: str | JavaClass, loader: ClassLoader | str | None = None) -> object:
        """Why this class was initialised, or why not."""
        if isinstance(name, JavaClass):
            loader, name = loader or name.loader, name.name
        if isinstance(loader, ClassLoader):
            loader = loader.trace_name
        return views.why(surveyed_trace(self._bridge), name, loader)

    def diagram(self, view: str = "loaders", *, only: str | None = None) -> graphviz.Digraph:
        return views.diagram(self.trace, view, only=only)

    def gc(self) -> None:
        """As `System.gc()`: clear weak references, and unload the loaders that nothing reaches.

        A loader, class or object that a Python variable holds counts as reached.
        """
        enter(self._bridge, lambda: collect(self._vm))

    def close(self) -> None:
        """End its threads and close its files. Its pictures stay."""
        session.close(self._vm)

    def __enter__(self) -> JVM:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __del__(self) -> None:
        if "_vm" in vars(self):
            self.close()

    def __repr__(self) -> str:
        return f"<JVM {self._vm.jdk.version} with {len(self._vm.loaders)} loaders>"

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        return views.figure(self.trace, ("loaders",))._repr_mimebundle_(include, exclude)

    def _loader(self, loader: Loader) -> ClassLoader:
        handle: ClassLoader = self._bridge.handle(loader)
        return handle

    def _held(self) -> list[Any]:
        gc.collect()  # a traceback or another dead cycle may still refer to a handle
        owned: list[Handle] = [x.handle for x in self._vm.loaders if isinstance(x, PythonLoader)]
        return [
            handle._node for handle in held_by_python(list(self._bridge.handles.values()), owned)
        ]


def _handle_type(node: object) -> type[Handle]:
    if isinstance(node, Loader):
        return JavaClassLoader
    return JavaClass if isinstance(node, classes.JavaClass) else JavaObject


def _grants(given: str | Iterable[str], option: str) -> tuple[Grant, ...]:
    try:
        return tuple(
            Grant.read(str(each)) for each in ([given] if isinstance(given, str) else given)
        )
    except ValueError as expected:
        raise JvmlabError(f"{option} takes {expected}, not {given!r}.") from None
