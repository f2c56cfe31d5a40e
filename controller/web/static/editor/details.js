// @ts-nocheck
// The dialogs for what is not a turn: names, rules and tags, and the position in which a game begins.

import { ask, choice, field, sideOptions, tick } from "../dialogs.js";
import { $, el } from "../dom.js";
import { positionEditor } from "../board/position-editor.js";
import { _ } from "../words.js";

const LONGEST_NAME = 40;
const LONGEST_DETAIL = 200;
const DETAILS = ["event", "round", "site", "date", "transcriber"];
const SWITCHES = ["cube", "crawford", "jacoby", "beavers", "nackgammon"];

const number = (label, name, value, max) => field(label, name, { type: "number", min: 0, max, value, required: true });
const pair = (...fields) => el("div", { class: "pair" }, fields);

export function askDetails(match, send) {
  const { names, terms, details, starting_score: score } = match;
  const detail = (label, name) => field(label, name, { value: details[name], maxlength: LONGEST_DETAIL });
  const content = [
    pair(
      field(_("Light checkers"), "light", { value: names.light, maxlength: LONGEST_NAME, required: true }),
      field(_("Dark checkers"), "dark", { value: names.dark, maxlength: LONGEST_NAME, required: true }),
    ),
    pair(detail(_("Event"), "event"), detail(_("Round"), "round")),
    pair(detail(_("Site"), "site"), field(_("Date"), "date", { type: "date", value: details.date, max: "9999-12-31" })),
    detail(_("Transcriber"), "transcriber"),
    number(_("Match length (0 for single games)"), "length", terms.length, 99),
    pair(
      number(_("Light starts with"), "light_score", score[0], 9999),
      number(_("Dark starts with"), "dark_score", score[1], 9999),
    ),
    el(
      "div",
      { class: "row" },
      tick(_("Doubling cube"), "cube", terms.cube),
      tick(_("Crawford rule"), "crawford", terms.crawford),
      tick(_("Jacoby rule"), "jacoby", terms.jacoby),
      tick(_("Beavers"), "beavers", terms.beavers),
      tick(_("Nackgammon"), "nackgammon", terms.nackgammon),
      tick(_("The Crawford game was played before the record begins"), "post_crawford", match.post_crawford),
    ),
    number(_("Automatic doubles, at most"), "automatic_doubles", terms.automatic_doubles, 6),
  ];
  const submit = (values) =>
    send({
      do: "set-details",
      light: values.light,
      dark: values.dark,
      details: Object.fromEntries(DETAILS.map((name) => [name, values[name]])),
      terms: {
        ...Object.fromEntries(SWITCHES.map((name) => [name, name in values])),
        length: Number(values.length),
        automatic_doubles: Number(values.automatic_doubles),
      },
      score: [Number(values.light_score), Number(values.dark_score)],
      post_crawford: "post_crawford" in values,
    });
  $("input", ask(_("Names and rules"), content, submit, { size: "middling" })).select();
}

export function askStart(match, game, send) {
  const editor = positionEditor(game.start, { mirrored: match.mirrored });
  const values = [1, 2, 4, 8, 16, 32, 64].map((value) => [value, value]);
  const content = [
    editor,
    pair(
      choice(_("Doubling cube"), "cube", values, game.cube.value),
      choice(_("Its owner"), "owner", [["", _("Nobody")], ...sideOptions(match.names)], game.cube.owner),
    ),
  ];
  const submit = ({ cube, owner }) =>
    send({
      do: "set-start",
      game: game.number,
      position: editor.position,
      cube: { value: Number(cube), owner: owner || null },
    });
  ask(_("The position at the start"), content, submit, { size: "middling" });
}
