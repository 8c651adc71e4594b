"""libsitecall: its exports, both examples, and the rest of its functions through ctypes."""

import ctypes
import json
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import ROOT, operation
from harness.program import PROGRAM
from harness.sealed import TEST_KEY

LIBRARY = PROGRAM.parent / ("libsitecall.dylib" if sys.platform == "darwin" else "libsitecall.so")
ITEMS = [{"id": number, "url": f"https://shop.test/p/{number}"} for number in range(50)]
CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p)
# A sanitized library cannot be loaded into an interpreter that is not.
in_python = pytest.mark.slow


@pytest.fixture
def shop(sitecall, site):
    site.route("/find", ITEMS)
    site.route("/item/{id}", lambda request: ITEMS[int(request.params["id"])])
    sitecall.install("shop", operation("item", site.url + "/item/{id}", {"id": "1"}), operation(
        "find", site.url + "/find?q={q}", {"q": "otter"},
        links=[{"from": "url", "to": {"op": "item", "arg": "id"}, "transform": "lastPathSegment"}]))
    return site


@pytest.fixture
def library(sitecall):
    """Calls sitecall_NAME with a handle; dicts and lists go as JSON, and the result is parsed."""
    loaded = ctypes.CDLL(str(LIBRARY))
    loaded.sitecall_open.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(loaded.sitecall_open(bytes(sitecall.home)))

    def convert(value):
        text = json.dumps(value) if isinstance(value, (dict, list)) else value
        return text.encode() if isinstance(text, str) else text

    def call(name, *values):
        function = getattr(loaded, f"sitecall_{name}")
        function.restype = ctypes.c_void_p
        text = ctypes.c_void_p(function(handle, *map(convert, values)))
        result = json.loads(ctypes.string_at(text))
        loaded.sitecall_free(text)
        return result

    call.cancel = lambda: loaded.sitecall_cancel(handle)
    yield call
    loaded.sitecall_close(handle)


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF symbols")
def test_it_exports_its_header_and_nothing_else():
    def symbols(kind):
        listing = subprocess.check_output(["nm", "-D", kind, LIBRARY], text=True)
        return {line.split()[-1].partition("@")[0] for line in listing.splitlines()}

    header = (ROOT / "include/sitecall.h").read_text()

    assert symbols("--defined-only") == set(re.findall(r"\nSITECALL_API .*?(\w+)\(", header))
    assert not symbols("--undefined-only") & {"sigaction", "signal", "exit", "puts", "printf",
                                              "g_print", "g_printerr"}
    assert "#include" not in header


def test_the_example_in_c_prints_results_and_failures(sitecall, shop):
    def run(*words):
        return subprocess.run([PROGRAM.parent / "example_rows", *words], env=sitecall.env,
                              capture_output=True, text=True)

    found, failed = run("shop", "find", '{"q":"lamp"}'), run("shop", "find", "{")

    assert (found.returncode, json.loads(found.stdout)["data"], found.stderr) == (0, ITEMS, "")
    assert (failed.returncode, failed.stderr) == (1, "")
    assert json.loads(failed.stdout)["class"] == "input"


@in_python
def test_the_example_in_python_prints_rows(sitecall, shop):
    output = subprocess.check_output(
        [sys.executable, ROOT / "examples/rows.py", "shop", "find", '{"q":"żółw"}'],
        env={**sitecall.env, "LIBSITECALL": str(LIBRARY)})

    assert [json.loads(line) for line in output.splitlines()] == ITEMS
    assert shop.requests[0].query == {"q": "żółw"}


@in_python
def test_it_describes_calls_pages_and_links(library, shop, capfd):
    assert "shop" in [site["name"] for site in library("list_sites")["sites"]]
    assert len(library("list_operations", "shop")["operations"]) == 2
    assert library("describe_operation", "shop", "find")["params"]["required"] == ["q"]

    cut = library("call", "shop", "find", {"q": "a"}, {"view": {"maxChars": 1500}, "maxTier": 1})
    assert cut["data"] + library("get_result", cut["resultId"], cut["more"])["data"] == ITEMS
    link = library("prepare_link", "shop", "find", 0, ITEMS[7], None)
    assert library("call", link["site"], link["op"], link["args"], None)["data"] == ITEMS[7]

    assert library("call", None, "find", None, None)["class"] == "input"
    assert "maxTier" in library("call", "shop", "find", {"q": "a"}, {"maxTier": 9})["reason"]
    assert capfd.readouterr() == ("", "")
    assert signal.SIGPIPE not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


@in_python
def test_it_searches_and_pulls(library, site):
    assert "mediawiki" in json.dumps(library("search", "mediawiki", None))
    assert library("pull", "mediawiki", {"base": site.url, "as": "wiki"})["ok"]
    assert library("list_operations", "wiki")["baseUrl"].startswith(site.url)


@in_python
@pytest.mark.parametrize("concurrency", [1, 2])
def test_batched_reads_stop_when_the_callback_says_so(library, shop, concurrency):
    items = [{"site": "shop", "op": "item", "args": {"id": str(n)}} for n in range(5)]
    options = {"concurrency": concurrency}
    seen = []
    take_two = CALLBACK(lambda text, _: seen.append(json.loads(text)["data"]) or len(seen) < 2)

    assert library("call_reads", items, options, take_two, None) == {"ok": True}
    assert seen == ITEMS[:2] and len(shop.requests) == 2
    results = library("call_reads", items, options, None, None)["results"]
    assert [result["data"] for result in results] == ITEMS[:5]
    assert library("call_reads", items, {"maxItems": 4}, None, None)["class"] == "input"
    assert "--help" not in library("call_reads", items, {"concurrency": 9}, None, None)["next"]


@in_python
def test_another_thread_cancels_a_call(library, shop):
    shop.route("/find", shop.never_answer)
    threading.Thread(target=lambda: (shop.wait_for("/find"), library.cancel())).start()

    assert "cancel" in library("call", "shop", "find", {"q": "a"}, None)["reason"]
    assert library("call", "shop", "item", {"id": "1"}, None)["ok"]


@in_python
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_browser_in_a_short_lived_thread_leaves_no_process_or_descriptor(library, sitecall, site):
    def call_in_a_thread():
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(library, "call", "s", "drawn", {}, None).result()

    def holdings():
        children = [path.read_text() for path in Path("/proc/self/task").glob("*/children")]
        pipes = [name for name in os.listdir("/proc/self/fd")
                 if Path("/proc/self/fd", name).is_fifo()]
        return sorted("".join(children).split()), pipes

    site.route("/list", "<ul><li>otter</ul>")
    sitecall.install("s", operation("drawn", site.url + "/list", minTier=3, response={
        "format": "html", "rendered": True, "html": {"items": "li", "fields": {"title": ""}}}))
    before = holdings()

    assert [call_in_a_thread().get("data") for _ in range(2)] == [[{"title": "otter"}]] * 2
    assert holdings() == before


@in_python
def test_a_sync_returns_its_changes_and_a_download_its_file(library, shop, tmp_path, monkeypatch):
    monkeypatch.setenv("SITECALL_KEY", TEST_KEY)
    sync = ("sync", "shop", "find", {"q": "a"}, str(tmp_path / "shop.db"), {"key": ["id"]})

    assert [change["key"] for change in library(*sync)["changes"]] == list(range(50))
    assert library(*sync)["changes"] == []
    assert library("download", shop.url + "/item/3", str(tmp_path / "3.json"), None)["ok"]
    assert json.loads((tmp_path / "3.json").read_text()) == ITEMS[3]
