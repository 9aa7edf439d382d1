"""A JVM that loads, links and resolves by the rules in `model/`, but runs nothing."""

from __future__ import annotations

import struct
from collections import ChainMap
from collections.abc import Iterable, MutableMapping, Sequence
from typing import Any, NamedTuple, NoReturn, Unpack

from jvmlab.classfile.descriptors import internal_name, package_of
from jvmlab.classfile.format_check import check_format
from jvmlab.classfile.parser import parse
from jvmlab.classfile.rejection import LeftOut, Rejection
from jvmlab.classfile.structure import ClassFile
from jvmlab.classpath.contents import Contents
from jvmlab.jdk.boot_layer import BootLayer, default_layer
from jvmlab.jdk.image import Image
from jvmlab.jdk.launch import ALL_UNNAMED, AddedReads, Grant
from jvmlab.model import derivation, loading
from jvmlab.model.classes import JavaClass
from jvmlab.model.constraints import Constraints
from jvmlab.model.hotspot.wording import Wording
from jvmlab.model.journal import Journal
from jvmlab.model.loaders import Loader
from jvmlab.model.modules import BootModule, Every, Module
from jvmlab.model.runtime import Runtime, Thread, Thrown, Value
from jvmlab.trace.events import Details, Failure, Location, Stage, Trigger
from jvmlab.trace.reasons import Fault

# What comes of reading a file whose format was not checked. A RecursionError is among these.
MALFORMED = (ValueError, LookupError, struct.error, StopIteration, RuntimeError)


class Error:
    """In place of a Java exception. It keeps what a run would have put in its trace."""

    cause = None
    stage: Stage | None = None
    fault: Fault | None = None
    subject = ""  # the class that could not be loaded, or that holds the reference
    related: JavaClass | None = None

    def __init__(self, cls: JavaClass, message: str | None) -> None:
        self._class = cls
        self.failure = Failure(cls.binary_name, message)


class ClassFiles:
    """Parses each copy of a class once, for all the orders that are tried.

    Checking the format takes long. Unless it is `thorough`, only a doubtful file is checked.
    """

    def __init__(self, feature: int, thorough: bool) -> None:
        self.feature = feature
        self.thorough = thorough
        self._parsed: dict[bytes, ClassFile] = {}

    def parse(self, name: str, data: bytes) -> ClassFile:
        """Raises `Rejection`."""
        file = self._parsed.get(data)
        if file is None or file.name != name:
            file = None if self.thorough else self._plainly_sound(name, data)
            file = self._parsed[data] = file or check_format(data, name, self.feature)
        return file

    def _plainly_sound(self, name: str, data: bytes) -> ClassFile | None:
        try:
            file = parse(data)
        except MALFORMED:
            return None
        version_fits = 45 <= file.major <= self.feature + 44 and file.minor <= 3 * (
            file.major == 45
        )
        is_whole = not file.attributes or file.attributes[-1].end == len(data)
        sound = data[:4] == b"\xca\xfe\xba\xbe" and version_fits and is_whole and file.superclass
        return file if sound and file.name == name else None


class Modules(NamedTuple):
    """A boot layer, and what options add to it."""

    layer: BootLayer
    reads: Sequence[AddedReads] = ()
    grants: Sequence[Grant] = ()


def copies_in(entries: Iterable[Contents]) -> dict[str, list[Contents]]:
    copies: dict[str, list[Contents]] = {}
    for entry in entries:
        for name in entry.classes:
            copies.setdefault(name, []).append(entry)
    return copies


