"""Lambdas and method references, as `LambdaMetafactory` would link them: by a hidden class."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from jvmlab.classfile.descriptors import class_name_of, split_method
from jvmlab.classfile.pool import ReferenceKind, Tag
from jvmlab.engine.dispatch import Function
from jvmlab.engine.dynamic.call_site import CallSite
from jvmlab.engine.dynamic.lambda_class import Shape, field_name, lambda_class
from jvmlab.engine.handles.types import resolve_types
from jvmlab.engine.layout import identifier
from jvmlab.model import access, derivation, initialization, loading, resolution
from jvmlab.model.runtime import Thrown, Value
from jvmlab.trace.events import Trigger

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine

_SERIALIZABLE, _MARKERS, _BRIDGES = 1, 2, 4
_MARK = "java/io/Serializable"


def hidden_suffix(vm: Machine) -> str:
    """What makes a hidden class's name unique. On HotSpot it is an address."""
    return f"+0x{0x7F0001000000 + 0x400 * next(vm.service(_numbers)):016x}"


def link(site: CallSite) -> Function | None:
    vm, referrer = site.vm, site.referrer
    pool = referrer.file.pool
    if not referrer.trusted and not _is_usual(site):
        return None
    erased, handle, instantiated, *options = site.arguments
    kind, target_index = pool.operands(handle)
    ref = pool.member(target_index)
    named = resolution.named_class(referrer, target_index)
    target = resolution.resolve_method(referrer, target_index)

    captured, interface = split_method(site.descriptor)
    interfaces, descriptors = [class_name_of(interface)], [pool.text(erased)]
    rest = iter(options)
    flags = int(pool.number(next(rest))) if options else 0
    for flag, found in ((_MARKERS, interfaces), (_BRIDGES, descriptors)):
        if flags & flag:
            found += [pool.text(next(rest)) for _ in range(int(pool.number(next(rest))))]
    if flags & _SERIALIZABLE:
        markers = (loading.require(referrer.loader, n, Trigger.RESOLUTION) for n in interfaces[1:])
        functional = resolve_types(referrer, site.descriptor)[-1]
        if not any(_MARK in each.supertypes for each in (functional, *markers)):
            interfaces.append(_MARK)
    shape = Shape(
        host=referrer.file.name,
        interfaces=tuple(dict.fromkeys(interfaces)),
        method=site.name,
        descriptors=tuple(dict.fromkeys(descriptors)),
        instantiated=pool.text(instantiated),
        captured=captured,
        kind=ReferenceKind(kind),
        target=ref,
        serializable=bool(flags & _SERIALIZABLE),
        unboxes_by_number=vm.feature >= 24,
    )
    data, owner_index, method_index = lambda_class(shape)
    number = f"${next(vm.service(_lambda_numbers))}" if vm.feature < 21 else ""
    cls = derivation.define(
        referrer.loader, None, data, generated=True, hidden_suffix=number + hidden_suffix(vm)
    )
    # It reaches the target with its host's rights, which resolving the reference has checked.
    cls.trusted, cls.nest_host = True, referrer if referrer.trusted else access.nest_host(referrer)
    cls.resolved[owner_index], cls.resolved[method_index] = named, target
    try:
        initialization.initialize(cls, Trigger.NEW)
    except Thrown as thrown:
        if not thrown.is_a("java/lang/LinkageError"):
            raise
        return None  # a loader constraint is violated, which the JDK reports in its own way

    if not captured:
        only = cls.resolved[0] = vm.allocate(cls)  # there, the collector sees it
        return lambda: only
    names = [identifier(field_name(i)) for i in range(len(captured))]

    blanks = vm.blanks(cls)

    def capture(*values: Value) -> Value:
        instance = (blanks or vm.blanks(cls)).pop()
        for name, value in zip(names, values, strict=False):
            setattr(instance, name, value)
        return instance

    return capture


def _is_usual(site: CallSite) -> bool:
    """Whether the JDK would make the same class of it, with nothing to object to."""
    pool = site.referrer.file.pool
    tags = [pool.tag(index) for index in site.arguments[:3]]
    if site.referrer.hidden or tags != [Tag.METHOD_TYPE, Tag.METHOD_HANDLE, Tag.METHOD_TYPE]:
        return False
    kind, target = pool.operands(site.arguments[1])
    captured, interface = split_method(site.descriptor)
    erased, instantiated = (len(split_method(pool.text(i))[0]) for i in site.arguments[:3:2])
    if kind <= ReferenceKind.PUTSTATIC or erased != instantiated or len(interface) == 1:
        return False
    if not resolve_types(site.referrer, site.descriptor)[-1].is_interface:
        return False
    has_receiver = kind not in (ReferenceKind.INVOKESTATIC, ReferenceKind.NEWINVOKESPECIAL)
    wanted = has_receiver + len(split_method(pool.member(target).descriptor)[0])
    return len(captured) + erased == wanted


def _numbers(vm: Machine) -> Iterator[int]:
    return itertools.count(1)


def _lambda_numbers(vm: Machine) -> Iterator[int]:
    return itertools.count(1)
