import { keepingMenu } from "./menus.js";

const TIME_LIMIT_MS = 20_000;
const CHECK_MS = 500;

/** The browser and the page's scripts set these: an open section, a menu's place and a copy button's answer. */
const KEPT_ATTRIBUTES = ["open", "style", "data-outcome"];

let latestRequest = 0;
let latestRefresh;

/**
 * Refreshes whenever the server's data has changed. It asks rather than listens: a browser allows six connections to
 * a server, so a stream for each tab would hang the seventh.
 */
export async function followChanges() {
  let shown;
  while (document.querySelector("main[data-live]")) {
    const version = await fetchText("/version");
    if (version !== shown) await refresh();
    shown = version;
    await new Promise((resolve) => setTimeout(resolve, CHECK_MS));
  }
}

/** Brings the page up to date in place, so that scroll, focus and whatever is open stay as they are. */
export function refresh() {
  return latestRefresh = fetchAndMorph();
}

async function fetchAndMorph() {
  const main = document.querySelector("main[data-live]");
  if (!main) return;
  const request = ++latestRequest;
  const fresh = await fetchMain();
  if (request !== latestRequest) return latestRefresh;
  document.getElementById("stale").hidden = fresh !== null;
  if (!fresh) return;
  const focused = document.activeElement;
  // A page that is not found is not asked for again.
  main.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
  document.title = fresh.ownerDocument.title;
  keepingMenu(() =>
    globalThis.Idiomorph.morph(main, [...fresh.childNodes], {
      morphStyle: "innerHTML",
      ignoreActiveValue: focused.id === "search",
      callbacks: { beforeAttributeUpdated: (name) => !KEPT_ATTRIBUTES.includes(name) },
    })
  );
  // A row that moves to another place is taken out of the page for a moment.
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

/** An error page counts as an answer, since it says what is wrong. Null means that there was none. */
async function fetchMain() {
  return new DOMParser().parseFromString(await fetchText(location.href) ?? "", "text/html").querySelector("main");
}

async function fetchText(url) {
  try {
    return await (await fetch(url, { signal: AbortSignal.timeout(TIME_LIMIT_MS) })).text();
  } catch {
    return null;
  }
}
