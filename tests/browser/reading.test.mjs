// Numbers, tables, and the frame of a page.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { LOOKS, PHONE, accessibilityFaults, browse, build, eventually, expectText, folderWith, host } from "./support.mjs";

const columns = Array.from({ length: 12 }, (_, n) => `Column${n}`);
const monsters = Array.from({ length: 300 }, (_, n) => `| ${n === 250 ? "Mjölak" : "Orc"} | ${n} |\n`);
const site = build(
  folderWith({
    "content/index.md": `# Home\n\n${"Some words to fill a line. ".repeat(6)}It is \`= two()\`, or \`= chance(best(400, d6) < 6)\`.\n\n~~~formula folded\ndef two() = 2\n~~~\n`,
    "content/away.md": "# Away\n\n`= 1` and `= two()`\n",
    "content/wide.md": `# Wide\n\n| Name | ${columns.join(" | ")} |\n${"|-".repeat(13)}|\n| Whip ${"| 1 ".repeat(12)}|\n`,
    "content/long.md": `# Long\n\n| Name | Level |\n|-|-|\n${monsters.join("")}`,
    "content/odd.md": '# Odd\n\n| Name | Note |\n|-|-|\n| Whip, runed | 6" long |\n| =1+1 | −2.5 |\n| @a<br>b | -1+2 |\n',
    "content/merged.md": '<table><tr><td rowspan="2">a<td colspan="2">b<tr><td>c<td>d</table>\n',
    "content/math.md": "# Math\n\n$$\\left\\lfloor \\frac{a}{b} \\right\\rfloor$$\n",
  }),
);

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const visit = (name, options, steps) => test(name, async () => browse((await host(site)).base, options, steps));
const hasFocus = (locator) => eventually(async () => assert(await locator.evaluate((e) => e === document.activeElement)));

async function copied(page) {
  await page.getByRole("button", { name: "Copy as CSV" }).click();
  await page.getByText("Copied").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

visit("a long fraction shows when it is asked for, and then whole", PHONE, async (page) => {
  await page.goto("index.html");
  await page.locator("[data-working]").last().tap();
  const fraction = page.getByRole("dialog").locator("details");
  assert.equal(await fraction.innerText(), "Show all 592 digits");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  assert((await fraction.innerText()).endsWith(`${5n ** 400n}/${6n ** 400n}`));
  assert(await fraction.evaluate((e) => e.scrollHeight <= e.clientHeight + 1 && e.scrollWidth <= e.clientWidth + 1));
});

visit("the card stays at its number when the phone turns", { viewport: { width: 740, height: 360 } }, async (page) => {
  await page.goto("index.html");
  const number = page.locator("[data-working]").first();
  await number.click();
  await page.setViewportSize(PHONE.viewport);
  await eventually(async () => {
    const [at, card] = [await number.boundingBox(), await page.getByRole("dialog").boundingBox()];
    assert(Math.abs(card.y - at.y - at.height) < 12 && card.x + card.width <= 360 && card.x <= at.x);
  });
});

for (const [name, nth] of [
  ["index.html", 0],
  ["away.html", 1],
]) {
  visit(`Back from a formula returns the focus to the number, on ${name}`, {}, async (page) => {
    await page.goto(name);
    await page.locator("[data-working]").nth(nth).press("Enter");
    await page.getByRole("dialog").getByRole("link").press("Enter");
    await page.waitForURL(/#def\.two$/);
    await page.goBack();
    await hasFocus(page.locator("[data-working]").nth(nth));
  });
}

visit("a wide table keeps its row names", PHONE, async (page) => {
  await page.goto("wide.html");
  await page.getByRole("columnheader", { name: "Column11" }).scrollIntoViewIfNeeded();
  await eventually(async () => assert((await page.getByRole("cell", { name: "Whip" }).boundingBox()).x >= 0));
  assert((await page.getByRole("columnheader", { name: "Column0" }).boundingBox()).x < 0);
  assert.equal(await page.getByLabel("Filter rows").count(), 0);
});

visit("a long table is filtered, and copies as it shows", CLIPBOARD, async (page) => {
  await page.goto("long.html");
  await page.getByLabel("Filter rows").fill("MJOL");
  await expectText(page.locator(".table-filter"), "1 of 300 rows");
  assert.equal(await copied(page), "Name,Level\nMjölak,250\n");
  await page.getByLabel("Filter rows").fill("99 orc");
  await page.getByRole("button", { name: "Level" }).dblclick();
  assert.equal(await copied(page), "Name,Level\nOrc,299\nOrc,199\nOrc,99\n");
  await page.getByLabel("Filter rows").fill("");
  await expectText(page.locator(".table-filter"), "300 rows");
});

visit("a cell's text stays text in CSV, and in its column", CLIPBOARD, async (page) => {
  await page.goto("odd.html");
  assert.equal(await copied(page), `Name,Note\n"Whip, runed","6"" long"\n'=1+1,-2.5\n"'@a\nb",'-1+2\n`);
  await page.goto("merged.html");
  assert.equal(await copied(page), "a,b,\n,c,d\n");
});

visit("without a clipboard, a table is saved as a file", {}, async (page) => {
  await page.addInitScript(() => delete Navigator.prototype.clipboard);
  await page.goto("merged.html");
  const [saved] = await Promise.all([page.waitForEvent("download"), page.getByText("Copy as CSV").click()]);
  assert.equal(fs.readFileSync(await saved.path(), "utf8"), "\ufeffa,b,\n,c,d\n");
});

visit("the second Tab skips to the menu", {}, async (page) => {
  await page.goto("long.html");
  for (const key of ["Tab", "Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  await hasFocus(page.getByRole("navigation", { name: "Wiki" }).getByRole("link").first());
});

visit("print shows a folded formula", { javaScriptEnabled: false }, async (page) => {
  await page.goto("index.html");
  const height = async () => (await page.locator("details.formula").boundingBox()).height;
  const folded = await height();
  await page.emulateMedia({ media: "print" });
  assert((await height()) > folded * 1.5);
});

visit("the 404 page finds the front page from any depth", { expected: /404/ }, async (page) => {
  await page.goto("no/such/page.html");
  const link = page.getByRole("link", { name: "front page" });
  await eventually(async () => assert.match(await link.evaluate((link) => link.href), /\/repo\/index\.html$/));
  await link.click();
  await expectText(page.getByRole("heading", { level: 1 }), "Home");
});

test("only a page with mathematics loads its font", async () => {
  await browse((await host(site)).base, {}, async (page) => {
    const fonts = () => page.evaluate(async () => [...(await document.fonts.ready)].map((font) => font.status));
    await page.goto("index.html");
    assert.deepEqual(await fonts(), ["unloaded"]);
    await page.goto("math.html");
    await eventually(async () => assert.deepEqual(await fonts(), ["loaded"]));
  });
});

for (const [look, options] of LOOKS) {
  visit(`cards, marks and table tools have no accessibility fault, ${look}`, options, async (page) => {
    await page.goto("index.html#find=fill");
    await page.locator("[data-working]").first().click();
    const found = await accessibilityFaults(page);
    await page.goto("long.html");
    await page.getByLabel("Filter rows").fill("25");
    found.push(...(await accessibilityFaults(page)));
    await page.goto("wide.html");
    assert.deepEqual([...found, ...(await accessibilityFaults(page))], []);
  });
}
