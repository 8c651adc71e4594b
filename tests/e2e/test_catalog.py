"""Exporting, and publishing to a real registry that another home searches and pulls from."""

import json

import pytest

import fixture
from harness import NO_BROWSER, operation
from harness.registry import version_hash

CANARY = "c4n4ry-5e55i0n-9f27d1"
ROWS = {"extract": "items", "pick": ["title"]}


def serve_search(site, path="/api/find"):
    site.route(path, lambda request: {"items": [{"title": request.query["q"] + " survey"}]})
    return operation("search", site.url + path + "?q={q}", {"q": "my private words"},
                     response=ROWS, description="Finds wildlife surveys")


@pytest.fixture
def team(new_registry, new_sitecall, site):
    """A team's registry that allows the site, and two homes that use it."""
    registry = new_registry("--team", "--allow-origin", site.url)
    homes = new_sitecall(), new_sitecall()
    for home in homes:
        home.env.update(SITECALL_REGISTRY=registry.url, SITECALL_TRUSTED_ORIGINS=site.url)
    return registry, *homes


def serve_app(site, query_id):
    """Serves a page that asks for its rows under an id that each release changes."""
    site.route("/", f"""<ul></ul><script>
        const operations = {{SurveySearch: {{queryId: "{query_id}"}}}};
        fetch(`/api/${{operations.SurveySearch.queryId}}/SurveySearch${{location.search}}`)
            .then(answer => answer.json())
            .then(found => document.querySelector("ul").textContent = found.items[0].title);
        </script>""")
    site.route("/api/{id}/SurveySearch", lambda request: (
        {"items": [{"title": f"{request.query['q']} survey {n}"} for n in (1, 2)]}
        if request.params["id"] == query_id else fixture.text("unknown query", 404)))


def test_a_heal_that_one_home_publishes_reaches_the_other(team, site):
    registry, a, b = team
    serve_app(site, "a81Bc29dE7f0Gh3iJk4L")
    a.ok("add", "surveys", "search", "--trigger", site.url + "/?q={q}", "--example", "q=heron",
         "--example2", "q=otter", "--extract", "items", "--pick", "title")

    preview = a.ok("publish", "surveys")
    assert registry.get("/v1/index").json == {"sites": []}
    assert "heron" not in json.dumps(preview)
    [first] = a.ok("publish", "surveys", "--yes")["versions"]
    [served] = registry.get("/v1/sites/surveys").json["operations"]
    assert (served["status"], served["operation"]) == ("live", preview["uploads"][0]["operation"])

    found = b.ok("search", "searching", "purple", "surveys")
    assert found["nextCall"] == {"tool": "list_operations", "args": {"site": "surveys"}}
    assert found["matches"][0]["unmatched"] == ["purple"]
    b.ok("pull", "surveys")
    call = ("call", "surveys", "search", "q=red kite", *NO_BROWSER)
    assert b.ok(*call)["data"][0] == {"title": "red kite survey 1"}

    serve_app(site, "Zz9Yy8Xx7Ww6Vv5Uu4Tt")
    assert a.ok("call", "surveys", "search", "q=badger")["healed"]
    [second] = a.ok("publish", "surveys", "--yes")["versions"]
    assert second["hash"] != first["hash"]
    site.requests.clear()
    recovered = b.ok(*call)

    assert recovered["heal"]["strategy"] == "registry"
    assert recovered["data"][0] == {"title": "red kite survey 1"}
    assert not site.received("/")
    assert b.operation("surveys", "search")["version"]["hash"] == second["hash"]
    assert b.spec("surveys")["shared"]["from"] == registry.url


def test_search_gives_the_registrys_evidence_and_the_local_apart(team, site):
    registry, a, _ = team
    a.install("surveys", serve_search(site), operation("members", site.url + "/members"))
    a.ok("publish", "surveys", "search", "--yes")
    a("verify", "surveys", *NO_BROWSER)

    [match] = a.ok("search", "wildlife zebras")["matches"]
    search, members = match["operations"]
    assert (search["matched"], members["matched"]) == (["wildlife"], [])
    assert (search["registry"]["status"], search["local"]["status"]) == ("live", "pass")
    assert search["registry"]["successRate"] == members["registry"]["status"] == "unknown"
    assert a.ok("search", site.url + "/any/page")["matches"][0]["name"] == "surveys"
    assert a.ok("search", "zebras")["nextCall"] == {"tool": "list_sites", "args": {}}

    registry.stop()
    alone = a.ok("search", "wildlife")
    assert alone["matches"][0]["name"] == "surveys" and "registry" in alone["registryError"]


