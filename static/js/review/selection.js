// Words that are selected in the text become a keyphrase.

import { add } from "./verdicts.js";

const MAX_WORDS = 8;
const WORD = /[\p{L}\p{N}\p{M}]/u;

const text = document.getElementById("text");
const citation = text.querySelector(".citation");
const elision = text.dataset.elisions && new RegExp(`^(?:${text.dataset.elisions})['’ʼ]`, "i");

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

text.addEventListener("mouseup", ({ button, detail: clicks }) => {
  const words = button === 0 && clicks < 3 ? selectedWords() : "";
  // To a browser's double click, "l'amphore" is one word.
  const label = clicks === 2 && elision ? words.replace(elision, "") : words;
  if (!label) return;
  getSelection().removeAllRanges();
  add({ label });
});
