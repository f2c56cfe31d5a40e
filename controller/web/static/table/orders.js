// @ts-nocheck
// Sends orders to the table. Each names what the page showed, so that none falls on another turn or another match.

import { ask } from "../dialogs.js";
import { el } from "../dom.js";
import { post } from "../live.js";
import { _ } from "../words.js";

let latest = null;
export const noteInView = (inView) => (latest = inView);

/** A director is asked first about an order that would end the match, reopen it or take turns back. */
export async function order(message, inView = latest) {
  const address = `/orders?${new URLSearchParams(inView ?? {})}`;
  const answer = await post(`${address}&ask=true`, message);
  if (!answer?.question) return;
  const { title, words, confirm } = answer.question;
  await new Promise((resolve, reject) => {
    const dialog = ask(title, el("p", {}, words), () => post(address, message).then(resolve, reject), { confirm });
    dialog.addEventListener("close", () => reject(new Error(_("Nothing was changed."))));
  });
}

/** Like `order`, for a dialog that opens now and may stay open while play goes on. */
export function orderAsShown(inView = latest) {
  return (message) => order(message, inView);
}
