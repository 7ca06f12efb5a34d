"""Random walks over any weighted graph."""

from walks.walker import Walker, metapath2vec, node2vec

__all__ = ["Walker", "metapath2vec", "node2vec"]
