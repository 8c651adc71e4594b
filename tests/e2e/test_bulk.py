"""Jobs of many calls: `--each`, `--follow`, `--typed`, `changes` and `maxAgeMs`."""

import csv
import io
import json
import os
import random
import re
import threading
from collections import Counter

import pytest

import fixture
from harness import operation, shared_data
from harness.blog import Blog


@pytest.fixture
def blog(sitecall, site):
    return Blog(sitecall, site)


def csv_rows(run):
    return list(csv.DictReader(io.StringIO(run.stdout)))


@pytest.fixture
def items(sitecall, site):
    site.route("/item/{n}", lambda request: {"title": "Item " + request.params["n"]})
    sitecall.install("shop", operation("item", site.url + "/item/{n}", {"n": "1"},
                                       response={"pick": ["title"]}))
    return site


SAVED_AS = {
    "plain": "n\n7\n8\n",
    "excel": "\ufeffN;Note;\r\n7;a, b;\r\n\r\n;;\r\n8;é;\r\n",
    "titled": "Export of Monday\n\nnote\t n \nx\t7\ny\t8",
    "old mac": '"n"\r"7.0"\r="8"\r',
    "named separator": "sep=|\nn|note\n7|x\nn|note\n8|y\n",
    "utf-16": "n\tnote\r\n7\té\r\n8\t\r\n".encode("utf-16"),
    "lines": '{"N": "7"}\r\n\n{"n": "8", "note": [1]}',
    "data frame": '{"n": 7.0}\r{"n": 8.0}\r',
    "wide digits": "n\n７\n\u00a08\n",
    "pasted": "```csv\nn\n7\n8\n```\n",
    "commented": '```\n# Monday\n{"n": "7"}\n// more\n{"n": "8"}\n```',
    "array": '[{"n": "7"},\n {"n": "8"}]',
}


def test_inputs_are_read_as_people_save_them(sitecall, items):
    for form, text in SAVED_AS.items():
        run = sitecall("call", "shop", "item", "--each", "-", stdin=text)
        assert [(row["_input"]["n"], row["title"]) for row in run.json_lines] == [
            ("7", "Item 7"), ("8", "Item 8")], (form, run)


def test_a_date_is_sent_as_it_was_learned_or_not_at_all(sitecall, site):
    site.route("/on/{day}", lambda request: {"day": request.params["day"]})
    sitecall.install("log", operation("on", site.url + "/on/{day}", {"day": "2026-01-02"}))
    clear = ["2026-01-25", "25.01.2026", "1/25/2026", "25 Jan 2026", "2026-01-25 00:00:00"]
    unclear = ["04/03/2026", "46047", "25.01.26"]

    run = sitecall("call", "log", "on", "--each", "-", stdin="\n".join(["day", *clear, *unclear]))

    assert [row.get("day") for row in run.json_lines] == ["2026-01-25"] * 5 + [None] * 3
    assert {request.path for request in site.requests} == {"/on/2026-01-25"}
    assert "YYYY-MM-DD" in run.stderr


def test_a_batch_is_read_as_people_save_it(sitecall, items, tmp_path):
    one, two = (json.dumps({"site": "shop", "op": "item", "args": {"n": n}}) for n in "78")
    for text in (f"{one}\r{two}\r", f"[{one},\n{two}]", f"```\n# Monday\n{one}\r\n{two}\n```"):
        run = sitecall("batch", stdin=text)
        assert [line["data"]["title"] for line in run.json_lines] == ["Item 7", "Item 8"], text
    (tmp_path / "none").touch()
    assert "empty" in sitecall.fails("batch", tmp_path / "none")["reason"]


def test_a_file_that_cannot_be_read_names_the_cause_and_sends_nothing(sitecall, items):
    for text, cause in [("7\n8\n", "none of the names (7)"), ("n,N\n1,2\n", "given twice"),
                        ("n\n1\né\n".encode("latin-1"), "line 3 is not UTF-8"),
                        ("n\n1\n2,3\n", "row 3 has 2 values"), ('n\n1\n"2', "never closed"),
                        ('{"n": 1}\n[]\n', "line 2"), (b"PK\3\4\0", "workbook")]:
        failure = sitecall.fails("call", "shop", "item", "--each", "-", "-o", "json", stdin=text)
        assert failure["class"] == "input" and cause in failure["reason"], failure
    assert not items.requests


