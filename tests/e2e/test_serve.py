"""`sitecall serve`: its paths, who may use them, and what it does under strain."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import threading
from pathlib import Path

import pytest

import fixture
from harness import ROOT, operation
from harness.mcp import HANDSHAKE, MODERN, validate
from harness.processes import browser_processes, descendants, needs, until
from harness.program import QUICKEST_BROWSER

CLIENTS = ROOT / "tests/clients"
LAMP = {"args": {"q": "lamp"}}
LAMPS = [{"id": 1, "name": "lamp 1"}, {"id": 2, "name": "lamp 2"}]
MARKUP = '<img src=x onerror="alert(1)"> [a](b) */'


def find(request):
    page, word = int(request.query["page"]), request.query["q"]
    if word == "down" or (word == "breaks" and page == 2):
        return fixture.text("sorry", 500)
    numbers = [2 * page - 1, 2 * page] if page <= 3 else []
    return {"rows": [{"id": number, "name": f"{word} {number}"} for number in numbers]}


@pytest.fixture
def shop(sitecall, site):
    """The site with `shop` and `vault` installed. /wait answers once `released` is set."""
    site.released = threading.Event()
    site.route("/find", find)
    site.route("/gold", [{"bar": "bullion " * 40}] * 3)
    site.route("/wait", lambda request: {"released": site.released.wait(120)})
    site.route("POST /buy", {"bought": True})
    sitecall.install(
        "shop",
        operation("find", site.url + "/find?q={q}&page={page}", {"q": "rug", "page": "1"},
                  params=[{"name": "q", "example": "rug", "description": MARKUP},
                          {"name": "page", "type": "number", "default": 1}],
                  description=MARKUP, paging={"param": "page"},
                  response={"extract": "rows", "pick": ["id", "name"],
                            "shape": {"rows": "array", "rows[]": "object", "rows[].id": "number",
                                      "rows[].name": "string"}}),
        operation("wait", site.url + "/wait"),
        operation("buy", site.url + "/buy", method="POST", readOnly=False),
        operation("order", site.url + "/wait", method="POST", readOnly=False))
    sitecall.install("vault", operation("gold", site.url + "/gold"))
    yield site
    site.released.set()


def test_the_rest_paths(serve, sitecall, shop):
    server = serve()
    assert server.url.startswith("http://127.0.0.1:") and server.facts["mcp"] == server.url + "/mcp"
    assert stat.S_IMODE(os.stat(server.facts["tokenFile"]).st_mode) == 0o600
    assert server.get("/v1/health", token=None).json["ok"]
    assert server.post("/v1/call/shop/find", LAMP).json["data"] == LAMPS
    assert server.post("/v1/call/shop/find", {**LAMP, "view": {"fields": ["id"]}, "maxTier": 1}
                       ).json["data"] == [{"id": 1}, {"id": 2}]
    assert server.get("/v1/sites").json["sites"][0]["name"] == "shop"
    assert server.get("/v1/sites/vault").json["operations"][0]["name"] == "gold"
    assert server.get("/v1/find?q=vault+gold").json["matches"][0]["name"] == "vault"

    batch = server.post("/v1/batch", {"concurrency": 2, "calls": [
        {"id": "a", "site": "shop", "op": "find", **LAMP}, {"site": "shop", "op": "buy"}]}).json
    assert [(each["id"], each["ok"]) for each in batch["results"]] == [("a", True), (2, False)]

    piece = server.post("/v1/call/vault/gold", {"view": {"maxChars": 400, "fields": ["bar"]}}).json
    assert len(piece["data"]) == len(server.follow(piece)["data"]) == 1

    failed = server.post("/v1/call/shop/find", {"args": {"q": "down"}})
    assert (failed.status, failed.json["class"]) == (200, "error")
    assert failed.json["nextRequest"] == {"method": "POST", "path": "/v1/call/shop/find",
                                          "body": {"args": {"q": "down"}}}

    sitecall.install("late", operation("gold", shop.url + "/gold"))
    assert server.post("/v1/call/late/gold").json["ok"], "a new spec needs no restart"
    assert serve().token == server.token


def test_bad_requests_are_refused_with_their_status(serve, shop):
    server = serve()
    call = "/v1/call/shop/find"
    for method, path, body, status in [
        ("POST", call, "{", 400), ("POST", call, [], 400), ("POST", call, b'{"\xff":1}', 400),
        ("POST", call, {}, 400), ("POST", call, {"q": "lamp"}, 400),
        ("POST", call, {**LAMP, "site": "vault"}, 400), ("POST", call + "?format=xml", LAMP, 400),
        *(("POST", call, {**LAMP, key: True}, 400) for key in ("allowWrites", "force", "curl")),
        ("POST", "/v1/call/shop/absent", {}, 404), ("POST", "/v1/call/absent/find", {}, 404),
        ("POST", "/v1/write/shop/buy", {}, 404), ("GET", "/v1/jobs/j0", None, 404),
        ("GET", "/v1/sites/../sites", None, 404), ("GET", call, None, 405),
        ("GET", "/mcp", None, 405), ("POST", call, " " * (5 << 20), 413),
        ("POST", call, iter([b" " * (1 << 20)] * 5), 413),
    ]:
        answer = server.request(method, path, body)
        assert (answer.status, answer.json["ok"]) == (status, False), (path, answer)
        assert answer.json["reason"] and answer.json["next"]
    assert server.get("/v1/health", Padding="x" * 40000).status == 431
    with server.begin(call, length=1 << 40) as link:
        assert link.recv(100).startswith(b"HTTP/1.1 413")
    assert server.post("/v1/call/shop/buy").json["class"] == "refused"
    assert shop.requests == []


def test_no_stranger_gets_data(serve, sitecall, shop):
    server = serve("--allow-writes", "--cors", "https://app.example/")
    limited = sitecall.ok("token", "add", "limited", "--sites", "shop")["token"]
    revoked = sitecall.ok("token", "add", "revoked")["token"]
    assert server.get("/v1/sites", token=revoked).status == 200
    sitecall.ok("token", "revoke", "revoked")
    kept = server.post("/v1/call/vault/gold", {"view": {"maxChars": 400}}).json["resultId"]
    shop.requests.clear()
    gold = {"site": "vault", "op": "gold"}

    def tool(name, arguments):
        return "POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call",
                                "params": {"name": name, "arguments": arguments}}

    requests = [
        ("POST", "/v1/call/vault/gold", {}), ("POST", "/v1/call/VAULT/gold?format=csv", {}),
        ("POST", "/v1/write/vault/gold", {}), ("POST", "/v1/batch", {"calls": [gold]}),
        ("POST", "/v1/batch", {"calls": [gold, gold], "concurrency": 2}),
        ("POST", "/v1/learn", {"url": shop.url + "/gold"}),
        *(("GET", path, None) for path in (
            "/v1/sites", "/v1/sites/vault", "/v1/find?q=gold", "/v1/status", "/v1/activity/vault",
            f"/v1/results/{kept}", "/openapi.json", "/metrics")),
        tool("call_operation", gold), tool("call_batch", {"items": [gold]}),
        tool("list_sites", {}), tool("site_status", {}), tool("get_result", {"resultId": kept}),
        tool("read_page", {"url": shop.url + "/gold"})]
    strangers = [
        (401, {"token": None}), (401, {"token": server.token[:-1]}), (401, {"token": revoked}),
        (403, {"Host": "rebound.example"}), (403, {"Host": "127.0.0.1.rebound.example"}),
        (403, {"Host": "rebound.example@localhost"}), (403, {"Origin": "null"}),
        (403, {"Origin": "https://stranger.example"}), (403, {"Origin": "http://127.0.0.1:1"}),
        (None, {"token": limited})]
    for status, options in strangers:
        for request in requests:
            answer = server.request(*request, **options)
            assert status in (None, answer.status), (options, request)
            assert "bullion" not in answer.text
            assert "vault" not in answer.text or "vault" in str(request), (request, answer)
    assert shop.requests == []

    assert server.post("/v1/call/shop/find", LAMP, token=limited).json["data"] == LAMPS
    assert server.get("/v1/sites", Origin=server.url).status == 200
    preflight = server.request("OPTIONS", "/mcp", token=None, Origin="https://app.example",
                               Access_Control_Request_Headers="authorization")
    assert preflight.headers["Access-Control-Allow-Origin"] == "https://app.example"
    assert [each["name"] for each in sitecall.ok("token", "list")["tokens"]] == ["limited"]
    assert limited.encode() not in sitecall.stored_bytes()


def test_flags_and_tokens_limit_what_can_be_done(serve, sitecall, shop):
    token = "a token from the environment"
    narrow = serve("--sites", "shop", "--allow-writes", env={"SITECALL_TOKEN": token})
    wide = sitecall.ok("token", "add", "wide", "--sites", "shop,vault", "--read-only")["token"]
    for each in (token, wide):
        assert narrow.post("/v1/call/vault/gold", token=each).status == 403
        listed = narrow.get("/v1/sites", token=each).json["sites"]
        assert [site["name"] for site in listed] == ["shop"]
    assert narrow.post("/v1/learn", {"url": shop.url}).status == 404
    assert narrow.post("/v1/write/shop/buy", token=wide).status == 403
    assert "error" in narrow.tool("call_write_operation", {"site": "shop", "op": "buy"},
                                  token=wide).json
    assert serve("--no-learn").post("/v1/learn", {"url": shop.url}).status == 404
    assert serve().post("/v1/learn", {"url": shop.url + "/gold"}).json["class"] == "refused"
    assert shop.requests == []

    assert narrow.post("/v1/write/shop/buy").json["ok"]
    assert narrow.post("/v1/write/shop/buy").json["class"] == "duplicate"
    assert len(shop.received("/buy")) == 1
    assert "shorter" in sitecall.fails("serve", env={"SITECALL_TOKEN": "x"})["reason"]
    assert "cannot listen" in sitecall.fails("serve", "--port", narrow.port)["reason"]


def test_rows_stream_and_a_broken_list_does_not_look_whole(serve, shop):
    server = serve()

    def rows(word, form="jsonl", **more):
        return server.post(f"/v1/call/shop/find?format={form}",
                           {"args": {"q": word}, "all": True, **more})

    whole = rows("lamp")
    assert whole.whole and [json.loads(line)["id"] for line in whole.text.splitlines()] == [
        1, 2, 3, 4, 5, 6]
    assert rows("=lamp", "csv", limit=1).text.splitlines() == ["id,name", "1,'=lamp 1"]
    assert rows("lamp", limit=3).whole and rows("lamp", maxPages=1).whole
    one_page = server.post("/v1/call/vault/gold", {"all": True}, Accept="application/x-ndjson")
    assert len(one_page.text.splitlines()) == 3

    broken = rows("breaks")
    *given, failure = map(json.loads, broken.text.splitlines())
    assert not broken.whole
    assert (len(given), failure["class"], failure["nextPage"]) == (2, "error", 2)
    assert not rows("breaks", "csv").whole
    assert (rows("down", "csv").status, rows("down", "csv").json["ok"]) == (502, False)


def test_a_slow_call_becomes_its_callers_job_and_a_full_server_says_so(serve, sitecall, shop):
    server = serve("--job-after", 1, "--max-concurrent", 1)
    other = sitecall.ok("token", "add", "other")["token"]

    pending = server.post("/v1/call/shop/wait").json
    full = server.post("/v1/call/shop/find", LAMP)

    assert pending["class"] == "pending"
    assert (full.status, full.headers["Retry-After"]) == (429, "1")
    assert server.get(pending["nextRequest"]["path"], token=other).status == 404
    shop.released.set()
    assert until(lambda: server.follow(pending).get("data"), "it ends") == {"released": True}
    assert len(shop.requests) == 1


def test_slow_and_vanished_clients_hold_no_worker(serve, shop):
    server = serve("--allow-writes")
    with server.begin("/v1/call/shop/find", "{", length=100):
        with server.begin("/v1/call/shop/wait"), server.begin("/v1/write/shop/order"):
            shop.wait_for("/wait", 2)
        until(lambda: server.metric("sitecall_calls_in_progress") == 1, "the read is stopped")
    shop.released.set()

    until(lambda: server.metric('sitecall_calls_total{site="shop",op="order",class="ok",tier="1"}'),
          "the write is finished")


def test_connections_past_the_limit_are_told_so(serve):
    server = serve()
    idle = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(800)]
    assert server.get("/v1/health").status == 429
    for link in idle:
        link.close()
    until(lambda: server.get("/v1/health").status == 200, "there is room")


def test_a_killed_worker_fails_one_call(serve, shop):
    server = serve()
    with server.begin("/v1/call/shop/wait") as link:
        shop.wait_for("/wait")
        [worker] = descendants(server.process.pid)
        os.kill(worker, signal.SIGKILL)
        assert b"the worker process ended" in link.makefile("rb").read()
    assert server.post("/v1/call/shop/find", LAMP).json["data"] == LAMPS


def test_a_stop_finishes_calls_and_the_log_has_no_arguments(serve, shop):
    server = serve()
    server.post("/v1/call/shop/find?maxTier=1", LAMP)
    server.get("/lamp/" + server.token)
    server.post("/v1/call/lamp/lamp")
    assert server.metric('sitecall_calls_total{site="shop",op="find",class="ok",tier="1"}') == 1
    assert "lamp" not in server.get("/metrics").text

    def refuses_connections():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port)) != 0

    with server.begin("/v1/call/shop/wait") as link:
        shop.wait_for("/wait")
        workers = descendants(server.process.pid)
        server.process.send_signal(signal.SIGTERM)
        until(refuses_connections, "it stops listening")
        shop.released.set()
        assert b'"released":true' in link.makefile("rb").read().replace(b" ", b"")
    log = server.stop(signalled=True)

    lines = [json.loads(line) for line in log.splitlines()]
    assert [line["status"] for line in lines] == [200, 404, 404, 200, 200, 200]
    assert (lines[0]["route"], lines[0]["op"]) == ("/v1/call/{site}/{op}", "find")
    assert "lamp" not in log and server.token not in log
    assert not any(Path(f"/proc/{worker}").exists() for worker in workers)


def test_openapi_types_each_operation_and_keeps_text_as_text(serve, shop):
    document = serve().get("/openapi.json").json
    described = document["paths"]["/v1/call/shop/find"]["post"]
    body = described["requestBody"]["content"]["application/json"]["schema"]

    assert described["operationId"] == "shop__find"
    assert body["properties"]["args"]["properties"]["page"]["type"] == "number"
    assert {"all", "view", "maxTier"} <= set(body["properties"]) and body["required"] == ["args"]
    assert document["components"]["schemas"]["shop__find_row"]["properties"] == {
        "id": {"type": ["number", "null"]}, "name": {"type": ["string", "null"]}}
    assert not any(piece in json.dumps(described) for piece in ("<img", "[a]", "*/"))
    assert not any("write" in path or "buy" in path for path in document["paths"])
    assert "/v1/write/shop/buy" in serve("--allow-writes").get("/openapi.json").json["paths"]


def test_mcp_over_http(serve, shop):
    server = serve()
    call = {"name": "call_operation", "arguments": {"site": "shop", "op": "find", **LAMP}}
    modern = {**call, "_meta": {"io.modelcontextprotocol/protocolVersion": MODERN,
                                "io.modelcontextprotocol/clientCapabilities": {}}}
    headers = {"MCP_Protocol_Version": MODERN, "Mcp_Method": "tools/call",
               "Mcp_Name": "call_operation"}

    assert server.rpc("initialize", {"protocolVersion": HANDSHAKE}
                      ).json["result"]["protocolVersion"] == HANDSHAKE
    assert server.post("/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"}
                       ).status == 202
    for revision, answer in [
            (HANDSHAKE, server.rpc("tools/call", call, MCP_Protocol_Version=HANDSHAKE)),
            (MODERN, server.rpc("tools/call", modern, **headers))]:
        validate(answer.json, revision, "tools/call")
        assert answer.json["result"]["structuredContent"]["ok"]
    for code, answer in [
            (-32020, server.rpc("tools/call", modern, **{**headers, "Mcp_Name": "list_sites"})),
            (-32022, server.rpc("ping", MCP_Protocol_Version="1999-01-01")),
            (-32700, server.post("/mcp", ""))]:
        assert (answer.status, answer.json["error"]["code"]) == (400, code)
    pings = [{"jsonrpc": "2.0", "id": number, "method": "ping"} for number in (1, 2)]
    assert [each["id"] for each in server.post("/mcp", pings).json] == [1, 2]

    events = server.rpc("tools/call", {
        "name": "call_batch", "arguments": {"items": [call["arguments"]]},
        "_meta": {"progressToken": 7}}, Accept="application/json, text/event-stream")
    *progress, last = [json.loads(line[6:]) for line in events.text.splitlines()
                       if line.startswith("data: ")]
    assert progress[0]["params"]["progressToken"] == 7 and "result" in last


def test_a_cancellation_stops_only_its_own_clients_request(serve, shop):
    server = serve()
    answers = []
    waiting = threading.Thread(target=lambda: answers.append(server.tool(
        "call_operation", {"site": "shop", "op": "wait"}, Mcp_Session_Id="mine")))
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    waiting.start()
    shop.wait_for("/wait")

    server.post("/mcp", cancel, Mcp_Session_Id="theirs")
    assert server.metric("sitecall_calls_in_progress") == 1 and not answers
    server.post("/mcp", cancel, Mcp_Session_Id="mine")
    waiting.join()
    assert answers[0].status == 202


@pytest.mark.slow
def test_calls_share_a_browser_and_nothing_in_it(serve, sitecall, site):
    site.route("/app", "<script>fetch('/api?left=' + localStorage.left);"
                       "localStorage.left = 1</script>")
    site.route("/api", lambda request: fixture.json(
        [{"left": request.query["left"], "cookies": request.cookies}],
        headers={"Set-Cookie": "a=1"}))
    for name in ("one", "two", "three"):
        sitecall.install(name, operation("rows", site.url + "/api", minTier=3,
                                         trigger={"url": site.url + "/app"}))
    server = serve()

    def call(name):
        result = server.post(f"/v1/call/{name}/rows").json
        assert (result["tier"], result["data"][0]["left"]) == (3, "undefined"), result
        return result["data"][0]["cookies"], sitecall.browser_profiles()

    first = call("one")
    assert call("two") == first == ({}, first[1]) and len(first[1]) == 1
    _, *browser = descendants(server.process.pid)
    os.killpg(os.getpgid(browser[0]), signal.SIGKILL)
    assert call("three")[1] != first[1], "a browser that died while idle fails no call"
    server.stop()
    until(lambda: not browser_processes(sitecall.home), "the browser is gone")


@pytest.mark.slow
@pytest.mark.skipif(not (CLIENTS / "node_modules/playwright-core").exists(),
                    reason="needs scripts/deps full")
def test_the_page_calls_shows_and_downloads_text_as_text(serve, sitecall, shop):
    needs(QUICKEST_BROWSER)
    server = serve()

    run = subprocess.run(["node", CLIENTS / "page.js", shutil.which(QUICKEST_BROWSER), server.url,
                          server.token, sitecall.folder], capture_output=True, text=True)

    assert run.returncode == 0, run.stderr
    seen = json.loads(run.stdout)
    word = "=<img src=x onerror=alert(1)>"
    assert "wrong" in seen["refusal"] and seen["failure"].startswith("error: ")
    assert seen["cells"] == [["id", "name"], *([str(n), f"{word} {n}"] for n in range(1, 7))]
    assert seen["csv"].splitlines()[:2] == ["\ufeffid,name", f"1,'{word} 1"]
    assert seen["legend"] == ["2 calls", "1 failure", "0 repairs"]
    assert (seen["description"], seen["images"], seen["faults"]) == (MARKUP, 0, [])
    assert set(seen["origins"]) == {server.url} and not seen["overflows"]
