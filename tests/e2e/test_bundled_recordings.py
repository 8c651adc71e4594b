"""The bundled operations that were made from recorded answers of their sites.

The specs are moved to a server of the test's own, so no real site is reached, and no recording is
opened in a browser. The tests that need the recordings skip where they are absent."""

import json
import re
import unicodedata
from urllib.parse import parse_qsl, urlsplit

import pytest

import fixture
from harness import NO_BROWSER
from harness.recordings import CASES, FLIGHT, SPECS, recording, recordings


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: "-".join(case.words.split()[:2]))


def case_of(start):
    return next(case for case in CASES if case.words.startswith(start + " "))


def served(page):
    return fixture.Response(page["body"], page.get("status", 200), page.get("headers", ()),
                            page["type"])


@pytest.fixture
def call(sitecall, site):
    """Calls a copy of the operation on the test's server, which answers with a recording or a
    function."""
    def run(case, page, *flags):
        site.route("/{rest*}", page if callable(page) else served(page))
        moved = json.loads(re.sub(r"https://[\w.]+", site.url, json.dumps(case.operation)))
        sitecall.install("moved", {**moved, "publicOnly": False, "learnedLoggedIn": False})
        return sitecall("call", "moved", *case.words.split()[1:], "--max-chars", 200000, *flags,
                        *NO_BROWSER).json

    return run


def rows_of(result):
    assert result.get("reason") is None and result["ok"] and not result.get("healed")
    return result["data"] if isinstance(result["data"], list) else [result["data"]]


def plain(value):
    return "".join(unicodedata.normalize("NFKC", str(value)).split()) if value else ""


def is_labelled(row, labelled, labels):
    for name, spellings in labelled.items():
        source = labels.get(name, name)
        if name.startswith("_") or source is None:
            continue
        accepted = spellings if isinstance(spellings, list) else [spellings]
        if plain(source(row) if callable(source) else row.get(source)) not in map(plain, accepted):
            return False
    return True


def assert_labelled(rows, labelled_rows, labels):
    """The rows are the labelled ones, in order. Those marked optional may be left out."""
    rest = list(rows)
    for labelled in labelled_rows:
        if rest and is_labelled(rest[0], labelled, labels):
            rest.pop(0)
        else:
            assert labelled.get("_optional"), (labelled, rest[:1])
    assert rows and not rest


def test_every_operation_that_names_a_recording_is_tested_here():
    assert {tuple(case.words.split()[:2]) for case in CASES} == {
        (name, op["name"]) for name, spec in SPECS.items() for op in spec["operations"]
        if "date" in op["version"]["tested"]}
    assert all(SPECS[case.site]["pace"] for case in CASES)


@each(CASES)
def test_a_dry_run_shows_the_request_of_the_site(case, sitecall):
    request = sitecall.ok("call", *case.words.split(), "--dry")["request"]

    shown, wanted = urlsplit(request["url"]), urlsplit("https://" + case.url)
    assert shown[:3] == wanted[:3]
    assert parse_qsl(shown.query, True) == parse_qsl(wanted.query, True)
    assert request["method"] == ("POST" if case.body else "GET")
    if case.body:
        body = json.loads(request["body"])
        assert body.pop("context")["client"]["clientName"] == "WEB" and body == case.body


@each(CASES)
def test_a_recording_gives_its_labelled_rows_and_every_field(case, call, site):
    pages = recordings(case)
    results = [call(case, page) for page in pages]

    response = case.operation["response"]
    fields = response["html"]["fields"] if "html" in response else [
        pick.partition("=")[0] for pick in response["pick"]]
    filled = {name for result in results for row in rows_of(result)
              for name, value in row.items() if value not in (None, "", [])}
    assert filled == set(fields) - ({"via"} if case.operation["name"] == "top" else set())
    assert site.requests[0].path == urlsplit("//" + case.url).path
    assert case.operation["version"]["tested"]["date"] == pages[0]["date"]
    if case.following:
        assert re.fullmatch(case.following, str(results[0]["nextPage"]))
    if case.labels is not None:
        for page, result in zip(pages, results):
            assert_labelled(rows_of(result), page["rows"], case.labels)


def test_the_top_flights_and_the_others_are_the_whole_page(call):
    top, others = case_of("google-flights top"), case_of("google-flights search")
    [page] = recordings(top)

    rows = rows_of(call(top, page)) + rows_of(call(others, page))

    assert len(rows) == len(page["rows"])
    assert_labelled(rows, page["rows"], FLIGHT)


