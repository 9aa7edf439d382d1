"""Copy the lessons and the assignments out of the installed package."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nbformat

from jvmlab.common.errors import JvmlabError
from jvmlab.common.saving import write_whole
from jvmlab.grading.handouts import for_student
from jvmlab.grading.leftovers import LEFTOVERS

ASSIGNMENTS = Path("assignments")
SOLUTIONS = ASSIGNMENTS / "source"  # nbgrader's name for the instructor's notebooks


class Copied(NamedTuple):
    written: list[Path]
    kept: list[Path]  # they were there already


def course_folder() -> Path:
    """A wheel has the course inside the package. A checkout has it beside the package."""
    package = Path(__file__).parents[1]
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if (folder / ASSIGNMENTS).is_dir():
            return folder
    raise JvmlabError(f"The course is missing from {package}. Install jvmlab again.")


def copy_course(folder: Path, instructor: bool = False) -> Copied:
    """Write each file that the folder lacks: of a student's copy, or of the nbgrader course."""
    copied = Copied([], [])
    try:
        for name, data in _instructors_files() if instructor else _students_files():
            target = folder / name
            if os.path.lexists(target):
                copied.kept.append(target)
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole(target, data)
            copied.written.append(target)
    except OSError as error:
        raise JvmlabError(f"The course cannot be copied to {folder}: {error}") from None
    return copied


def _instructors_files() -> Iterator[tuple[Path, bytes]]:
    source = course_folder()
    return ((file.relative_to(source), file.read_bytes()) for file in _files(source))


def _students_files() -> Iterator[tuple[Path, bytes]]:
    for name, data in _instructors_files():
        if name.is_relative_to(SOLUTIONS):
            if name.suffix == ".ipynb":
                notebook = for_student(nbformat.reads(data.decode(), 4))
                data = f"{nbformat.writes(notebook)}\n".encode()
            yield ASSIGNMENTS / name.relative_to(SOLUTIONS), data
        elif not name.is_relative_to(ASSIGNMENTS):
            yield name, data


def _files(folder: Path) -> list[Path]:
    names = os.listdir(folder)
    entries = [folder / name for name in sorted(set(names) - LEFTOVERS(folder, names))]
    return [file for entry in entries for file in (_files(entry) if entry.is_dir() else [entry])]
