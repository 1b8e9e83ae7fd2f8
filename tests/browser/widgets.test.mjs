import assert from "node:assert/strict";
import { build, expectText, folderWith, testBothWays } from "./support.mjs";

const site = build(
  folderWith({
    "content/heat.md": '~~~chart\nx "A": a = 1..3\nrows "B": b = 1..5\nheat "Cell": 10 * a + b / 3\n~~~\n',
    "content/bars.md": '~~~chart\ndistribution "Share": pick(1 => "evil", 3 => "good")\n~~~\n',
    "content/table.md": '~~~table\nx "N": n = -2..1\ny "Damage": n == 0 ? best(9, d6) : d6 + n\n~~~\n',
    "content/folded.md": "It is `= two()`.\n\n~~~formula folded\ndef two() = 2\n~~~\n",
  }),
);

testBothWays("a heat map reads out its cells, also of merged rows", site, async (page) => {
  await page.goto("heat.html");
  const [plot, readout] = [page.locator("[data-plot]"), page.locator("[data-readout]")];
  await plot.hover({ position: { x: 5, y: 5 } });
  await expectText(readout, "A 1 B 3–5 Cell 11");
  await plot.press("ArrowDown");
  await plot.press("ArrowRight");
  await expectText(readout, "A 2 B 1–2 Cell 20");
});

testBothWays("named bars read out from the top down", site, async (page) => {
  await page.goto("bars.html");
  const [plot, readout] = [page.locator("[data-plot]"), page.locator("[data-readout]")];
  await plot.hover({ position: { x: 5, y: 5 } });
  await expectText(readout, "Outcome evil Share 25%");
  await plot.press("ArrowDown");
  await expectText(readout, "Outcome good Share 75%");
});

testBothWays("random numbers sort by their mean", site, async (page) => {
  await page.goto("table.html");
  await page.getByRole("button", { name: "Damage" }).click();
  assert.deepEqual(await page.locator("tbody th").allTextContents(), ["−2", "−1", "1", "0"]);
});

testBothWays("the keys lead from a number into a folded formula", site, async (page) => {
  await page.goto("folded.html");
  await page.locator("[data-working]").press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator(".definition").waitFor({ state: "visible" });
  assert.equal(await page.locator(".working").count(), 0);
});
