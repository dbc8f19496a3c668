// Shows a frame at full size, and steps through the others on the page.

const dialog = document.querySelector("dialog");
const picture = new Image();
let shown;

function show(link) {
  shown = link;
  picture.src = link.href;
  picture.alt = dialog.querySelector("strong").textContent = link.querySelector("img").alt;
  dialog.append(picture);
  if (!dialog.open) dialog.showModal();
}

function step(by) {
  const links = [...document.querySelectorAll("[data-frame]")];
  show(links.at((links.indexOf(shown) + by) % links.length));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-frame]");
  if (link) {
    event.preventDefault();
    show(link);
  } else if (event.target.dataset.step) {
    step(Number(event.target.dataset.step));
  }
});

dialog.addEventListener("keydown", ({ key }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by) step(by);
});

// The button for more frames is replaced by them, so the keyboard's place must be handed on.
let pressedAfter;
document.addEventListener("htmx:beforeSwap", ({ target }) => {
  if (target.matches(".more")) pressedAfter = target.previousElementSibling;
});
document.addEventListener("htmx:afterSettle", () => {
  pressedAfter?.nextElementSibling?.querySelector("a")?.focus();
  pressedAfter = null;
});
