"""Healing: a site that was learned changes in one way, and a call meets the change."""

import random
import shutil
import time

import pytest

import fixture
from fixture.drifting import FIRST_ID, SECOND_ID, THIRD_ID, Shop
from fixture.walls import SELF_SOLVING_WALL, WALL
from harness import NO_BROWSER, Sitecall, operation, suggested_command
from harness.steps import click, fill

TABLE = {"items": "table.surveys tr.survey",
         "fields": {"title": "a.name", "url": "a.name@href", "count": "td.count"}}


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """The site, and a home in which both of its lists were learned."""
    site = fixture.Site()
    teacher = Sitecall(tmp_path_factory.mktemp("learned"))
    examples = ("--example", "q=otter", "--example2", "q=heron")
    try:
        Shop(site).mount()
        teacher.ok("add", "shop", "json", "--trigger", site.url + "/app?q={q}", *examples,
                   "--extract", "items", "--pick", "title,url,count")
        teacher.ok("add", "shop", "html", "--trigger", site.url + "/list?q={q}", *examples,
                   "--html", TABLE)
        yield site, teacher.home
    finally:
        site.close()
    assert not site.errors, site.errors[0]


@pytest.fixture
def shop(learned, sitecall):
    site, home = learned
    shutil.copytree(home, sitecall.home)
    return Shop(site).mount()


def call(sitecall, op, *flags, q="badger"):
    return sitecall("call", "shop", op, f"q={q}", *flags).json


def assert_rows(result, shop, q="badger"):
    assert result["ok"], result
    assert [row["title"] for row in result["data"]] == shop.titles(q)
    assert all(list(row) == ["title", "url", "count"] for row in result["data"])


def test_a_healthy_call_sends_one_request(sitecall, shop):
    for op in ("json", "html"):
        result = sitecall.ok("call", "shop", op, "q=badger", env={"SITECALL_BROWSER": "/absent"})
        assert_rows(result, shop)
        assert "healed" not in result

    assert len(shop.site.requests) == 2


# For each change: the operation, the members of Shop to set, the strategy that heals it, and the
# requests made. Those add up from telling drift from a bad argument, healing, and proving the heal.
MATRIX = {
    "rotated id": ("json", {"query_id": SECOND_ID}, "rescan", 3 + 2 + 2),
    "rotated id in a lazy chunk": ("json", {"query_id": SECOND_ID, "lazy": True}, "rescan",
                                   3 + 3 + 2),
    "moved path": ("json", {"prefix": "/api/v2"}, "recapture", 3 + 2 + 3 + 2),
    "renamed param": ("json", {"param": "term"}, "recapture", 3 + 2 + 3 + 2),
    "new required header": ("json", {"header": True}, "recapture", 3 + 2 + 3 + 2),
    "renamed param, old one ignored": ("json", {"param": "term", "unasked": ("otter", "badger")},
                                       "recapture", 3 + 2 + 3 + 2),
    "renamed param, nothing found": ("json", {"param": "term", "unasked": ()}, "recapture",
                                     2 + 3 + 2 + 3 + 2),
    "renamed input, nothing found": ("html", {"param": "term", "unasked": ()}, "rescan", 2 + 2),
    "renamed input, old one ignored": ("html", {"param": "term", "unasked": ("otter", "heron")},
                                       "rescan", 3 + 2),
    "JSON under a new key": ("json", {"wrapper": "data.results"}, "recipe", 3 + 2),
    "renamed JSON field": ("json", {"title_key": "headline"}, "recipe", 2 + 2),
    "renamed classes, other rows": ("html", {"layout": "renamed", "day": 1}, "recipe", 3 + 2),
    "table turned into cards": ("html", {"layout": "cards"}, "recipe", 3 + 2),
    "drawn by a script": ("html", {"layout": "table by script"}, "recipe", 3 + 1 + 2),
    "drawn by a script, from JSON": ("html", {"layout": "cards from JSON"}, "recipe", 3 + 2 + 2),
}


