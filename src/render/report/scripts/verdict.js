// What a row says, in words.
import { census } from "./census.js";
import { grouped } from "./dom.js";

const law = (period, saltus) => `G(n + ${grouped(period)}) = G(n)${saltus ? ` + ${grouped(saltus)}` : ""}`;
export const percent = (share) => `${Number((100 * share).toPrecision(2))}%`;

function finding(row) {
  if (row.class === "automatic") {
    return "Automatic: a finite automaton gives every value, and there is no period of either kind. Proved.";
  }
  if (!row.claim) return "Unsettled.";
  const [period, saltus, preperiod] = row.claim;
  if (row.breaksAt !== null) {
    return (
      `Unsettled, with a refuted pattern. ${row.claim.join("/")} stands for period/saltus/preperiod: ` +
      `${law(period, saltus)} from n = ${grouped(preperiod)} on. It breaks at heap ${grouped(row.breaksAt)}.`
    );
  }
  const standing = row.proof ? `Proved (${row.proof}).` : "Observed in these heaps, and not proved.";
  return `${saltus ? "Arithmetic-periodic" : "Periodic"}: ${law(period, saltus)} for n ≥ ${grouped(preperiod)}. ${standing}`;
}

export function verdictInWords(row) {
  const [period, saltus, breaks] = row.near ?? [];
  const near = row.near
    ? ` The nearest rule, ${law(period, saltus)}, fails at ${percent(breaks)} of the later heaps.`
    : "";
  const largest = `the largest value is ${grouped(row.maxValue)}, first at heap ${grouped(row.maxHeap)}`;
  return `${finding(row)}${near} Up to heap ${grouped(census.heaps)} ${largest}.`;
}

// An automatic game's note has the lines of its formula in a row.
export const noteInFull = ({ class: kind, note }) =>
  kind === "automatic" ? note.replace(", except ", ", except\n").replaceAll("; ", "\n") : note;

export function noteInBrief({ class: kind, claim, breaksAt, note }) {
  if (kind === "automatic") return note.replace(/ with c = .*/, " …");
  if (breaksAt === null) return note;
  const [period, saltus, preperiod] = claim.map(grouped);
  return `Breaks at heap ${grouped(breaksAt)}: period ${period}, saltus ${saltus}, preperiod ${preperiod}`;
}
