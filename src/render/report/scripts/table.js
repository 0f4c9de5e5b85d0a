// The table and its order. Only one page of rows is ever in the document.
import { changeListing, readAddress } from "./address.js";
import { census } from "./census.js";
import { codeOf, link } from "./codes.js";
import { byId, element, grouped, swatch } from "./dom.js";
import { showPagers } from "./pager.js";
import { noteInBrief, percent } from "./verdict.js";

const statusOf = (row) => (row.breaksAt === null ? row.status : "refuted");
const firstOf = (row) => (row.first === row.code ? null : row.first);
const numeric = (id, title, key) => ({ id, title, key, className: "number", cell: (row) => grouped(key(row)) });

// `key` is what a column sorts by, and null for an empty cell.
const COLUMNS = [
  {
    id: "code",
    title: "Code",
    key: (row) => row.index,
    cell: (row) => element("span", {}, link(row.code), row.name && element("small", {}, row.name)),
  },
  { id: "class", title: "Class", key: (row) => row.class, cell: (row) => swatch(row.shade, row.class) },
  { id: "status", title: "Status", key: statusOf, cell: statusOf },
  numeric("period", "Period", (row) => row.period),
  numeric("saltus", "Saltus", (row) => row.saltus),
  numeric("preperiod", "Preperiod", (row) => row.preperiod),
  numeric("max_value", "Largest value", (row) => row.maxValue),
  census.rows.some((row) => row.near) && {
    ...numeric("near", "Near-regular", (row) => row.near?.[2] ?? null),
    cell: ({ near: [period, saltus, breaks] }) => `${percent(breaks)} off ${period}/${saltus}`,
  },
  { id: "same_as", title: "Same as", key: firstOf, cell: (row) => link(row.first) },
  { id: "note", title: "Note", key: (row) => row.note || null, className: "note", cell: noteInBrief },
].filter(Boolean);

export function buildTable() {
  for (const { id, title, className = "" } of COLUMNS) {
    const onclick = () => changeListing({ sort: (readAddress().listing.sort || "code") === id ? `-${id}` : id });
    byId("headings").append(element("th", { className, scope: "col" }, element("button", { onclick }, title)));
  }
  byId("by-nearness").hidden = !COLUMNS.some(({ id }) => id === "near");
  byId("by-nearness").onclick = () => changeListing({ sort: "near" });
}

// Empty cells come last in either direction, and ties stay in digit order.
function sorted(rows, { sort, search }) {
  const column = COLUMNS.find(({ id }) => id === sort.replace("-", "")) ?? COLUMNS[0];
  const sign = sort.startsWith("-") ? -1 : 1;
  COLUMNS.forEach((other, index) => {
    const direction = sign < 0 ? "descending" : "ascending";
    byId("headings").children[index].setAttribute("aria-sort", other === column ? direction : "none");
  });
  // Until the reader sorts, the game that the search names comes first.
  const named = sort ? null : codeOf(search);
  const keyOf = (row) => (row.code === named ? -1 : column.key(row));
  const compare = (a, b) => (a === null) - (b === null) || (a < b ? -sign : a > b ? sign : 0);
  return rows.toSorted((a, b) => compare(keyOf(a), keyOf(b)));
}

export function showTable(rows, listing) {
  const cells = (row) =>
    COLUMNS.map(({ key, cell, className = "" }) => element("td", { className }, key(row) === null ? "" : cell(row)));
  const shown = sorted(rows, listing).slice(...showPagers(rows.length, listing));
  byId("rows").replaceChildren(...shown.map((row) => element("tr", {}, ...cells(row))));
}
