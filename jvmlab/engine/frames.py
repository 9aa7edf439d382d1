"""The Java stack, read off the Python stack. It costs nothing until someone looks."""

from __future__ import annotations

import sys
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from types import FrameType, TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple

from jvmlab.classfile.attributes import line_at, line_numbers, shorts
from jvmlab.classfile.instructions import instruction_at
from jvmlab.classfile.parser import attributes_of, code_of
from jvmlab.classfile.spelling import short_operand
from jvmlab.classfile.structure import ClassFile, Code, Member, find
from jvmlab.model.classes import JavaClass, Method
from jvmlab.trace.events import Location

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine
    from jvmlab.engine.sites import Site

NATIVE = -2  # the offset of a native method's frame, and its line number in a stack trace
_DEEPEST_TRACE = 1024  # as on HotSpot

# The builtins of translated code, by which its frames are recognised.
BUILTINS: dict[str, Any] = {}


class Frame(NamedTuple):
    method: Method
    offset: int

    @property
    def line(self) -> int | None:
        if self.offset == NATIVE:
            return NATIVE
        return line_at(code_and_lines(self.method.owner.file, self.method.member)[1], self.offset)


_new = tuple.__new__  # twice as fast as calling the class


def site_of(frame: FrameType) -> Site | None:
    return frame.f_globals["here"] if frame.f_builtins is BUILTINS else None


def walk(vm: Machine, frame: FrameType | None = None) -> Iterator[Frame]:
    """From the innermost frame outwards; by default, of the thread that is running."""
    frame, bottom = frame or sys._getframe(1), vm.entered
    while frame and frame is not bottom:
        if frame.f_builtins is BUILTINS and (site := frame.f_globals["here"]).vm is vm:
            translation = site.translation
            if frame.f_code is translation.code:
                offset = translation.offsets_by_position[frame.f_lasti]
            else:  # the form for a stack that is nearly full
                offset = translation.offsets[frame.f_lineno or 0]
            yield _new(Frame, (site.method, offset))
        frame = frame.f_back


def method_at(vm: Machine, depth: int) -> Method | None:
    """The method of the running thread's frame at this depth, where the innermost is at 0."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if frame.f_builtins is BUILTINS and (site := frame.f_globals["here"]).vm is vm:
            if not depth:
                method: Method = site.method
                return method
            depth -= 1
        frame = frame.f_back
    return None


def entries_of(traceback: TracebackType | None) -> list[TracebackType]:
    entries = []
    while traceback:
        entries.append(traceback)
        traceback = traceback.tb_next
    return entries


def offset_of(site: Site, entry: TracebackType) -> int:
    """Of the instruction at which a Python exception passed through a frame of this site."""
    if entry.tb_frame.f_code is site.translation.code:
        return site.translation.offsets_by_position[entry.tb_lasti]
    return site.translation.offsets[entry.tb_lineno or 0]


def unwound(vm: Machine, traceback: TracebackType) -> Iterator[Frame]:
    """The stack as it stood where a Python exception was raised."""
    for entry in reversed(entries_of(traceback)):
        if (site := site_of(entry.tb_frame)) and site.vm is vm:
            yield Frame(site.method, offset_of(site, entry))
    if traceback.tb_frame.f_back:
        yield from walk(vm, traceback.tb_frame.f_back)


def opcode_at(frame: Frame) -> str:
    """The name of the instruction that the frame is at; empty for a native method."""
    method, offset = frame
    if offset == NATIVE:
        return ""
    code, _ = code_and_lines(method.owner.file, method.member)
    return instruction_at(code.bytecode, offset).opcode.name


def is_hidden(method: Method) -> bool:
    """Whether stack traces leave the method out, as they do a lambda's glue."""
    if method.hidden is None:
        owner = method.owner
        marked = owner.trusted and is_annotated(owner.file, method.member, "Hidden")
        method.hidden = owner.hidden or marked
    return method.hidden


def visible(stack: Iterable[Frame], making: Container[JavaClass] = ()) -> list[Frame]:
    """What a stack trace shows. It begins below the constructors of the classes in `making`."""
    shown: list[Frame] = []
    for frame in stack:
        method = frame[0]
        if method.owner in making and method.name in ("fillInStackTrace", "<init>"):
            continue
        making = ()
        if method.hidden is False or not is_hidden(method):
            shown.append(frame)
            if len(shown) == _DEEPEST_TRACE:
                break
    return shown


def location(vm: Machine, stack: Iterator[Frame]) -> tuple[Location | None, str | None]:
    """See `Runtime.location`."""
    called = None
    for method, offset in stack:
        owner = method.owner
        if owner.library:
            called = called if owner.hidden else method
        elif offset != NATIVE:
            at = _location(vm.journal.class_id(owner), owner.file, method.member, offset)
            return at, f"{called.owner.name.rpartition('/')[2]}.{called.name}" if called else None
    return None, None


@lru_cache(maxsize=1024)
def _location(class_id: int, file: ClassFile, member: Member, offset: int) -> Location:
    code, lines = code_and_lines(file, member)
    instruction, line = instruction_at(code.bytecode, offset), line_at(lines, offset)
    name, operand = instruction.opcode.name, short_operand(file.pool, instruction)
    return Location(class_id, member.name, member.descriptor, offset, name, line, operand)


@lru_cache(maxsize=1024)
def code_and_lines(file: ClassFile, member: Member) -> tuple[Code, list[tuple[int, int]]]:
    code = code_of(file, member)
    assert code is not None
    return code, line_numbers(code)


@lru_cache(maxsize=4096)
def is_annotated(file: ClassFile, member: Member, simple_name: str) -> bool:
    """For the JDK's marker annotations, which have no elements."""
    values = shorts(find(attributes_of(file, member), "RuntimeVisibleAnnotations"))
    for type_index, elements in zip(values[1::2], values[2::2], strict=False):
        if file.pool.utf8(type_index).endswith(f"/{simple_name};"):
            return True
        if elements:
            break
    return False
