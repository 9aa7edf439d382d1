"""Compare two class files of one class: its declarations, as HotSpot does before it redefines
a class, and the code of its methods."""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import zip_longest

from jvmlab.classfile import spelling
from jvmlab.classfile.attributes import bootstrap_methods, class_indices, constant_value, pool_index
from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.instructions import decode
from jvmlab.classfile.parser import code_of, read_attributes
from jvmlab.classfile.pool import Tag
from jvmlab.classfile.structure import Access, ClassFile, Code, Member, find
from jvmlab.trace.differences import Aspect, Difference

_Members = Mapping[tuple[str, str], Member]
_MALFORMED = (struct.error, LookupError, ValueError, TypeError, RecursionError)
_WIDE = {"ldc_w": "ldc", "goto_w": "goto", "jsr_w": "jsr"}


def differences(old: ClassFile | None, new: ClassFile | None) -> tuple[Difference, ...]:
    """There are none if either file is missing or malformed."""
    if old is None or new is None:
        return ()
    try:
        return (*_of_classes(old, new), *_of_fields(old, new), *_of_methods(old, new))
    except _MALFORMED:
        return ()


def _of_classes(old: ClassFile, new: ClassFile) -> Iterator[Difference]:
    before, after = _declared(old), _declared(new)
    for aspect in before:
        if before[aspect] != after[aspect]:
            yield Difference(aspect, old=before[aspect], new=after[aspect])


def _declared(file: ClassFile) -> dict[Aspect, tuple[str, ...]]:
    def classes(*indices: int) -> tuple[str, ...]:
        return tuple(sorted(binary_name(file.pool.text(index)) for index in indices if index))

    return {
        Aspect.NAME: (binary_name(file.name),),
        Aspect.SUPERCLASS: (binary_name(file.superclass),) if file.superclass else (),
        Aspect.INTERFACES: tuple(map(binary_name, file.interfaces)),
        Aspect.MODIFIERS: tuple(spelling.flag_names(file.access, "class")),
        Aspect.NEST_HOST: classes(pool_index(file.attributes, "NestHost")),
        Aspect.NEST_MEMBERS: classes(*class_indices(file.attributes, "NestMembers")),
        Aspect.RECORD: tuple(_components(file)),
        Aspect.PERMITTED: classes(*class_indices(file.attributes, "PermittedSubclasses")),
    }


def _components(file: ClassFile) -> Iterator[str]:
    if record := find(file.attributes, "Record"):
        position = record.start + 8
        for _ in range(int.from_bytes(record.data[:2])):
            yield ":".join(map(file.pool.utf8, struct.unpack_from(">HH", file.data, position)))
            attributes = read_attributes(file.data, file.pool, position + 4)
            position = attributes[-1].end if attributes else position + 6


def _of_members(old: _Members, new: _Members, kind: str, ignored: int = 0) -> Iterator[Difference]:
    """A member that is the only one of its name to go, and to come, has changed its type."""
    gone, come = [key for key in old if key not in new], [key for key in new if key not in old]
    going, coming = Counter(name for name, _ in gone), Counter(name for name, _ in come)
    retyped = {name: descriptor for name, descriptor in come if going[name] == coming[name] == 1}
    for name, descriptor in gone:
        if name in retyped:
            yield Difference(Aspect.TYPE, name, descriptor, (descriptor,), (retyped[name],))
        else:
            yield Difference(Aspect.REMOVED, name, descriptor)
    yield from (Difference(Aspect.ADDED, *key) for key in come if key[0] not in retyped)
    for key, member in old.items():
        if key in new and (member.access ^ new[key].access) & ~ignored:
            flags = (tuple(spelling.flag_names(each.access, kind)) for each in (member, new[key]))
            yield Difference(Aspect.MODIFIERS, *key, *flags)


def _of_fields(old: ClassFile, new: ClassFile) -> Iterator[Difference]:
    yield from _of_members(old.fields, new.fields, "field")
    shared = [key for key in old.fields if key in new.fields]
    if shared != (reordered := [key for key in new.fields if key in old.fields]):
        names = (tuple(name for name, _ in keys) for keys in (shared, reordered))
        yield Difference(Aspect.FIELD_ORDER, None, None, *names)
    for key in shared:
        before, after = _constant(old, old.fields[key]), _constant(new, new.fields[key])
        if before != after and old.fields[key].access & Access.STATIC:
            yield Difference(Aspect.CONSTANT, *key, before, after)


def _constant(file: ClassFile, field: Member) -> tuple[str, ...]:
    index = constant_value(file, field)
    return (spelling.short_constant(file.pool, index),) if index else ()


def _of_methods(old: ClassFile, new: ClassFile) -> Iterator[Difference]:
    # HotSpot lets a method become native, or cease to be.
    yield from _of_members(old.methods, new.methods, "method", Access.NATIVE)
    same_constants = _keeps_constants(old, new)
    for key, method in old.methods.items():
        if key in new.methods:
            before, after = code_of(old, method), code_of(new, new.methods[key])
            if before and after and same_constants and _raw(before) == _raw(after):
                continue
            if any(a != b for a, b in zip_longest(_meaning(old, before), _meaning(new, after))):
                yield Difference(Aspect.CODE, *key)


def _keeps_constants(old: ClassFile, new: ClassFile) -> bool:
    """Whether the new file only adds constants, as those that most agents make do."""
    methods = bootstrap_methods(old)
    return (
        new.data[10 : old.pool_end] == old.data[10 : old.pool_end]
        and bootstrap_methods(new)[: len(methods)] == methods
    )


def _raw(code: Code) -> object:
    return code.bytecode, code.handlers


def _meaning(file: ClassFile, code: Code | None) -> Iterator[object]:
    """What the code does, in a form that does not depend on the numbering of its constants."""
    if code is None:
        return
    numbers: dict[int, int] = {}  # of the instructions, by their offsets
    targets: list[int] = []
    for instruction in decode(code.bytecode):
        numbers[instruction.offset] = len(numbers)
        targets += instruction.targets
        name, operands = instruction.opcode.name, list[object](instruction.operands)
        if spelling.takes_constant(instruction):
            operands[0] = _spelt(file, instruction.operands[0])
        yield _WIDE.get(name, name), operands
    yield [numbers.get(target) for target in targets]
    for handler in code.handlers:
        span = [numbers.get(offset) for offset in (handler.start, handler.end, handler.target)]
        yield span, handler.catch_type and _spelt(file, handler.catch_type)


def _spelt(file: ClassFile, index: int) -> object:
    if file.pool.tag(index) not in (Tag.DYNAMIC, Tag.INVOKE_DYNAMIC):
        return spelling.tagged_constant(file.pool, index)
    bootstrap, *name_and_type = file.pool.dynamic(index)
    return name_and_type, [_spelt(file, each) for each in bootstrap_methods(file)[int(bootstrap)]]
