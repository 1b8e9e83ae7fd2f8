// Brings `widgets/calculator.html` to life.
//
// For each input it keeps what the reader wants: nothing, so that it has its start; a firm value,
// typed or from the address, which is an error outside its bounds; or a value that gives way to the
// bounds, because it is shared with other calculators or an earlier input has moved them.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** On a phone, a form with more fields than this starts with only its first groups open. */
  const MOST_UNFOLDED_FIELDS = 24;
  const OPEN_GROUPS = 2;

  class Calculator {
    /**
     * @param {HTMLElement} element
     * @param {PageInputs} inputs
     */
    constructor(element, inputs) {
      this.element = element;
      this.inputs = inputs;
      /** @type {Bundle} */
      this.bundle = JSON.parse(element.dataset.calculator ?? "");
      this.askResults = shared.engine("results");
      this.askCurve = shared.engine("curves");
      this.answers = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("[data-answer]")]);
      this.curve = /** @type {HTMLElement | null} */ (element.querySelector("[data-curve]"));
      const own = inputs.store(element.dataset.key ?? "", false);
      this.key = own.name;
      this.fields = [...element.querySelectorAll("[data-field]")].map((field, n) => {
        const name = field.closest("[data-remember]")?.getAttribute("data-remember");
        return shared.calculatorField(field, name ? inputs.store(name, true) : own, () => this.edit(n));
      });
      inputs.add(this.fields);
      /** @type {(Wanted | null)[]} */
      this.wanted = this.fields.map(() => null);
      /** What each field's store held when the field last followed it. @type {(string | undefined)[]} */
      this.saved = this.fields.map(() => undefined);
      /** The inputs that were edited, until the engine has taken or refused them. @type {Map<number, Typing>} */
      this.unconfirmed = new Map();
      /** What *Reset* took away, until the next change. @type {(string | undefined)[] | undefined} */
      this.beforeReset = undefined;

      this.pin = shared.calculatorPin(element, this.fields);
      this.updateSummary = shared.calculatorSummary(element);
      this.updateNotice = shared.visitorNotice(element, this.fields, inputs);
      this.reset = shared.calculatorButton("calculator.reset", () => this.resetOrUndo());
      this.notes = shared.element("p", "calculator-held");
      this.notes.setAttribute("role", "status");
      element.querySelector("fieldset")?.after(this.notes);
      const copy = shared.copyButton(() => inputs.link(this.fields, this.key));
      const buttons = [...(this.answers.length > 0 ? [this.pin.button] : []), copy, this.reset];
      (element.querySelector(".answers") ?? this.notes).after(shared.element("div", "calculator-actions", ...buttons));
      element.querySelector("fieldset")?.removeAttribute("disabled");
      element.addEventListener("focusout", () => (this.typing = undefined));
      this.showButtons();
      this.describeCharacter();
    }

    /** @type {Typing | undefined} */
    typing;
    /** Settles when the results are those of the inputs. @type {Promise<void> | undefined} */
    updated;

    /** Takes over what has changed in its stores. */
    follow() {
      this.updateNotice();
      const moved = [...this.fields.entries()].filter(([n, field]) => this.inputs.textOf(field) !== this.saved[n]);
      for (const [n, field] of moved) this.want(n, this.inputs.textOf(field));
      if (moved.length === 0) return;
      this.beforeReset = undefined;
      this.updated = this.update();
    }

    /**
     * @param {number} n
     * @param {string | undefined} text
     */
    want(n, text) {
      const field = this.fields[n];
      this.saved[n] = text;
      this.unconfirmed.delete(n);
      this.wanted[n] = text === undefined ? null : { text, firm: !field.store.isRemembered && !field.isDependent };
      this.loosenAfter(n);
      field.write(text ?? field.start);
    }

    /** @param {number} moved An input that may be read by the bounds of later ones. */
    loosenAfter(moved) {
      for (const [n, value] of this.wanted.entries()) {
        if (value && n > moved && this.fields[n].isDependent) value.firm = false;
      }
    }

    /**
     * On the way to a number that is refused, a reader types others that fit. Those must not stay.
     * @param {number} n
     */
    edit(n) {
      const [field, last] = [this.fields[n], this.typing];
      const text = field.control.value;
      const isLonger = last?.place === n && text.slice(0, -1) === last.text;
      const isShorter = last?.place === n && last.text.startsWith(text);
      const goesOn = last && (isLonger || (isShorter && last.isShorter));
      this.typing = { place: n, text, isShorter, before: goesOn ? last.before : this.saved[n] };
      this.unconfirmed.set(n, this.typing);
      this.wanted[n] = { text: field.read(), firm: true };
      this.loosenAfter(n);
      this.beforeReset = undefined;
      // The reader may leave before the engine answers.
      this.save(n, field.seemsToFit() ? field.read() : undefined);
      this.update();
    }

    /**
     * @param {number} n
     * @param {string | undefined} taken Nothing where what was typed is refused.
     */
    save(n, taken) {
      this.saved[n] = taken ?? this.unconfirmed.get(n)?.before;
      this.inputs.save([[this.fields[n], this.saved[n]]]);
    }

    resetOrUndo() {
      const [before, texts] = [[...this.saved], this.beforeReset];
      this.beforeReset = texts ? undefined : before;
      for (const n of this.fields.keys()) this.want(n, texts?.[n]);
      this.inputs.save(this.fields.map((field, n) => [field, texts?.[n]]));
      this.update();
    }

    showButtons() {
      this.reset.textContent = shared.word(this.beforeReset ? "calculator.undo_reset" : "calculator.reset");
      this.reset.disabled = !this.beforeReset && this.wanted.every((value) => !value);
    }

    async update() {
      this.element.setAttribute("aria-busy", "true");
      this.showButtons();
      const asked = this.askResults(this.bundle, { results: this.wanted });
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
    showFields({ fields: states = [], notes = [], refused = [], error }) {
      for (const [n, field] of this.fields.entries()) {
        const [state, isRefused] = [states[n], refused.includes(n)];
        field.control.setAttribute("aria-invalid", String(isRefused));
        if (!state) continue;
        field.setState(state);
        if (this.unconfirmed.has(n)) this.save(n, isRefused ? undefined : state.value);
        this.unconfirmed.delete(n);
        if (isRefused) continue;
        // What is being typed stays as it is, and a drop-down may have new choices.
        if (this.wanted[n]?.firm && field.control.type === "text") field.follow(state.value);
        else field.write(state.value);
      }
      // A sheet without results has no other place for an error.
      this.notes.textContent = (error && this.answers.length === 0 ? [error.message] : notes).join(" ");
      this.describeCharacter();
    }

    /** The closed fold says whom the results are for: what the reader has entered, or else the starting values. */
    describeCharacter() {
      const fold = this.element.querySelector(".calculator-character");
      const within = (/** @type {Field[]} */ fields) => fields.filter(({ control }) => fold?.contains(control));
      const entered = within(this.entered());
      const summary = (entered.length > 0 ? entered : within(this.fields)).map((field) => field.described());
      fold?.querySelector("small")?.replaceChildren(summary.join(shared.word("result.separator")));
    }

    /** The fields that the reader has moved from their starts. */
    entered() {
      return this.fields.filter((field, n) => this.wanted[n] && field.read() !== field.start);
    }

    async drawCurve() {
      if (!this.curve) return;
      this.curve.setAttribute("aria-busy", "true");
      const reply = await this.askCurve(this.bundle, { curve: this.wanted });
      if (!reply) return;
      const isRefused = Boolean(reply.refused?.length);
      // While an input is wrong the curve is hidden, but keeps its room so that the page does not jump.
      this.curve.classList.toggle("calculator-stale", isRefused);
      if (!isRefused) shared.showChart(this.curve, reply.curve);
      if (!isRefused && reply.error)
        this.curve.append(shared.element("p", "calculator-held", reply.error.message));
      this.curve.removeAttribute("aria-busy");
    }

    /** A group with something that the reader has entered stays open. */
    foldGroups() {
      if (this.fields.length <= MOST_UNFOLDED_FIELDS || !matchMedia("(max-width: 40rem)").matches) return;
      const entered = this.entered();
      for (const group of [...this.element.querySelectorAll(".calculator-group")].slice(OPEN_GROUPS)) {
        group.toggleAttribute("open", entered.some(({ control }) => group.contains(control)));
      }
    }

    /** Scrolls to as much of the inputs as still leaves the results on the screen. */
    showResults() {
      const margin = 16;
      const top = (/** @type {Element} */ element) => element.getBoundingClientRect().top - margin;
      const last = this.answers.at(-1)?.querySelector("output")?.getBoundingClientRect().bottom ?? 0;
      scrollBy({
        top: Math.min(top(this.answers[0] ?? this.element), Math.max(top(this.element), last + margin - innerHeight)),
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
    const named = new URLSearchParams(location.search).get("calculator");
    const inputs = shared.calculatorInputs(() => calculators.forEach((calculator) => calculator.follow()));
    /** @type {Calculator[]} */
    const calculators = [...elements].map((element) => new Calculator(element, inputs));
    /** @type {Field[]} */
    let given = [];
    shared.followAddress(() => (given = inputs.restore()));
    for (const calculator of calculators) {
      calculator.foldGroups();
      calculator.prepareWhenSeen();
    }

    // After Back or a reload the browser knows better where the reader was.
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const linked =
      calculators.find(({ key }) => key === named) ??
      calculators.find(({ fields }) => fields.some((field) => given.includes(field)));
    if (!linked || location.hash || (visit && visit.type !== "navigate")) return;
    shared.reveal(linked.element);
    linked.showResults();
    const [scrolled, height] = [scrollY, document.body.scrollHeight];
    await Promise.all(calculators.map(({ updated }) => updated));
    if (scrollY === scrolled || document.body.scrollHeight !== height) linked.showResults();
  });
})();
