"""The magics, in a real kernel."""

import re
import time

import pytest

from jvmlab.jdk.launch import Limits
from jvmlab.running.options import Command, Options, options_of
from tests.support import is_progress

ZOO = """
class Animal { static int legs = 4; static { System.out.println("Animal"); } }
class Dog extends Animal { static { System.out.println("Dog"); } }
public class Main { public static void main(String[] a) { System.out.println(Dog.legs); } }
"""


def quietly(body, options=""):
    return f"%%javaclass --show none {options}\n{body}"


def test_the_main_job(kernel):
    reply = kernel.ok("%%javaclass -o run" + ZOO)
    assert "<svg" in str(reply.messages[-1]["content"])  # after the output
    assert reply.stdout == "Animal\n4\n"
    (figure,) = reply.figures
    assert figure["text/html"].count("<svg") == 2
    assert "line 4" in figure["text/plain"]
    assert not reply.contents("execute_result")
    assert kernel.value("[run.stdout, run.stderr, run.exit_code, run.exception]") == [
        "Animal\n4\n",
        "",
        0,
        None,
    ]
    assert kernel.value("run.init_order") == ["Main", "Animal"]
    assert kernel.value("run.load_order") == ["Main", "Animal", "Dog"]
    assert "Animal" in kernel.value("str(run.why('Dog'))")
    assert kernel.value("isinstance(run.diagram('init'), __import__('graphviz').Digraph)")
    assert kernel.ok("run").figures


def test_a_cell_with_no_main_says_what_it_compiled(kernel):
    assert (
        kernel.ok("%%javaclass\nclass B { class In {} } class A {}").stdout == "Compiled B and A.\n"
    )
    assert kernel.ok("%%javaclass -d v1" + ZOO).stdout == "Compiled Animal, Dog and Main into v1.\n"
    assert kernel.ok("%%javaclass").stdout.startswith("The cell declares no classes.")


def test_options_reach_the_program(kernel):
    options = r"""-da -Dk="a b" -Dempty --stdin 'one\ntwo' -- $x {y} --show C:\dir"""
    body = """assert false;
        var in = new BufferedReader(new InputStreamReader(System.in));
        System.out.println(in.readLine() + in.readLine() + List.of(args));
        System.out.println(System.getProperty("k") + System.getProperty("empty"));"""
    reply = kernel.ok(quietly(body, options))
    assert reply.stdout == "onetwo[$x, {y}, --show, C:\\dir]\na b\n"


def test_the_boot_class_path(kernel):
    kernel.ok("%%javaclass -d boot\npublic class Low { }")
    body = "System.out.print(Low.class.getClassLoader());"
    assert kernel.ok(quietly(body, "-Xbootclasspath/a:boot")).stdout == "null"


def test_hotspot_and_the_check(kernel):
    reply = kernel.ok("%%javaclass --engine hotspot -o run" + ZOO)
    assert reply.stdout == "Animal\n4\n" and reply.figures
    assert kernel.value("[run.trace.engine, run.init_order]") == ["hotspot", ["Main", "Animal"]]
    reply = kernel.ok("%javarun Main --check --show none")
    assert reply.stdout == "Animal\n4\n" and "agree" in reply.shown
    limited = quietly("for (int i = 0; i < 9999; i++);", "--check --max-steps 99 --no-raise-error")
    assert kernel.fails(limited).ename == "CheckFailed"


def test_resources_and_jars(kernel):
    kernel.ok("%%javaresource conf/a.txt\n>>> 你好\n", cell_id="r")
    read = 'System.out.write(ClassLoader.getSystemResourceAsStream("conf/a.txt").readAllBytes());'
    assert kernel.ok(quietly(read + "System.out.flush();")).stdout == ">>> 你好\n"
    kernel.ok("%%javaresource conf/b.txt\nrenamed\n", cell_id="r")
    assert "NullPointerException" in kernel.fails(quietly(read)).error

    kernel.ok("%%javaclass -d app.jar" + ZOO)
    assert "no main manifest attribute" in kernel.fails("%javarun -jar app.jar").error
    kernel.ok("%%javaresource META-INF/MANIFEST.MF -d app.jar\nMain-Class: Main\n")
    assert kernel.ok("%javarun -jar app.jar --show none").stdout == "Animal\n4\n"


