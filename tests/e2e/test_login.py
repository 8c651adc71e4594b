"""Signing in without a screen, noticing a lost login, recovering, and signing out."""

import base64
import json
import time

import pytest

import fixture
from fixture.accounts import PASSWORD, SEARCH_PAGE, STEPS, USER, Accounts
from harness import NO_BROWSER, operation
from harness.steps import fill, press

SECRET = {"NESTS_PASSWORD": PASSWORD}
CALL = ["call", "nests", "find", "q=badger"]
ALL_ROWS = [{"name": f"{kind} badger nest"} for kind in ("open", "shared", "private")]


@pytest.fixture
def accounts(site):
    return Accounts(site)


def by_steps(accounts, steps=STEPS):
    return ["login", "nests", "--url", accounts.url + "/login", "--steps", steps,
            "--secret", "password=NESTS_PASSWORD"]


def by_file(sitecall, accounts, content):
    path = sitecall.folder / "cookies"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return ["login", "nests", "--url", accounts.url, "--cookies", path]


def cookie_line(name, value, domain="127.0.0.1", expiry=0):
    return f"#HttpOnly_{domain}\tFALSE\t/\tFALSE\t{expiry}\t{name}\t{value}\r\n"


def sign_in_by_file(sitecall, accounts):
    line = cookie_line(accounts.cookie, accounts.new_session())
    return sitecall.ok(*by_file(sitecall, accounts, line))


def install(sitecall, accounts, *others, **site_keys):
    sitecall.install("nests", operation(
        "find", accounts.url + "/api/nests?q={q}", {"q": "heron"}, response={"extract": "nests"},
        trigger={"url": accounts.url + "/nests?q={q}"}, learnedLoggedIn=True,
        signedIn={"by": "rows", "signedOutStatus": 200}), *others, **site_keys)


def learn(sitecall, accounts):
    return sitecall.ok("add", "nests", "find", "--trigger", accounts.url + "/nests?q={q}",
                       "--example", "q=heron", "--example2", "q=otter", "--extract", "nests")


class TestSteps:
    def test_signs_in_before_any_operation_and_again_when_the_session_ends(
            self, sitecall, accounts):
        signed_in = sitecall.ok(*by_steps(accounts), env=SECRET)
        learn(sitecall, accounts)
        assert (signed_in["loggedIn"], signed_in["cookies"]) == (True, ["sessionid"])
        assert sitecall.ok(*CALL)["data"] == ALL_ROWS

        accounts.live.clear()
        without_variable = sitecall.fails(*CALL, *NO_BROWSER)
        recovered = sitecall.ok(*CALL, env=SECRET)

        assert without_variable["class"] == "auth"
        assert "NESTS_PASSWORD" in without_variable["reason"]
        assert (recovered["data"], recovered["tier"]) == (ALL_ROWS, 1)
        assert sitecall.ok(*CALL)["data"] == ALL_ROWS
        assert len(accounts.site.received("/login", "POST")) == 2
        assert PASSWORD.encode() not in sitecall.stored_bytes()

    def test_a_wrong_password_keeps_the_session(self, sitecall, accounts):
        install(sitecall, accounts)
        sign_in_by_file(sitecall, accounts)

        failure = sitecall.fails(*by_steps(accounts), env={"NESTS_PASSWORD": "not-the-password"})

        assert failure["class"] == "auth" and "password" in failure["reason"]
        assert sitecall.ok(*CALL)["data"] == ALL_ROWS

    def test_a_refused_password_is_never_repeated(self, sitecall, accounts):
        install(sitecall, accounts)
        sitecall.ok(*by_steps(accounts), env=SECRET)
        accounts.live.clear()
        accounts.password = "changed-since-then"

        failures = [sitecall.fails(*CALL, env=SECRET) for _ in range(2)]

        assert [failure["class"] for failure in failures] == ["auth", "auth"]
        assert len(accounts.site.received("/login", "POST")) == 2
        assert sitecall.ok(*CALL, env={"NESTS_PASSWORD": accounts.password})["data"] == ALL_ROWS

    def test_calls_that_lose_the_login_together_sign_in_once(self, sitecall, accounts):
        install(sitecall, accounts)
        sitecall.ok(*by_steps(accounts), env=SECRET)
        accounts.live.clear()

        calls = [sitecall.start(*CALL, env=SECRET) for _ in range(4)]

        assert [sitecall.finish(call).json.get("data") for call in calls] == [ALL_ROWS] * 4
        assert len(accounts.site.received("/login", "POST")) == 2

    def test_a_password_written_into_a_step_is_refused(self, sitecall, accounts):
        steps = [STEPS[0], {**STEPS[1], "value": PASSWORD}, STEPS[2]]

        failure = sitecall.fails("login", "nests", "--url", accounts.url + "/login",
                                 "--steps", steps)

        assert failure["class"] == "input" and "--secret" in failure["next"]
        assert accounts.site.received("/login", "POST") == []

    def test_a_token_in_storage_counts_whatever_its_name(self, sitecall, accounts):
        accounts.site.route("POST /api/enter", {"pass": "Zk3Qw9Lm2Xc7Vb5Nn8Rt"})
        accounts.site.route("GET /login", """<input type=password><script>
            onkeydown = async ({key, target}) => {
              if (key != 'Enter') return;
              const answer = await fetch('/api/enter', {method: 'POST', body: target.value});
              localStorage.state = await answer.text();
              target.remove();
            }</script>""")
        steps = [fill("input", "{password}"), press("Enter")]

        signed_in = sitecall.ok(*by_steps(accounts, steps), env=SECRET)

        assert (signed_in["loggedIn"], signed_in["storage"]) == (True, ["state"])

    def test_a_second_factor_needs_a_person(self, sitecall, accounts):
        accounts.site.route("POST /login", fixture.html(
            "<input autocomplete=one-time-code>", headers=accounts.set_cookie("half-way-there")))

        failure = sitecall.fails(*by_steps(accounts), env=SECRET)

        assert "one-time code" in failure["reason"] and "--window" in failure["next"]


