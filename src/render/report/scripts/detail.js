// The dialog for one code: its verdict, plot and rules, and the codes that share its sequence.
import { closeGame } from "./address.js";
import { census } from "./census.js";
import { link } from "./codes.js";
import { byId, counted, element, grouped, say, swatch } from "./dom.js";
import { openPicture, showPicture } from "./picture.js";
import { parseRules, rulesInWords } from "./rules.js";
import { noteInFull, verdictInWords } from "./verdict.js";

const SHARING_SHOWN = 60;

// Whether the dialog, as it is now, has had a click.
let wasClicked = false;

export function openDetail(row) {
  byId("detail-title").textContent = row.name ? `${row.code} (${row.name})` : row.code;
  byId("verdict").replaceChildren(swatch(row.shade), verdictInWords(row));
  say("note", noteInFull(row));
  byId("note").classList.toggle("formula", ["automatic", "chained"].includes(row.class));
  const rules = parseRules(row.code);
  byId("rules-title").hidden = byId("rules").hidden = !rules;
  if (rules) byId("rules").replaceChildren(...rulesInWords(rules).map((rule) => element("li", {}, rule)));
  showSharing(row, SHARING_SHOWN);
  if (!byId("detail").open) byId("detail").showModal();
  wasClicked = false;
  byId("detail-title").focus();
  byId("detail").scrollTop = 0;
  openPicture(row);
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
  const onclick = () => {
    showSharing(row, 5 * most);
    byId("sharing").children[most].firstChild.focus();
  };
  const codes = others.slice(0, most).map((code) => element("span", {}, link(code)));
  byId("sharing").replaceChildren(...codes, others.length > most ? element("button", { onclick }, "More") : "");
}

export function buildDetail() {
  const dialog = byId("detail");
  const isOutside = ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    return target === dialog && (x < left || x > right || y < top || y > bottom);
  };
  // A selection of text that ends outside is a click too.
  let pressedOutside = false;
  dialog.onpointerdown = (event) => (pressedOutside = isOutside(event));
  dialog.onclick = (event) => {
    // The second half of the double-click that opened the dialog was not aimed at it.
    if (event.detail > 1 && !wasClicked) return event.preventDefault();
    wasClicked = true;
    if (pressedOutside && isOutside(event)) dialog.close();
  };
  // It also closes because the address has moved on, to no game or to a missing one.
  dialog.onclose = () => !dialog.open && byId("missing").hidden && closeGame();
  byId("view").onchange = byId("span").onchange = showPicture;
  window.addEventListener("resize", showPicture);
}
