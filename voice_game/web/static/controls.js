// Builds a button or a form for each move, from the server's description of it.

import { getById, capitalize, updateChildren, createElement } from "./dom.js";
import { getDraft, deleteDrafts, saveDraft } from "./storage.js";

const MAX_TEXT_LENGTH = 1000;

// `playMove(move, slots)` resolves to whether the move was made.
export function showControls({ controls, running, in_match }, playMove) {
  // A pause takes the controls away too, but the drafts must survive it.
  const isRemoved = (move) => !controls.some((control) => control.move === move);
  if (running || !in_match) deleteDrafts(isRemoved);

  const shown = controls.filter((control) => control.rank !== "tucked");
  const multiSelects = shown.filter(({ fields }) => fields[0]?.kind === "several");
  const arranged = shown
    .map((control) => {
      const isCrowded = multiSelects.length > 1 && multiSelects.includes(control);
      return { ...control, folded: isCrowded || control.fields.length > 1 };
    })
    .sort((one, other) => getSortKey(one) - getSortKey(other));
  const tucked = controls.filter((control) => control.rank === "tucked");
  tucked.sort((one, other) => Math.sign(one.fields.length) - Math.sign(other.fields.length));
  updateChildren(getById("controls"), arranged, (control) => buildControl(control, playMove));
  updateChildren(getById("tucked"), tucked, (control) => buildControl(control, playMove));
}

// Sending an answer may end the player's turn, so the choices that go with it come before it.
function getSortKey({ fields, rank }) {
  if (fields.length) return fields.some(({ slot }) => slot === "text") ? 1 : 0;
  return { first: 2, second: 3 }[rank] ?? 4;
}

function buildControl(control, playMove) {
  const { move, label, rank, fields, folded } = control;
  if (!fields.length)
    return createElement("button", { className: rank, onclick: () => playMove(move, {}) }, label);
  if (folded)
    return createElement(
      "details",
      { className: "card" },
      createElement("summary", {}, label),
      buildForm(control, playMove),
    );
  if (rank !== "tucked" && fields.length === 1 && fields[0].kind === "one") {
    const [{ slot, options }] = fields;
    const buildButton = (name) =>
      createElement("button", { onclick: () => playMove(move, { [slot]: name }) }, capitalize(name));
    const picks = createElement("div", { className: "buttons picks" }, ...options.map(buildButton));
    return createElement("fieldset", { className: "card" }, createElement("legend", {}, label), picks);
  }
  return Object.assign(buildForm(control, playMove), { className: "card" });
}

function buildForm({ move, label, fields, rank }, playMove) {
  const isOnlyField = fields.length === 1;
  const send = createElement("button", { className: rank === "tucked" ? "" : "send" }, "Send");
  send.setAttribute("aria-label", `Send: ${label}`);
  const parts = fields.map((part) =>
    buildField(part, isOnlyField ? label : capitalize(part.slot), getDraft(move)[part.slot]),
  );
  const element = createElement("form", {}, ...parts, send);

  const readSlots = () => {
    const data = new FormData(element);
    const value = ({ slot, kind }) => (kind === "several" ? data.getAll(slot) : data.get(slot));
    return Object.fromEntries(fields.map((part) => [part.slot, value(part)]));
  };
  element.oninput = () => saveDraft(move, readSlots());
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (await playMove(move, readSlots())) {
      deleteDrafts((other) => other === move);
      element.reset();
      if (element.contains(document.activeElement)) send.focus(); // puts the keyboard away
    }
  };
  return element;
}

function buildField({ slot: name, kind, options }, label, draftValue) {
  if (kind === "several") {
    const buildCheckbox = (value) => {
      const input = createElement("input", {
        type: "checkbox",
        name,
        value,
        checked: !!draftValue?.includes(value),
      });
      return createElement("label", { className: "tick" }, input, capitalize(value));
    };
    return createElement("fieldset", {}, createElement("legend", {}, label), ...options.map(buildCheckbox));
  }
  const input = kind === "one" ? buildSelect(options) : buildTextBox(kind);
  Object.assign(input, { name, required: true, value: draftValue ?? "" });
  return createElement("label", {}, label, input);
}

function buildSelect(options) {
  const each = options.map((value) => createElement("option", { value }, capitalize(value)));
  return createElement("select", {}, createElement("option", { value: "" }, "Choose…"), ...each);
}

function buildTextBox(kind) {
  const box = kind === "story" ? createElement("textarea", { rows: 3 }) : createElement("input");
  return Object.assign(box, { maxLength: MAX_TEXT_LENGTH, autocomplete: "off" });
}
