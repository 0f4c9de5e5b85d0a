// The controls above and below the table that turn its pages.
import { changeListing } from "./address.js";
import { census } from "./census.js";
import { codeOf } from "./codes.js";
import { byId, grouped } from "./dom.js";

const PAGE_ROWS = 50;

// Shows where the reader is among `count` rows, and gives the range of that page.
export function showPagers(count, listing) {
  const pages = Math.max(1, Math.ceil(count / PAGE_ROWS));
  const clamped = (page) => Math.min(pages, Math.max(1, Math.trunc(page) || 1));
  const page = clamped(listing.page);
  const start = (page - 1) * PAGE_ROWS;
  const end = Math.min(count, page * PAGE_ROWS);
  const named = codeOf(listing.search);
  const nothing = named && !census.byCode.has(named) ? `${named} is not in this census` : "No code matches";

  for (const pager of document.querySelectorAll(".pager")) {
    const [shown, previous, number, total, next] = pager.querySelectorAll("output, button, input, .pages");
    const turnTo = (wanted) => {
      // Rows differ in height, and the control in use should stay under the pointer.
      const before = pager.getBoundingClientRect().top;
      changeListing({ page: clamped(wanted) > 1 ? String(clamped(wanted)) : "" });
      number.value = clamped(wanted);
      scrollBy(0, pager.getBoundingClientRect().top - before);
    };
    shown.textContent = count ? `${grouped(start + 1)}–${grouped(end)} of ${grouped(count)}` : nothing;
    total.textContent = grouped(pages);
    Object.assign(number, { value: page, max: pages, onchange: () => turnTo(number.value) });
    // A button that is really disabled would drop the focus.
    Object.assign(previous, { ariaDisabled: String(page === 1), onclick: () => turnTo(page - 1) });
    Object.assign(next, { ariaDisabled: String(page === pages), onclick: () => turnTo(page + 1) });
  }
  byId("lower-pager").hidden = pages === 1;
  return [start, end];
}
