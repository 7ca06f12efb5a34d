"""word2vec on text or on the walks of any graph, over one trainer."""

from typing import TYPE_CHECKING

from alphaembed.lazy import exports

if TYPE_CHECKING:
    from alphaembed.word2vec.evaluation import analogies, mean_average_precision, word_pairs
    from alphaembed.word2vec.nodes import train_graph
    from alphaembed.word2vec.text import train_text
    from alphaembed.word2vec.trainer import Settings
    from alphaembed.word2vec.vectors import Vectors

__all__ = ["Settings", "Vectors", "analogies", "mean_average_precision", "train_graph", "train_text", "word_pairs"]
__getattr__ = exports(
    __name__,
    {
        "evaluation": ["analogies", "mean_average_precision", "word_pairs"],
        "nodes": ["train_graph"],
        "text": ["train_text"],
        "trainer": ["Settings"],
        "vectors": ["Vectors"],
    },
)
