"""Signs in to a real application, learns its operations, and calls them."""

from harness import NO_BROWSER, example_flags

from .application import PASSWORD

# The variable from which `login`, and a call that signs in again, take the password.
SECRET = {"APP_PASSWORD": PASSWORD}


class Learner:
    """Runs sitecall's commands for one site, whose pages are named by their paths."""

    def __init__(self, sitecall, site, base_url):
        self.sitecall, self.site, self.base_url = sitecall, site, base_url

    def _login(self, page, flags):
        return ("login", self.site, "--url", self.base_url + page, *flags,
                "--secret", "password=APP_PASSWORD")

    def sign_in(self, page, *flags):
        return self.sitecall.ok(*self._login(page, flags), env=SECRET)

    def try_wrong_password(self, page, *flags):
        return self.sitecall.fails(*self._login(page, flags), env={"APP_PASSWORD": "not-this-one"})

    def add(self, name, page, first, second, *flags):
        """Learns an operation from two examples, each a dict of arguments."""
        return self.sitecall.ok("add", self.site, name, "--trigger", self.base_url + page,
                                *example_flags(first, second), *flags)

    def add_write(self, name, page, first, second, steps, *flags):
        return self.add(name, page, first, second, "--write", "--steps", steps, *flags)

    def read_back(self, *arguments):
        self.sitecall.ok("readback", self.site, *arguments)

    def rows(self, *words, **options):
        """Calls a read that must answer over plain HTTP, and returns its data."""
        result = self.sitecall.ok("call", self.site, *words, **options)
        assert result["tier"] == 1, result
        return result["data"]

    def failure_class(self, *words):
        return self.sitecall.fails("call", self.site, *words)["class"]

    def send(self, name, arguments):
        return self.sitecall("call", self.site, name, "--json", arguments, "--allow-writes",
                             *NO_BROWSER).json

    def write_once(self, name, arguments):
        """Sends a write that must be proved applied, and whose repeat must be refused."""
        result = self.send(name, arguments)
        assert (result["ok"], result["write"], result.get("tier")) == (True, "applied", 1), result
        assert self.send(name, arguments)["class"] == "duplicate"
        return result
