"""The bundled operations that have no recording, against made-up answers of the sites' shapes.

The specs are moved to a server of the test's own, so no real site is reached."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

import fixture
from harness import NO_BROWSER, ROOT

SPECS = {path.stem: path.read_text() for path in (ROOT / "specs/public").glob("*.json")}
DAY = "2020-01-02T03:04:05Z"

HIT = {"objectID": "7", "title": "T", "url": "u", "points": 3, "num_comments": 2, "author": "a",
       "created_at": DAY, "_tags": ["story"]}
STORY = {"id": "7", "title": "T", "url": "u", "points": 3, "comments": 2, "author": "a",
         "created": DAY}
REPOSITORY = {"name": "r", "owner": {"login": "o"}, "description": None, "html_url": "u",
              "stargazers_count": 3, "forks_count": 1, "language": "C", "pushed_at": DAY,
              "license": {"spdx_id": "MIT"}, "topics": ["t"]}
REPOSITORY_ROW = {"owner": "o", "repo": "r", "description": None, "url": "u", "stars": 3,
                  "forks": 1, "language": "C", "pushed": DAY}
QUESTION = {"question_id": 7, "title": "T", "score": 3, "answer_count": 1, "is_answered": True,
            "tags": ["c"], "link": "u", "creation_date": 9}
QUESTION_ROW = {"id": 7, "title": "T", "score": 3, "answers": 1, "answered": True, "tags": ["c"],
                "url": "u", "created": 9}
LINK = {"short_id": "ab1", "title": "T", "url": "", "score": 3, "comment_count": 1, "tags": ["c"],
        "created_at": DAY, "comments_url": "u", "submitter_user": "a"}
LINK_ROW = {"id": "ab1", "title": "T", "url": "", "score": 3, "comments": 1, "tags": ["c"],
            "created": DAY, "discussion": "u"}
STATUS = {"id": "7", "url": "u", "account": {"acct": "a"}, "content": "<p>T</p>", "created_at": DAY,
          "replies_count": 1, "reblogs_count": 2, "favourites_count": 3}
STATUS_ROW = {"id": "7", "url": "u", "author": "a", "content": "<p>T</p>", "created": DAY,
              "replies": 1, "boosts": 2, "favourites": 3}
REVIEW = {"recommendationid": "7", "voted_up": True, "review": "T", "votes_up": 2,
          "author": {"playtime_forever": 60}, "timestamp_created": 9}
POST = {"post_number": 1, "username": "a", "cooked": "<p>T</p>", "created_at": DAY}
ENTRY = """<entry><id>http://feed.test/abs/math/01v1</id><title>Herons &amp;
  otters</title><link href="http://feed.test/" rel="alternate"/><summary> If a &lt; b. </summary>