class Linker(Runtime):
    """`copies` has the entries that hold each class, in the order of the search."""

    def __init__(
        self,
        image: Image,
        files: ClassFiles,
        copies: MutableMapping[str, list[Contents]],
        modules: Modules | None = None,
    ) -> None:
        self.modules = modules or Modules(default_layer(image))
        self.image = image
        self.feature = files.feature
        self.files = files
        self.copies = copies
        self.loaders = []
        self.thread = Thread(0, "main")
        self.journal = _Facts(self, 0)
        self.constraints = _NoConstraints()
        self.wording = Wording(self.feature)
        self.instruction = ""  # the one being linked
        self.bootstrap = _BuiltinLoader(self, "bootstrap", None)
        self.platform = _BuiltinLoader(self, "platform", self.bootstrap)
        self.app = _BuiltinLoader(self, "app", self.platform)
        self._modules: dict[str, Module | None] = {}
        self._named_modules: dict[str, Module] = {}
        self._failed: dict[str, Error] = {}
        self._preferred: Contents | None = None
        self._add_edges()

    def _add_edges(self) -> None:
        """Java passes over an option that names a module which it does not have."""
        holds = self.modules.layer.holds

        def targets(module: str, names: Iterable[str]) -> list[Module | Every]:
            known = [
                name for name in names if holds(module) and (name == ALL_UNNAMED or holds(name))
            ]
            return [Every.UNNAMED_MODULE if n == ALL_UNNAMED else self._module(n) for n in known]

        for module, names in self.modules.reads:
            for target in targets(module, names):
                self._module(module).added_reads.add(target)
        for module, package, names in self.modules.grants:
            for target in targets(module, names):
                exported = self._module(module).added_exports.setdefault(target, set())
                exported.add(internal_name(package))

    def preferring(self, entry: Contents, kept: str | None) -> Linker:
        """Another JVM, which takes all classes but `kept` from this entry if it has them."""
        first = {name: [entry] for name in entry.classes if name != kept}
        other = Linker(self.image, self.files, ChainMap(first, self.copies), self.modules)
        other._preferred = entry
        return other

    def load(self, name: str) -> JavaClass:
        """As the application loader would. Raises `Thrown`."""
        return loading.require(self.app, name, Trigger.RESOLUTION)

    def module_holding(self, package: str) -> Module | None:
        """The module that has this package, if one has. The class path is then not searched."""
        if package not in self._modules:
            name = self.modules.layer.module_holding(package)
            self._modules[package] = self._module(name) if name else None
        return self._modules[package]

    def entry_of(self, name: str) -> Contents | None:
        """The one from which a class would be loaded."""
        copies = self.copies.get(name)
        if not copies or name.startswith("java/"):
            return None
        module, first = self.module_holding(package_of(name)), copies[0]
        if module is None or module.of_jdk:
            return None if module or first.module else first
        return first if first.module == module.name or first is self._preferred else None

    def file_of(self, name: str, entry: Contents | None) -> ClassFile | None:
        """An entry's copy of a class, if it is sound."""
        try:
            return self.files.parse(name, entry.classes[name]) if entry else None
        except Rejection:
            return None

    def is_missing(self, name: str) -> bool:
        if name in self.copies:
            return False
        return not (self.module_holding(package_of(name)) and self.image.class_file(name))

    def find(self, name: str) -> JavaClass | None:
        if (module := self.module_holding(package_of(name))) and module.of_jdk:
            if found := module.loader.namespace.get(name):
                return found
            file = self.image.class_file(name)
            return derivation.define_library(module.loader, file) if file else None
        if (entry := self.entry_of(name)) is None:
            return None
        if name not in self._failed:
            try:
                return derivation.derive_unrecorded(self.app, self._parse(name, entry))
            except Thrown as thrown:
                self._failed[name] = thrown.throwable
        raise Thrown(self._failed[name])

    def _parse(self, name: str, entry: Contents) -> ClassFile:
        try:
            return self.files.parse(name, entry.classes[name])
        except Rejection as rejection:
            raise self.rejected(rejection, Stage.FORMAT, name) from None

    def rejected(self, rejection: Rejection, stage: Stage, name: str) -> Thrown:
        if isinstance(rejection, LeftOut):
            rejection = Rejection("java/lang/LinkageError", str(rejection))
        thrown = self.error(rejection.error, rejection.message)
        return self.journal.failed(thrown, stage, name)

    def damage_in(self, name: str, is_unreadable: bool) -> Error | None:
        """Checks the format of a class after all."""
        try:
            check_format(self.copies[name][0].classes[name], name, self.feature)
            if is_unreadable:
                raise LeftOut("a class this deep in a hierarchy, or with such bytecode")
        except Rejection as rejection:
            error: Error = self.rejected(rejection, Stage.FORMAT, name).throwable
            return error
        return None

    def _module(self, name: str) -> Module:
        if name not in self._named_modules:
            owners = {"bootstrap": self.bootstrap, "platform": self.platform}
            owner = owners.get(self.image.loader_names.get(name, ""), self.app)
            self._named_modules[name] = BootModule(name, owner, self.modules.layer)
        return self._named_modules[name]

    # What the model asks of a runtime.

    def error(self, class_name: str, message: str | None = None, cause: Value = None) -> Thrown:
        return Thrown(Error(self.load(class_name), message))

    def failure(self, throwable: Error) -> Failure:
        return throwable.failure

    def location(self) -> tuple[Location | None, str | None]:
        return Location(0, "", "", 0, self.instruction, None), None

    def _never(self, *_: object, **__: object) -> NoReturn:
        raise NotImplementedError("A check of a class path runs no code.")

    initialization_error = spend = unsupported = run_initializer = _never
    lock_initialization = await_initialization = notify_initialized = initial_value = describe = (
        _never
    )


class _BuiltinLoader(Loader):
    built_in = True
    object = None

    def __init__(self, linker: Linker, name: str, parent: Loader | None) -> None:
        super().__init__(linker, name, "", parent)
        self._linker = linker

    def ask(self, name: str, trigger: Trigger) -> JavaClass | None:
        return self._linker.find(name)

    def module_of(self, package: str) -> Module:
        return self._linker.module_holding(package) or self.unnamed_module


class _NoConstraints(Constraints):
    """All three loaders mean the same class by a name."""

    def impose(self, descriptor: str, one: Loader, other: Loader) -> None:
        return None


class _Facts(Journal):
    """Records no event. What is said of a failure goes into its `Error`."""

    def record(self, *_: Any, **__: Any) -> None:
        return None

    def failed(
        self,
        thrown: Thrown,
        stage: Stage | None,
        cls: JavaClass | str | None,
        loader: Loader | None = None,
        related: JavaClass | None = None,
        **details: Unpack[Details],
    ) -> Thrown:
        error, reason = thrown.throwable, details.get("reason")
        error.stage, error.related = stage, related
        error.fault = reason if isinstance(reason, Fault) else None
        error.subject = cls.name if isinstance(cls, JavaClass) else cls or ""
        return thrown
