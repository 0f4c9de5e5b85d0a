// Points against their heaps, on a canvas.
import { colour, groupBy, grouped } from "./dom.js";

// Round whole numbers from low to high, at most `most` steps apart in all.
function ticks(low, high, most) {
  const least = Math.max(1, (high - low) / most);
  const step = [1, 2, 5, 10].map((lead) => lead * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step + 0);
}

// The heights to label on an axis from low to high, each with its text.
function levels(low, high, most, isLogarithmic) {
  if (!isLogarithmic) return ticks(low, high, most).map((tick) => [tick, grouped(tick).replace("-", "−")]);
  const step = Math.ceil(high / most);
  const drops = Array.from({ length: 33 }, (_, index) => index && 2 ** (index * step));
  return drops.map((drop) => [Math.log2(1 + drop), grouped(drop)]).filter(([height]) => height <= high);
}

// Draws each point at its `heightOf`, over the preperiod, the first period and the break of `row`. The scale leaves
// out the points that are `offScale`, which become arrowheads at its edge.
export function drawPlot(canvas, { row, points: all, offScale, from, to, heightOf, isLogarithmic }) {
  const far = new Set(offScale);
  const points = all.filter((point) => !far.has(point));
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  const fill = (name, ...box) => {
    pen.fillStyle = colour(name);
    pen.fillRect(...box);
  };
  const label = (text, textAlign, x, y) => {
    Object.assign(pen, { fillStyle: colour("muted"), textAlign });
    pen.fillText(text, x, y);
  };
  const widthOf = (text) => Math.ceil(pen.measureText(text).width);

  const heights = points.map(heightOf);
  const low = heights.reduce((a, b) => Math.min(a, b), from && heights.length && !isLogarithmic ? Infinity : 0);
  const high = heights.reduce((a, b) => Math.max(a, b), low + 1);
  const marks = levels(low, high, height / 40, isLogarithmic);
  const left = 8 + Math.max(16, ...marks.map(([, text]) => widthOf(text)));
  const right = width - 8 - widthOf(grouped(to)) / 2;
  const [top, bottom] = [6, height - 24];
  // A break at the last heap needs room beside it.
  const end = row.breaksAt === to ? to + Math.ceil((to - from) / 25) : to;
  const x = (heap) => left + ((heap - from + 0.5) / (end - from + 1)) * (right - left);
  const y = (value) => bottom - 7 - ((value - low) / (high - low)) * (bottom - top - 14);

  const band = (name, first, heaps) => {
    const [start, stop] = [Math.max(left, x(first - 0.5)), Math.min(right, x(first + heaps - 0.5))];
    if (stop > start) fill(name, start, top, Math.max(2, stop - start), bottom - top);
  };
  if (row.claim) {
    const [period, , preperiod] = row.claim;
    band("preperiod", 0, preperiod);
    band("period", preperiod, period);
  }
  if (row.breaksAt !== null) band("break", row.breaksAt, 1);
  for (const [level, text] of marks) {
    fill("line", left, Math.round(y(level)), right - left, 1);
    label(text, "right", left - 6, y(level) + 4);
  }
  fill("muted", left, bottom, right - left, 1);
  for (const tick of ticks(from, end, width / (45 + widthOf(grouped(to))))) {
    fill("muted", Math.floor(x(tick)), bottom, 1, 5);
    label(grouped(tick), "center", x(tick), bottom + 18);
  }

  const radius = Math.min(3, 0.6 + 0.8 * Math.sqrt((right - left) / Math.max(1, points.length)));
  // The last exception and the break are what the verdict turns on, so they are drawn larger.
  const isKey = ({ heap, strays }) => strays && (heap === row.breaksAt || heap === row.claim[2] - 1);
  // So is a point with few near it, which may be the only sign that a sequence has not settled.
  const places = groupBy(points, (point) => `${x(point.heap) >> 4} ${y(heightOf(point)) >> 4}`);
  const lone = new Set([...places.values()].filter((near) => near.length < 4).flat());
  const sizeOf = (point) => (isKey(point) ? 4.5 : lone.has(point) ? Math.max(2, radius) : radius);
  for (const strays of [false, true]) {
    pen.fillStyle = colour(strays ? "stray" : "link");
    points.forEach((point, index) => {
      if (point.strays !== strays) return;
      const [across, down, size] = [x(point.heap), y(heights[index]), sizeOf(point)];
      // A tiny square looks the same as a tiny disc, and is far quicker.
      if (size < 1) return pen.fillRect(across - size, down - size, 2 * size, 2 * size);
      pen.beginPath();
      pen.arc(across, down, size, 0, 2 * Math.PI);
      pen.fill();
    });
  }
  for (const point of offScale) {
    const [tip, base] = heightOf(point) < low ? [bottom, bottom - 10] : [top, top + 10];
    pen.fillStyle = colour(point.strays ? "stray" : "link");
    pen.fill(new Path2D(`M${x(point.heap)} ${tip}L${x(point.heap) - 5} ${base}h10z`));
  }
}
