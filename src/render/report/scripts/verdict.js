// What a row says, in words.
import { census } from "./census.js";
import { grouped } from "./dom.js";

const law = (period, saltus) => `G(n + ${grouped(period)}) = G(n)${saltus ? ` + ${grouped(saltus)}` : ""}`;
export const percent = (share) => `${Number((100 * share).toPrecision(2))}%`;

// The heaps on which a nearest rule is judged.
export const laterHeaps = `heaps ${grouped(Math.ceil(census.heaps / 2))} to ${grouped(census.heaps)}`;

function finding(row) {
  if (row.class === "automatic") {
    return "Automatic: a finite automaton gives every value, and there is no period of either kind. Proved.";
  }
  if (row.class === "chained") return `Chained: a rule gives every value but for a chain of exceptions. Proved (${row.proof}).`;
  const { period, saltus, preperiod } = row;
  if (!period) return "Unsettled.";
  if (row.breaksAt !== null) {
    return (
      `Unsettled, with a refuted pattern. ${row.claim.join("/")} stands for period/saltus/preperiod: ` +
      `${law(period, saltus)} from n = ${grouped(preperiod)} on. It breaks at heap ${grouped(row.breaksAt)}.`
    );
  }
  const standing = row.proof ? `Proved (${row.proof}).` : "Observed in these heaps, and not proved.";
  return `${saltus ? "Arithmetic-periodic" : "Periodic"}: ${law(period, saltus)} for n ≥ ${grouped(preperiod)}. ${standing}`;
}

// A refuted pattern says more than the nearest rule, which is mostly the same one.
function nearestRule({ near, breaksAt }) {
  if (!near || breaksAt !== null) return "";
  const [period, saltus, breaks] = near;
  return ` The nearest rule, ${law(period, saltus)}, fails at ${breaks ? percent(breaks) : "none"} of ${laterHeaps}.`;
}

export function verdictInWords(row) {
  const largest = `the largest value is ${grouped(row.maxValue)}, first at heap ${grouped(row.maxHeap)}`;
  return `${finding(row)}${nearestRule(row)} Up to heap ${grouped(census.heaps)} ${largest}.`;
}

// A chained game's note says whether a period is still possible, which its formula does not.
export function noteInFull({ class: kind, formula, note }) {
  return [...(kind === "chained" || !formula ? [note] : []), ...(formula ?? [])].join("\n");
}

export function noteInBrief({ class: kind, breaksAt, note }) {
  if (kind === "automatic") return note.replace(/( with c =|, but for) .*/, " …");
  if (kind === "chained") return note.replace(/:.*/, "");
  return breaksAt === null ? note : `Breaks at heap ${grouped(breaksAt)}`;
}
