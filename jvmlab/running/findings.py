"""Has the loaders' paths looked at after a run, if something in it failed."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.trace.events import Kind
from jvmlab.trace.record import LoaderInfo, Trace
from jvmlab.trace.recording import may_show_error

_MOST_KEPT = 2**20  # bytes of each stream


def shows_trouble(trace: Trace) -> bool:
    """A quick test, with no further import, of whether there can be anything to explain.

    With modules there always can: they may hide a class or a provider without any error.
    """
    return bool(trace.outcome.exception or trace.outcome.message or trace.modules) or any(
        event.error or event.kind is Kind.MISS or (event.text and may_show_error(event.text))
        for event in trace.events
    )


def surveyed(trace: Trace, jdk: Jdk, directory: Path, by_jar: bool) -> Trace:
    if not shows_trouble(trace):
        return trace
    from jvmlab.classpath.survey import with_findings

    return with_findings(trace, jdk, directory, by_jar)


class Untraced:
    """Stands in for the trace of a run on HotSpot with no agent: the errors in its output."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._kept: dict[str, bytearray] = {"out": bytearray(), "err": bytearray()}
        self.launch = replace(launch, write=self._write)

    def _write(self, stream: str, data: bytes) -> None:
        if len(self._kept[stream]) < _MOST_KEPT and may_show_error(data.decode("latin-1")):
            self._kept[stream] += data
        self._launch.write(stream, data)

    def completed(self, trace: Trace) -> Trace:
        from jvmlab.hotspot.assembly import output_events

        paths = self._launch.boot_class_path, (), self._launch.class_path
        loaders = (
            LoaderInfo(name, "", number - 1 if number else None, tuple(map(str, paths[number])))
            for number, name in enumerate(("bootstrap", "platform", "app"))
        )
        trace = replace(trace, loaders=tuple(loaders), events=output_events(self._kept))
        if self._launch.module_path or self._launch.main_module or self._launch.add_modules:
            from jvmlab.jdk.module_graph import graph_of

            return replace(trace, modules=graph_of(self._launch))
        return trace
