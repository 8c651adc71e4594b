"""an agent reads 12 issues from Gitea through an MCP server"""

import http.client
import json
import os
import statistics
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator

from tests.apps.application import for_reading

from ..measure import Command, Figure, medians_of, tree_megabytes
from ..workbench import ROOT, Workbench, browser

SEARCH = "/alice/field-notes/issues?q=badger"
RECIPE = {"format": "html",
          "html": {"items": "#issue-list .flex-item",
                   "fields": {"title": ".issue-title", "url": ".issue-title@href"}}}
FIRST_TITLE = "Badger survey 57"
ROUNDS = 5
WARM_CALLS = 2000
LIST_TARGET_KB = 8
LIST_TARGET_MS = 20
OVERHEAD_TARGET_US = 1000


class Client:
    """One server, started and past its handshake."""

    def __init__(self, command: Command, folder: Path) -> None:
        self.started = time.perf_counter()
        self.process = subprocess.Popen(command.words, env={**os.environ, **command.variables},
                                        cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("initialize", protocolVersion="2025-11-25", capabilities={},
                 clientInfo={"name": "bench", "version": "1"})
        self.send(method="notifications/initialized")

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method: str, **params: Any) -> Any:
        assert self.process.stdout
        self.send(id=1, method=method, params=params)
        return next(message for message in map(json.loads, self.process.stdout)
                    if "method" not in message)["result"]

    def call(self, tool: str, **arguments: Any) -> str:
        """The text that the model would read."""
        result = self.ask("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise RuntimeError(f"{tool} failed: {result}")
        return "".join(part["text"] for part in result["content"])

    def elapsed_ms(self) -> float:
        return (time.perf_counter() - self.started) * 1000

    def close(self) -> None:
        self.process.communicate()


@dataclass
class Session:
    list_ms: float
    list_kilobytes: float
    rows_ms: float
    rows_kilobytes: float
    megabytes: float


def run_session(command: Command, folder: Path, read_rows: Callable[[Client], str]) -> Session:
    with closing(Client(command, folder)) as client:
        tools = client.ask("tools/list")
        list_ms = client.elapsed_ms()
        text = read_rows(client)
        rows_ms = client.elapsed_ms()
        if FIRST_TITLE not in text:
            raise RuntimeError(f"the rows are not in: {text[:2000]}")
        return Session(list_ms, len(json.dumps(tools, separators=(",", ":"))) / 1000, rows_ms,
                       len(text.encode()) / 1000, tree_megabytes(client.process.pid))


def beside_playwright(bench: Workbench, url: str) -> Iterator[Figure]:
    def call_operation(client: Client) -> str:
        return client.call("call_operation", site="gitea", op="rows")

    def browse(client: Client) -> str:
        page = client.call("browser_navigate", url=url)
        return page if FIRST_TITLE in page else page + client.call("browser_snapshot")

    bench.install("gitea", url, RECIPE)
    playwright = Command(["node", str(ROOT / "bench/node_modules/@playwright/mcp/cli.js"),
                          "--headless", "--isolated", "--executable-path", browser(),
                          *(["--no-sandbox"] if os.getuid() == 0 else [])])
    rounds = [(run_session(bench.sitecall("mcp"), bench.folder, call_operation),
               run_session(playwright, bench.folder, browse)) for _ in range(ROUNDS)]

    def medians(name: str) -> list[float]:
        return [statistics.median(getattr(session, name) for session in side)
                for side in zip(*rounds)]

    for label, name, unit in [("from start to the rows", "rows_ms", "ms"),
                              ("memory, all processes", "megabytes", "MB"),
                              ("text returned", "rows_kilobytes", "KB"),
                              ("tools/list", "list_kilobytes", "KB")]:
        ours, theirs = medians(name)
        yield Figure(label, ours, "@playwright/mcp", theirs, unit)
    yield Figure("tools/list", medians("list_kilobytes")[0], "target", LIST_TARGET_KB, "KB",
                 at_most=1)
    yield Figure("from start to tools/list", medians("list_ms")[0], "target", LIST_TARGET_MS,
                 at_most=1)


def warm_call(bench: Workbench) -> Iterator[Figure]:
    site = bench.site()
    site.route("/rows", [{"id": 1, "title": "Lamp"}])
    bench.install("small", site.url + "/rows", {})

    with closing(Client(bench.sitecall("mcp"), bench.folder)) as client, \
            closing(http.client.HTTPConnection(site.host, site.port)) as connection:
        def bare_request() -> None:
            connection.request("GET", "/rows")
            connection.getresponse().read()

        ours, bare = (1000 * median for median in medians_of(
            WARM_CALLS, lambda: client.call("call_operation", site="small", op="rows"),
            bare_request))
    yield Figure("a warm call, small answer", ours, "keep-alive request", bare, "µs")
    yield Figure("the difference", ours - bare, "target", OVERHEAD_TARGET_US, "µs", at_most=1)


def run(bench: Workbench) -> Iterator[Figure]:
    with for_reading("gitea") as gitea:
        yield from beside_playwright(bench, gitea + SEARCH)
    yield from warm_call(bench)
