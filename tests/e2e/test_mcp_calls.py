"""Calls over MCP: answers, next steps, batches, and the tools that flags add."""

import pytest

import fixture
from harness import NO_BROWSER, operation
from harness.mcp import MODERN, rows

ITEMS = [{"id": number, "title": f"Lamp number {number}", "url": f"https://shop.test/p/{number}"}
         for number in range(600)]


@pytest.fixture
def shop(sitecall, site):
    site.route("/find", lambda request: ITEMS[:int(request.query["count"])])
    site.route("/item/{id}", lambda request: ITEMS[int(request.params["id"])])
    site.route("POST /order", {"id": 1})
    sitecall.install(
        "shop",
        operation("find", site.url + "/find?count={count}",
                  params=[{"name": "count", "type": "number", "example": 3}],
                  response={"pick": ["id", "title", "url"]},
                  links=[{"from": "url", "to": {"op": "item", "arg": "id"},
                          "transform": "lastPathSegment"}]),
        operation("item", site.url + "/item/{id}", {"id": "1"}),
        operation("order", site.url + "/order", method="POST", body="{}", readOnly=False))
    return site


def test_an_agent_lists_calls_and_follows_a_link(mcp, sitecall, shop):
    (sitecall.home / "sites/shop.md").write_text("Counts are small.\n")
    server = mcp(revision=MODERN)

    assert "shop" in [site["name"] for site in server.call("list_sites")["sites"]]
    listing = server.call("list_operations", site="shop")
    find = listing["operations"][0]
    assert "Counts are small." in listing["notes"]
    assert find["inputSchema"] == sitecall.ok("ops", "shop", "find", "--schema")["params"]
    assert find["returns"] == ["id", "title", "url"] and find["links"]
    assert not shop.requests

    found = server.call("call_operation", site="shop", op="find", args='{"count": "5"}')
    assert found["data"]["columns"] == ["id", "title", "url"] and rows(found) == ITEMS[:5]
    follow = server.call("list_operations", site="shop",
                         prepare={"op": "find", "link": 0, "item": rows(found)[4]})["nextCall"]
    assert len(shop.requests) == 1
    assert server.call(follow["tool"], **follow["args"])["data"] == ITEMS[4]


def test_a_cut_answer_is_read_to_its_end_with_one_request(mcp, shop):
    server = mcp()

    answer = server.call("call_operation", site="shop", op="find", args={"count": 600})
    assert "get_result" in answer["next"]
    seen = rows(answer)
    while "more" in answer:
        answer = server.call("get_result", **answer["more"])
        seen += rows(answer)

    assert seen == ITEMS and len(shop.requests) == 1


def test_an_operation_as_a_tool_takes_its_arguments_directly(mcp, shop):
    server = mcp("--sites", "shop")

    assert server.tools()["shop__find"]["inputSchema"]["properties"]["count"]["type"] == "number"
    assert rows(server.call("shop__find", count="2")) == ITEMS[:2]


def test_failures_name_tools_as_their_next_step(mcp, shop):
    server = mcp(*NO_BROWSER)
    shop.route("/item/1", fixture.text("sign in", 401))
    shop.route("/item/2", fixture.text("down", 500))

    def failure(**arguments):
        answer = server.call("call_operation", **arguments)
        return answer["class"], answer["nextCall"].get("tool"), answer["nextCall"].get("args")

    assert failure(site="shop", op="find") == ("input", "list_operations", {"site": "shop"})
    assert failure(site="shop", op="item", args={"id": "1"}) == ("auth", "login", {"site": "shop"})
    retry = {"site": "shop", "op": "item", "args": {"id": "2"}}
    assert failure(**retry) == ("error", "call_operation", retry)
    wrong = server.call("call_operation", site="shop", op="find", arg={})
    assert 'did you mean "args"' in wrong["reason"] and "site, op, args, view" in wrong["next"]


def test_only_the_write_tool_writes(mcp, shop):
    careful, allowed = mcp(), mcp("--allow-writes")

    assert "--allow-writes" in careful.call("call_operation", site="shop", op="order")["next"]
    assert careful.call("call_operation", site="shop", op="order", allowWrites=True)["class"] == (
        "input")
    refused = allowed.call("call_operation", site="shop", op="order")
    assert (refused["class"], refused["write"], shop.requests) == ("refused", "not_sent", [])

    write = refused["nextCall"]
    assert allowed.call(write["tool"], **write["args"])["write"] == "accepted"
    duplicate = allowed.call(write["tool"], **write["args"])
    assert duplicate["class"] == "duplicate" and "--again" not in duplicate["next"]
    assert allowed.call(write["tool"], **write["args"], again=True)["ok"]
    assert len(shop.received("/order")) == 2


