"""Fixtures that every test may use."""

import os
import sys
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings

from jvmlab.jdk.locate import Jdk, find_jdk
from jvmlab.workspace import current
from tests.support import Kernel, skip_unless_ci

collect_ignore = ["applications", "platforms"]  # they have make targets of their own

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "deep", settings.get_profile("quick"), derandomize=False, max_examples=20_000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# Each test has a cap on its time, in pyproject.toml, and each process that it starts one on memory.
# A JVM takes a 64th of the machine's at once, so on a very large machine the cap must grow.
if sys.platform == "linux":
    import resource

    CAP = max(2 << 30, psutil.virtual_memory().total // 16)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, resource.getrlimit(resource.RLIMIT_DATA)[1]))

# nbgrader and Jupyter start programs by name, whether or not the environment is activated.
os.environ["PATH"] = str(Path(sys.executable).parent) + os.pathsep + os.environ.get("PATH", "")


@pytest.fixture(scope="session")
def jdk():
    """The JDK that jvmlab would choose."""
    return find_jdk()


@pytest.fixture(scope="session")
def other_jdk():
    """`other_jdk(21)` is the JDK in JAVA_HOME_21; likewise 8, 25 and "windows"."""

    def find(name):
        variable = f"JAVA_HOME_{name}".upper()
        if not os.environ.get(variable):
            skip_unless_ci(f"{variable} is not set")
        return Jdk.at(os.environ[variable])

    return find


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """This process's workspace, emptied, with `tmp_path` as the notebook's folder."""
    monkeypatch.chdir(tmp_path)
    current().reset()
    return current()


@pytest.fixture(scope="session")
def shared_kernel(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("notebook")) as kernel:
        kernel.ok("%load_ext jvmlab")
        yield kernel


@pytest.fixture
def kernel(shared_kernel, tmp_path):
    """A real kernel with jvmlab loaded, no classes yet, and `tmp_path` as the notebook's folder.

    Tests take turns with it. One that changes a setting puts it back; one that needs another
    environment, or kills the kernel, makes its own `Kernel`. Widgets are closed, since a
    playground that is left open redraws itself after each cell that compiles.
    """
    shared_kernel.ok(f"""
import os, jvmlab, jvmlab.widgets.panel
for _panel in list(jvmlab.widgets.panel._live):
    _panel.close()
os.chdir({str(tmp_path)!r})
%jvmlab reset""")
    return shared_kernel
