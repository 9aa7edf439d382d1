"""`jvmlab init`: write a student's or an instructor's copy of the course into a folder."""

from pathlib import Path

from jvmlab.grading.course import ASSIGNMENTS, SOLUTIONS, copy_course
from jvmlab.running.options import Options


def run(options: Options) -> int:
    folder = Path(options.words[0])
    if kept := copy_course(folder, options.instructor).kept:
        print(f"Files that were there already have been left as they are: {len(kept)}.")
    if options.instructor:
        print(f"The instructor's copy is in {folder}. It has the solutions: do not hand it out.")
        print(f"For Formgrader, go into {_quoted(folder / ASSIGNMENTS)} and run: jupyter lab")
        return 0
    if (folder / SOLUTIONS).is_dir():
        print(f"{folder / SOLUTIONS} is from an instructor's copy, and still has the solutions.")
    print(f"The course is in {folder}. Open it with: jupyter lab {_quoted(folder)}")
    return 0


def _quoted(folder: Path) -> str:
    return f'"{folder}"' if " " in str(folder) else str(folder)
