"""After a run in which something failed, adds to its trace what the loaders' paths hold.

It reads only the trace and the files, so it serves a run on either engine.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from jvmlab.classfile.descriptors import binary_name, internal_name
from jvmlab.classpath import needs
from jvmlab.classpath.copies import Finder
from jvmlab.classpath.listings import Listing, Listings, missing
from jvmlab.classpath.module_survey import ModuleSurvey
from jvmlab.jdk.image import image_of
from jvmlab.jdk.locate import Jdk
from jvmlab.trace.events import Kind
from jvmlab.trace.findings import (
    BadPath,
    Copy,
    Findings,
    Flaw,
    Need,
    Provider,
    Start,
    services_file,
)
from jvmlab.trace.questions import Questions, reflected_on, verified_by
from jvmlab.trace.record import APP, Trace

_MOST_NEEDS = 8  # for one missing class
_MOST_PROVIDERS = 100  # of one service


class Notebook(NamedTuple):
    folder: Path  # its own
    classes: Path  # where its cells are compiled to
    private: Path  # a folder whose classes are not the user's


def with_findings(
    trace: Trace, jdk: Jdk, directory: Path, by_jar: bool = False, notebook: Notebook | None = None
) -> Trace:
    """`directory` is the program's current directory."""
    asked, notebook_dir = Questions(trace), notebook and notebook.folder
    is_missed = bool(asked.classes or asked.services or asked.modules)
    if not (is_missed or asked.files or asked.awaited or trace.modules):
        return trace
    release = re.match(r"\d+", trace.java_version)  # a recorded JVM may be of another JDK
    feature = int(release[0]) if release else jdk.feature
    with ExitStack() as cleanup:
        listings = Listings(trace, directory, feature, cleanup)
        finder = Finder(trace, listings, image_of(jdk.home), feature, asked.members)
        modules = ModuleSurvey(trace, listings, image_of(jdk.home), is_missed and asked.is_pressing)
        copies = [
            modules.with_module(copy)
            for name in asked.classes
            for copy in _all_copies(name, finder, modules, asked.is_pressing)
            if not _is_private(copy, notebook)
        ]
        of_jdk = (copy.entry for copy in copies if copy.in_jdk and copy.loader is None)
        lost = (_lost(path, listings, directory, notebook_dir) for path in asked.files)
        findings = Findings(
            directory=str(directory),
            start=Start.NOTEBOOK if notebook_dir else Start.JAR if by_jar else Start.CLASS,
            names=(*asked.classes, *asked.services),
            cells=str(notebook.classes) if notebook else "",
            copies=tuple(copies),
            modules=tuple(modules.found({*asked.modules, *of_jdk}, asked.services, copies)),
            hidden=tuple(modules.hidden()),
            bad_paths=tuple(_placed(bad, directory, notebook_dir) for bad in listings.bad_paths)
            + tuple(filter(None, lost))
            + tuple(modules.bad_entries()),
            needs=tuple(dict.fromkeys(_needs(trace, asked, finder, feature))),
            lambdas=tuple(
                body
                for class_id in sorted(asked.awaited)
                if (file := finder.definition(class_id))
                for body in islice(needs.lambdas(file, class_id), _MOST_PROVIDERS)
            ),
            providers=tuple(
                provider
                for service in asked.services
                for provider in islice(
                    _providers(service, listings, modules, asked.has_reports), _MOST_PROVIDERS
                )
            ),
        )
    return replace(trace, findings=findings)


def _all_copies(name: str, finder: Finder, modules: ModuleSurvey, look_nearby: bool) -> list[Copy]:
    found = list(finder.copies(name, look_nearby))
    entries = {copy.entry for copy in found if not copy.obstacle}
    return found + [copy for copy in modules.unresolved_copies(name) if copy.entry not in entries]


def _is_private(copy: Copy, notebook: Notebook | None) -> bool:
    return bool(notebook and copy.loader is None and notebook.private in Path(copy.entry).parents)


def _needs(trace: Trace, asked: Questions, finder: Finder, feature: int) -> Iterator[Need]:
    for index in asked.misses:
        request = trace.events[index]
        name = request.class_name or ""
        if request.kind is not Kind.REQUEST or request.loader is None:
            continue
        found: list[Need] = []
        if (by := verified_by(trace, request)) is not None and (file := finder.definition(by)):
            find = partial(finder.as_seen_by, loader=request.loader)
            found += needs.of_verifier(file, by, name, feature, find)
        for by in reflected_on(trace, index):
            if file := finder.definition(by):
                found += needs.of_reflection(file, by, name)
        yield from found[:_MOST_NEEDS]