class TestBasic:
    @pytest.fixture
    def login(self, sitecall, accounts):
        def guarded(request):
            pair = base64.b64encode(f"{USER}:{accounts.password}".encode()).decode()
            if request.headers.get("authorization") == f"Basic {pair}":
                return {"nests": ALL_ROWS}
            return fixture.text("no", 401, {"WWW-Authenticate": "Basic realm=nests"})

        accounts.site.route("/{path*}", guarded)
        sitecall.install("nests", operation("find", accounts.url + "/api/nests?q={q}",
                                            response={"extract": "nests"}))
        return ["login", "nests", "--basic", USER, "--secret", "password=NESTS_PASSWORD"]

    def test_is_checked_and_follows_a_changed_variable(self, sitecall, accounts, login):
        wrong = sitecall.fails(*login, env={"NESTS_PASSWORD": "not-the-password"})
        sitecall.ok(*login, env=SECRET)
        assert wrong["class"] == "auth" and "401" in wrong["reason"]
        assert sitecall.ok(*CALL)["data"] == ALL_ROWS

        accounts.password = "changed-since-then"
        accounts.site.requests.clear()
        failures = [sitecall.fails(*CALL, env=env) for env in ({}, SECRET, SECRET)]
        assert [failure["class"] for failure in failures] == ["auth"] * 3
        assert len(accounts.site.requests) == 1
        assert sitecall.ok(*CALL, env={"NESTS_PASSWORD": accounts.password})["data"] == ALL_ROWS


class TestFiles:
    def test_takes_only_the_sites_cookies_and_prints_no_value(self, sitecall, accounts):
        token = accounts.new_session()
        content = cookie_line("sessionid", token) + cookie_line("sid", "of-a-bank", ".bank.test")

        run = sitecall(*by_file(sitecall, accounts, content))
        again = sitecall.ok(*by_file(sitecall, accounts, content))

        assert (run.json["cookies"], run.json["renewed"]) == (["sessionid"], True)
        assert again["renewed"] is False and "already had" in again["warning"]
        assert token not in run.stdout + run.stderr
        assert b"of-a-bank" not in sitecall.stored_bytes()

    @pytest.mark.parametrize("content, cause", [
        (cookie_line("sid", "of-a-bank", ".bank.test"), "bank.test"),
        (cookie_line("sessionid", "long-since-gone", expiry=1000), "expired"),
        (cookie_line("theme", "dark"), "no sign-in"),
        ("127.0.0.1\tsessionid\tout-of-place\n", "line 1"),
        ("", "no cookies"),
    ])
    def test_a_bad_file_keeps_the_session(self, sitecall, accounts, content, cause):
        install(sitecall, accounts)
        sign_in_by_file(sitecall, accounts)

        assert cause in sitecall.fails(*by_file(sitecall, accounts, content))["reason"]
        assert sitecall.ok(*CALL)["data"] == ALL_ROWS

    def test_a_guests_cookie_is_no_login_unless_the_site_shows_one(self, sitecall, site):
        accounts = Accounts(site, "app_session", guests_get_cookie=True, shows_login=True)

        guest = sitecall.ok(*by_file(sitecall, accounts, cookie_line("app_session", "g" * 32)))

        assert guest["loggedIn"] is False and "no sign-in" in guest["warning"]
        assert sign_in_by_file(sitecall, accounts)["loggedIn"] is True

    def test_login_cookies_in_the_spec_win(self, sitecall, site):
        accounts = Accounts(site, "xq")
        install(sitecall, accounts, loginCookies=["xq"])
        named_like_one = cookie_line("sessionid", accounts.new_session())

        assert sitecall.ok(*by_file(sitecall, accounts, named_like_one))["loggedIn"] is False
        assert sign_in_by_file(sitecall, accounts)["loggedIn"] is True


