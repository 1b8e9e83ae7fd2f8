// Builds wikis with the program, serves them as GitHub Pages would, and opens them in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = process.env.SOURCEDIVE ?? path.join(PROJECT, "target/debug/sourcedive");
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
/** Both themes at both widths. */
export const LOOKS = ["light", "dark"].flatMap((colorScheme) => [
  [`${colorScheme} and wide`, { colorScheme }],
  [`${colorScheme} at 360 px`, { colorScheme, ...PHONE }],
]);

/** Only a failing test waits this long. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

const cleanups = [];
after(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** A temporary folder with these files, by path. */
export function folderWith(files = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "sourcedive-"));
  cleanups.push(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

/** Builds a wiki, and gives the folder of its site. */
export function build(wiki) {
  const site = path.join(folderWith(), "site");
  execFileSync(BINARY, ["build", wiki, "--out", site, "--strict", "--quiet"]);
  return site;
}

/** Serves a site under `/repo/`. Each response is noted in `log`, with its size. */
export async function host(site) {
  const log = [];
  const server = http.createServer((request, response) => {
    const address = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const name = address.replace(/\/$/, "/index.html").match(/^\/repo\/(.*)/)?.[1];
    if (!name || !fs.existsSync(path.join(site, name)))
      return response.writeHead(404, { "content-type": "text/html" }).end(fs.readFileSync(path.join(site, "404.html")));
    const body = fs.readFileSync(path.join(site, name));
    log.push({ name, bytes: body.length });
    response.writeHead(200, { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  cleanups.push(() => server.close().closeAllConnections());
  return { base: `http://127.0.0.1:${server.address().port}/repo/`, log };
}

/** The program that an environment variable names, or else the first of `names` that is installed. */
export function program(variable, names) {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const file = process.env[variable] ?? candidates.find((file) => fs.existsSync(file));
  assert(file, `install ${names[0]}, or set ${variable} to its path`);
  return file;
}

let launching;

async function launch() {
  const executablePath = program("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  cleanups.push(() => browser.close());
  return browser;
}

/** Runs `visit` in a new tab. Fails on a request that leaves `base`, or a console error that is not `expected`. */
export async function browse(base, { expected, ...options }, visit) {
  const context = await (await (launching ??= launch())).newContext({ baseURL: base, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("request", (request) => {
    const url = request.url();
    if (![base, "blob:", "data:"].some((start) => url.startsWith(start))) faults.push(`requested ${url}`);
  });
  try {
    await visit(await context.newPage());
    assert.deepEqual(
      faults.filter((fault) => !expected?.test(fault)),
      [],
    );
  } finally {
    await context.close();
  }
}

/** Declares a test twice: with the site under `/repo/`, and with it opened from a folder. */
export function testBothWays(name, site, visit, options = {}) {
  test(`${name}, under /repo/`, async () => browse((await host(site)).base, options, visit));
  test(`${name}, from a folder`, () => browse(`${pathToFileURL(site)}/`, options, visit));
}

/** Tries `attempt` until it does not throw, and gives its result. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** Waits until an element has this text, or text that matches this pattern. */
export const expectText = (locator, expected) =>
  eventually(async () => {
    const text = (await locator.textContent()).trim();
    if (expected instanceof RegExp) assert.match(text, expected);
    else assert.equal(text, expected);
  });

/** What is wrong with the page as it stands, a line for each fault. */
export async function accessibilityFaults(page) {
  // A result is dimmed while the next one is computed.
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    const lines = violations.map(({ id, nodes }) => `${id} at ${nodes[0].target}: ${nodes[0].failureSummary}`);
    const { scrollWidth, clientWidth } = document.documentElement;
    if (scrollWidth > clientWidth) lines.push(`scrolls sideways by ${scrollWidth - clientWidth} px`);
    return lines.map((line) => `${location.pathname}: ${line}`);
  });
}
