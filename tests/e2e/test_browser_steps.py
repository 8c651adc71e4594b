"""Steps in the browser: clicks and keys, their waits and failures, and --soft-from."""

import pytest

import fixture
from harness.steps import click, fill, press

REPORT = "<script>const report = (what) => fetch('/seen?' + new URLSearchParams({what}))</script>"


def seen(site):
    return [request.query["what"] for request in site.received("/seen")]


def run_steps(sitecall, site, body, *steps, options=()):
    site.route("/", f"<!doctype html>{REPORT}{body}")
    site.route("/seen", {})
    return sitecall("capture", site.url + "/", "--steps", list(steps), *options)


def test_steps_are_real_input_events(sitecall, site):
    body = """
        <input id=name value=old onkeyup="keys.push(event.key)"
               onkeydown="if (event.key == 'Enter') report([value, keys.join(''), event.ctrlKey])">
        <textarea onblur="report(value)"></textarea>
        <select onchange="report(value)"><option>none<option value=k>Red kite</select>
        <div style="height: 3000px"></div>
        <p hidden onclick="report('hidden')">Save</p>
        <p onclick="report('longer')">Save as</p>
        <p onclick="report('click ' + event.isTrusted)"><b>save</b></p>
        <ul><li>Heron <a onclick="report('heron')">x</a>
            <li>Say "otter" <a oncontextmenu="report('menu'); return false">x</a></ul>
        <script>const keys = []</script>"""
    note = 'two "lines"\n\tand é 😀'

    run = run_steps(sitecall, site, body,
                    fill("#name", "Ab 1"), press("Control+Enter"),
                    fill("textarea", note), click("text=Save"),
                    {"action": "select", "selector": "select", "value": "Red kite"},
                    click('li:has-text("{row}") > a', button="right"),
                    options=["--example", 'row=say "OTTER"'])

    assert run.code == 0, run
    assert sorted(seen(site)) == sorted(["Ab 1,Ab 1,true", note, "click true", "k", "menu"])


def test_steps_take_xpath_and_role_selectors(sitecall, site):
    body = """<p onclick="report('first')">Heron</p><p onclick="report('quoted')">It's "otter"</p>
        <ul><li><a onclick="report('outside')">x</a>
            <li>Kite <a onclick="report('inside')">x</a></ul>
        <button onclick="report('longer')">Save as</button>
        <button role=tab onclick="report('tab')">Save</button>
        <input type=submit value=Save onclick="report('button')">
        <b role=link aria-label="Next page" onclick="report('label')">&gt;</b>
        <input><label>Your name <input oninput="report(value)"></label>"""

    run = run_steps(sitecall, site, body,
                    click('//p[text()="{row}"]'), click('li:has-text("Kite") >> xpath=//a'),
                    click('role=button[name="Save"]'), click("role=link[name=/^next/i]"),
                    fill('role=textbox[name="your name" i]', "A"),
                    options=["--example", 'row=It\'s "otter"'])

    assert run.code == 0, run
    assert seen(site) == ["quoted", "inside", "button", "label", "A"]


def test_a_step_waits_until_its_element_can_be_used(sitecall, site):
    body = """<button disabled onclick="report('clicked')">Go</button>
        <div id=cover style="position: fixed; inset: 0" onclick="report('cover')"></div>
        <script>setTimeout(() => document.querySelector('button').disabled = false, 900);
                setTimeout(() => cover.remove(), 1400)</script>"""

    assert run_steps(sitecall, site, body, click("button")).code == 0
    assert seen(site) == ["clicked"]


def test_waits_for_a_search_box_that_waits_after_the_last_key(sitecall, site):
    body = """<input oninput="clearTimeout(window.pause); report('key');
        pause = setTimeout(() => report(value), 1200)">"""

    run_steps(sitecall, site, body, fill("input", "{q}"), options=["--example", "q=otter"])

    assert seen(site) == ["key"] * 5 + ["otter"]


@pytest.mark.parametrize("step, cause", [
    (click("a[["), "not a valid selector"),
    (click("a[[", optional=True), "not a valid selector"),
    (click("role=checkbox[checked]"), "not a valid selector"),
    (fill("#secret", "hunter2"), "password or one-time-code field"),
    (fill("label", "123456"), "password or one-time-code field"),
    ({"action": "press", "selector": "#secret", "value": "a"}, "password or one-time-code field"),
    (press("Entre"), 'no key called "Entre"'),
    ({"action": "goto", "value": "ftp://127.0.0.1/x"}, "http"),
])
def test_a_step_that_cannot_be_done_names_its_cause(sitecall, site, step, cause):
    body = """<input id=secret type=password oninput="report('typed')">
        <label>Code <input autocomplete=one-time-code oninput="report('typed')"></label>"""

    failure = run_steps(sitecall, site, body, step).json

    assert failure["class"] == "input" and cause in failure["reason"]
    assert seen(site) == []


def test_a_step_whose_element_never_comes_names_it(sitecall, site):
    failure = run_steps(sitecall, site, "", click("#absent")).json

    assert failure["class"] == "input"
    assert "step 1 (click): #absent matches nothing" in failure["reason"]


def test_a_missing_element_on_a_sign_in_page_is_auth(sitecall, site):
    site.route("/", fixture.redirect("/login"))
    site.route("/login", "<form action=/login method=post><input name=username>"
                         "<input name=password type=password></form>")

    failure = sitecall.fails("capture", site.url + "/", "--steps", [click("#inbox")])

    assert failure["class"] == "auth"


def test_dialogs_are_dismissed_during_a_read(sitecall, site):
    body = """<button onclick="alert('hi'); report([confirm('Sure?'), prompt('Name?') === null])">
        Go</button>"""

    assert run_steps(sitecall, site, body, click("button")).code == 0
    assert seen(site) == ["false,true"]


@pytest.mark.parametrize("link", ["<a href=/otter>Otter</a>", ""], ids=["link", "history"])
def test_soft_from_goes_through_the_router(sitecall, site, link):
    site.route("/", link + """<script>
        const draw = () => fetch('/api' + location.pathname);
        onpopstate = draw;
        onclick = (event) => {
            event.preventDefault();
            history.pushState({}, '', event.target.href);
            draw();
        };</script>""")
    site.route("/api/otter", {"name": "Otter"})

    sitecall.ok("capture", site.url + "/otter", "--soft-from", site.url + "/")

    assert len(site.received("/api/otter")) == 1
    assert site.received("/otter") == []
