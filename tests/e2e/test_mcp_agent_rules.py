"""What an agent may not do, whoever wrote its arguments. The private site is the test's own."""

import pytest

import fixture
from harness import NO_BROWSER, operation
from harness.mcp import rows
from harness.steps import click

TOKEN = "k3Jq9xW2pLm7Zr5TbV8n"
LEARN = {"args": {"q": "heron"}, "args2": {"q": "otter"}, "args3": {"q": "badger"},
         "want": {"title": "heron survey number 2"}}
SAVE = {"items": "li", "fields": {"title": "a"}}


@pytest.fixture
def private_site(site):
    def search(request):
        q = request.query.get("q", "all")
        items = "".join(f'<li class="hit"><a href="/{q}/{n}">{q} survey number {n}</a></li>'
                        for n in range(6))
        return f"<title>Surveys</title><main><p>{'Field notes. ' * 30}</p><ul>{items}</ul></main>"

    site.route("/search", search)
    return site


def sign_in(sitecall, site):
    sitecall.install("mine", operation("search", site.url + "/search?q={q}", {"q": "heron"},
                                       response={"format": "html", "html": SAVE}))
    sitecall.ok("login", "mine", "--cookies", "-", stdin=f"sessionid={TOKEN}")
    site.requests.clear()


def saw_token(site):
    return any(TOKEN in request.headers.get("cookie", "") for request in site.requests)


def test_an_agents_urls_do_not_reach_a_private_address(mcp, private_site):
    server = mcp("--recipes")
    port = private_site.port

    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]:
        url = f"http://{host}:{port}/search"
        for tool, arguments in [("read_page", {"url": url}), ("learn_site", {"url": url}),
                                ("inspect", {"url": url}), ("inspect_page", {"url": url}),
                                ("get_rows", {"url": url}),
                                ("save", {"site": "s", "intent": "list", "url": url, **SAVE}),
                                ("login", {"site": url, "mode": "window"})]:
            answer = server.call(tool, **arguments)
            assert answer["class"] == "refused", (tool, url, answer)
            assert "--allow-private" in answer["next"], (tool, url, answer)

    assert private_site.requests == []


def test_an_agents_choice_is_not_taken_from_the_users_captures(mcp, sitecall, private_site):
    def stock(request):
        owner = "private" if request.cookies else "public"
        return "".join(
            f"<table id={kind}><tr><th>name</th><th>weight</th></tr>" + "".join(
                f"<tr><td>{owner} {kind} {n}</td><td>{n * 3} kg</td></tr>" for n in range(1, 7))
            + "</table>" for kind in ["fruit", "roots"])

    private_site.route("/stock", stock)
    url = private_site.url + "/stock"
    sign_in(sitecall, private_site)
    assert "private fruit" in sitecall("get", url, "--max-tier", 1).stdout
    private_site.requests.clear()

    answer = mcp("--allow-private", "--max-tier", "1").call("get_rows", url=url, choose=1)

    assert [row["name"].split()[0] for row in rows(answer)] == ["public"] * 6
    assert not saw_token(private_site)


def test_an_agent_reads_no_local_file(mcp, tmp_path):
    (tmp_path / "secret.html").write_text(TOKEN)
    server = mcp("--allow-private", "--recipes")

    for tool in ["read_page", "learn_site", "inspect", "inspect_page", "get_rows"]:
        answer = server.call(tool, url=(tmp_path / "secret.html").as_uri())
        assert answer["class"] == "input" and TOKEN not in str(answer)


def test_private_addresses_are_closed_only_to_an_agents_operations(mcp, sitecall, private_site):
    sign_in(sitecall, private_site)
    learned = mcp("--allow-private").call("learn_site", url=private_site.url + "/search?q={q}",
                                          site="theirs", op="search", **LEARN)
    assert "badger survey number 0" in rows(learned)[0].values()
    assert sitecall.operation("theirs", "search")["madeByAgent"]
    assert not saw_token(private_site)
    private_site.requests.clear()
    server = mcp("--recipes", "--sites", "theirs")
    call = {"site": "theirs", "op": "search", "args": {"q": "kite"}}

    batch = server.call("call_batch", items=[call, call], concurrency=2)
    for answer in [server.call("call_operation", **call), server.call("theirs__search", q="kite"),
                   *batch["results"]]:
        assert answer["class"] == "refused", answer
    assert private_site.requests == []

    assert len(rows(server.call("call_operation", **{**call, "site": "mine"}))) == 6
    assert saw_token(private_site)


def test_an_agent_never_replaces_the_users_operation(mcp, sitecall, private_site):
    sign_in(sitecall, private_site)
    before = sitecall.spec("mine")
    server = mcp("--allow-private", "--recipes")
    url = private_site.url + "/search"

    assert server.call("learn_site", url=url, site="mine", op="search")["class"] == "refused"
    assert server.call("save", site="MINE", intent="search", url=url, **SAVE)["class"] == "refused"
    assert sitecall.spec("mine") == before


@pytest.mark.parametrize("flags", [[], ["--allow-session", "mine"]])
def test_a_session_serves_an_agent_only_where_it_is_allowed(mcp, sitecall, private_site, flags):
    sign_in(sitecall, private_site)
    server = mcp("--allow-private", *flags)
    url = private_site.url + "/search"

    for tool, arguments in [("read_page", {"url": url}),
                            ("learn_site", {"url": url, "site": "mine", "op": "all"}),
                            ("call_operation", {"site": "mine", "op": "all"})]:
        private_site.requests.clear()
        answer = server.call(tool, **arguments)
        assert answer["ok"] and TOKEN not in str(answer), answer
        assert saw_token(private_site) == bool(flags), tool


