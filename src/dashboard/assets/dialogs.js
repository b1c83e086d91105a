import { refresh } from "./refresh.js";

const dialog = document.getElementById("dialog");
const LOADING = document.getElementById("dialog-loading").innerHTML;
const UNREACHABLE = document.getElementById("dialog-unreachable").innerHTML;

/** Answers that came while another dialog was open. Each is shown when that one closes. */
const waiting = [];

/** The server renders every dialog: a form, the same form with an error, or the outcome. */
async function post(address, body) {
  try {
    const response = await fetch(address, { method: "POST", body });
    if (response.headers.get("content-type")?.startsWith("text/html")) {
      return { form: parse(await response.text()), isAnswer: response.ok || response.status === 422 };
    }
  } catch {
    // Told as any other missing answer is.
  }
  return { form: parse(UNREACHABLE), isAnswer: false };
}

function parse(html) {
  return Object.assign(document.createElement("div"), { innerHTML: html }).firstElementChild;
}

function show(form) {
  dialog.replaceChildren(form);
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector("[autofocus]") ?? dialog.querySelector("[data-dismiss]")).focus();
}

export async function openDialog(button) {
  button.closest("[popover]")?.hidePopover();
  const loading = parse(LOADING);
  show(loading);
  const { form } = await post(button.dataset.dialog);
  if (loading.isConnected && dialog.open) show(form);
}

dialog.addEventListener("submit", async (event) => {
  event.preventDefault();
  const sent = event.target;
  if (sent.ariaBusy) return;
  setBusy(sent, true);
  const { form, isAnswer } = await post(sent.getAttribute("action"), new URLSearchParams(new FormData(sent)));
  await refresh();
  setBusy(sent, false);
  if (!isAnswer) {
    // The form stays, with what was typed into it.
    sent.querySelector(".notice.bad")?.remove();
    sent.querySelector("footer").before(...form.querySelectorAll(".notice"));
  }
  // Shown even if the dialog was dismissed meanwhile: a failure must not pass unseen.
  const next = isAnswer ? form : sent;
  if (dialog.open && !sent.isConnected) waiting.push(next);
  else show(next);
});

function setBusy(form, isBusy) {
  form.ariaBusy = isBusy ? "true" : null;
  for (const field of form.querySelectorAll("input, textarea")) field.readOnly = isBusy;
}

dialog.addEventListener("close", () => {
  if (!dialog.open && waiting.length > 0) show(waiting.shift());
});

dialog.addEventListener("click", ({ target }) => {
  if (target.closest("[data-dismiss]")) dialog.close();
});
