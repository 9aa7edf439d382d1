"""Compare the model with HotSpot on a case. What HotSpot did is kept on disk between runs."""

from __future__ import annotations

import hashlib
import json
import re
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from pathlib import Path

from jvmlab.jdk.cache import cache_dir
from jvmlab.jdk.locate import Jdk
from tests.conformance.building import Builder
from tests.conformance.case import Case
from tests.conformance.observing import Observation, command_of, on_hotspot, on_model

ASPECTS = ("output", "init", "load")
# A change to one of these empties the cache.
HARNESS = ("Compiler.java", "building.py", "scripts.py", "observing.py")


@dataclass(frozen=True)
class Prepared:
    work: Path  # not to be written to
    own: set[str]
    expected: Observation


@dataclass(frozen=True)
class Verdict:
    differences: dict[str, str]  # the first in each aspect
    work: Path
    stderr: str

    def __str__(self) -> str:
        lines = [f"{aspect}: {text}" for aspect, text in self.differences.items()]
        command = " ".join(command_of(self.work))
        lines.append(f"again: cd {self.work} && jvmlab run {command}")
        if self.stderr:
            lines += ["the model's stderr:", self.stderr[-3000:]]
        return "\n".join(lines)


class Judge:
    def __init__(self, jdk: Jdk, runtime: Jdk | None = None) -> None:
        """With a `runtime`, which need have no javac, `jdk` only compiles."""
        self.jdk = runtime or jdk
        self._builder = Builder(jdk)
        self._fallback = tempfile.TemporaryDirectory()
        self._cache = (cache_dir() or Path(self._fallback.name)) / "conformance"
        self._cache.mkdir(exist_ok=True)
        harness = [Path(__file__).with_name(name).read_bytes() for name in HARNESS]
        self._salt = repr((harness, jdk.home, jdk.version, runtime))

    def close(self) -> None:
        self._builder.close()
        self._fallback.cleanup()

    def prepare(self, case: Case) -> Prepared:
        """Build the case and run it on HotSpot, once for each content and JDK."""
        key = hashlib.sha256(f"{self._salt}{sorted(case.files.items())}".encode()).hexdigest()
        home = self._cache / key[:20]
        if not home.exists():
            with tempfile.TemporaryDirectory(dir=self._cache) as scratch:
                draft = Path(scratch, "draft")
                own = self._builder.build(case, draft / "work")
                expected = on_hotspot(self.jdk, draft / "work", own)
                (draft / "hotspot.json").write_text(json.dumps([sorted(own), asdict(expected)]))
                with suppress(OSError):  # another process got there first
                    draft.rename(home)
        names, fields = json.loads((home / "hotspot.json").read_text())
        return Prepared(home / "work", set(names), Observation(**fields))

    def check(self, case: Case, windows_library: Jdk | None = None) -> Verdict:
        """With `windows_library`, the model runs on that JDK's classes instead of the judge's."""
        prepared = self.prepare(case)
        sides = [
            prepared.expected,
            on_model(windows_library or self.jdk, prepared.work, prepared.own),
        ]
        if windows_library:
            sides = [replace(s, output=list(map(_as_on_unix, s.output))) for s in sides]
        if case.concurrent:
            sides = [replace(s, init=sorted(s.init), load=sorted(s.load)) for s in sides]
        pairs = {aspect: [getattr(side, aspect) for side in sides] for aspect in ASPECTS}
        differences = {name: _first_difference(a, b) for name, (a, b) in pairs.items() if a != b}
        return Verdict(differences, prepared.work, sides[1].stderr)


def _as_on_unix(line: str) -> str:
    return re.sub("/?C:/WORK", "/WORK", line.replace("\\", "/"))


def _first_difference(expected: list[str], actual: list[str]) -> str:
    pairs = enumerate(zip_longest(expected, actual), start=1)
    index, items = next(pair for pair in pairs if pair[1][0] != pair[1][1])
    want, got = ("nothing more" if item is None else repr(item) for item in items)
    return f"item {index}: HotSpot {want}, model {got}"
