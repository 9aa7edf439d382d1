"""The agent rewrites the program's classes, and the program does what it does without that."""

import os
import shutil
import subprocess
import zipfile

import pytest

from jvmlab.hotspot import agent, assembly, records
from jvmlab.trace import storage
from jvmlab.trace.events import Kind, Trigger
from jvmlab.trace.queries import init_order, load_order, printed


def plain(built, jdk, *options):
    command = [jdk.tool("java"), *options, "-cp", built.launch.class_path[0], "Main"]
    return subprocess.run(command, cwd=built.launch.directory, capture_output=True, text=True)


def same_as_plain(built, jdk, *options):
    trace, expected = built.run(jdk=jdk, java_options=options), plain(built, jdk, *options)
    assert (printed(trace, "out"), printed(trace, "err")) == (expected.stdout, expected.stderr)
    assert (trace.outcome.exit_code, expected.returncode) == (0, 0)
    return trace


def demands(trace):
    events = (event for event in trace.events if event.kind is Kind.DEMAND)
    return {event.class_name: (event.trigger, event.at and event.at.line) for event in events}


def test_serial_versions_stack_traces_and_loaders_that_look_closely(program, each_jdk):
    built = program(
        """for (Class<?> c : List.of(Bare.class, Set1.class, Heir.class, Mark.class))
            System.out.println(ObjectStreamClass.lookup(c).getSerialVersionUID());
        System.out.println(Class.forName("Bare", true, new Strict()).getDeclaredMethods().length);
        try { new Strict().loadClass("Nobody"); } catch (Exception e) { e.printStackTrace(); }
        try { new Bad(); } catch (Error e) { e.printStackTrace(); }
        System.out.println(new Lookalike().loadClass("Bare"));
        System.out.println(Object.class.getModule().canRead(Main.class.getModule()));""",
        """class Bare implements Serializable {}
        class Set1 implements Serializable { static int n = 1; }
        class Heir extends Set1 {}
        interface Mark extends Serializable {}
        class Bad { static { String text = null; text.length(); } }
        class Lookalike { Class<?> loadClass(String name) { return new Late().getClass(); } }
        class Late {}
        class Strict extends ClassLoader {
            Strict() { super(null); }
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                System.out.println("asked for " + name);
                switch (name.length()) {
                    case 3: case 5: case 7: return null;
                    case 4: break;
                    default: return super.loadClass(name);
                }
                switch (name) { case "Aa": return null; case "zzzz": return null; }
                try {
                    byte[] bytes = Files.readAllBytes(Path.of("app", name + ".class"));
                    return defineClass(new String(name == "" ? "" : name), bytes, 0, bytes.length);
                } catch (IOException e) { throw new ClassNotFoundException(name); }
            }
        }""",
    )
    trace = same_as_plain(built, each_jdk)
    assert "asked for Bare" in printed(trace) and "Bad.<clinit>" in printed(trace, "err")
    assert init_order(trace).count("Bare") == 2
    load = [e for e in trace.events if e.kind is Kind.LOAD and e.class_name == "Bare"][-1]
    assert (load.at.method, load.at.instruction, load.at.line) == ("loadClass", "invokevirtual", 27)
    assert demands(trace)["Late"] == (Trigger.NEW, 13)


@pytest.mark.parametrize("rewrite", [True, False])
def test_a_class_that_is_first_used_on_a_full_stack(program, each_jdk, rewrite):
    trace = program(
        "Diver.dive();",
        """class Deep {}
        class Diver {
            static void dive() { try { dive(); } catch (StackOverflowError e) { new Deep(); } }
        }""",
    ).run(jdk=each_jdk, rewrite=rewrite)
    assert load_order(trace) == init_order(trace) == ["Main", "Diver", "Deep"]
    # The JVM says so if one of the JDK's classes is loaded with no room to call the transformer.
    said = printed(trace, "err").splitlines()
    assert [line for line in said if not (rewrite and "ASSERTION FAILED" in line)] == []


SPY = """
class Leaf { static int size() { return 1; } }
class Outer { public static class Spy implements java.lang.instrument.ClassFileTransformer {
    static java.lang.instrument.Instrumentation tools;
    public static void premain(String late, java.lang.instrument.Instrumentation given) {
        (tools = given).addTransformer(new Spy(), late != null);
    }
    public byte[] transform(
        ClassLoader l, String name, Class<?> c, java.security.ProtectionDomain d, byte[] bytes
    ) {
        if ("Leaf".equals(name) && c == null)
            System.out.println(Arrays.hashCode(bytes));
        return null;
    }
} }"""


def spy_jar(folder):
    with zipfile.ZipFile(folder / "spy.jar", "w") as jar:
        powers = "Can-Redefine-Classes: true\nCan-Retransform-Classes: true\n"
        jar.writestr("META-INF/MANIFEST.MF", f"Premain-Class: Outer$Spy\n{powers}")
    return folder / "spy.jar"


