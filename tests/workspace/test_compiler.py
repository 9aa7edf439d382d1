"""The warm compiler gives the bytes that the `javac` command gives, head start or none."""

import subprocess
import time

import pytest

from benchmarks.programs import streams
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.javac import Compiler, Source, startup

# The erasure of an inferred `Pet & Runnable` depends on which name javac 17 met first.
PETS = """
interface Pet {}
class Cat implements Pet, Runnable { public void run() {} }
class Dog implements Runnable, Pet { public void run() {} }
class Box<T> { @SafeVarargs Box(T... all) {} }
class Crate { @SafeVarargs <T> Crate(T... all) {} }
"""
USES = [
    "Object all = java.util.Arrays.asList(new Cat(), new Dog());",
    "Object all = new Box<>(new Cat(), new Dog());",
    "Object all = new Crate(new Cat(), new Dog());",
    "java.util.function.BiFunction<Cat, Dog, Object> all = java.util.Arrays::asList;",
    "{ var either = hashCode() > 0 ? new Cat() : new Dog(); Runnable r = () -> either.run(); }",
]
PROGRAMS = [
    streams(1)[0].replace("public class", "class"),
    "class Query { java.sql.Driver driver; }",
    *(f"package p{n}; {PETS} class Use {{ {use} }}" for n, use in enumerate(USES)),
    f"{PETS} class Use {{ {USES[0]} }}",
]


@pytest.fixture(scope="module")
def compiler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiler")
    made = Compiler(lambda: folder)
    yield made
    made.stop()


def after_a_pause(compiler, text, class_path=()):
    time.sleep(0.1)  # in which it reads ahead
    return compiler.compile([Source("Cell.java", "", text)], class_path)


@pytest.mark.parametrize("text", PROGRAMS, ids=range(len(PROGRAMS)))
def test_the_bytes_are_those_of_the_command(compiler, jdk, tmp_path, text):
    (tmp_path / "Cell.java").write_text(text)
    command = [jdk.tool("javac"), "-J-XX:TieredStopAtLevel=1", "-g", "-d", "out", "Cell.java"]
    subprocess.run(command, cwd=tmp_path, check=True)
    out = tmp_path / "out"
    expected = {
        ".".join(file.relative_to(out).with_suffix("").parts): file.read_bytes()
        for file in out.rglob("*.class")
    }
    for _ in range(2):  # the second has read ahead all that the first needed
        assert {c.name: c.data for c in after_a_pause(compiler, text).classes} == expected


def test_a_head_start_sees_the_class_path_as_it_is_when_the_request_comes(compiler, tmp_path):
    use = "class Use { int n = Limit.N; }"
    assert not after_a_pause(compiler, use, [tmp_path]).ok
    for number in (1234, 4321):
        (limit,) = after_a_pause(compiler, f"interface Limit {{ int N = {number}; }}").classes
        time.sleep(0.1)
        (tmp_path / "Limit.class").write_bytes(limit.data)
        (user,) = compiler.compile([Source("Use.java", "", use)], [tmp_path]).classes
        assert number.to_bytes(2) in user.data


def test_a_helper_that_fills_its_stderr_is_not_held_up(tmp_path, monkeypatch):
    """The log of loaded classes is several times what a pipe holds."""
    monkeypatch.setattr(startup, "_FLAGS", (*startup._FLAGS, "-Xlog:class+load=debug:stderr"))
    compiler = Compiler(lambda: tmp_path)
    try:
        assert compiler.compile([Source("A.java", "", "class A {}")]).ok
    finally:
        compiler.stop()


def test_a_helper_that_dies_is_quoted(tmp_path, monkeypatch):
    monkeypatch.setattr(startup, "_FLAGS", (*startup._FLAGS, "-Xmx1k"))
    with pytest.raises(JvmlabError, match=r"(?s)failed twice: .*heap"):
        Compiler(lambda: tmp_path).compile([Source("A.java", "", "class A {}")])
