"""The command line itself: parsing, output forms, terminals and pipes."""

import json
import os
import pty
import re
import signal
from contextlib import suppress

import pytest

from harness import operation

ROWS = [{"id": 1, "title": "Lamp, small"}, {"id": 2, "title": "Desk"}]
FIND = "call shop find q=lamp"

# The words, then the exit code, and patterns that standard output and standard error must match.
CASES = [
    ("--version", 0, r"sitecall \d+\.\d+\.\d+\n", ""),
    ("", 0, r".*Usage: sitecall COMMAND.*  call  .*", ""),
    ("call --help", 0, r".*Usage: sitecall call SITE OP.*Examples:.*", ""),
    ("help call", 0, r".*Usage: sitecall call SITE OP.*", ""),
    ("call shop --nonsense -h", 0, r".*Usage: sitecall call.*", ""),
    (FIND, 0, r'\{"ok":true,[^\n]*"Desk"[^\n]*\}\n', ""),
    (f"{FIND} -o jsonl", 0, r'\{"id":1,"title":"Lamp, small"\}\n\{"id":2,"title":"Desk"\}\n', ""),
    (f"-o csv {FIND}", 0, r'id,title\r?\n1,"Lamp, small"\r?\n2,Desk\r?\n', ""),
    (f"-ojson {FIND} --output=TSV", 0, r"id\ttitle\n1\tLamp, small\n2\tDesk\n", ""),
    (f"{FIND} -o table", 0, r"(?i)id +title\n.*1 +Lamp, small\n *2 +Desk\n", ""),
    (f"--max-tier 1 --timeout 1.5m {FIND} --no-log -v", 0, r".*Desk.*", r".*GET http://.*q=lamp.*"),
    ("call shop/find q=lamp", 0, r".*Desk.*", ""),
    ("ops shop/find", 0, r'.*"find".*', ""),
    ("fetch shop find q=lamp", 0, r".*Desk.*", r"2 items.*"),
    ("--help", 0, r"(?:[^\n]{0,80}\n){15,23}", ""),
    ("help --all", 0, r".*  readback  .*--data-dir.*", ""),
    ("call --op find --site shop q=lamp", 0, r".*Desk.*", ""),
    ("add --help", 0, r".*\n  sitecall add shop search [^\n]{0,52} \\\n      --example.*", ""),
    ("sites -o table", 0, r"user:\n  shop +1 ops  http[^\n]*\n\nbundled, not verified.*", ""),
    (f"{FIND} --colour red -o csv", 1, "", r".*\nnext: .* write colour=VALUE\n"),
    (f"{FIND} --args {{}} -o csv", 1, "", r".*\nnext: write it as sitecall call SITE OP .NAME=.*"),
    ("read shop.example", 1, "", r"INVALID_INPUT: .*`sitecall read --help`.*"),
    ("--json help list", 0, r'\{"ok":true,"text":"List[^\n]*\n', ""),
    ("call -- shop find q=--dry", 0, r".*Desk.*", ""),
    (f"{FIND} --bad -o csv", 1, "", r"error \(input\): unknown flag --bad.*\nnext: [^\n]*\n"),
]

