"""read: a page's main text, by HTTP where it is there and by the browser where it is not."""

import fixture
from harness import NO_BROWSER

STORY = "The otters came back to the weir this spring, after eleven years away. " * 4
ARTICLE = f"""<title>Otters return</title><nav><a href="/">Home</a></nav>
<main><h1>Otters return</h1><p>{STORY}</p><p>See the <a href="../map">map</a>.</p></main>
<footer>All rights reserved</footer><script>track()</script>"""
SCRIPTED = f"""<title>App</title><div id="root">Loading</div>
<script>root.innerHTML = "<p>{STORY}</p>"</script>"""


def test_text_in_the_servers_html_needs_no_browser(sitecall, site):
    site.route("GET /news/otters", ARTICLE)

    run = sitecall("read", "--url", site.url + "/news/otters",
                   env={"SITECALL_BROWSER": "/bin/false"})

    assert run.stdout == ("# Otters return\n(http: the text is in the server's HTML)\n\n"
                          f"Otters return\n\n{STORY.strip()}\n\nSee the map.\n")
    [request] = site.received("/news/otters")
    assert request.headers["user-agent"].startswith("sitecall/")


def test_markdown_keeps_links(sitecall, site):
    site.route("GET /news/otters", ARTICLE)

    run = sitecall("read", "--url", site.url + "/news/otters", "--format", "markdown")

    assert f"See the [map]({site.url}/map)." in run.stdout


def test_a_scripted_page_is_read_in_the_browser_and_that_is_remembered(sitecall, site):
    site.route("GET /post/{id}", SCRIPTED)

    first = sitecall.ok("read", "--url", site.url + "/post/1", "--format", "json")
    second = sitecall.ok("read", "--url", site.url + "/post/2", "--format", "json")

    assert (first["method"], first["title"], first["text"]) == ("browser", "App", STORY.strip())
    assert (second["method"], second["text"]) == ("browser", STORY.strip())
    assert (len(site.received("/post/1")), len(site.received("/post/2"))) == (2, 1)


def test_a_scripted_page_without_a_browser_is_a_failure(sitecall, site):
    site.route("GET /", SCRIPTED)

    failure = sitecall.fails("read", "--url", site.url, "--format", "json", *NO_BROWSER)

    assert "--max-tier 1" in failure["error"]["message"]


def test_a_short_page_without_scripts_needs_no_browser(sitecall, site):
    site.route("GET /", "<p>Closed on Mondays.</p>")

    result = sitecall.ok("read", "--url", site.url, "--format", "json")

    assert (result["method"], result["text"]) == ("http", "Closed on Mondays.")


def test_other_answers_come_back_as_they_are_if_they_are_text(sitecall, site):
    site.route("GET /notes", fixture.text("one\n  <b>two</b>\n"))
    site.route("GET /photo", fixture.Response(b"\x89PNG\0", headers={"Content-Type": "image/png"}))

    notes = sitecall.ok("read", "--url", site.url + "/notes", "--format", "json")
    photo = sitecall.fails("read", "--url", site.url + "/photo", "--format", "json")

    assert notes["text"] == "one\n  <b>two</b>\n"
    assert "image/png" in photo["error"]["message"]


def test_an_error_page_is_not_read(sitecall, site):
    site.route("GET /gone", fixture.html(ARTICLE, status=404))

    failure = sitecall.fails("read", "--url", site.url + "/gone", "--format", "json")

    assert "404" in failure["error"]["message"]
    assert (failure["error"]["code"], failure["class"]) == ("EXECUTION_FAILED", "input")


def test_robots_txt_is_obeyed_on_a_redirect(sitecall, site):
    site.route("GET /robots.txt", fixture.text("User-agent: *\nDisallow: /private"))
    site.route("GET /open", fixture.redirect("/private"))
    site.route("GET /private", ARTICLE)

    failure = sitecall.fails("read", "--url", site.url + "/open", "--format", "json")

    assert failure["error"]["code"] == "ROBOTS_DISALLOWED"
    assert site.received("/private") == []
