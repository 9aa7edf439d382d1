"""A class is found, and is the wrong one. Each test applies the cure, and runs again."""

import re
import subprocess
import zipfile

import pytest

from tests.explanations.site import main

OLD, NEW = "public class Util {}", "public class Util { public static void fresh() {} }"
AGAIN = "again, and javac"


@pytest.fixture
def jars(site):
    site.make("old.jar", OLD)
    site.make("new.jar", NEW)
    site.make("app", main("Util.fresh();"), against="new.jar")


def test_an_old_jar_hides_a_new_one(site, jars):
    ran = site.fails(
        "-cp app:old.jar:new.jar Main",
        "new.jar has a version of Util with void fresh().",
        "But old.jar comes before new.jar on the path of loader app, and so hides it.",
        never=[AGAIN],
    )
    assert "hides it" in ran.why("Util")
    site.works("-cp app:new.jar:old.jar Main")
    site.works("-cp app:new.jar Main")


def test_the_new_jar_is_off_the_path_or_nowhere(site, jars):
    site.fails("-cp app:old.jar Main", "Use it in place of old.jar", never=[AGAIN, "hides"])
    site.remove("new.jar")
    site.make("older.jar", OLD)
    site.fails("-cp app:old.jar:older.jar Main", AGAIN, "run with the version", never=["hides"])


def test_the_new_jar_is_in_a_child_or_in_a_parent(site, jars):
    site.make("user", "public class User { public User() { Util.fresh(); } }", against="new.jar")
    site.make("app", main('make(loader("user:new.jar", app()), "User");'))
    site.fails("-cp app:old.jar Main", "Put new.jar in place of old.jar on the path of app")
    site.works("-cp app:new.jar Main")
    site.make("app", main('make(new First(args[0]), "User");'))
    site.fails("-cp app:new.jar Main user:old.jar", "Take old.jar off the path of user")
    site.works("-cp app:new.jar Main user")


@pytest.mark.parametrize(
    ("old", "new", "use"),
    [
        ("class U {}", "class U { static int n; }", "U.n++;"),
        ("class U {}", "class U { U(int n) {} }", "new U(1);"),
        ("class U { void f() {} }", "class U { static void f() {} }", "U.f();"),
        ("class U { private static void f() {} }", "class U { static void f() {} }", "U.f();"),
        ("class U { static final int n = 0; }", "class U { static int n; }", "U.n = 1;"),
        ("interface U { static void f() {} }", "class U { static void f() {} }", "U.f();"),
        ("abstract class U {}", "class U {}", "new U();"),
        ("final class U {}", "class U {}", "new U() {};"),
        ("class U {}", "interface U {}", "new U() {};"),
        ("class U {}", "class U extends Thread {}", "Thread.class.cast(null); new U().start();"),
        ("class U {}", "class U extends Error {}", "if (args == null) throw new U();"),
        (
            "class U {}",
            "class U implements Runnable { public void run() {} }",
            "Runnable r = new U(); r.run();",
        ),
    ],
)
def test_each_kind_of_difference_finds_the_hidden_version(site, old, new, use):
    site.make("old.jar", old)
    site.make("new.jar", new)
    site.make("app", main(use), against="new.jar")
    site.fails("-cp app:old.jar:new.jar Main", "Put new.jar before it", never=[AGAIN])
    site.works("-cp app:new.jar:old.jar Main")


def test_a_hidden_superclass_has_the_method(site, jars):
    site.make("app", main("Sub.fresh();"), "class Sub extends Util {}", against="new.jar")
    site.fails("-cp app:old.jar:new.jar Main", "new.jar has a version of Util with void fresh()")
    site.works("-cp app:new.jar Main")


def test_an_old_caller_hides_a_new_one(site, jars):
    site.make("user1.jar", "class User { User() { Util.fresh(); } }", against="new.jar")
    site.make("user2.jar", "class User {}")
    site.make("app", main("new User();"), against="user2.jar")
    site.remove("new.jar")
    site.fails("-cp app:old.jar:user1.jar:user2.jar Main", "Put user2.jar before it")
    site.works("-cp app:old.jar:user2.jar:user1.jar Main")


def test_an_implementation_that_lacks_a_new_method(site):
    site.make("api", "interface Api {}")
    site.make("old.jar", "class Impl implements Api {}", against="api")
    site.make("api", "interface Api { void go(); }")
    site.make("app", main("((Api) new Impl()).go();"), against="api:old.jar")
    site.fails("-cp app:api:old.jar Main", "Impl was compiled against another version of Api")
    site.make("new.jar", "class Impl implements Api { public void go() {} }", against="api")
    site.fails("-cp app:api:old.jar:new.jar Main", "Put new.jar before it", never=[AGAIN])
    site.works("-cp app:api:new.jar Main")


