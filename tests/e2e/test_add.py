"""`capture`, `inspect` of a capture, and `add`."""

import json

import pytest

import fixture
from fixture.demo import find, titles_of
from fixture.walls import WALL
from harness import NO_BROWSER, titles
from harness.steps import click, fill

ROWS = {"items": "li.survey", "fields": {"title": ".title", "url": ".title@href"}}
EXAMPLES = ("--example", "q=heron", "--example2", "q=otter")
TOKEN = "Zk3vQ9xLr7Tn2WbY8cHs"


def script_page(script):
    """Returns a page that runs the script, which may use the search word `q` and `draw(rows)`."""
    return ("<ul></ul><script>const q = new URLSearchParams(location.search).get('q');"
            "const draw = rows => document.querySelector('ul').innerHTML ="
            " rows.map(row => `<li class=row><b>${row.title}</b></li>`).join('');"
            f"{script}</script>")


def add_api(site, *flags):
    """Returns the command that learns /api?q= itself, which takes no browser."""
    return "add", "shop", "find", "--trigger", site.url + "/api?q={q}", *flags, *NO_BROWSER


def test_a_page_request_is_learned_and_called_over_http(sitecall, demo_site):
    added = sitecall.ok("add", "notes", "find", "--trigger", demo_site.url + "/app?q={q}",
                        *EXAMPLES, "--extract", "surveys", "--pick", "title,seen=counted")

    assert added["request"] == f"GET {demo_site.url}/api/surveys"
    assert (added["params"], added["minTier"], added["warnings"]) == (["q:string"], 1, [])
    assert added["preview"] == {"count": 24, "first": {"title": "Heron survey 01", "seen": 7}}

    demo_site.requests.clear()
    result = sitecall.ok("call", "notes", "find", "q=red kite", *NO_BROWSER)
    assert titles(result) == titles_of("red kite")
    assert [request.target for request in demo_site.requests] == ["/api/surveys?q=red%20kite"]

    mended = sitecall.ok("add", "notes", "find", "--from", added["captures"][1],
                         "--extract", "surveys", "--pick", "place", *NO_BROWSER)
    assert sorted(mended["captures"]) == sorted(added["captures"])
    assert set(sitecall.ok("call", "notes", "find", "q=badger")["data"][0]) == {"place"}


def test_a_capture_is_listed_inspected_and_learned_without_showing_secrets(sitecall, demo_site):
    demo_site.route("/find", fixture.html(
        script_page("fetch(`/api/surveys?q=${q}&access_token=${document.cookie.slice(5)}`)"),
        headers={"Set-Cookie": f"auth={TOKEN}"}))

    listing = sitecall.ok("capture", demo_site.url + "/find?q=otter", "--example", "q=otter",
                          "--outline")
    best, capture = listing["candidates"][0], listing["capture"]
    assert best["url"] == demo_site.url + "/api/surveys?q=otter&access_token=[cookie:auth]"
    assert (best["kind"], best["status"], best["carries"]) == ("fetch", 200, ["q"])
    assert any(line.startswith("surveys[*].title") for line in best["outline"])

    shown = sitecall.ok("inspect", capture, best["id"])
    assert (shown["url"], shown["data"]["total"]) == (best["url"], 18)
    tried = sitecall.ok("inspect", capture, "--extract", "surveys", "--pick", "title")
    assert titles(tried) == titles_of("otter")
    assert sitecall.fails("inspect", capture, best["id"], "--extract", "hits")["class"] == "input"
    assert "no such request" in sitecall.fails("inspect", capture, 99)["reason"]

    added = sitecall.ok("add", "notes", "find", "--from", capture, "--pick-request", best["id"],
                        "--extract", "surveys", *NO_BROWSER)
    assert TOKEN not in json.dumps([listing, shown, added, sitecall.spec("notes")])
    assert titles(sitecall.ok("call", "notes", "find", "q=badger")) == titles_of("badger")
    assert demo_site.requests[-1].query == {"q": "badger", "access_token": TOKEN}


def test_the_way_a_page_says_no_results_is_learned(sitecall, demo_site):
    sitecall.ok("add", "notes", "find", "--trigger", demo_site.url + "/search?q={q}", *EXAMPLES,
                "--html", ROWS, *NO_BROWSER)

    assert sitecall.ok("call", "notes", "find", "q=dodo")["data"] == []
    demo_site.route("/search", "<h1>Back soon</h1>")
    assert sitecall.fails("call", "notes", "find", "q=dodo", *NO_BROWSER)["class"] == "drift"


def test_a_missing_key_is_no_results_where_nonsense_showed_it(sitecall, site):
    site.route("/api", lambda request: {"total": len(rows := find(request.query["q"])),
                                        **({"hits": rows} if rows else {})})
    sitecall.ok(*add_api(site, *EXAMPLES, "--extract", "hits"))

    assert sitecall.ok("call", "shop", "find", "q=dodo")["data"] == []


