"""The README's first command with nothing compiled, against its second run."""

import os
import tempfile
from functools import partial
from pathlib import Path

from scripts.measuring import best_time, cli

COMMAND = partial(cli, "search", Path(__file__).parents[2] / "examples/companies.csv", "腾迅科技集团股份有限责任公司")


def main() -> None:
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["NUMBA_CACHE_DIR"] = empty_cache
        first, second = best_time(COMMAND, 1), best_time(COMMAND, 1)
    print(f"First run {first:.1f} s, second {second:.1f} s: {first / second:.1f}x")


if __name__ == "__main__":
    main()
