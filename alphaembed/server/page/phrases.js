// The server's wordings in Chinese.

// The fields and reasons of a difference.
export const TERMS = {
  region: "地区",
  brand: "字号",
  trade: "行业",
  "legal form": "组织形式",
  branch: "分支机构",
  "left out": "未写",
  "not in the name": "名称中没有",
  "exchange mark": "证券标记",
  "another word": "用词不同",
  "another place": "地名不同",
  "another number": "数字不同",
  "another kind of body": "机构类型不同",
  "same number": "同一数字的不同写法",
  swapped: "顺序颠倒",
  moved: "位置不同",
  "another wording": "说法不同",
  translation: "中英互译",
  pinyin: "拼音",
  initials: "首字母",
  variant: "异体字",
  "same sound": "同音",
  "similar sound": "音近",
  "similar shape": "形近",
  "different character": "用字不同",
  "another form": "形式不同",
  ignored: "已忽略",
};

// A pattern, the Chinese, and the English if the server's own would not suit the page.
export const PHRASES = [
  // Why a row has its verdict
  [/^several records fit$/, "有多条记录都符合"],
  [/^same key$/, "代码相同"],
  [/^this name is listed under several keys$/, "名单中有多家同名企业，代码各不相同"],
  [/^the key is that of (.+), but the name is that of another record$/, "代码属于$1，名称却是另一家的"],
  [/^another key: (.+)$/, "名单中这一家的代码不同：$1"],
  [/^(.+) has another key$/, "$1的代码与此行不同"],
  [/^the key fails its check, so the name decides$/, "代码校验不通过，因此只按名称匹配"],
  [/^decided in (.+), data row (\d+)$/, "结论来自 $1 第 $2 行"],
  [/^its decision cannot be followed$/, "以往对此行的结论未能沿用"],

  // Earlier decisions that cannot be followed
  [/^contradicts (.+?), data row (\d+)$/, "与 $1 第 $2 行的结论矛盾。"],
  [/^contradicts (.+?), data row (\d+) and .*/, "与 $1 第 $2 行等处的结论矛盾。"],
  [/^(.+) is not in the model$/, "$1 已不在名单中。", "$1 is no longer in the list"],
  [
    /^(.+) is not yes, no, or an id or name.*/,
    "“$1”不是“是”“否”，也不是名单中的编号或名称。",
    "$1 is not yes, no, or an id or name in the list",
  ],
  [/^(.+) could be several records.*/, "“$1”对应多条记录，请写成“名称 [编号]”。"],
  [/^the model's ids have changed, so (.+) is unclear.*/, "名单的编号已变，无法确定“$1”指哪一家，请写名称。"],
  [/^there is no candidate to say yes to$/, "填了“是”，但这一行没有候选。"],
  [/^the row has no name or key to know it by$/, "这一行没有名称或代码。"],
  [/^(.+) has no column (.+), so it decides only.*/, "$1 没有 $2 列，其结论只适用于该列为空的行。"],

  // Files that cannot be used
  [
    /^(?:the file is empty|every visible sheet is empty|the sheet .+ is empty|the table has no (?:rows|columns))$/,
    "其中没有数据。",
  ],
  [/^the contents pass the limit of (.+) MiB.*/, "内容超过 $1 MB 的上限，请拆分文件。"],
  [/^the table passes the limit of (.+) rows$/, "超过 $1 行的上限，请拆分文件。"],
  [/^the table passes the limit of (.+) columns$/, "超过 $1 列的上限，请删去不需要的列。"],
  [/^the table passes the limit of (.+) cells$/, "超过 $1 个单元格的上限，请拆分文件。"],
  [/^(?:a cell of data row|line) (\d+) passes the limit of (.+) characters$/, "第 $1 行超过 $2 个字符的上限。"],
  [
    /^cannot read (\S+) files; .*/,
    "无法读取 $1 文件，请使用 Excel 或 CSV 文件。",
    "$1 files cannot be read; use a workbook or a CSV file",
  ],
  [/^cannot read (.+): \w+$/, "无法读取 $1。"],
  [
    /^(.+) is damaged or not a table: .*/s,
    "$1 已损坏或不是表格，请用 Excel 打开后另存为 .xlsx。",
    "$1 is damaged or not a table; open it in Excel and save it as .xlsx",
  ],
  [
    /^(?:this is not an Excel workbook|the workbook(?: is|'s formats are) damaged).*/s,
    "无法作为工作簿读取，请用 Excel 打开后另存为 .xlsx。",
  ],
  [/^the workbook has a password.*/, "工作簿设有密码，请另存一份不带密码的。"],
  [
    /^line (\d+) is not (?:valid|CSV|a JSON object).*/s,
    "第 $1 行无法识别，请用 Excel 打开后另存为 .xlsx。",
    "line $1 cannot be read; open the file in Excel and save it as .xlsx",
  ],
  [/^.* reach to row (\S+) and column (\S+); .*/, "第 $1 行、第 $2 列一带有零散的单元格，请删除（Ctrl+End 可定位）。"],
  [/^the header has (\S+) columns, and the rows .*/, "表头有 $1 列，但各行几乎都是空的。"],
  [
    /^(.+) has no decision column$/,
    "$1 中没有 decision 列，不是核对后下载的文件。",
    "$1 has no decision column, so it is not a reviewed workbook",
  ],
  [
    /^row (\d+) has a cell over the xlsx limit of (\S+) .*/,
    "第 $1 行有单元格超过 Excel 的 $2 字上限，请改为下载 CSV。",
    "Row $1 has a cell over Excel's limit of $2 characters; download the CSV",
  ],
  [
    /^a request body may have at most .*/,
    "文件加起来太大，请移除一些以往的文件或拆分此表。",
    "The files are too large together; remove some earlier ones, or split this table",
  ],
  [/^q: .* at most (\d+) characters$/, "名称最多 $1 个字符。", "A name may have at most $1 characters."],
  [/^body.reviews: .* at most (\d+) .*/, "以往的文件最多 $1 个，请移除一些。", "Add at most $1 earlier files."],
  [/^the server is busy .*/, "服务器正忙，请稍后重试。"],

  // Notes on a file
  [/^(.+) has no header that is recognised.*/, "$1：没有发现表头，第一行也作为数据读取。"],
  [/^skipped (\d+) title row.*/, "已跳过表头上方的 $1 行标题。"],
  [/^(.+) is read as the header$/, "已把 $1 当作表头。"],
  [/^reading the sheet (.+) and not (.+); .*/, "读取的是工作表“$1”，未读取：$2。", "reading the sheet $1 and not $2"],
  [/^this looks like a total.*/, "像是合计行，已原样保留。"],
  [/^a formula has no saved value.*/, "公式没有保存计算结果，已按空白读取。请用 Excel 打开并保存一次。"],
  [/^Excel keeps only 15 digits.*/, "Excel 只保留数字的前 15 位，长代码请存为文本。"],
  [/^a cell holds NUL bytes.*/, "单元格含有空字符，已原样保留。"],
  [/^the header is repeated.*/, "表头重复出现，已跳过。"],
  [/^fewer cells than the header.*/, "单元格比表头少，末尾几列留空。"],
  [/^more cells than the header.*/, "单元格比表头多，可能有错位。"],
  [/^(?:a stray quote is kept|a quoted cell spans lines).*/, "引号可能不成对，请检查。"],
  [/^.+ is empty; the row is kept$/, "名称为空，该行已保留。"],
  [/^(\S+) key\(s\) ignored, .*?: (.*)/, "有 $1 个代码是占位内容或已损坏，已忽略：$2"],
];
