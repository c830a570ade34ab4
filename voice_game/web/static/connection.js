// The WebSocket to the server, which reconnects whenever it is lost.
// Requests are never queued: a late "got it" would refer to another word.

import { saveValue, loadValue } from "./storage.js";

const RETRY_DELAY = 1000; // milliseconds
const IDLE_TIMEOUT = 10000; // the server sends something every four seconds

export class Connection {
  // `page` has showView(view, hasChanged), showLocked(message, waiting) and showOffline(message).
  constructor(page) {
    this.page = page;
    const reconnectIfStale = () => {
      const stale = !this.isAuthenticated || Date.now() - this.lastMessageTime > IDLE_TIMEOUT / 2;
      if (stale && !document.hidden && loadValue("ticket")) this.open();
    };
    document.addEventListener("visibilitychange", reconnectIfStale);
    addEventListener("online", reconnectIfStale);
  }

  open(code = this.code) {
    this.close();
    this.code = code;
    const socket = (this.socket = new WebSocket(`ws://${location.host}/socket`));
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", ticket: loadValue("ticket"), code }));
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = () => this.scheduleReconnect();
    this.setTimer(IDLE_TIMEOUT / 2, () => this.scheduleReconnect());
  }

  // Resolves to the error message, or to "" on success.
  send(request) {
    if (!this.isAuthenticated) return Promise.resolve("That wasn't sent. Try again once you're connected.");
    this.socket.send(JSON.stringify(request));
    return new Promise((resolve) => (this.resolveReply = resolve));
  }

  receive(update) {
    this.lastMessageTime = Date.now();
    this.setTimer(IDLE_TIMEOUT, () => this.scheduleReconnect());
    if (update.ticket) {
      saveValue("ticket", update.ticket);
      this.isAuthenticated = true;
      this.code = undefined;
    }
    if (update.view) {
      // The server sends the whole view once, and then only the keys that change.
      this.view = { ...this.view, ...update.view };
      this.page.showView(this.view, (...parts) => parts.some((part) => part in update.view));
    }
    if ("reply" in update) this.resolveReply?.(update.reply);
    if (update.replaced) {
      this.close();
      this.page.showOffline("The game is open in another tab. Reload to play here.");
    }
    if ("locked" in update) {
      this.close();
      this.code = undefined; // trying it again would count as another guess
      if (update.waiting) this.setTimer(RETRY_DELAY, () => this.open());
      else saveValue("ticket", undefined);
      this.page.showLocked(update.locked, update.waiting);
    }
  }

  scheduleReconnect() {
    this.close();
    this.page.showOffline("Reconnecting… Check that you're on the same Wi-Fi.");
    this.setTimer(RETRY_DELAY, () => this.open());
  }

  close() {
    clearTimeout(this.timer);
    this.isAuthenticated = false;
    this.resolveReply?.("That may not have arrived. Check, and try again.");
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
  }

  setTimer(delay, action) {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, delay);
  }
}
