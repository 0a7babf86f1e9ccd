// The page for pasting a text.

// Suggestions for an earlier text must not pass for those of the current one.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("failure").hidden = Boolean(detail.successful);
  document.getElementById("preview").hidden = !detail.successful;
});

// Enter goes to the next field. Only the button puts a record in the queue that everyone shares.
document.querySelector(".paste form").addEventListener("keydown", (event) => {
  const { key, target, isComposing } = event;
  if (key !== "Enter" || isComposing || !target.matches("input")) return;
  event.preventDefault();
  const fields = [...target.form.elements];
  fields[fields.indexOf(target) + 1].focus();
});