<category term="math.CO"/><category term="cs.DM"/><published>2001-01-01</published>
<arxiv:primary_category term="math.CO"/><author><name>A. One</name>
<arxiv:affiliation>A college</arxiv:affiliation></author><author><name>B. Two</name></author>
</entry>"""
PAPER = {"id": "math/01v1", "title": "Herons & otters", "category": "math.CO",
         "authors": ["A. One", "B. Two"], "published": "2001-01-01", "abstract": "If a < b.",
         "url": "http://feed.test/abs/math/01v1"}


def feed(entries, status=200, total=0):
    return fixture.Response(
        f"""<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom">
        <link href="http://feed.test/" rel="self"/><title type="html">A query</title>
        <opensearch:startIndex xmlns:opensearch="http://feed.test/">0</opensearch:startIndex>
        <opensearch:totalResults>{total}</opensearch:totalResults>
        {entries}</feed>""", status, content_type="application/atom+xml; charset=utf-8")


def hits(*found):
    return {"hits": found, "nbHits": len(found), "page": 0, "nbPages": 1, "hitsPerPage": 20}


def items(*found):
    return {"items": found, "has_more": False, "quota_max": 300, "quota_remaining": 299}


# The call, the request that it must make, the site's answer, and the data that must come of it.
CASES = [
    ("arxiv search query=all:x", "/api/query?search_query=all:x&start=0&max_results=20",
     feed(ENTRY), [PAPER]),
    ("arxiv latest category=cs.AI", "/api/query?search_query=cat:cs.AI&sortBy=submittedDate"
     "&sortOrder=descending&start=0&max_results=20", feed(ENTRY), [PAPER]),
    ("arxiv paper id=math/01", "/api/query?id_list=math/01", feed(ENTRY), [PAPER]),
    ("discourse search query=owl", "/search.json?q=owl&page=1",
     {"posts": [{"topic_id": 7, "username": "a", "blurb": "T", "like_count": 1, "created_at": DAY}],
      "topics": [{"id": 7}], "grouped_search_result": {"error": None}},
     [{"topic": 7, "author": "a", "excerpt": "T", "likes": 1, "created": DAY}]),
    ("discourse latest", "/latest.json?page=0",
     {"users": [], "topic_list": {"topics": [{"id": 7, "title": "T", "posts_count": 2, "views": 3,
                                              "category_id": 1, "last_posted_at": DAY}]}},
     [{"id": 7, "title": "T", "posts": 2, "views": 3, "category": 1, "lastPosted": DAY}]),
    ("discourse posts topic=7", "/t/7.json?page=1", {"post_stream": {"posts": [POST]}},
     [{"number": 1, "author": "a", "text": "<p>T</p>", "created": DAY}]),
    ("discourse categories", "/categories.json?page=1",
     {"category_list": {"categories": [{"id": 1, "name": "N", "slug": "n", "topic_count": 2,
                                        "description_text": "T"}]}},
     [{"id": 1, "name": "N", "slug": "n", "topics": 2, "description": "T"}]),
    ("github searchRepositories query=c++", "/search/repositories?q=c%2B%2B&per_page=20&page=1",
     {"total_count": 1, "incomplete_results": False, "items": [REPOSITORY]}, [REPOSITORY_ROW]),
    ("github repository owner=o repo=r", "/repos/o/r", REPOSITORY,
     {**REPOSITORY_ROW, "license": "MIT", "topics": ["t"]}),
    ("github issues owner=o repo=r", "/repos/o/r/issues?state=open&per_page=30&page=1",
     [{"number": 7, "title": "T", "state": "open", "user": {"login": "a"}, "comments": 0,
       "html_url": "u", "created_at": DAY}],
     [{"number": 7, "title": "T", "state": "open", "author": "a", "comments": 0, "url": "u",
       "created": DAY}]),
    ("github releases owner=o repo=r", "/repos/o/r/releases?per_page=10&page=1",
     [{"tag_name": "v1", "name": "N", "published_at": DAY, "prerelease": False, "html_url": "u"}],
     [{"tag": "v1", "name": "N", "published": DAY, "prerelease": False, "url": "u"}]),
    ("github user name=a", "/users/a",
     {"login": "a", "name": "N", "bio": None, "company": None, "location": "L", "followers": 1,
      "public_repos": 2},
     {"login": "a", "name": "N", "bio": None, "company": None, "location": "L", "followers": 1,
      "repositories": 2}),
    ("goodreads searchBooks q=x", "/book/auto_complete?format=json&q=x",
     [{"bookId": "7", "workId": "8", "title": "T", "avgRating": rating, "ratingsCount": 2,
       "author": {"id": 9, "name": "a"}} for rating in ("4.10", 0)],
     [{"bookId": "7", "title": "T", "author": "a", "authorId": 9, "avgRating": rating,
       "ratingsCount": 2} for rating in ("4.10", "0")]),
    ("hacker-news search query=x", "/api/v1/search?query=x&tags=story&page=0", hits(HIT), [STORY]),
    ("hacker-news frontPage", "/api/v1/search?tags=front_page&hitsPerPage=30", hits(HIT), [STORY]),
    ("hacker-news newest", "/api/v1/search_by_date?tags=story&page=0", hits(HIT), [STORY]),
    ("hacker-news comments id=7", "/api/v1/search_by_date?tags=comment,story_7&page=0",
     hits({"objectID": "8", "author": "a", "comment_text": "T", "parent_id": 7, "created_at": DAY}),
     [{"id": "8", "author": "a", "text": "T", "parent": 7, "created": DAY}]),
    ("hacker-news user name=a", "/api/v1/users/a", {"username": "a", "karma": 1, "about": "T"},
     {"username": "a", "karma": 1, "about": "T"}),
    ("lobsters hottest", "/hottest.json", [LINK], [LINK_ROW]),
    ("lobsters newest", "/newest.json", [LINK], [LINK_ROW]),
    ("lobsters tagged tag=c", "/t/c.json", [LINK], [LINK_ROW]),
    ("lobsters comments id=ab1", "/s/ab1.json",
     {**LINK, "comments": [{"short_id": "cd2", "commenting_user": "a", "score": 1,
                            "comment_plain": "T", "depth": 0, "created_at": DAY}]},
     [{"id": "cd2", "author": "a", "score": 1, "text": "T", "depth": 0, "created": DAY}]),
    ("mastodon tagged tag=owls", "/api/v1/timelines/tag/owls?limit=20", [STATUS], [STATUS_ROW]),
    ("mastodon account name=a@b.test", "/api/v1/accounts/lookup?acct=a@b.test",
     {"id": "7", "acct": "a", "display_name": "N", "note": "T", "url": "u", "followers_count": 1,
      "statuses_count": 2},
     {"id": "7", "name": "a", "displayName": "N", "note": "T", "url": "u", "followers": 1,
      "posts": 2}),
    ("mastodon posts id=7 maxId=9",
     "/api/v1/accounts/7/statuses?limit=20&exclude_reblogs=true&max_id=9", [STATUS], [STATUS_ROW]),
    ("mastodon trendingTags", "/api/v1/trends/tags",
     [{"name": "owls", "url": "u", "history": [{"day": "9", "uses": "2"}]}],
     [{"name": "owls", "url": "u", "usesToday": "2"}]),
    ("open-library searchBooks query=x", "/search.json?q=x&fields=key,title,author_name,"
     "first_publish_year,edition_count&limit=20&page=1",
     {"numFound": 1, "docs": [{"key": "/works/OL7W", "title": "T", "author_name": ["a"],
                               "first_publish_year": 1851, "edition_count": 2}]},
     [{"id": "OL7W", "title": "T", "authors": ["a"], "year": 1851, "editions": 2}]),
    ("open-library work id=OL7W", "/works/OL7W.json",
     {"key": "/works/OL7W", "title": "T", "description": "D", "subjects": ["s"]},
     {"title": "T", "description": "D", "subjects": ["s"]}),
    # A work whose merge was undone keeps its `location`.
    ("open-library work id=OL7W", "/works/OL7W.json",
     {"title": "T", "description": {"type": "/type/text", "value": "D"},
      "type": {"key": "/type/work"}, "location": "/works/OL8W"},
     {"title": "T", "description": "D"}),
    ("open-library work id=OL7W", "/works/OL7W.json",
     {"key": "/works/OL7W", "type": {"key": "/type/redirect"}, "location": "/works/OL8W"},
     {"mergedInto": "OL8W"}),
    ("open-library edition isbn=014032872X", "/isbn/014032872X.json",
     fixture.redirect("/books/OL8M.json"),
     {"title": "T", "publishers": ["p"], "published": "1988", "pages": 96, "work": "OL7W"}),
    ("open-library searchAuthors query=x", "/search/authors.json?q=x&page=1",
     {"docs": [{"key": "OL9A", "name": "N", "birth_date": "1819", "top_work": "T",
                "work_count": 2}]},
     [{"id": "OL9A", "name": "N", "born": "1819", "topWork": "T", "works": 2}]),
    ("stack-exchange search query=x",
     "/2.3/search/advanced?q=x&site=stackoverflow&order=desc&sort=relevance&page=1",
     items(QUESTION), [QUESTION_ROW]),
    ("stack-exchange question id=7 site=unix", "/2.3/questions/7?site=unix&filter=withbody",
     items({**QUESTION, "body": "B"}), [{**QUESTION_ROW, "body": "B"}]),
    ("stack-exchange answers id=7", "/2.3/questions/7/answers?site=stackoverflow&order=desc"
     "&sort=votes&filter=withbody&pagesize=10&page=1",
     items({"answer_id": 8, "score": 1, "is_accepted": True, "owner": {"display_name": "a"},
            "body": "B"}), [{"id": 8, "score": 1, "accepted": True, "author": "a", "body": "B"}]),
    ("steam searchGames query=x", "/api/storesearch/?term=x&l=english&cc=US",
     {"total": 1, "items": [{"type": "app", "name": "N", "id": 7, "metascore": "95",
                             "price": {"currency": "USD", "initial": 999, "final": 199}}]},
     [{"app": 7, "name": "N", "type": "app", "price": 199, "currency": "USD", "metascore": "95"}]),
    ("steam reviews app=7", "/IUserReviewsService/GetAppReviews/v1/?input_json="
     '{"appid":7,"filter":1,"purchase_type":1,"languages":["english"],"num_per_page":20,'
     '"cursor":"*"}',
     {"response": {"reviews": [REVIEW], "cursor": "Ao+/="}},
     [{"id": "7", "recommended": True, "text": "T", "helpful": 2, "minutesPlayed": 60,
       "created": 9}]),
    ("steam news app=7", "/ISteamNews/GetNewsForApp/v2/?appid=7&count=10&maxlength=500",
     {"appnews": {"appid": 7, "newsitems": [{"gid": "1", "title": "T", "url": "u", "author": "a",
                                             "contents": "C", "date": 9}]}},
     [{"title": "T", "url": "u", "author": "a", "contents": "C", "date": 9}]),
    ("steam players app=7", "/ISteamUserStats/GetNumberOfCurrentPlayers/v1/?appid=7",
     {"response": {"player_count": 3, "result": 1}}, {"players": 3}),
    ("wikipedia search query=x", "/w/rest.php/v1/search/page?q=x&limit=20",
     {"pages": [{"id": 7, "key": "K", "title": "T", "excerpt": "E", "description": None}]},
     [{"title": "T", "key": "K", "description": None, "excerpt": "E"}]),
    ("wikipedia summary title=AC/DC", "/api/rest_v1/page/summary/AC%2FDC",
     {"type": "standard", "title": "T", "description": "D", "extract": "E",
      "content_urls": {"desktop": {"page": "u"}}},
     {"title": "T", "description": "D", "extract": "E", "url": "u"}),
    ("wikipedia article title=T", "/w/api.php?action=query&prop=extracts&explaintext=1&redirects=1"
     "&format=json&formatversion=2&titles=T",
     {"batchcomplete": True, "query": {"pages": [{"pageid": 7, "title": "T", "extract": "E"}]}},
     "E"),
]


@pytest.fixture
def call(sitecall, site):
    """Calls a bundled operation on the test's server."""
    def run(words):
        name, *rest = words.split()
        spec = json.loads(re.sub(r"https://[\w.]+", site.url, SPECS[name]))
        sitecall.install("moved", *({**op, "publicOnly": False} for op in spec["operations"]))
        return sitecall("call", "moved", *rest, *NO_BROWSER).json

    return run


