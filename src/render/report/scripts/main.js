// Builds the page, and keeps it in step with its address.
import { closeGame, followAddress, openGame } from "./address.js";
import { buildBars } from "./bars.js";
import { census } from "./census.js";
import { codeOf } from "./codes.js";
import { buildDetail, openDetail } from "./detail.js";
import { byId, isPlainClick, say } from "./dom.js";
import { buildFilters, goToList, showFilters } from "./filters.js";
import { buildMap, paintMap, showZoom } from "./map.js";
import { showPicture } from "./picture.js";
import { matchingRows } from "./search.js";
import { buildTable, showTable } from "./table.js";

function showGame(text) {
  const code = codeOf(text);
  const row = census.byCode.get(code);
  const cause = code ? `${code} is not in this census.` : `The address names “${text}”, which is not a code.`;
  say("missing-text", text && !row ? cause : "");
  byId("missing").hidden = !text || !!row;
  if (row) openDetail(row);
  else byId("detail").close();
}

buildFilters();
buildTable();
buildMap();
buildBars();
buildDetail();
byId("dismiss").onclick = closeGame;

// Following a link by its address alone would lose the search and the filters.
document.onclick = (event) => {
  const target = event.target.closest("a.code");
  if (!target || !isPlainClick(event)) return;
  event.preventDefault();
  openGame(codeOf(target.hash.slice(1)));
};
matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  paintMap();
  showPicture();
};

followAddress(({ listing, zoom, game }, { listingChanged, zoomChanged, gameChanged, isNew }) => {
  if (zoomChanged) showZoom(zoom);
  if (listingChanged) {
    const { rows, hidden } = matchingRows(listing);
    showFilters(listing, hidden);
    showTable(rows, listing);
    paintMap(new Set(rows));
  }
  // A link opens on what it was made to show.
  if (isNew && listingChanged && Object.values(listing).some(Boolean)) goToList();
  else if (isNew && zoomChanged && zoom) byId("map-title").scrollIntoView();
  if (gameChanged) showGame(game);
});
