// The page's own labels, as [Chinese, English]. {0} is the first value given, and {0|row|rows} counts in English.
// Whatever the server has to say is worded in alphaembed/messages/.

const WORDS = {
  otherLanguage: ["English", "中文"],
  listSize: ["名单共 {0} 条", "{0|name|names} in the list"],
  step_file: ["选择文件", "Choose a file"],
  step_columns: ["确认列", "Confirm the columns"],
  step_review: ["核对并下载", "Review and download"],
  away: [
    "连接不上服务器，正在重试。已做的工作不会丢失，可以继续核对。",
    "The server is away, and the page keeps trying. Your work is safe, and you can go on reviewing.",
  ],
  unreachable: ["连接不上服务器，请在恢复后重试。", "The server cannot be reached. Try again once it is back."],
  stale: [
    "名单的最新更新未能载入，目前用的是此前的名单。请告知管理员。",
    "The list's latest update could not be loaded, so the one before is in use. Tell whoever runs the server.",
  ],
  unstored: [
    "此浏览器无法保存进度，关闭或刷新页面前请先下载。",
    "This browser cannot save your work. Download it before you close or reload the page.",
  ],
  failed: ["操作未能完成：{0}", "That did not work: {0}"],
  fileTooLarge: [
    "{0}：内容超过 {1} MB 的上限，请拆分文件。",
    "{0}: the contents pass the limit of {1} MiB; split the file",
  ],
  fileUnreadable: ["无法读取 {0}（{1}）。", "cannot read {0}: {1}"],
  notReviewed: [
    "{0} 中没有 decision 列，不是核对后下载的文件。",
    "{0} has no decision column, so it is not a reviewed workbook",
  ],

  matchTable: ["匹配一张表", "Match a table"],
  matchTableHint: [
    "逐行在名单中查找，您只需核对存疑的行。",
    "Every row is looked up in the list, and you settle only the doubtful ones.",
  ],
  dropTable: ["把 Excel 或 CSV 文件拖到这里，或点击选择", "Drop a workbook or CSV here, or click to choose"],
  dropLimits: [
    "最多 200,000 行、{0} MB。原文件不会被改动。",
    "Up to 200,000 rows and {0} MB. Your file is not changed.",
  ],
  pasteHint: ["或粘贴从 Excel 复制的单元格", "Or paste cells copied from Excel"],
  pasted: ["粘贴的内容", "pasted"],
  next: ["下一步", "Next"],
  reading: ["正在读取…", "Reading…"],
  oneTable: ["一次只能匹配一张表。", "Match one table at a time."],
  earlier: ["以往核对过的文件", "Files you reviewed before"],
  dropReviews: ["添加上次下载的文件", "Add the workbooks you downloaded last time"],
  earlierHint: [
    "其中的结论会自动沿用，核对过的行不必再核对。",
    "Their decisions apply again, so no row is asked about twice.",
  ],
  decisionCount: ["{0} 条结论", "{0|decision|decisions}"],
  remove: ["移除", "Remove"],
  saved: ["保存在此浏览器中的工作", "Work saved in this browser"],
  savedCounts: ["{0} 行，{1} 行待核对", "{0|row|rows}, {1} to review"],
  notDownloaded: ["尚未下载", "not downloaded"],
  delete: ["删除", "Delete"],
  confirmForget: ["其中的结论还没有下载。确定删除吗？", "These decisions have not been downloaded. Delete them?"],

  findCompany: ["查找一家企业", "Find a company"],
  findCompanyHint: [
    "有错别字、用简称或拼音、只输入开头都可以。",
    "Typos, short forms, pinyin or just the beginning will do.",
  ],
  searchHint: ["例如：腾迅科技", "For example 腾迅科技"],
  searchOther: ["在名单中查找其他企业（按 /）", "Search the list for another company (press /)"],
  found_exact: ["名单中有这个名称。", "This name is in the list."],
  found_matched: ["找到一家匹配的企业。", "One company matches."],
  found_ambiguous: ["有几家都符合，仅凭名称无法确定。", "Several fit, and the name alone cannot tell which."],
  found_none: ["无匹配。", "No match."],
  otherNames: ["以下不是匹配结果，仅供参考：", "Suggestions only, not matches:"],
  id: ["编号", "id"],
  confidence: ["把握 {0}%", "{0}% sure"],

  rowCount: ["{0} 行", "{0|row|rows}"],
  sheet: ["工作表", "Sheet"],
  whichSheet: ["有几张工作表都有数据，请选择一张。", "Several sheets hold data. Choose one."],
  choose: ["请选择…", "Choose…"],
  nameColumn: ["企业名称在哪一列", "Company names"],
  whichNames: ["无法确定是哪一列，请选择。", "It is not clear which column holds them."],
  keyColumn: ["税号或信用代码（可选）", "Tax or credit codes (optional)"],
  keyHint: ["代码相同即为同一家。", "An equal code settles a row."],
  placeColumn: ["省、市或地址（可选）", "Province, city or address (optional)"],
  placeHint: ["用来区分同名企业。", "Tells companies of the same name apart."],
  resumed: [
    "这是一份匹配结果。将重新匹配，并沿用其中的 {0} 条结论。",
    "This is a file of results. It will be matched again, keeping its {0|decision|decisions}.",
  ],
  noColumn: ["不使用", "None"],
  addPlace: ["再加一列…", "Add another…"],
  role_name: ["名称", "name"],
  role_key: ["代码", "code"],
  role_place: ["地区", "place"],
  match: ["开始匹配", "Match"],
  matchAgain: ["重新匹配", "Match again"],
  choicesKept: [
    "只要工作表和名称列不变，已做的结论都会保留。",
    "Your decisions are kept, as long as the sheet and the column of names stay the same.",
  ],
  matching: ["正在匹配", "Matching"],
  cancel: ["取消", "Cancel"],

  open: ["待核对", "To review"],
  ambiguous: ["多家符合", "Several fit"],
  none: ["无匹配", "No match"],
  matched: ["已匹配", "Matched"],
  exact: ["完全一致", "Exact"],
  decided: ["已核对", "Decided"],
  all: ["全部", "All"],
  confirmed: ["✓ 已确认", "✓ Confirmed"],
  confirmedNone: ["✓ 确认没有", "✓ Not listed"],
  blank: ["空白", "Blank"],
  overlong: ["名称过长", "Too long"],
  yourName: ["表中的名称", "In your table"],
  listedName: ["名单中的名称", "In the list"],
  candidateCount: ["{0} 个候选", "{0|candidate|candidates}"],
  findRows: ["筛选行", "Filter the rows"],
  noRows: ["没有这样的行。", "No such rows."],
  left: ["还有 {0} 行待核对", "{0|row|rows} left to review"],
  nothingLeft: ["没有待核对的行了，可以下载。", "Nothing is left to review."],
  download: ["下载 Excel", "Download workbook"],
  writing: ["正在生成文件…", "Writing the file…"],
  downloaded: ["请保存好，下次添加它即可沿用结论。", "Keep the file, and add it next time."],
  reviewedSuffix: ["已核对", "reviewed"],
  changed: [
    "匹配之后名单有更新。页面和下载的仍是原来的结果；重新匹配会保留您的结论。",
    "The list has changed since these rows were matched. The screen and the download are as they were; matching again keeps your decisions.",
  ],
  lapsed: [
    "有 {0} 行的结论因名单或所选列有变而失效，请再看一下。",
    "The list or the columns changed, so your decision no longer holds for {0|row|rows}.",
  ],
  problems: ["以往的文件中有 {0} 处结论未能沿用", "{0|earlier decision|earlier decisions} could not be applied"],
  notices: ["关于此文件的 {0} 条提示", "{0|note|notes} on this file"],

  row: ["第 {0} 行", "Row {0}"],
  alike: ["另有 {0} 行与此相同，一并处理", "Settles {0|identical row|identical rows} too"],
  betweenReasons: ["；", "; "],
  ask_exact: ["与名单中的这一家一致。", "This is the company in the list."],
  ask_matched: ["已自动匹配，如有不对可以更正。", "Matched automatically. Correct it if it is wrong."],
  ask_ambiguous: ["有几家都符合，是哪一家？", "Several fit. Which is it?"],
  ask_none: [
    "无匹配。下面是最接近的名称，但多半不是同一家。",
    "No match. The closest name is below, but it is probably another company.",
  ],
  ask_one: ["是这一家吗？", "Is it this one?"],
  ask_nothing: ["无匹配，名单中没有相近的名称。", "No match, and nothing in the list is close."],
  ask_blank: ["这一行没有名称。", "This row has no name."],
  ask_overlong: [
    "单元格太长，不像是名称，因此没有匹配。可以在下面查找。",
    "The cell is too long to be a name, so it was not matched. You can search below.",
  ],
  ask_decided: ["您已核对此行。", "You have decided this row."],
  ask_earlier: [
    "沿用以往的结论。如要更改，请同时清除原文件中的那条结论，否则下次两者会冲突。",
    "Decided in an earlier review. If you change it, clear it in that file too, or the two will contradict each other next time.",
  ],
  confirm: ["确认", "Confirm"],
  thisOne: ["就是这家", "This one"],
  thisOneAfterAll: ["其实是这家", "It is this one"],
  wrong: ["不是这家", "Not this one"],
  notListed: ["名单中没有", "Not in the list"],
  clear: ["清除结论", "Clear the decision"],
  rejectAll: ["将 {0} 行“无匹配”都确认为名单中没有", "Mark all {0} with no match as not in the list"],
  key_move: ["上下移动", "Move"],
  key_accept: ["确认", "Accept"],
  key_pick: ["选择候选", "Pick"],
  key_reject: ["否定", "Reject"],
  key_search: ["查找", "Search"],
  key_undo: ["撤销", "Undo"],
  key_tabs: ["切换分类", "Tabs"],
  key_download: ["下载", "Download"],
};

export const language = {
  english: !(localStorage.getItem("language") ?? navigator.language).startsWith("zh"),
  get tag() {
    return this.english ? "en-GB" : "zh-CN";
  },
  toggle() {
    this.english = !this.english;
    localStorage.setItem("language", this.tag);
  },
};

const PLACEHOLDER = /\{(\d)(?:\|(.+?)\|(.+?))?\}/g;

export function say(key, ...values) {
  const [chinese, english] = WORDS[key];
  return (language.english ? english : chinese).replace(PLACEHOLDER, (_, position, singular, plural) => {
    const value = values[position];
    const text = value.toLocaleString("en");
    return singular ? `${text} ${value === 1 ? singular : plural}` : text;
  });
}