def test_status_reset_and_export(kernel, tmp_path, jdk):
    kernel.ok("%%javaclass --no-run" + ZOO)
    status = kernel.ok("%jvmlab").stdout
    assert jdk.version in status and "Animal, Dog and Main" in status and "max_steps=" in status
    assert list(tmp_path.iterdir()) == []
    kernel.ok('%jvmlab export "my files"')
    assert (tmp_path / "my files/notebook-classes/Dog.class").exists()
    kernel.ok("%jvmlab reset")
    assert "Could not find or load main class Main" in kernel.fails("%javarun Main").shown


def test_settings_are_the_defaults_of_magics_and_of_python(kernel):
    loop = "for (int i = 0; i < 50000; i++);"
    kernel.ok("%config Jvmlab.max_steps = 20_000\n%config Jvmlab.show = 'loaders'")
    try:
        reply = kernel.fails(f"%%javaclass\n{loop}")
        assert "20,000" in reply.error and reply.figures[-1]["text/html"].count("<svg") == 1
        assert kernel.value(f"jvmlab.run({loop!r}).trace.outcome.ending") == "limit"
        kernel.ok(quietly(loop, "--max-steps 0"))
    finally:
        kernel.ok(
            f"%config Jvmlab.max_steps = {Limits().steps}\n%config Jvmlab.show = 'init,loaders'"
        )


def test_every_limit_is_an_option_and_a_setting(kernel):
    limits = {f"max_{name}" for name in vars(Limits())}
    assert limits <= {option.field for option in options_of(Command.JAVACLASS)}
    assert limits <= set(kernel.value("get_ipython().magics_manager.registry['Jvmlab'].names()"))
    assert Options().limits == Limits()


def test_a_cell_run_again_gives_up_its_classes(kernel):
    kernel.ok("%%javaclass\nclass Old {} class Moved {}", cell_id="a")
    kernel.ok("%%javaclass\nclass Moved {}", cell_id="b")
    assert "cannot find symbol" in kernel.fails("%%javaclass\nclass New { Old o; }", "a").error
    kernel.ok("%%javaclass\nclass New { Moved m; }", cell_id="a")
    kernel.fails("%%javaclass --typo\nclass Other { }", cell_id="a")
    assert "Class path      Moved\n" in kernel.ok("%jvmlab").stdout


def test_magics_called_from_one_python_cell_keep_each_others_classes(kernel):
    call = "get_ipython().run_cell_magic('javaclass', '', {!r})\n".format
    kernel.ok(call("class A {}") + call("class B { A a; }"), cell_id="python")


def test_the_stale_cell_is_named_by_its_number(kernel):
    kernel.ok("%%javaclass\nclass Lib { static void f() {} }")
    kernel.ok(quietly("class User { public static void main(String[] a) { Lib.f(); } }"))
    kernel.ok("%%javaclass\nclass Lib { }")
    last = kernel.value("len(In) - 2")
    shown = kernel.fails("%javarun User").shown
    assert f"User, from cell [{last - 1}], was compiled against an older version of Lib" in shown
    assert f"which cell [{last}] has replaced" in shown


def test_a_dollar_in_the_line_is_not_expanded(kernel):
    kernel.ok("In1 = 1")
    kernel.ok(quietly("class O { static class In1 { public static void main(String[] a) {} } }"))
    kernel.ok("%javarun O$In1 --show none")


def test_a_line_may_start_with_a_shift(kernel):
    assert kernel.ok(quietly("System.out.print(-1\n>>> 28\n);")).stdout == "15"


@pytest.mark.parametrize("above", ["", "# restored\n", "\n// note\r\n  \xa0"])
def test_lines_are_numbered_as_in_the_editor(kernel, above):
    reply = kernel.fails(f"{above}%%javaclass\nclass A {{\n  int x = y;\n}}")
    line = 3 + above.count("\n")
    assert reply.error.startswith(f"A.java:{line}: error: cannot find symbol\n  int x = y;\n")


def test_java_without_the_magic_gets_a_hint(kernel):
    assert "%%javaclass" in kernel.run("public class A {\n}").shown
    assert not kernel.run("class A(:\n  pass").shown


