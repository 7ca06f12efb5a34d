"""Every code's wording in Chinese.

Only the page shows these. So where the English of a message that can reach the page names a command-line option, the
Chinese says what to do on the page.
"""

from alphaembed.messages.english import Notice, Phrase, Problem, Reason
from alphaembed.messages.message import Code

_REASONS: dict[Code, str] = {
    Reason.BOTH: "{first}；{second}",
    # The cell.
    Reason.SET_ASIDE: "未计入名称的部分：{notes}",
    Reason.CELL_TOO_LONG: "单元格太长，不像是名称",
    Reason.CELL_NAMES_SEVERAL: "单元格里写了不止一家企业",
    Reason.NOT_IN_LISTED_NAME: "名单中的名称没有：{text}",
    Reason.ONLY_IN_LISTED_NAME: "名单中的名称多出：{text}",
    Reason.MARKS_DIFFER: "名称中的符号或声调不同",
    Reason.THESE_MARKS_DIFFER: "名称中的符号或声调不同：{marks}",
    # The list.
    Reason.SEVERAL_FIT: "有几家都符合",
    Reason.NAMESAKES_BY_KEY: "名单中有多家同名企业，代码各不相同",
    Reason.NAMESAKES_BY_PLACE: "名单中有多家同名企业，地区各不相同",
    Reason.NAMESAKES_BY_ID: "名单中有多家同名企业，编号各不相同",
    Reason.NAMESAKES_BY_KEPT_CELLS: "名单中有多条同名记录，其余内容不同",
    # The key.
    Reason.SAME_KEY: "代码相同",
    Reason.SAME_KEY_OTHER_NAME: "代码相同，但名称不同",
    Reason.KEY_AND_NAME_DISAGREE: "名称不同：代码属于{name}，名称却是另一家的",
    Reason.OTHER_KEY: "名单中这一家的代码不同：{key}",
    Reason.BEST_HAS_OTHER_KEY: "{name}的代码与此行不同",
    Reason.KEY_MASKED: "代码不完整，因此只按名称匹配",
    Reason.KEY_MISTYPED: "代码校验不通过，因此只按名称匹配",
    # The place.
    Reason.PLACE_DECIDES: "按地区确定",
    Reason.LISTED_ELSEWHERE: "名单中这一家在别的地区",
    # A person's decision.
    Reason.DECIDED: "已核对",
    Reason.DECIDED_IN: "结论来自 {where}",
    Reason.REOPENED: "以往的结论未能沿用",
    Reason.REOPENED_BECAUSE: "以往的结论未能沿用：{cause}",
    Reason.REVISED: "{reason}（改过 {revision} 次）",
    # Why a decision cannot be followed.
    Reason.NOT_DECIDED_AGAIN: "此行退回后还没有重新核对",
    Reason.DECIDED_FOR_OTHER_ROW: "它针对的是同名的行，但写法、代码或地区不同",
    Reason.DEPENDS_ON_UNREAD_COLUMN: "它可能取决于本次未选用的代码列或地区列",
    Reason.REFUSED_ANOTHER_RECORD: "它是“否”，但未必针对这一家",
    Reason.DECISIONS_CONTRADICT: "几处结论互相矛盾",
    Reason.CONTRADICTS: "与 {others}的结论矛盾",
    Reason.LIST_CHANGED: "名单已有更新",
    Reason.ROW_IS_BLANK: "这一行没有名称或代码",
    Reason.NO_CANDIDATE: "填了“是”，但这一行没有候选",
    Reason.ID_OR_YES: "“1”可能是编号，也可能表示“是”，请写明",
    Reason.ID_OR_NO: "“0”可能是编号，也可能表示“否”，请写明",
    Reason.NOT_UNDERSTOOD: "“{cell}”不是“是”“否”，也不是名单中的编号或名称",
    Reason.COULD_BE_SEVERAL: "“{cell}”对应多条记录，请写成“名称 [编号]”",
    Reason.IDS_CHANGED: "名单的编号已变，无法确定“{cell}”指哪一家，请写名称",
    Reason.BARE_ROW_NUMBER: "名单重建后行号会变，无法确定“{cell}”指哪一家，请写名称",
    Reason.RECORD_GONE: "{record} 已不在名单中",
    Reason.RECORD_CHANGED: "{record} 的内容已变，可能已是另一条记录",
    Reason.NAMESAKES_RENUMBERED: "{record} 有同名记录，且行号可能已变",
    # Why `dedupe` lists a pair for review.
    Reason.NAME_HAS_SEVERAL_KEYS: "没有代码，而这个名称对应多个代码",
    Reason.SAME_NAME_OTHER_PLACE: "名称相同，但地区不同",
    Reason.CELL_HAS_BOTH_NAMES: "有一个单元格同时写了这两个名称",
    Reason.ONLY_IN_ONE_NAME: "只有一个名称含有：{text}",
    # Why a decision on a pair cannot be followed.
    Reason.PAIR_NOT_IN_LIST: "名单中没有代码和地区都相符的“{name}”",
    Reason.NEITHER_YES_NOR_NO: "结论既不是“是”，也不是“否”",
    Reason.SIDES_OVERLAP: "无法确定指的是哪几行，因此都不合并",
    Reason.YES_CONTRADICTED: "这个“是”与{cause}矛盾，未予采用",
}

