"""In a search of schedules, a case runs in a JVM that is reused just as it does in a new one.

JVMLAB_ALL_CASES=1 runs every case, in place of a sample.
"""

import os

import pytest

from jvmlab.exploration.policies import Policy
from jvmlab.exploration.runs import Program, Runs
from jvmlab.exploration.scheduler import Rules
from tests.conformance.case import find
from tests.conformance.observing import launching
from tests.exploration.compiling import all_of

# These name two modules in an order that changes from one new JVM to the next, on HotSpot too.
VARYING = {"modules/split-package-concealed", "modules/split-package-exported"}
EVERY = 1 if os.environ.get("JVMLAB_ALL_CASES") else 16
CASES = [case for case in find() if case.name not in VARYING][::EVERY]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_second_run_is_like_the_first(judge, case):
    if judge.jdk.feature < case.oldest_jdk:
        pytest.skip(f"needs JDK {case.oldest_jdk}")
    rules = Rules(is_rehearsal=True, most_steps=10_000, most_accesses=300_000)
    with launching(judge.prepare(case).work) as launch:
        runs = Runs(Program(judge.jdk, *launch))
        first, second = (all_of(runs.attempt(Policy(), rules, 150_000_000)) for _ in range(2))
    assert second == first
