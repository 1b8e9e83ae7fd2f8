// Prints how long each calculator of a built site takes from an input to its results, with each
// slider at its start and at both ends. Usage: node tests/browser/measure-calculators.mjs site

import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Runs in the page. */
async function measure(calculator) {
  const time = (field, value) =>
    new Promise((resolve) => {
      const start = performance.now();
      field.value = value;
      field.dispatchEvent(new Event("input", { bubbles: true }));
      new MutationObserver(() => resolve(performance.now() - start)).observe(calculator, { attributes: true });
    });
  const times = [];
  const first = calculator.querySelector("[data-input]");
  await time(first, first.value);
  for (const field of calculator.querySelectorAll("input[type=number]")) {
    for (const value of [field.min, field.max, field.defaultValue]) times.push(await time(field, value));
  }
  return times.sort((a, b) => a - b).map(Math.round);
}

const site = path.resolve(process.argv[2] ?? "site");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage();
for (const name of fs.readdirSync(site, { recursive: true }).sort()) {
  if (!name.endsWith(".html") || !fs.readFileSync(path.join(site, name), "utf8").includes("data-calculator")) continue;
  await page.goto(pathToFileURL(path.join(site, name)).href);
  for (const calculator of await page.locator("[data-calculator]:has(input[type=number])").all()) {
    const times = await calculator.evaluate(measure);
    console.log(`${name}: median ${times[times.length >> 1]} ms, slowest ${times.at(-1)} ms`);
  }
}
await browser.close();
