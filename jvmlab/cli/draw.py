"""`jvmlab draw`: draw a saved trace."""

from pathlib import Path

from jvmlab import views
from jvmlab.cli.progress import Progress
from jvmlab.running.arguments import OptionError
from jvmlab.running.options import Options
from jvmlab.running.saved import open_trace
from jvmlab.trace.record import Trace


def run(options: Options) -> int:
    if "steps" in options.show and not options.output:
        raise OptionError("jvmlab draw: --show steps writes a web page. Add -o FILE.html.")
    if options.output and len(options.show) > 1:
        raise OptionError("jvmlab draw: a file holds one view. Give --show one name.")
    with Progress("Reading the trace") as line:
        trace = open_trace(options.words[0], options)
        line.activity = "Drawing"
        text = _draw(trace, options)
    if text:
        print(text)
    return 0


def _draw(trace: Trace, options: Options) -> str:
    """Write the file, or else give the text."""
    if "steps" in options.show:
        from jvmlab.widgets import steps

        steps(trace, only=options.only).save(options.output or "")
    elif options.output:
        (view,) = options.show or ("init",)
        views.write(trace, view, Path(options.output), only=options.only)
    else:
        shown = options.show or ("init", "loaders")
        return "\n\n".join(views.text(trace, view, only=options.only) for view in shown)
    return ""
