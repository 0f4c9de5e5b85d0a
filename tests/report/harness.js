// Acts on the page as a reader would, and leaves the outcome on the root element.

const one = (selector) => document.querySelector(selector);
const texts = (selector) => Array.from(document.querySelectorAll(selector), (node) => node.textContent);
const listed = () => texts("#rows td:first-child").join(" ");

function same(actual, expected) {
  if (String(actual) !== String(expected)) throw new Error(`expected ${expected}, found ${actual}`);
}

function has(selector, text) {
  if (!one(selector).textContent.includes(text))
    throw new Error(`${selector} lacks ${text}: ${one(selector).textContent}`);
}

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries === 500) throw new Error(`never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

function enter(name, value) {
  const field = one(`#filters [name=${name}]`);
  field[field.type === "checkbox" ? "checked" : "value"] = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function plotted(code) {
  return until(() => one("#detail-title").textContent.split(" ")[0] === code && one("#caption code"));
}

function run(test) {
  const finish = (outcome) => (document.documentElement.dataset.outcome ??= outcome);
  window.onerror = finish;
  window.onload = () =>
    setTimeout(() =>
      test().then(
        () => finish("passed"),
        (error) => finish(error.stack),
      ),
    );
}
