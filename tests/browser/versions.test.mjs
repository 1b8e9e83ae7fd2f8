import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  accessibilityFaults,
  browse,
  build,
  eventually,
  expectText,
  folderWith,
  host,
  testBothWays,
} from "./support.mjs";

const site = build(
  folderWith({
    "sourcedive.toml": '[games.moss]\nversions = ["1.0", "1.1", "2.0"]\n',
    "content/index.md": "# Home\n\nSee the [[Wolf]], the [[Pike]] and [that of 2.0](/moss@2.0/wolf.html).\n",
    "content/moss/wolf.md":
      '---\naliases: ["/old#lair"]\n---\n# Wolf\n\nIt bites for `= since("2.0") ? 20 : since("1.1") ? 11 : 10`.\n\n## Lair\n\n## Cubs\n',
    "content/moss/arms.csv": "name\nClub\n",
    "content/moss/arms@2.0.csv": "name\nClub\nPike\n",
    "content/moss/arms/arm.md": "---\neach: arm in arms\n---\nA weapon.\n",
  }),
);

const text = (page) => page.locator(".page-body p");
const version = (page, name) => page.getByRole("navigation", { name: "Version" }).getByRole("link", { name });
const offer = (page) => page.locator(".version-offer");
const leadsTo = (link, address) => eventually(async () => assert.match(await link.evaluate((it) => it.href), address));

async function choose(page, label) {
  await page.goto("moss/wolf.html");
  await version(page, label).click();
  await page.waitForURL((url) => url.pathname.includes(label));
}

const refuseStorage = (page) =>
  page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("refused", "SecurityError");
        },
      });
  });

for (const storage of ["working", "refused"]) {
  test(`a friend's link shows the version that the friend saw, with storage ${storage}`, async () => {
    const { base } = await host(site);
    let link;
    await browse(base, {}, async (friend) => {
      if (storage === "refused") await refuseStorage(friend);
      await friend.goto("moss/wolf.html?size=3#lair");
      await expectText(text(friend), "It bites for 20.");
      link = friend.url();
    });
    await browse(base, PHONE, async (reader) => {
      if (storage === "refused") await refuseStorage(reader);
      await choose(reader, "1.0");
      await reader.goto(link);
      await expectText(text(reader), "It bites for 20.");
      assert.equal(reader.url(), link);
      if (storage === "refused") return assert.equal(await offer(reader).count(), 0);

      await expectText(offer(reader), "This page shows version 2.0. Switch to 1.0");
      assert.deepEqual(await accessibilityFaults(reader), []);
      await offer(reader).getByRole("link").click();
      await reader.waitForURL(/moss%401\.0\/wolf\.html\?size=3#lair$/);
      await expectText(text(reader), "It bites for 10.");
      assert.equal(await offer(reader).count(), 0);
    });
  });
}

testBothWays("a chosen version steers the site's links and search to the pages that it has", site, async (page) => {
  await choose(page, "1.1");
  await page.goto("index.html");
  const link = (name) => text(page).getByRole("link", { name });
  await leadsTo(link("Wolf"), /moss%401\.1\/wolf\.html$/);
  await leadsTo(link("Pike"), /moss\/arms\/pike\.html$/);
  await page.getByRole("combobox").fill("wolf");
  await leadsTo(page.locator(".search-result").first(), /moss%401\.1\/wolf\.html/);

  await page.goto("index.html");
  await leadsTo(link("Wolf"), /moss%401\.1/);
  await link("that of 2.0").click();
  await expectText(text(page), "It bites for 20.");
  await page.goto("moss%401.0/wolf.html");
  await expectText(offer(page), "This page shows version 1.0. Switch to 1.1");
});

testBothWays("a redirect keeps the query, and the reader's anchor comes before its own", site, async (page) => {
  for (const [address, end] of [
    ["moss%402.0/wolf.html?size=3#cubs", "moss/wolf.html?size=3#cubs"],
    ["old.html?size=3", "moss/wolf.html?size=3#lair"],
    ["old.html#cubs", "moss/wolf.html#cubs"],
  ]) {
    await page.goto(address, { waitUntil: "commit" });
    await page.waitForURL((url) => url.href.endsWith(end));
  }
});

testBothWays(
  "the switch and redirects work without JavaScript",
  site,
  async (page) => {
    await page.goto("old.html", { waitUntil: "commit" });
    await page.waitForURL(/moss\/wolf\.html#lair$/);
    await version(page, "1.1").click();
    await expectText(text(page), "It bites for 11.");
  },
  { javaScriptEnabled: false },
);
