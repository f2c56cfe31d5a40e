// Sends a file to the server, which says what it was.

import { get } from "../live.js";
import { _ } from "../words.js";

/** @typedef {{kind: "video" | "position" | "match", link: string, words: string, findings: string[]}} Taken */

/**
 * Rejects with an error whose message can be shown. Unlike `fetch`, XMLHttpRequest tells how much has been sent.
 * @param {File} file
 * @param {(share: number) => void} [onProgress]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Taken>}
 */
export async function upload(file, onProgress = () => {}, signal = undefined) {
  const { name, size } = file;
  await get(`/drop/room?${new URLSearchParams({ name, size: String(size) })}`);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const cancelled = () => reject(new Error(_("{name} was not sent.", { name })));
    if (signal?.aborted) return cancelled();
    signal?.addEventListener("abort", () => request.abort());
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onabort = cancelled;
    request.onerror = () => reject(new Error(_("{name} did not arrive whole. Try again.", { name })));
    request.onload = () => {
      if (request.status === 200) resolve(request.response);
      else reject(new Error(request.response?.detail ?? _("That was refused.")));
    };
    request.responseType = "json";
    request.open("POST", `/drop?${new URLSearchParams({ name })}`);
    request.send(file);
  });
}
