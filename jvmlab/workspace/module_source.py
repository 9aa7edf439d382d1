"""Module declarations as a cell has them, and the module to which each of its packages belongs.

The workspace names a class of a module as `java -m` does: `app/com.example.Main`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from jvmlab.workspace.parts import Part

DECLARATION = "module-info"


def in_module(module: str, name: str) -> str:
    return f"{module}/{name}" if module else name


def module_of(name: str) -> str:
    """Empty for a class on the class path."""
    return name.rpartition("/")[0]


def without_module(name: str) -> str:
    return name.rpartition("/")[2]


def is_declaration(name: str) -> bool:
    return name.endswith(f"/{DECLARATION}")


@dataclass(frozen=True)
class ModuleSource:
    """What can be told of a declaration before javac has seen it."""

    requires: frozenset[str]
    packages: frozenset[str]  # those that it exports or opens, or that hold its providers
    uses: frozenset[str]  # services, by their simple names
    provides: frozenset[str]

    @classmethod
    def of(cls, part: Part) -> ModuleSource:
        found: dict[str, set[str]] = {}
        for keyword, *names in _directives(part):
            first, after = "".join(names[:1]), names[1:]
            if keyword == "requires":
                first = "".join(names[-1:])
            found.setdefault(keyword, set()).add(first)
            if keyword == "provides":
                found.setdefault("with", set()).update(n.rpartition(".")[0] for n in after[1:])

        def of(*keywords: str) -> frozenset[str]:
            return frozenset(name for k in keywords for name in found.get(k, ()) if name)

        uses, provides = (frozenset(n.split(".")[-1] for n in of(k)) for k in ("uses", "provides"))
        return cls(of("requires"), of("exports", "opens", "with"), uses, provides)


def _directives(part: Part) -> Iterator[list[str]]:
    """Each as its keyword and its names."""
    words = [token.text for token in part.tokens]
    body = words[words.index("{", words.index("module")) + 1 :]
    for is_end, directive in groupby(body, key=lambda word: word in (";", "}")):
        names = " ".join(directive).replace(" . ", ".").replace(",", " ").split()
        if names and not is_end:
            yield names


def modules_of(files: Sequence[tuple[str, Part | None]]) -> list[str]:
    """The module of each file of a cell, which is a package's name or else a declaration.

    A package belongs to the declaration above it, and those above the first are on the class path.
    Listings also come with each declaration last, or with all the declarations together.
    """
    is_last = bool(files[0][0] and files[-1][1])
    owners, current = [], ""
    for _, declaration in reversed(files) if is_last else files:
        current = declaration.name if declaration else current
        owners.append(current)
    owners = owners[::-1] if is_last else owners
    sources = {part.name: ModuleSource.of(part) for _, part in files if part}
    held = {
        (owner, package) for owner, (package, part) in zip(owners, files, strict=True) if not part
    }
    empty = sources.keys() - {owner for owner, _ in held}

    def claims(module: str, package: str) -> bool:
        return package in sources[module].packages or f"{package}.".startswith(f"{module}.")

    def owner_of(package: str, beside: str) -> str:
        if beside and package in sources[beside].packages:
            return beside
        naming = [m for m in sources if package in sources[m].packages and (m, package) not in held]
        alike = [m for m in (*empty, beside) if m and claims(m, package)]
        return naming[0] if naming else max(alike, key=len, default=beside)

    return [
        owner if part else owner_of(package, owner)
        for owner, (package, part) in zip(owners, files, strict=True)
    ]
