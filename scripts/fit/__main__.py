"""Fit all the shipped weights from the data folder: the encoder's, and then the prefilter's and the ranker's.

    uv run --locked --group fit python -m scripts.fit DATA

The encoder's hard negatives come from a search with the weights that it replaces, so each run moves them a little.
"""

import os
import subprocess
import sys

from scripts.measuring import parser

data = parser(__doc__).parse_args().data
# A matrix product that is split among threads may be rounded differently, and NumPy reads this only as it loads.
environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
for fit in ("scripts.fit.encoder", "scripts.fit.ranker"):
    subprocess.run([sys.executable, "-m", fit, data.folder], env=environment, check=True)