def test_each_operation_sends_its_request_and_reads_its_answer(call, site):
    assert {tuple(words.split()[:2]) for words, *_ in CASES} == {
        (name, op["name"]) for name, text in SPECS.items() for op in json.loads(text)["operations"]
        if "date" not in op["version"]["tested"]}
    site.route("/books/OL8M.json", {"title": "T", "publishers": ["p"], "publish_date": "1988",
                                    "number_of_pages": 96, "works": [{"key": "/works/OL7W"}]})

    for words, target, answer, data in CASES:
        wanted = urlsplit(target)
        site.route(wanted.path, answer)
        site.requests.clear()

        result = call(words)

        sent = urlsplit(site.requests[0].target)
        assert (sent.path, parse_qsl(sent.query)) == (wanted.path, parse_qsl(wanted.query)), words
        assert site.requests[0].headers["user-agent"].startswith("sitecall/"), words
        assert result["ok"] and result["data"] == data and "reason" not in result, (words, result)


def test_what_a_site_does_not_have_is_bad_input_and_not_drift(call, site):
    def when(word, nothing, otherwise):
        return lambda request: nothing if word in request.target else otherwise

    error = "<entry><id>http://feed.test/errors#id</id><title>Error</title></entry>"
    site.route("/api/query", lambda request: feed(error, 400) if "bad" in request.target
               else feed("" if "none" in request.target else ENTRY))
    site.route("/w/api.php", when("none", {"query": {"pages": [{"title": "N", "missing": True}]}},
                                  {"query": {"pages": [{"title": "T", "extract": "E"}]}}))
    site.route("/ISteamUserStats/{rest*}", when(
        "999", fixture.json({"response": {"result": 42}}, 404), {"response": {"player_count": 3}}))
    site.route("/t/{topic}", fixture.json({"errors": ["None."], "error_type": "not_found"}, 404))
    site.route("/s/{story}", fixture.html("<h1>Not found</h1>", 404))
    site.route("/2.3/{rest*}", when("nosuch", fixture.json(
        {"error_id": 400, "error_name": "bad_parameter"}, 400), items(QUESTION)))
    site.route("/IUserReviewsService/{rest*}", when(
        "999", {"response": {"query_summary": {}}}, {"response": {"reviews": [REVIEW]}}))

    assert call("arxiv search query=none")["data"] == []
    assert call("steam reviews app=999")["data"] == []
    for words in ["arxiv paper id=bad", "wikipedia article title=none", "steam players app=999",
                  "discourse posts topic=999", "lobsters comments id=none",
                  "stack-exchange search query=x site=nosuch", "wikipedia article title=C#",
                  "wikipedia article title=A|B"]:
        assert call(words)["class"] == "input", words


