// Calculators, search and mathematics in Firefox and WebKit. The other files use Chromium.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { firefox, webkit } from "./drivers.mjs";
import { build, eventually, folderWith, host } from "./support.mjs";

const site = build(
  folderWith({
    "content/index.md": '~~~calculator\ninput "Bonus": bonus = 0..10\ny "Hit": chance(d20 + bonus > 15)\n~~~\n',
    "content/hammer.md": `# Mjölak\n\n${"Filler.\n\n".repeat(80)}It calls down lightning.\n`,
    "content/math.md": String.raw`$\lfloor x \rfloor$ and $$\left\lfloor \frac{\frac{a}{b}}{\frac{c}{d}} \right\rfloor$$`,
  }),
);

const places = {
  "under /repo/": async () => (await host(site)).base,
  "from a folder": async () => `${pathToFileURL(site)}/`,
};

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webkit })) {
  describe(name, () => {
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser?.quit());

    const inPage = (action, ...args) => browser.run(`return (${action})(...arguments)`, args);
    const expectText = (selector, pattern) =>
      eventually(async () => assert.match(await inPage((at) => document.querySelector(at).textContent, selector), pattern));
    const fill = (selector, text) =>
      inPage(
        (selector, text) => {
          const field = document.querySelector(selector);
          field.focus();
          field.value = text;
          field.dispatchEvent(new Event("input", { bubbles: true }));
        },
        selector,
        text,
      );

    for (const [place, address] of Object.entries(places)) {
      test(`a calculator answers, ${place}`, async () => {
        await browser.goto(`${await address()}index.html`);
        await fill("main input:not([type=range], [type=search])", "6");
        await expectText("main output", /55%/);
      });

      test(`search corrects a word and leads to it, ${place}`, async () => {
        await browser.goto(`${await address()}index.html`);
        await fill("[role=combobox]", "lihgtning");
        await expectText("[role=option]", /Mjölak/);
        await browser.goto(await inPage(() => document.querySelector("[role=option]").href));
        await expectText("main mark", /^lightning$/);
        assert(await inPage(() => document.querySelector("main mark").getBoundingClientRect().bottom < innerHeight));
      });

      test(`floor brackets show and stretch, ${place}`, async () => {
        await browser.goto(`${await address()}math.html`);
        await eventually(async () => {
          assert(await inPage(() => [...document.fonts].some((font) => font.status === "loaded")));
          const [small, , tall, fraction] = await inPage(() =>
            [...document.querySelectorAll("mo, mfrac")].map((part) => part.getBoundingClientRect().toJSON()),
          );
          assert(small.width > 3 && small.height > 8, JSON.stringify(small));
          // Firefox settles for a ready-made size that is a tenth too short.
          assert(tall.width > 3 && tall.height > 0.85 * fraction.height, JSON.stringify([tall, fraction]));
        });
      });
    }
  });
}
