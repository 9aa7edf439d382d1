import pytest

import jvmlab
from jvmlab.systems import OSGi, ResolveError
from jvmlab.workspace import current
from tests.support import skip_unless_ci
from tests.systems.judging import JARS
from tests.systems.making import classes, write


@pytest.fixture
def osgi(jvm):
    return OSGi(jvm, boot_delegation="org.w3c.*")


@pytest.fixture
def install(osgi, tmp_path):
    """`install("a", "p.A", Export_Package="p")`"""

    def install(name, *names, **headers):
        folder = write(tmp_path / name, classes(*names))
        return osgi.install(name, [folder], {k.replace("_", "-"): v for k, v in headers.items()})

    return install


@pytest.mark.parametrize(
    ("name", "step", "definer"),
    [
        ("java.sql.Date", 1, "platform"),
        ("org.w3c.dom.Node", 2, "bootstrap"),
        ("imported.A", 3, "exporter"),
        ("imported.Own", 3, None),
        ("javax.sql.RowSet", 3, "platform"),
        ("split.A", 4, "required"),
        ("split.Own", 5, "user"),
        ("org.w3c.Own", 5, "user"),
        ("extra.A", 5, "user"),
        ("split.Missing", 6, None),
        ("late.A", 7, "exporter"),
        ("nowhere.A", 7, None),
    ],
)
def test_a_lookup_names_its_step(install, name, step, definer):
    install("exporter", "imported.A", "late.A", Export_Package="imported,late")
    install("required", "split.A", Export_Package="split")
    install("fragment", "extra.A", Fragment_Host="user")
    user = install(
        *("user", "imported.Own", "split.A", "split.Own", "org.w3c.Own"),
        Import_Package="imported,javax.sql",
        Require_Bundle="required",
        DynamicImport_Package="*",
    )
    found = user.lookup(name)
    assert (found.step, found.defined_by) == (step, definer)
    urls = user.loader.get_resources(name.replace(".", "/") + ".class")
    assert bool(urls) == bool(definer)


def test_twins_differ_by_what_each_loaded_first(install):
    install("other", "p.A", "p.B", Export_Package="p")
    one, two = (install(name, "p.A", DynamicImport_Package="*") for name in ("one", "two"))
    assert [one.load_class(name).loader.name for name in ("p.A", "p.B")] == ["one", "other"]
    assert [two.load_class(name).loader.name for name in ("p.B", "p.A")] == ["other", "other"]
    assert list(map(str, two.wires)) == ["two imports p dynamically from other"]


@pytest.mark.parametrize(
    ("headers", "reason"),
    [
        ({"Import_Package": "q"}, "user imports q, but no bundle exports it."),
        ({"Import_Package": 'p;version="[2,3)"'}, "imports p [2,3), but lib 1.0 exports 1.5."),
        ({"Import_Package": "p;vendor=b"}, "lib 1.0 gives vendor=a"),
        ({"Import_Package": "secret"}, "makes the attribute key mandatory"),
        ({"Import_Package": "org.osgi.framework"}, "not built in"),
        ({"Require_Bundle": "lib;bundle-version=2"}, "bundle lib 2.0 or later, but lib is 1.0."),
        ({"Fragment_Host": "lib"}, "takes a new fragment only after a refresh"),
        ({"Require_Capability": 'osgi.ee;filter:="(version=99)"'}, "not such an environment"),
        ({"Bundle_RequiredExecutionEnvironment": "JavaSE-99"}, "not such an environment"),
        ({"Require_Capability": 'db;filter:="(size>=10)"'}, "does not pass the filter"),
    ],
)
def test_the_reason_is_given(install, headers, reason):
    exports = "p;version=1.5;vendor=a,secret;key=k;mandatory:=key"
    provided = "db;size:Long=9"
    install(
        "lib", Bundle_Version="1", Export_Package=exports, Provide_Capability=provided
    ).resolve()
    user = install("user", "A", **headers)
    with pytest.raises(ResolveError) as caught:
        user.resolve()
    assert reason in str(caught.value)
    with pytest.raises(jvmlab.ClassNotFound):
        user.load_class("A")
    assert user.state == "installed"


def test_uses_forces_a_lower_version_or_a_failure(install):
    install("log1", Export_Package="log;version=1")
    install("log2", Export_Package="log;version=2")
    install("db", Export_Package="db;uses:=log", Import_Package='log;version="[1,2)"')
    easy = install("easy", Import_Package="db,log")
    easy.resolve()
    assert [wire.provider.name for wire in easy.wires] == ["db", "log1"]
    with pytest.raises(ResolveError, match="package log from both log2 and log1"):
        install("strict", Import_Package="db,log;version=2").resolve()
    with pytest.raises(jvmlab.JvmlabError, match="does not model the directive uses:="):
        install("mixed", Require_Bundle="db", Import_Package="log;version=2").resolve()


