"""Checks a class path without running it. docs/classpath.md says what is reported."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from jvmlab.classfile.descriptors import binary_name, internal_name, package_of
from jvmlab.classfile.structure import Access, ClassFile
from jvmlab.classpath import orders, overlaps, sharing
from jvmlab.classpath.conflicts import Verdict
from jvmlab.classpath.contents import Contents
from jvmlab.classpath.linker import MALFORMED, ClassFiles, Linker, Modules, copies_in
from jvmlab.classpath.screen import classes_named
from jvmlab.classpath.search_order import SearchOrder
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.image import image_of
from jvmlab.jdk.locate import Jdk
from jvmlab.trace.classpath_report import (
    EntryInfo,
    MissingPackage,
    MissingProvider,
    Order,
    Progress,
    Report,
    Unloadable,
    Work,
)

# Up to this many bytes of classes, verifying them all takes a second or two.
SMALL = 2**20


def check(
    paths: Sequence[Path],
    jdk: Jdk,
    verify: bool = False,
    progress: Progress = lambda work, done, total: None,
    spelled: Callable[[Path], str] = str,
    processes: int = 1,
    modules: Modules | None = None,
) -> Report:
    """A path is a jar, a folder, a fat jar, a war, or `folder/*`. The report has it `spelled`.

    More than one of `processes` takes a system that can fork, and a caller with no threads.
    """
    path = SearchOrder(paths, jdk.feature, progress, spelled)
    own = modules.layer.own if modules else {}
    of_modules = [path.read_module(name, Path(own[name].location)) for name in own]
    entries = of_modules + path.searched
    if not entries:
        said = "\n".join(each.message for each in path.unreadable)
        raise JvmlabError(said or "The module path has no module to check.")
    files = ClassFiles(jdk.feature, thorough=verify or _size(entries) <= SMALL)
    linker = Linker(image_of(jdk.home), files, copies_in(entries), modules)
    used = [name for name in linker.copies if linker.entry_of(name)]
    verified = set(used) if files.thorough else _worth_verifying(linker, entries)

    verdict = Verdict(linker, verified)
    shares = sharing.shares({n: len(linker.copies[n][0].classes[n]) for n in used}, processes)

    def look_at(share: list[str]) -> tuple[list[str], dict[str, list[str]]]:
        failing = []
        for done, name in enumerate(share):
            if share is shares[0]:
                progress(Work.CHECKING, done * len(used) // len(share), len(used))
            failing += [name] * verdict.judge(name)
        return failing, _missing_in(linker, share)

    results = sharing.side_by_side(look_at, shares)
    for failing, _ in results[1:]:  # what another process found is found again here
        for name in failing:
            verdict.judge(name)
    conflicts = [problem for found in verdict.conflicts.values() for problem in found]
    return Report(
        java=jdk.feature,
        entries=tuple(_describe(linker, entry) for entry in entries),
        unreadable=tuple(path.unreadable),
        conflicts=tuple(sorted(dict.fromkeys(conflicts), key=lambda each: not each.works_with)),
        order=_order(path, of_modules, verdict, verified, progress) if verdict.contested else None,
        risks=tuple(dict.fromkeys(verdict.risks)),
        duplicates=overlaps.duplicates(linker),
        split_packages=overlaps.split_packages(linker),
        unloadable=tuple(_unloadable(verdict)),
        missing_providers=tuple(_missing_providers(linker, entries)),
        broken_signatures=tuple(each for entry in entries for each in entry.broken_signatures),
        missing=_by_package(missing for _, missing in results),
        all_verified=files.thorough,
    )


def _order(
    path: SearchOrder,
    of_modules: list[Contents],
    first: Verdict,
    verified: set[str],
    progress: Progress,
) -> Order | None:
    linker = first.linker
    affected = _affected(linker, lambda file: file.data)
    names = [name for name in linker.copies if name in affected and linker.entry_of(name)]

    def judge(entries: list[Contents]) -> Verdict:
        copies = copies_in(of_modules + entries)
        verdict = Verdict(Linker(linker.image, linker.files, copies, linker.modules), verified)
        for done, name in enumerate(names):
            progress(Work.ORDERING, done, len(names))
            verdict.judge(name)
        return verdict

    elsewhere = sum(
        len(set(found)) for name, found in first.conflicts.items() if name not in affected
    )
    return orders.best_order(path, judge, len(names), elsewhere)


def _size(entries: Iterable[Contents]) -> int:
    return sum(len(data) for entry in entries for data in entry.classes.values())


def _worth_verifying(linker: Linker, entries: list[Contents]) -> set[str]:
    """The classes that the order may break, and the application's own if they are few."""
    own = [e for e in entries if not (e.is_movable or e.module) or (e.path and e.path.is_dir())]
    few = [name for entry in own for name in entry.classes] if _size(own) <= SMALL else []
    return _affected(linker, _supertypes).union(few)