# The words, and what the reason has to say.
MISTAKES = [
    ("cal shop find", 'unknown command "cal"; did you mean "call"?'),
    (f"{FIND} --dyr", 'unknown flag --dyr; did you mean "--dry"?'),
    (f"--dry {FIND}", "unknown flag --dry before the command"),
    (f"{FIND} -x", "unknown flag -x"),
    ("call shop", "OP is missing"),
    ("call shop q=lamp", 'OP is missing before "q=..."'),
    (f"{FIND} --site other", "SITE: it takes one value"),
    (f"{FIND} --idempotency-key --dry=true", "--idempotency-key needs a value"),
    ("fetch shop/find --json q=lamp --input q=desk", 'the input "q" is given twice'),
    ("fetch shop/find --json --query lamp query=desk", 'the input "query" is given twice'),
    (f"{FIND} shade", 'expected name=value, not "shade"'),
    (f"{FIND} q=desk", '"q" is given twice'),
    (f"{FIND} --json", "--json needs a value"),
    (f"{FIND} --limit --dry", "--limit needs a value"),
    (f"{FIND} --json {{q:1}}", "--json: line 1, column 2"),
    (f"{FIND} --limit 1 --limit 2", "--limit: it takes one value"),
    (f"{FIND} --max-tier 4", '--max-tier must be a whole number from 1 to 3, not "4"'),
    (f"{FIND} --timeout 5000", "--timeout 5000 needs a unit"),
    (f"{FIND} --timeout soon", "--timeout must be a time"),
    (f"{FIND} --timeout 0", "--timeout must be a time"),
    (f"{FIND} -o cvs", 'did you mean "csv"?'),
    (f"{FIND} --data-dir=", "--data-dir is empty"),
    ("call shop find q=\udcff", "not UTF-8"),
    ("doctor now", 'unexpected "now"'),
    ("sites q=lamp", "name=value goes after a flag"),
    ("learn shop.example/search q=lamp", "URL is missing"),
    ("learn http://127.0.0.1:9/{q} q=a q=b q=c q=d", '"q" has more than three values'),
    ("learn http://127.0.0.1:9/{q} shop find red q=a", 'expected name=value, not "red"'),
    ("get http://127.0.0.1:9/ --limit 3", "go with --all"),
]


@pytest.fixture
def shop(sitecall, site):
    site.route("/find", ROWS)
    sitecall.install("shop", operation("find", site.url + "/find?q={q}", {"q": "otter"}))
    return site


@pytest.mark.parametrize("words, code, stdout, stderr", CASES, ids=[case[0] for case in CASES])
def test_a_command_line_gives_its_output_and_exit_code(sitecall, shop, words, code, stdout, stderr):
    run = sitecall(*words.split())

    assert run.code == code, run
    assert re.fullmatch(stdout, run.stdout, re.DOTALL), run
    assert re.fullmatch(stderr, run.stderr, re.DOTALL), run


def test_a_mistake_is_named_and_nothing_is_sent(sitecall, shop):
    for words, reason in MISTAKES:
        run = sitecall(*words.split())

        assert (run.code, run.json["class"]) == (1, "input"), run
        assert reason in run.json["reason"], run
        assert run.stderr == f"next: {run.json['next']}\n"
    assert not shop.requests


@pytest.mark.parametrize("typed, meant", [
    ("", "get"), ("call", "get"), ("fetch --json", "get"), ("add", "learn"),
    ("save --json", "learn"), ("ops", "inspect"), ("sites", "search")])
def test_an_address_is_answered_with_the_command_that_was_meant(sitecall, site, typed, meant):
    url = site.url + "/prices?kind=lamp"

    assert sitecall.fails(*typed.split(), url)["next"] == f"run `sitecall {meant} '{url}'`"
    assert not site.requests


@pytest.mark.parametrize("name", ["shop find", "shop/find"])
def test_a_report_on_a_site_can_be_narrowed_to_one_operation(sitecall, site, name):
    site.route("/find", ROWS)
    sitecall.install("shop", operation("find", site.url + "/find"),
                     operation("gone", site.url + "/gone"))

    assert [row["op"] for row in sitecall.ok("verify", *name.split())["results"]] == ["find"]
    assert [op["op"] for op in sitecall.ok("status", *name.split())["sites"][0]["ops"]] == ["find"]
    assert sitecall.ok("heals", *name.split())["heals"] == []
    assert {request.path for request in site.requests} == {"/find"}


