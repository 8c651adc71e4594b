"""Lists that draw only the rows in view, and rows that come over a WebSocket."""

import base64
import hashlib
import json
import time

import pytest

# The page computes its rows, so that no answer holds them.
PAGE = """<!doctype html><meta charset=utf-8><title>Lager</title><h1>Lager</h1>
<style>.row {height: 30px} td {padding: 0} table {border-spacing: 0}</style>
<div id=box style="height: 300px; overflow: auto">%s</div><script>
const shelf = new URLSearchParams(location.search).get('shelf');
let count = {oak: 6, elm: 9, ash: 45, fir: 14, yew: 60}[shelf] ?? 0;
const name = (i) => `Kiste ${shelf}-${i + 100}`;
const cells = (i) => `<b>${name(i)}</b> <i>${i * 7 + 11} kg</i>`;
function draw() {
  const from = Math.max(0, Math.floor(box.scrollTop / 30) - 1), to = Math.min(count, from + 13);
  const shown = Array.from({length: to - from}, (_, i) => from + i);
  %s
}
box.onscroll = draw;
draw();
%s
</script>"""

PLACED = ("<div id=list style='position: relative'></div>", """
  list.style.height = count * 30 + 'px';
  list.innerHTML = shown.map((i) => `<div class=row style="position: absolute; top: ${i * 30}px">
    ${cells(i)}</div>`).join('');""")
SPACED = ("<table><tbody id=list></table>", """
  const spacer = (rows) => rows ? `<tr><td style="height: ${rows * 30}px">` : '';
  list.innerHTML = spacer(from) + shown.map((i) => `<tr class=row><td>${cells(i)}`).join('') +
    spacer(count - to);""")
RECYCLED = ("<div id=list style='position: relative'></div>", """
  list.style.height = count * 30 + 'px';
  for (const i of shown) {
    const row = list.children[i % 13] ?? list.appendChild(document.createElement('div'));
    row.className = 'row';
    row.style = `position: absolute; transform: translateY(${i * 30}px)`;
    row.innerHTML = cells(i);
  }""")


def names(shelf, count):
    return [f"Kiste {shelf}-{i + 100}" for i in range(count)]


def add(sitecall, site, page):
    site.route("/s", page)
    sitecall.ok("learn", site.url + "/s?shelf={shelf}", "store/boxes", "shelf=oak", "shelf=elm",
                "--rendered", "--html", json.dumps({"items": ".row", "fields": {"name": "b"}}))


def call(sitecall, shelf):
    result = sitecall.ok("call", "store/boxes", "shelf=" + shelf)
    return [row["name"] for row in result["data"]], result.get("hasMore"), result.get("complete")


def test_each_build_gives_all_its_rows(sitecall, site):
    add(sitecall, site, PAGE % (*PLACED, ""))
    for build in (PLACED, SPACED, RECYCLED):
        site.route("/s", PAGE % (*build, ""))
        assert call(sitecall, "ash") == (names("ash", 45), None, None)


@pytest.mark.slow
def test_an_endless_list_has_more_and_scrolling_writes_nothing(sitecall, site):
    add(sitecall, site, PAGE % (*PLACED, ""))
    site.route("/more", {})
    site.route("/s", PAGE % (*PLACED, """box.addEventListener('scroll', async () => {
      if (box.scrollTop < (count - 11) * 30) return;
      fetch('/read', {method: 'PUT'});
      await fetch('/more');
      count += 45;
      draw();
    });"""))
    assert call(sitecall, "ash") == (names("ash", 45), True, False)
    assert len(site.received("/more")) == 1
    assert not site.received("/read")


@pytest.mark.slow
def test_examples_that_outgrow_the_window(sitecall, site):
    site.route("/s", PAGE % (*RECYCLED, ""))
    sitecall.ok("learn", site.url + "/s?shelf={shelf}", "store/boxes", "shelf=ash", "shelf=fir",
                "--want=name=Kiste ash-140")
    assert call(sitecall, "yew") == (names("yew", 60), None, None)


@pytest.mark.slow
def test_an_answer_with_all_the_rows_wins(sitecall, site):
    def boxes(request):
        shelf = request.query["shelf"]
        count = {"ash": 45, "fir": 14, "yew": 60}.get(shelf, 0)
        return [{"name": name} for name in names(shelf, count)]

    site.route("/boxes", boxes)
    site.route("/s", PAGE % (*SPACED, "fetch('/boxes?shelf=' + shelf).then((got) => got.json());"))
    sitecall.ok("learn", site.url + "/s?shelf={shelf}", "store/boxes", "shelf=ash", "shelf=fir",
                "--want=name=Kiste ash-101")
    assert sitecall.ok("call", "store/boxes", "shelf=yew")["tier"] == 1
    assert call(sitecall, "yew")[0] == names("yew", 60)


@pytest.mark.slow
def test_a_question_on_a_socket_is_waited_for(sitecall, site):
    def answer_late(request):
        key = request.headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest())
        request.connection.sendall(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %s\r\n\r\n" % accept)
        request.connection.recv(1024)
        time.sleep(1)
        request.connection.sendall(b"\x81\x017")
        request.connection.recv(1024)

    add(sitecall, site, PAGE % (*PLACED, ""))
    site.route("/socket", answer_late)
    site.route("/s", PAGE % (*PLACED, """document.body.append('Ein volles Menü. '.repeat(30));
      const socket = new WebSocket(location.origin.replace('http', 'ws') + '/socket');
      socket.onopen = () => socket.send(shelf);
      socket.onmessage = ({data}) => { count = Number(data); draw(); };"""))
    assert call(sitecall, "teak")[0] == names("teak", 7)
