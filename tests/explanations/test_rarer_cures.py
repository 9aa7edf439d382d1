"""Advice that few programs get. Each test applies the cure, and runs again."""

import shutil
import subprocess

import pytest

import jvmlab
from tests.explanations.site import main
from tests.explanations.test_two_loaders import CONNECT, DRIVER, DRIVERS, FILE, FIRST, SERVICE
from tests.support import skip_unless_ci

OLD, NEW = "public class Util {}", "public class Util { public static void fresh() {} }"
USER = "public class User { public User() { Util.fresh(); } }"
DEFINER = """var own = new ClassLoader(app()) { protected Class<?> findClass(String n)
    throws ClassNotFoundException { for (String folder : args) try {
      byte[] b = Files.readAllBytes(Path.of(folder, n + ".class"));
      return defineClass(n, b, 0, b.length); } catch (IOException e) {}
    throw new ClassNotFoundException(n); } }; make(own, "User");"""


def test_a_proxy_for_an_interface_of_a_child(site):
    site.make("plug", "public interface Api {}")
    body = """var plug = loader("plug", app()); java.lang.reflect.Proxy.newProxyInstance(
        %s, new Class<?>[] {plug.loadClass("Api")}, (a, b, c) -> null);"""
    site.make("app", main(body % "app()"))
    site.fails("-cp app Main", "Api is defined by plug. Give Proxy that loader")
    site.make("app", main(body % "plug"))
    site.works()


def test_no_driver_anywhere(site):
    site.make("app", main(CONNECT))
    site.fails("-cp app Main", "Add the jar of the database's JDBC driver")
    site.make("db.jar", DRIVER, files=DRIVERS)
    site.works("-cp app:db.jar Main")


def test_no_provider_anywhere_and_one_that_was_relocated(site):
    site.make("app", main(FIRST % ""), SERVICE)
    site.fails("-cp app Main", "Put one beside the provider's classes")
    provider = "public class Zip implements Codec {}"
    site.make("zip.jar", provider, against="app", files={"META-INF/services/a.Codec": "a.Zip"})
    site.fails("-cp app:zip.jar Main", "The class is now Zip")
    site.make("zip.jar", provider, against="app", files={FILE: "Zip"})
    site.works("-cp app:zip.jar Main")


def test_a_native_method_with_no_library(site):
    if not shutil.which("gcc"):
        skip_unless_ci("gcc is not on PATH")
    declared = "public class Fast { static native void go(); %s }"
    site.make("app", main("Fast.go();"), declared % "")
    site.fails("-cp app Main", "Call System.loadLibrary from a class of the same loader")
    code = b"void Java_Fast_go(void *env, void *cls) {}"
    subprocess.run(["gcc", "-shared", "-xc", "-olibfast.so", "-"], input=code, check=True)
    site.make("app", main("Fast.go();"), declared % 'static { System.loadLibrary("fast"); }')
    site.engine = "hotspot"
    site.works(f"-Djava.library.path={site.root} -cp app Main")


def test_a_signature_whose_class_two_loaders_define(site):
    site.make("api", "public class Token {}", "public class Host { public Host(Token t) {} }")
    user = "public class User { public User() { new Host(new Token()); } }"
    site.make("plug", user, "public class Token {}", against="api")
    site.make("app", main('new Token(); make(new First("plug"), "User");'), against="api")
    site.fails("-cp app:api Main", "both sides of a signature", "Let just one loader define it")
    site.make("plug", user, against="api")
    site.works("-cp app:api Main")


def test_an_object_from_before_a_reload(site):
    site.make("plug", "public class Part {}")
    body = """ClassLoader old = loader("plug", app()), fresh = loader("plug", app());
        fresh.loadClass("Part").cast(make(%s, "Part"));"""
    site.make("app", main(body % "old"))
    site.fails("-cp app Main", "keep no class, Method or object from before the reload")
    site.make("app", main(body % "fresh"))
    site.works()


