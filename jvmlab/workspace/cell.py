"""Turn what a textbook page holds into compilation units: one for each file in it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from jvmlab.common.errors import JvmlabError
from jvmlab.workspace.imports import usual_names
from jvmlab.workspace.mentions import Mentions
from jvmlab.workspace.module_source import (
    DECLARATION,
    ModuleSource,
    in_module,
    module_of,
    modules_of,
    without_module,
)
from jvmlab.workspace.parts import Kind, Part, is_balanced, outline, unindented_types
from jvmlab.workspace.tokens import NotAnsweredError, clean, tokenize
from jvmlab.workspace.unit import Lines, Unit

LONGEST = 20_000_000  # characters
WRAPPER = "Snippet"  # the class that is put round loose statements and methods
_MAIN = "public static void main(java.lang.String[] args) throws java.lang.Throwable {"
_NESTED = {"static", "private"}  # what only a nested class can be
_MEMBERS = (Kind.METHOD, Kind.FIELD, Kind.INITIALIZER)
_LOOSE = (*_MEMBERS, Kind.VARIABLE, Kind.STATEMENT)
_BODY = (Kind.MODULE, Kind.TYPE, *_LOOSE)


def qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


@dataclass
class Section:
    """What would be one file."""

    package: str = ""
    parts: list[Part] = field(default_factory=list)
    module: str = ""

    def full_name(self, name: str) -> str:
        """Of a class in it, with the module's name in front."""
        return in_module(self.module, qualified(self.package, name))

    @property
    def declaration(self) -> Part | None:
        return self.parts[-1] if self.parts and self.parts[-1].kind is Kind.MODULE else None

    def of(self, *kinds: Kind) -> list[Part]:
        return [part for part in self.parts if part.kind in kinds]

    @cached_property
    def loose(self) -> list[Part]:
        """What needs a class round it. A class that closes too early makes no fragment."""
        loose = [part for part in self.of(*_LOOSE) if part.tokens[0].text != ";"]
        debris = any(part.tokens[0].text.startswith(("}", "/*")) for part in loose)
        return [] if debris and self.of(Kind.TYPE) else loose

    @property
    def nested(self) -> list[Part]:
        """The classes that go into its wrapper."""
        return [part for part in self.of(Kind.TYPE) if self.loose and part.modifiers & _NESTED]

    @property
    def top_level(self) -> list[Part]:
        return [p for p in self.of(Kind.TYPE) if not (self.loose and p.modifiers & _NESTED)]

    @property
    def bare_main(self) -> Part | None:
        return next((part for part in self.of(Kind.METHOD) if part.name == "main"), None)

    @property
    def runs(self) -> bool:
        """Whether its wrapper, if it has one, has a main."""
        return bool(self.bare_main) or any(part.kind not in _MEMBERS for part in self.loose)


@dataclass(frozen=True)
class Cell:
    lines: Lines
    sections: list[Section]
    stubs: list[int]
    file_name: str | None  # if the text came from a file

    @property
    def text(self) -> str:
        return self.lines.text

    @cached_property
    def declared(self) -> dict[str, int]:
        """Its top-level classes and its modules' declarations, and their order."""
        names = (
            section.full_name(DECLARATION if part.kind is Kind.MODULE else part.name)
            for section in self.sections
            for part in section.of(Kind.TYPE, Kind.MODULE)
        )
        return {name: position for position, name in enumerate(names)}

    @cached_property
    def modules(self) -> dict[str, ModuleSource]:
        return {s.module: ModuleSource.of(s.declaration) for s in self.sections if s.declaration}

    @cached_property
    def mentions(self) -> dict[str, Mentions]:
        """By top-level class. A package's loose code counts as a class with an empty name."""
        imports: dict[str, list[Part]] = {}
        code: dict[str, list[Part]] = {}
        for section in self.sections:
            classes = {part.name: [part] for part in section.top_level}
            classes |= {"": section.loose + section.nested} if section.loose else {}
            classes |= {DECLARATION: [section.declaration]} if section.declaration else {}
            imported = section.of(Kind.IMPORT)
            for name, parts in classes.items():
                imports.setdefault(section.full_name(name), []).extend(imported)
                code.setdefault(section.full_name(name), []).extend(parts)
        return {n: Mentions.of(n, imports[n], code[n]) for n in code}

    def mentions_of(self, top_level: str) -> Mentions:
        """Of a class that it declares, or of a wrapper."""
        loose = qualified(without_module(top_level).rpartition(".")[0], "")
        return self.mentions.get(top_level) or self.mentions[in_module(module_of(top_level), loose)]

    def named(self) -> set[str]:
        """Its classes, with those that a missing brace or semicolon hides in a cell that fails."""
        return set(self.declared) | {
            section.full_name(name)
            for section in self.sections
            for part in section.parts
            if part.kind is not Kind.TYPE or not is_balanced(part.tokens)
            for name in unindented_types(self.text, part.tokens)
        }


