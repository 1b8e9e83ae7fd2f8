// The project's own wiki, as a reader meets it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { number, shown } from "./calculator-support.mjs";
import { LOOKS, PHONE, PROJECT, accessibilityFaults, browse, build, eventually, expectText, host } from "./support.mjs";

const site = build(PROJECT);
const isRedirect = (name) => /http-equiv="refresh"/.test(fs.readFileSync(`${site}/${name}`, "utf8"));

/** Every page of the top folders, and two of each other folder: row pages and other versions are all alike. */
function samplePages() {
  const seen = new Map();
  const isSampled = (name) => {
    const folder = path.dirname(name);
    seen.set(folder, (seen.get(folder) ?? 0) + 1);
    return !/[/@]/.test(folder) || seen.get(folder) <= (folder.includes("@") ? 1 : 2);
  };
  const names = fs.readdirSync(site, { recursive: true }).sort();
  return names.filter((name) => name.endsWith(".html") && !isRedirect(name) && isSampled(name));
}
const pages = samplePages();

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

test("a reader finds Elin's sheet in Japanese, enters a character, and keeps its numbers in English", async () => {
  await browse((await host(site)).base, PHONE, async (page) => {
    await page.goto("ja/index.html");
    await page.keyboard.press("/");
    await page.keyboard.insertText("キャラクターシート");
    await page.getByRole("option").first().click();
    await page.waitForURL(/ja\/elin\/character-sheet/);
    const before = await shown(page, "命中率").innerText();
    await number(page, "器用").fill("41");
    await eventually(async () => assert.notEqual(await shown(page, "命中率").innerText(), before));
    const [chance] = (await shown(page, "命中率").innerText()).split("\n");

    await page.locator("[data-languages] summary").click();
    await page.getByRole("link", { name: "English" }).click();
    await expectText(shown(page, "Hit chance"), new RegExp(`^${chance} exactly`));
    assert.equal(await number(page, "Dexterity").inputValue(), "41");
  });
});
