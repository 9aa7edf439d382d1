"""Make a Trace of what one JVM recorded."""

from __future__ import annotations

import codecs
import gc
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from jvmlab.hotspot import records
from jvmlab.hotspot.census import Census
from jvmlab.hotspot.failures import Failures
from jvmlab.hotspot.initialization import Initialization
from jvmlab.hotspot.journal import Journal, Thread
from jvmlab.hotspot.loading import Loading
from jvmlab.hotspot.records import Files, Record, failure_in
from jvmlab.hotspot.redefinition import Redefinition
from jvmlab.hotspot.stacks import NO_STACK, Stack
from jvmlab.trace.events import Event, Kind, Location
from jvmlab.trace.reasons import Detail, Limit
from jvmlab.trace.record import Ending, Mention, Outcome, Trace
from jvmlab.trace.recording import lines_of

if TYPE_CHECKING:
    from jvmlab.hotspot.modules import Modules

Output = Mapping[str, bytes | bytearray]  # by stream: "out" and "err"
_FROM_REWRITING = (Detail.CAUSES, Detail.REQUESTS)
# The notes that say how much the agent has open on the thread, each with the number of that field
# and whether the note itself ends one.
_DEPTHS = {
    "request": (1, 0),
    "initializer": (1, 0),
    "no_initializer": (1, 0),
    "error": (1, 0),
    "answer": (0, 1),
    "initialized": (0, 1),
}
_STARTS_AN_INITIALIZER = ("initializer", "no_initializer")


def trace_of(
    files: Files,
    *,
    events: int | None = 200_000,
    output: Output | None = None,
    exit_code: int | None = None,
    stopped: Outcome | None = None,
    mentions: Callable[[Census], Iterable[Mention]] = lambda census: (),
) -> Trace:
    """`output` is what came through the JVM's pipes, and `stopped` says why we ended it."""
    assembly = _Assembly(Journal(events), files.data.read_bytes(), output)
    collecting = gc.isenabled()
    gc.disable()  # all that is made here stays, and searching it would take half of the time
    try:
        assembly.take(records.read(files))
    finally:
        if collecting:
            gc.enable()
    journal = assembly.journal
    lacks = tuple(d for d in Detail if not (journal.with_causes and d in _FROM_REWRITING))
    return Trace(
        events=tuple(journal.events),
        loaders=journal.census.listed_loaders(),
        classes=tuple(journal.census.classes),
        threads=tuple(journal.thread_names),
        mentions=tuple(mentions(journal.census)),
        outcome=assembly.outcome_given(exit_code, stopped),
        main_class=assembly.loading.main_class,
        engine="hotspot",
        lacks=lacks,
        java_version=assembly.java_version,
        dropped=journal.dropped,
        modules=assembly.modules.graph() if assembly.modules else None,
    )


def output_events(output: Output) -> tuple[Event, ...]:
    """For a run with no agent."""
    return tuple(
        Event(Kind.PRINT, member=stream, text=line)
        for stream, data in output.items()
        for line in lines_of(data.decode("utf-8", "replace"))
    )


