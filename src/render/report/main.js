// Builds the page and joins its parts. The address's fragment names the open code, so that it can be linked to.

function applyFilters() {
  filterRows();
  drawMap();
}

function followAddress() {
  const row = location.hash && census.rows.find((row) => `#${idOf(row.code)}` === location.hash);
  if (row) openDetail(row);
  else byId("detail").close();
}

buildTable();
buildMap();
for (const field of ["period", "saltus"]) {
  buildBars(field, (value) => {
    byId("filters").reset();
    byId("filters").elements[field].value = value;
    applyFilters();
    byId("browse").scrollIntoView();
  });
}

byId("filters").oninput = applyFilters;
byId("filters").onsubmit = (event) => event.preventDefault();
// The event comes before the fields are cleared.
byId("filters").onreset = () => setTimeout(applyFilters);
byId("detrend").onchange = byId("window").onchange = window.onresize = showPlot;
byId("detail").onclose = () => {
  if (!byId("detail").open) history.replaceState(null, "", location.href.split("#")[0]);
};
byId("detail").onclick = ({ target, clientX: x, clientY: y }) => {
  const { left, right, top, bottom } = byId("detail").getBoundingClientRect();
  if (target === byId("detail") && (x < left || x > right || y < top || y > bottom)) target.close();
};
matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  drawMap();
  showPlot();
};
window.onhashchange = followAddress;

applyFilters();
followAddress();
