// Every page of the project's own wiki, as a reader meets it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { PHONE, PROJECT, browse, build, host } from "./support.mjs";

const site = build(PROJECT);
const isRedirect = (name) => /http-equiv="refresh"/.test(fs.readFileSync(`${site}/${name}`, "utf8"));
const pages = fs
  .readdirSync(site, { recursive: true })
  .filter((name) => name.endsWith(".html") && !isRedirect(name))
  .sort();

/** What is wrong with the page as it stands, a line for each fault. */
async function faults(page) {
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    const lines = violations.map(({ id, nodes }) => `${id} at ${nodes[0].target}: ${nodes[0].failureSummary}`);
    const { scrollWidth, clientWidth } = document.documentElement;
    if (scrollWidth > clientWidth) lines.push(`scrolls sideways by ${scrollWidth - clientWidth} px`);
    return lines.map((line) => `${location.pathname}: ${line}`);
  });
}

// Each scheme and each layout is seen once, since a pass of axe takes seconds for a page.
for (const [look, options] of [
  ["light and wide", { colorScheme: "light" }],
  ["dark at 360 px", { colorScheme: "dark", ...PHONE }],
]) {
  test(`no page has an accessibility fault or scrolls sideways, ${look}`, async () => {
    assert(pages.length > 10);
    await browse((await host(site)).base, options, async (page) => {
      const found = [];
      for (const name of pages) {
        await page.goto(name);
        await page.locator("[data-playground] output:empty").waitFor({ state: "detached" });
        found.push(...(await faults(page)));
      }
      await page.goto("index.html");
      await page.getByRole("combobox", { name: "Search" }).fill("damage");
      await page.getByRole("option").first().waitFor();
      found.push(...(await faults(page)));
      assert.deepEqual(found, []);
    });
  });
}
