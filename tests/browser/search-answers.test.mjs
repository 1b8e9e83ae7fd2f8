// Which page a query finds first, where on it the reader lands, and the way back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, browse, build, eventually, expectText, folderWith, host } from "./support.mjs";

const filler = (count) => "Nothing of note happens in these halls, by day or by night.\n\n".repeat(count);
const infobox = Array.from({ length: 20 }, (_, n) => `y "Rune ${n}": ${n}`).join("\n");
const formula = "/// source: game src/procs.c:7\ndef procs(sides: 1..9) = one_in(sides)";
const columns = Array.from({ length: 12 }, (_, n) => `Column${n}`);

const site = build(
  folderWith({
    "sourcedive.toml": `title = "Halls"\n[sources.game]\nrepository = "https://example.org/game"\ncommit = "${"a".repeat(40)}"\n`,
    "content/index.md": "# Home\n\nThe odds of everything, from Grimfang to the wyvern. How often does it proc?\n",
    "content/procs.md":
      "# When a weapon procs\n\nThe chance to proc is a chance per blow. Grimfang and Dawnstar proc.\n\n## Proc chance\n\n" +
      "A proc is rolled after the damage. Each proc has its own chance.\n",
    "content/grimfang.md": `# Grimfang\n\n~~~infobox\n${infobox}\n~~~\n\n${filler(30)}It procs on \`= one_in(4)\` of its blows.\n\n${filler(30)}`,
    "content/dawnstar.md": `# Dawnstar\n\n${filler(4)}It blinds on \`= one_in(8)\` of its blows.\n\n${filler(30)}`,
    "content/armor.md": "# Armor\n\nArmor stops damage. A wyvern has thick armor, and a kobold no armor. Armor rusts.\n",
    "content/wyvern.md": "# Wyvern\n\nIts armor is 12.\n",
    "content/wards.md": "# Wards\n\nThey stop frost.\n",
    "content/frost-giant.md": "# Frost giant\n\nIt ignores wards.\n",
    "content/kobold.md": "# Kobold\n\nIt is small.\n",
    "content/wyvern-egg.md": "# Wyvern egg\n\nIt hatches.\n",
    "content/market.md": "# Market\n\nIt sells a battleaxe, berries, boxes, elves and a cross bow, at fair rates.\n",
    ...Object.fromEntries(
      ["Battle Axe", "Crossbow", "Ring of Fire", "Berry", "Box", "Elf", "Rat", "Run", "Runes"].map((title) => [
        `content/things/${title}.md`,
        `# ${title}\n\nOne of many.\n`,
      ]),
    ),
    "content/abyss/index.md": "# Abyss\n\nSee its traps, and mind your stamina.\n",
    "content/abyss/traps.md": "# Traps\n\nPits.\n",
    "content/abyss/rest.md": "# Resting\n\nIt restores stamina.\n\n## Stamina\n\nOne a turn.\n",
    "content/relics.md": `---\nspoiler: true\n---\n# Relics\n\n${filler(30)}## Storm maul\n\nIt stuns 15% of the time.\n`,
    "content/tour.md": "# Tour\n\nA walk.\n\n![[relics]]\n",
    "content/hidden.md": "---\nunlisted: true\n---\n# Cellar\n\nA basilisk.\n",
    "content/patch-a.md": "# Winter patch\n\nVersion 1.4.7 adds sleds.\n",
    "content/patch-b.md": "# Summer patch\n\nThis is v7.4.1.\n",
    "content/patch-c.md": "# Later patch\n\nVersion 7.4.12 has 7 sleds, 4 dogs and 1 driver.\n",
    "content/hoard.md":
      `# Hoard\n\n${filler(30)}| Item | ${columns.join(" | ")} | Price |\n|${"---|".repeat(14)}\n` +
      `| Goblet |${" 1 |".repeat(12)} 55 |\n| Sceptre |${" 2 |".repeat(12)} 987 |\n`,
    "content/guide.md":
      `# Guide\n\n${filler(10)}A lantern helps.\n\n~~~formula folded\n${formula}\n~~~\n\n${filler(40)}` +
      `The last door opens \`= procs(5)\` of the time.\n\n${filler(20)}## Epilogue\n\n${filler(40)}`,
  }),
);
const { base } = await host(site);

const box = (page) => page.getByRole("combobox", { name: "Search" });
const status = (page) => page.getByRole("search").getByRole("status");
const titles = (page) => page.locator(".search-title").allTextContents();

/** Searches, and waits until the list answers this query and no earlier one. */
async function search(page, query) {
  await box(page).fill("");
  await expectText(page.locator("[data-search] [role=status]"), "");
  await box(page).fill(query);
  await expectText(status(page), /./);
}

/** Whether all of an element is within the screen, with nothing over it. */
const isSeen = (locator) =>
  locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isWithin = left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
    const cover = document.elementFromPoint((left + right) / 2, top + 2);
    return isWithin && (element.matches(".found-page") || element.contains(cover) || cover.contains(element));
  });

