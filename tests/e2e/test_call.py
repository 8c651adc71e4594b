"""`call` at tier 1: what goes on the wire, and the envelope that comes back."""

import json
import signal
import socket
import subprocess
import time
from email.utils import formatdate

import pytest

import fixture
from harness import NO_BROWSER, operation

ROWS = [{"title": "Otter survey", "count": 7}, {"title": "Otter holt", "count": 14}]
SECRET = "Zk93hfQ0aa81LmXv7Tq2"


def install_search(sitecall, site, **keys):
    keys.setdefault("response", {"extract": "items"})
    sitecall.install("shop", operation("find", site.url + "/api?q={q}", {"q": "otter"}, **keys))


def find(sitecall, q="badger", *flags, **options):
    return sitecall("call", "shop", "find", f"q={q}", *NO_BROWSER, *flags, **options).json


def sign_in(sitecall, site):
    """Leaves the cookie `sid` in the stored session, as an answer from the site does."""
    site.route("/api", fixture.json({"items": ROWS}, headers={"Set-Cookie": f"sid={SECRET}"}))
    assert find(sitecall)["ok"]


def test_answers_with_rows_over_plain_http(sitecall, site):
    site.route("/api", {"items": ROWS})
    install_search(sitecall, site)

    result = sitecall.ok("call", "shop", "find", "q=red kite & co")

    assert result.pop("ms") >= 0
    assert result == {"ok": True, "class": "ok", "tier": 1, "data": ROWS}
    assert [request.target for request in site.requests] == ["/api?q=red%20kite%20%26%20co"]


def test_sends_the_stored_bytes_as_they_are(sitecall, site):
    site.route("/{rest*}", {"items": ROWS})
    url = site.url + "/a/../b%2fc/%7e?x={%22k%22:1}&x=%2F"
    headers = {"x-second": "2", "x-first": "1", "x-empty": "", "accept": "application/json"}
    raw = operation("raw", site.url + "/raw", method="POST", headers=headers, body="k=v\r\n")
    raw["request"]["url"] = url
    sitecall.install("shop", raw)

    sitecall.ok("call", "shop", "raw")

    [request] = site.requests
    assert request.target == url.removeprefix(site.url)
    assert [item for item in request.headers.items() if item[0] in headers] == [*headers.items()]
    assert request.body == b"k=v\r\n"
    assert "content-type" not in request.headers


def test_pairs_and_json_arguments_are_merged(sitecall, site):
    site.route("/api", {"items": ROWS})
    sitecall.install("shop", operation("find", site.url + "/api?q={q}&n={n}"))

    sitecall.ok("call", "shop", "find", "--json", "-", "n=2", stdin='{"q":"é","n":"1"}')

    assert site.requests[0].query == {"q": "é", "n": "2"}


@pytest.mark.parametrize("words, named", [
    (["shop", "find"], "q"),
    (["shop", "find", "q=a", "qq=b"], "qq"),
    (["shop", "fnd", "q=a"], '"find"'),
    (["shp", "find", "q=a"], '"shop"'),
    (["shop", "find", "--json", "[1]"], "object"),
    (["shop", "find", "q=a", "--limit", "3"], "--all"),
])
def test_bad_input_sends_nothing(sitecall, site, words, named):
    install_search(sitecall, site)

    result = sitecall.fails("call", *words)

    assert (result["class"], result["retry"]) == ("input", "after_fix")
    assert named in result["reason"]
    assert site.requests == []


def test_keeps_a_large_login_between_calls(sitecall, site):
    cookies = {f"c{number}": str(number) * 40 for number in range(100, 200)}
    headers = [("Set-Cookie", f"{name}={value}") for name, value in cookies.items()]
    site.route("/api", fixture.json({"items": ROWS}, headers=headers))
    install_search(sitecall, site)

    find(sitecall)
    site.route("/api", fixture.json({"items": ROWS}, headers={"Set-Cookie": "c100=; Max-Age=0"}))
    find(sitecall)
    find(sitecall)

    assert list(site.requests[1].cookies.items()) == list(cookies.items())
    assert set(cookies) - set(site.requests[2].cookies) == {"c100"}