def test_reports_are_opt_in_and_never_break_a_call(team, site):
    registry, a, b = team
    a.install("surveys", serve_search(site))
    a.ok("publish", "surveys", "--yes")
    b.ok("pull", "surveys")

    def confirmations():
        return registry.get("/v1/sites/surveys").json["operations"][0]["confirmations"]

    b.ok("call", "surveys", "search", "q=otter")
    assert confirmations() == 0
    b.ok("call", "surveys", "search", "q=otter", env={"SITECALL_REPORTS": "1"})
    assert confirmations() == 1
    b.ok("pull", "surveys", "--as", "again")
    registry.stop()
    b.ok("call", "again", "search", "q=otter", env={"SITECALL_REPORTS": "1"})


def test_pull_never_replaces_the_users_own(team, site, new_site):
    _, a, b = team
    a.install("surveys", serve_search(site), {**serve_search(site), "name": "other"})
    a.ok("publish", "surveys", "--yes")
    b.install("surveys", serve_search(site, "/mine"))

    assert b.ok("pull", "surveys")["kept"] == ["search"]
    assert "/mine" in b.operation("surveys", "search")["request"]["url"]
    assert "shared" in b.operation("surveys", "other")
    untrusting = {"SITECALL_TRUSTED_ORIGINS": None}
    b.ok("call", "surveys", "search", "q=otter", env=untrusting)
    assert b.fails("call", "surveys", "other", "q=otter", env=untrusting)["class"] == "refused"

    elsewhere = b.install("elsewhere", serve_search(new_site()))
    before = elsewhere.read_text()
    assert "belongs to" in b.fails("pull", "surveys", "--as", "elsewhere")["reason"]
    assert elsewhere.read_text() == before


def test_what_is_personal_needs_consent_wherever_it_stands(team, site):
    _, a, _ = team
    mail = "alice@example.org"
    steps = [{"action": "click", "selector": f"[title='{mail}']"}]
    a.install("surveys", {**serve_search(site), "description": f"For {mail}",
                          "trigger": {"url": site.url + "/?q={q}", "steps": steps},
                          "checks": [{"args": {"q": mail}, "expect": "result"}]})
    (a.home / "sites/surveys.md").write_text(f"Ask {mail}.")
    a.ok("verify", "surveys")

    assert sorted(a.ok("publish", "surveys")["consent"]) == [
        f"{place} holds an e-mail address" for place in
        ('search: "checks"', 'search: "description"', 'search: "trigger"',
         "the site: its notes' text")]


def test_a_spec_moves_to_another_base(team, site, new_site):
    _, a, b = team
    a.install("surveys", operation("get", site.url + "/items/{id}", {"id": "7"},
                                   headers={"referer": site.url + "/items"}))
    site.route("/items/7", {"id": 7})
    a.ok("publish", "surveys", "--yes")
    mine = new_site()
    mine.route("/apps/surveys/items/8", {"id": 8})
    b.env.pop("SITECALL_TRUSTED_ORIGINS")

    assert "--base" in b.fails("pull", "surveys")["next"]
    b.ok("pull", "surveys", "--base", mine.url + "/apps/surveys/", "--as", "Mine")
    assert b.ok("call", "mine", "get", "id=8")["data"] == {"id": 8}
    assert mine.requests[0].headers["referer"] == mine.url + "/apps/surveys/items"
    assert b.operation("mine", "get")["match"]["path"] == "/apps/surveys/items/*"


def test_an_exported_spec_has_no_examples_and_sends_the_same(sitecall, new_sitecall, site):
    site.route("/{rest*}", {"items": []})
    body = '{"id":41,"text":"find my words"}'
    sitecall.install("shop", operation(
        "find", site.url + "/p/@me/pkg?q=my+words", method="POST", body=body, response=ROWS,
        params=[{"name": "name", "example": "@me/pkg"}, {"name": "q", "example": "my words"},
                {"name": "id", "type": "number", "example": 41}],
        slots=[{"param": "name", "at": ["path:1-2"]}, {"param": "q", "at": ["query:q"]},
               {"param": "id", "at": ["body", "json:/id"]},
               {"param": "q", "at": ["body", "json:/text"], "template": "find {q}"}],
        trigger={"url": site.url + "/p/{name}?q={q}"}, match={"path": "/p/**"}))
    exported = sitecall("export", "shop").stdout
    other = new_sitecall()
    other.ok("import", "-", stdin=exported)

    assert not any(text in json.dumps(json.loads(exported)["operations"]).replace(site.url, "")
                   for text in ("words", "pkg", "41"))
    for home in (sitecall, other):
        home.ok("call", "shop", "find", "name=@you/a", "q=red kite", "id=5")
    assert [(request.target, request.body) for request in site.requests] == [
        ("/p/@you/a?q=red+kite", b'{"id":5,"text":"find red kite"}')] * 2


