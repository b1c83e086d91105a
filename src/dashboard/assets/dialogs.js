import { refresh } from "./refresh.js";

const dialog = document.getElementById("dialog");
const LOADING = document.getElementById("dialog-loading").innerHTML;
const UNREACHABLE = document.getElementById("dialog-unreachable").innerHTML;

/** Grows with each opening, so that a slow answer never lands in another dialog. */
let opening = 0;

/** The server renders every dialog: a form, the same form with an error, or the outcome. */
async function post(address, body) {
  try {
    const response = await fetch(address, { method: "POST", body });
    return response.headers.get("content-type")?.startsWith("text/html") ? await response.text() : UNREACHABLE;
  } catch {
    return UNREACHABLE;
  }
}

function show(html) {
  dialog.innerHTML = html;
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector("[autofocus]") ?? dialog.querySelector("[data-dismiss]")).focus();
}

export async function openDialog(button) {
  const current = ++opening;
  button.closest("[popover]")?.hidePopover();
  show(LOADING);
  const html = await post(button.dataset.dialog);
  if (current === opening && dialog.open) show(html);
}

dialog.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (dialog.ariaBusy) return;
  dialog.ariaBusy = "true";
  const html = await post(event.target.getAttribute("action"), new URLSearchParams(new FormData(event.target)));
  await refresh();
  dialog.ariaBusy = null;
  // Shown even if the dialog was dismissed meanwhile: a failure must not pass unseen.
  opening++;
  show(html);
});

dialog.addEventListener("click", ({ target }) => {
  if (target.closest("[data-dismiss]")) dialog.close();
});
