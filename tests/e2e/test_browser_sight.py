"""What a capture keeps of the page that a person sees."""

import base64

import pytest

import fixture
from harness.captures import capture

PICTURE = base64.b64decode("R0lGODlhAgACAIAAAAAAAP///yH5BAAAAAAALAAAAAACAAIAAAIChFEAOw==")

PAGE = """<!doctype html><meta charset=windows-1252><style>
  .gone { display: none } .forced { display: block !important }
  .old { text-decoration: line-through }
  .reveal { opacity: 0; transition: opacity 1s } .hover { opacity: 0; transition: opacity 1s }
</style><body style="margin: 0">
<div id=placed style="width: 200px; height: 40px" sitecall-unseen>a</div>
<p id=no-display class=gone><b id=within>b</b></p>
<div id=veil style="visibility: hidden">loose<p id=no-visibility>c</p>
  <p id=through style="visibility: visible">d</p></div>
<div id=no-content style="content-visibility: hidden">e</div>
<p id=no-opacity style="opacity: 0">f</p><p id=no-hover class=hover>f</p>
<div id=sizeless style="font-size: 0"><i id=no-size>g</i>
  <i id=sized style="font-size: 9px">h</i></div>
<p id=no-speck style="position: absolute; width: 1px; height: 1px; overflow: hidden">i</p>
<p id=no-clip style="position: absolute; clip: rect(0 0 0 0)">j</p>
<p id=no-place style="position: absolute; left: -9999px">k</p>
<div id=scroller style="height: 20px; overflow: auto; position: relative">
  <p id=scrolled style="position: absolute; top: 0">l</p><p style="height: 9000px"></p></div>
<div id=contents style="display: contents">m</div><p id=forced class=forced hidden>n</p>
<details><summary>o</summary><p id=folded>p</p></details><span id=old class=old>9</span>
<form><input name=attributes id=typed><input id=secret type=password value=served>
  <input id=box type=checkbox><input id=token type=hidden><textarea id=area></textarea>
  <select id=menu><option id=first selected>q<option id=second>r</select></form>
<img id=picture src=picture.gif><x-card id=card><b slot=name>Otter</b><u id=no-slot>s</u></x-card>
<iframe src="/near/frame"></iframe><iframe src="OTHER/far/frame"></iframe>
<iframe id=no-frame class=gone src="/gone/frame"></iframe>
<div style="height: 3000px"></div><p id=reveal class=reveal>t</p><p id=no-hover-below class=hover>u
</p><dialog id=dialog>v</dialog><script>
  card.attachShadow({mode: 'open'}).innerHTML = '<h2>Name: <slot name=name></slot></h2>';
  typed.value = 'a "b"'; secret.value = 'ty' + 'ped-secret'; box.checked = true; area.value = '<w>';
  menu.selectedIndex = 1; scroller.scrollTop = 5000; dialog.showModal();
</script>"""


def test_the_drawn_page_tells_what_is_seen(sitecall, site, other_host):
    site.route("/", fixture.Response(PAGE.replace("OTHER", other_host.url).encode(),
                                     content_type="text/html"))
    site.route("/picture.gif", fixture.Response(PICTURE, content_type="image/gif"))
    for server in (site, other_host):
        server.route("/{where}/frame", lambda it: f"<a id={it.params['where']} href=next>x</a>")

    seen = capture(sitecall, site.url)
    element = seen.elements()

    assert ({name for name, marks in element.items() if "sitecall-unseen" in marks} ==
            {name for name in element if name.startswith("no-")})
    assert [name for name, marks in element.items() if "sitecall-struck" in marks] == ["old"]
    assert [name for name, marks in element.items() if "sitecall-modal" in marks] == ["dialog"]
    assert element["placed"]["sitecall-box"] == "0 0 200 40"
    assert "sitecall-box" not in element["old"]
    assert "hidden" not in element["forced"] and "hidden" not in element["veil"]["style"]
    assert 'sitecall-unseen="">loose<' in seen.drawn
    assert element["typed"]["value"] == 'a "b"' and "checked" in element["box"]
    assert "selected" in element["second"] and "selected" not in element["first"]
    assert "&lt;w&gt;</textarea>" in seen.drawn
    assert "value" not in element["secret"] and "typed-secret" not in seen.drawn
    assert element["picture"]["sitecall-src"] == site.url + "/picture.gif"
    assert 'Name: <b slot="name">Otter</b></h2>' in seen.drawn
    assert element["near"]["href"] == site.url + "/near/next" and "gone" not in element
    assert element["far"]["href"] == other_host.url + "/far/next"
    assert seen.drawn.endswith("</sitecall-frame></body></html>")
    assert seen.index["charset"] == "windows-1252" and not seen.index["unsettled"]


@pytest.mark.parametrize("content_type, headers, body", [
    ("text/csv", {"Content-Disposition": "attachment"}, b"name,town\r\nRen\xe9,Metz\r\n"),
    ("application/rss+xml", {}, b"<rss><channel><title>Otters</title></channel></rss>"),
    ("application/xml", {}, b"<?xml version='1.0' encoding='latin1'?><a><b>Ren\xe9</b></a>"),
])
def test_other_answers_are_kept_and_not_drawn(sitecall, site, content_type, headers, body):
    site.route("/", fixture.redirect("/file"))
    site.route("/file", fixture.Response(body, content_type=content_type, headers=headers))

    seen = capture(sitecall, site.url)

    [answer] = seen.exchanges("/file")
    assert seen.body(answer["response"]["body"]) == body and not answer["bodyMissing"]
    assert seen.drawn is None and len(site.received("/file")) == 1
