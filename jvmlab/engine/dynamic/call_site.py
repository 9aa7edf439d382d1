"""An `invokedynamic` instruction that is being linked."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from jvmlab.classfile.attributes import bootstrap_methods
from jvmlab.classfile.pool import MemberRef, Tag
from jvmlab.engine.handles.types import resolve_handle, resolve_type, resolve_types
from jvmlab.model import loading, lookup, resolution
from jvmlab.model.classes import JavaClass
from jvmlab.model.runtime import Thrown
from jvmlab.trace.events import Trigger

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine


class CallSite(NamedTuple):
    vm: Machine
    referrer: JavaClass
    name: str
    descriptor: str
    arguments: list[int]  # the bootstrap method's, as pool indices


def load_as_if_resolved(referrer: JavaClass, index: int) -> None:
    """Load and link what resolving this constant would (JVMS 5.4.3.5 and 5.4.3.6), in order.

    We need none of the method types and handles, but the class's loader can tell who was asked for.
    """
    pool = referrer.file.pool
    tag = pool.tag(index)
    if tag == Tag.CLASS:
        resolution.resolve_class(referrer, index)
    elif tag == Tag.METHOD_TYPE:
        resolve_types(referrer, pool.text(index))
    elif tag == Tag.METHOD_HANDLE:
        named, types = resolve_handle(referrer, index)
        if not named.loader.built_in:
            _check_visible(named, pool.member(pool.operands(index)[1]), types)
    elif tag in (Tag.DYNAMIC, Tag.INVOKE_DYNAMIC):
        ref = pool.dynamic(index)
        handle, *arguments = bootstrap_methods(referrer.file)[ref.bootstrap]
        load_as_if_resolved(referrer, handle)
        (resolve_type if tag == Tag.DYNAMIC else resolve_types)(referrer, ref.descriptor)
        for argument in arguments:
            load_as_if_resolved(referrer, argument)


def _check_visible(named: JavaClass, ref: MemberRef, types: list[JavaClass]) -> None:
    """The JDK asks the loader of a handle's member for each of its types, the result first."""
    find = lookup.method if ref.descriptor[0] == "(" else lookup.field
    member = find(named, ref.name, ref.descriptor)
    if member is None or member.owner.loader.built_in:
        return
    exempt = ("java/",) if named.runtime.feature < 25 else ()
    for cls in (each.element for each in (types[-1], *types[:-1])):
        if cls.superclass and not cls.name.startswith(exempt):
            with suppress(Thrown):
                loading.load(member.owner.loader, cls.name, Trigger.FOR_NAME)
