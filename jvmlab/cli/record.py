"""`jvmlab record`: run any command, and save a trace for each JVM that it starts.

JVMs may outlive the command, and this process may be killed. So the keeper of the recording's
folder runs this file as a script, once they are gone, to save whatever is left there.
"""

from __future__ import annotations

import os
import re
import sys
import time
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from jvmlab.cli.progress import Progress
from jvmlab.common.errors import JvmlabError
from jvmlab.hotspot import agent, assembly, process, recorder, records, retention
from jvmlab.jdk.locate import OLDEST, find_jdk
from jvmlab.running import execution
from jvmlab.running.arguments import OptionError, parse
from jvmlab.running.findings import shows_trouble, surveyed
from jvmlab.running.options import Command, Options
from jvmlab.trace import storage
from jvmlab.trace.record import Ending, Trace
from jvmlab.views.endings import with_message
from jvmlab.workspace.source_path import entries_of, with_sources

_POLL = 0.5  # seconds
_LOST = "The JVM was killed, or crashed. Its exit code is not known."


def run(options: Options) -> int:
    """Returns the command's exit code."""
    if not options.output:
        raise OptionError("jvmlab record: name a folder for the traces, with -o DIR.")
    saver, jdk = _Saver(options, time.time()), find_jdk()
    with process.Site(afterwards=saver.as_command()) as site:
        dump_limit = retention.LARGEST_HEAP if options.leaks else None
        settings = agent.Settings(options.rewrite, None, options.limits.events, dump_limit)
        agent_options = agent.install(jdk, site.folder, settings)
        ended = recorder.run(options.words + options.args, agent_options, site)
        site.left_to_keeper = True  # in case we are interrupted while we save
        jvms = records.recorded(site.folder)
        running = [jvm for jvm in jvms if recorder.is_running(jvm)]
        for jvm in jvms:
            saver.save(jvm, jvm in running, ended.exit_code if jvm.pid == ended.pid else None)
        site.left_to_keeper = bool(running) or ended.left_processes
    if site.left_to_keeper:
        _say(
            "The command has left processes running. When they have ended, the whole trace of "
            f"each JVM among them is saved in {options.output}."
        )
    elif not jvms:
        _say(f"There is no trace: the command started no JVM of JDK {OLDEST} or later.")
    return ended.exit_code


class _Saver:
    def __init__(self, options: Options, began: float) -> None:
        self._options, self._began = options, began
        self._folder = Path(options.output or "")
        self._source_path = entries_of(options.source_path)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise JvmlabError(f"jvmlab record: -o {self._folder}: {error.strerror}.") from None
        if not os.access(self._folder, os.W_OK):
            raise JvmlabError(f"jvmlab record: -o {self._folder}: you cannot write there.")

    def as_command(self) -> list[str]:
        """The command that saves the traces in the same way, if it is given their folder last."""
        options = self._options
        words = [f"--output={self._folder}", f"--max-events={options.max_events}"]
        words += [f"--encoding={options.encoding}"]
        words += [f"--source-path={entry}" for entry in self._source_path]
        return [sys.executable, "-P", "-m", __name__, *words, str(self._began)]

    def save(self, jvm: records.Files, running: bool, exit_code: int | None = None) -> None:
        with Progress(f"Saving the trace of process {jvm.pid}"):
            trace = self._trace_of(jvm, running, exit_code)
            storage.save(trace, file := self._file_for(trace, jvm.pid))
        if running:
            _say(f"Saved {file}, the trace so far.")
        else:
            recorder.discard(jvm)
            _say(f"Saved {file}", *execution.about_leaks(trace, self._options))

    def _trace_of(self, jvm: records.Files, running: bool, exit_code: int | None) -> Trace:
        options = self._options
        trace = assembly.trace_of(jvm, events=options.limits.events, exit_code=exit_code)
        if trace.outcome.ending is Ending.RUNNING and not running:
            outcome = replace(trace.outcome, ending=Ending.INTERRUPTED, exit_code=1, message=_LOST)
            trace = replace(trace, outcome=outcome)
        else:
            trace = with_message(trace)
        trace = retention.with_retentions(trace, jvm.dump)
        trace = with_sources(trace, self._source_path, options.encoding)
        if shows_trouble(trace):
            trace = surveyed(trace, find_jdk(), *records.start_of(jvm))
        return trace

    def _file_for(self, trace: Trace, pid: int) -> Path:
        """A trace of an earlier recording is never replaced, though process ids come again."""
        name = re.sub(r"\W", "_", (trace.main_class or "java").rpartition(".")[2])[:60]
        endings = (f"-{number}" if number > 1 else "" for number in count(1))
        files = (self._folder / f"{name}-{pid}{ending}.json" for ending in endings)
        return next(f for f in files if not f.exists() or f.stat().st_mtime >= self._began)


def _say(*sentences: str) -> None:
    """On stderr, so that stdout has only the command's output. A terminal may have hung up."""
    with suppress(OSError):
        for sentence in sentences:
            print(f"jvmlab: {sentence}", file=sys.stderr)


def _save_the_rest(words: list[str]) -> None:
    *words, began, folder = words
    saver = _Saver(parse(Command.RECORD, words, Options()), float(began))
    while jvms := records.recorded(Path(folder)):
        for jvm in jvms:
            if not recorder.is_running(jvm):
                saver.save(jvm, running=False)
        time.sleep(_POLL)


if __name__ == "__main__":
    _save_the_rest(sys.argv[1:])
