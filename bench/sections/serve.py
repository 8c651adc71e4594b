"""the HTTP server under load, its warm browser, and its clients"""

import http.client
import json
import os
import signal
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Iterator, Union
from urllib.parse import urlsplit

from packages.python.sitecall import Failure, Sitecall

from ..measure import Command, Figure, medians_of, process_tree, tree_megabytes
from ..samples import HTML_RECIPE, JSON_RECIPE, html_page, json_answer
from ..workbench import BUILD, ROOT, Workbench

TOKEN = "the-token-of-the-benchmark"
ANSWER_BYTES = 60_000
CONNECTIONS = 64
WARM_UP_SECONDS = 1
LOAD_SECONDS = 4
SOAK_CALLS = 100_000
SOAK_CLIENTS = 8
KILL_EVERY_SECONDS = 0.5
BROWSER_ROUNDS = 7
CLIENT_ROUNDS = 2000
OVERHEAD_TARGET_US = 1000
APP = "<!doctype html><title>Lamps</title><script>fetch('/rows.json')</script>"


@contextmanager
def listening(command: Command) -> Iterator[tuple[str, int]]:
    """Runs a server that prints its `url` first, and yields that and its process id."""
    variables = {**os.environ, **command.variables, "SITECALL_TOKEN": TOKEN}
    with subprocess.Popen(command.words, env=variables, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            yield json.loads(process.stdout.readline())["url"], process.pid
        finally:
            process.terminate()


def load(url: str, seconds: int, size: int) -> float:
    """Returns the requests a second. Every answer must be ok, and as long as the rows."""
    counts = json.loads(Command([
        "wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}", "--timeout=30", "-s",
        str(ROOT / "bench/load.lua"), "-H", f"Authorization: Bearer {TOKEN}", url, "--", str(size),
    ]).output().splitlines()[-1])
    if counts["others"]:
        raise RuntimeError(f"{url} gave {counts['others']} bad answers")
    return float(counts["right"] / counts["seconds"])


def under_load(server: Command, site: str) -> tuple[Any, float, float]:
    """Returns the server's rows, its requests a second, and its megabytes afterwards."""
    with listening(server) as (url, pid):
        with Sitecall(url, TOKEN) as client:
            rows = client.call(site, "rows")["data"]
        size = len(json.dumps(rows, separators=(",", ":")))
        load(f"{url}/v1/call/{site}/rows", WARM_UP_SECONDS, size)
        return rows, load(f"{url}/v1/call/{site}/rows", LOAD_SECONDS, size), tree_megabytes(pid)


def against_node(bench: Workbench, site: str, url: str, recipe: dict[str, Any]) -> Iterator[Figure]:
    bench.install(site, url, recipe)
    rows, rate, memory = under_load(bench.sitecall("serve", "--port=0"), site)
    node_rows, node_rate, node_memory = under_load(bench.node("server.js", url), site)
    if rows != node_rows:
        raise RuntimeError(f"the two servers give different rows for {url}")
    yield Figure(f"{site}, requests a second", rate, "Node", node_rate, "", at_least=2)
    yield Figure(f"{site}, memory", memory, "Node", node_memory, "MB", at_most=1 / 3)


def call_many(client: Sitecall, numbers: range) -> int:
    """Returns how many calls lost their worker. A wrong answer is an error."""
    lost = 0
    for number in numbers:
        try:
            rows = client.call("echo", "rows", {"n": str(number)})["data"]
        except Failure as failure:
            if "worker process ended" not in failure.reason:
                raise
            lost += 1
            continue
        if rows != [{"n": str(number)}]:
            raise RuntimeError(f"call {number} was answered with {rows}")
    return lost


def soak(bench: Workbench, upstream: str) -> Iterator[Union[Figure, str]]:
    bench.install("echo", upstream + "/echo?n=0", {}, params=[{"name": "n"}],
                  slots=[{"param": "n", "at": ["query:n"]}])
    with (listening(bench.sitecall("serve", "--port=0")) as (url, pid),
          Sitecall(url, TOKEN) as client, ThreadPoolExecutor(SOAK_CLIENTS) as threads):
        calls = [threads.submit(call_many, client, range(first, SOAK_CALLS, SOAK_CLIENTS))
                 for first in range(SOAK_CLIENTS)]
        sizes: list[float] = []
        while wait(calls, KILL_EVERY_SECONDS).not_done:
            sizes.append(tree_megabytes(pid))
            # The newest dies, so that the oldest lives long enough to show a leak.
            with suppress(ProcessLookupError):
                os.kill(max(process_tree(pid)[1:]), signal.SIGKILL)
        lost = sum(call.result() for call in calls)
    fifth = len(sizes) // 5
    yield f"{SOAK_CALLS} calls: none wrong, {len(sizes)} workers killed, {lost} calls failed"
    yield Figure("memory in the last fifth", statistics.median(sizes[-fifth:]), "in the second",
                 statistics.median(sizes[fifth:2 * fifth]), "MB", at_most=1.1)


def warm_browser(bench: Workbench, upstream: str) -> Iterator[Figure]:
    bench.install("drawn", upstream + "/rows.json", JSON_RECIPE, minTier=3,
                  trigger={"url": upstream + "/app.html"}, match={"path": "/rows.json"})
    with listening(bench.sitecall("serve", "--port=0")) as (url, _), Sitecall(url, TOKEN) as client:
        assert client.call("drawn", "rows")["tier"] == 3
        warm, cold = medians_of(BROWSER_ROUNDS, lambda: client.call("drawn", "rows"),
                                bench.sitecall("call", "drawn", "rows").run)
    yield Figure("a warm tier 3 call", warm, "a cold one", cold, faster=3)


def clients(bench: Workbench, upstream: str) -> Iterator[Figure]:
    """What a call through a client takes beyond a bare request for the same address."""
    bench.install("tiny", upstream + "/echo?n=1", {})
    program = str(BUILD / "sitecall")
    with (bench.python_client() as client,
          closing(http.client.HTTPConnection(urlsplit(upstream).netloc)) as bare):

        def request() -> None:
            bare.request("GET", "/echo?n=1")
            bare.getresponse().read()

        ours, plain = medians_of(CLIENT_ROUNDS, lambda: client.call("tiny", "rows"), request)
    yield Figure("added by a call from Python", (ours - plain) * 1e3, "target", OVERHEAD_TARGET_US,
                 "µs", at_most=1)
    node = bench.node("client.js", program, upstream + "/echo?n=1", str(CLIENT_ROUNDS))
    node.variables.update(bench.sitecall().variables)
    ours, plain = json.loads(node.output())
    yield Figure("added by a call from Node", ours - plain, "target", OVERHEAD_TARGET_US, "µs",
                 at_most=1)


def write_site(folder: Path) -> None:
    folder.mkdir()
    (folder / "rows.json").write_bytes(json_answer(ANSWER_BYTES).body)
    (folder / "rows.html").write_bytes(html_page(ANSWER_BYTES).body)
    (folder / "app.html").write_text(APP)


def run(bench: Workbench) -> Iterator[Union[Figure, str]]:
    write_site(bench.folder / "site")
    with listening(bench.node("upstream.js", str(bench.folder / "site"))) as (upstream, _):
        yield from against_node(bench, "json", upstream + "/rows.json", JSON_RECIPE)
        yield from against_node(bench, "html", upstream + "/rows.html", HTML_RECIPE)
        yield from warm_browser(bench, upstream)
        yield from clients(bench, upstream)
        yield from soak(bench, upstream)
