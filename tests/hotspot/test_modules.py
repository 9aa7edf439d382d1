"""A program's modules and layers are recorded, and behave as they do without us."""

import subprocess
import zipfile
from pathlib import Path

import pytest

from jvmlab.jdk.launch import AddedReads, Launch
from jvmlab.trace import storage
from jvmlab.trace.events import Kind, Trigger
from jvmlab.trace.modules import Directive, Edge, ModuleId, ModuleKind, Relation, Requirement
from jvmlab.trace.queries import init_order, printed
from jvmlab.trace.reasons import Fault
from jvmlab.trace.record import APP, Ending
from tests.hotspot.conftest import Program

SOURCES = {
    "app/module-info.java": "module app { requires transitive lib; uses Runnable; }",
    "app/app/Main.java": """package app;
import java.lang.invoke.*; import java.lang.module.*; import java.nio.file.*; import java.util.*;
    public class Main {
        static class Late {}
        public static void main(String[] args) throws Exception {
            Module app = Main.class.getModule();
            ModuleLayer boot = ModuleLayer.boot();
            System.out.println(boot.findModule("java.instrument") + " " + boot.modules().size());
            System.out.println(boot.configuration().modules().size());
            MethodHandles.lookup().defineClass(
                app.getResourceAsStream("app/Main$Late.class").readAllBytes());
            System.out.println(app.canRead(ClassLoader.getSystemClassLoader().getUnnamedModule()));
            try { new loose.Loose.Plain(); } catch (Error e) { System.out.println(e.getClass()); }
            try { lib.Open.class.getDeclaredField("secret").setAccessible(true); }
            catch (RuntimeException e) { }
            lib.Open.openTo(app);
            new Late();
            java.lang.reflect.Proxy.newProxyInstance(
                app.getClassLoader(), new Class<?>[] {Runnable.class}, (p, m, a) -> null);
            var found = boot.configuration().resolve(
                ModuleFinder.of(Path.of("plugins")), ModuleFinder.of(), Set.of("plugin"));
            var made = ModuleLayer.defineModulesWithOneLoader(found, List.of(boot), null);
            made.addReads(made.layer().findModule("plugin").get(), app);
            for (Runnable each : ServiceLoader.load(made.layer(), Runnable.class)) each.run();
        }
    }""",
    "lib/module-info.java": "module lib { exports lib to app, plugin; }",
    "lib/lib/Open.java": """package lib;
    public class Open {
        private static int secret;
        public static void openTo(Module other) { Open.class.getModule().addOpens("lib", other); }
    }""",
    "plugin/module-info.java": "open module plugin { provides Runnable with plugin.Job; }",
    "plugin/plugin/Job.java": """package plugin;
    public class Job implements Runnable {
        public void run() { new Error().printStackTrace(); }
    }""",
}
LOOSE = """package loose;
import java.lang.instrument.*; import java.lang.module.*;
import java.nio.file.*; import java.util.*;
public class Loose implements ClassFileTransformer {
    public static class Plain {}
    static Instrumentation tools;
    public static void premain(String none, Instrumentation given) {
        (tools = given).addTransformer(new Loose(), true);
    }
    public byte[] transform(
        ClassLoader l, String name, Class<?> c, java.security.ProtectionDomain d, byte[] bytes
    ) {
        if (name.equals("plugin/Job")) System.out.println(new String(bytes).contains("jvmlab"));
        return null;
    }
    public static void main(String[] args) throws Exception {
        ModuleLayer boot = ModuleLayer.boot();
        var found = boot.configuration().resolve(
            ModuleFinder.of(Path.of("plugins")), ModuleFinder.of(), Set.of("plugin"));
        Module plugin = boot.defineModulesWithManyLoaders(found, null).findModule("plugin").get();
        tools.retransformClasses(Class.forName("plugin.Job", true, plugin.getClassLoader()));
        tools.redefineModule(plugin, Set.of(), Map.of(), Map.of(), Set.of(List.class), Map.of());
    }
}"""
APP_, LIB = ModuleId("app", APP), ModuleId("lib", APP)


@pytest.fixture(scope="module")
def folder(jdk, tmp_path_factory):
    root = tmp_path_factory.mktemp("modules")
    for name, text in {**SOURCES, "../Loose.java": LOOSE}.items():
        (root / "src" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "src" / name).write_text(text)
    modules = "--module-source-path src -m app,lib,plugin --add-reads app=ALL-UNNAMED -cp loose"
    for words in ("-d loose Loose.java", f"-d mods {modules} --module-version 1.5"):
        subprocess.run([jdk.tool("javac"), *words.split()], cwd=root, check=True)
    (root / "plugins").mkdir()
    (root / "mods" / "plugin").rename(root / "plugins" / "plugin")
    with zipfile.ZipFile(root / "agent.jar", "w") as jar:
        manifest = "Premain-Class: loose.Loose\nCan-Retransform-Classes: true\n"
        jar.writestr("META-INF/MANIFEST.MF", manifest)
    return root


