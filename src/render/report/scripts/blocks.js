// One block of the map: a small square for each code that starts with the block's digits.
import { SHADES, shadeInWords } from "./census.js";
import { colour, counted, element, groupBy, grouped } from "./dom.js";

// A mouse can aim at squares of this many pixels, and a finger at none of them.
const LEAST_SQUARE = 6;

// `zoom` is told the click that enlarges the block, `open` a row that was clicked, and `point` the row under the mouse.
export function makeBlock({ prefix, rows, side }, { zoom, open, point }) {
  // A full census lacks only 0.0, whose place stays empty so that all blocks line up.
  const cells = /^0\.0+$/.test(prefix) && rows.length === side * side - 1 ? [null, ...rows] : rows;
  const canvas = element("canvas", {});
  const rowAt = ({ target, clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    const step = (offset) => Math.max(0, Math.min(side - 1, Math.floor((offset / box.width) * side)));
    const canAim = target === canvas && box.width / side >= LEAST_SQUARE;
    return canAim ? cells[step(clientY - box.top) * side + step(clientX - box.left)] : null;
  };
  const shares = Array.from(
    groupBy(rows, (row) => row.shade),
    ([shade, some]) => `${grouped(some.length)} ${shadeInWords(shade)}`,
  );
  const ariaLabel = `${prefix}… has ${counted(rows.length, "code")}: ${shares.join("; ")}`;
  let isMouse = false;
  const node = element("button", { ariaLabel }, `${prefix}…`, canvas);
  node.onpointerdown = ({ pointerType }) => (isMouse = pointerType === "mouse");
  node.onpointermove = (event) => point(rowAt(event));
  node.onpointerleave = () => point(null);
  node.onclick = (event) => {
    const row = isMouse && event.detail > 0 && rowAt(event);
    if (row) open(row);
    else zoom(event);
  };
  return { node, paint: (matches) => paintSquares(canvas, cells, side, matches) };
}

// Codes that are not among the `matches` are faded.
function paintSquares(canvas, cells, side, matches) {
  const colours = Object.fromEntries(SHADES.map((shade) => [shade, colour(shade)]));
  const size = Math.ceil(256 / side);
  const gap = side <= 8 ? 2 : 0;
  Object.assign(canvas, { width: side * size, height: Math.ceil(cells.length / side) * size });
  const pen = canvas.getContext("2d");
  const alike = (a, b) => b && a.shade === b.shade && matches.has(a) === matches.has(b);
  for (let start = 0, end = 1; start < cells.length; start = end++) {
    const row = cells[start];
    if (!row) continue;
    // Neighbours mostly agree, and one rectangle for them all is much quicker.
    while (!gap && end % side && alike(row, cells[end])) end++;
    pen.fillStyle = colours[row.shade];
    pen.globalAlpha = matches.has(row) ? 1 : 0.15;
    pen.fillRect((start % side) * size, Math.floor(start / side) * size, (end - start) * size - gap, size - gap);
  }
}
