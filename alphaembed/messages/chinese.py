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
