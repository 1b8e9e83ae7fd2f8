// Runs the formula engine off the main thread. The first message is the gzipped module in Base64.
// Each later one is a request in JSON, and gets a reply in JSON, or null if the engine broke down.

/**
 * The exports of `crates/wasm`.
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
  const text = atob(encoded);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const unpacked = new Response(packed).body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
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
