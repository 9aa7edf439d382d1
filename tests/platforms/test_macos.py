"""The model on macOS's class library. `make macos` runs this through macos.sh."""

from contextlib import closing

import pytest

from tests.conformance.case import find
from tests.conformance.judge import Judge
from tests.conformance.test_cases import conforms
from tests.natives.test_coverage import test_no_native_method_is_forgotten as none_forgotten
from tests.platforms.course import lesson, run_lesson

# macOS has GBK in the module jdk.charsets, which this runtime lacks. Linux has it in java.base.
CASES = [case for case in find() if case.name != "library/nio-charsets"]


def test_the_library_is_that_of_a_recent_macos(kernel):
    reply = kernel.ok("""%%javaclass --engine model
        System.out.println(java.nio.file.FileSystems.getDefault().getClass());
        System.out.println(System.getProperty("os.version"));""")
    assert reply.stdout == "class sun.nio.fs.MacOSXFileSystem\n14.5\n"


def test_no_native_method_is_forgotten(jdk):
    none_forgotten(jdk, None, "default")


@pytest.fixture(scope="module")
def linux(other_jdk):
    """The same build for Linux. Both lack some modules, and the JDK's line numbers."""
    with closing(Judge(other_jdk(21), other_jdk("newest_21"))) as judge:
        yield judge


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(linux, jdk, case):
    conforms(linux, case, jdk)


def test_lesson_14(kernel):
    run_lesson(kernel, lesson(14))


@pytest.mark.parametrize(
    ("statement", "feature"),
    [
        ("java.nio.file.FileSystems.getDefault().newWatchService();", "WatchService"),
        ('System.load(System.getProperty("java.home") + "/release");', "JNI"),
    ],
)
def test_what_is_left_out_is_refused_by_name(kernel, statement, feature):
    assert f"leaves out {feature}" in kernel.fails(f"%%javaclass --engine model\n{statement}").error
