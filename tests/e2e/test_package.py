"""What `cmake --install` and the Debian package put in place works by itself."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from fixture.demo import titles_of
from harness import ROOT, operation, titles
from harness.processes import NOBODY, UNPRIVILEGED, needs
from harness.program import PROGRAM

pytestmark = pytest.mark.slow
SHARED_FILES = ["man/man1/sitecall.1", "bash-completion/completions/sitecall",
                "zsh/vendor-completions/_sitecall", "fish/vendor_completions.d/sitecall.fish",
                "sitecall/skills/sitecall/SKILL.md", "doc/sitecall/docs/guides/agent.md"]

PYTHON_USER = """
import json, sys, sitecall
with sitecall.Sitecall() as client:
    client.learn(sys.argv[1], site="python", op="find", args={"q": "heron"}, args2={"q": "otter"})
    print(json.dumps(list(client.rows("python", "find", {"q": "badger"}))))
"""
NODE_USER = """
import {Sitecall} from 'sitecall';
const client = new Sitecall();
await client.learn(process.argv[1],
                   {site: 'node', op: 'find', args: {q: 'heron'}, args2: {q: 'otter'}});
console.log(JSON.stringify((await client.call('node', 'find', {q: 'badger'})).data));
await client.close();
"""


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def open_folder():
    """A folder that every user may enter, which pytest's own folders are not."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def assert_learns_and_calls(prefix, home, demo_site):
    """Uses the sitecall under `prefix` as a new user, from a folder that is not theirs."""
    home.mkdir()
    if UNPRIVILEGED:
        os.chown(home, NOBODY, NOBODY)
    variables = {"HOME": str(home), "PATH": f"{prefix}/bin:{os.environ['PATH']}",
                 "SITECALL_BROWSER": os.environ.get("SITECALL_BROWSER", "")}

    def sitecall(*words):
        return json.loads(run("sitecall", *words, cwd="/", env=variables, **UNPRIVILEGED))

    # A script draws this page, so learning it takes a browser.
    learned = sitecall("learn", demo_site.url + "/app?q={q}", "--args", '{"q":"heron"}',
                       "--args2", '{"q":"otter"}')
    answer = sitecall("call", learned["site"], learned["op"], "q=badger")

    assert (answer["tier"], titles(answer)) == (1, titles_of("badger"))
    assert sitecall("ops", "wikipedia")["operations"], "the bundled specs are there"
    assert (home / ".local/share/sitecall/sites" / f"{learned['site']}.json").exists()
    assert [path for path in SHARED_FILES if not (prefix / "share" / path).stat().st_size] == []


def assert_carried_packages_work(folder, demo_site):
    """Installs and uses the wheel, the npm package and the tarball, as a new user."""
    home = folder / "carol"
    home.mkdir()
    if UNPRIVILEGED:
        os.chown(home, NOBODY, NOBODY)
    variables = {"HOME": str(home), "PATH": os.environ["PATH"],
                 "SITECALL_BROWSER": os.environ.get("SITECALL_BROWSER", "")}
    made = {path.suffix: path for path in (folder / "made").iterdir()}

    def as_user(*words):
        return run(*words, cwd=home, env=variables, **UNPRIVILEGED)

    as_user(sys.executable, "-m", "venv", "venv")
    as_user("venv/bin/pip", "install", "--no-index", made[".whl"])
    as_user("npm", "install", "--offline", "--prefix", ".", made[".tgz"])
    as_user("tar", "-xf", made[".gz"])
    page = demo_site.url + "/app?q={q}"
    for command in (["venv/bin/python", "-c", PYTHON_USER],
                    ["node", "--input-type=module", "-e", NODE_USER]):
        assert titles({"data": json.loads(as_user(*command, page))}) == titles_of("badger")

    for program in (home / "venv/bin/sitecall", home / "node_modules/.bin/sitecall",
                    *home.glob("sitecall-*/bin/sitecall")):
        answer = json.loads(as_user(program, "call", "node", "find", "q=badger"))
        assert titles(answer) == titles_of("badger")
        assert set(re.findall(r"(\S+) => /(?:usr/)?lib", as_user("ldd", program.resolve()))) <= {
            "libc.so.6", "libm.so.6", "libresolv.so.2"}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_clones_installation_and_package_work_once_it_is_gone(open_folder, demo_site):
    """The clone holds the last commit. One test tries every way, so that it is built only once."""
    needs("git", "dpkg-shlibdeps", "npm")
    clone = open_folder / "clone"
    build = clone / "build/debug"
    run("git", "clone", ROOT.as_uri(), clone)
    run("cmake", "--preset", "debug", "-DBUILD_TESTING=OFF", cwd=clone)
    run("scripts/build", "debug", cwd=clone)

    run("cmake", "--install", build, "--prefix", open_folder / "installed")
    run(sys.executable, clone / "packages/build.py", build, open_folder / "made")
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", open_folder / "made")
    shutil.rmtree(clone)
    [package] = (open_folder / "made").glob("*.deb")
    run("dpkg-deb", "--extract", package, open_folder / "unpacked")

    assert_learns_and_calls(open_folder / "installed", open_folder / "alice", demo_site)
    assert_learns_and_calls(open_folder / "unpacked/usr", open_folder / "bob", demo_site)
    assert "libcurl4" in run("dpkg-deb", "--field", package, "Depends")
    assert (open_folder / "unpacked/usr/lib/systemd/system/sitecall.service").exists()
    assert_carried_packages_work(open_folder, demo_site)


def test_a_program_builds_against_an_installed_tree_that_has_moved(sitecall, site, tmp_path):
    site.route("/rows", [{"id": 1}])
    sitecall.install("shop", operation("rows", site.url + "/rows"))
    run("cmake", "--install", PROGRAM.parent, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    [description] = prefix.rglob("sitecall.pc")

    flags = run("pkg-config", "--cflags", "--libs", description).split()
    run("cc", "-std=c99", "-Wall", "-Werror", ROOT / "examples/rows.c", "-o", tmp_path / "rows",
        *flags, f"-Wl,-rpath,{description.parents[1]}")

    assert json.loads(run(tmp_path / "rows", "shop", "rows", env=sitecall.env))["data"] == [
        {"id": 1}]
