import { refresh } from "./refresh.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1 };

const titles = () => [...document.querySelectorAll("main a.title")];

addEventListener("input", ({ target: { form } }) => {
  if (form?.id !== "filter") return;
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", query.size > 0 ? `?${query}` : location.pathname);
  refresh();
});

addEventListener("keydown", async (event) => {
  const { key, target } = event;
  const search = document.getElementById("search");
  if (!search || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.closest("dialog")) {
    return;
  }
  if (key === "/" && target !== search) {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (target === search && (key === "Enter" || key === "ArrowDown")) {
    event.preventDefault();
    // The list may still be that of the keys before.
    await refresh();
    if (key === "Enter") titles()[0]?.click();
    else titles()[0]?.focus();
  } else if (key in STEPS && titles().includes(target)) {
    event.preventDefault();
    const next = titles().indexOf(target) + STEPS[key];
    (next < 0 ? search : titles()[next])?.focus();
  }
});
