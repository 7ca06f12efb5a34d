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
    # Requests to the server.
    Problem.INVALID_REQUEST: "请求中的 {field} 无效（{cause}）。",
    Problem.FOREIGN_HOST: "Host 请求头须是本机回环地址。",
    Problem.REQUEST_TOO_LARGE: "文件加起来超过 {limit:,} 字节的上限，请移除一些以往的文件或拆分此表。",
    Problem.SERVER_BUSY: "服务器正忙于处理 {requests} 个大请求，请稍后重试。",
    Problem.TOO_MANY_REVIEWS: "以往的文件最多 {limit} 个，请移除一些。",
    Problem.RESULTS_OF_OTHER_TABLE: "这些结果不属于这张表，请重新匹配。",
}

_NOTICES: dict[Code, str] = {
    # Decisions.
    Notice.DECISION_NOT_FOLLOWED: "{where}：{cause}。",
    Notice.DECISIONS_LACK_COLUMN: "{source} 没有“{header}”列，其结论只适用于该列为空的行。",
    # The server.
    Notice.NO_LOGIN: "能访问 {host} 的人都可以查询这份名单，无需登录。",
    Notice.STILL_SERVING: "仍在使用此前的模型：{cause}",
}

_PHRASES: dict[Code, str] = {
    Phrase.AND: "{first}、{second}",
    Phrase.ROW_OF: "{source} 第 {row} 行",
    Phrase.DECISION_NUMBER: "第 {number} 条结论",
    Phrase.BLANK_NAME: "空白名称",
    Phrase.DIFFERENT_KEYS: "这些行各不相同的代码",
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
