"""one read through each interface, beside the command with -o jsonl"""

import json
from contextlib import closing
from typing import Callable, Iterator

from packages.python.sitecall import Sitecall

from ..measure import Command, Figure, median_times, medians_of
from ..samples import JSON_RECIPE, MEGABYTE, json_answer, recorded
from ..workbench import BUILD, Workbench
from .mcp import Client

ROUNDS = 9
RECORDED = (("crates.io", "versions-2023"), ("reddit.com", "listing-2026"),
            ("x.com", "posts-2026"))


def install_all(bench: Workbench) -> Iterator[str]:
    """Yields each site's name."""
    for name, size in (("60-kb", 60_000), ("5-mb", 5 * MEGABYTE)):
        bench.serve(name, json_answer(size).response, JSON_RECIPE)
        yield name
    for host, page in RECORDED:
        if sample := recorded(host, page):
            name = host.partition(".")[0]
            bench.learn(name, sample)
            yield name


def cold(bench: Workbench, site: str) -> dict[str, Command]:
    file = bench.folder / "batch.jsonl"
    file.write_text(json.dumps({"site": site, "op": "rows"}) + "\n")
    return {"batch": bench.sitecall("batch", str(file), lines=1),
            "the library": Command([str(BUILD / "example_rows"), site, "rows"],
                                   bench.sitecall().variables, lines=1)}


def through_node(bench: Workbench, site: str) -> float:
    node = bench.node("rows.js", str(BUILD / "sitecall"), site, str(ROUNDS))
    node.variables.update(bench.sitecall().variables)
    return float(node.output())


def run(bench: Workbench) -> Iterator[Figure]:
    sites = list(install_all(bench))
    with (closing(Client(bench.sitecall("mcp"), bench.folder)) as agent,
          bench.python_client() as client):
        for site in sites:
            yield from compare(bench, site, agent, client)


def compare(bench: Workbench, site: str, agent: Client, client: Sitecall) -> Iterator[Figure]:
    commands = cold(bench, site)
    warm: dict[str, Callable[[], object]] = {
        "MCP, warm": lambda: agent.call("call_operation", site=site, op="rows"),
        "REST from Python, warm": lambda: client.call(site, "rows")}
    command, *times = median_times(ROUNDS, bench.sitecall("call", site, "rows", "-o", "jsonl"),
                                   *commands.values())
    times += [*medians_of(ROUNDS, *warm.values()), through_node(bench, site)]
    for label, time in zip([*commands, *warm, "REST from Node, warm"], times):
        yield Figure(f"{site}, {label}", time, "the command", command)
