"""A notebook asks for what a program reads from System.in."""

import io
import time
from types import SimpleNamespace

import pytest

import jvmlab
from jvmlab.hotspot import process
from jvmlab.hotspot.notebook import with_requests
from jvmlab.running import program
from jvmlab.running.options import Options
from tests.auto.programs import APPEND, COMPUTE, KINDS
from tests.support import TIMEOUT

CELL = "%%javaclass -o run --show none {}\nScanner in = new Scanner(System.in);\n"
ECHO = """
System.out.print("Name? ");
System.out.println("Hello, " + in.nextLine());
while (in.hasNextInt()) System.out.println(2 * in.nextInt());
"""
both_engines = pytest.mark.parametrize("engine", ["model", "hotspot"])


@both_engines
def test_each_line_is_asked_for_until_the_end(kernel, engine):
    reply = kernel.converse(CELL.format(f"--engine {engine}") + ECHO, ["Zoë", "1 2", "", "^D"])
    assert (reply.status, reply.stdout) == ("ok", "Name? Hello, Zoë\n2\n4\n")
    assert ["^D" in prompt for prompt in reply.prompts] == [True, False, False, True]


@both_engines
def test_the_question_is_shown_first_and_an_interrupt_works(kernel, engine):
    request = kernel.send(CELL.format(f"--engine {engine}") + ECHO, allow_stdin=True)
    kernel.client.get_stdin_msg(timeout=TIMEOUT)
    assert any(message["content"].get("text") == "Name? " for message in kernel.messages(request))
    kernel.manager.interrupt_kernel()
    assert kernel.finish(request).ename == "KeyboardInterrupt"


@both_engines
def test_a_long_line_and_a_stream_of_its_own(kernel, engine):
    source = """var lines = new BufferedReader(new FileReader(FileDescriptor.in));
        System.out.print(lines.readLine().length() + " " + lines.readLine());"""
    reply = kernel.converse(CELL.format(f"--engine {engine}") + source, ["x" * 20_000, "\x04"])
    assert reply.stdout == "20000 null"


def test_it_is_empty_where_nobody_can_be_asked(kernel):
    assert "--stdin" in kernel.fails(CELL.format("") + ECHO).shown
    assert kernel.converse(CELL.format("--stdin Ann") + ECHO, []).stdout == "Name? Hello, Ann\n"
    assert kernel.converse(CELL.format("--explore") + ECHO, []).status == "error"


@pytest.mark.parametrize("kind", KINDS)
def test_a_hand_over_asks_nothing_twice(kernel, kind):
    source = f"""
        System.out.println("first?"); System.err.println("careful");
        System.out.println(in.nextLine()); {KINDS[kind][0]} {APPEND}
        System.out.println("second?"); System.out.println(in.nextLine());"""
    reply = kernel.converse(CELL.format("") + source, ["one", "two"])
    assert (reply.stdout, reply.shown.count("careful")) == ("first?\none\nsecond?\ntwo\n", 1)
    assert kernel.value("[run.engine, run.stdout]") == ["hotspot", reply.stdout]
    assert kernel.value("(jvmlab.working_dir() / 'log.txt').read_text()") == "x"


@pytest.mark.parametrize(("shown", "engine"), [("secret", "model"), ("0", "hotspot")])
def test_it_stays_if_hotspot_would_have_shown_something_else(kernel, shown, engine):
    source = f"""long secret = new Random().nextLong(); System.out.println({shown});
        in.nextLine(); {COMPUTE} System.out.println({shown});"""
    first, second = kernel.converse(CELL.format("") + source, ["go"]).stdout.split()
    assert (first, kernel.value("run.engine")) == (second, engine)


def test_a_game_that_saves_its_score_is_not_played_again(kernel):
    source = f"""int secret = new Random().nextInt(10);
        if (in.nextInt() == secret) {APPEND} {KINDS["times itself"][0]}"""
    reply = kernel.converse(CELL.format("") + source, ["11"])
    assert kernel.value("run.engine") == "model" and "For real times" in reply.shown


def test_the_model_times_the_person_truly(kernel):
    source = """long start = System.nanoTime(); in.nextLine();
        System.out.print((System.nanoTime() - start) / 1_000_000);"""
    request = kernel.send(CELL.format("") + source, allow_stdin=True)
    kernel.client.get_stdin_msg(timeout=TIMEOUT)
    time.sleep(0.2)
    kernel.client.input("done")
    assert int(kernel.finish(request).stdout) >= 200 and kernel.value("run.engine") == "model"


def test_typing_counts_towards_no_limit(workspace, monkeypatch):
    hours = []
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + 3600 * len(hours))
    monkeypatch.setattr(process, "time", clock)
    jvmlab.run("System.out.print(System.in.read()); Thread.sleep(100);", run=False)
    run = program.launch("Snippet", Options(engine="hotspot"), ask=lambda: hours.append(1) or b"A")
    assert (run.stdout, run.failure) == ("65", None)


def test_a_check_uses_what_was_typed(kernel):
    reply = kernel.converse(CELL.format("--check") + ECHO, ["Ann", "4", "^D"])
    assert (reply.status, reply.stdout) == ("ok", "Name? Hello, Ann\n8\n")


def test_a_request_is_found_wherever_a_read_cuts_it(tmp_path):
    request = b"\0" + tmp_path.name.encode()
    whole = b"a\0b" + request + request + b"c\0"
    for size in range(1, len(whole) + 1):
        pipe = io.BytesIO(whole)
        found = with_requests(iter(lambda: pipe.read(size), b""), tmp_path)  # noqa: B023
        assert b"".join(data or b"?" for data in found) == b"a\0b??c\0"
