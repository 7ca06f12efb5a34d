import numpy as np
import pytest

from alphaembed.embedding.encoded import Encoded
from alphaembed.names.parser import tokenise
from alphaembed.retrieval.postings import make_postings
from alphaembed.retrieval.retriever import Retriever


class Listed:
    """Names indexed just as they are given, so that each one's position is its entry."""

    def __init__(self, model, texts):
        self.model, self.tables, self.texts = model, model.tables, texts
        self.names, self.obscurity = self.tokens(texts), np.ones(len(texts), np.float32)
        famous = np.zeros(len(texts), bool)
        self.postings = make_postings(self.tables.alphabet, self.tables.lexicon, self.names.names, famous, 1)
        self.retriever = Retriever(self.postings, self.names, self.obscurity)

    def tokens(self, texts):
        return Encoded.of(self.model, tokenise(texts, self.tables.lexicon))

    def shortlist(self, query, count, **options):
        return self.retriever.shortlist(self.model, self.tokens([query]), count, **options)[0].tolist()


@pytest.fixture(scope="session")
def listed(index):
    return lambda texts: Listed(index.model, texts)


@pytest.fixture(scope="session")
def sample(listed, names):
    return listed(sorted(set(names)))
