// The keyboard. Letters go by what they type and digits by where they are, so that both work on
// AZERTY, whose top row types digits only with Shift.

import { clear, input, reword } from "./adding.js";
import { current, move, moveTo, returnToList, rows, showWhy } from "./focus.js";
import { isLeaving } from "./outbox.js";
import { THESAURUS_ACTIONS, walkFrom } from "./thesaurus.js";
import { toggle } from "./verdicts.js";

const singleKeys = document.getElementById("single-keys");
const find = (selector) => document.querySelector(selector);
const press = (selector) => () => find(selector)?.click();
const trayButtons = () => [...document.querySelectorAll("#tray button")].filter((button) => button.checkVisibility());

function decide(verdict) {
  if (!current) return;
  toggle(current, verdict);
  move(1);
}

function acceptNumber(digit) {
  const row = rows.find((row) => row.dataset.number === digit);
  if (!row) return;
  toggle(row, "accepted");
  moveTo(row);
}

/** In a row of chips, go to the next one. Elsewhere, go to the first row of a list. */
function sideways(step, list) {
  const chips = trayButtons();
  const place = chips.indexOf(document.activeElement);
  if (place < 0) moveTo(find(`${list} .suggestion`));
  else chips[place + step]?.focus();
}

function escape() {
  if (document.activeElement === input) clear();
  else if (find("#enlarge[aria-pressed=true]")) find("#enlarge").click();
  else showWhy(false);
  returnToList();
}

const ACTIONS = {
  arrowdown: () => move(1),
  arrowup: () => move(-1),
  arrowright: () => sideways(1, "#extracted"),
  arrowleft: () => sideways(-1, "#assigned"),
  j: () => move(1),
  k: () => move(-1),
  a: () => decide("accepted"),
  x: () => decide("rejected"),
  e: () => current?.matches(".extracted") && reword(current),
  n: () => input.focus(),
  "+": () => input.focus(),
  c: () => trayButtons()[0]?.focus(),
  w: () => showWhy(),
  b: () => walkFrom(document.activeElement.closest("#chosen .chip") ?? current),
  y: press("#copy"),
  f: press("#fold"),
  g: press("#enlarge"),
  l: press("#list-vertices"),
  m: press("#more"),
  t: press("#other-method"),
  s: press("#skip"),
  p: press("#refer"),
  u: press("#undo"),
  r: press("#retry"),
  "?": press("#help"),
};

function actionFor({ key, code, target, ctrlKey, metaKey, altKey, repeat }) {
  const moves = /^(Arrow|[jk]$)/.test(key);
  const ignored = ctrlKey || metaKey || altKey || (repeat && !moves) || (key.length === 1 && !singleKeys.checked);
  if (find("#thesaurus[open]")) return ignored ? null : THESAURUS_ACTIONS[key.toLowerCase()];
  if (find("dialog[open]")) return null;
  if (isLeaving()) return key.toLowerCase() === "r" && !(ctrlKey || metaKey) ? ACTIONS.r : null;
  // A key that is held down would press whichever button has taken the place of the first.
  if (key === "Enter" && repeat) return () => {};
  if (key === "Enter" && (ctrlKey || metaKey)) return press("#finish");
  if (key === "Escape") return escape;
  if (ignored || target.matches("input, textarea, select")) return null;
  if (key === "Enter" || key === " ") return target === current ? ACTIONS.a : null;
  // Arrows scroll a pane that has more than it shows.
  if (key.startsWith("Arrow") && target.matches("div") && target.scrollHeight > target.clientHeight) return null;
  const digit = /^\d$/.test(key) ? key : code.match(/^Digit(\d)$/)?.[1];
  return ACTIONS[key.toLowerCase()] ?? (digit && (() => acceptNumber(digit)));
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

singleKeys.checked = localStorage.getItem("single-keys") !== "false";
singleKeys.addEventListener("change", () => localStorage.setItem("single-keys", singleKeys.checked));
