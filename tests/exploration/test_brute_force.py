"""A sample of the comparison that `make schedules` makes in full."""

import pytest

from tests.exploration import comparison
from tests.exploration.random_programs import FIRST_WITH_LIBRARY, FIRST_WITH_RELEASES

SEEDS = [*range(20), *range(FIRST_WITH_LIBRARY, FIRST_WITH_LIBRARY + 10)]
SEEDS += range(FIRST_WITH_RELEASES, FIRST_WITH_RELEASES + 15)


@pytest.fixture(scope="module")
def folder(jdk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("random")
    comparison.compile_seeds(jdk, folder, SEEDS)
    return folder


def test_the_search_finds_what_brute_force_finds(jdk, folder):
    found = [comparison.compare(jdk, folder, seed) for seed in SEEDS]
    kinds = {fault.kind for each in found for fault in each.faults}
    assert kinds == {"deadlock", "race"}
    assert any(each.verdict == "safe" and len(each.outcomes) > 1 for each in found)
