"""Sixteen clients against `alphaembed serve` on loopback, with the million-name model. Needs wrk."""

import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import quote

import numpy as np

import alphaembed
from scripts.measuring import parser, serving, timed, write_lines

# A script for wrk, which requests the paths of a file in turn.
CYCLE = """
paths = {}
init = function() for line in io.lines("%s") do paths[#paths + 1] = wrk.format("GET", line) end end
at = 0
request = function() at = at %% #paths + 1; return paths[at] end
"""


def main() -> None:
    data = parser(__doc__).parse_args().data
    queries = data.queries("companies.typo").queries + data.queries("companies.recalled").queries
    with tempfile.TemporaryDirectory() as scratch:
        folder, index = Path(scratch), alphaembed.build(data.names("companies"))
        index.save(folder / "model")
        with serving(folder / "model") as (client, pid):

            def search(query: str) -> list[dict[str, object]]:
                return client.get("/search", params={"q": query}).raise_for_status().json()["hits"]

            def load(paths: list[str], seconds: int) -> float:
                """Requests a second."""
                script = write_lines(folder / "load.lua", [CYCLE % write_lines(folder / "paths.txt", paths)])
                command = ["wrk", "-t1", "-c16", f"-d{seconds}", "-s", script, str(client.base_url)]
                report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
                if "Non-2xx" in report or "Socket errors" in report:
                    raise RuntimeError(report)
                return float(re.findall(r"Requests/sec:\s+(\S+)", report)[0])

            def memory_mib() -> int:
                return int(re.findall(r"RssAnon:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024

            print(f"First request: {1000 * timed(partial(search, queries[0]))[1]:.0f} ms")
            same = sum(search(query) == [hit._asdict() for hit in index.search(query)] for query in queries)
            print(f"The library's answers: {same} of {len(queries)}")
            health, before = load(["/health"], seconds=20), memory_mib()
            searches = load([f"/search?q={quote(query)}" for query in queries], seconds=60)
            print(f"/health {health:,.0f}/s, /search {searches:,.0f}/s ({searches / health:.2f}), no errors")
            print(f"Memory: {before} MiB before, {memory_mib()} after")
            with ThreadPoolExecutor(1) as pool:
                batch = pool.submit(client.post, "/match", json={"queries": (queries * 3)[:10_000], "explain": True})
                waits = []
                while not batch.done():
                    waits.append(1000 * timed(partial(search, queries[len(waits) % len(queries)]))[1])
            batch.result().raise_for_status()
            print(f"Searches during a batch of 10,000: median {np.median(waits):.1f} ms, worst {max(waits):.0f} ms")


if __name__ == "__main__":
    main()