def _supertypes(file: ClassFile) -> object:
    """What the verifier asks of another class."""
    return file.superclass, set(file.interfaces), file.access & Access.INTERFACE


def _affected(linker: Linker, aspect: Callable[[ClassFile], object]) -> set[str]:
    """The classes whose copies differ in this aspect, their subclasses, and all that name one."""
    changed = set()
    for name, copies in linker.copies.items():
        if len({entry.classes[name] for entry in copies}) > 1:
            first, *rest = (f and aspect(f) for f in (linker.file_of(name, e) for e in copies))
            if any(other != first for other in rest):
                changed.add(name)
    if not changed:
        return changed
    copies_ = ((name, entry) for name, entries in linker.copies.items() for entry in entries)
    files = {file for copy in copies_ if (file := linker.file_of(*copy))}
    below: dict[str | None, list[str]] = {}
    for file in files:
        for parent in (file.superclass, *file.interfaces):
            below.setdefault(parent, []).append(file.name)
    waiting = list(changed)
    while waiting:
        fresh = set(below.get(waiting.pop(), ())) - changed
        changed |= fresh
        waiting += fresh
    return changed | {file.name for file in files if not changed.isdisjoint(_named_in(file, True))}


def _named_in(file: ClassFile | None, in_members_used: bool = False) -> set[str]:
    with suppress(*MALFORMED):
        return classes_named(file, in_members_used) if file else set()
    return set()


def _describe(linker: Linker, entry: Contents) -> EntryInfo:
    hidden = sum(linker.entry_of(name) is not entry for name in entry.classes)
    return EntryInfo(entry.name, entry.via, entry.parent, len(entry.classes), hidden, entry.module)


def _unloadable(verdict: Verdict) -> Iterator[Unloadable]:
    linker = verdict.linker
    for name, error in verdict.rejected.items():
        entry, failure = linker.copies[name][0], error.failure
        needs = int.from_bytes(entry.classes[name][6:8]) - 44
        too_new = failure.type.endswith("UnsupportedClassVersionError") and needs > linker.feature
        message = failure.message or ""
        yield Unloadable(
            binary_name(name), entry.name, failure.type, message, needs if too_new else None
        )


def _missing_providers(linker: Linker, entries: Iterable[Contents]) -> Iterator[MissingProvider]:
    """By the rules of `java.util.ServiceLoader`. A file whose service is no class is not for it."""
    for entry in (entry for entry in entries if not entry.module):
        for file, data in entry.services.items():
            if linker.is_missing(internal_name(file.rpartition("/")[2])):
                continue
            for number, line in enumerate(data.splitlines(), 1):
                provider = line.partition(b"#")[0].strip().decode("utf-8", "replace")
                if provider and linker.is_missing(internal_name(provider)):
                    yield MissingProvider(entry.name, file, number, provider)


def _missing_in(linker: Linker, names: list[str]) -> dict[str, list[str]]:
    """The missing classes that these classes name, by the entry that names them."""
    named: dict[str, set[str]] = {}
    for name in names:
        entry = linker.copies[name][0]
        named.setdefault(entry.name, set()).update(_named_in(linker.file_of(name, entry)))
    return {entry: list(filter(linker.is_missing, found)) for entry, found in named.items()}


def _by_package(missing: Iterable[dict[str, list[str]]]) -> tuple[MissingPackage, ...]:
    """Those that lack the most classes come first."""
    packages: dict[str, tuple[set[str], dict[str, None]]] = {}
    for entry, names in (pair for each in missing for pair in each.items()):
        for name in names:
            classes, wanted_by = packages.setdefault(package_of(name), (set(), {}))
            classes.add(binary_name(name))
            wanted_by[entry] = None
    found = [
        MissingPackage(binary_name(package), tuple(sorted(classes)), tuple(wanted_by))
        for package, (classes, wanted_by) in sorted(packages.items())
    ]
    return tuple(sorted(found, key=lambda each: -len(each.classes)))
