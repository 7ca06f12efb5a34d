"""What the ranker's weights were fitted from, which is kept in a JSON file beside them.

Weights go stale unnoticed when a feature comes to measure something else under the same name. So the file holds a
checksum of each feature over some invented pairs. The checksums are sums and not hashes, so that rounding cannot
change them by much.
"""

import hashlib
import json
import zlib
from itertools import combinations
from pathlib import Path

import numpy as np

import alphaembed
from alphaembed.embedding.model import Model
from alphaembed.matching.examples import collect
from alphaembed.scoring.features import COLUMNS
from scripts.measuring import with_vectors

# Features are rounded to half precision, and another processor may round one the other way.
TOLERANCE = 0.02

_TRADES = ("科技", "软件", "贸易", "食品", "物流", "机械")
# A query and a listed name. Between them, the pairs give every feature a value.
PAIRS = [
    ("杭州蓝石科技集团有限责任公司", "杭州澜石科技有限公司"),
    ("杭州澜右软件有限公司", "杭州澜石软件有限公司"),
    ("杭州南石软件有限公司", "杭州澜石软件有限公司"),
    ("杭州青砚科技有限公司", "杭州澜石科技有限公司"),
    ("苏州青饭贸易有限公司", "苏州青砚贸易有限公司"),
    ("苏州亲砚食品有限公司", "苏州青砚食品有限公司"),
    ("成都鹿涧乾货有限公司", "成都鹿涧干货有限公司"),
    *((f"苏州青砚{typed}有限公司", f"苏州青砚{listed}有限公司") for typed, listed in combinations(_TRADES, 2)),
    ("苏州青砚有限公司", "苏州青砚贸易有限公司"),
    ("苏州青砚贸易有限公司", "苏州青砚有限公司"),
    ("杭州澜石科技有限公司", "杭州澜岫科技有限公司"),
    ("岫岚", "宁波岫岚精密机械股份有限公司"),
    ("岫岚机", "宁波岫岚精密机械股份有限公司"),
    ("*ST岫岚", "宁波岫岚精密机械股份有限公司"),
    ("岚岫精密机械（宁波）有限公司", "宁波岫岚精密机械股份有限公司"),
    ("浙江省宁波市岫岚机械精密公司", "宁波岫岚精密机械股份有限公司"),
    ("宁波岫岚精密机械股份有限公司北", "宁波岫岚精密机械股份有限公司北仑分公司"),
    ("宁波岫岚精密机械股份有限公司", "宁波岫岚精密机械股份有限公司北仑分公司"),
    ("襄樊市泊汀化工厂", "襄阳市泊汀化工有限公司"),
    ("泊汀化工", "新疆北方泊汀化工有限公司"),
    ("樾珩农商行青江路支行", "樾珩农村商业银行股份有限公司青江东路支行"),
    ("樾珩银行城西支行", "樾珩银行股份有限公司城东支行"),
    ("樾珩银行杭州分行", "樾珩银行股份有限公司杭州西湖支行"),
    ("绍兴38中", "绍兴市第三十八中学"),
    ("绍兴市第十八小学", "绍兴市第三十八中学"),
    ("台州市芷蔚医院", "泰州市芷蔚医院"),
    ("芷蔚大学", "芷蔚大学附属第二医院"),
    ("芷蔚大学图书馆", "芷蔚大学附属第二医院"),
    ("lanshi keji", "杭州澜石科技有限公司"),
    ("lansi ruanjian", "杭州澜石软件有限公司"),
    ("szqymy", "苏州青砚贸易有限公司"),
    ("Ningbo Xiulan Precision Machinery Co., Ltd.", "宁波岫岚精密机械股份有限公司"),
    ("Shulane Machinery Inc.", "宁波岫岚精密机械股份有限公司"),
    ("Wing Cheung Academy of Physical Sciences, Huizhou", "永祥理化科学院"),
    ("成都鹿涧食品有限公司", "Chengdu Lujian Food Co., Ltd."),
    ("Chengdu Lujiang Foods Limited", "Chengdu Lujian Food Co., Ltd."),
    ("Ashgate Growht Partners 3 LP", "Ashgate Growth Partners II LP"),
]
# The features that count what a list says need names that differ in one word, more than once.
_BACKGROUND = [
    f"{place}{brand}{trade}有限公司"
    for place in ("杭州", "苏州", "成都")
    for brand in ("澜石", "澜岫", "青砚")
    for trade in ("", *_TRADES)
]


def record_path(weights: Path) -> Path:
    return weights.with_suffix(".json")


def write_record(weights: Path, settings: dict[str, object]) -> None:
    record = settings | {"feature_checksums": feature_checksums()}
    record_path(weights).write_text(json.dumps(record, indent=1) + "\n", "utf-8")


def changed_features(weights: Path) -> list[str]:
    """The features that are new or gone since these weights were fitted, or that give other values."""
    fitted = json.loads(record_path(weights).read_text("utf-8"))["feature_checksums"]
    current = feature_checksums()
    return [
        name
        for name in sorted({*fitted, *current})
        if name not in fitted or name not in current or abs(fitted[name] - current[name]) > TOLERANCE
    ]


def feature_checksums() -> dict[str, float]:
    """For each feature, a weighted sum of its values over its columns and the pairs."""
    model, sums = _model(), dict.fromkeys((column.split(".")[0] for column in COLUMNS), 0.0)
    for query, name in PAIRS:
        index = alphaembed.Index(model)
        index.add([name])
        values = collect(model, index.listing, [query], [name]).features[0, 0].tolist()
        for column, value in zip(COLUMNS, values, strict=True):
            # Each value has a weight of its own, from 1 to 2, so that moving it to another column or pair shows.
            sums[column.split(".")[0]] += value * (1 + zlib.crc32(f"{query} {column}".encode()) / 2**32)
    return {name: round(total, 3) for name, total in sums.items()}


def _model() -> Model:
    """Its vectors are hashes of the labels, because trained ones differ between processors by more than rounding."""
    names = sorted({*_BACKGROUND, *(name for _, name in PAIRS)})
    trained = alphaembed.build(names, threads=1)
    size = trained.model.tables.nodes.vectors.shape[1]
    vectors = [_vector_for(label, size) for label in trained.words.graph.labels]
    return with_vectors(trained, names, np.array(vectors, np.float32)).model


def _vector_for(label: str, size: int) -> np.ndarray:
    return np.frombuffer(hashlib.shake_128(label.encode()).digest(size), np.int8) / 128