class _Assembly:
    """Hands each record to the method of its name, with `on_` before it. Threads, output and the
    end of the run are handled here."""

    def __init__(self, journal: Journal, data: bytes, output: Output | None) -> None:
        self.journal = journal
        self.loading = Loading(journal, data)
        self.java_version = ""
        self.modules: Modules | None = None
        self._initialization = Initialization(journal, self.loading)
        self._outcome = Outcome(Ending.RUNNING)
        self._waits: tuple[Event, ...] = ()
        self._stopped_at: Location | None = None
        self._data, self._output = data, output
        self._told = {"out": 0, "err": 0}  # how much of each pipe is in events
        self._decoders = {s: codecs.getincrementaldecoder("utf-8")("replace") for s in self._told}
        self._java_id = 0
        self._virtual: set[int] = set()
        failures = Failures(journal, self._initialization)
        parts = (
            self,
            self.loading,
            self._initialization,
            failures,
            Redefinition(journal, self.loading),
        )
        self._handlers: dict[str, Callable[..., None]] = {}
        for part in parts:
            self._register(part)

    def _register(self, part: object) -> None:
        names = (name for name in dir(part) if name.startswith("on_"))
        self._handlers |= {name.removeprefix("on_"): getattr(part, name) for name in names}

    def take(self, all_records: list[Record]) -> None:
        journal, handlers = self.journal, self._handlers
        main = journal.thread
        journal.threads[next(r.thread for r in all_records if r.kind == "thread")] = main
        nobody = Thread(0)  # for what the JVM's own threads do, such as unloading
        for journal.time, kind, self._java_id, fields in all_records:
            thread = journal.threads.get(self._java_id)
            if thread is None:
                thread = journal.thread_for(self._java_id) if kind == "announced" else nobody
            journal.thread = thread
            if thread.expected and kind not in ("thread", "virtual", "summary", "error"):
                expected, thread.expected = thread.expected, None
                if kind not in _STARTS_AN_INITIALIZER:
                    expected()
            if thread.open and kind in _DEPTHS:
                index, ends = _DEPTHS[kind]
                self._close_lost(int(fields[index]) + ends)
            handlers[kind](*fields)
        for thread in (*journal.threads.values(), nobody):
            if thread.expected:
                journal.thread = thread
                thread.expected()
        journal.thread = nobody
        for stream in self._told:
            self._tell(stream, self._piped(stream, None), NO_STACK, final=True)

    def _close_lost(self, depth: int) -> None:
        """A thread that is out of stack or heap may fail to note that something has ended."""
        opened = self.journal.thread.open
        while opened and (last := opened[-1]).depth is not None and last.depth >= depth:
            if last.kind is Kind.DEMAND:
                self._initialization.end(None)
            else:
                opened.pop()

    def on_ready(self, version: str, rewrites: str) -> None:
        self.java_version, self.journal.with_causes = version, rewrites == "true"

    def on_module_options(self, *options: str) -> None:
        from jvmlab.hotspot.modules import Modules  # most runs have none

        self.modules = Modules(self.journal, self.loading.directory, *options)
        self._register(self.modules)

    def on_left_out(self, count: str) -> None:
        self.journal.dropped += int(count)

    def on_launching(self, by_jar: str) -> None:
        """See `records.start_of`."""

    def on_dump_refused(self, live: str) -> None:
        """See `records.dump_refused`."""

    # Threads.

    def on_thread(self, name: str) -> None:
        if name == "DestroyJavaVM":  # the launcher again, once main has ended
            self.journal.threads[self._java_id] = Thread(0)
        thread = self.journal.thread_for(self._java_id, name)
        if name and self.journal.thread_names[thread.id] == f"thread {thread.id}":
            self.journal.thread_names[thread.id] = name

    def on_virtual(self, name: str) -> None:
        self._virtual.add(self._java_id)
        self.on_thread(name)

    def on_start(self, stack: str, other: str, name: str) -> None:
        started = self.journal.thread_for(int(other), name)
        self.journal.add(Kind.START, None, self.journal.stack(stack), other_thread=started.id)

    def on_uncaught(self, thrown: str) -> None:
        failure = self.journal.thread.uncaught = failure_in(thrown)
        if self._outcome.exception is None:
            self._outcome = replace(self._outcome, exception=failure)
        if self.journal.thread.id == 0 and self._outcome.ending is Ending.RUNNING:
            self._outcome = replace(self._outcome, exit_code=1)
        if self._java_id in self._virtual:  # whose end is not noted
            self.on_end()

    def on_end(self) -> None:
        self.journal.add(Kind.END, error=self.journal.thread.uncaught)

    def on_threads(self, dump: str, joins: str) -> None:
        from jvmlab.hotspot.deadlocks import waits_in
        from jvmlab.hotspot.whereabouts import stopped_at

        self._stopped_at = stopped_at(dump, self.journal)
        ids = [int(word) for word in joins.split()]
        self._waits = waits_in(dump, dict(zip(ids[::2], ids[1::2], strict=True)), self.journal)
        for wait in self._waits:
            thread = next(each for each in self.journal.threads.values() if each.id == wait.thread)
            cause = thread.innermost.position if thread.innermost else None
            self.journal.events.append(replace(wait, cause=cause))

    # The end of the run. The first word on it counts.

    def _ended(self, ending: Ending, **details: Any) -> None:
        if self._outcome.ending is Ending.RUNNING:
            self._outcome = replace(self._outcome, ending=ending, **details)

    def on_finish(self) -> None:
        self._ended(Ending.FINISHED)

    def on_exit(self, stack: str, status: str) -> None:
        self._ended(Ending.EXIT, at=self.journal.stack(stack).at, exit_code=int(status))

    def on_signal(self, stack: str, status: str) -> None:
        self._ended(Ending.INTERRUPTED, exit_code=int(status))

    def on_abort(self, thrown: str) -> None:
        self._ended(Ending.LAUNCH_FAILED, exception=failure_in(thrown), exit_code=1)

    def on_crowded(self, stack: str) -> None:
        at = self.journal.stack(stack).at
        self._ended(Ending.LIMIT, limit=Limit.THREADS, at=at, exit_code=1)

    def outcome_given(self, exit_code: int | None, stopped: Outcome | None) -> Outcome:
        outcome = self._outcome
        if stopped:
            at = None if self._waits else self._stopped_at
            if stopped.limit is Limit.OUTPUT:
                prints = (e.at for e in reversed(self.journal.events) if e.kind is Kind.PRINT)
                at = next(filter(None, prints), None)
            outcome = replace(stopped, exception=outcome.exception, at=at)
        elif exit_code is not None:  # with no note of its end, it crashed or was killed
            ending = Ending.EXIT if outcome.ending is Ending.RUNNING else outcome.ending
            outcome = replace(outcome, ending=ending, exit_code=exit_code)
        if self._waits:
            return replace(
                outcome, ending=Ending.DEADLOCK, limit=None, amount=None, waits=self._waits
            )
        return outcome

    # Output. The pipes say what was written, and the notes when and from where.

    def on_print(self, text: str, stream: str, start: str, size: str) -> None:
        data = self._data[int(start) : int(start) + int(size)]
        if self._output is not None:
            position = self._output[stream].find(data, self._told[stream])
            if position < 0:
                return
            self._tell(stream, self._piped(stream, position), NO_STACK)
            self._told[stream] += len(data)
        self._tell(stream, data, self.journal.stack(text))

    def _piped(self, stream: str, end: int | None) -> bytes:
        """What the pipe has before `end` that no note tells of."""
        data = bytes(self._output[stream][self._told[stream] : end]) if self._output else b""
        self._told[stream] += len(data)
        return data

    def _tell(self, stream: str, data: bytes, stack: Stack, final: bool = False) -> None:
        if data or final:
            for line in lines_of(self._decoders[stream].decode(data, final)):
                self.journal.add(Kind.PRINT, None, stack, member=stream, text=line)
