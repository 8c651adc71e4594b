"""The fixtures that every end-to-end test may use."""

import itertools
import signal

import pytest

pytest.register_assert_rewrite("harness")

from fixture import Site, demo, make_certificate  # noqa: E402
from harness import Sitecall  # noqa: E402
from harness.mcp import McpServer  # noqa: E402
from harness.registry import Registry  # noqa: E402
from harness.serve import Service  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def interruptible_children():
    """Lets SIGINT reach our children: a shell starts a background job with it ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def new_sitecall(tmp_path):
    """Makes runners of the program, each with a fresh home."""
    runners = []
    numbers = itertools.count(1)

    def make():
        runners.append(Sitecall(tmp_path / f"sitecall{next(numbers)}"))
        return runners[-1]

    yield make
    for runner in runners:
        runner.close()


@pytest.fixture
def sitecall(new_sitecall):
    return new_sitecall()


@pytest.fixture
def new_site():
    """Makes empty sites, with Site's arguments. An exception in a route fails the test."""
    sites = []

    def make(**options):
        sites.append(Site(**options))
        return sites[-1]

    yield make
    for made in sites:
        made.close()
    errors = [error for made in sites for error in made.errors]
    assert not errors, errors[0]


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def other_host(new_site):
    """A second empty site. It is on another host, so it shares no cookies with `site`."""
    return new_site(host="127.0.0.2")


@pytest.fixture
def demo_site(new_site):
    return demo.mount(new_site())


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A certificate with which new_site(certificate=certificate) serves HTTPS."""
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def mcp(sitecall):
    """Starts MCP servers on the home of `sitecall`, with McpServer's arguments."""
    servers = []

    def start(*flags, **options):
        servers.append(McpServer(sitecall, *flags, **options))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.close()


@pytest.fixture
def serve(sitecall):
    """Starts HTTP servers on the home of `sitecall`, with Service's arguments."""
    services = []

    def start(*flags, **options):
        services.append(Service(sitecall, *flags, **options))
        return services[-1]

    yield start
    for service in services:
        service.stop()


@pytest.fixture
def new_registry(tmp_path):
    """Starts registries with the flags given, each with an empty catalog."""
    registries = []

    def make(*flags):
        registries.append(Registry(tmp_path / f"registry{len(registries)}", *flags))
        return registries[-1]

    yield make
    for registry in registries:
        registry.stop()