@pytest.mark.parametrize("pick", [(), ("--pick", "title")])
@pytest.mark.parametrize("nothing", [{}, False, None], ids=json.dumps)
def test_a_blank_in_place_of_the_list_is_no_results(sitecall, site, nothing, pick):
    site.route("/api", lambda request: {"hits": find(request.query["q"]) or nothing})
    sitecall.ok(*add_api(site, *EXAMPLES, "--extract", "hits", *pick))

    assert sitecall.ok("call", "shop", "find", "q=dodo")["data"] == []


def test_rows_that_stand_in_for_no_results_are_not_results(sitecall, site):
    popular = find("kite")
    site.route("/api", lambda request: find(request.query["q"]) or popular)
    sitecall.ok(*add_api(site, *EXAMPLES, "--pick", "title"))
    sitecall.ok("add", "shop", "places", "--trigger", site.url + "/api?q={q}", *EXAMPLES,
                "--pick", "place", *NO_BROWSER)
    popular = find("survey 0")

    assert sitecall.fails("call", "shop", "find", "q=dodo survey")["class"] == "input"
    assert sitecall.fails("call", "shop", "places", "q=dodo")["class"] == "input"
    assert len(sitecall.ok("call", "shop", "places", "q=badger")["data"]) == 12
    site.requests.clear()
    assert titles(sitecall.ok("call", "shop", "find", "q=badger")) == titles_of("badger")
    assert len(site.requests) == 1


def add_from_one_result(site):
    return ("add", "notes", "find", "--trigger", site.url + "/search?q={q}",
            "--example", "q=survey 01", *NO_BROWSER)


@pytest.mark.parametrize("second", [(), ("--example2", "q=survey 02")])
def test_a_lone_result_that_is_marked_as_a_row_teaches_the_list(sitecall, demo_site, second):
    sitecall.ok(*add_from_one_result(demo_site), *second)

    assert titles(sitecall.ok("call", "notes", "find", "q=kite")) == titles_of("kite")


@pytest.mark.parametrize("second", [(), ("--example2", "q=survey 02")])
def test_a_broader_value_shows_that_a_lone_result_is_a_row(sitecall, site, second):
    site.route("/search", lambda request: "<main><h1>Search</h1>" + "".join(
        f'<p><b>{row["title"]}</b> by <i class=author>Warden of {row["title"]}</i>'
        for row in find(request.query["q"])[:10]))

    sitecall.ok(*add_from_one_result(site), *second)

    rows = sitecall.ok("call", "notes", "find", "q=kite")["data"]
    assert [next(iter(row.values())).split(" by ")[0] for row in rows] == \
        titles_of("kite")


def test_one_result_is_enough_with_a_recipe_that_reads_many(sitecall, demo_site):
    sitecall.ok(*add_from_one_result(demo_site), "--want", "title=Heron survey 01")

    assert titles(sitecall.ok("call", "notes", "find", "q=kite")) == titles_of("kite")


@pytest.mark.parametrize("recipe", [("--pick", "name"), ("--extract", "surveys")])
def test_not_found_is_never_learned_as_no_results(sitecall, site, recipe):
    site.route("/api", lambda request: {"name": request.query["species"], "surveys": rows}
               if (rows := find(request.query["species"])) else fixture.json({}, 404))
    sitecall.ok("add", "shop", "find", "--trigger", site.url + "/api?species={name}", *recipe,
                "--example", "name=heron", "--example2", "name=otter", *NO_BROWSER)

    assert sitecall.fails("call", "shop", "find", "name=dodo")["class"] == "input"


def test_only_the_param_that_the_site_ignores_is_unproven(sitecall, site):
    site.route("/api", lambda request: find(request.query["q"]))

    added = sitecall.ok("add", "shop", "find", "--trigger", site.url + "/api?q={q}&in={area}",
                        *EXAMPLES, "--example", "area=north", "--example2", "area=south",
                        "--pick", "title", *NO_BROWSER)

    assert added["unproven"]["params"] == ["area"]


def test_bounds_and_allowed_values_are_enforced_and_survive_learning_again(sitecall, site):
    site.route("/api", lambda request: find(request.query["q"]))
    sitecall.ok(*add_api(site, *EXAMPLES, "--pick", "title", "--enum", "q=heron, otter,badger"))
    sitecall.ok(*add_api(site, *EXAMPLES, "--pick", "place"))

    site.requests.clear()
    assert sitecall.fails("call", "shop", "find", "q=dodo")["class"] == "input"
    assert site.requests == []
    assert len(sitecall.ok("call", "shop", "find", "q=badger")["data"]) == 12


