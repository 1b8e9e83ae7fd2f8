// One input of a calculator: a number with its slider, a checkbox or a drop-down.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** How far a finger moves before it is plain whether it slides or scrolls, in pixels. */
  const SLOP = 8;

  /**
   * Calls `moved` for what the reader does to a slider, but not for a finger that only scrolls past.
   * @param {HTMLInputElement} slider
   * @param {() => void} moved
   */
  function watchSlider(slider, moved) {
    /** @type {{x: number, y: number, before: string, touched: string, does?: "slide" | "scroll"} | undefined} */
    let finger;
    const passive = { passive: true, capture: true };
    slider.addEventListener(
      "touchstart",
      ({ touches: [{ clientX, clientY }] }) =>
        (finger = { x: clientX, y: clientY, before: slider.value, touched: slider.value }),
      passive,
    );
    slider.addEventListener(
      "touchmove",
      ({ touches: [{ clientX, clientY }] }) => {
        if (!finger || finger.does) return;
        const [across, down] = [clientX - finger.x, clientY - finger.y].map(Math.abs);
        if (Math.max(across, down) > SLOP) finger.does = across > down ? "slide" : "scroll";
      },
      passive,
    );
    for (const type of ["touchend", "touchcancel"]) {
      slider.addEventListener(type, () => {
        const lifted = finger;
        // The browser may still move the slider for this event.
        setTimeout(() => {
          if (finger === lifted) finger = undefined;
          if (type === "touchcancel" || !lifted || lifted.does || lifted.touched === lifted.before) return;
          slider.value = lifted.touched;
          moved();
        });
      });
    }
    slider.addEventListener("input", () => {
      if (!finger || finger.does === "slide") return moved();
      finger.touched = slider.value;
      slider.value = finger.before;
    });
  }

  /** @param {string} text */
  const isPlain = (text) => /^-?\d+(\.\d+)?(e-?\d+)?$/.test(text);

  shared.calculatorField = (element, store, edited) => {
    const control = /** @type {HTMLInputElement | HTMLSelectElement} */ (element.querySelector("[data-input]"));
    const slider = /** @type {HTMLInputElement | null} */ (element.querySelector("input[type=range]"));
    const box = control instanceof HTMLInputElement && control.type === "checkbox" ? control : null;
    const read = () => (box ? String(box.checked) : slider ? shared.readNumber(control.value) : control.value);
    // The field shows its start with the marks of the page's language.
    const start = slider?.defaultValue ?? read();
    /** What it last showed that the engine took. */
    let value = start;

    /** @param {string} text */
    function follow(text) {
      if (!slider || !isPlain(text)) return;
      slider.value = text;
      control.setAttribute("aria-valuenow", text);
    }

    /** @param {string} text */
    function write(text) {
      if (box) box.checked = ["true", "1"].includes(text);
      else if (read() !== text) control.value = slider && isPlain(text) ? shared.number(text) : text;
      follow(text);
    }

    /** @param {FieldState} state */
    function setState({ value: taken, low, high, step, choices }) {
      value = taken;
      if (slider && low && high && step) {
        Object.assign(slider, { min: low, max: high, step });
        control.setAttribute("aria-valuemin", low);
        control.setAttribute("aria-valuemax", high);
        // A phone's keypad for decimals has no minus sign.
        control.inputMode = low.startsWith("-") ? "text" : "decimal";
      } else if (control instanceof HTMLSelectElement && choices) {
        const isSame =
          choices.length === control.length && choices.every(([choice], n) => control.options[n].value === choice);
        if (!isSame) control.replaceChildren(...choices.map(([choice, text]) => new Option(text, choice)));
      }
    }

    const seemsToFit = (text = read()) =>
      slider ? isPlain(text) && Number(slider.min) <= Number(text) && Number(text) <= Number(slider.max) : text !== "";

    control.addEventListener("input", () => {
      follow(read());
      edited();
    });
    if (slider) {
      const moved = () => {
        write(slider.value);
        edited();
      };
      watchSlider(slider, moved);
      control.addEventListener("keydown", (event) => {
        const { key } = /** @type {KeyboardEvent} */ (event);
        if (key !== "ArrowUp" && key !== "ArrowDown") return;
        event.preventDefault();
        slider.stepUp(key === "ArrowUp" ? 1 : -1);
        moved();
      });
    }
    const label = element.querySelector("span")?.textContent ?? "";
    return {
      name: control.dataset.input ?? "",
      isDependent: "dependent" in control.dataset,
      label,
      control,
      store,
      start,
      read,
      write,
      follow,
      setState,
      value: () => (seemsToFit() ? read() : value),
      seemsToFit,
      described() {
        if (box) return `${label} ${shared.word(box.checked ? "calculator.on" : "calculator.off")}`;
        const shown = control instanceof HTMLSelectElement ? control.selectedOptions[0]?.text : control.value;
        return `${label} ${shown ?? ""}${control.dataset.unit ?? ""}`;
      },
    };
  };
})();
