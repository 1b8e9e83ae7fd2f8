import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PHONE, PROJECT, browse, build, eventually, expectText, folderWith, host, testBothWays } from "./support.mjs";

const site = build(
  folderWith({
    "content/index.md": "# Home\n\nA whip, a whip and a whip.\n",
    "content/arms/whip.md": "---\naliases: [/old/lash.html]\n---\n# Whip\n\nIt stings.\n\n## Breakpoints\n\nFew.\n",
    "content/arms/hammer #1.md": "# Mjölak\n\nA heavy maul.\n\n```formula\ndef thunder_bonus() = d6\n```\n",
    "content/arms/tag.md": "---\ntitle: <img src=x> markup\n---\nText.\n",
    "content/ending.md": "---\nspoiler: true\ndescription: How it ends.\n---\n# Ending\n\n## Traitor\n\nIt is the priest.\n",
    "content/chameleon.md": "# Chameleon whips\n\nThey polymorph on a hit.\n",
    "content/lore.md": `# Lore\n\nA dark tale.\n\n${"Filler.\n\n".repeat(3000)}<details>\n\nThe *dark* altar.\n\n</details>\n`,
    "content/loot.csv": "name,finder\nbanana,ostrich\n",
    "content/loot.md": '# Loot\n\n~~~table\ndata: loot\n~~~\n\n~~~infobox\ny "Made of": "meteoric"\n~~~\n',
    "content/draft.md": "---\ndraft: true\n---\n# Unfinished\n",
    "content/命中.md": "# 戦闘\n\n武器の命中率はスキルで決まる。\n",
  }),
);

const box = (page) => page.getByRole("combobox", { name: "Search" });
const first = (page) => page.getByRole("option").first();
const status = (page) => page.getByRole("search").getByRole("status");

testBothWays(
  "search finds titles, aliases, headings, formulas and text",
  site,
  async (page) => {
    await page.goto("arms/whip.html");
    for (const [query, title, address] of [
      ["whi", "Whip", "arms/whip.html"],
      ["MJOL", "Mjölak", "arms/hammer%20%231.html"],
      ["breakp", "Whip › Breakpoints", "arms/whip.html#breakpoints"],
      ["thunder_bo", "Mjölak › thunder_bonus", "arms/hammer%20%231.html#def.thunder_bonus"],
      ["lash", "Whip", "arms/whip.html"],
      ["maul heavy", "Mjölak", "arms/hammer%20%231.html#find=maul+heavy"],
      ["markup", "<img src=x> markup", "arms/tag.html"],
      ["命中率", "戦闘", encodeURI("命中.html#find=命中+中率")],
    ]) {
      await box(page).fill(query);
      await expectText(first(page).locator(".search-title"), title);
      assert.equal(await first(page).evaluate((link) => link.href), new URL(`../${address}`, page.url()).href);
    }
    assert.equal((await first(page).locator("mark").allTextContents()).join(""), "命中率");
    await box(page).fill("unfinished");
    await expectText(status(page), "No page matches.");
    await box(page).fill("traitor");
    await expectText(first(page).locator(".search-snippet"), "How it ends. This page has spoilers.");
    await expectText(first(page).locator(".search-title"), "Ending");
    await first(page).tap();
    await page.waitForURL(/ending\.html/);
  },
  PHONE,
);

testBothWays("search forgives a letter, and two in a long word", site, async (page) => {
  await page.goto("index.html");
  for (const [query, title, message] of [
    ["mjolk", "Mjölak", "1 page for “mjolak”"],
    ["chamelon whpi", "Chameleon whips", "2 pages for “chameleon whip”"],
    ["jmolak", "Mjölak", "1 page for “mjolak”"],
    ["xxlymorph", "Chameleon whips", "1 page for “polymorph”"],
    ["jolak", "Mjölak", "1 page for “mjolak”"],
    ["ploymoprh", "Chameleon whips", "1 page for “polymorph”"],
    ["xmjolak", "Mjölak", "1 page for “mjolak”"],
    ["stnig", "Whip", "1 page for “stings”"],
    ["heavy maul zzzz stings", "Mjölak", "No page has all the words. Best partial matches: 1 page."],
  ]) {
    await box(page).fill(query);
    await expectText(status(page), message);
    await expectText(first(page).locator(".search-title"), title);
  }
  await box(page).fill("mxolxk");
  await expectText(status(page), "No page matches.");
});

