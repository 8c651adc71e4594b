"""Pages that load a whole list and search it themselves."""

import json

import pytest

from harness import NO_BROWSER, titles
from harness.steps import fill

BIRDS = [{"title": title, "place": place} for title, place in [
    ("Grey heron", "Weir Lane"), ("Purple heron", "Mill Pond"), ("Night heron", "Long Wood"),
    ("Barn owl", "Weir Lane"), ("Tawny owl", "Long Wood"), ("Snowy owl", "High Moor"),
    ("Red kite", "High Moor"), ("Black kite", "Mill Pond"), ("Kittiwake", "Sea Cliff")]]
CONTAINS = "title.includes(q)"
ANY_ORDER = "q.split(' ').every(word => title.includes(word))"


def learn(sitecall, site, test, *flags):
    """Learns a page that shows the birds for which the JavaScript `test` is true."""
    site.route("/all", BIRDS)
    site.route("/", """<main><ul></ul></main><script>
        const q = new URLSearchParams(location.search).get('q').toLowerCase();
        const matches = (title, place) => %s;
        fetch('/all').then(answer => answer.json()).then(rows =>
          document.querySelector('ul').innerHTML = rows
            .filter(row => matches(row.title.toLowerCase(), row.place.toLowerCase()))
            .map(row => `<li><h3>${row.title}</h3><p>${row.place}</p></li>`).join(''))
        </script>""" % test)
    return sitecall.ok("add", "birds", "find", "--trigger", site.url + "/?q={q}",
                       "--example", "q=heron", "--example2", "q=owl", *flags)


def test_a_plain_search_needs_no_browser(sitecall, site):
    assert learn(sitecall, site, CONTAINS)["warnings"] == []

    assert titles(sitecall.ok("call", "birds", "find", "q=kite", *NO_BROWSER)) == [
        "Red kite", "Black kite"]


@pytest.mark.parametrize("test, query, found", [
    (ANY_ORDER, "kite red", ["Red kite"]),
    ("(' ' + title).includes(' ' + q)", "k", ["Red kite", "Black kite", "Kittiwake"]),
    ("title.includes(q) || place.includes(q)", "moor", ["Snowy owl", "Red kite"]),
])
def test_a_search_that_no_filter_matches_is_left_to_the_page(sitecall, site, test, query, found):
    assert "where" not in learn(sitecall, site, test)

    assert titles(sitecall.ok("call", "birds", "find", "q=" + query)) == found


def test_a_written_recipe_keeps_its_filter_and_is_told_the_difference(sitecall, site):
    added = learn(sitecall, site, ANY_ORDER, "--extract", ".", "--pick", "title")

    assert added["where"] == ["title~{q}"]
    assert "the recipe disagrees with the page: for" in added["warnings"][0]


def test_a_search_box_that_the_page_answers_can_have_no_results(sitecall, site):
    site.route("/", """<input><main></main><script>
        const birds = %s;
        document.querySelector('input').oninput = event => {
          const rows = birds.filter(row => row.title.includes(event.target.value));
          document.querySelector('main').innerHTML = !rows.length ? '<p>No results found</p>' :
            `<ul>${rows.map(row => `<li><h3>${row.title}</h3></li>`).join('')}</ul>`;
        }</script>""" % json.dumps(BIRDS))
    sitecall.ok("add", "birds", "find", "--trigger", site.url, "--steps", [fill("input", "{q}")],
                "--example", "q=heron", "--html", {"items": "li", "fields": {"title": "h3"}})

    assert sitecall.ok("call", "birds", "find", "q=dodo")["data"] == []
