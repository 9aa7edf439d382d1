"""Which engine runs a program under `--engine auto`."""

import pytest

import jvmlab
from jvmlab import views
from jvmlab.running import handover
from jvmlab.running.arguments import OptionError, parse_line
from jvmlab.running.execution import with_engine
from jvmlab.running.options import Command, Options
from tests.auto.programs import COMPUTE

STAYS = {
    "small": "System.out.println(6 * 7);",
    "only prints": "for (int i = 0; i < 5000; i++) System.out.println(i);",
    "a seed from the clock": "new Random(System.nanoTime()).nextInt();",
    "time stamps": "java.time.LocalDateTime.now(); java.time.LocalDateTime.now();",
    "times a sleep": "long t = System.nanoTime(); Thread.sleep(50); t -= System.nanoTime();",
    "has slept": "Thread.sleep(60_000);" + COMPUTE,
    "threads": "new Thread().start();" + COMPUTE,
    "threads, later": COMPUTE + "Late.go(); class Late { static void go() { new Timer(true); } }",
    "threads that time": "System.nanoTime(); System.nanoTime(); new Thread().start();",
    "endless recursion": "static int f(int n) { return f(n + 1) + f(n + 2); } f(0);",
    "many loaders": """
        for (int i = 0; i < 150; i++) {
            URL[] path = {new File("notebook-classes").toURI().toURL()};
            new URLClassLoader(path, null).loadClass("Snippet").getDeclaredMethods();
        }""",
    "the JDK's start": """
        java.security.Security.getProviders();
        ServiceLoader.load(java.sql.Driver.class).stream().count();
        System.out.printf("%tB %,.2f%n", new Date(0), 1e6);""",
}
LEAVES = {
    "an Instant": "java.time.Instant.now(); java.time.Instant.now();",
    "a parallel stream": "java.util.stream.IntStream.range(0, 9_000_000).parallel().sum();",
    "many small arrays": "int[][] pairs = new int[3_000_000][2];",
    "in an initialiser": "class Table { static int n; static {" + COMPUTE + "} } Table.n++;",
    "deep in a recursion": "static void f(int n) { if (n > 0) f(n - 1); else {"
    + COMPUTE
    + "} } f(5000);",
}


@pytest.mark.parametrize("name", STAYS)
def test_it_stays_on_the_model(workspace, name):
    run = jvmlab.run(STAYS[name])
    assert run.engine == "model"
    assert run.exit_code == (name == "endless recursion")
    assert ["For real times" in note for note in run.notes] == [True] * (
        name == "threads that time"
    )


@pytest.mark.parametrize("name", LEAVES)
def test_it_is_handed_over(workspace, name):
    run = jvmlab.run(LEAVES[name])
    assert (run.engine, run.failure) == ("hotspot", None)


@pytest.mark.parametrize(
    ("line", "engine"),
    [
        ("", "auto"),
        ("--leaks --show threads --no-explore --time-limit 3", "auto"),
        *((line, "model") for line in ("--layout jdk8", "--explore", "--lines", "--check")),
        *((line, "model") for line in ("--schedule 0", "--schedule 3:1", "--max-depth 50")),
        *((line, "model") for line in ("--max-steps 0", "--max-steps 150000000")),
        *((line, "model") for line in ("--show init,statics", "--show steps")),
        *((line, "hotspot") for line in ("-Xss8m", "-XX:+UseSerialGC", "--show startup")),
    ],
)
def test_options_choose(line, engine):
    options, notes = with_engine(parse_line(Command.JAVACLASS, line, Options()))
    assert (options.engine, len(notes)) == (engine, engine == "hotspot")


def test_a_setting_chooses_as_an_option_does():
    assert with_engine(Options(max_steps=10_000_000))[0].engine == "model"


@pytest.mark.parametrize("line", ["--shwo init", "-Xmxlots", "-Xss8m --lines", "-Xlog:class+load"])
def test_a_slip_is_not_passed_to_java(line):
    with pytest.raises(OptionError):
        parse_line(Command.JAVACLASS, line, Options())


def test_why_and_the_picture_are_the_same_on_both(workspace):
    source = """
        class Animal { static int legs; }
        class Dog extends Animal { static int tails = 1; }
        class Cat extends Animal { static int lives = 9; }
        class Bee { static final int WINGS = 4; static int hives = 1; }
        class Ant { static int hills = 1; }
        Dog[] pack = new Dog[Bee.WINGS];
        System.out.println(Dog.legs + Cat.legs + (args.length > 0 ? Ant.hills : 0));
    """
    auto, model = (jvmlab.run(source + COMPUTE, engine=engine) for engine in ("auto", "model"))
    assert (auto.engine, model.engine) == ("hotspot", "model")
    assert (auto.init_order, auto.load_order) == (model.init_order, model.load_order)
    assert views.text(auto.trace, "init") == views.text(model.trace, "init")
    for name in ("Animal", "Dog", "Cat", "Bee", "Ant"):
        assert str(auto.why(name)) == str(model.why(name))


def test_an_endless_loop_ends_with_its_line(workspace, monkeypatch):
    monkeypatch.setattr(handover, "TIME_LIMIT", 3)
    monkeypatch.setattr(handover, "_LEAST_TIME", 3)
    run = jvmlab.run('System.out.println("once");\nint n = 0;\nwhile (true) n++;')
    assert (run.engine, run.stdout) == ("hotspot", "once\n")
    assert "stopped after 3 s" in run.failure and "line 3" in run.failure


def test_endless_output_ends_with_its_line(workspace):
    run = jvmlab.run(COMPUTE + '\nwhile (true) System.out.println("again");', max_output=6000)
    assert (run.engine, run.stdout) == ("hotspot", "again\n" * 1000)
    assert "--max-output" in run.failure and "line 2" in run.failure


def test_it_stays_if_hotspot_cannot_run_it(workspace):
    run = jvmlab.run(COMPUTE + "System.out.print(sum);", args=["\0"])
    assert (run.engine, run.stdout) == ("model", "8999994")
