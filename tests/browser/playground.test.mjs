import assert from "node:assert/strict";
import { test } from "node:test";
import { block, shown } from "./calculator-support.mjs";
import { PHONE, accessibilityFaults, browse, build, expectText, folderWith, host, testBothWays } from "./support.mjs";

const site = build(
  folderWith({
    "sourcedive.toml": '[games.game]\nversions = ["1", "2"]\n',
    "content/index.md": "# Home\n",
    "content/game/blades.csv": "name,sides\ndagger,4\n",
    "content/game/blades@2.csv": "name,sides\ndagger,6\n",
    "content/game/rules.md": block(
      "formula",
      "/// Whether a hit steals.",
      "def steals(favor = 0) = one_in(10 - favor / 200)",
      "def damage(blade: blades) = dice(2, blades[blade].sides)",
      "def depth(n) = n == 0 ? 0 : 1 + depth(n - 1)",
    ),
  }),
);
const { base } = await host(site);

async function open(page, query = "") {
  await page.goto(`special/playground.html${query}`);
  return [page.getByLabel("Expression"), shown(page, "Result")];
}

testBothWays("the playground draws any expression, and shares it", site, async (page) => {
  const [expression, output] = await open(page);
  await expectText(output, "3–18 mean 21/2");
  await expression.fill('game.damage("dagger") + 1');
  await expectText(output, "3–13 mean 8");
  await page.getByLabel("Version of game").selectOption("1");
  await page.waitForURL(/dagger.*version\.game=1/);
  await page.reload();
  await expectText(output, "3–9 mean 6");
  await page.getByText("As a table").click();
  assert.deepEqual(await page.locator("[data-spread] tbody tr").first().locator("*").allTextContents(), [
    "3",
    "6.25%",
    "1/16",
  ]);
});

test("the playground points at a mistake, and survives runaway work", () =>
  browse(base, {}, async (page) => {
    const [expression, output] = await open(page, `?e=${encodeURIComponent("1 + game.steels()")}`);
    await expectText(output, /did you mean.*steals/);
    await expectText(output.locator("mark"), /steels/);
    await expression.fill("game.depth(100000000)");
    await expectText(output, /limit/);
    assert.doesNotMatch(await output.textContent(), /in depth\(/);
    await expression.fill("game.depth(100)");
    await expectText(output, "100");
  }));

test("the playground takes formulas of the reader's own, and refuses a trap", () =>
  browse(base, {}, async (page) => {
    const [expression, output] = await open(page);
    await expression.fill("def twice(favor) =\n  best(2, game.steals(favor))\n\ntwice(1000)");
    await expectText(output, "36% exactly 9/25");
    await expression.fill("def twice(favor) = favour * 2\ntwice(1)");
    await expectText(output.locator("mark"), "favour");
    await expression.fill("1/512");
    await expectText(output.locator(".answer-error mark"), /512|\//);
    assert.equal(await output.locator("b").count(), 0);
  }));

test("every example of the playground has a result", () =>
  browse(base, {}, async (page) => {
    const [, output] = await open(page);
    const expected = ["3–18", "51%", "4–14", "1178", "hit 25%, miss 75%", "4.16"];
    const examples = await page.locator("[data-example]").all();
    assert.equal(examples.length, expected.length);
    await expectText(output, /^3–18/);
    for (const [n, example] of [...examples.entries()].reverse()) {
      await example.click();
      await expectText(output.locator("b"), expected[n]);
    }
  }));

test("the playground completes names by key and by finger, and leaves capitals alone", () =>
  browse(base, PHONE, async (page) => {
    const [expression, output] = await open(page, "?e=");
    assert.deepEqual(await expression.evaluate((input) => [input.autocapitalize, input.getAttribute("autocorrect")]), [
      "none",
      "off",
    ]);
    await expression.pressSequentially("bes");
    await page.getByRole("option", { name: "best(" }).waitFor();
    await expression.press("Tab");
    await expression.pressSequentially("2, stea");
    const offer = page.getByRole("option", { name: "game.steals(favor) Whether a hit steals." });
    await offer.waitFor();
    assert.deepEqual(await accessibilityFaults(page), []);
    await offer.tap();
    await expression.pressSequentially("))");
    assert.equal(await expression.inputValue(), "best(2, game.steals())");
    await expectText(output, /^19%/);
  }));

test("of ten thousand formulas and rows, the playground loads those that are named", async () => {
  const pages = Array.from({ length: 20 }, (_, page) => [
    `content/rules-${page}.md`,
    block(
      "formula",
      ...Array.from({ length: 500 }, (_, n) => `def rule_${page}_${n}() = ${page ? `rule_0_${n}()` : n} + ${page}`),
    ),
  ]);
  const rows = Array.from({ length: 10_000 }, (_, n) => `item ${n},${n}\n`).join("");
  // The browser gets only the columns that a page reads.
  pages.push(["content/index.md", '`= items["item 1"].price`']);
  const { base, log } = await host(
    build(folderWith({ ...Object.fromEntries(pages), "content/items.csv": `name,price\n${rows}` })),
  );
  await browse(base, {}, async (page) => {
    const [expression, output] = await open(page, "?e=rule_7_31()");
    await expectText(output, "38");
    const bytes = log
      .filter(({ name }) => /playground\.js|\/data\//.test(name))
      .reduce((sum, { bytes }) => sum + bytes, 0);
    assert(bytes < 250_000, `${bytes} bytes`);
    await expression.fill('items["item 9999"].price + rule_19_499()');
    await expectText(output, "10517");
  });
});
