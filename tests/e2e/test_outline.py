"""What someone who has only an address is shown: the outline, and the software that runs there."""

import json

from fixture import demo, html
from harness.mcp import rows

FORM = """<form method=post action=/new><label for=t>Title</label><input id=t name=t>
<select name=kind aria-label=Kind><option>Bug<option>Wish</select>
<input type=hidden name=token value=6b1f0c2e9d8a4f37><button>File it</button></form>"""
FORM_OUTLINE = {"method": "POST", "fields": {"Title": "text", "Kind": ["Bug", "Wish"]},
                "submit": "File it"}


def crowded_page(site):
    tags = "".join(f"<a href=/tags/{number}>Étiquette n° {number}</a> " for number in range(200))
    site.route("/crowded", demo.surveys_page(
        demo.SURVEYS, f"<p>{tags}</p><a role=button href=/account/settings>Settings</a>{FORM}"))
    return site.url + "/crowded"


def forge(site):
    site.route("/", "<title>Our code</title><footer>Powered by Gitea</footer>")
    site.route("/api/v1/version", {"version": "1.25.5"})


def test_a_crowded_page_is_outlined_in_2_kb_drawn_or_not(sitecall, site):
    for flags in [(), ("--max-tier", 1)]:
        run = sitecall("inspect", crowded_page(site), *flags)

        assert len(run.stdout.encode()) < 2000
        assert run.json["forms"] == [FORM_OUTLINE]
        assert run.json["links"]["Settings"] == "/account/settings"
        assert run.json["candidates"][0]["count"] == len(demo.SURVEYS)


def test_an_agent_outlines_a_page_and_gets_its_rows(mcp, sitecall, demo_site):
    server = mcp("--allow-private", "--max-tier", 1)

    outline = server.call("inspect_page", url=demo_site.url + "/search?q=heron")
    got = server.call("get_rows", url=outline["url"], limit=15, fields=["title"])

    assert outline["forms"] == [
        {"method": "GET", "fields": {"Species": "text"}, "submit": "Search"}]
    assert "title" in outline["lists"][0]["columns"] and "page=2" in outline["nextPage"]
    assert [row["title"] for row in rows(got)] == demo.titles_of("heron")[:15]
    assert got["complete"] is False and not list(sitecall.home.glob("sites/*"))


def test_software_is_recognised_at_its_port_and_pulled(sitecall, new_site):
    first, second = new_site(), new_site()
    forge(first)
    forge(second)

    found = sitecall.ok("search", f"127.0.0.1:{first.port}")
    assert [(each["name"], each["baseUrl"]) for each in found["matches"]] == [("gitea", first.url)]
    assert sitecall.ok("pull", first.url)["site"] == "gitea"
    assert sitecall.ok("search", second.url)["next"] == f"run `sitecall pull {second.url}`"
    assert sitecall.ok("pull", second.url + "/")["site"] == "gitea-2"
    assert sitecall.ok("call", "gitea-2/about")["data"] == {"version": "1.25.5"}


def test_a_page_that_only_names_a_program_is_not_taken_for_it(sitecall, site):
    site.route("/", "<h1>Transmission repairs</h1><p>Our code is on a Gitea somewhere.")

    assert "runs none of the programs" in sitecall.fails("pull", site.url)["reason"]
    assert {request.method for request in site.requests} == {"GET"}


def test_a_base_that_an_agent_pulled_stays_under_the_rule_for_its_addresses(mcp, site):
    forge(site)
    careful = mcp()

    assert careful.call("find_sites", query=site.url)["matches"] == []
    assert careful.call("list_operations", site=site.url)["class"] == "refused"
    assert site.requests == []

    trusting = mcp("--allow-private")
    following = trusting.call("find_sites", query=site.url)["nextCall"]
    assert "searchIssues" in json.dumps(trusting.call(following["tool"], **following["args"]))
    assert trusting.call("call_operation", site="gitea", op="about")["ok"]
    assert careful.call("call_operation", site="gitea", op="about")["class"] == "refused"


def test_an_agent_teaches_a_write_only_at_a_site_that_the_user_named(mcp, sitecall, site,
                                                                     other_host):
    for each in (site, other_host):
        each.route("GET /new", FORM)
        each.route("POST /new", {"id": 7})
    sitecall.ok("login", "desk", "--url", site.url, "--cookies", "-",
                stdin="sessionid=9f2c71d04be8")
    lesson = {"site": "desk", "op": "file", "write": True, "fill": {"Title": "Gate open"}}

    closed = mcp("--allow-private").call("learn_site", url=site.url + "/new", **lesson)
    assert closed["class"] == "refused" and "--teach-writes desk" in closed["next"]
    server = mcp("--allow-private", "--allow-writes", "--teach-writes", "desk")
    assert server.call("learn_site", url=other_host.url + "/new", **lesson)["class"] == "refused"
    assert not sitecall.spec_path("desk").exists()

    assert server.call("learn_site", url=site.url + "/new", **lesson)["readOnly"] is False
    server.call("call_write_operation", site="desk", op="file", args={"title": "Fence down"})
    assert [each.form["t"] for each in site.requests if each.method == "POST"] == ["Fence down"]


def test_a_public_read_that_was_learned_signed_in_needs_no_login(sitecall, site):
    alive = {"6b1f0c2e9d8a4f37"}

    def search(request):
        is_in = request.cookies.get("sessionid") in alive
        return html(demo.surveys_page(demo.find(request.query.get("q", "")), (
            "<a href=/logout>Sign out</a>" if is_in else "<a href=/login>Sign in</a>")))

    site.route("/", search)
    sitecall.ok("login", "notes", "--url", site.url, "--cookies", "-",
                stdin=f"sessionid={min(alive)}")
    sitecall.ok("learn", site.url + "/?q={q}", "notes/find", "q=heron", "q=otter", "--max-tier", 1)

    alive.clear()
    assert sitecall.fails("call", "notes/find", "q=badger")["class"] == "auth"
    sitecall.ok("logout", "notes")
    assert len(sitecall.ok("call", "notes/find", "q=badger")["data"]) == 12
