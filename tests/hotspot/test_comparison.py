"""What `--check` calls a disagreement, and what it puts down to chance."""

from dataclasses import replace

import pytest

import jvmlab
from jvmlab.trace.events import Event, Failure, Kind, Location
from jvmlab.trace.record import APP, ClassInfo, Ending, Outcome, Trace
from jvmlab.views.comparison import compare

HERE = Location(0, "main", "([Ljava/lang/String;)V", 0, "invokevirtual", 1)
FINISHED = Outcome(Ending.FINISHED)
STOPPED = Outcome(Ending.LIMIT, 1, "Stopped.")


def run(out="", err="", init="AB", load="AB", outcome=FINISHED, starts=None):
    events = [Event(Kind.LOAD, class_id="AB".index(name)) for name in load]
    events += [Event(Kind.INITIALIZE, class_id="AB".index(name)) for name in init]
    events += [Event(Kind.PRINT, member="out", text=out), Event(Kind.PRINT, member="err", text=err)]
    if starts:
        events.append(Event(Kind.START, at=HERE, other_thread=1))
    classes = (ClassInfo("A", APP), ClassInfo("B", APP))
    return Trace(tuple(events), (), classes, ("main", starts or ""), outcome=outcome)


def agreed(comparison):
    return comparison.agree and " agree " in str(comparison)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Main$A@1b6d3586 [I@4554617c [LA;@74a1448", "Main$A@7ad041f3 [I@251a69d7 [LA;@7344699f"),
        ("of loader 'a' @1540e19d)", "of loader 'a' @677327b6)"),
        ("Main$$Lambda$1/0x0000000800c00a08@1f", "Main$$Lambda$14/0x00007f8fac000c10@2e"),
        ("Main$$Lambda/0x000000002e040420", "Main$$Lambda/0x00007f3f70000c10"),
        ("Thread[#21,Thread-0,5,main]", "Thread[#30,Thread-0,5,main]"),
        ("jdk.proxy1.$Proxy0", "jdk.proxy2.$Proxy3"),
        ("a\r\n", "a\n"),
        ("Package p in both module a and module b", "Package p in both module b and module a"),
        (
            "Exception: Modules a and b export package p",
            "Exception: Modules b and a export package p",
        ),
    ],
)
def test_arbitrary_names_do_not_count(ours, theirs):
    assert agreed(compare(run(ours), run(theirs)))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"out": "a\nc\n"}, 'the output, at line 2:\n  model:   "b"\n  HotSpot: "c"'),
        ({"out": "a\n"}, "HotSpot: (nothing more)"),
        ({"out": "a\nb"}, '"b (and a line end)"'),
        ({"out": "b\na\n"}, "at line 1"),
        ({"err": "x"}, "the error output"),
        ({"init": "BA"}, "the initialisation order, at class 1"),
        ({"load": "A"}, "the load order, at class 2"),
        ({"outcome": Outcome(Ending.EXIT, 3)}, "HotSpot: exit code 3"),
        ({"outcome": STOPPED}, "HotSpot: did not end. Stopped."),
    ],
)
def test_the_first_difference_is_named(change, words):
    comparison = compare(run("a\nb\n"), run(**{"out": "a\nb\n", **change}))
    assert not comparison.agree
    assert words in str(comparison)


@pytest.mark.parametrize(
    ("ours", "theirs"), [("a@abc.com", "a@def.com"), ("0x12345678", "0x12345679")]
)
def test_what_only_resembles_an_address_counts(ours, theirs):
    assert not compare(run(ours), run(theirs)).agree


def test_a_long_line_is_shown_around_the_difference():
    message = str(compare(run("x" * 5000 + "ours"), run("x" * 5000 + "theirs")))
    assert "xours" in message and "xtheirs" in message and len(message) < 500


def test_only_the_programs_frames_count():
    ours = "E\n\tat java.base/java.util.X.y(X.java:1)\n\tat Main.main(Main.java:3)\n\t... 1 more\n"
    assert agreed(compare(run(err=ours), run(err="E\n\tat Main.main(Main.java:3)\n")))
    assert not compare(run(err=ours), run(err="E\n\tat Main.main(Main.java:4)\n")).agree


def test_threads_may_interleave():
    model = run("a\nb\n", starts="worker")
    reordered = compare(model, run("b\na\n", init="BA", starts="worker"))
    assert agreed(reordered) and "order between threads" in str(reordered)
    raced = compare(model, run("a\nc\n", starts="worker"))
    assert raced.agree and "cannot be compared" in str(raced) and "line 2" in str(raced)


def test_the_jdks_own_threads_excuse_nothing():
    assert not compare(run("a"), run("b", starts="Cleaner-0")).agree


def test_the_clock_excuses_a_difference():
    model = replace(run("1"), unrepeatable=("the clock", "unseeded randomness"))
    comparison = compare(model, run("2"))
    assert comparison.agree
    assert "cannot be compared: the program read the clock and unseeded randomness" in str(
        comparison
    )
    assert agreed(compare(model, run("1")))


def test_endless_runs_are_compared_as_far_as_both_went():
    assert agreed(compare(run("1\n2", outcome=STOPPED), run("1\n22\n3\n", outcome=STOPPED)))
    assert not compare(run("1\n2\n", outcome=STOPPED), run("1\n3\n", outcome=STOPPED)).agree


def test_a_refusal_is_no_agreement():
    comparison = compare(run(outcome=Outcome(Ending.UNSUPPORTED, 1, "No AWT.")), run())
    assert not comparison.agree and "No AWT." in str(comparison)


def test_the_depth_of_a_stack_overflow_is_free():
    overflow = Outcome(Ending.FINISHED, 1, exception=Failure("java.lang.StackOverflowError"))
    frame = "\tat Main.f(Main.java:2)\n"
    assert agreed(compare(*(run(err=frame * n, outcome=overflow) for n in (1024, 1019))))
    counted = compare(run("900", outcome=overflow), run("12000", outcome=overflow))
    assert counted.agree and "ran out of stack" in str(counted)


def test_only_what_the_verifier_loads_may_come_in_another_order(workspace):
    model = jvmlab.run(
        """class Pet {} class Puppy extends Pet {} class Lost extends Error {} class Late {}
        class Main {
            static Pet adopt() { return new Puppy(); }
            public static void main(String[] args) { try { new Late(); } catch (Lost e) {} }
        }""",
        engine="model",
    ).trace
    names = {"Main", "Pet", "Puppy", "Lost", "Late"}
    ids = {info.name: number for number, info in enumerate(model.classes) if info.name in names}

    def against(order):
        loads = tuple(Event(Kind.LOAD, class_id=ids[name]) for name in order.split())
        others = tuple(event for event in model.events if event.kind is Kind.INITIALIZE)
        return compare(model, replace(model, events=loads + others))

    assert agreed(against("Main Lost Pet Puppy Late"))
    other = against("Main Pet Puppy Lost Late")
    assert agreed(other) and "in which the verifier" in str(other)
    assert not against("Main Lost Pet Late Puppy").agree
    assert not against("Main Lost Pet Late").agree
