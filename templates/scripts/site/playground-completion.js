// Offers the names that the word at the caret could become.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  const MOST_OFFERED = 8;

  /** @typedef {{text: string, signature: string, doc?: string}} Offer */

  shared.completeNames = (input, names, builtins) => {
    const list = shared.element("ul", "playground-offers");
    list.id = "playground.offers";
    list.setAttribute("role", "listbox");
    list.setAttribute("aria-label", shared.word("playground.names"));
    list.hidden = true;
    input.after(list);
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", list.id);
    /** @type {Offer[]} */
    let offers = [];
    let chosen = -1;

    function wordAtCaret() {
      const before = input.value.slice(0, input.selectionStart);
      const line = before.slice(before.lastIndexOf("\n") + 1);
      const isCode = !line.includes("//") && line.split('"').length % 2 === 1;
      return (isCode && /(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]*(\.[\p{L}\p{N}_]*)?$/u.exec(line)?.[0]) || "";
    }

    /**
     * @param {string} word
     * @returns {Promise<Offer[]>}
     */
    async function offersFor(word) {
      const [, game, prefix] = /^(?:(.*)\.)?(.*)$/.exec(word) ?? [];
      const own = [...input.value.matchAll(/\bdef\s+([\p{L}\p{N}_]+)(\([^)]*\))/gu)].map(([, name, rest]) => [
        name,
        name + rest,
      ]);
      const plain = [...own, ...builtins].filter(([name]) => name.startsWith(word));
      // A word without a dot may start a name in any game, or the name of a game.
      const found = await names.startingWith(prefix);
      const inGames =
        game === undefined ? names.loaded().filter((name) => name.game.startsWith(word)) : [];
      const wiki = [...new Set([...found.filter((name) => game === undefined || name.game === game), ...inGames])];
      const offers = [
        ...plain.map(([name, signature]) => ({ text: `${name}(`, signature })),
        ...wiki.map(({ name, game, table, parameters, doc }) => {
          const full = game ? `${game}.${name}` : name;
          return table || parameters === null
            ? { text: full, signature: full, doc: table?.columns.join(", ") ?? doc }
            : { text: `${full}(`, signature: `${full}(${parameters})`, doc };
        }),
      ];
      return offers
        .filter(({ text }, n) => text !== word && offers.findIndex((other) => other.text === text) === n)
        .slice(0, MOST_OFFERED);
    }

    /** @param {number} place */
    function choose(place) {
      chosen = place;
      for (const [n, item] of [...list.children].entries()) item.setAttribute("aria-selected", String(n === place));
      if (place < 0) input.removeAttribute("aria-activedescendant");
      else input.setAttribute("aria-activedescendant", list.children[place].id);
    }

    /** @param {Offer[]} found */
    function show(found) {
      offers = found;
      const items = found.map((offer, n) => {
        const item = shared.element(
          "li",
          "",
          shared.element("code", "", offer.signature),
          " ",
          shared.element("span", "", offer.doc ?? ""),
        );
        item.id = `${list.id}.${n}`;
        item.setAttribute("role", "option");
        item.addEventListener("click", () => accept(offer));
        return item;
      });
      list.replaceChildren(...items);
      list.hidden = found.length === 0;
      choose(-1);
    }

    /** @param {Offer} offer */
    function accept({ text }) {
      const end = input.selectionStart;
      const replaced = text.endsWith("(") && input.value[end] === "(" ? end + 1 : end;
      input.setRangeText(text, end - wordAtCaret().length, replaced, "end");
      input.focus();
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }

    input.addEventListener("input", async () => {
      const word = wordAtCaret();
      // One letter is most often a variable, and `d6` a die.
      const found = word.length < 2 || /^d\d+$/.test(word) ? [] : await offersFor(word).catch(() => []);
      if (word === wordAtCaret()) show(document.activeElement === input ? found : []);
    });
    input.addEventListener("keydown", (event) => {
      if (list.hidden || event.isComposing) return;
      if (event.key === "ArrowDown") choose((chosen + 1) % offers.length);
      else if (event.key === "ArrowUp") choose((chosen < 1 ? offers.length : chosen) - 1);
      else if (event.key === "Tab" && !event.shiftKey) accept(offers[Math.max(chosen, 0)]);
      else if (event.key === "Enter" && chosen >= 0) accept(offers[chosen]);
      else if (event.key === "Escape") show([]);
      else return void (/^(Arrow|Home|End|Page)/.test(event.key) && show([]));
      event.preventDefault();
    });
    // A press on the list must not take the focus, or the list would close before the click.
    list.addEventListener("mousedown", (event) => event.preventDefault());
    for (const type of ["blur", "click"]) input.addEventListener(type, () => show([]));
  };
})();