def test_a_failure_never_quotes_a_secret(sitecall, site):
    install_search(sitecall, site)
    sign_in(sitecall, site)
    site.route("/api", lambda request: fixture.text(f"broke on {request.cookies['sid']}", 500))

    run = sitecall("call", "shop", "find", "q=a", "-v")

    assert run.json["class"] == "error" and run.json["server"] is True
    assert "broke on [redacted]" in run.json["reason"]
    assert "/api?q=a -> 500" in run.stderr
    assert SECRET not in run.stdout + run.stderr


def test_dry_shows_references_and_sends_nothing(sitecall, site):
    op = operation("find", site.url + "/api?q={q}", {"q": "otter"}, headers={"x-csrf": "x"})
    op["slots"].append({"ref": "cookie:sid", "at": ["header:x-csrf"]})
    sitecall.install("shop", op)
    sign_in(sitecall, site)
    site.requests.clear()

    result = sitecall.ok("call", "shop", "find", "q=a b", "--dry")

    assert result["request"] == {
        "method": "GET", "url": site.url + "/api?q=a%20b",
        "headers": {"x-csrf": "[cookie:sid]", "cookie": "sid=[cookie:sid]"}}
    assert site.requests == []


def test_the_curl_command_sends_what_the_call_sends(sitecall, site):
    install_search(sitecall, site, method="POST", body="@it's $(é)\n",
                   headers={"content-type": "text/plain"})
    sign_in(sitecall, site)
    find(sitecall, "a'b")

    command = sitecall("call", "shop", "find", "q=a'b", "--dry", "--curl").stdout
    subprocess.run(["bash", "-c", command], env={**sitecall.env, "COOKIE_SID": SECRET}, check=True,
                   capture_output=True)

    ours, curls = site.requests[1:]
    assert (curls.target, curls.body, curls.cookies) == (ours.target, ours.body, ours.cookies)
    assert SECRET not in command


class TestRedirects:
    def test_are_followed_with_the_cookies_that_they_set(self, sitecall, site):
        site.route("/api", fixture.redirect("/moved?x=é", headers={"Set-Cookie": "hop=1"}))
        site.route("/moved", {"items": ROWS})
        install_search(sitecall, site, method="POST", body="a=1")

        assert find(sitecall)["data"] == ROWS
        last = site.requests[-1]
        assert (last.method, last.body, last.cookies) == ("GET", b"", {"hop": "1"})

    @pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2"])
    def test_carry_no_credential_to_another_origin(self, sitecall, site, new_site, host):
        other = new_site(host=host)
        other.route("/in", {"items": ROWS})
        op = operation("find", site.url + "/api?q={q}", response={"extract": "items"},
                       headers={"x-state": "x", "authorization": "x", "x-plain": "kept"})
        op["slots"] += [{"ref": "cookie:sid", "at": [f"header:{name}"]}
                        for name in ("x-state", "authorization")]
        sitecall.install("shop", op)
        sign_in(sitecall, site)
        site.route("/api", fixture.redirect(other.url + "/in", 307))

        assert find(sitecall)["data"] == ROWS
        assert site.requests[-1].headers["x-state"] == SECRET
        assert other.requests[0].headers["x-plain"] == "kept"
        assert SECRET not in str(other.requests[0].headers)

    def test_are_refused_when_the_address_holds_a_secret(self, sitecall, site, other_host):
        install_search(sitecall, site)
        sign_in(sitecall, site)
        site.route("/api", fixture.redirect(f"{other_host.url}/in?s={SECRET}"))

        result = find(sitecall)

        assert result["class"] == "refused" and SECRET not in json.dumps(result)
        assert other_host.requests == []

    @pytest.mark.parametrize("location, reason", [("/api", "more than 20 times"),
                                                  ("file:///nowhere", "not http or https")])
    def test_that_lead_nowhere_are_failures(self, sitecall, site, location, reason):
        site.route("/api", fixture.redirect(location))
        install_search(sitecall, site)

        assert reason in find(sitecall)["reason"]


