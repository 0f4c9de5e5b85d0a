// Search, filters, order, pages and the address.
import assert from "node:assert/strict";
import { test } from "node:test";
import { box, focused, follow, hash, isOpen, listed, page, plotted, press } from "./reader.js";
import { search, text, texts, until, visit } from "./reader.js";

test("text from the census stays text", async () => {
  await visit("small");
  assert.ok((await text("#rows .note")).includes("<img src=x onerror=alert(1)> & <!-- %%data%%"));
  assert.equal((await page.$$("img")).length, 0);
});

test("filters and order", async () => {
  await visit("small");
  await page.select("[name=status]", "observed");
  assert.equal(await listed(), "0.29 0.f");
  await page.click("#clear");
  await page.click("[name=distinct]");
  assert.equal(await listed(), "0.007 0.28 0.3c8 0.77 0.f");
  await page.click("#headings :nth-child(4) button");
  assert.equal(await listed(), "0.f 0.77 0.28 0.007 0.3c8");
  await page.click("#headings :nth-child(4) button");
  assert.equal(await listed(), "0.28 0.77 0.f 0.007 0.3c8");
});

test("the most regular unsettled games can be put first", async () => {
  await visit("regular");
  await page.click("#by-regularity");
  const complexities = (await texts("#rows td:nth-child(9)")).filter(Boolean).map(Number);
  assert.ok(complexities.length >= 2 && complexities.every((one, at) => !at || complexities[at - 1] <= one));
  assert.match(await text("#rows td:nth-child(8)"), /^\d+\/\d+ fails at [\d.]+%$/);
  assert.ok(await page.$eval(".scroll", (table) => table.scrollWidth <= table.clientWidth), "the notes are cut off");
  await follow("0.94");
  assert.match(await text("#verdict"), /The nearest rule, G.*, fails at [\d.]+% of heaps 2,048 to 4,096\./);
  await follow("0.7f");
  assert.match(await text("#verdict"), /^Chained/);
  assert.ok((await text("#note.formula")).split("\n").length > 2);
  await follow("0.2048");
  assert.ok((await texts("#rows .note")).includes("G(13k + r) = 4k + c(r) …"));
  assert.match(await text("#note.formula"), /^ +G\(13k \+ 15\) = .* for k ≥ 1, where 2\^m exactly divides k$/m);
  // The census's note has no room for this one.
  await follow("0.83c");
  assert.match(await text("#note.formula"), /G\(0\) = 0,[^]*G\(7·2\^k \+ 16\)[^]*with c = \(-1, 0, \*, 1, 1, 2, 2\)$/);
});

test("the search knows spellings, names and verdicts", async () => {
  await visit("full");
  for (const [query, codes] of [
    ["·770", "0.77"],
    ["G0_2a1", "0.2a1"],
    ["Kayles", "0.77 0.07"],
    ["dawsons chess", "0.137"],
    ["Dawson's Chess", "0.137"],
    ["zz", ""],
  ]) {
    await search(query);
    assert.equal(await listed(), codes, query);
  }
  await search("4!.0");
  assert.equal(await text("#upper-pager output"), "grundy is not in this census");
  await search("kayles");
  assert.deepEqual(await texts("#rows small"), ["Kayles", "Dawson’s Kayles"]);
  await search("officers");
  await press("Enter");
  await plotted("0.6");
  await visit("mixed", "#search=4!.0");
  assert.equal(await listed(), "grundy");
});

test("refuted patterns are counted, found and explained", async () => {
  await visit("full", "#status=refuted");
  const codes = await listed();
  assert.ok(codes.split(" ").includes("0.f6"));
  assert.equal(await text(".tile.refuted b"), String(codes.split(" ").length));
  assert.ok((await texts("#legend span")).includes("unsettled, refuted"));
  assert.ok((await texts("#rows .note")).includes("Breaks at heap 1,929"));
  assert.ok(await page.$$eval("#rows .note", (cells) => cells.every((cell) => cell.scrollWidth <= cell.clientWidth)));
  await page.click("#clear");
  await search("refuted");
  assert.equal(await listed(), codes);
  await follow("0.f6");
  assert.doesNotMatch(await text("#verdict"), /nearest rule/);
});

test("a refuted row is not open, and its pattern can be filtered by", async () => {
  await visit("full", "#status=open");
  const open = (await text("#upper-pager output")).split(" of ")[1];
  assert.ok((await text(".tile.unsettled small")).startsWith(`${open}\u00a0open`));
  await visit("full", "#status=refuted&period=43");
  assert.ok((await listed()).includes("0.f6"));
  await page.select("[name=status]", "");
  assert.ok(!(await listed()).includes("0.f6"));
});

