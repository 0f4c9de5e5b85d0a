// The map of all codes, and the distributions of period and saltus.

const SHADES = ["periodic-proved", "periodic-observed", "arithmetic-proved", "arithmetic-observed", "unsettled-open"];
const MOST_BARS = 14;

// A square block for each first digit; or one block, where that would leave little in each.
const blocks = (() => {
  const byFirstDigit = groupBy(census.rows, (row) => row.code.slice(0, 3));
  const groups = census.rows.length >= 3 * byFirstDigit.size ? [...byFirstDigit] : [["", census.rows]];
  const side = Math.ceil(Math.sqrt(Math.max(...groups.map(([, rows]) => rows.length))));
  return groups.map(([prefix, rows]) => {
    // A full census lacks only 0.0, whose place stays empty so that all blocks line up.
    const cells = prefix === "0.0" && rows.length === side * side - 1 ? [null, ...rows] : rows;
    return { prefix, side, cells, canvas: element("canvas", {}) };
  });
})();

function buildMap() {
  const present = new Set(census.rows.map(shadeOf));
  byId("legend").append(
    ...SHADES.filter((shade) => present.has(shade)).map((shade) =>
      swatch(shade, shade.replace("-open", "").replace("-", ", ")),
    ),
  );
  for (const { prefix, side, cells, canvas } of blocks) {
    const rowAt = ({ clientX, clientY }) => {
      const box = canvas.getBoundingClientRect();
      const step = (offset) => Math.max(0, Math.min(side - 1, Math.floor((offset / box.width) * side)));
      return cells[step(clientY - box.top) * side + step(clientX - box.left)];
    };
    const point = (row) => (byId("pointed").textContent = row ? `${row.code} · ${verdictInWords(row)}` : "\u00a0");
    canvas.onmousemove = (event) => point(rowAt(event));
    canvas.onmouseleave = () => point(null);
    canvas.onclick = (event) => {
      const row = rowAt(event);
      if (row) location.hash = idOf(row.code);
    };
    byId("map").append(element("figure", {}, element("figcaption", {}, prefix && `${prefix}…`), canvas));
  }
}

// Codes that the table's filters leave out are faded.
function drawMap() {
  const colours = Object.fromEntries(SHADES.map((shade) => [shade, colour(shade)]));
  const matches = new Set(table.matches);
  for (const { side, cells, canvas } of blocks) {
    const size = Math.ceil(256 / side);
    const gap = side <= 8 ? 2 : 0;
    Object.assign(canvas, { width: side * size, height: Math.ceil(cells.length / side) * size });
    const pen = canvas.getContext("2d");
    const alike = (a, b) => b && a.kind === b.kind && a.status === b.status && matches.has(a) === matches.has(b);
    for (let start = 0, end = 1; start < cells.length; start = end++) {
      const row = cells[start];
      if (!row) continue;
      // Neighbours mostly agree, and one rectangle for them all is much quicker.
      while (!gap && end % side && alike(row, cells[end])) end++;
      pen.fillStyle = colours[shadeOf(row)];
      pen.globalAlpha = matches.has(row) ? 1 : 0.15;
      pen.fillRect((start % side) * size, Math.floor(start / side) * size, (end - start) * size - gap, size - gap);
    }
  }
}

// A bar for each of the commonest values of `field`, and one for the rest. `choose` is told a bar's value.
function buildBars(field, choose) {
  const settled = census.rows.filter((row) => row.period);
  const groups = [...groupBy(settled, (row) => row[field])].sort(([, a], [, b]) => b.length - a.length);
  const rare = groups.length > MOST_BARS ? groups.splice(MOST_BARS - 1) : [];
  const bars = groups.sort(([a], [b]) => a - b).map(([value, rows]) => ({ value, rows, label: grouped(value) }));
  if (rare.length) bars.push({ rows: rare.flatMap(([, rows]) => rows), label: "other" });

  const longest = Math.max(...bars.map(({ rows }) => rows.length));
  const button = ({ value, rows, label }) => {
    const byShade = groupBy(rows, shadeOf);
    const parts = SHADES.filter((shade) => byShade.has(shade)).map((shade) =>
      element("span", { style: `--colour: var(--${shade}); width: ${(100 * byShade.get(shade).length) / longest}%` }),
    );
    return element(
      "button",
      { disabled: value === undefined, onclick: () => choose(value) },
      element("b", {}, label),
      element("span", { className: "bar" }, ...parts),
      grouped(rows.length),
    );
  };
  const lead = settled.length ? `Codes with each ${field}. Choose a bar to list them.` : "No code has a pattern.";
  byId(`${field}-chart`).append(element("p", {}, lead), ...bars.map(button));
}
