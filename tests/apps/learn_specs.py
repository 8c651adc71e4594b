"""Learns the bundled specs for software again, from the real applications.

    python3 -m tests.apps.learn_specs [NAME...]

Each operation is learned with `sitecall add` from the seeded data and exported, which takes that
data out again. The examples and checks that a spec then gets hold on any installation.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from ..harness import ROOT, Sitecall
from .application import PASSWORD, USER, for_reading

NONSENSE = "zqxjvkwpfh"
LOGIN_KEYS = ("signedIn", "learnedLoggedIn")


def param(description, learned, second=None, **keys):
    """`learned` and `second` teach it; `keys` go into the spec."""
    return {"learned": learned, "second": second or learned,
            "keys": {"description": description, **keys}}


def read(name, description, path, /, *flags, empty=None, unknown=None, links=(), **params):
    checks = [{"args": args, "expect": expect, "purpose": purpose} for args, expect, purpose in
              [(empty, "empty", "nothing matches"), (unknown, "input", "there is no such thing")]
              if args]
    return {"name": name, "description": description, "path": path, "flags": flags,
            "checks": checks, "links": links, "params": params}


def rows(extract, fields=""):
    return ("--extract", extract, *(("--pick", ",".join(fields.split())) if fields else ()))


def words(**keys):
    return param("Words to look for", "heron", "otter", **keys)


def offset():
    return param("How many rows to skip", "1", "2", type="number", default=0, min=0)


def page():
    return param("The page, from 1", "1", type="number", default=1, min=1)


def mediawiki():
    api = "/api.php?format=json&formatversion=2&action="
    title = param("The page's title", "Heron survey 01", "Otter survey 02", example="Main Page")
    to_page = [("title", "text.title"), ("title", "source.title"), ("title", "history.title")]
    return {"displayName": "MediaWiki", "basePaths": ["/", "/w", "/mediawiki", "/wiki"],
            "description": "Any MediaWiki wiki: search and read its pages and their history."}, [
        read("about", "The wiki's name, language and version.", api + "query&meta=siteinfo",
             *rows("query.general", "name=sitename mainPage=mainpage language=lang "
                                    "version=generator")),
        read("search", "Search the text of the wiki's pages.",
             api + "query&list=search&srwhat=text&srsearch={query}&srlimit=20&sroffset={offset}",
             *rows("query.search", "title snippet words=wordcount changed=timestamp"),
             "--paging", "offset:offset", empty={"query": NONSENSE}, links=to_page,
             query=words(), offset=offset()),
        read("suggest", "The titles that start with some text.",
             api + "query&list=prefixsearch&pssearch={prefix}&pslimit=20",
             *rows("query.prefixsearch", "title"), empty={"prefix": NONSENSE}, links=to_page,
             prefix=param("The start of a title", "Heron", "Otter", example="Main")),
        read("text", "An article's text as a reader sees it.",
             "/index.php?title={title}&action=render",
             "--html", {"items": ".mw-parser-output:not(.mw-parser-output *)",
                        "fields": {"text": ""}}, title=title),
        read("source", "A page's wikitext.", api + "parse&prop=wikitext&redirects=1&page={title}",
             *rows("parse", "title wikitext"), unknown={"title": NONSENSE}, title=title),
        read("history", "A page's last 50 revisions.",
             api + "query&prop=revisions&rvprop=ids|timestamp|user|size|comment&rvlimit=50"
                   "&titles={title}",
             *rows("query.pages[0].revisions", "id=revid at=timestamp user size comment"),
             unknown={"title": NONSENSE}, title=title),
        read("pages", "Every article, in the order of their titles.",
             api + "query&list=allpages&aplimit=50&apfrom={start}",
             *rows("query.allpages", "title id=pageid"), "--paging", "start=continue.apcontinue",
             links=to_page, start=param("The title to start from", "Aaa", "Badger_survey_07")),
        read("recentChanges", "The last 50 edits.",
             api + "query&list=recentchanges&rcprop=title|timestamp|user|comment&rclimit=50",
             *rows("query.recentchanges", "title type at=timestamp user comment"), links=to_page),
    ]


def gitea():
    api = "/api/v1"
    where = {"owner": param("The user or organisation", "alice"),
             "repo": param("The repository's name", "field-notes")}
    nowhere = {"owner": NONSENSE, "repo": NONSENSE}
    repository = ("owner=owner.login repo=name description url=html_url stars=stars_count "
                  "openIssues=open_issues_count updated=updated_at")
    issue = "number title state author=user.login comments url=html_url created=created_at"
    issue += " labels=labels[*].name"
    state = param("Which ones", "open", default="open", enum=["open", "closed", "all"])
    return {"displayName": "Gitea",
            "description": "Any Gitea or Forgejo server: repositories, issues and users."}, [
        read("about", "The server's version.", api + "/version", *rows(".", "version")),
        read("searchRepositories", "Search repositories by name.",
             api + "/repos/search?q={query}&limit=20&page={page}", *rows("data", repository),
             "--paging", "page", empty={"query": NONSENSE}, links=[("owner", "user.name")],
             query=words(), page=page()),
        read("repository", "One repository.", api + "/repos/{owner}/{repo}",
             *rows(".", repository + " branch=default_branch clone=clone_url"), unknown=nowhere,
             **where),
        read("issues", "A repository's issues, newest first, or those that match some words.",
             api + "/repos/{owner}/{repo}/issues?type=issues&state={state}&q={query}&limit=20"
                   "&page={page}",
             *rows(".", issue), "--paging", "page", unknown=nowhere,
             links=[("number", "issue.number"), ("number", "comments.number")], **where,
             query=words(default=""), state=state, page=page()),
        read("issue", "One issue with its text.", api + "/repos/{owner}/{repo}/issues/{number}",
             *rows(".", issue + " body"), unknown={**nowhere, "number": 1}, **where,
             number=param("The issue's number", "11", "22", type="number", min=1)),
        read("comments", "An issue's comments.",
             api + "/repos/{owner}/{repo}/issues/{number}/comments",
             *rows(".", "id author=user.login created=created_at body"),
             unknown={**nowhere, "number": 1}, **where,
             number=param("The issue's number", "11", "22", type="number", min=1)),
        read("searchIssues", "Search the issues of every repository.",
             api + "/repos/issues/search?type=issues&state={state}&q={query}&limit=20&page={page}",
             *rows(".", "owner=repository.owner repo=repository.name " + issue),
             "--paging", "page", empty={"query": NONSENSE}, query=words(), state=state,
             page=page()),
        read("user", "A user's profile.", api + "/users/{name}",
             *rows(".", "name=login fullName=full_name website location created"),
             unknown={"name": NONSENSE}, links=[("name", "repositories.owner")],
             name=param("The user name", "alice")),
        read("repositories", "A user's repositories.",
             api + "/users/{owner}/repos?limit=20&page={page}", *rows(".", repository),
             "--paging", "page", unknown={"owner": NONSENSE}, owner=where["owner"], page=page()),
    ]


def datasette():
    database = param("The database's name", "field")
    where = {"database": database, "table": param("The table's name", "surveys")}
    nowhere = {"database": NONSENSE, "table": NONSENSE}
    table = "/{database}/{table}.json?_shape=objects&_nofacet=1&_nosuggest=1&_nocount=1&_size=20"
    after = param("The nextPage of the page before", "10", "20")
    return {"displayName": "Datasette",
            "description": "Any Datasette: browse, search and query its SQLite tables."}, [
        read("databases", "The databases that it serves.", "/-/databases.json",
             *rows(".", "name=route size"), links=[("name", "tables.database")]),
        read("tables", "A database's tables and their columns.", "/{database}.json",
             *rows("tables", "name columns keys=primary_keys hidden"),
             unknown={"database": NONSENSE}, links=[("name", "rows.table")], database=database),
        read("rows", "A table's rows.", table + "&_next={after}", *rows("rows"),
             "--paging", "after=next", unknown=nowhere, **where, after=after),
        read("search", "The rows that match some words, in a table with full-text search.",
             table + "&_fts_table={table}_fts&_search={query}&_next={after}", *rows("rows"),
             "--paging", "after=next", unknown={**nowhere, "query": "a"}, **where,
             query=param("Words to look for", "survey", "counted"), after=after),
        read("row", "One row, by its primary key.", "/{database}/{table}/{key}.json?_shape=objects",
             *rows("rows[0]"), unknown={**nowhere, "key": "1"}, **where,
             key=param("The primary key", "11", "22")),
        read("sql", "The rows of a read-only SQL query.",
             "/{database}.json?_shape=objects&sql={sql}", *rows(".", "rows truncated"),
             unknown={"database": NONSENSE, "sql": "select 1"}, database=database,
             sql=param("A SELECT statement", "select 111", "select 222")),
    ]


def prometheus():
    api = "/api/v1"
    expression = param("A PromQL expression", "animals", "sum(animals)", example="vector(1)")
    return {"displayName": "Prometheus", "basePaths": ["/", "/prometheus"],
            "description": "Any Prometheus server: query its metrics and time series."}, [
        read("about", "The server's version.", api + "/status/buildinfo", *rows("data", "version")),
        read("query", "The present value of an expression.", api + "/query?query={expression}",
             *rows("data.result", "metric at=value[0] value=value[1]"),
             empty={"expression": NONSENSE}, expression=expression),
        read("history", "An expression's values over the time just past.",
             api + "/query?query=({expression})[{range}:{step}]",
             *rows("data.result", "metric values"), empty={"expression": NONSENSE},
             expression=expression,
             range=param("How far back", "100m", "200m", default="1h", pattern=r"\d+[smhdwy]"),
             step=param("The time between values", "10s", "15s", default="1m",
                        pattern=r"\d+[smhdwy]")),
        read("metrics", "The names of all metrics.", api + "/label/__name__/values", *rows("data")),
        read("labels", "The names of all labels.", api + "/labels", *rows("data")),
        read("labelValues", "The values that a label has.", api + "/label/{label}/values",
             *rows("data"), empty={"label": NONSENSE},
             label=param("The label's name", "species", "job", example="__name__")),
    ]


def verdaccio():
    api = "/-/verdaccio/data"
    listed = "name version description"
    return {"displayName": "Verdaccio",
            "description": "Any Verdaccio: the npm packages of a private registry."}, [
        read("packages", "The packages published here.", api + "/packages", *rows(".", listed),
             links=[("name", "package.name")]),
        read("search", "Search packages by name.", api + "/search/{query}", *rows(".", listed),
             empty={"query": NONSENSE}, links=[("name", "package.name")], query=words()),
        read("package", "A package's latest version.", api + "/sidebar/{name}",
             *rows("latest", listed), unknown={"name": NONSENSE},
             name=param("The package's name, with its scope", "heron-maps", "@field/red-kite")),
    ]


def mailpit():
    api = "/api/v1"
    message = "id=ID subject=Subject from=From.Address to=To[*].Address at=Created read=Read " \
              "snippet=Snippet"
    return {"displayName": "Mailpit",
            "description": "Any Mailpit: list and search the e-mail that it has caught."}, [
        read("about", "The version, and how many messages there are.", api + "/info",
             *rows(".", "version=Version messages=Messages unread=Unread")),
        read("messages", "The messages, newest first.", api + "/messages?limit=25&start={offset}",
             *rows("messages", message), "--paging", "offset:offset", offset=offset()),
        read("search", "Search the messages.",
             api + "/search?query={query}&limit=25&start={offset}", *rows("messages", message),
             "--paging", "offset:offset", empty={"query": NONSENSE}, query=words(),
             offset=offset()),
    ]


def transmission():
    web = "/transmission/web/"
    return {"displayName": "Transmission",
            "description": "Any Transmission daemon: its torrents and their progress."}, [
        read("about", "The daemon's version and download folder.", web,
             "--match", "operationName=session-get",
             *rows("arguments", "version folder=download-dir")),
        read("torrents", "Every torrent, with its size and progress.", web,
             "--match", "operationName=torrent-get",
             *rows("arguments.torrents", "id name size=totalSize done=percentDone status")),
    ]


APPLICATIONS = {describe.__name__: describe for describe in
                (mediawiki, gitea, datasette, prometheus, verdaccio, mailpit, transmission)}
NEED_BROWSER = {"transmission"}
NEED_LOGIN = {"mailpit"}


def sign_in(sitecall, name, url):
    sitecall.ok("login", name, "--url", url, "--basic", USER, "--secret", "password=PASSWORD",
                env={"PASSWORD": PASSWORD})


def add(sitecall, name, url, lesson):
    params = lesson["params"]
    examples = [f"--example={key}={each['learned']}" for key, each in params.items()]
    if any(each["learned"] != each["second"] for each in params.values()):
        examples += [f"--example2={key}={each['second']}" for key, each in params.items()]
    sitecall.ok("add", name, lesson["name"], "--trigger", url + lesson["path"], *examples,
                "--description", lesson["description"], *lesson["flags"],
                "--max-tier", 3 if name in NEED_BROWSER else 1)


def generalise(operation, lesson):
    """Keeps only what holds on every installation."""
    for stored in operation["params"]:
        stored.update(lesson["params"][stored["name"]]["keys"])
        if "default" in stored:
            stored["required"] = False
    # Which fields every row has, and a table's columns, depend on the data.
    operation["response"].pop("required", None)
    # These APIs all say "no results" with an empty list.
    operation["response"].pop("noResults", None)
    if "pick" not in operation["response"]:
        operation["response"].pop("shape", None)
    for key in LOGIN_KEYS:
        operation.pop(key, None)
    if lesson["checks"]:
        operation["checks"] = lesson["checks"]


def learn(name):
    site, lessons = APPLICATIONS[name]()
    with for_reading(name) as url, tempfile.TemporaryDirectory() as folder:
        sitecall = Sitecall(Path(folder))
        if name in NEED_LOGIN:
            sign_in(sitecall, name, url)
        for lesson in lessons:
            add(sitecall, name, url, lesson)
        for lesson in lessons:
            for field, target in lesson["links"]:
                sitecall.ok("link", name, lesson["name"], "--from", field, "--to", target)
        spec = sitecall.ok("export", name, "--base", f"https://{name}.invalid")
    operations = spec.pop("operations")
    for operation, lesson in zip(operations, lessons):
        generalise(operation, lesson)
    spec = {**spec, "basePaths": ["/"], **site, "operations": operations}
    text = json.dumps(spec, indent=2) + "\n"
    assert not re.search(r"(?i)heron|otter|alice|survey|127\.0\.0\.1", text), text
    (ROOT / "specs/software" / f"{name}.json").write_text(text)


if __name__ == "__main__":
    for each in sys.argv[1:] or APPLICATIONS:
        learn(each)
