"""Classes from cell to cell: old code never runs unnoticed."""

import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest

import jvmlab
from jvmlab.classfile.parser import parse
from jvmlab.running import program
from jvmlab.workspace.diagnostics import CompileError
from jvmlab.workspace.lookup import class_bytes
from jvmlab.workspace.scratch import Scratch

pytestmark = pytest.mark.usefixtures("workspace")

USER = "class User { public static void main(String[] a) { System.out.print(Lib.get()); } }"


def lib(value):
    return f"public class Lib {{ public static int get() {{ return {value}; }} }}"


def on_disk(workspace):
    return sorted(file.stem for file in workspace.classes.rglob("*.class"))


@pytest.fixture
def compiles(workspace, monkeypatch):
    """A list that grows by one with each call of javac."""
    calls, compile = [], workspace.compiler.compile
    monkeypatch.setattr(
        workspace.compiler, "compile", lambda *a, **k: calls.append(a) or compile(*a, **k)
    )
    return calls


def test_a_new_definition_replaces_a_class_and_its_nested_classes(workspace):
    jvmlab.run("class A { class In { Object o = new Object() {}; } } class AB {} class A$x {}")
    jvmlab.run("class A { }")
    assert on_disk(workspace) == ["A", "A$x", "AB"]
    with pytest.raises(CompileError):
        jvmlab.run("class A { A$In old; }")


@pytest.mark.parametrize(
    "broken",
    [
        'class A { int x = ""; }\nclass B { }',
        "class A { void f() {\n}\nclass B { }",
        "int x = 1\nclass A { }\nclass B { }",
        "import java.util.List\nclass A { }\nclass B { }",
        "class A {\nraise NotImplementedError()\n}\nclass B { }",
    ],
)
def test_a_cell_that_fails_removes_the_classes_that_it_names(workspace, broken):
    jvmlab.run("class A { class In {} } class B {} class C {}")
    with pytest.raises(jvmlab.JvmlabError):
        jvmlab.run(broken)
    assert on_disk(workspace) == ["C"]


def test_the_methods_of_a_fragment_can_be_tested_by_the_next():
    test = "System.out.print(Snippet.twice(4));"
    jvmlab.run("int twice(int x) { return x; }")
    jvmlab.run("int twice(int x) { return 2 * x; }")
    assert jvmlab.run(test).stdout == "8"
    with pytest.raises(CompileError):
        jvmlab.run("int twice(int x) { return; }")
    with pytest.raises(CompileError):
        jvmlab.run(test)


def test_an_unedited_cell_is_not_compiled_again(compiles):
    jvmlab.run(lib(1))
    assert [jvmlab.run(USER).stdout for _ in range(3)] == ["1"] * 3
    assert len(compiles) == 2


def test_but_it_is_when_what_it_sees_has_changed(workspace):
    user = "System.out.print(K.V);"
    for value in (1, 2):
        jvmlab.run(f"class K {{ static final int V = {value}; }}")
        assert jvmlab.run(user).stdout == str(value)
    jvmlab.run("class K { static final int V = 3; }", destination="v3")
    shutil.copy(workspace.root / "v3/K.class", workspace.classes)
    assert jvmlab.run(user).stdout == "3"
    (workspace.classes / "Snippet.class").unlink()
    assert jvmlab.run(user).stdout == "3"


@pytest.mark.parametrize("place", ["plugins/v1", "lib/v1.jar", "classes"])
def test_a_destination_is_off_the_class_path(workspace, place, tmp_path):
    assert jvmlab.run(lib(1) + USER, destination=place) is None
    with pytest.raises(CompileError):
        jvmlab.run(USER)
    for value in (1, 22):  # javac must not remember the jar that it opened
        jvmlab.run(lib(value), destination=place)
        assert jvmlab.run(USER, class_path=[place]).stdout == str(value)
    assert list(tmp_path.iterdir()) == []


