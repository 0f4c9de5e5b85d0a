// What chooses the rows of the table: the form above it, and the tiles.
import { changeListing, openGame, pushListing, readAddress, replaceListing } from "./address.js";
import { census } from "./census.js";
import { byId, counted, element, grouped, isPlainClick } from "./dom.js";
import { FILTERS, distributions, matchingRows, namedBy } from "./search.js";

export function buildFilters() {
  const form = byId("filters");
  for (const [field, groups] of Object.entries(distributions)) {
    const values = [...new Set(census.rows.map((row) => row[field]))].filter((value) => value !== null);
    form.elements[field].append(
      ...values.sort((a, b) => a - b).map((value) => element("option", { value }, grouped(value))),
      groups.has("other") ? element("option", {}, "other") : "",
    );
  }
  form.oninput = ({ target: { name, type, checked, value } }) =>
    changeListing({ [name]: type === "checkbox" ? (checked ? "1" : "") : value });
  form.onsubmit = (event) => {
    event.preventDefault();
    const { listing } = readAddress();
    const { rows } = matchingRows(listing);
    const row = census.byCode.get(namedBy(listing.search)) ?? (rows.length === 1 && rows[0]);
    if (row) openGame(row.code);
  };
  byId("clear").onclick = () => replaceListing({});
  byId("unfilter").onclick = () => {
    changeListing(Object.fromEntries(FILTERS.map((field) => [field, ""])));
    form.elements.search.focus();
  };
  for (const tile of document.querySelectorAll(".tile")) {
    tile.onclick = (event) => {
      if (!isPlainClick(event)) return;
      event.preventDefault();
      showList(Object.fromEntries(new URLSearchParams(tile.hash.slice(1))));
    };
  }
}

export function goToList() {
  byId("browse-title").focus();
  byId("browse").scrollIntoView();
}

export function showList(listing) {
  pushListing(listing);
  goToList();
}

export function showFilters(listing, hidden) {
  byId("filtered").hidden = !hidden;
  byId("filtered-text").textContent = `The filters hide ${counted(hidden, "code")} that the search finds.`;
  for (const field of byId("filters").querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = listing[field.name] !== "";
    else if (field.value !== listing[field.name]) field.value = listing[field.name];
  }
}
