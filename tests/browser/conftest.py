"""Sites, a loopback host for them, and a reader in Chromium who meets no error and asks no other host."""

import shutil
import threading
from contextlib import suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.reader import Reader
from tests.browser.sample import build_site, write_repository

# The layout, the theme where the plugin builds the site, and whether it is opened from disk.
WAYS = {
    "pages-http": ("pages", None, False),
    "pages-file": ("pages", None, True),
    "packed-http": ("packed", None, False),
    "packed-file": ("packed", None, True),
    "pages-instant": ("pages", "instant", False),
    "packed-instant": ("packed", "instant", False),
}
# Between them, these have each layout and each way of loading. All six would take CI too long on a busy machine.
USUAL_WAYS = ("pages-file", "packed-http", "pages-instant")
WAIT_MILLISECONDS = 30_000


class PagesHost(SimpleHTTPRequestHandler):
    """Serves each site under a sub-path, with its own 404 page, as GitHub Pages does."""

    def guess_type(self, path):
        # The packed scripts are not UTF-8, whatever a host says.
        return "text/javascript; charset=utf-8" if path.endswith(".js") else super().guess_type(path)

    def send_error(self, code, message=None, explain=None):
        page = Path(self.directory, self.path.split("/")[1], "404.html")
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(page.read_bytes() if page.is_file() else b"")

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    root = tmp_path_factory.mktemp("tree")
    return root, write_repository(root)


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """The folder that is served, and its URL."""
    folder = tmp_path_factory.mktemp("host") / "sites é"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(PagesHost, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def site_url(repository, host):
    folder, url = host

    @cache
    def built(layout, theme):
        name = f"{layout}-{theme or 'standalone'}"
        build_site(repository[0], folder / name, f"{url}{name}/", layout, theme)
        return name

    return lambda layout, theme, from_disk: f"{folder.as_uri() + '/' if from_disk else url}{built(layout, theme)}/"


# Playwright holds an event loop while it is open, which must not outlast these tests.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "these tests need chromium on PATH"
    expect.set_options(timeout=WAIT_MILLISECONDS)
    with sync_playwright() as playwright:
        no_other_host = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[no_other_host])


@pytest.fixture
def visit(browser, site_url):
    """Gives a reader of a site. Keywords are those of a Playwright context."""
    readers = []

    def start(layout="pages", theme=None, from_disk=False, *, url=None, **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        context.set_default_timeout(WAIT_MILLISECONDS)
        readers.append(Reader(context, url or site_url(layout, theme, from_disk), layout))
        return readers[-1]

    yield start
    for reader in readers:
        reader.page.context.close()
    assert [fault for reader in readers for fault in reader.faults] == []


def pytest_generate_tests(metafunc):
    if "reader" in metafunc.fixturenames:
        wants_all = metafunc.config.getoption("every_way") or metafunc.module.__name__.endswith("navigation")
        metafunc.parametrize("reader", WAYS if wants_all else USUAL_WAYS, indirect=True)


@pytest.fixture
def reader(request, visit):
    return visit(*WAYS[request.param])