def test_warnings_and_system_err_are_displays(kernel):
    reply = kernel.ok(
        quietly('System.err.println("<b>" + new Integer(1)); System.out.print("out");')
    )
    warning, error = reply.displays
    assert "Snippet.java:2: warning:" in warning["text/plain"]
    assert error["text/plain"] == "<b>1" and "&lt;b&gt;1" in error["text/html"]
    assert reply.messages[-1]["content"]["text"] == "out"


def test_much_output_takes_few_messages(kernel):
    started = time.monotonic()
    reply = kernel.ok(
        quietly("for (int i = 0; i < 1000; i++) { System.out.println(i); System.err.println(i); }")
    )
    assert len(reply.messages) < 100 + 10 * (time.monotonic() - started)
    assert len((reply.stdout + reply.shown).split()) == 2000


@pytest.mark.parametrize("stream", ["out", "err"])
@pytest.mark.parametrize("engine", ["model", "hotspot"])
def test_output_comes_as_it_is_printed_and_an_interrupt_keeps_it(kernel, stream, engine):
    body = f'System.{stream}.println("early"); while (true) {{ }}'
    request = kernel.send(f"%%javaclass --max-steps 0 --engine {engine} -o run\n{body}")
    next(message for message in kernel.messages(request) if "early" in str(message["content"]))
    kernel.manager.interrupt_kernel()
    reply = kernel.finish(request)
    assert (reply.ename, reply.error, reply.stderr) == ("KeyboardInterrupt", "Interrupted.", "")
    assert reply.figures
    assert kernel.value(f"run.std{stream}") == "early\n"


