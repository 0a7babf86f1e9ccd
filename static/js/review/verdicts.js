// Shows each verdict wherever its keyphrase appears. What is shown is always the server's draft,
// with the outbox's verdicts applied to it in turn.

import { send, unsaved } from "./outbox.js";

const blankChip = document.getElementById("unsaved").content.firstElementChild;
let verdicts = new Map();

export const verdictOf = (key) => verdicts.get(key) ?? "";

const keysOf = (element) => element.dataset.keys.split(" ");
const overlap = (one, other) => one.keys.some((key) => other.keys.includes(key));

/** Give a verdict on the suggestion, vertex or chip that `element` stands for. */
export function give(element, verdict) {
  const { label, keyphrase, replaces = "" } = element.dataset;
  send({ keys: keysOf(element), values: { label, keyphrase, replaces, verdict } });
}

export function toggle(element, verdict) {
  give(element, verdictOf(keysOf(element)[0]) === verdict ? "" : verdict);
}

/**
 * Accept a keyphrase or some words, perhaps in place of the suggestion that it `replaces`.
 * The server looks the words up, unless they are wanted `asTyped`.
 */
export function add({ label, keyphrase = "", replaces = "", asTyped }) {
  const keys = [keyphrase ? `k${keyphrase}` : keyOfWords(label), replaces].filter(Boolean);
  send({ keys, values: { label, keyphrase, replaces, verdict: "accepted", as_typed: asTyped !== undefined } });
}

/** Return the key of what the page shows under that label. Other words get one until they are saved. */
function keyOfWords(label) {
  const words = label.trim().toLowerCase();
  const shown = [...document.querySelectorAll("[data-keys][data-label]")];
  const same = shown.find((element) => element.dataset.label.toLowerCase() === words);
  return same ? keysOf(same)[0] : `w${encodeURIComponent(words)}`;
}

function unsavedChip({ keys, values: { label, keyphrase, replaces } }) {
  const chip = blankChip.cloneNode(true);
  const button = chip.querySelector("button");
  Object.assign(chip.dataset, { keys: keys.join(" "), label, keyphrase, replaces });
  chip.querySelector(".label").textContent = label;
  button.ariaLabel = `${button.title} ${label}`;
  return chip;
}

function paintTray(standing) {
  const tray = document.getElementById("chosen");
  const added = standing.filter((each) => unsaved.includes(each) && each.values.verdict === "accepted");
  for (const chip of tray.querySelectorAll(".unsaved")) chip.remove();
  for (const chip of tray.querySelectorAll(".chip")) chip.hidden = unsaved.some((each) => overlap(each, { keys: keysOf(chip) }));
  tray.append(...added.map(unsavedChip));
}

export function paint() {
  const saved = [...document.querySelectorAll("#verdicts data")].map((data) => ({ keys: data.value.split(" "), values: { verdict: data.textContent } }));
  const standing = unsaved.reduce((all, later) => [...all.filter((each) => !overlap(each, later)), later], saved);
  verdicts = new Map(standing.flatMap(({ keys, values }) => keys.map((key) => [key, values.verdict])));
  paintTray(standing);
  for (const element of document.querySelectorAll("[data-keys]")) {
    const given = keysOf(element).map(verdictOf);
    const verdict = given.includes("accepted") ? "accepted" : given[0];
    element.dataset.verdict = verdict;
    for (const button of element.querySelectorAll("[data-give]")) {
      button.setAttribute("aria-pressed", button.dataset.give === verdict);
    }
  }
  document.dispatchEvent(new Event("keyco:verdicts"));
}

document.addEventListener("keyco:outbox", paint);