class TestLostLogin:
    def test_a_token_in_web_storage_is_a_reference_and_renews_itself(self, sitecall, accounts):
        first = accounts.new_session()
        saved = json.dumps({"accessToken": first, "expires": time.time()})
        sitecall.ok(*by_file(sitecall, accounts, {"cookies": [], "origins": [
            {"origin": accounts.url, "localStorage": [{"name": "auth", "value": saved}]}]}))
        learn(sitecall, accounts)
        assert first not in sitecall.spec_path("nests").read_text()

        accounts.live.clear()
        assert sitecall.fails(*CALL)["class"] == "auth"

        renewal = json.dumps({"accessToken": accounts.new_session()})
        accounts.site.route("/nests", f"<script>localStorage.auth = '{renewal}'</script>"
                                      + SEARCH_PAGE)
        assert sitecall.ok(*CALL)["data"] == ALL_ROWS
        assert sitecall.ok(*CALL, *NO_BROWSER)["data"] == ALL_ROWS

    def test_a_page_that_shows_the_login_costs_no_request(self, sitecall, accounts):
        @accounts.site.route("/list")
        def listing(request):
            if not accounts.is_signed_in(request):
                return fixture.html("<h1>Not found</h1>", 404)
            return (f"<a href=/logout>Leave</a><ul><li>{request.query['q']} one"
                    f"<li>{request.query['q']} two</ul>")

        sign_in_by_file(sitecall, accounts)
        sitecall.ok("add", "nests", "find", "--trigger", accounts.url + "/list?q={q}",
                    "--example", "q=heron", "--example2", "q=otter", *NO_BROWSER,
                    "--html", {"items": "li", "fields": {"name": ""}})
        accounts.site.requests.clear()

        assert len(sitecall.ok(*CALL)["data"]) == 2
        assert len(accounts.site.requests) == 1
        accounts.live.clear()
        assert sitecall.fails(*CALL, *NO_BROWSER)["class"] == "auth"

    def test_an_answer_that_is_alike_for_guests_is_checked_on_another_page(self, sitecall, site):
        accounts = Accounts(site, shows_login=True)
        site.route("/api/nests", lambda request: {"nests": [{"name": request.query["q"]}] * (
            2 if accounts.is_signed_in(request) and request.query["q"] == "badger" else 1)})
        sign_in_by_file(sitecall, accounts)
        learn(sitecall, accounts)

        assert len(sitecall.ok(*CALL)["data"]) == 2
        accounts.live.clear()
        assert sitecall.fails(*CALL, *NO_BROWSER)["class"] == "auth"

    def test_a_moved_endpoint_is_not_a_lost_login(self, sitecall, accounts):
        install(sitecall, accounts)
        sign_in_by_file(sitecall, accounts)
        accounts.site.route("/api/nests", fixture.text("gone", 404))

        assert sitecall.fails(*CALL, *NO_BROWSER)["class"] == "drift"

    def test_a_write_is_not_sent_without_a_live_login(self, sitecall, site):
        accounts = Accounts(site, shows_login=True)
        site.route("POST /api/notes", {"saved": True})
        sitecall.install("nests", operation(
            "note", site.url + "/api/notes", method="POST", body="x=1", readOnly=False,
            learnedLoggedIn=True, signedIn={"by": "signOutLink", "path": "/",
                                            "marker": "[href*=logout]", "signedOutStatus": 200}))
        sign_in_by_file(sitecall, accounts)
        accounts.live.clear()

        failure = sitecall.fails("call", "nests", "note", "--allow-writes", *NO_BROWSER)

        assert (failure["class"], failure["write"]) == ("auth", "not_sent")
        assert site.received("/api/notes") == []


