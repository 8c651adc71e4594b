"""Writes: sent once, entered in the ledger, and proved."""

import random
import time
import uuid
from collections import Counter

import pytest

import fixture
from fixture.walls import WALL
from harness import operation
from harness.steps import click, fill

FORM = """<input id=t><button id=save>Save</button><script>
save.onclick = () => fetch("%s", {method: "POST", headers: {"content-type": "application/json"},
                                 body: JSON.stringify({title: t.value})});
</script>"""


def add_operation(site, **keys):
    steps = [fill("#t", "{title}"), click("#save")]
    return operation("add", site.url + "/items", method="POST", body='{"title":"vase"}', **{
        "headers": {"content-type": "application/json"}, "readOnly": False,
        "params": [{"name": "title", "example": "vase"}],
        "slots": [{"param": "title", "at": ["body", "json:/title"]}],
        "trigger": {"url": site.url + "/new", "steps": steps}, **keys})


@pytest.fixture
def titles(sitecall, site):
    """Installs the site `todo`, and returns the list in which its server keeps the titles."""
    kept = []
    site.route("/new", FORM % "/items")
    site.route("GET /items", lambda request: [{"title": title} for title in kept])
    site.route("POST /items", lambda request: kept.append(request.json["title"]) or {"id": 1})
    sitecall.install("todo", add_operation(site), operation("list", site.url + "/items"))
    return kept


def add(sitecall, title="lamp", *flags):
    return sitecall("call", "todo", "add", f"title={title}", "--allow-writes", *flags).json


def posts(site):
    return site.received(method="POST")


def test_a_write_is_not_sent_unless_allowed(sitecall, site, titles):
    refused = sitecall.fails("call", "todo", "add", "title=lamp")
    dry = sitecall.ok("call", "todo", "add", "title=lamp", "--dry")

    assert (refused["class"], refused["nextCall"]["action"]) == ("refused", "allow_writes")
    assert refused["write"] == dry["write"] == "not_sent"
    assert dry["request"]["body"] == '{"title":"lamp"}'
    assert site.requests == []


def test_text_arrives_exactly_and_is_not_stored(sitecall, titles):
    title = 'Gate "open"\r\n\\ é 🦦 quayside-marker'

    assert add(sitecall, title)["write"] == "accepted"
    assert titles == [title]
    assert b"quayside-marker" not in sitecall.stored_bytes()


def test_a_repeat_is_a_duplicate_unless_again_is_given(sitecall, site, titles):
    add(sitecall)

    repeat = add(sitecall)

    assert (repeat["class"], repeat["retry"], repeat["write"]) == ("duplicate", "no", "accepted")
    assert site.url + "/new" in repeat["next"]
    assert add(sitecall, "lamp", "--idempotency-key", "late")["class"] == "duplicate"
    assert add(sitecall, "lamp", "--again")["ok"] and add(sitecall, "mug")["ok"]
    assert titles == ["lamp", "lamp", "mug"]


def test_an_idempotency_key_recalls_the_write_and_fixes_its_uuid(sitecall, site, titles):
    op = add_operation(site, headers={"idempotency-key": str(uuid.uuid4())})
    op["slots"].append({"gen": "uuid", "at": ["header:idempotency-key"]})
    sitecall.install("todo", op)
    answers = iter([fixture.json({"error": "title is taken"}, 422), {"id": 1}, {"id": 2}])
    site.route("POST /items", lambda request: next(answers))

    outcomes = [add(sitecall, "lamp", "--idempotency-key", "k1")["write"] for _ in range(3)]
    misused = add(sitecall, "mug", "--idempotency-key", "k1")
    add(sitecall, "mug")

    assert outcomes == ["not_applied", "accepted", "accepted"]
    assert (misused["class"], misused["write"]) == ("input", "not_sent")
    first, second, third = (post.headers["idempotency-key"] for post in posts(site))
    assert first == second != third


