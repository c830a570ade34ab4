// Persists the session token and form drafts across reloads. A secret word is never stored.

const values = {};
try {
  Object.assign(values, JSON.parse(localStorage.getItem("voice-game")));
} catch {
  // With storage blocked, it all lasts as long as the page does.
}

export const loadValue = (key) => values[key];

export function saveValue(key, value) {
  values[key] = value;
  try {
    localStorage.setItem("voice-game", JSON.stringify(values));
  } catch {
    // As above.
  }
}

export const getDraft = (move) => values.drafts?.[move] ?? {};

export const saveDraft = (move, slots) => saveValue("drafts", { ...values.drafts, [move]: slots });

export function deleteDrafts(shouldDelete) {
  const drafts = Object.entries(values.drafts ?? {});
  const rest = drafts.filter(([move]) => !shouldDelete(move));
  if (rest.length < drafts.length) saveValue("drafts", Object.fromEntries(rest));
}
