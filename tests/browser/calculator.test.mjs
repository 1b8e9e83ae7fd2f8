import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, browse, build, expectText, folderWith, host, testBothWays } from "./support.mjs";

const block = (kind, ...lines) => ["```" + kind, ...lines, "```", ""].join("\n");

const site = build(
  folderWith({
    "content/index.md": "# Home\n",
    "content/game/blades.csv": "name,sides\ndagger,4\n<b>sword</b>,8\n",
    "content/game/rules.md": block(
      "formula",
      "def steals(favor: -1000..1000 = 0, by_player: bool = true) =",
      "  if !by_player then one_in(10) else favor >= 0 && rand(10 - favor / 200) == 0",
      "def damage(blade: blades) = dice(2, blades[blade].sides)",
      "def depth(n) = n == 0 ? 0 : 1 + depth(n - 1)",
      "def unrelated() = 12345",
    ),
    "content/game/odds.md": [
      block(
        "calculator",
        'input "Favor": favor',
        'input "Player": mine = bool at true',
        'y "Chance": steals(favor, mine)',
      ),
      block("calculator", 'input "Blade": blade', 'y "Damage": damage(blade)'),
      block(
        "calculator",
        'input "Parts": n = 0..9 at 2',
        'input "Luck": q = 0%..100% step 5% at 50%',
        'y "Share": 60 / n',
        'y "Twice": q * q',
      ),
    ].join("\n"),
  }),
);

const result = (page, label) => page.locator("[data-answer]", { has: page.locator("dt", { hasText: label }) });
const shown = (page, label) => result(page, label).locator("output");
const number = (page, name) => page.getByRole("spinbutton", { name });

testBothWays(
  "results follow the inputs, and the address shares them",
  site,
  async (page) => {
    await page.goto("game/odds.html");
    await number(page, "Favor").fill("640");
    await expectText(shown(page, "Chance"), "14.3% exactly 1/7");
    await page.waitForURL(/\?favor=640$/);
    await page.reload();
    await expectText(shown(page, "Chance"), "14.3% exactly 1/7");
    assert.equal(await page.getByRole("slider", { name: "Favor" }).inputValue(), "640");

    await page.getByRole("slider", { name: "Favor" }).press("End");
    await expectText(shown(page, "Chance"), /^20%/);
    assert.equal(await number(page, "Favor").inputValue(), "1000");
    await page.getByRole("checkbox", { name: "Player" }).uncheck();
    await expectText(shown(page, "Chance"), /^10%/);
    await number(page, "Luck").fill("12.5");
    await expectText(shown(page, "Twice"), "1.56% exactly 1/64");
  },
  PHONE,
);

testBothWays("a random result shows its distribution", site, async (page) => {
  await page.goto("game/odds.html");
  const spread = result(page, "Damage").locator("[data-spread]");
  const built = await spread.innerText();
  await page.getByRole("combobox", { name: "Blade" }).selectOption("<b>sword</b>");
  await expectText(shown(page, "Damage"), "2–16");
  assert.equal(await spread.locator(".spread-bars > *").count(), 15);
  await spread.locator(".spread-bars").hover();
  await expectText(spread.locator(".spread-axis > :nth-child(2)"), "9: 12.5%");
  await page.waitForURL(/blade\.2=/);

  await page.getByRole("combobox", { name: "Blade" }).selectOption("dagger");
  await expectText(shown(page, "Damage"), "2–8");
  await page.mouse.move(0, 0);
  assert.equal(await spread.innerText(), built);
});

testBothWays("an input that fails says why, and leaves no old result", site, async (page) => {
  await page.goto("game/odds.html?blade.2=axe");
  await expectText(shown(page, "Damage"), "Blade needs one of its choices");
  await number(page, "Parts").fill("0");
  await expectText(shown(page, "Share"), /zero/);
  await expectText(shown(page, "Twice"), /^25%/);
  for (const wrong of ["10", "1.5", ""]) {
    await number(page, "Parts").fill("3");
    await expectText(shown(page, "Share"), "20");
    await number(page, "Parts").fill(wrong);
    await expectText(shown(page, "Share"), "Parts takes a whole number from 0 to 9");
    await expectText(shown(page, "Twice"), "–");
  }
});

testBothWays(
  "without JavaScript the defaults' results show",
  site,
  async (page) => {
    await page.goto("game/odds.html");
    await expectText(shown(page, "Chance"), /^10%/);
    await expectText(shown(page, "Damage"), "2–8");
    assert(await number(page, "Favor").isDisabled());
  },
  { javaScriptEnabled: false },
);

test("a page gets only the engine and formulas that it needs", async () => {
  const { base, log } = await host(site);
  await browse(base, {}, async (page) => {
    await page.goto("game/rules.html", { waitUntil: "networkidle" });
    assert.deepEqual(
      log.filter(({ name }) => /engine|search|playground/.test(name)),
      [],
    );
    await page.goto("game/odds.html");
    assert.doesNotMatch(await page.content(), /12345/);
  });
});

testBothWays("the playground draws any expression, and shares it", site, async (page) => {
  await page.goto("special/playground.html");
  const [expression, output] = [page.getByLabel("Expression"), shown(page, "Result")];
  await expectText(output, "3–18 mean 21/2");
  await expression.fill('game.damage("dagger") + 1');
  await page.waitForURL(/dagger/);
  await page.reload();
  await expectText(output, "3–9 mean 6");
  await page.getByText("As a table").click();
  assert.deepEqual(await page.locator("tbody tr").first().locator("td").allTextContents(), ["3", "6.25%", "1/16"]);

  await page.getByRole("button", { name: "best(2, d20)" }).click();
  await expectText(output, "51% exactly 51/100");
});

testBothWays("the playground points at a mistake, and survives runaway work", site, async (page) => {
  await page.goto(`special/playground.html?e=${encodeURIComponent("1 + game.steels()")}`);
  const [expression, output] = [page.getByLabel("Expression"), shown(page, "Result")];
  await expectText(output, /did you mean.*steals/);
  await expectText(output.locator("mark"), /steels/);
  await expression.fill("game.depth(100000000)");
  await expectText(output, /limit|could not finish/);
  await expression.fill("game.depth(100)");
  await expectText(output, "100");
});
