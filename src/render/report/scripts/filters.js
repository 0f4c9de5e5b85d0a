// The form above the table.
import { changeListing, openGame, readAddress, replaceListing } from "./address.js";
import { census } from "./census.js";
import { codeOf } from "./codes.js";
import { byId, element, grouped } from "./dom.js";
import { distributions, matchingRows } from "./search.js";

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
    const [rows, named] = [matchingRows(listing), codeOf(listing.search)];
    const row = rows.length === 1 ? rows[0] : rows.find(({ code }) => code === named);
    if (row) openGame(row.code);
  };
  byId("clear").onclick = () => replaceListing({});
}

export function showFilters(listing) {
  for (const field of byId("filters").querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = listing[field.name] !== "";
    else if (field.value !== listing[field.name]) field.value = listing[field.name];
  }
}
