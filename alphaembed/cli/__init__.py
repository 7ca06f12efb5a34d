"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import gc
import logging
import os
import sys

import typer

from alphaembed.cli import evaluation, lookups, models, vectors
from alphaembed.cli.options import SingleValueOptions
from alphaembed.progress import log

# Importing, compiling and matching make millions of objects and little garbage, so collecting often is wasted time.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000

app = typer.Typer(
    help="""Find Chinese company names that were mistyped or misremembered.

\b
  alphaembed build companies.xlsx -o model
  alphaembed search model 腾迅科技集团股份有限责任公司
  alphaembed match model suppliers.csv -o matched.xlsx""",
    cls=SingleValueOptions,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (models.app, evaluation.app, lookups.app, vectors.app):
    app.add_typer(commands)


def main() -> None:
    """The entry point of the process. It sets up the interpreter and the terminal, which the library leaves alone."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    for logger in (log, logging.getLogger("graphs")):
        logger.addHandler(logging.StreamHandler())
        logger.setLevel(logging.INFO)
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        run_command()
    finally:
        gc.freeze()  # This spares the interpreter a last sweep through all of numba as it exits.


def run_command() -> None:
    """Run the command in `sys.argv`, and exit. A failure that the user can mend is one line, with no traceback."""
    try:
        app(prog_name="alphaembed")
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would fail again as it flushed stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        sys.exit(f"error: {error.strerror or error}{where}")
    except (ValueError, MemoryError) as error:
        one_line = " ".join(str(error).split())
        sys.exit(f"error: {one_line or 'out of memory'}")