def test_a_jar_is_laid_out_as_the_jar_tool_does_it(workspace):
    jvmlab.run("package p; class A { class In {} } class B {}", destination="a.jar")
    workspace.write_resource("META-INF/MANIFEST.MF", b"Main-Class: p.A\n", "a.jar")
    jvmlab.run("package p; class A { B b; }", destination="a.jar")
    with zipfile.ZipFile(workspace.root / "a.jar") as jar:
        assert jar.namelist() == [
            "META-INF/",
            "META-INF/MANIFEST.MF",
            "p/",
            "p/A.class",
            "p/B.class",
        ]
        assert jar.read("META-INF/MANIFEST.MF") == b"Main-Class: p.A\n"


@pytest.mark.parametrize("place", ["..", "a/../../b", "/tmp/x", "C:\\x"])
def test_a_destination_stays_inside_the_working_folder(place):
    with pytest.raises(jvmlab.JvmlabError, match="must stay inside the working folder"):
        jvmlab.run("class A {}", destination=place)


def test_an_entry_is_looked_for_in_the_working_folder_then_beside_the_notebook(workspace, tmp_path):
    jvmlab.run(lib(1), destination="lib/one.jar")
    shutil.move(workspace.root / "lib", tmp_path)
    assert jvmlab.run(USER, class_path=["lib/*"]).stdout == "1"
    jvmlab.run(lib(2), destination="lib/two.jar")
    assert jvmlab.run(USER, class_path="lib\\*").stdout == "2"


def test_a_bad_entry_is_named(workspace, tmp_path):
    jvmlab.run(lib(1), destination="whole.jar")
    (tmp_path / "cut.jar").write_bytes((workspace.root / "whole.jar").read_bytes()[:200])
    with (tmp_path / "huge.jar").open("wb") as huge:
        huge.truncate(2**32)
    for entry, told in [
        ("huge.jar", "huge.jar is not a jar"),
        ("gone.jar", "gone.jar: there is no such"),
        ("cut.jar", "cut.jar is not a jar, or is damaged or cut short"),
        ("empty/*", "no such jar"),
        ("whole.jar:cut.jar", "repeat the option"),
    ]:
        with pytest.raises(jvmlab.JvmlabError, match=told):
            jvmlab.run(USER, class_path=[entry])


def test_the_explorer_refuses_a_jar_that_java_could_not_unpack(workspace, tmp_path):
    with zipfile.ZipFile(tmp_path / "odd.jar", "w", zipfile.ZIP_BZIP2) as jar:
        jar.writestr("Lib.class", b"bytes")
    with pytest.raises(jvmlab.JvmlabError, match="compressed by a method that Java cannot read"):
        class_bytes(workspace, "Lib", [tmp_path / "odd.jar"])


def test_a_class_newer_than_the_jdk_is_named(workspace):
    jvmlab.run(lib(1), destination="new")
    jvmlab.run(USER, class_path=["new"], run=False)
    file = workspace.root / "new/Lib.class"
    file.write_bytes(file.read_bytes()[:7] + bytes([99]) + file.read_bytes()[8:])
    assert (
        "Lib has been compiled by a more recent"
        in jvmlab.run_class("User", class_path="new").stderr
    )
    with pytest.raises(CompileError, match=r"(?s)Lib\.class.*wrong version 99"):
        jvmlab.run(USER, class_path=["new"])


def test_an_entry_beats_an_earlier_cell_and_this_cell_beats_both():
    jvmlab.run(lib(1))
    jvmlab.run(lib(2) + USER.replace("Lib.get()", '"old user"'), destination="v2")
    run = jvmlab.run(USER, class_path=["v2"])
    assert run.stdout == "2"
    assert run.notes == (
        "User: this cell's version was used, not the one in -cp v2.",
        "Lib: the version in -cp v2 was used, not the notebook's.",
    )
    assert run.trace.sources["User.java"] == USER
    assert jvmlab.run(lib(3) + USER, class_path=["v2"]).stdout == "3"
    assert jvmlab.run_class("User").stdout == "3"


def test_two_versions_under_one_file_name_keep_their_own_texts():
    for version in (1, 2):
        jvmlab.run(lib(version), destination=f"v{version}")
    trace = jvmlab.run("""
        for (String v : List.of("v1/", "v2/"))
            new URLClassLoader(new URL[] {new File(v).toURI().toURL()}).loadClass("Lib");""").trace
    assert [trace.sources[c.source_file] for c in trace.classes if c.name == "Lib"] == [
        lib(1),
        lib(2),
    ]


