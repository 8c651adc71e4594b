"""Downloads and uploads."""

import base64
import gzip
import hashlib
import random
from email import message_from_bytes

import pytest

import fixture
from fixture import Response
from harness import operation
from harness.program import is_sanitized
from harness.steps import click, fill

PDF = b"%PDF-1.4\r\n\0\xff\xfe" + random.Random(18).randbytes(3000)


@pytest.fixture
def billing(sitecall, site):
    site.route("/invoice/{no}", lambda request: Response(
        PDF + request.params["no"].encode(), content_type="application/pdf"))
    sitecall.install("billing", operation(
        "invoice", site.url + "/invoice/{no}", {"no": "1"},
        response={"format": "file", "contentType": "application/pdf"}))
    return site


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    return tmp_path / "files"


def test_a_file_is_saved_exactly_and_never_printed(sitecall, billing, folder):
    data = sitecall.ok("call", "billing", "invoice", "no=7", "--out", folder / "a.pdf")["data"]

    assert (folder / "a.pdf").read_bytes() == PDF + b"7"
    assert data["sha256"] == hashlib.sha256(PDF + b"7").hexdigest()
    assert "--out" in sitecall.fails("call", "billing", "invoice", "no=7")["next"]
    billing.route("/invoice/8", Response(gzip.compress(PDF), headers={"Content-Encoding": "gzip"}))
    sitecall.ok("get", billing.url + "/invoice/8", "--out", folder / "a.pdf")
    assert [path.read_bytes() for path in folder.iterdir()] == [PDF]


def test_a_page_or_a_cut_answer_is_no_file(sitecall, billing, folder):
    def cut(request):
        request.connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n" + PDF)

    (folder / "a.pdf").write_text("earlier")
    for answer in (cut, "<!doctype html><p>Kein Dokument</p>", {"error": "no"},
                   fixture.text("gone", 404)):
        billing.route("/invoice/9", answer)
        sitecall.fails("call", "billing", "invoice", "no=9", "--out", folder / "a.pdf",
                       "--max-tier", 1)
        sitecall.fails("get", billing.url + "/invoice/9", "--out", folder / "a.pdf")
        assert [path.read_text() for path in folder.iterdir()] == ["earlier"]


def test_in_a_folder_a_name_from_the_site_is_only_a_name(sitecall, billing, folder):
    named = {"Content-Disposition": "attachment; filename*=UTF-8''..%2F..%2F.M%C3%A4rz%24%0A.pdf"}
    billing.route("/invoice/{no}",
                  lambda request: Response(PDF + request.params["no"].encode(), headers=named))
    run = sitecall("call", "billing", "invoice", "--each", "-", "--out", folder, stdin="no\n2\n3\n")

    assert run.code == 0, run
    assert {path.name: path.read_bytes()[-1:] for path in folder.iterdir()} == {
        "März__.pdf": b"2", "März__-2.pdf": b"3"}


@pytest.mark.slow
def test_a_large_download_takes_little_memory(sitecall, billing, folder):
    block, peaks = random.Random(18).randbytes(1 << 20), []

    def blocks():
        yield from [block] * 200
        with open(f"/proc/{process.pid}/status") as status:
            peaks.extend(int(line.split()[1]) for line in status if line.startswith("VmHWM"))

    billing.route("/invoice/2", lambda request: Response(blocks(), content_type="application/zip"))
    process = sitecall.start("call", "billing", "invoice", "no=2", "--out", folder / "big")

    assert sitecall.finish(process).code == 0
    assert is_sanitized() or peaks[0] < 30 * 1024, peaks
    with open(folder / "big", "rb") as file:
        assert [piece == block for piece in iter(lambda: file.read(1 << 20), b"")] == [True] * 200
    (folder / "big").unlink()


def uploaded(request):
    head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
    part = message_from_bytes(head + request.body).get_payload()[-1]
    return part.get_filename(), part.get_content_type(), part.get_payload(decode=True)


def test_a_file_is_uploaded_once_and_an_agent_names_no_path(sitecall, site, mcp, folder):
    site.route("POST /upload", {"id": 1})
    sitecall.install("desk", operation(
        "attach", site.url + "/upload", method="POST", readOnly=False,
        headers={"content-type": "multipart/form-data; boundary=edge"},
        body='--edge\r\nContent-Disposition: form-data; name="doc"; filename="old.txt"\r\n'
             "Content-Type: text/plain\r\n\r\nold\r\n--edge--\r\n",
        params=[{"name": "doc", "type": "file"}], slots=[{"param": "doc", "at": ["part:doc"]}]))
    (folder / "a.pdf").write_bytes(PDF + b"\r\n--edge--\r\n")
    write = ["call", "desk", "attach", f"doc={folder / 'a.pdf'}", "--allow-writes"]

    sitecall.ok(*write)
    assert sitecall.fails(*write)["class"] == "duplicate"
    assert list(map(uploaded, site.requests)) == [
        ("a.pdf", "application/pdf", PDF + b"\r\n--edge--\r\n")]

    agent = mcp("--allow-writes")
    for doc, is_ok in [(str(folder / "a.pdf"), False),
                       ({"name": "b.png", "base64": base64.b64encode(PDF).decode()}, True)]:
        assert agent.call("call_write_operation", site="desk", op="attach",
                          args={"doc": doc})["ok"] is is_ok
    assert list(map(uploaded, site.requests[1:])) == [("b.png", "image/png", PDF)]


@pytest.mark.parametrize("by_click", [False, True])
def test_a_download_is_learned_as_a_file(sitecall, billing, folder, by_click):
    billing.route("/order/{no}", lambda request: '<h1>Order</h1><a download href="/invoice/'
                                                 f'{request.params["no"]}">Rechnung</a>')
    page = ["/order/{no}", "--steps", [click("a")]] if by_click else ["/invoice/{no}"]
    sitecall.ok("learn", billing.url + page[0], "billing/bill", "no=1041", "no=1042", *page[1:])

    assert sitecall.ok("call", "billing", "bill", "no=77", "--out", folder / "a")["tier"] == 1
    assert (folder / "a").read_bytes() == PDF + b"77"


@pytest.mark.parametrize("by_script", [False, True])
def test_a_file_input_is_learned_as_a_param(sitecall, site, folder, by_script):
    script = ' onsubmit="fetch(action, {method, body: new FormData(this)}); return false"'
    site.route("/new", f'<form method=post action=/upload enctype=multipart/form-data'
                       f'{script if by_script else ""}><input name=title>'
                       "<input type=file name=doc><button>Send</button></form>")
    site.route("POST /upload", {"id": 1})
    sitecall.ok("learn", site.url + "/new", "desk/attach", "title=Heron notes", "title=Otter notes",
                "doc=heron.pdf", "doc=otter.pdf", "--write", "--steps",
                [fill("[name=title]", "{title}"), fill("[name=doc]", "{doc}"), click("button")])
    assert not site.received("/upload")

    (folder / "a.pdf").write_bytes(PDF)
    sitecall.ok("call", "desk", "attach", "title=Mine", f"doc={folder / 'a.pdf'}", "--allow-writes")
    assert list(map(uploaded, site.received("/upload"))) == [("a.pdf", "application/pdf", PDF)]
