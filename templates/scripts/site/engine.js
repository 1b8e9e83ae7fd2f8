// Starts the formula engine in a worker, and passes it one question at a time.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** @type {Promise<Worker> | undefined} */
  let starting;
  /** Settles when the worker is free. */
  let turn = Promise.resolve();

  // A site that is opened from a folder cannot load a worker's file, but can make one from a Blob.
  async function start() {
    await shared.load(document.documentElement.dataset.engine ?? "");
    if (!shared.engineFiles) throw new Error("the engine's script is incomplete");
    const worker = new Worker(URL.createObjectURL(new Blob([shared.engineFiles.worker], { type: "text/javascript" })));
    worker.postMessage(shared.engineFiles.module);
    return worker;
  }

  /**
   * @param {object} request
   * @returns {Promise<Reply>}
   */
  async function send(request) {
    try {
      const worker = await (starting ??= start());
      return await new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(JSON.parse(data));
        worker.onerror = reject;
        worker.postMessage(JSON.stringify(request));
      });
    } catch {
      starting = undefined;
      return {
        answers: [],
        error: { message: "the engine did not load", details: ["check the connection"], place: null },
      };
    }
  }

  shared.engine = (bundle) => {
    let latest = 0;
    return (question) => {
      const ticket = ++latest;
      const reply = turn.then(() => (ticket === latest ? send({ bundle, question }) : null));
      turn = reply.then(() => {});
      return reply.then((reply) => (ticket === latest ? reply : null));
    };
  };
})();
