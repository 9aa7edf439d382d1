"""The report as text, the most serious part first. Each part is cut short at a few items."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jvmlab.common.notation import count, escaped, listed
from jvmlab.trace.classpath_report import (
    JDK,
    Duplicates,
    Report,
    SplitPackage,
    Unloadable,
    Via,
)
from jvmlab.views.classpath import conflicts
from jvmlab.views.classpath.conflicts import Names
from jvmlab.views.classpath.names import short_names

MOST_ITEMS = 8
MOST_CONFLICTS = 12


def lines(report: Report, in_notebook: bool = False) -> list[str]:
    names = short_names(report)
    classes = count(sum(entry.classes for entry in report.entries), "class")
    entries = count(len(report.entries), "entry", "entries")
    parts = [
        [f"Checked {classes} in {entries}, for JDK {report.java}.", *_notes(report, names)],
        _part("Could not be read:", [[each.message] for each in report.unreadable]),
        _conflicts(report, names, in_notebook),
        _part(
            "May fail, depending on how the program runs:",
            [conflicts.describe(g, names, report) for g in conflicts.grouped(report.risks)],
            MOST_ITEMS // 2,
        ),
        _part("Broken signatures:", _signatures(report, names)),
        _part("Class files that cannot be loaded:", _unloadable(report, names)),
        _part("Service files that name missing classes:", _providers(report, names)),
        _part(
            "Classes that are present twice:", [_twice(d, names, report) for d in report.duplicates]
        ),
        _part("Packages that are split between entries:", _split(report, names)),
        _part(
            "Missing classes, by package. Libraries often have optional dependencies:",
            _missing(report, names),
            MOST_ITEMS * 2,
        ),
    ]
    found = [line for part in parts if part for line in ("", *part)][1:]
    return [line if line.isprintable() else escaped(line) for line in found]


def _part(heading: str, items: Sequence[Sequence[str]], most: int = MOST_ITEMS) -> list[str]:
    if not items:
        return []
    shown = [f"  {line}" for item in items[:most] for line in item]
    left = len(items) - most
    return [heading, *shown, *([f"  and {left:,} more, which --json lists"] if left > 0 else [])]


def _notes(report: Report, names: Names) -> Iterator[str]:
    if modules := [entry.module for entry in report.entries if entry.module]:
        yield f"Resolved from the module path: {listed(modules, 8)}."
    if linked := [names[entry.name] for entry in report.entries if entry.via is Via.MANIFEST]:
        yield f"The Class-Path of a manifest adds {listed(linked, 4)}."
    if any(entry.via is Via.NESTED for entry in report.entries):
        yield "Java does not read nested jars. They are checked as a launcher would add them."
    if not report.all_verified:
        yield "Only some of the bytecode was verified. --verify does all of it, and takes longer."


def _conflicts(report: Report, names: Names, in_notebook: bool) -> list[str]:
    if not report.conflicts:
        return ["No conflicts."]
    groups = conflicts.grouped(report.conflicts)
    items = [conflicts.describe(group, names, report) for group in groups]
    found = _part(f"{count(len(report.conflicts), 'conflict')}:", items, MOST_CONFLICTS)
    advice = list(conflicts.advice(report, names, in_notebook))
    return [*found, "", *advice] if advice else found


def _signatures(report: Report, names: Names) -> list[list[str]]:
    changed: dict[tuple[str, str], list[str]] = {}
    for each in report.broken_signatures:
        changed.setdefault((each.entry, each.signature_file), []).append(each.changed)
    return [
        [
            f"{names[entry]}: {file} does not match {listed(files, 3)}. Java throws a "
            "SecurityException.",
            "  If it was merged from signed jars, leave their signature files out.",
        ]
        for (entry, file), files in changed.items()
    ]


def _unloadable(report: Report, names: Names) -> list[list[str]]:
    groups: dict[object, list[Unloadable]] = {}
    for each in report.unloadable:
        groups.setdefault((each.entry, each.error, each.needs_java), []).append(each)
    found = []
    for first, *others in groups.values():
        which = listed([each.name for each in (first, *others)], 2)
        if first.needs_java:
            what = f"compiled for Java {first.needs_java}, too new for JDK {report.java}"
        else:
            what = f"{first.error.rpartition('.')[2]}: {first.message}"
        found.append([f"{names[first.entry]}: {which}: {what}"])
    return found


def _providers(report: Report, names: Names) -> list[list[str]]:
    return [
        [f"{names[each.entry]}: line {each.line} of {each.file} names {each.provider}"]
        for each in report.missing_providers
    ]


def _twice(pair: Duplicates, names: Names, report: Report) -> list[str]:
    classes = count(len(pair.different) + len(pair.identical), "class")
    which = listed([*pair.different, *pair.identical], 2)
    if pair.used == JDK:
        return [f"The JDK's packages hide {classes} of {names[pair.hidden]}: {which}"]
    if module := conflicts.module_in(report, pair.used):
        return [f"The packages of module {module} hide {classes} of {names[pair.hidden]}: {which}"]
    start = f"{names[pair.used]} hides {classes} of {names[pair.hidden]}"
    if not pair.different:
        return [f"{start}. The copies are identical."]
    return [f"{start}. The copies differ for {listed(pair.different, 2)}."]


def _split(report: Report, names: Names) -> list[list[str]]:
    """A seal or a signature makes a split package fail. Others are grouped by their entries."""
    failing = []
    harmless: dict[tuple[str, ...], list[SplitPackage]] = {}
    for each in report.split_packages:
        start = f"{_package(each.package)}: {listed([names[e] for e in each.entries], 4)}"
        if each.sealed_by:
            cause = f"It is sealed in {names[each.sealed_by[0]]}."
        elif each.signers_differ:
            cause = "They are not signed alike."
        else:
            harmless.setdefault(each.entries, []).append(each)
            continue
        failing.append([start, f"  {cause} Loading from both throws a SecurityException."])
    return failing + [
        [
            f"{listed([_package(each.package) for each in packages], 2)}: "
            + listed([names[entry] for entry in entries], 4)
        ]
        for entries, packages in harmless.items()
    ]


def _missing(report: Report, names: Names) -> list[list[str]]:
    found = []
    for each in report.missing:
        classes = [name.rpartition(".")[2] for name in each.classes]
        which = listed(classes) if len(classes) <= 2 else count(len(classes), "class")
        wanted_by = listed([names[entry] for entry in each.wanted_by], 2)
        found.append([f"{_package(each.package)}: {which}, named in {wanted_by}"])
    return found


def _package(name: str) -> str:
    return name or "the unnamed package"
