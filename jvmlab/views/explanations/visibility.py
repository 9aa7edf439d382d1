"""A missing class is the JDK's, or another loader has it: why the request did not get there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jvmlab.classfile.descriptors import internal_name
from jvmlab.trace.events import SUPERTYPES, Event, Kind, Trigger
from jvmlab.trace.findings import Copy, findings_of
from jvmlab.trace.queries import JDK_PREFIXES, ancestors
from jvmlab.trace.record import APP, BOOTSTRAP, PLATFORM, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import words
from jvmlab.views.explanations import paths

BY_THE_JVM = (Trigger.RESOLUTION, Trigger.VERIFICATION, Trigger.NEST_HOST, *SUPERTYPES)
# What earlier JDKs had, by the start of the name: the release without it, and what to use.
_REMOVED = {
    "javax.xml.bind.": (11, "a JAXB 2 library, such as jaxb-api with jaxb-runtime"),
    "com.sun.xml.internal.bind.": (11, "a JAXB 2 runtime, such as jaxb-runtime"),
    "javax.activation.": (11, "a JavaBeans Activation library, version 1"),
    "javax.xml.ws.": (11, "a JAX-WS 2 library"),
    "javax.jws.": (11, "a JAX-WS 2 library"),
    "javax.xml.soap.": (11, "a SAAJ 1 library"),
    "javax.annotation.Generated": (11, "javax.annotation-api"),
    "javax.annotation.PostConstruct": (11, "javax.annotation-api"),
    "javax.annotation.PreDestroy": (11, "javax.annotation-api"),
    "javax.annotation.Resource": (11, "javax.annotation-api"),
    "org.omg.": (11, "a CORBA library"),
    "javafx.": (11, "OpenJFX"),
    "jdk.nashorn.": (15, "the stand-alone Nashorn, whose packages are org.openjdk.nashorn"),
    "sun.misc.BASE64": (9, "java.util.Base64"),
    "sun.misc.Launcher": (9, "ClassLoader.getSystemClassLoader(), or --layout jdk8"),
    "sun.jdbc.odbc.": (8, "the database's own JDBC driver"),
    "java.security.acl.": (14, "a version of the library that is made for this JDK"),
}


class Search(NamedTuple):
    """A request that found nothing. Where the trace has no requests, only the name is known."""

    name: str
    request: Event | None = None
    steps: Sequence[Event] = ()

    @property
    def loader(self) -> int | None:
        return self.request.loader if self.request else None

    @property
    def asked(self) -> list[int | None]:
        return list(dict.fromkeys(s.loader for s in self.steps if s.kind is Kind.REQUEST))


def removal(name: str) -> str | None:
    """If earlier JDKs had the class, what to use now."""
    for start, (release, instead) in _REMOVED.items():
        if name.startswith(start):
            return f"Earlier JDKs came with it, but none since Java {release}. Use {instead}."
    return None


def in_jdk(trace: Trace, search: Search, copies: Sequence[Copy]) -> Iterator[str]:
    name, loader = search.name, words.loader_name(trace, search.loader)
    copy = next((each for each in copies if each.in_jdk), None)
    shortcut = next((step for step in search.steps if step.kind is Kind.SHORTCUT), None)
    if copy and copy.loader is None:
        yield (
            f"It is in the JDK's module {copy.entry}, which is not among the modules that the JVM "
            f"started with. `java --add-modules {copy.entry}` adds it."
        )
    elif copy and search.loader is not None and copy.loader not in search.asked:
        owner = words.loader_name(trace, copy.loader)
        yield f"It is in the JDK's module {copy.entry}, whose classes the {owner} loader defines."
        if (copy.loader or BOOTSTRAP) in ancestors(trace, search.loader):
            yield f"{owner} was not asked: {loader} must pass on a request that it cannot answer."
        elif search.loader == BOOTSTRAP:
            yield _bootstrap_was_asked(trace, search)
        else:
            yield _skipped(trace, search.loader, copy.loader or PLATFORM)
    elif copy:
        yield f"It is in the JDK's module {copy.entry}. The trace does not say why it was missed."
    elif shortcut:
        yield (
            f"Its package belongs to the JDK's module {shortcut.text}, so the built-in loaders "
            "look for it only there, and never on the class path."
        )
        if own := next((each for each in copies if not each.obstacle), None):
            entry = paths.spelled(trace, own.entry)
            yield f"So the one in {entry} is never found. Move it to a package of its own."
        else:
            yield removal(name) or (
                f"That module has no such class in Java {trace.java_version}. If the name is "
                "right, the code was written for another release of Java."
            )
    elif name.startswith("java.") and BOOTSTRAP not in (search.asked or [BOOTSTRAP]):
        yield "The JDK's classes come from the built-in loaders, so a loader must ask its parent."


def _skipped(trace: Trace, loader: int, skipped: int) -> str:
    """For a built-in loader that is not among the loader's ancestors."""
    top = [each for each in ancestors(trace, loader) if each > APP] or [loader]
    name, other = words.loader_name(trace, top[-1]), words.loader_name(trace, skipped)
    call = "getPlatformClassLoader" if skipped == PLATFORM else "getSystemClassLoader"
    if trace.loaders[top[-1]].parent == BOOTSTRAP:
        return (
            f"The parent of {name} is null, which means bootstrap, so the {other} loader was "
            f"skipped. Give {name} the parent ClassLoader.{call}()."
        )
    return (
        f"The parent of {name} is {words.loader_name(trace, trace.loaders[top[-1]].parent)}, so "
        f"the {other} loader was skipped. Give {name} the parent ClassLoader.{call}()."
    )


