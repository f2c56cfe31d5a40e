// @ts-nocheck
// The live parts that a real table's page and the simulator share.

import { showControls } from "./controls.js";
import { $, fill } from "../dom.js";
import { showHint } from "./hint.js";
import { noteInView, orderAsShown } from "./orders.js";
import { showNotes, showScore, showStatus } from "./scoreboard.js";
import { speak } from "./speech.js";
import { openEntry, openOutcome, showTurns } from "./turns.js";

export const role = $("#table").dataset.role;
const keeper = $("#table").dataset.keeper === "true";

/**
 * Handlers for the `table` and `turns` events. `onTable` draws the board. `byHand` replaces some orders with what a
 * player would do to the set, and `entryButtons` adds to the dialog of a turn.
 */
export function tableHandlers(onTable, { byHand = {}, entryButtons } = {}) {
  let table;
  let game;
  const open = keeper && ((entry) => openEntry("/matches/current", game.number, entry.index, orderAsShown(), entryButtons));

  function controls() {
    const unsure = game?.entries.findLast((entry) => entry.unsure);
    if (table && role !== "spectator")
      showControls(table, { keeper, role, byHand, answer: open && unsure && (() => open(unsure)) });
  }

  return {
    table(shown) {
      table = shown;
      noteInView(table.in_view);
      $(".turns").hidden = Boolean(table.practice);
      showScore(table);
      showStatus(table);
      showNotes(table);
      showHint(table.hint);
      speak(table.speech);
      controls();
      onTable(table);
    },
    turns(shown) {
      game = shown;
      fill($("#game-title"), game.title);
      showTurns($("#turns"), game, open, keeper && (() => openOutcome(game, table.names, orderAsShown())));
      controls();
    },
  };
}
