"""Run All, as a student does it."""

import nbformat

from tests.course.lessons import LESSONS, play, steps_of


def lesson(number):
    return next(path for path in LESSONS if path.name.startswith(f"{number:02}-"))


def run_lesson(kernel, path, times=1):
    """Each time it must do what its text says."""
    kernel.ok("%reset -f")
    faults = [
        f"run {turn + 1}, {step.id}: {fault}"
        for turn in range(times)
        for step in steps_of(path)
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
