"""When a page counts as settled, and which of its requests are its own doing."""

import itertools

import pytest

import fixture
from harness import operation
from harness.captures import capture
from harness.commands import example_flags, titles
from harness.steps import click, fill, press

MENU = "".join(f"<a href=/{name}>{name}</a>" for name in "abcdefghijkl")
SEARCH = MENU + """<input><ul id=list></ul><script>
    const show = (rows) => list.innerHTML = rows.map((row) => `<li>${row.title}</li>`).join('');
    const find = (q) => fetch('/find?q=' + q).then((answer) => answer.json());
    const box = document.querySelector('input');</script>"""


def rows(word, count=3):
    return [{"title": f"{word} {name}"} for name in ("one", "two", "three")[:count]]


@pytest.fixture
def shop(site):
    site.route("/find", lambda request: rows(request.query["q"]))
    return site


def test_what_never_ends_leaves_the_page_settled(sitecall, shop, other_host):
    other_host.route("/{any}", other_host.never_answer)
    shop.route("/changes", lambda it: shop.never_answer(it) if "after" in it.query else {})
    shop.route("/", SEARCH + f"""<p id=clock></p><img src={other_host.url}/pixel>
        <script async src={other_host.url}/tracker.js></script><script>
        find('otter').then(show);
        fetch('/changes?q=otter').then(() => fetch('/changes?q=otter&after=17'));
        setInterval(() => {{ clock.innerText = Date.now();
                             new Image().src = '/p?' + Date.now() }}, 50)
        </script>""")

    seen = capture(sitecall, shop.url, "--example", "q=otter")

    assert "otter three" in seen.drawn and not seen.index["unsettled"]


@pytest.mark.parametrize("waiting_page", [
    "<meta http-equiv=refresh content='1;url=/done'>" + MENU,
    """<p id=left>2</p><script>
       setInterval(() => --left.innerText || location.assign('/done'), 600)</script>""",
])
def test_a_waiting_page_is_followed(sitecall, site, waiting_page):
    site.route("/", waiting_page)
    site.route("/done", "<p>Results</p>")

    assert "Results" in capture(sitecall, site.url).drawn


def test_a_search_is_whole_once_its_polling_ends(sitecall, site):
    counts = itertools.chain([1, 1], itertools.repeat(3))
    site.route("/find", lambda request: rows("otter", next(counts)))
    site.route("/", SEARCH + """<script>(async function poll() {
        show(await find('otter'));
        if (list.children.length < 3) setTimeout(poll, 900) })()</script>""")

    assert "otter three" in capture(sitecall, site.url, "--example", "q=otter").drawn


def test_a_call_does_not_end_at_an_answer_that_the_page_will_ask_for_again(sitecall, site):
    counts = itertools.chain([1], itertools.repeat(3))
    site.route("/find", lambda request: rows("otter", next(counts)))
    site.route("/", SEARCH + """<script>(async function poll() {
        show(await find('otter'));
        if (list.children.length < 3) setTimeout(poll, 400) })()</script>""")
    sitecall.install("shop", operation("find", site.url + "/find?q={q}", {"q": "otter"}, minTier=3,
                                       trigger={"url": site.url + "/?q={q}"}))

    assert len(sitecall.ok("call", "shop", "find", "q=otter")["data"]) == 3


def test_a_steps_slow_answer_is_waited_for_although_rows_are_showing(sitecall, shop):
    shop.route("/more", lambda request: shop.closing.wait(1.5) or rows("later"))
    shop.route("/", SEARCH + """<script>find('otter').then(show)</script>
        <button onclick="fetch('/more').then((it) => it.json()).then(show)">More</button>""")

    seen = capture(sitecall, shop.url, "--example", "q=otter", "--steps", [click("button")])

    assert "later three" in seen.drawn


def test_a_page_that_keeps_changing_is_unsettled(sitecall, site):
    site.route("/", """<body><script>setInterval(() =>
        document.body.append(document.createElement('p'), 'news'), 50)</script>""")

    assert capture(sitecall, site.url, "--timeout", "5").index["unsettled"]


