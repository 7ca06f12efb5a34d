import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import MISREMEMBERED, TENCENT, read_csv

import alphaembed

httpx = pytest.importorskip("httpx")
pytest.importorskip("fastapi")
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def served(model_path, tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "model"
    index = alphaembed.load(model_path)
    index.add([MARKUP])
    index.save(path)
    return path


@pytest.fixture(scope="module")
def client(served):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen([sys.executable, "-m", "alphaembed", "serve", served, "--port", str(port)])
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
        while server.poll() is None:
            try:
                client.get("/health")
                break
            except httpx.ConnectError:
                time.sleep(0.1)
        yield client
    server.terminate()
    server.wait()


@pytest.fixture
def page(client):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(locale="en-GB")
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.goto(str(client.base_url))
        yield page
        assert all(url.startswith((str(client.base_url), "blob:")) for url in page.requested)


def test_the_answers_are_the_library_s(client, served):
    index = alphaembed.load(served)
    assert client.get("/search", params={"q": MISREMEMBERED, "k": 3}).json() == {
        "hits": [hit._asdict() for hit in index.search(MISREMEMBERED, 3)]
    }
    matches = client.post("/match", json={"queries": [MISREMEMBERED, None, "云溪小满咖啡"]}).json()["matches"]
    assert [(row["match"], row["status"]) for row in matches] == [(TENCENT, "matched"), (None, "none"), (None, "none")]
    assert np.array_equal(
        client.post("/encode", json={"names": ["华为"] * 70}).json()["vectors"], index.encode(["华为"] * 70)
    )
    assert client.post("/match", json={"queries": []}).json() == {"matches": []}
    assert set(client.get("/openapi.json").json()["paths"]) == {"/search", "/match", "/encode", "/health"}


def test_limits_are_named(client):
    for response, limit in [
        (client.get("/search", params={"q": "华" * 257}), "256"),
        (client.get("/search", params={"q": "华", "k": 101}), "100"),
        (client.get("/search", params={"q": "华", "k": "many"}), "integer"),
        (client.get("/search"), "q"),
        (client.post("/match", json={"queries": ["a"] * 10_001}), "10000"),
        (client.post("/match", json={"queries": ["a"], "keys": []}), "keys"),
        (client.post("/encode", json={"names": ["a"] * 1001}), "1000"),
        (client.post("/match", content=b" " * 5_000_000), "4,194,304"),
        (client.post("/match", content=iter([b" " * 1_000_000] * 5)), "4,194,304"),
    ]:
        assert 400 <= response.status_code < 500
        assert limit in response.json()["detail"]


@pytest.mark.parametrize(
    ("host", "status"), [("example.com", 400), ("127.0.0.1.example.com", 400), ("localhost:1", 200), ("[::1]:80", 200)]
)
def test_a_foreign_host_header_is_refused(client, host, status):
    assert client.get("/health", headers={"Host": host}).status_code == status


def test_an_updated_model_is_picked_up_without_dropping_a_request(client, served):
    def update():
        with alphaembed.update(served) as index:
            index.remove(["3"])
            index.add(["杭州深度求索人工智能有限公司"])

    with ThreadPoolExecutor(1) as pool:
        pool.submit(update)
        for _ in range(3000):
            if (
                "深度求索"
                in client.get("/search", params={"q": "深度求索"}).raise_for_status().json()["hits"][0]["name"]
            ):
                return
            time.sleep(0.01)
    pytest.fail("the new name never appeared")


def test_the_page_marks_differences_as_you_type_in_both_languages(page):
    page.fill("#query", MISREMEMBERED)
    first = page.locator("#hits > li").first
    assert first.locator(".name").inner_text() == TENCENT
    assert first.locator("mark.changed").all_inner_texts() == ["讯"]
    assert "迅→讯: same sound" in first.inner_text()
    page.click("#language")
    assert "迅→讯: 同音" in first.inner_text()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_page_waits_for_the_input_method(page):
    keyboard = page.context.new_cdp_session(page)
    page.focus("#query")
    keyboard.send("Input.imeSetComposition", {"text": "hua", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send("Input.insertText", {"text": "华为"})
    assert "华为" in page.locator("#hits > li").first.inner_text()
    assert not [url for url in page.requested if "q=hua" in url]


def test_the_page_puts_doubts_first_shows_markup_as_text_and_downloads(page, tmp_path):
    page.fill("#query", MARKUP)
    assert page.locator("#hits .name").first.inner_text() == MARKUP
    page.fill("#names", f"{MARKUP}\n{MISREMEMBERED}\n\n=云溪小满咖啡有限公司")
    page.click("#match")
    page.wait_for_selector("#matches > li")
    assert page.locator("#matches .status").all_inner_texts() == ["no match", "matched", "exact"]
    assert page.locator("img").count() == 0
    with page.expect_download() as download:
        page.click("#download")
    assert [row["query"] for row in read_csv(download.value.path())] == [
        MARKUP,
        MISREMEMBERED,
        "",
        "'=云溪小满咖啡有限公司",
    ]
