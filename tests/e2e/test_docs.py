"""The manual is true: its examples run, its flags exist, and its links lead somewhere.

Each page's `sh` and `console` blocks run in order, in a new home. The tutorial starts with an
empty one, and every other page with some sites installed.
Lines that a `console` block shows must be printed, with `...` for what is left out. A block that
cannot run has `<!-- not run: WHY -->` on the line above it.
"""

import json
import re
import subprocess
from functools import cache

import pytest

from fixture import examples as stand_ins
from harness import ROOT, manual, operation
from harness.program import FAULT_REPORT, PROGRAM, TIMEOUT_SECONDS
from harness.registry import Registry

REGISTRY = "http://127.0.0.1:8787"
FLAG = re.compile(r"--[a-z][\w-]*")
ISSUES = "http://127.0.0.1:3000/alice/field-notes/issues"
# What an example writes for an id, and where an earlier command printed the real one.
PLACEHOLDERS = {"c5k2x9": r'"capture":"(\w+)"', "RESULT_ID": r'"resultId":"(\w+)"',
                "HASH": r'"hash":"(\w+)"'}
# Commands that a page assumes have been run before its own.
EARLIER_COMMANDS = {"registry.md": [f"SITECALL_REGISTRY={REGISTRY} sitecall publish shop --yes"]}
README, TUTORIAL = ROOT / "README.md", ROOT / "docs/tutorial.md"

SITES = {
    "gitea": [
        operation("issues", ISSUES + "?q={q}&page={page}", {"q": "heron"},
                  params=[{"name": "q", "example": "heron"}, {"name": "page", "default": "1"}],
                  response={"html": {"items": "#issue-list .flex-item",
                                     "fields": {"title": ".issue-title", "url": "a@href"}}},
                  paging={"param": "page", "nextLink": "a[rel=next]@href"}),
        operation("comments", ISSUES + "/{n}/comments", {"n": "13"}),
        operation("comment", ISSUES + "/{n}/comments?text={text}", {"n": "13", "text": "Dawn"},
                  method="POST", readOnly=False)],
    "shop": [
        operation("search", "https://shop.example/api/find?q={q}", {"q": "lamp"},
                  response={"extract": "hits", "pick": ["title", "url", "price"]}),
        operation("item", "https://shop.example/api/resolve?slug={slug}", {"slug": "linen-rug"},
                  response={"extract": "item"})],
}
SPEC = json.dumps({"name": "lamps", "baseUrl": "https://shop.example", "operations": SITES["shop"]})
PLAN = json.dumps({"origin": "https://news.example", "urlTemplate": "/", "itemSelector": "li.story",
                   "fields": {"title": ".title", "url": ".title@href"}})
FILES = {
    "search.curl": "curl 'https://shop.example/api/find?q=lamp' -b 'sid=9f2c71d04be85a36'",
    ".api-anything/sites/lamps.json": SPEC,
    ".webrecipe/plans/news/list.json": PLAN,
}


def page_name(page):
    return str(page.relative_to(ROOT))


