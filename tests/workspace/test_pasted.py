"""Listings as they are pasted from the web. Each hint is followed, and the listing then works."""

import re

import pytest

import jvmlab

pytestmark = pytest.mark.usefixtures("workspace")

MAIN = 'public static void main(String[] a) {\n    System.out.println("ready");\n}\n'
TEST = f"public class Test {{\n{MAIN}}}\n"  # five lines


def refusal(source, **options):
    with pytest.raises(jvmlab.JvmlabError) as raised:
        jvmlab.run(source, **options)
    return str(raised.value)


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        (TEST + "Output:\nready\n", "6 to 7"),
        (TEST + "运行结果：\nready", "6 to 7"),
        (
            TEST + "————————\n版权声明：转载请注明出处。\n原文链接：https://blog.example/1\n",
            "6 to 8",
        ),
        (TEST + "count1=1\ncount2=0\n", "6 to 7"),
        (TEST + "\nstatic block\nmain\n", "7 to 8"),
        (TEST + "It isn't this (see below):\nclass java.lang.String\n[LTest;\n{a=1}\n", "6 to 9"),
        (TEST + "$ java Test\nready\n", "6 to 7"),
        (
            TEST + 'Exception in thread "main" java.lang.Error\n\tat Test.main(Test.java:3)',
            "6 to 7",
        ),
        (TEST + "sun.misc.Launcher$AppClassLoader@18b4aac2\nnull\n", "6 to 7"),
        (TEST + "Copyright (c) 2019 Example. All rights reserved.\n", "6"),
        ("java复制代码\n" + TEST, "1"),
        (
            f"Example 1\nclass P {{ int x; }}\nThen the child:\nclass C\n{{\n}}\n{TEST}1\n2\n",
            "1, 3 and 12 to 13",
        ),
        (MAIN + "Output:\nready\n", "4 to 5"),
        ('System.out.println("ready");\nOutput:\nready\n', "2 to 3"),
    ],
    ids=range(14),
)
def test_text_beside_the_code_gets_one_sentence(source, lines):
    told = refusal(source)
    assert re.fullmatch(rf"(error: )?Lines? {lines} ha(s|ve) text that is not Java, .*", told)
    spans = re.findall(r"(\d+)(?: to (\d+))?", lines)
    gone = {n for first, last in spans for n in range(int(first), int(last or first) + 1)}
    kept = [line for number, line in enumerate(source.split("\n"), 1) if number not in gone]
    assert jvmlab.run("\n".join(kept)).stdout == "ready\n"


@pytest.mark.parametrize(
    "source",
    [
        "System.out.println(1)",
        "int x = 1\nSystem.out.println(x);",
        "String\n s = 1;",
        "outer:\nfor (int i = 0; i < 2; i++) { int n = 1 }",
        TEST + "System.out.println(1)",
        TEST + "public class Unfinished\n",
        TEST + "clas Typo {\n}\n",
        TEST + "interface Shape\n    void draw();\n}\n",
        "class A { int x }\n" + TEST + "Output:\nready",
        TEST.replace("}\n}", "}\n}\nint y = 2\n}"),
    ],
    ids=range(10),
)
def test_java_with_a_mistake_is_not_taken_for_text(source):
    assert "not Java" not in refusal(source)


@pytest.mark.parametrize(
    "source",
    [
        "protected Class<?> findClass(String n) { return defineClass(n, new byte[0], 0, 0); }",
        "@Override public Class<?> loadClass(String n) throws ClassNotFoundException {\n"
        "    return super.loadClass(n);\n}",
        "String dir;\npublic MyLoader(String dir) { this.dir = dir; }\n"
        "protected Class<?> findClass(String n) { return null; }",
        "Class<?> define(byte[] b) { return defineClass(null, b, 0, b.length); }",
    ],
    ids=range(4),
)
def test_a_loaders_method_is_given_a_class(source):
    shell = re.search(r"put it in a class, as in `(.*)`", refusal(source))[1]
    jvmlab.run(shell.replace("...", source), run=False)


