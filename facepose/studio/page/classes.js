// The list of classes and their examples. A row lasts as long as its class, and is changed in
// place, so that no click, focus or half-typed name is lost to a redrawing.

import { $, counted, element, setText } from "./dom.js";
import { address, command } from "./server.js";
import { state, watch } from "./state.js";

const AT_A_TIME = 120;
let rows = new Map(); // a class's number -> its row
let session;

const button = (words, onclick) => element("button", { onclick }, words);

// The next item slides under the pointer, so a double click would remove that one too.
const remover = (name, number) => (event) => event.detail > 1 || command(name, { number });

/** Make `parts` the children of `holder`, moving as few as possible. */
function arrange(holder, parts) {
  const wanted = new Set(parts);
  [...holder.children].filter((child) => !wanted.has(child)).forEach((child) => child.remove());
  parts.forEach(
    (part, i) => holder.children[i] === part || holder.insertBefore(part, holder.children[i]),
  );
}

function thumbnail(number) {
  const image = element("img", { src: address(`examples/${number}`), alt: "", loading: "lazy" });
  return Object.assign(button(image, remover("remove_example", number)), { className: "thumb" });
}

class Row {
  shown = 0; // how many thumbnails
  thumbnails = new Map();

  constructor(number) {
    this.field = element("input", { maxLength: 60, onchange: () => this.saveName() });
    this.field.oninput = () => (this.edited = true);
    this.field.addEventListener("keydown", ({ key }) => key === "Escape" && this.settle());
    this.toggle = button("", () => this.review(this.shown ? 0 : AT_A_TIME));
    this.record = Object.assign(button("Record"), { className: "record", value: number });
    this.remove = button("✕", remover("remove_class", number));
    this.more = button("More", () => this.review(this.shown + AT_A_TIME));
    this.empty = button("Remove all", remover("empty_class", number));
    this.gallery = element("div", { className: "review" });
    const controls = element(
      "div",
      { className: "row" },
      this.field,
      this.toggle,
      this.record,
      this.remove,
    );
    this.item = element("li", {}, controls, this.gallery);
  }

  /** A name that is refused stays in its field, marked, until it is mended or Escape is pressed. */
  async saveName() {
    if (!this.edited) return;
    const name = this.field.value;
    this.field.ariaInvalid = null;
    await command("rename_class", { number: this.group.number, name }).catch((problem) => {
      this.field.ariaInvalid = true;
      throw problem;
    });
    this.edited = this.field.value !== name;
  }

  settle() {
    this.edited = false;
    Object.assign(this.field, { value: this.group.name, ariaInvalid: null });
  }

  review(count) {
    this.shown = count;
    this.show(this.group);
  }

  show(group) {
    const { name, examples } = group;
    const renamed = name !== this.group?.name;
    this.group = group;
    if (renamed && (!this.edited || document.activeElement !== this.field)) this.settle();
    setText(this.toggle, counted(examples.length, "example"));
    Object.assign(this.toggle, { ariaExpanded: this.shown > 0, disabled: !examples.length });
    this.field.ariaLabel = `Name of ${name}`;
    this.toggle.ariaLabel = `Review ${examples.length} of ${name}`;
    this.record.ariaLabel = `Record ${name}`;
    this.remove.ariaLabel = `Delete ${name}`;
    this.empty.ariaLabel = `Remove all of ${name}`;
    const numbers = examples.slice(0, this.shown);
    this.thumbnails = new Map(numbers.map((n) => [n, this.thumbnails.get(n) ?? thumbnail(n)]));
    const parts = [...this.thumbnails.values()];
    parts.forEach((part, i) => (part.ariaLabel = `Remove example ${i + 1}`));
    const more = examples.length > this.shown ? [this.more] : [];
    arrange(this.gallery, parts.length ? [...parts, ...more, this.empty] : []);
  }
}

/** Call this before using the classes: a name may have been typed and not yet sent. */
export async function saveNames() {
  for (const row of rows.values()) await row.saveName();
}

watch(["classes"], () => {
  const old = session === sessionStorage.session ? rows : new Map();
  session = sessionStorage.session;
  rows = new Map(state.classes.map(({ number }) => [number, old.get(number) ?? new Row(number)]));
  state.classes.forEach((group) => rows.get(group.number).show(group));
  arrange(
    $("classes"),
    [...rows.values()].map((row) => row.item),
  );
});

watch(["removed"], () => {
  $("removed").hidden = !state.removed;
  $("removed-words").textContent = `Removed ${state.removed}.`;
});

watch(["left_out"], () => {
  const [summary, list] = $("left-out").children;
  $("left-out").hidden = !state.left_out.length;
  summary.textContent = `${state.left_out.length} left out`;
  list.replaceChildren();
  state.left_out.forEach((line) => list.append(element("li", {}, line)));
});

$("clear-left-out").onclick = () => command("clear_left_out");
$("undo").onclick = () => command("undo");
$("add-class").onsubmit = async (event) => {
  event.preventDefault();
  const name = event.target.label.value;
  event.target.reset(); // at once, so that a double click adds it once
  if (!name) return event.target.label.focus();
  await command("add_class", { name }).catch((problem) => {
    event.target.label.value ||= name;
    throw problem;
  });
};
