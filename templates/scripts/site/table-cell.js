// A table's cell as plain text, for sorting and for a copy. Its `textContent` would make 103 of 10³, and 121 of a 12
// with a footnote.
(() => {
  "use strict";

  /** @param {string} text */
  const grouped = (text) => (/^[-−]?[\p{L}\d.]*$/u.test(text) ? text : `(${text})`);

  /**
   * @param {Node} node
   * @returns {string}
   */
  function plain(node) {
    if (node instanceof Text) return node.data.replace(/[ \t\n]+/g, " ").replace(/[\u2066\u2069]/g, "");
    if (!(node instanceof Element) || node.matches(".footnote-ref, annotation")) return "";
    const parts = [...node.childNodes].map(plain);
    const text = parts.join("");
    switch (node.localName) {
      case "sup":
        return `^${grouped(text)}`;
      case "sub":
        return `_${grouped(text)}`;
      case "msup":
        return parts.map(grouped).join("^");
      case "msub":
        return parts.map(grouped).join("_");
      case "mfrac":
        return `${/\d$/.test(node.previousSibling?.textContent ?? "") ? " " : ""}${parts.map(grouped).join("/")}`;
      case "msqrt":
        return `√${grouped(text)}`;
      default:
        return node.matches("br, p, div, li, pre, tr") ? `\n${text}\n` : text;
    }
  }

  window.sourcedive.cellText = (cell) =>
    plain(cell)
      .replace(/\s*\n\s*/g, "\n")
      .trim();
})();
