"""a cold call from a home that holds ten times as much"""

import sqlite3
import time
from contextlib import closing
from typing import Iterator

from ..measure import Command, Figure, median_times
from ..samples import JSON_RECIPE, json_answer
from ..workbench import Workbench

USUAL_SITES = 100
USUAL_CALLS = 10_000
WEEK_MS = 7 * 24 * 3600 * 1000
KEPT_MS = 30 * 24 * 3600 * 1000
NOISE = 1.1


def fill_home(bench: Workbench, home: str, url: str, scale: int) -> Command:
    """Installs other sites and a week of history, and returns the call to measure."""
    for number in range(scale * USUAL_SITES):
        bench.install(f"shop{number}", url, JSON_RECIPE, home)
    call = bench.sitecall("call", "shop0", "rows", "-o", "jsonl", home=home)
    call.run()
    count, now = scale * USUAL_CALLS, int(time.time() * 1000)
    history = ((now - WEEK_MS + WEEK_MS * number // count, f"shop{number % USUAL_SITES}")
               for number in range(count))
    with closing(sqlite3.connect(bench.folder / home / "state.db")) as state, state:
        state.execute("DELETE FROM history")
        state.executemany("INSERT INTO history(until, serial, at, site, operation, class, tier, "
                          f"ms, healed) VALUES(?1 + {KEPT_MS}, 0, ?1, ?2, 'rows', 'ok', 1, 5, 0)",
                          history)
    return call


def run(bench: Workbench) -> Iterator[Figure]:
    site = bench.site()
    site.route("/rows", json_answer(60_000).response)
    url = site.url + "/rows"
    full, usual = median_times(100, fill_home(bench, "full", url, 10),
                               fill_home(bench, "usual", url, 1))
    yield Figure(f"{10 * USUAL_SITES} sites, {10 * USUAL_CALLS} calls", full, "a tenth of them",
                 usual, at_most=NOISE)

    full, usual = median_times(9, bench.sitecall("status", home="full"),
                               bench.sitecall("status", home="usual"))
    yield Figure("status, from the same home", full, "a tenth of them", usual, at_most=11)