def _providers(
    service: str, listings: Listings, modules: ModuleSurvey, thorough: bool
) -> Iterator[Provider]:
    usual = services_file(service)
    places: list[tuple[int | None, Listing]] = [*listings.on_paths]
    places += ((None, each) for each in listings.jars_nearby)
    simple = service.rpartition(".")[2]
    spellings = (service, service.replace("$", "."), simple, simple.rpartition("$")[2])
    for loader, listing in places:
        files = [usual] if listing.read(usual) is not None else []
        if not files and loader is not None:
            named = (listing.named(each + end) for each in spellings for end in ("", ".txt"))
            files = list(dict.fromkeys(file for each in named for file in each))
        for file in files:
            yield from _lines(
                Provider(service, "", listing.place.name, file, 0, loader), listing, file
            )
    # A module that does not say what it provides is as a rule not even resolved.
    of_modules = [(None, listing) for listing in modules.on_module_path()]
    for loader, listing in (
        (*listings.on_paths, *of_modules) if thorough or modules.has_layers else ()
    ):
        for name in islice(listing.implementations(internal_name(service)), 4):
            unlisted = Provider(service, binary_name(name), listing.place.name, "", 0, loader)
            yield unlisted
            others = (
                f for f in listing.files if f.lower().startswith("meta-inf/serv") and f != usual
            )
            for file in islice(others, _MOST_PROVIDERS):
                lines = _lines(replace(unlisted, file=file), listing, file)
                yield from (
                    each for each in lines if each.line and _simple(each.name) == _simple(name)
                )
    for folder in listings.folders_nearby:
        for file in folder.named(service):
            entry = Path(folder.place.name, file.removesuffix(usual))
            if f"/{file}".endswith(f"/{usual}") and listings.is_off_paths(entry):
                yield from _lines(Provider(service, "", str(entry), usual, 0), folder, file)


def _simple(name: str) -> str:
    return binary_name(name).rpartition(".")[2]


def _lines(blank: Provider, listing: Listing, file: str) -> list[Provider]:
    lines = (listing.read(file) or b"").splitlines()[: 10 * _MOST_PROVIDERS]
    names = (line.decode("utf-8", "replace").partition("#")[0].strip() for line in lines)
    found = [replace(blank, name=name[:300], line=n) for n, name in enumerate(names, 1) if name]
    return found or [blank]


def _lost(
    path: str, listings: Listings, directory: Path, notebook_dir: Path | None
) -> BadPath | None:
    """For a file that the program could not open."""
    if "\0" in path or os.path.exists(directory / path):
        return None
    bad = _placed(missing(path), directory, notebook_dir)
    on_app = [listing for loader, listing in listings.on_paths if loader == APP]
    if bad.flaw is Flaw.MISSING and path.endswith(".class"):
        bad = replace(bad, found_at=_class_file_meant(path, on_app, directory))
    if bad.flaw is Flaw.MISSING and any(each.read(path) is not None for each in on_app):
        return replace(bad, flaw=Flaw.RESOURCE)
    return bad


def _class_file_meant(path: str, entries: list[Listing], directory: Path) -> str | None:
    """Listings read `Dog.class`, `zoo.Dog.class` or `target/classes/zoo/Dog.class`, as it lay on
    their author's machine. This finds it in the class path's folders, if only one class fits."""
    wanted = "/" + path.removesuffix(".class").replace("\\", "/").replace(".", "/") + ".class"
    found = [
        (wanted.endswith(f"/{file}") * len(file), Path(entry.place.name, file))
        for entry in entries
        if entry.is_folder and Path(entry.place.name).is_relative_to(directory)
        for file in entry.named(wanted.rpartition("/")[2])
    ]
    fit, file = max(found, key=lambda each: each[0], default=(0, directory))
    return file.relative_to(directory).as_posix() if fit or len(found) == 1 else None


def _placed(bad: BadPath, directory: Path, notebook_dir: Path | None) -> BadPath:
    here = Path(os.path.normpath(directory / bad.path))
    if notebook_dir and bad.flaw is Flaw.MISSING and here.is_relative_to(directory):
        name = here.relative_to(directory).as_posix()
        if os.path.exists(notebook_dir / name):
            return replace(bad, path=name, flaw=Flaw.BESIDE_NOTEBOOK)
    return bad
