"""Answers put into the student's copy, run in one kernel, and scored by nbgrader's own rule."""

import nbformat
import pytest
from nbgrader.utils import determine_grade

from jvmlab.grading.handouts import for_student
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
from tests.support import Kernel

# What the text says that each faulty program does.
SYMPTOMS = {
    "plugins-old": "Speller has started",
    "till-old": "cash 0, opened 0",
    "price-old": "tax 20, gross 200",
    "payment-old": "null",
    "host-old": "1. *Hello*\n2. *Hello*",
    "safe-old": "<p>HELLO</p>\nswordfish",
    "catalog-old": "[], although shop has class Brotli",
    "clock-symptom": "static listeners",
    "mailer-symptom": "Mailer.work",
    "printer-symptom": "static FIELDS",
    "archive-old": "NoSuchMethodError",
}
SAMPLE = ASSIGNMENTS if EVERY else ["7-classpath"]


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("answers"), {"NBGRADER_EXECUTION": "autograde"}) as kernel:
        kernel.ok("%load_ext jvmlab")
        yield kernel


def run_solved(kernel, notebook):
    kernel.ok("%reset -f\n%jvmlab reset")
    for name, cell in cells_of(notebook).items():
        if cell.cell_type == "code":
            reply = kernel.ok(cell.source, name)
            assert SYMPTOMS.get(name, "") in reply.stdout + reply.shown


def failures(kernel, tests):
    """The message of each of these test cells that does not earn its marks."""
    messages = []
    for name, cell in tests.items():
        reply = kernel.run(cell.source, name)
        cell.outputs = [nbformat.v4.output_from_msg(message) for message in reply.messages]
        score, most = determine_grade(cell)
        if score < most:
            messages.append(reply.error)
    return messages


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_there_are_ten_answers_and_each_part_has_right_and_wrong_ones(assignment):
    answers, parts = answers_to(assignment), solutions(read(SOURCE / assignment))
    assert len(answers) >= 10
    assert {(a.part, a.right) for a in answers} == {(p, r) for p in parts for r in (True, False)}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_solution_passes(grader, assignment):
    run_solved(grader, read(SOURCE / assignment))


@pytest.mark.parametrize("assignment", SAMPLE)
def test_only_right_answers_get_full_marks(grader, assignment, subtests):
    """Each part's last answer stays in the kernel, and may cost the later parts nothing."""
    notebook = read(SOURCE / assignment)
    students = cells_of(for_student(read(SOURCE / assignment)))
    run_solved(grader, notebook)
    for answer in answers_to(assignment):
        with subtests.test(f"{answer.part}: {answer.title}"):
            grader.ok("for name in ('VaultLoader', 'ModLoader'): globals().pop(name, None);")
            grader.ok(answer.put_into(students[answer.part].source), answer.part)
            own = {n: c for n, c in marked(notebook).items() if n.startswith(f"{answer.part}-")}
            told = failures(grader, own)
            assert bool(told) != answer.right, told
            assert all(message.startswith("Failed") for message in told), told
            seen_alone = any(message.startswith("Failed:") for message in told)
            assert seen_alone == (not answer.right and not answer.only_hidden), told


@pytest.mark.parametrize("assignment", SAMPLE)
def test_a_student_with_no_instructor_can_check_the_work(assignment, tmp_path):
    """With pictures, the notebook's own settings, and no nbgrader."""
    copy, solved = for_student(read(SOURCE / assignment)), solutions(read(SOURCE / assignment))
    code = {name: cell for name, cell in cells_of(copy).items() if cell.cell_type == "code"}
    with Kernel(tmp_path) as kernel:
        for name, cell in code.items():
            if name in marked(copy):
                assert kernel.fails(cell.source, name).error.startswith("Failed: ")
            else:
                may_fail = "raises-exception" in cell.metadata.get("tags", [])
                (kernel.run if may_fail else kernel.ok)(cell.source, name)
        for name, cell in code.items():
            reply = kernel.ok(solved.get(name, cell.source), name)
            assert ("Passed: " in reply.stdout) == (name in marked(copy))
        assert kernel.value("get_ipython().config.Jvmlab.engine") == "model"
