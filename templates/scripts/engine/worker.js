// Runs the formula engine off the main thread. The first message is the module, gzipped and in
// Base64. Each later one is a request in JSON, and gets a reply in JSON, or null if the engine broke down.

/**
 * The exports of `src/browser/exports.rs`.
 * @typedef {object} Engine
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => number} respond
 * @property {() => number} message_address
 */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Engine | undefined} */
let engine;

/** @param {string} encoded */
async function compile(encoded) {
  // In WebKit a Blob has no stream where the site is opened from a folder.
  const gzipped = new Response(Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0)));
  const module = new Response(gzipped.body?.pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await module.arrayBuffer());
}

/**
 * @param {Engine} engine
 * @param {string} request
 */
function ask(engine, request) {
  const bytes = new TextEncoder().encode(request);
  // Either call may grow the memory, so each view of it is made afterwards.
  const start = engine.reserve(bytes.length) >>> 0;
  new Uint8Array(engine.memory.buffer).set(bytes, start);
  const length = engine.respond();
  return new TextDecoder().decode(new Uint8Array(engine.memory.buffer, engine.message_address() >>> 0, length));
}

self.onmessage = async (/** @type {MessageEvent<string>} */ { data }) => {
  if (!compiled) {
    compiled = compile(data);
    return;
  }
  try {
    engine ??= /** @type {Engine} */ ((await WebAssembly.instantiate(await compiled)).exports);
    self.postMessage(ask(engine, data));
  } catch {
    // A browser has less stack and memory than the program. A trap leaves the instance unusable.
    self.postMessage(null);
  }
};
