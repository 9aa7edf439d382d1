"""Which of the program's classes a class's code names, also where javac left no instruction."""

from __future__ import annotations

import re
import struct
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from jvmlab.classfile.attributes import class_indices, constant_value, line_numbers
from jvmlab.classfile.descriptors import class_name_of, package_of
from jvmlab.classfile.instructions import decode
from jvmlab.classfile.parser import attributes_of, code_of
from jvmlab.classfile.pool import Tag
from jvmlab.classfile.structure import ClassFile

Peek = Callable[[str], ClassFile | None]

_TAKE_A_CONSTANT = frozenset(
    {"ldc", "new", "anewarray", "multianewarray", "checkcast", "instanceof"}
)
_MEMBERS = (Tag.FIELDREF, Tag.METHODREF, Tag.INTERFACE_METHODREF)
_MALFORMED = (ValueError, LookupError, struct.error)  # the files here need not have been verified
_NOT_CODE = re.compile(
    r'//.*|/\*[\s\S]*?(?:\*/|\Z)|"""(?:\\[\s\S]|[^\\])*?(?:"""|\Z)'
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
)
_LABEL = re.compile(r"\bcase\b([\w$., ]*)")
_SELECTION = re.compile(r"(?<![\w$])([\w$]+)(?=\.([\w$]++)(?!\s*\())")


class _Selection(NamedTuple):
    owner: str
    field: str
    is_label: bool


class _Names(NamedTuple):
    """What one class file holds that may be a mention of another class."""

    used: Sequence[str] = ()  # classes that an instruction or a handler uses
    unused: Sequence[str] = ()  # classes put in the pool with the code, and used by nothing
    lines: Set[int] = frozenset()
    switches: Set[int] = frozenset()  # all the lines of methods with a switch: a label has no code
    strings: Sequence[str] = ()  # the recipes of string concatenations


MOST_CLASSES_READ = 300  # of one run; the picture of a larger program is folded anyway
_scanned: WeakKeyDictionary[ClassFile, _Names] = WeakKeyDictionary()


def mentions(file: ClassFile, peek: Peek, source: str | None) -> list[tuple[str, str | None]]:
    """The classes that the code names, each with the constant that was copied from it, or None.

    The constant is "" where one was copied but neither the files nor the source say which.
    Names are internal ones. `peek` takes one, and gives None unless the class is the program's own.
    """
    if file not in _scanned:
        try:
            _scanned[file] = _names_in(file)
        except _MALFORMED:
            _scanned[file] = _Names()
    names = _scanned[file]
    selected = _selected(source, names) if source else []
    found: dict[str, str | None] = {name: None for name in names.used if peek(name)}
    for name in names.unused:
        if constants := _constants(peek(name), peek):
            simple = re.split("[/$]", name)[-1]
            written = [s.field for s in selected if s.owner == simple and s.field in constants]
            found[name] = written[0] if written else "" if len(constants) > 1 else min(constants)
    # A constant leaves no mark of its own in the pool if an instruction uses its class too, or if
    # it is inside a concatenation, whose recipe it goes into, or is the label of a `case`.
    for owner, field, label in selected:
        target = next(filter(None, map(peek, _meanings(file.name, owner))), None)
        if target is not None and target.name != file.name and not found.get(target.name):
            constants = _constants(target, peek)
            value = constants.get(field)
            joined = value and any(value in text for text in names.strings)
            if joined or (field in constants and (label or target.name in found)):
                found[target.name] = field
    return list(found.items())


def _names_in(file: ClassFile) -> _Names:
    pool = file.pool
    tagged: dict[int, list[int]] = defaultdict(list)
    for index, tag in enumerate(pool.tags):
        tagged[tag].append(index)
    used = {pool.operands(index)[0] for tag in _MEMBERS for index in tagged[tag]}
    declared: set[int] = set()
    lines: set[int] = set()
    switches: set[int] = set()
    for method in file.methods.values():
        declared.update(class_indices(attributes_of(file, method), "Exceptions"))
        if code := code_of(file, method):
            own = [line for _, line in line_numbers(code)]
            lines.update(own)
            used.update(handler.catch_type for handler in code.handlers)
            instructions = list(decode(code.bytecode))
            if own and any(i.opcode.family.endswith("switch") for i in instructions):
                switches.update(range(min(own), max(own) + 1))
            used.update(i.operands[0] for i in instructions if i.opcode.family in _TAKE_A_CONSTANT)
    classes = {index: pool.text(index) for index in tagged[Tag.CLASS]}

    # javac numbers constants as it needs them, and generates all code before it writes any
    # attribute. So those for nested classes and stack maps come after the attributes' names.
    names = (i for i in tagged[Tag.UTF8] if pool.raw_utf8(i) in (b"Code", b"LineNumberTable"))
    attributes_begin = max(names, default=0)
    header, needed = {file.name, file.superclass, *file.interfaces}, used | declared
    unused = [
        name
        for index, name in classes.items()
        if index < attributes_begin and index not in needed and name not in header
    ]
    elements = (_element(name) for index, name in classes.items() if index in used)
    others = dict.fromkeys(name for name in elements if name and name != file.name)
    recipes = [text for text in map(pool.text, tagged[Tag.STRING]) if "\1" in text]
    return _Names(list(others), unused, lines, switches, recipes)


def _element(name: str) -> str | None:
    if not name.startswith("["):
        return name
    return class_name_of(name.lstrip("[")) if name.endswith(";") else None


def _constants(file: ClassFile | None, peek: Peek) -> dict[str, str]:
    """Each constant, inherited ones too, with its text in a concatenation where that is simple."""
    files = [file] if file else []
    for below in files:
        above = map(peek, filter(None, (below.superclass, *below.interfaces)))
        files += (other for other in above if other and all(other.name != f.name for f in files))
    found: dict[str, str] = {}
    for file in reversed(files):
        with suppress(*_MALFORMED):
            for field in file.fields.values():
                found.pop(field.name, None)
                if index := constant_value(file, field):
                    found[field.name] = _text(file, index, field.descriptor)
    return found


def _text(file: ClassFile, index: int, descriptor: str) -> str:
    if descriptor == "Ljava/lang/String;":
        return file.pool.text(index)
    number = file.pool.number(index)
    if descriptor == "Z":
        return "true" if number else "false"
    return chr(int(number)) if descriptor == "C" else str(number)


def _meanings(within: str, simple: str) -> Iterator[str]:
    """The classes that a simple name may stand for, innermost scope first."""
    package = package_of(within)
    while within:
        yield f"{within}${simple}"
        within = within.rpartition("$")[0]
    yield f"{package}/{simple}" if package else simple


def _selected(source: str, names: _Names) -> list[_Selection]:
    selections = _selections(source)
    found = (
        selection
        for line in sorted(names.lines | names.switches)
        for selection in selections.get(line, ())
        if line in (names.switches if selection.is_label else names.lines)
    )
    return list(dict.fromkeys(found))


def code_lines(source: str) -> list[str]:
    """Its lines, with a space in place of each comment, string and character."""
    return _NOT_CODE.sub(lambda match: " " + "\n" * match[0].count("\n"), source).split("\n")


@lru_cache(maxsize=8)
def _selections(source: str) -> dict[int, list[_Selection]]:
    """For each line, every `owner.field` outside comments and literals."""
    selections = {}
    for number, line in enumerate(code_lines(source), 1):
        labels = {pair for label in _LABEL.findall(line) for pair in _SELECTION.findall(label)}
        selections[number] = [
            _Selection(owner, field, (owner, field) in labels)
            for owner, field in _SELECTION.findall(line)
        ]
    return selections
