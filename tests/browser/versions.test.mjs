import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, accessibilityFaults, browse, build, expectText, folderWith, host, testBothWays } from "./support.mjs";

const site = build(
  folderWith({
    "sourcedive.toml": '[games.moss]\nversions = ["1.0", "1.1", "2.0"]\n',
    "content/index.md": "# Home\n\nSee the [[Wolf]].\n",
    "content/moss/wolf.md": '# Wolf\n\nIt bites for `= since("2.0") ? 20 : since("1.1") ? 11 : 10`.\n\n## Lair\n',
  }),
);

const text = (page) => page.locator(".page-body p");
const version = (page, name) => page.getByRole("navigation", { name: "Version" }).getByRole("link", { name });

testBothWays("a chosen version is remembered, but an address that names one wins", site, async (page) => {
  await page.goto("moss/wolf.html?size=3#lair");
  await version(page, "1.0").click();
  await page.waitForURL(/moss%401\.0\/wolf\.html\?size=3#lair$/);
  await page.goBack();
  await expectText(text(page), "It bites for 20.");

  await page.goto("index.html");
  await text(page).getByRole("link").click();
  await expectText(text(page), "It bites for 10.");
  await page.goto("moss%401.1/wolf.html");
  await expectText(text(page), "It bites for 11.");

  await version(page, "2.0").click();
  await expectText(text(page), "It bites for 20.");
  await page.reload();
  await expectText(text(page), "It bites for 20.");
});

testBothWays(
  "the switch works without JavaScript",
  site,
  async (page) => {
    await page.goto("moss/wolf.html");
    await version(page, "1.1").click();
    await expectText(text(page), "It bites for 11.");
  },
  { javaScriptEnabled: false },
);

test("the switch and the changes fit a phone", async () =>
  browse((await host(site)).base, PHONE, async (page) => {
    for (const address of ["moss/wolf.html", "special/changes/moss.html"]) {
      await page.goto(address);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), address);
      assert.deepEqual(await accessibilityFaults(page), []);
    }
  }));
