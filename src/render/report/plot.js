// Value against heap, on a canvas.

// The pattern's rise for each heap, or else a trimmed mean of slopes, which rare drops do not move.
function trend(row, values) {
  if (row.period) return row.saltus / row.period;
  const span = Math.max(1, values.length >> 1);
  const rises = values
    .slice(span)
    .map((value, heap) => value - values[heap])
    .sort((a, b) => a - b);
  const middle = rises.slice(rises.length >> 3, rises.length - (rises.length >> 3));
  return middle.reduce((sum, rise) => sum + rise / middle.length, 0) / span;
}

// Round whole numbers from low to high, at most `most` steps apart in all.
function ticks(low, high, most) {
  const least = Math.max(1, (high - low) / most);
  const step = [1, 2, 5, 10].map((lead) => lead * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step + 0);
}

// Draws `heights`, which may not reach the `last` heap yet, over the preperiod and first period of `row`.
function drawPlot(canvas, row, heights, last) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const fill = (name, ...box) => {
    pen.fillStyle = colour(name);
    pen.fillRect(...box);
  };
  const label = (number, textAlign, x, y) => {
    Object.assign(pen, { fillStyle: colour("muted"), font: "12px system-ui, sans-serif", textAlign });
    pen.fillText(grouped(number).replace("-", "−"), x, y);
  };

  const [low, high] = heights.reduce(([low, high], y) => [Math.min(low, y), Math.max(high, y)], [0, 1]);
  const [left, right, top, bottom] = [46, width - 20, 6, height - 24];
  const x = (heap) => left + ((heap + 0.5) / (last + 1)) * (right - left);
  const y = (value) => bottom - 7 - ((value - low) / (high - low)) * (bottom - top - 14);

  const band = (name, from, heaps) => {
    const start = x(from - 0.5);
    if (heaps && from <= last)
      fill(name, start, top, Math.max(1.5, Math.min(right, x(from + heaps - 0.5)) - start), bottom - top);
  };
  band("preperiod", 0, row.preperiod);
  band("period", row.preperiod, row.period);
  for (const tick of ticks(low, high, height / 40)) {
    fill("line", left, Math.round(y(tick)), right - left, 1);
    label(tick, "right", left - 6, y(tick) + 4);
  }
  fill("muted", left, bottom, right - left, 1);
  for (const tick of ticks(0, last, width / 90)) {
    fill("muted", Math.floor(x(tick)), bottom, 1, 5);
    label(tick, "center", x(tick), bottom + 18);
  }

  const radius = Math.min(3, 0.6 + 0.8 * Math.sqrt((right - left) / (last + 1)));
  pen.fillStyle = colour("link");
  heights.forEach((value, heap) => {
    // A tiny square looks the same as a tiny disc, and is far quicker.
    if (radius < 1) return pen.fillRect(x(heap) - radius, y(value) - radius, 2 * radius, 2 * radius);
    pen.beginPath();
    pen.arc(x(heap), y(value), radius, 0, 2 * Math.PI);
    pen.fill();
  });
}