@pytest.mark.parametrize("answer, failure_class", [
    (fixture.text("slow down", 429), "rate"),
    (fixture.text("who are you?", 401), "auth"),
    (fixture.html(WALL, 403), "blocked"),
    (fixture.text("oops", 500), "error"),
    (fixture.text("gone", 404), "input"),
    (fixture.json({"other": []}), "input")])
def test_a_bad_answer_leaves_the_stored_operation_alone(sitecall, site, answer, failure_class):
    site.route("/api", lambda request: {"hits": find(request.query["q"])})
    sitecall.ok(*add_api(site, *EXAMPLES, "--extract", "hits"))
    before = sitecall.spec("shop")
    site.route("/api", answer)

    failure = sitecall.fails(*add_api(site, *EXAMPLES, "--extract", "hits"))

    assert failure["class"] == failure_class and failure["next"]
    assert sitecall.spec("shop") == before


@pytest.mark.parametrize("flags, cause", [
    (("--example", "query=heron"), '"q"'),
    (("--example", "q=heron", "--example2", "qq=otter"), 'did you mean "q"'),
    (("--example", "q=heron", "--example2", "q=heron"), "same as the first"),
    (("--example", "q="), "empty value"),
    ((*EXAMPLES, "--html", {"items": "li[", "fields": {"a": ""}}), "li["),
    ((*EXAMPLES, "--html", {"item": "li"}), "item"),
    ((*EXAMPLES, "--embedded", "data=({"), "embedded"),
    ((*EXAMPLES, "--match", "hots=x"), "host"),
    ((*EXAMPLES, "--steps", [{"action": "clik"}]), "click"),
    ((*EXAMPLES, "--min", "q=few"), "not a number"),
    ((*EXAMPLES, "--paging", "page:sideways"), "--paging"),
    ((*EXAMPLES, "--where", "name~{word}"), '"word"'),
    ((*EXAMPLES, "--want", "a=b", "--extract", "hits"), "--want"),
    ((*EXAMPLES, "--want", "my title=b"), '"my title"'),
    ((*EXAMPLES, "--success", "status=302"), "--write"),
    ((*EXAMPLES, "--pick-request", 3), "--from")])
def test_a_wrong_flag_is_named_and_nothing_is_sent(sitecall, site, flags, cause):
    failure = sitecall.fails(*add_api(site, *flags))

    assert failure["class"] == "input" and cause in failure["reason"]
    assert site.requests == [] and not sitecall.spec_path("shop").exists()


def test_only_web_addresses_are_loaded(sitecall, tmp_path):
    page = tmp_path / "page.html"
    page.write_text("<p>local</p>")

    for command in (("add", "a", "b", "--trigger"), ("capture",), ("inspect",), ("learn",)):
        assert sitecall.fails(*command, page.as_uri())["class"] == "input"


@pytest.fixture
def add_order(site):
    """Serves a form that posts, and returns the command that learns it."""
    site.route("/", '<form method=post action=/order><input name=q><button>Go</button></form>')
    site.route("POST /order", lambda request: {"hits": find(request.form["q"])})
    steps = [fill("input", "{q}"), click("button")]
    return "add", "shop", "order", "--trigger", site.url, "--steps", steps, *EXAMPLES


def test_a_forgotten_write_flag_places_no_order(sitecall, site, add_order):
    failure = sitecall.fails(*add_order)

    assert "POST" in failure["reason"] and "--write" in failure["next"]
    assert len(site.received("/")) == 1 and site.received("/order") == []


def test_a_pinned_post_is_a_read(sitecall, site, add_order):
    sitecall.ok(*add_order, "--match", "method=POST,path=/order", "--extract", "hits")

    assert titles(sitecall.ok("call", "shop", "order", "q=badger")) == titles_of("badger")


def test_a_write_is_learned_without_being_sent(sitecall, site, add_order):
    added = sitecall.ok(*add_order, "--write", "--success", "status=200")
    assert not added["readOnly"] and site.received("/order") == []

    result = sitecall.ok("call", "shop", "order", "q=red & kite", "--allow-writes")
    assert result["write"] == "accepted"
    assert [request.form for request in site.received("/order")] == [{"q": "red & kite"}]


def test_a_write_learned_from_a_capture_keeps_its_confirmation(sitecall, site):
    site.route("/", '<form method=post action=/drop onsubmit="return confirm(\'Sure?\')"><button>')
    capture = sitecall.ok("capture", site.url, "--write",
                          "--steps", [click("button")])["capture"]

    sitecall.ok("add", "shop", "drop", "--write", "--from", capture, *NO_BROWSER)

    assert len(sitecall.operation("shop", "drop")["trigger"]["confirms"]) == 1
    assert site.received("/drop") == []


