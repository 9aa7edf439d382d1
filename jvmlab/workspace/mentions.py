"""The classes that a piece of source may name, judged by its words.

A class file cannot tell: a constant that javac copies into a switch label, an annotation or another
constant leaves no mark of the class that it came from.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from jvmlab.workspace.module_source import ModuleSource, is_declaration, module_of, without_module
from jvmlab.workspace.parts import Part, member_types


@dataclass(frozen=True)
class Mentions:
    package: str
    words: frozenset[str]
    simple_names: frozenset[str]  # the words that may stand for a class of its own package
    modules: frozenset[str] = frozenset()  # the declarations that it depends on

    @classmethod
    def of(cls, name: str, imports: Sequence[Part], parts: Sequence[Part]) -> Mentions:
        imported = [[token.text for token in part.tokens if token.text != ";"] for part in imports]
        words = {word for line in imported for word in line}
        simple: set[str] = set()
        for part in parts:
            texts = [token.text for token in part.tokens]
            words.update(texts)
            unqualified = {word for before, word in pairwise(["", *texts]) if before != "."}
            simple |= unqualified - member_types(part)
        simple -= {line[-1] for line in imported if "static" not in line}
        modules = {module_of(name)} - {""}
        if is_declaration(name):
            modules |= ModuleSource.of(parts[0]).requires
        package = without_module(name).rpartition(".")[0]
        return cls(package, frozenset(words), frozenset(simple), frozenset(modules))

    def may_name(self, top_level: str) -> bool:
        top_level = without_module(top_level)
        package, _, simple = top_level.rpartition(".")
        if package == self.package and simple in self.simple_names:
            return True
        return bool(package) and self.words.issuperset(top_level.split("."))
