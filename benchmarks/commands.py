"""Whole commands: `jvmlab run` beside `java`, and nbgrader with and without Java to grade."""

import subprocess
import sys
from pathlib import Path

import jvmlab
from benchmarks import programs
from benchmarks.row import Row, expect, medians
from jvmlab.jdk.locate import find_jdk
from jvmlab.workspace import current
from tests import assignment

JVMLAB = [sys.executable, "-m", "jvmlab", "run"]
MAVEN = Path("/usr/share/maven/lib")


def _compiled(*sources):
    for source in sources:
        jvmlab.run(source, run=False)
    current().compiler.stop()  # it would warm itself up beside what is timed
    return ["-cp", current().classes]


def _command(words, last_line):
    def side(turn):
        done = subprocess.run(words, capture_output=True, text=True, check=True)
        expect(done.stdout.splitlines()[-1], str(last_line))

    return side


def launch(folder):
    source, last_line = programs.three_classes(4)
    words = [*_compiled(source), "Main"]
    sides = [
        _command([*launcher, *words], last_line) for launcher in (JVMLAB, [find_jdk().tool("java")])
    ]
    mine, theirs = medians(sides, rounds=15)
    yield Row("`jvmlab run` of a small program", mine, "`java`", theirs, "ms", 6, faster=False)


def engine(folder):
    """The difference between a long run and a short one, so that starting up cancels out."""
    words = [*_compiled(programs.REPEATED), "Repeated"]
    launchers = [*JVMLAB, "--max-steps", "0"], [find_jdk().tool("java"), "-Xint"]
    few, many = 1_000, 201_000
    for work, kind in [
        ("an exception, thrown and caught", "throw"),
        ("a reflective call", "invoke"),
        ("`Class.forName`", "forName"),
    ]:
        sides = [
            _command([*launcher, *words, kind, str(count)], count)
            for launcher in launchers
            for count in (few, many)
        ]
        times = [time * 1e6 / (many - few) for time in medians(sides, rounds=5)]
        mine, theirs = times[1] - times[0], times[3] - times[2]
        yield Row(work, mine, "`java -Xint`", theirs, "ns", 12, faster=False)


def classpath(folder):
    """On the jars of Debian's `maven` package. Nothing is kept from one turn to the next."""
    jars = sorted(MAVEN.glob("*.jar"))
    if not jars:
        raise SystemExit(f"There are no jars in {MAVEN}. Install Debian's package maven.")
    jdk = find_jdk()
    commands = (
        [sys.executable, "-m", "jvmlab", "classpath", *jars],
        [jdk.tool("jdeps"), "--multi-release", str(jdk.feature), "-verbose:class", *jars],
    )

    def side(words):
        def run(turn):
            done = subprocess.run(words, capture_output=True, text=True, check=True)
            expect("org.osgi.framework" in done.stdout, True)  # both find it missing

        return run

    mine, theirs = medians([side(words) for words in commands], rounds=7)
    yield Row(
        "`jvmlab classpath` on Maven's jars", mine, "`jdeps`", theirs, "ms", 0.67, faster=False
    )


def grading(folder):
    def course(root, empty):
        notebook = assignment.notebook()
        for cell in notebook.cells if empty else ():
            cell.source = "# BEGIN SOLUTION\n# END SOLUTION" if "SOLUTION" in cell.source else ""
        assignment.release(root, notebook)
        assignment.submit(root, "student", "pass" if empty else "return n + n;")

        def side(turn):
            assignment.call(root, "nbgrader", "autograde", "a1", "--force")

        return side

    roots = folder / "java", folder / "empty"
    mine, theirs = medians([course(roots[0], False), course(roots[1], True)], rounds=3)
    for root in roots:
        expect(assignment.marks(root, "student"), 2)
    yield Row("autograding one submission", mine, "empty cells", theirs, "ms", 2, faster=False)
