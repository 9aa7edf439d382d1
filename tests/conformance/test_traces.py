"""Both engines tell the same story of a program, and the agent changes nothing that it does.

JVMLAB_ALL_CASES=1 runs every case and many random programs, in place of this sample.
"""

import os
from functools import partial

import pytest

from jvmlab import hotspot
from jvmlab.grading import hierarchies
from jvmlab.running import model
from jvmlab.trace import validity
from tests.conformance import loader_graphs, module_graphs, parity
from tests.conformance.case import Case, find
from tests.conformance.observing import on_engine

SAMPLE = {
    "init/default-method-interfaces",
    "invoke/hidden-classes",
    "language/stack-overflow",
    "layers/controller",
    "library/io-serialization-errors",
    "linking/selection-fails",
    "linking/verify-error",
    "loaders/delegation-order",
    "loaders/one-name-twice-in-a-hierarchy",
    "loaders/unloading",
    "modules/missing-module",
    "modules/module-reads-class-path",
    "modules/own-contents",
    "threads/executor-futures",
}
EVERYTHING = bool(os.environ.get("JVMLAB_ALL_CASES"))
SEEDS = range(100) if EVERYTHING else range(7, 10)
CASES = [
    *(case for case in find() if EVERYTHING or case.name in SAMPLE),
    *(Case.of(f"hierarchies/{n}", hierarchies.generate(n, 1 + n % 5)) for n in SEEDS),
    *map(loader_graphs.generate, SEEDS),
    *map(module_graphs.generate, range(0, 100, 5) if EVERYTHING else [65]),
]
# What may differ, and why. docs/hotspot.md tells users of each.
UNTOLD = ("failures",)  # an error in reflection or a method handle, or of which HotSpot says little
ORDER = ("output",)  # HotSpot's order of a class's methods is that of their addresses
EXCUSED = {
    "invoke/bootstrap-methods": UNTOLD,
    "invoke/lookup-errors": UNTOLD,
    "linking/abstract-method-by-reflection": UNTOLD,
    "linking/constraints-on-lambdas-and-handles": UNTOLD,
    "linking/old-class-verified": UNTOLD,
    "loaders/odd-names": UNTOLD,
    "library/reflect-call-errors": ORDER,
    "library/reflect-the-library": ORDER,
}


def observe(run_main, jdk, built):
    traces = []

    def keeping(*arguments):
        traces.append(run_main(*arguments))
        return traces[0]

    return on_engine(keeping, jdk, built.work, built.own), traces[0]


def test_the_sample_exists():
    assert SAMPLE | set(EXCUSED) <= {case.name for case in find()}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_both_engines_give_the_same_trace(judge, case):
    if judge.jdk.feature < case.oldest_jdk:
        pytest.skip(f"needs JDK {case.oldest_jdk}")
    built, excused = judge.prepare(case), EXCUSED.get(case.name, ())
    seen, real = observe(partial(hotspot.run_main, time_limit=60), judge.jdk, built)
    validity.check(real)
    order = sorted if case.concurrent else list
    if "output" not in excused:
        assert seen.output == built.expected.output
    assert order(seen.init) == order(built.expected.init)
    assert sorted(seen.load) == sorted(built.expected.load)
    judging = partial(hotspot.run_main, time_limit=60, rewrite=False)  # as --check runs it
    if EVERYTHING or case.name.startswith("loaders/"):
        untouched = on_engine(judging, judge.jdk, built.work, built.own)
        assert "output" in excused or untouched.output == built.expected.output
        assert order(untouched.init) == order(built.expected.init)
    _, modelled = observe(model.run_main, judge.jdk, built)
    assert bool(parity.initializations(real)) == bool(built.expected.init)
    for aspect in parity.ASPECTS:
        if aspect.__name__ not in excused:
            assert order(parity.told(aspect, real)) == order(parity.told(aspect, modelled))
