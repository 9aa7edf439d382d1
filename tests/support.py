"""Helpers for tests: a real kernel, the command line, and skipping."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, replace

import pytest
import zmq
from jupyter_client.manager import KernelManager

TIMEOUT = 120
KERNEL_PYTHON = os.environ.get("JVMLAB_TEST_KERNEL", sys.executable)


def skip_unless_ci(reason):
    """A user's machine may lack a browser or a second JDK. CI may not."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must have what this test needs: {reason}")
    pytest.skip(reason)


def environment(changes=None):
    """Ours, changed. A value of None removes the variable."""
    merged = {**os.environ, **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def jvmlab_command(*words, cwd=None, env=None, stdin=""):
    return subprocess.run(
        [sys.executable, "-m", "jvmlab", *map(str, words)],
        cwd=cwd,
        env=environment(env),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT,
        check=False,
    )


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


@dataclass
class Reply:
    """All that a kernel said about one cell."""

    status: str
    messages: list
    idle_at: float = 0.0  # by time.perf_counter
    prompts: list = ()  # of its requests for input

    def contents(self, *kinds):
        return [m["content"] for m in self.messages if m["msg_type"] in kinds]

    def stream(self, name):
        return "".join(c["text"] for c in self.contents("stream") if c["name"] == name)

    @property
    def stdout(self):
        return self.stream("stdout")

    @property
    def stderr(self):
        return self.stream("stderr")

    @property
    def displays(self):
        return [content["data"] for content in self.contents("display_data", "execute_result")]

    @property
    def shown(self):
        """The plain text of every display."""
        return "\n".join(bundle.get("text/plain", "") for bundle in self.displays)

    @property
    def figures(self):
        return [bundle for bundle in self.displays if "<svg" in bundle.get("text/html", "")]

    @property
    def ename(self):
        return next((content["ename"] for content in self.contents("error")), None)

    @property
    def error(self):
        """The error as the user sees it."""
        return "\n".join(line for c in self.contents("error") for line in c["traceback"])


def is_progress(message):
    return "Interrupt the kernel" in message["content"].get("data", {}).get("text/plain", "")


def without_progress(messages):
    """On a busy machine any cell may show a line of progress, update it, and clear it."""
    lines = [message["content"]["transient"] for message in messages if is_progress(message)]
    return [message for message in messages if message["content"].get("transient") not in lines]


class Kernel:
    """This Python's kernel with no history file, or else the installed kernel of a given name."""

    def __init__(self, directory, env=None, name=None):
        self.manager = KernelManager(kernel_name=name or "python3")
        if name is None:
            self.manager.kernel_spec.argv = [
                *(KERNEL_PYTHON, "-m", "ipykernel_launcher", "-f", "{connection_file}"),
                "--HistoryManager.enabled=False",
                "--log-level=ERROR",
            ]
        # ipykernel stops forwarding file descriptors 1 and 2 when it finds itself under pytest.
        changes = {"PYTEST_CURRENT_TEST": None, "NBGRADER_EXECUTION": None, **(env or {})}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} if name else {}
        self.manager.start_kernel(cwd=str(directory), env=environment(changes), **quiet)
        self.client = self.manager.client()
        # JJava sends a message for each write. With a limit on their queue, some would be lost.
        self.client.context.setsockopt(zmq.RCVHWM, 0)
        self.client.start_channels()
        self.client.wait_for_ready(TIMEOUT)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=not self.manager.is_alive())

    def send(self, code, cell_id=None, allow_stdin=False):
        content = {"code": code, "silent": False, "store_history": True, "stop_on_error": False}
        content["allow_stdin"] = allow_stdin
        metadata = {"cellId": cell_id} if cell_id else {}
        message = self.client.session.msg("execute_request", content, metadata=metadata)
        self.client.shell_channel.send(message)
        return message["header"]["msg_id"]

    def messages(self, request):
        """The outputs of a request, as they come."""
        while True:
            message = self.client.get_iopub_msg(timeout=TIMEOUT)
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    return
                if message["msg_type"] not in ("status", "execute_input"):
                    yield message

    def finish(self, request):
        messages = list(self.messages(request))
        idle_at = time.perf_counter()
        return Reply(self.answer(request)["status"], without_progress(messages), idle_at)

    def answer(self, request):
        while True:
            message = self.client.get_shell_msg(timeout=TIMEOUT)
            if message["parent_header"].get("msg_id") == request:
                return message["content"]

    def run(self, code, cell_id=None):
        return self.finish(self.send(code, cell_id))

    def converse(self, code, lines, cell_id=None):
        """Run a cell that asks for input just as often as there are lines."""
        request, prompts = self.send(code, cell_id, allow_stdin=True), []
        for line in lines:
            prompts.append(self.client.get_stdin_msg(timeout=TIMEOUT)["content"]["prompt"])
            self.client.input(line)
        return replace(self.finish(request), prompts=prompts)

    def ok(self, code, cell_id=None):
        """Run a cell that must pass, with nothing on stderr."""
        reply = self.run(code, cell_id)
        assert (reply.status, reply.stderr) == ("ok", ""), reply.error + reply.shown
        return reply

    def fails(self, code, cell_id=None):
        """Run a cell that must fail, with no Python traceback and nothing on stderr."""
        reply = self.run(code, cell_id)
        assert (reply.status, reply.stderr) == ("error", ""), reply.stdout + reply.shown
        assert "Traceback" not in reply.error, reply.error
        return reply

    def value(self, expression):
        """The value of a Python expression, which JSON must be able to carry."""
        return json.loads(self.ok(f"print(__import__('json').dumps({expression}))").stdout)

    def complete(self, code):
        """The whole lines that Tab offers at the end of `code`."""
        answer = self.answer(self.client.complete(code))
        return [code[: answer["cursor_start"]] + match for match in answer["matches"]]
