"""Each write is learned without reaching the application, and one call changes it once."""

import base64
import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from harness.steps import click, fill, press

from .application import PASSWORD, USER
from .learner import Learner
from .tasks import GITEA_ROWS_OR_NONE, GITEA_SIGN_IN, html

BASIC = {"Authorization": "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()}
AWKWARD = 'Gate "open" & café'


def get_json(url, headers=None, body=None):
    """Asks the application itself, without sitecall."""
    with urlopen(Request(url, body and json.dumps(body).encode(), headers or {})) as answer:
        return json.load(answer)


@pytest.fixture
def wiki(sitecall, private_mediawiki):
    steps = [fill("#wpName1", USER), fill("#wpPassword1", "{password}"), click("#wpLoginAttempt")]
    wiki = Learner(sitecall, "wiki", private_mediawiki)
    wiki.sign_in("/index.php?title=Special:UserLogin", "--steps", steps)
    return wiki


def revisions(wiki, title):
    answer = get_json(f"{wiki.base_url}/api.php?action=query&prop=revisions&rvprop=content"
                      f"&rvlimit=9&format=json&formatversion=2&titles={title}")
    return [revision["content"] for revision in answer["query"]["pages"][0]["revisions"]]


def test_mediawiki_edit(wiki):
    pages = {"title": "Heron_survey_01"}, {"title": "Otter_survey_02"}
    wiki.add_write("edit", "/index.php?title={title}&action=edit",
                   {**pages[0], "text": "Fence down"}, {**pages[1], "text": "Path flooded"},
                   [fill("#wpTextbox1", "{text}"), click("#wpSave")])
    wiki.add("source", "/index.php?title={title}&action=edit", *pages,
             *html("#wpTextbox1", text=""))
    wiki.read_back("edit", "source", "title={title}", "--find", "text={text}")
    assert [len(revisions(wiki, page["title"])) for page in pages] == [1, 1]

    wiki.write_once("edit", {"title": "Badger_survey_07", "text": AWKWARD})
    assert revisions(wiki, "Badger_survey_07")[:-1] == [AWKWARD]

    spec = wiki.sitecall.spec("wiki")
    edit = spec["operations"][0]
    [form] = [slot["form"] for slot in edit["slots"] if "form" in slot]
    form["omit"] = [*form.get("omit", []), "wpEditToken"]
    wiki.sitecall.write_spec(spec)
    stale = wiki.send("edit", {"title": "Badger_survey_03", "text": "Never saved"})
    assert (stale["class"], stale["write"]) == ("auth", "not_applied"), stale
    assert len(revisions(wiki, "Badger_survey_03")) == 1


def test_mediawiki_watch(wiki):
    wiki.add_write("watch", "/index.php/{title}", {"title": "Heron_survey_01"},
                   {"title": "Otter_survey_02"}, [click("#ca-watch a")],
                   "--success", "json:watch[0].watched=true")
    wiki.add("info", "/api.php?action=query&prop=info&inprop=watched&format=json&formatversion=2"
             "&titles={title}", {"title": "Heron_survey_01"}, {"title": "Otter_survey_02"},
             "--extract", "query.pages", "--pick", "title,watched")
    wiki.read_back("watch", "info", "title={title}", "--find", "watched=true")

    wiki.write_once("watch", {"title": "Badger_survey_03"})

    wiki.add("watched", "/index.php/Special:EditWatchlist/raw", {}, {},
             *html("textarea", titles=""))
    watched = str(wiki.rows("watched"))
    assert "survey 01" not in watched and "survey 02" not in watched
    assert watched.count("Badger survey 03") == 1


@pytest.fixture
def forge(sitecall, private_gitea):
    forge = Learner(sitecall, "forge", private_gitea)
    forge.sign_in(*GITEA_SIGN_IN)
    return forge


def test_gitea_new_issue(forge):
    def issues():
        return [(issue["title"], issue["body"])
                for issue in get_json(forge.base_url + "/api/v1/repos/alice/heron-maps/issues")]

    forge.add_write("open", "/alice/heron-maps/issues/new",
                    {"title": "Fence down", "text": "By the weir"},
                    {"title": "Path flooded", "text": "Near the mill"},
                    [fill("#issue_title", "{title}"), fill("textarea[name=content]", "{text}"),
                     click("#new-issue button.primary")])
    forge.add("issues", "/alice/{repo}/issues", {"repo": "field-notes"}, {"repo": "nest-sites"},
              *GITEA_ROWS_OR_NONE)
    forge.read_back("open", "issues", "repo=heron-maps", "--find", "title={title}")
    assert issues() == []

    result = forge.write_once("open", {"title": AWKWARD, "text": "One\r\n--two"})
    assert result["data"]["redirect"] == "/alice/heron-maps/issues/1"
    assert issues() == [(AWKWARD, "One\r\n--two")]


def test_gitea_comment(forge):
    def comments():
        url = forge.base_url + "/api/v1/repos/alice/field-notes/issues/comments"
        return [(comment["issue_url"].split("/")[-1], comment["body"]) for comment in get_json(url)]

    page, seeded = "/alice/field-notes/issues/{n}", comments()
    forge.add_write("comment", page,
                    {"n": 13, "text": "Fence down"}, {"n": 33, "text": "Path flooded"},
                    [fill("#comment-form textarea[name=content]", "{text}"),
                     click("#comment-button")])
    forge.add("comments", page, {"n": 13}, {"n": 33}, *html(".comment .render-content", text=""))
    forge.read_back("comment", "comments", "n={n}", "--find", "text={text}")
    assert comments() == seeded

    forge.write_once("comment", {"n": "43", "text": "Gate open"})
    assert comments() == [*seeded, ("43", "Gate open")]


def test_datasette_add_note(sitecall, private_datasette):
    def notes():
        rows = get_json(private_datasette + "/field/notes.json?_shape=array")
        return [note["body"] for note in rows]

    field = Learner(sitecall, "field", private_datasette)
    field.add_write("note", "/field/add_note", {"body": "fence down"}, {"body": "path flooded"},
                    [fill("input[name=body]", "{body}"), press("Enter")])
    field.add("notes", "/field/notes.json?_shape=objects", {}, {}, "--extract", "rows")
    field.read_back("note", "notes", "--find", "body={body}")
    assert notes() == []

    sitecall.ok("logout", "field")
    field.write_once("note", {"body": AWKWARD})
    assert notes() == [AWKWARD]


def test_mailpit_mark_unread(sitecall, private_mailpit):
    def mailbox():
        return get_json(private_mailpit + "/api/v1/messages?limit=60", BASIC)

    ids = [message["ID"] for message in mailbox()["messages"][:3]]
    mail = Learner(sitecall, "mail", private_mailpit)
    mail.sign_in("/", "--basic", USER)
    get_json(f"{private_mailpit}/api/v1/message/{ids[2]}", BASIC)

    mail.add_write("unread", "/view/{id}", {"id": ids[0]}, {"id": ids[1]},
                   [click('button[title="Mark unread"]')])
    assert mailbox()["unread"] == 57  # Showing a message marks it as read.

    # Opening the message would undo the write, so the readback is a search.
    mail.add("search", "/search?q={q}", {"q": "otter"}, {"q": "badger"},
             "--extract", "messages", "--pick", "ID,Subject")
    mail.read_back("unread", "search", "q=is:unread", "--find", "ID={id}")
    mail.write_once("unread", {"id": ids[2]})
    assert [message["Read"] for message in mailbox()["messages"][:3]] == [True, True, False]


def torrent_names(base_url):
    url, body = base_url + "/transmission/rpc", {"method": "torrent-get",
                                                 "arguments": {"fields": ["name"]}}
    with pytest.raises(HTTPError) as refusal:
        get_json(url, body=body)
    session = {"X-Transmission-Session-Id": refusal.value.headers["X-Transmission-Session-Id"]}
    return [torrent["name"] for torrent in get_json(url, session, body)["arguments"]["torrents"]]


def test_transmission_rename(sitecall, private_transmission):
    before = torrent_names(private_transmission)
    torrents = Learner(sitecall, "torrents", private_transmission)
    torrents.add_write("rename", "/transmission/web/",
                       {"old": "Heron survey 01", "new": "Fence down"},
                       {"old": "Badger survey 03", "new": "Path flooded"},
                       [click('.torrent_name:has-text("{old}")', button="right"),
                        click("li[data-command=rename]"), fill("#torrent_rename_name", "{new}"),
                        click("#rename_confirm_button")])
    torrents.add("search", "/transmission/web/", {"q": "heron"}, {"q": "badger"},
                 "--steps", [fill("#torrent_search", "{q}")], "--want", "name=Heron survey 04")
    torrents.read_back("rename", "search", "q={new}", "--find", "name={new}")
    assert torrent_names(private_transmission) == before

    torrents.write_once("rename", {"old": "Badger survey 07", "new": AWKWARD})
    assert torrent_names(private_transmission) == [*before[:6], AWKWARD, *before[7:]]

    invalid = torrents.send("rename", {"old": "Otter survey 02", "new": "a/b"})
    assert (invalid["ok"], invalid["write"]) == (False, "not_applied"), invalid
    assert "Invalid argument" in invalid["reason"]
