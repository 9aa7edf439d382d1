"""Cycles of initialisers and early reads, which only the model sees, outlast a hand-over."""

from dataclasses import replace

import pytest

import jvmlab
from jvmlab import views
from jvmlab.running.cycles import with_cycles
from jvmlab.trace import storage
from jvmlab.trace.events import Kind
from jvmlab.trace.reasons import Detail
from tests.auto.programs import COMPUTE

CYCLE = """
    class A { static int a = B.b + 1; }
    class B { static int b = A.a + 1; }
"""
PROGRAMS = {
    "Single": """
        class Single {
            static Single one = new Single();
            static int count = 5;
            Single() { System.out.println(count); }
        }
        System.out.println(Single.count);""",
    "A B": CYCLE + "System.out.println(A.a);",
    "Base Sub Pad": """
        class Pad { }
        class Base { static Base first = new Sub(); static String name = "base"; }
        class Sub extends Base {
            Sub() {
                System.out.println("before");
                Object pads = new Pad[1];
                String seen = name;
                System.out.println("before");
            }
        }
        System.out.println(Base.name);""",
    "Bad": """
        class Bad { static int n = size(); static String s = "";
            static int size() { return s.length(); } }
        try { Bad.n++; } catch (Error e) { e.printStackTrace(); }""",
}
SHARED = {Kind.LOAD, Kind.DEMAND, Kind.INITIALIZED, Kind.REENTER, Kind.READ}


def story(trace):
    """The events that both engines have, each with the class of its cause."""
    return [
        (e.kind, e.class_name, e.text, e.cause and trace.events[e.cause].class_name)
        for e in trace.events
        if e.kind in SHARED or (e.member == "out" and e.kind is Kind.PRINT)
    ]


def kept(trace):
    return [(e.kind, e.class_name) for e in trace.events if e.kind in (Kind.REENTER, Kind.READ)]


@pytest.mark.parametrize("names", PROGRAMS)
def test_both_engines_show_the_same(workspace, tmp_path, names):
    source = PROGRAMS[names] + COMPUTE + "class Late { static int n; } Late.n++;"
    auto, model = (jvmlab.run(source, engine=engine) for engine in ("auto", "model"))
    assert auto.engine == "hotspot" and "--engine model" not in auto.notes[0]
    storage.save(auto.trace, tmp_path / "saved.json")
    trace = storage.load(tmp_path / "saved.json")  # which checks it
    assert kept(trace) and story(trace) == story(model.trace)
    assert views.text(trace, "init") == views.text(model.trace, "init")
    assert str(auto.explain()) == str(model.explain())
    for name in names.split():
        assert str(auto.why(name)) == str(model.why(name))


@pytest.mark.parametrize(
    ("statements", "count"),
    [
        (COMPUTE + "A.a++;", 0),
        ("if (Math.random() < 2) A.a++;" + COMPUTE, 0),
        ("class Slow { static int n = A.a; static {" + COMPUTE + "} } Slow.n++;", 2),
    ],
)
def test_the_line_says_what_may_be_left_out(workspace, statements, count):
    run = jvmlab.run(CYCLE + statements)
    assert run.engine == "hotspot" and len(kept(run.trace)) == count
    assert "cycles of initialisers" in run.notes[0] and "--engine model" in run.notes[0]
    assert Detail.CYCLES in run.trace.lacks


def test_nothing_is_kept_from_a_run_that_went_another_way(workspace):
    source = CYCLE + "if (args.length > 0) A.a++; else B.b++;"
    real = jvmlab.run(source, engine="hotspot").trace
    same, other = (jvmlab.run(source, engine="model", args=a).trace for a in ([], ["x"]))
    assert kept(with_cycles(real, same)) == [(Kind.REENTER, "B"), (Kind.READ, "B")]
    assert with_cycles(real, other) == real
    assert Detail.CYCLES in with_cycles(real, replace(same, dropped=1)).lacks
