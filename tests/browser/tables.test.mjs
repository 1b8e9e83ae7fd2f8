// What a table's cells are, to a sort and to a copy.

import assert from "node:assert/strict";
import { test } from "node:test";
import { browse, build, folderWith, host } from "./support.mjs";

const table = (cells) => `| Name | Value |\n|-|-|\n${cells.map((cell, n) => `| ${"abcdefgh"[n]} | ${cell} |\n`).join("")}`;
const rates = ["3/8", "", "1/8", "5%", "1 in 200", '"1/5,000"', "often"];
const site = build(
  folderWith({
    "content/marks.md": `${table(["12[^1]", "10<sup>3</sup>", "$2^{10}$", "$\\frac{1}{2}$", "**2**"])}\n[^1]: At night.\n`,
    "content/notes.md": `${table(["13", "12[^1]", "2"])}\n[^1]: At night.\n`,
    "content/lines.md": table(["one<br>=1+1", "one<br>two<br>@x", "one;=1+1", "1,-2"]),
    "content/written.md": table(rates.map((rate) => rate.replaceAll('"', ""))),
    "content/drops.csv": `Name,Value\n${rates.map((rate, n) => `${"abcdefgh"[n]},${rate}\n`).join("")}`,
    "content/computed.md": "~~~table\ndata: drops\n~~~\n",
  }),
);

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const visit = (name, steps) => test(name, async () => browse((await host(site)).base, CLIPBOARD, steps));

async function copied(page, address) {
  await page.goto(address);
  await page.getByRole("button", { name: "Copy as CSV" }).click();
  await page.getByText("Copied").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

async function sorted(page) {
  await page.getByRole("button", { name: "Value" }).click();
  return (await page.locator("tbody tr > :first-child").allTextContents()).join("");
}

visit("a footnote or an exponent adds no digit to a copy", async (page) => {
  assert.equal(await copied(page, "marks.html"), "Name,Value\na,12\nb,10^3\nc,2^10\nd,1/2\ne,2\n");
});

visit("no part of a copied cell can start a formula", async (page) => {
  const expected = `Name,Value\na,"one\n'=1+1"\nb,"one\ntwo\n'@x"\nc,"one;'=1+1"\nd,"1,-2"\n`;
  assert.equal(await copied(page, "lines.html"), expected);
});

visit("a footnote adds no digit to a sort", async (page) => {
  await page.goto("notes.html");
  assert.equal(await sorted(page), "cba");
});

for (const address of ["written.html", "computed.html"]) {
  visit(`labels sort by their number, with blanks last, in ${address}`, async (page) => {
    await page.goto(address);
    assert.equal(await sorted(page), "fedcagb");
    assert.equal(await sorted(page), "gacdefb");
  });
}
