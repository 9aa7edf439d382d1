"""The instructor's copy, through nbgrader: release, hand in, grade, give feedback."""

import ast
import html
import re

import nbformat
import pytest
from nbgrader.api import Gradebook

from jvmlab.grading.course import copy_course
from tests.assignment import call
from tests.grading.assignments import (
    ASSIGNMENTS,
    EVERY,
    SOURCE,
    answers_to,
    cells_of,
    marked,
    read,
    solutions,
)

SAMPLE = ASSIGNMENTS if EVERY else ["1-lazy"]
STUDENTS_COPY = "../student/assignments"
_HIDDEN = re.compile(r"(?s)BEGIN HIDDEN TESTS\n(.*?)\n[^\n]*END HIDDEN")


def hand_in(root, assignment, student, answers, handed_out="release"):
    (path,) = (root / handed_out / assignment).iterdir()
    notebook = nbformat.read(path, 4)
    for part, answer in answers.items():
        cell = cells_of(notebook)[part]
        cell.source = answer.put_into(cell.source)
    (folder := root / "submitted" / student / assignment).mkdir(parents=True)
    nbformat.write(notebook, folder / path.name)


@pytest.fixture
def course(tmp_path):
    copy_course(tmp_path, instructor=True)
    copy_course(tmp_path / "student")
    return tmp_path / "assignments"


def grades(course, assignment, student):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        (notebook,) = book.find_submission(assignment, student).notebooks
        return {grade.name: grade.score for grade in notebook.grades}


def feedback(course, assignment, student):
    (page,) = (course / "feedback" / student / assignment).glob("*.html")
    return html.unescape(re.sub(r"<[^>]*>", "", page.read_text("utf-8")))


def hidden_tests(assignment):
    return [
        text for cell in read(SOURCE / assignment).cells for text in _HIDDEN.findall(cell.source)
    ]


def check_marks(course, assignment):
    source = read(SOURCE / assignment)
    full = {name: cell.metadata.nbgrader.points for name, cell in marked(source).items()}
    assert grades(course, assignment, "right") == full
    assert grades(course, assignment, "blank") == dict.fromkeys(full, 0)
    lost = [name for name, score in grades(course, assignment, "wrong").items() if not score]
    assert {name.partition("-")[0] for name in lost} == set(solutions(source))


def check_secrets(course, assignment):
    released = "\n".join(cell.source for cell in read(course / "release" / assignment).cells)
    assert not re.search("SOLUTION|HIDDEN|NotImplementedError", released)
    lines = {line.strip() for text in hidden_tests(assignment) for line in text.split("\n")}
    secrets = {line for line in lines if len(line) > 20 and line not in released}
    assert secrets
    for student in ("right", "blank", "wrong"):
        page = feedback(course, assignment, student)
        assert "most recent call" not in page and not re.search(r"(?m)AssertionError\b(?!\()", page)
        assert [line for line in secrets if line in page] == []


def test_nbgrader_releases_what_a_students_copy_has(course):
    call(course, "nbgrader", "generate_assignment", "*")
    for assignment in ASSIGNMENTS:
        released = read(course / "release" / assignment)
        for cell in released.cells:
            del cell.metadata.nbgrader["checksum"], cell.metadata.nbgrader["cell_type"]
        assert released.cells == read(course / STUDENTS_COPY / assignment).cells


@pytest.mark.parametrize("assignment", SAMPLE)
def test_marks_and_feedback(course, assignment):
    call(course, "nbgrader", "generate_assignment", assignment)
    answers = sorted(answers_to(assignment), key=lambda answer: answer.only_hidden)
    hand_in(course, assignment, "right", {a.part: a for a in answers if a.right}, STUDENTS_COPY)
    hand_in(course, assignment, "wrong", {a.part: a for a in answers if not a.right})
    hand_in(course, assignment, "blank", {})
    call(course, "nbgrader", "autograde", assignment)
    call(course, "nbgrader", "generate_feedback", assignment)
    check_marks(course, assignment)
    check_secrets(course, assignment)
    page = feedback(course, assignment, "wrong")
    if any(answer.only_hidden for answer in answers):
        assert "Failed, in a hidden test: " in page
    assert "Ruler" not in page  # a name from a hidden test of 1-lazy, which its answer prints


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_hidden_test_says_what_it_checks(assignment):
    for text in hidden_tests(assignment):
        for block in ast.parse(text).body:
            opening = ast.unparse(block).partition("\n")[0]
            assert re.fullmatch(r"with requirement\(.*hidden=True\):", opening)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_marks_are_as_the_text_says(assignment):
    notebook = read(SOURCE / assignment)
    points = {name: cell.metadata.nbgrader.points for name, cell in marked(notebook).items()}
    for name, cell in marked(notebook).items():
        assert cell.source.startswith(f"# {points[name]} mark")
    text = "\n".join(cell.source for cell in notebook.cells)
    said = [int(marks) for marks in re.findall(r"(?m)^## Part .*\((\d) marks\)", text)]
    parts = solutions(notebook)
    assert said == [sum(points[n] for n in points if n.startswith(f"{part}-")) for part in parts]
    assert sum(said) == 10


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_student_has_the_graders_limit(assignment):
    (limit,) = re.findall(r"max_steps=(\d+)", (SOURCE.parent / "nbgrader_config.py").read_text())
    setup = cells_of(read(SOURCE / assignment))["setup"].source
    assert f"%config Jvmlab.max_steps = {int(limit):_}\n" in setup
