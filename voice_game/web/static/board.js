// Renders the public view: scores, status, players and captions.

import { getById, updateChildren, createElement, setText } from "./dom.js";

export function showBoard(view, hasChanged) {
  if (hasChanged("status", "over", "pace")) showStatus(view);
  if (hasChanged("standings")) showStandings(view);
  if (hasChanged("players", "role", "name", "in_match")) showPlayers(view);
  if (hasChanged("invitation")) showInvitation(view);
  if (hasChanged("captions", "transcript", "status")) showCaptions(view);
}

function showStatus({ status, over, pace }) {
  const [, headline, rest] = status.match(/^(.*?[.!?](?= )|.*)(.*)$/s);
  setText(getById("headline"), headline);
  setText(getById("question"), rest);
  document.body.classList.toggle("over", over);
  setBadge(getById("pace"), pace);
  getById("pace").classList.toggle("urgent", pace.endsWith("!"));
}

function showStandings({ standings }) {
  const top = Math.max(...standings.map(([, points]) => points));
  const leaders = standings.filter(([, points]) => points === top);
  const rows = standings.map(([name, points]) => [name, points, leaders.length === 1 && points === top]);
  updateChildren(getById("standings"), rows, buildStanding);
  getById("standings").classList.toggle("crowd", rows.length > 2);
}

function showPlayers({ players, role, name, in_match }) {
  const team = players.find((other) => other.name === name)?.team;
  const label = { shared: "Shared phone", player: [name, team].filter(Boolean).join(" · ") };
  setBadge(getById("me"), label[role] ?? "");
  updateChildren(getById("players"), in_match ? [] : players, buildPlayer);
  getById("players").classList.toggle("teams", Boolean(players[0]?.team));
}

function showInvitation({ invitation }) {
  getById("invitation").hidden = !invitation;
  if (!invitation) return;
  getById("qr").src = invitation.image;
  setText(getById("address"), invitation.address);
  setText(getById("room-code"), invitation.code);
}

function setBadge(element, text) {
  element.hidden = !text;
  setText(element, text);
}

function buildStanding([name, points, leads]) {
  const parts = [
    createElement("span", {}, name),
    " ",
    createElement("strong", {}, String(points).replace("-", "−")),
  ];
  return createElement("li", { className: leads ? "leads" : "" }, ...parts);
}

function buildPlayer({ name, team }) {
  return createElement("li", {}, name, team && createElement("small", {}, ` ${team}`));
}

// Tracked on scroll, because reading scrollTop forces a layout.
let scrolled = false;
getById("captions").onscroll = ({ target }) => (scrolled = target.scrollTop > 0);

// A phone has the last thing announced, and the scoreboard a running transcript.
function showCaptions({ captions, transcript, status }) {
  const log = getById("captions");
  // In a player's hand, a screen reader would only talk over the speaker.
  log.setAttribute("aria-live", transcript ? "polite" : "off");
  const lines = transcript ?? captions.filter(({ text }) => !status.includes(text.slice(0, -1)));
  const newest = log.lastElementChild;
  updateChildren(log, lines, ({ text }) => createElement("p", {}, text));
  log.hidden = !lines.length;
  if (log.lastElementChild === newest) return;
  log.style.fontSize = "";
  if (transcript) {
    const fresh = (line) => line.number >= captions[0]?.number;
    lines.forEach((line, index) => log.children[index].classList.toggle("fresh", fresh(line)));
    fitText(log, log.querySelector(".fresh"));
    log.scrollTop = log.scrollHeight;
  } else if (scrolled) {
    log.scrollTop = 0;
  }
}

// A television cannot be scrolled, so shrink a long announcement until it fits.
function fitText(log, first) {
  const bottom = () => log.lastElementChild.getBoundingClientRect().bottom;
  const height = () => bottom() - first.getBoundingClientRect().top;
  for (let size = 0.9; first && size > 0.5 && height() > 0.9 * log.clientHeight; size -= 0.1) {
    log.style.fontSize = `${size}em`;
  }
}
