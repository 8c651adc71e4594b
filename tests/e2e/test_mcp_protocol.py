"""The MCP server's wire: revisions, bad lines, and the list of tools."""

import json
import shlex

import pytest

from harness import operation, shared_data
from harness.mcp import HANDSHAKE, MODERN, validate

STANDARD_TOOLS = {"list_sites", "find_sites", "list_operations", "call_operation", "call_batch",
                  "get_job", "get_result", "site_status", "login", "learn_site", "read_page",
                  "get_rows", "inspect_page"}
MAX_LINE_BYTES = 8 << 20


def walk(schema):
    """Yields a JSON schema and every schema inside it."""
    yield schema
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from walk(inner)


def test_the_published_schemas_catch_a_wrong_message():
    shared_data("corpus/mcp")
    with pytest.raises(Exception, match="not valid"):
        validate({"jsonrpc": "2.0", "id": 1, "result": {"content": []}}, MODERN, "tools/call")


@pytest.mark.parametrize("asked, agreed, annotated, structured", [
    ("2024-11-05", "2024-11-05", False, False),
    ("2025-03-26", "2025-03-26", True, False),
    ("2025-06-18", "2025-06-18", True, True),
    (HANDSHAKE, HANDSHAKE, True, True),
    ("2031-01-01", HANDSHAKE, True, True),
])
def test_a_handshake_settles_the_revision(mcp, asked, agreed, annotated, structured):
    server = mcp(revision=None)

    assert server.initialize(asked)["protocolVersion"] == agreed
    assert ("annotations" in server.tools()["list_sites"]) == annotated
    result = server.request("tools/call", {"name": "list_sites"})["result"]
    assert json.loads(result["content"][0]["text"])["ok"]
    assert ("structuredContent" in result) == structured
    assert server.request("ping")["result"] == {}


def test_each_request_chooses_its_revision(mcp):
    server = mcp(revision=MODERN)

    discovered = server.request("server/discover")["result"]
    assert discovered["supportedVersions"][::4] == [MODERN, "2024-11-05"]
    server.revision = HANDSHAKE
    assert server.initialize(HANDSHAKE)["serverInfo"]["name"] == "sitecall"
    assert "resultType" not in server.request("tools/list")["result"]
    server.revision = MODERN
    assert server.request("tools/list")["result"]["resultType"] == "complete"
    assert server.call("list_sites")["ok"]


def test_an_unknown_revision_is_told_the_known_ones(mcp):
    server = mcp(revision=None)

    asked = server.send("tools/list", **{"io.modelcontextprotocol/protocolVersion": "1999-01-01"})

    error = server.receive(asked)["error"]
    assert (error["code"], error["data"]["requested"]) == (-32022, "1999-01-01")
    assert MODERN in error["data"]["supported"]


def test_a_bad_line_gets_its_error_and_the_server_goes_on(mcp):
    server = mcp()
    request = {"jsonrpc": "2.0", "id": "a"}
    for line, code, has_id in [
        (b'{"jsonrpc": "2.0", "id": 1, "method"', -32700, False),
        (b"\xff\x00\xfe", -32700, False),
        (b'{"jsonrpc": "2.0", "id": "\xff", "method": "ping"}', -32700, False),
        (b"[" * 100_000, -32700, False),
        (b'"' + b"x" * MAX_LINE_BYTES + b'"', -32600, False),
        (b"17", -32600, False),
        ([], -32600, False),
        ({**request, "id": None, "method": "ping"}, -32600, False),
        (request, -32600, True),
        ({"id": "a", "method": "ping"}, -32600, True),
        ({**request, "method": "resources/list"}, -32601, True),
        ({**request, "method": "tools/call", "params": []}, -32602, True),
        ({**request, "method": "tools/call", "params": {"name": "nothing"}}, -32602, True),
    ]:
        server.write(line)
        message = server.read()
        validate(message, HANDSHAKE)
        assert (message["error"]["code"], "id" in message) == (code, has_id), str(line)[:80]

    for unanswered in [b"", b" \r", {**request, "result": {}}, {"jsonrpc": "2.0", "method": "new"}]:
        server.write(unanswered)
    server.write(b'{"jsonrpc": "2.0", "id": 9007199254740993, "method": "ping"}\r')
    assert server.read() == {"jsonrpc": "2.0", "id": 9007199254740993, "result": {}}


