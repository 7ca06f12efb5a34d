from pathlib import Path

import pytest

from alphaembed.cli.inputs import read_edges
from alphaembed.errors import InputError

FAULTS = Path(__file__).parents[1] / "data/faults"
PATH = [("a", "b", 1), ("b", "c", 2)]


@pytest.fixture
def edges(tmp_path):
    def edges(text):
        (path := tmp_path / "edges.txt").write_bytes(text.encode())
        return read_edges(path, None)

    return edges


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("edges_index.csv", [("10", "11", 1), ("11", "12", 1), ("12", "10", 1)]),
        ("edges_zh.csv", [("甲", "乙", 1), ("乙", "丙", 1)]),
        ("edges_space.csv", [("Acme_Ltd", "Bolt_Inc", 1), ("Bolt_Inc", "Core_Co", 1)]),
        ("edges_nx.txt", PATH),
    ],
)
def test_exported_edge_lists(file, expected):
    assert read_edges(FAULTS / file, None) == expected


@pytest.mark.parametrize(
    "text",
    [
        "# a graph, small\n a  b\n\nb c 2\n",
        "a\tb\t1\r\nb\tc\t2\r\n",
        "a;b\nb;c;2",
        '"a", "b", 1\n"b", "c", 2\n',
        "source target weight\na b 1\nb c 2\n",
        "Weight,Target,Source,Type\n1,b,a,Undirected\n2,c,b,Undirected\n",
        "u,v,权重\na,b,1\nb,c,2\n",
        "a b {'kind': 'x', 'weight': 1}\nb c {'kind': 'y, z', 'weight': np.float64(2.0)}\n",
    ],
)
def test_spellings_of_an_edge_list(edges, text):
    assert edges(text) == PATH


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("左,右\n甲,乙\n乙,丙\n", "line 1 could be a header"),
        ("source,target,year\na,b,2020\n", "head them source, target and weight"),
        ("a b\nb c d\n", "line 2"),
        ("a b,c\na_b,c\n", "share one key"),
        ("# nothing\n", "no edges"),
    ],
)
def test_what_is_unclear_is_said(edges, text, cause):
    with pytest.raises(InputError, match=cause):
        edges(text)
