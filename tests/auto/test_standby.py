"""The JVM on standby gives what a fresh one would, and goes with its kernel."""

import time

import psutil

import jvmlab
from jvmlab.hotspot import standby
from tests.auto.programs import COMPUTE, on_standby
from tests.support import wait_until

REPORT = """
Map<Object, Object> properties = new TreeMap<>(System.getProperties());
System.out.println(properties + " " + List.of(args) + " " + System.getenv("COLOUR"));
System.out.println(List.of(new Error().getStackTrace()));
System.out.println(new TreeSet<>(List.of(new File(".").list())));
System.out.println(Snippet.class.desiredAssertionStatus() + " " + System.in.read() + " " + Lib.n());
"""


def library(number):
    jvmlab.run(f"class Lib {{ static int n() {{ return {number}; }} }}", destination="lib.jar")


def report(**options):
    """The output, and whether the JVM had been on standby."""
    waiting = [process.pid for process in on_standby(psutil.Process())]
    source = REPORT + "System.err.print(ProcessHandle.current().pid());"
    run = jvmlab.run(source, engine="hotspot", class_path=["lib.jar"], **options)
    return run.stdout, int(run.stderr) in waiting


def test_it_is_used_only_where_it_is_as_good_as_a_fresh_one(workspace, monkeypatch):
    standby.end()
    library(1)
    fresh, was_waiting = report(args=["a b"])
    assert not was_waiting and "sun.java.command=Snippet a b," in fresh
    assert report(args=["a b"]) == (fresh, True)
    assert "[c]" in report(args=["c"])[0]
    assert "shade=dark" in report(properties={"shade": "dark"})[0]
    assert "false -1 1" in report(assertions=False)[0]
    report()
    monkeypatch.setenv("COLOUR", "blue")
    assert "[] blue" in report()[0]
    library(2)
    output, was_waiting = report(stdin="A")
    assert was_waiting and "true 65 2" in output
    workspace.reset()
    library(3)
    assert "[lib.jar, notebook-classes]\ntrue -1 3" in report()[0]
    (waiting,) = on_standby(psutil.Process())
    waiting.kill()
    # It has ended only when the last of its threads has.
    wait_until(lambda: waiting.status() == psutil.STATUS_ZOMBIE and waiting.num_threads() <= 1)
    assert report()[0].endswith("true -1 3\n")


def test_none_waits_with_options_that_act_at_the_start(workspace):
    standby.end()
    assert jvmlab.run("int n;", java_options=["-Xss2m"]).engine == "hotspot"
    assert on_standby(psutil.Process()) == []


def test_an_interrupt_works_at_every_moment(kernel):
    cell = '%%javaclass --show none\nSystem.out.println("once"); while (true);'
    process = psutil.Process(kernel.value("os.getpid()"))
    kernel.ok(cell.replace("while (true);", COMPUTE))
    for delay in (0.02, 0.04, 0.06, 0.09, 0.15, 0.3):
        request = kernel.send(
            "print(end='started', flush=True)\n" + f"get_ipython().run_cell({cell!r});"
        )
        next(kernel.messages(request))
        time.sleep(delay)
        kernel.manager.interrupt_kernel()
        reply = kernel.finish(request)
        assert reply.ename == "KeyboardInterrupt" and reply.stdout in ("", "once\n")
        commands = [
            each.as_dict(["cmdline"], ad_value=[])["cmdline"] for each in process.children()
        ]
        assert sum("-javaagent" in " ".join(words) for words in commands) <= 1
    assert kernel.ok(cell.replace("while (true);", COMPUTE)).stdout == "once\n"
