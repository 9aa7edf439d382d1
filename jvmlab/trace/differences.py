"""How one class file differs from another of the same class, as a transformation or a
redefinition records it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Aspect(StrEnum):
    """What differs. The comments say what `old` and `new` of a `Difference` then hold."""

    NAME = "name"  # the class's
    SUPERCLASS = "superclass"
    INTERFACES = "interfaces"  # in their order
    MODIFIERS = "modifiers"  # of the member, or with none of the class
    NEST_HOST = "nest host"
    NEST_MEMBERS = "nest members"
    RECORD = "record"  # its components, each as name:descriptor
    PERMITTED = "permitted subclasses"
    FIELD_ORDER = "field order"  # the names of the fields that both have
    TYPE = "type"  # the member's descriptors
    ADDED = "added"
    REMOVED = "removed"
    # HotSpot accepts only these in a redefinition.
    CODE = "code"
    CONSTANT = "constant"  # the field's ConstantValue, as Java spells it


@dataclass(frozen=True, slots=True)
class Difference:
    aspect: Aspect
    member: str | None = None
    descriptor: str | None = None  # of member
    old: tuple[str, ...] = ()
    new: tuple[str, ...] = ()

    @property
    def prevents_redefinition(self) -> bool:
        return self.aspect not in (Aspect.CODE, Aspect.CONSTANT)


@dataclass(frozen=True, slots=True)
class Version:
    """A class file that an agent or a debugger gave a class, in place of the one before."""

    checksum: int  # CRC-32
    transformed: bool = False  # a transformer made it, so its lines are likely the same source's
    source_file: str | None = None  # a key of `Trace.sources`, if its own source is known
