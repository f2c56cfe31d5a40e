// What every page does.

import { $ } from "./dom.js";

const YEAR_S = 365 * 24 * 3600;

$("#language")?.addEventListener("change", (event) => {
  document.cookie = `gammoneye-language=${event.target.value}; path=/; max-age=${YEAR_S}; samesite=lax`;
  location.reload();
});
