"""The runs of a search share a JVM's classes, and no program can tell."""

import subprocess
from dataclasses import replace

import pytest

from jvmlab.engine import heap
from jvmlab.exploration.policies import AtRandom, Policy, Replay
from jvmlab.exploration.reuse import Reuse
from jvmlab.exploration.runs import Runs
from jvmlab.exploration.scheduler import Rules
from tests.exploration import compiling
from tests.exploration.test_textbook import HERE, SOURCES

# In each, one order of the two threads loads `Late`, and the other finds out whether it is loaded.
EITHER = """
class Late { void zzFirst() {} void zzSecond() {} }
class Other { void zzSecond() {} void zzFirst() {} }
class Main {
    static final AtomicInteger first = new AtomicInteger();
    public static void main(String[] args) throws Exception {
        Threads.run(() -> first.compareAndSet(0, 1), () -> first.compareAndSet(0, 2));
        if (first.get() == 1) { %s } else { %s }
        System.out.print(first.get());
    }
}
"""
BYTES = 'Main.class.getResourceAsStream("Late.class").readAllBytes()'
COUNT = "java.lang.management.ManagementFactory.getClassLoadingMXBean().getLoadedClassCount()"
BITS = 'Class.forName("java.util.BitSet", false, null);'
TELLING = {
    "defines": ("new Late();", f"java.lang.invoke.MethodHandles.lookup().defineClass({BYTES});"),
    "counts": ("new Late();", f"int n = {COUNT}; new Late(); assert {COUNT} > n;"),
    "counts_the_jdks": (BITS, f"int n = {COUNT}; {BITS} assert {COUNT} > n;"),
}
OTHERS = {
    "copies": ('new Definer().define("javax.net.SocketFactory");', ""),
    "lists": ("new Late();", "System.out.print(Other.class.getDeclaredMethods()[0]);"),
    "memory": ("new Late();", "System.gc(); System.out.print(Runtime.getRuntime().freeMemory());"),
    "version": ("", "System.out.print(Main.class.getPackage().getImplementationVersion());"),
    "random": ("System.out.print(UUID.randomUUID());",) * 2,
    "garbage": ("Object[] cycle = {null, new byte[10 << 20]}; cycle[0] = cycle;",) * 2,
}


@pytest.fixture(scope="module")
def folder(jdk, tmp_path_factory):
    folder, helpers = tmp_path_factory.mktemp("reuse"), (HERE / "Helpers.java").read_text()
    sources = SOURCES | {name: EITHER % parts for name, parts in (TELLING | OTHERS).items()}
    compiling.compile_all(jdk, folder, {name: text + helpers for name, text in sources.items()})
    return folder


def outputs(program):
    found = compiling.explore(program)
    assert found.verdict == "safe", found
    return sorted(each.stdout for each in found.outcomes)


@pytest.mark.parametrize("name", SOURCES)
def test_a_run_after_other_schedules_is_like_one_in_a_new_jvm(jdk, folder, name):
    program, rules = compiling.program(jdk, folder, name), Rules(is_rehearsal=True, most_steps=900)
    shared, apart = Runs(program), Runs(program, Reuse.NONE)
    for seed in range(6):
        runs = [each.attempt(AtRandom(seed), rules, None) for each in (shared, apart)]
        assert [bool(run.vm.reused) for run in runs] == [seed > 0, False]
        assert compiling.all_of(runs[0]) == compiling.all_of(runs[1])


@pytest.mark.parametrize("name", TELLING)
def test_a_program_that_could_tell_only_in_a_late_schedule_cannot(jdk, folder, name):
    assert outputs(compiling.program(jdk, folder, name)) == ["1", "2"]


@pytest.mark.parametrize("name", ["lists", "memory"])
def test_what_earlier_runs_loaded_changes_no_output(jdk, folder, name):
    program = compiling.program(jdk, folder, name)
    outcomes = compiling.explore(program).outcomes
    assert len(outcomes) == 2
    for each in outcomes:
        assert Runs(program).attempt(Replay(each.schedule), Rules(), None).stdout == each.stdout


def test_a_package_keeps_what_its_jars_manifest_says(jdk, folder, tmp_path):
    (tmp_path / "manifest").write_text("Implementation-Version: v\n")
    jar, program = tmp_path / "app.jar", compiling.program(jdk, folder, "version")
    words = ["cfm", jar, tmp_path / "manifest", "-C", folder, "version"]
    subprocess.run([jdk.tool("jar"), *words], check=True)
    launch = replace(program.launch, class_path=(jar,))
    assert outputs(replace(program, launch=launch)) == ["1", "v2"]


def test_secure_random_gives_each_schedule_the_same_bytes(jdk, folder):
    one, other = outputs(compiling.program(jdk, folder, "random"))
    assert (one[:-1], len(one)) == (other[:-1], 37)


def test_the_garbage_of_earlier_runs_is_collected_before_there_is_much(jdk, folder, monkeypatch):
    collections = []
    monkeypatch.setattr(heap.gc, "collect", collections.append)
    runs = Runs(compiling.program(jdk, folder, "garbage"))
    monkeypatch.setattr(heap, "_heaps", type(heap._heaps)())  # without those of other tests
    for collected in (False, False, False, False, True):
        heap.free_dead_heaps()
        assert bool(collections) == collected
        runs.attempt(Policy(), Rules(is_rehearsal=True), None)


def test_a_program_with_its_own_copy_of_a_jdk_class_shares_nothing(jdk, folder):
    """Whether the copy breaks a loader constraint depends on whether the original is loaded."""
    runs = Runs(compiling.program(jdk, folder, "copies"))
    for _ in range(2):
        run = runs.attempt(Policy(), Rules(is_rehearsal=True), None)
        assert (run.stdout, run.vm.reused) == ("1", Reuse.NONE)
