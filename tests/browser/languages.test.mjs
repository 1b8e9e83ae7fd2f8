import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { block, number, shown } from "./calculator-support.mjs";
import {
  PHONE,
  PROJECT,
  accessibilityFaults,
  browse,
  build,
  eventually,
  expectText,
  folderWith,
  host,
  testBothWays,
} from "./support.mjs";

const TABLE = block("table", 'x "n": n = 0.5..10.5 step 2.5', 'y "a": n > 4 as yesno', 'y "b": ratio(d2, 4) * n');
const CALCULATOR = block("calculator", 'input "x": x = 0..2000 step 0.5 at 2.5', 'y "y": x / 4');
const labelled = (long, short) => [
  block("chart", `title: ${long}`, `x "${long}": n = 1..40`, `y "${long}": n * 2500`, `y "${short}": d6 * n`),
  block("chart", `x "${short}": n = ["${long}", "${short}"]`, `y "${long}": d6`),
  block("chart", `x "${long}": n = ["${long}", "${short}", "2${long}"]`, `rows "${long}": m = ["${long}", "${short}"]`, `heat "${long}": d4`),
];

const site = build(
  folderWith({
    "sourcedive.toml": 'translations = ["de", "ja", "zh", "fa"]',
    "templates/languages/fa.toml": 'language.name = "فارسی"\nresult.signed_range = "{low} تا {high}"',
    "content/index.md": `# Home\n\n${TABLE}\n${CALCULATOR}`,
    "content/index.de.md": `# Start\n\n\`= ratio(27, 4)\`\n\n${TABLE}\n${CALCULATOR}\n| h |\n|-|\n| 1,5 |\n| 1.200 |\n| 1,25 |\n`,
    "content/index.ja.md": ["# 表紙", ...labelled("両手持ちの武器で攻撃したときに敵へ与えるダメージの期待値と範囲", "短剣")].join("\n"),
    "content/index.fa.md": [
      "# خانه\n\nآسیب `= 2d6 + 1` است، یا `= d4 - 3` یا `= ratio(-1, 8) as percent` با `x - 1` و $a - 2$.\n",
      block("table", 'x "سطح": n = 1..9', 'y "آسیب": d4 + (n > 3 ? 2 : 0)'),
      ...labelled("آسیبی که با شمشیر دو دستی در هر ضربه به دشمن زره‌پوش وارد می‌شود (میانگین)", "خنجر"),
    ].join("\n"),
    "content/god.md": "# God\n\nA deity.",
    "content/god.de.md": "# Gott\n\nEr hilft mit `= one_in(5) as odds`.",
    "content/whip.md": "# Whips\n\nThey sting.",
    "content/whip.de.md": "# Peitschen\n\nEin Schwert ist besser.",
    "content/hit.md": "# Hit",
    "content/hit.ja.md": "# 命中\n\n攻撃が当たる確率。",
    "content/hit.zh.md": "# 命中率\n\n武器的技能决定是否击中。",
    "content/hit-list.md": "# Hit list",
    "content/hit-list.ja.md": "# 命中率\n\n命中、命中、命中。命中の一覧。\n\n## 命中",
    "content/rat.md": "# Rat\n\nIt has no translation.",
  }),
);

