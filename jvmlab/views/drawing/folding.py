"""Choosing what to show before layout, whose time grows faster than the graph."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, TypeVar

T = TypeVar("T")
U = TypeVar("U")
NO_PACKAGE = "(no package)"

Only = str | Sequence[str] | None


def patterns(only: Only) -> list[str]:
    parts = only.split(",") if isinstance(only, str) else only or ()
    return [part.strip() for part in parts if part.strip()]


def matcher(only: Only) -> Callable[[str], bool]:
    """A pattern with `*` or `?` must match the whole name; any other, a part of it."""
    wanted = patterns(only)
    if not wanted:
        return lambda name: True
    return lambda name: any(
        fnmatchcase(name, pattern) if "*" in pattern or "?" in pattern else pattern in name
        for pattern in wanted
    )


def filter_notes(only: Only) -> list[str]:
    wanted = patterns(only)
    return [f"Only names that match {', '.join(wanted)}."] if wanted else []


def ends(items: Sequence[T], head: int, tail: int) -> tuple[Sequence[T], int, Sequence[T]]:
    """The first and last few, and how many lie between. One alone is never left out."""
    if len(items) <= head + tail + 1:
        return items, 0, ()
    return items[:head], len(items) - head - tail, items[len(items) - tail :]


def abridged(items: Sequence[T], head: int, tail: int, gap: Callable[[int], U]) -> list[T | U]:
    """The first and last few, around what `gap` makes of the number that are left out."""
    first, between, last = ends(items, head, tail)
    return [*first, gap(between), *last] if between else [*first]


class FoldedTree(NamedTuple):
    shown: dict[int, int | None]  # each with its nearest ancestor that is shown
    folded: dict[int | None, list[int]]  # the rest, by their nearest ancestor that is shown


def fold_tree(
    parents: Mapping[int, int | None],
    required: Iterable[int],
    by_interest: Iterable[int],
    *,
    most: int,
    depth: int,
    breadth: int,
) -> FoldedTree:
    """Keep the required nodes, then others with their ancestors while they fit the three limits."""
    kept = set(required)
    children = Counter(parents[node] for node in kept)
    for node in by_interest:
        if len(kept) >= most:
            break
        path: list[int] = []
        ancestor: int | None = node
        while ancestor is not None and len(path) <= depth:
            path.append(ancestor)
            ancestor = parents[ancestor]
        new = [step for step in path if step not in kept]
        if len(path) <= depth and all(children[parents[step]] < breadth for step in new):
            kept.update(new)
            children.update(parents[step] for step in new)

    nearest: dict[int, int | None] = {}
    for node in parents:
        path, ancestor = [node], parents[node]
        while ancestor is not None and ancestor not in kept and ancestor not in nearest:
            path.append(ancestor)
            ancestor = parents[ancestor]
        found = ancestor if ancestor is None or ancestor in kept else nearest[ancestor]
        nearest.update(dict.fromkeys(path, found))
    folded = defaultdict(list)
    for node in parents:
        if node not in kept:
            folded[nearest[node]].append(node)
    return FoldedTree({node: nearest[node] for node in parents if node in kept}, dict(folded))


def by_package(
    items: Sequence[T], name: Callable[[T], str], most: int
) -> list[tuple[str, list[T]]]:
    """At most this many groups, by the longest prefixes at which they still hold most classes."""
    packages = defaultdict(list)
    for item in items:
        packages[tuple(name(item).split(".")[:-1])].append(item)
    for depth in range(min(6, max(map(len, packages), default=0)), -1, -1):
        groups: dict[tuple[str, ...], list[T]] = defaultdict(list)
        for package, members in packages.items():
            groups[package[:depth]] += members
        ranked = sorted(groups, key=lambda prefix: -len(groups[prefix]))
        kept = ranked if len(ranked) <= most else ranked[: most - 1]
        if depth <= 2 or sum(len(groups[prefix]) for prefix in kept) >= 0.8 * len(items):
            break
    found = [(".".join(p) + ".*" if p else NO_PACKAGE, groups[p]) for p in sorted(kept)]
    if rest := [item for prefix in ranked[len(kept) :] for item in groups[prefix]]:
        found.append(("other packages", rest))
    return found
