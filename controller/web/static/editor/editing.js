// @ts-nocheck
// The state of the editor, and what each key does to it. Nothing here draws: `show` is called after every change.

import { winOptions } from "../dialogs.js";
import { opponent } from "../board/geometry.js";
import { get, post } from "../live.js";
import { _ } from "../words.js";
import { rowsOf } from "./rows.js";

export class Editing {
  rows = [];
  at = 0;
  inserting = false;
  otherSide = false;
  text = "";
  /** On offer: each has `run()`, and either `label` or the server's `entries`. */
  choices = [];
  /** Among the choices, or -1 while they are only shown and the arrow keys still move through the record. */
  chosen = -1;
  /** Said above the choices, each with `text` and `tone`. */
  prompts = [];

  /** Which rows the arrow keys stop at. */
  listed = (_row) => true;

  constructor(address, show, fetchRecord) {
    Object.assign(this, { address, show, fetchRecord });
  }

  get row() {
    return this.rows[this.at];
  }

  /** Where a turn that is typed now would go, and whose it would be. A turn out of order has one missing before it. */
  get slot() {
    const { kind, index: start, side: own, due, check } = this.row;
    const replaces = kind === "turn" && !this.inserting && !(check && due && due !== own);
    const side = replaces ? own : (due ?? (kind === "turn" ? opponent(own) : "light"));
    return { start, stop: start + replaces, side: this.otherSide ? opponent(side) : side };
  }

  /** Fetches the record, and keeps to the same place in it unless given another. */
  async load(game = this.row?.game.number ?? 0, index = this.row?.index ?? 0) {
    this.match = await this.fetchRecord();
    this.rows = rowsOf(this.match);
    const found = this.rows.findIndex(
      (row) =>
        row.game.number > game ||
        (row.game.number === game && row.kind !== "flag" && (row.index >= index || row.kind === "end")),
    );
    this.at = found < 0 ? this.rows.length - 1 : found;
  }

  select(at, inserting = false) {
    this.at = Math.min(Math.max(at, 0), this.rows.length - 1);
    Object.assign(this, { inserting, otherSide: false, text: "" });
    this.offer([], [], -1);
    if (this.row.gap && this.address) this.#offerFillings();
  }

  offer(choices, prompts = [], chosen = 0) {
    Object.assign(this, { choices, prompts, chosen: choices.length ? chosen : -1, fillings: null });
  }

  move(by) {
    if (this.chosen >= 0) return void (this.chosen = Math.min(Math.max(this.chosen + by, 0), this.choices.length - 1));
    let at = this.at + by;
    while (this.rows[at] && !this.listed(this.rows[at])) at += by;
    this.select(this.rows[at] ? at : this.at);
  }

  /** Goes to the next row that passes the test, forwards or backwards and round the end. */
  find(test, direction = 1) {
    const places = this.rows.map((_row, by) => (this.at + direction * (by + 1) + this.rows.length) % this.rows.length);
    this.select(places.find((place) => test(this.rows[place], this.rows[place - 1])) ?? this.at);
  }

