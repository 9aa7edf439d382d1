"""What the errors of a run make it worth looking for on the loaders' paths."""

from __future__ import annotations

from jvmlab.trace import error_text, misfits
from jvmlab.trace.error_text import Complaint
from jvmlab.trace.events import Event, Failure, Kind, Stage, Trigger
from jvmlab.trace.module_errors import denied, refused
from jvmlab.trace.module_queries import services_unprovided
from jvmlab.trace.queries import chain_of, name_in
from jvmlab.trace.reasons import Detail, Miss
from jvmlab.trace.record import Trace
from jvmlab.trace.reports import error_events, reports
from jvmlab.trace.timeline import timeline

DRIVER = "java.sql.Driver"
MOST_NAMES = 64
_FEW = 8
_MOST_REFLECTED = 40


class Questions:
    """Those of the errors that the run showed come first, then those of the latest."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.classes: dict[str, None] = {}
        self.members: set[str] = set()
        self.services: dict[str, None] = {}
        self.files: dict[str, None] = {}
        self.modules: set[str] = set()  # that errors name
        self.misses: list[int] = []  # the requests that found nothing
        shown = dict.fromkeys(e for report in reports(trace) for e in chain_of(report.error))
        firsts = {(error.type, error_text.first_line(error)) for error in shown}
        events = ((trace.events[index], index) for index in error_events(trace))
        latest = {(e.error, e.kind, e.stage, e.reason): index for e, index in events}
        ranked = [(key[0], index) for key, index in reversed(latest.items()) if key[0]]
        ranked.sort(key=lambda pair: (pair[0].type, error_text.first_line(pair[0])) not in firsts)
        for error in shown:
            self._add_message(error)
        for _, index in ranked[:MOST_NAMES]:
            self._add_event(trace.events[index])
        for event in (trace.events[index] for index in timeline(trace).of_kind(Kind.MISS)):
            is_own = not trace.classes[event.class_id or 0].library
            if event.reason is Miss.NO_PROVIDER and (shown or is_own) and len(self.services) < _FEW:
                self.services[name_in(trace, event)] = None
        if Detail.MISSES in trace.lacks and (shown or trace.modules):
            self.services |= dict.fromkeys(services_unprovided(trace)[:_FEW])
        waits = (trace.events[index] for index in timeline(trace).waiting().values())
        self.awaited = {
            e.class_id for e in waits if e.class_id is not None and not (e.at or e.ahead)
        }
        # A large application catches many misses that it expects, and they deserve less work.
        self.has_reports = bool(shown)
        self.is_pressing = self.has_reports or len(self.classes) <= _FEW

    def _add(self, name: str | None) -> None:
        if name and len(self.classes) < MOST_NAMES and len(name) < 1_000:
            self.classes[element_of(name)] = None

    def _add_message(self, error: Failure) -> None:
        self._add(error_text.missing_class(error))
        self._add_modules(error)
        if error.type.endswith("ClassNotFoundException"):
            self._add(error.message)
        self._add_misfit(misfits.of_message(self._trace, error))
        if method := error_text.unreflected_method(error):
            self._add(method[0])
            self.members.add(method[1])
        if file := error_text.missing_file(error):
            self.files[file] = None
        if found := error_text.complaint_of(error):
            if found.service or found.complaint is Complaint.NO_DRIVER:
                self.services[found.service or DRIVER] = None
            if found.service and not found.line:
                self._add(found.name)

    def _add_modules(self, error: Failure | None) -> None:
        if denial := denied(error):
            line = timeline(self._trace)
            owners = (self._trace.classes[c].module for c in line.definitions(denial.target_class))
            self.modules.update(filter(None, (denial.owner, *owners)))
        elif refusal := refused(error):
            self.modules.add(refusal.module)

    def _add_event(self, event: Event) -> None:
        self._add_modules(event.error)
        if event.kind is Kind.ANSWER and event.cause is not None:
            self.misses.append(event.cause)
        elif misfit := misfits.of_event(self._trace, event):
            self._add_misfit(misfit)
        if event.class_id is None and event.stage is not Stage.INITIALIZATION:
            self._add(event.class_name)

    def _add_misfit(self, misfit: misfits.Misfit | None) -> None:
        if misfit:
            self.members.update(filter(None, [misfit.member]))
            for name in (misfit.name, misfit.referrer, *supertypes(self._trace, misfit.class_id)):
                self._add(name)


def element_of(name: str) -> str:
    """The class that has to be loaded for an array class such as `[Lzoo.Dog;`; any other itself."""
    return name.lstrip("[")[1:-1] if name.startswith("[") and name.endswith(";") else name


def supertypes(trace: Trace, class_id: int | None) -> dict[str, int | None]:
    """By name, each with the class that the name means there. `Object` is left out."""
    found: dict[str, int | None] = {}
    pending = [class_id]
    while pending:
        if (current := pending.pop(0)) is None:
            continue
        info, line = trace.classes[current], timeline(trace)
        for name in filter(None, (info.superclass, *info.interfaces)):
            if name not in found and name != "java.lang.Object":
                meant = line.meaning(name, info.loader)
                found[name] = next(iter(line.definitions(name)), None) if meant is None else meant
                pending.append(found[name])
    return found


def verified_by(trace: Trace, request: Event) -> int | None:
    """The class that was being verified, if the verifier made this request."""
    if request.trigger is not Trigger.VERIFICATION or request.cause is None:
        return None
    return trace.events[request.cause].class_id


def reflected_on(trace: Trace, index: int) -> list[int]:
    """If reflection made this request, the classes whose members it may have been listing.

    Reflection links a class first, and asks its defining loader. The latest come first.
    """
    request, line = trace.events[index], timeline(trace)
    if request.trigger is not Trigger.REFLECTION:
        return []
    linked = (trace.events[i].class_id for i in reversed(line.of_kind(Kind.PREPARE)) if i < index)
    own = [c for c in linked if c is not None and trace.classes[c].loader == request.loader]
    return own[:_MOST_REFLECTED]
