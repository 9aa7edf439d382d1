"""Find the JDK: the first of JAVA_HOME and PATH that has javac and is of a known version."""

from __future__ import annotations

import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.cache import cache_dir
from jvmlab.jdk.code_page import can_spell

OLDEST = 17
# The model supplies the natives of each version's class library, so it must know the version.
FEATURES = (OLDEST, 21, 22, 23, 24, 25)
_WORKING = "17, or 21 to 25"
# The updates on which CI runs the conformance cases, by where it gets them.
TESTED = {
    "Debian": ("17.0.15",),
    "conda-forge": ("21.0.10", "25.0.2"),
    "Temurin": ("21.0.13.1", "25.0.5.1"),
}
INSTANCE_MAINS = 25  # the first JDK in which `main` need not be public, static or take arguments

_SUFFIX = ".exe" if os.name == "nt" else ""
_MACOS_JDKS = Path("/Library/Java/JavaVirtualMachines")
# Before JDK 19, the first two choose the encoding of stderr.
_IN_UTF_8 = [f"-D{name}.encoding=UTF-8" for name in ("file", "sun.stderr", "stderr")]


class NoJdkError(JvmlabError):
    """There is no JDK that jvmlab can use."""


@dataclass(frozen=True)
class Jdk:
    """An installed JDK."""

    home: Path
    feature: int  # 17 for 17.0.9, and 8 for 1.8.0_402
    version: str

    @classmethod
    def at(cls, home: str | Path) -> Jdk:
        """The JDK in this folder, whatever its age."""
        folder = Path(home).resolve()
        try:
            release = (folder / "release").read_text("utf-8", "replace")
        except OSError:  # some builds of JDK 8 have none
            release = f"JAVA_VERSION={_ask(folder / 'bin', 'java.version')}"
        found = re.search(r'^JAVA_VERSION="?((?:1\.)?(\d+)[^"\s]*)', release, re.MULTILINE)
        if not found:
            raise NoJdkError(f"{folder} is not a JDK: its version cannot be read")
        return cls(folder, int(found[2]), found[1])

    @property
    def update(self) -> int:
        """9 for 17.0.9, and 0 for 21."""
        found = re.match(r"\d+\.\d+\.(\d+)", self.version)
        return int(found[1]) if found else 0

    def tool(self, name: str) -> Path:
        """The path of one of its programs, such as `java`."""
        return self.home / "bin" / (name + _SUFFIX)


def find_jdk() -> Jdk:
    """The JDK to use. Raises NoJdkError, which says what to install."""
    chosen, passed_over = survey()
    if chosen is None:
        from jvmlab.jdk.installing import advice

        reasons = "".join(f"  {reason}\n" for reason in passed_over)
        raise NoJdkError(
            f"jvmlab needs a JDK, version {_WORKING}, and found none that it can use.\n"
            f"{reasons}{advice()}"
        )
    return chosen


def about_java_home() -> str | None:
    """A sentence for the user, if JAVA_HOME is set and another JDK is used."""
    chosen, passed_over = survey()
    if chosen and passed_over and os.environ.get("JAVA_HOME"):  # which is tried first
        return f"{passed_over[0]} JDK {chosen.version} in {chosen.home} is used instead."
    return None


def survey() -> tuple[Jdk | None, tuple[str, ...]]:
    """The JDK to use, if any, and a sentence for each that was passed over on the way to it."""
    setting = os.environ.get("JAVA_HOME", ""), os.environ.get("PATH", "")
    chosen, passed_over = _survey(*setting)
    if chosen is None:
        _survey.cache_clear()  # the user may be about to install one
    return chosen, passed_over


@lru_cache(maxsize=8)
def _survey(java_home: str, path: str) -> tuple[Jdk | None, tuple[str, ...]]:
    passed_over: dict[Path, str] = {}
    for origin, home in _candidates(java_home, path):
        try:
            return _usable(home), tuple(passed_over.values())
        except NoJdkError as error:
            passed_over.setdefault(home.resolve(), f"{origin}: {error}.")
    return None, tuple(passed_over.values())