def test_every_kind_of_paging_reaches_the_end(call, site):
    site.route("/api/query", lambda request: feed(ENTRY * (request.query["start"] == "0"), total=1))
    site.route("/t/7.json", lambda request: {"post_stream": {"posts": [POST]}}
               if request.query["page"] == "1" else fixture.json({"errors": ["None."]}, 404))
    site.route("/categories.json", lambda request: {"category_list": {
        "categories": [{"id": 1, "name": "N"}] * (request.query["page"] == "1")}})
    site.route("/search/authors.json", lambda request: {
        "numFound": 1, "docs": [{"key": "OL9A", "name": "N"}] * (request.query["page"] == "1")})
    site.route("/api/v1/timelines/tag/owls", lambda request: [] if request.query.get("max_id") else
               fixture.json([STATUS], headers={"Link": f'<{site.url}/?max_id=7>; rel="next"'}))
    site.route("/IUserReviewsService/{rest*}", lambda request: {"response": {
        "cursor": "Ao+/=",
        **({"reviews": [REVIEW]} if "*" in request.query["input_json"] else {})}})

    for words in ["arxiv search query=x", "discourse posts topic=7", "mastodon tagged tag=owls",
                  "steam reviews app=7", "discourse categories",
                  "open-library searchAuthors query=x"]:
        result = call(words + " --all")
        assert result["ok"] and result["complete"] and len(result["data"]) == 1, (words, result)


