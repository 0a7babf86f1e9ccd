// The keys of the Upkeep lists. They press the current line's buttons, which htmx sends.

// Nobody reads a line this fast: such a key is the previous one, pressed twice.
const READING_MS = 400;
const MOVES = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };

const lines = () => [...document.querySelectorAll(".line")];
const current = () => document.querySelector(".line.current");
const isDecided = (line) => ["added", "dismissed"].includes(line.dataset.state);
/** The ids of the lines that were decided on this page, in order. */
const decisions = [];
let sending = null;
let readyAt = 0;

function select(line) {
  current()?.classList.remove("current");
  line.classList.add("current");
}

function moveTo(line) {
  select(line);
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
}

function moveOn(from) {
  const later = lines().slice(lines().indexOf(from) + 1);
  const next = later.find((line) => line.querySelector("[data-key=x]"));
  moveTo(next ?? from);
  if (!next) document.getElementById("next-lines")?.focus();
}

/** The current line if it is decided, or else the latest that was. */
function lineToUndo() {
  const earlier = decisions.map((id) => document.getElementById(id)).reverse();
  return [current(), ...earlier].find(isDecided);
}

document.addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey, altKey, repeat } = event;
  const key = event.key.toLowerCase();
  const switchedOff = key.length === 1 && localStorage.getItem("single-keys") === "false";
  if (!current() || ctrlKey || metaKey || altKey || switchedOff || target.closest("details, input")) return;
  if (key in MOVES) {
    const line = lines()[lines().indexOf(current()) + MOVES[key]];
    if (!line) return;
    event.preventDefault();
    readyAt = 0;
    moveTo(line);
  } else if (["a", "x", "u"].includes(key) && !repeat && !sending && performance.now() >= readyAt) {
    (key === "u" ? lineToUndo() : current())?.querySelector(`[data-key=${key}]`)?.click();
  }
});

// The second click of a double click would land on the button that has taken the first one's place.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest(".line button")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

document.addEventListener("focusin", ({ target }) => target.closest(".line") && select(target.closest(".line")));

document.addEventListener("htmx:beforeSend", ({ target }) => {
  sending = target.dataset.key;
});

document.addEventListener("htmx:afterSettle", ({ target: line }) => {
  if (!line.matches(".line")) return;
  const asked = { a: "added", x: "dismissed" }[sending];
  sending = null;
  readyAt = performance.now() + READING_MS;
  if (line.dataset.state !== asked) return moveTo(line);
  decisions.push(line.id);
  moveOn(line);
});

for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  document.addEventListener(failure, () => { sending = null; });
}

if (lines().length) select(lines()[0]);
