// The entry point: chooses the visible section, and sends a request for each button.

import { showBoard } from "./board.js";
import { Connection } from "./connection.js";
import { showControls } from "./controls.js";
import { getById, updateChildren, createElement, setText } from "./dom.js";
import { saveValue, loadValue } from "./storage.js";
import { showSecret } from "./secret.js";

// Milliseconds. A second tap must not land on whatever the first one brought up, such as a word.
const DOUBLE_TAP_INTERVAL = 400;
// A selector, because querying visibility would force a layout.
const HIDDEN_SELECTOR = "[hidden], .giving #captions, details:not([open]) > :not(summary)";

const connection = new Connection({ showView, showLocked, showOffline });
let myName = "";
let stateVersion = 0; // of the view on screen, so that a late tap is not applied to the next turn

// Most updates change only the status and a caption, and those measure and rebuild nothing.
function showView(view, hasChanged) {
  const focused = document.activeElement;
  if (hasChanged("status")) showError("");
  myName = view.name;
  stateVersion = view.version;
  setText(getById("offline"), "");
  if (hasChanged("title")) setText(getById("title"), (document.title = view.title));
  if (hasChanged("role")) showSection(view.role);
  if (hasChanged("players", "in_match", "asking")) showSeating(view);
  if (hasChanged("controls", "running", "in_match", "elsewhere", "may_leave")) showMoves(view);
  showBoard(view, hasChanged);
  if (hasChanged("secrets", "word")) showSecret(view.secrets, view.word);
  if (!focused.isConnected || focused.closest(HIDDEN_SELECTOR)) restoreFocus();
}

function showMoves(view) {
  showControls(view, (move, slots) => sendRequest({ type: "play", move, slots, version: stateVersion }));
  document.body.classList.toggle("filling", Boolean(document.querySelector("#controls .card")));
  getById("rejoin").hidden = !view.elsewhere;
  getById("leave").hidden = !view.may_leave;
  getById("more").hidden = !view.may_leave && !getById("tucked").children.length;
}

function showSeating({ players, in_match, asking }) {
  const free = players.filter(({ phone }) => !phone).map(({ name }) => name);
  const buildSeatButton = (name) =>
    createElement("button", { onclick: () => sendRequest({ type: "sit", name }) }, `I'm ${name}`);
  updateChildren(getById("free-seats"), free, buildSeatButton);
  getById("name-form").hidden = in_match;
  getById("name").value ||= loadValue("name") ?? "";
  getById("asking").hidden = !asking;
  getById("seating-options").hidden = asking;
}

function showLocked(message, waiting) {
  setText(getById("offline"), "");
  showSection("locked");
  if (message) showError(message);
  getById("me").hidden = true;
  getById("waiting").hidden = !waiting;
}

// Hide the secret, which may no longer be this player's.
function showOffline(message) {
  setText(getById("offline"), message);
  showSecret([], false);
}

function showSection(role) {
  if (document.body.dataset.role !== role) {
    getById("more").open = false;
    showError("");
  }
  document.body.dataset.role = role;
  const visibleId = { locked: "door", newcomer: "seating" }[role] ?? "table";
  for (const id of ["door", "seating", "table"]) getById(id).hidden = id !== visibleId;
}

// Called when the focused control is removed, so that a screen reader keeps its position.
function restoreFocus() {
  const giving = document.body.classList.contains("giving");
  const target = giving ? getById("read") : document.querySelector("section:not([hidden]) h2");
  target.focus();
}

function showError(message) {
  if (message)
    getById("problem").replaceChildren(message); // even the same one is read out again
  else setText(getById("problem"), "");
}

async function sendRequest(request) {
  if (document.body.classList.contains("busy")) return false;
  document.body.classList.add("busy");
  showError("");
  const settled = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_INTERVAL));
  const problem = await connection.send(request);
  showError(problem);
  if (problem) getById("problem").scrollIntoView({ block: "nearest" });
  settled.then(() => document.body.classList.remove("busy"));
  return !problem;
}

function handleSubmit(id, action) {
  getById(id).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

handleSubmit("code-form", () => {
  const code = getById("code").value.replace(/\D/g, "");
  showError(code ? "" : "The room code is six digits.");
  if (code) connection.open(code);
});
handleSubmit("name-form", () => sendRequest({ type: "sit", name: getById("name").value }));
getById("name").oninput = () => saveValue("name", getById("name").value);
getById("rejoin").onclick = () => sendRequest({ type: "sit", name: myName });
for (const type of ["share", "watch", "leave"]) getById(type).onclick = () => sendRequest({ type });

const scannedCode = location.pathname.match(/^\/(\d+)$/)?.[1];
history.replaceState(null, "", "/"); // or a reload tomorrow would count as a wrong guess
if (scannedCode || loadValue("ticket")) connection.open(scannedCode);
else showLocked("", false);
