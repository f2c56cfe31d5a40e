// @ts-nocheck
// Talks to the server: follows its state, and sends it orders.

import { _ } from "./words.js";

const SILENCE_MS = 25_000; // Two and a half of the server's heartbeats.
const RETRY_MS = 1_000;

/**
 * Calls `handlers` (one function, or one for each named event) with every new state, and `onConnection` with whether
 * the server can be heard. A hidden tab lets its connection go, and catches up when it is shown again.
 */
export function follow(url, handlers, onConnection = () => {}, { whileHidden = false } = {}) {
  const named = typeof handlers === "function" ? { message: handlers } : handlers;
  let source;
  let timer;

  function wait(ms, then) {
    clearTimeout(timer);
    timer = setTimeout(then, ms);
  }

  /** The page itself says how to be let in again, as a director must be after a restart. */
  async function reloadIfLockedOut() {
    const answer = await fetch(url).catch(() => null);
    answer?.body?.cancel();
    if (answer?.status === 403) location.reload();
  }

  function lost() {
    if (source.readyState === EventSource.CLOSED) reloadIfLockedOut();
    source.close();
    onConnection(false);
    wait(RETRY_MS, connect);
  }

  function connect() {
    source?.close();
    clearTimeout(timer);
    if (document.hidden && !whileHidden) return;
    source = new EventSource(url);
    source.onopen = () => onConnection(true);
    source.onerror = lost;
    wait(SILENCE_MS, lost);
    for (const [name, handle] of Object.entries({ heartbeat() {}, ...named })) {
      source.addEventListener(name, (event) => {
        wait(SILENCE_MS, lost);
        handle(JSON.parse(event.data));
      });
    }
  }

  if (!whileHidden) document.addEventListener("visibilitychange", connect);
  connect();
}

/** Resolves to the server's answer, or rejects with an error whose message can be shown. */
export async function get(url, request = {}) {
  const response = await fetch(url, request).catch(() => {
    throw new Error(_("gammoneye cannot be reached. Is it still running?"));
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(typeof answer?.detail === "string" ? answer.detail : _("That was refused."));
  return answer;
}

export const post = (url, body = {}) =>
  get(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
