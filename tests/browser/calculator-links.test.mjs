// A link shows the same numbers to everyone. The sender and the friend each have a browser profile of their own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { block, number, result, shown } from "./calculator-support.mjs";
import { LOOKS, accessibilityFaults, browse, build, eventually, expectText, folderWith, host } from "./support.mjs";

const DEXTERITY = 'input "Dexterity": dexterity = 0..2000 at 25';
const PERCEPTION = 'input "Perception": perception = 0..2000 at 20';
const AIM = 'y "Aim": 1000 * hero.dexterity + hero.perception';
const RANGE = ['input "Paces": paces = 1..50 at 5', 'input "Bow": bow = bows'];
const FORCE = 'y "Force": bows[bow].pull * 100 + paces';

const files = {
  "sourcedive.toml": 'translations = ["de"]\n[games.fen]\nversions = ["1", "2"]\n',
  "content/index.md": "# Home\n",
  "content/fen/bows.csv": "name,pull\nShort,3\nLong,7\n",
  "content/fen/sheet.md": block(
    "character",
    "name: hero",
    "group: Body",
    DEXTERITY,
    PERCEPTION,
    "group: Gear",
    'input "Haste": haste = 0.0..2000.0 step 0.5 at 0.5',
    'input "Sides": sides = 2..20 at 6',
    AIM,
    'y "Speed": haste * 3',
  ),
  "content/fen/sheet.de.md": block(
    "character",
    "show: hero",
    "group: Körper",
    'input "Geschick": dexterity',
    'input "Eile": haste',
    AIM.replace("Aim", "Zielen"),
    'y "Tempo": haste * 3',
  ),
  "content/fen/bare.md": block("character", "show: hero"),
  "content/fen/fight.md": block(
    "calculator",
    "character: hero",
    'input "Armor": armor = 0..9',
    'y "Damage": dice(2, hero.sides) + hero.dexterity - armor',
  ),
  "content/fen/range.md": block("calculator", ...RANGE, FORCE),
};
const { base } = await host(build(folderWith(files)));

const edited = await host(
  build(
    folderWith({
      ...files,
      "content/fen/bows.csv": "name,pull\nToy,1\nLong,7\nShort,3\n",
      "content/fen/range.md":
        block("calculator", ...RANGE, 'y "Noise": paces * 2') + block("calculator", ...RANGE.toReversed(), FORCE),
      "content/fen/fight.md":
        files["content/fen/fight.md"].replace("Damage", "Graze").replace("- armor", "- armor / 2") +
        files["content/fen/fight.md"].replace("- armor", "- 2 * armor"),
    }),
  ),
);

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const button = (page, name) => page.getByRole("button", { name, exact: true });
const notice = (page) => page.locator(".calculator-visitor");
const stored = (page) => page.evaluate(() => JSON.parse(localStorage["sourcedive /repo/ hero"] ?? "{}"));

/** Opens a new profile. */
const profile = (hasStorage, visit, at = base) =>
  browse(at, CLIPBOARD, async (page) => {
    const refuse = () =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
    if (!hasStorage) await page.addInitScript(refuse);
    await visit(page);
  });

async function enter(page, name, text, label, expected) {
  await number(page, name).fill(text);
  await expectText(shown(page, label), expected);
}

/** Makes the reader faster than any timer of the page. */
async function stopClock(page) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
}

