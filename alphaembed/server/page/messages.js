// The server sends each reason, error and notice as { code, en, zh }. The page only picks the language.

import { Away, Refusal } from "./api.js";
import { language, say } from "./words.js";

/** Jobs that an earlier release saved in this browser hold plain English strings, which are shown as they are. */
export function inLanguage(message) {
  if (typeof message === "string") return message;
  return language.english ? message.en : message.zh;
}

/** A verdict's reasons as one line, without those whose code is `omitted`. */
export function describeReasons({ reasons, reason }, omitted) {
  if (!reasons) return reason; // saved by an earlier release
  return reasons
    .filter(({ code }) => code !== omitted)
    .map(inLanguage)
    .join(say("betweenReasons"));
}

export function describeDifference({ text, field, typed, listed, reason }) {
  if (text) return inLanguage(text);
  const change = [...new Set([typed, listed].filter(Boolean))].join("→"); // saved by an earlier release
  return `${field.replace("_", " ")} ${change}: ${reason}`;
}

export function describeError(error) {
  if (error instanceof Away) return say("unreachable");
  return error instanceof Refusal ? inLanguage(error.reason) : say("failed", error.message);
}