def _candidates(java_home: str, path: str) -> Iterator[tuple[str, Path]]:
    if java_home:
        named = Path(java_home.strip('"'))  # Windows keeps the quotes of `set X="..."`
        if (named / "Contents" / "Home").is_dir():  # a bundle of macOS's
            named = named / "Contents" / "Home"
        javac = named / "bin" / f"javac{_SUFFIX}"
        # Homebrew's folder, like conda's, has only links to the programs of a JDK further in.
        stands_in = not (named / "release").is_file() and javac.is_file()
        yield "JAVA_HOME", _home_of(javac) if stands_in else named
    for folder in filter(None, path.split(os.pathsep)):
        for name in ("javac", "java"):
            program = os.path.join(folder, name + _SUFFIX)
            if os.path.isfile(program):
                yield "PATH", _home_of(Path(program))
                break
    # macOS's `java` starts only the newest of these, which may be too new.
    for home in sorted(_MACOS_JDKS.glob("*/Contents/Home"), reverse=True):
        yield str(_MACOS_JDKS), home


def _home_of(program: Path) -> Path:
    home = program.resolve().parent.parent
    if (home / "release").is_file():
        return home
    # A stand-in that starts a JDK elsewhere, as macOS and version managers have.
    if not (told := _ask(program.parent, "java.home")):
        return home
    return Path(told).parent if Path(told).name == "jre" else Path(told)  # as JDK 8 nests it


def _ask(folder: Path, key: str) -> str:
    """A system property of the `java` in this folder, or "" if it will not say."""
    import subprocess

    java = folder / f"java{_SUFFIX}"
    command = [str(java), *_IN_UTF_8, "-XshowSettings:properties", "-version"]
    try:
        done = subprocess.run(
            command,
            env=tool_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=30,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    # Each further entry of a path has a line of its own, indented more deeply.
    settings = re.sub(r"\n {8}", os.pathsep, done.stderr)
    found = re.search(rf"^\s*{re.escape(key)} = (.*)$", settings, re.MULTILINE)
    return found[1] if found else ""


def library_path(jdk: Jdk) -> str:
    """Its `java.library.path`. Each build has its own folders, so we ask `java`, and keep that."""
    variable = {"win32": "PATH", "darwin": "DYLD_LIBRARY_PATH"}.get(sys.platform, "LD_LIBRARY_PATH")
    return _library_path(jdk, os.environ.get(variable))


@lru_cache(maxsize=8)
def _library_path(jdk: Jdk, setting: str | None) -> str:
    folder, key = cache_dir(), ascii((jdk, setting))
    file = folder / f"library-path-{zlib.crc32(key.encode()):08x}" if folder else None
    with suppress(OSError, ValueError):
        # The key stands last, so that a file which is not whole is never believed.
        path, _, found = file.read_text("utf-8").rpartition("\n") if file else ("", "", "")
        if found == key:
            return path
    path = _ask(jdk.home / "bin", "java.library.path")
    if file and path:
        with suppress(OSError, ValueError):
            file.write_text(f"{path}\n{key}", "utf-8")
    return path


def _usable(home: Path) -> Jdk:
    if not home.is_dir():
        raise NoJdkError(f"{home} does not exist")
    if not (home / "bin" / f"javac{_SUFFIX}").is_file():
        if (home / "bin" / f"java{_SUFFIX}").is_file():
            raise NoJdkError(f"{home} is only a JRE: it has no javac")
        raise NoJdkError(f"{home} is not a JDK: it has no bin/javac")
    if not can_spell(str(home.resolve())):
        raise NoJdkError(
            f"{home} has a character outside Windows's code page, so its java cannot start"
        )
    jdk = Jdk.at(home)
    if jdk.feature not in FEATURES:
        raise NoJdkError(f"{home} is JDK {jdk.feature}, and jvmlab works with {_WORKING}")
    return jdk


def tool_environment() -> dict[str, str]:
    """Our environment, less the variables that would add options or classes to the JDK's tools."""
    ambient = {
        "CLASSPATH",
        "JAVA_TOOL_OPTIONS",
        "JDK_JAVA_OPTIONS",
        "JDK_JAVAC_OPTIONS",
        "_JAVA_OPTIONS",
    }
    environment = {name: value for name, value in os.environ.items() if name not in ambient}
    # A JVM spells file names as its locale does: in ASCII, if that is C or is not installed.
    # Python then uses UTF-8, and the two must agree.
    if sys.platform == "linux" and sys.getfilesystemencoding() == "utf-8":
        environment["LC_ALL"] = "C.UTF-8"
    return environment
