// Copies the chosen keyphrases, one to a line.

const button = document.getElementById("copy");
const done = document.getElementById("copied");

button.addEventListener("click", () => {
  const labels = [...document.querySelectorAll("#chosen .chip:not([hidden])")].map((chip) => chip.dataset.label);
  if (!labels.length) return;
  const fill = (event) => {
    event.clipboardData.setData("text/plain", labels.join("\n"));
    event.preventDefault();
  };
  // `navigator.clipboard` does not exist on a site that is served over plain HTTP.
  document.addEventListener("copy", fill);
  done.textContent = document.execCommand("copy") ? done.dataset.text : "";
  document.removeEventListener("copy", fill);
});

document.addEventListener("keyco:outbox", () => done.replaceChildren());
