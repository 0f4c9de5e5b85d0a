// The address holds all that the reader has chosen, as in `#class=periodic&page=2&zoom=0.7&g0_77`, so a reload or a link
// shows the same. A move to another view adds a step to the history: a zoom, a list from a tile or a bar, or an open
// game. Refining the list does not, and closing a game takes its step back.
import { idOf } from "./codes.js";

const LISTING_FIELDS = ["search", "class", "status", "period", "saltus", "distinct", "sort", "page"];

let follower = null;
let followed = null;

// `listing` is what the table shows, `zoom` the digits that the map is enlarged to, and `game` names the open game.
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const listing = Object.fromEntries(LISTING_FIELDS.map((field) => [field, fields.get(field) ?? ""]));
  const game = [...fields].find(([key, value]) => !value && !(key in listing) && key !== "zoom")?.[0] ?? "";
  return { listing, zoom: fields.get("zoom") ?? "", game };
}

// `opensGame` says that the step before this one is the same view with no game open.
function go(method, changes, opensGame = false) {
  const { listing, zoom, game } = { ...followed, game: "", ...changes };
  const fields = new URLSearchParams(Object.entries({ ...listing, zoom }).filter(([, value]) => value));
  const hash = [String(fields), game].filter(Boolean).join("&");
  history[method]({ opensGame }, "", location.href.split("#")[0] + (hash && `#${hash}`));
  follow();
}

function follow() {
  const before = followed;
  followed = readAddress();
  const changes = {
    listingChanged: JSON.stringify(before?.listing) !== JSON.stringify(followed.listing),
    zoomChanged: before?.zoom !== followed.zoom,
    gameChanged: before?.game !== followed.game,
    // Only an address that was typed or linked to has no state yet. The browser remembers the scroll of the others.
    isNew: !history.state,
  };
  const opensGame = !changes.listingChanged && !changes.zoomChanged && !before.game;
  if (changes.isNew) history.replaceState({ opensGame }, "");
  follower(followed, changes);
}

// Calls `show` now, and whenever the address changes.
export function followAddress(show) {
  follower = show;
  window.onhashchange = follow;
  follow();
}

// A change goes back to the first page, unless it names another.
export const changeListing = (changes) => go("replaceState", { listing: { ...followed.listing, page: "", ...changes } });
export const replaceListing = (listing) => go("replaceState", { listing });
export const pushListing = (listing) => go("pushState", { listing });
export const zoomTo = (zoom) => go("pushState", { zoom });

export function openGame(code) {
  if (followed.game) go("replaceState", { game: idOf(code) }, history.state.opensGame);
  else go("pushState", { game: idOf(code) }, true);
}

export function closeGame() {
  if (!readAddress().game) return;
  if (history.state.opensGame) history.back();
  else go("replaceState", {});
}
