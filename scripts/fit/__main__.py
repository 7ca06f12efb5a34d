"""Fit all the shipped weights from the data folder: the prefilter's, the ranker's and the encoder's.

    uv run --locked --group fit python -m scripts.fit DATA

The same code and data give the same bytes, on any number of cores of one kind of processor.
"""

import os
import subprocess
import sys

from scripts.measuring import parser

data = parser(__doc__).parse_args().data
# A matrix product that is split among threads may be rounded differently, and NumPy reads this only as it loads.
environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
for fit in ("scripts.fit.ranker", "scripts.fit.encoder"):
    subprocess.run([sys.executable, "-m", fit, data.folder], env=environment, check=True)