def test_the_pages_own_post_is_not_blamed_on_a_step_and_breaks_nothing(sitecall, shop):
    shop.route("POST /alive", {})
    shop.route("/", SEARCH + """<script>
        box.oninput = () => box.value.length > 3 && find(box.value).then(show);
        setInterval(() => fetch('/alive', {method: 'POST', body: Date.now()})
            .catch(() => document.body.innerHTML = 'Connection lost'), 700)</script>""")
    steps = [fill("input", "{q}"), {"action": "wait", "ms": 900}]

    seen = capture(sitecall, shop.url, "--steps", steps, "--example", "q=lamp")

    stopped = [each for each in seen.exchanges("/alive") if each["stopped"]]
    assert stopped and all(each["background"] for each in stopped)
    assert "lamp three" in seen.drawn


def test_a_steps_post_is_still_blamed_when_the_page_posted_its_like(sitecall, site):
    site.route("POST /list", [])
    site.route("/", """<button onclick="load(2)">Next</button><script>
        const load = (page) => fetch('/list', {method: 'POST', body: 'page=' + page}); load(1)
        </script>""")

    seen = capture(sitecall, site.url, "--steps", [click("button")])

    assert [each["background"] for each in seen.exchanges("/list") if each["stopped"]] == [False]
    assert {request.body for request in site.received("/list")} == {b"page=1"}


def test_the_pages_own_post_does_not_go_again_with_the_rows_found(sitecall, shop):
    shop.route("POST /seen", {})
    shop.route("/", SEARCH + """<script>
        const mark = (rows) => fetch('/seen', {method: 'POST', body: JSON.stringify({rows})});
        mark([]);
        box.onchange = () => find(box.value).then((rows) => mark(rows).then(() => show(rows)))
        </script>""")

    failure = sitecall.fails("learn", shop.url, "s/find", "--search", "otter")

    assert f"POST {shop.url}/seen" in failure["next"]
    assert {request.body for request in shop.received("/seen")} == {b'{"rows":[]}'}


def test_rows_that_stay_because_the_pages_post_was_held_are_not_learned(sitecall, shop):
    shop.route("POST /watch", {})
    shop.route("/", SEARCH + """<script>
        const watch = (rows) => fetch('/watch', {method: 'POST', body: JSON.stringify({rows})});
        show(['otter', 'lamp', 'vase'].flatMap((word) =>
            ['red', 'old', 'big'].map((kind) => ({title: `${kind} ${word}`}))));
        watch([]);
        box.onchange = () => find(box.value).then((rows) => watch(rows).then(() => show(rows)))
        </script>""")

    failure = sitecall.fails("learn", shop.url, "s/find", "q=otter", "q=lamp", "--want",
                             "title=old otter", "--steps", [fill("input", "{q}"), press("Enter")])

    assert f"POST {shop.url}/watch" in failure["next"]


def test_a_page_is_loaded_without_another_sites_script_that_never_comes(sitecall, site, other_host):
    other_host.route("/tracker.js", other_host.never_answer)
    site.route("/", f"<script src={other_host.url}/tracker.js></script><p>Otters</p>")

    assert "Otters" in capture(sitecall, site.url).drawn


def test_a_remembered_filter_does_not_reach_the_next_load(sitecall, shop):
    shop.route("/kept", {})
    shop.route("/", fixture.html(SEARCH + """<script>
        fetch('/kept?filter=' + (localStorage.filter ?? ''));
        box.oninput = () => {
            document.cookie = 'filter=' + (localStorage.filter = box.value);
            const asked = box.value;
            find(asked).then((rows) => asked == box.value && show(rows)) }</script>""",
                                 headers={"Set-Cookie": "visit=1"}))

    sitecall.ok("add", "shop", "search", "--trigger", shop.url, "--steps", [fill("input", "{q}")],
                *example_flags({"q": "lamp"}, {"q": "vase"}))

    loads = shop.received("/kept")
    assert len(loads) > 1 and not any(load.query.get("filter") for load in loads)
    assert shop.received("/")[1].cookies == {"visit": "1"}
    assert titles(sitecall.ok("call", "shop", "search", "q=rug"))[0] == "rug one"
