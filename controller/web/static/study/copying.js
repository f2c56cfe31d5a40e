import { toast } from "../dialogs.js";
import { el } from "../dom.js";
import { _ } from "../words.js";

/** The Clipboard API would not do: a phone reaches the pages by plain HTTP. @param {string} text */
export function copy(text) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const box = el("textarea", { readonly: true, class: "unseen" }, text);
  document.body.append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  focused?.focus({ preventScroll: true });
  toast(copied ? _("Copied: {text}", { text }) : text);
}
