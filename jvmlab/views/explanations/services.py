"""Explains what ServiceLoader did not find, or could not use."""

from __future__ import annotations

from collections.abc import Iterator

from jvmlab.trace import error_text
from jvmlab.trace.error_text import Complained, Complaint
from jvmlab.trace.events import Event, Failure, Kind
from jvmlab.trace.findings import Provider, findings_of, services_file
from jvmlab.trace.module_queries import services_unprovided
from jvmlab.trace.queries import ancestors, name_in
from jvmlab.trace.questions import supertypes
from jvmlab.trace.reasons import Detail, Miss
from jvmlab.trace.record import Trace
from jvmlab.trace.reports import reports
from jvmlab.trace.timeline import timeline
from jvmlab.views import words
from jvmlab.views.drawing.display import Figure
from jvmlab.views.explanations import elsewhere, identity, missing, module_search, paths, visibility

_MOST = 2
_PROBLEMS = {
    Complaint.PROVIDER_CONSTRUCTOR: "ServiceLoader needs a public constructor with no parameters, "
    "and could not get one from {name}.",
    Complaint.PROVIDER_FAILED: "ServiceLoader found {name}, but making an instance of it failed. "
    'The last "Caused by" says why.',
    Complaint.PROVIDER_SYNTAX: "Each line must be one binary class name, in UTF-8 with no "
    "byte-order mark. A comment starts with #.",
}


def explain(trace: Trace, error: Failure, position: int) -> Figure | None:
    found = error_text.complaint_of(error)
    lines = list(_bad_provider(trace, found, position)) if found and found.service else []
    return Figure([], lines) if lines else None


def providers_of(trace: Trace, service: str) -> list[Provider]:
    return [each for each in findings_of(trace).providers if each.service == service and each.file]


def unlisted_of(trace: Trace, service: str) -> list[Provider]:
    """The implementations that no file names."""
    named = {each.name for each in providers_of(trace, service)}
    found = (each for each in findings_of(trace).providers if each.service == service)
    return [each for each in found if each.name not in named]


def naming_line(trace: Trace, provider: Provider) -> str:
    entry, name = paths.spelled(trace, provider.entry), provider.name
    spelt = name if name.isprintable() else ascii(name)
    return f"Line {provider.line} of {provider.file} in {entry} names {spelt}."


def _bad_provider(trace: Trace, found: Complained, position: int) -> Iterator[str]:
    name, line = found.name, timeline(trace)
    lines = [each for each in providers_of(trace, found.service) if each.loader is not None]
    if found.line:
        inside = (each for each in lines if each.entry.replace("\\", "/").split("/")[-1] in name)
        lines = [each for each in inside if each.line == found.line]
    else:
        lines = [each for each in lines if each.name == name]
    yield from (naming_line(trace, each) for each in lines[:1])
    if found.complaint is Complaint.PROVIDER_MISSING:
        asked = (i for i in reversed(line.of_name(name)) if i < position)
        opened = missing.request_for(trace, index) if (index := next(asked, None)) else None
        search = visibility.Search(name) if opened is None else missing.search_of(trace, opened)
        yield f"Loader {words.loader_name(trace, search.loader)} has that file, and not that class."
        yield from elsewhere.causes(trace, search)
        yield "Correct the line if it is wrong, or take it out if there is to be no such provider."
    elif found.complaint is Complaint.PROVIDER_TYPE:
        definitions = line.definitions(name)
        if definitions and found.service not in supertypes(trace, definitions[-1]):
            yield f"{name} does not implement {found.service}. Make it do so, or take the line out."
        elif definitions:
            yield (
                f"{name} implements a {found.service}, but not the one that ServiceLoader was "
                "given."
            )
            yield from identity.namesakes(trace, found.service)
    else:
        yield _PROBLEMS[found.complaint].format(name=name)


def empty_searches(trace: Trace, name: str | None = None) -> list[Figure]:
    """For `name`. With none, those that come before an error, or that missed a provider."""
    found: dict[tuple[int | None, int | None], Figure] = {}
    shown = [] if name else reports(trace)
    for index in timeline(trace).of_kind(Kind.MISS):
        event = trace.events[index]
        service = name_in(trace, event)
        if event.reason is not Miss.NO_PROVIDER or len(found) >= _MOST:
            continue
        nearly = any(each.name and each.loader is not None for each in providers_of(trace, service))
        is_before_error = any(report.position > index for report in shown)
        if trace.classes[event.class_id or 0].library:  # the JDK often has a provider of its own
            is_telling = is_before_error and (nearly or bool(unlisted_of(trace, service)))
        else:
            is_telling = is_before_error or nearly
        of_modules = module_search.of_service(trace, service, event.loader)
        if service == name or (not name and (is_telling or of_modules)):
            first = f"ServiceLoader found no provider of {service}{words.place(trace, event.at)}."
            lines = [first, *of_modules] if of_modules else list(_no_provider(trace, event))
            found[event.class_id, event.loader] = Figure([], lines)
    for service in services_unprovided(trace) if Detail.MISSES in trace.lacks else ():
        if name in (None, service) and (of_modules := module_search.of_service(trace, service)):
            first = f"The program used ServiceLoader, and loaded no provider of {service}."
            return [Figure([], [first, *of_modules])]
    return list(found.values())


def _no_provider(trace: Trace, event: Event) -> Iterator[str]:
    service, loader = name_in(trace, event), words.loader_name(trace, event.loader)
    file, providers = services_file(service), providers_of(trace, service)
    yield (
        f"ServiceLoader found no provider of {service}{words.place(trace, event.at)}. It asked "
        f"loader {loader} for the files named {file}."
    )
    seen = list(ancestors(trace, event.loader or 0))
    usable = [each for each in providers if each.file == file and each.name]
    if hidden := [each for each in usable if each.loader is not None and each.loader not in seen]:
        other = words.loader_name(trace, hidden[0].loader)
        yield naming_line(trace, hidden[0])
        yield (
            f"That is on the path of loader {other}, which {loader} cannot see. Pass {other} to "
            "ServiceLoader.load, which otherwise takes the thread's context loader."
        )
        yield from visibility.pool_thread(trace, event)
    elif visible := [each for each in usable if each.loader is not None]:
        yield naming_line(trace, visible[0])
        yield f"That is on a path that {loader} should see, but its getResources did not give it."
    elif misnamed := [each for each in providers if each.file != file and each.name]:
        entry = paths.spelled(trace, misnamed[0].entry)
        yield f"{entry} lists {misnamed[0].name} in {misnamed[0].file}. Rename that to {file}."
        found = (each for each in findings_of(trace).providers if each.service == service)
        classes = [each.name for each in found if not each.file]
        if classes and misnamed[0].name not in classes:
            yield f"The class is now {classes[0]}, as after a relocation: correct the line too."
    elif usable:
        entry = paths.spelled(trace, usable[0].entry)
        yield f"{entry} has such a file, but no loader has it on its path."
        yield paths.onto_path(trace, event.loader, entry)
    elif providers:
        yield f"The one in {paths.spelled(trace, providers[0].entry)} names no class."
    elif unlisted := unlisted_of(trace, service):
        yield (
            f"{paths.spelled(trace, unlisted[0].entry)} has {unlisted[0].name}, but no file names "
            f"it, and implementing {service} is not enough. Add {file} with that name on a line."
        )
    elif service in findings_of(trace).names:
        yield (
            "No loader's path has such a file. Put one beside the provider's classes, with the "
            "provider's binary name on a line: implementing the interface is not enough."
        )
