"""From an address to rows: `get`, and the forms that `learn` takes."""

import csv
import io
import os
import pty

import pytest

from fixture import demo, html

PLAIN = ("--max-tier", 1)


def titles(result):
    return [row["title"] for row in result["data"]]


def two_lists(site):
    def table(name, things):
        rows = "".join(f"<tr><td>{thing} {number}</td><td>{number * 3} kg</td></tr>"
                       for number, thing in enumerate(things * 3, 1))
        return f"<table id={name}><tr><th>name</th><th>weight</th></tr>{rows}</table>"

    site.route("/stock", "<main>" + table("fruit", ["Apple", "Quince"])
               + table("roots", ["Carrot", "Turnip"]) + "</main>")
    return site.url + "/stock"


def test_get_follows_every_page_with_its_cookies_and_keeps_nothing(sitecall, demo_site):
    demo_site.route("/search", lambda request: html(
        demo.search_page(request), headers={"Set-Cookie": "visit=7c1d90ab34ef; Path=/"}))

    run = sitecall("get", demo_site.url + "/search?q=heron", "--all", "-o", "csv")

    assert run.code == 0, run
    rows = list(csv.DictReader(io.StringIO(run.stdout)))
    assert [row["title"] for row in rows] == demo.titles_of("heron")
    assert demo_site.requests[-1].cookies == {"visit": "7c1d90ab34ef"}
    assert [*sitecall.home.glob("sites/*"), *sitecall.home.glob("captures/*")] == []
    assert sitecall.sql("SELECT count(*) FROM cookies") == [(0,)]


def test_get_prints_the_page_that_was_asked_for(sitecall, demo_site):
    url = demo_site.url + "/search?q=heron&page=2"

    second = sitecall.ok("get", url, *PLAIN, "--want", "title=Heron survey 26")

    assert (titles(second), second["hasMore"]) == (demo.titles_of("heron")[10:20], True)
    assert second["proof"] == "markup"


def test_get_prints_a_record(sitecall, demo_site):
    got = sitecall.ok("get", demo_site.url + "/surveys/3", "--all", *PLAIN,
                      "--want", "place=North Ridge")

    assert (got["data"], got["complete"]) in [({"place": "North Ridge"}, True),
                                              ([{"place": "North Ridge"}], True)]


def test_get_uses_the_stored_session(sitecall, demo_site, tmp_path):
    cookies = tmp_path / "cookies.txt"
    cookies.write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsessionid\t6b1f0c2e9d8a4f37\n")
    demo_site.route("/mine", lambda request: demo.surveys_page(demo.find("red kite"))
                    if request.cookies else html("Sign in", 401))
    sitecall.ok("login", demo_site.url, "--cookies", cookies)

    assert titles(sitecall.ok("get", demo_site.url + "/mine", *PLAIN)) == demo.titles_of("red kite")


def test_choices_are_shown_and_one_is_taken_by_its_number(sitecall, site):
    url = two_lists(site)

    asked = sitecall("get", url, *PLAIN, "-o", "csv")

    assert (asked.code, asked.stdout) == (1, "")
    assert "Choice 2: 6 rows of name, weight" in asked.stderr and "--choose N" in asked.stderr
    second = asked.stderr.split("Choice 2")[1]
    assert sitecall.ok("get", url, *PLAIN, "--choose", 2)["data"][0]["name"] in second


def test_a_terminal_asks_until_it_gets_a_choice(sitecall, site):
    ours, theirs = pty.openpty()
    process = sitecall.start("learn", two_lists(site), "farm/stock", *PLAIN, "-o", "jsonl",
                             stdin=theirs, stderr=theirs)
    os.write(ours, b"7\n2\n")
    run = sitecall.finish(process)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)

    assert run.code == 0 and shown.count("Which rows") == 2, shown
    assert run.json_lines[0]["name"] in shown.split("Choice 2")[1]
    assert sitecall.ok("call", "farm/stock")["data"] == run.json_lines


@pytest.mark.parametrize("words", [
    "{0}/search?q={{q}} notes/find q=heron q=otter q=badger",
    "notes find --trigger {0}/search?q={{q}} --example q=heron --example2 q=otter --enum "
    "q=heron,otter,badger",
    "notes/find --url {0}/search?q=heron --input q=heron --items li.survey --field title=a",
])
def test_learn_takes_its_own_form_and_those_of_add_and_save(sitecall, demo_site, words):
    sitecall.ok("learn", *words.format(demo_site.url).split(), *PLAIN)

    called = sitecall.ok("call", "notes/find", "q=badger", "--all")

    assert titles(called) == demo.titles_of("badger")


def test_learn_cuts_the_rows_that_it_prints(sitecall, site):
    rows = [{"id": number, "title": f"Survey {number} of the meadow"} for number in range(2000)]
    site.route("/all", rows)

    learned = sitecall.ok("learn", site.url + "/all", *PLAIN)
    shown = len(learned["data"])

    assert learned["truncated"] and learned["data"] == rows[:shown] != rows
    assert sitecall.ok("result", learned["resultId"], "--offset", shown)["data"][0] == rows[shown]
