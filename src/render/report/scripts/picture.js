// The open game's plot: which heaps it shows and how, and the words around it.
import { census } from "./census.js";
import { idOf } from "./codes.js";
import { byId, element, grouped, say, swatch } from "./dom.js";
import { drawPlot } from "./plot.js";
import { agrees, computedPoints, outliers, outlinePoints, trend } from "./points.js";
import { parseRules } from "./rules.js";
import { grundyValues } from "./values.js";

const SLICE_MILLISECONDS = 60;
// Drawing after every slice would take longer than the computing.
const DRAWING_MILLISECONDS = 400;

const NAMED_OUTLIERS = 4;

// The open row, with its spans and the values computed so far.
let pictured = null;

// The first span is the one that shows the verdict. It should end at `wanted`, and may fall short.
function spansOf({ picture: [reach, spans] }) {
  const chosen = spans.map(([from, to, wanted, outline]) => ({ from, to, wanted, outline }));
  const last = Math.min(reach, census.heaps);
  const ends = [50, 200, 1000, 5000].filter((to) => to < last).concat(last);
  const isNew = (to) => to > 0 && !chosen.some((span) => span.from === 0 && span.to === to);
  return chosen.concat(ends.filter(isNew).map((to) => ({ from: 0, to, wanted: to, outline: null })));
}

// A game that climbs draws a straight line, in which nothing else can be seen.
function clearestView({ claim, maxValue, maxHeap }, { to }) {
  if (claim) return claim[1] && to > 200 ? "detrended" : "values";
  return maxHeap > 0.9 * census.heaps && maxValue > Math.max(50, census.heaps / 16) ? "drops" : "values";
}

export function openPicture(row) {
  clearTimeout(pictured?.timer);
  const spans = spansOf(row);
  pictured = { row, spans, values: [], source: grundyValues(parseRules(row.code), row.picture[0]), nextDrawing: 0 };
  const option = ({ from, to }) => element("option", {}, `${grouped(from)} to ${grouped(to)}`);
  byId("span").replaceChildren(...spans.map(option));
  byId("view").value = clearestView(row, spans[0]);
  const [period, , preperiod] = row.claim ?? [];
  const marks = [
    preperiod > 0 && swatch("preperiod", `preperiod ${grouped(preperiod)}`),
    period && swatch("period", `period ${grouped(period)}`),
    row.breaksAt !== null && swatch("break", `break at ${grouped(row.breaksAt)}`),
    (preperiod > 0 || row.breaksAt !== null) && swatch("stray", "values off the pattern"),
  ];
  byId("marks").replaceChildren(...marks.filter(Boolean));
  showPicture();
}

// Computes for one slice of time, draws what there is, and comes back for more, so the page never stalls.
export function showPicture() {
  clearTimeout(pictured?.timer);
  if (!byId("detail").open) return;
  const { row, spans, values, source } = pictured;
  const span = spans[byId("span").selectedIndex];
  // Which heaps stray is known only after the first period.
  const needed = span.outline
    ? -1
    : Math.min(row.picture[0], Math.max(span.to, row.claim ? row.claim[0] + row.claim[2] : 0));
  const deadline = performance.now() + SLICE_MILLISECONDS;
  while (values.length <= needed && performance.now() < deadline) values.push(source.next().value);

  say("shortfall", shortfall(row, spans[0], span));
  const done = values.length > needed;
  if (!done) {
    byId("caption").textContent = "Computing…";
    pictured.timer = setTimeout(showPicture);
    if (performance.now() < pictured.nextDrawing) return;
  }
  const points = span.outline ? outlinePoints(span.outline) : computedPoints(values, row, span);
  const view = viewOf(row, points);
  // A close-up is there to show the pattern, where the whole plot shows how far values stray from it.
  const offScale = span.from > 0 && !view.isLogarithmic ? outliers(points, view.heightOf) : [];
  drawPlot(byId("plot"), { row, points, offScale, ...span, ...view });
  pictured.nextDrawing = performance.now() + DRAWING_MILLISECONDS;
  if (done) showCaption(row, points, span, view, offScale);
}

function viewOf(row, points) {
  if (byId("view").value === "drops") {
    const what = "How far G(n) lies below the largest value so far, on a log scale,";
    return { what, heightOf: ({ drop }) => Math.log2(1 + drop), isLogarithmic: true };
  }
  const slope = byId("view").value === "detrended" ? trend(row, points) : 0;
  const what = slope ? `G(n) ${slope < 0 ? "+" : "−"} ${Math.abs(slope).toPrecision(4)} n` : "G(n)";
  return { what, heightOf: ({ heap, value }) => value - slope * heap };
}

// A warning on any plot that ends before the verdict can be seen.
function shortfall({ claim, breaksAt }, verdict, { to }) {
  const goal = breaksAt ?? (claim ? claim[0] + claim[2] - 1 : census.heaps);
  if (to >= goal) return "";
  const missed = breaksAt !== null ? "the break" : claim ? "the end of the first period" : "the census’s end";
  const warning = `This plot stops at heap ${grouped(to)}, short of ${missed} at ${grouped(goal)}.`;
  const advice = "To reach it, make the report with --outlines, --checkpoint, --values or more --seconds.";
  return verdict.to < goal ? `${warning} What it suggests may not last. ${advice}` : warning;
}

function showCaption(row, points, { from, to, wanted, outline }, { what }, offScale) {
  const shows = `${what} for heaps ${grouped(from)} to ${grouped(to)}`;
  const thinned = `: an outline of ${grouped(points.length)} of them, which favours rare values and drops`;
  const source = !outline ? ", computed in this page" : points.length <= to - from ? thinned : "";
  const far = offScale.slice(0, NAMED_OUTLIERS).map(({ heap, value }) => `G(${grouped(heap)}) = ${grouped(value)}`);
  const id = idOf(row.code);
  const heaps = from ? `--from ${from} --heaps ${to}` : `--heaps ${wanted}`;
  const command = `saltus plot ${id} ${heaps} --view ${byId("view").value} --out ${id}.svg`;
  byId("plot").setAttribute("aria-label", shows);
  byId("caption").replaceChildren(
    `${shows}${source}. `,
    offScale.length ? `Off the scale, at the arrowheads: ${far.join(", ")}${offScale.length > far.length ? ", …" : ""}. ` : "",
    agrees(row, points, census.heaps) ? "" : element("b", {}, "These values contradict this row of the census. "),
    "For a file: ",
    element("code", {}, command),
  );
}
