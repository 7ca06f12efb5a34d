// The page's words, as [Chinese, English].
const LABELS = {
  language: ["English", "中文"],
  names: ["个名称", "names"],
  search: ["查找企业", "Find a company"],
  batch: ["批量匹配", "Match a column"],
  batchHint: ["粘贴一列名称，每行一个。存疑的结果排在最前。", "Paste a column of names, one a line. Doubtful matches come first."],
  match: ["匹配", "Match"],
  download: ["下载 CSV", "Download CSV"],
  score: ["相似度", "score"],
  confidence: ["置信度", "confidence"],
  working: ["正在匹配…", "Matching…"],
  nothing: ["没有可查找的内容。", "Nothing to look up."],
  unlikely: ["名单中可能没有这家企业，或有几家同样相近。", "It may not be in the list, or several names fit equally well."],
  offline: ["无法连接服务器。", "The server cannot be reached."],
  more: ["行未显示，下载文件包含全部结果。", "more rows are in the download."],
  exact: ["一致", "exact"],
  matched: ["已匹配", "matched"],
  ambiguous: ["多个候选", "ambiguous"],
  none: ["无匹配", "no match"],
};

// The fields and reasons that the API gives in English.
const TERMS = {
  region: "地区",
  brand: "字号",
  trade: "行业",
  "legal form": "组织形式",
  branch: "分支机构",
  "same sound": "同音",
  "similar sound": "音近",
  "similar shape": "形近",
  "different character": "用字不同",
  pinyin: "拼音",
  initials: "首字母",
  "same number": "数字写法不同",
  swapped: "顺序颠倒",
  moved: "位置不同",
  "left out": "未输入",
  "not in the name": "名称中没有",
  "exchange mark": "证券标记",
  "another form": "不同",
  ignored: "已忽略",
  "same name": "名称相同",
};

export const language = { english: !navigator.language.startsWith("zh") };
export const label = (key) => LABELS[key][Number(language.english)];
export const term = (english) => (language.english ? english : TERMS[english] ?? english);

// "brand 迅→讯: same sound; …", with the field and the reason of each part translated.
export const translateWhy = (why) =>
  why
    .split("; ")
    .map((part) => term(part).replace(/^(legal form|\w+) (.*): (.*)$/, (_, field, change, reason) => `${term(field)} ${change}: ${term(reason)}`));
