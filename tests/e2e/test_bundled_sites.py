"""The bundled specs of public sites. None of these tests reaches the sites themselves."""

import json
import re
import shutil

import pytest

import fixture
from harness import NO_BROWSER, ROOT, operation

UNVERIFIED = "not verified on the live site"
SPECS = {path.stem: path for path in (ROOT / "specs/public").glob("*.json")}


@pytest.mark.parametrize("name", sorted(SPECS))
def test_the_spec_keeps_the_rules_and_builds_its_requests(name, sitecall):
    listing = sitecall.ok("ops", name)
    assert listing["notes"] and {op["note"] for op in listing["operations"]} == {UNVERIFIED}

    sitecall.ok("pull", name)
    for op in listing["operations"]:
        arguments = {param["name"]: param.get("example", "123") for param in op["params"]
                     if param["required"]}
        url = sitecall.ok("call", name, op["name"], "--json", arguments, "--dry")["request"]["url"]
        assert url.startswith("https://") and not re.search(r"%7B\w+%7D", url)
        for link in op.get("links", []):
            sitecall.ok("link", name, op["name"], "--from", link["from"],
                        "--to", "{op}.{arg}".format(**link["to"]))


def test_the_bundled_sites_are_found_wherever_the_program_is(sitecall, tmp_path):
    sitecall.program = shutil.copy(sitecall.program, tmp_path / "moved")

    assert [site["name"] for site in sitecall.ok("sites")["sites"]] == sorted(SPECS)
    for query, name in [("book ratings", "goodreads"), ("wiki history", "mediawiki"),
                        ("https://stackoverflow.com/questions/1", "stack-exchange")]:
        assert sitecall.ok("search", query)["matches"][0]["name"] == name
    assert "--base" in sitecall.fails("call", "mediawiki", "about")["next"]


def test_sites_and_ops_say_what_each_operation_was_tested_on(sitecall):
    tested = {site["name"]: site["tested"] for site in sitecall.ok("sites")["sites"]}

    for name, path in SPECS.items():
        assert list(tested[name]) == [op["name"]
                                      for op in json.loads(path.read_text())["operations"]]
    assert tested["steam"]["search"] == "a recorded answer (2026-03-15)"
    assert tested["steam"]["reviews"] == "a made-up answer, checked against public clients' code"
    assert tested["steam"] == {op["name"]: op["tested"]
                               for op in sitecall.ok("ops", "steam")["operations"]}
    assert "\n    tested on a recorded answer (2025-07-09): search, top\n" in sitecall(
        "sites", "-o", "table").stdout
    assert "\n  tested on a recorded answer (2026-08-19)\n" in sitecall(
        "ops", "amazon", "-o", "table").stdout


def test_a_passing_verify_removes_the_note_that_it_is_unverified(sitecall, site):
    site.route("/w/rest.php/v1/search/page", lambda request: {
        "pages": [{"title": "Heron", "key": "Heron"}] if request.query["q"] == "heron" else []})
    sitecall.ok("pull", "wikipedia", "--base", site.url)
    sitecall.write_spec({**sitecall.spec("wikipedia"), "pace": None})
    sitecall("verify", "wikipedia", *NO_BROWSER)

    assert {op["name"]: op.get("note") for op in sitecall.ok("ops", "wikipedia")["operations"]} == {
        "search": None, "summary": UNVERIFIED, "article": UNVERIFIED}


def test_a_site_of_the_users_inherits_nothing_from_a_bundled_one(sitecall, site):
    site.route("/api/search", fixture.json({}, 429))
    site.route("/rows", [{"id": 1}])
    sitecall.install("github", operation("search", site.url + "/api/search"))
    assert sitecall.fails("call", "github", "search")["class"] == "rate"
    # Without its spec, the cool-down is left as if a call to the bundled site had caused it.
    sitecall.spec_path("github").unlink()

    spec = {"name": "github", "baseUrl": site.url,
            "operations": [operation("rows", site.url + "/rows")]}
    sitecall.ok("import", "-", stdin=json.dumps(spec))

    listing = sitecall.ok("ops", "github")
    assert [op["name"] for op in listing["operations"]] == ["rows"] and "notes" not in listing
    assert sitecall.ok("call", "github", "rows")["data"] == [{"id": 1}]


def test_a_bundled_site_that_is_changed_keeps_its_notes(sitecall):
    notes = sitecall.ok("ops", "github")["notes"]

    sitecall.ok("link", "github", "issues", "--from", "author", "--to", "user.name")

    assert sitecall.spec_path("github").exists() and sitecall.ok("ops", "github")["notes"] == notes


def test_an_imported_spec_of_the_same_site_gets_no_bundled_notes(sitecall):
    spec = {"name": "github", "baseUrl": "https://github.com", "operations": []}

    sitecall.ok("import", "-", stdin=json.dumps(spec))

    assert "notes" not in sitecall.ok("ops", "github")
