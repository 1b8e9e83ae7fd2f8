// On a list of changes, lets the reader choose the two versions between which it runs.
// It needs scripts that come after it.
addEventListener("DOMContentLoaded", () => {
  "use strict";

  const shared = window.sourcedive;

  const folded = document.getElementById("page.changes");
  const unfold = () => location.hash === "#page.changes" && folded?.setAttribute("open", "");
  addEventListener("hashchange", unfold);
  unfold();

  const list = document.querySelector(".changes");
  const patches = [...(list?.querySelectorAll("section") ?? [])];
  const open = patches.filter((patch) => !patch.hidden && !patch.querySelector(".changes-step"));
  // A game of two versions leaves no choice, and nor does a later part of a long list.
  if (!list || open.length === patches.length) return;

  const olds = [...new Set(patches.map((patch) => patch.dataset.old))];
  /** @param {string} [label] The newest version is the only one that is never the older of two. */
  const age = (label) => (olds.includes(label) ? olds.indexOf(label) : olds.length);
  const from = shared.element("select", "", ...olds.map((label) => new Option(label, label)));
  const to = shared.element("select", "");

  /**
   * Shows the patch between two versions, with its steps folded below it. Without one, it shows that to the newest.
   * @param {string} older
   * @param {string | null} newer
   */
  function show(older, newer) {
    const offered = patches.filter((patch) => patch.dataset.old === older);
    const chosen = offered.find((patch) => patch.dataset.new === newer) ?? offered[0];
    to.replaceChildren(...offered.map((patch) => new Option(patch.dataset.new, patch.dataset.new)).reverse());
    [from.value, to.value] = [older, chosen.dataset.new ?? ""];
    const query = `?${new URLSearchParams({ old: older, new: chosen.dataset.new ?? "" })}`;
    const elsewhere = chosen.querySelector("h2 a");
    if (elsewhere instanceof HTMLAnchorElement) return location.replace(elsewhere.href + query);

    const original = patches[Number(chosen.dataset.sameAs)]?.querySelector("div");
    if (original) chosen.querySelector("div")?.replaceWith(original.cloneNode(true));
    for (const patch of patches) {
      const step = patch.querySelector(".changes-step");
      const isWithin = age(patch.dataset.old) >= age(older) && age(patch.dataset.new) <= age(chosen.dataset.new);
      patch.hidden = patch !== chosen && !(step && isWithin);
      step?.toggleAttribute("open", patch === chosen);
    }
    return query;
  }

  for (const select of [from, to]) {
    select.addEventListener("change", () => {
      const query = show(from.value, to.value);
      if (query && !folded) history.replaceState(null, "", query);
    });
  }
  // At the foot of a page, the address holds the inputs of its calculators.
  const query = new URLSearchParams(folded ? "" : location.search);
  const [older, newer] = [query.get("old") ?? "", query.get("new")];
  if (olds.includes(older)) show(older, newer);
  else show(open[0].dataset.old ?? "", open[0].dataset.new ?? null);
  const labels = [
    shared.element("label", "", shared.word("changes.from"), from),
    shared.element("label", "", shared.word("changes.to"), to),
  ];
  list.before(shared.element("p", "changes-range", ...labels));
});
