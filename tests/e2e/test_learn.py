"""`learn`: the source of the rows that it chooses, with --want and without."""

import json

import pytest

import fixture
from fixture.demo import SURVEYS, find, layout, survey_row, surveys_page, titles_of
from harness import NO_BROWSER, titles
from harness.steps import click, fill, press

VALUES = ("--args", {"q": "heron"}, "--args2", {"q": "otter"}, "--args3", {"q": "badger"})


def test_a_server_rendered_search_needs_only_values(sitecall, demo_site):
    learned = sitecall.ok("learn", demo_site.url + "/search?q={q}", *VALUES)

    assert (learned["site"], learned["op"]) == (f"localhost-{demo_site.port}", "search")
    badgers = titles_of("badger")
    assert (titles(learned), learned["tier"], learned["nextPage"]) == (badgers[:10], 1, 2)
    assert learned["paging"]["auto"] and learned["alternatives"] == []
    assert titles(sitecall.ok("call", learned["site"], "search", "q=badger", "--all",
                              *NO_BROWSER)) == badgers


def test_a_value_written_into_the_address_becomes_its_hole(sitecall, demo_site):
    run = sitecall("learn", demo_site.url + "/search?q=heron", *VALUES, *NO_BROWSER, "-o", "table")

    assert "Badger survey 03" in run.stdout, run
    assert "paging    by page, which counts pages\n" in run.stderr


def test_a_second_list_is_offered_as_a_runner_up(sitecall, site):
    popular = "".join(f"<li><a href=/guide/{n}>How to count birds, part {n}</a>" for n in range(5))
    site.route("/", surveys_page(find("otter"), f"<ol class=popular>{popular}</ol>"))

    learned = sitecall.ok("learn", site.url, *NO_BROWSER)

    assert [entry["count"] for entry in learned["alternatives"]] == [5]


@pytest.mark.parametrize("want", [(), ("--want", "title=Heron survey 04")])
def test_a_page_that_draws_its_rows_from_json_is_called_there(sitecall, demo_site, want):
    learned = sitecall.ok("learn", demo_site.url + "/app?q={q}", *VALUES, *want)

    assert learned["request"] == f"GET {demo_site.url}/api/surveys"
    assert titles(learned) == titles_of("badger")


@pytest.mark.parametrize("embedded_rows, source", [(8, "embedded"), (3, "html")])
def test_embedded_data_comes_before_html_unless_it_has_fewer_rows(sitecall, site, embedded_rows,
                                                                  source):
    data = json.dumps({"props": {"surveys": SURVEYS[:embedded_rows]}})
    site.route("/", surveys_page(
        SURVEYS[:8], f'<script id="__NEXT_DATA__" type="application/json">{data}</script>'))

    learned = sitecall.ok("learn", site.url, "--want", "title=Otter survey 02", *NO_BROWSER)

    assert (learned["format"], titles(learned)) == (source, titles_of("")[:8])


def test_a_scripts_settings_are_not_taken_for_the_article(sitecall, site):
    def article(request):
        name = request.query["id"]
        prose = f"The wardens walked {ord(name[0])} miles and counted what they met. " * 3
        settings = json.dumps({"id": f"survey:{name}", "namespace": "survey", "action": "show"})
        return (f"<script>var INFO = {settings};</script>"
                f"<main><h1>The {name} survey of May</h1><div><p>{prose}</p></div></main>")

    site.route("/wiki", article)

    learned = sitecall.ok("learn", site.url + "/wiki?id={q}", *VALUES, *NO_BROWSER)

    assert titles(learned) == ["The badger survey of May"]


def test_a_short_list_that_follows_the_value_beats_long_prose(sitecall, site):
    prose = "Every spring the wardens walk the river and count what they meet. " * 8
    site.route("/", lambda request: f"<main><p>{prose}</p><ul>" + "".join(
        f'<li><a href="{row["url"]}">{row["title"]}</a>' for row in find(request.query["q"])[:4]))

    learned = sitecall.ok("learn", site.url + "/?q={q}", *VALUES, *NO_BROWSER)

    assert titles(learned) == titles_of("badger")[:4]


