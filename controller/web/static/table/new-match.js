// @ts-nocheck
// The dialog that starts a match.

import { ask, choice, field, sideOptions, tick } from "../dialogs.js";
import { $, $$, el } from "../dom.js";
import { positionEditor } from "../board/position-editor.js";
import { _ } from "../words.js";

const LONGEST_NAME = 40;

const when = (condition, ...children) => el("div", { class: "column", "data-when": condition }, children);
const number = (label, name, value, max) => field(label, name, { type: "number", min: 0, max, value, required: true });

function message(values, editor) {
  const { light, dark, start, computer, strength, xgid, on_roll } = values;
  const length = Number(values.length);
  const score = [Number(values.light_score), Number(values.dark_score)];
  return {
    do: "new-match",
    light: computer === "light" ? "" : light,
    dark: computer === "dark" ? "" : dark,
    length,
    cube: "cube" in values,
    nackgammon: "nackgammon" in values,
    clock: "clock" in values,
    ...(length
      ? { crawford: "crawford" in values }
      : {
          jacoby: "jacoby" in values,
          beavers: "beavers" in values,
          automatic_doubles: Number(values.automatic_doubles),
        }),
    score,
    ...(computer && { computer: { side: computer, strength, throws: "throws" in values } }),
    ...(start === "xgid" && { xgid }),
    ...(start === "board" && { position: editor.position, on_roll }),
  };
}

export function askNewMatch(table, send) {
  const { names, usual_terms: terms, board } = table;
  const editor = positionEditor(board, { mirrored: board.mirrored });
  const colours = { light: _("Light"), dark: _("Dark") };
  const name = (side) => (table.computer === side || names[side] === colours[side] ? "" : names[side]);
  const nameField = (label, side) =>
    field(label, side, { value: name(side), placeholder: colours[side], maxlength: LONGEST_NAME });
  const strengths = [
    ["beginner", _("Beginner")],
    ["casual", _("Casual")],
    ["intermediate", _("Intermediate")],
    ["advanced", _("Advanced")],
    ["expert", _("Expert")],
    ["world-class", _("World class")],
  ];
  const content = [
    el("div", { class: "pair" }, nameField(_("Light checkers"), "light"), nameField(_("Dark checkers"), "dark")),
    $("#table").dataset.role !== "director" &&
      choice(
        _("Opponent"),
        "computer",
        [
          ["", _("Two people play")],
          ["dark", _("The computer plays dark")],
          ["light", _("The computer plays light")],
        ],
        table.computer,
      ),
    when(
      "computer",
      choice(_("Strength"), "strength", strengths, table.opponent?.strength || "intermediate"),
      tick(_("It throws its own dice"), "throws", table.opponent?.throws),
    ),
    choice(_("Start from"), "start", [
      ["opening", _("The opening position")],
      ["xgid", _("An XGID")],
      ["board", _("A position that I enter")],
    ]),
    when(
      "xgid",
      field(_("XGID, which brings its own length, score and cube"), "xgid", {
        placeholder: "XGID=",
        spellcheck: "false",
        autocapitalize: "off",
      }),
    ),
    when("board", editor, choice(_("On roll"), "on_roll", sideOptions(colours))),
    when(
      "terms",
      number(_("Match length (0 for single games)"), "length", terms.length, 99),
      el(
        "div",
        { class: "row" },
        tick(_("Doubling cube"), "cube", terms.cube),
        when("match", tick(_("Crawford rule"), "crawford", terms.crawford)),
        tick(_("Nackgammon"), "nackgammon", terms.nackgammon),
      ),
      when(
        "money",
        el(
          "div",
          { class: "row" },
          tick(_("Jacoby rule"), "jacoby", terms.jacoby),
          tick(_("Beavers"), "beavers", terms.beavers),
        ),
        number(_("Automatic doubles, at most"), "automatic_doubles", terms.automatic_doubles, 6),
      ),
      el(
        "div",
        { class: "pair" },
        number(_("Light starts with"), "light_score", table.starting_score.light, 98),
        number(_("Dark starts with"), "dark_score", table.starting_score.dark, 98),
      ),
    ),
    when("people", tick(_("Play with a clock"), "clock", Boolean(table.clock))),
    el("p", { class: "quiet" }, _("An unfinished match is kept, and can be resumed from the list of matches.")),
  ];
  const dialog = ask(_("New match"), content, (values) => send(message(values, editor)), { confirm: _("Start") });

  function showWhatApplies() {
    const { start, computer, length } = Object.fromEntries(new FormData($("form", dialog)));
    const applies = {
      computer,
      people: !computer,
      [start]: true,
      terms: start !== "xgid",
      match: Number(length),
      money: !Number(length),
    };
    for (const part of $$("[data-when]", dialog)) part.hidden = !applies[part.dataset.when];
  }
  dialog.addEventListener("input", showWhatApplies);
  showWhatApplies();
}
