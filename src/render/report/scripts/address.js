// The address holds all that the reader has chosen, as in `#class=periodic&page=2&g0_77`, so a reload or a link
// shows the same. Only opening a game adds a step to the history, and closing it takes that step back.
import { idOf } from "./codes.js";

const LISTING_FIELDS = ["search", "class", "status", "period", "saltus", "distinct", "sort", "page"];

let follower = null;
let followed = null;

// `listing` is what the table shows, and `game` the text that names the open game.
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const listing = Object.fromEntries(LISTING_FIELDS.map((field) => [field, fields.get(field) ?? ""]));
  return { listing, game: [...fields].find(([key, value]) => !value && !(key in listing))?.[0] ?? "" };
}

function go(method, { listing, game }, isStep) {
  const fields = new URLSearchParams(Object.entries(listing).filter(([, value]) => value));
  const hash = [String(fields), game].filter(Boolean).join("&");
  history[method]({ isStep }, "", location.href.split("#")[0] + (hash && `#${hash}`));
  follow();
}

function follow() {
  const [before, now] = [followed, readAddress()];
  const listingChanged = JSON.stringify(before?.listing) !== JSON.stringify(now.listing);
  // An address that was typed has no state yet.
  if (!history.state) history.replaceState({ isStep: !listingChanged && !before.game }, "");
  followed = now;
  follower(now, { listingChanged, gameChanged: before?.game !== now.game });
}

// Calls `show` now, and whenever the address changes.
export function followAddress(show) {
  follower = show;
  window.onhashchange = follow;
  follow();
}

// A change goes back to the first page, unless it names another.
export function changeListing(changes) {
  go("replaceState", { listing: { ...followed.listing, page: "", ...changes }, game: "" }, false);
}

export function replaceListing(listing) {
  go("replaceState", { listing, game: "" }, false);
}

export function openGame(code) {
  const address = { ...followed, game: idOf(code) };
  if (followed.game) go("replaceState", address, history.state.isStep);
  else go("pushState", address, true);
}

export function closeGame() {
  if (!readAddress().game) return;
  if (history.state.isStep) history.back();
  else go("replaceState", { ...followed, game: "" }, false);
}
