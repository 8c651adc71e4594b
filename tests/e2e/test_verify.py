"""What `verify` proves: assertions, the shown page, recordings and JUnit."""

from xml.etree import ElementTree

import pytest

import fixture
from harness import NO_BROWSER, operation

BIRDS = ["grey heron", "night heron", "red kite"]
ROW_ID = "a9Fk2LmQ7xR4tZ8vB1nC"
PAGE_TOKEN = "Zq8Lw3Xv7Rb2Nm5Kc9Td4Hy"
COOKIE = "s3Vb9Qw1Er7Ty5Ui2Op8As"


def find(request):
    hits = [{"name": name, "id": ROW_ID} for name in BIRDS if request.query["q"] in name]
    return fixture.json({"viewer": PAGE_TOKEN, "hits": hits},
                        headers={"set-cookie": f"session={COOKIE}"})


def find_operation(site, path="/find?q={q}", pick=("name", "id"), name="find"):
    return operation(name, site.url + path, {"q": "heron"},
                     response={"extract": "hits", "pick": list(pick)})


@pytest.fixture
def birds(sitecall, site):
    site.route("/find", find)
    sitecall.install("birds", find_operation(site))


def verify(sitecall, *flags):
    run = sitecall("verify", *flags, *NO_BROWSER)
    return run.code, run.json


def test_a_run_that_tests_nothing_is_no_pass(sitecall, new_sitecall, site, birds, tmp_path):
    other = new_sitecall()
    assert verify(other)[0] == 2 and verify(other)[1]["results"] == []

    (tmp_path / "birds.json").write_text(sitecall("export", "birds").stdout)
    other.ok("import", tmp_path / "birds.json")
    other.ok("check", "birds", "find", "--expect", "input")
    code, report = verify(other, "--strict")

    assert code == 1 and "nothing was tested" in report["reason"]
    assert site.requests == []


@pytest.mark.parametrize("assertion, reason", [
    (["--min-rows", "2", "--max-rows", "2", "--some", "name=grey heron", "--every", "name~{q}"],
     None),
    (["--min-rows", "3"], "at least 3 rows"), (["--max-rows", "1"], "at most 1 rows"),
    (["--some", "name~grey", "--some", "name~night"], "0 of 2 rows"),
    (["--every", "name~grey"], "1 of 2 rows")])
def test_a_check_asserts_values_and_counts(sitecall, birds, assertion, reason):
    sitecall.ok("check", "birds", "find", "q=heron", *assertion)
    code, report = verify(sitecall)

    assert code == (1 if reason else 0) and (reason or "") in report.get("reason", "")


def test_no_heal_leaves_the_spec(sitecall, site, birds):
    verify(sitecall)
    site.route("/find", lambda request: {"found": [
        {"name": name, "id": ROW_ID} for name in BIRDS if request.query["q"] in name]})
    before = sitecall.spec("birds")

    assert verify(sitecall, "--no-heal")[0] == 1 and sitecall.spec("birds") == before
    assert verify(sitecall)[0] == 0
    assert sitecall.operation("birds", "find")["response"]["extract"] == "found"


def test_a_recording_is_replayed_elsewhere_with_no_request(sitecall, new_sitecall, site, birds,
                                                           tmp_path):
    folder, spec = tmp_path / "recordings", tmp_path / "birds.json"
    sitecall.ok("check", "birds", "find", "q=kite", "--some", f"id={ROW_ID}")
    assert verify(sitecall, "--record", folder)[0] == 0
    text = (folder / "birds" / "find.json").read_text()
    assert "red kite" in text and PAGE_TOKEN not in text and COOKIE not in text

    spec.write_text(sitecall("export", "birds", "--keep-examples").stdout)
    other = new_sitecall()
    other.ok("import", spec, "--base", site.url + "/staging")
    site.requests.clear()
    code, report = verify(other, "--replay", folder)

    assert (code, [case["rows"] for case in report["results"][0]["cases"]]) == (0, [2, 1])
    assert site.requests == []
    other("call", "birds", "find", "q=kite", "--no-heal", *NO_BROWSER)
    assert site.requests[0].path == "/staging/find"


def test_a_replay_fails_for_a_broken_spec(sitecall, site, birds, tmp_path):
    verify(sitecall, "--record", tmp_path)
    site.requests.clear()

    for broken, code, reason in [(find_operation(site, pick=["title"]), 1, "picked fields"),
                                 (find_operation(site, "/find?w={q}"), 1, "another request"),
                                 (find_operation(site, name="other"), 2, "no recording")]:
        sitecall.install("birds", broken)
        run = sitecall("verify", "--replay", tmp_path)
        assert run.code == code and reason in run.json["reason"]
    assert site.requests == []


def test_an_outage_keeps_the_recording(sitecall, site, birds, tmp_path):
    verify(sitecall, "--record", tmp_path)
    site.route("/find", fixture.text("down", 500))

    assert verify(sitecall, "--record", tmp_path)[0] == 2
    assert verify(sitecall, "--replay", tmp_path)[0] == 0


def test_junit_has_a_test_for_each_case(sitecall, birds, tmp_path):
    sitecall.ok("check", "birds", "find", "q=kite", "--expect", "empty", "--purpose", '<"&\x01>')
    verify(sitecall, "birds", "birsd", "--junit", tmp_path / "report.xml")
    suite, unknown = ElementTree.parse(tmp_path / "report.xml").getroot()

    assert [suite.get(key) for key in ("name", "tests", "failures")] == ["birds", "2", "1"]
    assert [(case.get("name"), [part.tag for part in case]) for case in suite] == [
        ("example", []), ('check <"& >', ["failure"])]
    assert unknown.get("failures") == "1"


def test_an_export_does_not_depend_on_the_order_of_learning(sitecall, site):
    first, second = find_operation(site, name="a"), find_operation(site, name="b")
    sitecall.install("birds", first, second)
    exported = sitecall("export", "birds").stdout
    sitecall.install("birds", second, first)

    assert sitecall("export", "birds").stdout == exported


@pytest.mark.parametrize("script, outcome", [("", "pass"), ("list.lastChild.remove()", "fail")])
def test_rows_are_compared_with_the_shown_page(sitecall, site, script, outcome):
    rows = "".join(f"<li><a href=/b/{i}>{name}</a></li>" for i, name in enumerate(BIRDS))
    page = f"<h1>Birds</h1><ul id=list>{rows}</ul><script>{script}</script>"
    site.route("/all", fixture.html(page))
    sitecall.install("birds", operation("all", site.url + "/all", {}, response={
        "format": "html", "html": {"items": "li", "fields": {"name": "a"}}}))
    cases = sitecall("verify", "--browser").json["results"][0]["cases"]

    assert [(case["case"], case["outcome"]) for case in cases] == [("example", "pass"),
                                                                   ("page", outcome)]
