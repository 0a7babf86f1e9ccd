// Words that are selected in the text become a keyphrase.

import { add } from "./verdicts.js";

const MAX_WORDS = 8;
const THIRD_CLICK_MS = 400;
const WORD = /[\p{L}\p{N}\p{M}]/u;

const text = document.getElementById("text");
const citation = text.querySelector(".citation");
const elision = text.dataset.elisions && new RegExp(`^(?:${text.dataset.elisions})['’ʼ]`, "i");
// Selected words that are about to be added, unless their double click turns into a triple one.
let waiting = null;

/** Return the selection, widened to whole words and without the punctuation around it. */
function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed || !text.contains(selection.getRangeAt(0).commonAncestorContainer)) return "";
  const range = selection.getRangeAt(0);
  // An author's name or a link is selected to be copied.
  if (citation && range.intersectsNode(citation)) return "";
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
  return words.length <= MAX_WORDS ? words.join(" ") : "";
}

function dropWaiting() {
  clearTimeout(waiting?.timer);
  waiting = null;
}

function addWaiting() {
  if (!waiting) return;
  getSelection().removeAllRanges();
  add({ label: waiting.label });
  dropWaiting();
}

text.addEventListener("mouseup", ({ button, detail: clicks }) => {
  const words = button === 0 && clicks < 3 ? selectedWords() : "";
  // To a browser's double click, "l'amphore" is one word.
  const label = clicks === 2 && elision ? words.replace(elision, "") : words;
  if (!label) return;
  waiting = { label, timer: setTimeout(addWaiting, clicks === 2 ? THIRD_CLICK_MS : 0) };
});

// A triple click selects a paragraph, to copy it. Any other action comes after the words.
addEventListener("mousedown", ({ detail: clicks }) => (clicks === 3 ? dropWaiting() : addWaiting()), true);
addEventListener("keydown", addWaiting, true);
