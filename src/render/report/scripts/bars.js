// The distributions of period and saltus.
import { SHADES } from "./census.js";
import { byId, element, groupBy, grouped } from "./dom.js";
import { showList } from "./filters.js";
import { distributions } from "./search.js";

const spoken = (text) => element("span", { className: "spoken" }, text);

export function buildBars() {
  for (const [field, groups] of Object.entries(distributions)) {
    const longest = Math.max(...Array.from(groups.values(), (rows) => rows.length));
    const bar = ([value, rows]) => {
      const byShade = groupBy(rows, (row) => row.shade);
      const parts = SHADES.filter((shade) => byShade.has(shade)).map((shade) =>
        element("span", { style: `--colour: var(--${shade}); width: ${(100 * byShade.get(shade).length) / longest}%` }),
      );
      return element(
        "button",
        { onclick: () => showList({ [field]: String(value) }) },
        element("b", {}, spoken(`${field} `), grouped(value), spoken(", codes: ")),
        element("span", { className: "bar" }, ...parts),
        grouped(rows.length),
      );
    };
    const lead = groups.size ? `Codes with each ${field}. Choose a bar to list them.` : "No code has a pattern.";
    byId(`${field}-chart`).append(element("p", {}, lead), ...Array.from(groups, bar));
  }
}
