"""Answers that are XML, CSV or HTML inside JSON, and those that are not finished yet."""

import json
import shlex

import pytest

import fixture
from harness import NO_BROWSER, operation, titles

ROWS = {"items": "li", "fields": {"title": "b"}}


def names(word):
    return [f"{word} {number}" for number in (1, 2, 3)] if word.isalpha() and len(word) < 6 else []


def listing(word):
    return "".join(f"<li><b>{name}<del>old</del></b>" for name in names(word))


def feed(request):
    items = "".join(f"<item><title>{name}</title></item>" for name in names(request.query["q"]))
    return fixture.Response(f"<rss><channel><title>All</title>{items}</channel></rss>",
                            content_type="application/rss+xml")


def export(request):
    lines = "".join(f'"{name}";é\r\n' for name in names(request.query["q"]))
    return fixture.Response(f"title;note\r\n{lines}".encode("cp1252"), content_type="text/csv")


FORMATS = {
    "xml": (feed, "--extract rss.channel.item.list() --pick title", {}),
    "csv": (export, "--extract . --charset windows-1252", {"note": "é"}),
    "html": (lambda request: {"html": listing(request.query["q"])},
             """--html '{"within":"html","hidden":"del","items":"li","fields":{"title":"b"}}'""",
             {}),
}


@pytest.mark.parametrize("kind", FORMATS)
def test_a_written_recipe_is_added_and_called(sitecall, site, kind):
    answer, flags, others = FORMATS[kind]
    site.route("/find", answer)

    sitecall.ok("add", "shop", "find", "--trigger", site.url + "/find?q={q}", "--example", "q=lamp",
                "--example2", "q=desk", *shlex.split(flags), *NO_BROWSER)

    assert sitecall.spec("shop")["formatVersion"] == 2
    assert sitecall.operation("shop", "find")["response"]["format"] == kind
    found = sitecall.ok("call", "shop", "find", "q=rug", *NO_BROWSER)
    assert found["data"] == [{"title": name, **others} for name in names("rug")]
    assert sitecall.ok("call", "shop", "find", "q=nothing", *NO_BROWSER)["data"] == []

    site.route("/find", fixture.Response("Later, please", content_type="text/plain"))
    sitecall.fails("call", "shop", "find", "q=rug", *NO_BROWSER)


def install(sitecall, site, headers=None, **response):
    sitecall.install("shop", operation("find", site.url + "/find?q={q}", {"q": "lamp"},
                                       headers=headers, response=response))


def test_a_refresh_is_followed_as_a_redirect_is(sitecall, site, new_site):
    other = new_site()
    site.route("/find", '<meta http-equiv="refresh" content="0;url=/wait"><p>Searching')
    site.route("/wait", fixture.Response(headers={"Refresh": f"0; url={other.url}/rows"}))
    other.route("/rows", '<meta http-equiv="refresh" content="0"><li><b>rug</b>')
    install(sitecall, site, {"X-Api-Key": "Zk3vQ9xLr7Tn2WbY8cHs"}, html=ROWS, followsRefresh=True)

    assert titles(sitecall.ok("call", "shop", "find", "q=rug", *NO_BROWSER)) == ["rug"]
    assert "x-api-key" in site.received("/wait")[0].headers
    assert ["x-api-key" in request.headers for request in other.requests] == [False]


def test_a_search_is_polled_until_it_is_finished(sitecall, site):
    def offers(request):
        polls = len(site.received("/find"))
        return {"status": "complete" if polls == 3 else "pending",
                "offers": [{"title": name} for name in names("rug")[:polls]]}

    site.route("/find", offers)
    install(sitecall, site, extract="offers", until="status=complete")

    assert titles(sitecall.ok("call", "shop", "find", "q=rug", *NO_BROWSER)) == names("rug")
    assert len(site.requests) == 3

    never = sitecall.fails("call", "shop", "find", "q=rug", "--timeout", 2, *NO_BROWSER)
    assert (never["class"], "data" in never) == ("error", False)


def test_a_constant_filter_leaves_a_page_complete(sitecall, site):
    site.route("/find", {"rows": [{"title": "a", "gone": True}, {"title": "b", "gone": False}],
                         "total": 50, "hasMore": True})
    install(sitecall, site, extract="rows", pick=["title"], where=["gone=false"])

    found = sitecall.ok("call", "shop", "find", "q=rug", *NO_BROWSER)
    assert (titles(found), "complete" in found) == (["b"], False)


def test_columns_follow_their_headings_and_rows_their_group(sitecall, site):
    def page(request):
        word = request.query["q"]
        columns = ["Name", "Size", "Price"] if word == "rug" else ["Name", "Price"]
        head = "".join(f"<th>{column}" for column in columns)
        rows = [{"Name": name, "Size": "XL", "Price": f"${len(word)}.{index}0"}
                for index, name in enumerate(names(word))]
        body = "".join("<tr class=row>" + "".join(f"<td>{row[column]}" for column in columns)
                       for row in rows)
        return f"<main><h2>Shop {len(word)}</h2><table><tr>{head}{body}</table></main>"

    site.route("/find", page)
    fields = {"title": 'column("Name")', "price": 'column("Price")', "shop": "above(h2)"}
    sitecall.ok("add", "shop", "find", "--trigger", site.url + "/find?q={q}", "--example", "q=lamp",
                "--example2", "q=desk", "--html", json.dumps({"items": "tr.row", "fields": fields}),
                *NO_BROWSER)

    found = sitecall.ok("call", "shop", "find", "q=rug", *NO_BROWSER)
    assert found["data"][2] == {"title": "rug 3", "price": "$3.20", "shop": "Shop 3"}
