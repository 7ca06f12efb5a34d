"""Commands that write or explore vectors."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

import alphaembed
from alphaembed.cli import options as o
from alphaembed.cli.inputs import open_index, read_edges
from alphaembed.cli.printing import print_json, print_table
from alphaembed.errors import InputError
from alphaembed.progress import log

if TYPE_CHECKING:
    from alphaembed.word2vec import Vectors

app = Typer()
Dtype = Annotated[
    Literal["float32", "float16", "int8"] | None,
    Option(help="Default: float32, but a long list's .faiss index is approximate."),
]
Word2VecOutput = Annotated[
    Path, Option("--output", "-o", help="A word2vec file: binary if it ends in .bin, else text.")
]


@app.command()
def export(model: o.ModelOrNames, output: o.Output, dtype: Dtype = None, threads: o.Threads = None) -> None:
    """Write name vectors (.npy, .parquet, .faiss), their encoder (.encoder) or node vectors (.bin, .vec).

    Example: alphaembed export model -o vectors.parquet
    """
    from alphaembed.jobs.export import check_export

    check_export(output, model, dtype=dtype, of_model=True)
    alphaembed.export(open_index(model), output, dtype=dtype, threads=threads)


@app.command()
def encode(
    model: Annotated[Path, Argument(metavar="MODEL", help="A model folder, or its .encoder file.")],
    names: o.Names,
    output: o.Output,
    column: o.Column = None,
    id_column: o.IdColumn = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    dtype: Dtype = None,
    threads: o.Threads = None,
) -> None:
    """Write vectors for any other names or queries, as `export` does.

    Example: alphaembed encode model queries.txt -o queries.npy
    """
    from alphaembed.jobs.export import Rows, check_export, write_vectors
    from alphaembed.tables import read_table

    check_export(output, names, model, dtype=dtype)
    encoder = alphaembed.load_encoder(model) if model.is_file() else alphaembed.load(model).encoder
    table = read_table(names, column=column, encoding=encoding, sheet=sheet)
    texts = table.texts(table.names_besides(id_column))
    ids = table.texts(id_column) if id_column else [str(row + 1) for row in range(len(texts))]
    write_vectors(encoder, Rows.of_names(ids, texts), output, dtype, threads)


@app.command()
def neighbours(
    model: o.ModelOrNames,
    word: Annotated[str, Argument(metavar="WORD")],
    k: o.K = 10,
    average: Annotated[bool, Option("--average", help="Use the mean of its characters even if it has a node.")] = False,
    plot: Annotated[Path | None, Option(help="Draw its edges to a .png, .svg or .pdf file.")] = None,
    json: o.Json = False,
) -> None:
    """List the graph nodes nearest to a word.

    Example: alphaembed neighbours model 腾讯 --plot 腾讯.png
    """
    words = open_index(model).words
    nearest = words.neighbours(word, k, average=average)
    if plot:
        from alphaembed.jobs.plot import plot_neighbourhood

        plot_neighbourhood(words, word, plot)
    print_json([row._asdict() for row in nearest]) if json else print_table([("node", "kind", "similarity"), *nearest])


@app.command()
def word2vec(
    text: Annotated[
        Path, Argument(metavar="TEXT", help="A file or folder with a sentence on each line; may be gzipped.")
    ],
    output: Word2VecOutput,
    cbow: Annotated[bool, Option("--cbow", help="CBOW instead of skip-gram.")] = False,
    hs: Annotated[bool, Option("--hs", help="Add hierarchical softmax; with --negative 0, use it alone.")] = False,
    negative: int = 5,
    size: Annotated[int | None, Option(help="Default: 100, or that of --start.")] = None,
    window: int = 5,
    sample: float = 1e-3,
    min_count: int = 5,
    alpha: float = 0.05,
    epochs: int = 5,
    tokeniser: Literal["whitespace", "characters", "jieba"] = "whitespace",
    stop_words: Annotated[Path | None, Option(help="A file of words to leave out.")] = None,
    keep_punctuation: Annotated[bool, Option("--keep-punctuation/--drop-punctuation")] = True,
    start: Annotated[Path | None, Option(help="Continue from this word2vec file.")] = None,
    encoding: o.Encoding = None,
    threads: o.Threads = None,
    seed: o.Seed = 0,
) -> None:
    """Train word vectors on running text.

    Example: alphaembed word2vec news.txt.gz -o news.bin --tokeniser jieba
    """
    from alphaembed.tables import files_in, read_lines, refuse_overwrite
    from alphaembed.word2vec import Settings, Vectors, train_text

    refuse_overwrite(output, *files_in(text), *filter(None, (stop_words, start)))
    _check_writable(output)
    earlier = Vectors.load(start) if start else None
    size = (earlier.matrix.shape[1] if earlier else Settings.size) if size is None else size
    settings = Settings(size, window, cbow, hs, negative, sample, alpha, epochs=epochs, seed=seed)
    vectors = train_text(
        text,
        settings,
        tokeniser=tokeniser,
        min_count=min_count,
        stop_words=" ".join(read_lines(stop_words)).split() if stop_words else (),
        keep_punctuation=keep_punctuation,
        start=earlier,
        encoding=encoding,
        threads=threads,
    )
    _save(vectors, output)


@app.command()
def node2vec(
    edges: Annotated[Path, Argument(metavar="EDGES", help="Lines of two nodes and an optional weight; undirected.")],
    output: Word2VecOutput,
    p: Annotated[float, Option("-p", help="Above 1, walks avoid stepping back.")] = 1,
    q: Annotated[float, Option("-q", help="Above 1, walks stay close; below, they roam.")] = 1,
    steps: int = 20,
    walks: Annotated[int, Option(min=1, help="Walks from each node, in each epoch.")] = 10,
    size: int = 128,
    epochs: int = 5,
    encoding: o.Encoding = None,
    threads: o.Threads = None,
    seed: o.Seed = 0,
) -> None:
    """Train node vectors on any edge list.

    Example: alphaembed node2vec edges.csv -o nodes.bin -q 0.5
    """
    from alphaembed.tables import refuse_overwrite
    from alphaembed.word2vec.nodes import FOR_GRAPHS, train_graph

    refuse_overwrite(output, edges)
    _check_writable(output)
    settings = replace(FOR_GRAPHS, size=size, epochs=epochs, seed=seed)
    _save(
        train_graph(
            read_edges(edges, encoding), settings, p=p, q=q, steps=steps, walks_per_node=walks, threads=threads
        ),
        output,
    )


def _check_writable(output: Path) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder, not a file")


def _save(vectors: "Vectors", output: Path) -> None:
    vectors.save(output)
    losses = " ".join(f"{loss:.3f}" for loss in vectors.losses)
    log.info(f"Saved {len(vectors):,} vectors to {output}; loss by epoch: {losses}")