def test_an_old_revision_keeps_its_bytes_until_a_refresh_unloads_it(osgi, install, tmp_path):
    lib, user = (
        install("lib", "p.A", "p.B", Export_Package="p"),
        install("user", Import_Package="p"),
    )
    watch = user.load_class("p.A").loader.watch()
    write(tmp_path / "lib", classes("p.A", "p.B", mark="new"))
    lib.update()
    assert list(user.load_class("p.B").statics) == ["unmarked"]
    assert not watch.unloaded
    assert osgi.refresh() == [lib, user]
    assert list(user.load_class("p.B").statics) == ["new"]
    assert watch.unloaded
    lib.uninstall()
    assert user.load_class("p.A").loader.name == "lib"
    osgi.refresh()
    with pytest.raises(jvmlab.ClassNotFound, match="no bundle exports it"):
        user.load_class("p.A")
    with pytest.raises(jvmlab.JvmlabError, match="lib is uninstalled"):
        lib.load_class("p.A")


def test_a_failed_update_changes_nothing(install):
    lib = install("lib", "p.A", Export_Package="p")
    before = lib.load_class("p.A")
    with pytest.raises(jvmlab.JvmlabError, match="Export-Package"):
        lib.update(headers={"Export-Package": "p;version=x"})
    assert lib.load_class("p.A") is before


def test_a_framework_that_python_has_dropped_still_serves_its_bundles(jvm, java):
    java("class A { static Object make() { return new B(); } } class B {}", "a")
    cls = OSGi(jvm).install("a", ["a"]).load_class("A")
    jvm.gc()
    assert cls.call("make").java_class.loader.name == "a"


def test_a_long_and_tangled_chain_of_required_bundles(install):
    install("b0", "p.A", Export_Package="p")
    for n in range(1, 200):
        required = (f"b{m};visibility:=reexport" for m in range(max(0, n - 2), n))
        last = install(f"b{n}", Require_Bundle=",".join(required))
    assert last.load_class("p.A").loader.name == "b0"
    assert last.lookup("p.Missing").step == 6


def test_a_real_bundle_jar(osgi):
    if not (JARS / "org.apache.felix.framework.jar").exists():
        skip_unless_ci("Debian's libfelix-framework-java is not installed")
    felix = osgi.install(JARS / "org.apache.felix.framework.jar")
    user = osgi.install("user", [], {"Import-Package": "org.osgi.framework;version=1.7"})
    version = user.load_class("org.osgi.framework.Version")
    assert (felix.name, version.loader) == ("org.apache.felix.framework", felix.loader)
    assert str(version.call("parseVersion", "1.2")) == "1.2.0"
    with pytest.raises(jvmlab.ClassNotFound):
        user.load_class("org.apache.felix.framework.Felix")


def test_namesakes(install):
    install("a", Bundle_SymbolicName="lib;singleton:=true")
    with pytest.raises(jvmlab.JvmlabError, match="installed already"):
        install("b", Bundle_SymbolicName="lib")
    with pytest.raises(jvmlab.JvmlabError, match="singleton:=true"):
        install("c", Bundle_SymbolicName="lib;singleton:=true", Bundle_Version="2")


@pytest.mark.parametrize(("cardinality", "wired"), [("single", 1), ("multiple", 2)])
def test_a_capability_may_be_wired_to_every_provider(jvm, cardinality, wired):
    osgi = OSGi(jvm)
    providers = [osgi.install(name, [], {"Provide-Capability": "codec"}) for name in "ab"]
    user = osgi.install("user", [], {"Require-Capability": f"codec;cardinality:={cardinality}"})
    user.resolve()
    assert len(user.wires) == [each.state for each in providers].count("resolved") == wired


def test_start_installs_a_folder_and_run_finds_the_bundle(java, capsys):
    main = "package p; public class %s { public static void main(String[] a) { %s } }"
    java(main % ("Host", "throw new Error(a[0]);"), "all/host.jar")
    java(main % ("Part", "System.out.println(Part.class.getClassLoader().getName());"), "all/part")
    java(main % ("Needy", ""), "all/needy")
    headers = {"host.jar": "", "part": "Fragment-Host: host.jar\n", "needy": "Import-Package: q\n"}
    for name, more in headers.items():
        text = f"Bundle-ManifestVersion: 2\nBundle-SymbolicName: {name}\n{more}"
        current().write_resource("META-INF/MANIFEST.MF", text.encode(), f"all/{name}", None)
    osgi = OSGi.start("all")
    osgi.run("p.Host", "boom")
    osgi.run("p.Part")
    osgi.run("p.Needy")
    thrown, definer, unresolved, *_ = capsys.readouterr().out.splitlines()
    assert (thrown, definer) == ("java.lang.Error: boom", "host.jar")
    assert "needy cannot be resolved" in unresolved
    with pytest.raises(jvmlab.JvmlabError, match="0 do"):
        osgi.run("p.Absent")
