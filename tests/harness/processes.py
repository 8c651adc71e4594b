"""Other programs on this machine: needing, starting, finding and waiting for them."""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

NOBODY = 65534
# Options for Popen that leave root's privileges behind, where the tests have them.
UNPRIVILEGED = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


def needs(*programs):
    """Skips the test unless all the programs are installed."""
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def until(condition, what, seconds=90):
    """Polls until the condition returns a true value, and returns that value."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain until {what}"
        time.sleep(0.1)
    return result


@contextmanager
def running(command, env, **options):
    """Runs a program, and at the end kills it with all that it started."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([str(word) for word in command], env=env, start_new_session=True,
                          **{**quiet, **options}) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _list_processes(columns):
    return subprocess.run(["ps", "-Aww", "-o", columns], capture_output=True, text=True,
                          errors="replace", check=True).stdout.splitlines()


def command_lines():
    """Returns the command line of every process."""
    return _list_processes("args=")


def descendants(pid):
    """Returns the ids of all living processes below this one. Every process is below 0."""
    parents = {int(child): int(parent) for child, parent, state
               in map(str.split, _list_processes("pid=,ppid=,stat=")) if not state.startswith("Z")}
    found = [pid]
    for ancestor in found:
        found += [child for child, parent in parents.items() if parent == ancestor]
    return found[1:]


def memory_kilobytes(pid):
    """Returns the resident memory of a running process. It reads /proc, which only Linux has."""
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def browser_processes(home):
    """Returns the command lines of the browser processes that use a profile in this home."""
    return [line for line in command_lines() if f"{home}/profiles/" in line]


def wait_for_browser_to_end(sitecall):
    until(lambda: not browser_processes(sitecall.home), "the browser is gone")
