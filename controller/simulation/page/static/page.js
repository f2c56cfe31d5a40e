// @ts-nocheck
// The simulator's page. It reads the table's words as a player would, and then moves only the pieces.

import { showCamera } from "../camera/camera.js";
import { order } from "../table/controls.js";
import { buzz, ledStrip, showPlainLamps, wireButtons } from "./devices.js";
import { ask, attempt, choice, rollChooser } from "../dialogs.js";
import { $, el, fill, set } from "../dom.js";
import { follow } from "../live.js";
import { showConnection } from "../table/scoreboard.js";
import { tableHandlers } from "../table/view.js";
import { VirtualSet } from "./pieces.js";
import { _ } from "../words.js";

const HAND_SPOT = [0.25, 0.62];
const LIFTING_MS = 700; // Several frames with no dice, so that the next throw is seen as one.
const COMPUTERS_CHANCE_MS = 2_500;

let table;
let lastThrower = null;
let lastSound;
const virtual = new VirtualSet($("#board"), showSteps);
const showLeds = ledStrip($("#leds"), JSON.parse($("#table").dataset.leds));

/** A play that has been made, well or badly, is over once somebody throws. */
const played = () => table.phase === "illegal" || (table.phase === "move" && (table.finished || table.moved));

/** Who throws next, or null for the opening throw. A silent table does not say, so the players take turns unaided. */
function thrower() {
  const other = { light: "dark", dark: "light" };
  if (table.silent) return other[lastThrower] ?? null;
  return played() ? other[table.side] : (table.side ?? table.starter);
}

/** With no dice to pick up, as after Undo or in practice, a turn ends as by the table's button. */
const endTurn = () => (virtual.pieces.dice.length ? virtual.act("lift-dice") : attempt(order({ do: "end-turn" })));

async function throwDice(values = null, side = thrower()) {
  if (table.phase === "move" && table.finished && side !== table.side) {
    await endTurn();
    // The computer may want to double or to throw its own dice, and the coach to warn of a blunder.
    await new Promise((resolve) => setTimeout(resolve, table.computer ? COMPUTERS_CHANCE_MS : LIFTING_MS));
    const itsOwn = side === table.computer && table.opponent.throws;
    if (itsOwn || table.blunder || !["move", "roll"].includes(table.phase)) return;
  }
  await virtual.act("throw", { side, values });
  const [light, dark] = virtual.pieces.dice.map((die) => die.value);
  lastThrower = side ?? (light === dark ? null : light > dark ? "light" : "dark");
}

function resetBoard() {
  const sweep = () => ((lastThrower = null), virtual.act("sweep"));
  if (!table.under_way) return sweep();
  const warning = _("The referee takes a board that is set up again as a resignation, and scores this game.");
  ask(_("Reset the board"), el("p", {}, warning), sweep, { confirm: _("End the game") });
}

function askRoll() {
  const side = thrower();
  const chooser = rollChooser(null, side ? [side, side] : ["light", "dark"]);
  const throwers = [["", _("One die each")], ...Object.entries(table.names)];
  ask(
    _("Choose the roll"),
    [chooser, choice(_("Who throws"), "side", throwers, side)],
    async (values) => {
      if (!chooser.roll) throw new Error(_("Choose both dice."));
      await throwDice(chooser.roll, values.side || null);
    },
    { confirm: _("Throw the dice") },
  );
}

function showSteps() {
  const { pieces } = virtual;
  if (!table || !pieces) return;
  const moving = table.phase === "move" || table.phase === "illegal";
  const finished = table.phase === "move" && table.finished;
  const diceless = table.phase === "move" && !pieces.dice.length;
  const step = finished ? "lift" : moving ? "move" : table.phase === "roll" ? "throw" : null;
  for (const name of ["throw", "move", "lift"]) set($(`#step-${name}`), { "aria-current": name === step && "step" });
  set($("#throw"), { class: step === "throw" && "primary" });
  set($("#lift"), { class: step === "lift" && "primary", disabled: !pieces.dice.length && !diceless });
  fill($("#lift"), diceless ? _("End the turn") : _("Pick up the dice"));
  for (const button of [$("#throw"), $("#sweep")]) button.disabled = Boolean(table.practice);
  for (const button of [$("#blunder"), $("#autoplay")]) button.disabled = !moving;
  fill($("#autoplay"), table.suggested ? _("make the play shown") : _("make a legal one"));
  set($("#hand"), { "aria-pressed": String(Boolean(pieces.hand)) });
  set($("#dim"), { "aria-pressed": String(pieces.dim) });
  set($("#cock"), { "aria-pressed": String(pieces.cocking) });
  $("#steps").hidden = pieces.acting || Boolean(table.practice);
  $("#trouble").parentElement.hidden = $("#set").inert = pieces.acting;
  $("#acting").hidden = !pieces.acting;
}

const cubeIsOffered = () => virtual.pieces.cube_spot[0] > 0 && virtual.pieces.cube_spot[0] < 1;

const byHand = {
  arrange: () => virtual.act("arrange"),
  double: ({ side, board }) => virtual.act("double", { side, face: board.cube.value * 2 }),
  // After Undo the cube may lie with the taker already, and then there is nothing for the camera to see.
  take: ({ side, board }) =>
    cubeIsOffered() ? virtual.act("take", { side, face: board.cube.value }) : order({ do: "take" }),
  "new-match": (message) => order(message).then(() => virtual.act("arrange")),
};

const clicks = {
  throw: () => throwDice(),
  choose: askRoll,
  lift: endTurn,
  blunder: () => virtual.act("misplay"),
  autoplay: () => virtual.act("play"),
  hand: () => virtual.act("hand", { spot: virtual.pieces.hand ? null : HAND_SPOT }),
  dim: () => virtual.act("dim"),
  cock: () => virtual.act("cock"),
  bump: () => virtual.act("bump"),
  "other-set": () => virtual.act("other-set"),
  sweep: resetBoard,
  "take-over": () => virtual.act("take-over"),
};
for (const [id, action] of Object.entries(clicks)) $(`#${id}`).addEventListener("click", action);

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("dialog, input, select") || event.ctrlKey || event.metaKey || event.altKey;
  if (event.key.toLowerCase() === "t" && !typing && !event.repeat && table)
    $(virtual.pieces.dice.length || (table.phase === "move" && table.finished) ? "#lift" : "#throw").click();
});

wireButtons((button, held) => virtual.act("press", { button, held }));
showCamera($("#camera"), () =>
  $("#reading")?.checked ? "/camera/reading.jpg?width=640" : "/camera/picture.jpg?width=640",
);

/** A double that was answered by a button, in practice or by the computer leaves the cube lying on the field. */
function putCubeAway({ board: { cube } }) {
  if (cubeIsOffered()) virtual.act("take", { side: cube?.owner ?? null, face: cube?.value ?? 1 });
}

function onTable(shown) {
  if (table?.phase === "doubled" && shown.phase !== "doubled" && virtual.pieces) putCubeAway(shown);
  table = shown;
  virtual.board.number(table.board.turn ?? "light");
  showSteps();
}

follow(
  "/simulator/events",
  {
    ...tableHandlers(onTable, { byHand }),
    pieces: (pieces) => virtual.show(pieces),
    leds: showLeds,
    lamps: showPlainLamps,
    display: (address) => address && ($("#display").src = address),
    sound({ serial, notes }) {
      if (lastSound !== undefined && serial !== lastSound && navigator.userActivation?.hasBeenActive) buzz(notes);
      lastSound = serial;
    },
  },
  showConnection,
);
