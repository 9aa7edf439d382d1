import pytest

from jvmlab.running import program
from tests.support import Kernel


@pytest.fixture(autouse=True)
def on_the_model(monkeypatch):
    """These are the model's limits."""
    monkeypatch.setattr(program, "defaults", program.defaults._replace(engine="model"))


@pytest.fixture(scope="package")
def own_kernel(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("notebook")) as kernel:
        kernel.ok("%load_ext jvmlab\n%config Jvmlab.engine = 'model'\nimport jvmlab, sys")
        yield kernel


@pytest.fixture
def kernel(own_kernel):
    """A kernel apart from other tests, which must be as good as new afterwards."""
    own_kernel.ok("%jvmlab reset")
    limit = own_kernel.value("sys.getrecursionlimit()")
    yield own_kernel
    assert own_kernel.ok("%%javaclass --show none\nSystem.out.print(6 * 7);").stdout == "42"
    assert own_kernel.value("sys.getrecursionlimit()") == limit
