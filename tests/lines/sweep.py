"""The long checks of `--lines`. `make lines` names this file, and `make test` does not find it."""

import io
import shutil
from dataclasses import replace

import pytest

from jvmlab.jdk.launch import Launch
from jvmlab.trace.storage import dumps, loads
from jvmlab.views.panels.line_moments import LineMoments
from tests.conformance import case
from tests.conformance.conftest import judge  # noqa: F401
from tests.conformance.observing import LIMITS
from tests.engine.programs import program
from tests.lines import debugging

LOOPS = "".join(f"for (int i{n} = 0; i{n} < {1 + (n % 6 == 0)}; i{n}++)\n" for n in range(30))
NESTED = f"""public class Main {{ public static synchronized void main(String[] args) {{
    try {{ {LOOPS} System.out.println(i24); }} finally {{ System.out.println(); }} }} }}"""
CASES = [
    *(each for each in case.find() if case.MAIN in each.files),
    *(case.Case.of(f"random/methods-{seed}", program(seed)) for seed in range(8)),
    case.Case.of("random/nested", NESTED),
]


@pytest.fixture(scope="module")
def classes(jdk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    debugging.build(jdk, debugging.NAMES, folder)
    return folder


@pytest.mark.parametrize("name", debugging.NAMES)
def test_the_stops_are_those_of_jdi(jdk, classes, name):
    debugging.compare(jdk, classes, name)


@pytest.mark.parametrize("each", CASES, ids=lambda each: each.name)
def test_recording_changes_nothing_in_a_conformance_case(judge, each, tmp_path):  # noqa: F811
    if each.oldest_jdk > judge.jdk.feature:
        pytest.skip(f"it needs JDK {each.oldest_jdk}")
    work = tmp_path / "work"

    def run(lines):
        shutil.rmtree(work, ignore_errors=True)
        shutil.copytree(judge.prepare(each).work, work)
        launch = Launch((work / "app",), directory=work, limits=LIMITS, stdin=io.BytesIO())
        return debugging.counted(judge.jdk, replace(launch, lines=lines), "Main")

    plain, (recorded, steps) = run(False), run(True)
    if (replace(recorded, lines=None), steps) != plain:
        assert run(False) != plain, "it differs, and two runs without --lines do not"
    moments = LineMoments(loads(dumps(recorded)))
    assert all(moments.moment(step).said for step in range(moments.count))
