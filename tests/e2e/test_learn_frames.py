"""`learn` and `call` on pages whose frame could pass for their content: labels, envelopes, links to
the next article and pagers. Each misleading page has an ordinary twin that must keep working."""

import json

import pytest

import fixture
from fixture.demo import SURVEYS, find
from harness import NO_BROWSER, titles
from harness.steps import fill, press

NAMES = [row["title"] for row in SURVEYS[:10]]
LABELS = {"title": "Attention", "loading": "Loading...", "close": "Close", "save": "Save",
          **{f"error{n}": f"Something failed in way {n}" for n in range(12)}}
FRAME = f"""<script>app = {{labels() {{}}}}</script><script>app.labels({json.dumps(LABELS)});
  </script><nav><button>Close</button> <button>Save</button></nav>"""
IDS = ("--args", {"id": "101"}, "--args2", {"id": "102"})
WORDS = ("--args", {"q": "heron"}, "--args2", {"q": "otter"})
STEPS = ("--steps", [fill("input", "{q}"), press("Enter")])
PROSE = "<p>" + "The wardens walked the length of the marsh, and counted what they saw. " * 6


def listed(names):
    return "<ul class=results>" + "".join(
        f"<li class=row><a href='/s/{n}'>{name}</a> <span class=note>Counted on day {n}</span></li>"
        for n, name in enumerate(names)) + "</ul>"


def drawing(site, html):
    """Returns markup that draws `html` from a script which is no data."""
    site.route("/draw.js", fixture.text(f"box.innerHTML = {json.dumps(html)}"))
    return "<div id=box></div><script src=/draw.js></script>"


def test_interface_labels_give_way_to_the_drawn_list(sitecall, site):
    site.route("/", f"{FRAME}<h1>Mail</h1>{drawing(site, listed(NAMES))}")

    learned = sitecall.ok("learn", site.url)

    assert (titles(learned), learned["minTier"]) == (NAMES, 3)


def test_an_article_is_kept_over_its_drawn_side_list(sitecall, site):
    site.route("/", f"{FRAME}<article><h1>The marsh</h1>{PROSE}</article>"
                    f"<aside>{drawing(site, listed(NAMES[:4]))}</aside>")

    learned = sitecall.ok("learn", site.url)

    assert (titles(learned), learned["minTier"]) == (["The marsh"], 1)


def test_a_short_record_is_told_from_its_reviews_by_a_second_example(sitecall, site):
    site.route("/m/{id}", lambda request: (
        f"<h1>Lamp {int(request.path[3:]) * 7}</h1>"
        f"<p class=price>${int(request.path[3:]) % 9}</p>{listed(NAMES[:3])}"))

    assert titles(sitecall.ok("learn", site.url + "/m/{id}", *IDS, *NO_BROWSER)) == ["Lamp 707"]


def test_an_embedded_record_is_kept_though_the_page_shows_only_its_name(sitecall, site):
    record = {"title": "The marsh", **{f"key{n}": f"unshown {n}" for n in range(12)}}
    site.route("/", f"<script>window.survey = {json.dumps(record)};</script><h1>The marsh</h1>")

    assert "unshown 1" in json.dumps(sitecall.ok("learn", site.url, *NO_BROWSER)["data"])


def test_a_record_that_misses_what_differs_is_refused(sitecall, site):
    site.route("/m/{id}",
               lambda request: f"{FRAME}<h1>Preview</h1><b>Survey {request.path[3:]}</b>")
    command = ("learn", site.url + "/m/{id}", *IDS, *NO_BROWSER)

    assert "--want" in sitecall.fails(*command)["next"]
    assert titles(sitecall.ok(*command, "--want", "title=Survey 101")) == ["Survey 101"]


def serve_wrapped_search(site, method):
    site.route("/find", lambda request: {
        "success": True, "title": "Search", "version": "5.2", "lang": "en", "theme": "plain",
        "message": listed(row["title"] for row in find(request.query["q"])[:8])})
    site.route("/", """<h1>Search</h1><form><input></form><div id=box></div><script>
      document.forms[0].onsubmit = event => {
        event.preventDefault();
        fetch("/find?q=" + event.target[0].value, {method: "%s"}).then(answer => answer.json())
          .then(answer => box.innerHTML = answer.message);
      }</script>""" % method)