_PROBLEMS: dict[Code, str] = {
    # Settings.
    Problem.K_OUT_OF_RANGE: "k 须在 1 到 {limit:,} 之间，不能是 {k:,}。",
    Problem.EXTRA_MISSING: "此功能需要 {module}，请安装 alphaembed 的“{extra}”可选组件。",
    Problem.NAME_TOO_LONG: "名称最多 {limit} 个字符，这里有 {length:,} 个。",
    Problem.CONFIDENCE_OUT_OF_RANGE: "最低把握须在 0 到 1 之间，不能是 {confidence}。",
    Problem.UNKNOWN_WALK: "walk 须是 'bfs'、'dfs' 或 'metapath'，不能是 {walk!r}。",
    Problem.UNKNOWN_DTYPE: "dtype 须是 'float32'、'float16' 或 'int8'，不能是 {dtype!r}。",
    # Decisions.
    Problem.NO_DECISION_COLUMN: "{source} 中没有 decision 列，请提供核对过的结果文件。",
    Problem.NOT_A_PAIR_REVIEW: "{source} 不是查重的核对表，须有 name、other 和 decision 三列。",
    # Any file that is read.
    Problem.IN_FILE: "{source}：{problem}",
    Problem.TOO_MANY_BYTES: "内容超过 {mebibytes:,.5g} MB 的上限，请拆分文件。",
    Problem.NO_ROWS: "其中没有数据。",
    Problem.CANNOT_READ: "无法读取 {source}（{cause}）。",
    Problem.FILE_DAMAGED: "{source} 已损坏或不是表格（{cause}），请用 Excel 打开后另存为 .xlsx。",
    Problem.UNKNOWN_FILE_TYPE: "无法读取 {suffix} 文件，请使用 Excel 或 CSV 文件。",
    Problem.FILE_EMPTY: "其中没有数据。",
    Problem.NO_COLUMNS: "其中没有数据。",
    Problem.TOO_MANY_ROWS: "超过 {limit:,} 行的上限，请拆分文件。",
    Problem.TOO_MANY_COLUMNS: "超过 {limit:,} 列的上限，请删去不需要的列。",
    Problem.TOO_MANY_CELLS: "超过 {limit:,} 个单元格的上限，请拆分文件。",
    Problem.CELL_TOO_LONG: "第 {row} 行有单元格超过 {limit:,} 个字符的上限。",
    # Requests to the server.
    Problem.INVALID_REQUEST: "请求中的 {field} 无效（{cause}）。",
    Problem.FOREIGN_HOST: "Host 请求头须是本机回环地址。",
    Problem.REQUEST_TOO_LARGE: "文件加起来超过 {limit:,} 字节的上限，请移除一些以往的文件或拆分此表。",
    Problem.SERVER_BUSY: "服务器正忙于处理 {requests} 个大请求，请稍后重试。",
    Problem.TOO_MANY_REVIEWS: "以往的文件最多 {limit} 个，请移除一些。",
    Problem.RESULTS_OF_OTHER_TABLE: "这些结果不属于这张表，请重新匹配。",
    # Text files.
    Problem.UNKNOWN_ENCODING: "不认识 --encoding {encoding} 这种编码，请试试 utf-8、gb18030 或 big5。",
    Problem.LINE_NOT_IN_ENCODING: "第 {line} 行不是有效的 {encoding} 编码，请用 Excel 打开后另存为 .xlsx。",
    Problem.NOT_TEXT: "无法作为文本读取（{cause}），请用 --encoding 指定编码。",
    Problem.LINE_TOO_LONG: "第 {line} 行超过 {limit:,} 个字符的上限。",
    Problem.LINE_NOT_CSV: "第 {line} 行无法识别（{cause}），请用 Excel 打开后另存为 .xlsx。",
    Problem.LINE_NOT_JSON: "第 {line} 行不是 JSON 对象。JSON Lines 文件的每一行都须是一个完整的对象。",
    Problem.ROWS_NEARLY_EMPTY: "表头有 {columns:,} 列，但各行几乎都是空的。",
    # Workbooks.
    Problem.SHEET_OF_NO_WORKBOOK: "只有 Excel 工作簿才能选择工作表。",
    Problem.UNREADABLE_WORKBOOK: "无法作为工作簿读取，请用 Excel 打开后另存为 .xlsx。",
    Problem.ZIP_IS_NO_WORKBOOK: "这不是 Excel 工作簿，请先解压，或另存为 .xlsx。",
    Problem.MARKUP_HAS_NO_TABLE: "这不是 Excel 工作簿，其中也没有网页表格，请另存为 .xlsx。",
    Problem.WORKBOOK_HAS_PASSWORD: "工作簿设有密码，请另存一份不带密码的。",
    Problem.WORKBOOK_DAMAGED: "工作簿的 {member} 部分已损坏，请用 Excel 打开后另存为 .xlsx。",
    Problem.FORMATS_DAMAGED: "工作簿的单元格格式已损坏（{cause}），请用 Excel 打开后另存为 .xlsx。",
    Problem.SHEET_LOST: "工作簿已损坏，缺少工作表“{sheet}”，请用 Excel 打开后另存为 .xlsx。",
    Problem.NO_SUCH_SHEET: "没有工作表“{sheet}”，现有的是：{sheets}。",
    Problem.UNCLEAR_SHEET: "有几张工作表都有数据（{sheets}），请选择一张。",
    Problem.SHEET_EMPTY: "工作表“{sheet}”中没有数据。",
    Problem.ALL_SHEETS_EMPTY: "其中没有数据。",
    Problem.STRAY_CELLS: "第 {rows:,} 行、第 {columns:,} 列一带有零散的单元格，请删除。",
    Problem.STRAY_CELLS_IN_SHEET: (
        "工作表“{sheet}”只有 {cells:,} 个单元格，却延伸到第 {rows:,} 行、第 {columns:,} 列，"
        "请删除零散的单元格（Ctrl+End 可定位）。"
    ),
    # Edge lists.
    Problem.NO_EDGES: "其中没有边。",
    Problem.BAD_EDGE: "第 {line} 行应为两个节点，后面可跟一个权重。",
    Problem.BAD_EDGE_ATTRIBUTES: "无法读取属性 {attributes:.60}。",
    Problem.UNCLEAR_EDGE_HEADER: "只有第 {line} 行不与其他边相连，可能是表头。请在开头加一行 source,target。",
    Problem.UNCLEAR_EDGE_COLUMNS: "无法确定 {headers:.200} 各列的含义，请用 source、target 和 weight 作表头。",
    # The columns of a table or data frame.
    Problem.NO_SUCH_COLUMN: "{source} 没有“{header}”列，现有的列是 {headers}。",
    Problem.SEVERAL_SUCH_COLUMNS: "{source} 有不止一个“{header}”列，现有的列是 {headers}。",
    Problem.NO_NAME_COLUMN: "{source} 中没有找到名称列，只有 {headers}。如果名称在其中一列，请选择该列。",
    Problem.UNCLEAR_NAME_COLUMN: "无法确定 {source} 的哪一列是名称，请从 {headers} 中选择。",
    Problem.REPEATED_HEADER: "数据表中有 {count} 列都叫“{header}”，请改名，或只保留一列。",
    Problem.NOT_A_FRAME: "{argument} 须是内存中的 pandas、polars 或 Arrow 表，不能是 {type}。",
    # Writing.
    Problem.IS_A_FOLDER: "{path} 是文件夹，不是文件。",
    Problem.UNKNOWN_TABLE_OUTPUT: "无法写入 {path}，文件名须以 {extensions} 结尾（后四种可再加 .gz）。",
    Problem.WOULD_OVERWRITE_INPUT: "写入 {path} 会覆盖输入文件 {source}，请换一个输出文件。",
    Problem.LINE_BREAK_IN_TEXT: "有单元格含有换行，.txt 无法保留，请改用 .csv。",
    Problem.TOO_LARGE_FOR_EXCEL: (
        "Excel 工作表最多 {row_limit:,} 行、{column_limit:,} 列，放不下 {rows:,} 行、{columns:,} 列，请改为下载 CSV。"
    ),
    Problem.CELL_TOO_LONG_FOR_EXCEL: "第 {row} 行有单元格超过 Excel 的 {limit:,} 字上限，请改为下载 CSV。",
    # Command-line options.
    Problem.OPTION_REPEATED: "{option} 给了 {count} 次，但它只接受一个值，请只给一次。",
    Problem.WEIGHT_REPEATED: "同一种边的 --weight 给了两次。",
    Problem.BAD_WEIGHT: "--weight 的写法是 KIND=X，X 在 0 到 1e6 之间，KIND 是 {kinds} 之一。",
    Problem.REVIEW_IS_OUTPUT: "--review 和 --output 须是不同的文件。",
    Problem.MODEL_HAS_NO_KEYS: "{model} 中没有可比较的代码，请用 --key-column 重新构建。",
    # Names and the columns that go with them.
    Problem.QUERY_UNUSABLE: "查询“{query}”中没有字母、数字或汉字。",
    Problem.UNKNOWN_NODE_KIND: "kind 须是 {kinds} 之一，不能是 {kind!r}。",
    Problem.WORD_UNUSABLE: "“{word}”中没有字母、数字或汉字。",
    Problem.SINGLE_TEXT: "这里需要一列文本，而不是单个文本。",
    Problem.TABLE_FOR_COLUMN: "这里需要一列，而不是整张表，请从 {headers} 中选择。",
    Problem.NOT_TEXTS: "这里需要文本，而不是 {type} 类型的值。",
    Problem.LENGTHS_DIFFER: "名称有 {names:,} 个，{what} 却有 {count:,} 个。",
    Problem.KEEP_WITHOUT_HEADERS: "`keep` 须按表头给出各列，即字典或数据表。",
    Problem.NO_NAMES_TO_BUILD: "没有可用来构建模型的名称。",
    Problem.TOO_MANY_NAMES: "一台机器最多索引 {limit:,} 个不同的名称，请改用 alphaembed.spark。",
    # Adding and removing records.
    Problem.ID_TAKEN: "编号 {id} 已在模型中，请先移除它，或给新名称换一个编号。",
    Problem.UNKNOWN_ID: "模型中没有编号“{id}”。",
    Problem.NOT_AN_ID: "“{text}”不是模型中的编号。",
    Problem.NOT_A_NAME: "“{text}”不是模型中的名称。",
    Problem.NEITHER_ID_NOR_NAME: "“{text}”既不是模型中的编号，也不是其中的名称。",
    Problem.BOTH_ID_AND_NAME: "“{text}”既是模型中的名称，又是{name}的编号，请用 --by name 或 --by id 指明。",
    # Saved models and encoders.
    Problem.MODEL_MISSING: "{path} 不是 alphaembed 模型，该路径不存在。",
    Problem.MANIFEST_MISSING: "{path} 不是 alphaembed 模型，其中没有 {manifest}。",
    Problem.MANIFEST_NOT_JSON: "{path} 已损坏或不是 alphaembed 模型，{manifest} 不是有效的 JSON。",
    Problem.MANIFEST_FOREIGN: "{path} 已损坏或不是 alphaembed 模型，其中的 {manifest} 属于别的程序。",
    Problem.MODEL_TOO_NEW: "{path} 的格式版本是 {version}，高于 {supported}，请升级 alphaembed。",
    Problem.MODEL_DAMAGED: "{path} 已损坏（{cause}），请恢复备份或重新构建。",
    Problem.WOULD_REPLACE_OTHER_FILES: "{path} 已存在且不是 alphaembed 模型，因此不会覆盖。",
    Problem.MODEL_CHANGED: "{path} 在载入后已被改动，请用 alphaembed.update(path) 安全地修改。",
    Problem.ENCODER_IS_A_FOLDER: "{path} 是文件夹，不是编码器文件。",
    Problem.ENCODER_DAMAGED: "{path} 已损坏或不是 alphaembed 编码器。",
    Problem.ENCODER_OF_OTHER_RELEASE: "{path} 来自编码方式不同的版本，请使用那个版本，或全部重新导出。",
    # Evaluating and tuning.
    Problem.UNCLEAR_ANSWER_COLUMN: "无法确定 {source} 的哪一列是答案，请用 --answer-column 从 {headers} 中选择。",
    Problem.NO_PAIRS: "没有可供评估的查询和答案。",
    Problem.TOO_FEW_PAIRS: "调优至少需要 {minimum} 条各不相同且有答案的查询。",
    Problem.NO_ANSWER_AMONG_CANDIDATES: "没有一个答案在其查询的近似候选之中，请检查答案是否为模型中的名称或编号。",
    # Joining, here and in Spark.
    Problem.FRAME_LACKS_COLUMN: "没有“{header}”列，现有的列是 {headers}。",
    Problem.COLUMN_NOT_TEXTS: "“{header}”列应为文本，而不是 {type} 类型的值。",
    Problem.INDEX_HAS_OWN_COLUMNS: "索引自带名称、编号、代码和地区，请去掉 right_ 开头的参数。",
    Problem.RIGHT_HAS_NO_KEYS: "右表没有可比较的代码，请给出 right_key，或在构建索引时带上代码。",
    Problem.LIST_HAS_NO_KEYS: "名单中没有可比较的代码，请同时给出 key_column。",
    Problem.NO_NAMES_TO_TRAIN: "没有可用来训练的名称。",
    Problem.TOO_FEW_SHARDS: "shards 至少为 1，不能是 {shards}。",
    # Exporting and plotting.
    Problem.UNKNOWN_EXPORT_OUTPUT: "无法写入 {path}，文件名须以 {extensions} 结尾。",
    Problem.DTYPE_DOES_NOT_APPLY: "dtype 只适用于 {extensions}，不适用于 {path}。",
    Problem.UNKNOWN_PLOT_OUTPUT: "无法绘制 {path}，文件名须以 .png、.svg 或 .pdf 结尾。",
    Problem.NO_CHINESE_FONT: "已安装的字体都不含汉字，请安装一种，例如 Noto Sans CJK。",
    # Training word and node vectors.
    Problem.SETTING_OUT_OF_RANGE: "{setting} 须在 {low} 到 {high:,} 之间，不能是 {value}。",
    Problem.NO_OBJECTIVE: "没有训练目标，请启用层次 softmax，或把 negative 设为大于 0。",
    Problem.BAD_RATES: "alpha 须大于 0，min_alpha 和 sample 不能小于 0。",
    Problem.UNKNOWN_TOKENISER: "分词方式须是 'whitespace'、'characters'、'jieba' 或一个函数，不能是 {tokeniser!r}。",
    Problem.STARTING_SIZE_DIFFERS: "初始向量是 {starting_size} 维，而不是 {size} 维。",
    Problem.NOT_A_SENTENCE: "句子须是一行文本或词的列表，不能是 {sentence:.40}。",
    Problem.SENTENCE_NOT_FLAT: "句子须是不嵌套的词列表，且每个词都是文本。",
    Problem.WORD_NOT_TEXT: "词须是文本，不能是 {word:.40}。",
    Problem.NO_FREQUENT_WORD: "没有一个词出现 {min_count} 次或以上，请降低最低词频，或检查分词方式。",
    Problem.NO_COUNTED_WORDS: "训练至少需要一个词，且每个词的词频都须大于 0。",
    Problem.BAD_BATCH: "某一批数据中有词的编号没有词频，或句子的起点超出了范围。",
    Problem.TRAINING_DIVERGED: "训练在第 {epoch} 轮发散，请调低 alpha（现为 {alpha}）。",
    Problem.NO_WALK_CAN_START: "这张图中没有可以开始游走的节点。",
    Problem.NODES_SHARE_KEY: "{path}：节点“{node}”和“{other}”的键会相同。",
    # Using word and node vectors.
    Problem.KEYS_AND_VECTORS_DIFFER: "键有 {keys:,} 个，向量的形状却是 {shape}。",
    Problem.KEY_HAS_SPACE: "word2vec 文件不能保存空的或带空格的键，例如“{key}”。",
    Problem.NOT_WORD2VEC_TEXT: "{path} 不完整或不是 word2vec 文本文件（二进制文件以 .bin 结尾）。",
    Problem.NOT_WORD2VEC_BINARY: "{path} 不完整或不是 word2vec 二进制文件（二进制文件以 .bin 结尾）。",
    Problem.TOO_FEW_KNOWN_PAIRS: "两个词都在词表中的词对不足两对。",
    Problem.NO_KNOWN_ANALOGY: "没有一道题的四个词都在词表中。",
    Problem.NO_KNOWN_QUERY: "没有一个查询在词表中。",
}

