// The graph's panel can be folded away, which this browser remembers, or enlarged for a moment.

const panel = document.getElementById("graph-panel");
const fold = document.getElementById("fold");
const enlarge = document.getElementById("enlarge");

function show() {
  const folded = localStorage.getItem("graph-folded") === "true";
  panel.classList.toggle("folded", folded && !panel.matches(".enlarged"));
  fold.ariaExpanded = !panel.matches(".folded");
  if (enlarge) enlarge.ariaPressed = panel.matches(".enlarged");
}

fold.addEventListener("click", () => {
  localStorage.setItem("graph-folded", fold.ariaExpanded);
  panel.classList.remove("enlarged");
  show();
});

enlarge?.addEventListener("click", () => {
  panel.classList.toggle("enlarged");
  show();
});

show();
