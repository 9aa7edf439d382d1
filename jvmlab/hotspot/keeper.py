"""Cleans up after a run whose Python process was killed.

As a script, it is given the run's folder, and perhaps a command to run on the folder before it is
removed. It reads the JVM's process id from a pipe, which closes only when Python is gone. It
imports nothing of jvmlab's, so that it starts fast.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress


def kill_family(process_id: int) -> None:
    """End a process that leads its own group, and those that it started."""
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(process_id)]
        with suppress(OSError):
            subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        with suppress(OSError):  # taskkill may be forbidden, and Wine's does not know /T
            os.kill(process_id, signal.SIGTERM)
    else:
        with suppress(OSError):  # they have all ended
            os.killpg(process_id, signal.SIGKILL)


def remove(folder: str) -> None:
    for _ in range(50):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(0.1)  # Windows keeps a dying process's files for a moment


if __name__ == "__main__":
    for word in sys.stdin.read().split():
        kill_family(int(word))
    _, folder, *afterwards = sys.argv
    if afterwards:
        subprocess.run([*afterwards, folder], check=False)
    remove(folder)
