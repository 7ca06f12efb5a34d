// Puts what the server says, which is English and names command-line options, into the page's words.

import { Away } from "./api.js";
import { PHRASES, TERMS } from "./phrases.js";
import { language, say } from "./words.js";

export const term = (english) => (language.english || !Object.hasOwn(TERMS, english) ? english : TERMS[english]);

// "FILE, column 'x', rows 3, 4 and 9 more: "
const WHERE = /^(.+?\.\w+)(?:, column (.+?))?(?:, (?:row|line)s? ([\d, ]+)(?: and ([\d,]+) more)?)?: (.+)$/s;

function reword(text) {
  const [pattern, chinese, english] = PHRASES.find(([pattern]) => pattern.test(text)) ?? [];
  return pattern && text.replace(pattern, language.english ? (english ?? "$&") : chinese);
}

function located(text) {
  const [, file, column, rows, more, trouble] = WHERE.exec(text) ?? [];
  const reworded = trouble && reword(trouble);
  if (!reworded) return reword(text);
  if (language.english) return text.slice(0, -trouble.length) + reworded;
  return `${[file, column && `${column} 列`, rows && `第 ${rows} 行${more ? `及另外 ${more} 行` : ""}`].filter(Boolean).join("，")}：${reworded}`;
}

/** A message that is not known is shown as it is. */
export const translate = (text) => located(text) ?? text;

export const translateReason = (reason) =>
  reason
    .split("; ")
    .map(translate)
    .join(language.english ? "; " : "；");

export const describeError = (error) =>
  error instanceof Away ? say("unreachable") : (located(error.message) ?? say("failed", error.message));
