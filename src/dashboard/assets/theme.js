// A blocking script, so that the chosen theme is in place before the first paint.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";

addEventListener("click", ({ target }) => {
  const choice = target.closest("[data-set-theme]");
  if (!choice) return;
  localStorage.setItem("theme", document.documentElement.dataset.theme = choice.dataset.setTheme);
  choice.closest("[popover]").hidePopover();
  dispatchEvent(new Event("themechange"));
});
