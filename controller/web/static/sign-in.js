// @ts-nocheck
import { $, fill } from "./dom.js";
import { post } from "./live.js";

$("#sign-in")?.addEventListener("submit", (event) => {
  event.preventDefault();
  post("/director/sign-in", Object.fromEntries(new FormData(event.target))).then(
    () => location.reload(),
    (error) => fill($(".error"), error.message),
  );
});