def read_cell(text: str, file_name: str | None = None, module: str = "") -> Cell:
    """`module` is that of a file, which the text does not declare."""
    if len(text) > LONGEST:
        raise JvmlabError(f"The source has {len(text):,} characters; the limit is {LONGEST:,}.")
    text, stubs = clean(text)
    sections = [Section()]
    kinds: set[Kind] = set()  # of the last section's parts
    for part in outline(tokenize(text)):
        if part.kind is Kind.MODULE:
            sections.append(Section(parts=_take_last_imports(sections[-1].parts)))
            kinds.clear()
        elif part.kind is Kind.PACKAGE or (
            part.kind is Kind.IMPORT and _ends_before_import(sections[-1].package, kinds)
        ):
            sections.append(Section(part.name))
            kinds.clear()
        sections[-1].parts.append(part)
        if part.kind is Kind.MODULE:
            sections.append(Section())
        elif part.tokens[0].text != ";":
            kinds.add(part.kind)
    sections = [section for section in sections if section.parts]
    modules = [module] * len(sections)
    if any(section.declaration for section in sections):
        modules = modules_of([(section.package, section.declaration) for section in sections])
    for section, owner in zip(sections, modules, strict=True):
        section.module = owner
    return Cell(Lines(text), sections, stubs, file_name)


def _take_last_imports(parts: list[Part]) -> list[Part]:
    """The imports just above a module declaration are its own."""
    imports: list[Part] = []
    while parts and parts[-1].kind is Kind.IMPORT:
        imports.append(parts.pop())
    return imports[::-1]


def _ends_before_import(package: str, kinds: set[Kind]) -> bool:
    """An import after a class begins a new file, unless that would cut a fragment in two."""
    return Kind.TYPE in kinds and (bool(package) or kinds.isdisjoint(_LOOSE))


@dataclass(frozen=True)
class Surroundings:
    """What the translation of a cell needs to know about the notebook and the JDK."""

    usual_class: Callable[[str], str | None]  # what a simple name means with no imports
    is_own: Callable[[str], bool]  # has the notebook a class of this name, or should it have?
    is_taken: Callable[[str, bool], bool]  # may a wrapper (one that runs?) not have this name?
    instance_main: bool  # can the JDK launch `void main()`?


def translate(
    cell: Cell, around: Surroundings, only: Collection[str] | None = None
) -> tuple[list[Unit], dict[str, bool]]:
    """The units; and the classes that wrap fragments, each with whether it has a main.

    With `only`, the other top-level classes and wrappers are left out.
    """
    if cell.stubs:
        raise NotAnsweredError(
            f"This is not answered yet, line {cell.stubs[0]}: "
            "put your Java in place of `raise NotImplementedError()`."
        )
    declared = cell.declared
    usual = not any(section.of(Kind.IMPORT) for section in cell.sections)
    units, wrappers = [], {}

    def wanted(section: Section, name: str) -> bool:
        return only is None or section.full_name(name) in only

    for section in cell.sections:
        wrapper = None
        if section.loose:
            wrapper = next(
                name
                for name in _wrapper_names()
                if (full := section.full_name(name)) not in declared
                and full not in wrappers
                and not around.is_taken(full, section.runs)
            )
            wrappers[section.full_name(wrapper)] = section.runs
        types = [part for part in section.top_level if wanted(section, part.name)]
        if section.declaration and wanted(section, DECLARATION):
            types.append(section.declaration)
        wraps = wrapper is not None and wanted(section, wrapper)
        if only is not None and not types and not wraps:
            continue
        unit = Unit(cell.lines, section.package, _file_name(cell, section, wrapper), section.module)
        writer = _Writer(cell, section, unit)
        writer.copy(section.of(Kind.PACKAGE))
        if usual:
            unit.insert(_usual_imports(cell, section, around))
        writer.copy(section.of(Kind.IMPORT))
        writer.copy(section.of(*_BODY) if only is None and not wrapper else types)
        if wrapper and wraps:
            writer.wrap(wrapper, around.instance_main)
        units.append(unit)
    return units, wrappers


