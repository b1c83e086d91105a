// A menu opens before `toggle` fires, so it is placed in the frame in between.
addEventListener("beforetoggle", ({ target, newState }) => {
  if (target.popover && newState === "open") requestAnimationFrame(() => placeMenu(target));
}, { capture: true });
for (const change of ["scroll", "resize"]) {
  addEventListener(change, () => document.querySelectorAll(":popover-open").forEach(placeMenu), { passive: true });
}

/** Keeps an open menu open, and beside its button, while `change` moves or redraws its row. */
export function keepingMenu(change) {
  const id = document.querySelector(":popover-open")?.id;
  change();
  const menu = id && document.getElementById(id);
  if (!menu) return;
  menu.togglePopover(true);
  placeMenu(menu);
}

function placeMenu(menu) {
  const button = document.querySelector(`[popovertarget="${menu.id}"]`)?.getBoundingClientRect();
  if (!button) return;
  const fitsBelow = button.bottom + menu.offsetHeight < innerHeight;
  const top = fitsBelow ? button.bottom + 4 : button.top - menu.offsetHeight - 4;
  menu.style.top = `${Math.max(8, Math.min(top, innerHeight - menu.offsetHeight - 8))}px`;
  menu.style.left = `${Math.max(8, button.right - menu.offsetWidth)}px`;
}
