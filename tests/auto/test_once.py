"""Around each kind of hand-over, a file is written once, a line is shown once, and a mark holds."""

import re
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import jvmlab
from tests.auto.programs import APPEND, COMPUTE, KINDS

each_kind = pytest.mark.parametrize("kind", KINDS)


def written():
    return (jvmlab.working_dir() / "log.txt").read_text()


@each_kind
def test_a_line_is_shown_once_and_a_later_file_written_once(kernel, kind):
    cause, words = KINDS[kind]
    reply = kernel.ok(f"""%%javaclass -o run
        System.out.println("before " + Math.random() + new Object());
        System.err.println("warning");
        {cause} {APPEND}
        System.out.println("after");""")
    assert re.fullmatch(r"before \S+\nafter\n", reply.stdout)
    assert reply.shown.count("warning") == 1 and len(reply.figures) == 1
    assert [words in line for line in reply.shown.splitlines() if "HotSpot ran" in line] == [True]
    in_trace = "''.join(e.text for e in run.trace.events if e.member == 'out')"
    assert kernel.value(f"[run.engine, run.stdout, {in_trace}]") == ["hotspot", *[reply.stdout] * 2]
    assert kernel.value("(jvmlab.working_dir() / 'log.txt').read_text()") == "x"


@each_kind
def test_an_earlier_file_keeps_it_on_the_model(workspace, kind):
    run = jvmlab.run(f'System.out.println("before"); {APPEND} {KINDS[kind][0]}', explore=False)
    assert (run.engine, run.stdout, written()) == ("model", "before\n", "x")
    is_stopped = kind in ("left out", "step limit")
    assert bool(run.failure) == any("had changed log.txt" in n for n in run.notes) == is_stopped


@pytest.mark.parametrize(
    "change",
    [
        'new File("old").delete()',
        'new File("old").renameTo(new File("new"))',
        'new File("new").mkdir()',
        'new File("new").createNewFile()',
        'new File("old").setLastModified(0)',
        'new File("old").setReadOnly()',
        'new RandomAccessFile("old", "rw").close()',
        'Files.delete(Path.of("old"))',
        'Files.move(Path.of("old"), Path.of("new"))',
        'Files.copy(Path.of("old"), Path.of("new"))',
        'Files.createDirectory(Path.of("new"))',
        'Files.createLink(Path.of("new"), Path.of("old"))',
        'Files.setLastModifiedTime(Path.of("old"), Files.getLastModifiedTime(Path.of(".")))',
        'Files.newInputStream(Path.of("old"), StandardOpenOption.DELETE_ON_CLOSE).close()',
    ],
)
def test_every_change_of_a_file_counts(workspace, change):
    (jvmlab.working_dir() / "old").touch()
    run = jvmlab.run(f"{change}; {KINDS['times itself'][0]}")
    assert (run.engine, run.failure) == ("model", None)


def test_reading_and_a_hook_do_not_count(workspace):
    (jvmlab.working_dir() / "old").write_text("text")
    read = 'System.out.print(Files.readString(Path.of("old")) + System.in.read());'
    run = jvmlab.run(f'new File("old").deleteOnExit(); {read} {COMPUTE}', stdin="A")
    assert (run.engine, run.stdout) == ("hotspot", "text65")
    assert not (jvmlab.working_dir() / "old").exists()


def test_a_server_is_called_once(workspace):
    calls = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *details):
            calls.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            url = f'new URL("http://127.0.0.1:{server.server_port}/").openStream().close();'
            run = jvmlab.run(url + KINDS["left out"][0])
        finally:
            server.shutdown()
    assert (run.engine, calls) == ("model", ["/"])
    assert any("the network" in note for note in run.notes)


@each_kind
def test_a_mark_is_that_of_the_model(workspace, monkeypatch, kind):
    """processes.py has the same through nbgrader itself."""
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    graded = jvmlab.run(KINDS[kind][0])
    assert (graded.engine, bool(graded.failure)) == ("model", kind in ("left out", "step limit"))
