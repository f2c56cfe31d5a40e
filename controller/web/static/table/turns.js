// @ts-nocheck
// The list of a game's turns, and the closer look at one of them: its pictures, its verdict and its correction.

import { dieIcon } from "../board/board.js";
import { drawPosition } from "../board/diagram.js";
import { ask, attempt, choice, disc, rollChooser, sideOptions, winOptions } from "../dialogs.js";
import { el, fill, svg } from "../dom.js";
import { positionEditor } from "../board/position-editor.js";
import { get, post } from "../live.js";
import { _ } from "../words.js";

export const pill = ({ text, tone }) => el("span", { class: `pill ${tone}` }, text);

/** `open(entry)` and `openOutcome()` are left out for a visitor who may only watch. */
function turnRows(game, open, openOutcome) {
  const row = (onclick, ...cells) =>
    el("li", {}, el(onclick ? "button" : "div", { class: "turn", ...(onclick && { onclick }) }, cells));
  const rows = game.entries.map((entry) =>
    row(
      open && (() => open(entry)),
      el("span", { class: "number" }, entry.index + 1),
      disc(entry.side),
      el(
        "span",
        { class: "roll" },
        entry.roll?.map((value) => dieIcon(value, entry.side)),
      ),
      el("span", { class: "play" }, entry.words),
      entry.verdicts.map(pill),
    ),
  );
  if (game.outcome)
    rows.push(row(openOutcome, el("strong", { class: "play" }, game.outcome.words), game.outcome.verdicts.map(pill)));
  return rows;
}

export const picturesOf = (pictures) =>
  pictures.map(({ url, caption }) =>
    el(
      "figure",
      {},
      el("a", { href: url, target: "_blank" }, el("img", { src: url, alt: caption })),
      el("figcaption", { class: "quiet" }, caption),
    ),
  );

/** Like `send`, but what the rules forbid is refused with the reason until it is sent a second time. */
export function warnedOnce(address, send) {
  let warnedOf;
  return async (message) => {
    const warnings = warnedOf === JSON.stringify(message) ? [] : await post(`${address}/warnings`, message);
    warnedOf = JSON.stringify(message);
    if (warnings.length) throw new Error([...warnings, _("Press again to save it all the same.")].join(" "));
    return send(message);
  };
}

/** Opens one entry of the match at `address`. `send(order)` corrects it; `others` are more buttons for the dialog. */
export async function openEntry(address, game, index, send, others = () => []) {
  const entry = await attempt(get(`${address}/games/${game}/entries/${index}`));
  if (!entry) return;
  const { side, mirrored, revision } = entry;
  const save = warnedOnce(address, send);
  const editor = entry.after && positionEditor(entry.after, { side, mirrored });
  const dice = entry.after && rollChooser(entry.roll, [side, side]);
  const diagram = (position, caption) => {
    const drawing = svg("svg", { role: "img", "aria-label": caption });
    drawPosition(drawing, { ...position, turn: side, dice: entry.roll, mirrored });
    return el("figure", {}, drawing, el("figcaption", { class: "quiet" }, caption));
  };
  const content = [
    el(
      "p",
      { class: "row" },
      disc(side),
      entry.roll?.map((value) => dieIcon(value, side)),
      el("strong", {}, entry.words),
      entry.verdicts.map(pill),
    ),
    entry.remarks.map((remark) => el("p", { class: `notice ${remark.tone}` }, remark.text)),
    el(
      "div",
      { class: "evidence" },
      editor &&
        el(
          "div",
          { class: "column" },
          el("h3", {}, _("The position after the turn")),
          editor,
          el("h3", {}, _("The roll")),
          dice,
          el(
            "div",
            { class: "pair" },
            diagram(entry.before, _("Before the turn")),
            entry.attempt && diagram(entry.attempt, _("The illegal play")),
          ),
        ),
      el(
        "div",
        { class: "column" },
        entry.figures.length
          ? picturesOf(entry.figures)
          : el("p", { class: "quiet" }, _("No picture of this turn was kept.")),
      ),
    ),
  ];
  const submit = () => save({ do: "correct-turn", game, index, revision, roll: dice?.roll, after: editor?.position });
  const dialog = ask(entry.title, content, submit, {
    confirm: _("This is what happened"),
    size: "wide",
    others: others(entry, () => dialog.close()),
  });
}

/** Corrects the result of a game of the match on the table. */
export function openOutcome(game, names, send) {
  const save = warnedOnce("/matches/current", send);
  const content = [
    choice(_("Winner"), "winner", sideOptions(names), game.outcome.winner),
    choice(_("Kind of win"), "win", winOptions(), game.outcome.win),
  ];
  ask(game.title, content, ({ winner, win }) =>
    save({ do: "correct-outcome", game: game.number, winner, win: Number(win) }),
  );
}

/** Shows a game in a scrolling list, which keeps to its end unless the reader has scrolled back. */
export function showTurns(list, game, ...openers) {
  const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  const rows = turnRows(game, ...openers);
  fill(list, rows.length ? rows : el("li", { class: "quiet" }, _("Turns are listed here as they are played.")));
  if (atEnd) list.scrollTop = list.scrollHeight;
}
