"""The manual says what is so. Pages with set-ups of their own are tested beside their subjects."""

import os
import re
from pathlib import Path

import pytest

from jvmlab.jdk.launch import Limits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```(?:python|java)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/schedules.md",
        "docs/architecture.md",
        "docs/engines.md",
        "docs/module-cells.md",
    ],
)
def test_the_examples_run(kernel, page):
    assert examples(ROOT / page)
    for code in examples(ROOT / page):
        kernel.ok(code)
    kernel.ok("%reset -f")


def test_the_table_of_limits_has_the_real_defaults():
    table = (ROOT / "docs" / "limits.md").read_text("utf-8")
    for name, default in vars(Limits()).items():
        assert re.search(rf"\| {default:,}\b.*`--max-{name}`", table), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("view", ["init", "loaders"])
def test_the_readmes_pictures_are_those_of_its_cell(kernel, tmp_path, view):
    """To draw them again, run this with JVMLAB_REDRAW=1."""
    cell = examples(PAGES[0])[1].replace("%%javaclass", "%%javaclass -o run")
    assert f"```text\n{kernel.ok(cell).stdout}```" in PAGES[0].read_text("utf-8")
    shipped = ROOT / "docs" / f"first-{view}.svg"
    made = shipped if os.environ.get("JVMLAB_REDRAW") else tmp_path / "made.svg"
    kernel.ok(f"import jvmlab.views\njvmlab.views.write(run.trace, {view!r}, {str(made)!r})")
    texts = [re.findall(r"<text[^>]*>([^<]*)", path.read_text("utf-8")) for path in (shipped, made)]
    assert texts[0] == texts[1]
    assert any("Dog" in text for text in texts[0])
