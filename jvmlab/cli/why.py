"""`jvmlab why`: ask a saved trace about a class or an error."""

from jvmlab import views
from jvmlab.cli.progress import Progress
from jvmlab.running.options import Options
from jvmlab.running.saved import open_trace


def run(options: Options) -> int:
    file, name = options.words + options.args
    with Progress("Reading the trace"):
        answer = str(views.why(open_trace(file, options), name, options.loader))
    print(answer)
    return 0
