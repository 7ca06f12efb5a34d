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
from alphaembed.embedding.encoder import DIMENSIONS, Encoding, encode, make_encoding
from alphaembed.embedding.model import Model
from alphaembed.errors import InputError
from alphaembed.names.parser import tokenise
from alphaembed.records.arrays import by_file, read_arrays
from alphaembed.records.rows import Column, as_texts
from graphs.kernels import parallel, spans

Dtype = Literal["float32", "float16", "int8"]
# One scale for all vectors, so that their inner products stay comparable. It clips at 0.4, six times a usual value.
INT8_SCALE = 320
FORMAT, VERSION = "alphaembed-encoder", 1
_ABOUT = "encoder.json"
_NAMES_PER_TASK = 2048
# A file carries their vectors, so a release that would encode otherwise refuses it rather than disagree with an export.
PROBES = (
    "深圳市腾讯计算机系统有限公司",
    "中國工商銀行股份有限公司北京朝阳支行",
    "湖南省长沙市第35中学",
    "*ST华微A",
    "tengxun keji",
    "Hangzhou Hengxin Technology Co., Ltd.",
)


@dataclass(frozen=True, eq=False, repr=False)
class Encoder:
    """Made by `load_encoder`, or found at `Index.encoder`."""

    # The id of the model, which names the vector space.
    id: str
    encoding: Encoding

    @classmethod
    def of(cls, model: Model) -> "Encoder":
        tables = model.tables
        return cls(model.id, make_encoding(tables.lexicon, tables.alphabet, tables.statistics, tables.weighting))

    def __repr__(self) -> str:
        return f"<alphaembed.Encoder {self.id}>"

    def encode(self, names: Column, *, dtype: Dtype = "float32", threads: int | None = None) -> NDArray[Any]:
        """(names, 256) unit vectors, to compare by inner product. As int8 their length is 320."""
        check_dtype(dtype)
        texts = as_texts(names)
        vectors = np.empty((len(texts), DIMENSIONS), dtype)

        def fill(rows: slice) -> None:
            exact = vectors[rows] if dtype == "float32" else np.empty(vectors[rows].shape, np.float32)
            encode(self.encoding, tokenise(texts[rows], self.encoding.basis.lexicon), exact)
            if dtype != "float32":
                vectors[rows] = np.rint(exact * INT8_SCALE).clip(-127, 127) if dtype == "int8" else exact

        parallel(fill, spans(len(texts), _NAMES_PER_TASK), threads)
        return vectors

    def save(self, path: str | PathLike[str]) -> None:
        """A zip archive of .npy files. It holds no names."""
        probes = dict(zip(PROBES, self.encode(PROBES).tolist(), strict=True))
        about = {"format": FORMAT, "version": VERSION, "model": self.id, "probes": probes}
        with replacing(Path(path)) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_ABOUT, json.dumps(about))
            for name, array in by_file(self.encoding).items():
                with archive.open(name, "w") as member:
                    np.save(member, array)


def check_dtype(dtype: object) -> None:
    if dtype not in get_args(Dtype):
        raise InputError(f"dtype must be 'float32', 'float16' or 'int8', not {dtype!r}")


def load_encoder(path: str | PathLike[str]) -> Encoder:
    """Open a .encoder file that `export` wrote. Damage raises `InputError`."""
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder, not an encoder file")
    content = Path(path).read_bytes()
    damaged = InputError(f"{path} is damaged or not an alphaembed encoder")
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        about = json.loads(archive.read(_ABOUT))
        readable = (about["format"], about["version"]) == (FORMAT, VERSION)
        # Reading a member whole checks its CRC. Kernels check no bounds, so that comes first.
        encoding = read_arrays(Encoding, lambda file: np.load(io.BytesIO(archive.read(file)))) if readable else None
    except Exception as error:  # a damaged archive can raise almost anything
        raise damaged from error
    if encoding:
        encoder = Encoder(about["model"], encoding)
        if np.allclose(encoder.encode(about["probes"].keys()), list(about["probes"].values()), atol=1e-4):
            return encoder
    raise InputError(f"{path} is from a release that encodes differently: use that one, or export everything again")
