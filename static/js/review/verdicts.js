// Shows each verdict wherever its keyphrase appears. A click shows at once; the server's draft
// has the last word as soon as everything is saved.

import { send } from "./outbox.js";

const url = document.getElementById("decision").dataset.choose;
let verdicts = new Map();

export const keysOf = (element) => element.dataset.keys.split(" ");
export const verdictOf = (key) => verdicts.get(key) ?? "";

/** Give a verdict on the suggestion, vertex or chip that `element` stands for. */
export function give(element, verdict) {
  const { keys, label, keyphrase } = element.dataset;
  verdicts.set(keys, verdict);
  paint();
  send(url, { label, keyphrase, verdict });
}

export function toggle(element, verdict) {
  give(element, verdictOf(element.dataset.keys) === verdict ? "" : verdict);
}

/** Accept a keyphrase or a new phrase, perhaps in place of the suggestion that it `replaces`. */
export function add({ label, keyphrase = "", replaces = "" }) {
  send(url, { label, keyphrase, replaces, verdict: "accepted" });
}

export function readDraft() {
  const saved = document.querySelectorAll("#verdicts data");
  verdicts = new Map([...saved].map((data) => [data.value, data.textContent]));
  paint();
}

function paint() {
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

document.addEventListener("keyco:saved", readDraft);
