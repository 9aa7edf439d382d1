"""The facts in Java's messages about modules: an access that is denied, a layer that is refused."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple

from jvmlab.trace.events import Failure
from jvmlab.trace.modules import Relation

_LONGEST = 4_000


class Means(Enum):
    """How code tried to reach into another module."""

    BYTECODE = auto()
    REFLECTION = auto()  # of a member, without `setAccessible`
    SET_ACCESSIBLE = auto()
    LOOKUP = auto()
    PRIVATE_LOOKUP = auto()
    SERVICE = auto()


class Denied(NamedTuple):
    """A module is None if it is an unnamed one, and empty if the message does not say."""

    means: Means
    failed: Relation | None  # None if the message does not say
    user: str | None  # the module whose code tried
    owner: str | None  # the module that it tried to reach
    subject: str = ""  # the package, or the service
    user_class: str = ""
    target_class: str = ""


def _module(group: str) -> str:
    return rf"(?:module (?P<{group}>[^\s@)]+)|(?P<no_{group}>unnamed) module)(?: ?@[^\s)]+)?"


_USER, _OWNER = _module("user"), _module("owner")
_NO_EXPORT = rf"{_OWNER} does not export (?P<subject>\S+) to {_USER}"
_NO_READ = rf"{_USER} does not read {_OWNER}"
_CLASSES = r"class (?P<user_class>\S+) .*cannot access (?:class|interface) (?P<target_class>\S+) .*"
_SET_ACCESSIBLE = rf'{_OWNER} does not "%s (?P<subject>\S+)" to {_USER}'
_SERVICE = r"^(?P<subject>\S+): "
# By the error's simple name. A `getMessage` that was printed alone counts as the last.
_DENIALS = {
    "IllegalAccessError": (
        (Means.BYTECODE, Relation.READS, f"(?:{_CLASSES})?because {_NO_READ}"),
        (Means.BYTECODE, Relation.EXPORTS, f"(?:{_CLASSES})?because {_NO_EXPORT}"),
    ),
    "IllegalAccessException": (
        (Means.REFLECTION, Relation.EXPORTS, f"(?:{_CLASSES})?because {_NO_EXPORT}"),
        (Means.PRIVATE_LOOKUP, Relation.READS, f"^{_NO_READ}"),
        (Means.PRIVATE_LOOKUP, Relation.OPENS, f"^{_NO_EXPORT.replace('export', 'open')}"),
        (
            Means.LOOKUP,
            None,
            r"^(?:symbolic reference class is not accessible|access violation): "
            rf"(?:class |interface )?(?P<target_class>\S+), "
            rf"from class (?P<user_class>\S+) \({_USER}",
        ),
    ),
    "ServiceConfigurationError": (
        (Means.SERVICE, Relation.USES, f"{_SERVICE}{_USER} does not declare `uses`"),
        (
            Means.SERVICE,
            Relation.EXPORTS,
            rf"^(?P<target_class>\S+): service type not accessible to {_USER}",
        ),
    ),
    "InaccessibleObjectException": (
        (Means.SET_ACCESSIBLE, Relation.OPENS, _SET_ACCESSIBLE % "opens"),
        (Means.SET_ACCESSIBLE, Relation.EXPORTS, _SET_ACCESSIBLE % "exports"),
    ),
}


def denied(error: Failure | None) -> Denied | None:
    if error is None:
        return None
    for means, failed, pattern in _DENIALS.get(error.type.rpartition(".")[2], ()):
        if found := re.search(pattern, (error.message or "")[:_LONGEST]):
            parts = found.groupdict("")
            user, owner = (
                None if parts.get(f"no_{side}") else parts.get(side, "")
                for side in ("user", "owner")
            )
            one, other = parts.get("user_class", ""), parts.get("target_class", "")
            subject = parts.get("subject") or other.rpartition(".")[0]
            return Denied(means, failed, user, owner, subject, one, other)
    return None


class Refusal(Enum):
    """Why modules could not be found, resolved or defined."""

    NOT_FOUND = auto()  # module, which other requires
    CYCLE = auto()  # subject is the whole cycle
    SPLIT = auto()  # module and other both have the package in subject, in one loader
    READ_TWICE = auto()  # reader would get the package in subject from both module and other
    SAME_NAME = auto()  # reader would read two modules named module
    TWO_VERSIONS = auto()  # of module in file; subject has their files
    SERVICE_NOT_READ = auto()  # module names the service in subject
    NO_PACKAGE = auto()  # file lacks the package in subject
    UNNAMED_PACKAGE = auto()  # subject is a class in file that has no package
    BAD_NAME = auto()  # subject is what file's name comes to
    NO_PROVIDER = auto()  # the jar in file lists the class in subject, and lacks it
    TOO_NEW = auto()  # subject is the version of file's module-info
    NOT_A_MODULE = auto()  # file


class Refused(NamedTuple):
    refusal: Refusal
    module: str = ""
    other: str = ""
    subject: str = ""
    reader: str = ""
    file: str = ""


_OF_LAYERS = ("FindException", "ResolutionException", "LayerInstantiationException")
_UNREAD = r"^(?:Unable to derive module descriptor for|Error reading module:) (?P<file>.*)\n"
# For the message, and on a second line that of its cause.
_REFUSALS = (
    (Refusal.NOT_FOUND, r"^Module (?P<module>.+?) not found(?:, required by (?P<other>\S+))?\n"),
    (Refusal.CYCLE, r"^Cycle detected: (?P<subject>.*)"),
    (
        Refusal.SPLIT,
        r"^Package (?P<subject>\S+) in both module (?P<module>\S+) and module (?P<other>\S+)",
    ),
    (Refusal.SPLIT, r"^Package (?P<subject>\S+) in more than one module"),
    (Refusal.SPLIT, r"^More than one module with package (?P<subject>\S+) mapped"),
    (
        Refusal.READ_TWICE,
        r"^Module (?P<module>\S+) contains package (?P<subject>\S+), module (?P<other>\S+) exports "
        r"package \S+ to (?P<reader>\S+)",
    ),
    (
        Refusal.READ_TWICE,
        r"^Modules (?P<module>\S+) and (?P<other>\S+) export package (?P<subject>\S+) to module "
        r"(?P<reader>\S+)",
    ),
    (
        Refusal.SAME_NAME,
        r"^Module (?P<reader>\S+) reads (?:another|more than one) module named (?P<module>\S+)",
    ),
    (
        Refusal.TWO_VERSIONS,
        r"^Two versions of module (?P<module>\S+) found in (?P<file>.*) \((?P<subject>.*)\)",
    ),
    (
        Refusal.SERVICE_NOT_READ,
        r"^Module (?P<module>\S+) (?:(?:uses|provides) \S+ but )?does not read a module that "
        r"exports (?P<subject>\S+)",
    ),
    (Refusal.NO_PACKAGE, _UNREAD + r"Package (?P<subject>\S+) not found in module"),
    (Refusal.UNNAMED_PACKAGE, _UNREAD + r"(?P<subject>\S+) found in top-level directory"),
    (Refusal.BAD_NAME, _UNREAD + r"(?:Automatic-Module-Name: )?(?P<subject>.*): Invalid module"),
    (Refusal.NO_PROVIDER, _UNREAD + r"Provider class (?P<subject>\S+) not in "),
    (Refusal.TOO_NEW, _UNREAD + r"Unsupported major.minor version (?P<subject>\d{1,5})"),
    (Refusal.NOT_A_MODULE, r"^Module format not recognized: (?P<file>.*)"),
)


def refused(error: Failure | None) -> Refused | None:
    if error is None or error.type.rpartition(".")[2] not in _OF_LAYERS:
        return None
    said = f"{error.message}\n{error.cause.message if error.cause else ''}"[:_LONGEST]
    for refusal, pattern in _REFUSALS:
        if found := re.search(pattern, said):
            return Refused(refusal, **found.groupdict(""))
    return None
