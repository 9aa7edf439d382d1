"""Run every lesson in a real kernel, and hold it to what its text says. See lessons.py.

JAVA_HOME chooses the JDK. With JVMLAB_CHECK_LESSONS=1, every Java cell that can be is also
compared with HotSpot. With JVMLAB_RUN_ALL_FIRST=1, the student presses Run All, must see no
answer, and then runs only the cells that have a label or that a solution changes.
"""

import os
import re
import shutil

import nbformat
import pytest

from tests.course.lessons import (
    BLANK,
    FOLDER,
    JAVA,
    LESSONS,
    START,
    Step,
    key_of,
    label_of,
    play,
    steps_of,
)

PAGES = sorted(FOLDER.glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)


def cells_of(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def prose(path):
    return "\n\n".join(cell.source for cell in cells_of(path, "markdown"))


def checked(step):
    java = JAVA.search(step.code)
    can_be = java and not re.search(r" (-d|--layout|--engine|--schedule|--check)\b", java[2])
    if not can_be or step.expected.get("fails") in ("Deadlock", "limit"):
        return step
    return step._replace(code=JAVA.sub(r"\1 --check\2", step.code, count=1))


def run_all(kernel, path):
    for cell in cells_of(path, "code"):
        reply = kernel.ok(cell.source, cell.id)
        if re.match(r"# .*[Pp]rediction \d", cell.source):
            assert (reply.stdout, len(reply.displays)) == ("", 1), cell.id
            assert re.match(r"\*\*Make your prediction|This output would tell", reply.shown)


@pytest.mark.parametrize("path", [START, *LESSONS], ids=lambda path: path.stem)
def test_each_step_does_what_the_text_says(path, kernel, tmp_path):
    shutil.copy(path, tmp_path)
    kernel.ok("%reset -f")
    steps, faults, pictures = list(steps_of(path)), [], 0
    try:
        if os.getenv("JVMLAB_RUN_ALL_FIRST") and path != START:
            run_all(kernel, path)
            steps = [step for step in steps if label_of(step.code)[0] or step.id != step.cell_id]
        for step in steps:
            reply, found = play(
                kernel, checked(step) if os.getenv("JVMLAB_CHECK_LESSONS") else step
            )
            faults += (f"{step.id}: {fault}" for fault in found)
            pictures += len(reply.figures)
    finally:
        kernel.ok("%reset -f\n%config Jvmlab.explain = True")
    assert not faults, "\n".join(faults)
    assert pictures
    assert os.listdir(tmp_path) == [path.name]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print('a\\nb')", {"prints": ["a"]}),
        ("print('a')", {"shows": ["b"]}),
        ("print('a')", {"omits": ["a"]}),
        ("n = 1", {"holds": ["n == 2"]}),
        ("1 / 0", {}),
        ("%%javaclass --no-raise-error\nassert false;", {}),
        ("%%javaclass --no-raise-error\nassert true;", {"fails": "AssertionError"}),
    ],
)
def test_a_cell_that_belies_its_text_is_caught(code, expected, kernel):
    _, faults = play(kernel, Step("cell", "cell", code, expected))
    assert len(faults) == 1


@each_lesson
def test_a_lesson_opens_with_a_puzzle_and_ends_with_exercises(path):
    text, key = prose(path), key_of(path)
    assert text.startswith(f"# {int(path.name[:2])}. ")
    sections = re.findall(r"^## (.*)", text, re.MULTILINE)
    assert (sections[0], sections[-1]) == ("The puzzle", "Exercises")
    assert len(key.predictions) >= 3 and len(key.exercises) >= 2
    assert all(len(exercise.hints) >= 2 for exercise in key.exercises.values())


@each_lesson
def test_the_questions_and_the_key_agree(path):
    key, cells = key_of(path), nbformat.read(path, 4).cells
    labels = [label_of(cell.source) for cell in cells]
    for kind, entries in (("Prediction", key.predictions), ("Exercise", key.exercises)):
        assert [number for each, number in labels if each == kind] == list(entries)
    for number, prediction in key.predictions.items():
        place = labels.index(("Prediction", number))
        assert cells[place].source.startswith(f"# Prediction {number}: {BLANK}\n")
        question = cells[place - 1].source.partition(f"**Prediction {number}.**")[2]
        letters = re.findall(r"^- \*\*(\w)\.\*\* ", question, re.MULTILINE)
        if letters:
            assert letters == list(prediction.options)
        else:
            assert question and all(n in question + cells[place].source for n in prediction.options)
        unexplained = [option for option, reason in prediction.options.items() if not reason]
        assert unexplained == (prediction.answer if prediction.kind == "one" else [])


@each_lesson
def test_no_source_says_that_a_program_will_fail(path):
    labelled = [cell for cell in cells_of(path, "code") if label_of(cell.source)[0]]
    assert [cell.id for cell in labelled if "--no-raise-error" in cell.source] == []


@each_lesson
def test_no_exercise_is_solved_in_python(path):
    before = {cell.id: cell.source.strip() for cell in cells_of(path, "code")}
    changed = [
        s for s in steps_of(path) if "solved" in s.id and s.code.strip() != before[s.cell_id]
    ]
    assert changed
    assert [s.id for s in changed if not re.search(r"^%%?java", s.code, re.MULTILINE)] == []


@each_lesson
def test_every_program_has_something_expected_of_it(path):
    programs = [s for s in steps_of(path) if re.search(r"print(ln|f)?\(|%javarun", s.code)]
    only_compiled = [s for s in programs if re.match(r"%%javaclass( -[dc]p? \S+)*\n", s.code)]
    unchecked = [s for s in programs if not s.expected and s.id == s.cell_id]
    assert [s.id for s in unchecked if s not in only_compiled] == []


@each_page
def test_a_page_is_saved_clean(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert "widgets" not in notebook.metadata


@each_page
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https:)([^)]+)\)", prose(path))
    assert [target for target in targets if not (FOLDER / target).exists()] == []


def test_the_start_page_lists_every_lesson_and_assignment():
    text = prose(START)
    course = text.partition("## The whole course")[2]
    assert re.findall(r"\]\((\d\d-.*?)\)", course) == [path.name for path in LESSONS]
    folders = sorted(p.name for p in (FOLDER / "assignments" / "source").iterdir() if p.is_dir())
    assert re.findall(r"`(\d-\w+)`", text)[: len(folders)] == folders


def test_the_glossary_has_each_term_in_chinese():
    rows = re.findall(r"^\| (.*?) \| (.*?) \| .*\) \|$", prose(FOLDER / "glossary.ipynb"), re.M)
    assert dict(rows)["parent delegation"] == "双亲委派"
    assert [term for term, chinese in rows if not re.search("[一-鿿]", chinese)] == []
