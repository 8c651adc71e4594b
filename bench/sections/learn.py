"""learning a search that a script draws"""

import json
from typing import Any, Iterator

from tests.fixture import demo

from ..measure import Command, Figure, median_times
from ..samples import json_answer
from ..workbench import Workbench

USUAL_REQUESTS = 100


def har_entry(url: str, body: str) -> dict[str, Any]:
    content_type = {"name": "content-type", "value": "application/json"}
    return {"startedDateTime": "2026-01-31T09:30:00.000Z",
            "request": {"method": "GET", "url": url, "headers": []},
            "response": {"status": 200, "headers": [content_type],
                         "content": {"mimeType": "application/json", "text": body}}}


def add_from_capture(bench: Workbench, site_url: str, requests: int) -> Command:
    """Imports a capture in which one of that many requests is the search."""
    other = json_answer(10_000).body.decode()
    entries = [har_entry(f"{site_url}/api/panels/{number}", other) for number in range(1, requests)]
    entries.append(har_entry(f"{site_url}/api/surveys?q=heron",
                             json.dumps({"surveys": demo.find("heron")})))
    file = bench.folder / f"{requests}.har"
    file.write_text(json.dumps({"log": {"version": "1.2", "entries": entries}}))
    capture = json.loads(bench.sitecall("import", str(file)).output())["capture"]
    return bench.sitecall("add", "notes", "imported", "--from", capture, "--example", "q=heron",
                          "--extract", "surveys")


def run(bench: Workbench) -> Iterator[Figure]:
    site = demo.mount(bench.site())
    learn = bench.sitecall("learn", site.url + "/app?q={q}", "--args", '{"q":"heron"}',
                           "--args2", '{"q":"otter"}')
    read = bench.node("browser.js", site.url + "/app?q=heron", "li.survey",
                      lines=len(demo.find("heron")))
    ours, browser = median_times(5, learn, read)
    yield Figure("learn, with two values", ours, "one browser read", browser, at_most=1)

    large, usual = median_times(5, add_from_capture(bench, site.url, 10 * USUAL_REQUESTS),
                                add_from_capture(bench, site.url, USUAL_REQUESTS))
    yield Figure(f"add, from {10 * USUAL_REQUESTS} requests", large, "a tenth of them", usual,
                 at_most=11)