@pytest.mark.parametrize(
    ("source", "options", "told"),
    [
        ("System.out.println(DriverManager.class);", {}, "import java.sql.DriverManager;"),
        ("List<Driver> all = List.of(); JarFile jar;", {}, "import java.util.jar.JarFile;"),
        (
            "@Retention(RetentionPolicy.RUNTIME) @interface A { } int n;",
            {},
            "annotation.Retention;",
        ),
        ("Object o = Launcher.getLauncher();", {}, "It needs --layout jdk8"),
        (
            "for (URL u : Launcher.getBootstrapClassPath().getURLs()) System.out.println(u);",
            {"layout": "jdk8"},
            "import sun.misc.Launcher;",
        ),
    ],
    ids=range(5),
)
def test_the_imports_that_are_advised_are_all_that_is_needed(source, options, told):
    hint = refusal(source, **options).splitlines()[-1]
    assert told in hint
    cure = {"layout": "jdk8"} if "--layout" in hint else {}
    assert not jvmlab.run(f"{hint[hint.index('import ') :]}\n{source}", **cure).failure


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("@Getter class Box { }", "@Getter is from Lombok, which jvmlab does not run: delete it"),
        ("import lombok.Data;\n@Data class Box { }", "Lombok: delete its imports.\n@Data is from"),
        ("class T { @Test void t() { } }", "@Test is from a test library"),
        ("@Component class A { }", "@Component is from a library"),
        ("import org.apache.commons.io.IOUtils;\nclass A { }", "Add its jar with -cp"),
        ("import sun.misc.BASE64Encoder;\nclass A { }", "has no class sun.misc.BASE64Encoder"),
        ("class L { Object f() { return findLoadedClass(null); } }", "Only a class that extends"),
        ("Class<?> loadClass(String n) { return findBootstrapClassOrNull(n); }", "JDK's own code"),
    ],
    ids=range(8),
)
def test_what_a_listing_lacks_is_named(source, told):
    assert told in refusal(source)


_OWN_FILE = """{package} public class Plugin {{ }}
class Disk extends ClassLoader {{
    Disk() {{ super(null); }}
    protected Class<?> findClass(String name) throws ClassNotFoundException {{
        try {{
            byte[] b = Files.readAllBytes(Paths.get("{path}"));
            return defineClass(name, b, 0, b.length);
        }} catch (IOException e) {{ throw new ClassNotFoundException(name, e); }}
    }}
}}
Plugin p = (Plugin) new Disk().loadClass(Plugin.class.getName()).getConstructor().newInstance();
"""


@pytest.mark.parametrize(
    ("package", "path"),
    [
        ("", "Plugin.class"),
        ("", "./bin/Plugin.class"),
        ("package a.b;", "Plugin.class"),
        ("package a.b;", "a.b.Plugin.class"),
        ("package a.b;", "target/classes/a/b/Plugin.class"),
    ],
)
def test_a_loader_that_reads_a_class_file_is_given_its_path(package, path):
    failed = jvmlab.run(_OWN_FILE.format(package=package, path=path))
    (note,) = failed.notes
    assert str(failed.explain()).count(note) == 1 and "parent" not in failed.explain()
    right = re.search(r"is (\S+): have the program read that path", note)[1]
    cured = jvmlab.run(_OWN_FILE.format(package=package, path=right))
    assert re.search(r"Plugin cannot be cast to class \S*Plugin", str(cured.exception))


def test_a_loader_that_hides_why_it_failed_is_given_the_path_before_a_parent():
    source = _OWN_FILE.replace("(name, e)", "(name)")
    said = str(jvmlab.run(source.format(package="", path="Plugin.class")).explain())
    right = re.search(r"have it read (\S+)\.\n(?s:.*)Give Disk the parent", said)[1]
    assert "cannot be cast" in str(jvmlab.run(source.format(package="", path=right)).exception)
