"""Finds exceptions in a program's output, and the names in messages that are all we have."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from jvmlab.trace.events import Failure

_PRINTED = re.compile(
    r"(?<![\w.$/])((?:[a-z]\w*+\.)++[A-Z][\w$]*(?:Exception|Error))(?![\w.$])(?=: (.*)|)"
)
# `getMessage` of a FileNotFoundException, on Unix and on Windows.
_NO_FILE = re.compile(r"(.+) \((?:No such file or directory|The system cannot find the \w+ \w+)\)")
_LONGEST_LINE = 2_000


def errors_in(text: str) -> Iterator[Failure]:
    """The exceptions in a program's output, with their causes and their messages' first lines."""
    chain: list[tuple[str, str | None]] = []
    for whole in text.splitlines():
        line = whole[:_LONGEST_LINE]
        found = [(each[1], each[2]) for each in _PRINTED.finditer(line)]
        if not found and " (" in line and _NO_FILE.match(line):
            found = [("java.io.FileNotFoundException", line)]
        if not found and "Unable to make " in line:
            found = [("java.lang.reflect.InaccessibleObjectException", line)]
        if not found or line.lstrip().startswith("at "):
            continue
        if chain and not line.startswith("Caused by: "):
            yield _linked(chain)
            chain = []
        chain += (each for each in found[:8] if each not in chain and len(chain) < 16)
    if chain:
        yield _linked(chain)


def _linked(chain: list[tuple[str, str | None]]) -> Failure:
    return Failure(*chain[0], _linked(chain[1:]) if chain[1:] else None)


def first_line(error: Failure) -> str:
    return (error.message or "").partition("\n")[0].rstrip()


def shows(text: str, error: Failure) -> bool:
    """Whether the text has the error's message, or the name of its type."""
    shown = filter(None, (first_line(error)[:_LONGEST_LINE], error.type.rpartition(".")[2]))
    return any(re.search(rf"(?<![\w.$]){re.escape(each)}(?![\w$])", text) for each in shown)


# The names in a message.


def _match(error: Failure, types: str, pattern: str) -> re.Match[str] | None:
    wanted = error.type.rpartition(".")[2] in types.split()
    return re.search(pattern, (error.message or "")[: 4 * _LONGEST_LINE]) if wanted else None


def missing_class(error: Failure) -> str | None:
    found = _match(error, "ClassNotFoundException NoClassDefFoundError", r"^\[*L(\S+);$|^(\S+)$")
    return found and (found[1] or found[2]).replace("/", ".")


def missing_method(error: Failure) -> tuple[str, str, str] | None:
    """Its class, name and descriptor."""
    found = _match(error, "NoSuchMethodError", r"^'(\S+) (\S+)\.([^.\s]+)\((.*)\)'")
    if not found:
        return None
    parameters = "".join(map(_descriptor, filter(None, found[4].split(", "))))
    return found[2], found[3], f"({parameters}){_descriptor(found[1])}"


def _descriptor(spelt: str) -> str:
    element = spelt.replace("[]", "")
    letters = {"boolean": "Z", "long": "J"}
    letters |= {
        n: n[0].upper() for n in ("byte", "char", "short", "int", "float", "double", "void")
    }
    return "[" * spelt.count("[]") + letters.get(element, f"L{element.replace('.', '/')};")


def unreflected_method(error: Failure) -> tuple[str, str, list[str]] | None:
    """The class, name and parameter types with which `getMethod` or its like found nothing."""
    found = _match(error, "NoSuchMethodException", r"^(\S+)\.([^.\s]+)\((.*)\)$")
    return found and (found[1], found[2], re.findall(r"[^,\s]+", found[3]))


def unassignable(error: Failure) -> tuple[str, str] | None:
    """The two classes of a VerifyError that says that the first is no subtype of the second."""
    found = _match(error, "VerifyError", r"Type '([^'\[]+)' .*is not assignable to '([^'\[]+)'")
    return found and (found[1].replace("/", "."), found[2].replace("/", "."))


def is_wrong_type(error: Failure) -> bool:
    """Whether reflection refused an object or a class, without saying what it wanted."""
    pattern = r"^argument type mismatch|^object (of type \S+ )?is not an instance|^class \S+$"
    return bool(_match(error, "IllegalArgumentException ClassCastException", pattern))


def names_in(error: Failure) -> list[str]:
    """The words of its message that could be classes' names."""
    return re.findall(r"[\w$]+(?:\.[\w$]+)*", first_line(error)[:_LONGEST_LINE])