def test_results_wrapped_in_json_are_read_there(sitecall, site):
    serve_wrapped_search(site, "GET")

    learned = sitecall.ok("learn", site.url, *WORDS, *STEPS)

    assert titles(learned) == [row["title"] for row in find("heron")[:8]]


def test_results_wrapped_in_a_pinned_answer_are_read_there(sitecall, site):
    serve_wrapped_search(site, "POST")

    learned = sitecall.ok("learn", site.url, *WORDS, *STEPS, "--match", "method=POST,path=/find")

    result = sitecall.ok("call", learned["site"], learned["op"], "q=badger", *NO_BROWSER)
    assert titles(result) == [row["title"] for row in find("badger")[:8]]


def test_a_record_may_hold_html_with_a_list(sitecall, site):
    site.route("/bird/{name}", lambda request: {
        "title": request.path[6:], "id": 7, "family": "Waders", "length": 90, "seen": True,
        "body": listed(f"The {request.path[6:]} in year {n}" for n in range(5))})

    learned = sitecall.ok("learn", site.url + "/bird/{name}", "--args", {"name": "heron"},
                          "--args2", {"name": "otter"}, *NO_BROWSER)

    assert learned["data"]["title"] == "heron"


@pytest.mark.parametrize("link, goes_on", [
    ("<a rel=next href=/otters>Next post: Otters</a>", False),
    ("<link rel=next href=/otters>"
     "<nav class=post-navigation><a rel=next href=/otters>Otters</a></nav>", False),
    ("<a rel=next href=/herons/before/2024>Next posts</a>", True),
    ("<nav class=post-navigation><a rel=next href=/other/page/2>Older</a></nav>", True),
])
def test_a_link_to_the_next_article_is_no_pager(sitecall, site, link, goes_on):
    site.route("/herons", listed(NAMES) + link)

    learned = sitecall.ok("learn", site.url + "/herons", *NO_BROWSER)

    assert ("goes on" in json.dumps(learned.get("warnings"))) == goes_on


def serve_pages(site, values, position):
    """Serves three pages at these values of `at`, and the last of them at any higher value."""
    @site.route("/list")
    def page(request):
        index = max(sum(value <= int(request.query.get("at") or 1) for value in values) - 1, 0)
        back = f"<a href='?at={values[index - 1]}'>Previous</a>" if index else ""
        on = f"<a rel=next href='?at={values[index + 1]}'>Next</a>" if index < 2 else ""
        return (listed(row["title"] for row in SURVEYS[index * 5:index * 5 + 5]) +
                f"<div class=pager>{back} {position.format(index + 1)} {on}</div>")


@pytest.mark.parametrize("position", ["{} / 3", "Page {} of 3", "<b aria-current=page>{}</b>"])
def test_a_page_past_the_end_is_not_the_last_page(sitecall, site, position):
    serve_pages(site, [1, 2, 3], position)
    sitecall.ok("learn", site.url + "/list", "--site", "marsh", "--op", "list", *NO_BROWSER)
    param = sitecall.ok("ops", "marsh")["operations"][0]["params"][0]["name"]

    assert f"{param}=3" in sitecall.fails("call", "marsh", "list", f"{param}=9")["next"]
    asked = len(site.received("/list"))
    assert titles(sitecall.ok("call", "marsh", "list", f"{param}=3"))[0] == SURVEYS[10]["title"]
    assert len(site.received("/list")) <= asked + 2, "the last page may take one comparison"
    assert len(sitecall.ok("call", "marsh", "list", "--all")["data"]) == 15


def test_a_last_page_whose_param_counts_rows_is_kept(sitecall, site):
    site.route("/list", lambda request: (
        listed(NAMES[5:]) + "<p><a href='?at=1'>Previous</a> 2 of 2</p>"
        if request.query.get("at") == "6" else
        listed(NAMES[:5]) + "<p>1 of 2 <a rel=next href='?at=6'>Next</a></p>"))
    sitecall.ok("learn", site.url + "/list", "--site", "marsh", "--op", "list", *NO_BROWSER)
    param = sitecall.ok("ops", "marsh")["operations"][0]["params"][0]["name"]

    assert titles(sitecall.ok("call", "marsh", "list", f"{param}=6")) == NAMES[5:]
