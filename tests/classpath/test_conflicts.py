"""Conflicts between versions of a library, each beside what `java` does."""

import os
import subprocess
from pathlib import Path

import pytest

from jvmlab.classpath import check as checking
from jvmlab.classpath.check import check
from jvmlab.cli import dispatch
from jvmlab.jdk.locate import tool_environment
from jvmlab.views.classpath import text
from tests.classpath.making import write_folder, write_jar
from tests.linking.assembler import Assembler
from tests.support import skip_unless_ci


def java(jdk, entries, main):
    words = [jdk.tool("java"), "-Xshare:auto", "-cp", os.pathsep.join(map(str, entries)), main]
    return subprocess.run(words, capture_output=True, text=True, env=tool_environment())


@pytest.fixture(params=["small", "large"])
def either_size(request, monkeypatch):
    """Of a large class path, only some classes are verified."""
    if request.param == "large":
        monkeypatch.setattr(checking, "SMALL", 0)


@pytest.mark.parametrize(
    ("main", "error", "target"),
    [
        ("Method", "NoSuchMethodError", "lib.Lib"),
        ("Field", "NoSuchFieldError", "lib.Lib"),
        ("Reference", "NoSuchMethodError", "lib.Lib"),
        ("Literal", "IllegalAccessError", "lib.Helper"),
        ("Subclass", "VerifyError", "lib.Dog"),
        ("Passed", "IncompatibleClassChangeError", "lib.Square"),
    ],
)
def test_an_old_jar_hides_a_new_one(jdk, built, tmp_path, either_size, main, error, target):
    app = write_jar(tmp_path / "app.jar", {(file := f"app/{main}.class"): built["app"][file]})
    old, new = (write_jar(tmp_path / f"{name}.jar", built[name]) for name in ("old", "new"))
    report = check([app, old, new], jdk)
    found = {
        (p.error, p.referrer, p.target, p.target_entry, p.works_with) for p in report.conflicts
    }
    assert found == {(f"java.lang.{error}", f"app.{main}", target, str(old), (str(new),))}
    assert report.order == ((str(app), str(new), str(old)), 0)
    if report.all_verified:
        assert error in java(jdk, [app, old, new], f"app.{main}").stderr
        assert java(jdk, report.order.entries, f"app.{main}").returncode == 0


def test_a_folder_is_verified_even_beside_large_jars(jdk, built, tmp_path, monkeypatch):
    monkeypatch.setattr(checking, "SMALL", 1000)
    file = "app/Subclass.class"
    app = write_folder(tmp_path / "app", {file: built["app"][file]})
    report = check([app, write_jar(tmp_path / "old.jar", built["old"])], jdk)
    assert not report.all_verified
    assert [each.error for each in report.conflicts] == ["java.lang.VerifyError"]


def test_an_old_implementation_of_a_new_interface(jdk, built, tmp_path):
    app = write_jar(tmp_path / "app.jar", {"app/Fill.class": built["app"]["app/Fill.class"]})
    old = write_jar(tmp_path / "old.jar", {"lib/Driver.class": built["old"]["lib/Driver.class"]})
    new = write_jar(tmp_path / "new.jar", built["new"])
    (conflict,) = check([app, old, new], jdk).conflicts
    assert (conflict.referrer, conflict.target, conflict.member) == (
        "app.Fill",
        "lib.Driver",
        "fill",
    )
    assert conflict.works_with == (str(new),)
    assert f"{conflict.error}: {conflict.message}" in java(jdk, [app, old, new], "app.Fill").stderr

    never_called = check([old, new], jdk)
    assert not never_called.conflicts
    assert [risk.member for risk in never_called.risks] == ["fill"]


def test_a_lambda_for_an_interface_that_has_changed(jdk, built, tmp_path):
    entries = [write_jar(tmp_path / f"{name}.jar", built[name]) for name in ("lambda", "new")]
    (conflict,) = check(entries, jdk).conflicts
    assert (conflict.referrer, conflict.target, conflict.member) == (
        "app.Lambda",
        "lib.Task",
        "run",
    )
    assert conflict.error in java(jdk, entries, "app.Caller").stderr


def test_no_order_is_advised_if_none_works(jdk, built, tmp_path):
    user = Assembler("app/NeedsOld")
    user.method(9, "f", "()V", "aconst_null, invokeinterface !lib/Task.run:()V 1 0, return")
    files = {
        "app/NeedsOld.class": bytes(user),
        "app/Method.class": built["app"]["app/Method.class"],
    }
    entries = [write_jar(tmp_path / f"{name}.jar", built[name]) for name in ("old", "new")]
    report = check([write_jar(tmp_path / "app.jar", files), *entries], jdk)
    assert len(report.conflicts) == 1
    assert report.order is None
    assert "No order that was tried has fewer conflicts." in text.lines(report)


def test_the_jdk_has_the_last_word_on_its_packages(jdk, tmp_path):
    user = Assembler("User")
    user.method(9, "extra", "()V", "ldc_w javax/xml/parsers/Extra, return")
    user.method(9, "gone", "()V", "invokestatic java/lang/Math.gone:()V, return")
    user.method(9, "inner", "()V", "ldc_w sun/security/x509/X500Name, return")
    extra = bytes(Assembler("javax/xml/parsers/Extra"))
    jar = write_jar(
        tmp_path / "a.jar", {"User.class": bytes(user), "javax/xml/parsers/Extra.class": extra}
    )
    report = check([jar], jdk)
    assert [p.error for p in report.conflicts] == [
        "java.lang.NoClassDefFoundError",
        "java.lang.NoSuchMethodError",
    ]
    shown = "\n".join(text.lines(report))
    assert "is in a.jar, but its package is the JDK's" in shown
    assert f"java.lang.Math comes from JDK {jdk.feature}." in shown
    assert [risk.target for risk in report.risks] == ["sun.security.x509.X500Name"]


def test_a_wildcard_has_the_order_that_java_gives_it(jdk, built, tmp_path, capfd):
    for names in ("ab", "ba"):
        lib = tmp_path / names
        write_jar(lib / f"{names[0]}.jar", built["old"])
        write_jar(lib / f"{names[1]}.JAR", built["new"] | built["app"])
        (lib / "notes.zip").write_bytes(b"")
        report = check([lib / "*"], jdk)
        assert not report.unreadable
        assert bool(report.conflicts) == bool(java(jdk, [lib / "*"], "app.Method").returncode)
        ran = dispatch(["run", "--engine", "model", "-cp", str(lib / "*"), "app.Method"])
        assert (
            bool(report.conflicts) == bool(ran) == ("NoSuchMethodError" in capfd.readouterr().err)
        )


def test_mavens_jars_have_no_conflict_and_a_short_report(jdk):
    if not (lib := Path("/usr/share/maven/lib")).is_dir():
        skip_unless_ci("Debian's maven is not installed")
    report = check([lib / "*"], jdk)
    assert sum(entry.classes for entry in report.entries) > 6000
    assert not report.conflicts
    assert "org.codehaus.plexus.classworlds" in [each.package for each in report.missing]
    assert len(text.lines(report)) <= 100
