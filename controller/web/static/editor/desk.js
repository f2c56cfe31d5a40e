// @ts-nocheck
// The middle of the editor: the board, the turn on it, what is said about it, and the choices on offer.

import { drawPosition } from "../board/diagram.js";
import { ask, disc } from "../dialogs.js";
import { $, el, fill, set } from "../dom.js";
import { pill } from "../table/turns.js";
import { _ } from "../words.js";
import { timeText } from "./player.js";
import { rollIcons, rowCells } from "./rows.js";

function placeText({ row, slot, inserting, text, otherSide, match }) {
  const values = { number: row.game.number + 1, turn: row.index + 1, name: match.names[slot.side] };
  if (inserting || (text && slot.start === slot.stop) || (row.kind === "end" && !row.game.outcome))
    return _("Game {number}, new turn {turn}: {name}", values);
  if (row.kind === "end" || row.kind === "flag") return row.game.title;
  return _("Game {number}, turn {turn}: {name}", otherSide ? values : { ...values, name: match.names[row.side] });
}

/** The choice that is marked, or else the row as `studied`: before the play with arrows, or `after` it. */
function showBoard(editing, after, studied) {
  const { row, slot, match, inserting } = editing;
  const choice = editing.choices[editing.chosen];
  const shown = choice?.entries ? { ...choice, ...choice.entries.at(-1) } : inserting ? { side: slot.side } : studied;
  const withArrows = shown.arrows && !after;
  const played = shown.after && !withArrows;
  drawPosition($("#board"), {
    ...(played ? shown.after : row.before),
    turn: shown.side ?? slot.side,
    dice: shown.roll,
    cube: row.cube,
    mirrored: match.mirrored,
    arrows: withArrows ? shown.arrows : [],
  });
  fill($("#flip"), played ? _("After the turn") : _("Before the turn"), el("kbd", {}, "A"));
}

function choiceCells({ label, entries, words, note }) {
  if (label) return label;
  if (!entries.length) return _("No turn is missing");
  const steps = entries.map(({ side, roll }, place) =>
    el("span", { class: "step" }, disc(side), rollIcons(roll, side), words[place]),
  );
  return [steps, note && pill(note)];
}

/** `choose(place)` is called for a choice that is clicked. */
export function showDesk(editing, after, choose, studied) {
  const { row, choices, chosen, prompts, inserting, text } = editing;
  const busy = inserting || text || chosen >= 0;
  fill($("#place"), placeText(editing));
  showBoard(editing, after, studied);
  fill($("#turn"), inserting ? [disc(editing.slot.side), _("A missing turn")] : rowCells(row));
  const remarks = { text: row.remarks.map(({ text }) => text).join(" "), tone: row.remarks[0]?.tone };
  fill(
    $("#remarks"),
    (busy || choices.length || !remarks.text ? prompts : [remarks, ...prompts]).map(({ text, tone }) =>
      el("p", { class: `notice ${tone}` }, text),
    ),
  );
  const list = fill(
    $("#choices"),
    choices.map((choice, place) => {
      const option = { id: `choice-${place}`, role: "option", "aria-selected": String(place === chosen) };
      return el("li", { ...option, class: "turn", onclick: () => choose(place) }, choiceCells(choice));
    }),
  );
  list.children[chosen]?.scrollIntoView({ block: "nearest" });
  set($("#typed"), { placeholder: _("Type a roll: 62"), "aria-activedescendant": chosen >= 0 && `choice-${chosen}` });
  fill($("#confirm"), busy ? _("Save") : row.check ? _("This is what happened") : _("Next"));
}

/** A picture that was not kept leaves no trace. */
export const pictureFigures = (times, urlOf) =>
  times.filter((t) => urlOf(t)).map((t) => {
    const url = urlOf(t);
    const alt = _("The board at {time}", { time: timeText(t) });
    const picture = el("img", { src: url, alt, onerror: () => figure.remove() });
    const enlarge = () => ask(alt, el("img", { src: url, alt }), null, { size: "wide" });
    const link = el("button", { type: "button", class: "picture", onclick: enlarge }, picture);
    const figure = el("figure", {}, link, el("figcaption", { class: "quiet" }, timeText(t)));
    return figure;
  });
