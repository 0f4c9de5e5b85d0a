// The dialog for one code: its verdict, plot and rules, and the codes that share its sequence.

const SHARING_SHOWN = 60;
const SLICE_MILLISECONDS = 60;
// Drawing after every slice would take longer than the computing.
const DRAWING_MILLISECONDS = 400;

// The open row, with the values computed so far.
let opened = null;

function verdictInWords(row) {
  const largest =
    `Up to heap ${grouped(census.heaps)} the largest value is ${grouped(row.maxValue)}, ` +
    `first at heap ${grouped(row.maxHeap)}.`;
  if (!row.period) return `Unsettled. ${largest}`;
  const law = `G(n + ${grouped(row.period)}) = G(n)${row.saltus ? ` + ${grouped(row.saltus)}` : ""}`;
  const standing = row.proof ? `Proved (${row.proof}).` : "Observed in these heaps, and not proved.";
  const kind = row.saltus ? "Arithmetic-periodic" : "Periodic";
  return `${kind}: ${law} for n ≥ ${grouped(row.preperiod)}. ${standing} ${largest}`;
}

function openDetail(row) {
  const rules = parseRules(row.code);
  const limit = Math.min(census.heaps, plotLimit(rules));
  opened = { row, values: [], source: grundyValues(rules, limit), nextDrawing: 0 };

  byId("detail-title").textContent = row.name && row.name !== row.code ? `${row.code} (${row.name})` : row.code;
  byId("verdict").replaceChildren(swatch(shadeOf(row)), verdictInWords(row));
  Object.assign(byId("note"), { textContent: row.note, hidden: !row.note });
  byId("rules").replaceChildren(...rulesInWords(rules).map((rule) => element("li", {}, rule)));
  byId("marks").replaceChildren(
    ...(row.period ? ["preperiod", "period"] : []).map((name) => swatch(name, `${name} ${grouped(row[name])}`)),
  );
  showSharing(row, SHARING_SHOWN);

  // A settled game opens on a window in which its period can be seen.
  const windows = [50, 100, 200, 500, 1000, 2000, 5000].filter((heaps) => heaps < limit).concat(limit);
  const enough = row.period ? 2 * row.preperiod + 4 * row.period : Infinity;
  byId("window").replaceChildren(
    ...windows.map((heaps) => element("option", { value: heaps }, `0 to ${grouped(heaps)}`)),
  );
  byId("window").value = windows.find((heaps) => heaps >= enough) ?? limit;

  if (!byId("detail").open) byId("detail").showModal();
  byId("detail").scrollTop = 0;
  showPlot();
}

function showSharing(row, most) {
  const others = census.sharing
    .get(row.first)
    .map((other) => other.code)
    .filter((code) => code !== row.code);
  if (!census.byCode.has(row.first)) others.unshift(row.first);
  const who = others.length ? counted(others.length, "other code") : "No other code here";
  byId("sharing-title").textContent =
    `${who} ${others.length > 1 ? "have" : "has"} these values up to heap ${grouped(census.heaps)}`;
  const more = element("button", { onclick: () => showSharing(row, 5 * most) }, "More");
  const codes = others.slice(0, most).map((code) => element("span", {}, link(code)));
  byId("sharing").replaceChildren(...codes, ...(others.length > most ? [more] : []));
}

// Computes for one slice of time, draws what there is, and comes back for more, so the page never stalls.
function showPlot() {
  clearTimeout(showPlot.timer);
  if (!byId("detail").open) return;
  const { row, values, source } = opened;
  const last = Number(byId("window").value);
  const deadline = performance.now() + SLICE_MILLISECONDS;
  while (values.length <= last && performance.now() < deadline) values.push(source.next().value);

  const done = values.length > last;
  if (!done) {
    byId("caption").textContent = "Computing…";
    showPlot.timer = setTimeout(showPlot);
    if (performance.now() < opened.nextDrawing) return;
  }
  const shown = values.slice(0, last + 1);
  const slope = byId("detrend").checked ? trend(row, shown) : 0;
  const heights = shown.map((value, heap) => value - slope * heap);
  drawPlot(byId("plot"), row, heights, last);
  opened.nextDrawing = performance.now() + DRAWING_MILLISECONDS;
  if (done) showCaption(row, values, last, slope);
}

function showCaption(row, values, last, slope) {
  const what = slope ? `G(n) ${slope < 0 ? "+" : "−"} ${Math.abs(slope).toPrecision(4)} n` : "G(n)";
  const part = last < census.heaps ? ` of the census’s ${grouped(census.heaps)}` : "";
  byId("caption").replaceChildren(
    `${what} for heaps 0 to ${grouped(last)}${part}, computed in this page. `,
    ...(agrees(row, values) ? [] : [element("b", {}, "These values contradict this row of the census. ")]),
    "For a file: ",
    element("code", {}, `saltus plot ${idOf(row.code)} --heaps ${census.heaps} --out ${idOf(row.code)}.svg`),
  );
}

// Whether the first values of a game fit what its row says.
function agrees({ period, saltus, preperiod, maxValue, maxHeap }, values) {
  return values.every(
    (value, heap) =>
      (heap === maxHeap ? value === maxValue : value < maxValue + (heap > maxHeap ? 1 : 0)) &&
      (!period || heap < preperiod + period || value === values[heap - period] + saltus),
  );
}
