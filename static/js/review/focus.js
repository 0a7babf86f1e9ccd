// The one focus of the text, the lists and the graph. The keyboard's row is lit, unless the
// mouse points at something else.

export const rows = [...document.querySelectorAll(".suggestion")];
export let current = rows[0];
export let lit = "";

const why = document.getElementById("why");

export function light(key = current?.dataset.keys) {
  if (!key || key === lit) return;
  lit = key;
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  for (const element of document.querySelectorAll(`[data-keys~="${key}"]`)) element.classList.add("lit");
  document.dispatchEvent(new Event("keyco:lit"));
}

export function moveTo(row) {
  if (!row) return;
  current.tabIndex = -1;
  current = row;
  row.tabIndex = 0;
  row.focus();
  for (const section of why.querySelectorAll("section")) section.hidden = section.id !== `why-${row.dataset.keys}`;
  light();
}

export function move(step) {
  moveTo(rows[rows.indexOf(current) + step] ?? current);
  document.querySelector("#text .lit")?.scrollIntoView({ block: "nearest" });
}

/** Put the keyboard back on the lists, or on the page if there are none. */
export function returnToList() {
  if (current) moveTo(current);
  else document.getElementById("text").focus();
}

export function showWhy(open = !why.classList.contains("open")) {
  why.classList.toggle("open", open && rows.length > 0);
  current?.scrollIntoView({ block: "nearest" });
}

for (const area of document.querySelectorAll("#text, .lists, #tray")) {
  area.addEventListener("mouseover", ({ target }) => {
    light(target.closest("[data-keys]")?.dataset.keys.split(" ")[0]);
  });
  area.addEventListener("mouseleave", () => light());
}

// htmx gives the focus back to an element of the same id. This is for one that has none left.
function restoreFocus() {
  if (document.activeElement !== document.body && document.activeElement.checkVisibility()) return;
  const answer = document.querySelector(".refusal") && document.querySelector("#question button");
  if (answer) answer.focus();
  else returnToList();
}

document.addEventListener("keyco:saved", restoreFocus);
// The chip that a walk began at is gone if a concept was taken on the way.
document.getElementById("thesaurus").addEventListener("close", restoreFocus);
