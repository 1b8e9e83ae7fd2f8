// Words and numbers in the page's language, as `crates/engine/src/words/` gives them to the build.
(() => {
  "use strict";

  const shared = window.sourcedive;
  const texts = new Map(shared.wordList);
  const FROM_THE_RIGHT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

  shared.word = (key, values = {}) => {
    const pattern = (String(values.count) === "1" && texts.get(`${key}.one`)) || (texts.get(key) ?? key);
    return pattern.replace(/\{(\w+)\}/g, (_, name) => {
      const value = String(values[name] ?? "");
      // Among letters that run from the right, a range or a signed number would turn around.
      const isAtRisk = FROM_THE_RIGHT.test(pattern) && /\d/.test(value) && /\D/.test(value) && !FROM_THE_RIGHT.test(value);
      return isAtRisk ? `\u2066${value}\u2069` : value;
    });
  };

  const [decimal, thousands] = [shared.word("number.decimal_mark"), shared.word("number.thousands_mark")];

  shared.number = (plain) => {
    const number = plain.replace(/%$/, "").replace(/[.,]/g, (mark) => (mark === "." ? decimal : thousands));
    return plain.endsWith("%") ? shared.word("number.percent", { number }) : number;
  };

  shared.readNumber = (typed) => {
    // Phones type full-width signs, and Arabic or Persian digits.
    const text = typed
      .normalize("NFKC")
      .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
      .replace(/[\u066a\u066b\u066c]/g, (sign) => "%.,"[sign.charCodeAt(0) - 0x66a]);
    if (decimal !== ",") return text.replace(decimal, ".");
    // A point parts the thousands only before groups of three digits, so `1.5` is still one and a half.
    const [, sign, whole, fraction, rest] = /^\s*([-+−]?)([1-9]\d{0,2}(?:[. ']\d{3})+|\d*)(?:,(\d*))?\s*(%?)\s*$/.exec(text) ?? [];
    if (!whole && !fraction) return text;
    return `${sign}${whole.replace(/\D/g, "") || "0"}${fraction ? `.${fraction}` : ""}${rest}`;
  };
})();
