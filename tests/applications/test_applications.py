"""Real applications are recorded, and the trace alone answers questions about them."""

import shutil
from os import pathsep
from xml.etree import ElementTree

import pytest

import jvmlab
from jvmlab import views
from jvmlab.trace.reasons import Hold
from tests.applications.building import HERE, classes, installed, jar, record_tomcat
from tests.support import jvmlab_command

SPRING = ("core", "beans", "context", "aop", "expression")


def traced(folder, *words):
    options = ("--engine", "hotspot", "--trace", "t.json", "--leaks", "--source-path", HERE)
    done = jvmlab_command("run", *options, *words, cwd=folder)
    assert done.returncode == 0, done.stderr
    return readable(jvmlab.load(folder / "t.json"))


def readable(run):
    for view in views.VIEWS:
        svg = ElementTree.fromstring(run.diagram(view).pipe(format="svg"))
        width, height = map(float, svg.get("viewBox").split()[2:])
        assert width < 1400 and height < 2400, view
    return run


def origin(run, name):
    (found,) = (info.origin for info in run.trace.classes if info.name == name)
    return found


@pytest.fixture(scope="module")
def tomcat(tmp_path_factory):
    return readable(jvmlab.load(record_tomcat(tmp_path_factory.mktemp("tomcat"))))


def test_tomcat_why_a_class_was_initialised(tomcat):
    answer = str(tomcat.why("prices.Catalog"))
    assert "getstatic Catalog.CURRENCY" in answer and "Opening.contextInitialized" in answer
    assert 'setAttribute("currency", Catalog.CURRENCY)' in answer


def test_tomcat_which_jar_a_class_is_from(tomcat):
    assert "WEB-INF/lib/prices.jar" in str(tomcat.why("prices.Catalog"))


def test_tomcat_why_a_caught_cast_failed(tomcat):
    answer = str(tomcat.why("ClassCastException"))
    assert "item.jar" in answer and "stock.jar" in answer and "Page.doGet" in answer


def test_tomcat_what_keeps_the_undeployed_application_alive(tomcat):
    trace = tomcat.trace
    (shop,) = (info.loader for info in trace.classes if info.name == "shop.Opening")
    (links,) = (kept.links for kept in trace.retentions if kept.loader == shop)
    assert [(link.hold, link.through) for link in links[-5:]] == [
        (Hold.STATIC_FIELD, "watchers"),
        (Hold.FIELD, "elementData"),
        (Hold.ELEMENT, None),
        (Hold.CLASS, None),
        (Hold.LOADER, None),
    ]
    assert "static watchers" in views.text(trace, "loaders")


def test_tomcat_what_is_slowest_at_start(tomcat):
    first, second = views.text(tomcat, "startup").splitlines()[2:4]
    assert "prices.Catalog" in first and "prices.Rates" in second


def test_felix(tmp_path):
    felix = installed("/usr/share/java/org.apache.felix.framework.jar", "libfelix-framework-java")
    greeter = classes("felix/greeter")
    bundles = {
        "greeter": (greeter, {"Export-Package": "greeter"}),
        "client": (
            classes("felix/client", felix, greeter),
            {
                "Import-Package": "greeter,org.osgi.framework",
                "Bundle-Activator": "client.Activator",
            },
        ),
    }
    jars = []
    for name, (folder, headers) in bundles.items():
        headers |= {"Bundle-ManifestVersion": 2, "Bundle-SymbolicName": name}
        jars.append(jar(tmp_path / f"{name}.jar", folder, headers))
    run = traced(tmp_path, "-cp", f"{classes('felix/host', felix)}{pathsep}{felix}", "Host", *jars)
    assert run.stdout == "hello from a bundle\n"
    assert "System.out.println(Greeter.greeting);" in str(run.why("greeter.Greeter"))
    assert origin(run, "greeter.Greeter").endswith("greeter.jar")


def test_spring(tmp_path):
    installed("/usr/share/java/spring3-context.jar", "libspring-context-java")
    jars = [f"/usr/share/java/spring3-{part}.jar" for part in SPRING]
    jars += ["/usr/share/java/commons-logging.jar"]
    class_path = pathsep.join([str(classes("spring", *jars, release=8)), *jars])
    run = traced(tmp_path, "-cp", class_path, "library.Library")
    assert run.stdout == "Emma\n"
    assert "return new Shelf();" in str(run.why("library.Shelf"))
    assert "Library.main" in str(run.why("library.Desk"))  # many frames of Spring's lie between
    assert "BeanInfo" not in views.text(run, "init")  # the JDK looks for those, in its own loader
    assert "spring3-core" in views.text(run, "startup")


def test_a_fat_jar(tmp_path):
    text = jar(tmp_path / "text.jar", classes("fat/text"))
    app = jar(tmp_path / "app.jar", classes("fat/app", classes("fat/text")))
    nested = {f"BOOT-INF/lib/{each.name}": each for each in (app, text)}
    jar(tmp_path / "fat.jar", classes("fat/launcher"), {"Main-Class": "boot.Launcher"}, nested)
    run = traced(tmp_path, "-jar", "fat.jar")
    assert run.stdout == "***fat***\n"
    answer = str(run.why("text.Banner"))
    assert "invokestatic Banner.around" in answer and "BOOT-INF/lib/text.jar" in answer


def test_maven(tmp_path):
    maven = installed(shutil.which("mvn") or "/usr/bin/mvn", "maven")
    done = jvmlab_command("record", "-o", tmp_path, "--", maven, "--offline", "--version")
    assert done.returncode == 0 and "Apache Maven" in done.stdout
    (file,) = tmp_path.iterdir()
    run = readable(jvmlab.load(file))
    assert "Apache Maven" in run.stdout
    assert "maven-embedder" in origin(run, "org.apache.maven.cli.MavenCli")
    assert "Launcher" in str(run.why("org.apache.maven.cli.MavenCli"))


def test_a_debuggers_hot_swap(tmp_path, jdk):
    host, *versions = (classes(f"debugger/{n}") for n in ("host", "first", "second", "third"))
    command = jdk.tool("java"), "-cp", host, "Debugger", *versions
    done = jvmlab_command("record", "-o", tmp_path, "--", *command)
    assert done.stdout.splitlines() == ["refused", "old 1", "new 2"], done.stderr
    (file,) = tmp_path.glob("Counter-*")
    answer = str(jvmlab.load(file).why("Counter"))
    assert "by a debugger" in answer and "The method void tick() has new code." in answer
    assert "is refused. The field int total is added." in answer
