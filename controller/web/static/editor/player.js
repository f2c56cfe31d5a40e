// @ts-nocheck
// The recording beside the board. All its files are one film, on the match's own time.
// A file is played as it is where the browser can. Otherwise the server cuts it into short clips that it can play.

import { $, fill, set } from "../dom.js";
import { _ } from "../words.js";

const SPEEDS = [0.25, 0.5, 1, 1.5, 2, 4];
const SETTLE_MS = 120; // Running down the list must not order a clip for every row on the way.

export function timeText(t) {
  const hundredths = Math.round(t * 100);
  const [hours, minutes] = [Math.floor(hundredths / 360_000), Math.floor(hundredths / 6000) % 60];
  const seconds = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${seconds}` : `${minutes}:${seconds}`;
}

export class Player {
  #video = $("#video");
  #piece = null;
  #speed = 1;
  #playing = false;
  #timer;
  time = 0;

  /** `files` is the server's list of the recording's files. */
  constructor(address, files) {
    this.files = files.map((file, index) => ({ ...file, url: `${address}/video/${index}` }));
    const video = this.#video;
    const last = this.files.at(-1);
    this.start = Math.max(0, this.files[0].offset);
    this.end = last.offset + (last.duration ?? Infinity);
    video.addEventListener("loadedmetadata", () => (video.videoWidth ? this.#place() : this.#failed()));
    video.addEventListener("error", () => this.#failed());
    video.addEventListener("seeked", () => set(video, { "aria-busy": false }));
    video.addEventListener("timeupdate", () => this.#follow());
    video.addEventListener("ended", () => this.#playOn());
    video.addEventListener("click", () => this.toggle());
    set($("#scrub"), { min: this.start, max: this.end, hidden: this.end === Infinity });
    $("#scrub").addEventListener("input", ({ target }) => this.seek(target.valueAsNumber));
  }

  seek(t) {
    this.time = Math.min(Math.max(t, this.start), this.end - 0.001);
    this.#showTime();
    clearTimeout(this.#timer);
    this.#timer = null;
    const piece = this.#pieceAt(this.time);
    if (piece.url === this.#piece?.url) return this.#place();
    set(this.#video, { "aria-busy": "true" });
    this.#timer = setTimeout(() => this.#load(piece), this.#playing ? 0 : SETTLE_MS);
  }

  /** Aims at the middle of a frame, so that rounding can never show the same one twice. */
  step(frames) {
    this.pause();
    const { offset, frame_s: frame = 1 } = this.#pieceAt(this.time).file;
    this.seek(offset + (Math.floor((this.time - offset) / frame + 1e-3) + frames + 0.5) * frame);
  }

  toggle() {
    if (this.#playing) return this.pause();
    this.#playing = true;
    this.seek(this.time);
  }

  pause() {
    this.#follow();
    this.#playing = false;
    this.#video.pause();
  }

  changeSpeed(by) {
    this.#speed = SPEEDS[SPEEDS.indexOf(this.#speed) + by] ?? this.#speed;
    this.#video.playbackRate = this.#speed;
    this.#showTime();
  }

  /** The file or clip that shows a moment, and the times at which it starts and ends. */
  #pieceAt(t) {
    const place = Math.max(
      0,
      this.files.findLastIndex(({ offset }) => offset <= t),
    );
    const file = this.files[place];
    const end = this.files[place + 1]?.offset ?? this.end;
    if (file.as_it_is || !file.found) return { file, url: file.url, start: file.offset, end };
    const index = Math.floor((t - file.offset) / file.clip_s);
    const start = file.offset + index * file.clip_s;
    return { file, url: `${file.url}/clips/${index}`, start, end: Math.min(end, start + file.clip_s) };
  }

  #load(piece) {
    this.#timer = null;
    this.#piece = piece;
    this.#video.src = piece.url;
    $("#no-video").hidden = true;
  }

  #place() {
    const video = this.#video;
    if (!video.readyState || this.#timer) return;
    video.currentTime = this.time - this.#piece.start;
    video.playbackRate = this.#speed;
    if (!this.#playing) return;
    video.play().catch(() => {}); // A jump elsewhere interrupts it.
    const next = this.#pieceAt(this.#piece.end + 0.001);
    if (next.url !== this.#piece.url && !next.file.as_it_is && !this.#piece.ordered) {
      this.#piece.ordered = true;
      fetch(next.url, { headers: { Range: "bytes=0-0" } }).catch(() => {}); // So that it is made by the time it is due.
    }
  }

  #follow() {
    if (!this.#playing || this.#timer || !this.#video.readyState) return;
    this.time = this.#piece.start + this.#video.currentTime;
    this.#showTime();
  }

  #playOn() {
    if (!this.#playing) return;
    if (this.#piece.end >= this.end) this.pause();
    else this.seek(this.#piece.end + 0.001);
  }

  #failed() {
    const { file } = this.#piece;
    if (file.as_it_is) {
      file.as_it_is = false;
      return this.seek(this.time);
    }
    this.#playing = false;
    fill($("#no-video"), file.found ? _("This part of the video cannot be shown.") : missingText(file)).hidden = false;
  }

  #showTime() {
    $("#scrub").value = this.time;
    fill($("#time"), timeText(this.time), this.#speed !== 1 && ` × ${this.#speed}`);
  }
}

export const missingText = ({ name }) =>
  _("The video {name} has been deleted or moved. If it has moved, start gammoneye in the folder that holds it.", { name });
