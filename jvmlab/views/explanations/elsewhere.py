"""Where else a missing class exists, why that place was not used, and what would change that."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence

from jvmlab.classfile.descriptors import binary_name, internal_name, is_short_for
from jvmlab.trace.events import Trigger
from jvmlab.trace.findings import Copy, Obstacle, findings_of
from jvmlab.trace.record import APP, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import words
from jvmlab.views.explanations import module_search, paths
from jvmlab.views.explanations.visibility import BY_THE_JVM, Search, in_jdk, removal, with_a_loader

_MOST_COMPARED = 2_000
_OBSTACLES = {
    Obstacle.NOT_MULTI_RELEASE: "{entry} has it as {file}, but its manifest lacks the line "
    "`Multi-Release: true`, so Java never looks under META-INF/versions/. Add that line.",
    Obstacle.LATER_RELEASE: "{entry} has it only as {file}, which is for a later Java than this "
    "one. Run on that release, or use a version of the jar that supports this one.",
    Obstacle.VERSIONED_FOLDER: "{entry} has it as {file}, but Java looks under META-INF/versions/ "
    "only in a jar. Pack the folder as a jar with `Multi-Release: true` in its manifest.",
    Obstacle.SUBFOLDER: "{entry} has it as {file}, but a loader looks only for {usual}, from the "
    "top of a jar. Pack the classes at the top, or start the archive with its own launcher.",
    Obstacle.INNER_JAR: "It is in {file}, inside {entry}, and Java's own loaders do not look into "
    "a jar within a jar. Take that jar out and put it on the path, or start the archive with its "
    "own launcher.",
    Obstacle.INSIDE_PACKAGE: "{entry} has its class file, but is the package's own folder, and a "
    "loader looks for {usual} below each entry. Put {file} on the path in its place.",
    Obstacle.MISPLACED: "{entry} has it as {file}, but a loader looks only for {usual}. Move it "
    "there: javac -d makes a package's folders.",
    Obstacle.SOURCE: "{entry} has its source, {file}, but a loader reads only class files. Compile "
    "it, and have the class file on the path.",
}


def known_names(trace: Trace) -> list[str]:
    names = [info.name for info in trace.classes if not info.library]
    return list(dict.fromkeys([*names, *(mention.name for mention in trace.mentions)]))


def suggestion(trace: Trace, name: str) -> str | None:
    """A name of the program's that the user may have meant."""
    known = [other for other in known_names(trace) if other != name]
    plain = binary_name(name.removesuffix(".class").removesuffix(".java")).strip()
    for other in known:
        if is_short_for(plain.lower(), other.lower()):
            return other
    return next(iter(difflib.get_close_matches(plain[:200], known[:_MOST_COMPARED], 1, 0.75)), None)


def causes(trace: Trace, search: Search) -> list[str]:
    """The first of these that the facts support: the class itself comes before a near miss."""
    copies = findings_of(trace).copies_of(search.name)
    if search.name.endswith("[]"):
        return [
            "No loader finds an array class: the JVM makes those. Class.forName(name, false, "
            "loader) takes such a name, and loadClass does not."
        ]
    if of_modules := module_search.of_class(trace, search, copies):
        return of_modules
    if known := list(in_jdk(trace, search, copies)) or list(with_a_loader(trace, search, copies)):
        return known
    found = list(_out_of_reach(trace, search, copies))
    entries = list(paths.bad_entries(trace, search.asked or range(len(trace.loaders))))
    return [*entries, *(found or _nowhere(trace, search, copies, bool(entries)))]


def of_files(trace: Trace, search: Search) -> list[str]:
    """Those of the causes that tell of a file which is not where, or not what, the program said."""
    copies = findings_of(trace).copies_of(search.name)
    of_them = {*paths.bad_entries(trace, search.asked), *_out_of_reach(trace, search, copies)}
    of_them |= {_other_name(trace, c, True) for c in copies if c.obstacle is Obstacle.OTHER_NAME}
    return [sentence for sentence in causes(trace, search) if sentence in of_them]


