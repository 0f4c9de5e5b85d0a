// The rows of the census.
import { byId, groupBy } from "./dom.js";

export const SHADES = [
  "periodic-proved",
  "periodic-observed",
  "arithmetic-proved",
  "arithmetic-observed",
  "automatic-proved",
  "unsettled-refuted",
  "unsettled-open",
];

export const shadeInWords = (shade) => shade.replace("-open", "").replace("-", ", ");

// `dawsons-chess` as it is written in a sentence.
function titleOf(name) {
  const whole = { lasker: "lasker’s-nim", grundy: "grundy’s-game" }[name] ?? name.replace("dawsons", "dawson’s");
  return whole.replace(/(^|-)(.)/g, (_, gap, letter) => (gap && " ") + letter.toUpperCase());
}

export const census = (({ heaps, codes, finding, findings, pictures, names, given }) => {
  const titles = new Map([...given, ...names.map(([name, code]) => [code, titleOf(name)])]);
  const shared = findings.map((cells) => {
    const [first, kind, status, pattern, proof, maxValue, maxHeap, note, refuted, near, picture] = cells;
    const [period, saltus, preperiod] = pattern ?? [null, null, null];
    const shade = `${kind}-${refuted ? "refuted" : status}`;
    const facts = { first, class: kind, status, period, saltus, preperiod, proof, maxValue, maxHeap, note, shade };
    // `claim` is the pattern that the row speaks of, true or false.
    const claim = pattern ?? refuted?.[0] ?? null;
    return { ...facts, claim, breaksAt: refuted?.[1] ?? null, near, picture: pictures[picture] };
  });
  const rows = codes.map((code, index) =>
    Object.assign(Object.create(shared[finding[index]]), { index, code, name: titles.get(code) ?? "" }),
  );
  return {
    heaps,
    rows,
    names: new Map(names),
    byCode: new Map(rows.map((row) => [row.code, row])),
    sharing: groupBy(rows, (row) => row.first),
  };
})(JSON.parse(byId("data").textContent));