async function copiedLink(page) {
  await button(page, "Copy link").click();
  await button(page, "Link copied").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

for (const hasStorage of [true, false]) {
  const storage = hasStorage ? "with storage" : "with storage refused";

  test(`an address shows the sender's character, and the friend's own is kept, ${storage}`, () =>
    profile(hasStorage, async (sender) => {
      await sender.goto("fen/sheet.html");
      await enter(sender, "Dexterity", "41", "Aim", "41020");
      await sender.goto("index.html");
      if (hasStorage) await sender.goto("fen/sheet.html");
      else await sender.goBack();
      await expectText(shown(sender, "Aim"), "41020");

      await profile(hasStorage, async (friend) => {
        await friend.goto("fen/sheet.html");
        await enter(friend, "Perception", "77", "Aim", "25077");
        await friend.goto(sender.url());
        await expectText(shown(friend, "Aim"), "41020");
        await enter(friend, "Perception", "9", "Aim", "41009");
        await friend.waitForURL(/perception=9/);
        await friend.reload();
        await expectText(shown(friend, "Aim"), "41009");
        assert.equal(await notice(friend).count(), Number(hasStorage));
        if (!hasStorage) return;
        assert.deepEqual(await stored(friend), { perception: "77" });
        await button(friend, "Back to mine").click();
        await expectText(shown(friend, "Aim"), "25077");
        await friend.goto(sender.url());
        await button(friend, "Keep this one").click();
        assert.deepEqual(await stored(friend), { dexterity: "41" });
        assert.equal(await notice(friend).count(), 0);
      });
    }));

  test(`a copied link has the version's label and every input, ${storage}`, () =>
    profile(hasStorage, async (sender) => {
      await sender.goto("fen/fight.html");
      await enter(sender, "Armor", "3", "Damage", "24–34 mean 29");
      const link = await copiedLink(sender);
      assert.match(link, /\/fen@2\/fight\.html\?\w+\.armor=3&hero\.dexterity=25&hero\.sides=6$/);
      await profile(hasStorage, async (friend) => {
        await friend.goto("fen/sheet.html");
        await enter(friend, "Dexterity", "100", "Aim", "100020");
        for (const address of [link, sender.url()]) {
          await friend.goto(address);
          await expectText(shown(friend, "Damage"), "24–34 mean 29");
        }
      });
    }));

  test(`no part of a refused number is kept, ${storage}`, () =>
    profile(hasStorage, async (page) => {
      await page.goto("fen/sheet.html");
      for (const erase of [["ControlOrMeta+a"], ["End", "Backspace", "Backspace"]]) {
        await enter(page, "Dexterity", "41", "Aim", "41020");
        for (const key of erase) await number(page, "Dexterity").press(key);
        await page.keyboard.type("99999999", { delay: 60 });
        await expectText(shown(page, "Aim"), "Dexterity takes a whole number from 0 to 2000");
        await page.reload();
        await expectText(shown(page, "Aim"), "41020");
        assert.equal(await number(page, "Dexterity").inputValue(), "41");
      }
    }));

  test(`Reset can be undone, ${storage}`, () =>
    profile(hasStorage, async (page) => {
      await page.goto("fen/sheet.html");
      await enter(page, "Dexterity", "41", "Aim", "41020");
      await button(page, "Reset").click();
      await expectText(shown(page, "Aim"), "25020");
      await button(page, "Undo reset").click();
      await page.waitForURL(/dexterity=41/);
      await page.reload();
      await expectText(shown(page, "Aim"), "41020");
    }));

  test(`a reload right after a change shows that change, ${storage}`, () =>
    profile(hasStorage, async (page) => {
      await stopClock(page);
      await page.goto("fen/sheet.html");
      await enter(page, "Dexterity", "41", "Aim", "41020");
      await enter(page, "Dexterity", "42", "Aim", "42020");
      await page.reload();
      await expectText(shown(page, "Aim"), "42020");
      await button(page, "Reset").click();
      await page.reload();
      await button(page, "Reset").waitFor();
      assert.equal(await number(page, "Dexterity").inputValue(), "25");
      assert.equal(await notice(page).count(), 0);
    }));

  test(`a link outlasts a calculator above, another order of inputs and a new row, ${storage}`, () =>
    profile(hasStorage, async (sender) => {
      await sender.goto("fen/range.html");
      await sender.getByRole("combobox", { name: "Bow" }).selectOption("Long");
      await enter(sender, "Paces", "12", "Force", "712");
      await sender.waitForURL(/paces=12/);
      const visit = async (friend) => {
        await friend.goto(sender.url().replace(base, edited.base));
        await expectText(shown(friend, "Force"), "712");
        await expectText(shown(friend, "Noise"), "10");
      };
      await profile(hasStorage, visit, edited.base);
    }));

  test(`a German reader types a decimal comma, and switches to English with the same numbers, ${storage}`, () =>
    profile(hasStorage, async (sender) => {
      await sender.goto("de/fen/sheet.html");
      assert.equal(await number(sender, "Eile").inputValue(), "0,5");
      await enter(sender, "Eile", "1.500", "Tempo", "4500");
      await enter(sender, "Eile", "1,5", "Tempo", "4,5");
      await enter(sender, "Geschick", "2001", "Zielen", /^Geschick .*Zahl/);
      await enter(sender, "Geschick", "41", "Zielen", "41020");
      await sender.waitForURL(/hero\.haste=1\.5&hero\.dexterity=41|hero\.dexterity=41&hero\.haste=1\.5/);
      const link = sender.url();
      async function switchToEnglish(page, notices) {
        await page.locator("a[hreflang=en]").dispatchEvent("click");
        await expectText(shown(page, "Speed"), "4.5");
        await expectText(shown(page, "Aim"), "41020");
        assert.equal(await notice(page).count(), notices);
      }
      await switchToEnglish(sender, 0);
      await profile(hasStorage, async (friend) => {
        await friend.goto(link);
        await expectText(shown(friend, "Tempo"), "4,5");
        await switchToEnglish(friend, Number(hasStorage));
      });
    }));
}

test("a long slide changes the address less often than browsers allow, and loses nothing", () =>
  browse(base, {}, async (page) => {
    await stopClock(page);
    await page.goto("fen/sheet.html");
    const slide = (to) =>
      page.getByRole("slider", { name: "Dexterity" }).evaluate((slider, to) => {
        for (let value = to - 4; value <= to; value++) {
          slider.value = value;
          slider.dispatchEvent(new Event("input"));
        }
      }, to);
    await page.evaluate(() => {
      window.writes = 0;
      window.navigation.addEventListener("currententrychange", () => window.writes++);
    });
    for (let step = 1; step <= 150; step++) {
      await slide(5 * step);
      await page.clock.runFor(200);
    }
    const writes = await page.evaluate(() => window.writes);
    assert.ok(writes > 30 && writes < 100, `${writes} changes in 30 s`);
    await page.clock.runFor(1000);
    await page.waitForURL(/dexterity=750$/);

    // The address is behind, and the character is still the reader's own.
    await slide(1005);
    await page.reload();
    await expectText(shown(page, "Aim"), "1005020");
    assert.equal(await notice(page).count(), 0);
  }));

test("a link outlasts an edit of its calculator's rule, also beside one with the same inputs", () =>
  profile(true, async (sender) => {
    await sender.goto("fen/fight.html");
    await enter(sender, "Armor", "3", "Damage", "24–34 mean 29");
    const visit = async (friend) => {
      await friend.goto(sender.url().replace(base, edited.base));
      await expectText(shown(friend, "Damage"), "21–31 mean 26");
    };
    await profile(true, visit, edited.base);
  }));

test("a pinned damage roll keeps its mean beside the new one", () =>
  browse(base, {}, async (page) => {
    await page.goto("fen/fight.html");
    await expectText(page.locator(".calculator-character > summary"), "Character Dexterity 25, Sides 6");
    await button(page, "Pin this result").click();
    await page.locator(".calculator-character > summary").click();
    await enter(page, "Sides", "8", "Damage", "27–41 mean 34");
    await expectText(result(page, "Damage").locator(".answer-pinned"), "Pinned: 27–37 mean 32");
    await expectText(page.locator(".calculator-pinned"), "Pinned at Sides 6.");
  }));

test("a stat is typed once, and Back or another tab shows the character as it is by then", () =>
  browse(base, {}, async (page) => {
    await page.goto("fen/bare.html");
    await number(page, "Dexterity").fill("2001");
    await expectText(page.locator(".calculator-held"), "Dexterity takes a whole number from 0 to 2000");
    await number(page, "Dexterity").fill("10");
    await page.goto("fen/fight.html");
    await expectText(shown(page, "Damage"), "12–22 mean 17");
    await expectText(page.locator(".calculator-character > summary"), "Character Dexterity 10");
    const other = await page.context().newPage();
    await other.goto("fen/sheet.html");
    await number(other, "Dexterity").fill("30");
    await expectText(shown(page, "Damage"), "32–42 mean 37");
    await page.goBack();
    await eventually(async () => assert.equal(await number(page, "Dexterity").inputValue(), "30"));
    assert.equal(await notice(page).count(), 0);
  }));

test("without a clipboard the link is shown, ready to be copied", () =>
  browse(base, {}, async (page) => {
    await page.addInitScript(() => delete Navigator.prototype.clipboard);
    await page.goto("fen/range.html");
    await button(page, "Copy link").click();
    assert.match(await page.getByRole("textbox", { name: "Copy link" }).inputValue(), /\.paces=5&\w+\.bow=Short$/);
  }));

for (const [look, options] of [LOOKS[0], LOOKS.at(-1)]) {
  test(`a visitor's character is accessible, ${look}`, () =>
    browse(base, options, async (page) => {
      await page.goto("fen/fight.html?hero.sides=8");
      await notice(page).waitFor();
      await page.locator(".calculator-character > summary").click();
      assert.deepEqual(await accessibilityFaults(page), []);
    }));
}