@pytest.mark.parametrize(
    ("old", "use", "new"),
    [
        ("class Lib { static void f() {} }", "Lib.f();", "class Lib { }"),
        ("class Lib { static int x; }", "Lib.x++;", "class Lib { }"),
        ("class Lib { }", "new Lib();", "abstract class Lib { }"),
        ("class Lib { }", "new Lib() { };", "final class Lib { }"),
    ],
)
def test_a_linkage_error_names_the_stale_class(old, use, new):
    jvmlab.run(old)
    jvmlab.run(f"class User {{ public static void main(String[] a) {{ {use} }} }}")
    jvmlab.run(new)
    (note,) = jvmlab.run_class("User").notes
    assert note.startswith("User") and "an older version of Lib" in note


def test_a_version_in_another_folder_makes_no_cell_stale():
    user = "class User { public static void main(String[] a) { Lib.f(); } }"
    jvmlab.run("class Lib { static void f() {} }", destination="v1")
    jvmlab.run(user, destination="user", class_path=["v1"])
    jvmlab.run("class Lib { }", destination="v2")
    run = jvmlab.run_class("User", class_path=["user", "v2"])
    assert (run.exception.type, run.notes) == ("java.lang.NoSuchMethodError", ())

    jvmlab.run("class Lib { int n; }", destination="v1")
    (note,) = jvmlab.run_class("User", class_path=["user", "v1"]).notes
    assert note.startswith("User")


def test_an_error_that_is_thrown_by_hand_blames_no_cell():
    jvmlab.run(lib(1))
    jvmlab.run(USER.replace("System.out.print(Lib.get());", "throw new NoSuchMethodError();"))
    jvmlab.run(lib(2))
    assert jvmlab.run_class("User").notes == ()


def test_notices_about_the_working_folder(tmp_path):
    write = 'Files.writeString(Path.of("out.txt"), "x");'
    (note,) = jvmlab.run(write).notes
    assert "wrote out.txt" in note and "%jvmlab export" in note
    assert jvmlab.run('Files.readString(Path.of("out.txt"));').notes == ()

    (tmp_path / "data.txt").write_text("beside")
    for read in ['new FileReader("data.txt");', 'Files.readString(Path.of("data.txt"));']:
        (note,) = jvmlab.run(read).notes
        assert note.startswith("data.txt lies beside the notebook")
    advised = note.rpartition("with ")[2].rstrip(".")
    assert jvmlab.run(f"System.out.print(Files.readString({advised}));").stdout == "beside"
    assert jvmlab.run('new FileReader("nowhere.txt");').notes == ()


def test_a_check_gives_both_runs_the_same_files_and_input(workspace):
    run = jvmlab.run(
        """try (var out = new FileOutputStream("log", true)) { out.write(System.in.read()); }
        System.out.println(new File("log").getAbsolutePath() + new File("log").length());""",
        check=True,
        stdin="x",
    )
    assert "agree" in str(run.comparison)
    assert (workspace.root / "log").read_text() == "x"


def test_a_deleted_working_folder_comes_back(workspace):
    jvmlab.run(lib(1))
    shutil.rmtree(workspace.scratch)
    assert jvmlab.run(lib(2) + USER).stdout == "2"


def test_a_new_kernel_deletes_only_the_folders_that_were_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    first = Scratch()
    left = shutil.copytree(first.path, f"{first.path}-left")  # the same files, and no lock held
    second = Scratch()
    assert first.path.is_dir() and not Path(left).exists()
    first.remove()
    second.remove()


def test_a_destination_that_holds_no_class_any_more_is_not_listed(workspace):
    jvmlab.run(lib(1), destination="v1")
    jvmlab.run(lib(2), destination="v2")
    with pytest.raises(CompileError):
        jvmlab.run(lib("nothing"), destination="v1")
    assert list(workspace.destinations()) == ["v2"]


