"""The files in each entry of a run's loaders, and in the folders and jars near them."""

from __future__ import annotations

import io
import os
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from jvmlab.classfile.format_check import check_format
from jvmlab.classfile.rejection import Rejection
from jvmlab.classfile.structure import Access, ClassFile
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.classpath import ClassPath
from jvmlab.jdk.jars import Jar, local_jar
from jvmlab.jdk.manifest import parse_manifest
from jvmlab.jdk.places import Entry, Folder, Place
from jvmlab.trace.findings import BadPath, Flaw
from jvmlab.trace.record import BOOTSTRAP, Trace

MOST_FILES = 5_000  # that are listed of one folder, those nearest to its top
MOST_CLASSES = 20_000  # of one entry, that are read in search of a provider
MOST_JARS = 200  # that are opened off the paths, or inside one jar
_WINDOWS_PATH = re.compile(r"(?:^|[/\\])([A-Za-z]:[/\\].*)")


class Listing:
    """One folder or jar."""

    def __init__(self, place: Place, feature: int) -> None:
        self.place, self._feature = place, feature
        self.is_folder = isinstance(place, Folder)

    @cached_property
    def files(self) -> list[str]:
        if isinstance(self.place, Jar):
            return list(self.place.sizes())
        return list(islice(_walk(self.place.name), MOST_FILES))

    def named(self, base_name: str) -> Sequence[str]:
        """The files of this name in any of its folders, in any case."""
        return self._by_base_name.get(base_name.lower(), ())

    def nested(self, simple_name: str) -> Sequence[str]:
        """The files of the nested classes that have this simple name."""
        return self.named(f"${simple_name}.class")

    @cached_property
    def _by_base_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for file in self.files:
            found[base_name := file.rpartition("/")[2].lower()].append(file)
            if "$" in base_name[1:]:
                found[base_name[base_name.rindex("$") :]].append(file)
        return found

    @property
    def is_multi_release(self) -> bool:
        headers = {} if self.place.manifest_fault else parse_manifest(self.place.manifest_data, "")
        return headers.get("multi-release", "").lower() == "true"

    @cached_property
    def packages(self) -> set[str]:
        return {file.rpartition("/")[0] for file in self.files if file.endswith(".class")}

    @cached_property
    def inner_jars(self) -> dict[str, frozenset[str]]:
        """The files of each jar inside this jar."""
        found = {}
        for file in [] if self.is_folder else _jars(self.files):
            data = io.BytesIO(self.read(file) or b"")
            with suppress(JvmlabError), closing(Jar(data, file, "", self._feature)) as jar:
                found[file] = frozenset(jar.sizes())
        return found

    def implementations(self, interface: str) -> Iterator[str]:
        """The concrete classes that name it as a supertype. This reads every class file."""
        wanted = interface.encode("utf-8", "replace")
        for file in islice((each for each in self.files if each.endswith(".class")), MOST_CLASSES):
            if wanted in (self.read(file) or b"") and (found := self.class_file(file)):
                is_subtype = interface in (found.superclass, *found.interfaces)
                if is_subtype and not found.access & Access.ABSTRACT:
                    yield found.name

    def read(self, file: str) -> bytes | None:
        try:
            return self.place.read(file)
        except JvmlabError:
            return None

    def class_file(self, file: str) -> ClassFile | None:
        """Also one that is too new for this JDK."""
        data = self.read(file) or b""
        try:
            return check_format(data, None, max(self._feature, int.from_bytes(data[6:8]) - 44))
        except Rejection:
            return None


