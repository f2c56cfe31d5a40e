// The buttons that end the table and start another. Each names the table in `data-table`.

import { toast } from "../dialogs.js";
import { $$ } from "../dom.js";
import { post } from "../live.js";

/** @param {HTMLButtonElement} button */
async function choose(button) {
  const { table = "", then = "/" } = button.dataset;
  const all = $$("[data-table]");
  for (const each of all) each.disabled = true;
  button.classList.add("working");
  try {
    await post("/play", { table: /^\d+$/.test(table) ? Number(table) : table });
    location.assign(then);
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
  }
  for (const each of all) each.disabled = false;
  button.classList.remove("working");
}

export function offerTables() {
  for (const button of $$("[data-table]")) button.addEventListener("click", () => choose(button));
}
