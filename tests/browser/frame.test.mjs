// The frame around a page: the header, the menu, the themes, tabs and cards.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { LOOKS, PHONE, accessibilityFaults, browse, build, eventually, expectText, folderWith, host, testBothWays } from "./support.mjs";

const beasts = Array.from({ length: 80 }, (_, n) => `Beast ${n + 10}`);
const claim = (stated, verdict) => `~~~claim\nsays: It steals.\nvalue: steals()\nstated: ${stated}\nverdict: ${verdict}\n~~~\n`;
const wiki = folderWith({
  "sourcedive.toml": `title = "The marsh and all that lives in it"
    accent = "#ffe600"
    logo = "logo.svg"
    history = true
    repository = "https://github.com/example/marsh"
    games.fen.versions = ["1.0", "2.0"]
    games.moor.versions = ["1", "2", "3", "4", "5"]`,
  "content/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 1"><path d="M0 0h9v1H0z"/></svg>',
  "content/index.md": '# Home\n\n<div class="cards">\n\n- **[Whips](fen/whips.md)** They steal `= fen.steals()`. See [tabs](tabs.md).\n\n</div>\n',
  "content/fen/_menu.md": "- Fighting\n  - [[Whips]]\n  - [[Claims]]\n",
  "content/fen/whips.md": `---\nspoiler: true\ncategories: [Weapons]\n---\n# Whips\n\nIt steals \`= steals()\`.\n\n## Theft\n\n${"Words.\n\n".repeat(60)}## Rules\n\n~~~formula\ndef steals() = one_in(since("2.0") ? 5 : 4)\n~~~\n\n${"Words.\n\n".repeat(40)}`,
  "content/fen/claims.md": `# Claims\n\n:::if since("2.0")\n${claim("20%", "holds")}${claim("50%", "wrong")}:::\n`,
  "content/fen/beasts.csv": `name\n${beasts.join("\n")}\n`,
  "content/fen/beasts/beast.md": "---\neach: beast in beasts\n---\nSee [[Whips]].\n",
  "content/moor/peat.md": "# Peat\n",
  "content/chart.md": '# Chart\n\n~~~chart\nx "N": n = 1..3\ny "Twice": 2 * n\n~~~\n',
  "content/tabs.md": `# Tabs\n\n[To the lair](#lair)\n\n<div class="tabs">${["Easy", "Hard"].map((name) => `<div class="tab"><p class="tab-title">${name}</p><p${name === "Hard" ? ' id="lair"' : ""}>${name} text</p></div>`).join("")}</div>\n`,
});
for (const command of ["init --quiet", "add .", "-c user.name=Tester -c user.email=t@example.org commit --quiet -m Start"])
  execFileSync("git", command.split(" "), { cwd: wiki });
const site = build(wiki);

const visit = (name, options, steps) => test(name, async () => browse((await host(site)).base, options, steps));
const menu = (page) => page.getByRole("navigation", { name: "Wiki" });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const focused = (page) => page.locator(":focus");
const heading = (page) => page.getByRole("heading", { level: 1 });
const scheme = (page) => page.evaluate(() => (/\(255/.test(getComputedStyle(document.body).backgroundColor) ? "light" : "dark"));

testBothWays("the keys open a group, and a branch that has to load", site, async (page) => {
  await page.goto("fen/claims.html");
  await button(page, "Fighting").press("Enter");
  await menu(page).getByRole("link", { name: "Whips" }).waitFor({ state: "hidden" });
  assert.doesNotMatch(await page.content(), /Beast 50/);
  await button(page, "Pages in beasts").press("Space");
  await menu(page).getByRole("link", { name: "Beast 50" }).press("Enter");
  await expectText(heading(page), "Beast 50");
});

testBothWays("a long level fills in around the current page", site, async (page) => {
  await page.goto("fen/beasts/beast-50.html");
  await menu(page).getByRole("link", { name: "50 more" }).press("Enter");
  await expectText(focused(page), "Beast 65");
  assert.deepEqual(await menu(page).getByRole("link", { name: /^Beast / }).allTextContents(), beasts);
  await expectText(menu(page).locator("[aria-current]"), "Beast 50");
});

visit("a branch that does not load leads to its folder", { expected: /Failed to load/ }, async (page) => {
  await page.route("**/special/menu/*", (route) => route.abort());
  await page.goto("fen/claims.html");
  await button(page, "Pages in beasts").click();
  await expectText(heading(page), "beasts");
});

visit("on a phone the menu is a drawer, which keeps the reader's place", PHONE, async (page) => {
  await page.goto("fen/whips.html#rules");
  const place = await page.evaluate(() => scrollY);
  assert(place > 1000 && !(await menu(page).isVisible()));
  await button(page, "Menu").focus();
  await page.keyboard.press("Space");
  await expectText(focused(page), "Whips");
  assert.deepEqual(await accessibilityFaults(page), []);
  await menu(page).getByRole("link", { name: "Front page" }).press("Shift+Tab");
  await expectText(focused(page), "Menu");
  await page.keyboard.press("Tab");
  await expectText(focused(page), "Front page");
  await page.keyboard.press("Escape");
  await expectText(focused(page), "Menu");
  await page.touchscreen.tap(25, 25);
  await menu(page).waitFor();
  await page.touchscreen.tap(350, 400);
  await menu(page).waitFor({ state: "hidden" });
  assert.equal(await page.evaluate(() => scrollY), place);
});

visit("on a phone the answer comes first, and the header stays in reach", PHONE, async (page) => {
  await page.goto("fen/whips.html");
  assert((await page.locator(".number").boundingBox()).y < PHONE.viewport.height / 3);
  await page.getByText("On this page").tap();
  await page.getByRole("link", { name: "Rules", exact: true }).tap();
  const [header, rules] = [await page.getByRole("banner").boundingBox(), await page.locator("#rules").boundingBox()];
  assert(header.y === 0 && rules.y >= header.height && rules.y < 100);

  const search = page.getByRole("combobox", { name: "Search" });
  const { x, y } = await search.boundingBox();
  await page.touchscreen.tap(x + 20, y + 20);
  await page.keyboard.type("claims");
  await page.getByRole("option").first().waitFor();
  assert((await search.boundingBox()).width > 300);
  assert.deepEqual(await page.locator("#rules").boundingBox(), rules);
});

visit("without JavaScript the menu and tabs are plain lists", { ...PHONE, javaScriptEnabled: false }, async (page) => {
  await page.goto("tabs.html");
  await page.getByText("Hard text").waitFor();
  assert.equal(await page.getByRole("button").count(), 0);
  await page.getByRole("link", { name: "Menu", exact: true }).click();
  await menu(page).getByRole("link", { name: "fen" }).click();
  await menu(page).getByRole("link", { name: "Claims" }).click();
  await page.getByRole("link", { name: "Previous Whips" }).click();
  await expectText(heading(page), "Whips");
});

testBothWays("the theme follows the system until it is switched, and charts follow it", site, async (page) => {
  const ink = () => page.locator(".drawing .line").first().evaluate((line) => getComputedStyle(line).stroke);
  await page.goto("chart.html");
  const light = await ink();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await scheme(page), "dark");
  assert.notEqual(await ink(), light);
  await page.getByRole("button", { name: "Dark theme", pressed: true }).press("Enter");
  assert.deepEqual([await scheme(page), await ink()], ["light", light]);
  await page.goto("fen/claims.html");
  assert.equal(await scheme(page), "light");
});

