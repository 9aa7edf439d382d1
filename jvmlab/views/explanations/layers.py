"""Explains why a layer could not be made, be it the boot layer or one of the program's."""

from __future__ import annotations

import difflib
from collections.abc import Iterator

from jvmlab.trace.events import Failure
from jvmlab.trace.findings import Flaw, Where, findings_of
from jvmlab.trace.module_errors import Refusal, Refused, refused
from jvmlab.trace.module_queries import Modules
from jvmlab.trace.modules import ModuleKind
from jvmlab.trace.record import Trace
from jvmlab.views import words
from jvmlab.views.drawing.display import Figure
from jvmlab.views.explanations import paths

_READS_ALL = (
    "Java reads the descriptor of each module that it finds, even of one that is not needed."
)
_ONE_PACKAGE = (
    "Rename the package in one of them, or move all its classes into one. If both are plain jars, "
    "put them on the class path, where a package may be split."
)
_SAID = {
    Refusal.CYCLE: (
        "Modules may not require each other in a circle, as in {subject}.",
        "Take one of these `requires` out. Move what both need to a module of its own, or let one "
        "side reach the other through a service, with `uses` and `provides`.",
    ),
    Refusal.READ_TWICE: (
        "Package {subject} is split: {module} and {other} both have it. Each package that {reader} "
        "can name must come from just one module.",
        _ONE_PACKAGE,
    ),
    Refusal.SAME_NAME: (
        "{reader} would read two modules that are both named {module}, from different layers.",
        "Let it read only one: look for a `requires transitive` that brings in the other.",
    ),
    Refusal.TWO_VERSIONS: (
        "{file} has module {module} twice, as {subject}. Java does not choose between versions.",
        "Take one of them out of that folder. Of modules in different entries, the first is used.",
    ),
    Refusal.SERVICE_NOT_READ: (
        "{module} names the service {subject}, or one of that package, in `uses` or `provides`. "
        "But it reads no module that exports the service's package to it.",
        "Add `requires` for the service's module, and have that export the package.",
    ),
    Refusal.NO_PACKAGE: (
        "The module-info of {file} names package {subject}, but the module has no file in it.",
        "Add the package's classes, or take it out of the declaration.",
    ),
    Refusal.UNNAMED_PACKAGE: (
        "{file} has {subject}, which is in no package, and a module may have no such class.",
        "Give the class a package, or put {file} on the class path in place of the module path.",
    ),
    Refusal.BAD_NAME: (
        "{file} is a plain jar, so its module is named after its file or by its manifest. That "
        "gives {subject}, which is not Java identifiers with dots between.",
        "Rename the jar, or give its manifest a valid Automatic-Module-Name.",
    ),
    Refusal.NO_PROVIDER: (
        "A file in META-INF/services of {file} names {subject}, which is not in that jar. A module "
        "can provide only its own classes.",
        "Take that line out, or put {file} on the class path in place of the module path.",
    ),
    Refusal.TOO_NEW: (
        "The module-info of {file} was compiled for a later Java than this one.",
        "Run on Java {release} or later, or compile it again with --release.",
    ),
    Refusal.NOT_A_MODULE: (
        "{file} is no jar and no folder, so it cannot be on a module path.",
        "Name a module's jar or folder, or a folder of such modules.",
    ),
}
_REMOVED = (
    *("java.xml.bind", "java.xml.ws", "java.xml.ws.annotation", "java.activation"),
    *("java.corba", "java.transaction", "java.se.ee"),
)


def explain(trace: Trace, error: Failure, position: int) -> Figure | None:
    if (found := refused(error)) is None:
        return None
    modules = Modules(trace)
    if found.refusal is Refusal.NOT_FOUND:
        return Figure([], list(_not_found(modules, found)))
    if found.refusal is Refusal.SPLIT:
        return Figure([], list(_split(modules, found)))
    release = int(found.subject) - 44 if found.refusal is Refusal.TOO_NEW else 0
    parts = found._replace(file=paths.spelled(trace, found.file))._asdict()
    lines = [line.format(release=release, **parts) for line in _SAID[found.refusal]]
    return Figure([], [*lines, *[_READS_ALL] * bool(error.cause and modules.has_no_boot_layer)])


def _split(modules: Modules, found: Refused) -> Iterator[str]:
    if found.module:
        yield f"Package {found.subject} is split: {found.module} and {found.other} both have it."
    else:
        yield f"Package {found.subject} is split: two modules of the layer have it."
    yield "A loader can have a package in only one module, even if no module exports it."
    yield _ONE_PACKAGE
    if not found.module:
        yield "Or give each module a loader of its own, with defineModulesWithManyLoaders."


def _not_found(modules: Modules, found: Refused) -> Iterator[str]:
    trace, name, boot = modules.trace, found.module, modules.has_no_boot_layer
    if found.other:
        yield f"Module {found.other} requires {name}, and no module of that name was found."
    else:
        yield f"{name} was asked for as a root module, and no module of that name was found."
    on_path = [each.declaration for each in modules.found(Where.MODULE_PATH)]
    if elsewhere := next((f for f in modules.found() if f.declaration.name == name), None):
        place = paths.spelled(trace, elsewhere.declaration.location or "")
        if elsewhere.where is Where.JDK:
            yield f"It is the JDK's, but not in the boot layer. Run with --add-modules {name}"
        elif not boot:
            yield f"It is in {place}. Give that to the ModuleFinder of the layer."
        elif elsewhere.where is Where.CLASS_PATH:
            yield f"It is in {place}, on the class path, where nothing is a module. Use -p {place}"
        else:
            yield f"It is in {place}, which is not on the module path. Add it, with -p {place}"
        return
    if name in _REMOVED:
        yield "Earlier JDKs came with it, but none since Java 11. Use a library in its place."
        return
    if not boot:
        yield "The layer's ModuleFinder lacks it, and so do its parents. Check the finder's paths."
        return
    for bad in findings_of(trace).bad_paths:
        if bad.flaw is Flaw.NO_MODULE:
            yield (
                f"{paths.spelled(trace, bad.path)} is on the module path, but has no "
                "module-info.class, and holds no module. Java passes over such an entry."
            )
    if not modules.graph.path:
        yield "There is no module path. Give the module's folder or jar with -p."
        return
    names = [each.name for each in on_path]
    yield f"The module path has {words.listed(names, 8) or 'no modules'}."
    close = difflib.get_close_matches(name[:200], names, 1, 0.6)
    package, _, last = name.rpartition(".")
    owner = next((each for each in on_path if package in each.packages), None)
    if owner and last[:1].isupper() and not found.other:
        yield f"If {name} is a class, name its module first: -m {owner.name}/{name}"
    elif close and next(d for d in on_path if d.name == close[0]).kind is ModuleKind.AUTOMATIC:
        yield f"Did you mean {close[0]}? A plain jar is named after its file, or by its manifest."
    elif close:
        yield f"Did you mean {close[0]}? A module has the name in its module-info, not its file's."
    else:
        yield f"Add the folder or jar of {name}, with -p."
