// The page's own enumeration agrees with the library's.
for (const [code, id, values] of sequences) {
  same([idOf(code), ...grundyValues(parseRules(code), 150)], [id, ...values]);
}

// Text from the census stays text.
has("#rows td:last-child", "<img src=x onerror=alert(1)> & <!-- %%data%%");
same(document.images.length, 0);

for (const [query, codes] of [
  ["·770", "0.77"],
  ["G0_2", "0.28 0.29"],
  ["Kayles", "0.77"],
  ["onerror", "0.007"],
  ["zz", ""],
]) {
  enter("search", query);
  same(listed(), codes);
}
enter("search", "");
enter("status", "observed");
same(listed(), "0.29 0.f");
one("#filters [type=reset]").click();
await until(() => listed() === "0.007 0.28 0.29 0.77 0.f");
enter("distinct", true);
same(listed(), "0.007 0.28 0.77 0.f");

// Numbers sort as numbers, and empty cells come last.
one("#headings :nth-child(4) button").click();
same(listed(), "0.f 0.77 0.28 0.007");
one("#headings :nth-child(4) button").click();
same(listed(), "0.28 0.77 0.f 0.007");

same(texts("#saltus-chart button"), ["02", "162"]);
one("#saltus-chart button:last-child").click();
same(listed(), "0.28 0.29");

one("#rows a").click();
await plotted("0.28");
has("#verdict", "G(n + 53) = G(n) + 16 for n ≥ 1. Proved (carry-types).");
same(texts("#rules li"), [
  "take 1 counter from a heap, leaving one heap",
  "take 2 counters from a heap, leaving three heaps",
]);
same(texts("#sharing a"), ["0.29"]);
same(texts("#caption b"), []);
const before = one("#plot").toDataURL();
one("#detrend").click();
has("#caption", "G(n) − 0.3019 n");
same(one("#plot").toDataURL() === before, false);

location.hash = "g0_f";
await plotted("0.f");
has("#caption", "contradict");
one("#detail button").click();
same(one("#detail").open, false);
