"""The `jvmlab` command."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

import jvmlab
from jvmlab.jdk.locate import find_jdk
from jvmlab.workspace import current
from tests.support import jvmlab_command

MAIN = """\
public class Main {
    public static void main(String[] args) throws Exception {
        assert false;
        System.out.println(Lib.word + String.join("|", args) + System.getProperty("k"));
        System.out.println(System.in.read() + " " + new java.io.File("marker").exists());
        System.err.println("to stderr");
        System.exit(3);
    }
}
"""
CHINESE = 'class A { public static void main(String[] a) {\n System.out.print("你好"); } }\n'


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    current().reset()
    jvmlab.run('public class Lib { public static String word = "w"; }', destination="lib/lib.jar")
    for place in ("app", "app.jar"):
        jvmlab.run(MAIN, destination=place, class_path=["lib/*"])
    manifest = b"Manifest-Version: 1.0\r\nMain-Class: Ma\r\n in\r\nClass-Path: lib/lib.jar\r\n\r\n"
    current().write_resource("META-INF/MANIFEST.MF", manifest, "app.jar")
    folder = tmp_path_factory.mktemp("built")
    current().export(folder)
    (folder / "marker").touch()
    (folder / "Main.java").write_text(MAIN)
    return folder


@pytest.mark.parametrize(
    "line",
    [
        f"-cp app{os.pathsep}missing{os.pathsep}lib/* -Dk=v Main a --help -cp",
        "-jar app.jar --trace x",
        "-cp lib/lib.jar Main.java one",
        "-ea -cp app Main",
        "-cp app Main",
        "Nowhere",
    ],
)
def test_run_behaves_as_java_does(built, jdk, line):
    ours = jvmlab_command("run", "--no-explain", *line.split(), cwd=built, stdin="A")
    java = [jdk.tool("java"), *line.split()]
    theirs = subprocess.run(java, cwd=built, input="A", capture_output=True, text=True)
    assert (ours.stdout, ours.stderr, ours.returncode) == (
        theirs.stdout,
        theirs.stderr,
        theirs.returncode,
    )


def test_a_trace_is_saved_and_drawn(built, tmp_path):
    trace = tmp_path / "t.json"
    done = jvmlab_command(
        "run", "--trace", trace, "--check", "-jar", "app.jar", cwd=built, stdin="A"
    )
    assert "agree" in done.stderr and done.returncode == 3
    events = json.loads(trace.read_text("utf-8"))["events"]
    assert [e["class"] for e in events if e["kind"] == "initialize"] == ["Main", "Lib"]
    assert "2. Lib" in jvmlab_command("draw", trace).stdout
    jvmlab_command("draw", trace, "--show", "loaders", "--only", "Lib", "-o", tmp_path / "l.svg")
    picture = (tmp_path / "l.svg").read_text("utf-8")
    assert "Lib<" in picture and "Main<" not in picture


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (CHINESE.replace("\n", "\r\n").encode("utf-8-sig"), []),
        (CHINESE.encode("gbk"), ["--encoding", "gbk"]),
        (CHINESE.encode("utf-16"), ["--encoding=utf-16"]),
    ],
    ids=["bom and crlf", "gbk", "utf-16"],
)
def test_a_file_as_editors_save_it(tmp_path, data, options):
    (tmp_path / "我的 程序.JAVA").write_bytes(data)
    done = jvmlab_command("run", *options, "我的 程序.JAVA", cwd=tmp_path, env={"LC_ALL": "C"})
    assert (done.stdout, done.stderr) == ("你好", "")


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le", "utf-16-be"])
def test_another_encoding_gets_a_message_that_names_the_option(tmp_path, encoding):
    (tmp_path / "A.java").write_bytes(CHINESE.encode(encoding))
    done = jvmlab_command("run", tmp_path / "A.java")
    assert done.returncode == 1 and "--encoding" in done.stderr


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("rnu", "no command rnu"),
        ("run", "name a class"),
        ("run --tarce t Main", "Did you mean --trace?"),
        ("run --trace no/t.json Main", "its folder does not exist"),
        ("run Gone.java", "Gone.java cannot be read"),
        ("run --encoding klingon Main.java", "the name of an encoding"),
        ("run Main.java", "Main.java:4: error: cannot find symbol"),
        ("run -jar gone.jar", "gone.jar cannot be read"),
        ("run -jar marker", "marker is not a jar"),
        ("run -jar lib/lib.jar", "no main manifest attribute"),
        ("run -cp marker Main", "marker is on the path of loader app, but Java cannot open it"),
        ("run --max-output 2 -jar app.jar", "limit"),
        ("draw", "Usage: jvmlab draw"),
        ("draw Main.java", "Main.java"),
    ],
)
def test_a_mistake_is_named(built, line, told):
    done = jvmlab_command(*line.split(), cwd=built)
    assert done.returncode == 1 and told in done.stderr and "Traceback" not in done.stderr


def test_run_imports_nothing_of_the_notebooks(built):
    command = [sys.executable, "-X", "importtime", "-m", "jvmlab", "run", "-jar", "app.jar"]
    done = subprocess.run(command, cwd=built, input="", capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "jvmlab.running.model" in imported
    assert not imported & {"IPython", "traitlets", "graphviz", "pygraphviz", "jvmlab.views"}


def fake_jdk(folder, version, *tools):
    (folder / "bin").mkdir(parents=True)
    (folder / "release").write_text(f'JAVA_VERSION="{version}"\n')
    for tool in tools:
        (folder / "bin" / (tool + (".exe" if os.name == "nt" else ""))).touch()
    return folder


def test_doctor_names_the_jdk_and_those_passed_over(tmp_path, jdk):
    jre, old = (
        fake_jdk(tmp_path / "jre", "21.0.1", "java"),
        fake_jdk(tmp_path / "old", "1.8.0_4", "javac"),
    )
    path = os.pathsep.join(map(str, [old / "bin", jdk.home / "bin"]))
    done = jvmlab_command("doctor", env={"JAVA_HOME": jre, "PATH": path})
    assert done.returncode == 0, done.stdout
    assert f"{jdk.version} in {jdk.home}" in done.stdout
    assert "jre is only a JRE" in done.stdout and "old is JDK 8, and jvmlab works" in done.stdout

    done = jvmlab_command("doctor", env={"JAVA_HOME": jre, "PATH": old / "bin"})
    assert done.returncode == 1 and "only a JRE" in done.stdout and "Install a JDK" in done.stdout


@pytest.mark.skipif(not shutil.which("sh"), reason="the stand-in is a shell script")
def test_a_version_managers_stand_in_leads_to_its_jdk(tmp_path, jdk, monkeypatch):
    for tool in ("java", "javac"):
        (tmp_path / tool).write_text(f'#!/bin/sh\nexec "{jdk.tool(tool)}" "$@"\n')
        (tmp_path / tool).chmod(0o755)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_jdk() == jdk


@pytest.mark.parametrize("version", [21, 25])
def test_cells_compile_on_newer_jdks(workspace, other_jdk, monkeypatch, version):
    monkeypatch.setenv("JAVA_HOME", str(other_jdk(version).home))
    assert jvmlab.run("package java.util; class Mine {}") is None
    assert jvmlab.run("class Old {}", release=8) is None
    run = jvmlab.run("int n = java.sql.Types.CHAR;\nvoid main() { System.out.print(n); }")
    assert (run.stdout, run.trace.java_version) == ("1", other_jdk(version).version)
    with pytest.raises(jvmlab.JvmlabError, match=r"Snippet\.java:2: error: cannot find symbol"):
        jvmlab.run("int a;\nb++;")


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_an_interrupted_run_still_saves_its_trace(tmp_path):
    (tmp_path / "A.java").write_text('System.out.println("going"); while (true) { }')
    command = [sys.executable, "-m", "jvmlab", "run", "--trace", "t.json", "A.java"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline() == "going\n"
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1] and process.returncode == 130
    assert "1. Snippet" in jvmlab_command("draw", tmp_path / "t.json").stdout


def test_the_program_sees_the_class_path_as_it_was_typed(workspace):
    shown = 'System.out.print(System.getProperty("java.class.path"));'
    jvmlab.run(shown, destination="shown")
    typed = f"shown{os.pathsep}missing/"
    assert jvmlab_command("run", "-cp", typed, "Snippet", cwd=jvmlab.working_dir()).stdout == typed