def test_a_live_secret_never_leaves(team, site):
    registry, a, _ = team
    site.route("/login", fixture.json({}, headers={"Set-Cookie": f"sid={CANARY}"}))
    a.install("other", operation("login", site.url + "/login"))
    a.ok("call", "other", "login")
    hidden = "".join(f"%{byte:02x}" for byte in CANARY.encode())
    a.install("surveys", operation("search", f"{site.url}/api?x={hidden}"))

    for command in (("export", "surveys"), ("publish", "surveys"), ("publish", "surveys", "--yes")):
        run = a(*command)
        assert run.code == 1 and "cookie:sid" in run.json["reason"]
        assert CANARY not in run.stdout + run.stderr and hidden not in run.stdout
    assert registry.get("/v1/index").json == {"sites": []}


def test_a_written_credential_never_leaves_wherever_it_stands(sitecall, site, new_site):
    registry = new_site()
    sitecall.env["SITECALL_REGISTRY"] = registry.url
    url = site.url + "/api?q={q}"
    with_password = site.url.replace("//", f"//alice:{CANARY}@")
    goto = {"action": "goto", "value": f"/in#access_token={CANARY}"}
    keyed = site.url + "/api?api_key={key}"
    in_template = {"param": "q", "at": ["body"], "template": f'{{{{"token":"{CANARY}"}}}}'}

    for op, site_keys in [
        (operation("a", with_password + "/api", trigger={"url": site.url}), {"baseUrl": site.url}),
        (operation("a", url, trigger={"url": with_password}), {}),
        (operation("a", url), {"baseUrl": with_password}),
        (operation("a", url, trigger={"url": f"{url}&api_key={CANARY}"}), {}),
        (operation("a", url, trigger={"url": url, "steps": [goto]}), {}),
        (operation("a", url, headers={"referer": f"{site.url}/?token={CANARY}"}), {}),
        (operation("a", keyed, params=[{"name": "key", "default": CANARY}]), {}),
        (operation("a", keyed, {"key": CANARY}, params=[{"name": "key", "required": False}]), {}),
        (operation("a", url, method="POST", body="{}", readOnly=False, slots=[in_template]), {}),
    ]:
        sitecall.install("shop", op, **site_keys)
        for command in (("export", "shop"), ("publish", "shop", "--yes", "--consent")):
            run = sitecall(*command)
            assert run.json.get("class") == "refused", (command, op)
            assert CANARY not in run.stdout + run.stderr, (command, op)
    assert not registry.requests

    sitecall.install("shop", operation("a", url, trigger={"url": f"{url}&api_key={CANARY}"},
                                       public=["api_key"]))
    assert CANARY in sitecall("export", "shop").stdout


def test_a_registry_gets_its_password_and_no_more_of_a_url_than_the_host(sitecall, site, new_site):
    registry = new_site()
    op = operation("a", site.url + "/rows")
    registry.route("/v1/search", {"matches": []})
    registry.route("/v1/sites/shop", {"name": "shop", "baseUrl": site.url, "operations": [
        {"hash": version_hash("shop", op), "status": "live", "operation": op}]})
    sitecall.env.update(SITECALL_REGISTRY=registry.url.replace("//", f"//team:{CANARY}@"),
                        SITECALL_TRUSTED_ORIGINS=site.url)

    assert sitecall.ok("pull", "shop")["from"] == registry.url
    assert CANARY not in sitecall.spec_path("shop").read_text()
    assert CANARY not in sitecall("publish", "shop").stdout
    assert registry.requests[0].headers["authorization"].startswith("Basic ")

    sitecall.ok("search", "issues https://git.example/secret?token=1 wiki.example/private")
    assert registry.requests[-1].query["q"] == "issues git.example wiki.example"
    registry.route("/v1/search", fixture.text("down", 503))
    assert CANARY not in sitecall.ok("search", "shop")["registryError"]


def test_publishing_needs_passed_checks_consent_and_a_registry(team, site):
    registry, a, _ = team
    search = serve_search(site)
    a.install("surveys", {**search, "checks": [{"args": {"q": "otter"}, "expect": "result"}]})
    assert "sitecall verify surveys" in a.fails("publish", "surveys", "--yes")["reason"]

    search["request"]["url"] += "&from=alice%40example.org"
    a.install("surveys", {**search, "checks": [{"args": {"q": "otter"}, "expect": "result"}]})
    a.ok("verify", "surveys")
    assert a.ok("publish", "surveys")["consent"] == ["search: query:from holds an e-mail address"]
    assert "--consent" in a.fails("publish", "surveys", "--yes")["next"]
    assert "no registry" in a.fails("publish", "surveys", "--yes",
                                    env={"SITECALL_REGISTRY": None})["reason"]
    assert registry.get("/v1/index").json == {"sites": []}
    assert a.ok("publish", "surveys", "--yes", "--consent")["uploaded"]


def test_what_an_agent_made_is_published_only_with_consent(team, site):
    registry, a, _ = team
    a.install("surveys", {**serve_search(site), "madeByAgent": True})

    assert "an agent made it" in a.fails("publish", "surveys", "--yes")["reason"]
    assert registry.get("/v1/index").json == {"sites": []}