def missing_file(error: Failure) -> str | None:
    if error.type.endswith(".FileNotFoundException"):
        found = _NO_FILE.match(first_line(error)[:_LONGEST_LINE])
        return found and found[1]
    return error.message if error.type.endswith(".NoSuchFileException") else None


def class_versions(error: Failure) -> tuple[int, int] | None:
    """The Java release of a class file that is too new, and that of the JVM."""
    pattern = r"\(class file version (\d+)\.\d+\).* up to (\d+)\."
    found = _match(error, "UnsupportedClassVersionError", pattern)
    return found and (int(found[1]) - 44, int(found[2]) - 44)


def both_names(error: Failure) -> tuple[str, str] | None:
    """A class file's own name and the one that it was asked for by. JDKs differ on their order."""
    found = _match(error, "NoClassDefFoundError", r"^(\S+) \(wrong name: (\S+)\)")
    return found and (found[1].replace("/", "."), found[2].replace("/", "."))


class Complaint(Enum):
    """A message that says what is wrong in words alone."""

    SEALED = auto()
    CANNOT_SEAL = auto()
    SIGNERS = auto()
    SIGNATURE = auto()
    PROHIBITED_PACKAGE = auto()
    PROVIDER_MISSING = auto()
    PROVIDER_TYPE = auto()
    PROVIDER_CONSTRUCTOR = auto()
    PROVIDER_FAILED = auto()
    PROVIDER_SYNTAX = auto()
    NO_DRIVER = auto()
    NOT_VISIBLE = auto()
    SERIAL_VERSION = auto()
    LIBRARY_TAKEN = auto()
    MAGIC = auto()
    LENGTH = auto()
    PREVIEW = auto()
    STACK_MAP = auto()


_SERVICE_ERROR, _SERVICE = "ServiceConfigurationError", r"^(?P<service>\S+): "
_COMPLAINTS = {
    Complaint.SEALED: ("SecurityException", r"^sealing violation: package (?P<name>\S+) is sealed"),
    Complaint.CANNOT_SEAL: ("SecurityException", r"can't seal package (?P<name>[^\s:]+)"),
    Complaint.SIGNERS: ("SecurityException", "signer information does not match"),
    Complaint.SIGNATURE: ("SecurityException", "Invalid signature file digest|digest error for"),
    Complaint.PROHIBITED_PACKAGE: ("SecurityException", "^Prohibited package name"),
    Complaint.PROVIDER_MISSING: (_SERVICE_ERROR, _SERVICE + r"Provider (?P<name>\S+) not found"),
    Complaint.PROVIDER_TYPE: (
        _SERVICE_ERROR,
        _SERVICE + r"(Provider )?(?P<name>\S+) not a subtype",
    ),
    Complaint.PROVIDER_CONSTRUCTOR: (_SERVICE_ERROR, _SERVICE + r"(?P<name>\S+) Unable to get "),
    Complaint.PROVIDER_FAILED: (_SERVICE_ERROR, _SERVICE + r"Provider (?P<name>\S+) could not be"),
    Complaint.PROVIDER_SYNTAX: (_SERVICE_ERROR, _SERVICE + r"(?P<name>\S+):(?P<line>\d+): Illegal"),
    Complaint.NO_DRIVER: ("SQLException", r"^No suitable driver(?: found for (?P<name>.*))?"),
    Complaint.NOT_VISIBLE: (
        "IllegalArgumentException",
        r"(?P<name>\S+) (referenced from a method )?is not visible from class loader",
    ),
    Complaint.SERIAL_VERSION: (
        "InvalidClassException",
        r"^(?P<name>\S+); local class incompatible",
    ),
    Complaint.LIBRARY_TAKEN: (
        "UnsatisfiedLinkError",
        r"Native Library (?P<name>.+) already loaded in another classloader",
    ),
    Complaint.MAGIC: ("ClassFormatError", "^Incompatible magic value"),
    Complaint.LENGTH: ("ClassFormatError", "^Truncated class file|^Extra bytes at the end"),
    Complaint.PREVIEW: ("UnsupportedClassVersionError", "^Preview features are not enabled"),
    Complaint.STACK_MAP: ("VerifyError", "^Expecting a stack ?map frame|^Inconsistent stackmap"),
}


class Complained(NamedTuple):
    complaint: Complaint
    name: str = ""  # of the class, package, file or URL that it is about
    service: str = ""
    line: int = 0


def complaint_of(error: Failure) -> Complained | None:
    for complaint, (types, pattern) in _COMPLAINTS.items():
        if found := _match(error, types, pattern):
            parts = found.groupdict("")
            name, service = parts.get("name", ""), parts.get("service", "")
            return Complained(complaint, name, service, int(parts.get("line", "0")[:9]))
    return None
