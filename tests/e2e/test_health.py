"""check, verify, status and stats."""

import pytest

import fixture
from harness import NO_BROWSER, operation

DAY_MS = 24 * 60 * 60 * 1000
BIRDS = ["grey heron", "night heron", "red kite"]


def find(request):
    return {"hits": [{"name": name} for name in BIRDS if request.query["q"] in name]}


def find_operation(site, **keys):
    return operation("find", site.url + "/find?q={q}", {"q": "heron"},
                     response={"extract": "hits", "pick": ["name"]}, **keys)


@pytest.fixture
def birds(sitecall, site):
    site.route("/find", find)
    sitecall.install("birds", find_operation(site))


def verify(sitecall, *flags):
    run = sitecall("verify", *(flags or ["birds"]), *NO_BROWSER)
    return run.code, run.json


def outcomes(report):
    return [case["outcome"] for case in report["results"][0]["cases"]]


def problems(sitecall):
    return {problem["problem"] for problem in sitecall.ok("status", "birds")["problems"]}


def test_checks_are_stored_replaced_and_removed(sitecall, site, birds):
    sitecall.ok("check", "birds", "find", "q=owl", "--expect", "result")
    sitecall.ok("check", "birds", "find", "q=kite", "--expect", "result")
    sitecall.ok("check", "birds", "find", "q=owl", "--expect", "empty", "--purpose", "no owls")
    sitecall.ok("check", "birds", "find", "q=kite", "--remove")

    assert sitecall.operation("birds", "find")["checks"] == [
        {"args": {"q": "owl"}, "expect": "empty", "purpose": "no owls"}]
    assert site.requests == []


@pytest.mark.parametrize("words, reason", [
    (["q=owl"], "--expect"), (["qq=owl", "--expect", "input"], 'did you mean "q"'),
    (["--expect", "result"], "q"), (["q=owl", "--remove"], "no check")])
def test_a_bad_check_changes_nothing(sitecall, birds, words, reason):
    before = sitecall.spec("birds")
    failure = sitecall.fails("check", "birds", "find", *words)

    assert failure["class"] == "input" and reason in failure["reason"]
    assert sitecall.spec("birds") == before


def test_verify_runs_the_example_and_the_checks(sitecall, site, birds):
    sitecall.ok("check", "birds", "find", "q=owl", "--expect", "empty")
    sitecall.ok("check", "birds", "find", "--expect", "input")
    code, report = verify(sitecall, "--user")

    assert (code, report["ok"], outcomes(report)) == (0, True, ["pass"] * 3)
    assert [request.query["q"] for request in site.requests] == ["heron", "owl"]

    sitecall.ok("check", "birds", "find", "q=kite", "--expect", "empty")
    code, report = verify(sitecall)

    assert (code, outcomes(report)[-1]) == (1, "fail")
    assert "expected empty" in report["reason"]


def test_verify_tells_new_breakage_from_old(sitecall, site, birds):
    site.route("/find", {"hits": []})
    first = verify(sitecall)[1]
    second = verify(sitecall)[1]

    assert (first["newlyFailing"], second["newlyFailing"]) == (["birds/find"], [])
    assert first["failingSince"] == second["failingSince"] != {}
    assert first["results"][0]["cases"][0]["since"] == second["results"][0]["cases"][0]["since"]
    assert problems(sitecall) == {"verify"}

    site.route("/find", fixture.text("down", 500))
    code, outage = verify(sitecall)

    assert (code, outcomes(outage), outage["recovered"]) == (2, ["inconclusive"], [])
    assert verify(sitecall, "birds", "--strict")[0] == 1

    site.route("/find", find)
    code, mended = verify(sitecall)

    assert (code, mended["recovered"], mended["failingSince"]) == (0, ["birds/find"], {})


def test_an_unknown_site_fails_alone(sitecall, birds):
    code, report = verify(sitecall, "birsd", "birds")

    assert (code, [row["outcome"] for row in report["results"]]) == (1, ["fail", "pass"])


@pytest.mark.parametrize("honoured, expected", [(True, "pass"), (False, "fail")])
def test_verify_asks_for_the_next_page(sitecall, site, honoured, expected):
    site.route("/list", lambda request: [{"n": request.query["page"] if honoured else "1"}])
    sitecall.install("birds", operation("list", site.url + "/list?page={page}", {"page": "1"},
                                        paging={"param": "page"}))

    assert outcomes(verify(sitecall)[1]) == ["pass", expected]
    assert [request.query["page"] for request in site.requests] == ["1", "2", "1"]