visit("the chosen theme needs no script from the network, and paper stays light", {}, async (page) => {
  await page.goto("index.html");
  await button(page, "Dark theme").click();
  await page.route("**/site.js*", (route) => route.fulfill({ body: "", contentType: "text/javascript" }));
  await page.goto("chart.html");
  assert.equal(await scheme(page), "dark");
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).color), "rgb(31, 36, 44)");
});

visit("the switch works where storage is refused", {}, async (page) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => JSON.parse("refused") }));
  await page.goto("fen/claims.html");
  await button(page, "Dark theme").click();
  assert.equal(await scheme(page), "dark");
});

testBothWays("tabs follow the arrow keys, and open for a link into them", site, async (page) => {
  const shown = () => eventually(() => page.getByRole("tabpanel").innerText());
  await page.goto("tabs.html");
  assert.equal(await shown(), "Easy text");
  await page.getByRole("tab", { name: "Easy" }).press("ArrowLeft");
  assert.deepEqual([await shown(), await focused(page).textContent()], ["Hard text", "Hard"]);
  for (const time of ["first", "second"]) {
    await page.getByRole("tab", { name: "Easy" }).click();
    await page.getByRole("link", { name: "To the lair" }).click();
    await eventually(async () => assert.equal(await shown(), "Hard text", `the ${time} time`));
  }
  await page.reload();
  await eventually(async () => assert.equal(await shown(), "Hard text"));
});

visit("a whole card is a link, and its numbers still open", {}, async (page) => {
  await page.goto("index.html");
  await page.locator(".cards .number").click();
  await page.getByRole("dialog").press("Escape");
  await page.locator(".cards li").click({ position: { x: 400, y: 45 } });
  await expectText(heading(page), "Whips");
});

visit("many versions fold into one line", PHONE, async (page) => {
  await page.goto("moor/peat.html");
  await page.getByText("Version 5").tap();
  await page.getByRole("link", { name: "2", exact: true }).tap();
  await page.getByText("Version 2").waitFor();
});

const KINDS = ["index", "tabs", "fen/whips", "fen/claims", "fen/beasts/index", "fen/beasts/beast-50", "moor/peat", "404"];
const SPECIAL = ["recent", "categories", "categories/weapons", "formulas", "changes/fen", "playground"];

for (const [look, options] of process.env.ALL_LOOKS ? LOOKS : [LOOKS[0], LOOKS.at(-1)]) {
  visit(`no kind of page has an accessibility fault, even with a yellow accent, ${look}`, options, async (page) => {
    const found = [];
    for (const name of [...KINDS, ...SPECIAL.map((name) => `special/${name}`)]) {
      assert((await page.goto(`${name}.html`)).ok(), name);
      found.push(...(await accessibilityFaults(page)));
    }
    assert.deepEqual(found, []);
  });
}
