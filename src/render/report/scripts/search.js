// Which rows the reader has asked for.
import { census } from "./census.js";
import { codeOf, plainWords, withPoint } from "./codes.js";
import { groupBy } from "./dom.js";

const MOST_BARS = 14;

// The settled rows by their value of `field`: a group for each of the commonest values, and `other` for the rest.
function distribution(field) {
  const settled = census.rows.filter((row) => row.period);
  const groups = [...groupBy(settled, (row) => row[field])].sort(([, a], [, b]) => b.length - a.length);
  const rare = groups.length > MOST_BARS ? groups.splice(MOST_BARS - 1) : [];
  groups.sort(([a], [b]) => a - b);
  return new Map(rare.length ? [...groups, ["other", rare.flatMap(([, rows]) => rows)]] : groups);
}

export const distributions = { period: distribution("period"), saltus: distribution("saltus") };

// A code in any spelling finds the codes that start with it. Other text is looked for in names and verdicts.
function searchFor(text) {
  if (!text.trim()) return () => true;
  const [whole, start, words] = [codeOf(text), withPoint(text), plainWords(text)];
  if (start) return (row) => row.code === whole || row.code.startsWith(start);
  const wordsOf = (row) => plainWords(`${row.name} ${row.shade} ${row.status} ${row.proof ?? ""} ${row.note}`);
  return (row) => row.code === whole || row.code.includes(words) || wordsOf(row).includes(words);
}

function filterBy(field, value) {
  if (value === "refuted") return (row) => row.breaksAt !== null;
  if (value === "other") return (row) => row.period && !distributions[field]?.has(row[field]);
  return (row) => String(row[field]) === value;
}

export function matchingRows(listing) {
  const fields = ["class", "status", "period", "saltus"].filter((field) => listing[field]);
  const tests = [...fields.map((field) => filterBy(field, listing[field])), searchFor(listing.search)];
  const rows = census.rows.filter((row) => tests.every((test) => test(row)));
  return listing.distinct ? Array.from(groupBy(rows, (row) => row.first).values(), ([row]) => row) : rows;
}
