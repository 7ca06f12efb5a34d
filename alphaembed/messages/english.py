"""Every code, with its wording in English.

Files of results hold these words and are read back by later runs, so a `Reason` must keep its wording.
"""

from collections.abc import Sequence
from enum import unique

from alphaembed.messages.message import Code, Message


@unique
class Reason(Code):
    """What, beyond the spelling, led to a verdict."""

    BOTH = "{first}; {second}"

    # The cell.
    SET_ASIDE = "set aside: {notes}"
    CELL_TOO_LONG = "the cell is too long to be a name"
    CELL_NAMES_SEVERAL = "the cell names several records"
    NOT_IN_LISTED_NAME = "not in the listed name: {text}"
    ONLY_IN_LISTED_NAME = "only in the listed name: {text}"
    MARKS_DIFFER = "the names differ in a sign or an accent"
    THESE_MARKS_DIFFER = "the names differ in a sign or an accent: {marks}"

    # The list.
    SEVERAL_FIT = "several records fit"
    NAMESAKES_BY_KEY = "this name is listed under several keys"
    NAMESAKES_BY_PLACE = "this name is listed in several places"
    NAMESAKES_BY_ID = "this name is listed under several ids"
    NAMESAKES_BY_KEPT_CELLS = "this name is listed with different kept cells"

    # The key.
    SAME_KEY = "same key"
    SAME_KEY_OTHER_NAME = "same key, but the names differ"
    KEY_AND_NAME_DISAGREE = "the names differ: the key is that of {name}, but the name is that of another record"
    OTHER_KEY = "another key: {key}"
    BEST_HAS_OTHER_KEY = "{name} has another key"
    KEY_MASKED = "the key is masked, so the name decides"
    KEY_MISTYPED = "the key fails its check, so the name decides"

    # The place.
    PLACE_DECIDES = "the place decides"
    LISTED_ELSEWHERE = "listed in another place"

    # A person's decision.
    DECIDED = "decided"
    DECIDED_IN = DECIDED + " in {where}"
    REOPENED = "its decision cannot be followed"
    REOPENED_BECAUSE = REOPENED + ": {cause}"
    REVISED = "{reason} (revision {revision})"

    # Why a decision cannot be followed.
    NOT_DECIDED_AGAIN = "it has not been made again"
    DECIDED_FOR_OTHER_ROW = "it was made for another spelling, key or place"
    DEPENDS_ON_UNREAD_COLUMN = "it may depend on a key or place that this run does not read"
    REFUSED_ANOTHER_RECORD = "it was a no, and perhaps not to this record"
    DECISIONS_CONTRADICT = "the decisions contradict each other"
    CONTRADICTS = "contradicts {others}"
    LIST_CHANGED = "the list has changed"
    ROW_IS_BLANK = "the row has no name or key to know it by"
    NO_CANDIDATE = "there is no candidate to say yes to"
    ID_OR_YES = "1 could be an id, or mean yes: write it out"
    ID_OR_NO = "0 could be an id, or mean no: write it out"
    NOT_UNDERSTOOD = "{cell} is not yes, no, or an id or name in the model"
    COULD_BE_SEVERAL = "{cell} could be several records: write it as name [id]"
    IDS_CHANGED = "the model's ids have changed, so {cell} is unclear: write the name"
    BARE_ROW_NUMBER = "row numbers change with a rebuild, so {cell} is unclear: write the name"
    RECORD_GONE = "{record} is not in the model"
    RECORD_CHANGED = "{record} has changed, and may be another record"
    NAMESAKES_RENUMBERED = "{record} has namesakes, and their row numbers may have changed"

    # Why `dedupe` lists a pair for review.
    NAME_HAS_SEVERAL_KEYS = "no key, and several keys have this name"
    SAME_NAME_OTHER_PLACE = "the same name in another place"
    CELL_HAS_BOTH_NAMES = "one cell has both names"
    ONLY_IN_ONE_NAME = "only in one name: {text}"

    # Why a decision on a pair cannot be followed.
    PAIR_NOT_IN_LIST = "{name} is not in the list, with that key and place"
    NEITHER_YES_NOR_NO = "the decision is neither yes nor no"
    SIDES_OVERLAP = "nothing tells which rows this is about, so they all stay apart"
    YES_CONTRADICTED = "this yes is not followed, as it contradicts {cause}"


