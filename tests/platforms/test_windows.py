"""What is particular to Windows. `make windows` runs this under Wine, through windows.sh.

There the user is `José 张伟`, so the cache, the temporary files and `tmp_path` all have in their
paths one name that the code page can spell and one that it cannot.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import jvmlab
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk import code_page, locate
from jvmlab.jdk.cache import cache_dir
from tests.command_line.test_command_line import fake_jdk
from tests.conformance.case import CASES, find
from tests.conformance.judge import Judge
from tests.conformance.test_cases import conforms
from tests.platforms.course import lesson, run_lesson
from tests.support import environment, jvmlab_command

# Some others cannot pass: Wine words system errors in its own way. See also docs/platforms.md.
SAMPLE = """
    init/array-is-passive init/instance-order init/static-access-triggers
    invoke/handles-let-loaders-go invoke/var-handle-modes language/inner-classes language/switches
    layers/services-across-layers library/bytes-and-buffers library/lazy-start-up
    library/serialization linking/failure-is-remembered linking/nest-is-broken
    linking/unsatisfied-native loaders/dynamic-proxy loaders/odd-names loaders/url-folder-and-jar
    modules/command-line-warnings modules/module-hides-class-path modules/requires-transitive
    threads/blocked-by-a-held-monitor threads/stack-of-another-thread
