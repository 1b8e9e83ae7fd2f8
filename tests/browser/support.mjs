// Builds wikis with the program, serves them as GitHub Pages would, and opens them in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = process.env.SOURCEDIVE ?? path.join(PROJECT, "target/debug/sourcedive");
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

/** Only a failing test waits this long. */
const PATIENCE_MS = 60_000;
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
    if (!name || !fs.existsSync(path.join(site, name))) return response.writeHead(404).end();
    const body = fs.readFileSync(path.join(site, name));
    log.push({ name, bytes: body.length });
    response.writeHead(200, { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  cleanups.push(() => server.close().closeAllConnections());
  return { base: `http://127.0.0.1:${server.address().port}/repo/`, log };
}

let launching;

async function launch() {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  assert(executablePath, "install Chromium, or set CHROMIUM to its path");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  cleanups.push(() => browser.close());
  return browser;
}

/** Runs `visit` in a new tab, and fails on a console error or a request that leaves `base`. */
export async function browse(base, options, visit) {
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
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

/** Declares a test twice: with the site under `/repo/`, and with it opened from a folder. */
export function testBothWays(name, site, visit, options = {}) {
  test(`${name}, under /repo/`, async () => browse((await host(site)).base, options, visit));
  test(`${name}, from a folder`, () => browse(`${pathToFileURL(site)}/`, options, visit));
}

/** Waits until an element has this text, or text that matches this pattern. */
export async function expectText(locator, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const text = (await locator.textContent()).trim();
    if (expected instanceof RegExp ? expected.test(text) : text === expected) return;
    assert(Date.now() < deadline, `expected ${expected}, and found ${JSON.stringify(text)}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
