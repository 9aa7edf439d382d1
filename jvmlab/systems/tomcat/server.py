"""Tomcat's tree of loaders, and deploying and undeploying web applications."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from jvmlab.api import JVM, ClassLoader, PathEntry
from jvmlab.common.errors import JvmlabError
from jvmlab.systems.drawn import Drawn
from jvmlab.systems.files import Paths, check_jars, entries_of, folder_of
from jvmlab.systems.tomcat import installation, picture
from jvmlab.systems.tomcat.loaders import WebappLoader
from jvmlab.systems.tomcat.packages import URLClassLoader
from jvmlab.systems.tomcat.undeployed import Undeployed
from jvmlab.systems.tomcat.visibility import Visibility, classes_on
from jvmlab.systems.tomcat.war import Application
from jvmlab.views import words
from jvmlab.views.drawing.scene import Picture


class Tomcat(Drawn):
    """`common` is Tomcat's `lib`. With no `server` or `shared`, it also stands for those two."""

    def __init__(
        self, jvm: JVM, common: Paths = (), server: Paths = (), shared: Paths = ()
    ) -> None:
        if not isinstance(jvm, JVM):
            raise JvmlabError("Tomcat needs a JVM to run in: Tomcat(jvmlab.JVM(), common=[...])")
        given = {"common": common, "catalina": server, "shared": shared}
        paths = {name: entries_of(path, f"The path of {name}") for name, path in given.items()}
        check_jars([entry for path in paths.values() for entry in path], jvm.jdk.feature)
        self.jvm = jvm
        self.webapps: dict[str, WebappLoader] = {}
        self._paths: dict[ClassLoader, list[Path]] = {}
        self.common = self.catalina = self.shared = self._loader(jvm.app_loader, "common", paths)
        if paths["catalina"]:
            self.catalina = self._loader(self.common, "catalina", paths)
        if paths["shared"]:
            self.shared = self._loader(self.common, "shared", paths)

    @classmethod
    def start(cls, folder: PathEntry) -> Tomcat:
        """A server in a new JVM, from a folder with `lib`, `webapps` and perhaps `conf`."""
        base, jvm = folder_of(folder, "Tomcat.start"), JVM()
        tomcat = cls(jvm, **installation.loader_paths(base, jvm))
        for name, path in installation.applications(base).items():
            tomcat.deploy(name, path)
        return tomcat

    def _loader(self, parent: ClassLoader, name: str, paths: dict[str, list[Path]]) -> ClassLoader:
        loader = URLClassLoader(parent, name, paths[name])
        self._paths[loader] = paths[name]
        return loader

    def deploy(self, name: str, path: Paths, delegate: bool = False) -> WebappLoader:
        """Deploy from folders and jars of classes, from a folder with `WEB-INF`, or from a war."""
        if not isinstance(name, str) or not name:
            raise JvmlabError("An application's name comes first: deploy('shop', ['shop.war'])")
        if name in self.webapps:
            raise JvmlabError(f"{name} is deployed already. To replace it: redeploy({name!r})")
        if any(name == loader.name for loader in self._paths):
            raise JvmlabError(f"{name} is one of Tomcat's own loaders. Choose another name.")
        return self._start(name, self._read(path, delegate))

    def undeploy(self, name: str | WebappLoader) -> Undeployed:
        """Stop an application and remove it. The result tells whether its loader is unloaded."""
        webapp = self.webapps.pop(self[name].name)
        webapp.stop()
        return Undeployed(webapp.watch())

    def redeploy(
        self, name: str | WebappLoader, path: Paths | None = None, delegate: bool | None = None
    ) -> WebappLoader:
        """A new loader, on the old path unless one is given. A failure changes nothing."""
        old = self[name]
        application = self._read(
            old.application.given if path is None else path,
            old.application.told_to_delegate if delegate is None else delegate,
        )
        old.stop()
        return self._start(old.name, application)

    def visibility(self, *names: str) -> Visibility:
        """Which loader sees which class, and whose. It asks them, so it loads what they find.

        With no names, it takes the classes on the loaders' paths, those in most places first.
        """
        if not all(isinstance(name, str) for name in names):
            raise JvmlabError("Give the classes' names one by one: visibility('a.B', 'a.C')")
        loaders = dict(self._paths)
        loaders.update((webapp, webapp.application.path) for webapp in self.webapps.values())
        return Visibility(list(loaders), names or classes_on(loaders.values()), bool(names))

    def __iter__(self) -> Iterator[str]:
        return iter(list(self.webapps))

    def _read(self, path: Paths, delegate: bool) -> Application:
        if not isinstance(delegate, bool):
            raise JvmlabError(f"delegate is True or False, not {delegate!r:.40}.")
        return Application(path, delegate, self.jvm.jdk.feature)

    def _start(self, name: str, application: Application) -> WebappLoader:
        self.webapps[name] = WebappLoader(self.shared, name, application)
        return self.webapps[name]

    def __getitem__(self, name: str | WebappLoader) -> WebappLoader:
        if isinstance(name, WebappLoader) and self.webapps.get(name.name) is name:
            return name
        if isinstance(name, str) and name in self.webapps:
            return self.webapps[name]
        known = words.listed(list(self.webapps)) or "none"
        raise JvmlabError(f"{name!r} is not deployed. The applications are: {known}.")

    def __repr__(self) -> str:
        return f"<Tomcat with {words.count(len(self.webapps), 'web application')}>"

    def _picture(self, only: str | None = None) -> Picture:
        return picture.draw(self.jvm, self._paths, list(self.webapps.values()), only)