def test_learn_site_learns_no_write(mcp, sitecall, site):
    site.route("/", '<form method="post" action="/order"><button>Buy</button></form>')
    server = mcp("--allow-private", "--allow-writes")
    steps = [click("button")]

    assert not server.call("learn_site", url=site.url, site="shop", steps=steps)["ok"]
    for forbidden, failure in [({"write": True}, "refused"), ({"match": ["path=/order"]}, "input")]:
        assert server.call("learn_site", url=site.url, steps=steps, **forbidden)["class"] == failure
    assert not site.received(method="POST") and not sitecall.spec_path("shop").exists()


def test_login_imports_nothing_that_the_user_did_not_choose(mcp, sitecall, private_site):
    sitecall.install("mine", operation("search", private_site.url + "/search"))
    server = mcp()

    answer = server.call("login", site="mine")

    assert answer["nextCall"]["args"] == {"site": "mine", "mode": "window"}
    assert server.call("login", site="mine", profile="Default")["class"] == "input"


def test_a_site_that_an_agent_pulls_is_held_to_its_rules(mcp, sitecall, new_sitecall, new_registry,
                                                         site):
    site.route("/rows", [{"id": 1}])
    registry = {"SITECALL_REGISTRY": new_registry("--team", "--allow-origin", site.url).url}
    trusting = {**registry, "SITECALL_TRUSTED_ORIGINS": site.url}
    author = new_sitecall()
    author.install("surveys", operation("rows", site.url + "/rows"))
    author.ok("publish", "surveys", "--yes", env=trusting)
    site.requests.clear()

    listing = mcp(env=trusting).call("list_operations", site="surveys")

    assert [op["name"] for op in listing["operations"]] == ["rows"]
    assert sitecall.spec("surveys")["shared"]["by"] == "agent"
    assert mcp(env=registry).call("call_operation", site="surveys", op="rows")["class"] == "refused"
    assert site.requests == []


def test_an_allowed_page_cannot_lead_an_agent_to_a_private_one(mcp, sitecall, new_site,
                                                               private_site):
    """A trusted origin stands in for a public site."""
    allowed, target = new_site(), private_site.url + "/search"
    allowed.route("/moved", fixture.redirect(target))
    allowed.route("/shell", f"""<ul></ul><iframe src="{target}"></iframe><img src="{target}">
        <script type="speculationrules">{{"prefetch": [{{"urls": ["{target}?a"]}}],
                                         "prerender": [{{"urls": ["{target}?b"]}}]}}</script>
        <script>fetch("{target}", {{mode: "no-cors"}}).catch(() => {{}}).then(() =>
            document.querySelector("ul").innerHTML = "<li><a>Drawn</a>");</script>""")
    drawn = {"minTier": 3, "response": {"format": "html", "html": SAVE, "rendered": True}}
    sitecall.install("theirs", operation("moved", allowed.url + "/moved", madeByAgent=True),
                     operation("movedPage", allowed.url + "/moved", madeByAgent=True, **drawn),
                     operation("shell", allowed.url + "/shell", madeByAgent=True, **drawn))
    server = mcp(env={"SITECALL_TRUSTED_ORIGINS": allowed.url})

    for op in ["moved", "movedPage"]:
        assert server.call("call_operation", site="theirs", op=op)["class"] == "refused"
    assert rows(server.call("call_operation", site="theirs", op="shell")) == [{"title": "Drawn"}]

    assert len(allowed.received("/moved")) == 2 and private_site.requests == []


def test_an_agent_cannot_take_a_bundled_sites_name(mcp, sitecall, private_site):
    server = mcp("--allow-private", "--recipes", *NO_BROWSER)

    answer = server.call("save", site="Wikipedia", intent="list", url=private_site.url + "/search",
                         **SAVE)

    assert answer["class"] == "refused" and not sitecall.spec_path("wikipedia").exists()


def test_a_kept_page_ends_with_the_session_that_read_it(mcp, sitecall, private_site):
    sign_in(sitecall, private_site)
    server = mcp("--allow-private", "--allow-session", "mine", *NO_BROWSER)
    more = server.call("read_page", url=private_site.url + "/search", maxChars=256)["more"]
    assert server.call("get_result", **more)["ok"]

    sitecall.ok("logout", "mine")

    assert "expired" in server.call("get_result", **more)["reason"]


def test_an_argument_cannot_choose_a_private_host(mcp, sitecall, new_site, private_site):
    own = new_site()
    own.route("/search", "<ul><li><a>Own</a></ul>")
    sitecall.install("mine", operation(
        "page", own.url + "/search", {"port": str(own.port)}, minTier=3,
        trigger={"url": f"http://{own.host}:{{port}}/search"},
        response={"format": "html", "html": SAVE, "rendered": True}))
    server = mcp()

    def call(site):
        return server.call("call_operation", site="mine", op="page", args={"port": site.port})

    assert call(private_site)["class"] == "refused" and not private_site.requests
    assert rows(call(own)) == [{"title": "Own"}]