test("no English is left in a language whose every word is marked", async () => {
  const wiki = folderWith();
  fs.cpSync(path.join(PROJECT, "tests/cases/marked"), wiki, { recursive: true });
  const circle = (letter) => String.fromCodePoint(0x24d0 + letter.toLowerCase().charCodeAt(0) - 0x61);
  const mark = (text) => text.replace(/\{\w+\}|\\u\w{4}|[a-z]/gi, (part) => (part.length > 1 ? part : circle(part)));
  const english = fs.readFileSync(path.join(PROJECT, "templates/languages/en.toml"), "utf8");
  fs.mkdirSync(path.join(wiki, "templates/languages"), { recursive: true });
  fs.writeFileSync(
    path.join(wiki, "templates/languages/zzz.toml"),
    english.replace(/^direction.*/m, "").replace(/"(?:[^"\\\n]|\\.)*"/g, mark),
  );
  const config = path.join(wiki, "sourcedive.toml");
  fs.writeFileSync(config, fs.readFileSync(config, "utf8").replace("history = true", ""));
  const expectNoEnglish = async (page) => {
    await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
    const texts = await page.evaluate(() => {
      const elements = [...document.querySelectorAll("title, body, body *")];
      const names = ["aria-label", "aria-roledescription", "placeholder"];
      return elements.flatMap((element) => [
        ...names.map((name) => element.getAttribute(name) ?? ""),
        ...[...element.childNodes]
          .filter((node) => node instanceof Text && !element.closest("code, script, style, textarea, [data-example]"))
          .map((node) => node.data),
      ]);
    });
    assert.deepEqual([...new Set(texts.filter((text) => /[a-z]{2}/i.test(text.replace(/\bzz\w*/gi, ""))))], []);
  };
  await browse((await host(build(wiki))).base, { expected: /404/ }, async (page) => {
    await page.goto("zz/zzdice.html");
    for (const result of await page.locator("[data-working]").all()) {
      await result.click();
      await expectNoEnglish(page);
      await page.keyboard.press("Escape");
    }
    for (const query of ["Ζάρια", "Ζάρεια", "Ζάρια Αρχή Υπολογιστής", "ψψψ"]) {
      await page.locator("[data-search] input").fill("");
      await expectText(page.locator("[data-search] [role=status]"), "");
      await page.locator("[data-search] input").fill(query);
      await expectText(page.locator("[data-search] [role=status]"), /./);
      await expectNoEnglish(page);
    }
    await page.goto("zz/zzcalculator.html");
    await page.locator(".calculator-actions button").first().click();
    for (const typed of ["7", "99", "1"]) {
      await number(page, "Βαθμός").fill(typed);
      await page.getByRole("checkbox").click();
      await expectNoEnglish(page);
    }
    for (const address of ["special/playground.html?e=d4-3", "special/changes/zz.html", "zz@1/zzdice.html", "zz/none"]) {
      await page.goto(address);
      if (address.includes("playground")) await expectText(page.locator("output b"), /−2/);
      await expectNoEnglish(page);
    }
  });
});

testBothWays("a German reader types a comma, and takes the inputs to the English page", site, async (page) => {
  await page.goto("de/index.html");
  assert.equal(await number(page, "x").inputValue(), "2,5");
  for (const [typed, plain, result] of [
    ["1.500", "1500", "375"],
    ["1,500", "1.5", "0,375"],
    ["1.5", "1.5", "0,375"],
    ["3,5", "3.5", "0,875"],
  ]) {
    await number(page, "x").fill(typed);
    await expectText(shown(page, "y").locator("b"), result);
    await eventually(() => assert.deepEqual([...new URL(page.url()).searchParams.values()], [plain]));
  }
  await page.getByText("Sprache").click();
  await page.getByRole("link", { name: "English" }).click();
  await expectText(shown(page, "y").locator("b"), "0.875");
  assert.equal(await number(page, "x").inputValue(), "3.5");
});

test("a drop-down shows its choices in the page's language, and keeps their values in the address", async () => {
  const inputs = ['input "n": n = 1..9', "input: far = bool", 'input: arm = (far ? ["bow", "sling"] : ["club"])'];
  const calculator = (...labels) => block("calculator", ...inputs, ...labels, 'y "y": [arms[arm].edge][n == 4 ? n : 0]');
  const wiki = folderWith({
    "sourcedive.toml": 'translations = ["de"]',
    "content/arms.csv": "name,german,edge\nclub,Keule,5\nbow,Bogen,4\nsling,,7\n",
    "content/index.md": calculator(),
    "content/index.de.md": calculator('choice "{arms[arm].german}": arm', 'choice "Unbenutzt": "bow"'),
  });
  await browse((await host(build(wiki))).base, {}, async (page) => {
    await page.goto("de/index.html");
    await page.getByRole("checkbox").check();
    await eventually(async () => assert.deepEqual(await page.locator("option").allTextContents(), ["Bogen", "sling"]));
    await page.locator("select").selectOption({ label: "sling" });
    await expectText(shown(page, "y").locator("b"), "7");
    await page.locator("select").selectOption({ label: "Bogen" });
    await expectText(shown(page, "y").locator("b"), "4");
    await eventually(() => assert([...new URL(page.url()).searchParams.values()].includes("bow")));
    await number(page, "n").fill("4");
    await expectText(shown(page, "y"), "Diese Eingaben haben kein Ergebnis.");
  });
});