@unique
class Problem(Code):
    """Why a file, name or setting cannot be used. An `InputError` carries one."""

    # Settings.
    K_OUT_OF_RANGE = "k must be between 1 and {limit:,}, not {k:,}"
    EXTRA_MISSING = "this needs {module}: install alphaembed with its '{extra}' extra"
    NAME_TOO_LONG = "a name may have at most {limit} characters, not {length:,}"
    CONFIDENCE_OUT_OF_RANGE = "the minimum confidence must be between 0 and 1, not {confidence}"
    UNKNOWN_WALK = "walk must be 'bfs', 'dfs' or 'metapath', not {walk!r}"
    UNKNOWN_DTYPE = "dtype must be 'float32', 'float16' or 'int8', not {dtype!r}"

    # Decisions.
    NO_DECISION_COLUMN = "{source} has no `decision` column: give a file of results that was reviewed"
    NOT_A_PAIR_REVIEW = "{source} is not a review of pairs: it needs the columns name, other and decision"

    # Any file that is read.
    IN_FILE = "{source}: {problem}"
    TOO_MANY_BYTES = "the contents pass the limit of {mebibytes:,.5g} MiB; split the file"
    NO_ROWS = "the table has no rows"
    CANNOT_READ = "cannot read {source}: {cause}"
    FILE_DAMAGED = "{source} is damaged or not a table: {cause}"
    UNKNOWN_FILE_TYPE = "cannot read {suffix} files; use .txt, .csv, .tsv, .xlsx, .xls, .parquet or .jsonl"
    FILE_EMPTY = "the file is empty"
    NO_COLUMNS = "the table has no columns"
    TOO_MANY_ROWS = "the table passes the limit of {limit:,} rows"
    TOO_MANY_COLUMNS = "the table passes the limit of {limit:,} columns"
    TOO_MANY_CELLS = "the table passes the limit of {limit:,} cells"
    CELL_TOO_LONG = "a cell of row {row} passes the limit of {limit:,} characters"

    # Requests to the server.
    INVALID_REQUEST = "{field}: {cause}"
    FOREIGN_HOST = "the Host header must name a loopback address"
    REQUEST_TOO_LARGE = "a request body may have at most {limit:,} bytes"
    SERVER_BUSY = "the server is busy with {requests} large requests; try again shortly"
    TOO_MANY_REVIEWS = "add at most {limit} earlier files"
    RESULTS_OF_OTHER_TABLE = "these results do not belong to this table; match it again"

    # Text files.
    UNKNOWN_ENCODING = "--encoding {encoding} is not a known encoding; try utf-8, gb18030 or big5"
    LINE_NOT_IN_ENCODING = "line {line} is not valid {encoding}; repair it, or name the file's encoding with --encoding"
    NOT_TEXT = "it cannot be read as text ({cause}); name its encoding with --encoding"
    LINE_TOO_LONG = "line {line} passes the limit of {limit:,} characters"
    LINE_NOT_CSV = "line {line} is not CSV: {cause}"
    LINE_NOT_JSON = "line {line} is not a JSON object; JSON Lines has one whole object a line"
    ROWS_NEARLY_EMPTY = "the header has {columns:,} columns, and the rows have hardly any of them"

    # Workbooks.
    SHEET_OF_NO_WORKBOOK = "--sheet applies only to Excel workbooks"
    UNREADABLE_WORKBOOK = "this is not an Excel workbook that can be read; open it in Excel and save it as .xlsx"
    ZIP_IS_NO_WORKBOOK = "this is not an Excel workbook; unzip it, or save it as .xlsx"
    MARKUP_HAS_NO_TABLE = "this is not an Excel workbook, and has no HTML table; save it as .xlsx"
    WORKBOOK_HAS_PASSWORD = "the workbook has a password; save a copy without one"
    WORKBOOK_DAMAGED = "the workbook is damaged at {member}"
    FORMATS_DAMAGED = "the workbook's formats are damaged ({cause}); save it as .xlsx"
    SHEET_LOST = "the workbook is damaged: the sheet {sheet!r} is missing"
    NO_SUCH_SHEET = "there is no sheet {sheet!r}; the sheets are {sheets}"
    UNCLEAR_SHEET = "several sheets hold data ({sheets}); choose one with --sheet"
    SHEET_EMPTY = "the sheet {sheet!r} is empty"
    ALL_SHEETS_EMPTY = "every visible sheet is empty"
    STRAY_CELLS = "a few cells reach to row {rows:,} and column {columns:,}; delete the stray ones"
    STRAY_CELLS_IN_SHEET = (
        "the {cells:,} cell(s) of the sheet {sheet!r} reach to row {rows:,} and column {columns:,}; "
        "delete the stray ones (Ctrl+End finds the last)"
    )

    # Edge lists.
    NO_EDGES = "there are no edges"
    BAD_EDGE = "line {line}: expected two nodes and an optional weight"
    BAD_EDGE_ATTRIBUTES = "cannot read the attributes {attributes:.60}"
    UNCLEAR_EDGE_HEADER = (
        "line {line} could be a header, as it alone touches no other edge; start with the line source,target"
    )
    UNCLEAR_EDGE_COLUMNS = "cannot tell what the columns {headers:.200} are; head them source, target and weight"

    # The columns of a table or data frame.
    NO_SUCH_COLUMN = "{source} has no column {header!r}; its columns are {headers}"
    SEVERAL_SUCH_COLUMNS = "{source} has more than one column {header!r}; its columns are {headers}"
    NO_NAME_COLUMN = (
        "{source} has no column of names, only {headers}; if one of those holds them, give it with --column"
    )
    UNCLEAR_NAME_COLUMN = "cannot tell which column of {source} holds the names; choose one of {headers} with --column"
    REPEATED_HEADER = "a data frame has {count} columns named {header!r}; rename or drop all but one"
    NOT_A_FRAME = "{argument} must be a pandas, polars or Arrow table in memory, not {type}"

    # Writing.
    IS_A_FOLDER = "{path} is a folder, not a file"
    UNKNOWN_TABLE_OUTPUT = "cannot write {path}: end its name in {extensions} (the last four may add .gz)"
    WOULD_OVERWRITE_INPUT = "writing {path} would overwrite the input {source}; choose another output"
    LINE_BREAK_IN_TEXT = "a cell holds a line break, which a .txt cannot keep; write .csv"
    TOO_LARGE_FOR_EXCEL = (
        "an xlsx sheet holds at most {row_limit:,} rows and {column_limit:,} columns, not {rows:,} and {columns:,}; "
        "write .csv or .parquet"
    )
    CELL_TOO_LONG_FOR_EXCEL = "row {row} has a cell over the xlsx limit of {limit:,} characters; write .csv or .parquet"

    # Command-line options.
    OPTION_REPEATED = "{option} is given {count} times, but takes one value; give it once"
    WEIGHT_REPEATED = "--weight is given twice for one kind"
    BAD_WEIGHT = "--weight takes KIND=X, with X from 0 to 1e6 and KIND in {kinds}"
    REVIEW_IS_OUTPUT = "--review and --output must be different files"
    MODEL_HAS_NO_KEYS = "{model} has no keys to compare: build it with --key-column"

    # Names and the columns that go with them.
    QUERY_UNUSABLE = "the query {query!r} has no letter, digit or character"
    UNKNOWN_NODE_KIND = "kind must be one of {kinds}, not {kind!r}"
    WORD_UNUSABLE = "{word!r} has no letter, digit or character"
    SINGLE_TEXT = "expected a list or column of texts, not a single text"
    TABLE_FOR_COLUMN = "expected one column, not a table: choose one of {headers}"
    NOT_TEXTS = "expected texts, not {type} values"
    LENGTHS_DIFFER = "there are {names:,} names but {count:,} {what}"
    KEEP_WITHOUT_HEADERS = "`keep` takes columns by header: a dict or a data frame"
    NO_NAMES_TO_BUILD = "there are no names to build from"
    TOO_MANY_NAMES = "one machine indexes at most {limit:,} distinct names: use alphaembed.spark"

    # Adding and removing records.
    ID_TAKEN = "id {id} is already in the model: remove it first, or give the new names other ids"
    UNKNOWN_ID = "id {id!r} is not in the model"
    NOT_AN_ID = "{text!r} is not an id in the model"
    NOT_A_NAME = "{text!r} is not a name in the model"
    NEITHER_ID_NOR_NAME = "{text!r} is neither an id nor a name in the model"
    BOTH_ID_AND_NAME = "{text!r} is both a name in the model and the id of {name}: say which with --by name or --by id"

    # Saved models and encoders.
    MODEL_MISSING = "{path} is not an alphaembed model: it does not exist"
    MANIFEST_MISSING = "{path} is not an alphaembed model: it has no {manifest}"
    MANIFEST_NOT_JSON = "{path} is damaged or not an alphaembed model: {manifest} is not valid JSON"
    MANIFEST_FOREIGN = "{path} is damaged or not an alphaembed model: its {manifest} belongs to something else"
    MODEL_TOO_NEW = "{path} has format version {version}, newer than {supported}: upgrade alphaembed"
    MODEL_DAMAGED = "{path} is damaged ({cause}): restore it or build it again"
    WOULD_REPLACE_OTHER_FILES = "{path} exists and is not an alphaembed model, so it will not be replaced"
    MODEL_CHANGED = "{path} changed since it was loaded; use alphaembed.update(path) to edit it safely"
    ENCODER_IS_A_FOLDER = "{path} is a folder, not an encoder file"
    ENCODER_DAMAGED = "{path} is damaged or not an alphaembed encoder"
    ENCODER_OF_OTHER_RELEASE = (
        "{path} is from a release that encodes differently: use that one, or export everything again"
    )

    # Evaluating and tuning.
    UNCLEAR_ANSWER_COLUMN = (
        "cannot tell which column of {source} holds the answers; choose one of {headers} with --answer-column"
    )
    NO_PAIRS = "there are no pairs to evaluate"
    TOO_FEW_PAIRS = "tuning needs at least {minimum} different pairs that have an answer"
    NO_ANSWER_AMONG_CANDIDATES = (
        "no answer is among its query's inexact candidates: are the answers names or ids in the model?"
    )

    # Joining, here and in Spark.
    FRAME_LACKS_COLUMN = "there is no column {header!r}; the columns are {headers}"
    COLUMN_NOT_TEXTS = "expected texts in the column {header!r}, not {type} values"
    INDEX_HAS_OWN_COLUMNS = "an index has its own names, ids, keys and places: leave out the right_ arguments"
    RIGHT_HAS_NO_KEYS = "the right side has no keys to compare: give right_key, or build the index with keys"
    LIST_HAS_NO_KEYS = "the list has no keys to compare: give key_column too"
    NO_NAMES_TO_TRAIN = "there are no names to train on"
    TOO_FEW_SHARDS = "shards must be at least 1, not {shards}"

    # Exporting and plotting.
    UNKNOWN_EXPORT_OUTPUT = "cannot write {path}: end its name in {extensions}"
    DTYPE_DOES_NOT_APPLY = "a dtype applies only to {extensions}, not to {path}"
    UNKNOWN_PLOT_OUTPUT = "cannot draw {path}: end its name in .png, .svg or .pdf"
    NO_CHINESE_FONT = "no installed font has Chinese characters: install one, such as Noto Sans CJK"

    # Training word and node vectors.
    SETTING_OUT_OF_RANGE = "{setting} must be between {low} and {high:,}, not {value}"
    NO_OBJECTIVE = "nothing to train: turn on hierarchical softmax or set negative above 0"
    BAD_RATES = "alpha must be above 0, and min_alpha and sample 0 or more"
    UNKNOWN_TOKENISER = "the tokeniser must be 'whitespace', 'characters', 'jieba' or a function, not {tokeniser!r}"
    STARTING_SIZE_DIFFERS = "the starting vectors have size {starting_size}, not {size}"
    NOT_A_SENTENCE = "a sentence must be a line of text or a list of words, not {sentence:.40}"
    SENTENCE_NOT_FLAT = "a sentence must be a flat list of words, each of them text"
    WORD_NOT_TEXT = "a word must be text, not {word:.40}"
    NO_FREQUENT_WORD = "no word occurs {min_count} times or more: lower the minimum count, or check the tokeniser"
    NO_COUNTED_WORDS = "training needs at least one word, and a positive count for each"
    BAD_BATCH = "a batch has a word id without a count, or sentence starts outside its tokens"
    TRAINING_DIVERGED = "training diverged in epoch {epoch}: lower alpha (it is {alpha})"
    NO_WALK_CAN_START = "no walk can start in this graph"
    NODES_SHARE_KEY = "{path}: the nodes {node!r} and {other!r} would share one key"

    # Using word and node vectors.
    KEYS_AND_VECTORS_DIFFER = "there are {keys:,} keys for vectors of shape {shape}"
    KEY_HAS_SPACE = "a word2vec file cannot hold an empty key or one with a space, such as {key!r}"
    NOT_WORD2VEC_TEXT = "{path} is cut short or not a word2vec text file (binary ones end in .bin)"
    NOT_WORD2VEC_BINARY = "{path} is cut short or not a word2vec binary file (binary ones end in .bin)"
    TOO_FEW_KNOWN_PAIRS = "fewer than two pairs have both words in the vocabulary"
    NO_KNOWN_ANALOGY = "no question has all four words in the vocabulary"
    NO_KNOWN_QUERY = "no query is in the vocabulary"


