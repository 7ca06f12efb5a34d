"""The service outlasts damaged models and impatient clients."""

import json
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import TENCENT

import alphaembed

NEWCOMER = "杭州深度求索人工智能有限公司"
BATCH = 4000


def with_newcomer(model, path):
    index = alphaembed.load(model)
    index.add([NEWCOMER])
    index.save(path)
    return path


def publish(source, model):
    """As a writer does: the new folders first, then the manifest in one step."""
    manifest = next(source.glob("*.json"))
    shutil.copytree(
        source, model, dirs_exist_ok=True, ignore=lambda _, names: [manifest.name] * (manifest.name in names)
    )
    shutil.copy(manifest, model / "next")
    (model / "next").replace(model / manifest.name)


def names_served(server):
    return server.client.get("/health").json()["names"]


def flip_a_byte(data):
    return data[:-1] + bytes([data[-1] ^ 1])


@pytest.mark.parametrize("damage", [lambda data: b"", flip_a_byte], ids=["emptied", "one byte"])
def test_a_damaged_model_is_logged_and_the_next_one_is_served(serve, eventually, copy, tmp_path, caplog, damage):
    server = serve(copy)
    before = names_served(server)
    damaged, good = with_newcomer(copy, tmp_path / "damaged"), with_newcomer(copy, tmp_path / "good")
    largest = max(damaged.glob("*/*"), key=lambda path: path.stat().st_size)
    largest.write_bytes(damage(largest.read_bytes()))
    publish(damaged, copy)
    eventually(lambda: "Still serving the previous model" in caplog.text)
    assert "damaged" in caplog.text
    assert names_served(server) == before
    assert server.client.get("/health").json()["stale"]
    publish(good, copy)
    eventually(lambda: names_served(server) == before + 1)
    assert not server.client.get("/health").json()["stale"]


def test_any_failure_to_load_is_logged_once_and_tried_again(serve, eventually, copy, caplog, monkeypatch):
    server = serve(copy)
    before, failures = names_served(server), [IndexError("out of bounds")] * 2

    def load(path):
        if failures:
            raise failures.pop()
        return alphaembed.load(path)

    monkeypatch.setattr("alphaembed.server.live.load", load)
    with_newcomer(copy, copy)
    eventually(lambda: names_served(server) == before + 1)
    assert [message for message in caplog.messages if "Still" in message] == [
        "Still serving the previous model: IndexError('out of bounds')"
    ]


class Gate:
    """Holds every large batch at its first rows, and counts the rows that get through."""

    def __init__(self, monkeypatch):
        self.reached, self.opened, self.rows = threading.Event(), threading.Event(), 0
        match_ranks = alphaembed.Index.match_ranks

        def held(index, queries, *arguments, **options):
            if len(queries) > 1:
                self.reached.set()
                self.opened.wait(60)
                self.rows += len(queries)
            return match_ranks(index, queries, *arguments, **options)

        monkeypatch.setattr(alphaembed.Index, "match_ranks", held)


@pytest.fixture
def server(serve, model_path):
    return serve(model_path)


@pytest.fixture
def gate(server, monkeypatch):
    gate = Gate(monkeypatch)
    yield gate
    gate.opened.set()


def send_batch(server, rows=BATCH):
    body = json.dumps({"queries": [TENCENT] * rows}).encode()
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST /match HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    connection.sendall(f"{head}\r\n\r\n".encode() + body)
    return connection


def match(server, rows, **options):
    return server.client.post("/match", json={"queries": [TENCENT] * rows}, **options)


def test_one_name_does_not_wait_for_a_batch(server, gate):
    with ThreadPoolExecutor(1) as pool:
        batch = pool.submit(match, server, BATCH)
        assert gate.reached.wait(60)
        try:
            assert match(server, 1, timeout=20).json()["matches"][0]["match"] == TENCENT
            assert not batch.done()
        finally:
            gate.opened.set()
    assert len(batch.result().json()["matches"]) == BATCH


def test_abandoned_batches_are_not_computed(server, gate):
    connections = [send_batch(server) for _ in range(8)]
    assert gate.reached.wait(60)
    server.client.get("/health")
    for connection in connections:
        connection.close()
    server.client.get("/health")
    gate.opened.set()
    assert len(match(server, BATCH).json()["matches"]) == BATCH
    assert gate.rows < 2 * BATCH


def test_too_many_batches_are_refused_at_once_and_their_places_come_back(server, gate, eventually):
    connections = [send_batch(server, 300) for _ in range(16)]
    assert gate.reached.wait(60)
    server.client.get("/health")
    refusal = match(server, 300, timeout=20)
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "5")
    assert "busy with 16" in refusal.json()["detail"]
    assert match(server, 1).status_code == 200
    gate.opened.set()
    for connection in connections:
        connection.close()
    eventually(lambda: match(server, 300).status_code == 200)
