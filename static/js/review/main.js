// The review page's buttons. The server renders the page and keeps the draft.

import { confirmEmpty, reword } from "./adding.js";
import { current, moveTo, returnToList, showWhy } from "./focus.js";
import { drawGraph } from "./graph.js";
import "./keys.js";
import { isIdle, send } from "./outbox.js";
import { add, give, readDraft, toggle } from "./verdicts.js";

function onButton(button) {
  const { dataset } = button;
  const owner = button.closest("[data-keys]");
  if (dataset.give) toggle(owner, dataset.give);
  if ("remove" in dataset) give(owner, "");
  if ("add" in dataset) add({ ...dataset, label: dataset.add });
  if ("reword" in dataset) reword(owner);
  if (dataset.dialog) document.getElementById(dataset.dialog).showModal();
  if (dataset.leave && confirmEmpty()) send(dataset.leave);
  if (button.id === "close-why") {
    showWhy(false);
    returnToList();
  }
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const row = target.closest(".suggestion");
  if (target.closest("[data-why]")) showWhy(row === current ? undefined : true);
  if (row) moveTo(row);
  if (target.closest("button")) onButton(target.closest("button"));
  else if (target.matches("mark") && getSelection().isCollapsed && !document.activeElement.matches("input")) {
    moveTo(document.getElementById(`row-${target.dataset.keys.split(" ")[0]}`));
  } else if (target.matches("#more, #more *, #other-method") && !isIdle()) {
    // The other view of this record is drawn from the draft, which must be whole first.
    event.preventDefault();
    document.addEventListener("keyco:saved", () => target.click(), { once: true });
  }
});

readDraft();
returnToList();
drawGraph();
