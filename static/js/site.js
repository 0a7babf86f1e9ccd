// What every page shares: the CSRF token on htmx requests, forms, the menus and the theme.

// After this long, a form whose page is still there was stopped, and may be sent again.
const RESEND_AFTER_MS = 10_000;

function csrfToken() {
  // The cookie is fresher than the page: signing in again from another tab changes it.
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]").value;
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
  document.dispatchEvent(new Event("keyco:theme"));
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu === except;
}

function explainsFailures() {
  return Boolean(document.getElementById("failure"));
}

function showUnreachable() {
  document.getElementById("unreachable").hidden = explainsFailures();
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
});

// A search or a progress bar would just stand still. Pages that hold unsaved work explain instead.
document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  if (!xhr.status || xhr.getResponseHeader("HX-Redirect")) return;
  if (xhr.status >= 500) showUnreachable();
  else if (xhr.status < 400) document.getElementById("unreachable").hidden = true;
  else if (!explainsFailures()) location.reload();
});
document.addEventListener("htmx:sendError", showUnreachable);
document.addEventListener("htmx:timeout", showUnreachable);

// A double click would start two jobs, or replace a one-time link with "this name is taken".
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  form.elements.csrfmiddlewaretoken.value = csrfToken();
  const release = () => form.removeAttribute("aria-busy");
  setTimeout(release, RESEND_AFTER_MS);
  addEventListener("pagehide", release, { once: true });
});

// Back would show a later search's words above the earlier one's results.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) document.querySelector("form[data-as-sent]")?.reset();
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  for (const box of target.form.querySelectorAll("[type=checkbox]")) box.checked = target.checked;
});

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest("details.menu"));
  if (target.closest("[data-switch-theme]")) switchTheme();
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