def test_a_batch_answers_each_read_alone(mcp, shop):
    shop.route("/item/2", fixture.text("down", 500))
    server = mcp()
    failing = {"site": "shop", "op": "item", "args": {"id": "2"}}

    answer = server.call("call_batch", concurrency=2, items=[
        {"id": "a", "site": "shop", "op": "find", "args": {"count": 5}}, failing, "nonsense",
        {"site": "shop", "op": "order"}])

    found, down, bad, write = answer["results"]
    assert not answer["ok"] and found["id"] == "a" and found["data"]["rows"]
    assert (down["nextCall"]["tool"], down["nextCall"]["args"]) == ("call_operation", failing)
    assert (bad["class"], write["class"], write["write"]) == ("input", "input", "not_sent")
    assert server.call("call_batch", items=[failing] * 21)["class"] == "input"


def test_progress_goes_to_the_request_that_asked(mcp, shop):
    server = mcp(revision=MODERN)
    items = [{"site": "shop", "op": "item", "args": {"id": str(number)}} for number in range(3)]

    server.call("call_batch", items=items)
    assert server.notifications == []
    server.finish(server.send("tools/call", {"name": "call_batch", "arguments": {"items": items}},
                              progressToken="p"))

    reports = [message["params"] for message in server.notifications]
    assert [report["progress"] for report in reports] == list(range(1, len(reports) + 1))
    assert {"progressToken": "p", "progress": 1, "message": "read 1 of 3"} in reports


def test_find_sites_leads_to_the_operations(mcp, shop):
    server = mcp()

    follow = server.call("find_sites", query="shop")["nextCall"]

    assert server.call(follow["tool"], **follow["args"])["site"] == "shop"
    assert 'did you mean "shop"' in server.call("list_operations", site="shpo")["reason"]


def test_status_gives_its_next_steps_as_tools(mcp, shop):
    shop.route("/item/1", fixture.text("sign in", 401))
    server = mcp(*NO_BROWSER)
    server.call("call_operation", site="shop", op="item", args={"id": "1"})

    [problem] = server.call("site_status", site="shop")["problems"]

    assert 'login {"site":"shop"}' in problem["next"]


def test_a_long_page_is_cut_and_kept(mcp, site):
    site.route("/", "<title>Long</title><main>" + "<p>Badgers dig setts.</p>" * 3000 + "</main>")
    server = mcp("--allow-private")

    page = server.call("read_page", url=site.url)

    assert page["title"] == "Long" and len(page["text"]) <= 20_000
    assert "Badgers dig setts." in server.call("get_result", **page["more"])["data"]


def test_a_running_server_sees_each_change_to_a_spec(mcp, sitecall, site):
    site.route("/{name}", lambda request: {"name": request.params["name"]})
    server = mcp()

    for name in ["one", "two", "one"]:
        path = sitecall.install("notes", operation("get", f"{site.url}/{name}"))
        assert server.call("call_operation", site="notes", op="get")["data"] == {"name": name}
    path.unlink()
    assert "no site" in server.call("call_operation", site="notes", op="get")["reason"]


def test_the_recipe_tools_inspect_save_fetch_and_list(mcp, demo_site):
    server = mcp("--allow-private", "--recipes", *NO_BROWSER)
    url = demo_site.url + "/search?q=heron"

    inspected = server.call("inspect", url=url, depth=1)
    [best] = inspected["candidates"]
    assert best["candidate"]["count"] == 10 and best["fields"] and "--items" in inspected["shell"]
    saved = server.call("save", site="notes", intent="search", url=url, query="heron",
                        skipSemanticVerification=True, items="li.survey", fields={"title": "a"})
    assert (saved["task"], saved["recipe"]) == ("notes/search", "http-html")
    fetched = server.call("fetch", site="notes", intent="search", query="kite", heal=False)
    assert fetched["items"][0] == {"title": "Red kite survey 10"} and "runId" not in fetched
    assert server.call("list")["tasks"] == ["notes/search"]

    missing = server.request("tools/call", {"name": "fetch",
                                            "arguments": {"site": "notes", "intent": "list"}})
    assert missing["result"]["isError"]
    assert missing["result"]["content"][0]["text"].startswith("NOT_TAUGHT: ")
    assert "run list to see what is saved, or save" in missing["result"]["content"][0]["text"]
