"""rows from large answers, fetched over loopback"""

import json
from typing import Any, Iterator

from ..measure import Command, Figure, median_times
from ..samples import FIELDS, HTML_RECIPE, JSON_RECIPE, MEGABYTE, Sample, html_page, json_answer, \
    recorded
from ..workbench import ROOT, Workbench

ROUNDS = 9


def serve(bench: Workbench, name: str, sample: Sample,
          recipe: dict[str, Any]) -> tuple[str, Command]:
    """The sample's URL, and the call that prints its rows."""
    return (bench.serve(name, sample.response, recipe),
            bench.sitecall("call", name, "rows", "-o", "jsonl", lines=sample.rows))


def from_json(bench: Workbench) -> Iterator[Figure]:
    sample = json_answer(5 * MEGABYTE)
    _, call = serve(bench, "json", sample, JSON_RECIPE)
    _, tenth = serve(bench, "json-tenth", json_answer(MEGABYTE // 2), JSON_RECIPE)
    file = bench.folder / "answer.json"
    file.write_bytes(sample.body)
    query = Command(["jq", "-c", f".items[] | {{{', '.join(FIELDS)}}}", str(file)], {}, sample.rows)

    ours, jq, smaller = median_times(ROUNDS, call, query, tenth)
    yield Figure("5 MB of JSON", ours, "jq, from a file", jq, faster=10)
    yield Figure("5 MB of JSON, peak memory", call.peak_megabytes(), "the input",
                 len(sample.body) / MEGABYTE, "MB", at_most=4)
    yield Figure("5 MB of JSON", ours, "a tenth of it", smaller, at_most=11)


def from_html(bench: Workbench) -> Iterator[Figure]:
    sample = html_page(2 * MEGABYTE)
    url, call = serve(bench, "html", sample, HTML_RECIPE)
    _, tenth = serve(bench, "html-tenth", html_page(MEGABYTE // 5), HTML_RECIPE)

    ours, cheerio, smaller = median_times(
        ROUNDS, call, bench.node("cheerio.js", url, lines=sample.rows), tenth)
    yield Figure("2 MB of HTML", ours, "Node with cheerio", cheerio, faster=8)
    yield Figure("2 MB of HTML", ours, "a tenth of it", smaller, at_most=11)


def from_recorded_page(bench: Workbench) -> Iterator[Figure]:
    """The bundled operation with its contract, moved to a site that gives the recording."""
    sample = recorded("amazon.com", "search-2026")
    if not sample:
        return
    site = bench.site()
    site.route("/s", sample.response)
    spec = (ROOT / "specs/public/amazon.json").read_text()
    search = json.loads(spec.replace("https://www.amazon.com", site.url))["operations"][0]
    bench.install_site("moved", site.url, [{**search, "publicOnly": False}])
    call = bench.sitecall("call", "moved", "search", "k=charger", "-o", "jsonl",
                          lines=search["contract"]["rows"])

    ours, curl = median_times(5 * ROUNDS, call, Command(["curl", "-fsS", site.url + "/s"]))
    yield Figure("Amazon's search page, 1.3 MB", ours, "curl", curl, at_most=2.5)


def run(bench: Workbench) -> Iterator[Figure]:
    yield from from_json(bench)
    yield from from_html(bench)
    yield from from_recorded_page(bench)
