// Sorts a table by the column whose heading is pressed: up, down, then as written.
(() => {
  const collator = new Intl.Collator(undefined, { numeric: true });

  /**
   * The numbers that a cell sorts by: its exact value, or those that its text starts with.
   * @param {HTMLTableCellElement} cell
   * @returns {number[]} empty for a cell of words
   */
  function numbers(cell) {
    const exact = cell.dataset.value ?? cell.querySelector("data")?.value ?? "";
    const fraction = /^(-?\d+)\/(\d+)$/.exec(exact);
    const value = fraction ? Number(fraction[1]) / Number(fraction[2]) : Number(exact || NaN);
    if (Number.isFinite(value)) return [value];
    const text = (cell.textContent ?? "").trim().replaceAll("−", "-").replace(/(\d),(?=\d{3}\b)/g, "$1");
    if (!/^[-+]?\.?\d/.test(text)) return [];
    return (text.match(/(?<!\d)-?\d*\.?\d+(?:e-?\d+)?/g) ?? []).map(Number);
  }

  /** @typedef {{row: HTMLTableRowElement, numbers: number[], text: string}} SortKey */

  /**
   * Numbers come before words.
   * @param {SortKey} a
   * @param {SortKey} b
   */
  function compare(a, b) {
    if (a.numbers.length === 0 || b.numbers.length === 0) {
      return b.numbers.length - a.numbers.length || collator.compare(a.text, b.text);
    }
    const differences = a.numbers.map((number, index) => number - (b.numbers[index] ?? b.numbers[0]));
    return differences.find((difference) => difference !== 0) ?? a.numbers.length - b.numbers.length;
  }

  /** @param {HTMLTableElement} table */
  function makeSortable(table) {
    const body = table.tBodies[0];
    const regular = table.tHead?.rows.length === 1 && table.tBodies.length === 1;
    if (!regular || body.rows.length < 2 || table.querySelector("[colspan], [rowspan]")) return;
    const written = [...body.rows];
    const headings = [...table.rows[0].cells];
    if (written.some((row) => row.cells.length !== headings.length)) return;

    headings.forEach((heading, column) => {
      // A button cannot hold a link, and needs a name.
      if (heading.tagName !== "TH" || heading.querySelector("a") || !heading.textContent?.trim()) return;
      const button = document.createElement("button");
      button.type = "button";
      button.className = "sort";
      button.append(...heading.childNodes);
      heading.append(button);
      button.addEventListener("click", () => {
        const before = heading.getAttribute("aria-sort");
        for (const other of headings) other.removeAttribute("aria-sort");
        const entries = written.map((row) => {
          const cell = row.cells[column];
          return { row, numbers: numbers(cell), text: cell.textContent ?? "" };
        });
        if (before !== "descending") {
          heading.setAttribute("aria-sort", before ? "descending" : "ascending");
          entries.sort(before ? (a, b) => compare(b, a) : compare);
        }
        for (const { row } of entries) body.append(row);
      });
    });
  }

  for (const table of document.querySelectorAll(".scroll > table")) {
    if (table instanceof HTMLTableElement && !table.closest("[data-chart]")) makeSortable(table);
  }
})();
