import pytest

from jvmlab.hotspot import standby


@pytest.fixture(scope="package", autouse=True)
def no_jvm_is_left():
    yield
    standby.end()