test("tables sort alike in every language, and the working has the language's mark", async () => {
  await browse((await host(site)).base, {}, async (page) => {
    const firsts = (table) => table.locator("tbody tr > :first-child").allTextContents();
    for (const address of ["index.html", "de/index.html"]) {
      await page.goto(address);
      const table = page.locator("table").first();
      for (const [column, order] of [
        ["n", "10.5 8 5.5 3 0.5"],
        ["a", "5.5 8 10.5 0.5 3"],
        ["b", "10.5 8 5.5 3 0.5"],
      ]) {
        await table.getByRole("button", { name: column }).click({ clickCount: 2 });
        assert.equal((await firsts(table)).join(" ").replaceAll(",", "."), order, `${address} ${column}`);
      }
    }
    await page.getByRole("button", { name: "h", exact: true }).click();
    assert.deepEqual(await firsts(page.locator("table").last()), ["1,25", "1,5", "1.200"]);
    await page.getByRole("button", { name: "6,75" }).click();
    await expectText(page.getByRole("dialog", { name: "Die Rechnung hinter 6,75" }), /Genau27\/4/);
  });
});

test("search follows the language, loads only its index, and finds a page that has no translation", async () => {
  const { base, log } = await host(site);
  await browse(base, {}, async (page) => {
    for (const [folder, query, address] of [
      ["de/", "Götter", "de/god.html"],
      ["de/", "goetter", "de/god.html"],
      ["de/", "Wie oft hilft ein Gott", "de/god.html"],
      ["de/", "Peitsche", "de/whip.html"],
      ["de/", "Schwertern", "de/whip.html"],
      ["de/", "rats", "rat.html"],
      ["ja/", "命中", "ja/hit.html"],
      ["ja/", "命中率", "ja/hit-list.html"],
      ["ja/", "命中の確率", "ja/hit.html"],
      ["zh/", "武器技能", "zh/hit.html"],
      ["fa/", "شمش\u064aر", "fa/index.html"],
      ["", "whip", "whip.html"],
    ]) {
      await page.goto(`${folder}special/categories.html`);
      log.length = 0;
      await page.locator("[data-search] input").fill(query);
      const first = await page.getByRole("option").first().evaluate((link) => link.href);
      assert.equal(first.replace(/#.*/, ""), base + address, query);
      const indexes = log.map(({ name }) => path.dirname(name)).filter((name) => name.endsWith("search"));
      assert.deepEqual([...new Set(indexes)], [`${folder}special/search`]);
    }
  });
});

const partial = (files) =>
  build(
    folderWith({
      "sourcedive.toml": 'translations = ["de"]\n[games.moss]\nversions = ["1", "2"]',
      "content/index.md": "# Home",
      "content/index.de.md": "# Start\n\n[Ratten](moss/rats.md)",
      "content/moss/_menu.md": "- Faith\n  - [[Gods]]\n- [[Rats]]",
      "content/moss/_menu.de.md": "- Glaube\n  - [[Götter]]\n- [Ungeziefer](rats.md)",
      "content/moss/gods.md": "# Gods\n\n## Wrath\n\n## Favor",
      "content/moss/gods.de.md": "# Götter\n\n## Zorn {#wrath}",
      "content/moss/rats.md": "# Rats\n\n[a](gods.md) [b](gods.md#wrath) [c](gods.md#favor)",
      ...files,
    }),
  );
const hrefOf = (link) => link.evaluate((it) => it.href);

testBothWays("a page without a translation keeps a reader's links, menu and search", partial(), async (page) => {
  await page.goto("de/index.html");
  const base = page.url().replace("de/index.html", "");
  const expectLinks = (...addresses) =>
    eventually(async () => {
      const links = await Promise.all((await page.locator(".page-body a").all()).map(hrefOf));
      assert.deepEqual(links, addresses.map((address) => base + address));
    });
  await page.locator(".page-body a").click();
  await expectLinks("de/moss/gods.html", "de/moss/gods.html#wrath", "moss/gods.html#favor");
  assert.equal(page.url(), `${base}moss/rats.html`);
  const menu = page.locator(".site-nav");
  await expectText(menu.locator("[aria-current]"), "Ungeziefer");
  await menu.getByRole("button", { name: "Glaube" }).click();
  assert.equal(await hrefOf(menu.getByRole("link", { name: "Götter" })), `${base}de/moss/gods.html`);
  assert.equal(await hrefOf(menu.getByRole("link", { name: "Startseite" })), `${base}de/index.html`);
  await page.locator("[data-search] input").fill("Goetter");
  assert.equal(await hrefOf(page.getByRole("option").first()), `${base}de/moss/gods.html`);
  await page.keyboard.press("Escape");

  // The language outlasts another version, and a section that only the original has.
  await page.locator('.version-switch a[data-version="1"]').click();
  await expectLinks("de/moss%401/gods.html", "de/moss%401/gods.html#wrath", "moss%401/gods.html#favor");
  await page.getByRole("link", { name: "c", exact: true }).click();
  await menu.getByRole("link", { name: "Ungeziefer" }).click();
  await page.waitForURL(/rats/);
  await expectText(page.locator(".language-notice span"), /bleiben auf Deutsch/);

  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Continue in English" }).click()]);
  assert.equal(await page.evaluate(() => window.sourcedive.languageFolder), "");
  await expectLinks("moss%401/gods.html", "moss%401/gods.html#wrath", "moss%401/gods.html#favor");
});

test("a reader who opens or chooses the original stays in it", async () => {
  await browse((await host(partial())).base, {}, async (page) => {
    const follow = (link) => Promise.all([page.waitForEvent("load"), link.click()]);
    const folder = () => page.evaluate(() => window.sourcedive.languageFolder);
    await page.goto("de/index.html");
    await follow(page.locator(".page-body a"));
    await page.locator(".language-notice").waitFor();
    assert.deepEqual(await accessibilityFaults(page), []);
    await page.goto("moss/gods.html");
    assert.equal(await folder(), "");

    await page.goto("de/moss/gods.html#wrath");
    await page.getByText("Sprache").click();
    await follow(page.getByRole("link", { name: "English" }));
    assert.deepEqual([await folder(), new URL(page.url()).hash], ["", "#wrath"]);
    await follow(page.locator(".site-nav").getByRole("link", { name: "Rats" }));
    assert.equal(await folder(), "");
  });
});

test("a missing address gets the 404 page of its language, built in or the wiki's own", async () => {
  const [english, german] = [{ "content/404.md": "# Lost\n\n[a](/)" }, { "content/404.de.md": "# Verirrt\n\n[a](/)" }];
  for (const [files, titles] of [
    [{}, ["Page not found", "Seite nicht gefunden"]],
    [german, ["Page not found", "Verirrt"]],
    [{ ...english, ...german }, ["Lost", "Verirrt"]],
  ]) {
    const { base } = await host(partial(files));
    await browse(base, { expected: /404/ }, async (page) => {
      for (const [address, language, title, home] of [
        ["gone/de/away.html", "en", titles[0], "index.html"],
        ["de/gone/away.html", "de", titles[1], "de/index.html"],
      ]) {
        await page.goto(address);
        await eventually(async () => assert.equal(await hrefOf(page.locator("main p a")), base + home));
        await expectText(page.locator("h1"), title);
        assert.deepEqual([await page.locator("html").getAttribute("lang"), page.url()], [language, base + address]);
      }
    });
  }
});

test("from the right, the layout mirrors while numbers and formulas keep their order", async () => {
  await browse((await host(site)).base, PHONE, async (page) => {
    await page.goto("fa/index.html");
    /** An element's letters as they stand on the screen, from left to right. */
    const seen = (locator) =>
      locator.evaluate((element) => {
        const [walker, letters] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
        for (let node; (node = walker.nextNode()); ) {
          for (const { 0: letter, index } of node.data.matchAll(/[^\s\p{Cf}]/gu)) {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + letter.length);
            letters.push({ letter, left: range.getBoundingClientRect().left });
          }
        }
        return letters.sort((a, b) => a.left - b.left).map(({ letter }) => letter).join("");
      });
    for (const [selector, order] of [
      ["p .number >> nth=0", "3–13"],
      ["p .number >> nth=1", "1ات−2"],
      ["p .number >> nth=2", "−12.5%"],
      ["p code", "x-1"],
      ["p math mo >> ..", "a−2"],
      [".table tbody th >> nth=0", "1–3"],
      [".table tbody td >> nth=0", "1–4"],
    ]) {
      assert.equal((await seen(page.locator(selector))).normalize("NFKC").slice(0, order.length), order, selector);
    }
    await page.locator(".menu-link").click();
    await eventually(async () => {
      const { x, width } = await page.locator(".site-nav").boundingBox();
      assert.equal(Math.round(x + width), 360);
    });
  });
});

test("on a phone a chart's labels fit, and nothing is inaccessible, in German, Japanese and Persian", async () => {
  await browse((await host(site)).base, PHONE, async (page) => {
    for (const folder of ["de", "ja", "fa"]) {
      await page.goto(`${folder}/index.html`);
      const outside = await page.locator(".drawing text").evaluateAll((labels) =>
        labels.flatMap((label) => {
          const [own, chart] = [label, label.closest(".chart")].map((it) => it.getBoundingClientRect());
          return own.width > 0 && (own.left < chart.left || own.right > chart.right) ? [label.textContent] : [];
        }),
      );
      assert.deepEqual(outside, []);
      await page.locator("[data-languages] summary").click();
      assert.deepEqual(await accessibilityFaults(page), []);
    }
  });
});