test("the search finds what the page shows, the best answer first", async () => {
  await visit("full");
  const first = async () => (await listed()).split(" ")[0];
  for (const [query, code] of [
    ["1,929", "0.f6"],
    ["breaks at heap 1929", "0.f6"],
    ["43/32", "0.f6"],
    ["77", "0.77"],
    ["G(n + 12) = G(n) for n ≥ 71", "0.77"],
  ]) {
    await search(query);
    assert.equal(await first(), code, query);
  }
  for (const [query, column, cell] of [
    ["53/16/1", 4, "53"],
    ["period 53", 4, "53"],
    ["preperiod 53", 6, "53"],
    ["arithmetic-periodic", 2, "arithmetic"],
    ["periodic", 2, "periodic"],
  ]) {
    await search(query);
    assert.deepEqual([...new Set(await texts(`#rows td:nth-child(${column})`))], [cell], query);
  }
  await page.select("[name=class]", "unsettled");
  await search("kayles");
  assert.equal(await text("#filtered:not([hidden]) p"), "The filters hide 2 codes that the search finds.");
  await page.click("#unfilter");
  assert.equal(await listed(), "0.77 0.07");
});

test("a tile, a bar and a zoom are steps that Back undoes, and a link opens on its list", async () => {
  await visit("full");
  for (const [target, address] of [
    [".tile.refuted", "#status=refuted"],
    ["#saltus-chart button", "#saltus=0"],
    ["#map :nth-child(8)", "#zoom=0.7"],
  ]) {
    await page.focus(target);
    await press("Enter");
    assert.equal(await hash(), address);
    await page.evaluate(() => history.back());
    await until(() => !location.hash && document.querySelector("#map-title").textContent === "Every code");
  }
  await visit("full", "#zoom=0.7");
  assert.equal(await text("#map-title"), "Codes that start with 0.7");
  await visit("full", "#class=arithmetic");
  assert.ok(Math.abs((await box("#browse")).y) < 2);
});

test("every bar lists its codes and hands on the focus", async () => {
  await visit("full");
  for (const bar of ["#saltus-chart button", "#period-chart button:last-child"]) {
    await page.focus(bar);
    await press("Enter");
    const count = await page.$eval(bar, (button) => button.lastChild.textContent);
    assert.equal((await text("#upper-pager output")).split(" of ")[1], count);
    assert.equal(await focused(), "browse-title");
  }
  assert.equal(await hash(), "#period=other");
});

test("a reload keeps the search, filters, order, page and game", async () => {
  await visit("full");
  await search("0.");
  await page.select("[name=class]", "periodic");
  await page.click("#headings :nth-child(4) button");
  await page.click("#lower-pager button:last-child");
  const codes = await listed();
  await page.click("#rows a");
  await page.reload();
  await plotted(codes.split(" ")[0]);
  await press("Escape");
  await until(() => location.hash === "#search=0.&class=periodic&sort=period&page=2");
  assert.equal(await listed(), codes);
  assert.equal(await page.$eval("[name=search]", (field) => field.value), "0.");
});

test("a link may spell its code in any way, and says when it leads nowhere", async () => {
  await visit("small", "#0.77");
  await plotted("0.77");
  await follow("g0_28", "0.28");
  await follow("kayles", "0.77");
  for (const [fragment, cause] of [
    ["0.123", "0.123 is not in this census."],
    ["%zz", "The address names “%zz”, which is not a code."],
  ]) {
    await page.evaluate((fragment) => (location.hash = fragment), fragment);
    await until((cause) => document.querySelector("#missing:not([hidden]) p")?.textContent === cause, cause);
    assert.equal(await isOpen(), false);
  }
});

test("any of many pages can be reached, and the last keeps the focus", async () => {
  await visit("large");
  assert.ok((await page.evaluate(() => document.querySelectorAll("*").length)) < 2000);
  await page.$eval("#lower-pager input", (field) => (field.focus(), field.select()));
  await page.keyboard.type("1310\n");
  assert.equal(await text("#upper-pager output"), "65,451–65,500 of 65,535");
  await press("Tab", "Enter", "Enter");
  assert.equal(await text("#lower-pager output"), "65,501–65,535 of 65,535");
  assert.equal(await focused(), "Next");
});