"""
HELLO = 'class Hello { public static void main(String[] a) { System.out.println("é张"); } }'


def test_this_is_windows_with_names_outside_its_code_page(tmp_path):
    assert sys.platform == "win32"
    for folder in (Path.home(), tempfile.gettempdir(), cache_dir(), tmp_path):
        assert "José" in str(folder) and not code_page.can_spell(str(folder))


@pytest.fixture
def jose():
    """A folder whose whole path reaches `java` as it is, in the code page."""
    folder = Path(tempfile.mkdtemp(prefix="José", dir=code_page.temporary_folder()))
    (folder / "Hello.java").write_text(HELLO, "utf-8")
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def test_doctor_with_a_stand_in_for_java_on_the_path(jdk, jose):
    stand_ins = jdk.home.parents[1] / "bin"  # conda's, which are like Oracle's javapath
    assert (stand_ins / "java.exe").exists() and not (stand_ins.parent / "release").exists()
    path = os.pathsep.join([str(stand_ins), os.environ["PATH"]])
    done = jvmlab_command("doctor", cwd=jose, env={"JAVA_HOME": None, "PATH": path, "TEMP": jose})
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{jdk.version} in {jdk.home}" in done.stdout


def test_with_no_jdk_it_gives_the_command_for_windows(monkeypatch, tmp_path):
    monkeypatch.delenv("JAVA_HOME")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(JvmlabError, match="winget install"):
        locate.find_jdk()


@pytest.fixture(scope="module")
def judge(jdk):
    with closing(Judge(jdk)) as judge:
        yield judge


@pytest.mark.parametrize("name", SAMPLE.split())
def test_case(judge, name):
    (case,) = (case for case in find(CASES / name.partition("/")[0]) if case.name == name)
    conforms(judge, case)


@pytest.mark.parametrize("number", [9, 12])
def test_a_lesson_runs_twice_in_one_kernel(kernel, number):
    run_lesson(kernel, lesson(number), times=2)


@pytest.mark.parametrize("engine", ["model --max-steps 0", "hotspot"])
def test_an_interrupt_leaves_the_kernel_working(kernel, engine):
    request = kernel.send(f'%%javaclass --engine {engine}\nSystem.out.println("go"); for (;;) {{}}')
    next(each for each in kernel.messages(request) if "go" in each["content"].get("text", ""))
    programs = psutil.Process(kernel.manager.provisioner.pid).children(recursive=True)
    kernel.manager.interrupt_kernel()
    reply = kernel.finish(request)
    assert (reply.error, reply.stderr) == ("Interrupted.", "")
    assert sum(not each.is_running() for each in programs) >= (engine == "hotspot")
    assert kernel.ok("%%javaclass\nSystem.out.print(7);").stdout == "7"


@pytest.mark.parametrize("option", ["--engine hotspot", "--check"])
def test_a_cell_on_hotspot_has_its_jars_and_the_notebooks_folder(kernel, tmp_path, option):
    (tmp_path / "note.txt").write_text("beside")
    kernel.ok("%%javaclass -d José/库.jar\npublic class Lib { public static int n = 4; }")
    reply = kernel.ok(f"""%%javaclass {option} -cp José/库.jar -o run -- é
        import java.nio.file.*;
        class Main {{ public static void main(String[] args) throws Exception {{
            Path folder = Path.of(System.getProperty("notebook.dir"));
            System.out.println(folder);
            System.out.println(Files.readString(folder.resolve("note.txt")) + Lib.n + args[0]);
        }} }}""")
    assert reply.figures
    assert kernel.value("[run.stdout, run.init_order]") == [
        f"{tmp_path}\nbeside4é\n",
        ["Main", "Lib"],
    ]
    assert kernel.value("sorted(run.trace.sources)") == ["Lib.java", "Main.java"]


def test_a_jvm_on_standby_that_does_not_fit_is_ended(kernel):
    for word in "ab":
        source = f"%%javaclass --engine hotspot -Dx={word}\n"
        source += 'System.out.print(System.getProperty("x"));'
        assert kernel.ok(source).stdout == word


def test_an_argument_that_java_cannot_be_given_is_refused_by_name(workspace):
    with pytest.raises(JvmlabError, match="cp1252, which has no 参"):
        jvmlab.run(HELLO, check=True, args=["参数"])


def test_check_on_the_command_line(tmp_path):
    (tmp_path / "Hello.java").write_text(HELLO, "utf-8")
    done = jvmlab_command("run", "--check", "Hello.java", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "é张\n"), done.stderr


@pytest.mark.parametrize("temporary", ["jose", "tmp_path"])
def test_record(jdk, jose, temporary, request):
    command = [sys.executable, "-m", "jvmlab", "record", "-o", "张伟", "--", jdk.tool("java")]
    env = environment({"TEMP": request.getfixturevalue(temporary)})
    done = subprocess.run([*command, "Hello.java"], cwd=jose, env=env, capture_output=True)
    assert done.returncode == 0, done.stderr
    (trace,) = (jose / "张伟").glob("*.json")
    assert "Hello" in jvmlab.load(trace).init_order


@pytest.mark.parametrize("in_java", [False, True])
def test_a_jar_is_built_again_while_a_loader_reads_the_old_one(workspace, in_java):
    jvmlab.run("public class A {} class B { static final int n = 1; }", destination="p.jar")
    jvmlab.run("""public class Opener { public static ClassLoader open() throws Exception {
        return new java.net.URLClassLoader(
            new java.net.URL[] {new java.io.File("p.jar").toURI().toURL()}); } }""")
    with jvmlab.JVM() as jvm:
        if in_java:
            load = jvm.app_loader.load_class("Opener").open().loadClass
        else:
            load = jvmlab.ClassLoader(jvm.app_loader, "p", path=["p.jar"]).load_class
        load("A")
        jvmlab.run(
            "public class A { long a, b; } class B { static final int n = 2; }", destination="p.jar"
        )
        assert load("B").statics["n"] == 1
        assert jvmlab.run("System.out.print(B.n);", class_path="p.jar").stdout == "2"


@pytest.mark.parametrize("action", ["reset", "check"])
def test_no_file_is_open_when_the_working_folder_is_emptied_or_rewound(workspace, action):
    """Wine would move a folder with an open file in it, so the jar is not in one."""
    jvmlab.run("public class A {} class B {}", destination="p.jar")
    with jvmlab.JVM() as jvm:
        loader = jvmlab.ClassLoader(jvm.app_loader, "p", path=["p.jar"])
        loader.load_class("A")
        with pytest.raises(PermissionError):
            (workspace.root / "p.jar").rename(workspace.root / "q.jar")
        if action == "reset":
            workspace.reset()
        else:
            assert jvmlab.run(HELLO, check=True).comparison.agree
        assert loader.load_class("B")


@pytest.mark.parametrize(
    ("earlier", "source", "words"),
    [
        ("class cat {}", "class Cat {}", "Cat.class and cat.class differ only in case"),
        ("class A {}", "class Node {} class node {}", "node.class and Node.class differ"),
        ("package Zoo; class A {}", "package zoo; class B {}", "zoo and Zoo differ"),
        ("class A {}", "class Aux {}", "keeps the name Aux for a device"),
        ("class A {}", "package com.nul; class B {}", "keeps the name nul for a device"),
    ],
)
def test_a_name_that_a_folder_cannot_hold_is_refused_by_name(workspace, earlier, source, words):
    jvmlab.run(earlier)
    before = {file: file.read_bytes() for file in workspace.classes.rglob("*.class")}
    with pytest.raises(JvmlabError, match=words):
        jvmlab.run(source)
    assert {file: file.read_bytes() for file in workspace.classes.rglob("*.class")} == before
    assert len(list(workspace.catalogue)) == len(before) == 1
    jvmlab.run(source, destination="any.jar")


def test_a_cell_may_change_the_case_of_its_own_names(kernel):
    kernel.ok("%%javaclass\npackage Zoo; public class cat {}", "cell")
    kernel.ok("%%javaclass\npackage zoo; public class Cat { public static int n = 3; }", "cell")
    assert kernel.ok("%%javaclass\nSystem.out.print(zoo.Cat.n);").stdout == "3"


def test_the_locale_and_the_errors_of_files_are_javas(workspace):
    source = """import java.nio.file.*;
        System.out.println(java.util.Locale.getDefault());
        Path file = Files.writeString(Path.of("a"), "");
        try { Files.copy(file, Path.of("no", "b")); } catch (Exception e) { System.out.println(e); }
        try { Path.of("none").toRealPath(); } catch (Exception e) { System.out.println(e); }
        try { Class.forName("Con"); } catch (Exception e) { System.out.println(e); }"""
    run = jvmlab.run(source, check=True)
    assert run.comparison.agree and run.stdout.count("Exception") == 3


def test_a_jdk_in_a_folder_outside_the_code_page_is_passed_over(jdk, tmp_path, monkeypatch):
    """As one is that conda installs in the user's home. Its java.exe would not find java.dll."""
    monkeypatch.setenv("JAVA_HOME", str(fake_jdk(tmp_path / "jdk", "21.0.1", "java", "javac")))
    monkeypatch.setenv("PATH", str(jdk.home / "bin"))
    assert locate.find_jdk() == jdk
    assert "outside Windows's code page" in locate.about_java_home()
