// The page by keyboard, on a phone, and as axe-core judges it.
/* global axe */
import assert from "node:assert/strict";
import { test } from "node:test";
import axeCore from "axe-core";
import { PHONE, box, focused, isOpen, kind, page, plotted, press, text, visit } from "./reader.js";

async function assertAccessible() {
  await page.evaluate(`window.axe || (() => { ${axeCore.source} })()`);
  const faults = await page.evaluate(async () => {
    const { violations } = await axe.run({ rules: { "target-size": { enabled: true } }, resultTypes: ["violations"] });
    return violations.map(({ help, nodes }) => `${help}: ${nodes[0].html}`);
  });
  assert.deepEqual(faults, []);
}

test("the map is worked by keyboard", async () => {
  await visit("large");
  await page.focus(".tile:last-child");
  await press("Tab", ...Array(7).fill("ArrowRight"));
  assert.equal(await focused(), "0.7…");
  await press("Enter", "ArrowDown", "Enter", "ArrowDown", "ArrowRight", "ArrowRight");
  assert.equal(await text("#map-title"), "Codes that start with 0.78");
  await press("Enter");
  await plotted("0.7812");
  await press("Escape");
  assert.equal(await focused(), "12");
  await press("Escape");
  assert.equal(await focused(), "0.78…");
});

test("a mouse opens a square of the map at once", async () => {
  await visit("full");
  const { x, y, width } = await box("#map :nth-child(8) canvas");
  await page.mouse.click(x + (3.5 * width) / 16, y + (10.5 * width) / 16);
  await plotted("0.7a3");
});

test("on a phone a double tap only enlarges the map, and every cell is on the screen", async () => {
  await visit("full", "", PHONE);
  await page.click("#map :nth-child(8) canvas", { count: 2 });
  const { width, height } = await box("#map a");
  assert.ok(width >= 32 && height >= 32 && !(await isOpen()));
  await new Promise((resolve) => setTimeout(resolve, 700));
  await page.click("#map [href='#g0_7a3']");
  await plotted("0.7a3");
  const [previous, next] = [await box("#lower-pager button"), await box("#lower-pager button:last-child")];
  assert.equal(next.y, previous.y);
  await visit("mixed", "", PHONE);
  assert.ok(await page.$eval(".scroll", (table) => table.scrollWidth <= table.clientWidth));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await visit("full", "#status=refuted", PHONE);
  assert.ok((await box("#rows .note")).right <= PHONE.width && (await box("#rows tr")).height < 130);
});

test("axe-core finds no fault", { skip: kind !== "chrome" && "one browser is enough" }, async () => {
  await visit("full", "#search=0.f6&nowhere");
  await assertAccessible();
  await visit("small", "#status=proved", PHONE);
  await assertAccessible();
  await visit("short", "#0.b1c");
  await plotted("0.b1c");
  await assertAccessible();
});
