"""`jvmlab puzzles`: write a notebook of puzzles for each student."""

from pathlib import Path

from jvmlab.cli.progress import Progress
from jvmlab.grading.worksheets import write_worksheets
from jvmlab.running.options import Options


def run(options: Options) -> int:
    students, folder = options.words + options.args, Path(options.output or ".")
    with Progress("Making the puzzles"):
        paths = write_worksheets(students, folder, options.puzzles, options.level, options.seed)
    for path in paths:
        print(path)
    return 0
