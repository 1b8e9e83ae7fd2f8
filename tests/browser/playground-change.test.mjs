// A reader tries a change to one of the wiki's formulas, and proposes it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { block, shown } from "./calculator-support.mjs";
import { PHONE, accessibilityFaults, browse, build, expectText, folderWith, host, testBothWays } from "./support.mjs";

const HITS = "def hits(monster) = d20 > monster.dodge";
const site = build(
  folderWith({
    "sourcedive.toml": 'repository = "https://github.com/owner/wiki"\n[games.fen]\nversions = ["1", "2"]\n',
    "content/index.md": "# Home\n",
    "content/fen/monsters.csv": "name,dodge\nRat,5\n",
    "content/fen/monsters@2.csv": "name,dodge\nRat,10\n",
    "content/fen/rules.md":
      'You hit on `= hits(monsters["Rat"])` of swings.\n\n' +
      block(
        "formula",
        HITS,
        "def twice(name: monsters, luck: 0..9, bonus = 0) = best(2, hits(monsters[name]))",
        "def CAP = 60",
      ) +
      block("character", "name: hero", "input: level = 1..9 at 4"),
    "content/fen/secret.md": "---\nunlisted: true\n---\n" + block("formula", "def hidden() = 1"),
  }),
);
const { base } = await host(site);

async function tryChange(page, address, name) {
  await page.goto(address);
  await page.locator(`[id="def.${name}"]`).getByRole("link", { name: "Try a change" }).click();
  await page.locator("textarea:enabled").waitFor();
  return [page.getByLabel("Expression"), shown(page, "In the wiki"), shown(page, "With your change")];
}

/** No request leaves the machine: the address is only noted. */
async function proposed(page) {
  await page.evaluate(() => (window.open = (address) => void (window.opened = address)));
  await page.getByRole("button", { name: "Propose" }).click();
  return page.evaluate(() => window.opened);
}

testBothWays("a change shows beside the old result, and reaches the formulas that call it", site, async (page) => {
  const [text, old, changed] = await tryChange(page, "fen@1/rules.html", "hits");
  assert.equal(await text.inputValue(), `${HITS}\n\nhits(monsters["Rat"])`);
  await expectText(changed, /^75%/);
  await text.fill(`${HITS} + 5\n\ntwice("Rat", 0) as fraction`);
  await expectText(changed, "3/4");
  await expectText(old, "15/16");
  await page.waitForURL(/fraction/);
  await page.reload();
  await expectText(changed, "3/4");
  await text.fill('def hits(a, b) = d2 > 1\n\ntwice("Rat", 0)');
  await expectText(changed, /`?b`?.*hits\(a, b\)/);
});

test("without an example on the page, the expression is made from the parameters", () =>
  browse(base, PHONE, async (page) => {
    const [text, old] = await tryChange(page, "fen/rules.html", "twice");
    assert.match(await text.inputValue(), /\n\ntwice\(name = "Rat", luck = 1\)$/);
    await expectText(old, /^75%/);
    assert.deepEqual(await accessibilityFaults(page), []);
    await tryChange(page, "fen/rules.html", "CAP");
    await text.fill("def CAP = 70\nCAP + hero.level");
    await expectText(old, "64");
    await expectText(shown(page, "With your change"), "74");
  }));

test("Propose opens an issue with both rules and both results, or says that it is too long", () =>
  browse(base, {}, async (page) => {
    const [text, , changed] = await tryChange(page, "fen/rules.html", "hits");
    const change = (comment) => text.fill(`${HITS} - 2 // ${comment}\n\nhits(monsters["Rat"])`);
    await change("R&D #1 @all");
    await expectText(changed, /^60%/);
    const issue = new URL(await proposed(page));
    assert.equal(issue.origin + issue.pathname, "https://github.com/owner/wiki/issues/new");
    assert.equal(issue.searchParams.get("title"), "A change to fen.hits");
    for (const part of [`    ${HITS}\n    → 50%`, "- 2 // R&D #1 @all\n", "→ 60%", "fen `2`", "playground.html?try="])
      assert(issue.searchParams.get("body").includes(part), part);

    await change("あ".repeat(600));
    await page.locator("[data-playground]:not([aria-busy])").waitFor();
    const withoutLink = await proposed(page);
    assert(withoutLink.length <= 8191 && decodeURIComponent(withoutLink).includes("あ".repeat(600)));

    await change("あ".repeat(1000));
    await page.locator("[data-playground]:not([aria-busy])").waitFor();
    assert.equal(await proposed(page), withoutLink);
    assert.match(await page.getByRole("textbox", { name: "A change to fen.hits" }).inputValue(), /あ{1000}[^]*→ 60%/);
  }));

test("a constant and a character are completed without brackets", () =>
  browse(base, {}, async (page) => {
    await page.goto("special/playground.html?e=");
    await page.getByLabel("Expression").fill("fen.her");
    await page.getByRole("option", { name: "fen.hero" }).click();
    await page.keyboard.type(".level");
    await expectText(shown(page, "Result"), "4");
  }));

test("an unlisted page keeps its formulas out of the playground", () =>
  browse(base, {}, async (page) => {
    assert.doesNotMatch(fs.readFileSync(`${site}/fen/secret.html`, "utf8"), /Try a change/);
    await page.goto("special/playground.html?try=fen.hidden");
    await page.getByText("This wiki has no formula fen.hidden.").waitFor();
  }));
