"""What sitecall meets away from loopback: busy pages, company networks, walls and limits."""

import gzip
import json
import subprocess

import pytest

import fixture
from fixture.company import mount_proxy
from fixture.demo import find, surveys_page, titles_of
from fixture.tls import make_signed_certificate
from harness import NO_BROWSER, ROOT, operation, titles
from harness.browsers import CHROMIUMS
from harness.processes import needs, running

THIRD_PARTIES = """
<script src="https://www.google.com/recaptcha/api.js?render=KEY"></script>
<iframe src="https://consent.test/ask" style="position:fixed;inset:0;width:100%;height:100%">
</iframe>
<script>setInterval(() => { new Image().src = `https://pixels.test/p/${Math.random()}` }, 400)
</script>
<script src="https://slow.test/tag.js"></script>"""
HOSTS = ("shop.test", "www.google.com", "consent.test", "pixels.test", "slow.test")
LIST = {"html": {"items": "li", "fields": {"title": ""}}}


@pytest.fixture
def company(sitecall, site, new_site, tmp_path):
    """Puts `site` behind HTTP/2, a private root and a proxy, as each of HOSTS."""
    needs("node")
    root, signed = make_signed_certificate(tmp_path, *HOSTS)
    with running(["node", ROOT / "tests/fixture/http2_front.js", signed.path, signed.key_path,
                  str(site.port)], sitecall.env, stdout=subprocess.PIPE) as front:
        proxy = mount_proxy(new_site(), int(front.stdout.readline()))
        sitecall.env.update(all_proxy=proxy, SSL_CERT_FILE=str(root), CURL_CA_BUNDLE="")
        yield


@pytest.mark.slow
def test_a_busy_site_is_learned_from_inside_a_company(sitecall, site, company):
    site.route("/search", lambda request: surveys_page(find(request.query["q"]), THIRD_PARTIES))
    site.route("/recaptcha/api.js", fixture.script("window.grecaptcha = {}"))
    site.route("/ask", "<h1>Cookies erlauben?</h1><button>Ja</button><button>Nein</button>")
    site.route("/p/{id}", fixture.Response(status=204))
    site.route("/tag.js", site.never_answer)

    learned = sitecall.ok("learn", "https://shop.test/search?q={q}", "--args", {"q": "heron"},
                          "--args2", {"q": "otter"})
    called = sitecall.ok("call", learned["site"], learned["op"], "q=badger", *NO_BROWSER)

    assert titles(called) == titles_of("badger")
    assert {request.headers["host"] for request in site.requests} == set(HOSTS)
    assert {request.headers["x-version"] for request in site.requests} == {"2.0"}
    assert not any(request.headers["proxy-authorization"] for request in site.requests)


@pytest.mark.slow
@pytest.mark.parametrize("browser", CHROMIUMS)
def test_the_browser_verifies_by_the_private_root(sitecall, site, company, browser):
    needs(browser)
    sitecall.env["SITECALL_BROWSER"] = browser
    site.route("/", "<ul><li>Lamp</ul>")
    for name in ("shop", "impostor"):
        sitecall.install(name, operation("list", f"https://{name}.test/", response=LIST, minTier=3))
    wrong_password = {"all_proxy": sitecall.env["all_proxy"].replace("word", "")}

    assert titles(sitecall.ok("call", "shop", "list")) == ["Lamp"]
    assert "not trusted" in sitecall.fails("call", "impostor", "list")["reason"]
    assert "the proxy wants" in sitecall.fails("call", "shop", "list", env=wrong_password)["reason"]


