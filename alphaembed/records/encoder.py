"""The part of a model that turns names into vectors, and the small file that holds it."""

import io
import json
import zipfile
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from alphaembed.atomic import replacing
from alphaembed.embedding.encoder import DIMENSIONS, Encoding, encode, encode_as_int8
from alphaembed.embedding.model import Model
from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.parser import tokenise
from alphaembed.records.arrays import by_file, read_arrays
from alphaembed.records.rows import Column, as_texts
from graphs.kernels import parallel, spans

Dtype = Literal["float32", "float16", "int8"]
FORMAT, VERSION = "alphaembed-encoder", 1
_DESCRIPTION = "encoder.json"
_NAMES_PER_TASK = 2048
# Processors round differently, so vectors that differ by no more than this count as the same.
_PROBE_TOLERANCE = 1e-4
# A file carries the vectors of these names. A release that would encode them otherwise refuses the file, rather than
# give vectors that disagree with an export.
PROBES = (
    "深圳市腾讯计算机系统有限公司",
    "中國工商銀行股份有限公司北京朝阳支行",
    "湖南省长沙市第35中学",
    "*ST华微A",
    "tengxun keji",
    "Hangzhou Hengxin Technology Co., Ltd.",
)


@dataclass(frozen=True, eq=False)
class MigratedModel(Model):
    """A model that searches with a later vocabulary than it was built with.

    It goes on encoding with the lexicon that it had, so that its id still names the same vectors. The encoder does not
    read the numbers of kinds, so that lexicon stays usable when they change.
    """

    encoder_lexicon: Lexicon

    @classmethod
    def of(cls, model: Model, encoder_lexicon: Lexicon) -> "MigratedModel":
        return cls(model.id, model.tables, model.tuning, model.training, encoder_lexicon)


def encoder_lexicon_of(model: Model) -> Lexicon:
    return model.encoder_lexicon if isinstance(model, MigratedModel) else model.tables.lexicon


@dataclass(frozen=True, eq=False, repr=False)
class Encoder:
    """Made by `load_encoder`, or found at `Index.encoder`."""

    # The id of the model, which names the vector space.
    id: str
    encoding: Encoding

    @classmethod
    def of(cls, model: Model) -> "Encoder":
        basis = model.encoding.basis._replace(lexicon=encoder_lexicon_of(model))
        return cls(model.id, model.encoding._replace(basis=basis))

    def __repr__(self) -> str:
        return f"<alphaembed.Encoder {self.id}>"

    def encode(self, names: Column, *, dtype: Dtype = "float32", threads: int | None = None) -> NDArray[Any]:
        """(names, 256) unit vectors, to compare by inner product. As int8 their length is 320."""
        check_dtype(dtype)
        texts = as_texts(names)
        vectors = np.empty((len(texts), DIMENSIONS), dtype)

        def fill(rows: slice) -> None:
            tokens = tokenise(texts[rows], self.encoding.basis.lexicon)
            if dtype == "float32":
                encode(self.encoding, tokens, vectors[rows])
            elif dtype == "int8":
                encode_as_int8(self.encoding, tokens, vectors[rows])
            else:
                exact = np.empty(vectors[rows].shape, np.float32)
                encode(self.encoding, tokens, exact)
                vectors[rows] = exact

        parallel(fill, spans(len(texts), _NAMES_PER_TASK), threads)
        return vectors

    def save(self, path: str | PathLike[str]) -> None:
        """Write a zip archive of .npy files, for `load_encoder`. It holds none of the list's names."""
        probes = dict(zip(PROBES, self.encode(PROBES).tolist(), strict=True))
        description = {"format": FORMAT, "version": VERSION, "model": self.id, "probes": probes}
        with replacing(Path(path)) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_DESCRIPTION, json.dumps(description))
            for name, array in by_file(self.encoding).items():
                with archive.open(name, "w") as member:
                    np.save(member, array)


def check_dtype(dtype: object) -> None:
    if dtype not in get_args(Dtype):
        raise InputError(Problem.UNKNOWN_DTYPE(dtype=dtype))


def load_encoder(path: str | PathLike[str]) -> Encoder:
    """Open a .encoder file that `export` wrote. Damage raises `InputError`."""
    if Path(path).is_dir():
        raise InputError(Problem.ENCODER_IS_A_FOLDER(path=path))
    content = Path(path).read_bytes()
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        description = json.loads(archive.read(_DESCRIPTION))
        has_this_format = (description["format"], description["version"]) == (FORMAT, VERSION)
        encoder = Encoder(description["model"], _read_encoding(archive)) if has_this_format else None
    except Exception as error:  # a damaged archive can raise almost anything
        raise InputError(Problem.ENCODER_DAMAGED(path=path)) from error
    if encoder and _reproduces(encoder, description["probes"]):
        return encoder
    raise InputError(Problem.ENCODER_OF_OTHER_RELEASE(path=path))


def _read_encoding(archive: zipfile.ZipFile) -> Encoding:
    """Each member is read whole, which checks its CRC. Kernels check no bounds, so no damaged array may reach one."""
    return read_arrays(Encoding, lambda file: np.load(io.BytesIO(archive.read(file))))


def _reproduces(encoder: Encoder, probes: dict[str, list[float]]) -> bool:
    return np.allclose(encoder.encode(probes.keys()), list(probes.values()), atol=_PROBE_TOLERANCE)
