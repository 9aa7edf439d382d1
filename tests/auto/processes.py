"""The tests of `--engine auto` that start whole processes. `make handovers` runs them."""

import subprocess
import sys

import psutil
import pytest

import jvmlab
from tests import assignment
from tests.auto.programs import COMPUTE, KINDS, on_standby
from tests.support import Kernel, environment, wait_until


def test_a_mark_is_that_of_the_model(workspace, tmp_path):
    """Each of these cells passes by default, on HotSpot. The model cannot finish two."""
    source = assignment.notebook()
    source.cells[1:] = [
        assignment.cell(f"%%javaclass\n{cause}", f"test{number}", grade=True, locked=True, points=1)
        for number, (cause, _) in enumerate(KINDS.values())
    ]
    pinned = [not jvmlab.run(cause, engine="model").failure for cause, _ in KINDS.values()]
    assignment.release(tmp_path, source)
    as_run = (tmp_path / "source/a1/n.ipynb").read_text("utf-8")
    assert as_run.count("HotSpot ran this program") >= len(KINDS)
    assignment.submit(tmp_path, "student", None)
    assignment.call(tmp_path, "nbgrader", "autograde", "a1")
    assert assignment.marks(tmp_path, "student") == sum(pinned) == 2


@pytest.mark.parametrize("is_killed", [False, True])
def test_it_starts_when_needed_and_ends_with_the_kernel(tmp_path, is_killed):
    with Kernel(tmp_path, env={"TMPDIR": tmp_path, "TEMP": tmp_path}) as kernel:
        kernel.ok("%load_ext jvmlab")
        process = psutil.Process(kernel.value("__import__('os').getpid()"))
        kernel.ok("%%javaclass\nint n;")
        assert on_standby(process) == []
        kernel.ok("%%javaclass\n" + COMPUTE)
        (waiting,) = on_standby(process)
        if is_killed:
            process.kill()
            wait_until(lambda: not kernel.manager.is_alive())
    wait_until(lambda: not waiting.is_running() or waiting.status() == psutil.STATUS_ZOMBIE)
    wait_until(lambda: not list(tmp_path.glob("jvmlab-hotspot-*")))


def test_a_cold_cache_changes_no_count(tmp_path):
    script = """
import jvmlab
from jvmlab.running.budget import Budget
counts, is_spent = [], Budget.is_spent
def noting(budget, *given):
    counts.append((is_spent(budget, *given), budget._used))
    return counts[-1][0]
Budget.is_spent = noting
for _ in range(2):
    counts.clear()
    jvmlab.run('''System.out.printf("%tB %,.2f%n", new Date(0), 1e6);
        for (int i = 0; i < 40_000; i++) Math.abs(i);''')
    print(counts)
"""
    env = environment({"JVMLAB_CACHE_DIR": tmp_path})
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    cold, warm = done.stdout.splitlines()
    assert cold == warm and cold.count("False") > 5
