// Brings `widgets/calculator.html` to life.
//
// For each input it keeps what the reader wants: nothing, so that it has its start; a firm value,
// typed or from the address, which is an error outside its bounds; or a value that gives way to the
// bounds, because it is remembered from another calculator or an earlier input has moved them.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** @type {Calculator[]} */
  const calculators = [];

  class Calculator {
    /**
     * @param {HTMLElement} element
     * @param {number} place Among the page's calculators, from 0.
     */
    constructor(element, place) {
      this.element = element;
      /** @type {Bundle} */
      this.bundle = JSON.parse(element.dataset.calculator ?? "");
      this.group = element.dataset.remember;
      this.askResults = shared.engine("results");
      this.askCurve = shared.engine("curves");
      this.answers = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("[data-answer]")]);
      this.curve = /** @type {HTMLElement | null} */ (element.querySelector("[data-curve]"));
      this.fields = [...element.querySelectorAll("[data-field]")].map((field, n) =>
        shared.calculatorField(field, () => this.edit(n)),
      );
      this.keys = this.fields.map((field) => field.name + (place === 0 ? "" : `.${place + 1}`));
      this.starts = this.fields.map((field) => field.read());
      /** @type {(Wanted | null)[]} */
      this.wanted = this.fields.map(() => null);
      /** The inputs that were edited, and are not yet stored. @type {Set<number>} */
      this.unstored = new Set();
      /** Whether the address is to follow the inputs, which it does once the reader has edited one. */
      this.ownsAddress = false;

      this.pin = shared.calculatorPin(element, this.fields);
      this.updateSummary = shared.calculatorSummary(element);
      this.reset = shared.element("button", "", "Reset");
      this.reset.type = "button";
      this.reset.disabled = true;
      this.reset.addEventListener("click", () => this.forget());
      this.notes = shared.element("p", "calculator-held");
      this.notes.setAttribute("role", "status");
      element.querySelector("fieldset")?.after(this.notes);
      element
        .querySelector(".answers")
        ?.after(shared.element("div", "calculator-actions", this.pin.button, this.reset));
      element.querySelector("fieldset")?.removeAttribute("disabled");
    }

    isInAddress() {
      return this.keys.some((key) => new URLSearchParams(location.search).has(key));
    }

    /** Takes the inputs from the address, or else from what is remembered. */
    async restore() {
      const query = new URLSearchParams(location.search);
      const remembered = this.group ? shared.recall(this.group) : new Map();
      const wanted = this.fields.map((field, n) => {
        const text = query.get(this.keys[n]) ?? remembered.get(field.name);
        return text === undefined ? null : { text, firm: query.has(this.keys[n]) };
      });
      this.ownsAddress = false;
      if (JSON.stringify(wanted) === JSON.stringify(this.wanted)) return;
      wanted.forEach((value, n) => this.want(n, value));
      await this.update();
    }

    /**
     * @param {number} n
     * @param {Wanted | null} value
     */
    want(n, value) {
      this.wanted[n] = value;
      this.fields[n].write(value?.text ?? this.starts[n]);
    }

    /** @param {number} moved An input that may be read by the bounds of later ones. */
    loosenAfter(moved) {
      for (const [n, value] of this.wanted.entries()) {
        if (value && n > moved && "dependent" in this.fields[n].control.dataset) value.firm = false;
      }
    }

    /** @param {number} n */
    edit(n) {
      this.wanted[n] = { text: this.fields[n].read(), firm: true };
      this.loosenAfter(n);
      this.unstored.add(n);
      this.ownsAddress = true;
      this.writeAddress();
      this.update();
    }

    forget() {
      for (const n of this.fields.keys()) {
        this.want(n, null);
        this.store(n, null);
      }
      this.ownsAddress = true;
      this.writeAddress();
      this.update();
    }

    /**
     * Hands an input to the other calculators of its `remember` name, here and on later pages.
     * @param {number} n
     * @param {string | null} text
     */
    store(n, text) {
      if (!this.group) return;
      const { name } = this.fields[n];
      shared.remember(this.group, name, text);
      for (const other of calculators.filter((other) => other !== this && other.group === this.group)) {
        const place = other.fields.findIndex((field) => field.name === name);
        if (place < 0) continue;
        other.want(place, text === null ? null : { text, firm: false });
        other.loosenAfter(place);
        other.ownsAddress ||= other.isInAddress();
        other.update();
      }
    }

    writeAddress() {
      shared.setAddress(
        this.fields.map((field, n) => {
          // Left out, an input would take its start, unless that moves or a remembered value replaces it.
          const mayDiffer = this.group || "dependent" in field.control.dataset || field.read() !== this.starts[n];
          return [this.keys[n], this.wanted[n] && mayDiffer ? field.read() : null];
        }),
      );
    }

    /** Phones type full-width digits and other signs than the engine reads. */
    setting() {
      const isNumber = (/** @type {number} */ n) => this.fields[n].control.type === "text";
      return this.wanted.map((value, n) =>
        value && isNumber(n) ? { ...value, text: value.text.normalize("NFKC") } : value,
      );
    }

    async update() {
      this.element.setAttribute("aria-busy", "true");
      this.reset.disabled = this.wanted.every((value) => !value);
      const asked = this.askResults(this.bundle, { results: this.setting() });
      this.drawCurve();
      const reply = await asked;
      if (!reply) return;
      this.showFields(reply);
      for (const [n, answer] of this.answers.entries()) {
        // A fault in an input is told once, and no result of the earlier inputs stays.
        shared.showAnswer(answer, reply.answers?.[n] ?? { text: "–", error: n === 0 ? reply.error : null });
      }
      this.pin.update();
      this.updateSummary();
      this.element.removeAttribute("aria-busy");
    }

    /** @param {Reply} reply */
    showFields({ fields: states = [], notes = [], wrong }) {
      for (const [n, field] of this.fields.entries()) {
        field.control.setAttribute("aria-invalid", String(n === wrong));
        const state = states[n];
        if (!state) continue;
        field.setBounds(state);
        if (n === wrong) continue;
        // What is being typed stays as it is, and a drop-down may have new choices.
        if (this.wanted[n]?.firm && field.control.type === "text") field.follow(state.value);
        else field.write(state.value);
        if (this.unstored.delete(n)) this.store(n, state.value);
      }
      this.notes.textContent = notes.join(" ");
      if (this.ownsAddress) this.writeAddress();
    }

    async drawCurve() {
      if (!this.curve) return;
      this.curve.setAttribute("aria-busy", "true");
      const reply = await this.askCurve(this.bundle, { curve: this.setting() });
      if (!reply) return;
      // While an input is wrong the curve is hidden, but keeps its room so that the page does not jump.
      this.curve.classList.toggle("calculator-stale", reply.wrong !== undefined);
      if (reply.wrong === undefined) shared.showChart(this.curve, reply.curve);
      if (reply.wrong === undefined && reply.error)
        this.curve.append(shared.element("p", "calculator-held", reply.error.message));
      this.curve.removeAttribute("aria-busy");
    }

    /** Scrolls to as much of the inputs as still leaves the results on the screen. */
    showResults() {
      const margin = 16;
      const top = (/** @type {Element} */ element) => element.getBoundingClientRect().top - margin;
      const last = this.answers.at(-1)?.querySelector("output")?.getBoundingClientRect().bottom ?? 0;
      scrollBy({
        top: Math.min(top(this.answers[0]), Math.max(top(this.element), last + margin - innerHeight)),
        behavior: "instant",
      });
    }

    /** The engine loads when the calculator comes into view, so that the first input need not wait. */
    prepareWhenSeen() {
      const watcher = new IntersectionObserver((entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        watcher.disconnect();
        if (this.wanted.some(Boolean) || this.element.hasAttribute("aria-busy")) return;
        // A long drop-down of a row's page gets its choices from the first reply.
        if (this.element.querySelector("[data-unlisted]")) return void this.update();
        this.askResults(this.bundle, { results: this.wanted });
        if (this.curve) this.askCurve(this.bundle, { curve: this.wanted });
      });
      watcher.observe(this.element);
    }
  }

  // By then every script has run, whatever their order.
  document.addEventListener("DOMContentLoaded", async () => {
    const elements = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-calculator]"));
    if (elements.length === 0) return;
    elements.forEach((element, place) => calculators.push(new Calculator(element, place)));
    /** @type {Promise<unknown> | undefined} */
    let restored;
    const restore = () => (restored = Promise.all(calculators.map((calculator) => calculator.restore())));
    shared.followAddress(restore);
    addEventListener("storage", restore);
    for (const calculator of calculators) calculator.prepareWhenSeen();

    // After Back or a reload the browser knows better where the reader was.
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const linked = calculators.find((calculator) => calculator.isInAddress());
    if (!linked || location.hash || (visit && visit.type !== "navigate")) return;
    for (
      let folded = linked.element.closest("details");
      folded;
      folded = folded.parentElement?.closest("details") ?? null
    )
      folded.open = true;
    linked.showResults();
    const [scrolled, height] = [scrollY, document.body.scrollHeight];
    await restored;
    if (scrollY === scrolled || document.body.scrollHeight !== height) linked.showResults();
  });
})();
