// @ts-nocheck
// The editor's keys. One table gives the shortcuts, the buttons for a touch screen and the help.

import { ask } from "../dialogs.js";
import { el } from "../dom.js";
import { _ } from "../words.js";

/**
 * Each has the `keys` as a keyboard event names them, `words`, and `run(key)`. `bar` names the row of buttons that it
 * is in, and `shown` how the help writes the keys. `typing` keys also work while a roll is being typed, and
 * those that `mend` or need a `live` server are left out of a report.
 */
export function keyTable(editing, page) {
  const video = (run) => (key) => page.player && run(page.player, key);
  const sideways = (by) => () => (page.player ? page.player.seek(page.player.time + 2 * by) : editing.move(by));
  const isFault = (row) => row.kind === "flag" || row.illegal;
  const startsGame = (row, above) => row.game !== above?.game;
  const key = (keys, words, run, more) => ({ keys, words, run, ...more });
  const button = (keys, words, run, more) => key(keys, words, run, { bar: "actions", mend: true, ...more });
  const transport = (keys, words, label, run) => key(keys, words, video(run), { bar: "transport", label, live: true });
  return [
    key(["Enter"], _("Save, or confirm the turn"), () => editing.enter(), { typing: true, live: true }),
    key(["Escape"], _("Cancel"), () => editing.select(editing.at), { typing: true, shown: "Esc" }),
    key(["ArrowUp"], _("Previous"), () => editing.move(-1), { typing: true, shown: "↑" }),
    key(["ArrowDown"], _("Next"), () => editing.move(1), { typing: true, shown: "↓" }),
    key(["PageUp"], _("Previous game"), () => editing.find(startsGame, -1)),
    key(["PageDown"], _("Next game"), () => editing.find(startsGame)),
    key(["Home"], _("The first turn"), () => editing.select(0)),
    key(["End"], _("The last turn"), () => editing.select(Infinity)),
    key(["n", "N"], _("Check the next; with Shift, the previous"), (pressed) =>
      editing.find((row) => row.check, pressed === "n" ? 1 : -1),
    ),
    key(["f"], _("The next illegal play or other fault"), () => editing.find(isFault)),
    key(["l", "L"], _("The next blunder; with Shift, the previous"), (pressed) =>
      editing.find(page.isBlunder, pressed === "l" ? 1 : -1),
    ),
    key(["j", "k"], _("Show the next play or the previous on the board"), (pressed) => page.lookOn(pressed === "j" ? 1 : -1), { shown: "J K" }),
    key(["c"], _("Copy XGID"), page.copy),
    key(["o"], _("Open as a position"), page.openPosition, { live: true }),
    button(["i", "Insert"], _("Insert"), () => editing.select(editing.at, !editing.inserting)),
    button(["x", "Delete"], _("Delete"), () => editing.remove()),
    key(["g"], _("Pick from the likeliest missing turns"), () => editing.chooseFilling(), { mend: true }),
    button(["d"], _("Double"), () => editing.cube("double")),
    button(["t"], _("Take"), () => editing.cube("take")),
    button(["p"], _("Drop"), () => editing.cube("drop")),
    key(["b"], _("Beaver"), () => editing.cube("beaver"), { mend: true }),
    button(["s"], _("Other player"), () => editing.swapSide()),
    button(["e"], _("Move checkers"), page.openBoard),
    button(["r"], _("Result"), () => editing.offerResults()),
    button(["m"], _("Games"), () => editing.offerGameEdits(page.openStart)),
    button(["u"], _("Undo"), () => editing.revert({ do: "undo-edit" }), { needs: "can_undo" }),
    button(["y"], _("Redo"), () => editing.revert({ do: "redo", revision: undefined }), { needs: "can_redo" }),
    key(["a"], _("Show the board before or after the turn"), page.flip),
    key(["h"], _("Names and rules"), page.openDetails, { live: true }),
    key(["w"], _("Download .mat"), page.download, { live: true }),
    transport(["v"], _("Video: back to the turn"), "↺", page.rewind),
    { ...transport(["ArrowLeft"], _("Video: two seconds back"), "−2 s"), run: sideways(-1), live: false },
    transport([","], _("Video: one frame back"), "‹", (player) => player.step(-1)),
    transport([" "], _("Video: play or pause"), _("Play or pause"), (player) => player.toggle()),
    transport(["."], _("Video: one frame on"), "›", (player) => player.step(1)),
    { ...transport(["ArrowRight"], _("Video: two seconds on"), "+2 s"), run: sideways(1), live: false },
    key(
      ["-", "+"],
      _("Video: slower, faster"),
      video((player, pressed) => player.changeSpeed(pressed === "+" ? 1 : -1)),
      {
        shown: "− +",
        live: true,
      },
    ),
    key(["?"], _("Keys"), page.openHelp),
  ];
}

export function keyName({ keys: [first], shown }) {
  const names = { " ": _("Space"), ArrowLeft: "←", ArrowRight: "→" };
  return shown ?? names[first] ?? (first.length === 1 ? first.toUpperCase() : first);
}

export function showKeys(table, typing) {
  const line = (name, words) => [el("dt", {}, el("kbd", {}, name)), el("dd", {}, words)];
  const lines = [
    typing && line("62", _("List the plays of a roll. Type on to narrow them down, or to enter an illegal play.")),
    typing && line("0", _("A player who is closed out did not roll.")),
    table.map((entry) => line(keyName(entry), entry.words)),
  ];
  ask(_("Keys"), el("dl", { class: "keys" }, lines), null, { size: "middling" });
}
