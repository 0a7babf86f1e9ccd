// The box for adding a keyphrase: a combobox that also takes a selection or a phrase to reword.

import { returnToList } from "./focus.js";
import { add } from "./verdicts.js";

const MAX_SELECTED_WORDS = 8;
const WORD = /[\p{L}\p{N}\p{M}]/u;

export const input = document.getElementById("add");
const popup = document.getElementById("popup");
const text = document.getElementById("text");
// The suggestion being reworded, and the other candidates of its topic.
let rewording = null;
// What to do once the offers for the current words have arrived.
let whenOffered = null;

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

export function clear() {
  input.value = "";
  input.setCustomValidity("");
  rewording = whenOffered = null;
  show(false);
}

function accept({ label, keyphrase }) {
  add({ label, keyphrase, replaces: rewording?.key });
  clear();
  returnToList();
}

/** Add the words if they can mean only one thing. Otherwise the indexer picks from the offers. */
function submit() {
  whenOffered = () => "certain" in offers().dataset && accept(selected().dataset);
  htmx.trigger(input, "complete");
}

export function reword(row) {
  const { keys, label } = row.dataset;
  const buttons = document.querySelectorAll(`[data-replaces="${keys}"]`);
  clear();
  rewording = { key: keys, alternatives: [...buttons].map((button) => button.dataset.add) };
  input.value = label;
  input.focus();
  htmx.trigger(input, "complete");
}

/** Say whether the box is empty. If not, ask the indexer to settle it, so that it is not lost. */
export function confirmEmpty() {
  input.setCustomValidity(input.value.trim() ? input.dataset.unsent : "");
  return input.reportValidity();
}

function offerAlternatives() {
  for (const [place, label] of (rewording?.alternatives ?? []).entries()) {
    const option = Object.assign(document.createElement("li"), { id: `other-${place}`, textContent: label });
    option.setAttribute("role", "option");
    option.dataset.label = label;
    offers().append(option);
  }
}

/** Return the selection, widened to whole words and without the punctuation around it. */
function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed || !text.contains(selection.getRangeAt(0).commonAncestorContainer)) return "";
  const range = selection.getRangeAt(0);
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const whole = text.textContent;
  let start = before.toString().length;
  let end = start + range.toString().length;
  while (start < end && /[\s,;:.«“]/.test(whole[start])) start++;
  while (end > start && /[\s,;:.!?»”]/.test(whole[end - 1])) end--;
  if (start === end) return "";
  while (WORD.test(whole[start]) && WORD.test(whole[start - 1] ?? "")) start--;
  while (WORD.test(whole[end - 1]) && WORD.test(whole[end] ?? "")) end++;
  const words = whole.slice(start, end).split(/\s+/);
  return words.length <= MAX_SELECTED_WORDS ? words.join(" ") : "";
}

text.addEventListener("mouseup", ({ button }) => {
  const words = button === 0 && selectedWords();
  if (!words) return;
  clear();
  input.value = words;
  input.focus();
  submit();
});

popup.addEventListener("htmx:afterSwap", () => {
  if (offers().dataset.typed !== input.value || !input.value.trim()) return;
  offerAlternatives();
  show(document.activeElement === input);
  select("likely" in offers().dataset ? options()[0] : document.getElementById("offer-new"));
  const action = whenOffered;
  whenOffered = null;
  action?.();
});

// Without offers, the words are sent as typed. The outbox then shows the failure and keeps them.
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  input.addEventListener(name, () => whenOffered && accept({ label: input.value }));
}

input.addEventListener("input", () => {
  input.setCustomValidity("");
  whenOffered = null;
  if (!input.value.trim()) show(false);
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
    if (event.shiftKey) accept({ label: input.value });
    else if (!isFresh()) submit();
    else if (selected()) accept(selected().dataset);
    else select(options()[0]);
  }
});

input.addEventListener("blur", () => show(false));

popup.addEventListener("mousedown", (event) => {
  event.preventDefault();
  const option = event.target.closest("[data-label]");
  if (option) accept(option.dataset);
});
