import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { block } from "./calculator-support.mjs";
import { LOOKS, PHONE, accessibilityFaults, browse, build, expectText, folderWith, host } from "./support.mjs";

const LONG = "A name that is far too long to stand on one line of a phone";
const lines = Array.from({ length: 12 }, (_, n) => `y "Blade ${n + 1}": ${n + 1} * level`);

const site = build(
  folderWith({
    "content/twelve.md": block(
      "chart",
      "title: Blades & <edges>",
      'x "Level": level = 1..30',
      "axis: Damage",
      ...lines,
    ),
    "content/ends.md": block("chart", 'x "Favor": favor = 0..1000', 'y "Step": (favor + 199) / 200 + favor / 1000'),
    "content/kinds.md": [
      "# Kinds\n",
      block("chart", `x "${LONG}": n = 100000..900000 step 1000`, `y "${LONG}": n * 1000`),
      block("chart", "log: x y", "x: n = 1..1000", "y: one_in(n)"),
      block("chart", `x: name = ["${LONG}", "b"]`, "y: 2d6", "y: d4"),
      block("chart", "bin: 5", "distribution: 3d20", "at_most: d60"),
      block("chart", `x: a = ["${LONG}", "bb", "cc", "dd"]`, `rows: b = ["${LONG}", "b"]`, "heat: a == b"),
    ].join("\n"),
  }),
);
const { base } = await host(site);

test("twelve lines have twelve dashes, twelve markers and twelve colours", () =>
  browse(base, {}, async (page) => {
    await page.goto("twelve.html");
    const looks = (selector) =>
      page.locator(selector).evaluateAll((paths) =>
        paths.map((path) => {
          const { stroke, fill, strokeDasharray } = getComputedStyle(path);
          return { stroke, strokeDasharray, shape: `${path.getAttribute("d")} ${fill === stroke}` };
        }),
      );
    const distinct = async (selector, name) => new Set((await looks(selector)).map((look) => look[name])).size;
    assert.equal(await distinct(".drawing .line", "strokeDasharray"), 12);
    assert.equal(await distinct(".drawing .line", "stroke"), 12);
    assert.equal(await distinct(".drawing .marker", "shape"), 12);
  }));

test("a saved chart has its title, legend, axes and colours", () =>
  browse(base, PHONE, async (page) => {
    await page.goto("twelve.html");
    const colour = await page.locator(".drawing .line.s2").evaluate((path) => getComputedStyle(path).stroke);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save as SVG" }).click(),
    ]);
    assert.equal(download.suggestedFilename(), "blades-edges.svg");
    const saved = await page.evaluate(
      (text) => {
        const file = new DOMParser().parseFromString(text, "image/svg+xml");
        const all = (tag) => [...file.querySelectorAll(tag)];
        return {
          texts: all("text").map((node) => node.textContent),
          strokes: all("path").map((path) => path.getAttribute("stroke")),
        };
      },
      fs.readFileSync(await download.path(), "utf8"),
    );
    for (const text of ["Blades & <edges>", "Blade 12", "Level", "Damage", "30", "400"])
      assert(saved.texts.includes(text), text);
    assert(saved.strokes.includes(colour));
  }));

test("a finger reaches the first and the last point, however thin their steps are", () =>
  browse(base, PHONE, async (page) => {
    await page.goto("ends.html");
    const { x, y, width, height } = await page.locator(".chart-area").boundingBox();
    for (const [at, expected] of [
      [x + 12, "Favor 0 Step 0"],
      [x + 35, "Favor 1–200 Step 1"],
      [x + width - 12, "Favor 1000 Step 6"],
      [x - 10, "Favor 0 Step 0"],
      [x + width + 10, "Favor 1000 Step 6"],
    ]) {
      await page.touchscreen.tap(at, y + height / 2);
      await expectText(page.locator("[data-readout]"), expected);
    }
  }));

for (const [look, options] of LOOKS) {
  test(`every label keeps its size, inside its chart and off the others, ${look}`, () =>
    browse(base, options, async (page) => {
      await page.goto("kinds.html");
      const faults = await page.locator(".drawing").evaluateAll((drawings) =>
        drawings.flatMap((drawing) => {
          const frame = drawing.closest("figure").getBoundingClientRect();
          const labels = [...drawing.querySelectorAll("text:not([transform])")]
            .map((text) => [text.textContent, text.getBoundingClientRect()])
            .filter(([, box]) => box.width > 0);
          const overlap = (a, b) =>
            a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
          const isWrong = (box) =>
            box.height < 12 ||
            box.left < frame.left ||
            box.right > frame.right ||
            labels.some(([, other]) => other !== box && overlap(box, other));
          return labels.filter(([, box]) => isWrong(box)).map(([text]) => text);
        }),
      );
      assert.deepEqual(faults, []);
      assert.deepEqual(await accessibilityFaults(page), []);
    }));
}