@pytest.mark.parametrize("second", ["otter", "survey 02"])
@pytest.mark.parametrize("want", [(), ("--want", "title=Heron survey 01")])
def test_one_result_is_not_taken_for_a_record(sitecall, demo_site, second, want):
    learned = sitecall.ok("learn", demo_site.url + "/search?q={q}", "--args", {"q": "survey 01"},
                          "--args2", {"q": second}, "--args3", {"q": "kite"}, *want, *NO_BROWSER)

    assert titles(learned) == titles_of("kite")


@pytest.fixture
def learn_bare_search(site):
    """Serves a search in whose markup a lone result is no row, and returns its `learn` command."""
    def results(request):
        q = request.query["q"]
        lone = [{"title": q + " atlas"}] if q in ("zebra", "jackal") else []
        return "<main><h1>Search</h1>" + "".join(
            f'<p><b>{row["title"]}</b> by <i class=author>Warden of {row["title"]}</i>'
            for row in find(q) or lone)

    site.route("/", results)
    return ("learn", site.url + "/?q={q}", "--site", "notes", "--args", {"q": "zebra"}, *NO_BROWSER)


def test_the_tests_results_show_what_a_row_is(sitecall, learn_bare_search):
    learned = sitecall.ok(*learn_bare_search, "--args3", {"q": "kite"})

    assert [next(iter(row.values())).split(" by ")[0] for row in learned["data"]] == \
        titles_of("kite")


def test_a_search_taught_on_one_result_never_gives_one_of_many(sitecall, learn_bare_search):
    sitecall.ok(*learn_bare_search)

    assert "jackal atlas" in sitecall.ok("call", "notes", "search", "q=jackal")["data"][0]["author"]
    assert "several results" in sitecall.fails("call", "notes", "search", "q=kite")["reason"]


def test_a_search_that_posts_is_learned_once_it_is_pinned(sitecall, site):
    site.route("/", "<form method=post action=/find><input name=term></form>")
    site.route("POST /find", lambda request: surveys_page(find(request.form["term"])))
    learn = ("learn", site.url, *VALUES, "--steps",
             [fill("input", "{q}"), press("Enter")])

    assert "--match method=POST,path=/find" in sitecall.fails(*learn)["next"]
    assert site.received("/find") == []
    learned = sitecall.ok(*learn, "--match", "method=POST,path=/find")

    assert titles(learned) == titles_of("badger")


@pytest.mark.parametrize("command", ["learn", "add"])
def test_a_tab_that_a_step_opens_is_not_read_from_the_servers_html(sitecall, site, command):
    herons, otters = ("".join(map(survey_row, find(q)[:8])) for q in ("heron", "otter"))
    site.route("/", f"""<button onclick="one.hidden = true; two.hidden = false">Otters</button>
        <ul id=one>{herons}</ul><ul id=two hidden>{otters}</ul>""")
    flags = {"learn": (site.url, "--site", "notes", "--op", "otters"),
             "add": ("notes", "otters", "--trigger", site.url, "--html",
                     {"items": "li", "fields": {"title": ".title"}})}

    sitecall.ok(command, *flags[command], "--steps", [click("button")])

    assert titles(sitecall.ok("call", "notes", "otters")) == titles_of("otter")[:8]


def test_a_tab_that_fetches_its_rows_is_learned_from_its_own_request(sitecall, site):
    site.route("/", """<button onclick="show('otter')">Otters</button><ul id=list></ul><script>
        const show = async kind => list.innerHTML = (await (await fetch('/kind/' + kind)).json())
          .map(row => `<li><b>${row.title}</b> <i>${row.warden}</i>`).join('');
        show('heron')</script>""")
    site.route("/kind/{kind}", lambda request: [
        {"title": survey["title"], "warden": f"Warden {number % 9}"}
        for number, survey in enumerate(find(request.params["kind"]))])

    learned = sitecall.ok("learn", site.url, "--steps", [click("button")])

    assert learned["request"] == f"GET {site.url}/kind/otter"


