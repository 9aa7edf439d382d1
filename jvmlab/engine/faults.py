"""The exceptions that instructions throw by themselves.

Translated code does not test for null, for a zero divisor or for an index past the end. It lets
Python fail, and the failure becomes Java's exception when something is about to catch it.
"""

from __future__ import annotations

from itertools import dropwhile
from types import TracebackType
from typing import TYPE_CHECKING, Any, cast

from jvmlab.classfile.dialects import Since
from jvmlab.classfile.instructions import instruction_at
from jvmlab.engine import dispatch, frames
from jvmlab.engine.stops import unsupported
from jvmlab.engine.values import Instance
from jvmlab.model.classes import Method
from jvmlab.model.runtime import Thrown
from jvmlab.trace.reasons import Unrepeatable

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine


def as_thrown(vm: Machine, error: Exception) -> Thrown | None:
    """The Java exception that `error` stands for; None for a bug, ours or a Python loader's."""
    if isinstance(error, Thrown):
        return error
    traceback = error.__traceback__
    assert traceback is not None
    if interface := _unimplemented(error, traceback):
        return dispatch.not_implemented(cast(Any, error).obj._class, interface)
    meaning = _meaning(error, traceback)
    if meaning is None:
        if vm.has_unconstructed and isinstance(error, AttributeError):
            raise unsupported("using one of the JDK's objects whose constructor `Unsafe` skipped")
        return None
    stack = frames.unwound(vm, traceback)
    if isinstance(error, RecursionError):
        vm.unrepeatable.add(Unrepeatable.STACK_SIZE)
        # A frame that is not at a call had only just begun, so the call to it is what failed.
        stack = dropwhile(lambda frame: not frames.opcode_at(frame).startswith("invoke"), stack)
    vm.spend(800 + 30 * len(frames.entries_of(traceback)))
    thrown = vm.error(*meaning)
    vm.set_backtrace(thrown.throwable, frames.visible(stack))
    if isinstance(error, AttributeError):
        thrown.throwable._failed_at = next(frames.unwound(vm, traceback))
    return thrown


def out_of_bounds(index: int, length: int) -> tuple[str, str]:
    message = f"Index {index} out of bounds for length {length}"
    return "java/lang/ArrayIndexOutOfBoundsException", message


def _unimplemented(error: Exception, traceback: TracebackType) -> str | None:
    """The interface, if `invokeinterface` has met an object that has no stub for it."""
    last = frames.entries_of(traceback)[-1] if isinstance(error, AttributeError) else None
    site = last and frames.site_of(last.tb_frame)
    if last and site and isinstance(cast(Any, error).obj, Instance):
        file = site.referrer.file
        code, _ = frames.code_and_lines(file, site.method.member)
        instruction = instruction_at(code.bytecode, frames.offset_of(site, last))
        if instruction.opcode.name == "invokeinterface":
            return file.pool.member(instruction.operands[0]).owner
    return None


def _meaning(error: Exception, traceback: TracebackType) -> tuple[str, str | None] | None:
    if isinstance(error, RecursionError):
        return "java/lang/StackOverflowError", None
    if isinstance(error, MemoryError):
        return "java/lang/OutOfMemoryError", "Java heap space"
    traceback = frames.entries_of(traceback)[-1]
    site = frames.site_of(traceback.tb_frame)
    if site is None:
        return None
    if isinstance(error, AttributeError) and str(error).startswith("'NoneType'"):
        return "java/lang/NullPointerException", None
    if isinstance(error, ZeroDivisionError):
        return "java/lang/ArithmeticException", "/ by zero"
    if isinstance(error, IndexError):
        variables = traceback.tb_frame.f_locals
        array, index = site.translation.operands[traceback.tb_lineno]
        position = variables[index] if index in variables else int(index.strip("()"))
        return out_of_bounds(position, len(variables[array].data))
    check_verified(site.method)
    return None


def check_verified(method: Method) -> None:
    """Only code that has passed no type check can make sense to the JVM and none to Python."""
    owner = method.owner
    may_be_unchecked = owner.file.major < Since.TYPE_CHECKING
    if not owner.library and (may_be_unchecked or owner.loader is owner.runtime.bootstrap):
        raise unsupported(f"running ill-typed bytecode that was never verified ({method})")
