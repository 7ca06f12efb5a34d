"""Opening and changing a model of a million names, against building it. Each command is a whole process."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import alphaembed
from scripts.measuring import best_time, header, parser, row, timed


def command(*arguments: object) -> float:
    line = [sys.executable, "-m", "alphaembed", *map(str, arguments)]
    return timed(partial(subprocess.run, line, check=True, capture_output=True))[1]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--names", type=int, help="the first so many, in place of the whole list")
    arguments = options.parse_args()
    names = arguments.data.names("companies")[: arguments.names]
    with tempfile.TemporaryDirectory() as folder:
        listed, added, model = (Path(folder, name) for name in ("names.txt", "added.txt", "model"))
        listed.write_text("\n".join(names), "utf-8")
        added.write_text("云溪小满咖啡有限公司\n", "utf-8")
        seconds = {
            "build": min(command("build", listed, "-o", model) for _ in range(2)),
            "search": min(command("search", model, "腾迅科技") for _ in range(3)),
            "load, which checks every file": best_time(partial(alphaembed.load, model)),
            "remove one name": min(command("remove", model, label, "--by", "id") for label in (17, 18, 19)),
            "add one name": min(command("add", model, added) for _ in range(3)),
        }
    header(f"{len(names):,} names", "Seconds", "Against a build")
    for work, time in seconds.items():
        row([work, time, time / seconds["build"]])


if __name__ == "__main__":
    main()
