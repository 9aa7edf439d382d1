"""The framework: it installs bundles, gives them loaders, and refreshes them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from jvmlab.api import JVM, ClassLoader, JavaError, Opaque, PathEntry
from jvmlab.common.errors import JvmlabError
from jvmlab.systems.drawn import Drawn
from jvmlab.systems.files import Paths, folder_of
from jvmlab.systems.osgi import picture
from jvmlab.systems.osgi.bundle import Bundle
from jvmlab.systems.osgi.content import Content
from jvmlab.systems.osgi.headers import SYSTEM
from jvmlab.systems.osgi.loader import BundleLoader
from jvmlab.systems.osgi.reasons import ResolveError
from jvmlab.systems.osgi.registry import Registry
from jvmlab.systems.osgi.requirements import covers
from jvmlab.systems.osgi.revision import Revision
from jvmlab.systems.osgi.system import describe_system
from jvmlab.views import words
from jvmlab.views.drawing.folding import patterns
from jvmlab.views.drawing.scene import Picture
from jvmlab.workspace import classpath


class OSGi(Drawn, Opaque):
    """An OSGi framework. It displays as the graph of wires.

    `boot_delegation` lists packages, such as `sun.*`, that every bundle asks `parent` for first.
    `parent` is the platform loader unless it is given. `system_packages` is an `Export-Package`
    for the system bundle, which takes them from the class path; it exports the JDK's anyway.
    """

    def __init__(
        self,
        jvm: JVM,
        boot_delegation: str | Iterable[str] = (),
        *,
        system_packages: str | Iterable[str] = (),
        parent: ClassLoader | None = None,
    ) -> None:
        if not isinstance(jvm, JVM):
            raise JvmlabError("OSGi needs a JVM to run in: OSGi(jvmlab.JVM())")
        if parent is not None and not (isinstance(parent, ClassLoader) and parent.jvm is jvm):
            raise JvmlabError("The parent must be a loader of this JVM, such as jvm.app_loader.")
        self.jvm, self.parent = jvm, parent or jvm.platform_loader
        self.boot_delegation = patterns(_header(boot_delegation))
        self.registry = Registry()
        system = describe_system(jvm.jdk, _header(system_packages))
        self.registry.add(Revision(0, SYSTEM, system, resolved=True, loader=jvm.app_loader))
        self._bundles: dict[int, Bundle] = {}  # with the uninstalled that wait for a refresh
        self._last_id = 0

    @classmethod
    def start(cls, *folders: PathEntry) -> OSGi:
        """A framework in a new JVM, with each jar or folder in these folders as a bundle.

        Their manifests name them. Those that can be resolved are.
        """
        osgi = cls(JVM())
        for folder in folders:
            for entry in sorted(folder_of(folder, "OSGi.start").glob("[!.]*")):
                if entry.is_dir() or entry.suffix.lower() == ".jar":
                    osgi.install("", [entry])
        osgi.resolve()
        return osgi

    def run(self, class_name: str, *args: str) -> None:
        """Call `main` in the bundle that holds the class, or in its host if that is a fragment.

        An exception that ends it is printed, and not raised.
        """
        file = classpath.class_file(class_name)
        holders = [
            revision
            for revision in (bundle.revisions[-1] for bundle in self.bundles)
            if revision.content
            and any(
                classpath.holds(place, file)
                for entry in revision.description.class_path or ["."]
                for place in revision.content.find(entry)
            )
        ]
        if len(holders) != 1:
            raise JvmlabError(f"One bundle must hold {class_name}, and {len(holders)} do.")
        try:
            self._bundles[holders[0].id].resolve()
            host = next(iter(holders[0].hosts), holders[0])
            self._bundles[host.id].load_class(class_name).call("main", list(args))
        except (JavaError, ResolveError) as error:
            print(error)

    @property
    def bundles(self) -> list[Bundle]:
        return [bundle for bundle in self._bundles.values() if bundle.state != "uninstalled"]

    def __getitem__(self, name: str) -> Bundle:
        named = [bundle for bundle in self.bundles if bundle.name == name]
        if len(named) != 1:
            known = words.listed([bundle.name for bundle in self.bundles]) or "none"
            raise JvmlabError(f"{len(named)} bundles are named {name}. The bundles are: {known}.")
        return named[0]

    def __iter__(self) -> Iterator[str]:
        return (bundle.name for bundle in self.bundles)

    def install(
        self, name: str, path: Paths | None = None, headers: Mapping[str, str] | None = None
    ) -> Bundle:
        """Install a bundle from folders and jars. `headers` take the place of their manifest's.

        A bundle jar can name itself: `install("api.jar")`.
        """
        if path is None and isinstance(name, (str, os.PathLike)):
            name, path = "", [name]
        if not isinstance(name, str) or path is None:
            raise JvmlabError("A bundle's name comes first: install('api', ['api.jar'], {...})")
        revision = self.add_revision(self._last_id + 1, name, path, headers or {})
        self._last_id = revision.id
        self._bundles[revision.id] = Bundle(self, revision)
        return self._bundles[revision.id]

    def resolve(self) -> bool:
        """Resolve each bundle that can be, in the order of their ids. True if all could."""
        for bundle in self.bundles:
            with suppress(ResolveError):
                bundle.resolve()
        return all(bundle.state == "resolved" for bundle in self.bundles)

    def refresh(self, *bundles: Bundle) -> list[Bundle]:
        """Unresolve these bundles and all that depend on them, and drop their old revisions.

        With none given, it takes those that have been updated or uninstalled. Each of the bundles
        that it returns gets new wires and a new loader when it is next used.
        """
        if not all(isinstance(each, Bundle) and each.framework is self for each in bundles):
            raise JvmlabError("refresh takes bundles of this framework, as install returns them.")
        stale = [b for b in self._bundles.values() if b.revisions[0].stale]
        affected = [bundle.id for bundle in bundles or stale if bundle.revisions]
        dependents, seen = self._dependents(), set(affected)
        for bundle_id in affected:
            affected += (new := dependents.get(bundle_id, set()) - seen)
            seen |= new
        refreshed = [self._bundles[bundle_id] for bundle_id in sorted(seen)]
        for bundle in refreshed:
            for revision in bundle.revisions:
                revision.unresolve()
                if revision.stale:
                    self.registry.remove(revision)
            bundle.revisions = [revision for revision in bundle.revisions if not revision.stale]
            if not bundle.revisions:
                del self._bundles[bundle.id]
        return refreshed

    # What bundles and their loaders ask of the framework.

    def delegates(self, package: str) -> bool:
        """The unnamed package is never delegated."""
        return bool(package) and any(covers(pattern, package) for pattern in self.boot_delegation)

    def loader_of(self, revision: Revision) -> ClassLoader:
        if revision.loader is None:
            revision.loader = BundleLoader(self, revision)
        return revision.loader

    def add_revision(
        self, bundle_id: int, name: str, path: Paths, headers: Mapping[str, str]
    ) -> Revision:
        content = Content(name, path, headers, self.jvm.jdk.feature)
        new = content.description
        revision = Revision(bundle_id, name or new.symbolic_name, new, content)
        for other in self.registry.revisions:
            if other.id == bundle_id or other.description.symbolic_name != new.symbolic_name:
                continue
            if other.description.version == new.version and not other.stale:
                raise JvmlabError(
                    f"A bundle {new.symbolic_name} of version {new.version} is installed already. "
                    "Give this one another name or Bundle-Version, or update the other."
                )
            if other.description.singleton and new.singleton:
                raise JvmlabError(
                    f"{other} and {revision} both say singleton:=true, and jvmlab does not model "
                    "the choice between them. Uninstall the other one, and refresh."
                )
        self.registry.add(revision)
        return revision

    def refresh_if_unused(self, bundle: Bundle) -> None:
        if bundle.id not in self._dependents():
            self.refresh(bundle)

    def _dependents(self) -> dict[int, set[int]]:
        """The bundles that depend on each, by id. A host and its fragment depend on each other."""
        found: dict[int, set[int]] = {}
        for revision in self.registry.revisions:
            providers = (wire.provider for wire in revision.wires)
            for other in (*providers, *revision.hosts, *revision.fragments):
                found.setdefault(other.id, set()).add(revision.id)
        return found

    def __repr__(self) -> str:
        return f"<OSGi with {words.count(len(self.bundles), 'bundle')}>"

    def _picture(self, only: str | None = None) -> Picture:
        return picture.of_framework(self.registry, only)


def _header(value: str | Iterable[str]) -> str:
    return value if isinstance(value, str) else ",".join(value)