def test_a_record_beside_a_labelled_list_is_the_one_that_was_asked_for(call):
    def read(start):
        return rows_of(call(case_of(start), recordings(case_of(start))[0]))

    [crate], [profile] = read("crates-io crate"), read("instagram getProfile")
    [work], reviews = read("goodreads getWorkId"), read("goodreads getReviews")

    assert (crate["name"], crate["version"]) == ("libc", read("crates-io versions")[0]["version"])
    assert profile["username"] == "robertdowneyjr"
    page = recording("goodreads.com", "book-2026")["body"].decode()
    assert f'"Work:{work["workId"]}"' in page and f'/work/quotes/{work["legacyWorkId"]}' in page
    cards = page.split('class="ReviewCard"')[1:]
    assert len(reviews) == len(cards) == 30
    assert all(review["url"] in card for review, card in zip(reviews, cards))


@pytest.mark.parametrize("ending", ["", "<!DOCTYPE html>\n\n<!---->"])
def test_the_jobs_are_walked_to_an_empty_page(ending, call, site):
    case = case_of("linkedin searchJobs")
    [page] = recordings(case)

    result = call(case, lambda request: (
        served(page) if request.query.get("start") == "0" else ending), "--all")

    assert (len(rows_of(result)), result["complete"]) == (10, True)
    assert "10" in [request.query.get("start") for request in site.requests]


def test_airbnbs_newer_form_is_read_too(call):
    """The answer is made up, in the form that public clients of 2026 read."""
    stays = [{"title": f"Flat in Town {number}", "avgRatingLocalized": "4.9 (12)",
              "structuredDisplayPrice": {"primaryLine": {"price": "$640", "qualifier": "in all"}},
              "demandStayListing": {"id": f"U3RheTo{number}x==", "description": {"name": {
                  "localizedStringWithTranslationPreference": f"Heron House {number}"}}}}
             for number in range(4)]
    state = {"niobeClientData": [["StaysSearch:{}", {"data": {"presentation": {"staysSearch": {
        "results": {"searchResults": stays, "paginationInfo": {"nextPageCursor": None}}}}}}]]}

    result = call(case_of("airbnb search"), lambda request: (
        f'<script id="data-deferred-state-0" type="application/json">{json.dumps(state)}</script>'))

    assert rows_of(result) == [
        {"id": f"U3RheTo{number}x==", "name": f"Heron House {number}", "price": "$640",
         "place": f"Flat in Town {number}", "per": "in all", "rating": "4.9 (12)"}
        for number in range(4)]


def test_a_visitors_answer_from_x_is_read_like_a_members(call):
    case = case_of("x getUser")
    [page] = recordings(case)
    visitors = {"data": {"user_result_by_screen_name": json.loads(page["body"])["data"]["user"]}}

    assert rows_of(call(case, lambda request: visitors)) == rows_of(call(case, page))


def test_a_stale_query_id_is_healed_from_the_trigger(call):
    case, fresh = case_of("x getUser"), "Zq7-made_up4Id9xKw2LpA"
    [page] = recordings(case)

    def answer(request):
        if request.path == "/main.js":
            return fixture.Response(
                f'e.exports={{queryId:"{fresh}",operationName:"UserByScreenName"}}',
                content_type="text/javascript")
        if not request.path.startswith("/graphql/"):
            return '<div id="app"></div><script src="/main.js"></script>'
        if fresh not in request.path:
            return fixture.json({"message": "Query not found"}, 404)
        user = json.loads(page["body"])
        user["data"]["user"]["result"]["core"]["screen_name"] = json.loads(
            request.query["variables"])["screenName"]
        return user

    result = call(case, answer)

    assert result["ok"] and result["heal"]["strategy"] == "rescan", result
    assert result["data"]["core.screen_name"] == "XDevelopers"


def test_prices_and_counts_can_be_had_as_numbers(call):
    case = case_of("amazon product")

    [product] = rows_of(call(case, recordings(case)[0], "--typed"))

    assert product["price"]["currency"] == "USD" and product["asin"] == "B0DR8G428S"
    assert (type(product["rating"]), type(product["ratingsCount"])) == (float, int)


@pytest.mark.parametrize("start, page, kind", [
    ("amazon search", "amazon.com captcha", "blocked"),
    ("amazon product", "amazon.com waf-challenge", "blocked"),
    ("ebay search", "ebay.com challenge-2025", "blocked"),
    ("linkedin searchJobs", "linkedin.com denied-2026", "blocked"),
    ("reddit hot", "reddit.com limit-2026", "rate"),
])
def test_a_sites_own_wall_is_named(start, page, kind, call):
    result = call(case_of(start), recording(*page.split()))

    assert (result["ok"], result["class"]) == (False, kind), result


@pytest.mark.parametrize("start, page", [
    ("ebay search", "ebay.com search-2025-05"),
    ("x getUser", "x.com user-2025"),
    ("steam search", "store.steampowered.com search-2022"),
])
def test_an_answer_of_another_design_is_a_failure(start, page, call):
    result = call(case_of(start), recording(*page.split()))

    assert (result["ok"], result.get("class")) == (False, "drift"), result
