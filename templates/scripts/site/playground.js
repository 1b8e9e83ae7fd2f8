// The playground: any expression over the wiki's formulas, kept in the page's address as `e`.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  const PAUSE_MS = 120;
  const notLoaded = () => ({ error: { message: shared.word("playground.not_loaded") } });

  /**
   * A drop-down for each game that has versions. Its key in the address is `version.GAME`.
   * @param {GameVersions} game
   */
  function versionField({ game, versions, default: start }) {
    const select = shared.element("select", "", ...versions.map((version) => new Option(version, version)));
    const text = shared.word("playground.version", { game });
    const label = shared.element("label", "playground-version", `${text} `, select);
    return { key: `version.${game}`, start: versions[start], select, label };
  }

  /** @param {HTMLElement} playground */
  async function setUpPlayground(playground) {
    const input = /** @type {HTMLTextAreaElement} */ (playground.querySelector("textarea"));
    const place = /** @type {HTMLElement} */ (playground.querySelector("[data-answer]"));
    await shared.load(playground.dataset.playground ?? "").catch(() => {});
    const index = shared.playgroundIndex;
    if (!index) return shared.showAnswer(place, notLoaded());
    const names = shared.playgroundNames(index);
    const ask = shared.engine("results");
    const games = (index.bundle.games ?? []).map(versionField);
    place.parentElement?.before(...games.map(({ label }) => label));
    let [timer, latest] = [0, 0];
    /** The engine keeps a bundle for as long as it is the same one. */
    let last = { reached: /** @type {WikiName[]} */ ([]), bundle: names.bundleOf([]) };

    const versions = () => games.map(({ select }) => select.selectedIndex);
    const change = await shared.triedChange(playground, names).catch(() => undefined);

    /**
     * @param {string} text
     * @returns {Promise<Answer[] | null>} With a change, the wiki's own answer is the second.
     */
    async function answer(text) {
      if (!text.trim()) return [];
      const question = { expression: { text, versions: versions(), changes: change?.game } };
      const reached = await names.reachedBy(text, change?.game);
      if (reached.length !== last.reached.length || reached.some((name) => !last.reached.includes(name))) {
        last = { reached, bundle: names.bundleOf(reached) };
      }
      let reply = await ask(last.bundle, question);
      if (reply?.answers?.[0]?.error?.unresolved) reply = await ask(names.bundleWithStandIns(reached), question);
      return reply && (reply.answers?.length ? reply.answers : [{ error: reply.error }]);
    }

    async function update() {
      const [ticket, text] = [++latest, input.value];
      playground.setAttribute("aria-busy", "true");
      const answers = await answer(text).catch(() => [notLoaded()]);
      if (!answers || ticket !== latest) return;
      shared.showAnswer(place, answers[0] ?? {});
      change?.show(text, answers);
      playground.removeAttribute("aria-busy");
    }

    const fit = () => (input.rows = Math.min(Math.max(input.value.split("\n").length + 1, 3), 20));

    function changed() {
      latest++;
      fit();
      playground.setAttribute("aria-busy", "true");
      /** @type {[string, string | null][]} */
      const versions = games.map(({ key, start, select }) => [key, select.value === start ? null : select.value]);
      shared.setAddress([["e", input.value], ["call", null], ...versions]);
      clearTimeout(timer);
      timer = setTimeout(update, PAUSE_MS);
    }

    playground.addEventListener("input", changed);
    for (const example of document.querySelectorAll("[data-example]")) {
      example.addEventListener("click", () => {
        input.value = example.textContent ?? "";
        input.scrollIntoView({ block: "nearest" });
        changed();
      });
    }
    shared.completeNames(input, names, index.builtins);
    if (change) input.defaultValue = await change.start(answer);
    shared.followAddress(() => {
      const query = new URLSearchParams(location.search);
      input.value = query.get("e") ?? input.defaultValue;
      for (const { key, start, select } of games) {
        select.value = query.get(key) ?? start;
        if (select.selectedIndex < 0) select.value = start;
      }
      fit();
      update();
    });
    input.disabled = false;
  }

  const playground = document.querySelector("[data-playground]");
  if (playground instanceof HTMLElement) {
    document.addEventListener("DOMContentLoaded", () => setUpPlayground(playground));
  }
})();
