"""A nightly job, a download and an upload, on the real Gitea."""

import json
import random
import sqlite3
from contextlib import closing
from urllib.request import Request, urlopen

from harness import operation

from .application import USER
from .learner import Learner
from .test_writes import BASIC

ISSUES = "/api/v1/repos/alice/field-notes/issues"


def ask(url, method="GET", body=None):
    headers = {**BASIC, "Content-Type": "application/json"}
    with urlopen(Request(url, body and json.dumps(body).encode(), headers, method=method)) as got:
        return got.read()


def test_a_nightly_sync_reports_an_edit_a_comment_and_a_deletion(sitecall, private_gitea, tmp_path):
    sitecall.ok("pull", "gitea", "--base", private_gitea)
    sync = ["sync", "gitea", "issues", "owner=alice", "repo=field-notes", "--follow", "issue",
            "--follow", "comments", "--into", tmp_path / "notes.db"]
    assert len(sitecall(*sync).json_lines) == 60
    assert sitecall(*sync).stdout == ""

    ask(f"{private_gitea}{ISSUES}/5", "PATCH", {"body": "Counted again."})
    ask(f"{private_gitea}{ISSUES}/40/comments", "POST", {"body": "Seen at dusk."})
    ask(f"{private_gitea}{ISSUES}/22", "DELETE")
    run = sitecall(*sync)

    assert run.code == 0 and [(line["change"], (line["row"] or line["was"])["number"])
                              for line in run.json_lines] == [
        ("changed", 40), ("changed", 5), ("removed", 22)]
    with closing(sqlite3.connect(tmp_path / "notes.db")) as notes:
        assert notes.execute("SELECT issue_body FROM issues WHERE number = 5").fetchall() == [
            ("Counted again.",)]
        assert notes.execute("SELECT body FROM issues_comments WHERE _removed IS NULL").fetchall(
        ) == [("Recounted 11.",), ("Seen at dusk.",)]


def test_an_attachment_goes_up_and_comes_down_exactly(sitecall, private_gitea, tmp_path):
    content = random.Random(18).randbytes(1 << 20)
    (tmp_path / "nest.zip").write_bytes(content)
    assets = private_gitea + "/api/v1/repos/alice/nest-sites/issues/1/assets"
    sitecall.install("notes", operation(
        "attach", assets, method="POST", readOnly=False,
        headers={"content-type": "multipart/form-data; boundary=edge"},
        body='--edge\r\nContent-Disposition: form-data; name="attachment"\r\n\r\nx\r\n--edge--\r\n',
        params=[{"name": "file", "type": "file"}],
        slots=[{"param": "file", "at": ["part:attachment"]}]))
    Learner(sitecall, "notes", private_gitea).sign_in("/api/v1/user", "--basic", USER)

    sitecall.ok("call", "notes", "attach", f"file={tmp_path / 'nest.zip'}", "--allow-writes")
    [asset] = json.loads(ask(assets))
    assert (asset["name"], ask(asset["browser_download_url"])) == ("nest.zip", content)
    sitecall.ok("get", asset["browser_download_url"], "--out", tmp_path / "back.zip")
    assert (tmp_path / "back.zip").read_bytes() == content
