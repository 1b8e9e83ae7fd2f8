import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";
import { BINARY, browse, expectText, folderWith } from "./support.mjs";

const longPage = (expression) => `# Dice\n\n${"A paragraph.\n\n".repeat(100)}It deals \`= ${expression}\`.\n`;

async function addressOf(server) {
  for await (const line of readline.createInterface({ input: server.stdout })) {
    const address = line.match(/http:\/\/127\.0\.0\.1:\d+\/\S*/);
    if (address) return address[0];
  }
  assert.fail("serve ended without an address");
}

test("an edit reloads the page in place, and an error shows until it is mended", async (context) => {
  const wiki = folderWith({ "content/index.md": longPage("2d6") });
  const save = (expression) => fs.writeFileSync(path.join(wiki, "content/index.md"), longPage(expression));
  const server = spawn(BINARY, ["serve", wiki, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  context.after(() => server.kill());

  await browse(await addressOf(server), { reducedMotion: "reduce" }, async (page) => {
    const [value, overlay] = [page.locator("main data"), page.locator('[id="sourcedive.error"]')];
    await page.goto("index.html");
    await expectText(value, "2–12");
    await page.evaluate(() => scrollTo({ top: 900, behavior: "instant" }));

    save("3d6");
    await expectText(value, "3–18");
    await page.waitForFunction(() => scrollY === 900);

    save("dise(4, 6)");
    await expectText(overlay, /index\.md:203:\d+[^]*dice/);
    await expectText(value, "3–18");

    save("dice(4, 6)");
    await expectText(value, "4–24");
    await overlay.waitFor({ state: "detached" });

    fs.writeFileSync(path.join(wiki, "content/other.md"), "[[Unwritten]]");
    const warnings = page.locator('[id="sourcedive.warnings"]');
    await warnings.getByText("1 warning").click();
    await expectText(warnings.locator("pre"), /other\.md:1:\d+/);
    await page.locator('[id="sourcedive.building"]').waitFor({ state: "detached" });
  });
});
