// What a plot is drawn from. A point is a heap with its value, its drop below the largest value so far, and whether
// it strays from the row's pattern.

const OUTLINE_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

// The inverse of `encode` in outline.rs.
export function outlinePoints(outline) {
  let at = 0;
  const next = () => {
    const digit = OUTLINE_DIGITS.indexOf(outline[at++]);
    return digit < 32 ? digit : digit - 32 + 32 * next();
  };
  const points = [];
  for (let heap = 0, peak = 0; at < outline.length;) {
    heap += next();
    peak += next();
    const flagged = next();
    const drop = Math.floor(flagged / 2);
    points.push({ heap, value: peak - drop, drop, strays: flagged % 2 === 1 });
  }
  return points;
}

// The points of the heaps from `from` to `to`, as far as `values` reaches.
export function computedPoints(values, { claim }, { from, to }) {
  const [period, saltus, preperiod] = claim ?? [];
  const predicted = (heap) => {
    const laps = Math.floor((heap - preperiod) / period);
    return values[heap - laps * period] + laps * saltus;
  };
  const hasLap = claim !== null && values.length >= preperiod + period;
  let peak = 0;
  const point = (value, heap) => {
    peak = Math.max(peak, value);
    return { heap, value, drop: peak - value, strays: hasLap && value !== predicted(heap) };
  };
  return values
    .slice(0, to + 1)
    .map(point)
    .slice(from);
}

// The pattern's rise for each heap, or else a trimmed mean of slopes, which rare drops do not move.
export function trend({ claim }, points) {
  if (claim) return claim[1] / claim[0];
  const slopes = points
    .slice(Math.max(1, points.length >> 1))
    .map(({ heap, value }, index) => (value - points[index].value) / (heap - points[index].heap))
    .sort((a, b) => a - b);
  const middle = slopes.slice(slopes.length >> 3, slopes.length - (slopes.length >> 3));
  return middle.reduce((sum, slope) => sum + slope / middle.length, 0);
}

// The few points that lie so far from the rest that a scale with them would flatten it.
export function outliers(points, heightOf) {
  const heights = points.map(heightOf).sort((a, b) => a - b);
  const few = Math.floor(heights.length / 20);
  const [low, high] = [heights[few], heights.at(-1 - few)];
  const reach = 3 * Math.max(high - low, 2);
  return points.filter((point) => heightOf(point) < low - reach || heightOf(point) > high + reach);
}

// Whether `points` fit what `row` says of the heaps up to `heaps`.
export function agrees({ claim, breaksAt, maxValue, maxHeap }, points, heaps) {
  const fitsPeak = ({ heap, value }) =>
    heap > heaps || (heap === maxHeap ? value === maxValue : value < maxValue + (heap > maxHeap ? 1 : 0));
  const fitsClaim = ({ heap, strays }) =>
    !claim || heap < claim[2] || heap > (breaksAt ?? heaps) || strays === (heap === breaksAt);
  return points.every((point) => fitsPeak(point) && fitsClaim(point));
}
