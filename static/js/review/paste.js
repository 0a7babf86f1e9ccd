// The page for pasting a text.

const form = document.querySelector(".paste form");
const typed = [...form.querySelectorAll("input[type=text], textarea")];

// A sign-in leads back to an empty form. The text waits for its author in this tab meanwhile.
function setAside() {
  const texts = typed.map((field) => field.value);
  sessionStorage.setItem("pasted", JSON.stringify({ owner: form.dataset.owner, texts }));
}

function restore() {
  const { owner, texts } = JSON.parse(sessionStorage.getItem("pasted")) ?? {};
  sessionStorage.removeItem("pasted");
  if (owner !== form.dataset.owner || typed.some((field) => field.value)) return;
  for (const [place, field] of typed.entries()) field.value = texts[place];
  htmx.process(form);
  htmx.trigger(form, "input");
}

form.addEventListener("submit", setAside);
addEventListener("pagehide", () => document.getElementById("failure").hidden || setAside());
restore();

// Suggestions for an earlier text must not pass for those of the current one.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("failure").hidden = Boolean(detail.successful);
  document.getElementById("preview").hidden = !detail.successful;
});

// Enter goes to the next field. Only the button puts a record in the queue that everyone shares.
form.addEventListener("keydown", (event) => {
  const { key, target, isComposing } = event;
  if (key !== "Enter" || isComposing || !target.matches("input")) return;
  event.preventDefault();
  const fields = [...target.form.elements];
  fields[fields.indexOf(target) + 1].focus();
});
