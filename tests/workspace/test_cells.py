"""What a cell may hold, and how its mistakes are told."""

import subprocess

import pytest

import jvmlab
from jvmlab.workspace.diagnostics import CompileError

pytestmark = pytest.mark.usefixtures("workspace")

PRINTS_OK = {
    "several public classes": """
        public class A { static String s = B.s; }
        public class B { static String s = "ok"; A a; }
        public class Main { public static void main(String[] x) { System.out.println(A.s); } }""",
    "several packages": """
        package zoo.animals;
        public class Cat { public static String says = zoo.Keeper.word; }
        package zoo;
        import zoo.animals.Cat;
        public class Keeper {
            public static String word = "ok";
            public static void main(String[] args) { System.out.println(Cat.says); }
        }""",
    "two files with their imports": """
        import java.util.List;
        class A { static List<String> all = List.of("ok"); }
        import java.util.Set;
        class B { public static void main(String[] x) {
            System.out.println(Set.copyOf(A.all).iterator().next()); } };""",
    "Chinese names": """
        package 动物园;
        class 猫 { static String 叫声 = "ok"; }
        public class 主 {
            public static void main(String[] 参数) { System.out.println(猫.叫声); } }""",
    "CRLF and CR": '// one\r\nString s = "ok"; // two\rSystem.out.println(s);\r\n',
    "spaces from a web page": '\ufeffString\xa0s\u3000=\u2003"ok";\u200b\n'
    "\xa0Sys\u200btem.out.println(s);",
    "a bare main": 'public static void main(String[] args) { System.out.println("ok"); }',
    "a main with no parameters": 'String s = "ok";\nvoid main() { System.out.println(s); }',
    "a main among members": """
        static String s;
        static { s = new Inner().get(); }
        static class Inner { String get() { return Outer.K; } }
        class Outer { static final String K = "ok"; }
        static int[] unused = {1, 2};
        public static void main(String... args) { System.out.println(s); }""",
    "statements among methods and classes": """
        var words = new ArrayList<String>();
        <T extends Comparable<T>> T first(List<T> all) { return Collections.min(all); }
        record Pair(String a, String b) {}
        for (String w : new String[] {"z", "ok"}) { words.add(w); }
        @Deprecated(since = "1") enum Unused { A }
        if (words.isEmpty()) { throw new Error(); } else if (true) { words.add("y"); }
        synchronized (words) { new Object() { void go() { words.add("x"); } }.go(); }
        try { first(words); } catch (RuntimeException e) { } finally { }
        do { Runnable r = () -> { }; } while (false);
        int record = 1; record++;
        System.out.println(new Pair(first(words), Pair.class.getName()).a());""",
    "methods that return an array and a list": """
        String[] array() { return new String[] {"o"}; }
        List<String> list() { return List.of("k"); }
        System.out.println(array()[0] + list().get(0));""",
    "a stray semicolon between classes": """
        class A {};;
        class B { public static void main(String[] x) { System.out.println("ok"); } }""",
    "braces and keywords in literals": r'''
        /* class A { */ String s = """
            } package x; class B {""" + "\"}" + '}' + '\'';
        System.out.println(s.length() > 0 ? "ok" : ""); // }''',
    "the usual imports": """
        Object[] used = {Path.class, URL.class, File.class, Method.class, List.class};
        System.out.println(Proxy.isProxyClass(Object.class) ? "" : "ok");""",
    "classes named like the usual imports": """
        class Proxy { String s = "o"; } class List { String s = "k"; } class Snippet {}
        System.out.println(new Proxy().s + new List().s);""",
    "a module besides java.base": 'System.out.println(java.sql.Types.NULL == 0 ? "ok" : "");',
    "nbgrader's markers": '### BEGIN SOLUTION\n# YOUR CODE HERE\nSystem.out.println("ok");',
}


@pytest.mark.parametrize("name", PRINTS_OK)
def test_a_cell_may_hold(name):
    run = jvmlab.run(PRINTS_OK[name])
    assert (run.stdout, run.stderr) == ("ok\n", "")


def test_odd_spaces_stay_in_literals():
    run = jvmlab.run("System.out.print(\"a\xa0\u3000\u200b# YOUR CODE HERE\" + (int)\xa0'\u3000');")
    assert run.stdout == "a\xa0\u3000\u200b# YOUR CODE HERE12288"


def test_a_cell_with_imports_gets_no_others():
    with pytest.raises(CompileError, match="class List"):
        jvmlab.run("import java.io.File;\nclass A { List<File> files; }")


def test_reordered_parts_keep_their_lines():
    run = jvmlab.run(
        "int n = 1;\n"
        "class Helper { static void fail() {\n"
        "    throw new Error(); } }\n"
        "Runnable r = () ->\n"
        "    go();\n"
        "void go() { Helper.fail(); }\n"
        "r.run();\n"
    )
    lines = [frame.rpartition(":")[2].rstrip(")") for frame in run.stderr.splitlines()[1:]]
    assert lines == ["3", "6", "5", "7"]


def test_later_packages_keep_their_lines():
    run = jvmlab.run(
        "package a;\npublic class A { public static void main(String[] x) { b.B.go(); } }\n"
        "package b;\npublic class B {\n public static void go() { throw new Error(); } }"
    )
    assert run.stderr.splitlines()[1:] == ["\tat b.B.go(B.java:5)", "\tat a.A.main(A.java:2)"]