def test_the_environment_sets_the_form_and_the_flags_override_it(sitecall, shop, new_sitecall):
    words = FIND.split()

    assert sitecall(*words, env={"SITECALL_OUTPUT": "jsonl"}).json_lines == ROWS
    assert sitecall.ok(*words, "-o", "json", env={"SITECALL_OUTPUT": "csv"})["data"] == ROWS
    assert "SITECALL_OUTPUT" in sitecall.fails(*words, env={"SITECALL_OUTPUT": "xml"})["reason"]
    assert new_sitecall().ok(*words, "--data-dir", sitecall.home)["data"] == ROWS


def test_a_field_that_the_first_rows_lack_keeps_its_column(sitecall, site):
    pages = {"1": [{"id": 1}], "2": [{"id": 2, "note": "late"}]}
    site.route("/list", lambda request: pages.get(request.query["page"], []))
    sitecall.install("shop", operation("list", site.url + "/list?page={page}", {"page": "1"},
                                       response={"pick": ["id", "note"]}, paging={"param": "page"}))

    def lines(*words):
        return sitecall("call", "shop", "list", "-o", "csv", *words).stdout.splitlines()

    assert lines("page=1", "--all") == ["id,note", "1,", "2,late"]
    assert lines("page=1", "--all", "--fields", "remark=note,id") == ["remark,id", ",1", "late,2"]
    assert lines("page=3") == ["id,note"]


def test_text_is_utf8_in_any_locale(sitecall, shop):
    sitecall.ok("call", "shop", "find", "q=żółw", env={"LC_ALL": "C"})

    assert shop.requests[0].query == {"q": "żółw"}


def on_terminal(sitecall, *words, **variables):
    """Returns all that the command writes to a terminal."""
    ours, theirs = pty.openpty()
    process = sitecall.start(*words, env={"TERM": "xterm", **variables}, stdout=theirs,
                             stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while piece := terminal.read(4096):
            shown += piece
    sitecall.finish(process)
    return shown.decode()


def test_a_terminal_gets_a_table_without_the_sites_escape_codes(sitecall, shop):
    shop.route("/find", [{"id": 1, "title": "\x1b]0;owned\x07Lamp"}])

    shown = on_terminal(sitecall, *FIND.split())

    assert "Lamp" in shown and '"ok"' not in shown and "\x1b]" not in shown


def test_a_terminal_gets_styles_unless_told_otherwise(sitecall):
    assert "\x1b[1mnext:" in on_terminal(sitecall, "cal")
    assert "\x1b" not in on_terminal(sitecall, "cal", NO_COLOR="1")
    assert "\x1b" not in on_terminal(sitecall, "cal", TERM="dumb")


def test_progress_shows_on_a_terminal_and_is_erased(sitecall, shop, tmp_path):
    reads = tmp_path / "reads"
    reads.write_text(json.dumps({"site": "shop", "op": "find", "args": {"q": "a"}}))

    assert "read 1 of 1\r\x1b[K" in on_terminal(sitecall, "batch", reads)
    assert sitecall("batch", reads).stderr == ""


def test_a_closed_pipe_ends_the_program_quietly(sitecall, shop):
    reading, writing = os.pipe()
    os.close(reading)
    process = sitecall.start(*FIND.split(), "-o", "jsonl", stdout=writing)
    os.close(writing)

    assert (process.communicate()[1], process.returncode) == (b"", -signal.SIGPIPE)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_cannot_be_written_is_a_failure(sitecall, shop):
    with open("/dev/full", "w") as full:
        run = sitecall.finish(sitecall.start(*FIND.split(), stdout=full))

    assert run.code == 1 and "No space left" in run.stderr


def test_bad_input_to_add_points_at_its_help(sitecall):
    failure = sitecall.fails("add", "shop", "find", "--trigger", "ftp://shop.example/")

    assert failure["class"] == "input" and "`sitecall add --help`" in failure["next"]


def test_export_does_not_replace_a_link(sitecall, shop, tmp_path):
    link = tmp_path / "stdout"
    link.symlink_to(tmp_path / "target")

    assert "not an ordinary file" in sitecall.fails("export", "shop", "--out", link)["reason"]
    assert link.is_symlink()
