"""Our side of Notebook.java: telling a waiting JVM its main class, and hearing it ask for input."""

from __future__ import annotations

import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path


def install(folder: Path, *, waits: bool, asks: bool) -> None:
    if waits:
        (folder / "waits").touch()
    if asks:
        (folder / "asks").touch()


def give_properties(folder: Path, properties: Mapping[str, str]) -> None:
    if text := "".join(f"{key}\0{value}\0" for key, value in properties.items()):
        (folder / "properties").write_bytes(text.encode("utf-8", "replace"))


def name_main_class(java: subprocess.Popen[bytes], name: str) -> None:
    assert java.stdin
    with suppress(OSError):  # it did not start, and its output says why
        java.stdin.write(name.encode("utf-8", "replace") + b"\0")


def with_requests(chunks: Iterable[bytes], folder: Path) -> Iterator[bytes | None]:
    """What the program wrote to a pipe, with None wherever it asked for input."""
    request, held = b"\0" + folder.name.encode(), b""
    for chunk in chunks:
        *before, last = (held + chunk).split(request)
        for data in before:
            yield from (data, None) if data else (None,)
        zero = last.rfind(b"\0")
        is_cut = zero >= 0 and request.startswith(last[zero:])
        last, held = (last[:zero], last[zero:]) if is_cut else (last, b"")
        if last:
            yield last
    if held:
        yield held
