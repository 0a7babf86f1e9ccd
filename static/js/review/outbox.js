// Sends the indexer's actions one at a time, in order. One that fails stays first in line, with
// the later ones behind it, until it is retried. The server counts a repeated action once.

const source = document.getElementById("decision");
const failure = document.getElementById("failure");
const waiting = [];
let sending = false;
let leaving = false;

export function send(url, values = {}) {
  if (leaving) return;
  waiting.push({ url, values });
  flush();
}

export function isIdle() {
  return waiting.length === 0;
}

export function flush() {
  if (sending || isIdle()) return;
  sending = true;
  source.setAttribute("aria-busy", "true");
  const { url, values } = waiting[0];
  // The outcome is handled below, for a refusal and a lost connection alike.
  htmx.ajax("POST", url, { source, values, target: "#tray", swap: "innerHTML settle:0ms" }).catch(() => {});
}

function showFailure(status) {
  const cause = { 401: "sign-in", 403: "sign-in", 507: "storage" }[status] ?? "network";
  for (const text of failure.querySelectorAll("[data-cause]")) text.hidden = text.dataset.cause !== cause;
  failure.hidden = false;
}

source.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target !== source || !detail.xhr.getResponseHeader("HX-Redirect")) return;
  leaving = true;
  waiting.length = 0;
});

source.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target !== source || leaving) return;
  // htmx frees the element only after this event.
  queueMicrotask(() => {
    sending = false;
    if (!detail.successful) return showFailure(detail.xhr.status);
    failure.hidden = true;
    waiting.shift();
    // Finishing right after a refused keyphrase would hide the refusal.
    if (source.querySelector(".refusal")) {
      waiting.splice(0, Infinity, ...waiting.filter(({ url }) => url === source.dataset.choose));
    }
    if (!isIdle()) return flush();
    source.removeAttribute("aria-busy");
    document.dispatchEvent(new Event("keyco:saved"));
  });
});

document.getElementById("retry").addEventListener("click", flush);
addEventListener("online", flush);
addEventListener("beforeunload", (event) => isIdle() || event.preventDefault());
// A page that the Back button revives may be of a review that is finished by now.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
