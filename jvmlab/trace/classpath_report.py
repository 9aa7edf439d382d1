"""What a check of a class path found. These are facts: `views/classpath/` has the words.

Classes and packages have their binary names, and an entry is known by its `EntryInfo.name`.
docs/classpath.md describes each field, as a key of `--json`.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from jvmlab.trace.reasons import Fault

JDK = "jrt:/"  # in place of an entry, for the JDK's own classes


class Via(StrEnum):
    """How an entry comes to be on the class path, and so who decides its place."""

    GIVEN = "given"
    WILDCARD = "wildcard"
    MANIFEST = "manifest"
    SPRING_BOOT = "spring boot"
    WAR = "war"
    NESTED = "nested"  # in a jar whose layout is not known
    MODULE_PATH = "module path"


class Work(StrEnum):
    """What a check is busy with."""

    READING = "reading"  # entries
    CHECKING = "checking"  # classes
    ORDERING = "ordering"  # classes again, in another order of the entries


Progress = Callable[[Work, int, int | None], None]  # with how many are done, and of how many


class EntryInfo(NamedTuple):
    name: str
    via: Via
    parent: str | None  # the wildcard, the jar whose manifest names it, or the archive around it
    classes: int
    hidden: int  # of those classes
    module: str | None = None


class Problem(NamedTuple):
    """A linkage error that a class would meet."""

    error: str
    message: str | None  # HotSpot's
    fault: Fault | None
    referrer: str
    referrer_entry: str
    method: str | None  # of the referrer; None if the class fails as it is loaded or linked
    target: str  # the class that does not fit
    target_entry: str | None  # None if it is missing
    member: str | None = None
    descriptor: str | None = None
    works_with: tuple[str, ...] = ()  # the entries whose hidden copies would satisfy it


class Order(NamedTuple):
    entries: tuple[str, ...]  # without those that a manifest brings in at the right place
    conflicts_left: int


class Duplicates(NamedTuple):
    used: str
    hidden: str
    different: tuple[str, ...]
    identical: tuple[str, ...]


class SplitPackage(NamedTuple):
    package: str
    entries: tuple[str, ...]
    sealed_by: tuple[str, ...]
    signers_differ: bool


class Unloadable(NamedTuple):
    """A class file that this JDK rejects."""

    name: str
    entry: str
    error: str
    message: str
    needs_java: int | None  # if it is too new


class MissingProvider(NamedTuple):
    entry: str
    file: str
    line: int
    provider: str


class BrokenSignature(NamedTuple):
    entry: str
    signature_file: str
    changed: str  # the file that is not as it was signed


class Unreadable(NamedTuple):
    entry: str
    message: str


class MissingPackage(NamedTuple):
    package: str
    classes: tuple[str, ...]
    wanted_by: tuple[str, ...]  # entries


class Report(NamedTuple):
    java: int
    entries: tuple[EntryInfo, ...]  # in the order of the search
    unreadable: tuple[Unreadable, ...]
    conflicts: tuple[Problem, ...]
    order: Order | None  # the best that was found, if it has fewer conflicts
    risks: tuple[Problem, ...]
    duplicates: tuple[Duplicates, ...]
    split_packages: tuple[SplitPackage, ...]
    unloadable: tuple[Unloadable, ...]
    missing_providers: tuple[MissingProvider, ...]
    broken_signatures: tuple[BrokenSignature, ...]
    missing: tuple[MissingPackage, ...]
    all_verified: bool


def as_json(report: Report) -> str:
    import json

    return json.dumps(_plain(report), indent=1)


def _plain(value: object) -> object:
    if not isinstance(value, tuple):
        return value
    parts = [_plain(each) for each in value]
    return dict(zip(value._fields, parts, strict=True)) if hasattr(value, "_fields") else parts
