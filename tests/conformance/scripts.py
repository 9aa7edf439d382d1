"""The form of case that has a command line of its own. docs/conformance.md describes it."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

COMMAND = "java.args"  # in the working directory
MODULE = re.compile(r"^(open )?module \S+ \{", re.MULTILINE)
TYPE = re.compile(r"\b(?:class|interface|enum|record) (\w+)")
Tool = Callable[..., None]


def build(script: str, work: Path, run: Tool) -> set[str]:
    """Fill `work`, and return the names of the case's own classes."""
    head, *places = re.split(r"^=== ", script, flags=re.MULTILINE)
    work.mkdir(parents=True)
    (work / COMMAND).write_text(re.findall(r"^java (.*)", head, re.MULTILINE)[0], "utf-8")
    names: set[str] = set()
    for place in places:
        heading, _, text = place.partition("\n")
        with tempfile.TemporaryDirectory() as scratch:
            names |= _build_place(heading.split(), text, work, Path(scratch), run)
    return names - {"module-info"}


def _build_place(heading: list[str], text: str, work: Path, scratch: Path, run: Tool) -> set[str]:
    target, options = work / heading[0], dict(zip(heading[1::2], heading[2::2], strict=True))
    assert 2 * len(options) + 1 == len(heading), f"an option is repeated for {heading[0]}"
    out = scratch / "classes" if target.suffix == ".jar" else target
    out.mkdir(parents=True, exist_ok=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    sources = _write_files(text, scratch / "sources", out)
    main_class = options.pop("--main-class", None)
    if any(source.name == "module-info.java" for source in sources):
        options.setdefault("-p", str(target.parent))
    for option in options.keys() & {"-p", "-cp"}:
        options[option] = os.pathsep.join(str(work / each) for each in options[option].split(":"))
    if sources:
        words = [word for pair in options.items() for word in pair]
        run(
            "javac",
            "-g",
            "-nowarn",
            "-proc:none",
            "-encoding",
            "utf-8",
            "-d",
            out,
            *words,
            *sources,
        )
    classes = [file.relative_to(out).with_suffix("") for file in out.rglob("*.class")]
    if main_class:
        run("jar", "--create", "--file", target, "--main-class", main_class, "-C", out, ".")
    elif out != target:
        shutil.move(shutil.make_archive(str(out), "zip", out), target)
    return {".".join(file.parts) for file in classes}


def _write_files(text: str, sources: Path, out: Path) -> list[Path]:
    """A part with a name is a resource. One without is a Java source, and is named for its type."""
    first, *rest = re.split(r"^--- ?(.*)\n", text, flags=re.MULTILINE)
    written = []
    for name, content in [("", first), *zip(rest[::2], rest[1::2], strict=True)]:
        if not name and not content.strip():
            continue
        file = out / name if name else sources / _source_name(content)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.rstrip("\n").encode() + b"\n")
        written += [] if name else [file]
    return written


def _source_name(source: str) -> str:
    if MODULE.search(source):
        return "module-info.java"
    package = re.search(r"\bpackage ([\w.]+);", source)
    declared = TYPE.search(re.sub(r"//.*", "", source))
    folder = package[1].replace(".", "/") if package else "."
    return f"{folder}/{declared[1] if declared else 'package-info'}.java"
