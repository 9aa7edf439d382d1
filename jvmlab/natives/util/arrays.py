"""Shortcuts for java.util.Arrays."""

from __future__ import annotations

from array import array

from jvmlab.engine.bodies import BYTECODE, shortcut
from jvmlab.engine.machine import Machine
from jvmlab.model.runtime import Value

_ARRAYS = "java/util/Arrays"
_PIECE = 1 << 20  # elements that are filled at a time


@shortcut(*(f"{_ARRAYS}.fill([{letter}{letter})V" for letter in "ZBCSIJFD"))
def fill(vm: Machine, target: Value, value: float) -> Value:
    if target is None or not target.data:
        return BYTECODE
    data = target.data
    vm.spend_much(20 + (len(data) >> 4))
    for start in range(0, len(data), _PIECE):
        data[start : start + _PIECE] = array(data.typecode, [value]) * min(
            len(data) - start, _PIECE
        )
    return None


@shortcut(*(f"{_ARRAYS}.sort([{letter})V" for letter in "CIJ"))
def sort(vm: Machine, target: Value) -> Value:
    """Integers have one sorted order. A huge array, as a Python list, would be far larger."""
    if target is None or not 0 < len(target.data) <= 1 << 21:
        return BYTECODE
    data = target.data
    vm.spend_much(40 + len(data) * len(data).bit_length())
    data[:] = array(data.typecode, sorted(data))
    return None
