"""Words for command lines, and readers of the results that commands print."""

import shlex

NO_BROWSER = ("--max-tier", 1)


def example_flags(first, second):
    """Returns the flags of `add` for two examples, each a dict of arguments."""
    return [word for flag, values in (("--example", first), ("--example2", second))
            for name, value in values.items() for word in (flag, f"{name}={value}")]


def titles(result):
    """Returns the title of each row in a call's result."""
    return [row["title"] for row in result["data"]]


def suggested_command(result):
    """Returns the arguments of the last sitecall command that a result's `next` quotes."""
    return shlex.split(result["next"].rpartition("`sitecall ")[2].partition("`")[0])
