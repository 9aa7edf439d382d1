"""The facts in one of Java's error messages, for a trace that was given only the message."""

from __future__ import annotations

import re
from typing import NamedTuple

from jvmlab.trace.events import Failure
from jvmlab.trace.reasons import Fault

# For the error's simple name and its message, on JDK 8 to 25. The first that matches is right.
# A pattern has a space or a sign in it, so that no name of the program's can match.
_FAULTS = {
    r"^NoClassDefFoundError: .*\(wrong name: ": Fault.WRONG_NAME,
    r"^NoClassDefFoundError: \S+$|^ClassNotFoundException": Fault.NOT_FOUND,
    "^SecurityException: .*rohibited package": Fault.PROHIBITED_PACKAGE,
    "^ClassCircularityError": Fault.CIRCULARITY,
    "^LinkageError: .*attempted +duplicate ": Fault.DUPLICATE,
    "^LinkageError: loader constraint": Fault.CONSTRAINT,
    r"^ClassCastException:.* \[": Fault.ARRAY_CAST,
    "^ClassCastException": Fault.CAST,
    "^UnsatisfiedLinkError: '": Fault.NO_NATIVE_METHOD,
    "^UnsatisfiedLinkError": Fault.NO_NATIVE_LIBRARY,
    "^NoSuchMethodError: .*<init>": Fault.NO_CONSTRUCTOR,
    "^NoSuchMethodError": Fault.NO_METHOD,
    "^NoSuchFieldError": Fault.NO_FIELD,
    "^InstantiationError": Fault.NOT_INSTANTIABLE,
    "^AbstractMethodError": Fault.NO_BODY,
    r"^IllegalAccessError: ('|\S+\()": Fault.NOT_PUBLIC,
    "^IllegalAccessError: Update to": Fault.FINAL_FIELD,
    "^IllegalAccessError: .* does not read ": Fault.NOT_READ,
    "^IllegalAccessError: .* does not export ": Fault.NOT_EXPORTED,
    "^IllegalAccessError: .*[Nn]est (host|member)": Fault.BROKEN_NEST,
    "^IllegalAccessError: .* private ": Fault.PRIVATE_ACCESS,
    "^IllegalAccessError": Fault.PACKAGE_ACCESS,
    "Conflicting default": Fault.CONFLICTING_DEFAULTS,
    "does not implement the requested": Fault.NOT_IMPLEMENTED,
    "Expected static": Fault.NOT_STATIC,
    r"Expect\w+ (non-|instance not )static": Fault.IS_STATIC,
    "be (CONSTANT_)?InterfaceMethod[Rr]ef|Found interface|has interface": Fault.IS_INTERFACE,
    "be (CONSTANT_)?Method[Rr]ef|Found class|not an interface": Fault.IS_CLASS,
    "from final class": Fault.FINAL_CLASS,
    "overrides final method": Fault.FINAL_METHOD,
    " sealed (class|interface) |not a permitted subclass": Fault.SEALED,
    "disagree on InnerClasses": Fault.INNER_CLASSES,
}
_SUBJECT = re.compile(
    r"Class objects for (?:the )?type (?:\[+L)?(?P<name>[^\s,;]+)|Location:\s*(?P<location>.*)"
    r"|requested interface (?P<interface>\S+)|^no (?P<library>.*) in java\.library\.path"
    r"|^(?:Can't load library|Expecting an absolute path of the library): (?P<file>.*)"
)
# The class that a message is about, and the second one that it names. The first match is right.
_PARTIES = (
    r"^class (?P<one>\S+) cannot be cast to class (?P<other>\S+)",
    r"^Could not initialize class (?P<one>\S+)",
    r"^(?:Receiver class|Class) (?P<one>\S+) does not (?:define|implement)",
    r"^(?:Method |')(?:\S+ )?(?P<one>[^\s(]+)\.[^.\s]+\(",
    r"for class (?P<one>\S+): when selecting .* super (?:type|interface) (?P<other>[^\s,]+)",
    r"(?:duplicate [\w ]+ definition for|wants to load [\w ]*(?:class|interface)) (?P<one>\S+)\. ",
    r"(?:can not implement|has interface|final class|sealed (?:class|interface)|subclass of"
    r"|super(?:class|interface)|cannot access class) (?!(?:access )?check )(?P<other>[^\s,]+)",
    r"overrides final method (?P<other>[^\s(]+)\.",
    r"^(?P<one>\S+) and (?P<other>\S+) disagree on InnerClasses",
)
_METHOD = re.compile(
    r"'(?:abstract )?(?P<result>\S+) (?:(?P<owner>[^\s(]+)\.)?(?P<name>[^.\s(]+)"
    r"\((?P<parameters>[^)]*)\)'(?: of [a-z ]+ (?P<declarer>\S+?)\.(?:$| ))?"
)
_HOME = re.compile(
    r"(?P<name>[^\s(]+)(?: and (?P<second>\S+) are| is) in "
    r"(?:unnamed module|module (?P<module>\S+))"
    r" of loader (?:'(?P<built_in>bootstrap|platform|app)'(?! @)|.*?@(?P<hash>[0-9a-f]+)(?=[,;)]))"
)


class Home(NamedTuple):
    """Where a message says that a class is."""

    name: str
    module: str | None
    loader: str  # a built-in loader's name, or the identity hash of any other


def fault_of(error: Failure) -> Fault | None:
    said = f"{error.type.rpartition('.')[2]}: {error.message or ''}"
    return next((fault for pattern, fault in _FAULTS.items() if re.search(pattern, said)), None)


def subject_of(error: Failure) -> str | None:
    """The class of a loading constraint, the place of a VerifyError, an interface or a library."""
    found = _SUBJECT.search(error.message or "")
    if found is None or found.lastgroup is None:
        return None
    return found["name"].replace("/", ".") if found["name"] else found[found.lastgroup]


def parties_of(error: Failure) -> tuple[str | None, str | None]:
    """The binary names of the class that failed and of the related one, as far as it says."""
    for pattern in _PARTIES:
        if found := re.search(pattern, error.message or ""):
            one, other = (found.groupdict().get(group) for group in ("one", "other"))
            return one and _dotted(one), other and _dotted(other)
    return None, None


def inaccessible_class(error: Failure) -> str | None:
    """The class, if it is a class and not a member that may not be accessed."""
    found = re.search(r"(?:cannot|failed to) access class (\S+)", error.message or "")
    return found and _dotted(found[1])


def method_in(error: Failure) -> tuple[str, str, list[str]] | None:
    """A method's class and name, and its result and parameters as source spells their types."""
    found = _METHOD.search(error.message or "")
    owner = found and (found["owner"] or found["declarer"])
    if not found or not owner:
        return None
    return owner, found["name"], [found["result"], *filter(None, found["parameters"].split(", "))]


def _dotted(name: str) -> str:
    """A hidden class keeps the slash before its address."""
    return re.sub(r"[.+](?=0x[0-9a-f]+$)", "/", name.replace("/", "."))


def homes_in(error: Failure) -> list[Home]:
    """In the order of the message, which may speak of two classes with one name."""
    return [
        Home(_dotted(name), found["module"], found["built_in"] or found["hash"])
        for found in _HOME.finditer(error.message or "")
        for name in (found["name"], found["second"])
        if name
    ]