def _referrer(trace: Trace, search: Search) -> str | None:
    """The class whose defining loader was asked, if the JVM or `Class.forName` chose the loader."""
    request = search.request
    if request is None:
        return None
    if request.trigger in (*SUPERTYPES, Trigger.VERIFICATION):
        return None if request.cause is None else trace.events[request.cause].class_name
    own = request.at and trace.classes[request.at.class_id]
    chosen = request.trigger in (*BY_THE_JVM, Trigger.FOR_NAME)
    return own.name if own and chosen and own.loader == request.loader else None


def _bootstrap_was_asked(trace: Trace, search: Search) -> str:
    if referrer := _referrer(trace, search):
        return (
            f"{referrer} is on the boot class path, so bootstrap was asked, and bootstrap cannot "
            f"see down to any other loader. Move {referrer} to the ordinary class path."
        )
    return "Bootstrap, which null stands for, was asked, and it cannot see down to other loaders."


def with_a_loader(trace: Trace, search: Search, copies: Sequence[Copy]) -> Iterator[str]:
    """Some loader has the class on its path, or has defined it."""
    entries: dict[int, Copy | None] = {}
    for copy in copies:
        if copy.loader is not None and not copy.obstacle and not copy.in_jdk:
            entries.setdefault(copy.loader, copy)
    for class_id in timeline(trace).definitions(search.name):
        if trace.classes[class_id].loader not in search.asked:
            entries.setdefault(trace.classes[class_id].loader, None)
    if not entries:
        return
    asker = search.loader
    above = [] if asker is None else list(ancestors(trace, asker))
    holder = min(entries, key=lambda each: (each not in search.asked, each not in above))
    held, other = entries[holder], words.loader_name(trace, holder)
    entry = paths.spelled(trace, held.entry) if held else ""
    if asker is None:
        if held:
            yield (
                f"It is in {entry}, on the path of loader {other}. The trace does not say which "
                "loader was asked."
            )
        return
    if held and holder in search.asked:
        yield _searched_in_vain(trace, search, held)
        return
    if held and (misread := list(_misread(trace, search))):
        yield from misread
        return
    if held:
        yield f"It is in {entry}, on the path of loader {other}, which was not asked."
    else:
        yield f"A class of that name was defined by {other}, which was not asked."
    if held and held.in_folder and _has_own_search(trace, search):
        loader, file = words.loader_name(trace, asker), internal_name(search.name)
        yield f"If {loader} is to define a copy of its own, have it read {entry}/{file}.class."
        yield f"Otherwise it can share the class of {other}, and then defines none."
    yield from _not_asked(trace, search, asker, holder)
    if held and holder not in above and (trace.loaders[asker].path or asker == BOOTSTRAP):
        yield f"Another way is to let {words.loader_name(trace, asker)} find it by itself."
        yield paths.onto_path(trace, asker, entry)


def _has_own_search(trace: Trace, search: Search) -> bool:
    """Whether the loader that was asked has no path, and looked for the class with its own code."""
    loader = search.loader or BOOTSTRAP
    searched = any(step.kind is Kind.SEARCH and step.loader == loader for step in search.steps)
    info = trace.loaders[loader]
    return searched and loader > APP and not info.path and not info.type.startswith(JDK_PREFIXES)