@pytest.mark.parametrize("case", MATRIX)
def test_a_change_is_healed_and_stays_healed(sitecall, shop, case):
    op, changes, strategy, requests = MATRIX[case]
    tier = 3 if case == "drawn by a script" else 1
    vars(shop).update(changes)

    result = call(sitecall, op)

    assert_rows(result, shop)
    assert (result["heal"]["strategy"], result["tier"]) == (strategy, tier)
    assert result["healed"] is True and result["heal"]["changes"]
    assert len(shop.paths()) == requests, shop.paths()
    assert "badger" not in sitecall.spec_path("shop").read_text().lower()

    shop.site.requests.clear()
    again = call(sitecall, op, q="heron")
    assert_rows(again, shop, "heron")
    assert "healed" not in again and len(shop.paths()) == 1


@pytest.mark.parametrize("q", ["badger", "otter"])
def test_a_signature_leaves_the_spec_alone_and_answers_from_the_page(sitecall, shop, q):
    before = sitecall.spec("shop")
    shop.signed = True

    result = call(sitecall, "json", q=q)

    assert_rows(result, shop, q)
    assert result["tier"] == 3 and "healed" not in result
    assert sitecall.spec("shop") == before

    shop.site.requests.clear()
    assert_rows(call(sitecall, "json", q="heron"), shop, "heron")
    assert len(shop.paths()) == 3


def test_a_new_header_that_looks_like_a_wall_does_not_leave_it_at_tier_3(sitecall, shop):
    shop.header, shop.refusal = True, 403

    result = call(sitecall, "json")

    assert_rows(result, shop)
    assert (result["heal"]["strategy"], result["tier"]) == ("recapture", 1)
    assert_rows(call(sitecall, "json", *NO_BROWSER), shop)


def test_an_ignored_param_is_noticed_with_the_example_too(sitecall, shop):
    shop.param, shop.unasked = "term", ("otter", "badger")

    assert "same rows" in call(sitecall, "json", "--no-heal", q="otter")["reason"]


def test_a_search_with_no_rows_left_is_empty_and_asks_the_page_once(sitecall, shop):
    shop.records = lambda q: []

    results = [call(sitecall, "json") for _ in range(2)]

    assert all(result["data"] == [] and "reason" not in result for result in results)
    assert shop.paths().count("/app") == 1 and sitecall.ok("status")["problems"] == []


@pytest.mark.parametrize("are_suggestions", [False, True])
def test_rows_beside_the_emptied_list_count_unless_they_are_suggestions(sitecall, shop,
                                                                        are_suggestions):
    shop.site.route("/{rest*}", lambda request: {
        "items": [], "hits": shop.records("heron" if are_suggestions else request.query["q"])})

    result = call(sitecall, "json", *NO_BROWSER)

    if are_suggestions:
        assert result["class"] == "drift" and "page could not be asked" in result["reason"]
    else:
        assert_rows(result, shop)
    assert ("healed" in result) != are_suggestions


def test_the_no_results_marker_is_not_just_any_paragraph(sitecall, shop):
    def page(request):
        return (shop.page(request) if shop.records(request.query["q"])
                else "<main><p class=none>No results found.</p></main>")

    shop.site.route("/list", page)
    sitecall.ok("add", "shop", "html", "--trigger", shop.site.url + "/list?q={q}", "--example",
                "q=otter", *NO_BROWSER, "--html", TABLE)
    assert call(sitecall, "html", *NO_BROWSER, q="walrus")["data"] == []
    shop.layout = "gone"

    assert call(sitecall, "html", *NO_BROWSER)["class"] == "drift"


def test_a_whole_answer_with_an_empty_list_is_ok(sitecall, shop):
    api = f"{shop.site.url}/api/{FIRST_ID}/FindSurveys?q={{q}}"
    sitecall.ok("add", "shop", "whole", "--trigger", api, "--example", "q=otter", "--extract", ".",
                *NO_BROWSER)

    assert call(sitecall, "whole", q="walrus")["data"] == {"items": []}


def test_what_a_site_shows_for_nonsense_is_no_result(sitecall, shop):
    records = shop.records
    shop.records = lambda q: records(q) or records("heron")

    assert call(sitecall, "json", q="walrus")["class"] == "input"
    assert_rows(call(sitecall, "json", q="heron"), shop, "heron")


def test_a_page_drawn_from_json_is_read_at_tier_1_with_the_same_values(sitecall, shop):
    shop.layout = "plain"
    sitecall.ok("add", "shop", "html", "--trigger", shop.site.url + "/list?q={q}", "--example",
                "q=otter", *NO_BROWSER, "--html", TABLE)
    shop.layout = "plain from JSON"

    result = call(sitecall, "html")
    shop.site.requests.clear()

    assert (result["heal"]["strategy"], result["tier"]) == ("recipe", 1)
    assert result["data"] == [{**row, "url": shop.site.url + row["url"], "count": str(row["count"])}
                              for row in shop.records("badger")]
    assert_rows(call(sitecall, "html", *NO_BROWSER, q="heron"), shop, "heron")
    assert shop.paths() == ["/rows"]


