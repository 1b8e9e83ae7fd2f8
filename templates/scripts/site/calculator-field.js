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

  shared.calculatorField = (element, edited) => {
    const control = /** @type {HTMLInputElement | HTMLSelectElement} */ (element.querySelector("[data-input]"));
    const slider = /** @type {HTMLInputElement | null} */ (element.querySelector("input[type=range]"));
    const box = control instanceof HTMLInputElement && control.type === "checkbox" ? control : null;
    const read = () => (box ? String(box.checked) : control.value);

    /** @param {string} text */
    function follow(text) {
      if (!slider || text.trim() === "" || !Number.isFinite(Number(text))) return;
      slider.value = text;
      control.setAttribute("aria-valuenow", text);
    }

    /** @param {string} text */
    function write(text) {
      if (box) box.checked = ["true", "1"].includes(text);
      else if (control.value !== text) control.value = text;
      follow(text);
    }

    /** @param {FieldState} state */
    function setBounds({ low, high, step, choices }) {
      if (slider && low && high && step) {
        Object.assign(slider, { min: low, max: high, step });
        control.setAttribute("aria-valuemin", low);
        control.setAttribute("aria-valuemax", high);
        // A phone's keypad for decimals has no minus sign.
        control.inputMode = low.startsWith("-") ? "text" : "decimal";
      } else if (control instanceof HTMLSelectElement && choices) {
        const isSame =
          choices.length === control.length && choices.every((choice, n) => control.options[n].value === choice);
        if (!isSame) control.replaceChildren(...choices.map((choice) => new Option(choice, choice)));
      }
    }

    control.addEventListener("input", () => {
      follow(control.value);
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
    return { name: control.dataset.input ?? "", label, control, read, write, follow, setBounds };
  };
})();
