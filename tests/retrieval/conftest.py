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
        self.encoded, self.obscurity = self.encode(texts), np.ones(len(texts), np.float32)
        self.names = self.encoded.names
        famous = np.zeros(len(texts), bool)
        self.postings = make_postings(self.tables.alphabet, self.tables.lexicon, self.names, famous, 1)
        self.retriever = Retriever(self.postings, self.encoded, self.obscurity)

    def tokens(self, texts):
        return self.encode(texts).names

    def encode(self, texts):
        return Encoded.of(self.model, tokenise(texts, self.tables.lexicon))

    def shortlist(self, query, count, **options):
        return self.retriever.shortlist(self.model, self.encode([query]), count, **options)[0].tolist()


@pytest.fixture(scope="session")
def listed(index):
    return lambda texts: Listed(index.model, texts)


@pytest.fixture(scope="session")
def sample(listed, names):
    return listed(sorted(set(names)))
