import gc

import pytest

import jvmlab
from jvmlab.systems import Tomcat
from tests.systems.making import classes, write, zipped

PAGE = "org.apache.jsp.index_jsp"


@pytest.fixture
def tomcat(jvm, tmp_path):
    write(tmp_path / "lib.jar", classes("log.Log", "jakarta.servlet.Servlet", "util.Util"))
    write(tmp_path / "site", classes("log.Log", "jakarta.servlet.Servlet", "site.Home"))
    return Tomcat(jvm, common=["lib.jar"])


def test_the_merged_layout_and_the_textbooks(jvm, tomcat):
    assert tomcat.catalina is tomcat.shared is tomcat.common
    tree = Tomcat(jvm, common=[], server=["lib.jar"], shared=["site"])
    assert [each.name for each in (tree.catalina, tree.shared)] == ["catalina", "shared"]
    assert tree.catalina.parent is tree.shared.parent is tree.common
    assert tree.deploy("shop", []).parent is tree.shared


@pytest.mark.parametrize(
    ("name", "delegate", "step", "definer"),
    [
        ("java.sql.Date", False, 3, "platform"),
        ("jakarta.servlet.Servlet", False, 4, "common"),
        ("log.Log", True, 4, "common"),
        ("log.Log", False, 5, "shop"),
        ("site.Home", True, 5, "shop"),
        ("no.Such", True, 5, None),
        ("util.Util", False, 6, "common"),
        ("no.Such", False, 6, None),
    ],
)
def test_a_lookup_names_its_step(tomcat, name, delegate, step, definer):
    found = tomcat.deploy("shop", ["site"], delegate=delegate).lookup(name)
    assert (found.step, found.defined_by) == (step, definer)


def test_a_second_lookup_recalls_the_first(tomcat):
    shop = tomcat.deploy("shop", ["site"])
    shop.load_class("site.Home")
    assert shop.lookup("site.Home").step == 2
    assert "first found by step 5" in str(shop.lookup("site.Home"))
    tomcat.undeploy(shop)
    assert (shop.lookup("site.Home").step, shop.lookup("site.Home").defined_by) == (1, None)


def test_resources_come_in_the_order_of_classes(tomcat):
    def places(name, delegate):
        loader = tomcat.deploy(f"{name}{delegate}", ["site"], delegate)
        return ["lib.jar" in url for url in loader.get_resources(name)]

    assert places("log/Log.class", False) == [False, True]
    assert places("log/Log.class", True) == [True, False]
    assert places("jakarta/servlet/Servlet.class", False) == [True, False]


def test_undeploy_lets_go_of_the_loader_its_pages_and_its_files(tomcat, tmp_path, workspace):
    write(tmp_path / "shop.war", {"WEB-INF/lib/a.jar": zipped(classes("site.Home"))})
    shop = tomcat.deploy("shop", "shop.war")
    shop.load_class("site.Home").initialize()
    page = shop.load_jsp(PAGE, write(tmp_path / "work", classes(PAGE))).loader.watch()
    kept = tomcat.visibility(), shop.lookup("site.Home"), str(tomcat)
    unpacked = shop.application.path[1]
    report = tomcat.undeploy("shop")
    assert (report.unloaded, report.leak, unpacked.exists()) == (False, [], True)
    assert "Python still holds it" in str(report)
    del shop
    assert report.unloaded and page.unloaded and kept
    gc.collect()
    assert not unpacked.exists()


@pytest.mark.parametrize(
    ("leak", "link"),
    [
        ("LOCAL.set(new Leaky());", "threadLocals"),
        ("new java.util.Timer();", "contextClassLoader"),
        (
            'new Thread(() -> { for (;;) Thread.yield(); }, "spin").start(); Thread.yield();',
            'thread "spin", running Leaky.lambda$start$0',
        ),
    ],
)
def test_a_leak_is_reported_while_python_holds_the_loader_too(tomcat, java, leak, link):
    local = "static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();"
    java(f"public class Leaky {{ {local} static void start() {{ {leak} }} }}", "leaky")
    shop = tomcat.deploy("shop", ["leaky"])
    shop.call("Leaky", "start")
    report = tomcat.undeploy("shop")
    assert link in [how for how, _ in report.leak]
    assert ("Real Tomcat" in str(report)) == ("LOCAL" in leak or "Driver" in leak)


def test_a_stopped_application_finds_no_more_classes(tomcat, java):
    java("class Late { static Object run() { return new Helper(); } } class Helper {}", "late")
    late = tomcat.deploy("shop", ["late"]).load_class("Late")
    tomcat.undeploy("shop")
    with pytest.raises(jvmlab.JavaError, match="NoClassDefFoundError: Helper") as caught:
        late.call("run")
    assert "has been stopped already" in caught.value.cause.message