_NOTICES: dict[Code, str] = {
    # Decisions.
    Notice.DECISION_NOT_FOLLOWED: "{where}：{cause}。",
    Notice.DECISIONS_LACK_COLUMN: "{source} 没有“{header}”列，其结论只适用于该列为空的行。",
    # The server.
    Notice.NO_LOGIN: "能访问 {host} 的人都可以查询这份名单，无需登录。",
    Notice.STILL_SERVING: "仍在使用此前的模型：{cause}",
    # How a file is read.
    Notice.NO_HEADER: "{source}：没有发现表头，第一行也作为数据读取。",
    Notice.TITLES_SKIPPED: "{source}：已跳过表头上方的 {rows} 行标题。",
    Notice.READ_AS_HEADER: "{source}：已把“{cell:.40}”当作表头。",
    Notice.OTHER_SHEETS_UNREAD: "{source}：读取的是工作表“{sheet}”，未读取：{others}。",
    # Some rows of a file. `IN_ROWS` says which, and the others say what is the matter with them.
    Notice.IN_ROWS: "{source}，{rows}：{trouble}",
    Notice.NAME_EMPTY: "“{header}”为空，该行已保留。",
    Notice.LOOKS_LIKE_TOTAL: "像是合计行，已原样保留。",
    Notice.HEADER_REPEATED: "表头重复出现，已跳过。",
    Notice.FEWER_CELLS: "单元格比表头少，末尾几列留空。",
    Notice.MORE_CELLS: "单元格比表头多，可能有错位，多出的部分放在最后一列。",
    Notice.MORE_CELLS_THAN_ONE: "单元格比表头多，可能有错位，已把整行当作一个单元格。",
    Notice.STRAY_QUOTE: "有不成对的引号，已当作文字保留。",
    Notice.QUOTE_SPANS_ROWS: "引号内的单元格跨了几行，引号可能不成对，请检查。",
    Notice.LINE_NOT_JSON: "不是 JSON 对象，已保留在 unparsed_line 列中。",
    Notice.FORMULA_UNSAVED: "公式没有保存计算结果，已按空白读取。请用 Excel 打开并保存一次。",
    Notice.DIGITS_LOST: "Excel 只保留数字的前 15 位，长代码请存为文本。",
    # Names and keys.
    Notice.NAMES_UNUSABLE: (
        "有 {count:,} 个名称{outcome}，因为其中没有字母、数字或汉字，或超过 {limit} 个字符：第 {rows} 行。"
    ),
    Notice.KEYS_IGNORED: "有 {count:,} 个代码是占位内容或已损坏，已忽略：{examples}",
    # Adding records.
    Notice.REMEMBERED_COLUMN_MISSING: "{source} 没有 {headers} 列（{option}），新记录将缺少这项内容。",
    Notice.NO_COLUMN_REMEMBERED: "模型没有记住 {option}，本次也没有给出，新记录将缺少这项内容。",
    Notice.IDS_FROM_ROW_NUMBERS: "新记录没有编号，将以 # 加行号作为编号，从 #{first} 开始。",
    Notice.COLUMNS_UNREAD: "{source}：未读取 {headers} 列，如需读取，请给出 --id-column 等选项。",
    # Saved models.
    Notice.OLD_TUNING_LOST: "{path} 是按以前的评分方式调优的，无法沿用，请重新运行 `alphaembed tune`。",
    Notice.TUNING_REPLACED: "原有 {path} 的调优结果无法沿用，请重新运行 `alphaembed tune`。",
    Notice.TUNED_AGAIN: "{path} 是针对另一版排序模型调优的，已用它保存的 {pairs:,} 组配对重新调优。",
    Notice.TUNING_NOT_NEEDED: "{path} 是针对另一版排序模型调优的；它的配对对当前版本没有改进，留待以后使用。",
    Notice.TUNING_CARRIED: (
        "{path} 是针对另一版排序模型调优的，且缺少配对，调优结果按 {percent}% 的强度沿用；"
        "重新运行 `alphaembed tune` 效果更好。"
    ),
    Notice.UNTIL_UPGRADE: "{notice}运行 `alphaembed upgrade` 可保存这一结果。",
    Notice.TUNING_UNCHECKED: "{path} 是针对另一版排序模型调优的，又没有名称可供核验，因此按未调优的方式评分。",
    Notice.STATISTICS_LEARNT_AGAIN: "{path} 已根据其名称重新统计，模型编号也已改变，请重新导出向量。",
    Notice.PARSED_OTHERWISE: "此版本对部分名称的解析有所不同，{path} 的模型编号因此改变，请重新导出向量。",
}

