// What every part of the page is built with. Text reaches the page only as text nodes.

export const byId = (id) => document.getElementById(id);
export const grouped = (number) => number.toLocaleString("en-US");
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function swatch(colourName, ...children) {
  return element("span", { className: "swatch", style: `--colour: var(--${colourName})` }, ...children);
}

// An element whose text is empty takes no room.
export function say(id, text) {
  Object.assign(byId(id), { textContent: text, hidden: !text });
}

// A click with a key held down asks the browser for a new tab or window.
export const isPlainClick = (event) => !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey);

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
