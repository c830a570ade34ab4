// Elements are only ever built from text nodes, so nothing that a player types can become markup.

export const getById = (id) => document.getElementById(id);

export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// Writing the same text again would make a screen reader repeat it.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const sources = new WeakMap();

// Give `parent` one child for each item. Unchanged children keep their focus and input.
export function updateChildren(parent, items, build) {
  const keys = items.map((item) => JSON.stringify(item));
  for (const child of [...parent.children]) {
    if (!keys.includes(sources.get(child))) child.remove();
  }
  keys.forEach((key, index) => {
    const rest = [...parent.children].slice(index);
    const child = rest.find((other) => sources.get(other) === key) ?? build(items[index]);
    sources.set(child, key);
    if (child !== rest[0]) parent.insertBefore(child, rest[0] ?? null);
  });
}
