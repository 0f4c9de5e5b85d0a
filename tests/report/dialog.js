// Opening, reading and closing a game.
import assert from "node:assert/strict";
import { test } from "node:test";
import { box, focused, follow, hash, isOpen, page, plotted, press, text, texts, until, visit } from "./reader.js";

const closed = () => until(() => !document.querySelector("#detail").open && !location.hash);

test("the dialog gives the verdict, the rules and the formula", async () => {
  await visit("small", "#g0_28");
  await plotted("0.28");
  assert.ok((await text("#verdict")).includes("G(n + 53) = G(n) + 16 for n ≥ 1. Proved (carry-types)."));
  assert.deepEqual(await texts("#rules li"), [
    "take 1 counter from a heap, leaving one heap",
    "take 2 counters from a heap, leaving three heaps",
  ]);
  assert.deepEqual(await texts("#sharing a"), ["0.29"]);
  await follow("0.3c8");
  assert.match(await text("#verdict"), /^Automatic/);
  assert.equal(await text("#note.formula"), "G(9·2^k + 18) = 2^(k+1) + 3");
});

test("closed games leave no steps in the history", async () => {
  await visit("small");
  const steps = () => page.evaluate(() => history.length);
  const before = await steps();
  for (const close of [() => press("Escape"), () => page.click("#detail button"), () => page.mouse.click(5, 5)]) {
    await page.click("#rows tr:nth-child(2) a");
    await page.click("#sharing a");
    await plotted("0.29");
    assert.equal(await focused(), "detail-title");
    await close();
    await closed();
    assert.equal(await focused(), "0.28");
  }
  await follow("0.77");
  await press("Escape");
  await closed();
  // The one step that is left lies ahead, and reopens the game.
  assert.equal(await steps(), before + 1);
  await page.evaluate(() => history.forward());
  await plotted("0.77");
});

test("a double-click or a selection does not close it, and the page behind stays still", async () => {
  await visit("full");
  await page.click("#rows a", { count: 2 });
  const { x, y } = await box("#verdict");
  await page.mouse.move(x + 200, y + 10);
  await page.mouse.down();
  await page.mouse.move(5, y + 10, { steps: 2 });
  await page.mouse.up();
  const before = await page.evaluate(() => scrollY);
  await page.mouse.wheel({ deltaY: 300 });
  await new Promise((resolve) => setTimeout(resolve, 200));
  assert.deepEqual([await isOpen(), await hash(), await page.evaluate(() => scrollY)], [true, "#g0_001", before]);
});

test("More hands the focus to the first new code", async () => {
  await visit("full");
  await page.evaluate("location.hash = [...census.sharing].find(([, rows]) => rows.length > 61)[0]");
  await page.waitForSelector("#sharing button");
  await page.focus("#sharing button");
  await press("Enter");
  assert.equal(await focused(), (await texts("#sharing a"))[60]);
});
