"""Run All, as a student does it."""

import nbformat

from jvmlab.jdk.image import image_of
from jvmlab.jdk.locate import find_jdk
from tests.course.lessons import LESSONS, play, steps_of


def lesson(number):
    return next(path for path in LESSONS if path.name.startswith(f"{number:02}-"))


def run_lesson(kernel, path, times=1):
    """Each time it must do what its text says."""
    kernel.ok("%reset -f\n%config Jvmlab.explain = True")  # lesson 3 turns it off
    # The runtime that has macOS's class library lacks javac's module, which one cell uses.
    has_javac = image_of(find_jdk().home).class_file("com/sun/source/tree/Tree") is not None
    faults = [
        f"run {turn + 1}, {step.id}: {fault}"
        for turn in range(times)
        for step in steps_of(path)
        if has_javac or "com.sun.source" not in step.code
        for fault in play(kernel, step)[1]
    ]
    assert not faults, "\n".join(faults)


def run_assignment(kernel, path, times=1):
    """It has the instructor's answers, so every cell must pass, the hidden tests too."""
    kernel.ok("%reset -f")
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    replies = [(cell.id, kernel.run(cell.source, cell.id)) for cell in cells * times]
    faults = [f"{name}: {r.error}{r.stderr}" for name, r in replies if r.status != "ok" or r.stderr]
    assert cells and not faults, "\n".join(faults)