@pytest.mark.parametrize("answer, write", [
    (fixture.text("down", 500), "may_have_applied"),
    (fixture.json({"error": "You may not view this item"}, 403), "may_have_applied"),
    (fixture.html("<div class=g-recaptcha></div>", 403), "may_have_applied"),
    (fixture.redirect("/items", 307), "may_have_applied"),
    (fixture.redirect("/new", 301), "may_have_applied"),
    (fixture.html("<!DOCTYPE html><title>Todo</title><div id=app></div>"), "may_have_applied"),
    (fixture.json({"type": "redirect", "status": 303, "location": "/login"}), "may_have_applied"),
    (fixture.json({"ok": False, "error": "title is taken"}), "not_applied"),
])
def test_a_failure_is_not_sent_again(sitecall, site, titles, answer, write):
    site.route("POST /items", answer)

    result = add(sitecall)

    assert (result["ok"], result["write"]) == (False, write)
    assert (result["retry"] == "no") == (write == "may_have_applied")
    assert len(posts(site)) == 1


def test_a_challenge_of_a_vendor_lets_it_be_sent_again(sitecall, site, titles):
    answers = iter([fixture.html(WALL, 403), {"id": 1}])
    site.route("POST /items", lambda request: next(answers))

    assert (add(sitecall)["write"], len(posts(site))) == ("accepted", 2)


@pytest.mark.parametrize("is_filed, sends", [(True, 1), (False, 2)])
def test_a_refused_write_is_sent_again_if_the_readback_lacks_it(sitecall, site, titles, is_filed,
                                                                sends):
    def answer(request):
        is_first = len(posts(site)) == 1
        if is_filed or not is_first:
            titles.append(request.json["title"])
        return fixture.text("No", 403) if is_first else {"id": 1}

    titles.append("vase")
    site.route("POST /items", answer)
    sitecall.ok("readback", "todo", "add", "list", "--find", "title={title}")

    assert (add(sitecall)["write"], len(posts(site))) == ("applied", sends)
    assert titles == ["vase", "lamp"]


@pytest.mark.parametrize("is_kept, write", [(True, "accepted"), (False, "may_have_applied")])
def test_an_unchecked_login_needs_an_answer_that_shows_the_write(sitecall, site, titles, tmp_path,
                                                                 is_kept, write):
    cookies = tmp_path / "cookies.txt"
    cookies.write_text("Cookie: sid=9f8e7d6c5b4a39281706f5e4d3c2b1a0\n")
    sitecall.install("todo", add_operation(site, learnedLoggedIn=True))
    sitecall.ok("login", "todo", "--cookies", cookies)
    site.route("POST /items", fixture.redirect("/all", 303))
    site.route("/all", "<li>vase" + "<li>lamp" * is_kept)

    assert (add(sitecall)["write"], len(posts(site))) == (write, 1)


def test_an_unreachable_server_is_not_sent_and_may_be_repeated(sitecall, site, titles):
    site.close()

    assert [(result["write"], result["retry"]) for result in (add(sitecall), add(sitecall))] == [
        ("not_sent", "safe")] * 2


def test_a_failed_lookup_sends_nothing(sitecall, site, titles):
    op = add_operation(site)
    op["slots"].append({"from": {"request": {"method": "GET", "url": site.url + "/token"}},
                        "path": "token", "at": ["query:token"]})
    sitecall.install("todo", op)
    site.route("/token", fixture.text("down", 503))

    assert add(sitecall)["write"] == "not_sent"
    assert posts(site) == []


def test_a_ledger_that_cannot_be_written_sends_nothing(sitecall, site, titles):
    sitecall.ok("call", "todo", "list")
    sitecall.sql("CREATE TRIGGER full BEFORE INSERT ON writes "
                 "BEGIN SELECT RAISE(FAIL, 'disk full'); END")

    assert add(sitecall, "lamp", "--again")["write"] == "not_sent"
    assert posts(site) == []


def test_a_condition_on_the_redirect_is_judged_without_following_it(sitecall, site, titles):
    sitecall.install("todo", add_operation(site, success="status=302"))
    site.route("POST /items", lambda request: fixture.redirect("/done")
               if request.json["title"] == "lamp" else "<p>Try once more</p>")

    assert add(sitecall)["write"] == "accepted"
    assert add(sitecall, "mug")["ok"] is False
    assert site.received("/done") == []


@pytest.mark.parametrize("tier", [1, 2, 3])
def test_a_server_that_hangs_up_receives_it_once(sitecall, site, titles, tier):
    op = add_operation(site, minTier=tier)
    # The lookup leaves a warm connection, over which a client would resend by itself.
    op["slots"].append({"from": {"request": {"method": "GET", "url": site.url + "/token"}},
                        "path": "token", "at": ["header:x-token"]})
    sitecall.install("todo", op)
    site.route("/token", {"token": "abc"})
    site.route("POST /items", lambda request: None)

    result = add(sitecall)

    assert (result["write"], result["retry"], result["tier"]) == ("may_have_applied", "no", tier)
    assert add(sitecall)["class"] == "duplicate"
    assert [post.json for post in posts(site)] == [{"title": "lamp"}]


