// Small helpers. Users' text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const figure = (words, ...content) =>
  element("figure", {}, element("figcaption", {}, words), ...content);

let messageTimer;

export function tell(words, seconds = 8) {
  Object.assign($("message"), { textContent: words, hidden: false });
  clearTimeout(messageTimer);
  if (seconds) messageTimer = setTimeout(() => ($("message").hidden = true), 1000 * seconds);
}

export function chooseFile(use) {
  Object.assign($("file"), { value: "", onchange: () => use($("file").files[0]) }).click();
}
