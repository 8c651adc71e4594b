"""`inspect URL`, `save`, `fetch`, `list` and `logs`."""

import pytest

import fixture
from fixture.demo import SURVEYS, results_page, survey_row, surveys_page, titles_of
from harness import NO_BROWSER

SELECTORS = ("--items", "li.survey", "--field", "title=.title", "url=.title@href")


def save(sitecall, task, url, *flags):
    return sitecall.ok("save", task, "--url", url, *flags, "--json", *NO_BROWSER)


def error_code(sitecall, *args):
    return sitecall.fails(*args, "--json", *NO_BROWSER)["error"]["code"]


def test_inspect_offers_selectors_that_save_takes(sitecall, demo_site):
    url = demo_site.url + "/search?q=otter"

    report = sitecall.ok("inspect", url, *NO_BROWSER)
    best = report["candidates"][0]
    assert (report["url"], report["next"], best["count"]) == (url, url + "&page=2", 10)

    fields = [f"{field['name']}={field['spec']}" for field in best["fields"]]
    saved = save(sitecall, "notes/list", url, "--items", best["items"], "--field", *fields)
    assert saved["sample"][0]["title"] == "Otter survey 02"
    assert "1. --items 'li" in sitecall("inspect", url, "-o", "table", *NO_BROWSER).stdout
    assert len(sitecall.ok("inspect", url, "--depth", 1, *NO_BROWSER)["candidates"]) == 1


def test_rows_that_a_script_draws_are_inspected_and_saved_as_json(sitecall, demo_site):
    url = demo_site.url + "/app?q=otter"

    best = sitecall.ok("inspect", url)["candidates"][0]
    saved = sitecall.ok("save", "notes/search", "--url", url, "--query", "otter", "--json",
                        "--items", best["items"], "--field", "title=.title", "url=.title@href")

    assert (best["count"], saved["recipe"]) == (18, "http-json")
    fetched = sitecall.ok("fetch", "notes/search", "--query", "red kite", "--json", *NO_BROWSER)
    assert fetched["items"][0] == {"title": "Red kite survey 10",
                                   "url": demo_site.url + "/surveys/10"}


def test_a_search_is_saved_checked_and_fetched(sitecall, demo_site):
    run = sitecall("save", "notes/search", "--url", demo_site.url + "/search?q=red+kite&page=1",
                   "--query", "red kite", "--page", 1, *SELECTORS, *NO_BROWSER)
    lines = dict(line.split(": ", 1) for line in run.stdout.splitlines())
    assert list(lines) == ["sample", "plan", "url", "recipe", "contract"], run
    assert lines["url"] == demo_site.url + "/search?q={query}&page={page}"

    fetched = sitecall.ok("fetch", "notes/search", "--query", "heron", "--page", 3, "--json")
    assert [item["title"] for item in fetched["items"]] == titles_of("heron")[20:]
    assert fetched["verification"]["checks"]["query_honored"] == "passed"
    assert (fetched["meta"]["strategy"], fetched["meta"]["browserLaunches"]) == ("http-html", 0)
    assert demo_site.requests[-1].headers["user-agent"].startswith("sitecall/")

    run = sitecall("fetch", "notes/search", "query=kite survey 10", "page=1")
    assert run.stdout == f"base\t{demo_site.url}\ntitle\turl\nRed kite survey 10\t/surveys/10\n"
    assert sitecall.ok("fetch", "notes/search", "query=dodo", "page=1", "--json")["items"] == []


def test_a_short_id_is_placed_and_a_wanted_value_names_its_field(sitecall, demo_site):
    save(sitecall, "notes/detail", demo_site.url + "/surveys/7", "--id", 7, "--want", "seen=49")

    fetched = sitecall.ok("fetch", "notes/detail", "--id", 33, "--json")

    assert fetched["items"] == [{"seen": "231"}]
    assert fetched["verification"]["status"] == "verified"


@pytest.mark.parametrize("flag, value", [("--query", "heron"), ("--page", 2)])
def test_an_input_that_the_site_ignores_is_refused_unless_told(sitecall, site, flag, value):
    site.route("/", surveys_page(SURVEYS))
    arguments = ("notes/list", "--url", f"{site.url}/?x={value}", flag, value, *SELECTORS)

    assert error_code(sitecall, "save", *arguments) == "UNVERIFIED_RESULT"
    assert not sitecall.spec_path("notes").exists()
    saved = sitecall.ok("save", *arguments, "--skip-semantic-verification", "--json", *NO_BROWSER)
    assert saved["verification"]["status"] == "structural"


