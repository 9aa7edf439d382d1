"""Cut a cell into its top-level parts. What is wrong within them is left for javac to say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from jvmlab.workspace.tokens import Token, is_word

_ACCESS = {"public", "protected", "private"}
_OF_MEMBERS = {*_ACCESS, "static", "volatile", "transient", "native"}
_MODIFIERS = {*_OF_MEMBERS, "final", "abstract", "strictfp", "synchronized", "sealed", "non", "-"}
_TYPES = {"class", "interface", "enum", "record"}
_STATEMENTS = {"new", "return", "throw", "else", "do", "try", "catch", "finally", "assert"}
_STATEMENTS |= {"if", "for", "while", "switch", "break", "continue"}
_IN_TYPES = set(".,<>[]?&@")
_OPENING, _CLOSING = set("([{"), set(")]}")


class Kind(Enum):
    PACKAGE = auto()
    IMPORT = auto()
    MODULE = auto()
    TYPE = auto()
    METHOD = auto()
    FIELD = auto()  # with a modifier that only a field can have
    INITIALIZER = auto()
    VARIABLE = auto()  # a field or a local, as its neighbours decide
    STATEMENT = auto()


@dataclass(frozen=True, eq=False)
class Part:
    kind: Kind
    tokens: Sequence[Token]
    modifiers: frozenset[str] = frozenset()
    name: str = ""

    def mentions(self, *words: str) -> bool:
        return any(token.text in words for token in self.tokens)

    def declares(self, name: str) -> bool:
        """Whether it is a method of this name, or begins with a variable of it."""
        if self.kind not in (Kind.FIELD, Kind.VARIABLE):
            return self.name == name
        words = [token.text for token in self.tokens]
        return next((word for word, after in pairwise(words) if after in "=;"), "") == name


def outline(tokens: Sequence[Token]) -> Iterator[Part]:
    words = [token.text for token in tokens] + [""] * 4  # so that looking ahead is always safe
    start = 0
    while start < len(tokens):
        modifiers, head = _modifiers(words, start)
        kind, name = _classify(words, head, modifiers)
        end = max(_end(words, head, kind), start + 1)
        yield Part(kind, tokens[start:end], modifiers, name)
        start = end


def _modifiers(words: list[str], at: int) -> tuple[frozenset[str], int]:
    """The modifiers that start here, and the position after them and any annotations."""
    found: set[str] = set()
    while True:
        if words[at] == "@" and words[at + 1] == "interface":
            return frozenset(found), at + 1
        if words[at] == "@" and is_word(words[at + 1]):
            at += 2
            while words[at] == "." and is_word(words[at + 1]):
                at += 2
            if words[at] == "(":
                at = _skip_group(words, at)
        elif words[at] in _MODIFIERS and words[at + 1] not in ("(", "=", "."):
            found.add(words[at])
            at += 1
        else:
            return frozenset(found), at


def _skip_group(words: list[str], at: int) -> int:
    """The position after the bracket that closes the one here, or else the end."""
    opening = words[at]
    closing = {"(": ")", "[": "]", "{": "}"}[opening]
    depth = 0
    while word := words[at]:
        at += 1
        depth += (word == opening) - (word == closing)
        if not depth:
            break
    return at


def _declares_type(words: Sequence[str], at: int) -> bool:
    if words[at] not in _TYPES or not is_word(words[at + 1]) or words[at + 1] == "instanceof":
        return False
    return words[at] != "record" or words[at + 2] in ("(", "<")


def _classify(words: list[str], at: int, modifiers: frozenset[str]) -> tuple[Kind, str]:
    first = words[at]
    if first == "package":
        return Kind.PACKAGE, _dotted_name(words, at + 1)
    if first == "import":
        return Kind.IMPORT, ""
    if _declares_type(words, at):
        return Kind.TYPE, words[at + 1]
    if first == "{" and "static" in modifiers:
        return Kind.INITIALIZER, ""
    if first in _STATEMENTS:
        return Kind.STATEMENT, ""
    if name := _module_name(words, at + (first == "open")):
        return Kind.MODULE, name
    end = at
    while is_word(words[end]) or words[end] in _IN_TYPES:
        end += 1
    header, after = words[at:end], words[end]
    # A declaration has a name straight after a type; a call or an assignment has not.
    declares = any(
        is_word(name) and (is_word(before) or before in (">", "]"))
        for before, name in pairwise(header)
    )
    if after == "(" and declares and is_word(header[-1]) and header[-2] not in (".", "new"):
        following = words[_skip_group(words, end)]
        if following in ("{", "throws") or modifiers:
            return Kind.METHOD, header[-1]
    if after == "{" and declares:
        return Kind.TYPE, ""  # a misspelt `class`
    if modifiers & _OF_MEMBERS:
        return Kind.FIELD, ""
    return Kind.VARIABLE if declares and after in ("=", ";") else Kind.STATEMENT, ""


def _module_name(words: list[str], at: int) -> str:
    """If a declaration starts here. It is for javac to refuse a name such as `my-app`."""
    if words[at] != "module":
        return ""
    end = at + 1
    while words[end].replace("$", "_").isalnum() or is_word(words[end]) or words[end] in (".", "-"):
        end += 1
    return _dotted_name(words, at + 1) if words[end] == "{" else ""


def _dotted_name(words: list[str], at: int) -> str:
    names = [words[at]]
    while words[at + 1] == "." and is_word(words[at + 2]):
        at += 2
        names.append(words[at])
    return ".".join(names) if is_word(names[0]) else ""


def _end(words: list[str], at: int, kind: Kind) -> int:
    """A part ends with a semicolon, or with its body."""
    if kind in (Kind.PACKAGE, Kind.IMPORT):  # or else with its name, if the semicolon is missing
        is_of_module = words[at : at + 2] == ["import", "module"] and is_word(words[at + 2])
        at += 2 + (words[at + 1] == "static" or is_of_module)
        while words[at] == "." and words[at + 1]:
            at += 2
        return at + (words[at] == ";")
    ends_with_body = kind not in (Kind.FIELD, Kind.VARIABLE)
    while word := words[at]:
        at = _skip_group(words, at) if word in _OPENING else at + 1
        if word in (";", "}") or (word == "{" and ends_with_body):
            return at + (word == "{" and words[at] == ";")
    return at


def member_types(part: Part) -> set[str]:
    """The classes declared directly in a class. Throughout its body, their names mean them."""
    words = [token.text for token in part.tokens] + [""] * 2
    if part.kind is not Kind.TYPE or sum(map(words.count, _TYPES)) < 2 or "{" not in words:
        return set()
    found, depth = set(), 0
    for at, word in enumerate(words):
        depth += (word == "{") - (word == "}")
        if depth == 1 and _declares_type(words, at):
            found.add(words[at + 1])
    return found.difference(words[: words.index("{")])


def is_balanced(tokens: Sequence[Token]) -> bool:
    depth = 0
    for text, _ in tokens:
        depth += (text in _OPENING) - (text in _CLOSING)
        if depth < 0:
            return False
    return depth == 0


def unindented_types(text: str, tokens: Sequence[Token]) -> Iterator[str]:
    """The classes that look top-level, for when a missing brace or semicolon has hidden some."""
    words = [token.text for token in tokens] + [""] * 2
    for at, token in enumerate(tokens):
        if _declares_type(words, at) and not text[text.rfind("\n", 0, token.start) + 1].isspace():
            yield words[at + 1]
