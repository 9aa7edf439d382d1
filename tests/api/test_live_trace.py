"""The trace of a JVM that goes on running."""

import pytest

import jvmlab
from jvmlab.trace import storage


def test_an_earlier_trace_stays_as_it_was(jvm, java):
    java('class Talker { static void say() { System.out.print("a"); } } class Later {}')
    talker = jvm.app_loader.load_class("Talker")
    talker.call("say")
    before = jvm.trace
    events, saved = list(before.events), storage.dumps(before)
    talker.call("say")  # its output joins the last event
    jvm.app_loader.load_class("Later")
    assert [e.text for e in jvm.trace.events if e.kind == "print"] == ["aa"]
    assert before.events == tuple(events) and before.events[-1].text == "a"
    assert before.events[-3:] == tuple(events[-3:])
    assert list(reversed(before.events)) == events[::-1]
    assert storage.dumps(before) == saved and storage.loads(saved) == before
    with pytest.raises(IndexError):
        before.events[len(events)]


def test_reading_the_trace_does_not_change_what_it_will_hold(java):
    class OnDemand(jvmlab.ClassLoader):
        def find_class(self, name):
            data = (jvmlab.working_dir() / "lib" / f"{name}.class").read_bytes()
            return self.define_class(name, data)

    java("class User { Object o = new Used(); } class Used {}", "lib")

    def mentions(reading):
        with jvmlab.JVM() as jvm:
            loader = OnDemand(jvm.app_loader, "mine")
            loader.load_class("User")
            assert not (reading and jvm.trace.mentions)
            loader.load_class("Used")
            return [mention.name for mention in jvm.trace.mentions]

    assert mentions(reading=True) == mentions(reading=False) == ["Used"]
