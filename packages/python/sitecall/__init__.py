"""Websites as typed operations: a client for sitecall.

    with Sitecall() as client:                      # or Sitecall("http://host:8787", token)
        for row in client.rows("shop", "search", {"q": "lamp"}):
            print(row["title"])
"""

from __future__ import annotations

import http.client
import importlib.metadata
import json
import os
import select
import subprocess
import threading
import weakref
from contextlib import contextmanager, suppress
from typing import Any, Iterator, Mapping, Optional, Sequence
from urllib.parse import quote, urlsplit

__all__ = ["Failure", "Result", "Sitecall", "find_program"]

Result = dict[str, Any]
Arguments = Optional[Mapping[str, Any]]


class Failure(Exception):
    """A result that is not ok. `class_` is its `class`, such as "drift" or "auth"."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result
        self.class_: str = result.get("class", "error")
        self.reason: str = result.get("reason", "")
        self.next: str = result.get("next", "")
        setattr(self, "class", self.class_)

    def __str__(self) -> str:
        return f"{self.class_}: {self.reason}; next: {self.next}"


def _failure(reason: str, next_step: str) -> Failure:
    return Failure({"ok": False, "class": "error", "reason": reason, "next": next_step})


def find_program() -> str:
    """Returns the program that was installed with this package, or else the one on the PATH."""
    with suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("sitecall") or ():
            # `pip install --target` moves the file, and leaves its old place on record.
            moved = os.path.join(os.path.dirname(__file__), "..", "bin", file.name)
            for path in (str(file.locate()), moved):
                if file.name == "sitecall" and os.path.isfile(path):
                    return path
    return "sitecall"


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        process.terminate()
        process.communicate()


class Sitecall:
    """Calls the `sitecall serve` at `url` or, without one, a private one that it starts.

    `flags` are that private server's, such as ["--allow-writes"]. Threads may share a client.
    """

    def __init__(self, url: Optional[str] = None, token: Optional[str] = None, *,
                 flags: Sequence[str] = (), program: Optional[str] = None) -> None:
        self._idle = threading.local()
        self._connections: weakref.WeakSet[http.client.HTTPConnection] = weakref.WeakSet()
        self._stop: Any = None
        if url is None:
            url, token = self._start(program or find_program(), flags)
        self._url = urlsplit(url)
        token = (token or os.environ.get("SITECALL_TOKEN") or "").strip()
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def _start(self, program: str, flags: Sequence[str]) -> tuple[str, str]:
        process = subprocess.Popen([program, "serve", "--for-parent", "--port=0", *flags],
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   start_new_session=True)
        self._stop = weakref.finalize(self, _stop, process, os.getpid())
        line = process.stdout.readline() if process.stdout else b""
        if not line:
            raise _failure(f"{program} ended as it started", "see what it printed")
        facts = self._checked(json.loads(line))
        return facts["url"], facts["token"]

    def close(self) -> None:
        for connection in list(self._connections):
            connection.close()
        if self._stop:
            self._stop()

    def __enter__(self) -> Sitecall:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def call(self, site: str, op: str, args: Arguments = None, **options: Any) -> Result:
        """Calls a read. The rows are in "data". `options` are REST's, such as maxTier=1."""
        return self.request("POST", _path("call", site, op), {"args": args, **options})

    def write(self, site: str, op: str, args: Arguments = None, **options: Any) -> Result:
        """Calls a write, once. The server needs --allow-writes."""
        return self.request("POST", _path("write", site, op), {"args": args, **options})

    def learn(self, url: str, **options: Any) -> Result:
        """Makes a read from a page, and returns its "site" and "op". See `learn_site`."""
        return self.request("POST", "/v1/learn", {"url": url, **options})

    def rows(self, site: str, op: str, args: Arguments = None, **options: Any) -> Iterator[Any]:
        """Yields the rows of every page as they come. A list that breaks off raises a Failure."""
        body = {"args": args, "all": True, **options}
        with self._send("POST", _path("call", site, op) + "?format=jsonl", body) as response:
            if response.status != 200:
                raise Failure(json.loads(response.read()))
            # The last line of a list that breaks off is its failure, so one line is held back.
            lines = [b""]
            try:
                while piece := response.read1():
                    lines[-1:] = (lines[-1] + piece).split(b"\n")
                    yield from map(json.loads, lines[:-2])
                    del lines[:-2]
            except http.client.IncompleteRead:
                last = json.loads(lines[0]) if len(lines) > 1 else None
                if isinstance(last, dict) and last.get("ok") is False:
                    raise Failure(last) from None
                raise
            yield from map(json.loads, lines[:-1])

    def request(self, method: str, path: str, body: Any = None) -> Result:
        """Makes any REST request, and follows its job to the end."""
        with self._send(method, path, body) as response:
            result = json.loads(response.read())
        while result.get("class") == "pending":
            with self._send("GET", result["nextRequest"]["path"], None) as response:
                result = json.loads(response.read())
        return self._checked(result)

    @staticmethod
    def _checked(result: Result) -> Result:
        if result.get("ok") is False and "results" not in result:
            raise Failure(result)
        return result

    def _connect(self) -> http.client.HTTPConnection:
        """Takes this thread's idle connection, unless it was closed or we have forked."""
        idle: Optional[http.client.HTTPConnection] = vars(self._idle).pop(str(os.getpid()), None)
        if idle and idle.sock:
            closed = select.poll()
            closed.register(idle.sock, select.POLLIN)
            if not closed.poll(0):
                return idle
            idle.close()
        secure = self._url.scheme == "https"
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        connection: http.client.HTTPConnection = kind(self._url.netloc)
        self._connections.add(connection)
        return connection

    @contextmanager
    def _send(self, method: str, path: str, body: Any) -> Iterator[http.client.HTTPResponse]:
        content = None if body is None else json.dumps(body).encode()
        connection = self._connect()
        try:
            connection.request(method, self._url.path.rstrip("/") + path, content, self._headers)
            yield connection.getresponse()
        except (OSError, ValueError, http.client.HTTPException) as error:
            connection.close()
            raise _failure(f"{self._url.netloc} gave no whole answer: {error!r}",
                           "check that the server is running; after a write, check the site before "
                           "sending it again") from error
        except BaseException:
            connection.close()
            raise
        vars(self._idle)[str(os.getpid())] = connection


def _path(kind: str, site: str, op: str) -> str:
    return f"/v1/{kind}/{quote(site, safe='')}/{quote(op, safe='')}"
