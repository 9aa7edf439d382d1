"""Cells that declare modules."""

import pytest

import jvmlab
from jvmlab.grading import Puzzle
from jvmlab.workspace.cell import read_cell
from jvmlab.workspace.diagnostics import CompileError
from tests.workspace.test_rebuilding import again, run

pytestmark = pytest.mark.usefixtures("workspace")

APP = """module app { requires lib; }
package app;
System.out.print(lib.G.N + " " + lib.G.class.getModule() + " " + Snippet.class.getModule());
"""


def lib(value=1, declares="exports lib;"):
    return (
        f"module lib {{ {declares} }}\npackage lib;\n"
        f"public class G {{ public static final int N = {value}; }}\n"
    )


def shown(value):
    return f"{value} module lib module app"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("module a {} package p; class A {} module b {} package q; class B {}", "a/p.A b/q.B"),
        ("package p; class A {} module a {} package q; class B {} module b {}", "a/p.A b/q.B"),
        (
            "module a { exports p; } module b {} package p; class A {} package q; class B {}",
            "a/p.A b/q.B",
        ),
        ("module a {} module b {} package a.x; class A {} package b; class B {}", "a/a.x.A b/b.B"),
        (
            "module a { exports p; } package p; class A {} module b {} package p; class B {}",
            "a/p.A b/p.B",
        ),
        ("package p; class A {} module a { exports p; } package p; class B {}", "p.A a/p.B"),
        ("module a {} package a; class A {} module b {} package a.b; class B {}", "a/a.A b/a.b.B"),
        (
            "class M {} import p.A; @Deprecated open module a.b {} package p; class A {}",
            "M a.b/p.A",
        ),
        ("class module {} class A { module module; }", "module A"),
    ],
)
def test_a_package_belongs_to_the_module_that_the_listing_means(text, names):
    declared = [name for name in read_cell(text).declared if not name.endswith("module-info")]
    assert declared == names.split()


def test_two_modules_run_from_one_cell_or_two_and_stale_ones_are_compiled_again():
    assert run(lib() + APP, "both").stdout == shown(1)
    run(lib(2), "lib")
    run("module mid { requires transitive lib; exports mid; }\npackage mid;\n"
        "public class M { public static final int K = lib.G.N; }", "mid")  # fmt: skip
    user = "module app { requires mid; } package app; System.out.print(mid.M.K + lib.G.N);"
    assert run(user, "app").stdout == "4"
    run(lib(3), "lib")
    ran = run(user, "app")
    assert (ran.stdout, ran.notes) == ("6", again("cell [mid] (mid/module-info and mid/mid.M)"))


def test_a_declaration_alone_keeps_the_classes_and_one_with_classes_replaces_them(workspace):
    run(lib() + APP, "both", run=False)
    run("module lib { }", "closed")
    ran = jvmlab.run_class(module="app/app.Snippet")
    assert "module lib does not export lib to module app" in ran.stderr
    assert [note.split(",")[0] for note in ran.notes if "stale" in note] == ["app/app.Snippet"]
    with pytest.raises(CompileError, match="package lib is not visible"):
        run(APP, "app")
    run("module lib { } package other; class H {}", "new")
    assert sorted(file.name for file in (workspace.modules / "lib").rglob("*.class")) == [
        "H.class",
        "module-info.class",
    ]


def test_the_class_path_sees_a_module_of_its_own_cell_or_one_that_is_added():
    use = 'System.out.print(lib.G.N + " " + Snippet.class.getModule().isNamed());\n'
    assert run(use + lib(4)).stdout == "4 false"
    with pytest.raises(CompileError, match="Add --add-modules lib"):
        run(use)
    assert run(use, add_modules=("lib",)).stdout == "4 false"


def test_a_module_reads_the_class_path_only_with_the_option():
    run("package old; public class Tool { public static int n = 7; }")
    use = "module app {} package app; System.out.print(old.Tool.n);"
    with pytest.raises(CompileError, match="a module cannot read the class path"):
        run(use)
    assert jvmlab.run(use, add_reads=["app=ALL-UNNAMED"]).stdout == "7"