@pytest.mark.parametrize("change", [{"wrapper": "data.results"}, {"title_key": "headline"}])
def test_a_hand_written_operation_is_repaired_once_its_example_has_answered(sitecall, shop, change):
    url = f"{shop.site.url}/api/{FIRST_ID}/FindSurveys?q={{q}}"
    sitecall.install("shop", operation("typed", url, {"q": "otter"}, response={
        "extract": "items", "pick": ["title", "url", "count"]}))
    call(sitecall, "typed", q="otter")
    vars(shop).update(change)

    result = call(sitecall, "typed", *NO_BROWSER)

    assert_rows(result, shop)
    assert result["heal"]["strategy"] == "recipe"


def test_a_challenge_cookie_needs_no_heal(sitecall, shop):
    shop.site.route("/list", lambda request: shop.page(request) if request.cookies
                    else fixture.html(SELF_SOLVING_WALL, 403))

    first = call(sitecall, "html")
    requests = len(shop.paths())
    second = call(sitecall, "html")

    assert_rows(first, shop)
    assert (first["tier"], second["tier"], "healed" in first) == (2, 1, False)
    assert len(shop.paths()) == requests + 1, shop.paths()


NOT_DRIFT = {
    "an outage": (fixture.text("upstream failed", 503), "error"),
    "maintenance": (fixture.html("<h1>Down for maintenance</h1>"), "error"),
    "a limit": (fixture.text("slow down", 429), "rate"),
    "a wall": (fixture.html(WALL, 403), "blocked"),
    "a sign-in": (fixture.text("sign in first", 401), "auth"),
}


@pytest.mark.parametrize("case", NOT_DRIFT)
def test_an_obstacle_is_not_healed(sitecall, shop, case):
    answer, expected = NOT_DRIFT[case]
    shop.site.route("/list", answer)

    assert call(sitecall, "html", *NO_BROWSER)["class"] == expected
    assert set(shop.paths()) == {"/list"} and len(shop.paths()) <= 3
    assert sitecall.ok("heals")["heals"] == []


@pytest.mark.parametrize("op", ["json", "html"])
def test_no_results_are_not_drift(sitecall, shop, op):
    result = call(sitecall, op, q="walrus")

    assert result["data"] == [] and "healed" not in result
    assert len(shop.paths()) <= 2


@pytest.mark.parametrize("case", ["an outage", "maintenance", "a sign-in"])
def test_an_obstacle_during_a_heal_marks_nothing(sitecall, shop, case):
    answer, expected = NOT_DRIFT[case]
    shop.query_id = SECOND_ID
    shop.site.route("/app", answer)

    assert call(sitecall, "json")["class"] == expected

    shop.mount()
    assert call(sitecall, "json")["heal"]["strategy"] == "rescan"


def test_rows_that_are_gone_are_drift_and_then_stale(sitecall, shop):
    before = sitecall.spec("shop")
    shop.layout = "gone"

    result = call(sitecall, "html")
    shop.site.requests.clear()
    stale = call(sitecall, "html")

    assert (result["class"], stale["class"]) == ("drift", "drift")
    assert "stale" in stale["reason"] and len(shop.paths()) == 3
    assert sitecall.spec("shop") == before
    assert suggested_command(stale)[:5] == [
        "add", "shop", "html", "--trigger", shop.site.url + "/list?q={q}"]


def test_a_selector_that_now_reads_something_else_is_never_ok_with_it(sitecall, shop):
    links = "".join(f'<tr class="survey"><td><a class="name" href="https://ads.example/{n}">{n}</a>'
                    f'</td><td class="count">https://ads.example/{n}.png</td></tr>'
                    for n in range(6))
    shop.site.route("/list", f'<table class="surveys">{links}</table>')

    assert call(sitecall, "html", *NO_BROWSER)["class"] == "drift"


def test_no_heal_and_max_tier_1_change_and_mark_nothing(sitecall, shop):
    shop.prefix = "/api/v2"

    assert call(sitecall, "json", "--no-heal")["class"] == "drift"
    assert "/app" not in shop.paths()
    assert "sitecall heal shop json" in call(sitecall, "json", *NO_BROWSER)["next"]
    assert call(sitecall, "json")["healed"] is True