def _wrapper_names() -> Iterator[str]:
    yield WRAPPER
    yield from (f"{WRAPPER}{number}" for number in count(2))


def _file_name(cell: Cell, section: Section, wrapper: str | None) -> str:
    """As the file would be named: after its public class, and of several, the one with `main`."""
    if section.declaration:
        return f"{DECLARATION}.java"
    if cell.file_name:
        return cell.file_name
    types = [part for part in section.of(Kind.TYPE) if part.name]
    if len(types) > 1:
        types.sort(key=lambda part: ("public" not in part.modifiers, not part.mentions("main")))
    return f"{wrapper or (types[0].name if types else WRAPPER)}.java"


def _usual_imports(cell: Cell, section: Section, around: Surroundings) -> str:
    return "".join(
        f"import {found};"
        for word in usual_names(section.parts)
        if (found := around.usual_class(word))
        and (twin := section.full_name(word)) not in cell.declared
        and not around.is_own(twin)
    )


class _Writer:
    """Copies a section's parts into its unit, in the order that Java wants."""

    def __init__(self, cell: Cell, section: Section, unit: Unit) -> None:
        self.cell, self.section, self.unit = cell, section, unit
        # A part takes with it the space and comments before it, so that lines mostly keep their
        # numbers.
        first = 0 if section is cell.sections[0] else section.parts[0].tokens[0].start
        starts = [first, *(part.tokens[-1].end for part in section.parts)]
        self.starts = dict(zip(section.parts, starts, strict=False))

    def copy(self, parts: Sequence[Part], modifiers: str = "") -> None:
        for part in parts:
            self.unit.copy(self.starts[part], part.tokens[0].start)
            self.unit.insert(modifiers)
            self.unit.copy(part.tokens[0].start, part.tokens[-1].end)

    def wrap(self, name: str, instance_main: bool) -> None:
        section, main = self.section, self.section.bare_main
        self.unit.insert(f" public class {name} {{")
        self.copy(section.nested)
        as_written = main is not None and instance_main and "static" not in main.modifiers
        for member in section.of(*_MEMBERS, Kind.VARIABLE) if main else section.of(*_MEMBERS):
            self.copy([member], "" if as_written else _missing_modifiers(member, member is main))
        if main:
            self._refuse_statements()
            if not as_written and _takes_nothing(main):
                self.unit.insert(f" {_MAIN} main(); }}")
        elif section.runs:
            self.unit.insert(f" {_MAIN}")
            self.copy(section.of(Kind.VARIABLE, Kind.STATEMENT))
            self.unit.insert("}")
        self.unit.insert("}")

    def _refuse_statements(self) -> None:
        for part in self.section.loose:
            if part.kind is Kind.STATEMENT:
                from jvmlab.workspace import prose

                line = self.cell.lines.number_at(part.tokens[0].start)
                if (text := prose.stretches(self.cell.lines)) and text[0].first <= line:
                    raise JvmlabError(prose.sentence(text))
                raise JvmlabError(
                    f"Line {line} lies outside every method, in a cell that has a main. "
                    "Move it into main, which is called for you, or check the braces above it."
                )


def _missing_modifiers(member: Part, is_main: bool) -> str:
    """The modifiers to add. A fragment's methods become static, unless they use `this`."""
    missing = (
        "public " if is_main and not member.modifiers & {"public", "private", "protected"} else ""
    )
    if "static" in member.modifiers or (not is_main and _needs_object(member)):
        return missing
    return missing + "static "


def _needs_object(member: Part) -> bool:
    return member.name in ("toString", "equals", "hashCode", "finalize") or (
        member.mentions("this", "super") and not member.mentions("new")
    )


def _takes_nothing(method: Part) -> bool:
    words = [token.text for token in method.tokens]
    return words[words.index("main") + 2 :][:1] == [")"]