FAILURES = {
    "an assertion": ("assert 1 > 2;", "AssertionError"),
    "a main that is not static": (
        "class A { public void main(int x) {} }",
        "could not be launched",
    ),
    "another thread": ("new Thread(() -> { throw new Error(); }).start();", "java.lang.Error"),
    "a limit": ('while (true) System.out.println("x".repeat(9999));', "limit"),
    "a deadlock": ("Thread.currentThread().join();", "(?i)deadlock|wait"),
    "an exit code": ("System.exit(3);", "exited with code 3"),
    "another cell's exit": ("Student.solve(); assert false;", r"called by Student\.solve"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_cell_fails_on(kernel, name):
    body, told = FAILURES[name]
    kernel.ok("%%javaclass\nclass Student { static void solve() { System.exit(0); } }")
    reply = kernel.fails(f"%%javaclass -o run\n{body}")
    assert re.search(told, reply.error) and reply.figures
    assert kernel.value("run.failure") == reply.error
    kernel.ok(quietly(body, "--no-raise-error"))


def test_a_cell_may_exit_by_itself(kernel):
    kernel.ok(
        quietly(
            "class A { public static void main(String[] a) { B.end(); } }\n"
            "class B { static void end() { System.exit(0); } }"
        )
    )
    kernel.ok("%javarun A --show none")


@pytest.mark.parametrize(
    "cell",
    [
        "%%javaclass -o run --no-raise-error\nint x = ;",
        "%%javaclass --typo -o run\nint x;",
        "%%javaclass -o run --no-run\nint x;",
        "%javarun A -o run -cp missing",
    ],
)
def test_the_variable_is_unbound_when_nothing_ran(kernel, cell):
    kernel.ok("run = 'old'")
    assert (kernel.run(cell).status == "ok") == ("--no-run" in cell)
    assert kernel.value("'run' in globals()") is False


@pytest.mark.parametrize(
    ("cell", "told"),
    [
        ("%%javaclass --shwo init\n", "no option --shwo. Did you mean --show?"),
        ("%%javaclass –check\n", "Did you mean --check?"),
        ("%%javaclass --show ini\n", "takes any of init,loaders,"),
        ("%%javaclass --max-steps lots\n", "takes a whole number"),
        ("%%javaclass -cp\n", "-cp needs a value"),
        ("%%javaclass --stdin 'open\n", "quotation mark is not closed"),
        ("%%javaclass -o 1x\n", "the name of a Python variable"),
        ("%%javaclass Main\n", "'Main' is not expected here"),
        ("%%javaclass -XX:+TraceClassLoading\n", "--show loaders"),
        ("%%javaclass --engine hotspot --check\nint x;", "leave out --engine"),
        ("%javarun", "Usage: %javarun"),
        ("%javarun A -d x", "-d is an option of %%javaclass"),
        ("%javap Nowhere", "no class Nowhere"),
        ("%%javaresource ../x\n.", "must stay inside"),
        ("%jvmlab rest", "Usage: %jvmlab [reset | export DIR | classpath"),
    ],
)
def test_a_mistake_in_the_line_is_named(kernel, cell, told):
    assert told in kernel.fails(cell).error


def test_help_lists_the_options(kernel):
    assert "--max-steps N" in kernel.ok("%javarun --help").stdout
    request = kernel.client.inspect("%%javaclass")
    assert "--no-raise-error" in kernel.answer(request)["data"]["text/plain"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("%%javaclass --no-r", ["--no-run", "--no-raise-error", "--no-rewrite"]),
        ("%%javaclass --show init,lo", ["init,loaders"]),
        ("%%javaclass --engine ", ["auto", "model", "hotspot"]),
        ("%%javaclass -cp plugins/", ["plugins/v1"]),
        ("%javarun zoo.K", ["zoo.Keeper", "zoo.Keeper$Key"]),
        ("%javap zoo.Keeper$K", ["zoo.Keeper$Key"]),
        ("%jvmlab e", ["export"]),
    ],
)
def test_tab_completes(kernel, typed, offered):
    kernel.ok("%%javaclass -d plugins/v1\npackage zoo; class Keeper { class Key {} }")
    start = typed.rpartition(" ")[0]
    assert sorted(kernel.complete(typed)) == sorted(f"{start} {word}" for word in offered)


def test_loading_twice_changes_nothing(kernel):
    count = "len(get_ipython().input_transformers_cleanup)"
    before = kernel.value(count)
    kernel.ok("%reload_ext jvmlab")
    assert kernel.value(count) == before
    assert kernel.ok(quietly("System.out.print(1);")).stdout == "1"


def test_the_jdk8_layout_compiles_listings_that_name_the_launcher(kernel):
    body = "System.out.print(sun.misc.Launcher.getLauncher().getClassLoader().getParent());"
    assert "sun.misc.Launcher$ExtClassLoader" in kernel.ok(quietly(body, "--layout jdk8")).stdout
    assert "cannot find symbol" in kernel.fails(quietly(body)).error


def test_a_view_can_be_narrowed_by_name(kernel):
    (figure,) = kernel.ok("%%javaclass --show loaders --only Dog" + ZOO).figures
    assert "Dog" in figure["text/plain"] and "Animal" not in figure["text/plain"]


def test_javap_opens_at_a_part(kernel):
    kernel.ok("%%javaclass\nclass Box { static Object make() { return new Box[1]; } }")

    def page(line):
        shown = "".join(bundle.get("text/html", "") for bundle in kernel.ok(line).displays)
        return shown.partition("<details")[0]  # the whole listing is folded away below

    assert "anewarray" not in page("%javap Box")
    assert "anewarray" in page("%javap Box --part make")
    assert "There is no part 'nothing'" in kernel.fails("%javap Box --part nothing").error


@pytest.mark.parametrize(
    "cell",
    ["%%javaclass --max-steps 0\nwhile (true) {}", "jvmlab.run('while (true) {}', max_steps=0)"],
)
def test_long_work_shows_progress_and_clears_it(kernel, cell):
    request = kernel.send(cell)
    line = next(filter(is_progress, kernel.messages(request)))["content"]
    kernel.manager.interrupt_kernel()
    updates = [m for m in kernel.messages(request) if m["msg_type"] == "update_display_data"]
    assert updates[-1]["content"]["transient"] == line["transient"]
    assert updates[-1]["content"]["data"]["text/plain"] == ""
    assert kernel.answer(request)["status"] == "error"


@pytest.mark.parametrize("java", ["int x;", "throw new Error();", "x++;"])
def test_the_next_cell_finds_pythons_collector_as_it_was(kernel, java):
    thresholds = "__import__('gc').get_threshold()"
    before = kernel.value(thresholds)
    kernel.run(f"%%javaclass\n{java}")
    assert kernel.value(thresholds) == before
