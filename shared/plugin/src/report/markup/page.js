"use strict";
// What every page does: links, the address, keys, copying and printing.
const byId = (id) => document.getElementById(id);
const every = (selector, parent = document) => [...parent.querySelectorAll(selector)];

/** A widget adds itself here, with `restore` to draw what the address says, and `reveal` to scroll to it. */
const widgets = [];

// The address is `#PLACE&NAME=VALUE&…`. The place is the id of an element.
function readAddress(fragment = location.hash) {
  const words = fragment.slice(1).split("&");
  const place = words[0].includes("=") ? "" : words.shift();
  return { place, fields: new URLSearchParams(words.join("&")) };
}

/** The fragment with these fields changed. A null removes one. */
function addressWith(changes, place = readAddress().place) {
  const { fields } = readAddress();
  Object.entries(changes).forEach(([name, value]) => (value === null ? fields.delete(name) : fields.set(name, value)));
  const fragment = [place, String(fields).replace(/%3A|%2F|%2C/g, decodeURIComponent)].filter(Boolean).join("&");
  return fragment && `#${fragment}`;
}

function keepInAddress(changes, place) {
  try {
    history.replaceState(null, "", location.href.split("#")[0] + addressWith(changes, place));
  } catch {
    // A page that is embedded in another has no URL of its own to change.
  }
}

const folds = every("details[id]");

function showAddress() {
  const { place, fields } = readAddress();
  const [target, open] = [byId(place), fields.get("open")?.split(",") ?? []];
  folds.forEach((fold) => (fold.open = open.includes(fold.id) || fold.contains(target)));
  widgets.forEach((widget) => widget.restore());
  if (target) {
    const stop = target.querySelector(":scope > summary") ?? Object.assign(target, { tabIndex: -1 });
    stop.focus({ preventScroll: true });
    target.scrollIntoView();
  }
  widgets.forEach((widget) => widget.reveal());
}

/** A link changes the place, and keeps the rest of the view. */
function follow(fragment) {
  const { place, fields } = readAddress(fragment);
  history.pushState(null, "", addressWith(Object.fromEntries(fields), place));
  showAddress();
}

function keepFolds() {
  const { place } = readAddress();
  const open = folds.filter((fold) => fold.open).map((fold) => fold.id);
  const isPlaceClosed = folds.some((fold) => !fold.open && fold.contains(byId(place)));
  keepInAddress({ open: open.join(",") || null }, isPlaceClosed ? "" : place);
}

async function copy(command, button) {
  getSelection().selectAllChildren(command);
  // A page from a plain HTTP server has no `clipboard`.
  const isCopied = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(command.textContent))
    .then(() => true, () => document.execCommand("copy"));
  button.textContent = isCopied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

/** A part's first letter leads to it, and a digit to that card. */
function placeOfKey(key) {
  const link = every("#contents a").find((link) => link.textContent[0].toLowerCase() === key);
  const card = /^[1-9]$/.test(key) ? every(".card")[key - 1] : null;
  return link?.hash ?? (card && `#${card.id}`);
}

for (const box of every(".command")) {
  const button = box.appendChild(Object.assign(document.createElement("button"), { textContent: "Copy" }));
  button.onclick = () => copy(box.firstChild, button);
}
folds.forEach((fold) => (fold.ontoggle = keepFolds));
addEventListener("hashchange", showAddress);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link.hash);
});
addEventListener("keydown", (event) => {
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input[type=search]");
  const place = !isTaken && placeOfKey(event.key);
  if (place) follow(place);
});

// A print has all that is folded.
let closedFolds = [];
addEventListener("beforeprint", () => (closedFolds = every("details:not([open])")).forEach((fold) => (fold.open = true)));
addEventListener("afterprint", () => closedFolds.forEach((fold) => (fold.open = false)));

