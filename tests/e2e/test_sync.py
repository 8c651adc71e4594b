"""`sync`: a SQLite table that follows an operation."""

import json
import sqlite3
from contextlib import closing

import pytest

import fixture
from harness import operation
from harness.blog import Blog


@pytest.fixture
def blog(sitecall, site):
    return Blog(sitecall, site)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "notes.db"


def query(file, sql):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(sql).fetchall()


def sync_blog(sitecall, file, *flags):
    return sitecall("sync", "blog", "posts", "--follow", "post", "--follow", "comments",
                    "--into", file, *flags)


def changes(run):
    return [(line["change"], (line["row"] or line["was"])["title"]) for line in run.json_lines]


def test_each_run_reports_what_changed_and_no_more(sitecall, blog, file):
    assert changes(sync_blog(sitecall, file)) == [("new", f"Post {n}") for n in range(1, 6)]
    assert query(file, "SELECT price_amount, price_currency, post_day, typeof(posts_comments)"
                       " FROM posts LIMIT 1") == [(1100, "EUR", "2026-03-01", "integer")]
    again = sync_blog(sitecall, file)
    assert (again.code, again.stdout, again.stderr) == (0, "", "")
    assert ["if-none-match" in request.headers for request in blog.site.received("/post/3")] == [
        False, True]

    blog.posts[2]["text"] = "Edited"
    blog.posts[3]["comments"].append({"id": 30, "text": "Late"})
    first = blog.posts.pop(1)
    assert changes(sync_blog(sitecall, file)) == [
        ("changed", "Post 2"), ("changed", "Post 3"), ("removed", "Post 1")]
    assert query(file, "SELECT title, text, c._removed IS NULL FROM posts_comments AS c"
                       " JOIN posts ON posts._id = c._parent ORDER BY title") == [
        ("Post 1", "First", 0), ("Post 3", "Late", 1)]
    assert query(file, "SELECT title FROM posts WHERE _changed > _first_seen") == [
        ("Post 2",), ("Post 3",)]

    blog.posts[1] = first
    assert changes(sync_blog(sitecall, file)) == [("new", "Post 1")]


def test_a_failed_or_partial_read_removes_and_blanks_nothing(sitecall, blog, file):
    sync_blog(sitecall, file)
    before = query(file, "SELECT * FROM posts")

    assert sync_blog(sitecall, file, "--max-pages", 1).stdout == ""
    blog.site.route("/post/2", fixture.text("gone", 404))
    blog.site.route("/posts", lambda request: blog.list_page(request)
                    if request.query["page"] == "1" else fixture.text("sign in", 401))
    run = sync_blog(sitecall, file, "--max-tier", 1)
    assert (run.code, run.stdout) == (1, "") and "no row was marked" in run.stderr
    assert query(file, "SELECT * FROM posts") == before


@pytest.fixture
def rows(sitecall, site):
    rows = [{"id": 1, "size": 7}, {"id": 2, "size": 8}]
    site.route("/rows", lambda request: {"rows": rows if request.query["q"] == "a" else []})
    sitecall.install("app", operation("rows", site.url + "/rows?q={q}", {"q": "a"},
                                      response={"extract": "rows"}))
    return rows


def test_what_a_page_says_stays_text(sitecall, rows, file):
    attack = '"); DROP TABLE rows; -- $(touch owned) `touch owned`'
    sync = ["sync", "app", "rows", "q=a", "--into", file, "--on-change", "cat >> heard"]
    sitecall(*sync)
    rows[0].update({attack: attack, "_key": "mine", "ID": "upper", "size": "007"})
    run = sitecall(*sync)

    assert run.code == 0 and not (sitecall.folder / "owned").exists()
    assert json.loads((sitecall.folder / "heard").read_text().splitlines()[-1]) == run.json
    assert attack in query(file, "SELECT * FROM rows")[0]
    assert query(file, "SELECT _key, _key_2, ID_2, size FROM rows") == [
        ("1", "mine", "upper", "007"), ("2", None, None, 8)]


def test_other_arguments_keep_their_own_rows_and_a_key_must_be_one(sitecall, rows, file):
    sync = ["sync", "app", "rows", "--into", file, "--key", "size"]
    assert [line["key"] for line in sitecall(*sync, "q=a").json_lines] == [7, 8]
    assert sitecall(*sync, "q=b").stdout == ""

    rows[:] = [{"id": 3, "size": 9}, {"id": 4, "size": 9}]
    assert "two different rows have the size 9" in sitecall(*sync, "q=a").stderr
    assert query(file, "SELECT id, _removed FROM rows") == [(1, None), (2, None)]


def test_changes_outlive_a_hook_that_fails_and_a_kill(sitecall, rows, file):
    sync = ["sync", "app", "rows", "q=a", "--into", file, "--on-change"]
    assert sitecall(*sync, "exit 3").code == 1
    assert sitecall.start(*sync, "kill -9 $PPID").wait() == -9

    assert len(sitecall(*sync, "true").json_lines) == 2
    assert sitecall(*sync, "exit 3").code == 0


def test_a_sync_that_is_killed_while_it_writes_leaves_a_whole_table(sitecall, rows, file):
    sync = ["sync", "app", "rows", "q=a", "--into", file]
    sitecall(*sync)
    rows[:] = [{"id": number, "size": 0} for number in range(5000)]
    with open(sitecall.folder / "out", "wb") as output:
        process = sitecall.start(*sync, stdout=output)
    while process.poll() is None and not file.with_name("notes.db-journal").exists():
        pass
    process.kill()
    process.wait()

    assert query(file, "SELECT count(*), sum(size) FROM rows") in ([(2, 15)], [(5000, 0)])


def test_a_file_that_is_not_ours_is_never_changed(sitecall, rows, site, tmp_path):
    query(tmp_path / "other.db", "CREATE TABLE mine (a)")
    (tmp_path / "notes.txt").write_text("my notes")

    for path in (tmp_path / "other.db", tmp_path / "notes.txt"):
        before = path.read_bytes()
        run = sitecall("sync", "app", "rows", "q=a", "--into", path)
        assert run.code == 1 and "left alone" in run.stderr and path.read_bytes() == before
    assert not site.requests