def test_a_write_with_no_check_of_its_own_borrows_that_of_a_read(sitecall, accounts):
    accounts.site.route("POST /api/ring", {})
    install(sitecall, accounts, operation("ring", accounts.url + "/api/ring", method="POST",
                                          readOnly=False, learnedLoggedIn=True))
    sign_in_by_file(sitecall, accounts)
    ring = ["call", "nests", "ring", "--allow-writes", "--again", *NO_BROWSER]
    assert sitecall.ok(*ring)["write"] == "accepted"

    accounts.live.clear()
    failure = sitecall.fails(*ring)

    assert (failure["class"], failure["write"]) == ("auth", "not_sent")
    assert len(accounts.site.received("/api/ring")) == 1


def test_a_lookup_that_fails_for_a_guest_is_a_lost_login_and_not_drift(sitecall, site):
    accounts = Accounts(site, shows_login=True)
    site.route("/form", lambda request: "<input name=map value=north>"
               if accounts.is_signed_in(request) else "<h1>Welcome</h1>")
    search = operation("search", site.url + "/api/nests?q={q}&map=north", {"q": "heron"},
                       response={"extract": "nests"}, learnedLoggedIn=True,
                       signedIn={"by": "signOutLink", "path": "/", "marker": "[href*=logout]"})
    search["slots"].append({"from": {"request": {"method": "GET", "url": site.url + "/form"}},
                            "css": "[name=map]@value", "at": ["query:map"]})
    install(sitecall, accounts, search)
    sign_in_by_file(sitecall, accounts)
    call = ["call", "nests", "search", "q=badger", *NO_BROWSER]
    assert sitecall.ok(*call)["data"] == ALL_ROWS

    accounts.live.clear()

    assert sitecall.fails(*call)["class"] == "auth"


def test_logout_leaves_no_secret_in_any_file(sitecall, accounts):
    sign_in_by_file(sitecall, accounts)
    learn(sitecall, accounts)
    (token, sealed), = sitecall.sql("SELECT unseal(domain, value), value FROM cookies")
    assert token in accounts.live and sealed in sitecall.stored_bytes()
    assert token.encode() not in sitecall.stored_bytes()

    assert sitecall.ok("logout", accounts.url)["cleared"] is True
    accounts.site.requests.clear()

    assert sealed not in sitecall.stored_bytes() and not any(sitecall.home.glob("captures/*"))
    assert sitecall.fails(*CALL)["class"] == "auth"
    assert accounts.site.requests == []


@pytest.mark.parametrize("words, cause", [
    (["login", "nest"], 'did you mean "nests"'),
    (["logout", "absent"], "absent"),
    (["login", "nests", "--window", "--cookies", "x"], "only one of"),
    (["login", "nests", "--basic", "alice"], "--secret password="),
    (["login", "nests", "--basic", "alice", "--secret", "password=UNSET"], "UNSET"),
    (["login", "nests", "--basic", "alice", "--secret", "password=hunter2!"], "not set"),
    (["login", "nests", "--basic", "alice:hunter2!"], "the user alone"),
    (["login", "nests", "--steps", STEPS, "--secret", "pasword=HOME"], "{pasword}"),
    (["login", "nests", "--cookies", "absent.txt"], "absent.txt"),
    (["login", "nests", "--profile", "Work"], "Work"),
])
def test_bad_input_is_named_and_no_password_is_echoed(sitecall, accounts, words, cause):
    install(sitecall, accounts)

    run = sitecall(*words)

    assert run.json["class"] == "input" and cause in run.json["reason"]
    assert "hunter2" not in run.stdout + run.stderr


def test_an_address_that_several_sites_share_signs_in_to_none(sitecall, accounts):
    for name in ("nests", "burrows"):
        sitecall.install(name, operation("front", accounts.url + "/"))

    failure = sitecall.fails("login", accounts.url, "--cookies", "-",
                             stdin=cookie_line(accounts.cookie, accounts.new_session()))

    assert failure["class"] == "input" and "burrows, nests" in failure["reason"]
    assert accounts.site.requests == []
