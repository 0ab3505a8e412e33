// Small helpers. Users' text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const figure = (words, ...content) =>
  element("figure", {}, element("figcaption", {}, words), ...content);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Only if it differs, or a screen reader would say it again. */
export function setText(node, words) {
  if (node.textContent !== words) node.textContent = words;
}

/** Run `change`. If that hides or disables what had the focus, the nearest button gets it. */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const around = [];
  for (let node = focused?.parentElement; node; node = node.parentElement) around.push(node);
  change();
  const usable = (node) => node.isConnected && !node.disabled && node.checkVisibility();
  if (!around.length || usable(focused)) return;
  const near = around.flatMap((node) => [...node.querySelectorAll("button")]);
  near.find(usable)?.focus({ preventScroll: true });
}

/** What the user chose, kept for a reload of this tab. */
export const remembered = (name) => JSON.parse(sessionStorage[name] ?? "null");
export const remember = (name, value) => (sessionStorage[name] = JSON.stringify(value));

/** Something to tell the user, in words that are meant for them. */
export class Problem extends Error {}

/** A message stays until it is closed, or the user does something else. */
export function tell(words) {
  $("message-words").textContent = words;
  $("message").hidden = !words;
}

export function chooseFiles(use, multiple = false) {
  const onchange = () => use([...$("file").files]);
  Object.assign($("file"), { value: "", multiple, onchange }).click();
}
