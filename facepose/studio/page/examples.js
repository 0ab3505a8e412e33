// The Teach view's first step: classes, guided capture, and reviewing the examples.

import { isRunning, onAnswer } from "./camera.js";
import { $, chooseFile, element, tell } from "./dom.js";
import { showPicture } from "./live.js";
import { address, command, onState, refresh, state, upload } from "./server.js";
import { listLeftOut } from "./training.js";

const AT_A_TIME = 120;
const reviewing = new Map(); // a class's name -> how many of its examples are shown
let shown;
let lastLabel;

async function record(classes) {
  if (!isRunning()) return tell("Recording needs a camera. You can load a zip of pictures instead.");
  await showPicture(null);
  await command("start_lesson", { classes });
  $("stage").scrollIntoView({ block: "nearest" });
}

export async function loadExamples(file) {
  tell(`Reading ${file.name}…`, 0);
  await upload("examples", file);
  tell(`Added ${state.added} examples.`, 3);
  listLeftOut(state.left_out);
}

const button = (words, ariaLabel, onclick) => element("button", { ariaLabel, onclick }, words);

function review(name, count) {
  reviewing.set(name, count);
  render();
}

function thumbnails(name, examples) {
  const count = reviewing.get(name);
  if (!count || !examples.length) return [];
  const remove = (numbers) => command("remove_examples", { numbers });
  const parts = examples.slice(0, count).map((number) => {
    const image = element("img", { src: address(`examples/${number}`), alt: "", loading: "lazy" });
    const thumb = button(image, `Remove example ${number}`, () => remove([number]));
    return Object.assign(thumb, { className: "thumb" });
  });
  if (examples.length > count) {
    parts.push(button("More", `More of ${name}`, () => review(name, count + AT_A_TIME)));
  }
  const removeAll = () => confirm(`Remove all the examples of “${name}”?`) && remove(examples);
  return [...parts, button("Remove all", `Remove all of ${name}`, removeAll)];
}

function classRow({ name, examples }) {
  const field = element("input", { value: name, maxLength: 60, ariaLabel: `Name of ${name}` });
  field.onchange = () =>
    command("rename_class", { old: name, new: field.value }).finally(() => (field.value = name));
  const toggle = button(`${examples.length} examples`, `Review ${examples.length} of ${name}`, () =>
    review(name, reviewing.get(name) ? 0 : AT_A_TIME),
  );
  Object.assign(toggle, { ariaExpanded: reviewing.get(name) > 0, disabled: !examples.length });
  const remove = () =>
    (!examples.length || confirm(`Delete “${name}” and its ${examples.length} examples?`)) &&
    command("remove_class", { name });
  const controls = [
    button("Record", `Record ${name}`, () => record([name])),
    button("✕", `Delete ${name}`, remove),
  ];
  return element(
    "li",
    {},
    element("div", { className: "row" }, field, toggle, ...controls),
    element("div", { className: "review" }, ...thumbnails(name, examples)),
  );
}

// Only the rows that changed are made again, so that clicks, focus and scrolling survive.
function render() {
  const list = $("classes");
  const controls = () => [...list.querySelectorAll("input, button")];
  const focused = controls().indexOf(document.activeElement);
  const wanted = state.classes.map((group) => JSON.stringify([group, reviewing.get(group.name)]));
  while (list.children.length > wanted.length) list.lastChild.remove();
  state.classes.forEach((group, i) => {
    const old = list.children[i];
    if (old && shown[i] === wanted[i]) return;
    const [row, scrolled] = [classRow(group), old?.lastChild.scrollTop];
    old ? old.replaceWith(row) : list.append(row);
    row.lastChild.scrollTop = scrolled;
  });
  shown = wanted;
  controls()[focused]?.focus({ preventScroll: true });
  $("download-examples").hidden = !state.classes.some((group) => group.examples.length);
}

onState(render);

onAnswer(({ cue, face }) => {
  $("cue").hidden = $("stop-recording").hidden = !cue;
  $("record-all").disabled = Boolean(cue);
  $("cue").classList.toggle("capturing", Boolean(cue?.capturing && face));
  const words = cue?.capturing && !face ? "No face in view" : (cue?.words ?? "");
  if ($("cue").textContent !== words) $("cue").textContent = words;
  if (cue?.label !== lastLabel) refresh();
  lastLabel = cue?.label;
});

$("record-all").onclick = () => record(state.classes.map((group) => group.name));
$("stop-recording").onclick = () => command("stop_lesson");
$("open-examples").onclick = () => chooseFile(loadExamples);
$("download-examples").href = address("examples");
$("add-class").onsubmit = async (event) => {
  event.preventDefault();
  await command("add_class", { name: event.target.label.value });
  event.target.reset();
};
