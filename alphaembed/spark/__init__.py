"""Train, encode and match on Spark. Executors run the library's own functions over Arrow batches."""

from alphaembed.errors import require

require("pyspark", "spark")

from alphaembed.spark.jobs import encode, match, train  # noqa: E402

__all__ = ["encode", "match", "train"]