@pytest.mark.parametrize(
    "source",
    [
        'class Main {\n    int x = "a";\n    Missing m = new Integer(1);\n}\n',
        "class Main {\n    void f() {\n        int y = 1\n    }\n",
        "class Main {\n    void f() { }\n    }\n    void g() { }\n}\n",
        "import java.util.List\nclass Main { }\n",
        'class Main {\n    String s = "open;\n}\n',
    ],
)
def test_errors_are_javacs(source, jdk, tmp_path):
    (tmp_path / "Main.java").write_text(source)
    javac = [jdk.tool("javac"), "-J-Duser.language=en", "-J-XX:TieredStopAtLevel=1", "Main.java"]
    expected = subprocess.run(javac, capture_output=True, text=True).stderr
    with pytest.raises(CompileError) as caught:
        jvmlab.run(source)
    assert str(caught.value) == expected.rstrip()


def test_an_error_in_a_fragment_points_into_the_cell():
    with pytest.raises(CompileError) as caught:
        jvmlab.run('int a = 1;\nint f() { String 中 = "😀"; return missing; }\nf();')
    header, quoted, caret = str(caught.value).splitlines()[:3]
    assert header == "Snippet.java:2: error: cannot find symbol"
    assert quoted == 'int f() { String 中 = "😀"; return missing; }'
    assert caret == " " * (quoted.index("missing") + 2) + "^"  # two signs are double width


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def f(x):\n    return x", "Line 1 looks like Python"),
        ("import os\nprint(os.name)", "looks like Python"),
        ("x = [1, 2]\nx.append(3)", "looks like Python"),
        ("class A {}\nprint(run.stdout)", "Line 2 looks like Python"),
        ("```java\nclass A {}\n```", "Markdown fence"),
        ("class A { }\n/* class B { }", "A.java:2: error: unclosed comment"),
        ("class A {\n  ...\n}", "Line 2 stands for code that was left out"),
        ("jshell> int x = 3", "Line 1 is from a terminal"),
        ("List&lt;String&gt; names;", "HTML's spelling"),
        ("@Override\npublic void run() { }", "becomes a static one of Snippet"),
        ("import java.util.List;\nList<?> l = new ArrayList<>();", "import java.util.ArrayList;"),
        ("sun.misc.Launcher.getLauncher();", "Add --layout jdk8"),
        ("1 class A {\n2 }", "copied with its line numbers"),
        ("int n = 0;\nvoid f() { n++; }\nf();", "marked static"),
        ("int x = 1；", "Type ; instead"),
        ("void main() { }\nmain();", "Line 2 lies outside every method"),
        ("class A {\n# YOUR CODE HERE\nraise NotImplementedError()\n}", "not answered yet, line 3"),
        ("class A { }\n" + " " * 20_000_000, "the limit is 20,000,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(source, told):
    with pytest.raises(jvmlab.JvmlabError, match=told):
        jvmlab.run(source)


def test_a_missing_semicolon_is_not_taken_for_python():
    with pytest.raises(CompileError) as caught:
        jvmlab.run("int x;\nx = 1\nint y;")
    assert "Python" not in str(caught.value)


def test_ones_own_string_compiles_and_meets_the_launcher():
    run = jvmlab.run(
        "package java.lang;\n"
        'public class String { public static void main(String[] a) { System.out.print("x"); } }'
    )
    assert run.stderr.startswith("Error: Main method not found in class java.lang.String")
    assert jvmlab.run('System.out.print("still " + "real".length());').stdout == "still 4"


def test_class_files_are_on_the_class_path():
    run = jvmlab.run('class A {}\nSystem.out.print(A.class.getResourceAsStream("A.class").read());')
    assert run.stdout == str(0xCA)


def test_release():
    jvmlab.run("class Old {}", release=8)
    assert (jvmlab.working_dir() / "notebook-classes/Old.class").read_bytes()[7] == 52
    with pytest.raises(CompileError, match="records are not supported"):
        jvmlab.run("record New() {}", release=11)
    with pytest.raises(jvmlab.JvmlabError, match="--release 99"):
        jvmlab.run("class A {}", release=99)


def test_the_same_cell_is_compiled_again_for_another_release():
    file = jvmlab.working_dir() / "notebook-classes/Old.class"
    for release, major_version in ((8, 52), (11, 55), (8, 52)):
        jvmlab.run("class Old {}", release=release)
        assert file.read_bytes()[7] == major_version


def main_printing(name, modifiers=""):
    main = f'public static void main(String[] a) {{ System.out.print("{name}"); }}'
    return f"{modifiers} class {name} {{ {main} }}"


def test_choosing_a_main():
    both = "package p;" + main_printing("A") + main_printing("B")
    with pytest.raises(jvmlab.JvmlabError, match=r"p\.A, p\.B.*--main"):
        jvmlab.run(both)
    assert jvmlab.run(both, main="B").stdout == jvmlab.run(both, main="p.B").stdout == "B"
    assert jvmlab.run(main_printing("A") + main_printing("B", "public")).stdout == "B"
    assert jvmlab.run(both, run=False) is None


def test_a_name_may_be_written_with_unicode_escapes():
    source = r"""public class \u7c7b { public static void main(String[] args) {
        System.out.print(\u7c7b.class.getName() + "\\u0041"); } }"""
    assert jvmlab.run(source).stdout == r"类\u0041"
