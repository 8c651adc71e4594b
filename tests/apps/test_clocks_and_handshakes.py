"""Requests that hold the time (Prometheus), and a handshake with a filter (Transmission)."""

import time

from harness.steps import fill, press

from .learner import Learner

CLOCK_PERIOD_SECONDS = 60


def test_a_value_stays_inside_its_quoted_expression(sitecall, prometheus):
    page = "/classic/graph?g0.tab=1&g0.expr=animals%7Bspecies%3D%22{s}%22%7D"
    metrics = Learner(sitecall, "prometheus", prometheus)
    added = metrics.add("read", page, {"s": "heron"}, {"s": "otter"},
                        "--extract", "data.result[*].value")

    called_at = time.time()
    moment, count = metrics.rows("read", "s=red kite")

    assert count == "6"
    assert called_at - 0.001 <= moment <= time.time()
    assert any(guess.startswith("query:time follows the clock") for guess in added["guesses"])
    assert metrics.rows("read", 's=x"} or animals{species="heron') == []


def test_a_range_ends_at_the_time_of_the_call(sitecall, prometheus):
    page = "/classic/graph?g0.tab=0&g0.range_input=1h&g0.expr={expr}"
    metrics = Learner(sitecall, "prometheus", prometheus)
    metrics.add("read", page, {"expr": "animals"}, {"expr": "sum(animals)"},
                "--extract", "data.result[*].values")

    called_at = time.time()
    times = [moment for moment, _ in metrics.rows("read", "expr=time()")]
    answered_at = time.time()
    last_minute = metrics.rows("read", "expr=survey_clock")[-1][1]

    assert called_at - 0.001 <= times[0] + 3600 <= answered_at
    assert answered_at / CLOCK_PERIOD_SECONDS - int(last_minute) < 3


def test_a_range_is_learned_from_one_wanted_value(sitecall, prometheus):
    page = "/classic/graph?g0.tab=0&g0.range_input=1h&g0.expr={expr}"

    learned = sitecall.ok("learn", prometheus + page, "--args", {"expr": "animals"},
                          "--args2", {"expr": "sum(animals)"}, "--args3", {"expr": "survey_clock"},
                          "--want", "value=24")

    assert learned["tier"] == 1
    assert time.time() / CLOCK_PERIOD_SECONDS - int(learned["data"][-1]["value"]) < 3


def test_a_list_behind_a_handshake_is_filtered_as_the_page_does(sitecall, transmission):
    steps = [fill("#torrent_search", "{q}"), press("End")]
    torrents = Learner(sitecall, "transmission", transmission)
    added = torrents.add("read", "/transmission/web/", {"q": "heron"}, {"q": "badger"},
                         "--steps", steps, "--extract", "arguments.torrents", "--pick", "name")

    found = torrents.rows("read", "q=OTTER")

    assert len(found) == 6 and all(row["name"].startswith("Otter survey") for row in found)
    assert torrents.rows("read", "q=walrus") == []
    assert any("name~{q}" in guess for guess in added["guesses"])
