"""Real web applications, started and seeded on loopback by the scripts in servers/."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Iterator

SERVERS = Path(__file__).parent / "servers"
USER = "alice"
PASSWORD = "correct-horse-42"
STANDARD_ERROR = 2


def free_port_pair() -> int:
    """A free port whose successor is free too: Mailpit and Transmission take both."""
    while True:
        with socket.socket() as first, socket.socket() as second, suppress(OSError, OverflowError):
            first.bind(("127.0.0.1", 0))
            port: int = first.getsockname()[1]
            second.bind(("127.0.0.1", port + 1))
            return port


@contextmanager
def started_in_folder(name: str) -> Iterator[tuple[str, Path]]:
    """Installs the application if need be and starts it afresh. Yields its URL and its folder."""
    script = SERVERS / f"{name}.sh"
    # Not under pytest's private folder: Gitea runs as "nobody" when the tests run as root.
    folder = Path(tempfile.mkdtemp(prefix=f"sitecall-{name}-"))
    port = free_port_pair()
    try:
        subprocess.run([script, "install"], check=True, stdout=STANDARD_ERROR)
        subprocess.run([script, "start", str(port), folder], check=True, stdout=STANDARD_ERROR)
        yield f"http://127.0.0.1:{port}", folder
    finally:
        subprocess.run([script, "stop", folder], check=True)
        shutil.rmtree(folder)


@contextmanager
def started(name: str) -> Iterator[str]:
    with started_in_folder(name) as (url, _):
        yield url


@contextmanager
def for_reading(name: str) -> Iterator[str]:
    """The instance that APPS_<NAME>_URL names, or else a fresh one."""
    running = os.environ.get(f"APPS_{name.upper()}_URL")
    if running:
        yield running
    else:
        with started(name) as url:
            yield url
