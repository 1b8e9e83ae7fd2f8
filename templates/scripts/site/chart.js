// Reads out a chart's values under the pointer, a finger or the arrow keys.
// The values come from the chart's own table. A plot says where each row of that table lies:
// `data-across` and `data-down` list `from:to` in percent, and a heat map has both.
(() => {
  /** @typedef {{from: number, to: number}} Stop */

  /**
   * @param {string | undefined} list
   * @returns {Stop[]}
   */
  function parseStops(list) {
    return (list?.trim().split(" ") ?? []).map((stop) => {
      const [from, to = from] = stop.split(":").map(Number);
      return { from, to };
    });
  }

  /**
   * @param {Stop[]} stops
   * @param {number} at
   */
  function nearest(stops, at) {
    const distances = stops.map(({ from, to }) => Math.max(from - at, at - to, 0));
    return distances.reduce((best, distance, index) => (distance <= distances[best] ? index : best), 0);
  }

  /**
   * @param {string | null | undefined} name
   * @param {string | null} value
   * @param {boolean} isInput
   */
  function line(name, value, isInput) {
    const row = document.createElement("div");
    const figure = document.createElement("b");
    figure.textContent = value;
    row.append(`${name ?? ""} `, figure, " ");
    row.classList.toggle("input", isInput);
    return row;
  }

  /**
   * @param {HTMLElement} plot
   * @param {HTMLTableElement} table
   */
  function connect(plot, table) {
    const across = parseStops(plot.dataset.across);
    const down = parseStops(plot.dataset.down);
    const isHeat = across.length > 0 && down.length > 0;
    const cursor = document.createElement("div");
    cursor.className = "chart-cursor";
    cursor.hidden = true;
    const readout = document.createElement("div");
    readout.className = "chart-readout";
    readout.dataset.readout = "";
    readout.setAttribute("role", "status");
    plot.append(cursor, readout);
    plot.tabIndex = 0;
    // Screen readers pass the arrow keys on to an application.
    plot.setAttribute("role", "application");
    plot.setAttribute("aria-roledescription", "chart");
    let column = 0;
    let row = 0;

    function lines() {
      const headings = table.tHead?.rows[table.tHead.rows.length - 1].cells ?? [];
      const cells = table.tBodies[0].rows[down.length > 0 ? row : column].cells;
      if (!isHeat) return [...cells].map((cell, at) => line(headings[at].textContent, cell.textContent, at === 0));
      return [
        line(plot.dataset.xTitle, headings[column + 1].textContent, true),
        line(plot.dataset.yTitle, cells[0].textContent, true),
        line(plot.dataset.heatTitle, cells[column + 1].textContent, false),
      ];
    }

    function show() {
      const x = across[column] ?? { from: 0, to: 100 };
      const y = down[row] ?? { from: 0, to: 100 };
      cursor.style.inset = `${100 - y.to}% ${100 - x.to}% ${y.from}% ${x.from}%`;
      cursor.hidden = false;
      readout.replaceChildren(...lines());
      // Beside the cursor if there is room, else above it, where no finger hides it.
      const [width, height] = [plot.clientWidth / 100, plot.clientHeight / 100];
      const gap = 10;
      const room = plot.clientWidth - readout.offsetWidth;
      const beside = [x.to * width + gap, x.from * width - gap - readout.offsetWidth].find((at) => at >= 0 && at <= room);
      const centred = Math.min(Math.max(((x.from + x.to) * width - readout.offsetWidth) / 2, 0), room);
      const top = (100 - y.to) * height;
      const level = Math.min(top, plot.clientHeight - readout.offsetHeight);
      readout.style.left = `${beside ?? centred}px`;
      readout.style.top = `${beside === undefined ? top - readout.offsetHeight - gap / 2 : level}px`;
    }

    function hide() {
      cursor.hidden = true;
      readout.replaceChildren();
    }

    /** @param {PointerEvent} event */
    function point(event) {
      const box = plot.getBoundingClientRect();
      const x = nearest(across, (100 * (event.clientX - box.left)) / box.width);
      const y = nearest(down, (100 * (box.bottom - event.clientY)) / box.height);
      if (x === column && y === row && !cursor.hidden) return;
      [column, row] = [x, y];
      show();
    }

    /** @param {KeyboardEvent} event */
    function press(event) {
      if (event.key === "Escape") return hide();
      const all = Math.max(across.length, down.length);
      const page = Math.ceil(all / 10);
      const up = down.length > 1 && down[1].from < down[0].from ? -1 : 1;
      /** @type {Record<string, number | undefined>} */
      const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: up, ArrowDown: -up, PageUp: -page, PageDown: page, Home: -all, End: all };
      const move = moves[event.key];
      if (move === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const vertical = isHeat ? /^Arrow(Up|Down)/.test(event.key) : down.length > 0;
      if (vertical) row = Math.max(0, Math.min(row + move, down.length - 1));
      else column = Math.max(0, Math.min(column + move, across.length - 1));
      show();
    }

    plot.addEventListener("pointerdown", point);
    plot.addEventListener("pointermove", point);
    plot.addEventListener("pointercancel", hide);
    plot.addEventListener("pointerleave", (event) => {
      // A lifted finger leaves the value to be read.
      if (event.pointerType === "mouse") hide();
    });
    plot.addEventListener("keydown", press);
    plot.addEventListener("focus", show);
    plot.addEventListener("blur", hide);
  }

  for (const plot of document.querySelectorAll("[data-plot]")) {
    const table = plot.closest("[data-chart]")?.querySelector("table");
    if (plot instanceof HTMLElement && table?.tBodies[0]?.rows.length) connect(plot, table);
  }
})();
