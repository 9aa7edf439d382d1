"""Format checking (JVMS 4.8): all that can be said of a class file without another class.

The order of the checks and their messages are HotSpot's, since the first fault is the one told.
"""

from __future__ import annotations

from dataclasses import replace

from jvmlab.classfile.dialects import dialect_of
from jvmlab.classfile.format_check.class_attributes import check_class_attributes
from jvmlab.classfile.format_check.constants import check_pool
from jvmlab.classfile.format_check.flags import check_class_flags
from jvmlab.classfile.format_check.members import check_members
from jvmlab.classfile.format_check.reader import Reader
from jvmlab.classfile.parser import parse
from jvmlab.classfile.pool import Tag
from jvmlab.classfile.rejection import NO_CLASS_DEF_FOUND_ERROR, UNSUPPORTED_CLASS_VERSION_ERROR
from jvmlab.classfile.structure import Access, ClassFile

_OBJECT = "java/lang/Object"
_PREVIEW = 0xFFFF


def check_format(data: bytes, name: str | None, feature: int) -> ClassFile:
    """Parse bytes that may be damaged, as JDK `feature` would, or raise `Rejection`.

    `name` is the internal name that the class is expected to have. The result leaves out the
    class's attributes that HotSpot ignores, such as a `NestHost` in a file from before Java 11.
    """
    reader = Reader(data, name or "<Unknown>", dialect_of(feature))
    _check_version(reader)
    module_constant = check_pool(reader)

    reader.need(8)
    start = reader.position
    access = check_class_flags(reader, reader.u2())
    if module_constant:
        raise reader.fail(f"Unknown constant tag {data[module_constant]}", module_constant)
    _check_name(reader, name)
    superclass = _check_superclass(reader)
    interfaces = _check_interfaces(reader)

    is_interface = bool(access & Access.INTERFACE)
    check_members(reader, is_interface)
    ignored = check_class_attributes(reader, access)
    if reader.position != len(data):
        raise reader.reject(f"Extra bytes at the end of class file {reader.name}", reader.position)
    if reader.name == _OBJECT and interfaces:
        raise reader.fail("java.lang.Object cannot implement an interface", start + 6)
    if is_interface and superclass not in (_OBJECT, None):
        raise reader.fail("Interfaces must have java.lang.Object as superclass", start + 4)

    file = parse(data)
    if ignored:
        return replace(file, attributes=tuple(a for a in file.attributes if a.name not in ignored))
    return file


def _check_version(reader: Reader) -> None:
    reader.need(8)
    magic = reader.u4()
    if magic != 0xCAFEBABE:
        raise reader.fail(f"Incompatible magic value {magic}")
    minor = reader.u2()
    major = reader.major = reader.u2()
    name, newest = reader.name, reader.dialect.newest_major
    version = f"(class file version {major}.{minor})"
    if major < 45:
        message = f"{name} {version} was compiled with an invalid major version"
    elif major > newest:
        message = (
            f"{name} has been compiled by a more recent version of the Java Runtime {version}, "
            f"this version of the Java Runtime only recognizes class file versions up to {newest}.0"
        )
    elif major < 56 or minor == 0:
        return
    elif minor != _PREVIEW:
        message = f"{name} {version} was compiled with an invalid non-zero minor version"
    elif major != newest:
        message = (
            f"{name} {version} was compiled with preview features that are unsupported. "
            "This version of the Java Runtime only recognizes preview features for class file "
            f"version {newest}.{_PREVIEW}"
        )
    else:
        message = (
            f"Preview features are not enabled for {name} {version}. "
            "Try running with '--enable-preview'"
        )
    offset = 4 if 45 <= major <= newest else 6
    raise reader.reject(message, offset, UNSUPPORTED_CLASS_VERSION_ERROR)


def _check_name(reader: Reader, expected: str | None) -> None:
    found = reader.text(Tag.CLASS, "Invalid this class index {} in constant pool")
    if found[0] == "[":
        raise reader.fail("Bad class name")
    if expected is not None and found != expected:
        message = f"{expected} (wrong name: {found})"
        rejection = reader.reject(message, error=NO_CLASS_DEF_FOUND_ERROR)
        rejection.wrong_name = found
        raise rejection
    reader.name = found


def _check_superclass(reader: Reader) -> str | None:
    index = reader.index(Tag.CLASS, "Invalid superclass index {}", or_zero=reader.name == _OBJECT)
    if index and reader.texts[index][0] == "[":
        raise reader.fail("Bad superclass name")
    return reader.texts[index] if index else None


def _check_interfaces(reader: Reader) -> list[str]:
    names = reader.interfaces
    start = reader.position + 2
    for _ in range(reader.u2()):
        name = reader.text(Tag.CLASS, "Interface name has bad constant pool index {}")
        if name[0] == "[":
            raise reader.fail("Bad interface name")
        names.append(name)
    seen = set()
    for number, name in enumerate(names):
        if name in seen:
            raise reader.fail(f'Duplicate interface name "{name}"', start + 2 * number)
        seen.add(name)
    return names