def test_a_type_that_has_changed(site):
    site.make("lib", "class U { static int price() { return 1; } }")
    site.make("app", main("U.price();"), against="lib")
    site.make("lib", "class U { static long price() { return 1; } }")
    site.fails(
        "-cp app:lib Main", "It has long price(), but the JVM wants exactly int price()", AGAIN
    )
    site.make("app", main("U.price();"), against="lib")
    site.works("-cp app:lib Main")


def test_an_edited_class_file_is_not_blamed_on_a_version(site):
    data = site.classes(
        main('"".strip(); new Till(); Lib.fresh(); Number n = Lib.one(); n.intValue();'),
        "class Till { }",
        "class Lib { static void fresh() { } static Integer one() { return 1; } }",
    )
    of_the_jdk = "The run does not show why", "edited or damaged", "--release"
    for file, old, new, said in (
        ("Main.class", b"strip", b"strap", of_the_jdk),
        ("Till.class", b"java/lang/Object", b"java/lang/String", of_the_jdk),
        ("Main.class", b"java/lang/Number", b"java/lang/Thread", of_the_jdk),
        ("Main.class", b"fresh", b"flesh", ("Either Main was", "does not show which")),
    ):
        site.make("app", files=data | {file: data[file].replace(old, new)})
        site.fails("-cp app Main", *said, never=["against another release"])
    site.make("app", files=data)
    site.works()


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda data: data[:6] + b"\0\x63" + data[8:], "compiled for Java 55"),
        (lambda data: b"\xef\xbf\xbd" + data, "with CAFEBABE"),
        (lambda data: data[:-9], "not one whole class file"),
    ],
)
def test_a_class_file_that_is_refused(site, jars, spoil, said):
    site.make("bad.jar", files={"Util.class": spoil(site.classes(NEW)["Util.class"])})
    site.fails("-cp app:bad.jar Main", "Its class file is in bad.jar", said)
    site.works("-cp app:new.jar Main")


def test_a_class_file_with_preview_features(site, jars):
    data = site.classes(NEW)["Util.class"]
    site.make("preview.jar", files={"Util.class": data[:4] + b"\xff\xff" + data[6:]})
    site.fails("-cp app:preview.jar Main", "runs only with that option")
    site.engine = "hotspot"
    site.works("--enable-preview -cp app:preview.jar Main")


def test_a_class_whose_stack_map_was_lost(site, jars):
    branches = (
        "public class Util { public static void fresh() { if (Math.random() > 2) fresh(); } }"
    )
    data = site.make("sound.jar", branches)["Util.class"]
    site.make("bad.jar", files={"Util.class": data.replace(b"StackMapTable", b"StackMapTabel")})
    site.fails("-cp app:bad.jar Main", "a version of the tool that computes them")
    site.works("-cp app:sound.jar Main")


def test_a_package_that_is_the_jdks(site):
    site.make("app", main("Class.forName(args[0]);"))
    site.make("lib", "package java.mine; public class A {}", "package mine; public class B {}")
    site.fails("-cp app:lib Main java.mine.A", "rename its package")
    site.works("-cp app:lib Main mine.B")


def test_a_module_that_the_jvm_did_not_start_with(site):
    site.make("app", main('Class.forName("jdk.incubator.vector.VectorShape", false, app());'))
    site.fails("-cp app Main", "java --add-modules jdk.incubator.vector")
    cured = site.run("--add-modules jdk.incubator.vector -cp app Main", "hotspot")
    assert (cured.exit_code, cured.out) == (0, "done\n")


def test_a_sealed_package(site):
    one, two = "package p; public class A {}", "package p; public class B {}"
    site.make("a.jar", one, manifest="Sealed: true")
    site.make("b.jar", two)
    site.make("app", main("for (String each : args) Class.forName(each);"))
    sealed = "The manifest of a.jar seals the package p"
    site.fails("-cp app:a.jar:b.jar Main p.A p.B", sealed, "But p.B is in b.jar")
    site.fails("-cp app:a.jar:b.jar Main p.B p.A", sealed, "p.B had already come from b.jar")
    site.make("both.jar", one, two, manifest="Sealed: true")
    site.works("-cp app:both.jar Main p.A p.B")
    site.make("a.jar", one)
    site.works("-cp app:a.jar:b.jar Main p.A p.B")


