"""Commands that write or explore vectors."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

import alphaembed
from alphaembed.cli import options
from alphaembed.cli.inputs import open_index, read_edges
from alphaembed.cli.printing import print_json, print_table
from alphaembed.errors import InputError
from alphaembed.messages import Problem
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
def export(
    model: options.ModelOrNames, output: options.Output, dtype: Dtype = None, threads: options.Threads = None
) -> None:
    """Write name vectors (.npy, .parquet, .faiss), their encoder (.encoder) or node vectors (.bin, .vec).

    Example: alphaembed export model -o vectors.parquet
    """
    from alphaembed.jobs.export import check_export

    check_export(output, model, dtype=dtype, has_model=True)
    alphaembed.export(open_index(model), output, dtype=dtype, threads=threads)


@app.command()
def encode(
    model: Annotated[Path, Argument(metavar="MODEL", help="A model folder, or its .encoder file.")],
    names: options.Names,
    output: options.Output,
    column: options.Column = None,
    id_column: options.IdColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    dtype: Dtype = None,
    threads: options.Threads = None,
) -> None:
    """Write vectors for any other names or queries, as `export` does.

    Example: alphaembed encode model queries.txt -o queries.npy
    """
    from alphaembed.jobs.export import Labels, check_export, write_vectors
    from alphaembed.tables import read_table

    check_export(output, names, model, dtype=dtype)
    encoder = alphaembed.load_encoder(model) if model.is_file() else alphaembed.load(model).encoder
    table = read_table(names, column=column, encoding=encoding, sheet=sheet)
    texts = table.texts(table.names_besides(id_column))
    ids = table.texts(id_column) if id_column else [str(row + 1) for row in range(len(texts))]
    write_vectors(encoder, Labels.of_names(ids, texts), output, dtype, threads)


@app.command()
def neighbours(
    model: options.ModelOrNames,
    word: Annotated[str, Argument(metavar="WORD")],
    k: options.K = 10,
    kind: Annotated[
        Literal["word", "subword", "character", "pinyin", "strokes", "component"] | None,
        Option(help="List only nodes of this kind."),
    ] = None,
    average: Annotated[bool, Option("--average", help="Use the plain mean of its characters, in any order.")] = False,
    plot: Annotated[Path | None, Option(help="Draw its edges to a .png, .svg or .pdf file.")] = None,
    json: options.Json = False,
) -> None:
    """List the graph nodes nearest to a word.

    Example: alphaembed neighbours model 腾讯 --plot 腾讯.png
    """
    words = open_index(model).words
    nearest = words.neighbours(word, k, kind=kind, average=average)
    if plot:
        from alphaembed.jobs.plot import plot_neighbourhood

        plot_neighbourhood(words, word, plot)
    if json:
        print_json([row._asdict() for row in nearest])
    else:
        print_table([("node", "kind", "similarity"), *nearest])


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
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    seed: options.Seed = 0,
) -> None:
    """Train word vectors on running text.

    Example: alphaembed word2vec news.txt.gz -o news.bin --tokeniser jieba
    """
    from alphaembed.tables import files_in, read_lines
    from alphaembed.word2vec import Settings, Vectors, train_text

    _check_writable(output, inputs=[*files_in(text), *(path for path in (stop_words, start) if path)])
    earlier = Vectors.load(start) if start else None
    if size is None:
        size = earlier.matrix.shape[1] if earlier else Settings.size
    settings = Settings(
        size=size,
        window=window,
        cbow=cbow,
        hs=hs,
        negative=negative,
        sample=sample,
        alpha=alpha,
        epochs=epochs,
        seed=seed,
    )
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
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    seed: options.Seed = 0,
) -> None:
    """Train node vectors on any edge list.

    Example: alphaembed node2vec edges.csv -o nodes.bin -q 0.5
    """
    from alphaembed.word2vec.nodes import FOR_GRAPHS, train_graph

    _check_writable(output, inputs=[edges])
    settings = replace(FOR_GRAPHS, size=size, epochs=epochs, seed=seed)
    edge_list = read_edges(edges, encoding)
    _save(train_graph(edge_list, settings, p=p, q=q, steps=steps, walks_per_node=walks, threads=threads), output)


def _check_writable(output: Path, inputs: list[Path]) -> None:
    """Training may take hours, so an output that would be refused at the end is refused first."""
    from alphaembed.tables import refuse_overwrite

    refuse_overwrite(output, *inputs)
    if output.is_dir():
        raise InputError(Problem.IS_A_FOLDER(path=output))


def _save(vectors: "Vectors", output: Path) -> None:
    vectors.save(output)
    losses = " ".join(f"{loss:.3f}" for loss in vectors.losses)
    log.info(f"Saved {len(vectors):,} vectors to {output}; loss by epoch: {losses}")
