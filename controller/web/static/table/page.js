// @ts-nocheck
// A real table's page, for spectators, players and the director.

import { drawPosition } from "../board/diagram.js";
import { $ } from "../dom.js";
import { showGuide } from "./guide.js";
import { follow } from "../live.js";
import { showConnection } from "./scoreboard.js";
import { role, tableHandlers } from "./view.js";

const director = role === "director" ? await import("./director.js") : null;

function draw(table) {
  drawPosition($("#board"), table.board);
  $("#board").classList.toggle("stale", !table.live);
  showGuide(table.guide);
  director?.keep(table);
}

const handlers = { ...tableHandlers(draw, { entryButtons: director?.entryButtons }), ...director?.handlers };
follow(`/events/${role}`, handlers, showConnection, { whileHidden: Boolean(director) });
