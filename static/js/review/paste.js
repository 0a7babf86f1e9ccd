// Suggestions for an earlier text must not pass for those of the current one.

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("failure").hidden = Boolean(detail.successful);
  document.getElementById("preview").hidden = !detail.successful;
});