class Listings:
    """It opens only local files, and `cleanup` closes them."""

    def __init__(self, trace: Trace, directory: Path, feature: int, cleanup: ExitStack) -> None:
        self._directory, self._feature, self._cleanup = directory, feature, cleanup
        self.bad_paths: list[BadPath] = []
        self.on_paths: list[tuple[int, Listing]] = []  # each with its loader
        known: dict[tuple[str, ...], list[Listing]] = {}  # many loaders may have one path
        for layer in trace.modules.layers if trace.modules else ():
            for module in layer.modules:  # a loader looks in its modules before its path
                key = "module", module.declaration.location or "\0"
                if key not in known:
                    home = self.local(key[1])
                    listing = self.open(home) if home else None
                    known[key] = [listing] if listing else []
                self.on_paths += ((module.loader, listing) for listing in known[key])
        for loader, info in enumerate(trace.loaders):
            if info.path not in known:
                known[info.path] = self._open_path(loader, info.path)
            self.on_paths += ((loader, listing) for listing in known[info.path])
        self.entries = [listing for listings in known.values() for listing in listings]

    def _open_path(self, loader: int, path: Iterable[str]) -> list[Listing]:
        entries = [local for spelt in path if (local := self.local(spelt))]
        # HotSpot's own search, for the bootstrap loader, reads no manifest.
        feature = self._feature if loader != BOOTSTRAP else 0
        class_path = ClassPath(entries, feature, follow_manifests=bool(feature), strict=False)
        self._cleanup.callback(class_path.close)
        places = [each for each in class_path.places() if isinstance(each, Folder | Jar)]
        opened = {os.path.realpath(place.name) for place in places}
        wanted: dict[Path, str | None] = dict.fromkeys(entries)
        for jar in (place for place in places if feature and isinstance(place, Jar)):
            links: Iterable[Entry] = jar.class_path()
            wanted |= {e.where: jar.name for e in links if isinstance(e.where, Path)}
        for entry, named_by in wanted.items():
            if not os.path.exists(entry):
                self.bad_paths.append(missing(str(entry), loader, named_by))
            elif os.path.realpath(entry) not in opened:
                self.bad_paths.append(BadPath(str(entry), Flaw.DAMAGED, loader, named_by))
        return [Listing(p, self._feature) for p in places if os.path.exists(p.name)]

    def open(self, entry: Path) -> Listing | None:
        """A folder, or a jar without those that its manifest names."""
        with suppress(JvmlabError, OSError):
            if entry.is_dir():
                return Listing(Folder(entry), self._feature)
            if entry.is_file():
                jar = local_jar(entry, self._feature, follow_links=False)
                self._cleanup.callback(jar.close)
                return Listing(jar, self._feature)
        return None

    def local(self, spelt: str) -> Path | None:
        """The file that an entry or a class's origin stands for, if it stands for one."""
        path = re.sub(r"^(?:jar:)?file:(?://(?=/))?|!/$", "", spelt)
        if re.match(r"[a-z][a-z0-9+.-]+:", path) or "!/" in path or "\0" in path:
            return None
        if os.name == "nt":
            path = re.sub(r"^/(?=[A-Za-z]:)", "", path)
        return Path(os.path.normpath(self._directory / path))

    @cached_property
    def folders_nearby(self) -> list[Listing]:
        """The current directory and the folders on the paths, to be searched at any depth."""
        here = Listing(Folder(self._directory), self._feature)
        folders = {each.place.name: each for each in (here, *self.entries) if each.is_folder}
        return list(folders.values())

    @cached_property
    def jars_nearby(self) -> list[Listing]:
        """Those on no path: in `folders_nearby`, or beside a jar that is on one."""
        files = [Path(f.place.name, jar) for f in self.folders_nearby for jar in _jars(f.files)]
        for folder in dict.fromkeys(Path(e.place.name).parent for e in self.entries):
            with suppress(OSError):
                files += (folder / name for name in _jars(sorted(os.listdir(folder))))
        loose = [each for each in dict.fromkeys(files) if self.is_off_paths(each)][:MOST_JARS]
        return [each for each in map(self.open, loose) if each and not each.is_folder]

    def is_off_paths(self, entry: Path) -> bool:
        return os.path.realpath(entry) not in self._real_paths

    @cached_property
    def _real_paths(self) -> set[str]:
        return {os.path.realpath(each.place.name) for each in self.entries}


def missing(path: str, loader: int | None = None, named_by: str | None = None) -> BadPath:
    """A path is another machine's if it is another system's, or if not even its top exists."""
    drive = _WINDOWS_PATH.search(path)
    if drive and os.name != "nt":
        return BadPath(drive[1], Flaw.FOREIGN, loader, named_by)
    parts = Path(path).parts
    top = parts[: 3 if parts[1:2] in (("home",), ("Users",)) else 2]
    foreign = Path(path).anchor and len(parts) > len(top) and not os.path.exists(Path(*top))
    return BadPath(path, Flaw.FOREIGN if foreign else Flaw.MISSING, loader, named_by)


def _jars(files: Iterable[str]) -> list[str]:
    return [file for file in files if file.lower().endswith(".jar")][:MOST_JARS]


def _walk(top: str) -> Iterator[str]:
    """Breadth first. It passes over hidden folders and links to folders."""
    pending = deque([""])
    for _ in range(MOST_FILES):
        if not pending:
            return
        prefix = pending.popleft()
        with suppress(OSError), os.scandir(os.path.join(top, prefix)) as entries:
            for entry in sorted(islice(entries, MOST_FILES), key=lambda each: each.name):
                if entry.is_file():
                    yield prefix + entry.name
                elif entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                    pending.append(f"{prefix}{entry.name}/")
