// The list of a page's languages closes as a menu does, and its links keep a calculator's inputs.
{
  const list = document.querySelector("[data-languages]");
  if (list instanceof HTMLDetailsElement) {
    for (const link of list.querySelectorAll("a")) {
      const keepQuery = () => Object.assign(link, { search: location.search, hash: location.hash });
      for (const event of ["click", "auxclick", "contextmenu"]) link.addEventListener(event, keepQuery);
    }
    document.addEventListener("click", ({ target }) => {
      if (target !== list.firstElementChild) list.open = false;
    });
    list.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      list.open = false;
      list.querySelector("summary")?.focus();
    });
  }
}
