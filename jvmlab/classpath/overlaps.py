"""What several entries have in common: classes, and packages."""

from __future__ import annotations

from jvmlab.classfile.descriptors import binary_name, package_of
from jvmlab.classpath.contents import Contents
from jvmlab.classpath.linker import Linker
from jvmlab.jdk.manifest import BadManifest, sections
from jvmlab.trace.classpath_report import JDK, Duplicates, SplitPackage


def duplicates(linker: Linker) -> tuple[Duplicates, ...]:
    """For each pair of entries; those with the most classes that differ come first."""
    pairs: dict[tuple[str, str], tuple[list[str], list[str]]] = {}
    firsts = (copies[0] for copies in linker.copies.values() if linker.modules.layer.own)
    homes = {entry.module: entry.name for entry in firsts if entry.module}
    for name, copies in linker.copies.items():
        if used := linker.entry_of(name):
            holder, data, hidden = used.name, used.classes[name], copies[1:]
        elif module := homes.get(linker.modules.layer.own_packages.get(package_of(name), "")):
            holder, data, hidden = module, b"", copies
        else:
            file = linker.image.class_file(name)
            holder, data, hidden = JDK, file.data if file else b"", copies
        for entry in hidden:
            lists = pairs.setdefault((holder, entry.name), ([], []))
            lists[entry.classes[name] == data].append(binary_name(name))
    found = [Duplicates(*pair, *(tuple(sorted(n)) for n in lists)) for pair, lists in pairs.items()]
    return tuple(sorted(found, key=lambda each: (-len(each.different), -len(each.identical))))


def split_packages(linker: Linker) -> tuple[SplitPackage, ...]:
    """The packages whose classes would be loaded from more than one entry."""
    sources: dict[str, dict[Contents, None]] = {}
    for name in linker.copies:
        if entry := linker.entry_of(name):
            sources.setdefault(package_of(name), {})[entry] = None
    return tuple(
        SplitPackage(
            binary_name(package),
            tuple(entry.name for entry in entries),
            tuple(entry.name for entry in entries if package and _seals(entry, package)),
            len({entry.signers for entry in entries}) > 1,
        )
        for package, entries in sorted(sources.items())
        if len(entries) > 1
    )


def _seals(entry: Contents, package: str) -> bool:
    """A section for the package overrules the manifest's main section."""
    if b"sealed" not in entry.manifest.lower():
        return False
    try:
        main, *others = sections(entry.manifest, entry.name)
    except BadManifest:
        return False
    own = [each for each in others if each.get("name") == package + "/" and "sealed" in each]
    return [main, *own][-1].get("sealed", "").lower() == "true"
