// Saves a chart as an SVG file that any program can open: a copy is laid out at a fixed width, and
// each path and line of text is written down where it lies, with its colours in place of classes.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  const WIDTH = 720;
  const PAINT = ["fill", "fill-opacity", "stroke", "opacity", "shape-rendering"];
  const STROKE = ["stroke-width", "stroke-dasharray", "stroke-dashoffset", "stroke-linecap", "stroke-linejoin"];
  const FONT = ["font-size", "font-weight", "text-anchor"];

  /** @param {number} number */
  const rounded = (number) => Math.round(number * 100) / 100;

  /**
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   * @param {string} [text]
   */
  function make(tag, attributes, text = "") {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    // XML cannot hold control characters.
    element.textContent = text.replace(/\p{Cc}/gu, " ");
    return element;
  }

  /**
   * Few programs read colours such as `oklab(…)`, so a canvas turns each into red, green and blue.
   * @param {string} color
   */
  function plainColor(color) {
    if (color === "none" || color.startsWith("rgb(")) return color;
    const context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
    context.fillStyle = color;
    context.fillRect(0, 0, 1, 1);
    return `rgb(${context.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;
  }

  /**
   * @param {Element} element
   * @param {string[]} names
   */
  function styles(element, names) {
    const style = getComputedStyle(element);
    const value = (/** @type {string} */ name) => style.getPropertyValue(name).replaceAll("px", "");
    return Object.fromEntries(
      names.map((name) => [name, /^(fill|stroke)$/.test(name) ? plainColor(value(name)) : value(name)]),
    );
  }

  /** @param {DOMMatrix} matrix */
  const transform = ({ a, b, c, d, e, f }) =>
    `matrix(${[a, b, c, d].map((n) => n.toPrecision(5))},${[e, f].map(rounded)})`;

  /**
   * A line that keeps its thickness while the plot stretches has its points moved instead.
   * @param {SVGPathElement} path
   * @param {DOMMatrix} matrix
   */
  function copyPath(path, matrix) {
    const look = styles(path, [...PAINT, ...STROKE]);
    const data = path.getAttribute("d") ?? "";
    if (path.matches(".stripes, .marker")) return make("path", { ...look, d: data, transform: transform(matrix) });
    const { a, d, e, f } = matrix;
    const moved = data.replace(/([Mlhv])(-?\d+)(?: (-?\d+))?/g, (_, command, first, second) => {
      if (command === "M") return `M${rounded(a * first + e)} ${rounded(d * second + f)}`;
      // Steps add up, so they keep more digits.
      const [x, y] = [a * first, d * (second ?? first)].map((length) => Number(length.toFixed(5)));
      return command + { l: `${x} ${y}`, h: x, v: y }[/** @type {"l" | "h" | "v"} */ (command)];
    });
    return make("path", { ...look, d: moved });
  }

  /**
   * @param {SVGTextElement} text
   * @param {DOMMatrix} matrix
   */
  function copyLabel(text, matrix) {
    const [x, y, dy] = [text.x, text.y, text.dy].map(({ baseVal }) => (baseVal.length ? baseVal.getItem(0).value : 0));
    const place = { x: rounded(x), y: rounded(y + dy), transform: transform(matrix) };
    return make("text", { ...place, ...styles(text, ["fill", ...FONT]) }, text.textContent ?? "");
  }

  /**
   * The title, a name in the legend or a note, in the lines that the browser broke it into.
   * @param {Text} node
   * @param {DOMRect} origin
   */
  function copyProse(node, origin) {
    /** @type {{box: DOMRect, left: number, text: string}[]} */
    const lines = [];
    const range = new Range();
    for (const { 0: letter, index } of node.data.matchAll(/./gsu)) {
      range.setStart(node, index);
      range.setEnd(node, index + letter.length);
      const box = [...range.getClientRects()].at(-1);
      if (box && letter.trim() && box.top >= (lines.at(-1)?.box.bottom ?? -Infinity) - box.height / 2)
        lines.push({ box, left: box.left, text: "" });
      const line = lines.at(-1);
      if (line) line.text += letter;
      // A line that runs from the right does not start at its left edge.
      if (line && box && letter.trim()) line.left = Math.min(line.left, box.left);
    }
    const parent = /** @type {Element} */ (node.parentElement);
    const look = { fill: plainColor(getComputedStyle(parent).color), ...styles(parent, FONT) };
    return lines.map(({ box, left, text }) => {
      const place = { x: rounded(left - origin.left), y: rounded(box.top - origin.top + 0.8 * box.height) };
      return make("text", { ...place, ...look }, parent.matches(":dir(rtl)") ? `\u2068${text.trim()}\u2069` : text);
    });
  }

  /**
   * @param {HTMLElement} copy
   * @param {string} title
   */
  function flatten(copy, title) {
    const origin = copy.getBoundingClientRect();
    const [width, height] = [origin.width, origin.height].map(Math.ceil);
    const file = make("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...styles(copy, ["font-family"]) });
    file.append(
      make("title", {}, title),
      make("rect", { width, height, fill: plainColor(getComputedStyle(copy).backgroundColor) }),
    );
    for (const element of copy.querySelectorAll("path, text:not(.narrow), figcaption, li, .chart-note")) {
      const matrix = element instanceof SVGGraphicsElement && element.getScreenCTM();
      const placed =
        matrix &&
        new DOMMatrix([matrix.a, matrix.b, matrix.c, matrix.d, matrix.e - origin.left, matrix.f - origin.top]);
      if (placed && element instanceof SVGPathElement) file.append(copyPath(element, placed));
      else if (placed && element instanceof SVGTextElement) file.append(copyLabel(element, placed));
      else for (const node of element.childNodes) if (node instanceof Text) file.append(...copyProse(node, origin));
    }
    return new XMLSerializer().serializeToString(file);
  }

  shared.saveChart = (chart) => {
    const copy = /** @type {HTMLElement} */ (chart.cloneNode(true));
    // A calculator's chart has no title of its own, so it takes the result's or the calculator's.
    const heading = ["figcaption", "dt", "legend"]
      .map((tag, n) => [chart, chart.closest("[data-answer]"), chart.closest(".calculator")][n]?.querySelector(tag))
      .find((element) => element && !element.matches(".visually-hidden"));
    const title = heading?.textContent?.trim() || document.title;
    for (const unwanted of copy.querySelectorAll("figcaption, .chart-foot, .chart-area")) unwanted.remove();
    copy.prepend(shared.element("figcaption", "", title));
    copy.style.cssText = `position: fixed; top: 0; left: 0; width: ${WIDTH}px; margin: 0; padding: 16px; visibility: hidden`;
    document.body.append(copy);
    const file = new Blob([flatten(copy, title)], { type: "image/svg+xml" });
    copy.remove();

    const link = document.createElement("a");
    link.href = URL.createObjectURL(file);
    link.download = `${
      title
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join("-")
        .slice(0, 60) || "chart"
    }.svg`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };
})();
