"""`jvmlab init`: copy the course into a folder."""

from pathlib import Path

from jvmlab.grading.course import copy_course
from jvmlab.running.options import Options


def run(options: Options) -> int:
    folder = Path(options.words[0])
    if kept := copy_course(folder, instructor=True).kept:
        print(f"Files that were there already have been left as they are: {len(kept)}.")
    word = f'"{folder}"' if " " in str(folder) else folder
    print(f"The course is in {folder}. Open it with: jupyter lab {word}")
    return 0