@unique
class Notice(Code):
    """A warning: the work goes on, but the user should know."""

    # Decisions.
    DECISION_NOT_FOLLOWED = "{where}: {cause}"
    DECISIONS_LACK_COLUMN = "{source} has no column {header!r}, so it decides only rows where that is blank"

    # The server.
    NO_LOGIN = "Anyone who can reach {host} can search this list: there is no login"
    STILL_SERVING = "Still serving the previous model: {cause}"

    # How a file is read.
    NO_HEADER = "{source} has no header that is recognised; its first row is read as data"
    TITLES_SKIPPED = "{source}: skipped {rows} title row(s) above the header"
    READ_AS_HEADER = "{source}: {cell!r:.40} is read as the header"
    OTHER_SHEETS_UNREAD = "{source}: reading the sheet {sheet} and not {others}; --sheet chooses another"

    # Some rows of a file. `IN_ROWS` says which, and the others say what is the matter with them.
    IN_ROWS = "{source}, {rows}: {trouble}"
    NAME_EMPTY = "{header!r} is empty; the row is kept"
    LOOKS_LIKE_TOTAL = "this looks like a total; kept as it is"
    HEADER_REPEATED = "the header is repeated, and skipped"
    FEWER_CELLS = "fewer cells than the header; the last columns are left empty"
    MORE_CELLS = "more cells than the header, which may be shifted; the surplus is in a last column"
    MORE_CELLS_THAN_ONE = "more cells than the header, which may be shifted; the whole line is the cell"
    STRAY_QUOTE = "a stray quote is kept as text"
    QUOTE_SPANS_ROWS = "a quoted cell spans lines that look like rows; check its quotes"
    LINE_NOT_JSON = "not a JSON object; kept in the column unparsed_line"
    FORMULA_UNSAVED = "a formula has no saved value, and is read as empty; open the workbook in Excel and save it"
    DIGITS_LOST = "Excel keeps only 15 digits of a number; store long codes as text"

    # Names and keys.
    NAMES_UNUSABLE = (
        "{count:,} name(s) {outcome}, having no letter, digit or character, or more than {limit} of them: row {rows}"
    )
    KEYS_IGNORED = "{count:,} key(s) ignored, being placeholders or spoilt numbers: {examples}"

    # Adding records.
    REMEMBERED_COLUMN_MISSING = "{source} has no column {headers} ({option}), so the new records go without"
    NO_COLUMN_REMEMBERED = "The model remembers no {option} and none was given, so the new records go without"
    IDS_FROM_ROW_NUMBERS = "Having no ids, the new records get # and a row number, from #{first}"
    COLUMNS_UNREAD = "{source}: not reading {headers}; give an option such as --id-column to read one"

    # Saved models.
    OLD_TUNING_LOST = "{path} was tuned for an earlier scoring, and that cannot carry over: run `alphaembed tune` again"
    TUNING_REPLACED = "The tuning of the old {path} cannot carry over: run `alphaembed tune` again"
    TUNED_AGAIN = "{path} was tuned for another ranker, and is tuned again from its {pairs:,} pairs"
    TUNING_NOT_NEEDED = "{path} was tuned for another ranker; its pairs do not improve this one, and are kept for later"
    TUNING_CARRIED = (
        "{path} was tuned for another ranker and lacks the pairs, so its tuning applies at {percent}% strength; "
        "`alphaembed tune` would do better"
    )
    UNTIL_UPGRADE = "{notice} (`alphaembed upgrade` saves this)"
    TUNING_UNCHECKED = "{path} was tuned for another ranker, and has no names to check that on, so it scores untuned"
    STATISTICS_LEARNT_AGAIN = (
        "{path} has its statistics learnt again from its names, and a new id: export its vectors again"
    )
    PARSED_OTHERWISE = "{path} has a new id, as this release parses some names otherwise: export its vectors again"