def test_drifting_again_at_once_is_stale_until_a_heal_is_forced(sitecall, shop):
    shop.query_id = SECOND_ID
    call(sitecall, "json")
    shop.query_id = THIRD_ID

    assert "stale" in call(sitecall, "json", *NO_BROWSER)["reason"]
    assert sitecall.ok("heal", "shop", "json")["heal"]["strategy"] == "rescan"
    assert_rows(call(sitecall, "json", *NO_BROWSER), shop)


def test_forcing_a_heal_of_a_healthy_operation_changes_nothing(sitecall, shop):
    before = sitecall.spec("shop")

    assert sitecall.ok("heal", "shop", "json")["healed"] is False
    assert sitecall.spec("shop") == before


def test_heals_are_listed_and_reverted_one_by_one(sitecall, shop):
    original = sitecall.operation("shop", "json")
    shop.query_id = SECOND_ID
    call(sitecall, "json")
    healed_once = sitecall.operation("shop", "json")
    shop.wrapper = "results"
    sitecall.ok("heal", "shop", "json")

    heals = sitecall.ok("heals", "shop")["heals"]
    assert [heal["strategy"] for heal in heals] == ["recipe", "rescan"]
    assert FIRST_ID in heals[1]["changes"][0] and SECOND_ID in heals[1]["changes"][0]

    for earlier in (healed_once, original):
        sitecall.ok("revert", "shop", "json")
        assert sitecall.operation("shop", "json") == earlier
    assert "no heal" in sitecall.fails("revert", "shop", "json")["reason"]


def test_revert_keeps_a_later_edit(sitecall, shop):
    shop.query_id = SECOND_ID
    call(sitecall, "json")
    spec = sitecall.spec("shop")
    spec["operations"][0]["description"] = "Edited by hand"
    sitecall.write_spec(spec)

    assert "changed since" in sitecall.fails("revert", "shop", "json")["reason"]
    assert sitecall.spec("shop") == spec


def test_processes_that_meet_one_drift_heal_it_once(sitecall, shop):
    shop.query_id = SECOND_ID

    calls = [sitecall.start("call", "shop", "json", "q=badger") for _ in range(6)]

    for started in calls:
        assert_rows(sitecall.finish(started).json, shop)
    assert len(sitecall.ok("heals")["heals"]) == 1
    assert shop.paths().count("/main.js") == 1


def test_a_killed_heal_leaves_the_old_operation_or_the_new(sitecall, new_sitecall, shop, learned):
    shop.query_id = SECOND_ID
    old = sitecall.operation("shop", "json")
    started = time.monotonic()
    call(sitecall, "json")
    lifetime = time.monotonic() - started
    new = sitecall.operation("shop", "json")
    chance = random.Random(5)

    for _ in range(15):
        victim = new_sitecall()
        shutil.copytree(learned[1], victim.home)
        victim.kill_after("call", "shop", "json", "q=badger", seconds=chance.uniform(0, lifetime))
        assert victim.operation("shop", "json") in (old, new)
        assert_rows(call(victim, "json"), shop)


def test_a_write_that_has_left_is_healed_for_the_next_call(sitecall, site):
    arrived = []

    def deploy(query_id):
        site.route("POST /api/{id}/AddNote", fixture.text("not found", 404))
        site.route(f"POST /api/{query_id}/AddNote",
                   lambda request: arrived.append(request.json) or {"id": 1})
        site.route("/new", f"""<input id=t><button>Save</button><script>
          const operation = {{queryId: "{query_id}", operationName: "AddNote"}};
          document.querySelector("button").onclick = () => fetch(
            `/api/${{operation.queryId}}/AddNote`, {{method: "POST",
            headers: {{"content-type": "application/json"}},
            body: JSON.stringify({{text: t.value}})}});
          </script>""")

    deploy(FIRST_ID)
    sitecall.ok("add", "notes", "add", "--write", "--trigger", site.url + "/new",
                "--example", "text=fence down", "--steps",
                [fill("#t", "{text}"), click("button")])
    deploy(SECOND_ID)

    refused = sitecall.fails("call", "notes", "add", "text=gate open", "--allow-writes")

    assert (refused["write"], refused["healed"]) == ("not_applied", True)
    assert len(site.received(method="POST")) == 1
    assert sitecall.ok("call", "notes", "add", "text=gate open", "--allow-writes")["tier"] == 1
    assert arrived == [{"text": "gate open"}]
    assert "is a write" in sitecall.fails("heal", "notes", "add")["reason"]


