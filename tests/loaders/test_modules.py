"""What conformance cases cannot show of modules: the trace, the options, and what is kept."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import jvmlab
from jvmlab.common.errors import JvmlabError
from jvmlab.engine import session
from jvmlab.jdk import boot_layer
from jvmlab.jdk.launch import Launch
from jvmlab.loaders import resolver, start
from jvmlab.running.model import run_main
from jvmlab.trace import validity
from jvmlab.trace.events import Kind
from jvmlab.trace.modules import Edge, ModuleId, Relation
from jvmlab.trace.reasons import Fault, Miss, Unrepeatable
from jvmlab.trace.record import APP, Ending
from tests.conformance.case import CASES, Case
from tests.conformance.observing import on_engine

TWO = """module lib { exports lib; }
package lib;
public class Counter { public static int count; }
module app { requires lib; }
package app;
"""


def built(judge, name):
    return judge.prepare(Case.read(CASES / f"{name}.script"))


def traced(judge, name):
    traces = []

    def keeping(*arguments):
        traces.append(run_main(*arguments))
        return traces[0]

    case = built(judge, name)
    on_engine(keeping, judge.jdk, case.work, case.own)
    validity.check(traces[0])
    return traces[0]


def events(trace, kind):
    return [event for event in trace.events if event.kind is kind]


def test_the_default_layer_is_the_one_that_the_jdk_resolves(jdk):
    vm = start(jdk, Launch(add_modules=("ALL-DEFAULT",)))
    assert resolver.resolve(vm).jdk == boot_layer.default_layer(vm.image).jdk


def test_a_trace_has_the_boot_layer_the_failures_and_the_grants(judge):
    trace = traced(judge, "modules/not-read")
    (boot,) = trace.modules.layers
    assert "java.sql" in boot.jdk and "java.net.http" not in boot.jdk
    reads = {each.declaration.name: [m.name for m in each.reads] for each in boot.modules}
    assert reads == {"app": ["java.base"], "lib": ["java.base"]}
    reasons = [event.reason for event in events(trace, Kind.FAIL)]
    assert reasons == [Fault.NOT_READ, Fault.NOT_READ, Fault.FAILED_BEFORE]
    (grant,) = events(trace, Kind.GRANT)
    assert grant.edge == Edge(Relation.READS, ModuleId("app", APP), ModuleId("lib", APP))


def test_a_trace_has_each_layer_with_its_parents(judge):
    trace = traced(judge, "layers/services-across-layers")
    assert [layer.parents for layer in trace.modules.layers] == [(), (0,), (0,), (1, 2)]
    assert [event.subject for event in events(trace, Kind.LAYER)] == ["1", "2", "3"]
    assert not [each for each in events(trace, Kind.MISS) if each.reason is Miss.NO_PROVIDER]


def test_the_classes_of_a_layer_are_unloaded(judge):
    trace = traced(judge, "layers/unloaded")
    assert "first.First" in [event.class_name for event in events(trace, Kind.UNLOAD)]


def test_a_boot_layer_that_cannot_be_made_is_the_runs_exception(judge):
    trace = traced(judge, "modules/missing-module")
    assert trace.outcome.ending is Ending.LAUNCH_FAILED
    assert trace.outcome.exception.type == "java.lang.module.FindException"
    assert (trace.modules.layers, trace.modules.main) == ((), "app")


def test_the_main_class_of_a_trace_may_come_from_the_descriptor(judge):
    assert traced(judge, "modules/modular-jar").main_class == "app.Main"


def test_a_kept_resolution_is_used_only_while_the_path_is_the_same(
    judge, jdk, tmp_path, monkeypatch
):
    shutil.copytree(built(judge, "modules/not-exported").work, tmp_path, dirs_exist_ok=True)
    launch = Launch(directory=tmp_path, module_path=(Path("mods"),), main_module="app")
    lib, runs, run_resolver = tmp_path / "mods/lib", [], resolver._run_resolver
    monkeypatch.setattr(resolver, "_run_resolver", lambda vm: runs.append(1) or run_resolver(vm))

    def info():
        with session.running(vm := start(jdk, launch)):
            return resolver.resolve(vm).info("lib")

    first = info()
    (lib / "lib/Secret.class").write_bytes(b"edited")
    assert info() == first and not first.exports and len(runs) == 1
    shutil.copy(tmp_path / "before/lib/module-info.class", lib)
    assert info().exports == {"lib": []}
    (lib / "more").mkdir()
    (lib / "more/note.txt").touch()
    assert info().packages == ("lib", "more")
    shutil.make_archive(str(lib), "zip", lib)
    (tmp_path / "mods/lib.zip").rename(tmp_path / "mods/lib.jar")
    assert "Two versions of module lib" in resolver.resolve(start(jdk, launch)).message
    shutil.rmtree(lib)
    assert resolver.resolve(start(jdk, launch)).own["lib"].location.endswith("lib.jar")
    missing = resolver.resolve(start(jdk, replace(launch, add_modules=("other",))))
    assert missing.message == "Module other not found"
    assert resolver._idle[0].heap.size_at_rest() < 50_000  # or Python collects after every cell


@pytest.mark.usefixtures("workspace")
class TestInCells:
    def test_a_run_with_no_modules_resolves_nothing(self, monkeypatch):
        monkeypatch.setattr("jvmlab.loaders.boot.resolve", pytest.fail)
        run = jvmlab.run("System.out.print(String.class.getModule());", engine="model")
        assert (run.stdout, run.trace.modules) == ("module java.base", None)

    def test_the_options_reach_both_engines(self):
        source = """Module me = Snippet.class.getModule(), owner = lib.Counter.class.getModule();
            Module sql = Class.forName("java.sql.Date").getModule();
            System.out.print(me.canRead(sql) + " " + owner.isOpen("lib", me));"""
        jvmlab.run(TWO + source, destination="mods")
        run = jvmlab.run_class(
            module="app/app.Snippet",
            module_path="mods",
            add_modules="java.sql",
            add_reads="app=java.sql",
            add_opens="lib/lib=app",
            check=True,
        )
        assert run.stdout == "true true" and run.comparison.agree

    def test_a_race_in_a_module_is_found(self):
        source = """Thread other = new Thread(() -> lib.Counter.count++);
            other.start(); lib.Counter.count++; other.join();"""
        faults = jvmlab.run(TWO + source, explore=True).exploration.faults
        assert [fault.kind for fault in faults] == ["race"]

    def test_a_search_does_not_call_a_race_with_add_exports_safe(self):
        source = """Module me = Snippet.class.getModule(), base = Object.class.getModule();
            Thread other = new Thread(() -> me.addExports("app", base));
            other.start(); System.out.print(me.isExported("app", base)); other.join();"""
        assert jvmlab.run(TWO + source, explore=True).exploration.verdict == "unfinished"

    def test_lines_are_recorded_in_a_module(self):
        run = jvmlab.run(TWO + "int a = 1;\nlib.Counter.count = a;", lines=True)
        assert len(run.trace.lines.steps) > 2

    @pytest.mark.parametrize(("name", "is_open"), [("rot", True), ("zip", False)])
    def test_an_order_of_providers_that_java_leaves_open_is_noted(self, name, is_open):
        source = "".join(
            f"module {each} {{ provides Runnable with {each}.Task; }}\npackage {each};\n"
            "public class Task implements Runnable { public void run() { } }\n"
            for each in ("morse", name)  # the first two have one bucket of a hash map
        )
        source += "module app { uses Runnable; }\npackage app;\n"
        source += "for (Runnable each : ServiceLoader.load(Runnable.class)) each.run();"
        run = jvmlab.run(source, engine="model")
        assert (Unrepeatable.SET_ORDER in run.trace.unrepeatable) is is_open

    def test_the_layout_of_jdk_8_has_no_modules(self):
        with pytest.raises(JvmlabError, match="JDK 8 had no modules"):
            jvmlab.run("int x;", layout="jdk8", add_modules="java.sql")