def test_a_root_that_is_only_in_the_systems_bundle_is_trusted(sitecall, new_site, certificate):
    bundle = "/etc/ssl/certs/ca-certificates.crt"
    inside = ["unshare", "-rm", "sh", "-c", f'mount --bind "$0" {bundle} && "$@"', certificate.path]
    needs("unshare")
    if subprocess.run([*inside, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace, and Debian's bundle of roots")
    site = new_site(certificate=certificate)
    site.route("/", "<ul><li>Lamp</ul>")
    sitecall.install("shop", operation("list", site.url + "/", response=LIST))

    run = subprocess.run([*inside, sitecall.program, "call", "shop", "list"], capture_output=True,
                         env={**sitecall.env, "SSL_CERT_FILE": bundle, "CURL_CA_BUNDLE": ""})

    assert titles(json.loads(run.stdout)) == ["Lamp"] and len(site.requests) == 1


@pytest.mark.slow
@pytest.mark.parametrize("browser", CHROMIUMS)
def test_the_browser_is_the_same_chrome_to_everyone(sitecall, site, browser):
    needs(browser)
    report = "fetch('/seen/NAME', {method: 'POST', body: navigator.userAgent})"
    site.route("/worker/{name}", lambda request: fixture.script(
        report.replace("NAME", request.params["name"])))
    site.route("/seen/{name}", {})
    site.route("/rows", lambda request: site.wait_for("/seen/service")
               and site.wait_for("/seen/shared") and find("otter"))
    page = """<ul></ul><script>
        navigator.serviceWorker.register('/worker/service'); new SharedWorker('/worker/shared');
        navigator.userAgentData
          .getHighEntropyValues(['fullVersionList', 'uaFullVersion', 'architecture'])
          .then(hints => fetch('/seen/hints', {method: 'POST', body: JSON.stringify(hints)}))
          .then(() => fetch('/rows')).then(answer => answer.json())
          .then(rows => document.querySelector('ul').innerHTML =
            rows.map(row => `<li>${row.title}`).join(''))</script>"""
    site.route("/", fixture.html(page, headers={
        "Accept-CH": "sec-ch-ua-full-version-list, sec-ch-ua-arch"}))

    sitecall.ok("add", "shop", "rows", "--trigger", site.url, "--match", "path=/rows",
                env={"SITECALL_BROWSER": browser})

    hints = site.received("/seen/hints")[0].json
    agents = {site.received(f"/seen/{name}")[0].body.decode() for name in ("service", "shared")}
    agents |= {request.headers["user-agent"] for request in site.requests}
    assert len(agents) == 1 and ".0.0.0 " in agents.pop()
    assert not [request.path for request in site.requests
                if "Headless" in f"{request.headers}{request.body}"]
    assert [each["brand"] for each in hints["brands"]] == [
        each["brand"] for each in hints["fullVersionList"]]
    assert site.received("/rows")[0].headers["sec-ch-ua-arch"]
    assert "sec-ch-ua-arch" not in sitecall.operation("shop", "rows")["request"]["headers"]


@pytest.mark.slow
def test_the_full_browser_opens_no_udp_port_for_webrtc(sitecall, site):
    needs("chromium")
    site.route("/found", lambda request: {"ports": request.json})
    site.route("/", """<script>const peer = new RTCPeerConnection(), found = [];
        peer.onicecandidate = ({candidate}) => candidate ? found.push(candidate.protocol)
          : fetch('/found', {method: 'POST', body: JSON.stringify(found)});
        peer.createDataChannel('a'); peer.setLocalDescription()</script>""")
    sitecall.install("shop", operation("ports", site.url + "/found", method="POST", minTier=3,
                                       trigger={"url": site.url}))

    assert sitecall.ok("call", "shop", "ports", env={"SITECALL_BROWSER": "chromium"})["data"] == {
        "ports": []}


def test_a_partitioned_cookie_is_replaced_and_not_doubled(sitecall, site):
    def page(request):
        cookie = f"pass={len(site.received('/'))}; Secure; SameSite=None; Partitioned; Path=/"
        return fixture.html("<ul><li>Lamp</ul><script src=/after.js></script>",
                            headers={"Set-Cookie": cookie})

    site.route("/", page)
    site.route("/after.js", fixture.script(""))
    sitecall.install("shop", operation("plain", site.url + "/", response=LIST),
                     operation("drawn", site.url + "/", minTier=3,
                               response={**LIST, "rendered": True}))

    for name in ("plain", "drawn", "drawn", "plain"):
        sitecall.ok("call", "shop", name)

    assert [request.headers["cookie"] for request in site.received("/")] == [
        None, "pass=1", "pass=2", "pass=3"]
    assert [request.headers["cookie"] for request in site.received("/after.js")] == [
        "pass=2", "pass=3"]


@pytest.mark.parametrize("tier", [2, 3])
def test_a_page_whose_gzip_ends_early_is_an_error_in_the_browser_too(sitecall, site, tier):
    packed = gzip.compress(f"<ul>{''.join(f'<li>{n * 7919}' for n in range(400))}</ul>".encode())
    site.route("/", fixture.html(packed[:len(packed) // 2], headers={"Content-Encoding": "gzip"}))
    sitecall.install("shop", operation("list", site.url + "/", response=LIST, minTier=tier))

    assert "cut short" in sitecall.fails("call", "shop", "list")["reason"]


def test_a_wall_that_answers_200_is_not_learned(sitecall, site):
    site.route("/", '<script id="anubis_challenge">null</script><ul><li>Eins<li>Zwei<li>Drei</ul>')

    assert sitecall.fails("learn", site.url, *NO_BROWSER)["class"] == "blocked"


def test_the_contact_is_in_the_user_agent_as_text(sitecall, site):
    site.route("/", "<ul><li>Lamp</ul>")
    sitecall.install("shop", operation("list", site.url + "/", response=LIST))

    sitecall.ok("call", "shop", "list", env={"SITECALL_CONTACT": "ada@shop.test)\nx: y"})

    assert site.requests[0].headers["user-agent"].endswith(" (ada@shop.test%29%0Ax: y)")


def test_a_spent_quota_is_waited_out_until_its_reset(sitecall, site):
    site.route("/", fixture.json({}, 403, {"X-RateLimit-Remaining": "0",
                                           "X-RateLimit-Reset": "3000"}))
    sitecall.install("shop", operation("list", site.url + "/"))

    first, second = (sitecall.fails("call", "shop", "list") for _ in range(2))

    assert (first["class"], first["retryAfterMs"]) == ("rate", 3_000_000)
    assert second["retryAfterMs"] > 2_000_000 and len(site.requests) == 1


def test_a_backoff_in_an_answer_holds_the_next_request(sitecall, site):
    site.route("/", {"items": [{"title": "Lamp"}], "quota_remaining": 9, "backoff": 900})
    sitecall.install("shop", operation("list", site.url + "/", response={"extract": "items"}),
                     pace={"minIntervalMs": 1})

    assert titles(sitecall.ok("call", "shop", "list")) == ["Lamp"]
    assert sitecall.fails("call", "shop", "list")["class"] == "rate"
    assert len(site.requests) == 1


def test_read_takes_an_international_host(sitecall, site):
    site.route("{address*}", "<h1>Bücher</h1><p>" + "Ein Satz über Bücher. " * 40)

    run = sitecall("read", "http://BÜCHER.test/ü", *NO_BROWSER, env={"http_proxy": site.url})

    assert "Ein Satz" in run.stdout
    assert site.requests[-1].target == "http://xn--bcher-kva.test/%C3%BC"


def test_a_snap_is_not_taken_for_a_browser(sitecall, site, tmp_path):
    wrapper = tmp_path / "chromium-browser"
    wrapper.write_text('#!/bin/sh\nexec /snap/bin/chromium "$@"\n')
    wrapper.chmod(0o755)
    (tmp_path / "snap").touch(0o755)
    (tmp_path / "chromium").symlink_to("snap")
    sitecall.install("shop", operation("list", site.url + "/", minTier=3))

    failed = sitecall.fails("call", "shop", "list",
                            env={"PATH": tmp_path, "SITECALL_BROWSER": None})

    assert "not as a snap" in failed["reason"]


@pytest.mark.slow
def test_the_browser_keeps_the_events_that_come_with_a_streams_headers(sitecall, site):
    def events():
        yield b"".join(b'data: {"n":%d}\n\n' % number for number in range(3))
        site.closing.wait()

    site.route("/", "<p>Shop")
    site.route("/events", lambda _: fixture.Response(events(), content_type="text/event-stream"))
    sitecall.install("shop", operation("list", site.url + "/events", minTier=2,
                                       trigger={"url": site.url},
                                       response={"extract": "[*].data.n"}))

    assert sitecall.ok("call", "shop", "list")["data"] == [0, 1, 2]
