// A reader at a real browser, with a mouse and a keyboard. `browser.rs` gives the arguments.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const [kind, executablePath, folder] = process.argv.slice(2);

export const DESKTOP = { width: 1200, height: 900 };
export const PHONE = { width: 360, height: 700 };
export const inFolder = (name) => join(folder, name);

// Chromium refuses to start its sandbox as root. All else here saves time: no imitated GPU, few frames, few processes.
const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
const unused = "BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup";
const settings = {
  chrome: { args: [...sandbox, "--disable-gpu", `--disable-features=${unused}`] },
  firefox: {
    extraPrefsFirefox: {
      "browser.sessionhistory.max_total_viewers": 0,
      "dom.ipc.processPrelaunch.enabled": false,
      "general.smoothScroll": false,
      "layout.frame_rate": 20,
      "ui.prefersReducedMotion": 1,
    },
  },
};
const browser = await puppeteer.launch({ browser: kind, executablePath, timeout: 120_000, ...settings[kind] });
export const page = await browser.newPage();

const errors = [];
page.on("pageerror", (error) => errors.push(error.message));
afterEach(() => assert.deepEqual(errors.splice(0), []));
after(() => browser.close());

// Each visit has its own address, so that it loads the page anew.
let visits = 0;

export async function visit(name, hash = "", viewport = DESKTOP) {
  if (page.viewport() !== viewport) await page.setViewport(viewport);
  await page.goto(`${pathToFileURL(inFolder(`${name}.html`))}?${visits++}${hash}`);
}

export const texts = (selector) => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));
export const text = async (selector) => (await texts(selector))[0];
export const listed = async () => (await texts("#rows td:first-child a")).join(" ");
export const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);
export const box = (selector) => page.$eval(selector, (node) => node.getBoundingClientRect().toJSON());
export const isOpen = () => page.evaluate(() => document.querySelector("#detail").open);
export const hash = () => page.evaluate(() => location.hash);
export const until = (condition, ...values) => page.waitForFunction(condition, { polling: 10 }, ...values);

export async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function search(query) {
  await page.$eval(
    "[name=search]",
    (field, value) => {
      field.focus();
      Object.assign(field, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    },
    query,
  );
}

export function plotted(code) {
  const isPlotted = (code) =>
    document.querySelector("#detail[open] h2")?.textContent.split(" ")[0] === code &&
    document.querySelector("#caption code");
  return until(isPlotted, code);
}

export async function follow(fragment, code = fragment) {
  await page.evaluate((fragment) => (location.hash = fragment), fragment);
  await plotted(code);
}

// How many columns of the plot have the colour `name`, as a share of its width; and where the last of them lies.
export function painted(name) {
  return page.$eval(
    "#plot",
    (canvas, name) => {
      const wanted = getComputedStyle(canvas).getPropertyValue(`--${name}`);
      const rgb = [1, 3, 5].map((at) => parseInt(wanted.slice(at, at + 2), 16));
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const columns = new Set();
      for (let at = 0; at < data.length; at += 4) {
        if (rgb.every((level, index) => Math.abs(data[at + index] - level) < 3)) columns.add((at / 4) % width);
      }
      return { share: columns.size / width, last: Math.max(...columns) / width };
    },
    name,
  );
}
