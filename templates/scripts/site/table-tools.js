// What every table gets: row names that stay in view, a filter box if it is long, and a copy as CSV.
(() => {
  "use strict";

  const shared = window.sourcedive;

  const FEWEST_ROWS_TO_FILTER = 40;
  /** A first column that takes more of the width would hide the others. */
  const WIDEST_PINNED = 0.6;

  /**
   * Keeps the first column in view while the table is wider than its frame.
   * @param {HTMLTableElement} table
   * @param {Element} frame
   */
  function pinRowNames(table, frame) {
    if (table.querySelector(":is(th, td):first-child:is([rowspan], [colspan])")) return;
    const observer = new ResizeObserver(() => {
      const names = table.rows[0]?.cells[0]?.offsetWidth ?? 0;
      const wide = frame.scrollWidth > frame.clientWidth + 1;
      table.classList.toggle("pinned", wide && names <= frame.clientWidth * WIDEST_PINNED);
    });
    observer.observe(frame);
    observer.observe(table);
  }

  /** @param {HTMLTableRowElement[]} rows */
  function filterBox(rows) {
    const [input, label] = [shared.element("input", ""), shared.word("table.filter")];
    Object.assign(input, { type: "search", placeholder: label, ariaLabel: label });
    Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
    const count = shared.element("span", "", shared.word("table.rows", { count: rows.length }));
    count.setAttribute("aria-live", "polite");
    /** @param {string} text */
    const fold = (text) => shared.searching.fold(text).replaceAll("−", "-");
    /** @type {string[] | undefined} */
    let texts;
    input.addEventListener("input", () => {
      texts ??= rows.map((row) => fold([...row.cells].map((cell) => cell.textContent).join(" ")));
      const words = fold(input.value).split(/\s+/);
      for (const [n, text] of texts.entries()) rows[n].hidden = !words.every((word) => text.includes(word));
      const shown = rows.filter((row) => !row.hidden).length;
      count.textContent = shared.word(shown === rows.length ? "table.rows" : "table.some_rows", { shown, count: rows.length });
    });
    return shared.element("div", "table-tools table-filter", input, count);
  }

  /** @param {HTMLTableCellElement} cell */
  function csvField(cell) {
    let text = shared.cellText(cell) || [...cell.querySelectorAll("img")].map((image) => image.alt).join(" ");
    // A spreadsheet reads no typographic minus, and would run any other text with such a start as a formula.
    if (/^[-+−]?\.?\d[\d.,]*(e[-+−]?\d+)?\s?%?$/i.test(text)) text = text.replaceAll("−", "-").replace(/\s/, "");
    // Pasted, or opened with another separator, the text is cut into cells whatever its quotes.
    else text = text.replace(/(^|\n)(?="*[=+\-@].)/gs, "$1'").replace(/([,;])(?="*([=@]|[+-]\D))/g, "$1'");
    return /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  /**
   * The rows that show, in the order in which they do. A merged cell leaves blanks where it reaches.
   * @param {HTMLTableElement} table
   */
  function csv(table) {
    const rows = [...table.rows].filter((row) => !row.hidden);
    const grid = rows.map(() => /** @type {string[]} */ ([]));
    for (const [y, row] of rows.entries()) {
      let x = 0;
      for (const cell of row.cells) {
        while (x in grid[y]) x++;
        for (const line of grid.slice(y, y + Math.max(1, cell.rowSpan)))
          for (let across = 0; across < cell.colSpan; across++) line[x + across] = "";
        grid[y][x] = csvField(cell);
      }
    }
    return grid.map((line) => `${line.join(",")}\n`).join("");
  }

  /** @param {HTMLTableElement} table */
  function copyButton(table) {
    const button = shared.element("button", "", shared.word("table.copy"));
    button.type = "button";
    const note = shared.element("span", "");
    note.setAttribute("aria-live", "polite");
    button.addEventListener("click", async () => {
      const text = csv(table);
      try {
        await navigator.clipboard.writeText(text);
        note.textContent = shared.word("table.copied");
      } catch {
        // A page that came over plain HTTP has no clipboard. Excel needs the byte order mark.
        const href = `data:text/csv;charset=utf-8,${encodeURIComponent(`\ufeff${text}`)}`;
        Object.assign(shared.element("a", ""), { href, download: "table.csv" }).click();
        note.textContent = shared.word("table.saved", { file: "table.csv" });
      }
    });
    button.addEventListener("blur", () => note.replaceChildren());
    return shared.element("div", "table-tools table-copy", button, note);
  }

  const main = document.querySelector("main") ?? document.body;
  const tables = main.getElementsByTagName("table");
  /** @type {Map<HTMLTableElement, HTMLElement[]>} */
  const tools = new Map();

  function equip() {
    for (const [table, elements] of tools) {
      if (table.isConnected) continue;
      for (const element of elements) element.remove();
      tools.delete(table);
    }
    for (const table of [...tables]) {
      if (tools.has(table) || table.parentElement?.closest("table")) continue;
      const frame = table.parentElement?.matches(".scroll, div[tabindex]") ? table.parentElement : table;
      const rows = [...table.tBodies].flatMap((body) => [...body.rows]).filter((row) => row.querySelector("td"));
      const isLong = rows.length >= FEWEST_ROWS_TO_FILTER && !table.querySelector("[rowspan], tr[hidden]");
      const [above, below] = [isLong ? [filterBox(rows)] : [], copyButton(table)];
      frame.before(...above);
      frame.after(below);
      pinRowNames(table, frame);
      tools.set(table, [...above, below]);
    }
  }

  equip();
  // Calculators make their tables later, and replace them.
  new MutationObserver(equip).observe(main, { childList: true, subtree: true });
})();