def test_a_package_in_a_cell_of_its_own_is_told_that_it_is_not_in_the_module():
    run("module app { }")
    ran = run("package app; System.out.print(Snippet.class.getModule().isNamed());")
    assert ran.stdout == "false" and "not in module app" in ran.notes[0]


def test_a_puzzle_may_have_modules():
    puzzle = Puzzle("module z {} package z; class A { static int n = 1; } A.n++;")
    assert puzzle.run.init_order == ["z.Snippet", "z.A"]
    puzzle.check("A")


def test_a_kernel_draws_modules_and_writes_resources_into_them(kernel):
    kernel.ok("%%javaclass\n" + lib())
    kernel.ok("%%javaresource lib/n.txt -m lib\nA")
    body = 'System.out.print(G.class.getResourceAsStream("n.txt").read());'
    reply = kernel.ok(f"%%javaclass\n{lib()}{body}")
    assert reply.stdout == "65" and "exports lib" in reply.figures[0]["text/plain"]
    assert "no module gone" in kernel.fails("%%javaresource x -m gone\nA").error
    assert "names no main class" in kernel.fails("%javarun -m lib").error
    assert "-m lib/lib.Snippet" in kernel.fails("%javarun lib.Snippet").shown


def test_a_broken_module_of_an_earlier_cell_stops_no_other():
    run("module old {} package p; class A {}", "classes")
    run("module old { exports p; }", "declaration")
    run("class Other {}", "classes")
    assert run(lib() + APP, "both").stdout == shown(1)


def test_a_failed_cell_leaves_no_module_behind():
    run(lib(), "lib")
    with pytest.raises(CompileError):
        run(lib('"one"'), "lib")
    with pytest.raises(CompileError, match=r"needs cell \[lib\]"):
        run(APP, "app")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (lib() + "module app {\n requires gone;\n}", "module-info.java:5: error: module not found"),
        (
            lib() + "module app { }\npackage app;\n\nclass A { lib.G g; }",
            "A.java:7: .* not visible",
        ),
        ("int n = lib.G.M;\n" + lib(), "Snippet.java:1: error: cannot find symbol"),
        ("int n = lib.G.N;\n" + lib("true"), "G.java:4: error: incompatible"),
        ("module a { }\nclass A { }", "needs a `package` line"),
        ("module a { exports p; }", "go in the same cell"),
        ("module my-app { }", "cannot have a hyphen"),
        ("module a { } module a { }", "duplicate module|too many module"),
        ("module-info.java\nmodule a { }\nA.java\npackage a;\nclass A { }", "Lines 1 and 3 have"),
    ],
)
def test_a_mistake_is_named_on_its_line(text, told):
    with pytest.raises(CompileError, match=told):
        run(text)


def test_a_modular_jar_has_a_version_and_names_its_main_class():
    jvmlab.run(lib(5), destination="mods/lib.jar", module_version="1.2")
    with pytest.raises(CompileError, match=r"Add -p mods/lib\.jar"):
        jvmlab.run(APP)
    source = APP + 'System.out.print(" " + lib.G.class.getModule().getDescriptor().version());'
    jvmlab.run(source, destination="mods/app.jar", module_path=["mods"])
    ran = jvmlab.run_class(module="app", module_path=["mods"])
    assert (ran.stdout, ran.notes) == (shown(5) + " Optional[1.2]", ())


def test_a_folder_takes_one_module_or_a_folder_for_each(workspace):
    jvmlab.run(lib(6) + APP, destination="mods")
    jvmlab.run(lib(7), destination="mods/lib")
    ran = jvmlab.run_class(module="app/app.Snippet", module_path=["mods"])
    assert ran.stdout == shown(6) and "older version of lib/lib.G" in ran.notes[0]
    jvmlab.run(lib(), destination="one")
    assert (workspace.root / "one/module-info.class").is_file()
    for text, destination, told in [
        ("module other {}", "one", "that is module lib"),
        (lib() + APP, "two.jar", "a jar holds one module"),
        ("class A {}\n" + lib(), "mixed", "A is above the first module"),
    ]:
        with pytest.raises(jvmlab.JvmlabError, match=told):
            jvmlab.run(text, destination=destination)
