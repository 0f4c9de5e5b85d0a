// The table and its order. Only one page of rows is ever in the document.
import { changeListing, readAddress } from "./address.js";
import { census } from "./census.js";
import { link } from "./codes.js";
import { byId, element, grouped, swatch } from "./dom.js";
import { showPagers } from "./pager.js";
import { laterHeaps, noteInBrief, percent } from "./verdict.js";

const firstOf = (row) => (row.first === row.code ? null : row.first);
const numeric = (id, title, key) => ({ id, title, key, className: "number", cell: (row) => grouped(key(row)) });
const ofPattern = (id, title) => ({
  ...numeric(id, title, (row) => row[id]),
  cell: (row) => element(row.status === "refuted" ? "s" : "span", {}, grouped(row[id])),
});

// `key` is what a column sorts by, and null for an empty cell.
const COLUMNS = [
  {
    id: "code",
    title: "Code",
    key: (row) => row.index,
    cell: (row) => element("span", {}, link(row.code), row.name && element("small", {}, row.name)),
  },
  { id: "class", title: "Class", key: (row) => row.class, cell: (row) => swatch(row.shade, row.class) },
  { id: "status", title: "Status", key: (row) => row.status, cell: (row) => row.status },
  ofPattern("period", "Period"),
  ofPattern("saltus", "Saltus"),
  ofPattern("preperiod", "Preperiod"),
  numeric("max_value", "Largest", (row) => row.maxValue),
  census.rows.some((row) => row.near) && {
    ...numeric("near", "Nearest rule", (row) => (row.status === "open" ? (row.near?.[2] ?? null) : null)),
    cell: ({ near: [period, saltus, breaks] }) => `${period}/${saltus} fails at ${percent(breaks)}`,
  },
  census.rows.some((row) => row.complexity !== null) && numeric("complexity", "Complexity", (row) => row.complexity),
  { id: "same_as", title: "Same as", key: firstOf, cell: (row) => link(row.first) },
  { id: "note", title: "Note", key: (row) => row.note || null, className: "note", cell: noteInBrief },
].filter(Boolean);

const hasColumn = (wanted) => COLUMNS.some(({ id }) => id === wanted);

// The column that puts the most regular of the unsettled games first. An older census lacks the better one, or both.
const BY_REGULARITY = ["complexity", "near"].find(hasColumn);

// A list of only unsettled games is in that order until the reader sorts or searches.
function orderOf({ sort, search, class: kind, status }) {
  return sort || (!search && (kind === "unsettled" || status === "open") && BY_REGULARITY) || "";
}

export function buildTable() {
  for (const { id, title, className = "" } of COLUMNS) {
    const onclick = () => changeListing({ sort: (orderOf(readAddress().listing) || "code") === id ? `-${id}` : id });
    byId("headings").append(element("th", { className, scope: "col" }, element("button", { onclick }, title)));
  }
  byId("by-regularity").hidden = !BY_REGULARITY;
  byId("near-help").hidden = !hasColumn("near");
  byId("complexity-help").hidden = !hasColumn("complexity");
  byId("later-heaps").textContent = laterHeaps;
  byId("by-regularity").onclick = () => changeListing({ sort: BY_REGULARITY });
}

// Empty cells come last in either direction, and ties keep their order.
function sorted(rows, sort) {
  const column = COLUMNS.find(({ id }) => id === sort.replace("-", "")) ?? COLUMNS[0];
  const sign = sort.startsWith("-") ? -1 : 1;
  COLUMNS.forEach((other, index) => {
    const direction = sign < 0 ? "descending" : "ascending";
    byId("headings").children[index].setAttribute("aria-sort", other === column ? direction : "none");
  });
  // Until the reader sorts, the best answers to the search come first.
  if (!sort) return rows;
  const compare = (a, b) => (a === null) - (b === null) || (a < b ? -sign : a > b ? sign : 0);
  return rows.toSorted((a, b) => compare(column.key(a), column.key(b)));
}

export function showTable(rows, listing) {
  const cells = (row) =>
    COLUMNS.map(({ title, key, cell, className = "" }) => {
      const node = element("td", { className }, ...(key(row) === null ? [] : [cell(row)]));
      // A phone has no room for columns, so there each cell names itself.
      node.dataset.title = title;
      return node;
    });
  const shown = sorted(rows, orderOf(listing)).slice(...showPagers(rows.length, listing));
  byId("rows").replaceChildren(...shown.map((row) => element("tr", {}, ...cells(row))));
}