def test_differing_cases_prove_a_param(sitecall, site, birds):
    sitecall.install("birds", find_operation(site, unproven={"params": ["q"], "reason": "same"}))
    verify(sitecall)
    assert "unproven" in sitecall.operation("birds", "find")

    sitecall.ok("check", "birds", "find", "q=kite", "--expect", "result")
    verify(sitecall)
    assert "unproven" not in sitecall.operation("birds", "find")
    assert sitecall.ok("status", "birds")["sites"][0]["ops"][0]["lastVerify"]["current"]


def test_nothing_is_sent_without_a_login_or_for_a_write(sitecall, site):
    write = operation("add", site.url + "/add?q={q}", {"q": "owl"}, method="POST", readOnly=False,
                      headers={"x-token": ""})
    write["slots"].append({"ref": "session:token", "at": ["header:x-token"]})
    sitecall.install("birds", find_operation(site, learnedLoggedIn=True), write)
    code, report = verify(sitecall)
    read, written = report["results"]

    assert (code, read["skipped"]) == (2, "needs login")
    assert (written["preflight"]["ok"], written["preflight"]["builds"]) == (False, False)
    assert "needs a trigger run" in written["preflight"]["reason"]
    assert verify(sitecall, "birds", "--strict")[0] == 1
    assert site.requests == []


def test_status_reports_calls_and_cool_downs(sitecall, site, birds):
    assert sitecall.ok("status")["sites"] == []
    sitecall.ok("call", "birds", "find", "q=kite")
    site.route("/find", fixture.text("wait", 429))
    sitecall.fails("call", "birds", "find", "q=kite")
    sent = len(site.requests)
    entry, = sitecall.ok("status")["sites"]
    calls = entry["ops"][0]["calls"]

    assert entry["cooling"]["class"] == calls["last"]["class"] == "rate"
    assert (calls["24h"]["count"], calls["24h"]["ok"], calls["7d"]["tiers"]) == (2, 0.5, {"1": 2})
    assert problems(sitecall) == {"cooling", "failing"}
    assert "next: wait until then" in sitecall("status", "-o", "table").stdout
    assert len(site.requests) == sent


def test_status_notices_a_worse_day(sitecall, site, birds):
    for _ in range(3):
        sitecall.ok("call", "birds", "find", "q=kite")
    sitecall.sql("UPDATE history SET at = at - ?", 2 * DAY_MS)
    site.route("/find", fixture.text("down", 500))
    for _ in range(3):
        sitecall.fails("call", "birds", "find", "q=kite")

    assert problems(sitecall) == {"degraded", "failing"}
    assert [sitecall.ok("stats", "--days", days)["calls"] for days in (1, 3)] == [3, 6]


def test_status_and_preflight_count_writes_in_doubt(sitecall, site):
    site.route("POST /add", fixture.text("down", 500))
    sitecall.install("birds", operation("add", site.url + "/add", method="POST", readOnly=False))
    sitecall.fails("call", "birds", "add", "--allow-writes")

    assert sitecall.ok("status")["sites"][0]["ops"][0]["writes"]["mayHaveApplied"] == 1
    assert "write" in problems(sitecall)
    assert verify(sitecall)[1]["results"][0]["preflight"]["unconfirmed"] == 1
    assert len(site.requests) == 1


def test_stats_total_the_calls(sitecall, birds):
    assert "no calls yet" in sitecall("stats", "--card").stdout
    sitecall.ok("call", "birds", "find", "q=kite")
    sitecall.fails("call", "birds", "find", "wrong=1")
    stats = sitecall.ok("stats")

    assert (stats["calls"], stats["sent"], stats["okRate"], stats["plainHttp"]) == (2, 1, 0.5, 1)
    assert stats["topSites"] == [{"site": "birds", "calls": 2, "okRate": 0.5}]
    assert (stats["saved"]["ms"], stats["saved"]["calls"]) == (0, 0)
    assert "2 calls to 1 site, 50% ok, 100% over plain HTTP" in sitecall("stats", "--card").stdout
    assert sitecall.fails("stats", "--days", 31)["class"] == "input"


def test_time_saved_comes_from_the_learning_run(sitecall, demo_site):
    sitecall.ok("add", "demo", "find", "--trigger", demo_site.url + "/app?q={q}",
                "--example", "q=heron", "--example2", "q=otter")
    sitecall.ok("call", "demo", "find", "q=badger")
    saved = sitecall.ok("stats")["saved"]

    assert (saved["calls"], saved["estimate"]) == (1, True)
