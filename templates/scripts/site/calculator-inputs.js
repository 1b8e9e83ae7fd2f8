// What a reader has entered on a page, as its address and the browser's storage keep it.
//
// Inputs belong to a store: that of a character or a `remember` name, or else their calculator's own. An input's key
// in the address is `store.name`. An address that has any input says all there is, so what it leaves out is at its
// start. Where that is not the reader's own character, the character is a visitor, and storage is left alone.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /**
   * Several wikis may share a host, and with it the storage.
   * @param {string} name
   */
  const storageKey = (name) => `sourcedive ${shared.root.pathname} ${name}`;

  function hasStorage() {
    try {
      localStorage.setItem("sourcedive", "");
      localStorage.removeItem("sourcedive");
      return true;
    } catch {
      return false;
    }
  }

  /**
   * A character is stored as `game.hero` from the day that a second game has a `hero`.
   * @param {string} name
   * @returns {Map<string, string>}
   */
  function recall(name) {
    try {
      const json = shared.stored(storageKey(name)) ?? shared.stored(storageKey(name.replace(/.*\./, "")));
      return new Map(Object.entries(JSON.parse(json ?? "{}")).map(([input, text]) => [input, String(text)]));
    } catch {
      return new Map();
    }
  }

  /**
   * @param {string} name
   * @param {Iterable<[input: string, text: string | undefined]>} changes
   */
  function remember(name, changes) {
    shared.store(storageKey(name), JSON.stringify(Object.fromEntries([...recall(name), ...changes])));
  }

  /**
   * Finds the field that each key of the address means. `favor` and `favor.2` name the input of the first and of the
   * second calculator, and a key whose calculator was since edited goes to each that has most of its inputs.
   * @param {Field[][]} forms
   * @returns {{key: string, text: string, field: Field}[]}
   */
  function fieldsInAddress(forms) {
    const entries = [...new URLSearchParams(location.search)].map(([key, text]) => {
      const [, store = "", name = "", nth = "1"] = /^(?:(.+)\.)?([^.\d][^.]*)(?:\.(\d+))?$/.exec(key) ?? [];
      return { key, text, store, name, nth };
    });
    return entries.flatMap(({ key, text, store, name, nth }) => {
      const fellows = entries.filter((other) => other.store === store && other.nth === nth);
      const fit = (/** @type {Field[]} */ form) =>
        fellows.filter((entry) => form.some((field) => field.name === entry.name)).length;
      const numbered = store ? [] : forms.slice(Number(nth) - 1, Number(nth));
      // A calculator's own input comes before its character's field.
      const named = [...numbered, ...forms]
        .sort((a, b) => fit(b) - fit(a))
        .flatMap((form) => [...form].reverse().map((field) => ({ field, form })))
        .filter(({ field }) => field.name === name);
      const same = named.find(({ field }) => field.store.name === store);
      if (same || !store) return (same ? [same] : named.slice(0, 1)).map(({ field }) => ({ key, text, field }));
      const free = named.filter(({ field }) => !entries.some((it) => it.store === field.store.name && it.name === name));
      return free
        .filter(({ form }, n) => form !== free[n - 1]?.form && fit(form) === fit(free[0].form))
        .map(({ field }) => ({ key, text, field }));
    });
  }

  shared.calculatorInputs = (changed) => {
    /** @type {Map<string, InputStore>} */
    const stores = new Map();
    /** @type {Field[][]} */
    const forms = [];
    /**
     * `level=5&level.2=9` gives two calculators their own values of an input that they share.
     * @type {Map<Field, string>}
     */
    const apart = new Map();
    const canStore = hasStorage();
    const fieldsOf = (/** @type {InputStore} */ store) => forms.flat().filter((field) => field.store === store);
    const isOwn = (/** @type {InputStore} */ store) => store.isRemembered && canStore && !store.isVisiting;
    const textOf = (/** @type {Field} */ field) => apart.get(field) ?? field.store.values.get(field.name);
    const keyOf = (/** @type {Field} */ field) => `${field.store.name}.${field.name}`;

    /** @returns {[string, string | null][]} */
    function query() {
      const old = fieldsInAddress(forms).map(({ key }) => key);
      /** @type {Map<string, string | null>} */
      const keys = new Map([...old, "calculator"].map((key) => [key, null]));
      for (const field of forms.flat()) keys.set(keyOf(field), field.store.values.get(field.name) ?? null);
      return [...keys];
    }

    // After Back or a reload, a character that the address only mirrored is the reader's own, as it is by then.
    const writeAddress = () =>
      shared.setAddress(query(), { mirrored: [...stores.values()].filter(isOwn).map((store) => store.name) });

    /** @param {InputStore} store */
    function showOwn(store) {
      Object.assign(store, { values: recall(store.name), isVisiting: false });
      for (const field of fieldsOf(store)) apart.delete(field);
      writeAddress();
      changed();
    }

    addEventListener("storage", ({ key }) => {
      for (const store of stores.values()) {
        if (isOwn(store) && (key === null || key === storageKey(store.name))) showOwn(store);
      }
    });

    return {
      add: (fields) => void forms.push(fields),

      store(name, isRemembered) {
        // Two calculators that compute the same have the same name.
        while (!isRemembered && stores.has(name)) name += "x";
        const store = stores.get(name) ?? { name, isRemembered, values: new Map(), isVisiting: false };
        stores.set(name, store);
        return store;
      },

      restore() {
        const linked = fieldsInAddress(forms);
        apart.clear();
        for (const store of stores.values()) {
          const entries = linked.filter(({ field }) => field.store === store);
          const given = new Map(entries.map(({ field, text }) => [field.name, text]));
          const own = store.isRemembered ? recall(store.name) : new Map();
          const differs = (/** @type {Field} */ { name, start }) =>
            (given.get(name) ?? start) !== (own.get(name) ?? start);
          const isGiven = linked.length > 0 && !(canStore && history.state?.mirrored?.includes(store.name));
          const isAnother = isGiven && fieldsOf(store).some(differs);
          store.values = isAnother ? given : new Map([...own, ...(isGiven ? given : [])]);
          store.isVisiting = isAnother && store.isRemembered && canStore;
          for (const { field, text } of entries) if (text !== given.get(field.name)) apart.set(field, text);
        }
        // The address is what a reader sends to a friend, so it shows the character that they came back to.
        const isSet = (/** @type {Field} */ { store, name }) => store.values.has(name) || history.state?.mirrored;
        if (forms.flat().some((field) => isOwn(field.store) && isSet(field))) writeAddress();
        changed();
        return linked.map(({ field }) => field);
      },

      textOf,

      save(changes) {
        const news = changes.filter(([field, text]) => textOf(field) !== text);
        for (const [{ store, name }, text] of news) {
          for (const field of apart.keys()) if (field.store === store && field.name === name) apart.delete(field);
          if (text === undefined) store.values.delete(name);
          else store.values.set(name, text);
          if (isOwn(store)) remember(store.name, [[name, text]]);
        }
        if (news.length === 0) return;
        writeAddress();
        changed();
      },

      keepVisitor(store) {
        remember(store.name, fieldsOf(store).map(({ name }) => [name, store.values.get(name)]));
        showOwn(store);
      },

      dismissVisitor: showOwn,

      link(fields, key) {
        const page = document.documentElement.dataset.permalink ?? location.pathname;
        const address = new URL(page.replaceAll("%40", "@"), location.href);
        for (const [name, text] of query()) if (text !== null) address.searchParams.set(name, text);
        for (const field of fields) address.searchParams.set(keyOf(field), field.value());
        if (forms.length > 1) address.searchParams.set("calculator", key);
        return address.href;
      },
    };
  };
})();
