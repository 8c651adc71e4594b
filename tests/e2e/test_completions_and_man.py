"""What the program prints from its table of commands: completions and the manual page."""

import os
import pty
import subprocess

import pytest

from harness import operation
from harness.processes import needs


@pytest.fixture
def shell_environment(sitecall):
    sitecall.install("shop", operation(
        "find", "http://127.0.0.1:9/?q={q}&sort={sort}",
        params=[{"name": "q"}, {"name": "sort", "enum": ["newest", "$(oldest)"]}]))
    return {**sitecall.env, "PATH": f"{sitecall.program.parent}:{os.environ['PATH']}"}


def test_bash_completes_commands_flags_and_names(shell_environment):
    script = ('eval "$(sitecall completions bash)"; COMP_LINE=$1; COMP_POINT=${#1}; _sitecall;'
              'echo "${COMPREPLY[*]}"')
    for line, offers in [
        ("sitecall doc", "doctor"),
        ("sitecall -o json call sho", "shop"),
        ("sitecall call shop ", "find"),
        ("sitecall call shop find ", "q= sort="),
        ("sitecall call shop find 'q=red kite' ", "sort="),
        ("sitecall call shop find sort=", r"newest \$\(oldest\)"),
        ("sitecall call shop find --max-t", "--max-tier"),
        ("sitecall call shop find -o t", "tsv table"),
        ("sitecall call shop find --output=t", "tsv table"),
        ("sitecall call nowhere ", ""),
        ("sitecall call 'unclosed", ""),
    ]:
        run = subprocess.run(["bash", "-c", script, "bash", line], env=shell_environment,
                             capture_output=True, text=True)
        assert (run.stdout.strip(), run.stderr) == (offers, ""), line


def test_fish_completes_names_and_files(shell_environment, tmp_path):
    needs("fish")
    (tmp_path / "reads.jsonl").touch()
    script = ("sitecall completions fish | source; complete -C 'sitecall call shop f';"
              "complete -C 'sitecall batch rea'")

    run = subprocess.run(["fish", "--no-config", "-c", script], env=shell_environment, cwd=tmp_path,
                         capture_output=True, text=True)

    assert [line.split("\t")[0] for line in run.stdout.splitlines()] == ["find", "reads.jsonl"]


def test_zsh_completes_a_line_as_it_is_typed(sitecall, shell_environment):
    needs("zsh")
    (sitecall.user_home / "_sitecall").write_text(sitecall("completions", "zsh").stdout)
    (sitecall.user_home / ".zshrc").write_text(
        "fpath=(~ $fpath); autoload compinit; compinit -u -D\n"
        "finish() { print -r -- $BUFFER >~/typed; kill -9 $$ }; zle -N finish; bindkey ^T finish\n"
        "PS1=ready\n")
    ours, theirs = pty.openpty()
    shell = subprocess.Popen(["zsh", "-d", "-i"], env={**shell_environment, "TERM": "xterm"},
                             stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
    os.close(theirs)
    with open(ours, "r+b", buffering=0) as terminal:
        shown = b""
        while b"ready" not in shown:
            shown += terminal.read(4096)
        terminal.write(b"sitecall call sho\tf\tso\tn\t\x14")
        shell.wait(60)

    assert (sitecall.user_home / "typed").read_text().strip() == (
        "sitecall call shop find sort=newest")


def test_the_manual_page_is_clean_roff_and_has_every_command(sitecall):
    needs("man")
    commands = sitecall.command_names()

    run = subprocess.run(["man", "--warnings", "-l", "-"], input=sitecall("man").stdout,
                         env={**os.environ, "MANWIDTH": "200"}, capture_output=True, text=True)

    assert run.stderr == "" and len(commands) > 5
    assert [command for command in commands if f"sitecall {command} " not in run.stdout] == []
