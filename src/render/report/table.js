// The table: search, filters, sorting and pages. Only one page of rows is ever in the document.

const PAGE_ROWS = 50;

const numeric = (title, field) => ({
  title,
  field,
  className: "number",
  cell: (row) => row[field]?.toLocaleString("en-US"),
});
const COLUMNS = [
  { title: "Code", field: "index", cell: (row) => link(row.code) },
  { title: "Class", field: "kind", cell: (row) => swatch(shadeOf(row), row.kind) },
  { title: "Status", field: "status", cell: (row) => row.status },
  numeric("Period", "period"),
  numeric("Saltus", "saltus"),
  numeric("Preperiod", "preperiod"),
  numeric("Largest value", "maxValue"),
  { title: "Same as", field: "first", cell: (row) => (row.first === row.code ? "" : link(row.first)) },
  { title: "Note", field: "note", cell: (row) => row.note },
];

const table = { matches: [], column: COLUMNS[0], descending: false, page: 0 };

// A code in any spelling finds the codes that start with it. Other text is looked for in names, proofs and notes.
function searchFor(text) {
  const query = text.trim().toLowerCase();
  if (!query) return () => true;
  const code = query
    .replace(/^g([048c])_/, "$1.")
    .replace(/^([048c]\.[\da-f]*)r/, "$1[")
    .replace(/^([048c]?)[.,·•]/, (_, lead) => `${lead || 0}.`);
  if (/^[048c]\./.test(code)) {
    // Trailing zeros change no code, yet 0.70 is also the start of 0.701.
    const whole = code.replace(/(\..+?)0+$/, "$1");
    return (row) => row.code.startsWith(code) || row.code === whole;
  }
  const words = (row) => `${row.name} ${row.proof ?? ""} ${row.note}`.toLowerCase();
  return (row) => row.code.includes(query) || words(row).includes(query);
}

function filterRows() {
  const form = byId("filters").elements;
  const chosen = ["kind", "status", "period", "saltus"]
    .map((field) => [field, form[field].value])
    .filter(([, value]) => value);
  const found = searchFor(form.search.value);
  const rows = census.rows.filter(
    (row) => chosen.every(([field, value]) => String(row[field]) === value) && found(row),
  );
  table.matches = form.distinct.checked ? Array.from(groupBy(rows, (row) => row.first).values(), ([row]) => row) : rows;
  sortRows();
}

// Empty cells come last in either direction, and ties stay in digit order.
function sortRows() {
  const { field } = table.column;
  const sign = table.descending ? -1 : 1;
  const isEmpty = (row) => row[field] === null || row[field] === "" || (field === "first" && row.first === row.code);
  const compare = (a, b) => (a < b ? -sign : a > b ? sign : 0);
  table.matches.sort((a, b) => isEmpty(a) - isEmpty(b) || compare(a[field], b[field]) || a.index - b.index);
  COLUMNS.forEach((column, index) => {
    const direction = table.descending ? "descending" : "ascending";
    byId("headings").children[index].setAttribute("aria-sort", column === table.column ? direction : "none");
  });
  showPage(0);
}

function showPage(page) {
  const { length } = table.matches;
  const [start, end] = [page * PAGE_ROWS, Math.min(length, (page + 1) * PAGE_ROWS)];
  const cells = (row) => COLUMNS.map(({ className = "", cell }) => element("td", { className }, cell(row) ?? ""));
  table.page = page;
  byId("rows").replaceChildren(...table.matches.slice(start, end).map((row) => element("tr", {}, ...cells(row))));
  byId("shown").textContent = length
    ? `${grouped(start + 1)}–${grouped(end)} of ${grouped(length)}`
    : "No code matches";
  byId("previous").disabled = page === 0;
  byId("next").disabled = end === length;
}

function buildTable() {
  for (const column of COLUMNS) {
    const onclick = () => {
      Object.assign(table, { column, descending: table.column === column && !table.descending });
      sortRows();
    };
    byId("headings").append(
      element("th", { className: column.className ?? "" }, element("button", { onclick }, column.title)),
    );
  }
  for (const field of ["period", "saltus"]) {
    const values = [...new Set(census.rows.map((row) => row[field]))].filter((value) => value !== null);
    byId("filters").elements[field].append(
      ...values.sort((a, b) => a - b).map((value) => element("option", { value }, grouped(value))),
    );
  }
  byId("previous").onclick = () => showPage(table.page - 1);
  byId("next").onclick = () => showPage(table.page + 1);
}
