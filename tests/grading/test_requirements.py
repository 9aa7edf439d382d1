import pytest

import jvmlab
from jvmlab.grading import WrongAnswer, check_succeeds, requirement

SECRET = "4711"


def told(action, **options):
    with pytest.raises(WrongAnswer) as wrong, requirement("It adds.", **options):
        action()
    return str(wrong.value)


def java(source, **options):
    return lambda: check_succeeds(jvmlab.run(source, **options))


def test_a_block_that_passes_says_so(capsys):
    with requirement("It adds."):
        print("shown")
    with requirement("It subtracts.", hidden=True):
        print(SECRET)
    expected = "shown\nPassed: It adds.\nPassed, in a hidden test: It subtracts.\n"
    assert capsys.readouterr().out == expected


def test_an_assert_is_told_by_its_message(workspace):
    assert told(java('assert false : "Not 5.";')) == "Failed: It adds.\nNot 5."
    assert told(java("assert false;"), hint="Carry.") == "Failed: It adds.\nHint: Carry."
    assert told(lambda: exec("assert False")) == "Failed: It adds."


def test_of_javacs_errors_only_the_first_is_told(workspace):
    message = told(java("first(); second();"), hint="Carry.")
    assert "does not compile with your answer" in message and "method first()" in message
    assert "method second()" not in message and "Carry" not in message


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        (f"assert false : {SECRET};", []),
        (f"missing{SECRET}();", []),
        (f"class E{SECRET} extends Error {{}} throw new E{SECRET}();", []),
        (f'Integer.parseInt("x{SECRET}");', ["NumberFormatException was thrown."]),
        ("Thread.currentThread().join();", ["The program deadlocked."]),
        ("while (true) {}", ["The program was stopped at a limit. Does it end?"]),
        (f"System.exit({SECRET});", ["The program called System.exit."]),
    ],
)
def test_a_hidden_block_tells_the_kind_of_failure_and_no_value(workspace, source, kind):
    message = told(java(source, max_steps=100_000), hidden=True)
    assert message.split("\n") == ["Failed, in a hidden test: It adds.", *kind]


def test_a_hidden_block_keeps_a_call_from_python_quiet(jvm, capsys):
    jvmlab.run("class Loud { static void f(int n) { System.out.print(n); throw new Error(); } }")
    message = told(lambda: jvm.app_loader.load_class("Loud").call("f", 4711), hidden=True)
    assert message.endswith("\nError was thrown.")
    assert SECRET not in message + capsys.readouterr().out


def test_an_interrupt_is_no_wrong_answer():
    with pytest.raises(KeyboardInterrupt), requirement("It adds.", hidden=True):
        raise KeyboardInterrupt
