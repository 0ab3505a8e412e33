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
