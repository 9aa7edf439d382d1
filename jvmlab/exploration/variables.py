"""Fields and array elements as the search sees them, and those of the JDK's that it passes over."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from jvmlab.classfile.descriptors import binary_name, type_name
from jvmlab.classfile.structure import Access
from jvmlab.engine.layout import attribute_of
from jvmlab.model.classes import Field, JavaClass

# Values that the JDK works out on demand and keeps, where two threads would both get the same;
# and bookkeeping that the search has a model of, such as a thread's status.
_HARMLESS = re.compile(
    r"""
      java/lang/(String|Class|ClassLoader|Enum|Module|Package|ThreadGroup|StackTraceElement)\b.*
    | java/lang/Thread\b[^.]*\.
        (?!(interrupted|name|priority|daemon|contextClassLoader|\w*ncaughtExceptionHandler)$).*
    | java/lang/(reflect|invoke|ThreadLocal).* | jdk/internal/(reflect|access)/.*
    | java/math/Big(Integer|Decimal)\..* | java/util/Locale\b.* | java/nio/charset/Charset\..*
    | java/net/UR[IL]\..* | java/io/File\..* | sun/nio/fs/\w+Path\..*
    | java/util/[\w/$]*Map\w*\.(keySet|values|entrySet|navigableKeySet|descendingMap)(View)?
    """,
    re.VERBOSE,
)
_THREAD_SAFE = ("java/util/concurrent/", "java/lang/Thread")
# An iterator is for one thread, whatever it iterates. But an ArrayBlockingQueue updates its own.
_ITERATOR = re.compile(r"(?!.*ArrayBlockingQueue).*\$\w*(Itr|Iter|[iI]terator|Traverser)")
# A race in an object of one of these is the program's fault.
NOT_THREAD_SAFE = (
    *("java/util/", "java/text/", "java/io/", "java/nio/", "java/awt/"),
    *("java/lang/AbstractStringBuilder", "java/lang/StringBuilder"),
)


class Variable(NamedTuple):
    """One field, of however many objects; or the elements of all arrays of one type."""

    name: str  # Counter.n, or int[]
    descriptor: str
    is_volatile: bool = False
    is_final: bool = False
    is_element: bool = False
    in_library: bool = False
    is_internal: bool = False  # only thread-safe code of the JDK's uses it
    is_confined: bool = False  # it belongs to such code, yet only one thread may use it
    is_understood: bool = True  # a race on it is known to be a fault


def of_field(field: Field) -> Variable | None:
    """None for a field whose accesses cannot matter."""
    owner = field.owner
    return _of_field(owner.name, field.name, field.descriptor, field.access, owner.library)


@lru_cache(maxsize=4096)
def _of_field(
    owner: str, name: str, descriptor: str, access: int, in_library: bool
) -> Variable | None:
    is_final, is_static = bool(access & Access.FINAL), bool(access & Access.STATIC)
    if is_final and (is_static or in_library):  # initialisation orders a static one
        return None
    if in_library and _HARMLESS.fullmatch(f"{owner}.{name}"):
        return None
    is_confined = owner.startswith(_THREAD_SAFE) and bool(_ITERATOR.fullmatch(owner))
    is_internal = in_library and (is_static or owner.startswith(_THREAD_SAFE)) and not is_confined
    return Variable(
        f"{binary_name(owner)}.{name}",
        descriptor,
        is_volatile=bool(access & Access.VOLATILE),
        is_final=is_final,
        in_library=in_library,
        is_internal=is_internal,
        is_confined=is_confined,
        is_understood=not in_library or (owner.startswith(NOT_THREAD_SAFE) and not is_internal),
    )


class OfInstances(dict[JavaClass, dict[str, Variable]]):
    """For each class, the fields of its objects whose accesses can matter, by their attributes."""

    def __missing__(self, cls: JavaClass) -> dict[str, Variable]:
        found = self[cls] = dict(self[cls.superclass]) if cls.superclass else {}
        for field in cls.declared_fields():
            if not field.is_static and (variable := of_field(field)):
                found[attribute_of(field)] = variable
        return found


@lru_cache(maxsize=256)
def of_elements(array_class: str) -> Variable:
    return Variable(type_name(array_class), array_class[1:], is_element=True)
