"""What the program's own agents, and debuggers, do to its classes."""

from __future__ import annotations

import zlib
from collections import defaultdict
from dataclasses import dataclass, field, replace

from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.structure import ClassFile
from jvmlab.hotspot.census import parsed
from jvmlab.hotspot.comparison import differences
from jvmlab.hotspot.journal import Journal, Transformation
from jvmlab.hotspot.loading import Loading
from jvmlab.hotspot.records import failure_in
from jvmlab.hotspot.stacks import NO_STACK, Stack
from jvmlab.trace.differences import Difference, Version
from jvmlab.trace.events import Failure, Kind, Stage, Trigger


@dataclass
class _Offer:
    """What one class is to become, if its redefinition is accepted."""

    class_id: int
    old: ClassFile | None
    new: ClassFile | None
    versions: list[Version] = field(default_factory=list)
    position: int | None = None  # of its event, if it is a debugger's

    def take(self, data: bytes, transformed: bool = False) -> None:
        self.new = parsed(data)
        self.versions.append(Version(zlib.crc32(data), transformed))


@dataclass
class _Call:
    trigger: Trigger
    stack: Stack
    offers: dict[int, _Offer] = field(default_factory=dict)


class Redefinition:
    """Each kind of record is handled by the method of its name, with `on_` before it."""

    def __init__(self, journal: Journal, loading: Loading) -> None:
        self._journal, self._census, self._loading = journal, journal.census, loading
        self._calls: dict[int, list[_Call]] = defaultdict(list)  # that are open, by thread
        self._native: dict[str, list[_Offer]] = defaultdict(list)  # until the log confirms them

    def on_agent(self, name: str) -> None:
        self._journal.thread.agent = name

    def on_transformed(
        self, text: str, loader: str, name: str, redefined: str, *fields: str
    ) -> None:
        definer, transformer, thrown, *spans = fields
        journal, name = self._journal, binary_name(name)
        before, after = self._loading.saved(*spans[:2]), self._loading.saved(*spans[2:])
        old, new = parsed(before), parsed(after)
        class_id = self._loading.find(int(loader), name) if redefined == "true" else None
        position = journal.add(
            Kind.TRANSFORM,
            name if class_id is None else class_id,
            journal.stack(text),
            loader=int(loader),
            related=self._loading.find(int(definer), transformer),
            subject=transformer,
            error=failure_in(thrown),
            differences=differences(old, new),
        )
        version = None if thrown else Version(zlib.crc32(after), transformed=True)
        if class_id is None:
            self._loading.transformed(int(loader), name, Transformation(position, new, version))
        elif version and (offer := self._offer_for(class_id)):
            if not offer.versions:  # a class of the JDK's has no other file in the notes
                offer.old = offer.old or old
            offer.take(after, transformed=True)

    def _offer_for(self, class_id: int) -> _Offer | None:
        if calls := self._calls[self._journal.thread.id]:
            return calls[-1].offers.get(class_id)
        offers = self._native[self._census.classes[class_id].name]
        return next((offer for offer in offers if offer.class_id == class_id), None)

    def on_redefining(self, text: str, with_bytes: str) -> None:
        trigger = Trigger.REDEFINE if with_bytes == "true" else Trigger.RETRANSFORM
        self._calls[self._journal.thread.id].append(_Call(trigger, self._journal.stack(text)))

    def on_offered(self, loader: str, name: str, *span: str) -> None:
        class_id, calls = (
            self._loading.find(int(loader), name),
            self._calls[self._journal.thread.id],
        )
        if class_id is not None and calls:
            old = self._census.files.get(class_id)
            offer = calls[-1].offers[class_id] = _Offer(class_id, old, old)
            if calls[-1].trigger is Trigger.REDEFINE:
                offer.take(self._loading.saved(*span))

    def on_replacing(self, loader: str, name: str, *span: str) -> None:
        """The JVM shows our transformer the class file, which may be all that tells of it."""
        class_id, calls = (
            self._loading.find(int(loader), name),
            self._calls[self._journal.thread.id],
        )
        if class_id is None:
            return
        if not calls:
            offer = _Offer(class_id, self._census.files.get(class_id), None)
            offer.take(self._loading.saved(*span))
            # No note says how it ends, so it counts as refused until the log says otherwise.
            offer.position = self._record(offer, _Call(Trigger.DEBUGGER, NO_STACK), Kind.FAIL)
            others = (each for each in self._native[name] if each.class_id != class_id)
            self._native[name] = [*others, offer]
        elif (known := calls[-1].offers.get(class_id)) and not known.versions:
            known.take(self._loading.saved(*span), transformed=True)

    def on_replaced(self, name: str) -> None:
        """The log tells of every redefinition that succeeds, by the class's name."""
        if not any(self._calls.values()) and self._native[name]:
            offer, events = self._native[name].pop(), self._journal.events
            if (position := offer.position) is not None:
                events[position] = replace(events[position], kind=Kind.REDEFINE, stage=None)
            self._accept(offer)

    def on_redefined(self, thrown: str) -> None:
        """One call changes all of its classes, or none."""
        if not (calls := self._calls[self._journal.thread.id]):
            return
        call = calls.pop()
        offers = list(call.offers.values())
        if (error := failure_in(thrown)) and error.type == "java.lang.NullPointerException":
            return  # the call itself was wrong
        if error:
            for offer in [each for each in offers if _is_refusable(each)] or offers:
                self._record(offer, call, Kind.FAIL, error)
            return
        for offer in offers:
            self._record(offer, call, Kind.REDEFINE)
            self._accept(offer)

    def _record(
        self, offer: _Offer, call: _Call, kind: Kind, error: Failure | None = None
    ) -> int | None:
        return self._journal.add(
            kind,
            offer.class_id,
            call.stack,
            loader=self._census.classes[offer.class_id].loader,
            trigger=call.trigger,
            stage=Stage.REDEFINITION if kind is Kind.FAIL else None,
            error=error,
            differences=_differences(offer),
        )

    def _accept(self, offer: _Offer) -> None:
        if offer.new:
            self._census.revise(offer.class_id, offer.new, offer.versions)
            self._journal.stacks.forget()


def _differences(offer: _Offer) -> tuple[Difference, ...]:
    return differences(offer.old, offer.new)


def _is_refusable(offer: _Offer) -> bool:
    return offer.new is None or any(each.prevents_redefinition for each in _differences(offer))
