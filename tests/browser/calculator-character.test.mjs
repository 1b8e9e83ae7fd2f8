// A player enters a character once: remembered inputs, bounds that move, curves, rows and versions.

import assert from "node:assert/strict";
import { test } from "node:test";
import { block, number, shown } from "./calculator-support.mjs";
import {
  LOOKS,
  PHONE,
  accessibilityFaults,
  browse,
  build,
  eventually,
  expectText,
  folderWith,
  host,
  testBothWays,
} from "./support.mjs";

const site = build(
  folderWith({
    "sourcedive.toml": '[games.moss]\nversions = ["1", "2"]\n',
    "content/index.md": "[At 12](moss/potion.md?level=12)\n",
    "content/moss/foes.csv": `name,hp\n${Array.from({ length: 300 }, (_, n) => `foe ${n},${n}\n`).join("")}`,
    "content/moss/potion.md": block(
      "calculator",
      "remember: character",
      'input "Level": level = 1..20 at 6',
      "let: max_hp = 10 + 5 * level",
      'input "Health": hp = 1..max_hp at max_hp',
      "x: hp",
      'y "Missing": max_hp - hp',
    ),
    "content/moss/spells.md": [
      block(
        "calculator",
        "remember: character",
        'input "Level": level = 1..10',
        'y "Mana": level * (since("2") ? 3 : 2)',
      ),
      block(
        "calculator",
        "remember: character",
        'input "Rank": level = 1..20',
        'y "Weaker foes": sum(1 for foe in foes if foe.hp < level)',
      ),
    ].join("\n"),
    "content/moss/foe.md":
      "---\neach: foe in foes if foe.hp < 2\n---\n" +
      block("calculator", 'input "Rival": rival = foes at foe.name', 'y "Gap": foes[rival].hp - foe.hp'),
    "content/moss/sheet.md": block(
      "calculator",
      ...Array.from({ length: 30 }, (_, n) => `input "Stat ${n}": s${n} = 0..9`),
      'y "Share": ratio(s0 + s15, 8 - s15)',
    ),
    "content/moss/groups.md": block(
      "character",
      "name: hero",
      ...Array.from({ length: 30 }, (_, n) => `group: Group ${n}\ninput "Stat ${n}": s${n} = 0..9`),
    ),
    "content/moss/dice.md": block(
      "calculator",
      'input "Dice": n = 1..100',
      'input "Bonus": bonus = 0..9',
      "x: n",
      'y "Mean": n + bonus',
    ),
  }),
);
const { base, log } = await host(site);

const value = (page, name, expected) =>
  eventually(async () => assert.equal(await number(page, name).inputValue(), expected));

testBothWays("a long calculator keeps its result in sight, and never a stale one", site, async (page) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto("moss/sheet.html");
  const summary = page.locator(".calculator-summary b");
  await number(page, "Stat 15").fill("4");
  await expectText(summary, "1");
  const { y } = await summary.boundingBox();
  assert.ok(y >= 0 && y < 100, `it stands at ${y}`);
  assert.ok((await shown(page, "Share").boundingBox()).y > 640);
  await number(page, "Stat 15").fill("8");
  await expectText(summary, "–");
});

test("on a phone a long sheet opens only its first groups, and those that the reader has changed", () =>
  browse(base, PHONE, async (page) => {
    await page.goto("moss/groups.html?s17=4");
    const open = await page.locator(".calculator-group[open] > summary").allTextContents();
    assert.deepEqual(open, ["Group 0", "Group 1", "Group 17"]);
  }));

testBothWays("a long drop-down on a row's page gets its choices from the engine", site, async (page) => {
  const rival = page.getByRole("combobox", { name: "Rival" });
  await page.goto("moss/foe-1.html");
  await eventually(async () => assert.equal(await rival.locator("option").count(), 300));
  assert.equal(await rival.inputValue(), "foe 1");
  await rival.selectOption("foe 250");
  await expectText(shown(page, "Gap"), "249");
  await page.goto("moss/foe-1.html?rival=foe+7");
  await expectText(shown(page, "Gap"), "6");
  assert.equal(await rival.inputValue(), "foe 7");
});

