// Sorts a table by the column whose heading is pressed: up, down, then as written. Blanks come last both ways.
(() => {
  const shared = window.sourcedive;

  const collator = new Intl.Collator(undefined, { numeric: true });

  /**
   * Reads `1/512`, `1 in 200` and `5%` as `parse` does.
   * @param {string} text
   * @returns {number} not finite for any other text but a plain number
   */
  function figure(text) {
    const [, above, below] = /^(-?[\d.]+) *(?:[/⁄]|in) *([\d.]+)$/i.exec(text) ?? [];
    if (below) return Number(above) / Number(below);
    return text.endsWith("%") ? Number(text.slice(0, -1) || NaN) / 100 : Number(text || NaN);
  }

  /**
   * The numbers that a cell sorts by: its exact value, its figure, or those that its text starts with.
   * @param {HTMLTableCellElement} cell
   * @param {string} shown
   * @returns {number[]} empty for a cell of words
   */
  function numbers(cell, shown) {
    const text = shown.replaceAll("−", "-").replace(/(\d)[,'’\s](?=\d{3}\b)/g, "$1");
    const value = [cell.dataset.value ?? cell.querySelector("data")?.value ?? "", text].map(figure).find(Number.isFinite);
    if (value !== undefined) return [value];
    if (!/^[-+]?\.?\d/.test(text)) return [];
    // The sign in `10–20%` is that of both ends.
    const scale = text.includes("%") ? 100 : 1;
    return (text.match(/(?<!\d)-?\d*\.?\d+(?:e-?\d+)?/g) ?? []).map((digits) => Number(digits) / scale);
  }

  /**
   * A computed cell has its plain text with it where that differs. An author's table has the language's numbers.
   * @param {HTMLTableCellElement} cell
   */
  function plainText(cell) {
    if (cell.closest("table.results")) return cell.dataset.plain ?? shared.cellText(cell);
    return shared.cellText(cell).replace(/\d[\d.,]*\d(\s%)?/g, shared.readNumber);
  }

  /** @typedef {{row: HTMLTableRowElement, numbers: number[], text: string}} SortKey */

  /** @param {SortKey} key */
  const isBlank = ({ text }) => /^[-–—]?$/.test(text);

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
      if ("unsortable" in heading.dataset) return;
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
          const text = plainText(cell);
          return { row, numbers: numbers(cell, text), text };
        });
        if (before !== "descending") {
          heading.setAttribute("aria-sort", before ? "descending" : "ascending");
          entries.sort((a, b) => Number(isBlank(a)) - Number(isBlank(b)) || (before ? compare(b, a) : compare(a, b)));
        }
        for (const { row } of entries) body.append(row);
      });
    });
  }

  for (const table of document.querySelectorAll(".scroll > table")) {
    if (table instanceof HTMLTableElement && !table.closest("[data-chart]")) makeSortable(table);
  }
})();
