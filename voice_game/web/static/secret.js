// Shows the secret in large type, hidden from a screen reader until its player asks for it.

import { getById, setText } from "./dom.js";

const [card, text, announcer] = ["secret", "secret-text", "announcer"].map(getById);
const [MIN_FONT_SIZE, MAX_FONT_SIZE] = [1.5, 6]; // rem

export function showSecret(secrets, isWord) {
  const secret = secrets.join("\n");
  card.hidden = !secret;
  card.className = isWord ? "word" : "note";
  document.body.classList.toggle("giving", Boolean(secret) && isWord);
  setText(getById("read"), isWord ? "Read my word" : "Read what I sent");
  if (secret === text.textContent) return;
  text.setAttribute("aria-hidden", "true");
  text.textContent = secret;
  announcer.replaceChildren(secret && (isWord ? "You have a new word." : "Sent."));
  if (secret && isWord) navigator.vibrate?.(60);
  fitText();
}

getById("read").onclick = () => {
  text.removeAttribute("aria-hidden"); // so that it can be gone through letter by letter
  announcer.replaceChildren(text.textContent);
};

// Use the largest font size that fits without breaking a word or pushing the buttons off the screen.
function fitText() {
  text.style.fontSize = "";
  if (card.hidden || card.className !== "word") return;
  // Widths are rounded, so the fitting is done with a little to spare.
  Object.assign(text.style, { overflowWrap: "normal", marginInline: "2px" });
  // Each try costs a layout, so it goes straight to the size that the overflow suggests.
  for (let size = MAX_FONT_SIZE; ;) {
    text.style.fontSize = `${size}rem`;
    const [widthRatio, heightRatio] = [
      text.clientWidth / text.scrollWidth,
      innerHeight / 4 / text.offsetHeight,
    ];
    if (size === MIN_FONT_SIZE || !(widthRatio < 1 || heightRatio < 1)) break;
    size = Math.max(
      MIN_FONT_SIZE,
      size * Math.min(0.98 * widthRatio, heightRatio < 1 ? 0.92 * Math.cbrt(heightRatio) : 1),
    );
  }
  Object.assign(text.style, { overflowWrap: "", marginInline: "" });
}

addEventListener("resize", fitText);
