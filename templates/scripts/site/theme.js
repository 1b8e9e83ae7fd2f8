// The switch for light and dark. `base.html` applies the reader's choice before the page is painted.
{
  const KEY = "sourcedive.theme";
  const root = document.documentElement;
  const button = document.querySelector(".theme-switch");
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches);
  const showState = () => button?.setAttribute("aria-pressed", String(isDark()));

  /** The choice may have been made in another tab, or on the page that the reader comes back from. */
  const recall = () => {
    try {
      root.dataset.theme = localStorage.getItem(KEY) ?? "";
    } catch {
      // Without storage there is nothing to recall.
    }
    showState();
  };

  button?.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    showState();
    try {
      localStorage.setItem(KEY, root.dataset.theme);
    } catch {
      // Without storage the choice lasts for this page.
    }
  });
  systemIsDark.addEventListener("change", showState);
  addEventListener("storage", ({ key }) => key === KEY && recall());
  addEventListener("pageshow", ({ persisted }) => persisted && recall());
  recall();
}
