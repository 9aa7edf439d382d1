"""Where else a class is, in any entry of any loader, and what keeps a loader from finding it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from jvmlab.classfile.descriptors import binary_name, internal_name, package_of
from jvmlab.classfile.pool import Tag
from jvmlab.classfile.structure import ClassFile
from jvmlab.classpath.listings import Listing, Listings
from jvmlab.jdk import boot_layer
from jvmlab.jdk.image import Image
from jvmlab.trace.findings import Copy, MemberInfo, Obstacle
from jvmlab.trace.queries import ancestors
from jvmlab.trace.record import APP, BOOTSTRAP, PLATFORM, Trace

_MOST_COPIES = 24  # of one class on the paths, and as many again of the near misses
_MOST_SUPERTYPES = 200
_VERSIONED = re.compile(r"META-INF/versions/(\d{1,4})/")
_REFERENCES = (Tag.FIELDREF, Tag.METHODREF, Tag.INTERFACE_METHODREF)


class Finder:
    """`members` are the names of the fields and methods that errors are about."""

    def __init__(
        self, trace: Trace, listings: Listings, image: Image, feature: int, members: Collection[str]
    ) -> None:
        self._trace, self._listings, self._image = trace, listings, image
        self._feature, self._members = feature, members
        self._seen: dict[tuple[str, int, Listing | None], ClassFile | None] = {}

    def copies(self, name: str, look_nearby: bool) -> Iterator[Copy]:
        listings, file = self._listings, _usual_file(name)
        yield from self._in_jdk(name) if file else ()
        found = ((at, each) for at, each in listings.on_paths if each.read(file) is not None)
        for loader, listing in islice(found, _MOST_COPIES):
            yield self._copy(name, listing, file, loader)
        jars = listings.jars_nearby if look_nearby else []
        for jar in islice((jar for jar in jars if jar.read(file) is not None), _MOST_COPIES):
            yield self._copy(name, jar, file, None)
        loaders = {listing: loader for loader, listing in reversed(listings.on_paths)}
        searched = [*listings.entries, *jars, *(listings.folders_nearby if look_nearby else ())]
        near = (
            copy
            for listing in dict.fromkeys(searched)
            for copy in self._near(name, listing, loaders.get(listing), look_nearby)
        )
        yield from dict.fromkeys(islice(near, _MOST_COPIES))

    def as_seen_by(self, name: str, loader: int, first: Listing | None = None) -> ClassFile | None:
        """By parent delegation, unless `first` has it. `name` is an internal name."""
        if (key := (name, loader, first)) not in self._seen:
            above = list(ancestors(self._trace, loader))[::-1]
            on_paths = (each for at in above for of, each in self._listings.on_paths if of == at)
            order = filter(None, (first, *on_paths))
            files = (listing.class_file(name + ".class") for listing in order)
            self._seen[key] = self._image.class_file(name) or next(filter(None, files), None)
        return self._seen[key]

    def definition(self, class_id: int) -> ClassFile | None:
        """The file of a class that was defined, if its origin or else just one place has it."""
        info, listings = self._trace.classes[class_id], self._listings
        file = internal_name(info.name) + ".class"
        origin = info.origin and listings.local(info.origin)
        for listing in listings.entries:
            if origin and Path(listing.place.name).resolve() == origin.resolve():
                return listing.class_file(file)
        files = (
            listing.class_file(each)
            for listing in (*listings.entries, *listings.folders_nearby, *listings.jars_nearby)
            for each in listing.named(file.rpartition("/")[2])
        )
        versions = {each.data: each for each in files if each and each.name == file[:-6]}
        return next(iter(versions.values())) if len(versions) == 1 else None

    def _in_jdk(self, name: str) -> Iterator[Copy]:
        image, internal, package = self._image, internal_name(name), name.rpartition(".")[0]
        if (file := image.class_file(internal)) and (
            module := image.module_of(package_of(internal))
        ):
            owners = {"bootstrap": BOOTSTRAP, "platform": PLATFORM}
            loader: int | None = owners.get(image.loader_names.get(module, ""), APP)
            if self._trace.layout == "jdk8":
                loader = BOOTSTRAP
            elif not self._is_resolved(module):
                loader = None
            yield self._described(Copy(name, module, loader, in_jdk=True), file, None)
        elif name.startswith("jdk.incubator.") and image.read(package, f"{internal}.class"):
            yield Copy(name, package, in_jdk=True)  # an incubating module has its package's name

    def _is_resolved(self, module: str) -> bool:
        graph = self._trace.modules
        if graph and graph.layers:
            return module in graph.layers[0].jdk
        return boot_layer.holds(self._image, module)

    def _copy(self, name: str, listing: Listing, file: str, loader: int | None) -> Copy:
        copy = Copy(name, listing.place.name, loader, in_folder=listing.is_folder)
        parsed = listing.class_file(file)
        return self._described(copy, parsed, listing) if parsed else copy

    def _described(self, copy: Copy, file: ClassFile, listing: Listing | None) -> Copy:
        lineage, names = [file], dict[str, None]()
        for each in lineage:
            for name in filter(None, (each.superclass, *each.interfaces)):
                if name not in names and len(names) < _MOST_SUPERTYPES:
                    names[name] = None
                    loader = APP if copy.loader is None else copy.loader
                    lineage += filter(None, [self.as_seen_by(name, loader, listing)])
        members: dict[tuple[str, str], MemberInfo] = {}
        for each in lineage:
            for key, member in (*each.fields.items(), *each.methods.items()):
                if member.name in self._members and (each is file or member.name != "<init>"):
                    members.setdefault(key, MemberInfo(*key, member.access))
        pool = file.pool
        references = (pool.member(i) for i in range(len(pool)) if pool.tag(i) in _REFERENCES)
        return replace(
            copy,
            access=file.access,
            supertypes=tuple(map(binary_name, names)),
            members=tuple(members.values()),
            uses=tuple(MemberInfo(*r[1:3]) for r in references if r.name in self._members),
        )

    def _near(
        self, name: str, listing: Listing, loader: int | None, look_inside: bool
    ) -> Iterator[Copy]:
        """What is in the entry, and is not what a loader that searches it would find."""
        usual = _usual_file(name)
        plain = Copy(name, listing.place.name, loader, in_folder=listing.is_folder)
        for file in _candidates(name, listing):
            parsed = None if file == usual and loader is not None else listing.class_file(file)
            if parsed and binary_name(parsed.name) == name:
                if copy := self._placed(self._copy(name, listing, file, loader), file, usual):
                    yield copy
            elif parsed and file == parsed.name + ".class" and loader is not None:
                yield replace(plain, obstacle=Obstacle.OTHER_NAME, file=binary_name(parsed.name))
        source = internal_name(name).partition("$")[0] + ".java"
        for file in listing.named(source.rpartition("/")[2]):
            if f"/{file}".endswith(f"/{source}"):
                yield replace(plain, obstacle=Obstacle.SOURCE, file=file)
        if loader is not None:
            for jar, files in listing.inner_jars.items() if look_inside else ():
                if usual in files:
                    yield replace(plain, obstacle=Obstacle.INNER_JAR, file=jar)
            package = package_of(usual)
            if package and package in listing.packages and listing.read(usual) is None:
                yield replace(plain, obstacle=Obstacle.PACKAGE_ONLY)

    def _placed(self, copy: Copy, file: str, usual: str) -> Copy | None:
        """For the right class in `file`. None if it is found in the usual way, from some entry."""
        prefix, whole = file.removesuffix(usual), Path(copy.entry, file).as_posix()
        if versioned := _VERSIONED.fullmatch(prefix):
            if copy.in_folder:
                obstacle = Obstacle.VERSIONED_FOLDER
            elif int(versioned[1]) > self._feature:
                obstacle = Obstacle.LATER_RELEASE
            elif self._is_multi_release(copy.entry):
                return None
            else:
                obstacle = Obstacle.NOT_MULTI_RELEASE
        elif not f"/{file}".endswith(f"/{usual}"):
            inside = copy.in_folder and whole.endswith(f"/{usual}")
            if inside and copy.loader is not None:
                file = whole.removesuffix(f"/{usual}") or "/"
            obstacle = Obstacle.INSIDE_PACKAGE if inside else Obstacle.MISPLACED
            if copy.loader is None and inside:
                return self._off_paths(copy, Path(whole.removesuffix(usual)))
        elif copy.in_folder:
            is_versioned = _VERSIONED.search(prefix)
            return None if is_versioned else self._off_paths(copy, Path(copy.entry, prefix))
        elif prefix:
            obstacle = Obstacle.SUBFOLDER
        else:
            return None
        return replace(copy, obstacle=obstacle, file=file)

    def _off_paths(self, copy: Copy, folder: Path) -> Copy | None:
        off = self._listings.is_off_paths(folder)
        return replace(copy, entry=str(folder), loader=None) if off else None

    def _is_multi_release(self, entry: str) -> bool:
        listings = (*self._listings.entries, *self._listings.jars_nearby)
        return any(each.place.name == entry and each.is_multi_release for each in listings)


def _usual_file(name: str) -> str:
    """Where a loader looks for it. It looks nowhere for a name that has slashes."""
    return "" if "/" in name else internal_name(name) + ".class"


def _candidates(name: str, listing: Listing) -> list[str]:
    """The class files that have its simple name, also as a nested class's or with a suffix."""
    parts = re.split(r"[./\\]", re.sub(r"\.(class|java)$", "", name).strip())
    names = dict.fromkeys("$".join(parts[start:]) for start in range(len(parts))[-4:])
    files = [file for each in names for file in listing.named(f"{each}.class")]
    return files[: 2 * _MOST_COPIES] or list(listing.nested(parts[-1]))[:2]
