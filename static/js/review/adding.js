// The box for adding a keyphrase: a combobox that also takes a phrase to reword.

import { returnToList } from "./focus.js";
import { add } from "./verdicts.js";

export const input = document.getElementById("add");
const popup = document.getElementById("popup");
const rewordingBadge = document.getElementById("rewording");
// The row of the suggestion that is being reworded.
let rewording = null;

const offers = () => document.getElementById("offers");
const options = () => [...popup.querySelectorAll("[role=option][data-label]")];
const selected = () => popup.querySelector("[aria-selected=true]");
const isFresh = () => !popup.hidden && offers()?.dataset.typed === input.value;

function show(open) {
  popup.hidden = !open;
  input.setAttribute("aria-expanded", open);
  if (!open) select(null);
}

function select(option) {
  for (const other of options()) other.setAttribute("aria-selected", other === option);
  if (option) input.setAttribute("aria-activedescendant", option.id);
  else input.removeAttribute("aria-activedescendant");
}

function setRewording(row) {
  rewording = row;
  rewordingBadge.hidden = !row;
  rewordingBadge.lastElementChild.textContent = row?.dataset.label ?? "";
}

export function clear() {
  input.value = "";
  input.setCustomValidity("");
  setRewording(null);
  show(false);
}

/** The keyboard stays in the box, for the next keyphrase. After a rewording it goes back to its row. */
function accept({ label, keyphrase, asTyped }) {
  const row = rewording;
  add({ label, keyphrase, asTyped, replaces: row?.dataset.keys });
  clear();
  if (row) returnToList();
}

export function reword(row) {
  if (!confirmEmpty()) return;
  setRewording(row);
  input.value = row.dataset.label;
  input.focus();
  htmx.trigger(input, "complete");
}

/** Say whether the box is empty. If not, ask the indexer to settle it, so that it is not lost. */
export function confirmEmpty() {
  input.setCustomValidity(input.value.trim() ? input.dataset.unsent : "");
  return input.reportValidity();
}

/** Offer the other candidates of the reworded phrase's topic. */
function offerAlternatives() {
  const buttons = document.querySelectorAll(`#why [data-replaces="${rewording?.dataset.keys}"]`);
  for (const [place, { dataset }] of buttons.entries()) {
    const option = Object.assign(document.createElement("li"), { id: `other-${place}`, textContent: dataset.add });
    option.setAttribute("role", "option");
    option.dataset.label = dataset.add;
    offers().append(option);
  }
}

popup.addEventListener("htmx:afterSwap", () => {
  if (offers().dataset.typed !== input.value || !input.value.trim()) return show(false);
  offerAlternatives();
  show(document.activeElement === input);
  select(popup.querySelector("[data-likely]") ?? document.getElementById("offer-new"));
});

input.addEventListener("input", () => {
  input.setCustomValidity("");
  if (input.value.trim()) select(null);
  else show(false);
});

input.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || event.ctrlKey || event.metaKey || !input.value.trim()) return;
  if (step) {
    event.preventDefault();
    if (!isFresh()) return htmx.trigger(input, "complete");
    const place = selected() ? options().indexOf(selected()) + step : Math.min(step, 0);
    select(options().at(place % options().length));
  } else if (event.key === "Enter") {
    event.preventDefault();
    event.stopPropagation();
    // Only an offer that is highlighted is taken. The server asks about words that it finds ambiguous.
    if (event.shiftKey) accept({ label: input.value, asTyped: true });
    else accept(selected()?.dataset ?? { label: input.value });
  }
});

input.addEventListener("blur", () => (input.value.trim() ? show(false) : clear()));

popup.addEventListener("mousedown", (event) => {
  event.preventDefault();
  const option = event.target.closest("[data-label]");
  if (option) accept(option.dataset);
});