def test_an_optional_step_closes_a_banner_that_only_a_first_visit_has(sitecall, site):
    banner = """<button id=accept style="position: fixed; inset: 0; width: 100%" onclick="
        document.cookie = 'consent=1'; fetch('/consent', {method: 'POST'}); this.remove()">OK"""
    site.route("/", lambda request: "<form action=/find><input name=q><button id=go>Go</button>"
               "</form>" + ("" if "consent" in request.cookies else banner))
    site.route("/find", lambda request: surveys_page(find(request.query["q"])))

    learned = sitecall.ok("learn", site.url, *VALUES, "--steps",
                          [click("#accept", optional=True), fill("input", "{q}"), click("#go")])

    assert len(learned["data"]) == 12 and site.received("/consent") == []


def test_suggestions_beside_the_results_are_not_the_rows(sitecall, site):
    script = "<script>fetch('/suggest' + location.search)</script>"
    site.route("/", lambda request: surveys_page(find(request.query["q"]), script))
    site.route("/suggest", lambda request: find(request.query["q"])[:5])

    assert len(sitecall.ok("learn", site.url + "/?q={q}", *VALUES)["data"]) == 12


@pytest.mark.parametrize("nothing", [
    surveys_page(SURVEYS[:3], "<p>No results, but these are popular.</p>"),
    layout("Surveys", '<ul class="results"><li class="survey"><a class="title">No matches'),
    ""], ids=["other rows", "a placeholder row", "an empty body"])
def test_what_stands_in_for_no_results_is_no_row(sitecall, site, nothing):
    site.route("/", lambda request: surveys_page(rows) if (rows := find(request.query["q"]))
               else nothing)

    learned = sitecall.ok("learn", site.url + "/?q={q}", *VALUES, *NO_BROWSER)

    assert len(learned["data"]) == 12
    assert sitecall.ok("call", learned["site"], learned["op"], "q=dodo")["data"] == []


def test_a_detail_page_gives_its_one_record(sitecall, demo_site):
    learned = sitecall.ok("learn", demo_site.url + "/surveys/{id}", "--args", {"id": 11},
                          "--args2", {"id": 22}, "--args3", {"id": 33}, *NO_BROWSER,
                          "--want", "title=Heron survey 11", "--want", "counted=77")

    assert learned["op"] == "survey"
    assert learned["data"] == [{"title": "Badger survey 33", "counted": "231"}]


def test_a_value_that_is_not_on_the_page_shows_the_nearest(sitecall, demo_site):
    failure = sitecall.fails("learn", demo_site.url + "/search?q={q}", *VALUES, *NO_BROWSER,
                             "--want", "title=Heron servey 04")

    assert failure["class"] == "input" and "Heron survey 04" in failure["reason"]


def test_a_failed_test_saves_nothing(sitecall, site):
    site.route("/api", lambda request: fixture.text("oops", 500) if request.query["q"] == "badger"
               else find(request.query["q"]))

    failure = sitecall.fails("learn", site.url + "/api?q={q}", *VALUES, "--site", "shop",
                             *NO_BROWSER)

    assert "test call" in failure["reason"] and not sitecall.spec_path("shop").exists()


def test_a_derived_name_replaces_only_the_same_page(sitecall, demo_site):
    names = [sitecall.ok("learn", demo_site.url + page, *NO_BROWSER)["op"]
             for page in ("/search?q=heron", "/search?q=otter", "/search?q=heron")]

    assert names == ["search", "search2", "search"]


def test_json_that_only_wraps_the_wanted_rows_gives_way_to_the_drawn_page(sitecall, site):
    names = [row["title"] for row in SURVEYS[:6]]
    site.route("/rows", {"exec": "".join(f"addRow({json.dumps(name)});" for name in names)})
    site.route("/", """<h1>Surveys</h1><ul></ul><script>
      const addRow = name => document.querySelector("ul").innerHTML += `<li><b>${name}</b> open`;
      fetch("/rows").then(answer => answer.json()).then(answer => eval(answer.exec));</script>""")

    learned = sitecall.ok("learn", site.url, "--want", f"title={names[1]}")

    assert (titles(learned), learned["minTier"]) == (names, 3)
