// Prints how long the search page of a site takes, in milliseconds: to open, and then for its
// slowest keystroke, up to the layout of the results. benches/speed/catalog.rs runs it.
import { pathToFileURL } from "node:url";
import { launch } from "./chromium.mjs";

const [site, ...queries] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage();
await page.goto(`${pathToFileURL(site)}/entries.html`);
const opening = await page.evaluate(() => performance.now());

let slowest = 0;
for (const query of queries) {
  for (let length = 1; length <= query.length; length += 1) {
    slowest = Math.max(slowest, await page.evaluate(timeTyping, query.slice(0, length)));
  }
  if ((await page.locator("#results li").count()) === 0) {
    throw new Error(`"${query}" found nothing`);
  }
}
console.log(`${Math.round(opening)} ${Math.round(slowest)}`);
await browser.close();

/** It runs in the page. @param {string} text */
function timeTyping(text) {
  const box = /** @type {HTMLInputElement} */ (document.querySelector("input[name=q]"));
  const started = performance.now();
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  // Asking for a size makes the browser lay the page out.
  document.body.getBoundingClientRect();
  return performance.now() - started;
}
