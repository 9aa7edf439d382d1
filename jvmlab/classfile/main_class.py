"""Name a module's main class in its `module-info.class`, as the `jar` tool does (JVMS 4.7.27)."""

from __future__ import annotations

import struct

from jvmlab.classfile.descriptors import internal_name
from jvmlab.classfile.parser import parse
from jvmlab.classfile.pool import Tag


def with_main_class(declaration: bytes, name: str) -> bytes:
    file = parse(declaration)
    first = len(file.pool)
    constants = _utf8("ModuleMainClass") + _utf8(internal_name(name))
    constants += struct.pack(">BH", Tag.CLASS, first + 1)
    count_at = file.attributes[0].start - 2
    return b"".join(
        [
            *(declaration[:8], (first + 3).to_bytes(2), declaration[10 : file.pool_end], constants),
            *(declaration[file.pool_end : count_at], (len(file.attributes) + 1).to_bytes(2)),
            *(declaration[count_at + 2 :], struct.pack(">HIH", first, 2, first + 2)),
        ]
    )


def _utf8(text: str) -> bytes:
    """A class file has each half of a surrogate pair as a character of its own."""
    units = struct.iter_unpack(">H", text.encode("utf-16-be"))
    data = "".join(chr(unit) for (unit,) in units).encode("utf-8", "surrogatepass")
    return struct.pack(">BH", Tag.UTF8, len(data)) + data
