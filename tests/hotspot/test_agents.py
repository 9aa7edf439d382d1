"""The program's own agents: what they do is recorded and explained, and happens as without us."""

import subprocess
import zipfile
from contextlib import closing

import pytest

import jvmlab
from jvmlab import views
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.launch import Launch
from jvmlab.trace import storage
from jvmlab.trace.differences import Aspect
from jvmlab.trace.events import Kind, Stage, Trigger
from jvmlab.trace.queries import init_order, printed
from jvmlab.trace.record import Ending
from jvmlab.views.explanations import explain, why
from jvmlab.views.sentences import sentence
from tests.conformance.case import Case
from tests.hotspot.conftest import IMPORTS, Program
from tests.test_docs import ROOT, examples

MANIFEST = "Premain-Class: Agent\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n"
AGENT = """import java.lang.instrument.*;
public class Agent {
    public static Instrumentation tools;
    public static void premain(String options, Instrumentation given) { tools = given; }
}"""

# A class, in two versions, and what is in the way of a redefinition from one to the other.
PAIRS = {
    "Grows": ("{ int a; }", "{ int a; long b; }", "The field long b is added."),
    "Shrinks": ("{ void f(int n) {} }", "{}", "The method void f(int) is removed."),
    "Retyped": ("{ int a; }", "{ long a; }", "The field int a becomes long a."),
    "Swaps": (
        "{ int a, b; }",
        "{ int b, a; }",
        "order of the fields changes from (a, b) to (b, a)",
    ),
    "Heir": ("{}", "extends Thread {}", "from java.lang.Object to java.lang.Thread."),
    "Marked": ("{}", "implements Cloneable {}", "from none to java.lang.Cloneable."),
    "Locks": ("{ void f() {} }", "{ synchronized void f() {} }", "from none to synchronized."),
    "Lambda": ("{ void f() {} }", "{ void f() { Runnable r = () -> {}; } }", "of each lambda"),
    "Nests": ("{ void f() {} }", "{ void f() { new Object() {}; } }", "from none to Nests$1."),
    "Starts": ("{}", "{ static { new Object(); } }", "The static initialiser is added."),
    "Stops": ("{ static { new Object(); } }", "{}", "The static initialiser is removed."),
    "Builds": ("{}", "{ Builds(int n) {} }", "The constructor () becomes (int)."),
}
COUNTER = """class Counter { static int n = %d; static final int K = %d;
    static void same() { System.out.println("same" + n); }
    static void tick() { System.out.println("%s " + ++n); } }"""
MAIN = """import java.lang.instrument.*;
public class Main {
    static byte[] file(String folder, String name) throws Exception {
        return Files.readAllBytes(Path.of(folder, "app", name + ".class"));
    }
    static void redefine(Class<?> type, byte[] bytes) throws Exception {
        try { Agent.tools.redefineClasses(new ClassDefinition(type, bytes)); }
        catch (Throwable e) { System.out.println(e); }
    }
    public static void main(String[] names) throws Exception {
        Counter.tick();
        redefine(Counter.class, file("../new", "Counter"));
        Counter.tick();
        Agent.tools.retransformClasses(Counter.class);
        Counter.tick();
        for (String name : names) redefine(Class.forName(name), file("../new", name));
        redefine(Counter.class, file("../new", "Grows"));
        redefine(Counter.class, new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9});
        var swapper = new Swapper();
        Agent.tools.addTransformer(swapper, true);
        Plain.say();
        Agent.tools.removeTransformer(swapper);
        Agent.tools.retransformClasses(Plain.class);
        Plain.say();
        Agent.tools.addTransformer(swapper, true);
        Agent.tools.retransformClasses(Plain.class);
        Plain.say();
        new Unlucky();
        Itself.run();
    }
}
class Unlucky {}
class Swapper implements ClassFileTransformer {
    public byte[] transform(
        ClassLoader l, String name, Class<?> c, java.security.ProtectionDomain d, byte[] bytes
    ) {
        if (name.equals("Unlucky")) {
            var error = new IllegalStateException("no luck");
            error.printStackTrace(System.out);
            throw error;
        }
        if (!name.equals("Plain")) return null;
        if (c == null) System.out.println(bytes.length);
        try { return Main.file("../new", name); } catch (Exception e) { return null; }
    }
}
class Plain { static void say() { System.out.println("%s"); } }
class Itself { static void run() throws Exception {%s
    Main.redefine(Itself.class, Main.file("../new", "Itself"));
    System.out.println("still the old code"); } }
"""


@pytest.fixture(scope="module")
def folder(builder, tmp_path_factory):
    root = tmp_path_factory.mktemp("agents")
    for number, name in enumerate(("old", "new")):
        classes = "\n".join(f"class {each} {pair[number]}" for each, pair in PAIRS.items())
        main = MAIN % (name, "\n\nint[] moved = {1, 2, 3};" * number)
        agent = AGENT.partition("\n")[2].replace("public class", "class")
        counter = COUNTER % (10 * number, number, name)
        builder.build(
            Case.of("test", f"{IMPORTS}{main}\n{agent}\n{counter}\n{classes}"), root / name
        )
    with closing(zipfile.ZipFile(root / "old" / "agent.jar", "w")) as jar:
        jar.writestr("META-INF/MANIFEST.MF", MANIFEST)
    return root / "old"


