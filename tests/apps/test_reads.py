"""Each read is learned from two values, and must be right for a third over plain HTTP."""

import pytest

from harness import NO_BROWSER

from .tasks import DATASETTE_ROWS, GITEA_ROWS, TASKS

EVERY_SURVEY = list(range(1, 61))


def add(sitecall, base_url, task, *recipe):
    first, second, _ = (f"{task.param}={value}" for value in task.values)
    return sitecall.ok("add", task.app, task.name, "--trigger", base_url + task.page,
                       "--example", first, "--example2", second, *task.step_flags, *recipe)


def learn(sitecall, base_url, task, *flags):
    first, second, third = ({task.param: value} for value in task.values)
    return sitecall.ok("learn", base_url + task.page, "--args", first, "--args2", second,
                       "--args3", third, *task.step_flags, *flags)


def call(sitecall, learned, *args):
    return sitecall.ok("call", learned["site"], learned["op"], *args, *NO_BROWSER)


def survey_numbers(rows):
    return sorted(int(row["title"].split()[-1]) for row in rows)


@pytest.mark.parametrize("task", [task for task in TASKS if task.recipe], ids=str)
def test_with_a_written_recipe(sitecall, request, task):
    added = add(sitecall, request.getfixturevalue(task.app), task, *task.recipe)

    task.check(call(sitecall, added, f"{task.param}={task.values[2]}"))
    if task.is_search:
        assert call(sitecall, added, "q=qqzzxxvv")["data"] == []


@pytest.mark.parametrize("task", [task for task in TASKS if task.want], ids=str)
def test_from_a_wanted_value(sitecall, request, task):
    base_url = request.getfixturevalue(task.app)

    task.check(learn(sitecall, base_url, task, "--want", f"value={task.want}"))


@pytest.mark.parametrize("task", [task for task in TASKS if task.is_search], ids=str)
def test_with_no_recipe_at_all(sitecall, request, task):
    task.check(learn(sitecall, request.getfixturevalue(task.app), task), task.unaided_tier)


def test_numbered_pages_end_where_gitea_repeats_its_last(sitecall, gitea):
    added = sitecall.ok("add", "gitea", "issues", "--paging", "n", *GITEA_ROWS,
                        "--trigger", gitea + "/alice/field-notes/issues?page={n}",
                        "--example", "n=1", "--example2", "n=2")

    assert survey_numbers(call(sitecall, added, "--all")["data"]) == EVERY_SURVEY


def test_a_cursor_in_a_link_is_encoded_once(sitecall, datasette):
    link = 'section.content > p:not([class]) > a[href^="http"][href*="_next="]@href'
    added = sitecall.ok("add", "datasette", "surveys", *DATASETTE_ROWS, "--paging", f"after={link}",
                        "--trigger", datasette + "/field/surveys?_sort=title")

    assert call(sitecall, added)["nextPage"] == "Heron+survey+19,19"
    last = call(sitecall, added, "after=Otter+survey+12,12")
    assert (last["data"][0]["title"], last["hasMore"]) == ("Otter survey 15", False)
    assert survey_numbers(call(sitecall, added, "--all")["data"]) == EVERY_SURVEY


@pytest.mark.parametrize("app, page, title", [
    ("gitea", "/alice/field-notes/issues", "Heron survey 59"),
    ("datasette", "/field/surveys?_sort=title", "Badger survey 07"),
    ("mediawiki", "/index.php?search=station&fulltext=1", "Heron survey 04")])
def test_learn_finds_the_paging(sitecall, request, app, page, title):
    learned = sitecall.ok("learn", request.getfixturevalue(app) + page, "--want", f"title={title}")

    assert learned["paging"]["auto"] and learned["hasMore"]
    assert survey_numbers(call(sitecall, learned, "--all")["data"]) == EVERY_SURVEY
