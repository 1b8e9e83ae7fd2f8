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
  if (!list || folded || patches.length < 2) return;

  const query = new URLSearchParams(location.search);
  const [from, to] = ["old", "new"].map((side) => {
    const select = shared.element("select", "", ...patches.map((patch) => new Option(patch.dataset[side])));
    const named = patches.findIndex((patch) => patch.dataset[side] === query.get(side));
    select.selectedIndex = named >= 0 ? named : side === "old" ? 0 : patches.length - 1;
    return select;
  });

  /** @param {HTMLSelectElement} chosen The other gives way to it. */
  function show(chosen) {
    if (from.selectedIndex > to.selectedIndex) from.selectedIndex = to.selectedIndex = chosen.selectedIndex;
    for (const [nth, patch] of patches.entries()) patch.hidden = nth < from.selectedIndex || nth > to.selectedIndex;
  }

  for (const select of [from, to]) {
    select.addEventListener("change", () => {
      show(select);
      history.replaceState(null, "", `?${new URLSearchParams({ old: from.value, new: to.value })}`);
    });
  }
  show(from);
  const labels = [
    shared.element("label", "", shared.word("changes.from"), from),
    shared.element("label", "", shared.word("changes.to"), to),
  ];
  list.before(shared.element("p", "changes-range", ...labels));
});
