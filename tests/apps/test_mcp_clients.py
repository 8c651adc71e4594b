"""The official TypeScript clients, driving the server against Gitea."""

import base64
import json
import subprocess
import threading
import urllib.request

import pytest

from harness import ROOT, operation
from harness.mcp import HANDSHAKE, MODERN, rows, validate

from .application import PASSWORD, USER
from .learner import Learner
from .tasks import GITEA_SIGN_IN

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


@pytest.mark.skipif(not (CLIENTS / "node_modules").exists(), reason="needs scripts/deps full")
def test_errands_from_a_front_page_take_5_calls_and_8_kb(sitecall, mediawiki, private_gitea):
    def api(method, path, body=None):
        login = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        with urllib.request.urlopen(urllib.request.Request(
                f"{private_gitea}/api/v1/repos/alice/field-notes/{path}",
                body and json.dumps(body).encode(), method=method, headers={
                    "Authorization": "Basic " + login, "Content-Type": "application/json"})) as got:
            return json.load(got)

    api("POST", "labels", {"name": "urgent", "color": "#ee0701"})
    for number in (3, 7, 9):
        api("POST", f"issues/{number}/labels", {"labels": ["urgent"]})
    for number in (3, 4, 7):
        api("PATCH", f"issues/{number}", {"state": "closed"})
    Learner(sitecall, "gitea", private_gitea).sign_in(*GITEA_SIGN_IN)

    session = subprocess.run(
        ["node", CLIENTS / "errands.js", mediawiki, private_gitea, sitecall.program, "mcp",
         "--allow-private", "--allow-writes", "--allow-session", "gitea", "--teach-writes", "gitea",
         "--job-after", "180"], env=sitecall.env, capture_output=True, text=True, timeout=600)

    assert session.returncode == 0, session.stderr
    errands = json.loads(session.stdout)
    spent = {name: (errand["calls"], errand["bytes"]) for name, errand in errands.items()}
    print(spent)
    assert all(calls <= 5 and size <= 8000 for calls, size in spent.values()), spent
    for name in ("otters", "ottersByPage"):
        otters = {row["title"] for row in rows(errands[name]["answer"])}
        assert len(otters) == 18 and all(title.startswith("Otter survey") for title in otters)
    assert [row["title"] for row in rows(errands["closed"]["answer"])
            if "urgent" in row.values()] == ["Badger survey 07", "Badger survey 03"]
    assert [issue["title"] for issue in api("GET", "issues?limit=2")] == ["Fence down",
                                                                          "Red kite survey 60"]