def test_signers_and_signatures(site, jdk):
    one = "package p; public class A {}"
    site.make("a.jar", one)
    site.make("b.jar", "package p; public class B {}")
    site.make("app", main("for (String each : args) Class.forName(each);"))
    store = ["-J-XX:TieredStopAtLevel=1", "-keystore", "keys", "-storepass", "secret"]
    pair = ["-genkeypair", "-alias", "me", "-dname", "CN=me", "-keyalg", "RSA", "-keysize", "2048"]
    subprocess.run([jdk.tool("keytool"), *store, *pair], check=True, capture_output=True)
    subprocess.run([jdk.tool("jarsigner"), *store, "a.jar", "me"], check=True, capture_output=True)
    site.fails("-cp app:a.jar:b.jar Main p.A p.B", "p.A came from a.jar, and p.B is in b.jar")
    with zipfile.ZipFile("a.jar") as signed:
        files = {name: signed.read(name) for name in signed.namelist()}
    site.make("a.jar", files=files, manifest="Created-By: a merge")
    site.fails(
        "-cp app:a.jar Main p.A", "Its class file is in a.jar", "leave out its META-INF/*.SF"
    )
    site.make("a.jar", one)
    site.works("-cp app:a.jar:b.jar Main p.A p.B")


def test_one_package_in_two_loaders(site):
    user = "public class User { public User() { Util.go(); } }"
    site.make("util", "public class Util { static void go() {} }")
    site.make("user", user, against="util")
    site.make("app", main('make(loader(args[0], app()), "User");'))
    site.fails("-cp app:util Main user", "two run-time packages", never=[AGAIN])
    site.works("-cp app Main user:util")
    site.make("util", "public class Util { public static void go() {} }")
    site.works("-cp app:util Main user")


def test_a_private_method_of_a_nest_in_two_loaders(site):
    nest = (
        "public class Out { private static void go() {} public static class In "
        "{ public In() { go(); } } }"
    )
    site.make("all", nest)
    site.make("inner", nest, without="Out")
    site.make("app", main('make(new First(args[0]), "Out$In");'))
    site.fails("-cp app:all Main inner", "Have one loader define the whole nest", never=[AGAIN])
    site.works("-cp app:all Main all")


def test_a_package_that_a_module_keeps_closed(site):
    site.make("app", main('String.class.getDeclaredField("value").setAccessible(true);'))
    cure = "--add-opens java.base/java.lang=ALL-UNNAMED"
    site.fails("-cp app Main", cure)
    site.works(f"{cure} -cp app Main")
    body = 'try { String.class.getDeclaredField("value").setAccessible(true); }'
    site.make("app", main(body + "catch (Exception e) { System.out.println(e.getMessage()); }"))
    site.fails("-cp app Main", cure)


def test_a_stream_of_another_version(site):
    body = """if (args.length > 0)
        try (var out = new ObjectOutputStream(new FileOutputStream("n"))) {
        out.writeObject(new Note()); }
        else new ObjectInputStream(new FileInputStream("n")).readObject();"""
    note = "class Note implements Serializable { %s }"
    site.make("app", main(body), note % "")
    site.works("-cp app Main write")
    site.make("app", main(body), note % "private void added() {}")
    site.works()
    site.make("app", main(body), note % "void added() {}")
    ran = site.fails("-cp app Main", "private methods do not count", "declare the stream's number")
    number = re.search(r"stream classdesc serialVersionUID = (-?\d+)", ran.err)[1]
    cure = f"void added() {{}} static final long serialVersionUID = {number}L;"
    site.make("app", main(body), note % cure)
    site.works()


def test_reflection_that_finds_no_method(site, jars):
    shop = "class Shop { private void hidden() {} public void sell(int n) {} }"
    asks = 'Shop.class.{}("hidden");', 'Shop.class.getMethod("sell", {}.class);'
    site.make("app", main(asks[0].format("getMethod")), shop)
    site.fails("-cp app Main", "Shop.hidden() exists, but is not public")
    site.make("app", main(asks[1].format("Integer")), shop)
    site.fails("-cp app Main", "There is only Shop.sell(int)")
    site.make("app", main(asks[0].format("getDeclaredMethod") + asks[1].format("int")), shop)
    site.works()
    site.make("app", main('Class.forName("Util").getMethod("fresh");'))
    site.fails("-cp app:old.jar:new.jar Main", "Put new.jar before it")
    site.works("-cp app:new.jar:old.jar Main")


def test_the_error_comes_through_an_initialiser(site, jars):
    site.make("user.jar", "class User { static { Util.fresh(); } }", against="new.jar")
    site.make("app", main("try { new User(); } catch (Error e) {} new User();"), against="user.jar")
    ran = site.fails("-cp app:user.jar:old.jar:new.jar Main", "Put new.jar before it")
    assert ran.said.count("How User failed") == 1
    site.remove("new.jar")
    site.fails("-cp app:user.jar:old.jar Main", "run with the version of Util that User was")
