import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from conftest import MISREMEMBERED, TENCENT

import alphaembed
from alphaembed.jobs.match import match_frame
from alphaembed.matching.columns import result_schema

httpx = pytest.importorskip("httpx")
pytest.importorskip("fastapi")
MISTYPED = "腾迅科技（深圳）有限公司"
NAMESAKE = "鑫达五金制品有限公司"


@pytest.fixture(scope="module")
def served(model_path, tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "model"
    index = alphaembed.load(model_path)
    index.add(
        [NAMESAKE] * 2, ids=["A1", "A2"], keys=["K-1", "K-2"], places=["苏州", "佛山"], keep={"账号": ["001", "002"]}
    )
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


def test_the_answers_are_the_library_s(client, served):
    index = alphaembed.load(served)
    assert client.get("/search", params={"q": MISREMEMBERED, "k": 3}).json() == {
        "hits": [hit._asdict() for hit in index.search(MISREMEMBERED, 3)]
    }
    matches = client.post("/match", json={"queries": [MISTYPED, None, "云溪小满咖啡"]}).json()["matches"]
    assert [(row["match"], row["status"]) for row in matches] == [(TENCENT, "matched"), (None, "none"), (None, "none")]
    assert np.array_equal(
        client.post("/encode", json={"names": ["华为"] * 70}).json()["vectors"], index.encode(["华为"] * 70)
    )
    assert client.post("/match", json={"queries": []}).json() == {"matches": []}
    assert set(client.get("/openapi.json").json()["paths"]) == {"/search", "/match", "/encode", "/health"}


def test_the_result_columns_are_those_of_the_one_schema(client, served):
    queries, keys = [MISTYPED, NAMESAKE, NAMESAKE, ""] * 150, ["", "", "K-2", ""] * 150
    body = {"queries": queries, "keys": keys, "explain": True}
    matches = client.post("/match", json=body).json()["matches"]
    expected = match_frame(alphaembed.load(served), pl.DataFrame({"query": queries}), queries, keys=keys, explain=True)
    assert matches == expected.to_dicts()
    assert (matches[1]["rivals"], matches[-2]["match_账号"]) == (f"{NAMESAKE} [A2]", "002")
    assert client.post("/match?format=csv", json=body).content.decode("utf-8-sig").split("\n")[0].split(",") == [
        "query",
        *result_schema(["账号"]),
    ]
    described = client.get("/openapi.json").json()["components"]["schemas"]["Match"]
    assert list(described["properties"]) == ["query", *result_schema()]


@pytest.mark.parametrize(
    ("query", "status"), [(TENCENT, "exact"), (MISTYPED, "matched"), (NAMESAKE, "ambiguous"), ("云溪小满咖啡", "none")]
)
def test_a_search_can_say_what_its_hits_amount_to(client, query, status):
    found = client.get("/search", params={"q": query, "details": True}).json()
    assert found["verdict"]["status"] == status
    if query == NAMESAKE:
        for hits in (found["hits"][:2], found["verdict"]["candidates"]):
            assert [(hit["place"], hit["kept"]) for hit in hits] == [
                ("苏州", {"账号": "001"}),
                ("佛山", {"账号": "002"}),
            ]


def test_reasons_differences_and_refusals_come_with_a_code_and_in_both_languages(client):
    verdict = client.get("/search", params={"q": NAMESAKE, "details": True}).json()["verdict"]
    assert verdict["reasons"] == [
        {"code": "NAMESAKES_BY_KEY", "en": verdict["reason"], "zh": "名单中有多家同名企业，代码各不相同"}
    ]
    (difference,) = client.get("/search", params={"q": MISTYPED, "explain": True}).json()["hits"][0]["differences"]
    assert (difference["field"], difference["reason"]) == ("brand", "same sound")
    assert difference["text"] == {"en": "brand 迅→讯: same sound", "zh": "字号 迅→讯：同音"}
    upload = {"name": "a.csv", "data": ""}
    for response, code in [
        (client.get("/search"), "INVALID_REQUEST"),
        (client.get("/health", headers={"Host": "example.com"}), "FOREIGN_HOST"),
        (client.post("/match", content=iter([b" " * 1_000_000] * 5)), "REQUEST_TOO_LARGE"),
        (client.post("/review/match", json={"file": upload, "reviews": [upload] * 121}), "TOO_MANY_REVIEWS"),
    ]:
        message = response.json()["message"]
        assert (message["code"], message["en"].isascii(), message["zh"].isascii()) == (code, True, False)


def test_a_place_picks_among_namesakes(client):
    body = {"queries": [NAMESAKE] * 3, "places": ["广东省佛山市南海区", "昆山", None]}
    assert [row["match_id"] for row in client.post("/match", json=body).json()["matches"]] == ["A2", "A1", None]


def test_a_half_typed_name_is_completed(client, served):
    hits = client.get("/search", params={"q": "tengx", "prefix": True}).json()["hits"]
    assert hits == [hit._asdict() for hit in alphaembed.load(served).search("tengx", prefix=True)]
    assert "腾讯" in hits[0]["name"]


def test_limits_are_named(client):
    for response, limit in [
        (client.get("/search", params={"q": "华" * 257}), "256"),
        (client.get("/search", params={"q": "华", "k": 101}), "100"),
        (client.get("/search", params={"q": "华", "k": "many"}), "integer"),
        (client.get("/search"), "q"),
        (client.post("/match", json={"queries": ["a"] * 10_001}), "10000"),
        (client.post("/match", json={"queries": ["a"], "keys": []}), "keys"),
        (client.post("/match", json={"queries": ["a"], "places": ["a", "b"]}), "places"),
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
