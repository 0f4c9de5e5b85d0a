// Which rows the reader has asked for.
import { census } from "./census.js";
import { codeOf, plainWords, withPoint } from "./codes.js";
import { groupBy } from "./dom.js";
import { noteInBrief, verdictInWords } from "./verdict.js";

const MOST_BARS = 14;

export const FILTERS = ["class", "status", "period", "saltus", "distinct"];

const hasPattern = (row) => row.period && row.status !== "refuted";

// The rows with a pattern, by `field`: a group for each of the commonest values, and `other` for the rest.
function distribution(field) {
  const groups = [...groupBy(census.rows.filter(hasPattern), (row) => row[field])];
  groups.sort(([, a], [, b]) => b.length - a.length);
  const rare = groups.length > MOST_BARS ? groups.splice(MOST_BARS - 1) : [];
  groups.sort(([a], [b]) => a - b);
  return new Map(rare.length ? [...groups, ["other", rare.flatMap(([, rows]) => rows)]] : groups);
}

export const distributions = { period: distribution("period"), saltus: distribution("saltus") };

// Words and numbers with one space around each, so that `1,929` is `1929`, and `53/16/1` is `53 / 16 / 1`.
function searchable(text) {
  const plain = plainWords(text)
    .replace(/(?<=\d),(?=\d{3}\b)/g, "")
    .replaceAll("arithmetic periodic", "arithmetic");
  return ` ${plain.match(/\d+(\.\d+)?|\p{L}+|[/%]/gu)?.join(" ") ?? ""} `;
}

// The rows of one sequence share a prototype with their verdict, so its text is made once.
const verdictTexts = new Map();

function verdictText(row) {
  const shared = Object.getPrototypeOf(row);
  if (!verdictTexts.has(shared)) {
    const figures = row.period && `period ${row.period} saltus ${row.saltus} preperiod ${row.preperiod}`;
    const rules = [row.period && `${row.period}/${row.saltus}/${row.preperiod}`, row.near?.slice(0, 2).join("/")];
    const parts = [row.class, row.status, row.proof, figures, ...rules, noteInBrief(row), row.note, row.formula];
    verdictTexts.set(shared, [searchable(parts.join(" ")), searchable(verdictInWords(row))]);
  }
  return verdictTexts.get(shared);
}

// The terms that must all be found. A number must be whole, and a word may be only begun.
function termsOf(text) {
  const terms = searchable(text).match(/((pre)?period|saltus|heap) \d+|[\d.]+( \/ \d+)+|\S+/g) ?? [];
  return terms.map((term) => (/\d$/.test(term) ? ` ${term} ` : ` ${term}`));
}

// The code that a search means above all others. Bare digits are taken to follow `0.`.
export const namedBy = (text) => codeOf(text) ?? (/^[\da-f]+$/i.test(text.trim()) ? codeOf(`0.${text.trim()}`) : null);

// How well a row answers the search, with 0 for the best and null for not at all: the game that it names, then codes
// that start with it, codes that have it, and rows with its words.
function rankFor(text) {
  if (!text.trim()) return () => 0;
  const named = namedBy(text);
  const digits = text.trim().toLowerCase();
  const pointed = withPoint(text);
  // A code is not looked for as words, but `4,096` may be a number too.
  const isCode = pointed || (/\d/.test(text) && codeOf(text));
  const terms = isCode && !/^\s*\d(,\d{3})+\s*$|%/.test(text) ? [] : termsOf(text);
  // The sentences all speak of periods and proofs, even to deny them, so only numbers and phrases are looked for there.
  const phrase = /\d|\S\s+\S/.test(text) && !/period|saltus/i.test(text) ? termsOf(text).join("").replace(/ +/g, " ") : null;
  const hasWords = (row) => {
    const [cells, sentences] = verdictText(row);
    const words = row.name ? cells + searchable(row.name) : cells;
    return terms.every((term) => words.includes(term)) || (phrase && sentences.includes(phrase));
  };
  return (row) => {
    if (row.code === named) return 0;
    if (row.code.startsWith(pointed ?? `0.${digits}`)) return 1;
    if (!pointed && row.code.includes(digits)) return 2;
    return terms.length && hasWords(row) ? 3 : null;
  };
}

// A period or a saltus finds a refuted pattern only among refuted or unsettled rows, so that it agrees with the bars.
function filterBy(field, listing) {
  const value = listing[field];
  if (!(field in distributions)) return (row) => row[field] === value;
  const isCounted = listing.status === "refuted" || listing.class === "unsettled" ? (row) => row.period : hasPattern;
  return (row) => isCounted(row) && (value === "other" ? !distributions[field].has(row[field]) : `${row[field]}` === value);
}

// The `rows` of the listing, the best answers first, and how many more the search finds that the filters hide.
export function matchingRows(listing) {
  const byRank = groupBy(census.rows, rankFor(listing.search));
  const found = [0, 1, 2, 3].flatMap((rank) => byRank.get(rank) ?? []);
  const tests = FILTERS.filter((field) => listing[field] && field !== "distinct").map((field) => filterBy(field, listing));
  const kept = found.filter((row) => tests.every((test) => test(row)));
  const rows = listing.distinct ? Array.from(groupBy(kept, (row) => row.first).values(), ([row]) => row) : kept;
  return { rows, hidden: listing.search.trim() ? found.length - rows.length : 0 };
}
