// Links and stored inputs that the scripts of release 1 made in Chromium, on the wiki of that release, with every input
// of each page moved by one step. They must open the project's wiki of today with the same inputs.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PROJECT, browse, build, host } from "./support.mjs";

const made = JSON.parse(fs.readFileSync(`${PROJECT}/tests/fixtures/release-1-calculators.json`, "utf8"));
const { base } = await host(build(PROJECT));

/** The inputs that no field of their name holds, once the engine has taken them. */
async function lost(page, { address, inputs }) {
  await page.goto(address);
  await page.waitForFunction(() => !document.querySelector(".calculator[aria-busy]"));
  const held = await page.evaluate(() =>
    [...document.querySelectorAll("[data-input]:not([aria-invalid=true])")].map(
      (input) => `${input.dataset.input}=${input.type === "checkbox" ? input.checked : input.value}`,
    ),
  );
  const wanted = new Set(inputs.flatMap(Object.entries).map(([name, value]) => `${name}=${value}`));
  return [...wanted].filter((input) => !held.includes(input)).map((input) => `${address.split("?")[0]}: ${input}`);
}

test("a link of release 1 opens with its inputs", () =>
  browse(base, {}, async (page) => {
    const found = [];
    for (const link of made.links) found.push(...(await lost(page, link)));
    assert.deepEqual(found, []);
  }));

test("what a reader stored under release 1 still loads", () =>
  browse(base, {}, async (page) => {
    await page.goto("index.html");
    await page.evaluate((storage) => Object.assign(localStorage, storage), made.storage);
    const found = [];
    for (const visit of made.remembered) found.push(...(await lost(page, visit)));
    assert.deepEqual(found, []);
  }));
