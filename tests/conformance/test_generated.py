"""Random programs behave on the model as on HotSpot. JVMLAB_RANDOM_PROGRAMS=500 runs more."""

import os

import pytest

from jvmlab.grading import hierarchies
from tests.conformance import loader_graphs, module_graphs
from tests.conformance.case import Case

SEEDS = range(int(os.environ.get("JVMLAB_RANDOM_PROGRAMS", "20")))
MODULE_SEEDS = SEEDS if "JVMLAB_RANDOM_PROGRAMS" in os.environ else range(5)  # they cost more
LEVELS = (1, 2, 3, 3, 4, 4, 4, 5, 5, 5)


def conforms(judge, case):
    verdict = judge.check(case)
    if verdict.differences:
        pytest.fail(f"{verdict}\n\n{case.source.decode()}", pytrace=False)


@pytest.mark.parametrize("seed", SEEDS)
def test_hierarchy(judge, seed):
    source = hierarchies.generate(seed, LEVELS[seed % len(LEVELS)])
    conforms(judge, Case.of(f"hierarchies/{seed}", source))


@pytest.mark.parametrize("seed", SEEDS)
def test_loader_graph(judge, seed):
    conforms(judge, loader_graphs.generate(seed))


@pytest.mark.parametrize("seed", MODULE_SEEDS)
def test_module_graph(judge, seed):
    conforms(judge, module_graphs.generate(seed))
