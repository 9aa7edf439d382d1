"""The stacks in the agent's notes, with the instruction that each frame is at."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from jvmlab.classfile.attributes import line_at, line_numbers
from jvmlab.classfile.descriptors import binary_name, class_name_of
from jvmlab.classfile.instructions import BadInstruction, Instruction, instruction_at
from jvmlab.classfile.parser import code_of
from jvmlab.classfile.pool import MemberRef, Tag
from jvmlab.classfile.spelling import short_operand
from jvmlab.classfile.structure import ClassFile
from jvmlab.hotspot.census import Census, parsed
from jvmlab.hotspot.records import ITEM
from jvmlab.trace.events import Location

_NAME_A_CLASS = frozenset(
    {"new", "checkcast", "instanceof", "anewarray", "multianewarray", "ldc", "ldc_w"}
)
_NAME_A_MEMBER = ("get", "put", "invoke")


class Frame(NamedTuple):
    loader: int
    class_name: str
    method: str
    native: bool
    class_id: int | None = None
    file: ClassFile | None = None
    instructions: tuple[Instruction, ...] = ()  # the one that it is at, if that is known
    location: Location | None = None  # if the class is one of the program's own

    @property
    def name(self) -> str:
        """Such as `Class.forName`."""
        return f"{self.class_name.rpartition('.')[2]}.{self.method}"

    def references(self) -> Iterator[tuple[Instruction, str, MemberRef | None]]:
        """The class that each instruction names, or its element class, and the member."""
        for instruction in self.instructions if self.file else ():
            assert self.file
            name, pool = instruction.opcode.name, self.file.pool
            if name in _NAME_A_CLASS and pool.tag(instruction.operands[0]) == Tag.CLASS:
                yield instruction, element_of(pool.text(instruction.operands[0])), None
            elif name.startswith(_NAME_A_MEMBER) and name != "invokedynamic":
                ref = pool.member(instruction.operands[0])
                yield instruction, element_of(ref.owner), ref


class Stack(NamedTuple):
    frames: tuple[Frame, ...] = ()  # innermost first; Stack.java says which are there
    at: Location | None = None
    via: str | None = None
    callers: tuple[Location, ...] = ()

    @property
    def top(self) -> Frame | None:
        return self.frames[0] if self.frames else None


NO_STACK = Stack()


def element_of(name: str) -> str:
    """The binary name of a class, or of an array's element class."""
    element = name.lstrip("[")
    return binary_name(class_name_of(element) if name[:1] == "[" and len(element) > 1 else name)


def stack_of(frames: tuple[Frame, ...]) -> Stack:
    via = None
    for index, frame in enumerate(frames):
        if frame.location:
            callers = tuple(each.location for each in frames[index + 1 :] if each.location)
            return Stack(frames, frame.location, via, callers)
        if frame.class_id is None and "/" not in frame.class_name:  # neither native nor hidden
            via = frame.name
    return Stack(frames)


class Stacks:
    """Reads each stack, and each frame, once."""

    def __init__(self, census: Census) -> None:
        self.lambdas: dict[str, bytes] = {}  # their class files, by name
        self._census = census
        self._stacks = {"": NO_STACK}
        self._frames: dict[str, Frame] = {}

    def read(self, text: str) -> Stack:
        stack = self._stacks.get(text)
        if stack is None:
            known = self._frames
            frames = tuple([known.get(item) or self._frame(item) for item in text.split(ITEM)])
            stack = self._stacks[text] = stack_of(frames)
        return stack

    def forget(self) -> None:
        """For when a class has been given other code."""
        self._stacks, self._frames = {"": NO_STACK}, {}

    def _frame(self, item: str) -> Frame:
        loader, name, method, offset, line, descriptor = item.split(";", 5)
        frame = Frame(int(loader), name, method, offset == "-1")
        if descriptor:  # it is not the JDK's
            class_id = self._census.ids.get((frame.loader, name))
            if class_id is not None and not self._census.classes[class_id].library:
                frame = frame._replace(class_id=class_id, file=self._census.files[class_id])
            elif class_id is not None:  # a proxy's
                frame = frame._replace(file=self._census.files.get(class_id))
            elif name in self.lambdas:
                frame = frame._replace(file=parsed(self.lambdas[name]))
            if frame.file and not frame.native:
                frame = self._running(frame, frame.file, descriptor, int(offset), line)
        self._frames[item] = frame
        return frame

    def _running(
        self, frame: Frame, file: ClassFile, descriptor: str, offset: int, line: str
    ) -> Frame:
        """A method that was running when its class was redefined goes on with its old code."""
        class_id, version = frame.class_id, 0
        if class_id is not None:
            version = len(self._census.classes[class_id].versions)
            if line == "-1" and (earlier := self._census.earlier.get(class_id)):
                version, file = earlier[-1]
        return _located(frame._replace(file=file), file, descriptor, offset, version)


def _located(frame: Frame, file: ClassFile, descriptor: str, offset: int, version: int) -> Frame:
    method = file.methods.get((frame.method, descriptor))
    code = method and code_of(file, method)
    if not code:
        return frame
    line = line_at(line_numbers(code), offset)
    instructions: tuple[Instruction, ...] = ()
    with suppress(BadInstruction):
        instructions = (instruction_at(code.bytecode, offset),)
    location = None
    if instructions and frame.class_id is not None:
        first = instructions[0]
        where = descriptor, first.offset, first.opcode.name, line, short_operand(file.pool, first)
        location = Location(frame.class_id, frame.method, *where, version)
    return frame._replace(instructions=instructions, location=location)
