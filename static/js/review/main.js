// The review page's buttons. The server renders the page and keeps the draft.

import { confirmEmpty, reword } from "./adding.js";
import "./copying.js";
import { current, moveTo, returnToList, showWhy } from "./focus.js";
import { drawGraph } from "./graph.js";
import "./keys.js";
import { isIdle, leave } from "./outbox.js";
import "./referring.js";
import "./selection.js";
import "./sizes.js";
import { walkFrom } from "./thesaurus.js";
import { add, give, paint, toggle } from "./verdicts.js";

function onButton(button) {
  const { dataset } = button;
  const owner = button.closest("[data-keys]");
  if (dataset.give) toggle(owner, dataset.give);
  if ("remove" in dataset) give(owner, "");
  if ("add" in dataset) add({ ...dataset, label: dataset.add });
  if ("reword" in dataset) reword(owner);
  if (dataset.dialog) document.getElementById(dataset.dialog).showModal();
  if (dataset.leave && confirmEmpty()) leave(dataset.leave);
  if (button.id === "walk") walkFrom(current);
  if (button.id === "close-why") {
    showWhy(false);
    returnToList();
  }
}

document.addEventListener("click", (event) => {
  const { target } = event;
  // The second half of a double click would take back the first, or hit what has taken its place.
  if (event.detail > 1) return;
  const row = target.closest(".suggestion");
  const toggles = row === current;
  if (row) moveTo(row);
  if (target.closest("[data-why]")) showWhy(toggles ? undefined : true);
  if (target.matches(":is(.suggestion, #chosen) .concept")) walkFrom(target.closest("[data-keys]"));
  if (target.closest("button")) onButton(target.closest("button"));
  else if (target.matches("mark")) {
    moveTo(document.getElementById(`row-${target.dataset.keys.split(" ")[0]}`));
  }
});

// Another view of this record is drawn from the draft, which must be whole first.
for (const link of document.querySelectorAll(".lists .panel-head a")) {
  link.addEventListener("click", (event) => {
    if (!confirmEmpty()) return event.preventDefault();
    if (isIdle()) return;
    event.preventDefault();
    document.addEventListener("keyco:saved", () => document.querySelector(".refusal") || link.click(), { once: true });
  });
}

// A pasted text that has led here is a record now.
sessionStorage.removeItem("pasted");

paint();
returnToList();
drawGraph();
