"""The official TypeScript clients, driving the server against Gitea."""

import json
import subprocess
import threading

import pytest

from harness import ROOT, operation
from harness.mcp import HANDSHAKE, MODERN, rows, validate

CLIENTS = ROOT / "tests/clients"
RECORDING_SERVER = 'tee -a asked | "$0" mcp --allow-private --job-after 1 | tee -a answered'


def messages(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.skipif(not (CLIENTS / "node_modules").exists(), reason="needs scripts/deps full")
@pytest.mark.parametrize("client, revision", [("sdk", HANDSHAKE), ("client", MODERN)])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_client_learns_calls_pages_and_collects_a_job(sitecall, serve, site, gitea, client,
                                                        revision, transport):
    released = threading.Event()
    site.route("/wait", lambda request: {"released": released.wait(120)})
    site.route("/release", lambda request: released.set() or "released")
    sitecall.install("slow", operation("wait", site.url + "/wait"))
    service = serve("--allow-private", "--job-after", 1) if transport == "http" else None
    server = ([service.facts["mcp"], service.token] if service else
              ["sh", "-c", RECORDING_SERVER, sitecall.program])

    session = subprocess.run(
        ["node", CLIENTS / "session.js", client, gitea + "/alice/field-notes/issues?q={q}",
         site.url + "/release", *server],
        env=sitecall.env, cwd=sitecall.folder, capture_output=True, text=True, timeout=300)

    assert session.returncode == 0, session.stderr
    seen = json.loads(session.stdout)
    issues = rows(seen["whole"])
    assert "learn_site" in seen["tools"] and seen["whole"]["tier"] == 1
    assert len(issues) == 12 and "Badger survey 57" in issues[0].values()
    assert len(seen["pieces"]) > 1
    assert [row for piece in seen["pieces"] for row in rows(piece)] == issues
    assert (seen["pending"]["class"], seen["collected"]["data"]) == ("pending", {"released": True})
    if service:
        assert seen["revision"] == revision
        return

    methods = {message.get("id"): message["method"]
               for message in messages(sitecall.folder / "asked")}
    assert ("initialize" in methods.values()) == (revision == HANDSHAKE)
    for message in messages(sitecall.folder / "answered"):
        validate(message, revision, methods.get(message.get("id")))
