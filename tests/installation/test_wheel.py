"""The package, built and installed outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.course.lessons import play, steps_of
from tests.support import Kernel, jvmlab_command

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The wheel is built from the source archive, so a file that either lacks is missed."""
    work = tmp_path_factory.mktemp("wheel")
    leftovers = shutil.ignore_patterns(
        ".*", "__pycache__", "*.egg-info", "build", "dist", "node_modules"
    )
    shutil.copytree(CHECKOUT, work / "source", ignore=leftovers)

    def call(*words):
        done = subprocess.run(
            [sys.executable, "-m", *words], cwd=work, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr

    call("build", "--no-isolation", "--outdir", "dist", "source")
    (wheel,) = work.glob("dist/*.whl")
    call(
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--ignore-installed",
        "--prefix",
        "prefix",
        wheel,
    )
    return work / "prefix"


@pytest.fixture(scope="module")
def package(prefix):
    return next(prefix.rglob("site-packages/jvmlab"))


def files(folder):
    found = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder) for file in found if "__pycache__" not in file.parts}


def test_it_holds_every_file_of_the_package(package):
    assert files(CHECKOUT / "jvmlab") <= files(package)


def test_it_runs_the_main_job(package, tmp_path):
    with Kernel(tmp_path, {"PYTHONPATH": package.parent}) as kernel:
        kernel.ok("%load_ext jvmlab")
        assert kernel.value("__import__('jvmlab').__file__") == str(package / "__init__.py")
        reply = kernel.ok("%%javaclass\nclass A { static int n = 1; }\nSystem.out.print(A.n);")
        assert reply.stdout == "1" and reply.figures


def test_it_holds_the_course(package, tmp_path):
    done = jvmlab_command("init", "course", cwd=tmp_path, env={"PYTHONPATH": package.parent})
    assert done.returncode == 0, done.stderr
    lessons = sorted(file.name for file in (CHECKOUT / "notebooks").glob("*.ipynb"))
    assert lessons and sorted(f.name for f in (tmp_path / "course").glob("*.ipynb")) == lessons
    student = (tmp_path / "course/assignments/1-lazy/lazy.ipynb").read_text("utf-8")
    assert "// YOUR CODE HERE" in student and "SOLUTION" not in student


def test_it_holds_the_instructors_course(package, tmp_path):
    done = jvmlab_command("init", "--instructor", tmp_path, env={"PYTHONPATH": package.parent})
    assert done.returncode == 0, done.stderr
    assert files(tmp_path) == files(package / "notebooks")
    assert "SOLUTION" in (tmp_path / "assignments/source/1-lazy/lazy.ipynb").read_text("utf-8")


def test_a_lesson_finds_its_key_in_the_package(package, tmp_path):
    assert files(CHECKOUT / "notebooks/keys") == files(package / "notebooks/keys")
    with Kernel(tmp_path, {"PYTHONPATH": package.parent}) as kernel:
        for step in steps_of(package / "notebooks/15-class-paths.ipynb"):
            assert play(kernel, step)[1] == []


def test_it_installs_the_lab_extension(prefix):
    built = files(CHECKOUT / "jvmlab/labextension")
    assert built and files(prefix / "share/jupyter/labextensions/jvmlab") == built


def test_it_enables_the_server_extension(prefix):
    assert (
        '"jvmlab": true' in (prefix / "etc/jupyter/jupyter_server_config.d/jvmlab.json").read_text()
    )
