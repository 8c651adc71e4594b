"""The Python and Node clients, with a private server and with an address."""

import json
import subprocess
import sys

import pytest

import fixture
from harness import ROOT, operation
from harness.processes import command_lines, needs, until

LONG_ID = 2 ** 63 + 1
PYTHON = """
import json, sys
from sitecall import Failure, Sitecall

settings = json.loads(sys.argv[1])
client = Sitecall(**settings)
seen = {"call": client.call("shop", "find", {"q": "lämp"})["data"][0]["name"], "failures": [],
        "first": next(client.rows("shop", "find", {"q": "lamp"}))["name"],
        "ids": [str(row["id"]) for row in client.rows("shop", "find", {"q": "lamp"})],
        "write": client.write("shop", "buy")["ok"], "before": []}
for attempt in (lambda: client.call("shop", "find"), lambda: list(client.rows("shop", "absent")),
                lambda: seen["before"].extend(row["name"] for row in client.rows(
                    "shop", "find", {"q": "breaks"}))):
    try:
        attempt()
    except Failure as failure:
        seen["failures"].append([failure.class_, bool(failure.next),
                                 failure.result.get("nextPage")])
print(json.dumps(seen))
"""
NODE = """
import {Failure, Sitecall} from './index.js';

const client = new Sitecall(JSON.parse(process.argv[1]));
const seen = {call: (await client.call('shop', 'find', {q: 'lämp'})).data[0].name, failures: [],
              ids: [], write: (await client.write('shop', 'buy')).ok, before: []};
for await (const row of client.rows('shop', 'find', {q: 'lamp'})) { seen.first = row.name; break; }
for await (const row of client.rows('shop', 'find', {q: 'lamp'})) seen.ids.push(String(row.id));
const drain = async rows => { for await (const row of rows) seen.before.push(row.name); };
for (const attempt of [() => client.call('shop', 'find'),
                       () => drain(client.rows('shop', 'absent')),
                       () => drain(client.rows('shop', 'find', {q: 'breaks'}))])
  await attempt().catch(failure => seen.failures.push(
    [failure instanceof Failure && failure.class, !!failure.next, failure.result.nextPage]));
console.log(JSON.stringify(seen));
"""
COMMANDS = {"python": [sys.executable, "-c", PYTHON],
            "node": ["node", "--input-type=module", "-e", NODE]}


def find(request):
    page, word = int(request.query["page"]), request.query["q"]
    if word == "breaks" and page == 2:
        return fixture.text("sorry", 500)
    return [{"id": LONG_ID + page, "name": f"{word} {page}"}] if page <= 3 else []


@pytest.mark.parametrize("language", COMMANDS)
@pytest.mark.parametrize("private", [True, False], ids=["private", "address"])
def test_a_client_calls_iterates_and_raises(sitecall, serve, site, language, private):
    needs(COMMANDS[language][0])
    site.route("/find", find)
    site.route("POST /buy", {"bought": True})
    sitecall.install(
        "shop", operation("find", site.url + "/find?q={q}&page={page}", {"q": "rug", "page": "1"},
                          params=[{"name": "q"}, {"name": "page", "type": "number", "default": 1}],
                          paging={"param": "page"}),
        operation("buy", site.url + "/buy", method="POST", readOnly=False))
    home = f"--data-dir={sitecall.home}"
    server = None if private else serve("--allow-writes")
    settings = ({"url": server.url, "token": server.token} if server else
                {"program": str(sitecall.program), "flags": ["--allow-writes", home]})

    run = subprocess.run([*COMMANDS[language], json.dumps(settings)], env=sitecall.env, text=True,
                         cwd=ROOT / "packages" / language, capture_output=True, timeout=120)

    assert (run.returncode, run.stderr) == (0, "")
    assert json.loads(run.stdout) == {
        "call": "lämp 1", "first": "lamp 1", "ids": [str(LONG_ID + page) for page in (1, 2, 3)],
        "write": True, "before": ["breaks 1"],
        "failures": [["input", True, None], ["input", True, None], ["error", True, 2]]}
    assert len(site.received("/buy")) == 1
    until(lambda: not any(home in line for line in command_lines()), "the private server ends")