def _out_of_reach(trace: Trace, search: Search, copies: Sequence[Copy]) -> Iterator[str]:
    """The class exists, but off every path, or in an entry where no loader looks for it."""
    blocked = [c for c in copies if c.obstacle in _OBSTACLES and c.obstacle is not Obstacle.SOURCE]
    on_path = [copy for copy in blocked if copy.loader is not None]
    on_path.sort(key=lambda copy: copy.loader not in search.asked)
    loose = [copy for copy in copies if copy.loader is None and not copy.obstacle]
    if on_path or (blocked and not loose):
        yield obstacle(trace, (on_path or blocked)[0])
    elif loose:
        entries = list(dict.fromkeys(paths.spelled(trace, copy.entry) for copy in loose))
        yield f"{search.name} is in {words.listed(entries, 4)}, which no loader has on its path."
        folder = loose[0].entry.replace("\\", "/").rpartition("/")[0]
        given = (entry for each in trace.loaders for entry in each.path)
        if not loose[0].in_folder and any(paths.is_same(entry, folder) for entry in given):
            yield "A folder on a path stands for the class files in it, and not for its jars."
        yield paths.onto_path(trace, search.loader, entries[0])


def obstacle(trace: Trace, copy: Copy) -> str:
    assert copy.obstacle is not None
    inside, entry = copy.obstacle is Obstacle.INSIDE_PACKAGE, paths.spelled(trace, copy.entry)
    return _OBSTACLES[copy.obstacle].format(
        entry="The current directory" if entry == "." else entry,
        file=paths.spelled(trace, copy.file) if inside else copy.file,
        usual=internal_name(copy.name) + ".class",
    )


def _nowhere(trace: Trace, search: Search, copies: Sequence[Copy], told: bool) -> Iterator[str]:
    """`told` is whether an entry that could not be searched has been named."""
    name, request = search.name, search.request
    near = {copy.obstacle: copy for copy in reversed(copies)}
    is_typed = request is None or request.trigger not in (*BY_THE_JVM, Trigger.REFLECTION)
    is_file = "/" in name or "\\" in name or name.endswith((".class", ".java"))
    other, removed = near.get(Obstacle.OTHER_NAME), removal(name)
    if is_file:
        yield "A loader takes a binary name, such as zoo.Keeper$Badge, and not a file's."
    elif name != name.strip():
        yield "The name begins or ends with white space, which counts as part of it."
    if removed:
        yield removed
    if other and (is_typed or not removed):
        yield _other_name(trace, other, is_typed)
    if removed or (other and is_typed):
        return
    outer = timeline(trace).definitions(name.rpartition("$")[0])
    if (source := near.get(Obstacle.SOURCE)) and not outer:
        yield obstacle(trace, source)
        return
    if is_typed and (similar := suggestion(trace, name)):
        yield f"Did you mean {similar}?"
        return
    if is_file or told:
        return
    searched = name in findings_of(trace).names
    if outer and not is_typed:
        yield (
            f"It is nested in {trace.classes[outer[0]].name}, which was found. javac writes a "
            "class file for each nested class, and all of them must be there at run time too."
        )
    elif package := near.get(Obstacle.PACKAGE_ONLY):
        yield (
            f"{paths.spelled(trace, package.entry)} has other classes of its package, but no entry "
            "has this one. If the name is right, it is in another version of that library, or in a "
            "jar that goes with it."
        )
    elif searched and search.loader is not None and not _has_path(trace, search.loader):
        loader = words.loader_name(trace, search.loader)
        yield f"No loader's path has it, and where {loader} looks is up to its own code."
    elif searched and is_typed:
        yield "No loader's path has it. If the name is right, the jar or folder with it is missing."
        yield paths.onto_path(trace, search.loader, "that jar or folder")
    if not is_typed and not outer:
        yield "javac had the class when it compiled this code. It must be there at run time too."
        if searched and Obstacle.PACKAGE_ONLY not in near and _has_path(trace, search.loader):
            yield paths.onto_path(trace, search.loader, "the jar or folder that has it")


def _has_path(trace: Trace, loader: int | None) -> bool:
    return loader is None or loader <= APP or bool(trace.loaders[loader].path)


def _other_name(trace: Trace, copy: Copy, is_typed: bool) -> str:
    entry, name, other = paths.spelled(trace, copy.entry), copy.name, copy.file
    if copy.entry == findings_of(trace).cells:
        entry = "The notebook"
    if not is_typed:
        return (
            f"{entry} has {other}, which to the JVM is another class. If that is the same class "
            f"under a new name, use a version of the library that has {name}, or a version of its "
            f"user that was compiled against {other}."
        )
    if other.replace("$", ".") == name:
        return f"{entry} has {other}: a nested class's binary name has $ before its last part."
    if "." not in other and "." in name and not name.endswith((".class", ".java")):
        return f"{entry} has {other} in no package. If you mean that class, ask for it as {other}."
    return f"{entry} has {other}. If you mean that class, ask for it by that name."
