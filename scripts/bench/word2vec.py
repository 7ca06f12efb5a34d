"""The whole `alphaembed word2vec` command against gensim's `corpus_file` mode, on two threads."""

import gzip
import tempfile
from pathlib import Path

import numpy as np

from alphaembed.word2vec import Vectors, word_pairs
from scripts.measuring import cli, header, parser, row, run

GENSIM = """
import sys
from gensim.models import Word2Vec
text, output, sg, hs, seed = sys.argv[1:]
Word2Vec(corpus_file=text, vector_size=100, window=5, epochs=5, workers=2, sg=int(sg), hs=int(hs),
         negative=5 - 5 * int(hs), seed=int(seed)).wv.save_word2vec_format(output, binary=True)
"""
MODES = {"skip-gram NEG": (1, 0), "CBOW NEG": (0, 0), "skip-gram HS": (1, 1), "CBOW HS": (0, 1)}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=3)
    options.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    arguments = options.parse_args()
    folder = arguments.data.folder / "text"
    ratings = [line.split() for line in (folder / "wordsim240.txt").read_text("utf-8").splitlines()]
    header("Mode", "alphaembed, s", "gensim, s", "Ratio", "Spearman", "gensim's")
    with tempfile.TemporaryDirectory() as scratch:
        text, output = Path(scratch, "news.txt"), Path(scratch, "vectors.bin")
        text.write_bytes(gzip.decompress((folder / "news.txt.gz").read_bytes()))

        def measure(command: list[object]) -> tuple[float, float]:
            return run(*command)[1], word_pairs(Vectors.load(output), ratings).value

        for mode in arguments.modes:
            skip_gram, hs = MODES[mode]
            flags = ["--cbow"] * (not skip_gram) + ["--hs", "--negative", 0] * hs
            command = ["-m", "alphaembed", "word2vec", folder / "news.txt.gz", "-o", output, "--threads", 2, *flags]
            cli("word2vec", folder / "wordsim240.txt", "-o", output, "--min-count", 1, *flags)  # compiles
            # In turns, so that a slow spell of the machine falls on both.
            turns = [
                (measure([*command, "--seed", seed]), measure(["-c", GENSIM, text, output, skip_gram, hs, seed]))
                for seed in range(arguments.seeds)
            ]
            ours, theirs = np.mean(turns, axis=0)
            row([mode, f"{ours[0]:.1f}", f"{theirs[0]:.1f}", f"{theirs[0] / ours[0]:.1f}x", ours[1], theirs[1]])


if __name__ == "__main__":
    main()
