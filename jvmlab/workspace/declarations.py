"""What javac learns from a class file when it compiles other classes against it."""

from __future__ import annotations

import re
import struct
from collections.abc import Mapping
from functools import cached_property

from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.module_info import module_info
from jvmlab.classfile.parser import attributes_of, parse
from jvmlab.classfile.pool import ConstantPool, Tag
from jvmlab.classfile.structure import Access, Attribute

_CLASS_IN_SIGNATURE = re.compile(r"L([^;<>:()]+)[;<]")  # JVMS 4.3.2 and 4.7.9.1


class Declarations:
    """A class without its code. An edit that leaves these the same makes no other class stale."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    def same_as(self, other: Declarations) -> bool:
        return self.data == other.data or self._facts.all == other._facts.all

    @property
    def classes(self) -> set[str]:
        """Its supertypes, its member classes, and the types of the members that others can use."""
        return self._facts.classes

    @property
    def requires(self) -> Mapping[str, int]:
        """Of a module's declaration: the modules, with their flags."""
        return self._facts.requires

    @cached_property
    def _facts(self) -> _Facts:
        return _Facts(self.data)


class _Facts:
    def __init__(self, data: bytes) -> None:
        file = parse(data)
        self.all: list[object] = [file.access, file.superclass, file.interfaces]
        self.classes = {binary_name(name) for name in (file.superclass, *file.interfaces) if name}
        self.requires: Mapping[str, int] = {}
        if file.name == "module-info":
            module = module_info(file)
            self.requires = module.requires
            self.all += [module.requires, module.exports]
        if file.access & Access.ANNOTATION:  # its own annotations and its defaults count too
            self.all.append(data)
        for attribute in file.attributes:
            if attribute.name == "InnerClasses":
                self._add_nesting(file.pool, attribute, file.name)
            else:
                self._add(file.pool, attribute, shared=True)
        for member in (*file.fields.values(), *file.methods.values()):
            is_bridge = member.descriptor.startswith("(") and member.access & Access.BRIDGE
            if member.name == "<clinit>" or (member.access & Access.SYNTHETIC and not is_bridge):
                continue
            # A private member counts, since it hides an inherited one. Its type leads nowhere.
            shared = not member.access & Access.PRIVATE
            self.all.append((member.access, member.name))
            self._add_signature(member.descriptor, shared)
            for attribute in attributes_of(file, member):
                self._add(file.pool, attribute, shared)

    def _add(self, pool: ConstantPool, attribute: Attribute, shared: bool) -> None:
        if attribute.name == "ConstantValue":
            index = int.from_bytes(attribute.data)
            is_text = pool.tag(index) == Tag.STRING
            self.all.append(pool.text(index) if is_text else repr(pool.number(index)))
        elif attribute.name == "Signature":
            self._add_signature(pool.utf8(int.from_bytes(attribute.data)), shared)
        elif attribute.name in ("Exceptions", "PermittedSubclasses"):
            for (index,) in struct.iter_unpack(">H", attribute.data[2:]):
                self._add_signature(f"L{pool.text(index)};", shared)

    def _add_signature(self, signature: str, shared: bool) -> None:
        self.all.append(signature)
        if shared:
            self.classes.update(map(binary_name, _CLASS_IN_SIGNATURE.findall(signature)))

    def _add_nesting(self, pool: ConstantPool, attribute: Attribute, name: str) -> None:
        """The table also lists each nested class that the code only uses (JVMS 4.7.6)."""
        rows = [
            (pool.text(inner), access)
            for inner, outer, _, access in struct.iter_unpack(">4H", attribute.data[2:])
            if outer and name in (pool.text(inner), pool.text(outer))
        ]
        self.all += sorted(rows)
        self.classes.update(binary_name(row) for row, access in rows if not access & Access.PRIVATE)
