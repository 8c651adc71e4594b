"""Pages that show their data as one text: JSON in a <pre>, or plain lines."""

import html
import json

from fixture.demo import titles_of
from harness import NO_BROWSER, titles

EXAMPLES = ("--args", {"q": "heron"}, "--args2", {"q": "otter"}, *NO_BROWSER)
PROSE = "<p>" + "This page explains at some length what the answers of the service hold. " * 60


def page(text, prose=""):
    return (f"<nav><a href=/>Notes</a></nav><main><h1>Surveys</h1>{prose}"
            f"<div><pre><b>200 OK</b>\n\n{html.escape(text)}</pre></div></main>")


def results(request):
    rows = [{"title": title, "size": len(title)} for title in titles_of(request.query["q"])]
    return json.dumps({"results": rows}, indent=2)


def test_json_that_a_page_shows_gives_the_rows(sitecall, site):
    site.route("/find", lambda request: page(results(request)))

    learned = sitecall.ok("learn", site.url + "/find?q={q}", *EXAMPLES)
    call = ("call", learned["site"], learned["op"], *NO_BROWSER)

    assert titles(sitecall.ok(*call, "q=survey 1")) == titles_of("survey 1")
    assert sitecall.ok(*call, "q=walrus")["data"] == []


def test_a_code_sample_is_not_taken_for_the_rows(sitecall, site):
    sample = json.dumps([{"title": title} for title in titles_of("heron")])
    site.route("/guide", page(sample, PROSE))

    assert sitecall.ok("learn", site.url + "/guide", *NO_BROWSER)["format"] == "html"


def test_a_list_inside_a_form_is_not_the_json_of_its_first_row(sitecall, site):
    row = """<tr><td><a href="/log/%d">%s</a><td>Sent<td><pre>{"tries": [1, 2]}</pre>"""
    site.route("/find", lambda request: "<form><table>" + "".join(
        row % entry for entry in enumerate(titles_of(request.query["q"]))))

    learned = sitecall.ok("learn", site.url + "/find?q={q}", *EXAMPLES)
    result = sitecall.ok("call", learned["site"], learned["op"], "q=otter", *NO_BROWSER)

    assert titles(result) == titles_of("otter")


def test_a_search_that_gives_one_long_text_returns_all_of_it(sitecall, site):
    site.route("/find", lambda request: page("\n".join(titles_of(request.query["q"]))))

    learned = sitecall.ok("learn", site.url + "/find?q={q}", *EXAMPLES)

    (row,) = sitecall.ok("call", learned["site"], learned["op"], "q=badger")["data"]
    assert " ".join(titles_of("badger")) in row["text"]
