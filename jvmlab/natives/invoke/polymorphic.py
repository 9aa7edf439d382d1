"""The signature polymorphic methods themselves, which only reflection can reach.

A call instruction is linked to a function for its own descriptor: see `engine.handles`.
"""

from __future__ import annotations

from functools import partial

from jvmlab.engine import frames
from jvmlab.engine.bodies import native, refuse
from jvmlab.engine.handles.types import INVOKE
from jvmlab.engine.machine import Machine
from jvmlab.model.runtime import Value

_UNSUPPORTED = "java/lang/UnsupportedOperationException"

refuse(
    "reflective calls of the JDK's internal linkage",
    INVOKE + "MethodHandle.invokeBasic",
    INVOKE + "MethodHandle.linkTo",
)


def _invoke(name: str, vm: Machine, this: Value, arguments: Value) -> None:
    raise vm.error(_UNSUPPORTED, f"{name} cannot be invoked reflectively")


for _name in ("MethodHandle.invoke", "MethodHandle.invokeExact"):
    native(INVOKE + _name)(partial(_invoke, _name))


_UPDATES = ("Set", "Add", "BitwiseOr", "BitwiseAnd", "BitwiseXor")
_ORDERINGS = {
    **{f"getAnd{update}": ("", "Acquire", "Release") for update in _UPDATES},
    "compareAndExchange": ("", "Acquire", "Release"),
    "get": ("", "Volatile", "Acquire", "Opaque"),
    "set": ("", "Volatile", "Release", "Opaque"),
    "compareAndSet": ("",),
    "weakCompareAndSet": ("", "Plain", "Acquire", "Release"),
}


@native(*(f"{INVOKE}VarHandle.{name}{order}" for name in _ORDERINGS for order in _ORDERINGS[name]))
def access(vm: Machine, this: Value, arguments: Value) -> None:
    if vm.feature < 24:
        raise vm.error("java/lang/UnsatisfiedLinkError", f"'{next(frames.walk(vm)).method}'")
    raise vm.error(_UNSUPPORTED, "VarHandle access mode methods cannot be invoked reflectively")
