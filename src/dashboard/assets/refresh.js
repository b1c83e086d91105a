const TIME_LIMIT_MS = 20_000;

let latestRequest = 0;

/** Brings the page up to date in place, so that scroll, focus and whatever is open stay as they are. */
export async function refresh() {
  const main = document.querySelector("main[data-live]");
  if (!main) return;
  const request = ++latestRequest;
  const fresh = await fetchMain();
  if (request !== latestRequest) return;
  document.getElementById("stale").hidden = fresh !== null;
  if (!fresh) return;
  const focused = document.activeElement;
  // The page of a task that has been closed is not asked for again.
  main.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
  document.title = fresh.ownerDocument.title;
  globalThis.Idiomorph.morph(main, [...fresh.childNodes], {
    morphStyle: "innerHTML",
    callbacks: { beforeAttributeUpdated: (name) => name !== "open" },
  });
  // A row that moves to another place is taken out of the page for a moment.
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

/** An error page counts as an answer, since it says what is wrong. Null means that there was none. */
async function fetchMain() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    return new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  } catch {
    return null;
  }
}
