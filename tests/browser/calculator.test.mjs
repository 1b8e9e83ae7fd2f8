import assert from "node:assert/strict";
import { test } from "node:test";
import { block, number, result, shown } from "./calculator-support.mjs";
import { PHONE, browse, build, eventually, expectText, folderWith, host, testBothWays } from "./support.mjs";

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
      "def share(n) = 60 / (n == 4 ? 0 : max(n, 1))",
      "def unrelated() = 12345",
    ),
    "content/game/deep.md": block("calculator", "input: stack_height = 0..4900", 'y "Depth": depth(stack_height)'),
    "content/game/foes.md": block(
      "calculator",
      "input: danger = 1..2 at 2",
      'y "Foes": danger == 1 ? "rat" : "carnivorous plant, skeleton, hedgehog"',
      'y "Twice": 2 * danger',
    ),
    "content/game/long.md": [
      "[Jump](#below)\n\n" + "Filler.\n\n".repeat(40),
      block("calculator", ..."abcdefghijkl".split("").map((name) => `input: ${name} = 0..100 at 50`), 'y "Sum": a + l'),
      "## Below\n\n" + "Filler.\n\n".repeat(40),
    ].join("\n"),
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
        'y "Share": share(n)',
        'y "Twice": q * q',
      ),
    ].join("\n"),
  }),
);

testBothWays(
  "results follow the inputs, and the address shares them",
  site,
  async (page) => {
    await page.goto("game/odds.html");
    await number(page, "Favor").fill("640");
    await expectText(shown(page, "Chance"), "14.3% exactly 1/7");
    await page.waitForURL(/\?\w+\.favor=640$/);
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
  const built = await spread.locator(".drawing").innerHTML();
  await page.getByRole("combobox", { name: "Blade" }).selectOption("<b>sword</b>");
  await expectText(shown(page, "Damage"), "2–16 mean 9");
  assert.equal((await spread.locator("path.bars").getAttribute("d")).match(/M/g).length, 15);
  await spread.locator("[data-plot]").press("End");
  await expectText(spread.locator("[data-readout]"), "Outcome 16 Chance 1.56% Exactly 1/64");
  await page.waitForURL(/\.blade=/);

  await page.getByRole("combobox", { name: "Blade" }).selectOption("dagger");
  await expectText(shown(page, "Damage"), "2–8 mean 5");
  assert.equal(await spread.locator(".drawing").innerHTML(), built);
});

testBothWays("an input that fails says why, and leaves no old result", site, async (page) => {
  await page.goto("game/odds.html?blade.2=axe");
  await expectText(shown(page, "Damage"), "Blade needs one of its choices");
  await number(page, "Parts").fill("4");
  await expectText(shown(page, "Share"), "These inputs have no result, because the formula divides by zero.");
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
    await expectText(shown(page, "Damage"), "2–8 mean 5");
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

const { base } = await host(site);

test("a decimal comma is a point", () =>
  browse(base, {}, async (page) => {
    await page.goto("game/odds.html");
    await number(page, "Luck").clear();
    await number(page, "Luck").pressSequentially("0,9");
    await expectText(shown(page, "Twice"), "0.0081% exactly 81/1000000");
    await number(page, "Luck").press("ArrowUp");
    assert.equal(await number(page, "Luck").inputValue(), "5");
  }));

test("an input without a label is named in words, and recursion reaches as deep as in the build", () =>
  browse(base, {}, async (page) => {
    await page.goto("game/deep.html");
    await number(page, "Stack height").fill("4900");
    await expectText(shown(page, "Depth"), "4900");
  }));

test("Back brings the inputs back with the address", () =>
  browse(base, {}, async (page) => {
    await page.goto("game/long.html");
    await number(page, /^A$/).fill("1");
    await page.getByRole("link", { name: "Jump" }).click();
    await number(page, /^A$/).fill("2");
    await expectText(shown(page, "Sum"), "52");
    await page.goBack();
    await expectText(shown(page, "Sum"), "51");
    assert.equal(await number(page, /^A$/).inputValue(), "1");
    assert.match(new URL(page.url()).search, /^\?\w+\.a=1$/);

    await page.goto("index.html");
    await page.goBack();
    await expectText(shown(page, "Sum"), "51");
  }));

test("a shared link opens with its result on the screen", () =>
  browse(base, PHONE, async (page) => {
    await page.goto("game/long.html?a=7");
    await expectText(shown(page, "Sum"), "57");
    const { y, height } = await shown(page, "Sum").boundingBox();
    assert(y >= 0 && y + height <= PHONE.viewport.height, `the result is at ${y}`);
  }));

test("a finger that scrolls past a slider leaves it alone, and one that slides or taps moves it", () =>
  browse(base, { ...PHONE, isMobile: true }, async (page) => {
    await page.goto("game/long.html");
    const [slider, field] = [page.getByRole("slider", { name: /^C$/ }), number(page, /^C$/)];
    const session = await page.context().newCDPSession(page);
    async function drag(share, across, down) {
      await slider.evaluate((element) => element.scrollIntoView({ block: "center" }));
      const box = await slider.boundingBox();
      const at = (step) => [
        { x: box.x + share * box.width + (across * step) / 10, y: box.y + box.height / 2 + (down * step) / 10 },
      ];
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
      for (let step = 1; step <= 10; step++)
        await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(step) });
      await page.waitForTimeout(150);
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await page.waitForTimeout(150);
    }
    await drag(0.9, 6, -150);
    await drag(0.5, 20, 150);
    assert.deepEqual([await field.inputValue(), await slider.inputValue()], ["50", "50"]);
    await drag(0.5, 100, 4);
    await eventually(async () => assert(Number(await field.inputValue()) > 70));
    await drag(0.1, 0, 0);
    await eventually(async () => assert(Number(await field.inputValue()) < 20));
  }));

test("on a phone a long result takes the whole width, and short ones share it", () =>
  browse(base, PHONE, async (page) => {
    const areSideBySide = async () =>
      (await result(page, "Foes").boundingBox()).y === (await result(page, "Twice").boundingBox()).y;
    await page.goto("game/foes.html");
    assert.equal(await areSideBySide(), false);
    for (const danger of [1, 2]) {
      await number(page, "Danger").fill(String(danger));
      await expectText(shown(page, "Twice"), String(2 * danger));
      assert.equal(await areSideBySide(), danger === 1);
    }
  }));

test("a pinned result stays beside the next", () =>
  browse(base, {}, async (page) => {
    await page.goto("game/odds.html?favor=640");
    await expectText(shown(page, "Chance"), /^14.3%/);
    await page.getByRole("button", { name: "Pin this result" }).first().click();
    await number(page, "Favor").fill("1000");
    await expectText(shown(page, "Chance"), /^20%/);
    await expectText(result(page, "Chance").locator(".answer-pinned"), "Pinned: 14.3% exactly 1/7");
    await expectText(page.locator(".calculator-pinned"), "Pinned at Favor 640.");
    await page.getByRole("button", { name: "Unpin" }).click();
    assert.equal(await page.locator(".answer-pinned").count(), 0);
  }));