def test_a_class_is_shown_with_the_latest_run_only_if_that_ran_these_bytes(workspace):
    def about(trace):
        return workspace.catalogue.trace_about(class_bytes(workspace, "Lib", []), trace)

    jvmlab.run(lib(1))
    latest = jvmlab.run(USER).trace
    assert about(latest) is latest
    jvmlab.run(lib(2))
    assert about(latest).sources == {"Lib.java": lib(2)}


def test_export_overwrites_nothing(workspace, tmp_path):
    jvmlab.run(lib(1), destination="v")
    assert workspace.export(tmp_path / "out") == workspace.export(tmp_path / "out") == 1
    exported = (tmp_path / "out/v/Lib.class").read_bytes()
    jvmlab.run(lib(2), destination="v")
    with pytest.raises(jvmlab.JvmlabError, match="nothing was exported"):
        workspace.export(tmp_path / "out")
    assert (tmp_path / "out/v/Lib.class").read_bytes() == exported


def test_the_model_is_given_each_classs_own_text():
    """A copied constant can leave no mark in a class file, so only the source tells of it."""
    jvmlab.run("public class Main {} class Left { static final int A = 1, B = 2; }")
    run = jvmlab.run(
        "public class Main { public static void main(String[] a) {\n"
        '    System.out.print("x" + Left.B + a.length); } }'
    )
    assert "copied the constant" in str(run.why("Left"))


def test_a_usual_import_comes_back_when_a_cell_drops_its_own_class():
    show = "System.out.print(Stack.class.getName());"
    for source, name in ((f"class Stack {{ }} {show}", "Stack"), (show, "java.util.Stack")):
        built = program.compile_source(source, program.defaults, "1", "cell [1]")
        assert program.launch("Snippet", program.defaults, built).stdout == name


def test_a_usual_import_never_stands_in_for_the_notebooks_own_class():
    test = "System.out.print(new Stack().getClass().getName() + List.of());"
    assert jvmlab.run(test).stdout == "java.util.Stack[]"
    with pytest.raises(jvmlab.JvmlabError):
        jvmlab.run("class Stack {\nraise NotImplementedError()\n}")
    with pytest.raises(CompileError, match="class Stack"):
        jvmlab.run(test)
    jvmlab.run("class Stack { }")
    assert jvmlab.run(test).stdout == "Stack[]"


def test_finding_a_class_for_javap(workspace):
    def name_of(spelling, *entries):
        return parse(class_bytes(workspace, spelling, entries)).name

    jvmlab.run("package p; class A { class In {} }")
    assert name_of("p.A.In") == name_of("p/A$In.class") == "p/A$In"
    assert name_of("String") == "java/lang/String"
    assert name_of("java.util.Map.Entry") == "java/util/Map$Entry"
    with pytest.raises(jvmlab.JvmlabError, match=r"no class Nope.*p\.A"):
        name_of("Nope")
    for version in (1, 2):
        jvmlab.run(lib(version), destination=f"v{version}")
    with pytest.raises(jvmlab.JvmlabError, match="-cp v1 or -cp v2"):
        name_of("Lib")
    assert name_of("Lib", workspace.root / "v2") == name_of("v1/Lib.class") == "Lib"


def test_a_copied_constant_is_told_beside_another_passive_use():
    run = jvmlab.run("class Dog { static final int N = 4; }\nint n = Dog.N + new Dog[1].length;")
    answer = str(run.why("Dog"))
    assert "javac copied the constant Dog.N" in answer and "An array of it" in answer


def test_a_cell_compiles_as_before_once_its_jar_has_a_manifest(workspace):
    """On a second Run All the manifest is there already, and names another version first."""
    jvmlab.run("class Lib { static final int N = 1; }", destination="v1.jar")
    jvmlab.run("class Lib { static final int N = 2; }", destination="v2.jar")
    jvmlab.run("class Own { static final int N = 30; }", destination="app.jar")
    jvmlab.run("class Own { static final int N = 40; }")
    workspace.write_resource("META-INF/MANIFEST.MF", b"Class-Path: v1.jar v2.jar\n", "app.jar")
    app = "class App { public static void main(String[] a) { System.out.print(Own.N + Lib.N); } }"
    jvmlab.run(app, destination="app.jar", class_path="v2.jar")
    assert jvmlab.run_class("App", class_path="app.jar").stdout == "32"
