// @ts-nocheck
// The set-up page: settings, checks, the LED map, Wi-Fi, restart and shut down.

import { ask, attempt, field, tick, toast } from "../dialogs.js";
import { $, $$, el, fill, set } from "../dom.js";
import { get, post } from "../live.js";
import { _ } from "../words.js";

const POLL_MS = 400;
const TONES = { ok: "good", absent: "", warning: "warn", fault: "bad" };
const VERDICTS = { ok: _("In order"), absent: _("Absent"), warning: _("Warning"), fault: _("Fault") };

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const form = $("#settings");
const inputs = $$("[name]", form);
let stored = new Map();

/** Null stands for the default. */
function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  if (input.value === "") return null;
  return input.type === "number" || "number" in input.dataset ? Number(input.value) : input.value;
}

async function showSettings() {
  const values = await get("/setup/settings");
  for (const input of inputs) input[input.type === "checkbox" ? "checked" : "value"] = values[input.name] ?? "";
  stored = new Map(inputs.map((input) => [input, valueOf(input)]));
  $("fieldset", form).disabled = false;
}

/** Reloads once another run of the table answers. */
async function reloadAfterRestart() {
  toast(_("The table is restarting."));
  document.body.classList.add("offline");
  for (;;) {
    await pause(POLL_MS);
    const answer = await fetch("/setup/run").catch(() => null);
    if (answer && (await answer.json().catch(() => run)) !== run) return location.reload();
  }
}

async function power(action) {
  await post(`/setup/${action}`);
  if (action === "shut-down") toast(_("Shutting down. Wait until the green light stays off before you unplug it."));
  else reloadAfterRestart();
}

async function save(event) {
  event.preventDefault();
  const changed = inputs.filter((input) => valueOf(input) !== stored.get(input));
  fill($(".error", form));
  try {
    await post("/setup/settings", { changes: Object.fromEntries(changed.map((input) => [input.name, valueOf(input)])) });
    await power("restart");
  } catch (refusal) {
    fill($(".error", form), refusal.message);
  }
}

let watching = 0;

/** Starts a chore, and shows what it finds until it ends or another is started. */
async function chore(address, body) {
  await post(address, body);
  for (const mine = ++watching; mine === watching; await pause(POLL_MS)) {
    const { running, done, findings } = await get("/setup/report");
    set($("#progress"), { hidden: !running, value: done });
    const line = ({ part, verdict, text }) =>
      el("li", {}, el("span", { class: `pill ${TONES[verdict]}` }, VERDICTS[verdict]), " ", el("b", {}, part), " ", text);
    fill($("#findings"), findings.map(line));
    if (!running) return;
  }
}

function askCornerLeds({ target: { dataset } }) {
  const light = ({ target }) => target.value && target.validity.valid && attempt(post("/setup/led", { led: +target.value }));
  const attributes = { type: "number", min: 0, max: dataset.count - 1, required: true, oninput: light, onfocus: light };
  const fields = dataset.points.split(",").map((point, at) => field(_("Light's {point}-point", { point }), at, attributes));
  const help = el("p", {}, _("Change each number until the light is at that point. Light's 24-point holds its two back checkers."));
  ask(_("Match the LEDs by hand"), [help, fields], (values) =>
    chore("/setup/corner-leds", { leds: Object.values(values).map(Number) }),
  );
}

function askNetwork() {
  const fields = [
    field(_("The network's name"), "name", { required: true, autocapitalize: "off" }),
    field(_("Password"), "password", { type: "password", autocomplete: "new-password" }),
    tick(_("It is hidden"), "hidden"),
  ];
  ask(_("Add a Wi-Fi network"), fields, (values) => chore("/setup/wifi", { ...values, hidden: "hidden" in values }));
}

const confirmed = (action, words) => ({ target }) =>
  ask(target.textContent, words && el("p", {}, words), action, { confirm: target.textContent });

form.addEventListener("submit", save);
for (const button of $$("[data-chore]"))
  button.addEventListener("click", () => attempt(chore(`/setup/chores/${button.dataset.chore}`)));
for (const button of $$("[data-power]")) button.addEventListener("click", confirmed(() => power(button.dataset.power)));
$("#flash")?.addEventListener(
  "click",
  confirmed(() => chore("/setup/chores/flash"), _("This replaces the program on the Pico that is plugged in.")),
);
$("#by-hand")?.addEventListener("click", askCornerLeds);
$("#wifi")?.addEventListener("click", askNetwork);
const run = await attempt(get("/setup/run"));
attempt(showSettings());
