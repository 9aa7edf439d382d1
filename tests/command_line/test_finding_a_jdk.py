"""The folders that people give as JAVA_HOME, and what they are told when there is no JDK."""

import os
import platform
import sys

import pytest

from jvmlab.jdk import locate
from tests.command_line.test_command_line import fake_jdk


@pytest.fixture
def find(monkeypatch, tmp_path):
    monkeypatch.setattr(locate, "_MACOS_JDKS", tmp_path / "nothing")

    def with_java_home(folder):
        monkeypatch.setenv("JAVA_HOME", str(folder))
        monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
        return locate.find_jdk()

    return with_java_home


@pytest.mark.skipif(os.name == "nt", reason="it makes symbolic links")
@pytest.mark.parametrize("given", ["", "libexec/openjdk.jdk", "libexec/openjdk.jdk/Contents/Home"])
def test_homebrews_folder_and_a_bundle_lead_to_the_jdk(find, tmp_path, given):
    home = fake_jdk(tmp_path / "libexec/openjdk.jdk/Contents/Home", "21.0.9", "java", "javac")
    (tmp_path / "bin").mkdir()
    for tool in ("java", "javac"):
        (tmp_path / "bin" / tool).symlink_to(home / "bin" / tool)
    assert find(tmp_path / given) == locate.Jdk(home, 21, "21.0.9")


def test_macos_has_an_older_jdk_beside_one_that_is_too_new(find, tmp_path, monkeypatch):
    monkeypatch.setattr(locate, "_MACOS_JDKS", tmp_path)
    older, newer = (
        fake_jdk(tmp_path / f"temurin-{n}.jdk/Contents/Home", f"{n}.0.1", "javac") for n in (21, 27)
    )
    assert find(newer).home == older


@pytest.mark.parametrize("version", ["11.0.2", "18", "20.0.2", "26.0.1"])
def test_a_version_that_the_model_does_not_know_is_refused_by_name(find, tmp_path, version):
    words = f"is JDK {version[:2]}, and jvmlab works with 17, or 21 to 25"
    with pytest.raises(locate.NoJdkError, match=words):
        find(fake_jdk(tmp_path / "jdk", version, "java", "javac"))


@pytest.mark.parametrize(
    ("system", "release", "commands"),
    [
        ("win32", None, ["winget install", "conda install"]),
        ("darwin", None, ["brew install", "conda install"]),
        ("linux", {"ID": "linuxmint", "ID_LIKE": "ubuntu debian"}, ["sudo apt", "conda install"]),
        ("linux", {"ID": "gentoo"}, ["conda install"]),
    ],
)
def test_the_advice_has_this_systems_command(monkeypatch, system, release, commands):
    from jvmlab.jdk.installing import advice

    def os_release():
        if release is None:
            raise FileNotFoundError
        return release

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(platform, "freedesktop_os_release", os_release)
        lines = advice().split("\n")
    assert [" ".join(line.split()[:2]) for line in lines if line[0] == " "] == commands