def test_only_a_field_that_every_row_had_is_required(sitecall, site):
    rows = [survey_row(survey) for survey in SURVEYS[:6]]
    site.route("/", results_page([rows[0].replace('"place"', '"other"'), *rows[1:]]))
    saved = save(sitecall, "notes/list", site.url, "--items", "li.survey",
                 "--field", "title=.title", "--field", "place=.place")

    assert any('"place" is missing from 1 of 6' in warning for warning in saved["warnings"])
    assert sitecall.ok("fetch", "notes/list", "--json")["items"][0]["place"] is None

    site.route("/", results_page([*rows[:5], "<li class=survey>" + rows[5].split("</a>")[1]]))
    assert error_code(sitecall, "fetch", "notes/list") == "UNVERIFIED_RESULT"
    assert "reason" not in sitecall.ok("call", "notes", "list")


def test_each_failure_has_its_code(sitecall, demo_site):
    url = demo_site.url + "/search?q=otter"
    demo_site.route("/robots.txt", fixture.text("User-agent: *\nDisallow: /search?q=secret"))
    save(sitecall, "notes/search", url, "--query", "otter", *SELECTORS)
    fetch = ("fetch", "notes/search", "--query")

    assert error_code(sitecall, "fetch", "notes/other") == "NOT_TAUGHT"
    assert error_code(sitecall, *fetch, "otter", "--page", 0) == "INVALID_INPUT"
    assert error_code(sitecall, "fetch", "notes") == "INVALID_INPUT"
    assert error_code(sitecall, *fetch, "otter", "--id", 3) == "INVALID_INPUT"
    assert error_code(sitecall, *fetch, "secret") == "ROBOTS_DISALLOWED"
    assert not any("secret" in request.target for request in demo_site.requests)
    assert error_code(sitecall, "save", "a/b", "--url", url, "--query", "owl") == "INVALID_INPUT"
    for selectors in (("--items", ".none"), ("--items", "li.survey", "--field", "a=.none")):
        assert error_code(sitecall, "save", "a/b", "--url", url, *selectors) == "UNVERIFIED_RESULT"

    demo_site.route("/search", "<p>Nothing here</p>")
    run = sitecall(*fetch, "otter", "--no-heal")
    assert (run.code, run.stdout) == (1, "") and run.stderr.startswith("UNVERIFIED_RESULT: ")
    demo_site.close()
    assert error_code(sitecall, *fetch, "otter") == "EXECUTION_FAILED"


def test_list_and_logs_tell_what_was_saved_and_run(sitecall, demo_site):
    save(sitecall, "notes/list", demo_site.url + "/search", *SELECTORS)
    sitecall.ok("fetch", "notes/list", "--json")
    assert "runId" not in sitecall.ok("fetch", "notes/list", "--json", "--no-log")
    failure = sitecall.fails("inspect", demo_site.url + "/gone?api_key=hunter2hunter2", *NO_BROWSER)

    assert sitecall("list").stdout == f"Data: {sitecall.home}\nnotes/list\n"
    run = sitecall("logs", "--json")
    assert run.json["commands"] == {"save": 1, "fetch": 1, "inspect": 1}
    assert [entry["runId"] for entry in run.json["failures"]] == [failure["runId"]]
    assert sitecall.ok("stats")["calls"] == 1 and len(sitecall.sql("SELECT * FROM history")) == 3
    assert "hunter2" not in run.stdout and "survey 01" not in run.stdout


@pytest.mark.parametrize("intro", ["", "<p>" + "We have sold brass since 1902. " * 60 + "</p>"],
                         ids=["bare", "under-prose"])
def test_a_short_list_that_does_not_repeat_the_query_is_not_taken_for_one_record(
        sitecall, site, intro):
    def page(request):
        length = len(request.query["q"])
        rows = "".join(f'<li class=hit><a class=name href="/p/{n}">Brass Kettle {n * length}</a>'
                       f"<span class=price>${n + length}</span></li>" for n in range(1, 7))
        return f"<title>Shop</title><main><h1>Results</h1>{intro}<ul>{rows}</ul></main>"

    site.route("/find", page)
    sitecall.ok("save", "shop/find", "--url", site.url + "/find?q=lamp", "--query", "lamp",
                *NO_BROWSER, "--json")

    assert len(sitecall.ok("call", "shop", "find", "query=rug")["data"]) == 6