testBothWays("a bound follows an earlier input", site, async (page) => {
  await page.goto("moss/potion.html");
  await number(page, "Level").fill("10");
  await value(page, "Health", "60");
  await number(page, "Health").fill("55");
  await expectText(shown(page, "Missing"), "5");

  // Typing 12 passes through 1, where the health has to give way.
  await number(page, "Level").fill("1");
  await value(page, "Health", "15");
  await expectText(page.locator(".calculator-held"), "Health cannot be 55 here, so it is 15.");
  assert.equal(await page.getByRole("slider", { name: "Health" }).getAttribute("max"), "15");
  await number(page, "Level").fill("12");
  await expectText(shown(page, "Missing"), "15");
  await page.waitForURL(/\?character.level=12&character.hp=55$/);

  await number(page, "Health").fill("71");
  await expectText(shown(page, "Missing"), "Health takes a whole number from 1 to 70");
});

testBothWays("the curve is redrawn for the other inputs, and marked at its own", site, async (page) => {
  await page.goto("index.html");
  await page.getByRole("link", { name: "At 12" }).click();
  const curve = page.locator("[data-curve]");
  await expectText(curve.locator("tbody tr").first(), "169");
  await number(page, "Health").fill("24");
  // 24 is a third of the way from 1 to 70.
  await eventually(async () => assert.match(await curve.locator("path.current").getAttribute("d"), /^M3333 /));
  await curve.locator("[data-plot]").press("End");
  await expectText(curve.locator("[data-readout]"), "Health 70 Missing 0");
});

test("a result does not wait for its curve", () =>
  browse(base, {}, async (page) => {
    // The engine hears no question about a curve until the test lets it.
    await page.addInitScript(() => {
      const post = Worker.prototype.postMessage;
      const allowed = new Promise((resolve) => (window.allowCurves = resolve));
      Worker.prototype.postMessage = async function (message) {
        if (message.includes('"question":{"curve"')) await allowed;
        post.call(this, message);
      };
    });
    await page.goto("moss/dice.html");
    await number(page, "Bonus").fill("4");
    await expectText(shown(page, "Mean"), "5");
    assert.equal(await page.locator("[data-curve]").getAttribute("aria-busy"), "true");
    await page.evaluate(() => window.allowCurves());
    await expectText(page.locator("[data-curve] tbody tr").first(), "15");
  }));

testBothWays("calculators of one name share their inputs, and the address wins", site, async (page) => {
  await page.goto("moss/spells.html");
  await number(page, "Level").fill("8");
  await value(page, "Rank", "8");
  await expectText(shown(page, "Weaker foes"), "8");

  await page.goto("moss/potion.html");
  await value(page, "Health", "50");
  await page.goto("moss/potion.html?level=2");
  await value(page, "Health", "20");
  await page.goto("moss/potion.html");
  await value(page, "Level", "8");
  await number(page, "Level").fill("15");
  await value(page, "Health", "85");

  await page.goto("moss/spells.html");
  await expectText(shown(page, "Mana"), "30");
  await expectText(page.locator(".calculator-held").first(), "Level cannot be 15 here, so it is 10.");
  await value(page, "Rank", "15");
  await page.getByRole("button", { name: "Reset" }).first().click();
  await value(page, "Rank", "1");
  await page.reload();
  await value(page, "Level", "1");
});

test("a calculator computes in its page's version, and a whole table is one shared file", () =>
  browse(base, {}, async (page) => {
    await page.goto("moss@1/spells.html?level=5&level.2=20");
    await expectText(shown(page, "Mana"), "10");
    await expectText(shown(page, "Weaker foes"), "20");
    assert.doesNotMatch(await page.content(), /foe 17/);
    assert.equal(new Set(log.map(({ name }) => name).filter((name) => name.includes("/data/"))).size, 1);
  }));

for (const [look, options] of LOOKS) {
  test(`a calculator in use is accessible, ${look}`, () =>
    browse(base, options, async (page) => {
      await page.goto("moss/potion.html?hp=3");
      await expectText(shown(page, "Missing"), "37");
      await page.getByRole("button", { name: "Pin this result" }).click();
      await page.getByText("As a table").click();
      await eventually(async () => assert.deepEqual(await accessibilityFaults(page), []));
    }));
}