  async type(text) {
    if (!text.trim()) return this.select(this.at, this.inserting);
    const query = new URLSearchParams({ ...this.slot, text });
    const { choices, why_none } = await get(`${this.address}/games/${this.row.game.number}/plays?${query}`);
    Object.assign(this, { text, whyNone: why_none });
    this.offer(choices.map(this.#runnable), why_none && text.length > 1 ? [{ text: why_none, tone: "" }] : []);
  }

  async swapSide() {
    this.otherSide = !this.otherSide;
    if (this.text) await this.type(this.text);
  }

  async chooseFilling() {
    await this.fillings;
    this.chosen = this.choices.length ? 0 : -1;
  }

  /** Takes the choice that is marked, or else confirms the row as it stands. */
  async enter() {
    const { kind, game, index, check } = this.row;
    if (this.chosen >= 0) return this.choices[this.chosen].run();
    if (this.text) return this.offer([], [{ text: this.whyNone, tone: "bad" }]);
    if (this.inserting) return this.select(this.at, true);
    if (!check) return this.move(1);
    if (kind === "end") return this.#setResult(game.outcome.winner, game.outcome.win);
    return this.save({ do: "correct-turn", game: game.number, index }, () => this.#goOn(game.number, index + 1, true));
  }

  /** A double or an answer takes the place of one of its own kind, and otherwise goes before the row. */
  cube(wanted) {
    const { game, index: start, action: own, side: caller } = this.row;
    const last = game.entries[start - 1];
    const cube = wanted === "beaver" && last?.action === "beaver" ? "raccoon" : wanted;
    const replaces = Boolean(own) && !this.inserting && (own === "double") === (cube === "double");
    const due = cube !== "double" && last?.action ? opponent(last.side) : (this.row.due ?? caller ?? "light");
    const side = this.otherSide ? opponent(due) : due;
    return this.#replace({ start, stop: start + replaces, entries: [{ side, cube }] });
  }

  /** A double goes together with its answer. */
  remove() {
    const { kind, game, index: start, flag, action } = this.row;
    if (kind === "flag") return this.save({ do: "dismiss-flag", index: flag });
    if (kind === "end" || this.inserting) return this.select(this.at);
    let stop = start + 1;
    while (action === "double" && (game.entries[stop]?.action ?? "double") !== "double") stop += 1;
    return this.save({ do: "replace-entries", game: game.number, start, stop });
  }

  offerResults() {
    const { game } = this.row;
    const choices = Object.entries(this.match.names).flatMap(([side, name]) =>
      winOptions().map(([win, kind]) => ({
        label: _("{name} wins: {kind}", { name, kind }),
        run: () => this.#setResult(side, win),
      })),
    );
    const forfeit = (label, side) => ({ label, run: () => this.save({ do: "correct-forfeit", side }) });
    if (this.match.closed)
      choices.push(
        ...Object.entries(this.match.names).map(([side, name]) =>
          forfeit(_("{name} wins the match by forfeit.", { name }), opponent(side)),
        ),
        forfeit(_("Reopen the match"), null),
      );
    const present = game.outcome ? (game.outcome.winner === "dark") * 3 + Math.min(game.outcome.win, 3) - 1 : 0;
    this.offer(choices, [{ text: _("The result of game {number}", { number: game.number + 1 }), tone: "" }], present);
  }

  /** `askStart` opens the dialog for the game's first position. */
  offerGameEdits(askStart) {
    const { game, index, kind } = this.row;
    const edit = (label, name, more, then) => ({
      label,
      run: () => this.save({ do: name, game: game.number, ...more }, then),
    });
    const toStartOf = (number) => () => this.#reload(number, 0);
    const isLast = !this.match.games.some(({ number, entries }) => number > game.number && entries.length);
    const choices = [
      index > 0 &&
        kind !== "end" &&
        edit(_("A new game begins here"), "split-game", { index }, toStartOf(game.number + 1)),
      game.outcome &&
        edit(isLast ? _("This game has no result") : _("Merge this game with the next"), "merge-games", {}, () =>
          this.#reload(game.number, game.entries.length),
        ),
      edit(_("Add a game before this one"), "add-game", {}, toStartOf(game.number)),
      edit(_("Remove this game"), "remove-game", {}, toStartOf(game.number)),
      { label: _("The position at the start"), run: () => askStart(game) },
    ];
    this.offer(choices.filter(Boolean), [{ text: game.title, tone: "" }]);
  }

  /** Undoes or redoes, and goes to the first row that this changes. */
  async revert(message) {
    const sketch = (row) => JSON.stringify([row?.kind, row?.side, row?.roll, row?.words, row?.verdicts]);
    const before = this.rows.map(sketch);
    await this.send(message);
    const changed = this.rows.findIndex((row, place) => sketch(row) !== before[place]);
    if (changed >= 0) this.select(changed);
  }

  /** Asks first if the rules forbid it. `then` fetches the record and moves on. */
  async save(message, then = () => this.#reload()) {
    const edit = { ...message, revision: this.match.revision };
    const run = () => this.#post("corrections", edit).then(then);
    const warnings = await this.#post("warnings", edit);
    if (!warnings.length) return run();
    const back = { label: _("Go back"), run: () => this.select(this.at, this.inserting) };
    this.offer(
      [back, { label: _("Save it all the same"), run }],
      warnings.map((text) => ({ text, tone: "bad" })),
    );
  }

  /** Saves without asking. */
  async send(message) {
    await this.#post("corrections", { revision: this.match.revision, ...message });
    await this.#reload();
  }

  /** After a refusal the record is fetched again, since someone else may have changed it. */
  async #post(path, edit) {
    try {
      return await post(`${this.address}/${path}`, edit);
    } catch (refusal) {
      await this.#reload();
      throw refusal;
    }
  }

  async #reload(game, index) {
    await this.load(game, index);
    this.select(this.at);
  }

  #runnable = (choice) => ({ ...choice, run: () => this.#replace(choice) });

  #replace({ start, stop, entries }) {
    const { game, check, guess } = this.row;
    const inGap = entries.every((entry) => !entry.cube) && (start === stop || guess);
    const message = { do: "replace-entries", game: game.number, start, stop, entries };
    return this.save(message, () => this.#goOn(game.number, start + entries.length, check, inGap));
  }

  #setResult(winner, win) {
    const { game, check } = this.row;
    const message = { do: "correct-outcome", game: game.number, winner, win };
    return this.save(message, () => this.#goOn(game.number + 1, 0, check));
  }

  /** After an edit: stay in a gap until it is closed, and then go on through the queue. */
  async #goOn(game, index, wasQueued, inGap = false) {
    await this.load(game, index);
    const { check, gap, guess, kind, game: landed } = this.row;
    const typingOn = kind === "end" && inGap && !landed.outcome;
    if (wasQueued && !check && !typingOn && this.match.unsure) this.find((row) => row.check);
    else this.select(this.at, Boolean(inGap && gap && !guess));
  }

  /** The search takes a moment, so it runs beside the keys, and is dropped if anything else is offered meanwhile. */
  #offerFillings() {
    const { game, index } = this.row;
    const pause = new Promise((resolve) => setTimeout(resolve, 200));
    const fillings = pause.then(async () => {
      if (this.fillings !== fillings) return;
      const found = await get(`${this.address}/games/${game.number}/gap?start=${index}`).catch(() => []);
      if (this.fillings !== fillings) return;
      const text = found.length
        ? _("Turns may be missing here. Type their rolls, or press G and pick one of these guesses.")
        : _("Turns may be missing here. Type their rolls.");
      this.offer(found.map(this.#runnable), [{ text, tone: "info" }], -1);
      this.show();
    });
    this.fillings = fillings;
  }
}
