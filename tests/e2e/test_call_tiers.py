"""Climbing to a browser when plain HTTP is turned away, and coming back down."""

import fixture
from fixture.walls import SELF_SOLVING_WALL, WALL
from harness import NO_BROWSER, operation

APP = """<ul></ul><script>
fetch("/api" + location.search).then(answer => answer.json()).then(rows => {
  document.querySelector("ul").innerHTML = rows.map(row => `<li>${row.title}</li>`).join("");
});
</script>"""


def rows(request):
    return [{"title": request.query["q"] + " survey"}]


def install(sitecall, site, **keys):
    site.route("/app", APP)
    sitecall.install("shop", operation("find", site.url + "/api?q={q}", {"q": "otter"},
                                       trigger={"url": site.url + "/app?q={q}"}, **keys))


def find(sitecall, *flags):
    return sitecall("call", "shop", "find", "q=badger", *flags).json


def tier_that_answers(sitecall, *flags):
    result = find(sitecall, *flags)
    assert result.get("data") == [{"title": "badger survey"}], result
    return result["tier"]


def only_browsers(request):
    return rows(request) if "sec-fetch-mode" in request.headers else fixture.html(WALL, 403)


def test_a_challenge_cookie_is_carried_back_to_tier_1(sitecall, site):
    install(sitecall, site)
    site.route("/app", lambda request: APP if request.cookies
               else fixture.html(SELF_SOLVING_WALL, 403))
    site.route("/api", lambda request: rows(request) if request.cookies
               else fixture.html(WALL, 403))

    assert tier_that_answers(sitecall) == 2
    site.requests.clear()
    assert tier_that_answers(sitecall) == 1
    assert [request.cookies for request in site.requests] == [{"cleared": "yes"}]


def test_the_tier_that_worked_is_remembered_until_a_lower_one_answers(sitecall, site):
    install(sitecall, site)
    site.route("/api", only_browsers)
    assert tier_that_answers(sitecall) == 2
    site.requests.clear()

    assert tier_that_answers(sitecall) == 2
    assert all("sec-fetch-mode" in request.headers for request in site.requests)

    no_browser = {"SITECALL_BROWSER": "/absent"}
    assert sitecall.fails("call", "shop", "find", "q=badger", env=no_browser)["class"] == "blocked"

    site.route("/api", rows)
    assert sitecall.ok("call", "shop", "find", "q=badger", env=no_browser)["tier"] == 1
    assert tier_that_answers(sitecall) == 1


def test_a_wall_against_false_browsers_is_passed_without_one(sitecall, site):
    install(sitecall, site, headers={"user-agent": "Mozilla/5.0 Chrome/140", "sec-ch-ua": "x"})
    site.route("/api", lambda request: fixture.html(WALL, 403)
               if "sec-ch-ua" in request.headers else rows(request))

    assert [tier_that_answers(sitecall, *NO_BROWSER) for _ in range(2)] == [1, 1]
    assert len(site.requests) == 3


def test_max_tier_1_starts_no_browser_and_no_cool_down(sitecall, site):
    install(sitecall, site)
    site.route("/api", only_browsers)

    find(sitecall, *NO_BROWSER)
    result = find(sitecall, *NO_BROWSER)

    assert result["class"] == "blocked" and "cooling" not in result
    assert result["nextCall"] == {"action": "raise_tier", "site": "shop", "op": "find", "tier": 2}
    assert [request.path for request in site.requests] == ["/api", "/api"]


def test_a_wall_at_every_tier_cools_the_site_down(sitecall, site):
    install(sitecall, site)
    site.route("/api", fixture.html(WALL, 403))

    result = find(sitecall)

    assert (result["class"], result["tier"], result["nextCall"]["mode"]) == ("blocked", 3, "window")
    assert find(sitecall)["cooling"] is True


def test_tier_3_takes_only_an_answer_to_these_arguments(sitecall, site):
    install(sitecall, site, minTier=3)
    site.route("/api", rows)
    assert tier_that_answers(sitecall) == 3
    site.route("/app", APP.replace("location.search", '"?q=heron"'))

    result = find(sitecall, "--no-heal")

    assert result["class"] == "drift" and "data" not in result


def test_rendered_rows_are_read_from_the_page(sitecall, site):
    recipe = {"format": "html", "rendered": True, "html": {"items": "li", "fields": {"title": ""}}}
    install(sitecall, site, minTier=3, response=recipe)
    site.route("/api", rows)

    assert tier_that_answers(sitecall) == 3
    assert find(sitecall, *NO_BROWSER)["nextCall"]["action"] == "raise_tier"


def test_the_site_sees_the_same_cookies_at_every_tier(sitecall, site):
    cookies = [("Set-Cookie", cookie) for cookie in (
        "plain=1", "strict=2; SameSite=Strict; HttpOnly", "__Host-s=3; Secure; Path=/",
        "elsewhere=4; Path=/other")]
    site.route("/api", lambda request: fixture.json(rows(request), headers=cookies))
    install(sitecall, site)
    tier_that_answers(sitecall)

    for tier in (1, 2, 3):
        install(sitecall, site, minTier=tier)
        assert tier_that_answers(sitecall) == tier
        assert site.received("/api")[-1].cookies == {"plain": "1", "strict": "2", "__Host-s": "3"}
