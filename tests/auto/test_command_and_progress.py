"""`jvmlab run --engine auto`, and the progress of long work at a terminal and on a live JVM."""

import re
import sys
import time

import pytest

from jvmlab.cli import dispatch, progress
from jvmlab.jdk.launch import Limits
from tests.auto.programs import COMPUTE
from tests.support import is_progress, jvmlab_command, wait_until


def test_the_command_keeps_the_model_unless_it_is_asked(tmp_path):
    (tmp_path / "Main.java").write_text(f"""
        var in = new Scanner(System.in);
        System.out.println(in.nextLine()); {COMPUTE} System.out.println(in.nextLine());""")
    for options, said in (([], ""), (["--engine", "auto"], "jvmlab: HotSpot ran this program")):
        done = jvmlab_command("run", *options, "Main.java", cwd=tmp_path, stdin="one\ntwo\n")
        assert (done.returncode, done.stdout) == (0, "one\ntwo\n")
        assert done.stderr.partition(",")[0] == said


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_TICK_SECONDS", 0.02)


def on_screen(text):
    """What is left when each carriage return has let later text cover the earlier."""
    lines = []
    for line in text.split("\n"):
        lines.append("")
        for piece in line.split("\r"):
            lines[-1] = piece + lines[-1][len(piece) :]
    return [line.rstrip() for line in lines]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_progress_and_none_is_left(
    impatient, capfd, monkeypatch, tmp_path, is_terminal
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    (tmp_path / "Main.java").write_text(f"""
        {{ {COMPUTE} }} System.err.print("half"); {{ {COMPUTE} }} System.err.println(" a line");""")
    assert dispatch(["run", str(tmp_path / "Main.java")]) == 0
    said = capfd.readouterr().err
    shown = set(re.findall(r"(\w+): \d+ s", said))
    assert shown >= {"Compiling", "Running"} if is_terminal else not shown
    assert on_screen(said) == ["half a line", ""]


def test_a_program_that_waits_for_input_gets_no_progress(impatient, capfd, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)

    def shows():
        line.stepped(None, 0)
        return "Running" in capfd.readouterr().err

    with progress.RunProgress() as line:
        wait_until(shows)
        wait_until(lambda: not line._width)
        capfd.readouterr()
        time.sleep(0.1)
        assert capfd.readouterr().err == ""


def test_a_long_call_on_a_live_jvm_shows_progress(kernel):
    kernel.ok("%%javaclass\nclass Spin { static void spin() { while (true); } }")
    kernel.ok("%config Jvmlab.max_steps = 0\njvm = jvmlab.JVM()")
    kernel.ok(f"%config Jvmlab.max_steps = {Limits().steps}")
    request = kernel.send('jvm.app_loader.load_class("Spin").spin()')
    assert any(map(is_progress, kernel.messages(request)))
    kernel.manager.interrupt_kernel()
    reply = kernel.finish(request)
    assert reply.ename == "KeyboardInterrupt"
    assert reply.contents("update_display_data")[-1]["data"]["text/plain"] == ""
