"""The whole `alphaembed word2vec` command against gensim's `corpus_file` mode, on two threads."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alphaembed.word2vec import Vectors, word_pairs
from scripts.measuring import cli, header, parser, row, run, write_lines

GENSIM = """
import sys
from gensim.models import Word2Vec
text, output, sg, hs, seed = sys.argv[1:]
Word2Vec(corpus_file=text, vector_size=100, window=5, epochs=5, workers=2, sg=int(sg), hs=int(hs),
         negative=0 if int(hs) else 5, seed=int(seed)).wv.save_word2vec_format(output, binary=True)
"""


class Mode(NamedTuple):
    skip_gram: bool
    hierarchical_softmax: bool

    def flags(self) -> list[object]:
        architecture = [] if self.skip_gram else ["--cbow"]
        return [*architecture, "--hs", "--negative", 0] if self.hierarchical_softmax else [*architecture]


MODES = {
    "skip-gram NEG": Mode(skip_gram=True, hierarchical_softmax=False),
    "CBOW NEG": Mode(skip_gram=False, hierarchical_softmax=False),
    "skip-gram HS": Mode(skip_gram=True, hierarchical_softmax=True),
    "CBOW HS": Mode(skip_gram=False, hierarchical_softmax=True),
}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=3)
    options.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    arguments = options.parse_args()
    folder = arguments.data.folder / "text"
    ratings = [line.split() for line in arguments.data.lines("text/wordsim240.txt")]
    header("Mode", "alphaembed, s", "gensim, s", "Ratio", "Spearman", "gensim's")
    with tempfile.TemporaryDirectory() as scratch:
        text, output = Path(scratch, "news.txt"), Path(scratch, "vectors.bin")
        write_lines(text, arguments.data.lines("text/news.txt.gz"))

        def measure(command: list[object]) -> tuple[float, float]:
            return run(*command).seconds, word_pairs(Vectors.load(output), ratings).value

        for mode in arguments.modes:
            flags, switches = MODES[mode].flags(), [int(switch) for switch in MODES[mode]]
            command = ["-m", "alphaembed", "word2vec", folder / "news.txt.gz", "-o", output, "--threads", 2, *flags]
            cli("word2vec", folder / "wordsim240.txt", "-o", output, "--min-count", 1, *flags)  # compiles
            # They run in turns, so that a slow spell of the machine falls on both.
            turns = [
                (measure([*command, "--seed", seed]), measure(["-c", GENSIM, text, output, *switches, seed]))
                for seed in range(arguments.seeds)
            ]
            (seconds, spearman), (peer_seconds, peer_spearman) = np.mean(turns, axis=0)
            times = f"{seconds:.1f}", f"{peer_seconds:.1f}", f"{peer_seconds / seconds:.1f}x"
            row([mode, *times, spearman, peer_spearman])


if __name__ == "__main__":
    main()
