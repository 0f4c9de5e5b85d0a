// Codes as people type them.
import { census } from "./census.js";
import { element } from "./dom.js";

export function idOf(code) {
  if (census.ids.has(code)) return census.ids.get(code);
  return code === "grundy" ? code : `g${code.replace(".", "_").replace("[", "r").replace("]", "")}`;
}

// The code of a subtraction game or an all-but game, given by its set or its id; or null.
function codeOfSet(text) {
  const [, word, list] = text.replace(/\s/g, "").match(/^(s?[({]|gs_|all-?but[({])(\d+(?:[,_]\d+)*)[)}]?$/i) ?? [];
  if (!list) return null;
  const takes = [...new Set(list.split(/[,_]/).map(Number))].sort((a, b) => a - b);
  const isAllBut = /^a/i.test(word);
  if (takes.at(-1) > 64) return isAllBut ? null : `S(${takes})`;
  const digits = Array.from({ length: takes.at(-1) }, (_, k) => (takes.includes(k + 1) === isAllBut ? 0 : 3));
  return `0.${digits.join("")}${isAllBut ? "[3]" : ""}`;
}

// Lower case, without apostrophes, and with spaces for hyphens.
export const plainWords = (text) =>
  text
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[-\s]+/g, " ")
    .trim();

// An id or a code, whole or begun, with its leading digit and a full stop; or null if `text` is neither.
export function withPoint(text) {
  const code = text
    .trim()
    .toLowerCase()
    .replace(/^g([048c])_([\da-f]*)r/, "$1.$2[")
    .replace(/^g([048c])_/, "$1.")
    .replace(/^([048c]?)[.,·•]/, (_, lead) => `${lead || 0}.`);
  return /^[048c]\./.test(code) ? code : null;
}

// The code that `text` spells or names, as a census writes it; or null.
export function codeOf(text) {
  const [listed] = [...census.ids].find((spellings) => spellings.includes(text.trim())) ?? [];
  if (listed) return listed;
  if (/^4![.,·•]0*$/.test(text.trim())) return "grundy";
  const named = census.names.get(
    plainWords(text)
      .replace(/s (nim|game)$/, "")
      .replaceAll(" ", "-"),
  );
  const parts = withPoint(text)?.match(/^(..)([\da-f]*)(?:\[([\da-f]+)\]?)?$/);
  if (!parts) return named ?? codeOfSet(text);
  let [head, tail] = [parts[2], (parts[3] ?? "0").match(/^(.+?)\1*$/)[1]];
  while (head.endsWith(tail.at(-1))) [head, tail] = [head.slice(0, -1), tail.at(-1) + tail.slice(0, -1)];
  return parts[1] + (tail === "0" ? head || "0" : `${head}[${tail}]`);
}

export const link = (code) =>
  census.byCode.has(code) ? element("a", { className: "code", href: `#${idOf(code)}` }, code) : code;
