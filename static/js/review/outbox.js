// Sends the indexer's actions one at a time, in order. One that fails stays first in line, with
// the later ones behind it, until it is retried. The server counts a repeated action once.

const SLOW_MS = 4000;

const page = document.getElementById("main");
const source = document.getElementById("decision");
const failure = document.getElementById("failure");
const refusals = document.getElementById("refusals");

/** The verdicts that are not saved yet, oldest first. */
export const unsaved = [];
// The address of the action that leaves the record. It follows the last verdict.
let exit = null;
let exitValues = {};
let sending = false;
let slow = null;
let gone = false;

export const isIdle = () => !unsaved.length && !exit;
export const isLeaving = () => Boolean(exit);

export function send(verdict) {
  if (exit) return;
  unsaved.push(verdict);
  refusals.replaceChildren();
  document.dispatchEvent(new Event("keyco:outbox"));
  flush();
}

export function leave(url, values = {}) {
  if (exit) return;
  exitValues = values;
  setExit(url);
  refusals.replaceChildren();
  flush();
}

/** A page that is being left takes no edits, since they would come too late. */
function setExit(url) {
  exit = url;
  page.classList.toggle("leaving", isLeaving());
  for (const part of [...page.children, ...source.children]) part.inert = isLeaving() && !part.contains(failure);
}

function flush() {
  if (sending || isIdle()) return;
  sending = true;
  source.setAttribute("aria-busy", "true");
  slow = setTimeout(showFailure, SLOW_MS, "delay");
  // The server objects if its draft is not what this page shows.
  const seen = [...source.querySelectorAll("#chosen .chip:not(.unsaved)")].map((chip) => chip.dataset.keys).join();
  const url = unsaved.length ? source.dataset.choose : exit;
  const values = { ...(unsaved[0]?.values ?? exitValues), seen };
  // The outcome is handled below, for a refusal and a lost connection alike.
  htmx.ajax("POST", url, { source, values, target: "#tray", swap: "innerHTML settle:0ms" }).catch(() => {});
}

function retry() {
  if (gone || failure.hidden) return;
  htmx.trigger(source, "htmx:abort");
  setTimeout(flush);
}

function showFailure(cause) {
  for (const text of failure.querySelectorAll("[data-cause]")) text.hidden = text.dataset.cause !== cause;
  failure.hidden = false;
}

function onAnswer({ successful, xhr }) {
  sending = false;
  if (!successful) return showFailure({ 401: "sign-in", 403: "sign-in", 507: "storage" }[xhr.status] ?? "network");
  failure.hidden = true;
  unsaved.shift();
  const refusal = source.querySelector("#tray .refusal");
  if (refusal) {
    // The next answer must not wipe it out, nor may the indexer leave without having seen it.
    refusals.append(refusal);
    setExit(null);
  }
  document.dispatchEvent(new Event("keyco:outbox"));
  if (!isIdle()) return flush();
  source.removeAttribute("aria-busy");
  document.dispatchEvent(new Event("keyco:saved"));
}

source.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target !== source || !detail.xhr.getResponseHeader("HX-Redirect")) return;
  gone = true;
  setExit(detail.xhr.getResponseHeader("HX-Redirect"));
});

source.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target !== source) return;
  clearTimeout(slow);
  // htmx frees the element only after this event.
  if (!gone) queueMicrotask(() => onAnswer(detail));
});

document.getElementById("retry").addEventListener("click", retry);
addEventListener("online", retry);
addEventListener("beforeunload", (event) => gone || isIdle() || event.preventDefault());
// A page that the Back button revives may be of a review that is finished by now.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
