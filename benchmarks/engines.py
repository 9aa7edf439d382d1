"""Cells that need HotSpot, and the programs of a first course, beside JJava."""

import re
import subprocess
import time
from functools import partial
from pathlib import Path

from benchmarks.kernels import READING_SECONDS, TYPING_SECONDS, on_jjava, start_ours
from benchmarks.programs import three_classes
from benchmarks.row import Row, expect, medians
from jvmlab.jdk.locate import find_jdk
from tests.support import Kernel

# They are model-written. A comment `// typed: TEXT` is a line of input. None writes 1,000 times,
# since JJava sends a message for each write, and a busy client then loses some.
FIRST_COURSE = sorted(Path(__file__).with_name("first_course").glob("*.java"))
COMPUTING = ("Sieve", "EditDistance", "Queens", "WordCount")


def _without_times(output):
    return re.sub(r"(?m)^time: .*\n", "", output)


def _race(ours, jjava, folder, file, rounds):
    """Milliseconds on each side for the edited program, which must print what `java` does."""
    source = file.read_text("utf-8")
    typed = re.findall(r"// typed: (.*)", source)
    subprocess.run([find_jdk().tool("javac"), "-d", folder, file], check=True)
    by_java = subprocess.run(
        [find_jdk().tool("java"), "-cp", folder, file.stem],
        input="".join(line + "\n" for line in typed),
        cwd=folder,
        capture_output=True,
        text=True,
        check=True,
    )
    header = f"public class {file.stem} {{"

    def side(kernel, before, after, pictures):
        def run(turn):
            edited = source.replace(header, f"{header} int edit = {turn};")
            reply = kernel.converse(before + edited + after, typed, cell_id=file.stem)
            expect(reply.status, "ok")
            expect(_without_times(reply.stdout), _without_times(by_java.stdout))
            expect(sum(each["text/html"].count("<svg") for each in reply.figures), pictures)
            return reply.idle_at

        return run

    sides = (
        side(ours, "%%javaclass\n", "", 2),
        side(jjava, "", f"{file.stem}.main(new String[0]);", 0),
    )
    return medians(sides, rounds, pause=TYPING_SECONDS)


def _small_on_hotspot(kernel, edit):
    source, last_line = three_classes(edit)
    reply = kernel.ok("%%javaclass --engine hotspot\n" + source, cell_id="small")
    expect(reply.stdout.splitlines()[-1], last_line)
    expect(reply.figures[0]["text/html"].count("<svg"), 2)
    return reply.idle_at


def handover(folder):
    with start_ours(folder) as ours, Kernel(folder, name="java") as jjava:
        time.sleep(READING_SECONDS)
        sides = partial(_small_on_hotspot, ours), partial(on_jjava, jjava, three_classes)
        mine, theirs = medians(sides, rounds=17, skip=3, pause=TYPING_SECONDS)
        work = "a small cell with `--engine hotspot`"
        yield Row(work, mine, "JJava", theirs, "ms", 1.5, faster=False)

        files = [file for file in FIRST_COURSE if file.stem in COMPUTING]
        times = [_race(ours, jjava, folder, file, 7) for file in files]
        mine, theirs = (sum(side) / len(files) for side in zip(*times, strict=True))
        work = "a cell with real computation, by default, with pictures"
        yield Row(work, mine, "JJava", theirs, "ms", 1.5, faster=False)


def first_course(folder):
    with start_ours(folder) as ours, Kernel(folder, name="java") as jjava:
        time.sleep(READING_SECONDS)
        for file in FIRST_COURSE:
            mine, theirs = _race(ours, jjava, folder, file, 9)
            yield Row(f"first course: {file.stem}", mine, "JJava", theirs, "ms", 2, faster=False)
