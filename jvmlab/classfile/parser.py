"""Reads a well-formed class file. Bytes from outside the JDK pass `format_check` first."""

from __future__ import annotations

import struct
from functools import lru_cache

from jvmlab.classfile.pool import LAYOUTS, ConstantPool, Tag
from jvmlab.classfile.structure import Attribute, ClassFile, Code, Handler, Member, find

_TWO = struct.Struct(">H").unpack_from
_FOUR_SHORTS = struct.Struct(">HHHH").unpack_from
_ATTRIBUTE_HEADER = struct.Struct(">HI").unpack_from
_ENTRY_SIZES = {int(tag): 1 + layout.size for tag, layout in LAYOUTS.items()}


def parse(data: bytes) -> ClassFile:
    minor, major, count = struct.unpack_from(">HHH", data, 4)
    offsets, pool_end = _pool_offsets(data, count)
    pool = ConstantPool(data, offsets)
    access, this, parent, interface_count = _FOUR_SHORTS(data, pool_end)
    interfaces = struct.unpack_from(f">{interface_count}H", data, pool_end + 8)
    fields, position = _members(data, pool, pool_end + 8 + 2 * interface_count)
    methods, position = _members(data, pool, position)
    return ClassFile(
        data=data,
        minor=minor,
        major=major,
        pool=pool,
        pool_end=pool_end,
        access=access,
        name=pool.text(this),
        superclass=pool.text(parent) if parent else None,
        interfaces=tuple(map(pool.text, interfaces)),
        fields=fields,
        methods=methods,
        attributes=read_attributes(data, pool, position),
    )


def _pool_offsets(data: bytes, count: int) -> tuple[list[int], int]:
    offsets, position, utf8, sizes = [0] * count, 10, int(Tag.UTF8), _ENTRY_SIZES
    indices = iter(range(1, count))
    for index in indices:
        offsets[index] = position
        tag = data[position]
        if tag == utf8:
            position += 3 + data[position + 1] * 256 + data[position + 2]
        else:
            size = sizes[tag]
            position += size
            if size == 9:  # a long or a double takes two indices
                next(indices, None)
    return offsets, position


def _members(
    data: bytes, pool: ConstantPool, position: int
) -> tuple[dict[tuple[str, str], Member], int]:
    members, utf8 = {}, pool.utf8
    (count,) = _TWO(data, position)
    position += 2
    for index in range(count):
        start = position
        access, name, descriptor, attribute_count = _FOUR_SHORTS(data, position)
        position += 8
        for _ in range(attribute_count):
            position += 6 + _ATTRIBUTE_HEADER(data, position)[1]
        name, descriptor = key = utf8(name), utf8(descriptor)
        members[key] = Member(index, access, name, descriptor, start, position)
    return members, position


def read_attributes(data: bytes, pool: ConstantPool, position: int) -> tuple[Attribute, ...]:
    """The attributes whose count stands at `position`."""
    attributes = []
    (count,) = _TWO(data, position)
    position += 2
    for _ in range(count):
        name, length = _ATTRIBUTE_HEADER(data, position)
        end = position + 6 + length
        attributes.append(Attribute(pool.utf8(name), position, data[position + 6 : end]))
        position = end
    return tuple(attributes)


def attributes_of(file: ClassFile, member: Member) -> tuple[Attribute, ...]:
    return read_attributes(file.data, file.pool, member.start + 6)


@lru_cache(maxsize=64)  # the verifier, the translator and the trace each ask for it
def code_of(file: ClassFile, method: Member) -> Code | None:
    attribute = find(attributes_of(file, method), "Code")
    if attribute is None:
        return None
    max_stack, max_locals, length = struct.unpack_from(">HHI", attribute.data)
    start = attribute.start + 14
    table = start + length + 2
    (count,) = _TWO(file.data, table - 2)
    return Code(
        max_stack,
        max_locals,
        file.data[start : start + length],
        start,
        tuple(Handler(*_FOUR_SHORTS(file.data, table + 8 * i)) for i in range(count)),
        read_attributes(file.data, file.pool, table + 8 * count),
    )
