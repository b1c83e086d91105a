import { openDialog } from "./dialogs.js";
import "./filter.js";
import { followChanges, refresh } from "./refresh.js";

const REFRESH_MS = 30_000;
const FEEDBACK_MS = 2000;

addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.dialog) openDialog(button);
  else if (button?.dataset.copy) copy(button);
});

// A hidden tab refreshes too, since its title counts the tasks that need the user.
followChanges();
// Ages and overdue jobs change with the time alone.
setInterval(refresh, REFRESH_MS);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
setInterval(countDown, 1000);

function countDown() {
  for (const element of document.querySelectorAll("time[data-countdown]")) {
    const seconds = Math.ceil((Date.parse(element.dateTime) - Date.now()) / 1000);
    if (seconds <= 0) element.textContent = "now";
    else if (seconds < 3600) element.textContent = `in ${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  }
}

async function copy(button) {
  const copied = await writeToClipboard(button.dataset.copy);
  button.dataset.outcome = copied ? "copied" : "failed";
  document.getElementById("announcer").textContent = copied ? "Copied" : "The browser refused to copy";
  setTimeout(() => delete button.dataset.outcome, FEEDBACK_MS);
}

async function writeToClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP to a trusted host there is no clipboard API.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    removeEventListener("copy", fill);
    return copied;
  }
}