def _misread(trace: Trace, search: Search) -> Iterator[str]:
    """A loader that fails to open the class's file means to define it. A parent is no cure."""
    file = words.simple(search.name) + ".class"
    for bad in findings_of(trace).bad_paths if _has_own_search(trace, search) else ():
        is_its_file = bad.loader is None and re.split(r"[/\\]", bad.path)[-1].endswith(file)
        if is_its_file and (lost := paths.lost_file(trace, bad.path)):
            yield lost
            return


def _searched_in_vain(trace: Trace, search: Search, copy: Copy) -> str:
    entry, loader = paths.spelled(trace, copy.entry), words.loader_name(trace, copy.loader)
    searches = [s for s in search.steps if s.kind is Kind.SEARCH and s.loader == copy.loader]
    if not searches:
        return f"It is in {entry}, on the path of {loader}, which answered without searching there."
    places, path = searches[0].places, trace.loaders[copy.loader or 0].path
    if places and len(places) < len(path) and not any(paths.is_same(p, copy.entry) for p in places):
        return f"It is in {entry}, which was added to the path of {loader} only after this request."
    if (copy.loader or 0) <= APP:
        return f"It is in {entry} now, so that was written or changed while the program ran."
    defined = (info for info in trace.classes if info.loader == copy.loader)
    if any(paths.is_same(info.origin, copy.entry) for info in defined):
        return (
            f"It is in {entry}, where {loader} has found other classes. So {loader} has been "
            "closed since, unless the file has changed. Classes are loaded as late as possible: "
            "keep a loader open for as long as its classes run."
        )
    if copy.in_folder:
        return (
            f"It is in {entry}, on that path. A URLClassLoader misses such a class if the folder's "
            "URL does not end with /, if the loader has been closed, or if the file came later."
        )
    return (
        f"It is in {entry}, on that path. A URLClassLoader misses such a class if the loader has "
        "been closed, if the jar's URL ends with /, or if the jar was written later."
    )


def pool_thread(trace: Trace, event: Event) -> Iterator[str]:
    """For a request to app that the class of another loader made on a thread of the common pool."""
    is_pooled = trace.threads[event.thread].startswith("ForkJoinPool.commonPool")
    if (
        is_pooled
        and event.loader == APP
        and event.at
        and trace.classes[event.at.class_id].loader > APP
    ):
        yield (
            "This ran on a thread of the common ForkJoinPool. Such a thread's context loader is "
            "app, whatever that of the thread which gave it the task."
        )


def _not_asked(trace: Trace, search: Search, asker: int, holder: int) -> Iterator[str]:
    loader, other = words.loader_name(trace, asker), words.loader_name(trace, holder)
    request, referrer = search.request, _referrer(trace, search)
    assert request is not None
    if holder in ancestors(trace, asker):
        yield (
            f"{loader} sees its ancestors' classes only if it passes the request on to its parent."
        )
    elif asker == BOOTSTRAP:
        yield _bootstrap_was_asked(trace, search)
    elif asker not in ancestors(trace, holder) and holder == APP:
        yield _skipped(trace, asker, APP)
    else:
        if asker in ancestors(trace, holder):
            yield f"{other} is below {loader}, and a loader does not see its children's classes."
        else:
            yield f"{other} is not an ancestor of {loader}, so no request reaches it from there."
        yield from pool_thread(trace, request)
        if (request.via or "").startswith("ObjectInputStream."):
            yield (
                "ObjectInputStream asks the loader of the nearest caller that is not the JDK's. "
                f"Override its resolveClass, and ask {other} there."
            )
        elif request.trigger in BY_THE_JVM and referrer:
            yield (
                f"The JVM asks only the loader that defined {referrer}. Have {other} define "
                f"{referrer} too, by moving it to that loader's path."
            )
        elif request.trigger is Trigger.FOR_NAME and request.via == "Class.forName" and referrer:
            yield (
                f"Class.forName(name) asks the loader of its caller, {referrer}. Pass it {other}: "
                "Class.forName(name, true, loader)."
            )
        elif request.at and (request.via or ".loadClass").endswith((".loadClass", ".forName")):
            yield f"Ask {other} for it."
