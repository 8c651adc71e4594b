"""An MCP client over stdio, which checks what it reads against the revision's schema."""

import functools
import itertools
import json
import queue
import threading

from .program import ROOT, TIMEOUT_SECONDS

HANDSHAKE = "2025-11-25"
MODERN = "2026-07-28"
RESULT_TYPES = {"initialize": "InitializeResult", "server/discover": "DiscoverResult",
                "tools/list": "ListToolsResult", "tools/call": "CallToolResult",
                "ping": "EmptyResult"}
SCHEMAS = ROOT.parent / "shared/corpus/mcp"


@functools.cache
def validator(revision, name):
    """Returns a validator for one definition of the published schema, or None if it is absent."""
    path = SCHEMAS / revision / "schema.json"
    if not path.exists():
        return None
    import jsonschema  # Only the tests that have the schemas need it.
    return jsonschema.Draft202012Validator({**json.loads(path.read_text()),
                                            "$ref": f"#/$defs/{name}"})


def validate(message, revision, method=None):
    """Checks a server's message; `method` is that of the request which it answers."""
    checks = [("JSONRPCMessage", message)]
    if "result" in message:
        checks.append((RESULT_TYPES[method], message["result"]))
    if "method" in message:
        checks.append(("ServerNotification", message))
    for name, value in checks:
        if found := validator(revision, name):
            found.validate(value)


def rows(answer):
    """Returns the answer's data as a list of records, whether or not it came as a compact table."""
    data = answer["data"]
    if isinstance(data, dict) and set(data) == {"columns", "rows"}:
        return [dict(zip(data["columns"], row)) for row in data["rows"]]
    return data


class McpServer:
    """A running `sitecall mcp`. With revision=None, nothing is sent until the test sends it."""

    def __init__(self, sitecall, *flags, revision=HANDSHAKE, env=None, validating=True):
        self.revision = revision or HANDSHAKE
        self.notifications = []
        self.process = sitecall.start("mcp", *flags, env=env)
        self._sitecall = sitecall
        self._validating = validating
        self._ids = itertools.count(1)
        self._asked = {}
        self._answers = {}
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if revision and revision != MODERN:
            self.initialize(revision)
            self.notify("notifications/initialized")

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(None)

    def write(self, line):
        self.process.stdin.write((line if isinstance(line, bytes) else json.dumps(line).encode())
                                 + b"\n")
        self.process.stdin.flush()

    def read(self):
        """Returns the next message without checking it, or None once the output has ended."""
        line = self._lines.get(timeout=TIMEOUT_SECONDS)
        return line and json.loads(line)

    def notify(self, method, params=None):
        self.write({"jsonrpc": "2.0", "method": method, "params": params or {}})

    def send(self, method, params=None, **meta):
        """Sends a request and returns its id."""
        if self.revision == MODERN:
            meta.update({"io.modelcontextprotocol/protocolVersion": MODERN,
                         "io.modelcontextprotocol/clientCapabilities": {}})
        number = next(self._ids)
        self._asked[number] = (self.revision, method)
        self.write({"jsonrpc": "2.0", "id": number, "method": method,
                    "params": {**(params or {}), **({"_meta": meta} if meta else {})}})
        return number

    def receive(self, number):
        """Waits for the message that answers a request."""
        while number not in self._answers:
            message = self.read()
            assert message, "the server ended without an answer"
            if self._validating:
                validate(message, *self._asked.get(message.get("id"), (self.revision,)))
            if "id" in message:
                self._answers[message["id"]] = message
            else:
                self.notifications.append(message)
        del self._asked[number]
        return self._answers.pop(number)

    def has_answered(self, number):
        return number in self._answers

    def request(self, method, params=None):
        return self.receive(self.send(method, params))

    def initialize(self, revision):
        """Opens with a handshake that asks for this revision, and returns the server's result."""
        client = {"name": "tests", "version": "1"}
        return self.request("initialize", {"protocolVersion": revision, "capabilities": {},
                                           "clientInfo": client})["result"]

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def start(self, tool, /, **arguments):
        return self.send("tools/call", {"name": tool, "arguments": arguments})

    def finish(self, number):
        """Waits for a tool's result, and returns the object in it."""
        result = self.receive(number)["result"]
        answer = result["structuredContent"]
        if "error" not in answer:
            assert json.loads(result["content"][0]["text"]) == answer
        assert result.get("isError", False) == (not answer["ok"] and "results" not in answer
                                                and answer.get("class") != "pending")
        return answer

    def call(self, tool, /, **arguments):
        """Calls a tool, and follows its job to the end."""
        answer = self.finish(self.start(tool, **arguments))
        while answer.get("class") == "pending":
            answer = self.finish(self.start("get_job", job=answer["job"]))
        return answer

    def close(self):
        """Ends the input. The server has to exit cleanly."""
        self.process.stdin.close()
        self.process.stdin = None
        self._reader.join(TIMEOUT_SECONDS)
        run = self._sitecall.finish(self.process)
        assert run.code == 0, run
