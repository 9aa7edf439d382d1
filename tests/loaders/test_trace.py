"""What the trace says of the JDK's dealings with loaders, and what it leaves out."""

from jvmlab.trace.events import Kind
from tests.conformance.case import CASES, Case
from tests.loaders.running import traced


def program(body):
    text = (
        f"public class Main {{ public static void main(String[] a) throws Exception {{{body}}} }}"
    )
    return Case.of("loaders/program", text)


def reaches(trace):
    return [
        (event.member, trace.classes[event.class_id].name, trace.loaders[event.loader].name)
        for event in trace.events
        if event.kind is Kind.CONTEXT_LOADER
    ]


def test_driver_manager_reaches_down_before_the_driver_loads(judge):
    trace = traced(judge, Case.read(CASES / "spi" / "driver-discovery"))
    assert reaches(trace) == [("ServiceLoader.load", "java.util.ServiceLoader", "app")]
    position = [event.kind for event in trace.events].index(Kind.CONTEXT_LOADER)
    assert trace.events[position].via.startswith("DriverManager.")
    assert any(event.kind is Kind.LOAD for event in trace.events[position:])


def test_jndi_reaches_for_the_loader_that_the_thread_has(judge):
    trace = traced(judge, Case.read(CASES / "spi" / "jndi-factory.java"))
    factory = [loader for member, _, loader in reaches(trace) if member.startswith("NamingManager")]
    assert factory == ["app", "platform"]


def test_the_library_keeps_its_own_lookups_to_itself(judge):
    case = program("""
        java.util.logging.Logger.getLogger("shop").fine("quiet");
        java.text.NumberFormat.getInstance(java.util.Locale.ITALY).format(1.5);
        java.security.MessageDigest.getInstance("MD5");
        java.util.random.RandomGenerator.of("L64X128MixRandom");
        new Thread().start();
        Thread.currentThread().getContextClassLoader();
    """)
    for layout in ("modules", "jdk8"):
        trace = traced(judge, case, layout=layout)
        assert trace.outcome.exit_code == 0
        assert reaches(trace) == []
        kinds = (Kind.REQUEST, Kind.INITIATE, Kind.FAIL)
        named = {e.class_name for e in trace.events if e.kind is Kind.RESOLVE}
        asked = {e.class_name for e in trace.events if e.kind in kinds}
        assert asked - named == {
            "Main",
            "java.lang.Object",
            "java.lang.String",
            "java.lang.Exception",
        }