class TestConnections:
    def test_a_dead_server_a_timeout_and_a_bad_certificate_differ(self, sitecall, new_site,
                                                                  certificate):
        slow, secure = new_site(), new_site(certificate=certificate)
        slow.route("/api", slow.never_answer)
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            dead = f"http://127.0.0.1:{unused.getsockname()[1]}"
            sitecall.install("shop", operation("dead", dead + "/api"),
                             operation("slow", slow.url + "/api"),
                             operation("secure", secure.url + "/api"))
            assert "running" in sitecall.fails("call", "shop", "dead")["next"]

        assert "--timeout" in sitecall.fails("call", "shop", "slow", "--timeout", 1)["next"]
        assert "SSL_CERT_FILE" in sitecall.fails("call", "shop", "secure")["next"]
        assert secure.requests == []

    @pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "CURL_CA_BUNDLE"])
    def test_trusts_a_named_authority(self, sitecall, new_site, certificate, variable):
        secure = new_site(certificate=certificate)
        secure.route("/api", {"items": ROWS})
        install_search(sitecall, secure)

        env = {"SSL_CERT_FILE": None, "CURL_CA_BUNDLE": None, variable: certificate.path}
        assert find(sitecall, env=env)["data"] == ROWS

    def test_goes_through_the_proxy_that_the_environment_names(self, sitecall, site, new_site):
        proxy = new_site()
        proxy.route("{address*}", {"items": ROWS})
        install_search(sitecall, site)

        assert find(sitecall, env={"http_proxy": proxy.url})["data"] == ROWS
        assert proxy.requests[0].target == site.url + "/api?q=badger"
        assert site.requests == []

    @pytest.mark.parametrize("scheme", ["http", "htp"])
    def test_a_bad_proxy_is_named_without_its_password(self, sitecall, site, new_site, scheme):
        dead = new_site()
        dead.close()
        install_search(sitecall, site)

        run = sitecall("call", "shop", "find", "q=badger", "-v",
                       env={"http_proxy": f"{scheme}://me:hunter2@127.0.0.1:{dead.port}"})

        assert run.code == 1 and "http_proxy" in run.stdout, run
        assert "hunter2" not in run.stdout + run.stderr

    def test_escapes_arrive_as_written_but_for_a_passwords(self, sitecall, site):
        site.route("/a", fixture.redirect("/b?sig=%2f%7e%"))
        site.route("/b", [{"n": 1}])
        address = site.url.replace("//", "//al:p%40ä@") + "/a?k=%2f%7e"
        sitecall.install("shop", operation("get", address))

        sitecall.ok("call", "shop", "get")

        assert [request.target for request in site.requests] == ["/a?k=%2f%7e", "/b?sig=%2f%7e%"]
        assert site.requests[0].headers["authorization"] == "Basic YWw6cEDDpA=="

    def test_an_event_stream_ends_when_it_goes_quiet(self, sitecall, site):
        def events():
            yield b'data: {"n":1}\n\ndata: {"n":2}\n\n'
            site.closing.wait()

        site.route("/api", fixture.Response(events(), content_type="text/event-stream"))
        install_search(sitecall, site, response={"extract": "[*].data.n"})

        assert find(sitecall)["data"] == [1, 2]

    def test_an_interrupt_ends_a_call_that_is_waiting(self, sitecall, site):
        site.route("/api", site.never_answer)
        install_search(sitecall, site)
        process = sitecall.start("call", "shop", "find", "q=a", "--timeout", 300)
        site.wait_for("/api")

        process.send_signal(signal.SIGINT)

        assert process.wait(timeout=60) == -signal.SIGINT

    def test_a_public_only_operation_never_reaches_loopback(self, sitecall, new_site, certificate):
        secure = new_site(certificate=certificate)
        op = operation("find", f"https://localhost:{secure.port}/api?q={{q}}", publicOnly=True)
        sitecall.install("shop", op)

        assert find(sitecall, env={"SSL_CERT_FILE": certificate.path})["class"] == "refused"
        assert secure.requests == []


