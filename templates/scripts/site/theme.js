// The switch for light and dark. `base.html` applies the reader's choice before the page is painted.
{
  const shared = window.sourcedive;
  const KEY = "sourcedive.theme";
  const root = document.documentElement;
  const button = document.querySelector(".theme-switch");
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches);
  const showState = () => button?.setAttribute("aria-pressed", String(isDark()));

  /** The choice may have been made in another tab, or on the page that the reader comes back from. */
  const recall = () => {
    root.dataset.theme = shared.stored(KEY) ?? root.dataset.theme ?? "";
    showState();
  };

  button?.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    showState();
    shared.store(KEY, root.dataset.theme);
  });
  systemIsDark.addEventListener("change", showState);
  addEventListener("storage", ({ key }) => key === KEY && recall());
  addEventListener("pageshow", ({ persisted }) => persisted && recall());
  recall();
}