@pytest.fixture(scope="module")
def trace(folder, each_jdk):
    launch = Launch(class_path=(folder / "app",), directory=folder, agents=("agent.jar",))
    return Program(launch).run(*PAIRS, jdk=each_jdk)


def events(trace, kind, name):
    return [event for event in trace.events if (event.kind, event.class_name) == (kind, name)]


def test_the_program_does_what_it_does_without_us(trace, folder, each_jdk):
    command = [each_jdk.tool("java"), "-javaagent:agent.jar", "-cp", "app", "Main", *PAIRS]
    plain = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert printed(trace) == plain.stdout
    assert printed(trace, "err") == plain.stderr
    assert plain.stdout.count("UnsupportedOperationException") == len(PAIRS)
    assert storage.loads(storage.dumps(trace)) == trace


def test_a_redefined_class_is_the_same_class(trace):
    first, second = events(trace, Kind.REDEFINE, "Counter")
    assert (first.trigger, second.trigger) == (Trigger.REDEFINE, Trigger.RETRANSFORM)
    assert first.class_id == events(trace, Kind.LOAD, "Counter")[0].class_id
    assert [(each.aspect, each.member) for each in first.differences] == [
        (Aspect.CONSTANT, "K"),
        (Aspect.CODE, "tick"),
        (Aspect.CODE, "<clinit>"),
    ]
    assert (first.at.line, second.differences, init_order(trace).count("Counter")) == (7, (), 1)
    said = str(why(trace, "Counter"))
    assert "is still the same class of loader app" in said and "does not run" in said
    assert "The new class file is that of Grows" in said and "ClassFormatError" in said
    assert "redefined twice: same class, statics kept" in views.text(trace, "loaders")
    assert "not initialised again" in views.text(trace, "init", only="Counter")
    assert events(trace, Kind.DEMAND, "Agent")[0].trigger is Trigger.AGENT


def test_each_refusal_names_the_difference(trace):
    for name, (_, _, expected) in PAIRS.items():
        (refusal,) = events(trace, Kind.FAIL, name)
        assert refusal.stage is Stage.REDEFINITION
        assert expected in str(why(trace, name))
    assert "The field long b is added." in str(explain(trace))


def test_transformations_are_recorded_with_their_transformer(trace):
    at_load, later = events(trace, Kind.TRANSFORM, "Plain")
    assert at_load.class_id == later.class_id == events(trace, Kind.LOAD, "Plain")[0].class_id
    assert sentence(trace, trace.events.index(at_load)) == (
        "The transformer Swapper changes the class file of Plain. "
        "The method void say() has new code."
    )
    undone, redone = events(trace, Kind.REDEFINE, "Plain")
    assert undone.differences == redone.differences == later.differences
    assert "Swapper throws IllegalStateException: no luck for Unlucky" in str(explain(trace))


def test_a_running_method_keeps_its_old_lines(trace):
    (last,) = (event for event in trace.events if event.text == "still the old code\n")
    assert (last.at.line, last.at.version, last.at.operand) == (50, 0, "PrintStream.println")


GREETER = """public class Greeter {
    public static void greet() { System.out.println("%s"); }
}"""
SWAP = """import java.lang.instrument.*; import java.nio.file.*;
Greeter.greet();
byte[] bytes = Files.readAllBytes(Path.of("v2/Greeter.class"));
Agent.tools.redefineClasses(new ClassDefinition(Greeter.class, bytes));
Greeter.greet();"""


def test_in_cells(workspace):
    jvmlab.run(AGENT, destination="agent.jar")
    jvmlab.run(GREETER % "hello")
    jvmlab.run(GREETER % "goodbye", destination="v2")
    with pytest.raises(JvmlabError, match="Premain-Class: NAME"):
        jvmlab.run(SWAP, agents="agent.jar")

    workspace.write_resource("META-INF/MANIFEST.MF", b"Premain-Class: Agent\n", "agent.jar")
    outcome = jvmlab.run(SWAP, agents="agent.jar", engine="model").trace.outcome
    assert (outcome.ending, outcome.left_out) == (Ending.UNSUPPORTED, "agents")
    run = jvmlab.run(SWAP, agents="agent.jar", engine="hotspot")
    assert "`Can-Redefine-Classes: true`" in str(explain(run.trace))

    workspace.write_resource("META-INF/MANIFEST.MF", MANIFEST.encode(), "agent.jar")
    run = jvmlab.run(SWAP, agents=["agent.jar=a=b"], engine="hotspot")
    prints = (event for event in run.trace.events if event.kind is Kind.PRINT)
    quoted = [views.words.source_line(run.trace, event.at) for event in prints]
    assert run.stdout == "hello\ngoodbye\n" and "hello" in quoted[0] and "goodbye" in quoted[-1]


def test_the_manuals_example(kernel):
    *building, last = examples(ROOT / "docs" / "agents.md")
    for cell in building:
        kernel.ok(cell)
    assert kernel.ok(last).stdout == "old 1\nnew 2\n"
