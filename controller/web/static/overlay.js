// The table on a transparent page, for laying over a video stream. ?board=no leaves only the score and the words.

import { drawPosition } from "./diagram.js";
import { $, set } from "./dom.js";
import { follow } from "./live.js";
import { showConnection, showScore, showStatus } from "./scoreboard.js";

set($("#board"), { hidden: new URLSearchParams(location.search).get("board") === "no" });

function table(shown) {
  showScore(shown);
  showStatus(shown);
  drawPosition($("#board"), shown.board);
}

follow("/events/spectator", { table }, showConnection, { whileHidden: true });