def test_redeploy_reads_the_new_war_or_keeps_the_old_application(tomcat, tmp_path):
    war = write(tmp_path / "shop.war", classes("A", under="WEB-INF/classes/", mark="first"))
    old = tomcat.deploy("shop", war, delegate=True)
    war.write_bytes(b"half")
    with pytest.raises(jvmlab.JvmlabError, match=r"shop\.war"):
        tomcat.redeploy("shop")
    assert list(old.load_class("A").statics) == ["first"]
    write(war, classes("A", under="WEB-INF/classes/", mark="second"))
    new = tomcat.redeploy("shop")
    assert list(new.load_class("A").statics) == ["second"]
    assert new.delegate and old.stopped and tomcat["shop"] is new


def test_recompiling_a_page_replaces_its_loader_alone(tomcat, tmp_path):
    other = "org.apache.jsp.other_jsp"
    work = write(tmp_path / "work", classes(PAGE, other))
    shop = tomcat.deploy("shop", ["site"])
    first, neighbour = shop.load_jsp(PAGE, work), shop.load_jsp(other, work)
    home = first.loader.load_class("site.Home")
    assert shop.load_jsp(PAGE) is first
    write(work, classes(PAGE, mark="edited"))
    second, watch = shop.load_jsp(PAGE), first.loader.watch()
    assert list(second.statics) == ["edited"]
    assert shop.load_jsp(other) is neighbour
    assert second.loader.load_class("site.Home") is home
    del first
    assert watch.unloaded


def test_the_table(tomcat):
    tomcat.deploy("<shop>", ["site"])
    table = tomcat.visibility("log.Log", "site.Home")
    assert [table["<shop>", "log.Log"], table["common", "site.Home"]] == ["<shop>", None]
    assert "&lt;shop&gt;" in table._repr_mimebundle_()["text/html"]


def test_an_application_can_ask_to_delegate(tomcat, tmp_path):
    files = classes("log.Log", under="WEB-INF/classes/")
    context = b'<Context><Loader delegate="true"/></Context>'
    war = write(tmp_path / "a.war", files | {"META-INF/context.xml": context})
    assert tomcat.deploy("a", war).load_class("log.Log").loader is tomcat.common
    context = b"<Context><Resources><PreResources/></Resources></Context>"
    write(war, files | {"META-INF/context.xml": context})
    with pytest.raises(jvmlab.JvmlabError, match=r"a\.war has <PreResources>"):
        tomcat.deploy("b", war)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda t: t.deploy("shop", ["site"]), "deployed already"),
        (lambda t: t.deploy("common", ["site"]), "one of Tomcat's own loaders"),
        (lambda t: t.deploy("a", ["nowhere"]), "nowhere: there is no such folder"),
        (lambda t: t.deploy("a", None), "a list of folders"),
        (lambda t: t.deploy(["site"], "a"), "name comes first"),
        (lambda t: t.deploy("a", "site", "false"), "True or False"),
        (lambda t: t.visibility(["a.B"]), "one by one"),
        (lambda t: jvmlab.JVM(properties=["k=v"]), "properties is a dict"),
        (lambda t: t.undeploy("shpo"), "The applications are: shop"),
        (lambda t: t["shop"].load_jsp("index.jsp", "site"), "package org.apache.jsp"),
        (lambda t: t["shop"].load_jsp(PAGE), "Say where"),
        (lambda t: t["shop"].lookup("site/Home"), "binary name"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(tomcat, mistake, message):
    tomcat.deploy("shop", ["site"])
    with pytest.raises(jvmlab.JvmlabError, match=message):
        mistake(tomcat)
    assert list(tomcat.webapps) == ["shop"]


def test_start_reads_a_servers_folder(workspace, tmp_path):
    base = tmp_path / "my server"
    write(base / "lib/log.jar", classes("log.Log"))
    write(base / "own/engine.jar", classes("server.Engine"))
    write(base / "webapps/shop/WEB-INF/classes", classes("site.Home"))
    write(base / "webapps/static", classes("site.Home"))  # Tomcat loads no class from here
    seen = Tomcat.start("my server").visibility("log.Log", "site.Home", "server.Engine")
    assert (seen["shop", "log.Log"], seen["shop", "site.Home"]) == ("common", "shop")
    assert seen["static", "site.Home"] is seen["common", "server.Engine"] is None

    settings = b'# a comment\nserver.loader = "${catalina.home}/own/*.jar",\\\n  missing\n'
    write(base / "conf", {"catalina.properties": settings})
    seen = Tomcat.start(base).visibility("log.Log", "server.Engine")
    assert (seen["catalina", "server.Engine"], seen["shop", "server.Engine"]) == ("catalina", None)
    assert seen["shop", "log.Log"] == "common"
    with pytest.raises(jvmlab.JvmlabError, match="one folder"):
        Tomcat.start("my server/lib/log.jar")