def test_what_a_page_remembers_of_a_visit_is_no_secret(sitecall, demo_site):
    demo_site.route("/find/all-surveys-2025", script_page("""
        localStorage.visit = JSON.stringify({page: location.href, path: location.pathname, words: q,
          api: location.origin + '/api/surveys', agent: navigator.userAgent, sort: 'counted-desc'});
        localStorage.lastPath = location.pathname;
        document.cookie = 'lastSearch=' + encodeURIComponent(q);
        fetch(`/api/surveys?sort=counted-desc&q=${q}`)"""))

    sitecall.ok("add", "notes", "find", "--trigger", demo_site.url + "/find/all-surveys-2025?q={q}",
                "--example", "q=Red kite survey 10", "--example2", "q=otter survey",
                "--extract", "surveys")

    assert titles(sitecall.ok("call", "notes", "find", "q=badger")) == titles_of("badger")
    assert demo_site.requests[-1].query == {"sort": "counted-desc", "q": "badger"}


def test_a_request_that_the_page_signs_is_served_by_the_browser(sitecall, site):
    site.route("/", script_page(
        "const sign = [...q].reduce((sum, c) => sum * 31 % 99999989 + c.charCodeAt(0), 7);"
        "fetch(`/api?q=${q}&sign=${sign}`).then(answer => answer.json()).then(draw)"))

    @site.route("/api")
    def api(request):
        signature = 7
        for letter in request.query["q"]:
            signature = signature * 31 % 99999989 + ord(letter)
        return find(request.query["q"]) if request.query["sign"] == str(signature) else []

    added = sitecall.ok("add", "shop", "find", "--trigger", site.url + "/?q={q}", *EXAMPLES,
                        "--pick", "title")

    assert added["minTier"] == 3 and "sign" in added["warnings"][-1]
    assert titles(sitecall.ok("call", "shop", "find", "q=badger")) == titles_of("badger")


@pytest.mark.parametrize("request_script", [
    "fetch('/api?k=' + [...q].reverse().join(''))",
    "document.cookie = 'k=' + [...q].reverse().join(''); fetch('/api')"], ids=["query", "cookie"])
def test_a_value_that_the_page_transforms_is_served_by_the_browser(sitecall, site, request_script):
    site.route("/", script_page(request_script))
    site.route("/api", lambda request: find({**request.cookies, **request.query}["k"][::-1]))

    added = sitecall.ok("add", "shop", "find", "--trigger", site.url + "/?q={q}", *EXAMPLES,
                        "--pick", "title")

    assert added["minTier"] == 3
    assert titles(sitecall.ok("call", "shop", "find", "q=badger")) == titles_of("badger")


def test_rows_that_only_the_drawn_page_has_are_read_there(sitecall, site):
    site.route("/", script_page("draw([1, 2, 3].map(n => ({title: q.toUpperCase() + ' ' + n})))"))

    added = sitecall.ok("add", "shop", "find", "--trigger", site.url + "/?q={q}", *EXAMPLES,
                        "--html", {"items": "li.row", "fields": {"title": "b"}})

    assert (added["minTier"], added["rendered"]) == (3, True)
    assert titles(sitecall.ok("call", "shop", "find", "q=owl")) == ["OWL 1", "OWL 2", "OWL 3"]


def test_a_param_that_the_drawn_page_is_never_told_is_refused(sitecall, site):
    site.route("/", script_page("draw([1, 2, 3].map(n => ({title: 'Row ' + n})))"))

    failure = sitecall.fails("add", "shop", "find", "--trigger", site.url, "--example", "q=heron",
                             "--html", {"items": "li.row", "fields": {"title": "b"}})

    assert failure["class"] == "input" and '"q" has no place' in failure["reason"]
    assert not sitecall.spec_path("shop").exists()


def test_selectors_for_rows_drawn_from_json_call_that_json(sitecall, demo_site):
    added = sitecall.ok("add", "notes", "find", "--trigger", demo_site.url + "/app?q={q}",
                        "--example", "q=heron",
                        "--html", {"items": "li.survey", "fields": {"title": ".title"}})

    assert added["request"].endswith("/api/surveys")
    result = sitecall.ok("call", "notes", "find", "q=badger", *NO_BROWSER)
    assert result["data"] == [{"title": title} for title in titles_of("badger")]


def test_a_list_that_the_page_filters_itself_gets_a_filter(sitecall, site):
    site.route("/all", find(""))
    site.route("/", script_page("fetch('/all').then(answer => answer.json()).then(rows =>"
                                " draw(rows.filter(row => row.title.match(RegExp(q, 'i')))))"))

    added = sitecall.ok("add", "shop", "find", "--trigger", site.url + "/?q={q}", *EXAMPLES)

    assert added["where"] == ["title~{q}"]
    result = sitecall.ok("call", "shop", "find", "q=badger", *NO_BROWSER)
    assert titles(result) == titles_of("badger")
