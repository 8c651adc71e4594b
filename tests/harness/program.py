"""The sitecall program, run with a home and a configuration folder of its own."""

import json
import os
import re
import resource
import shlex
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from .sealed import TEST_KEY, unseal

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SITECALL", ROOT / "build/debug/sitecall")).resolve()
TIMEOUT_SECONDS = 180
# This build starts in half the time. A test in which the build matters names its own.
QUICKEST_BROWSER = "chromium-headless-shell"
FAULT_REPORT = re.compile(r"(Address|Leak|UndefinedBehavior)Sanitizer|: runtime error: "
                          r"|-(CRITICAL|WARNING) \*\*")
# Settings of whoever runs the tests that would change what the program does.
FOREIGN_VARIABLE = re.compile(r"SITECALL_(?!BROWSER$).*|XDG_(DATA|CONFIG|CACHE)_HOME|NO_COLOR"
                              r"|(?i:(https?|all|no)_proxy)|DBUS_SESSION_BUS_ADDRESS")


def shared_data(relative):
    """Returns the path of outside test data in ../shared, or skips the test if it is absent."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"{path} is absent")
    return path


@cache
def is_sanitized():
    return b"__asan_init" in PROGRAM.read_bytes()


@dataclass(repr=False)
class Run:
    """A finished command."""

    command: list
    code: int
    stdout: str
    stderr: str

    @cached_property
    def json(self):
        try:
            return json.loads(self.stdout)
        except ValueError:
            pytest.fail(f"stdout is not JSON\n{self}")

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]

    def __repr__(self):
        return (f"$ {shlex.join(self.command)}\nexit {self.code}\n"
                f"stdout: {self.stdout[:4000]}\nstderr: {self.stderr[:8000]}")


class Sitecall:
    """Calling it runs one command. A dict or a list among the arguments is passed as JSON.

    A command that dies of a signal, or prints a sanitizer's or GLib's report, fails the test.
    """

    def __init__(self, folder):
        self.program = PROGRAM
        self.folder = folder
        self.home = folder / "home"
        self.user_home = folder / "user"
        self.user_home.mkdir(parents=True)
        self.env = {name: value for name, value in os.environ.items()
                    if not FOREIGN_VARIABLE.fullmatch(name)}
        self.env.update(SITECALL_HOME=str(self.home), HOME=str(self.user_home),
                        SITECALL_KEY=TEST_KEY)
        if shutil.which(QUICKEST_BROWSER):
            self.env.setdefault("SITECALL_BROWSER", QUICKEST_BROWSER)
        self._started = []

    def __call__(self, *args, stdin="", env=None, timeout=TIMEOUT_SECONDS):
        return self.finish(self.start(*args, env=env), stdin, timeout)

    def ok(self, *args, **options):
        """Runs a command that must succeed, and returns its JSON."""
        run = self(*args, **options)
        assert run.code == 0, run
        return run.json

    def fails(self, *args, **options):
        """Runs a command that must fail, and returns its JSON."""
        run = self(*args, **options)
        assert run.code != 0 and run.json["ok"] is False, run
        return run.json

    def capped(self, *args, mebibytes=512, cpu_seconds=20, stdin=""):
        """Runs a command without a browser, and kills it past a cap on memory or processor time.

        The sanitizers reserve terabytes and are slow, so under them there are no caps.
        """
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds,) * 2)

        return self.finish(self.start(*args, "--max-tier", 1,
                                      preexec_fn=None if is_sanitized() else cap), stdin)

    def start(self, *args, env=None, **popen_options):
        """Starts a command with binary pipes. In `env`, None removes a variable."""
        words = [json.dumps(arg) if isinstance(arg, (dict, list)) else str(arg) for arg in args]
        variables = {name: str(value) for name, value in {**self.env, **(env or {})}.items()
                     if value is not None}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([str(self.program), *words], env=variables,
                                   **{"cwd": self.folder, **pipes, **popen_options})
        self._started.append(process)
        return process

    def finish(self, process, stdin="", timeout=TIMEOUT_SECONDS):
        """Feeds a started command its input and waits for its end."""
        given = stdin.encode() if isinstance(stdin, str) else stdin
        stdout, stderr = process.communicate(given or None, timeout)
        self._started.remove(process)
        run = Run(process.args, process.returncode, (stdout or b"").decode(),
                  (stderr or b"").decode(errors="replace"))
        assert run.code >= 0, f"killed by signal {-run.code}\n{run}"
        assert not FAULT_REPORT.search(run.stderr), run
        return run

    def kill_after(self, *args, seconds):
        """Starts a command, and kills it after that time."""
        with self.start(*args) as process:
            time.sleep(seconds)
            process.kill()
        self._started.remove(process)

    def close(self):
        """Kills the commands that were started and never finished."""
        for process in self._started:
            with process:
                process.kill()

    def install(self, name, *operations, **site_keys):
        """Writes a spec by hand. Its baseUrl defaults to the first operation's origin."""
        if "baseUrl" not in site_keys:
            site_keys["baseUrl"] = "{0.scheme}://{0.netloc}".format(
                urlsplit(operations[0]["request"]["url"]))
        for folder in (self.home, self.home / "sites"):
            folder.mkdir(mode=0o700, exist_ok=True)
        path = self.spec_path(name)
        path.touch(mode=0o600)
        path.write_text(json.dumps({"name": name, **site_keys, "operations": list(operations)}))
        return path

    def spec_path(self, name):
        return self.home / "sites" / f"{name}.json"

    def spec(self, name):
        return json.loads(self.spec_path(name).read_text())

    def write_spec(self, spec):
        """Replaces a stored spec, as an edit by hand would."""
        self.spec_path(spec["name"]).write_text(json.dumps(spec))

    def operation(self, site, name):
        """Returns one operation of a stored spec."""
        return next(op for op in self.spec(site)["operations"] if op["name"] == name)

    def sql(self, statement, *values):
        """Runs one statement on the home's state file, and returns its rows.

        It may call unseal(label, value).
        """
        with closing(sqlite3.connect(self.home / "state.db")) as state, state:
            state.create_function("unseal", 2, unseal)
            return state.execute(statement, values).fetchall()

    def stored_bytes(self):
        """Returns the contents of every file in the home, joined."""
        return b"".join(path.read_bytes() for path in self.home.rglob("*") if path.is_file())

    def browser_profiles(self):
        """Returns the folders of the browser profiles that are in the home."""
        return list((self.home / "profiles").iterdir())

    def command_names(self):
        """Returns the commands that `help --all` lists."""
        return set(re.findall(r"^  ([a-z]+)  ", self("help", "--all").stdout, re.M))
