"""Ctrl-C: what a command prints and leaves behind when it is interrupted."""

import json
import os
import signal
import subprocess

from harness import operation
from harness.processes import until


def interrupt(sitecall, site, page, *words):
    """Starts a command, and presses Ctrl-C once it has asked for that page of /list. Counting the
    requests would not do, since --all reads earlier pages again."""
    process = sitecall.start(*words, stdin=subprocess.DEVNULL, start_new_session=True)
    until(lambda: page in [int(sent.query.get("page", 1)) for sent in site.received("/list")],
          f"page {page} is asked for")
    os.killpg(process.pid, signal.SIGINT)
    return process


def install_pages(sitecall, site, row):
    """Installs a list whose third page never comes."""
    site.route("/list", lambda request: [{"page": request.query["page"], **row}]
               if request.query["page"] != "3" else site.never_answer(request))
    sitecall.install("shop", operation(
        "list", site.url + "/list?page={page}", paging={"param": "page"},
        params=[{"name": "page", "type": "number", "default": 1}]))


def test_ctrl_c_reports_a_write_in_doubt_and_ends_by_its_signal(sitecall, site):
    site.route("POST /order", site.never_answer)
    sitecall.install("shop", operation("order", site.url + "/order", method="POST", readOnly=False))
    process = sitecall.start("call", "shop", "order", "--allow-writes", stdin=subprocess.DEVNULL)
    site.wait_for("/order")

    process.send_signal(signal.SIGINT)

    assert json.loads(process.communicate()[0])["write"] == "may_have_applied"
    assert process.returncode == -signal.SIGINT


def test_ctrl_c_keeps_the_pages_so_far_and_says_how_to_resume(sitecall, site):
    install_pages(sitecall, site, {})
    process = interrupt(sitecall, site, 3, "call", "shop", "list", "--all", "-o", "csv")

    stdout, stderr = process.communicate()

    assert (stdout, process.returncode) == (b"page\n1\n2\n", -signal.SIGINT)
    assert b"sitecall call shop list page=3 --all" in stderr


def test_ctrl_c_does_not_wait_for_a_reader_that_has_stalled(sitecall, site):
    install_pages(sitecall, site, {"text": "more than a pipe holds " * 10_000})

    assert interrupt(sitecall, site, 3, "call", "shop", "list", "--all").wait(60) == -signal.SIGINT


def test_ctrl_c_during_a_page_load_leaves_no_profile(sitecall, site):
    site.route("/list", site.never_answer)
    process = interrupt(sitecall, site, 1, "inspect", site.url + "/list")

    assert json.loads(process.communicate()[0])["reason"] == "cancelled"
    assert process.returncode == -signal.SIGINT
    assert sitecall.browser_profiles() == []