class Reader:
    """Someone who types a page's examples into a shell, in their home folder."""

    def __init__(self, sitecall, origins, trap):
        self.folder = sitecall.user_home
        self.real = dict(origins)
        self.env = {**sitecall.env, "PATH": f"{PROGRAM.parent}:{sitecall.env['PATH']}",
                    "no_proxy": "127.0.0.1", "http_proxy": trap.url, "https_proxy": trap.url}
        for name, text in FILES.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(self.translate(text))

    def translate(self, text):
        """Replaces the manual's addresses and placeholders with the real ones of this run."""
        return re.sub("|".join(map(re.escape, self.real)), lambda found: self.real[found[0]], text)

    def run(self, command, **variables):
        """Runs a command that must succeed, and returns all that it prints."""
        command = self.translate(command)
        assert not re.search(r"https?://(?!127\.0\.0\.1:)", command), f"no stand-in: {command}"
        if exported := re.fullmatch(r"export (\w+)=(\S+)\s*", command):
            self.env[exported[1]] = exported[2]

        run = subprocess.run(["bash", "-euo", "pipefail", "-c", command], cwd=self.folder,
                             env={**self.env, **variables}, timeout=TIMEOUT_SECONDS, text=True,
                             input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert run.returncode == 0 and not FAULT_REPORT.search(run.stdout), command + run.stdout
        for placeholder, pattern in PLACEHOLDERS.items():
            if printed := re.search(pattern, run.stdout):
                self.real[placeholder] = printed[1]
        return run.stdout


@pytest.fixture
def reader(sitecall, new_site):
    """A Reader. Any host without a stand-in leads to a proxy that only records the attempt."""
    sites = {mount: new_site() for mount in set(stand_ins.STAND_INS.values())}
    for mount, site in sites.items():
        mount(site)
    origins = {origin: sites[mount].url for origin, mount in stand_ins.STAND_INS.items()}
    registry = Registry(sitecall.user_home / "catalog", "--team",
                        "--allow-origin", origins["https://shop.example"])
    trap = new_site()

    yield Reader(sitecall, {**origins, REGISTRY: registry.url}, trap)
    registry.stop()
    assert [request.target for request in trap.requests] == []


def runnable(page):
    return [example for example in manual.examples(page) if not example.not_run]


@pytest.mark.slow
@pytest.mark.parametrize("page", filter(runnable, manual.PAGES), ids=page_name)
def test_the_examples_run(sitecall, reader, page):
    if page != TUTORIAL:
        for name, operations in SITES.items():
            sitecall.install(name, *json.loads(reader.translate(json.dumps(operations))))
    for command in EARLIER_COMMANDS.get(page.name, ()):
        reader.run(command)

    for example in runnable(page):
        printed = reader.run(example.command, SITECALL_OUTPUT="table" if example.shown else "")
        shown = reader.translate(" ".join(example.shown))
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
        assert not shown or re.fullmatch(pattern, " ".join(printed.split())), printed


def test_the_session_of_the_readme_is_in_the_tutorial():
    session = [example for example in manual.examples(README) if example.shown]
    tutorial = {example.command: example.shown for example in runnable(TUTORIAL)}

    assert session
    for example in session:
        assert set(example.shown) - {"...", ""} <= set(tutorial[example.command])


@cache
def help_text(*words):
    asking = ["help", "--all"] if words == ("sitecall",) else [*words[1:], "--help"]
    run = subprocess.run([PROGRAM.with_name(words[0]), *asking], text=True,
                         capture_output=True, timeout=TIMEOUT_SECONDS)
    assert run.returncode == 0, run.stderr
    return run.stdout


def unknown_words(command):
    """Returns the command's flags that the program's help lacks, or its script if that is gone."""
    if script := re.match(r"scripts/\S+", command):
        return [] if (ROOT / script[0]).exists() else [script[0]]
    program = re.match(r"(sitecall(?:-registry)?)(?: ([a-z]+))?\s", command + " ")
    if not program:
        return []

    text = help_text(program[1]) + help_text(*filter(None, program.groups()))
    unquoted = re.sub(r"'[^']*'|#.*", "", command)
    return sorted(set(FLAG.findall(unquoted)) - set(FLAG.findall(text)))


@pytest.mark.parametrize("page", manual.PAGES, ids=page_name)
def test_the_commands_and_flags_exist(page):
    commands = [example.command for example in manual.examples(page)] + manual.mentions(page)

    assert {command: unknown for command in commands if (unknown := unknown_words(command))} == {}


def test_only_these_examples_are_not_run():
    not_run = {(page.name, example.not_run)
               for page in manual.PAGES for example in manual.examples(page) if example.not_run}

    assert not_run == {
        ("README.md", "installs packages"),
        ("README.md", "the tutorial has the same session"),
        ("install.md", "installs packages"),
        ("registry.md", "serves until it is stopped"),
        ("service.md", "serves until it is stopped"),
        ("service.md", "starts a service"),
        ("sync.md", "tests/apps runs it against a real Gitea"),
        ("tutorial.md", "installs and starts Gitea"),
    }


@pytest.mark.parametrize("page", [*manual.PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"],
                         ids=page_name)
def test_the_links_lead_to_what_is_installed_with_the_page(page):
    installed = {*ROOT.glob("*.md"), *ROOT.glob("docs/**/*"), *ROOT.glob("examples/*")}

    assert [f"{path.name}#{anchor}" for path, anchor in manual.links(page)
            if path not in installed or (anchor and anchor not in manual.anchors(path))] == []


def test_the_readme_lists_every_page():
    assert set(manual.PAGES[1:]) - {path for path, _ in manual.links(README)} == set()
