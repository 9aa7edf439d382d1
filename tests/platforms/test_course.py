"""Every lesson and assignment, twice in one kernel. `make platforms-course` runs it on each."""

import pytest

from tests.course.lessons import FOLDER, LESSONS, START
from tests.platforms.course import run_assignment, run_lesson
from tests.support import Kernel

ASSIGNMENTS = sorted(FOLDER.glob("assignments/source/[0-9]*/*.ipynb"))


@pytest.mark.parametrize("path", [START, *LESSONS], ids=lambda path: path.stem)
def test_lesson(kernel, path):
    run_lesson(kernel, path, times=2)


@pytest.mark.parametrize("path", ASSIGNMENTS, ids=lambda path: path.parent.name)
def test_assignment(tmp_path, path):
    with Kernel(tmp_path) as kernel:  # its own, since an assignment changes settings
        run_assignment(kernel, path, times=2)