testBothWays("a hit in the text leads to its place, and marks it", site, async (page) => {
  await page.goto("index.html");
  for (const [query, marks] of [
    ["dark altar", ["dark", "altar"]],
    ["lore tale", ["tale"]],
    ["lore tale", ["tale"]],
    ["ostrich", ["ostrich"]],
    ["meteoric", ["meteoric"]],
  ]) {
    await page.evaluate(() => scrollTo(0, 5000));
    await box(page).fill(query);
    await box(page).press("Enter");
    await eventually(async () => {
      assert.deepEqual(await page.locator("main mark").allTextContents(), marks);
      const mark = page.locator("main mark").first();
      const { y } = await mark.boundingBox();
      assert(y >= 0 && y < page.viewportSize().height && (await mark.evaluate((e) => e === document.activeElement)));
    });
  }
});

testBothWays("the keyboard alone reaches a result", site, async (page) => {
  await page.goto("ending.html");
  await page.keyboard.press("/");
  await page.keyboard.type("whip");
  await first(page).waitFor();
  await page.keyboard.press("Escape");
  await first(page).waitFor({ state: "hidden" });
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  const second = await page
    .getByRole("option")
    .nth(1)
    .evaluate((link) => link.href);
  await page.keyboard.press("Enter");
  await page.waitForURL(second);
});

test("words split as in the build", async () => {
  const cases = JSON.parse(fs.readFileSync(path.join(PROJECT, "tests/cases/search-words.json"), "utf8"));
  await browse((await host(site)).base, {}, async (page) => {
    await page.goto("index.html");
    assert.deepEqual(
      await page.evaluate((cases) => cases.map(([text]) => [text, window.sourcedive.words(text)]), cases),
      cases,
    );
  });
});

test("a first query on 10,000 pages downloads under 300 KB", async (context) => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  // A few words are on every page and most are rare, as in real text.
  const letter = (digit) => String.fromCharCode(97 + parseInt(digit, 26));
  const spell = (rank) => [...(rank * 7919).toString(26)].reverse().map(letter).join("");
  const word = () => spell(Math.floor(30_000 ** random()));
  const text = (n) => `# Entry ${n}\n\n${Array.from({ length: 200 }, word).join(" ")} tag${n}x\n`;
  const pages = Array.from({ length: 10_000 }, (_, n) => [`content/${n % 100}/${n}.md`, text(n)]);
  const { base, log } = await host(build(folderWith(Object.fromEntries(pages))));
  for (const [query, expected] of [
    ["entry", "10000 pages"],
    ["w", /so far/],
    [`${spell(1)} ${spell(2)}`, /pages/],
    ["entyr", "10000 pages for “entry”"],
    [`q${spell(99)}`, /pages for/],
    ["tag9876x", "1 page"],
  ]) {
    await browse(base, {}, async (page) => {
      await page.goto("index.html");
      await box(page).fill(query);
      await expectText(status(page), expected);
      const bytes = log.splice(0).reduce((sum, file) => sum + (file.name.includes("/search/") ? file.bytes : 0), 0);
      context.diagnostic(`${query}: ${bytes} bytes`);
      assert(bytes < 300_000, `${query} took ${bytes} bytes`);
      if (query === "tag9876x") return expectText(first(page).locator(".search-title"), "Entry 9876");
      await page.getByRole("option", { name: "More results" }).click();
      await page.getByRole("option").nth(12).waitFor();
    });
  }
});
