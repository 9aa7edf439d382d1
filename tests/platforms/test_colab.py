"""A kernel with the packages that Colab has. `make colab` runs this, and the magics' tests."""

import re
from pathlib import Path

import pytest

from tests.platforms.course import lesson, run_lesson
from tests.support import Kernel
from tests.widgets.controls import message, model_of, send
from tests.widgets.programs import ZOO

VIEW = "application/vnd.jupyter.widget-view+json"
SECOND_STEP = {"detail": "phases", "practice": False, "step": 1, "answers": []}


def test_installing_jvmlab_has_changed_none_of_them(kernel):
    text = Path(__file__).with_name("colab.txt").read_text("utf-8")
    pins = dict(re.findall(r"^(\S+)==(\S+)$", text, re.MULTILINE))
    assert pins["ipython"] == "7.34.0"
    kernel.ok("from importlib.metadata import version")
    assert kernel.value(f"{{name: version(name) for name in {list(pins)}}}") == pins
    assert kernel.value("version('jvmlab')")


@pytest.mark.parametrize(
    ("cell", "sent", "words"),
    [
        (
            "%javarun Main --show steps",
            {"method": "update", "state": {"place": SECOND_STEP}},
            "Step 2 of",
        ),
        ("%javap Main", {"method": "custom", "content": message("verify")}, "No stage of"),
        (
            "from jvmlab.widgets import playground\nplayground()",
            {"method": "custom", "content": message("ask", "Main")},
            "Loader app is asked",
        ),
    ],
    ids=["step-through", "explorer", "playground"],
)
def test_a_widget_is_shown_and_answers_its_controls(kernel, cell, sent, words):
    kernel.ok(f"%%javaclass --show none{ZOO}")
    reply = kernel.ok(cell)
    controls, picture = reply.displays[-2:]
    assert controls[VIEW]["model_id"] == model_of(reply)
    assert "jvmlab-sheet" in picture["text/html"]
    messages = send(kernel, model_of(reply), **sent)
    (update,) = (m["content"] for m in messages if m["msg_type"] == "update_display_data")
    assert update["data"]["text/plain"].startswith(words)


def test_a_lesson(kernel):
    run_lesson(kernel, lesson(9))


def test_with_no_jdk_it_gives_a_cell_that_installs_one(tmp_path):
    with Kernel(tmp_path, {"JAVA_HOME": None, "PATH": tmp_path}) as kernel:
        kernel.ok("import sys, types; sys.modules['google.colab'] = types.ModuleType('colab')")
        assert "\n  !apt-get " in kernel.ok("%load_ext jvmlab").shown
