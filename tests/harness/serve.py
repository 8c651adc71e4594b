"""A running `sitecall serve`, and plain HTTP requests to it."""

import http.client
import json
import signal
import socket
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from .program import FAULT_REPORT, TIMEOUT_SECONDS

OWN = object()


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str
    whole: bool

    @property
    def json(self):
        return json.loads(self.text)


class Service:
    def __init__(self, sitecall, *flags, env=None):
        self._sitecall = sitecall
        self._log = sitecall.folder / f"serve{id(self)}.log"
        with self._log.open("wb") as log:
            self.process = sitecall.start("serve", "--port", 0, *flags, env=env, stderr=log)
        self.facts = json.loads(self.process.stdout.readline())
        assert self.facts["ok"], self.facts
        self.url = self.facts["url"]
        self.port = urlsplit(self.url).port
        self.token = (env or {}).get("SITECALL_TOKEN") or Path(
            self.facts["tokenFile"]).read_text().strip()

    def request(self, method, path, body=None, token=OWN, **headers):
        """A dict or a list goes as JSON. In the headers' names, _ stands for -."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if token:
            headers["Authorization"] = f"Bearer {self.token if token is OWN else token}"
        if isinstance(body, (dict, list)):
            body = json.dumps(body)
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, TIMEOUT_SECONDS)) as link:
            link.request(method, path, body, headers)
            response = link.getresponse()
            try:
                return Answer(response.status, response.headers, response.read().decode(), True)
            except http.client.IncompleteRead as cut:
                return Answer(response.status, response.headers, cut.partial.decode(), False)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def follow(self, result):
        """Makes the result's `nextRequest`."""
        step = result["nextRequest"]
        return self.request(step["method"], step["path"], step.get("body")).json

    def rpc(self, method, params=None, **options):
        return self.post("/mcp", {"jsonrpc": "2.0", "id": 1, "method": method,
                                  "params": params or {}}, **options)

    def tool(self, name, arguments, **options):
        return self.rpc("tools/call", {"name": name, "arguments": arguments}, **options)

    def begin(self, path, body="", length=None):
        """Sends a POST, and returns its socket with nothing read."""
        link = socket.create_connection(("127.0.0.1", self.port), TIMEOUT_SECONDS)
        link.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                     f"Authorization: Bearer {self.token}\r\n"
                     f"Content-Length: {length or len(body)}\r\n\r\n{body}".encode())
        return link

    def metric(self, series):
        lines = self.get("/metrics").text.splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(series + " ")), 0)

    def stop(self, signalled=False):
        """Stops it as a service manager would, and returns its log. It has to exit cleanly."""
        if self.process.returncode is None:
            if not signalled:
                self.process.send_signal(signal.SIGTERM)
            assert self._sitecall.finish(self.process).code == 0, self._log.read_text()
        log = self._log.read_text()
        assert not FAULT_REPORT.search(log), log
        return log
