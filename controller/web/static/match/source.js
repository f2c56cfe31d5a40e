// Where a match's page gets what it shows: from the server, or in a report from the file itself.

import { $ } from "../dom.js";
import { get } from "../live.js";

const inside = JSON.parse($("#answers")?.textContent ?? "null");
/** @type {Map<number, string>} */
const pictures = new Map(inside?.pictures);

export const frozen = inside !== null;
/** @type {string} */
export const address = frozen ? "" : $("#match").dataset.address;

/** @param {"record" | "analysis" | "log"} part */
export const fetchPart = async (part, query = "") => (frozen ? inside[part] : get(`${address}/${part}${query}`));

/** @param {number} t */
export const pictureUrl = (t) => (frozen ? pictures.get(t) : `${address}/pictures/${t}`);
