// The rows of the census.
import { byId, groupBy } from "./dom.js";

export const SHADES = [
  "periodic-proved",
  "periodic-observed",
  "arithmetic-proved",
  "arithmetic-observed",
  "automatic-proved",
  "chained-proved",
  "unsettled-refuted",
  "unsettled-open",
];

export const shadeInWords = (shade) => shade.replace("-open", "").replace("-", ", ");

// `dawsons-chess` as it is written in a sentence.
function titleOf(name) {
  const whole = { lasker: "lasker’s-nim", grundy: "grundy’s-game" }[name] ?? name.replace("dawsons", "dawson’s");
  return whole.replace(/(^|-)(.)/g, (_, gap, letter) => (gap && " ") + letter.toUpperCase());
}

export const census = (({ heaps, codes, finding, findings, pictures, names, given, ids }) => {
  const titles = new Map([...given, ...names.map(([name, code]) => [code, titleOf(name)])]);
  const shared = findings.map((cells) => {
    const [first, kind, proofStatus, pattern, proof, maxValue, maxHeap, note, refuted, near, picture, complexity] = cells;
    // The page counts a refuted row apart from the open ones.
    const status = refuted ? "refuted" : proofStatus;
    const stated = pattern ?? refuted?.[0];
    const [period, saltus, preperiod] = stated?.map((n) => (typeof n === "string" ? BigInt(n) : n)) ?? [null, null, null];
    // `claim` is the pattern that the plot shows, true or false. One that follows a chain may start past the window.
    const claim = stated && Number(preperiod) + Number(period) <= (refuted?.[1] ?? heaps) ? stated : null;
    const verdict = { class: kind, status, shade: `${kind}-${status}`, proof, note, formula: pictures[picture][2] };
    const figures = { claim, period, saltus, preperiod, breaksAt: refuted?.[1] ?? null, near, complexity, maxValue, maxHeap };
    return { first, ...verdict, ...figures, picture: pictures[picture] };
  });
  const rows = codes.map((code, index) =>
    Object.assign(Object.create(shared[finding[index]]), { index, code, name: titles.get(code) ?? "" }),
  );
  return {
    heaps,
    rows,
    names: new Map(names),
    // The games that are no hexadecimal code, whose spelling and rules the page does not know.
    ids: new Map(ids),
    byCode: new Map(rows.map((row) => [row.code, row])),
    sharing: groupBy(rows, (row) => row.first),
  };
})(JSON.parse(byId("data").textContent));
