// The rows, and what every part of the page shares. Text reaches the page only as text nodes.

const byId = (id) => document.getElementById(id);
const grouped = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function swatch(colourName, ...children) {
  return element("span", { className: "swatch", style: `--colour: var(--${colourName})` }, ...children);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const idOf = (code) => (code === "grundy" ? code : `g${code.replace(".", "_").replace("[", "r").replace("]", "")}`);

const census = (({ heaps, codes, finding, findings, names }) => {
  const nameOf = new Map(names.map(([name, code]) => [code, name]));
  const rows = codes.map((code, index) => {
    const [first, pattern, proof, maxValue, maxHeap, note] = findings[finding[index]];
    const [period, saltus, preperiod] = pattern ?? [null, null, null];
    const kind = !pattern ? "unsettled" : saltus ? "arithmetic" : "periodic";
    const status = !pattern ? "open" : proof ? "proved" : "observed";
    const name = nameOf.get(code) ?? "";
    return { index, code, name, kind, status, period, saltus, preperiod, proof, maxValue, maxHeap, first, note };
  });
  return {
    heaps,
    rows,
    byCode: new Map(rows.map((row) => [row.code, row])),
    sharing: groupBy(rows, (row) => row.first),
  };
})(JSON.parse(byId("data").textContent));

const shadeOf = (row) => `${row.kind}-${row.status}`;
const link = (code) => (census.byCode.has(code) ? element("a", { href: `#${idOf(code)}` }, code) : code);