def test_a_failed_input_keeps_its_place_and_the_other_rows(sitecall, items):
    items.route("/item/2", fixture.text("gone", 404))
    run = sitecall("call", "shop", "item", "--each", "-", "-o", "csv", "--fields", "title",
                   stdin="n,note\n2,=1+1\n3,b\n1.2E+11,c\n")

    assert run.code == 1 and "2 of 3 inputs failed" in run.stderr
    assert [(row["_input.note"], row["title"], row["_error.class"]) for row in csv_rows(run)] == [
        ("'=1+1", "", "input"), ("b", "Item 3", ""), ("c", "", "input")]


@pytest.mark.parametrize("mode", ["wb", "ab"])
def test_a_run_that_is_killed_twice_gives_every_row_once(sitecall, items, tmp_path, mode):
    count = int(os.environ.get("EACH_INPUTS", 120))
    chance, answered, stops = random.Random(18), Counter(), [count // 3, 2 * count // 3]
    reached = threading.Semaphore(0)

    @items.route("/item/{n}")
    def item(request):
        number = int(request.params["n"])
        if number in stops:
            stops.remove(number)
            reached.release()
            return items.never_answer(request)
        if chance.random() < 0.05:
            return fixture.text("oops", 500) if number % 2 else None
        answered[number] += 1
        return {"title": f"Item {number}"}

    (tmp_path / "in.csv").write_text("n\n" + "".join(f"{n}\n" for n in range(count)))
    for is_killed in (True, True, False):
        with open(tmp_path / "out", mode) as output:
            process = sitecall.start("call", "shop", "item", "--each", tmp_path / "in.csv",
                                     stdout=output)
            if is_killed:
                assert reached.acquire(timeout=150)
                process.kill()
                process.wait()
    assert sitecall.finish(process).code == 0

    titles = [json.loads(line)["title"] for line in (tmp_path / "out").read_text().splitlines()]
    assert titles == [f"Item {n}" for n in range(count)]
    assert answered == Counter(range(count))
    assert not list((sitecall.home / "kept/shop").iterdir())


def test_a_limit_is_waited_out_and_a_lost_site_stops_the_run_for_later(sitecall, items):
    answers = [fixture.text("slow down", 429, {"Retry-After": "1"}), {"title": "Item 2"}]
    items.route("/item/2", lambda request: answers.pop(0) if answers else fixture.text("no", 401))
    items.route("/item/3", fixture.text("sign in", 401))
    call = ["call", "shop", "item", "--each", "-", "--max-tier", 1]

    stopped = sitecall(*call, stdin="n\n2\n3\n4\n")
    assert [row["title"] for row in stopped.json_lines] == ["Item 2"]
    assert stopped.code == 1 and "stopped after 1 of 3" in stopped.stderr
    assert b"Item 2" not in sitecall.stored_bytes()

    items.route("/item/3", {"title": "Item 3"})
    resumed = sitecall(*call, stdin="n\n2\n3\n4\n")
    assert [row["title"] for row in resumed.json_lines] == ["Item 2", "Item 3", "Item 4"]


def test_links_are_found_and_their_answers_nested_and_typed(sitecall, blog):
    result = sitecall.ok("call", "blog", "posts", "--all", "--follow", "post", "--follow",
                         "comments", "--typed", "--type", "post.body=markdown")

    assert result["complete"] and len(result["data"]) == 5
    assert result["data"][0] == {
        "title": "Post 1", "url": blog.site.url + "/post/1", "posts_comments": 1,
        "price": {"amount": 1100, "currency": "EUR"}, "posted": "2026-03-01T09:30:00Z",
        "post": {"day": "2026-03-01", "body": f"Text 1\n\n[More]({blog.site.url}/more)"},
        "comments": [{"id": 10, "text": "First"}]}
    assert len(blog.site.received("/post/1")) == 1


def test_a_failed_detail_is_the_failure_of_its_row(sitecall, blog):
    blog.site.route("/post/2", fixture.text("gone", 404))
    blog.posts[1]["comments"].append({"id": 11, "text": "Second"})
    run = sitecall("call", "blog", "posts", "--follow", "post", "--follow", "comments", "-o", "csv")

    assert run.code == 1 and "1 of 2 rows failed" in run.stderr
    assert [(row["title"], row["post.day"], row["comments.text"], row["_error.op"])
            for row in csv_rows(run)] == [("Post 1", "1. März 2026", "First", ""),
                                          ("Post 1", "1. März 2026", "Second", ""),
                                          ("Post 2", "", "", "post")]


def test_a_link_that_could_be_one_of_two_is_not_guessed(sitecall, site):
    site.route("/list", [{"id": 1, "authorId": 7}])
    site.route("/user/{id}", lambda request: {"name": "user " + request.params["id"]})
    sitecall.install("app", operation("list", site.url + "/list"),
                     operation("user", site.url + "/user/{id}", {"id": "7"}),
                     operation("drop", site.url + "/drop/{id}", method="POST", readOnly=False))

    assert "sitecall link" in sitecall.fails("call", "app", "list", "--follow", "user")["next"]
    assert "write" in sitecall.fails("call", "app", "list", "--follow", "drop")["reason"]
    sitecall.ok("link", "app", "list", "--from", "authorId", "--to", "user.id")
    assert sitecall.ok("call", "app", "list", "--follow", "user")["data"][0]["user"] == {
        "name": "user 7"}


def test_changes_are_since_the_last_ok_answer_of_the_same_watch(sitecall, blog):
    call = ["call", "blog", "comments", "n=1", "--changes-only"]
    assert sitecall.ok(*call)["changes"] == {"first": True, "count": 0, "rows": []}
    blog.posts[1]["comments"] = [{"id": 10, "text": "Edited"}, {"id": 11, "text": "New"}]
    assert sitecall.ok(*call, "--watch", "other")["changes"]["first"]

    result = sitecall.ok(*call)
    assert "data" not in result and result["changes"]["rows"] == [
        {"change": "changed", "key": 10, "row": {"id": 10, "text": "Edited"},
         "was": {"id": 10, "text": "First"}},
        {"change": "new", "key": 11, "row": {"id": 11, "text": "New"}, "was": None}]
    del blog.posts[1]["comments"][0]
    assert [line["change"] for line in sitecall(*call, "-o", "jsonl").json_lines] == ["removed"]


def test_a_kept_answer_serves_until_it_is_too_old_or_the_user_logs_out(sitecall, blog):
    call = ["call", "blog", "comments", "n=1", "--max-age-ms"]
    first, kept = sitecall.ok(*call, 600_000), sitecall.ok(*call, 600_000)

    assert kept["cached"] and kept["data"] == first["data"] and len(blog.site.requests) == 1
    assert "cached" not in sitecall.ok(*call, 0)
    sitecall("logout", "blog")
    assert "cached" not in sitecall.ok(*call, 600_000)


def test_nothing_that_is_kept_for_one_account_reaches_another(sitecall, site, tmp_path):
    def mail(request):
        account = request.headers["authorization"] or request.headers["cookie"] or "guest"
        status = 304 if request.headers.get("if-none-match") else 200
        return fixture.json([{"id": n, "text": account * 40} for n in range(9)], status,
                            {"ETag": '"same"'})

    def as_user(name):
        return ["login", "post", "--basic", name, "--secret", "password=PASSWORD"]

    def with_cookie(value):
        (tmp_path / value).write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsessionid\t{value}\n")
        return ["login", "post", "--cookies", tmp_path / value]

    site.route("/", "<p>Post</p>")
    site.route("/mail/{n}", mail)
    sitecall.install("post", operation("mail", site.url + "/mail/{n}", {"n": "1"}))
    call, environment = ["call", "post", "mail", "--max-tier", 1], {"PASSWORD": "a long secret"}
    watch, each = [*call, "n=1", "--changes", "--max-age-ms", 600_000], [*call, "--each", "-"]
    cut = None
    for change in (as_user("ann"), as_user("bob"), with_cookie("c4f9a07be1d3"),
                   with_cookie("d81e5b3c7a92"), ["logout", "post"]):
        sitecall.ok(*change, env=environment)
        result = sitecall.ok(*watch)
        assert result["changes"]["first"] and "cached" not in result, change
        assert not cut or sitecall.fails("result", cut)["class"] == "input"
        site.requests.clear()
        sitecall("sync", "post", "mail", "n=1", "--into", tmp_path / "mail.db")
        assert [request.headers["if-none-match"] for request in site.requests] == [None]

        site.route("/mail/{n}", lambda request: mail(request) if len(site.requests) < 3
                   else fixture.text("sign in", 401))
        assert "stopped after 1 of 2" in sitecall(*each, stdin="n\n1\n2\n").stderr
        assert [request.path for request in site.requests[1:3]] == ["/mail/1", "/mail/2"]
        site.route("/mail/{n}", mail)
        cut = sitecall.ok(*call, "n=1", "--max-chars", 1000)["resultId"]

    sitecall.ok(*as_user("ann"), env=environment)
    sitecall.ok(*watch)
    sitecall.ok(*as_user("ann"), env=environment)
    assert not sitecall.ok(*watch)["changes"]["first"]


def test_each_token_of_a_server_is_told_every_change(serve, sitecall, blog):
    server = serve()
    tokens = [server.token] + [sitecall.ok("token", "add", name)["token"] for name in "ab"]

    def changes():
        body = {"args": {"n": "1"}, "changesOnly": True}
        return [server.post("/v1/call/blog/comments", body, token=token).json["changes"]
                for token in tokens]

    assert [each["first"] for each in changes()] == [True] * 3
    blog.posts[1]["comments"].append({"id": 11, "text": "New"})
    assert [each["count"] for each in changes()] == [1] * 3


def test_an_agent_follows_and_compares_but_names_no_file(mcp, blog, tmp_path):
    server = mcp()
    result = server.call("call_operation", site="blog", op="posts", follow=["comments"],
                         typed=True, changes=True)

    assert result["ok"] and result["changes"]["first"] and "First" in json.dumps(result["data"])
    for name in ("each", "out"):
        assert not server.call("call_operation", site="blog", op="posts",
                               **{name: str(tmp_path / "x")})["ok"]
    assert len(json.dumps([*server.tools().values()], separators=(",", ":"))) <= 8000


def recorded_columns():
    for path in sorted(shared_data("recorded").glob("*/cases.json")):
        for page in json.loads(path.read_text())["pages"].values():
            if page.get("rows"):
                yield page["rows"]


def test_typing_recorded_values_keeps_their_digits(sitecall, site):
    lists = list(recorded_columns())
    site.route("/rows", {f"list{number}": rows for number, rows in enumerate(lists)})
    sitecall.install("all", operation("rows", site.url + "/rows"))
    typed = sitecall.ok("call", "all", "rows", "--typed", "-o", "jsonl")

    amounts = [(row[name], value["amount"])
               for rows, typed_rows in zip(lists, typed.values())
               for row, typed_row in zip(rows, typed_rows)
               for name, value in typed_row.items() if isinstance(value, dict)]
    assert len(amounts) > 200
    for text, amount in amounts:
        digits = "".join(filter(str.isdigit, text))
        fraction = re.search(r"[.,](\d\d?)\D*$", text)
        assert amount == int(digits) / 10 ** len(fraction[1] if fraction else ""), text


def test_the_detail_is_learned_from_the_links_of_the_list(sitecall, blog):
    sitecall.ok("learn", "--links-of", "blog/posts", "--op", "page", "--want", "day=1. März 2026",
                "--max-tier", 1)
    rows = sitecall.ok("call", "blog", "posts", "page=3", "--follow", "page")["data"]

    assert len(rows) == 1 and "5. März 2026" in str(rows[0]["page"])


def test_a_row_holds_a_list_of_records(sitecall, site):
    site.route("/post", "<main><h1>Nests</h1><ol><li><b>Ann</b><i>3</i><li><i>4</i></ol></main>")
    sitecall.ok("add", "blog", "post", "--trigger", site.url + "/post", "--max-tier", 1, "--html", {
        "items": "main", "fields": {"title": "h1", "comments": "all:li", "comments[].by": "b",
                                    "comments[].votes": "i"}})

    assert sitecall.ok("call", "blog", "post", "--typed")["data"] == [
        {"title": "Nests", "comments": [{"by": "Ann", "votes": 3}, {"votes": 4}]}]
    assert sitecall.spec("blog")["formatVersion"] == 2


def test_what_was_learned_of_a_field_types_a_lone_record(sitecall, site):
    site.route("/book/3", {"title": "1984", "price": "7,25 €"})
    sitecall.install("shop", operation(
        "book", site.url + "/book/{id}", {"id": "3"},
        response={"pick": ["title", "price"], "shape": {"title": "string", "price": "string"}},
        contract={"columns": {"title": {"kinds": "text"}, "price": {"kinds": "price"}}}))

    assert sitecall.ok("call", "shop", "book", "id=3", "--typed")["data"] == {
        "title": "1984", "price": {"amount": 7.25, "currency": "EUR"}}
    assert '"typed":"money"' in sitecall("ops", "shop", "book", "--schema").stdout
