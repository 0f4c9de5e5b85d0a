// The map of all codes. Many codes are shown as blocks, which enlarge until each code has a labelled square.
import { openGame, zoomTo } from "./address.js";
import { makeBlock } from "./blocks.js";
import { SHADES, census, shadeInWords } from "./census.js";
import { link } from "./codes.js";
import { byId, groupBy, swatch } from "./dom.js";
import { verdictInWords } from "./verdict.js";

const MOST_LABELLED = 256;

// A second click so soon after a zoom, and so near it, is the rest of a double tap.
const DOUBLE_TAP = { milliseconds: 600, pixels: 32 };

// The blocks that the reader has entered, from the whole census on.
let trail = [];
let zoomingClick = null;
let parts = [];
let highlighted = new Set();

const pointAt = (row) => (byId("pointed").textContent = row ? `${row.code} · ${verdictInWords(row)}` : "\u00a0");

// `rows` by the first digit in which they differ.
function blocksOf(rows, length) {
  const groups = groupBy(rows, (row) => row.code.padEnd(length, "0").slice(0, length));
  if (groups.size === 1) return blocksOf(rows, length + 1);
  const side = Math.ceil(Math.sqrt(Math.max(...Array.from(groups.values(), (some) => some.length))));
  return Array.from(groups, ([prefix, some]) => ({ prefix, rows: some, side }));
}

function makeSquare(row, label) {
  const title = `${row.code}, ${shadeInWords(row.shade)}`;
  const node = Object.assign(link(row.code), { textContent: label, title, style: `--colour: var(--${row.shade})` });
  node.onpointerenter = node.onfocus = () => pointAt(row);
  node.onpointerleave = node.onblur = () => pointAt(null);
  return { node, paint: (matches) => node.classList.toggle("faded", !matches.has(row)) };
}

const blocksIn = ({ prefix, rows }) => (rows.length > MOST_LABELLED ? blocksOf(rows, Math.max(3, prefix.length + 1)) : []);

// Enlarges the map as far as its blocks begin the digits of `zoom`.
export function showZoom(zoom) {
  trail = [{ prefix: "", rows: census.rows }];
  for (;;) {
    const blocks = blocksIn(trail.at(-1));
    const index = blocks.findIndex(({ prefix }) => zoom.startsWith(prefix));
    if (index < 0) return showLevel(blocks);
    trail.push({ ...blocks[index], index });
  }
}

function showLevel(blocks) {
  const { prefix, rows } = trail.at(-1);
  if (blocks.length) {
    parts = blocks.map((block) => {
      const zoom = (click) => {
        zoomingClick = click;
        zoomTo(block.prefix);
        focusPart(0);
        byId("map-title").scrollIntoView({ block: "nearest" });
      };
      return makeBlock(block, { zoom, open: (row) => openGame(row.code), point: pointAt });
    });
    byId("map").className = "blocks";
  } else {
    const isShort = prefix && rows.every(({ code }) => code.length <= prefix.length + 2);
    const width = Math.max(...rows.map(({ code }) => code.length));
    parts = rows.map((row) => makeSquare(row, isShort ? row.code.padEnd(width, "0").slice(prefix.length) : row.code));
    byId("map").className = isShort ? "squares short" : "squares";
  }
  parts.forEach(({ node }, index) => (node.tabIndex = index ? -1 : 0));
  byId("map").replaceChildren(...parts.map(({ node }) => node));
  byId("map-title").textContent = prefix ? `Codes that start with ${prefix}` : "Every code";
  byId("zoom-out").hidden = !prefix;
  paintMap();
}

// The map is one stop for Tab, and the arrow keys move within it.
function focusPart(index) {
  parts.forEach(({ node }, other) => (node.tabIndex = other === index ? 0 : -1));
  parts[index].node.focus();
}

function zoomOut() {
  const { index } = trail.at(-1);
  zoomTo(trail.at(-2).prefix);
  focusPart(index);
}

// The zoom has put something else under the finger, which nobody chose. A click by a key has a `detail` of 0.
function dropDoubleTap(click) {
  const zooming = zoomingClick;
  zoomingClick = null;
  if (!zooming?.detail || !click.detail) return;
  const distance = Math.hypot(click.clientX - zooming.clientX, click.clientY - zooming.clientY);
  const isSoon = click.timeStamp - zooming.timeStamp <= DOUBLE_TAP.milliseconds;
  // A mouse counts its clicks, where a finger may not.
  const isSecond = click.detail > zooming.detail;
  if (!(isSoon || isSecond) || distance > DOUBLE_TAP.pixels) return;
  click.preventDefault();
  click.stopPropagation();
}

export function buildMap() {
  const present = new Set(census.rows.map((row) => row.shade));
  byId("legend").append(
    ...SHADES.filter((shade) => present.has(shade)).map((shade) => swatch(shade, shadeInWords(shade))),
  );
  byId("zoom-out").onclick = zoomOut;
  document.addEventListener("click", dropDoubleTap, { capture: true });
  byId("map").onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape" && trail.length > 1) return zoomOut();
    const at = parts.findIndex(({ node }) => node === event.target);
    const columns = getComputedStyle(byId("map")).gridTemplateColumns.split(" ").length;
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
    const next = { Home: 0, End: parts.length - 1 }[event.key] ?? at + steps[event.key];
    if (!Number.isNaN(next)) event.preventDefault();
    if (parts[next]) focusPart(next);
  };
}

export function paintMap(matches = highlighted) {
  highlighted = matches;
  for (const { paint } of parts) paint(matches);
}
