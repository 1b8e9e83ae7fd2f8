// Runs the formula engine in workers, and passes each one question at a time.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** Work whose answer nobody waits for any more is broken off after this long. */
  const PATIENCE_MS = 400;

  /** @type {Map<string, Promise<void>>} */
  const loading = new Map();

  /**
   * Loads a script once, and again only after a failure.
   * @param {string} address
   */
  function loadOnce(address) {
    const loaded = loading.get(address) ?? shared.load(address);
    loading.set(address, loaded);
    loaded.catch(() => loading.delete(address));
    return loaded;
  }

  shared.loadData = async (name) => {
    const files = (shared.dataFiles ??= {});
    await loadOnce(`${document.documentElement.dataset.root ?? ""}special/theme/data/${name}.js`);
    return files[name];
  };

  /** @param {Bundle} bundle */
  async function withRows(bundle) {
    const fill = async (/** @type {BundledTable} */ table) =>
      table.file ? { ...table, rows: await shared.loadData(table.file) } : table;
    return { ...bundle, tables: await Promise.all(bundle.tables.map(fill)) };
  }

  /** @param {string} message */
  const failed = (message) => ({ error: { message } });

  /** A worker, and the questions that wait for it. */
  class Lane {
    /** @type {Worker | undefined} */
    worker;
    /** What the worker holds in each slot. @type {Bundle[]} */
    held = [];
    /** Settles when the worker is free. @type {Promise<unknown>} */
    turn = Promise.resolve();

    async start() {
      await loadOnce(document.documentElement.dataset.engine ?? "");
      if (!shared.engineFiles) throw new Error("the engine's script is incomplete");
      // A site that is opened from a folder cannot load a worker's file, but can make one from a Blob.
      const worker = new Worker(
        URL.createObjectURL(new Blob([shared.engineFiles.worker], { type: "text/javascript" })),
      );
      worker.postMessage(shared.engineFiles.module);
      return worker;
    }

    stop() {
      this.worker?.terminate();
      this.worker = undefined;
      this.held = [];
    }

    /**
     * @param {number} slot
     * @param {Bundle} bundle
     * @param {Question} question
     * @param {() => boolean} isWanted
     * @returns {Promise<Reply>}
     */
    async send(slot, bundle, question, isWanted) {
      let watch = 0;
      try {
        // A worker's first reply also waits for its start, which a new one would only repeat.
        const isWarm = this.held.length > 0;
        const worker = (this.worker ??= await this.start());
        const words = isWarm ? null : shared.wordList;
        const request = { slot, question, words, bundle: this.held[slot] === bundle ? null : await withRows(bundle) };
        this.held[slot] = bundle;
        const reply = await new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = reject;
          worker.postMessage(JSON.stringify(request));
          watch = setInterval(() => isWanted() || resolve(null), isWarm ? PATIENCE_MS : 5 * PATIENCE_MS);
        });
        if (reply) return JSON.parse(reply);
        this.stop();
        return failed(shared.word("calculator.not_finished"));
      } catch {
        this.stop();
        return failed(shared.word("calculator.not_loaded"));
      } finally {
        clearInterval(watch);
      }
    }
  }

  // Curves have a worker of their own, so that a result never waits for one.
  const lanes = { results: new Lane(), curves: new Lane() };
  let slots = 0;

  shared.engine = (name) => {
    const [lane, slot] = [lanes[name], slots++];
    let latest = 0;
    return (bundle, question) => {
      const ticket = ++latest;
      const isWanted = () => ticket === latest;
      const reply = lane.turn.then(() => (isWanted() ? lane.send(slot, bundle, question, isWanted) : null));
      lane.turn = reply;
      return reply.then((reply) => (isWanted() ? reply : null));
    };
  };
})();
