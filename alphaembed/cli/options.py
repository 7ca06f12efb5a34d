"""Arguments and options that several commands share, and the rule that an option is given once."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option
from typer.core import TyperGroup, TyperOption

from alphaembed.errors import MAX_K, InputError
from alphaembed.messages import Problem

Model = Annotated[Path, Argument(metavar="MODEL", help="A model folder.")]
ModelOrNames = Annotated[Path, Argument(metavar="MODEL", help="A model folder, or a file of names to build from now.")]
Names = Annotated[
    Path, Argument(metavar="NAMES", help="A txt, CSV, TSV, Excel, Parquet or JSON Lines file; - for stdin.")
]
Pairs = Annotated[
    list[Path],
    Argument(metavar="PAIRS...", help="Results with decisions, or tables of queries and the right name or id."),
]
Output = Annotated[Path, Option("--output", "-o", help="Where to write; the extension chooses the format.")]
Column = Annotated[str | None, Option(help="The column of names, if it is not obvious.")]
AnswerColumn = Annotated[str | None, Option(help="The column of right answers, if it is not obvious.")]
IdColumn = Annotated[str | None, Option(help="The column of ids. Without it, a record's id is its row number.")]
KeyColumn = Annotated[
    str | None, Option(help="A column such as 统一社会信用代码: equal keys match, different keys veto.")
]
AliasColumns = Annotated[
    list[str] | None, Option("--alias-column", help="A column of other or former names, split at ; or |.")
]
PlaceColumns = Annotated[
    list[str] | None, Option("--place-column", help="A column of provinces, cities or addresses; may be repeated.")
]
KeepColumns = Annotated[
    list[str] | None, Option("--keep-column", help="A column for matches to carry as match_<header>; may be repeated.")
]
Decisions = Annotated[
    list[Path] | None,
    Option("--decisions", help="An earlier output whose `decision` cells were filled in; may be repeated."),
]
Encoding = Annotated[str | None, Option(help="The text encoding, such as gb18030, if it is not detected.")]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook.")]
Threads = Annotated[int | None, Option(min=1, max=1024, help="Default: every core.")]
Seed = Annotated[int, Option(help="With --threads 1, the same seed gives the same bits.")]
K = Annotated[int, Option("-k", help=f"How many results, up to {MAX_K:,}.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Explain = Annotated[bool, Option("--explain", help="Say how each name differs from the query.")]


class SingleValueOptions(TyperGroup):
    """Commands that refuse an option that takes one value and is given twice. The parser would keep only the last."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, arguments = super().resolve_command(ctx, args)
        if command:
            # Any other mistake in the arguments is left for the real parse to report.
            parser = command.make_parser(Context(command, parent=ctx, resilient_parsing=True))
            _, _, given = parser.parse_args(list(arguments))
            for option, count in Counter(given).items():
                if count > 1 and isinstance(option, TyperOption) and _holds_one_value(option):
                    spellings = "/".join([*option.opts, *option.secondary_opts])
                    raise InputError(Problem.OPTION_REPEATED(option=spellings, count=count))
        return name, command, arguments


def _holds_one_value(option: TyperOption) -> bool:
    """A plain flag loses nothing by being repeated, but one with an opposite, as in --keep/--drop, does."""
    return bool(option.secondary_opts) if option.is_flag else not option.multiple
