// *Try a change*: a formula of the wiki in the playground, with the old result beside the new one.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** GitHub refuses a longer address. */
  const LONGEST_ADDRESS = 8191;

  /** @param {string} fullName */
  function gameAndName(fullName) {
    const [name, game = ""] = fullName.split(".").reverse();
    return { game, name };
  }

  /**
   * Adds the page's version to the link, and an expression of the page that uses the formula.
   * @param {HTMLAnchorElement} link
   */
  function completeLink(link) {
    const address = new URL(link.href);
    const { game, name } = gameAndName(address.searchParams.get("try") ?? "");
    const expressions = [...document.querySelectorAll(".number")].map((number) => number.getAttribute("title") ?? "");
    const call = expressions.find((text) => text.split(/[^\p{L}\p{N}_]/u).includes(name));
    if (call) address.searchParams.set("call", call);
    if (link.dataset.version) address.searchParams.set(`version.${game}`, link.dataset.version);
    link.href = address.href;
  }

  for (const type of ["click", "auxclick", "contextmenu"]) {
    addEventListener(type, ({ target }) => {
      if (target instanceof HTMLAnchorElement && target.matches(".try-change a")) completeLink(target);
    });
  }

  /**
   * Indented, no text can end its block of code or mention anyone.
   * @param {string} heading
   * @param {string} text
   * @param {Answer} answer
   */
  function section(heading, text, { text: result, exact, error }) {
    const outcome = error?.message ?? (exact ? `${result} (${exact})` : result);
    return `### ${heading}\n\n${`${text.trim()}\n→ ${outcome}`.replace(/^/gm, "    ")}\n\n`;
  }

  /**
   * @param {HTMLElement} playground
   * @param {string} title
   * @param {() => string} describe
   */
  function proposeButton(playground, title, describe) {
    const { issueTitle, issueText } = playground.dataset;
    const encoded = (/** @type {string} */ text) => String(new URLSearchParams({ "": text })).slice(1);
    const issue = (/** @type {string} */ text) => new URL(issueTitle + encoded(title) + issueText + encoded(text)).href;
    const actions = shared.element("div", "calculator-actions");
    const button = shared.calculatorButton("playground.propose", () => {
      const versions = [...playground.querySelectorAll(".playground-version")].map(
        (label) => `${label.firstChild?.textContent}\`${label.querySelector("select")?.value}\`\n\n`,
      );
      const text = describe() + versions.join("");
      const linked = `${text}[${shared.word("playground.proposal_open")}](<${location.href}>)\n`;
      const texts = location.protocol === "file:" ? [text] : [linked, text];
      const address = texts.map(issue).find((address) => address.length <= LONGEST_ADDRESS);
      actions.replaceChildren(button);
      if (address) return void open(address, "_blank", "noopener");
      const field = shared.element("textarea", "", text);
      Object.assign(field, { readOnly: true, ariaLabel: title });
      const link = Object.assign(shared.element("a", "", title), { href: issue(""), target: "_blank" });
      actions.append(shared.element("p", "", shared.word("playground.proposal_too_long"), " ", link), field);
      field.select();
    });
    actions.append(button);
    if (issueTitle) playground.querySelector(".answers")?.after(actions);
    return button;
  }

  shared.triedChange = async (playground, names) => {
    const query = new URLSearchParams(location.search);
    const fullName = query.get("try");
    if (!fullName) return undefined;
    const { game, name } = gameAndName(fullName);
    const rule = (await names.find([name, game])).find(({ text }) => text)?.text;
    const introduction = shared.word(rule ? "playground.trying" : "playground.no_formula", { name: fullName });
    document.querySelector("[data-introduction]")?.replaceChildren(introduction);
    if (!rule) return undefined;

    const place = /** @type {HTMLElement} */ (playground.querySelector("[data-answer]"));
    const old = /** @type {HTMLElement} */ (place.cloneNode(true));
    const [oldHeading, newHeading] = ["playground.old_result", "playground.new_result"].map((key) => shared.word(key));
    old.querySelector("dt")?.replaceChildren(oldHeading);
    place.querySelector("dt")?.replaceChildren(newHeading);
    place.before(old);
    let description = "";
    const title = shared.word("playground.proposal", { name: fullName });
    const propose = proposeButton(playground, title, () => description);
    propose.disabled = true;

    return {
      game,

      async start(answer) {
        // The page's expression may read a row of that page, which is unknown here.
        const call = query.get("call");
        if (call && !(await answer(call))?.[0].error) return `${rule}\n\n${call}`;
        const bundle = names.bundleOf(await names.reachedBy(name, game));
        const reply = await shared.engine("results")(bundle, { example: [game, name] });
        return `${rule}\n\n${reply?.example ?? ""}`;
      },

      show(text, [changed = {}, unchanged = {}]) {
        // A mistake in the expression is told once.
        const isSameError = unchanged.error && unchanged.error.message === changed.error?.message;
        shared.showAnswer(old, isSameError ? { text: "–" } : unchanged);
        description = section(oldHeading, rule, unchanged) + section(newHeading, text, changed);
        propose.disabled = !changed.text;
      },
    };
  };
})();
