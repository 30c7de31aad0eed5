// Sets marks without reloading the page, and handles the folder's keyboard shortcuts.
"use strict";

async function mark(button) {
  const body = new FormData(button.form, button);
  const view = document.getElementById("unread") ? location.search : ""; // the count follows the folder's filters
  const response = await fetch(button.form.action + view, {
    method: "POST", body, headers: { Accept: "application/json" }, redirect: "error",
  }).catch(() => null);
  if (!response?.ok) return announce("That could not be saved. Reload the page and try again.");

  const isSet = body.get(button.name) === "1";
  button.value = isSet ? "0" : "1";
  if (button.name === "starred") button.setAttribute("aria-pressed", isSet);
  if (button.name === "read") {
    button.textContent = isSet ? "Mark unread" : "Mark read";
    button.closest(".paper").classList.toggle("unread", !isSet);
  }
  showUnread(await response.json());
}

function showUnread({ unread: number, has_unread: hasUnread }) {
  document.getElementById("read-all")?.toggleAttribute("hidden", !hasUnread);
  const count = document.getElementById("unread");
  if (!count) return;
  count.textContent = number.toLocaleString("en");
  count.hidden = !number;
  document.title = document.title.replace(/^(\(.*?\) )?/, number ? `(${count.textContent}) ` : "");
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-marks]") || ["hidden", "confirmed"].includes(event.submitter.name)) return;
  if (event.submitter.closest(".doubtful")) return; // a star takes the item out of this view
  event.preventDefault();
  mark(event.submitter);
});

for (const kind of ["click", "auxclick"]) {
  document.addEventListener(kind, (event) => {
    const button = event.target.closest("[data-opens]")?.closest(".unread")?.querySelector("[name=read]");
    if (button && event.button < 2) mark(button);
  });
}

// A filter chosen with a pointer applies at once. Keyboard users press the button, or each arrow key would reload.
for (const select of document.querySelectorAll(".filters select")) {
  let isPointed = false;
  select.addEventListener("pointerdown", () => (isPointed = true));
  select.addEventListener("keydown", () => (isPointed = false));
  select.addEventListener("change", () => isPointed && select.form.requestSubmit());
}

const PRESSED_BY = { o: "[data-opens]", m: "[name=read]", s: "[name=starred]", b: "[data-copy-from]" };

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const papers = [...document.querySelectorAll(".paper")];
  const current = document.activeElement.closest(".paper");
  const search = document.querySelector(".filters [name=q]");
  if (event.key === "j" || event.key === "k") {
    papers[current ? papers.indexOf(current) + (event.key === "j" ? 1 : -1) : 0]?.focus();
  } else if (event.key === "/" && search) {
    search.select();
  } else if (current && Object.hasOwn(PRESSED_BY, event.key)) {
    current.querySelector(PRESSED_BY[event.key])?.click();
  } else return;
  event.preventDefault();
});
