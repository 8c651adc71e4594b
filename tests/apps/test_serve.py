"""Public tools and clients against the HTTP server."""

import json
import subprocess

import pytest

from harness import ROOT, operation
from harness.processes import needs

CLIENTS = ROOT / "tests/clients"
PROGRAM = """
import createClient from "openapi-fetch";
import type { paths } from "./api.js";

const client = createClient<paths>({ baseUrl: URL, headers: { Authorization: TOKEN } });
const { data } = await client.POST("/v1/call/gitea/issues", { body: { args: { q: "badger" } } });
const titles: (string | null | undefined)[] | undefined = data?.data?.map((row) => row.title);
// @ts-expect-error: q is a string.
() => client.POST("/v1/call/gitea/issues", { body: { args: { q: 7 } } });
console.log(JSON.stringify(titles));
"""


@pytest.fixture
def server(serve, sitecall, gitea):
    sitecall.install("gitea", operation(
        "issues", gitea + "/alice/field-notes/issues?q={q}", {"q": "heron"},
        response={"format": "html", "html": {"items": "#issue-list .flex-item",
                                             "fields": {"title": ".issue-title"}}}))
    return serve("--allow-writes")


@pytest.mark.skipif(not (CLIENTS / "node_modules/openapi-fetch").exists(),
                    reason="needs scripts/deps full")
def test_a_client_generated_from_the_openapi_document_calls_gitea(server, tmp_path):
    program = tmp_path / "program.mts"
    program.write_text(PROGRAM.replace("URL", json.dumps(server.url))
                       .replace("TOKEN", json.dumps(f"Bearer {server.token}")))

    run = subprocess.run(["node", CLIENTS / "generated.js", server.url, server.token, program],
                         capture_output=True, text=True, timeout=300)

    assert run.returncode == 0, run.stdout + run.stderr
    titles = json.loads(run.stdout)
    assert len(titles) == 12 and "Badger survey 57" in titles


def test_promtool_accepts_the_metrics(server):
    needs("promtool")
    assert server.post("/v1/call/gitea/issues", {"args": {"q": "badger"}}).json["ok"]
    server.post('/v1/call/a"b/c')
    metrics = server.get("/metrics").text

    run = subprocess.run(["promtool", "check", "metrics"], input=metrics, capture_output=True,
                         text=True)

    assert run.returncode == 0, run.stdout + run.stderr
    assert 'sitecall_call_duration_seconds_count{site="gitea",op="issues"} 1' in metrics
