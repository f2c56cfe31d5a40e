// @ts-nocheck
// Dialogs, small choosers and the passing message at the foot of the page.

import { dieIcon } from "./board/board.js";
import { $, el, fill, set } from "./dom.js";
import { _ } from "./words.js";

const TOAST_MS = 5_000;
let toastTimer;

export function toast(message) {
  const node = fill($("#toast"), message);
  node.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.hidden = true), TOAST_MS);
}

/** Shows why a request failed, if it does. */
export const attempt = (request) => request.catch((error) => toast(error.message));

/**
 * Opens a dialog. `submit(values, button)` gets the form's fields and the value of the button that was pressed. If it
 * rejects, the dialog stays open with the reason and with all that was typed.
 */
export function ask(title, content, submit, { confirm = _("Save"), others = [], size = "" } = {}) {
  const error = el("p", { class: "error", role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target));
    set(event.submitter, { disabled: true });
    try {
      await submit(values, event.submitter.value);
      dialog.close();
    } catch (refusal) {
      fill(error, refusal.message);
    }
    set(event.submitter, { disabled: false });
  }
  const buttons = el(
    "div",
    { class: "row end" },
    el("button", { type: "button", onclick: () => dialog.close() }, submit ? _("Cancel") : _("Close")),
    others,
    submit && el("button", { class: "primary" }, confirm),
  );
  const dialog = el(
    "dialog",
    { class: size, "aria-label": title, onclose: () => dialog.remove() },
    el("form", { onsubmit }, el("h2", { tabindex: -1, autofocus: true }, title), content, error, buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const field = (label, name, attributes = {}) => el("label", {}, label, el("input", { name, ...attributes }));

export const tick = (label, name, checked = false) =>
  el("label", { class: "check" }, el("input", { type: "checkbox", name, checked }), label);

/** `options` are [value, words]. */
export const choice = (label, name, options, chosen) =>
  el(
    "label",
    {},
    label,
    el(
      "select",
      { name },
      options.map(([value, words]) => el("option", { value, selected: value === chosen }, words)),
    ),
  );

/** Two rows of six dice. The node's `roll` is the choice, or null while a row is unchosen. */
export function rollChooser(roll, sides = ["light", "light"]) {
  const values = [...(roll ?? [null, null])];
  const rows = sides.map((side, index) => {
    const buttons = [1, 2, 3, 4, 5, 6].map((value) => {
      const onclick = () => {
        values[index] = value;
        buttons.forEach((button, at) => set(button, { "aria-pressed": String(at + 1 === value) }));
      };
      return el(
        "button",
        { type: "button", "aria-pressed": String(values[index] === value), onclick },
        dieIcon(value, side),
      );
    });
    return el(
      "div",
      { class: "die-choice", role: "group", "aria-label": index ? _("Second die") : _("First die") },
      buttons,
    );
  });
  return Object.defineProperty(el("div", { class: "column" }, rows), "roll", {
    get: () => (values.includes(null) ? null : [...values]),
  });
}

export const disc = (side) => el("span", { class: `disc-icon ${side}` });
export const sideOptions = (names) => Object.entries(names);
export const winOptions = () => [
  [1, _("Single game")],
  [2, _("Gammon")],
  [3, _("Backgammon")],
];