def test_a_class_that_no_longer_implements_the_interface(site):
    job = "public interface Job { void run(); }"
    site.make("lib", job, "public class Task implements Job { public void run() {} }")
    site.make("app", main("Job job = new Task(); job.run();"), against="lib")
    site.make("lib", job, "public class Task {}")
    site.fails("-cp app:lib Main", "Run with such a version, or compile the caller again")
    site.make("lib", job, "public class Task implements Job { public void run() {} }")
    site.works("-cp app:lib Main")


def test_a_nested_class_from_another_compilation(site):
    nest = "public class Out { private static int n; public static class In { { n++; } } }"
    files = site.make("lib", nest)
    site.make("app", main("new Out.In();"), against="lib")
    inner = {"Out$In.class": files["Out$In.class"]}
    site.make("lib", "public class Out { private static int n; }", files=inner)
    site.fails("-cp app:lib Main", "nested classes from one compilation")
    site.make("lib", nest)
    site.works("-cp app:lib Main")


def test_a_loader_with_no_path(site):
    site.make("new", NEW)
    site.make("user", USER, against="new")
    site.make("app", main(DEFINER))
    site.fails("-cp app Main user", "its own code decides where it looks. Have it read new")
    site.make("old", OLD)
    site.fails("-cp app Main user old", "Have it take that one")
    site.works("-cp app Main user new")


def test_the_new_jar_is_in_a_sibling(site):
    site.make("old.jar", OLD)
    site.make("new.jar", NEW)
    site.make("user", USER, against="new.jar")
    body = 'make(loader("new.jar", app()), "Util"); make(loader(args[0], app()), "User");'
    site.make("app", main(body))
    site.fails("-cp app Main user:old.jar", "Use it in place of old.jar on the path of user")
    site.works("-cp app Main user:new.jar")


def test_a_class_in_a_folder_that_is_not_its_package(site):
    files = site.classes("public class Dog {}")
    site.make("app", main('Class.forName("zoo.Dog");'), files={"zoo/Dog.class": files["Dog.class"]})
    site.fails("-cp app Main", "Declare the package zoo in its source")
    site.make("app", main('Class.forName("zoo.Dog");'), "package zoo; public class Dog {}")
    site.works()


def renamed(files, old, new):
    """Class files in which one package has become another, whose name is as long."""
    return {n.replace(old, new): d.replace(old.encode(), new.encode()) for n, d in files.items()}


@pytest.mark.parametrize(
    ("name", "cure"),
    [("Extra", "Move it to a package of its own"), ("Text", "whose packages are its own")],
)
def test_a_jar_with_one_of_the_jdks_packages(site, name, cure):
    source = f"package own.library; public interface {name} {{ int[] N = {{}}; }}"
    library = site.make("lib.jar", source)
    program = site.classes(main(f"int[] n = own.library.{name}.N;"), against="lib.jar")
    site.make("lib.jar", files=renamed(library, "own/library", "org/w3c/dom"))
    site.make("app", files=renamed(program, "own/library", "org/w3c/dom"))
    site.fails("-cp app:lib.jar Main", cure)
    site.make("lib.jar", files=library)
    site.make("app", files=program)
    site.works("-cp app:lib.jar Main")


def test_a_file_of_another_machine(site):
    site.make("app", main("new FileReader(args[0]).close();"), files={"here.txt": "a"})
    site.fails("-cp app Main /Users/nobody-here/a.txt", "Give the program one that exists here")
    site.works("-cp app Main app/here.txt")


def test_a_notebooks_cures_for_a_folder_off_the_path(workspace):
    jvmlab.run("public class Kite {}", destination="kites")
    cell = 'Class.forName("Kite");'
    assert "with -cp on the cell's first line" in jvmlab.run(cell).explain()
    assert jvmlab.run(cell, class_path=["kites"]).failure is None
    cell = 'Files.readAllBytes(Path.of("%s/Kite.class"));'
    assert "`%%javaclass -d DIR`" in jvmlab.run(cell % "/Users/nobody-here/work").explain()
    assert jvmlab.run(cell % "kites").failure is None
