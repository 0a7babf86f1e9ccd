// Walks from a suggestion or a choice to its broader, narrower and related concepts.

import { give, paint, verdictOf } from "./verdicts.js";

const dialog = document.getElementById("thesaurus");
const relatives = document.getElementById("relatives");
const back = document.getElementById("walk-back");
const failure = document.getElementById("no-relatives");
// The row or chip that the walk began at, then each concept on the way.
let trail = [];

const entries = () => [...relatives.querySelectorAll(".relative")];
const focused = () => document.activeElement.closest(".relative");
const focusOn = (entry) => entry?.querySelector("[data-walk]").focus();

/** Show the relatives of the trail's last step, with the keyboard on `wanted` if it is one of them. */
async function follow(steps, wanted) {
  const { label, keyphrase } = steps.at(-1).dataset;
  const shown = relatives.firstElementChild;
  await htmx.ajax("GET", dialog.dataset.url, { source: relatives, target: relatives, swap: "innerHTML settle:0ms", values: { label, keyphrase } }).catch(() => {});
  failure.hidden = relatives.firstElementChild !== shown;
  if (!failure.hidden) return;
  trail = steps;
  back.disabled = trail.length < 2;
  paint();
  focusOn(entries().find((entry) => entry.dataset.keys === wanted?.dataset.keys) ?? entries()[0]);
}

export function walkFrom(origin) {
  if (!origin) return;
  document.getElementById("origin").textContent = origin.dataset.label;
  relatives.replaceChildren();
  trail = [];
  back.disabled = failure.hidden = true;
  dialog.showModal();
  follow([origin]);
}

const walkTo = (entry) => entry && !entry.matches(".here *") && follow([...trail, entry]);
const walkBack = () => trail.length > 1 && follow(trail.slice(0, -1), trail.at(-1));

function takeInstead(entry) {
  const [key] = trail[0].dataset.keys.split(" ");
  if (verdictOf(entry.dataset.keys) !== "accepted") give(entry, "accepted");
  if (key !== entry.dataset.keys && verdictOf(key) === "accepted") give(trail[0], "");
  dialog.close();
}

const move = (step) => () => focusOn(entries()[entries().indexOf(focused()) + step]);
const press = (selector) => () => focused()?.querySelector(selector)?.click();

/** What the keys do while the dialog is open. */
export const THESAURUS_ACTIONS = {
  arrowdown: move(1),
  arrowup: move(-1),
  j: move(1),
  k: move(-1),
  arrowright: () => walkTo(focused()),
  arrowleft: walkBack,
  a: press("[data-give]"),
  i: press("[data-instead]"),
};

back.addEventListener("click", walkBack);
relatives.addEventListener("click", ({ target, detail: clicks }) => {
  if (clicks > 1) return;
  if (target.closest("[data-walk]")) walkTo(target.closest(".relative"));
  if (target.closest("[data-instead]")) takeInstead(target.closest(".relative"));
});
