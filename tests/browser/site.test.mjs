// Uses a site from disk, as a reader does. tests/cli/catalog/browser.rs builds it, and sets SITE.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launch } from "./chromium.mjs";

/** @typedef {import("playwright-core").Page} Page */

const SITE = process.env.SITE ?? "";
const browser = await launch();
after(() => browser.close());

/**
 * A test on one page, which also fails on any error, dialog, or request that leaves the disk.
 * @param {string} name
 * @param {string} address
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: Page) => Promise<void>} steps
 */
function onPage(name, address, options, steps) {
  test(name, async () => {
    const page = await browser.newPage(options);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (own) => own.url().startsWith("file:") || faults.push(own.url()));
    await page.goto(`${pathToFileURL(SITE)}/${address}`);
    await steps(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

/** @param {Page} page */
const results = (page) => page.locator("#results .name").allTextContents();

onPage("search answers as you type, and keeps markup as text", "entries.html", {}, async (page) => {
  assert.deepEqual(await results(page), ["api", "cart", "tax"]);
  await page.getByRole("searchbox").pressSequentially("who takes paym");
  assert.deepEqual(await results(page), ["api"]);
  assert.match(await page.innerText("#results"), /<img src=x onerror=alert\(1\)>/);
  await page.getByRole("searchbox").fill("páymnts");
  assert.deepEqual(await results(page), ["api"]);
  assert.equal(await page.innerText("#found"), "1 entry for “payments”");
  await page.getByRole("searchbox").fill("zebra");
  assert.ok(await page.getByText("Nothing matches").isVisible());
});

onPage("each filter narrows, and is kept in the URL", "entries.html", {}, async (page) => {
  for (const [name, value, wanted] of [
    ["owner", "@shop/web", "cart,tax"],
    ["kind", "api", "api"],
    ["tag", "money", "api"],
    ["repository", "shop", "cart,tax"],
    ["state", "overdue", "tax"],
  ]) {
    await page.selectOption(`[name=${name}]`, value);
    assert.equal(new URL(page.url()).search, `?${new URLSearchParams({ [name]: value })}`);
    await page.goto(page.url());
    assert.equal(String(await results(page)), wanted);
    await page.click("#clear");
  }
  await page.goto(`${page.url()}?owner=gone`);
  assert.deepEqual(await results(page), []);
});

onPage("the keyboard alone leads to an entry", "index.html", {}, async (page) => {
  await page.keyboard.type("/cart");
  await page.keyboard.press("Enter");
  await page.waitForURL(/entries\.html\?q=cart/);
  await page.keyboard.press("/");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(/entries\/shop\/cart\.html/);
});

const NO_SCRIPT = { javaScriptEnabled: false };
onPage("entries read without JavaScript", "entries/shop/cart.html", NO_SCRIPT, async (page) => {
  await page.getByRole("list", { name: "Depends on" }).getByText("api").click();
  await page.waitForURL(/api\.html/);
  assert.match(await page.innerText("#changes"), /Removed\s+GET \/refund/);
  assert.match(await page.innerText("#interface"), /GET \/pay/);
  assert.match(await page.innerText("aside"), /Read with the bank\.[^]*guide\.md/);
  assert.match(await page.getByRole("list", { name: "Consumed by" }).innerText(), /cart/);
  assert.equal(await page.getByRole("link", { name: "Documentation" }).count(), 1);
  assert.equal(await page.getByRole("link", { name: "Runbook" }).count(), 0);

  await page.getByRole("link", { name: "@acme/payments" }).click();
  await page.waitForURL(/owners/);
  assert.match(await page.innerText("main"), /Awaiting them 1[^]*terms\.md/);
});

const DARK = { colorScheme: /** @type {const} */ ("dark") };
onPage("dark can be switched off, and stays off", "index.html", DARK, async (page) => {
  const colour = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await colour();
  await page.click("#theme");
  await page.reload();
  assert.notEqual(await colour(), dark);
});

const PHONE = { viewport: { width: 360, height: 740 } };
onPage("each page fits a phone, and has no dead link", "index.html", PHONE, async (page) => {
  const names = readdirSync(SITE, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => name.endsWith(".html")).map((name) => join(SITE, name));
  assert.ok(files.length > 10);
  for (const file of files) {
    await page.goto(pathToFileURL(file).href);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, file);
    const links = await page.evaluate(() => [...document.links].map((link) => link.href));
    for (const link of links.filter((own) => !own.startsWith("https://"))) {
      assert.ok(files.includes(fileURLToPath(link)), `${file} links to ${link}`);
    }
  }
});
