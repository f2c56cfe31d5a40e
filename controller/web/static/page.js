// @ts-nocheck
// What every page does.

import { $ } from "./dom.js";

const YEAR_S = 365 * 24 * 3600;

$("#language")?.addEventListener("change", (event) => {
  document.cookie = `gammoneye-language=${event.target.value}; path=/; max-age=${YEAR_S}; samesite=lax`;
  location.reload();
});

// It comes when the page's other scripts have run too, so that every control that is shown also works.
document.addEventListener("DOMContentLoaded", () => {
  delete document.body.dataset.loading;
  $("[autofocus]")?.focus();
});
