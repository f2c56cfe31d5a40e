// @ts-nocheck
// The buttons with which players steer the table. Those that answer the moment stand beside what the table says.

import { ask, attempt, choice, rollChooser, sideOptions, tick, winOptions } from "../dialogs.js";
import { $, el, fill } from "../dom.js";
import { positionEditor } from "../board/position-editor.js";
import { get, post } from "../live.js";
import { askNewMatch } from "./new-match.js";
import { order, orderAsShown } from "./orders.js";
import { _ } from "../words.js";

export { order };

let table;
const shown = new Map();

/** Each button is [words, action, primary] or false. They are rebuilt only on a change, so a ticking clock takes no click away. */
function showButtons(holder, buttons) {
  const wanted = buttons.filter(Boolean);
  const before = shown.get(holder);
  shown.set(holder, wanted);
  if (JSON.stringify(before) === JSON.stringify(wanted)) return;
  const focused = holder.contains(document.activeElement) && document.activeElement.textContent;
  fill(
    holder,
    wanted.map(([words, , primary], at) =>
      el("button", { class: primary ? "primary" : "small", onclick: () => shown.get(holder)[at][1]() }, words),
    ),
  );
  if (focused) [...holder.children].find((button) => button.textContent === focused)?.focus();
}

export function showControls(now, { keeper, role, byHand, answer }) {
  table = now;
  const { phase, paused } = table;
  const does = (kind) => () => attempt((byHand[kind] ?? (() => order({ do: kind })))(table));
  const pause = paused || table.clock_held ? [_("Resume"), does("resume"), true] : [_("Pause"), does("pause")];
  if (!keeper) {
    showButtons($("#controls"), [pause, [_("Call the director"), does("call-director")]]);
    return;
  }
  const arrange = (words, primary = true) => table.misplaced > 0 && byHand.arrange && [words, does("arrange"), primary];
  if (table.practice) {
    showButtons($("#choices"), paused ? [pause] : practiceChoices(arrange));
    showButtons($("#controls"), practiceControls());
    return;
  }
  const playing = ["roll", "move", "illegal", "doubled"].includes(phase);
  const human = !table.computer || table.side !== table.computer;
  const answering = phase === "doubled" && human && !table.blunder;
  const disputed = table.misplaced > 0 || phase === "illegal";
  const newMatch = () => askNewMatch(table, byHand["new-match"] ?? order);
  showButtons(
    $("#choices"),
    paused
      ? [pause]
      : [
          answering && [_("Take"), does("take"), true],
          answering && [_("Drop"), does("drop"), true],
          answering && table.can_beaver && [_("Beaver"), does("beaver")],
          table.blunder && [_("Take it back"), does("undo"), true],
          table.blunder && [_("Keep it"), does("keep-play")],
          arrange(phase === "set-up" ? _("Set it up for me") : _("Put it back for me")),
          disputed && phase !== "set-up" && [_("Let it stand"), does("accept-board")],
          table.clock_held && pause,
          answer && [_("Check the unsure turn"), answer],
          phase === "over" && [_("New match"), newMatch, true],
        ],
  );
  showButtons($("#controls"), [
    table.can_undo && [_("Undo"), does("undo")],
    table.can_redo && [_("Redo"), does("redo")],
    human && table.can_double && [_("Double"), does("double")],
    table.can_hint && [_("Hint"), does("hint")],
    phase === "move" && [_("End the turn"), does("end-turn")],
    !paused && phase !== "over" && [table.clock && !table.clock_held && role === "director" ? _("Stop the clock") : _("Pause"), does("pause")],
    ["roll", "move", "illegal"].includes(phase) && [_("Correct the dice"), askDice],
    phase !== "over" && [_("Correct the position"), askPosition],
    playing && [_("Resign"), askResignation],
    [_("New match"), newMatch],
    role !== "director" && [_("Coach and sound"), askCoach],
  ]);
}

const practise = (step) => () => attempt(post("/practice", { do: step }));

/** In practice the cube is answered here, and the real one is left alone. */
function practiceChoices(arrange) {
  const answer = (words, kind) => [words, () => attempt(order({ do: kind })), true];
  return {
    "set-up": [arrange(_("Set it up for me"))],
    play: [arrange(_("Put it back for me")), table.finished && answer(_("That is my play"), "end-turn")],
    double: [answer(_("Double"), "double"), answer(_("No double"), "end-turn")],
    take: [answer(_("Take"), "take"), answer(_("Drop"), "drop")],
    judging: [],
    judged: [[_("Next position"), practise("next"), true], arrange(_("Show the best play"), false)],
  }[table.practice];
}

const practiceControls = () => [
  table.practice === "judged" ? [_("Try again"), practise("again")] : [_("Skip this position"), practise("next")],
  [_("Stop practising"), practise("stop")],
];

function askDice() {
  const order = orderAsShown();
  const { dice, turn } = table.board;
  const chooser = rollChooser(dice, [turn ?? "light", turn ?? "light"]);
  const who = !table.side && choice(_("Who plays it"), "side", sideOptions(table.names));
  ask(_("Correct the dice"), [chooser, who], async ({ side }) => {
    if (!chooser.roll) throw new Error(_("Choose both dice."));
    await order({ do: "set-dice", roll: chooser.roll, side });
  });
}

function askPosition() {
  const order = orderAsShown();
  const { board } = table;
  const editor = positionEditor(board, { side: board.turn ?? "light", mirrored: board.mirrored });
  const asSeen = el("button", { value: "seen" }, _("Accept the board as it stands"));
  const submit = (values, button) =>
    order(button ? { do: "accept-board" } : { do: "set-position", position: editor.position });
  ask(_("Correct the position"), editor, submit, { others: asSeen, size: "middling" });
}

/** Only people resign, and no more than they can still lose. */
function askResignation() {
  const order = orderAsShown();
  const most = table.most_resigned;
  const people = sideOptions(table.names).filter(([side]) => side in most);
  const who = choice(_("Who resigns"), "side", people, table.side);
  const howMuch = el("div");
  function showAmounts() {
    const wins = winOptions().filter(([win]) => win <= most[$("select", who).value]);
    fill(howMuch, choice(_("What is given up"), "win", [...wins, ["abandon", _("The whole match is abandoned")]]));
  }
  who.addEventListener("change", showAmounts);
  showAmounts();
  const content = [who, howMuch];
  ask(
    _("Resign"),
    content,
    ({ side, win }) => order(win === "abandon" ? { do: "abandon" } : { do: "resign", side, win: Number(win) }),
    { confirm: _("Resign") },
  );
}

async function askCoach() {
  const coach = await attempt(get("/coach"));
  if (!coach) return;
  const parts = {
    legal_plays: _("Show the legal plays"),
    explanations: _("Explain the rule behind an error"),
    pip_counts: _("Show pip counts"),
    hints: _("Give hints on request"),
    blunder_warnings: _("Warn after a blunder"),
  };
  const content = [
    Object.entries(parts).map(([name, words]) => tick(words, name, coach[name])),
    tick(_("Sound the buzzer"), "sound", !table.muted),
  ];
  ask(_("Coach and sound"), content, async (values) => {
    await order({ do: "mute", muted: !values.sound });
    await order({ do: "set-coach", ...Object.fromEntries(Object.keys(parts).map((name) => [name, name in values])) });
  });
}