class TestAnswersWithoutRows:
    def test_a_missing_list_is_input_while_the_example_answers(self, sitecall, site):
        site.route("/api", lambda request: {"items": ROWS} if request.query["q"] == "otter" else {})
        install_search(sitecall, site)

        assert find(sitecall)["class"] == "input"
        assert [request.query["q"] for request in site.requests] == ["badger", "badger", "otter"]

    def test_a_missing_list_is_drift_when_the_example_lacks_it_too(self, sitecall, site):
        site.route("/api", {"results": ROWS})
        install_search(sitecall, site)

        result = find(sitecall)

        assert (result["class"], result["nextCall"]["action"]) == ("drift", "heal")

    def test_a_consent_page_is_for_the_user_to_finish(self, sitecall, site):
        site.route("/api", fixture.redirect("/consent"))
        site.route("/consent", "<p>Accept all cookies?</p>")
        install_search(sitecall, site)

        result = find(sitecall)

        assert (result["class"], result["wall"]) == ("error", "consent")
        assert (result["retry"], result["nextCall"]["action"]) == ("after_fix", "login")

    def test_a_list_that_was_missing_only_once_is_ok(self, sitecall, site):
        answers = iter([{}, {"items": ROWS}])
        site.route("/api", lambda request: next(answers))
        install_search(sitecall, site)

        assert find(sitecall)["data"] == ROWS


class TestPaceAndRobots:
    @pytest.mark.parametrize("retry_after", [
        lambda: "120", lambda: formatdate(time.time() + 120, usegmt=True)], ids=["seconds", "date"])
    def test_a_limit_cools_the_site_down_for_every_process(self, sitecall, site, retry_after):
        site.route("/api", fixture.text("slow down", 429, {"Retry-After": retry_after()}))
        install_search(sitecall, site)

        limited, cooling = find(sitecall), find(sitecall)

        assert (limited["class"], limited["retry"]) == ("rate", "after_wait")
        assert (cooling["class"], cooling["cooling"]) == ("rate", True)
        assert 0 < cooling["retryAfterMs"] <= limited["retryAfterMs"] <= 120_000
        assert len(site.requests) == 1

        site.route("/api", {"items": ROWS})
        assert find(sitecall, "a", "--force")["ok"]
        assert find(sitecall)["ok"]

    def test_status_451_is_final(self, sitecall, site):
        site.route("/api", fixture.text("not here", 451))
        install_search(sitecall, site)

        result = sitecall.fails("call", "shop", "find", "q=a")

        assert (result["class"], result["retry"]) == ("blocked", "no")
        cooling = find(sitecall)
        assert (cooling["cooling"], cooling["nextCall"]["action"]) == (True, "retry")
        assert len(site.requests) == 1

    def test_a_spec_sets_its_own_pace(self, sitecall, site):
        site.route("/api", {"items": ROWS})
        sitecall.install("shop", operation("find", site.url + "/api?q={q}"),
                         pace={"minIntervalMs": 400, "perHour": 3})
        started = time.monotonic()

        calls = [sitecall.start("call", "shop", "find", "q=a") for _ in range(4)]
        results = [sitecall.finish(call).json for call in calls]

        assert sorted(result["class"] for result in results) == ["ok", "ok", "ok", "rate"]
        assert time.monotonic() - started >= 0.8
        assert len(site.requests) == 3

    def test_robots_txt_holds_on_every_hop(self, sitecall, site):
        site.route("/robots.txt", fixture.text("User-agent: sitecall\nDisallow: /private\n"))
        site.route("/api", fixture.redirect("/private/list"))
        install_search(sitecall, site, obeysRobots=True, headers={"user-agent": "Mozilla/5.0"})

        assert [find(sitecall)["class"] for _ in range(2)] == ["refused", "refused"]
        assert [request.path for request in site.requests] == ["/robots.txt", "/api", "/api"]
        assert all(request.headers["user-agent"].startswith("sitecall/")
                   for request in site.requests)