@pytest.mark.parametrize("last", [1, 2])
def test_a_page_past_a_topics_end_is_not_its_last_page_again(call, site, last):
    """Newer forums redirect to the last page where older ones answer 404."""
    def topic(request):
        page = int(request.query.get("page", 1))
        if page > last:
            return fixture.redirect("/t/a-slug/7.json" + f"?page={last}" * (last > 1))
        return {"post_stream": {"posts": [{**POST, "post_number": page * 20 - 19 + i}
                                          for i in range(20)]}}

    site.route("/t/{rest*}", topic)

    walked = call("discourse posts topic=7 --all")

    assert (walked["complete"], walked["count"]) == (True, 20 * last)
    assert call(f"discourse posts topic=7 page={last}")["ok"]
    assert "no such page" in call(f"discourse posts topic=7 page={last + 1}")["reason"]


def test_a_list_that_the_site_cuts_off_is_not_complete(call, site):
    """Past its 1,000th hit, Hacker News's search answers as if the list had ended."""
    site.route("/api/v1/search", lambda request: hits(HIT) if request.query["page"] == "49"
               else hits())

    result = call("hacker-news search query=x page=49 --all")

    assert (result["complete"], result["count"]) == (False, 1)
    assert "at most 49" in result["reason"]


def test_an_empty_page_in_the_middle_of_a_list_is_not_its_end(call, site):
    site.route("/api/query", lambda request: feed(ENTRY * (request.query["start"] == "0"), total=9))

    walked = call("arxiv search query=x --all")
    page = call("arxiv search query=x start=5")

    assert (walked["complete"], walked["count"], walked["total"]) == (False, 1, 9)
    assert (page["ok"], page["class"]) == (False, "error")
