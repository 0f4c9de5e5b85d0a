// Every plot shows its verdict, or says that it cannot.
/* global census, codeOf, grundyValues, idOf, outlinePoints, parseRules */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { follow, inFolder, page, painted, plotted, text, texts, visit } from "./reader.js";

const expected = JSON.parse(readFileSync(inFolder("expected.json")));

async function assertSound() {
  assert.equal(await text("#shortfall"), "");
  assert.doesNotMatch(await text("#caption"), /contradict/);
}

test("the page spells codes and computes values as the library does", async () => {
  await visit("small");
  const sample = ([spelling]) => {
    const code = codeOf(spelling);
    return [spelling, code, idOf(code), [...grundyValues(parseRules(code), 150)]];
  };
  assert.deepEqual(await page.evaluate(`${JSON.stringify(expected.samples)}.map(${sample})`), expected.samples);
  await follow("0.f");
  assert.match(await text("#caption"), /contradict/);
});

test("a plot reaches a break that lies past the census", async () => {
  await visit("full", "#0.f6");
  await plotted("0.f6");
  await assertSound();
  assert.match(await text("#verdict"), /43\/32\/604 stands for period\/saltus\/preperiod/);
  assert.match(await text("#caption"), /^G\(n\) − 0.7442 n for heaps 0 to 2,000/);
  assert.ok((await painted("break")).last > 0.9 && (await painted("stray")).last > 0.9);
});

test("a late period is seen to start, and a long one whole", async () => {
  await visit("deep", "#0.127");
  await plotted("0.127");
  await assertSound();
  const [grey, lastStray] = [await painted("preperiod"), (await painted("stray")).last];
  assert.ok(grey.last < 0.85 && Math.abs(grey.last - lastStray) < 0.02 && (await painted("link")).last > 0.9);
  await page.select("#span", "46,518 to 46,638");
  assert.match(await text("#caption"), /^G\(n\) for heaps 46,518 to 46,638\. For a file/);
  await follow("0.b1c");
  await assertSound();
  const period = await painted("period");
  assert.ok(period.share > 0.2 && period.last < 0.5);
});

test("one far value does not flatten a close-up", async () => {
  await visit("deep", "#0.01b");
  await plotted("0.01b");
  await page.select("#span", (await texts("#span option"))[1]);
  assert.match(await text("#caption"), /Off the scale, at the arrowheads: G\(22,549\) = /);
});

test("a pattern that starts past the window keeps all its digits", async () => {
  await visit("deep", "#0.3");
  await plotted("0.3");
  await assertSound();
  assert.match(await text("#verdict"), /for n ≥ 999,999,999,999,999,999\./);
});

test("a game that the page cannot compute is drawn from its outline", async () => {
  await visit("mixed");
  for (const code of await page.evaluate(() => [...census.ids.keys()])) {
    await follow(await page.evaluate((code) => idOf(code), code), code);
    await assertSound();
    assert.ok((await painted("link")).last > 0.9, code);
  }
  await follow("s(70,1,3)", "S(1,3,70)");
});

test("a plot that cannot reach says so", async () => {
  await visit("short", "#0.127");
  await plotted("0.127");
  assert.match(await text("#shortfall"), /stops at heap 20,000, short of the end of the first period at 46,581/);
});

test("an outline has true values, and the drops of the whole window", async () => {
  await visit("mixed", "#0.3c8");
  await plotted("0.3c8");
  await assertSound();
  assert.match(await text("#caption"), /below the largest value so far, on a log scale, for heaps 0 to 6,000/);
  const points = await page.evaluate(() => outlinePoints(census.byCode.get("0.3c8").picture[1][0][3]));
  let peak = 0;
  const truth = expected["0.3c8"].map((value, heap) => {
    peak = Math.max(peak, value);
    return { heap, value, drop: peak - value, strays: false };
  });
  assert.deepEqual(
    points,
    points.map(({ heap }) => truth[heap]),
  );
  const deepDrops = (some) => some.filter(({ drop }) => drop > 100).map(({ heap }) => heap);
  assert.ok(deepDrops(truth).some((heap) => heap > 2000));
  assert.deepEqual(deepDrops(points), deepDrops(truth));
});

test("no label of an axis is clipped", async () => {
  await visit("mixed", "#0.3c8");
  await plotted("0.3c8");
  await page.evaluate(() => {
    const { prototype } = CanvasRenderingContext2D;
    window.labels = [];
    prototype.fillText = function (label, x) {
      const { actualBoundingBoxLeft: left, actualBoundingBoxRight: right } = this.measureText(label);
      window.labels.push({ label, fits: x - left >= 0 && x + right <= this.canvas.clientWidth });
    };
  });
  await page.select("#view", "detrended");
  const labels = await page.evaluate(() => window.labels);
  assert.ok(labels.some(({ label }) => /^−\d,\d{3}$/.test(label)) && labels.every(({ fits }) => fits));
});