def run(folder, jdk, main="app.Main", **changes):
    launch = Launch((folder / "loose",), directory=folder, module_path=(Path("mods"),))
    return Program(launch).run(jdk=jdk, main=main, **{"main_module": "app", **changes})


def of_kind(trace, kind):
    return [event for event in trace.events if event.kind is kind]


@pytest.mark.parametrize("rewrite", [True, False])
def test_layers_modules_and_grants(folder, each_jdk, rewrite):
    trace = run(folder, each_jdk, rewrite=rewrite)
    command = [each_jdk.tool("java"), "-p", "mods", "-cp", "loose", "-m", "app/app.Main"]
    plain = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    assert (printed(trace), printed(trace, "err")) == (plain.stdout, plain.stderr)
    assert "false\nclass java.lang.IllegalAccessError" in plain.stdout
    assert storage.loads(storage.dumps(trace)) == trace

    graph = trace.modules
    boot, layer = graph.layers
    assert (graph.main, graph.path) == ("app", (str(folder / "mods"),))
    assert "java.base" in boot.jdk and "java.instrument" not in boot.jdk
    app, lib = boot.modules
    assert (app.reads, app.declaration.version) == ((ModuleId("java.base", 0), LIB), "1.5")
    assert app.declaration.requires[1] == Requirement("lib", transitive=True)
    assert lib.declaration.exports == (Directive("lib", ("app", "plugin")),)
    assert lib.declaration.location == str(folder / "mods" / "lib")
    (plugin,) = layer.modules
    assert (layer.parents, plugin.declaration.kind) == ((0,), ModuleKind.OPEN)
    assert [(e.subject, e.at.line) for e in of_kind(trace, Kind.LAYER)] == [("1", 22)]
    assert [event.edge for event in of_kind(trace, Kind.GRANT)] == [
        Edge(Relation.OPENS, LIB, APP_, "lib"),
        Edge(Relation.READS, ModuleId("plugin", plugin.loader), APP_),
    ]
    assert init_order(trace) == ["app.Main", "lib.Open", "app.Main$Late", "plugin.Job"]
    if rewrite:
        (failure,), (denial,) = of_kind(trace, Kind.FAIL), of_kind(trace, Kind.DENY)
        names = [trace.classes[each].name for each in (failure.class_id, failure.related)]
        assert (failure.reason, names) == (Fault.NOT_READ, ["app.Main", "loose.Loose$Plain"])
        assert (denial.via, denial.at.line) == ("Field.setAccessible", 14)
        triggers = [event.trigger for event in of_kind(trace, Kind.DEMAND)]
        assert triggers == [Trigger.MAIN, Trigger.INVOKESTATIC, Trigger.NEW, Trigger.REFLECTION]


def test_a_layer_made_from_the_class_path_under_another_agent(folder, each_jdk):
    changes = {"module_path": (), "main_module": None, "agents": ("agent.jar",)}
    trace = run(folder, each_jdk, "loose.Loose", **changes)
    assert (printed(trace), printed(trace, "err")) == ("false\nfalse\n", "")
    assert [len(layer.modules) for layer in trace.modules.layers] == [0, 1]
    assert [event.edge.subject for event in of_kind(trace, Kind.GRANT)] == ["java.util.List"]


def test_options_are_edges(folder, jdk):
    trace = run(folder, jdk, add_reads=(AddedReads.read("app=ALL-UNNAMED"),))
    assert trace.modules.options == (Edge(Relation.READS, ModuleId("app"), ModuleId()),)
    assert "loose.Loose$Plain" in init_order(trace)


def test_a_run_with_no_modules_has_no_graph(program):
    assert program("").run().modules is None


def test_a_boot_layer_that_cannot_be_made(folder, each_jdk):
    trace = run(folder, each_jdk, module_path=(Path("mods/app"),))
    outcome = trace.outcome
    assert (outcome.ending, outcome.exit_code) == (Ending.LAUNCH_FAILED, 1)
    assert str(outcome.exception) == (
        "java.lang.module.FindException: Module lib not found, required by app"
    )
    assert printed(trace).startswith("Error occurred during initialization of boot layer\n")
    assert (trace.modules.layers, trace.modules.main) == ((), "app")