@unique
class Phrase(Code):
    """A part of other messages."""

    AND = "{first} and {second}"
    ROW_OF = "{source}, row {row}"
    DECISION_NUMBER = "decision {number}"
    BLANK_NAME = "a blank name"
    DIFFERENT_KEYS = "the rows' different keys"
    THE_TABLE = "the table"
    COLUMN_OF = "{source}, column {column!r}"
    ROW = "row {numbers}"
    ROWS = "rows {numbers}"
    LINE = "line {numbers}"
    LINES = "lines {numbers}"
    AND_MORE = "{listed} and {count:,} more"
    FILE_MISSING = "{path} is missing"
    LEFT_OUT = "left out"
    LEFT_UNMATCHED = "left unmatched"
    LEFT_UNGROUPED = "left ungrouped"


# The page's English, where a wording speaks of the model or of a command-line option, which its users never see.
ON_THE_PAGE: dict[Code, str] = {
    Reason.NOT_UNDERSTOOD: "{cell} is not yes, no, or an id or name in the list",
    Reason.RECORD_GONE: "{record} is no longer in the list",
    Problem.REQUEST_TOO_LARGE: (
        "the files together pass the limit of {limit:,} bytes; remove some earlier ones, or split this table"
    ),
    Problem.FILE_DAMAGED: "{source} is damaged or not a table; open it in Excel and save it as .xlsx",
    Problem.UNKNOWN_FILE_TYPE: "{suffix} files cannot be read; use a workbook or a CSV file",
    Problem.LINE_NOT_IN_ENCODING: "line {line} cannot be read; open the file in Excel and save it as .xlsx",
    Problem.LINE_NOT_CSV: "line {line} cannot be read; open the file in Excel and save it as .xlsx",
    Problem.SHEET_OF_NO_WORKBOOK: "only an Excel workbook has sheets",
    Problem.UNCLEAR_SHEET: "several sheets hold data ({sheets}); choose one",
    Problem.NO_NAME_COLUMN: "{source} has no column of names, only {headers}; if one of those holds them, choose it",
    Problem.UNCLEAR_NAME_COLUMN: "cannot tell which column of {source} holds the names; choose one of {headers}",
    Problem.TOO_LARGE_FOR_EXCEL: (
        "Excel holds at most {row_limit:,} rows and {column_limit:,} columns; download the CSV"
    ),
    Problem.CELL_TOO_LONG_FOR_EXCEL: (
        "Row {row} has a cell over Excel's limit of {limit:,} characters; download the CSV"
    ),
    Notice.OTHER_SHEETS_UNREAD: "{source}: reading the sheet {sheet} and not {others}",
}


def joined(first: str, second: str) -> str:
    """Two reasons as one. Either may be empty."""
    return Reason.BOTH(first=first, second=second) if first and second else first or second


def separated(reason: str) -> list[str]:
    """The reasons that `joined` made into this one."""
    if isinstance(reason, Message) and reason.code is Reason.BOTH:
        return [*separated(reason.values["first"]), *separated(reason.values["second"])]
    return [reason] if reason else []


def all_of(items: Sequence[str]) -> str:
    """One or more items, with "and" between them."""
    if len(items) == 1:
        return items[0]
    # Halving keeps the nesting shallow, however many items there are.
    middle = len(items) // 2
    return Phrase.AND(first=all_of(items[:middle]), second=all_of(items[middle:]))