function testFirstResults(name, cases) {
  test(name, () =>
    browse(base, {}, async (page) => {
      await page.goto("index.html");
      for (const [query, title] of cases) {
        await search(page, query);
        assert.equal((await titles(page))[0], title, query);
      }
    }),
  );
}

testFirstResults("a page's name with common words finds that page", [
  ["wyvern armor", "Wyvern"],
  ["armor of a wyvern", "Wyvern"],
  ["kobold armor", "Kobold"],
  ["wyvern egg", "Wyvern egg"],
  ["how often does grimfang proc", "Grimfang"],
  ["proc chance", "When a weapon procs › Proc chance"],
  ["armor", "Armor"],
  ["frost wards", "Wards"],
]);

testFirstResults("the name of a section narrows a query", [
  ["abyss", "Abyss"],
  ["abyss traps", "Traps"],
  ["abyss stamina", "Resting"],
]);

testFirstResults("a plural and its singular find each other", [
  ["berries", "Berry"],
  ["boxes", "Box"],
  ["elves", "Elf"],
  ["rats", "Rat"],
  ["rune", "Runes"],
  ["runes", "Runes"],
  ["rates", "Market"],
]);

testFirstResults("a name is found as one word or as several", [
  ["battleaxe", "Battle Axe"],
  ["battleaxes", "Battle Axe"],
  ["ringoffire", "Ring of Fire"],
  ["cross bow", "Crossbow"],
  ["stormmaul", "Relics"],
]);

testFirstResults("a number with dots is one word", [
  ["1.4.7", "Winter patch"],
  ["7.4.1", "Summer patch"],
  ["7.4.12", "Later patch"],
  ["4.7.1", undefined],
]);

for (const [screen, options] of [
  ["a wide screen", {}],
  ["a phone", PHONE],
]) {
  test(`Enter shows the page's name and the number, on ${screen}`, () =>
    browse(base, options, async (page) => {
      for (const [query, name, number] of [
        ["grimfang proc chance", "Grimfang", "25%"],
        ["grimfang odds", "Grimfang", "25%"],
        ["dawnstar odds", "Dawnstar", "12.5%"],
        ["stormmaul", "Relics", "15%"],
        ["sceptre price", "Hoard", "987"],
      ]) {
        await page.goto("index.html");
        await box(page).fill(query);
        await box(page).press("Enter");
        await page.locator("mark.found").first().waitFor();
        assert(await isSeen(page.locator("main").getByText(number).first()), `${query}: ${number}`);
        const title = page.locator("main h1, .found-page").last();
        assert.equal(await title.textContent(), name);
        assert(await isSeen(title), `${query}: ${name}`);
      }
      await page.evaluate(() => scrollTo(0, 0));
      await page.locator(".found-page").waitFor({ state: "detached" });
    }));

  test(`a heading on the same page is not left under the header, on ${screen}`, () =>
    browse(base, options, async (page) => {
      await page.goto("guide.html");
      await box(page).fill("epilogue");
      await box(page).press("Enter");
      await page.waitForURL(/#epilogue/);
      await eventually(async () => assert(await isSeen(page.getByRole("heading", { name: "Epilogue" }))));
    }));

  test(`Back returns to the sentence that the reader left, on ${screen}`, () =>
    browse(base, options, async (page) => {
      await page.goto("index.html");
      await box(page).fill("lantern");
      await box(page).press("Enter");
      await page.locator("mark.found").waitFor();
      const sentence = page.getByText("The last door opens");
      await sentence.getByRole("button").click();
      await page.getByRole("dialog").getByRole("link", { name: "procs" }).click();
      // The site's own front page stands in for the host of the source.
      const source = page.locator('main a[href*="procs.c"]');
      await source.evaluate((link) => (link.dataset.source = link.href = "index.html"));
      await page.locator("[data-source]").click();
      await page.waitForURL(/index\.html/);
      await page.goBack();
      await page.waitForURL(/#def\.procs/);
      await page.goBack();
      await page.locator("mark.found").waitFor();
      await eventually(async () => assert(await isSeen(sentence)));
      assert(!(await isSeen(page.locator("mark.found"))));
    }));
}

test("Enter tries again after a lost connection", () =>
  browse(base, { expected: /ERR_INTERNET_DISCONNECTED/ }, async (page) => {
    await page.goto("index.html");
    await page.context().setOffline(true);
    await box(page).fill("kobold");
    await expectText(status(page), /did not load/);
    await page.context().setOffline(false);
    await box(page).press("Enter");
    await expectText(status(page), "2 pages");
    await box(page).press("Enter");
    await page.waitForURL(/kobold\.html/);
  }));

test("a spoiler is not quoted, also where it is embedded, and an unlisted page is not found", () =>
  browse(base, {}, async (page) => {
    await page.goto("index.html");
    for (const query of ["stuns", "tour odds", "relics chance"]) {
      await search(page, query);
      assert.doesNotMatch(await page.getByRole("listbox").textContent(), /storm|stuns|15/i);
    }
    for (const query of ["cellar", "basilisk"]) {
      await search(page, query);
      await expectText(status(page), "No page matches.");
    }
  }));
