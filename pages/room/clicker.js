// A dial that was dragged keeps the focus, and would take the clicker's Page keys for itself.

const BUTTONS = { PageUp: "story-back", PageDown: "story-on" };

function toStory(event) {
  if (!BUTTONS[event.key] || event.composedPath()[0].type !== "range") return;
  event.preventDefault();
  event.stopPropagation();
  document.querySelector(`.st-key-${BUTTONS[event.key]} button`).click();
}

export default function () {
  window.addEventListener("keydown", toStory, true);
  return () => window.removeEventListener("keydown", toStory, true);
}
