// Referring the record to a colleague. It leaves as Finish does, after the last unsaved choice.

import { confirmEmpty } from "./adding.js";
import { leave } from "./outbox.js";

const dialog = document.getElementById("referral");
const form = dialog?.querySelector("form");

document.getElementById("refer")?.addEventListener("click", () => confirmEmpty() && dialog.showModal());

form?.addEventListener("submit", ({ submitter }) => {
  if (submitter?.value !== "refer") return;
  dialog.close();
  leave(form.dataset.refer, Object.fromEntries(new FormData(form)));
});
