"""Spec files, and the commands that list, link and remove what they hold."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

import fixture
from harness import NO_BROWSER, operation, shared_data

NOWHERE = "http://127.0.0.1:9"
ROW = {"title": "Lamp", "tags": ["brass"], "offer": {"price": 9}, "note": None}
KHAN = "https://www.khanacademy.org/api/internal/graphql/ContentRouteCourseData?hash=2276677658"
KHAN_COURSE = (KHAN + "&fastly_cacheable=persist_until_publish&variables=%7B%22path%22%3A%22"
               "science%2Fbiology%22%2C%22countryCode%22%3A%22US%22%7D&lang=en&app=khanacademy")


def dry_request(sitecall, site, op, *arguments):
    return sitecall.ok("call", site, op, *arguments, "--dry")["request"]


@pytest.fixture
def foreign_specs(sitecall):
    specs = {path.stem: json.loads(path.read_text())
             for path in shared_data("reference/specs").glob("*.json")}
    for name, spec in specs.items():
        sitecall.install(name, *spec["operations"],
                         **{key: spec[key] for key in spec.keys() - {"name", "operations"}})
    return specs


def test_another_tools_specs_build_the_right_requests(sitecall, foreign_specs):
    course = ("subject=science", "course=biology")
    cases = {
        ("allrecipes", "searchRecipes", "query=mac & cheese"):
            "https://www.allrecipes.com/search?q=mac%20%26%20cheese",
        ("allrecipes", "getRecipe", "recipeId=12", "slug=pea-soup"):
            "https://www.allrecipes.com/recipe/12/pea-soup/",
        ("habr", "getArticle", "articleId=7"): "https://habr.com/ru/amp/publications/7/",
        ("hacker-news", "frontPage"): "https://news.ycombinator.com/",
        ("khan-academy", "getCourse", *course): KHAN_COURSE,
        ("khan-academy", "listUnits", *course): KHAN_COURSE,
    }
    for call, url in cases.items():
        assert dry_request(sitecall, *call)["url"] == url

    stored = foreign_specs["hacker-news"]["operations"][1]["request"]
    search = dry_request(sitecall, "hacker-news", "search", 'query=a "b"')
    assert (search["method"], search["url"]) == ("POST", stored["url"])
    assert search["body"] == stored["body"].replace("{query}", r'a \"b\"')

    pins = dry_request(sitecall, "pinterest", "searchSuggestions", "q=tea & cake")
    query = parse_qs(urlsplit(pins["url"]).query)
    assert json.loads(query["data"][0])["options"]["term"] == "tea & cake"
    assert query["source_url"] == [pins["headers"]["x-pinterest-source-url"]] == [
        "/search/pins/?q=tea%20%26%20cake"]
    assert sum(len(spec["operations"]) for spec in foreign_specs.values()) == len(cases) + 2


def install_shop(sitecall):
    html = {"items": "li", "fields": {"url": "a@href", "tags": "all:.tag"}}
    return sitecall.install(
        "shop",
        operation("search", NOWHERE + "/s?q={q}", {"q": "lamp"}, mood="calm",
                  response={"format": "html", "html": html}),
        operation("get.item", NOWHERE + "/p/{id}", {"id": "1"}, response={
            "extract": "item", "pick": ["price", "sku=code~(\\d+)", "colour"],
            "shape": {"item": "object", "item.price": "number"}}),
        colour={"shade": 1})


def test_sites_and_operations_are_listed_and_described(sitecall):
    install_shop(sitecall).with_suffix(".md").write_text(
        "\ufeffPrices are in cents.\r\n\r\n## Maintainer notes\r\nNot for callers")
    sitecall.spec_path("broken").write_text('{"name": "broken",\n "baseUrl"}')

    broken, shop, *bundled = sitecall.ok("sites")["sites"]
    assert "broken.json: line 2" in broken["error"]
    assert (shop["name"], shop["operations"], shop["source"]) == ("shop", 2, "user")
    assert {site["source"] for site in bundled} == {"bundled"}

    listing = sitecall.ok("ops", "SHOP")
    assert listing["notes"] == "Prices are in cents."
    assert [(op["signature"], op["returns"]) for op in listing["operations"]] == [
        ("search(q: string)", ["url", "tags"]),
        ("get.item(id: string)", ["price", "sku", "colour"])]
    assert "  returns url, tags" in sitecall("ops", "shop", "-o", "table").stdout
    assert 'did you mean "shop"' in sitecall.fails("ops", "shpo")["reason"]

    search, item = (sitecall.ok("ops", "shop", name, "--schema") for name in ("search", "get.item"))
    assert search["params"]["required"] == ["q"]
    assert search["output"] == {"cardinality": "list", "fields": {
        "url": {"type": "string", "source": "declared"},
        "tags": {"type": "array", "source": "declared"}}}
    assert item["output"] == {"cardinality": "one", "fields": {
        "price": {"type": "number", "source": "observed"},
        "sku": {"type": "string", "source": "declared"}, "colour": {"source": "unknown"}}}


@pytest.mark.parametrize("extract, answer", [
    (".", ROW), (".", [ROW]), ("data.row", {"data": {"row": ROW}, "total": 1}),
    ("data.rows", {"data": {"rows": [ROW]}, "total": 1})])
def test_rows_without_a_pick_are_described_by_their_learned_keys(sitecall, site, extract, answer):
    site.route("/rows", answer)
    sitecall.ok("add", "shop", "rows", "--trigger", site.url + "/rows", "--extract", extract,
                *NO_BROWSER)

    assert sitecall.ok("ops", "shop", "rows", "--schema")["output"]["fields"] == {
        "title": {"type": "string", "source": "observed"},
        "tags": {"type": "array", "source": "observed"},
        "offer": {"type": "object", "source": "observed"}, "note": {"source": "unknown"}}


def test_links_are_checked_and_unknown_keys_survive(sitecall):
    before = install_shop(sitecall).read_text()
    link = ("link", "shop", "search", "--from", "url", "--to", "get.item.id")

    for flags, reason in [(("--from", "ulr", "--to", "get.item.id"), 'did you mean "url"'),
                          (("--from", "url", "--to", "get.item.di"), 'did you mean "id"'),
                          (("--from", "url", "--to", "search"), "OP.ARG"),
                          ((*link[3:], "--transform", "~("), "regex"),
                          ((*link[3:], "--transform", "lastSegment"), "unknown transform")]:
        assert reason in sitecall.fails(*link[:3], *flags)["reason"]
    assert sitecall.spec_path("shop").read_text() == before

    sitecall.ok(*link)
    assert sitecall.ok(*link, "--transform", "lastPathSegment")["links"] == [
        {"from": "url", "to": {"op": "get.item", "arg": "id"}, "transform": "lastPathSegment"}]
    spec = sitecall.spec("shop")
    assert (spec["formatVersion"], spec["colour"]) == (1, {"shade": 1})
    assert spec["operations"][0]["mood"] == "calm"

    sitecall.ok("rm", "shop", "get.item")
    [left] = sitecall.spec("shop")["operations"]
    assert "links" not in left


def test_changes_made_at_once_all_land(sitecall):
    names = [f"op{number}" for number in range(12)]
    sitecall.install("shop", *(operation(name, NOWHERE + "/") for name in [*names, "last"]))

    for process in [sitecall.start("rm", "shop", name) for name in names]:
        assert sitecall.finish(process).code == 0
    assert [op["name"] for op in sitecall.spec("shop")["operations"]] == ["last"]


def test_a_session_is_kept_from_another_origin_and_removed_with_its_site(sitecall, site, new_site):
    other = new_site()
    for each in (site, other):
        each.route("/", fixture.json({}, headers={"Set-Cookie": f"sid=secret-of-{each.port}"}))
        sitecall.install("shop", operation("get", each.url + "/"))
        sitecall.ok("call", "shop", "get")
        sitecall.ok("call", "shop", "get")
        assert [request.cookies for request in each.requests] == [
            {}, {"sid": f"secret-of-{each.port}"}]

    sitecall.ok("rm", "shop")
    assert sitecall.fails("rm", "shop")["class"] == "input"
    assert [path for path in sitecall.home.rglob("*") if path.stat().st_mode & 0o077] == []
    assert b"secret-of" not in sitecall.stored_bytes()


def test_a_spec_is_read_in_unicode_or_refused(sitecall):
    spec = sitecall.install("shop", operation("get", NOWHERE + "/"), description="Café")
    text = json.dumps(sitecall.spec("shop"), ensure_ascii=False, indent=2).replace("\n", "\r\n")

    for encoding in ("utf-8-sig", "utf-16"):
        spec.write_bytes(text.encode(encoding))
        assert sitecall.ok("ops", "shop")["description"] == "Café"
    spec.write_bytes(text.encode("cp1252"))
    assert "line 3 is not UTF-8" in sitecall.fails("ops", "shop")["reason"]
