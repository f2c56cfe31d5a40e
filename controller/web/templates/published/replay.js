// @ts-nocheck
// Steps through each game. Without scripts the page lists every position. It is no module, as those need a server.

for (const player of document.querySelectorAll(".player")) {
  const list = player.querySelector("ol");
  const steps = [...list.children];
  let at = 0;

  const show = (wanted) => {
    at = Math.max(0, Math.min(steps.length - 1, wanted));
    steps.forEach((step, index) => step.firstChild.setAttribute("aria-current", index === at));
    player.querySelector(".shown").replaceChildren(steps[at].querySelector("svg").cloneNode(true));
    list.scrollTop = steps[at].offsetTop - list.clientHeight / 2;
  };

  steps.forEach((step, index) => step.addEventListener("click", () => show(index)));
  for (const button of player.querySelectorAll("[data-by]"))
    button.addEventListener("click", () => show(at + Number(button.dataset.by)));
  player.addEventListener("keydown", ({ key }) => show(at + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)));
  player.querySelector(".stage").hidden = false;
  show(0);
}
