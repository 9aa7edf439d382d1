"""Each program of textbook/ gets what its first line expects, and its deadlock is HotSpot's too."""

import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.exploration import compiling

HERE = Path(__file__).parent
SOURCES = {path.stem: path.read_text() for path in sorted(HERE.glob("textbook/*.java"))}
EXPECTED = {name: source.split()[2] for name, source in SOURCES.items()}


@pytest.fixture(scope="module")
def folder(jdk, tmp_path_factory):
    folder, helpers = tmp_path_factory.mktemp("textbook"), (HERE / "Helpers.java").read_text()
    compiling.compile_all(jdk, folder, {name: text + helpers for name, text in SOURCES.items()})
    return folder


@pytest.mark.parametrize("name", SOURCES)
def test_verdict(jdk, folder, name):
    found = compiling.explore(compiling.program(jdk, folder, name))
    assert (found.faults[0].kind if found.faults else found.verdict) == EXPECTED[name], found.gaps


@pytest.mark.parametrize(
    ("name", "most"),
    [("slot_waits_under_while", 40), ("parent_and_child_loaders", 8), ("loaders_keep_apart", 1)],
)
def test_orders_that_cannot_matter_are_left_out(jdk, folder, name, most):
    assert compiling.explore(compiling.program(jdk, folder, name)).schedules <= most


def test_hotspot_hangs_in_each_deadlock_once_its_order_is_forced(jdk, folder):
    """They wait side by side. A safe program, started last, shows that there was time to end."""
    names = [name for name in SOURCES if EXPECTED[name] == "deadlock"]
    java = [jdk.home / "bin" / "java", "-Xint", "-XX:+UseSerialGC", "-Dforce=true", "-cp", folder]
    with ExitStack() as cleanup:
        processes = {}
        for name in names:
            processes[name] = cleanup.enter_context(psutil.Popen([*java, f"{name}.Main"]))
            cleanup.callback(
                lambda process=processes[name]: process.poll() is None and process.kill()
            )
        subprocess.run([*java, "enum_singleton.Main"], check=True)
        time.sleep(4)  # no program pauses for as much as half of this
        assert [name for name in names if processes[name].poll() is not None] == []