@pytest.mark.parametrize("option", ["", "=late"], ids=["earlier", "later"])
def test_another_agent_sees_the_real_bytes_and_may_redefine(program, each_jdk, tmp_path, option):
    built = program(
        """int before = Leaf.size();
        byte[] bytes = Files.readAllBytes(Path.of("app", "Leaf.class"));
        var again = new java.lang.instrument.ClassDefinition(Leaf.class, bytes);
        Outer.Spy.tools.redefineClasses(again);
        Outer.Spy.tools.retransformClasses(Leaf.class);
        System.out.println(before + Leaf.size());""",
        SPY,
    )
    trace = same_as_plain(built, each_jdk, f"-javaagent:{spy_jar(tmp_path)}{option}")
    assert len(printed(trace).split()) == 2
    assert demands(trace)["Leaf"] == (Trigger.INVOKESTATIC, 1)


def test_a_later_agent_may_move_the_instructions(program, tmp_path):
    """It swaps the two statements of Mover.go."""
    built = program(
        "Mover.go();",
        """class Root {} class Leaf extends Root {}
        class Mover { static void go() { { int n = 5; } new Leaf(); } }
        class Outer { public static class Spy implements java.lang.instrument.ClassFileTransformer {
            public static void premain(String none, java.lang.instrument.Instrumentation given) {
                given.addTransformer(new Spy(), true);
            }
            public byte[] transform(
                ClassLoader l, String name, Class<?> c, java.security.ProtectionDomain d, byte[] b
            ) {
                if (!name.equals("Mover")) return null;
                int at = new String(b, 0).indexOf("\\010\\073\\273");
                System.arraycopy(b, at + 2, b, at, 8);
                b[at + 8] = 8; b[at + 9] = 073;
                System.out.print("moved");
                return b;
            }
        } }""",
    )
    trace = built.run(java_options=(f"-javaagent:{spy_jar(tmp_path)}",))
    leaf = next(e for e in trace.events if e.kind is Kind.DEMAND and e.class_name == "Leaf")
    assert (printed(trace), leaf.trigger, leaf.at.offset) == ("moved", Trigger.NEW, 0)
    assert demands(trace)["Root"] == (Trigger.SUPERCLASS, 3)


def test_a_signed_jar_keeps_its_signers(program, jdk):
    built = program(
        """var loader = new URLClassLoader(new URL[] {Path.of("s.jar").toUri().toURL()}, null);
        System.out.println(Class.forName("Leaf", true, loader).getSigners().length);""",
        "class Leaf {}",
    )
    work, store = built.launch.directory, ["-keystore", "keys", "-storepass", "secret"]
    with zipfile.ZipFile(work / "s.jar", "w") as jar:
        jar.write(work / "app" / "Leaf.class", "Leaf.class")
    for tool, *words in (
        ("keytool", "-genkeypair", "-keyalg", "EC", "-alias", "a", "-dname", "CN=a"),
        ("jarsigner", "s.jar", "a"),
    ):
        subprocess.run([jdk.tool(tool), *store, *words], cwd=work, check=True, capture_output=True)
    trace = built.run()
    assert (printed(trace), init_order(trace)) == ("1\n", ["Main", "Leaf"])


@pytest.fixture
def recorded(program, jdk, tmp_path):
    """A program, a folder, and the options that record it there."""
    built = program(
        """new Leaf(); System.out.println(ClassLoader.getSystemResource("META-INF/MANIFEST.MF"));
        if (Boolean.getBoolean("stay")) Thread.sleep(60_000);""",
        "class Leaf {}",
    )
    (folder := tmp_path / "notes, kept").mkdir()
    return built, folder, agent.install(jdk, folder)


def test_an_agent_that_is_given_twice_notes_once(recorded, jdk):
    built, folder, options = recorded
    assert plain(built, jdk, *options, options[0]).stdout == "null\n"
    (files,) = records.recorded(folder)
    trace = assembly.trace_of(files)
    assert (init_order(trace), printed(trace)) == (["Main", "Leaf"], "null\n")
    assert (trace.main_class, trace.java_version) == ("Main", jdk.version)


def test_a_renamed_agent_lets_the_program_run(recorded, jdk):
    built, folder, options = recorded
    shutil.move(folder / agent.JAR, folder / "other.jar")
    done = plain(built, jdk, *(option.replace(agent.JAR, "other.jar") for option in options))
    assert (done.returncode, records.recorded(folder)) == (0, [])


def test_an_old_jvm_runs_unrecorded(recorded, other_jdk):
    _, folder, options = recorded
    done = subprocess.run([other_jdk(8).tool("java"), options[0], "-version"], capture_output=True)
    assert (done.returncode, records.recorded(folder)) == (0, [])


def test_a_killed_jvm_leaves_its_trace_and_none_of_its_secrets(recorded, jdk):
    built, folder, options = recorded
    words = "-Dstay=true", "-Dpassword=swordfish", "-cp", built.launch.class_path[0], "Main"
    command = [jdk.tool("java"), *options, *words, "swordfish"]
    environment = {**os.environ, "TOKEN": "swordfish"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as java:
        java.stdout.readline()
        java.kill()
    (files,) = records.recorded(folder)
    trace = assembly.trace_of(files)
    assert demands(trace) == {"Main": (Trigger.MAIN, None), "Leaf": (Trigger.NEW, 1)}
    assert "swordfish" not in storage.dumps(trace) + files.notes.read_text("utf-8")
    whole = files.notes.read_bytes()
    for size in range(whole.index(b"launching"), len(whole), 97):  # as a full disk leaves it
        files.notes.write_bytes(whole[:size])
        assert load_order(assembly.trace_of(files)) in ([], ["Main"], ["Main", "Leaf"])
