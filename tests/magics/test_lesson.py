"""Predictions and exercises, on a key of the test's own."""

import pytest

from jvmlab.grading.lessons import Prediction

KEY = """
[prediction.1]
kind = "one"
answer = ["b"]
options = { a = "Not a.", b = "" }
why = "Because."

[exercise.1]
check = 'check_output(run, "found")'
hints = ["A nudge.", "Nearly all."]
solution = "All of it."
"""
FAILS = """%%javaclass
class A { static class B { } }
System.out.print("secret");
Class.forName("A.B");"""


@pytest.fixture
def lesson(kernel, tmp_path):
    (tmp_path / "keys").mkdir()
    (tmp_path / "keys/mine.toml").write_text(KEY)
    kernel.ok("%lesson mine")
    return kernel


@pytest.mark.parametrize("answer", ["___", "", "z", "a b", "none"])
def test_nothing_is_shown_before_an_answer_and_the_cell_still_runs(lesson, answer):
    reply = lesson.ok(f"# Prediction 1: {answer}\n{FAILS}")
    assert len(reply.messages) == 1 and "Give one of these: a, b." in reply.shown
    assert lesson.ok("%%javaclass --show none\nSystem.out.print(A.class);").stdout == "class A"


@pytest.mark.parametrize(
    ("answer", "verdict"), [("B", "Right"), ("a", "Not a."), ("?", "The answer is b")]
)
def test_an_answer_brings_the_verdict_the_output_and_the_reason(lesson, answer, verdict):
    reply = lesson.ok(f"# Prediction 1: {answer}\n{FAILS}")
    assert verdict in reply.displays[0]["text/plain"] and reply.stdout == "secret"
    assert reply.displays[-1]["text/plain"] == "Because."
    lesson.fails(FAILS)  # only a cell with a label may fail without stopping Run All


@pytest.mark.parametrize("label", ["# After prediction 1", "# Exercise 1, after prediction 1"])
def test_a_later_cell_waits_for_the_prediction(lesson, label):
    cell = f"{label}\nprint('secret')\n'value'"
    assert len(lesson.ok(cell).messages) == 1
    lesson.ok("# Prediction 1: a\npass")
    reply = lesson.ok(cell)
    assert reply.stdout == "secret\n" and "value" in reply.shown


def test_a_compile_error_is_not_held_back(lesson):
    assert "nope" in lesson.fails("# Prediction 1: ___\n%%javaclass\nnope();").error
    assert lesson.ok("print(1)").stdout == "1\n"


def test_an_exercise_keeps_the_explanation_for_a_hint(lesson):
    reply = lesson.ok(f"# Exercise 1\n{FAILS}")
    assert "Not yet" in reply.shown and "ClassNotFoundException" in reply.shown
    assert "A$B" not in reply.shown and "nudge" not in reply.shown
    assert reply.displays[-1]["text/markdown"].count("<details>") == 4
    hints = [lesson.ok("%hint 1").shown for _ in range(5)]
    for hint, words in zip(hints, ["nudge", "A$B", "Nearly", "All of", "All of"], strict=True):
        assert words in hint.replace("&#36;", "$")
    assert "A$B" in lesson.run(FAILS).shown


def test_an_exercise_is_judged_by_its_own_run(lesson):
    assert "Solved" in lesson.ok('# Exercise 1\n%%javaclass\nSystem.out.print("found");').shown
    assert "Not yet" in lesson.ok("# Exercise 1\n%%javaclass\nclass OnlyCompiled { }").shown
    assert "Not yet" in lesson.fails("# Exercise 1\n%%javaclass\nnope();").shown


def test_mistakes_are_named(lesson, tmp_path):
    assert lesson.ok("# Exercise 7\nprint(1)").displays == []
    assert "Run the exercise" in lesson.fails("%hint 1").error
    assert "absent.toml" in lesson.fails("%lesson absent").error
    (tmp_path / "keys/bad.toml").write_text(KEY.replace('["b"]', '["c"]'))
    assert "not among the options" in lesson.fails("%lesson bad").error


@pytest.mark.parametrize(
    ("kind", "text", "reasons"),
    [
        ("all", "c, A", ""),
        ("all", "ａ　ｃ", ""),
        ("all", "__ac_", ""),
        ("all", "a and b", "bc"),
        ("all", "none", "ac"),
        ("order", "a -> c", ""),
        ("order", "c a", "a"),
        ("order", "a b c", "b"),
        ("order", "a", "c"),
        ("order", "a c c", "c"),
    ],
)
def test_the_verdict_gives_the_reason_for_what_was_misjudged(kind, text, reasons):
    prediction = Prediction(kind, ["a", "c"], {x: f"<{x}>" for x in "abc"}, "")
    verdict = prediction.verdict(prediction.read(text))
    assert "".join(x for x in "abc" if f"<{x}>" in verdict) == reasons
    assert ("✓" in verdict) == (not reasons)


def test_terminal_runs_the_jdks_tools_in_the_working_folder(kernel):
    kernel.ok("%%javaclass -d 'my lib.jar'\npublic class Lib { }")
    assert "Lib.class" in kernel.ok("%terminal jar tf 'my lib.jar'").stdout
    assert "The exit code is 1." in kernel.ok("%terminal jar tf absent.jar").stdout
    assert "ls is neither" in kernel.fails("%terminal ls").error
    assert "Usage" in kernel.fails("%terminal").error
