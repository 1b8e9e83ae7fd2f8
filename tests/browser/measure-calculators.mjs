// Prints how long each calculator of a built site takes from an input to its results and to its
// curve, with each number at both its ends and at its start.
// Usage: node tests/browser/measure-calculators.mjs SITE [PAGE...]

import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Runs in the page. */
async function measure(calculator) {
  const curve = calculator.querySelector("[data-curve]");
  const settled = (element, start) =>
    new Promise((resolve) => {
      const done = () => element.hasAttribute("aria-busy") || resolve(performance.now() - start);
      new MutationObserver(done).observe(element, { attributeFilter: ["aria-busy"] });
    });
  async function time(field, value) {
    // A reader does not type faster than the screen is drawn.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20)));
    const start = performance.now();
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    return Promise.all([calculator, ...(curve ? [curve] : [])].map((element) => settled(element, start)));
  }
  const fields = [...calculator.querySelectorAll("[role=spinbutton]")];
  await time(fields[0], fields[0].value);
  const times = [];
  for (const field of fields) {
    for (const value of [field.ariaValueMin, field.ariaValueMax, field.value]) times.push(await time(field, value));
  }
  return times;
}

function summary(times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  return `median ${sorted[sorted.length >> 1]} ms, slowest ${sorted.at(-1)} ms`;
}

const [site = "site", ...pages] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage();
for (const name of pages.length > 0 ? pages : fs.readdirSync(site, { recursive: true }).sort()) {
  if (!name.endsWith(".html") || !fs.readFileSync(path.join(site, name), "utf8").includes("data-calculator")) continue;
  await page.goto(pathToFileURL(path.resolve(site, name)).href);
  for (const calculator of await page.locator("[data-calculator]:has([role=spinbutton])").all()) {
    const times = await calculator.evaluate(measure);
    const curve = times[0].length > 1 ? `; curve ${summary(times.map((both) => both[1]))}` : "";
    console.log(`${name}: result ${summary(times.map((both) => both[0]))}${curve}`);
  }
}
await browser.close();
