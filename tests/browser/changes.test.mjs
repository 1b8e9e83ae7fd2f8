import assert from "node:assert/strict";
import { test } from "node:test";
import { LOOKS, PHONE, accessibilityFaults, browse, build, expectText, folderWith, host } from "./support.mjs";

const site = build(
  folderWith({
    "sourcedive.toml": '[games.moss]\nversions = ["1", "2", "3", "4"]\n',
    "content/moss/whips.md": `---
spoiler: true
---
# The whips

A broken whip steals on \`= steals(true)\` of its blows.

\`\`\`formula
/// Whether a blow steals. Whips break from version 2 on.
def steals(broken) = !(broken && since("2")) && one_in(10)
\`\`\`
`,
    "content/moss/spells.md": `# Spell power

An ally casts with power \`= spell_power(true)\`, for \`= mana_cost()\` mana.

\`\`\`calculator
input "Ally": ally = bool
y "Power": spell_power(ally)
\`\`\`

\`\`\`formula
/// An ally's attribute counts from version 2 on.
def spell_power(ally) = ally && since("2") ? 390 : 58
/// What a spell costs.
def mana_cost() = since("4") ? 12 : since("3") ? 14 : 15
/// Version 2 alone has a wild surge.
def surge() = since("3") ? 0 : since("2") ? 5 : 0
\`\`\`
`,
    "content/moss/arms.csv": "name\nAxe\nBow\n",
    "content/moss/made.csv": "arm,metal,share\nAxe,copper,2\nAxe,bronze,1\nAxe,iron,1\nBow,yew,1\n",
    "content/moss/made@3.csv": "arm,metal,share\nAxe,bronze,1\nAxe,iron,2\nAxe,steel,1\nBow,yew,1\n",
    "content/moss/arms/arm.md": `---
each: arm in arms
---
\`\`\`table
title: Materials
for: m in made if m.arm == arm.name
y "Material": m.metal
y "Share": ratio(m.share, sum(n.share for n in made if n.arm == arm.name)) as percent
\`\`\`
`,
  }),
);
const { base } = await host(site);

const lines = async (locator) => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
const notes = (page) => lines(page.locator(".changes li:visible"));
const rules = (page) => lines(page.locator(".changes code:visible"));
const headings = (page) => lines(page.locator(".changes h2:visible"));

async function openChanges(page, address) {
  await page.goto(address);
  await page.getByRole("navigation", { name: "Version" }).getByRole("link", { name: "What changed" }).click();
  await page.locator(".changes").waitFor();
}

for (const storage of ["working", "refused"]) {
  const visit = (steps) =>
    browse(base, PHONE, async (page) => {
      const refuse = () =>
        Object.defineProperty(window, "localStorage", {
          get() {
            throw new DOMException("refused", "SecurityError");
          },
        });
      if (storage === "refused") await page.addInitScript(refuse);
      await steps(page);
    });

  test(`What changed from the whips is about the whips, with storage ${storage}`, () =>
    visit(async (page) => {
      await openChanges(page, "moss/whips.html");
      await expectText(page.locator(".changes p:visible"), /Whips break from version 2 on/);
      assert.deepEqual(await notes(page), ["A broken whip steals on 10% → 0% of its blows."]);
      await page.getByRole("link", { name: "All changes" }).click();
      await page.locator(".changes").getByRole("link", { name: "The whips" }).first().waitFor();
      assert.doesNotMatch(await page.locator("main").textContent(), /break|steals/);
    }));

  test(`the Axe's materials came, went or changed their share, with storage ${storage}`, () =>
    visit(async (page) => {
      await openChanges(page, "moss/arms/axe.html");
      const expected = ["iron Share 25% → 50%", "Gone copper Share 50%", "New steel Share 25%"];
      assert.deepEqual(await notes(page), expected);
    }));

  test(`one list runs from the oldest version to the newest, or between any two, with storage ${storage}`, async () => {
    let link;
    await visit(async (page) => {
      await openChanges(page, "moss/spells.html");
      assert.deepEqual(await headings(page), ["From 1 to 4", "From 1 to 2", "From 2 to 3", "From 3 to 4"]);
      assert.deepEqual(await notes(page), ["An ally casts with power 58 → 390, for 15 → 12 mana."]);
      assert.deepEqual(await rules(page), ["spell_power", "mana_cost"]);
      await page.getByLabel("From").selectOption("2");
      assert.deepEqual(await notes(page), ["An ally casts with power …, for 15 → 12 mana."]);

      await page.getByRole("link", { name: "All changes" }).click();
      await page.waitForURL(/moss\.html$/);
      assert.deepEqual(await rules(page), ["spell_power", "mana_cost"]);
      await page.getByLabel("From").selectOption("2");
      await page.waitForURL(/old=2&new=4/);
      assert.deepEqual(await headings(page), ["From 2 to 4"]);
      assert.deepEqual(await rules(page), ["mana_cost", "surge"]);
      await page.getByLabel(/^To/).selectOption("3");
      await page.waitForURL(/old=2&new=3/);
      link = page.url();
    });
    await visit(async (friend) => {
      await friend.goto(link);
      assert.deepEqual(await headings(friend), ["From 2 to 3"]);
      assert.deepEqual(await rules(friend), ["mana_cost", "surge"]);
      await friend.getByLabel("From").selectOption("3");
      assert.deepEqual(await headings(friend), ["From 3 to 4"]);
    });
  });
}

test("a change is shown for each pair that spans it, and the choice leaves a spoiler's address alone", () =>
  browse(base, PHONE, async (page) => {
    await page.goto("special/changes/moss/arms/axe.html?old=2&new=4");
    assert.deepEqual(await headings(page), ["From 2 to 4", "From 2 to 3"]);
    assert.equal((await notes(page))[0], "iron Share 25% → 50%");

    await page.goto("moss/whips.html?old=3#page.changes");
    assert.deepEqual(await notes(page), ["A broken whip steals on 10% → 0% of its blows."]);
    await page.getByLabel("From").selectOption("2");
    await page.locator(".changes p:visible", { hasText: "Nothing changed" }).waitFor();
    assert.match(page.url(), /whips\.html\?old=3#page\.changes$/);
  }));

test("a page that never changed says so", () =>
  browse(base, PHONE, async (page) => {
    await page.goto("special/changes/moss.html");
    assert.ok(await page.locator("#unchanged").isHidden());
    await openChanges(page, "moss/arms/bow.html");
    await page.getByText("the same in every version").waitFor();
  }));

for (const [look, options] of LOOKS) {
  test(`the changes are accessible, ${look}`, () =>
    browse(base, options, async (page) => {
      const lists = ["special/changes/moss.html", "special/changes/moss@2@4/index.html", "special/changes/moss/arms/axe.html"];
      for (const address of [...lists, "moss/whips.html#page.changes"]) {
        await page.goto(address);
        assert.deepEqual(await accessibilityFaults(page), []);
      }
    }));
}
