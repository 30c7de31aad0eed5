// Behaviours that a page turns on with data attributes. Every page also works without this script.
"use strict";

function announce(text) {
  const announcer = document.getElementById("announcer");
  announcer.textContent = text;
  clearTimeout(announce.timer);
  announce.timer = setTimeout(() => (announcer.textContent = ""), 2500);
}

// <form data-confirm="Really?">
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// <button data-copy="text" hidden>, or <a data-copy-from href="…"> for the text at that address
async function copy(element) {
  let text = element.dataset.copy;
  if (text === undefined) {
    const response = await fetch(element.href, { redirect: "error" });
    if (!response.ok) throw new Error(response.statusText);
    text = await response.text();
  }
  await navigator.clipboard.writeText(text);
  announce("Copied to the clipboard.");
}
if (navigator.clipboard) document.querySelectorAll("[data-copy]").forEach((button) => (button.hidden = false));

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.querySelector("summary").contains(event.target)) menu.open = false;
  }
  const element = event.target.closest("[data-copy], [data-copy-from]");
  if (!element || !navigator.clipboard || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  copy(element).catch(() => (element.href ? location.assign(element.href) : announce("Copying was refused.")));
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (event.key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

// <div id="…" data-poll> is refreshed from a new copy of the page. If that copy lacks it, the page is reloaded.
async function poll(region) {
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(region.id);
    if (!fresh?.hasAttribute("data-poll")) return location.reload();
    if (fresh.innerHTML !== region.innerHTML) region.replaceChildren(...fresh.childNodes);
  } else if (response?.status === 404) return location.reload();
  setTimeout(poll, 1000, region);
}
document.querySelectorAll("[data-poll]").forEach((region) => setTimeout(poll, 500, region));
