"""An instructor's test gives one mark on every system."""

import pytest

import jvmlab


@pytest.mark.parametrize("engine", ["model", "hotspot"])
def test_a_run_has_the_same_text_with_the_line_ends_of_windows(workspace, engine):
    source = 'System.out.println(1); System.out.printf("2%n\\r3"); System.err.println(4);'
    run = jvmlab.run(source, engine=engine, properties={"line.separator": "\r\n"})
    assert (run.stdout, run.stderr) == ("1\n2\n\r3", "4\n")
    assert "1\r\n" in "".join(event.text or "" for event in run.trace.events)
