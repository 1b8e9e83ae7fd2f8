// Reads out a chart's values under the pointer, a finger or the arrow keys.
// The values come from the chart's own table. A plot says where each row of that table lies:
// `data-across` and `data-down` list `from:to` in percent, and a heat map has both.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** How far the first and last rows reach into the plot, in pixels, however thin they are. */
  const FINGER = 24;

  /** @typedef {{from: number, to: number}} Stop */

  /**
   * Evenly spaced stops come as the first, the last and `*count`.
   * @param {string | undefined} list
   * @returns {Stop[]}
   */
  function parseStops(list) {
    const [written, count] = list?.split(" *") ?? [];
    const stops = (written?.split(" ") ?? []).map((stop) => {
      const [from, to = from] = stop.split(":").map(Number);
      return { from, to };
    });
    if (!count) return stops;
    const [first, last] = stops;
    return Array.from({ length: Number(count) }, (_, n) => {
      const shift = ((last.from - first.from) * n) / (Number(count) - 1);
      return { from: first.from + shift, to: first.to + shift };
    });
  }

  /**
   * @param {Stop[]} stops
   * @param {number} at In percent.
   * @param {number} pixels The length of the axis.
   */
  function nearest(stops, at, pixels) {
    // An end has a neighbour on one side only, so it gets a fair share by reaching further in.
    for (const [end, next] of stops.length > 1
      ? [
          [0, 1],
          [stops.length - 1, stops.length - 2],
        ]
      : []) {
      const [own, neighbour] = [stops[end], stops[next]].map(({ from, to }) => (from + to) / 2);
      const isSpread = stops[next].from === stops[next].to;
      const reach = Math.min(
        100 / stops.length,
        0.8 * Math.abs(neighbour - own),
        isSpread ? 100 : (100 * FINGER) / pixels,
      );
      if (stops[end].from === stops[end].to && Math.abs(at - own) <= reach) return end;
    }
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
    // In the order of the stops, however the reader sorts the table later.
    const rows = [...table.tBodies[0].rows];
    const isHeat = across.length > 0 && down.length > 0;
    const cursor = document.createElement("div");
    cursor.className = "chart-cursor";
    cursor.hidden = true;
    const readout = document.createElement("div");
    readout.className = "chart-readout";
    readout.dataset.readout = "";
    readout.setAttribute("role", "status");
    const area = shared.element("div", "chart-area", cursor, readout);
    plot.append(area);
    plot.tabIndex = 0;
    // Screen readers pass the arrow keys on to an application.
    plot.setAttribute("role", "application");
    plot.setAttribute("aria-roledescription", shared.word("chart.role"));
    let column = 0;
    let row = 0;

    function lines() {
      const headings = table.tHead?.rows[table.tHead.rows.length - 1].cells ?? [];
      const cells = rows[down.length > 0 ? row : column].cells;
      if (!isHeat) {
        // A fraction of dozens of digits is left to the table.
        const shown = [...cells].filter((cell) => !/^\d{10,}\/\d+$/.test(cell.textContent));
        return shown.map(({ cellIndex: at, textContent }) => line(headings[at].textContent, textContent, at === 0));
      }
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
      const [width, height] = [area.clientWidth / 100, area.clientHeight / 100];
      const gap = 10;
      const room = area.clientWidth - readout.offsetWidth;
      const beside = [x.to * width + gap, x.from * width - gap - readout.offsetWidth].find(
        (at) => at >= 0 && at <= room,
      );
      const centred = Math.min(Math.max(((x.from + x.to) * width - readout.offsetWidth) / 2, 0), room);
      const top = (100 - y.to) * height;
      const level = Math.min(top, area.clientHeight - readout.offsetHeight);
      readout.style.left = `${beside ?? centred}px`;
      readout.style.top = `${beside === undefined ? top - readout.offsetHeight - gap / 2 : level}px`;
    }

    function hide() {
      cursor.hidden = true;
      readout.replaceChildren();
    }

    /** @param {PointerEvent} event */
    function point(event) {
      const box = area.getBoundingClientRect();
      const x = nearest(across, (100 * (event.clientX - box.left)) / box.width, box.width);
      const y = nearest(down, (100 * (box.bottom - event.clientY)) / box.height, box.height);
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
      const moves = {
        ArrowLeft: -1,
        ArrowRight: 1,
        ArrowUp: up,
        ArrowDown: -up,
        PageUp: -page,
        PageDown: page,
        Home: -all,
        End: all,
      };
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

  shared.connectChart = (chart) => {
    const table = chart.querySelector("table");
    for (const plot of chart.querySelectorAll("[data-plot]")) {
      if (plot instanceof HTMLElement && table?.tBodies[0]?.rows.length) connect(plot, table);
    }
    const save = shared.element("button", "chart-save", shared.word("chart.save"));
    save.type = "button";
    save.addEventListener("click", () => shared.saveChart(chart));
    chart.querySelector(".chart-foot > details")?.after(save);
  };

  // By then every script has run, whatever their order.
  document.addEventListener("DOMContentLoaded", () =>
    document.querySelectorAll("[data-chart]").forEach(shared.connectChart),
  );
})();
