import assert from "node:assert/strict";
import { PHONE, build, expectText, folderWith, testBothWays } from "./support.mjs";

const PAGE = `# Odds

At best it is \`= steals(1000)\`.

~~~chart
x "Favor": favor = 0..1000
y "Steals": steals(favor)
~~~

| Weapon | Weight |
|---|---|
| maul | 100 |
| dagger | 9 |
| sword | 20 |
`;

const site = build(
  folderWith({
    "content/index.md": PAGE,
    "content/rules.md": "~~~formula\ndef steals(favor) = one_in(10 - favor / 200)\n~~~\n",
  }),
);

testBothWays("a chart reads out under the pointer and the keys", site, async (page) => {
  await page.goto("index.html");
  const [plot, readout] = [page.locator("[data-plot]"), page.locator("[data-readout]")];
  await plot.hover();
  await expectText(readout, /Favor 400–599\s+Steals 12.5%/);
  await plot.press("ArrowRight");
  await expectText(readout, /Favor 600–799\s+Steals 14.3%/);
  await plot.press("End");
  await expectText(readout, /Favor 1000\s+Steals 20%/);
});

testBothWays(
  "a chart reads out under a finger",
  site,
  async (page) => {
    await page.goto("index.html");
    await page.locator("[data-plot]").tap();
    await expectText(page.locator("[data-readout]"), /Favor 400–599\s+Steals 12.5%/);
  },
  PHONE,
);

testBothWays("a table sorts numbers by size", site, async (page) => {
  await page.goto("index.html");
  const names = page.locator("table", { hasText: "Weapon" }).locator("tbody td:first-child");
  await page.getByRole("button", { name: "Weight" }).click();
  assert.deepEqual(await names.allTextContents(), ["dagger", "sword", "maul"]);
  await page.getByRole("button", { name: "Weight" }).click();
  assert.deepEqual(await names.allTextContents(), ["maul", "sword", "dagger"]);
});

testBothWays("a number leads to its working and its formula", site, async (page) => {
  await page.goto("index.html");
  await page.locator("[data-working]").first().click();
  await expectText(page.locator(".working"), /steals\(1000\)[^]*1\/5/);
  await page.locator(".working a").first().click();
  await page.waitForURL(/rules\.html#def\.steals$/);
});
