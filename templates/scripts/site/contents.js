// Opens the table of contents where it has a column to itself, and marks the section being read.
{
  const contents = document.querySelector("[data-toc]");
  if (contents instanceof HTMLDetailsElement) {
    const wide = matchMedia("(min-width: 78rem)");
    contents.open = wide.matches;
    wide.addEventListener("change", () => (contents.open = wide.matches));

    // Elsewhere it drops over the text, so it closes as a menu does.
    document.addEventListener("click", ({ target }) => {
      if (!wide.matches && target !== contents.firstElementChild) contents.open = false;
    });
    contents.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape" || wide.matches) return;
      contents.open = false;
      contents.querySelector("summary")?.focus();
    });

    const sections = [...contents.querySelectorAll("a")].map((link) => ({
      link,
      heading: document.getElementById(decodeURIComponent(link.hash.slice(1))),
    }));
    const mark = () => {
      if (!contents.open) return;
      const passed = sections.filter(({ heading }) => heading && heading.getBoundingClientRect().top < innerHeight / 4);
      for (const { link } of sections) link.ariaCurrent = link === passed.at(-1)?.link ? "location" : null;
    };
    addEventListener("scroll", mark, { passive: true });
  }
}
