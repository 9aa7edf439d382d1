"""Turn a case into the working directory that it runs in."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from jvmlab.jdk.locate import Jdk
from tests.conformance import scripts
from tests.conformance.case import SCRIPT, Case

UTF8_ENVIRONMENT = {**os.environ, "LC_ALL": "C.UTF-8"}


class BrokenCase(Exception):
    """The case does not compile, or does not end on HotSpot."""


class Builder:
    """Builds cases with one javac, which starts when it is first needed."""

    def __init__(self, jdk: Jdk) -> None:
        self._jdk = jdk
        self._javac: subprocess.Popen[str] | None = None

    def close(self) -> None:
        if self._javac:
            self._javac.communicate()
            self._javac = None

    def build(self, case: Case, work: Path) -> set[str]:
        """Fill `work`, and return the names of the case's own classes."""
        if SCRIPT in case.files:
            return scripts.build(case.source.decode(), work, self._run)
        with tempfile.TemporaryDirectory() as scratch:
            for name, content in case.files.items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_bytes(content)
            return self._lay_out(Path(scratch), work)

    def _lay_out(self, case: Path, work: Path) -> set[str]:
        app = work / "app"
        names = self._compile(case / "app", app, app)
        for folder in sorted(case.iterdir()):
            if folder.is_dir() and folder.name not in ("app", "patch"):
                out = work / folder.name.removesuffix(".jar")
                names |= self._compile(folder, out, app)
                if folder.suffix == ".jar":
                    Path(shutil.make_archive(str(out), "zip", out)).rename(work / folder.name)
                    shutil.rmtree(out)
        if (case / "patch").is_dir():
            names |= self._compile(case / "patch", app, app)
        if (case / "remove.txt").exists():
            for name in (case / "remove.txt").read_text("utf-8").split():
                (app / name).unlink()
        return names

    def _compile(self, folder: Path, out: Path, class_path: Path) -> set[str]:
        shutil.copytree(folder, out, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.java"))
        if sources := sorted(folder.rglob("*.java")):
            self._run(class_path, out, *sources)
        classes = (file.relative_to(out).with_suffix("") for file in out.rglob("*.class"))
        return {".".join(file.parts) for file in classes}

    def _run(self, *request: object) -> None:
        self._javac = self._javac or self._start()
        print(*request, sep="\t", file=self._javac.stdin, flush=True)
        if (reply := self._javac.stdout.readline()) != "\n":
            raise BrokenCase(reply.replace("\t", "\n") or "javac died")

    def _start(self) -> subprocess.Popen[str]:
        flags = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        return subprocess.Popen(
            [self._jdk.tool("java"), *flags, Path(__file__).with_name("Compiler.java")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=UTF8_ENVIRONMENT,
            encoding="utf-8",
        )
