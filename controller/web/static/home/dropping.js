// The place to drop files. They are sent one after another, and each has a line that says what became of it.

import { $, el, fill } from "../dom.js";
import { percentText } from "../study/figures.js";
import { _ } from "../words.js";
import { upload } from "./upload.js";

let queue = Promise.resolve();
let unsent = 0;

/** Gives the function that sends the file. @param {File} file */
function announce(file) {
  const cancelling = new AbortController();
  const [bar, words] = [el("progress", { max: 1, value: 0, "aria-label": file.name }), el("span", { class: "quiet" })];
  const cancel = el("button", { class: "small", onclick: () => cancelling.abort() }, _("Cancel"));
  const line = el("li", { class: "notice arrival" }, el("b", {}, file.name), words, cancel, bar);
  $("#arrivals").append(line);

  /** @param {number} share */
  function onProgress(share) {
    fill(words, share < 1 ? _("{share} sent. Keep this page open.", { share: percentText(share) }) : _("Reading it…"));
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
    cancel.hidden = share >= 1;
  }

  return async () => {
    try {
      const taken = await upload(file, onProgress, cancelling.signal);
      const open = el("a", { class: "button small", href: taken.link }, _("Open"));
      const findings = taken.findings.map((finding) => el("p", { class: "finding" }, finding));
      if (taken.kind === "video") line.remove();
      else fill(line, el("span", {}, taken.words), open, findings).classList.add(findings.length ? "warn" : "good");
      return taken;
    } catch (error) {
      fill(line, el("span", {}, /** @type {Error} */ (error).message)).classList.add("bad");
      return null;
    }
  };
}

/** A photograph that comes alone is opened at once. @param {File[]} files @param {() => unknown} onTaken */
function take(files, onTaken) {
  for (const file of files.sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }))) {
    const send = announce(file);
    unsent += 1;
    queue = queue.then(async () => {
      const taken = await send();
      unsent -= 1;
      if (taken?.kind === "position" && files.length === 1 && !unsent) location.assign(taken.link);
      else if (taken) onTaken();
    });
  }
}

/** The whole page takes a drop. @param {() => unknown} onTaken */
export function acceptFiles(onTaken) {
  const input = $("#files");
  const takeChosen = () => {
    take([...input.files], onTaken);
    input.value = "";
  };
  input.addEventListener("change", takeChosen);
  takeChosen(); // Those that were given before this script came.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    $("#drop").classList.add("over");
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || $("#drop").classList.remove("over"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    $("#drop").classList.remove("over");
    take([...event.dataTransfer.files], onTaken);
  });
  window.addEventListener("beforeunload", (event) => unsent && event.preventDefault());
}