TOKEN = "Zk3v9QpL7xW2mB8sT4yHc6Nd"
NOTES_PAGE = """<meta name=csrf-token content="%s"><input id=t><button>Save</button><script>
const token = document.querySelector("meta").content;
const headers = {"content-type": "application/json", ...(token && {"x-csrf-token": token})};
fetch("/api/notes" + location.search, {headers}).then(answer => answer.json());
document.querySelector("button").onclick = () =>
  fetch("/api/notes", {method: "POST", headers, body: JSON.stringify({text: t.value})});
</script>"""


class Notes:
    """A site whose page sends the token `given`, and whose server insists on `wanted`."""

    def __init__(self, site):
        self.given, self.wanted, self.added = "", "", []
        site.route("/notes", lambda request: NOTES_PAGE % self.given)
        site.route("/api/notes", self.answer)

    def answer(self, request):
        if request.headers.get("x-csrf-token", "") != self.wanted:
            return fixture.json({"message": "CSRF token mismatch."}, 403)
        if request.query.get("q") == "private":
            return fixture.json({"message": "Unauthorized"}, 401)
        if request.method == "POST":
            self.added.append(request.json["text"])
            return {"id": 1}
        return {"notes": [{"text": f"{request.query.get('q')} {n}"} for n in (1, 2)]}


def test_a_new_token_that_looks_like_a_sign_in_is_healed_if_the_page_gets_in(sitecall, site):
    notes = Notes(site)
    sitecall.ok("add", "notes", "find", "--trigger", site.url + "/notes?q={q}",
                "--example", "q=otter", "--example2", "q=heron", "--extract", "notes")

    notes.wanted = TOKEN
    refused = sitecall.fails("call", "notes", "find", "q=badger")
    notes.given = TOKEN
    healed = sitecall.ok("call", "notes", "find", "q=badger")

    assert refused["class"] == "auth" and "stale" not in refused["reason"]
    assert healed["healed"] and healed["data"] == [{"text": "badger 1"}, {"text": "badger 2"}]
    assert sitecall.ok("call", "notes", "find", "q=kite", *NO_BROWSER)["tier"] == 1


def test_a_private_record_is_no_reason_to_heal(sitecall, site):
    Notes(site)
    sitecall.ok("add", "notes", "find", "--trigger", site.url + "/notes?q={q}",
                "--example", "q=otter", "--example2", "q=heron", "--extract", "notes")
    site.requests.clear()

    assert sitecall.fails("call", "notes", "find", "q=private")["class"] == "auth"
    assert len(site.received("/notes")) == 1  # by tier 2; a heal would load it again


def test_a_write_that_lacks_a_new_token_is_healed_and_arrives_once(sitecall, site):
    notes = Notes(site)
    sitecall.ok("add", "notes", "add", "--write", "--trigger", site.url + "/notes",
                "--example", "text=fence down", "--steps", [fill("#t", "{text}"), click("button")])
    notes.given = notes.wanted = TOKEN

    refused = sitecall.fails("call", "notes", "add", "text=gate open", "--allow-writes")
    assert (refused["write"], refused["healed"], notes.added) == ("not_applied", True, [])

    sitecall.ok("call", "notes", "add", "text=gate open", "--allow-writes")
    assert (notes.added, len(site.received(method="POST"))) == (["gate open"], 2)


def test_a_refused_write_is_not_sent_again_for_a_value_that_always_changes(sitecall, site):
    site.route("/notes", """<input id=t><button onclick="fetch('/api/notes', {method: 'POST',
        body: JSON.stringify({text: t.value, took: performance.now()})})">Save</button>""")
    site.route("/api/notes", fixture.json({"message": "Unauthorized"}, 401))
    sitecall.ok("add", "notes", "add", "--write", "--trigger", site.url + "/notes",
                "--example", "text=fence down", "--steps", [fill("#t", "{text}"), click("button")])

    result = sitecall.fails("call", "notes", "add", "text=gate open", "--allow-writes")

    assert (result["class"], len(site.received(method="POST"))) == ("auth", 1)
