"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import gc
import logging
import os
import sys

import typer

from alphaembed.cli import lookups, models, vectors
from alphaembed.cli.options import Commands
from alphaembed.progress import log

app = typer.Typer(
    help="""Find Chinese company names that were mistyped or misremembered.

\b
  alphaembed build companies.xlsx -o model
  alphaembed search model 腾迅科技集团股份有限责任公司
  alphaembed match model suppliers.csv -o matched.xlsx""",
    cls=Commands,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (models.app, lookups.app, vectors.app):
    app.add_typer(commands)


def main() -> None:
    gc.set_threshold(200_000)  # importing, compiling and matching make millions of objects and little garbage
    for logger in (log, logging.getLogger("graphs")):
        logger.addHandler(logging.StreamHandler())
        logger.setLevel(logging.INFO)
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="alphaembed")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(f"error: {error.strerror or error}" + (f": {error.filename}" if error.filename else ""))
    except (ValueError, MemoryError) as error:
        sys.exit(f"error: {' '.join(str(error).split()) or 'out of memory'}")
    finally:
        gc.freeze()  # spares the interpreter a last sweep through all of numba
