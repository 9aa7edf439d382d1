"""The course's assignments, and what students might hand in for them."""

import os
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

import nbformat

from jvmlab.grading.course import SOLUTIONS, course_folder

SOURCE = course_folder() / SOLUTIONS
ASSIGNMENTS = sorted(folder.name for folder in SOURCE.iterdir() if folder.name[0].isdigit())
EVERY = bool(os.environ.get("JVMLAB_ALL_ANSWERS"))  # `make marks` sets it
_STUB = re.compile(r"// YOUR CODE HERE(\n *throw new UnsupportedOperationException.*)?")


class Answer(NamedTuple):
    """An entry of a file in answers/."""

    part: str  # the id of the answer's cell, with which the ids of its tests begin
    title: str
    right: bool
    stubs: tuple[str, ...] = ()  # what the student puts in place of each stub
    cell: str = ""  # or else the whole cell
    only_hidden: bool = False  # it is fitted to the tests that a student sees

    def put_into(self, students_cell):
        if self.cell:
            return self.cell
        assert len(_STUB.findall(students_cell)) == len(self.stubs), students_cell
        texts = iter(self.stubs)
        return _STUB.sub(lambda _: next(texts), students_cell)


def answers_to(assignment):
    text = (Path(__file__).parent / "answers" / f"{assignment}.toml").read_text("utf-8")
    return [Answer(**entry) for entry in tomllib.loads(text)["answer"]]


def read(folder):
    (path,) = folder.glob("*.ipynb")
    return nbformat.read(path, 4)


def cells_of(notebook):
    return {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells}


def marked(notebook):
    return {name: cell for name, cell in cells_of(notebook).items() if cell.metadata.nbgrader.grade}


def solutions(notebook):
    cells = cells_of(notebook).items()
    return {name: cell.source for name, cell in cells if cell.metadata.nbgrader.solution}