_PHRASES: dict[Code, str] = {
    Phrase.AND: "{first}、{second}",
    Phrase.ROW_OF: "{source} 第 {row} 行",
    Phrase.DECISION_NUMBER: "第 {number} 条结论",
    Phrase.BLANK_NAME: "空白名称",
    Phrase.DIFFERENT_KEYS: "这些行各不相同的代码",
    Phrase.THE_TABLE: "该表",
    Phrase.COLUMN_OF: "{source}，{column!r} 列",
    Phrase.ROW: "第 {numbers} 行",
    Phrase.ROWS: "第 {numbers} 行",
    Phrase.LINE: "第 {numbers} 行",
    Phrase.LINES: "第 {numbers} 行",
    Phrase.AND_MORE: "{listed}及另外 {count:,} 行",
    Phrase.FILE_MISSING: "缺少 {path}",
    Phrase.LEFT_OUT: "未收录",
    Phrase.LEFT_UNMATCHED: "未匹配",
    Phrase.LEFT_UNGROUPED: "未分组",
}

WORDINGS = _REASONS | _PROBLEMS | _NOTICES | _PHRASES

# A `Difference` is not a message: its `field` and `reason` take fixed values, which programs compare. Those are the
# keys here.
DIFFERENCE = "{field} {change}：{reason}"
DIFFERENCE_FIELDS = {
    "region": "地区",
    "brand": "字号",
    "trade": "行业",
    "legal_form": "组织形式",
    "branch": "分支机构",
}
DIFFERENCE_REASONS = {
    "left out": "未写",
    "not in the name": "名称中没有",
    "exchange mark": "证券标记",
    "another word": "用词不同",
    "another place": "地名不同",
    "another number": "数字不同",
    "another kind of body": "机构类型不同",
    "same number": "同一数字的不同写法",
    "swapped": "顺序颠倒",
    "moved": "位置不同",
    "another wording": "说法不同",
    "translation": "中英互译",
    "pinyin": "拼音",
    "initials": "首字母",
    "other signs or accents": "符号或声调不同",
    "variant": "异体字",
    "same sound": "同音",
    "similar sound": "音近",
    "similar shape": "形近",
    "different character": "用字不同",
    "another form": "形式不同",
    "ignored": "已忽略",
}
