// Suggestions for an earlier text must not pass for those of the current one.

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("failure").hidden = Boolean(detail.successful);
  document.getElementById("preview").hidden = !detail.successful;
});

// A request that a newer one replaced has not failed.
document.addEventListener("htmx:sendAbort", () => {
  document.getElementById("failure").hidden = true;
  document.getElementById("preview").hidden = false;
});
