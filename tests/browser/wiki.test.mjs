// Every page of the project's own wiki, as a reader meets it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { LOOKS, PROJECT, accessibilityFaults, browse, build, host } from "./support.mjs";

const site = build(PROJECT);
const isRedirect = (name) => /http-equiv="refresh"/.test(fs.readFileSync(`${site}/${name}`, "utf8"));
const pages = fs
  .readdirSync(site, { recursive: true })
  .filter((name) => name.endsWith(".html") && !isRedirect(name))
  .sort();

// Each theme and each width is seen once, since a pass of axe takes seconds for a page.
for (const [look, options] of process.env.ALL_LOOKS ? LOOKS : [LOOKS[0], LOOKS.at(-1)]) {
  test(`no page has an accessibility fault or scrolls sideways, ${look}`, async () => {
    assert(pages.length > 10);
    await browse((await host(site)).base, options, async (page) => {
      const found = [];
      for (const name of pages) {
        await page.goto(name);
        await page.locator("[data-playground] output:empty").waitFor({ state: "detached" });
        found.push(...(await accessibilityFaults(page)));
      }
      await page.goto("index.html");
      await page.getByRole("combobox", { name: "Search" }).fill("damage");
      await page.getByRole("option").first().waitFor();
      found.push(...(await accessibilityFaults(page)));
      assert.deepEqual(found, []);
    });
  });
}
