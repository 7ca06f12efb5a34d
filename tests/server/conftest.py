import shutil
import socket
import threading
import time

import pytest


class Server:
    """The service on a loopback port, in this process, so that a test can watch it, stop it and start it again."""

    def __init__(self, model):
        self.model, self.port = model, 0
        self.start()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = pytest.importorskip("httpx").Client(base_url=self.url, trust_env=False, timeout=60)

    def start(self):
        uvicorn = pytest.importorskip("uvicorn")
        pytest.importorskip("fastapi")
        from alphaembed.server.app import create_app

        self._uvicorn = uvicorn.Server(uvicorn.Config(create_app(self.model), log_config=None, access_log=False))
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self):
        self._uvicorn.should_exit = True
        self._thread.join()


@pytest.fixture
def serve():
    servers = []
    yield lambda model: servers.append(Server(model)) or servers[-1]
    for server in servers:
        server.client.close()
        server.stop()


@pytest.fixture
def eventually():
    def wait(condition):
        for _ in range(1200):
            if condition():
                return
            time.sleep(0.025)
        pytest.fail("it never happened")

    return wait


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens the page in a browser that has never seen it. No visit may raise an error or load from elsewhere."""
    pages, troubles = [], []

    def open_page(server, locale="en-GB"):
        page = browser.new_context(locale=locale).new_page()
        page.set_default_timeout(60_000)
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", lambda error: troubles.append(error.stack))
        page.goto(server.url)
        pages.append((page, server))
        return page

    yield open_page
    for page, server in pages:
        page.context.close()
        troubles += [url for url in page.requested if not url.startswith((server.url, "blob:"))]
    assert not troubles