def test_a_batch_of_messages_is_answered_in_the_revision_that_has_them(mcp):
    server = mcp(revision="2025-03-26")

    server.write([{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
                   "params": {"name": "list_sites"}},
                  {"jsonrpc": "2.0", "method": "notifications/initialized"},
                  {"jsonrpc": "2.0", "id": 2, "method": "ping"}])

    assert sorted(answer["id"] for answer in server.read() if "result" in answer) == [1, 2]


def test_requests_piped_in_are_answered_after_the_input_ends(sitecall):
    lines = [json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call",
                         "params": {"name": "list_sites"}}) for number in range(3)]

    run = sitecall("mcp", "-o", "json", stdin="\n".join(lines))

    assert run.code == 0
    assert sorted(message["id"] for message in run.json_lines) == [0, 1, 2]


def test_the_default_tools_are_few_and_plain(mcp):
    tools = mcp(revision=MODERN).tools()

    assert set(tools) == STANDARD_TOOLS
    with_writes = mcp("--allow-writes", revision=MODERN).tools()
    assert len(json.dumps(list(with_writes.values()), separators=(",", ":"))) < 8000
    assert {name for name, tool in tools.items() if not tool["annotations"]["readOnlyHint"]} == {
        "login", "learn_site"}


def test_flags_add_tools_whose_schemas_every_client_takes(mcp, sitecall, site):
    long_name = "find-" + "x" * 40
    sitecall.install("my.shop", operation(long_name + "1", site.url + "/a"),
                     operation(long_name + "2", site.url + "/b"),
                     operation("order", site.url + "/order", method="POST", readOnly=False))

    careful = mcp("--sites", "my.shop").tools()
    tools = mcp("--sites", "my.shop,my.shop", "--recipes", "--allow-writes").tools()

    assert len(careful) == len(STANDARD_TOOLS) + 2
    assert set(tools) - set(careful) == {"inspect", "save", "fetch", "list", "my_shop__order",
                                         "call_write_operation"}
    assert tools["my_shop__order"]["annotations"]["destructiveHint"]
    for name, tool in tools.items():
        assert len(name) <= 40
        for schema in walk(tool["inputSchema"]):
            assert "type" in schema and not {"oneOf", "anyOf", "allOf"} & set(schema), name
            assert schema["type"] != "array" or "items" in schema


def test_a_tool_that_is_off_says_how_to_turn_it_on(mcp):
    refusal = mcp().request("tools/call", {"name": "call_write_operation", "arguments": {}})

    assert "--allow-writes" in refusal["error"]["message"]


def test_an_unknown_site_stops_the_server_with_its_output_clean(sitecall):
    run = sitecall("mcp", "--sites", "nowhere")

    assert (run.code, run.stdout) == (1, "")
    assert "nowhere" in run.stderr


def test_print_config_repeats_the_options_for_six_clients(sitecall):
    clients = sitecall.ok("mcp", "--print-config", "--allow-writes", "--sites", "a,b",
                          "-o", "json")["clients"]
    texts = {client["client"]: client["text"] for client in clients}
    words = ["mcp", "--allow-writes", "--sites=a,b", f"--data-dir={sitecall.home}"]

    assert list(texts) == ["Claude Code", "Codex", "Gemini CLI", "VS Code", "Cursor",
                           "Claude Desktop"]
    assert shlex.split(texts["Codex"])[-5:] == [str(sitecall.program), *words]
    assert json.loads(texts["VS Code"]) == {"servers": {
        "sitecall": {"type": "stdio", "command": str(sitecall.program), "args": words}}}
    assert "Claude Desktop, in" in sitecall("mcp", "--print-config").stdout