@pytest.mark.parametrize("other", ["/account/delete", "/items?action=delete"])
def test_tier_3_sends_only_the_request_that_was_learned(sitecall, site, titles, other):
    sitecall.install("todo", add_operation(site, minTier=3))
    assert add(sitecall)["write"] == "accepted"
    site.route("/new", FORM % other)

    result = add(sitecall, "mug")

    assert (result["class"], result["write"]) == ("drift", "not_sent")
    assert other.partition("?")[0] in result["reason"]
    assert [post.json for post in posts(site)] == [{"title": "lamp"}]


def test_a_heal_never_sends_what_the_button_does_now(sitecall, site, titles):
    site.route("POST /items", fixture.text("not found", 404))
    site.route("/new", FORM % "/account/delete")

    result = add(sitecall)

    assert (result["write"], result["nextCall"]["action"]) == ("not_applied", "relearn")
    assert [post.path for post in posts(site)] == ["/items"]


def test_twenty_processes_send_it_once(sitecall, titles):
    calls = [sitecall.start("call", "todo", "add", "title=lamp", "--allow-writes")
             for _ in range(20)]

    classes = Counter(sitecall.finish(call).json["class"] for call in calls)

    assert classes == {"ok": 1, "duplicate": 19}
    assert titles == ["lamp"]


@pytest.mark.slow
def test_a_killed_write_that_is_repeated_never_arrives_twice(sitecall, site, titles):
    @site.route("POST /items")
    def keep(request):
        if not request.body.endswith(b"}"):
            return None  # The kill cut this request short.
        titles.append(request.json["title"])
        return {"id": 1}

    chance = random.Random(7)
    started = time.monotonic()
    add(sitecall, "measure")
    lifetime = time.monotonic() - started
    repeats = {}

    for title in map(str, range(200)):
        sitecall.kill_after("call", "todo", "add", f"title={title}", "--allow-writes",
                            seconds=chance.uniform(0, lifetime))
        repeats[title] = add(sitecall, title)

    assert max(Counter(titles).values()) == 1
    for title, repeat in repeats.items():
        assert repeat["write"] == "may_have_applied" or title in titles
        assert repeat["write"] in ("may_have_applied", "accepted")


class TestReadback:
    @pytest.fixture(autouse=True)
    def readback(self, sitecall, titles):
        sitecall.ok("readback", "todo", "add", "list", "--find", "title={title}")

    def test_makes_a_write_applied(self, sitecall, titles):
        assert add(sitecall)["write"] == "applied"
        assert add(sitecall, "lamp", "--again")["write"] == "applied"

    def test_an_item_that_was_there_before_does_not_count(self, sitecall, site, titles):
        titles.append("lamp")
        site.route("POST /items", {"id": 1})

        result = add(sitecall)

        assert result["write"] == "accepted" and "there before" in result["reason"]

    def test_settles_a_write_that_got_no_answer(self, sitecall, site, titles):
        site.route("POST /items", lambda request: titles.append(request.json["title"]))

        result = add(sitecall)

        assert (result["ok"], result["write"]) == (True, "applied")
        assert titles == ["lamp"]

    def test_that_fails_changes_only_the_reason(self, sitecall, site):
        site.route("GET /items", fixture.text("down", 500))

        result = add(sitecall)

        assert result["write"] == "accepted" and "readback failed" in result["reason"]

    @pytest.mark.parametrize("words, named", [
        (["list", "list"], "is a read"),
        (["add", "add"], "is a write"),
        (["add", "lst"], '"list"'),
        (["add", "list", "--find", "title={name}"], "{name}"),
        (["add", "list", "page=1"], "page"),
        (["add", "list", "--find", "title"], "FIELD=VALUE"),
    ])
    def test_a_bad_one_is_refused(self, sitecall, words, named):
        before = sitecall.spec("todo")

        assert named in sitecall.fails("readback", "todo", *words)["reason"]
        assert sitecall.spec("todo") == before

    def test_can_be_removed(self, sitecall, site):
        sitecall.ok("readback", "todo", "add", "--remove")

        assert add(sitecall)["write"] == "accepted"
        assert site.received(method="GET") == []
